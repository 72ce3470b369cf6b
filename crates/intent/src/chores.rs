//! Tasks for the family or for a member, tasks that repeat, and turns.

mod orders;
mod turns;

use agenda::items::{Due, Kind};
use memory::facts::{household::Medicine, sharing};
use words::Words;

use crate::{
    Doers, Family, Intent, ItemWords, Scene,
    accounting::points_elsewhere,
    addressing::{Case, Named, split_time, starts_with_pause, without_padding},
    cutting::{gaps, is_short, tidy},
    deeds::{
        self,
        verbs::{chore_infinitive, is_chore_verb},
    },
    lexicon::*,
    rules::Found,
};

/// Before its verb: «пусть Дима полку в детской повесит».
const MAX_WORDS_IN_OBJECT: usize = 4;

pub(crate) fn read(text: &str, scene: &Scene) -> Vec<Found> {
    let asked = CAN_YOU.after(text);
    let request = PLEASE.skip(asked.unwrap_or(text)).trim_end_matches(['?', '.', '!', ' ']);
    let request = PLEASE.before(request).unwrap_or(request);
    let is_question = text.ends_with('?') && asked.is_none();
    let family = scene.family.filter(|family| !family.others.is_empty());
    let mut found = Vec::new();
    if is_short(text) {
        found.extend(family.and_then(|family| orders::read(request, is_question, family, scene)));
        found.extend(deeds::timed_report(text, scene).map(Found::tentative));
    }
    if !is_question {
        let shared = family.and_then(|family| {
            turns::read(request, family, scene)
                .or_else(|| for_someone(request, family, scene))
                .or_else(|| of_family(request, scene))
                .or_else(|| asked_of_someone(request, family, scene))
                .or_else(|| let_someone(request, family, scene))
        });
        found.extend(shared.or_else(|| repeating(request, scene)).map(Found::sure));
    }
    found
}

/// `None` if the words leave no title that can stand alone.
fn task(words: &str, scene: &Scene) -> Option<ItemWords> {
    let item = ItemWords::read(Kind::Task, tidy(words), scene.moment);
    item.title.as_deref().is_some_and(|title| !points_elsewhere(title)).then_some(item)
}

fn chore(
    words: &str,
    named: &Named,
    is_explicit: bool,
    family: &Family,
    scene: &Scene,
) -> Option<Intent> {
    let item = task(words, scene)?;
    let doers = named.doers(item.title.as_deref()?, is_explicit, family)?;
    Some(match doers {
        // A task that is marked secret goes to nobody else.
        _ if item.secret => Intent::AddItem(Kind::Task, item),
        Doers::One(member) if member == family.me => Intent::AddItem(Kind::Task, item),
        doers => Intent::AddChore(item, doers),
    })
}

/// The words after a name, less the "to" that may follow a time. `None` unless they say what to do.
fn action(rest: &str, scene: &Scene) -> Option<String> {
    let (time, rest) = split_time(without_padding(rest), scene.moment);
    let rest = INFINITIVE_MARK.skip(without_padding(rest));
    opens_with_verb(rest).then(|| [rest, time].join(" "))
}

fn opens_with_verb(words: &str) -> bool {
    Words::of(words).each().next().is_some_and(is_chore_verb)
}

/// "Task for Tom: …", "give Tom a job: …", «задача Диме: …», «поручи Диме…».
fn for_someone(text: &str, family: &Family, scene: &Scene) -> Option<Intent> {
    let case = if text.starts_with(|c: char| c.is_ascii()) { Case::English } else { Case::Dative };
    let verb =
        [CHORE_ASSIGN, CHORE_ADD, CHORE_GIVE].into_iter().find_map(|verbs| verbs.after(text));
    let (named, rest, is_explicit) = if let Some(after) = CHORE_TASK.strip(verb.unwrap_or(text)) {
        // After a colon a name opens the title: «задача: Диме позвонить».
        (!starts_with_pause(after)).then_some(())?;
        let named = match CHORE_FOR.after(after) {
            Some(names) => family.doer(names, Case::Any)?,
            None => family.doer(after, case).filter(|_| case == Case::Dative)?,
        };
        let rest = named.rest();
        (named, rest, starts_with_pause(rest) || INFINITIVE_MARK.strip(rest).is_some())
    } else {
        // «Диме задача: …» has no verb.
        let has_noun = || {
            case == Case::Dative && text.contains(':') && CHORE_TASK.splits(text).next().is_some()
        };
        let named = family.doer(verb.or_else(|| has_noun().then_some(text))?, case)?;
        let rest = match CHORE_TASK.strip(named.rest()) {
            Some(rest) => rest,
            None => {
                CHORE_ASSIGN.strip(text).and(action(named.rest(), scene)).map(|_| named.rest())?
            }
        };
        (named, rest, true)
    };
    match action(rest, scene) {
        Some(words) => chore(&words, &named, is_explicit, family, scene),
        None if is_explicit && verb.is_some() || starts_with_pause(rest) => {
            chore(INFINITIVE_MARK.skip(without_padding(rest)), &named, true, family, scene)
        }
        // "Add task for Tom passport" may be about him.
        None => {
            let item = task(rest, scene).filter(|_| verb.is_some())?;
            let member = named.only_member().filter(|member| *member != family.me)?;
            named.doers(item.title.as_deref()?, false, family)?;
            Some(Intent::AddChore(item, Doers::OneOf(vec![member], None)))
        }
    }
}

/// "Family task: …", «добавь общую задачу…».
fn of_family(text: &str, scene: &Scene) -> Option<Intent> {
    let verb = CHORE_ADD.after(text);
    let rest = CHORE_OF_FAMILY.strip(verb.unwrap_or(text))?;
    let words = INFINITIVE_MARK.skip(without_padding(rest));
    (verb.is_some() || starts_with_pause(rest) || opens_with_verb(words)).then_some(())?;
    let item = task(words, scene)?;
    Some(match item.secret || sharing::is_secret(words) {
        true => Intent::AddItem(Kind::Task, item),
        false => Intent::AddChore(item, Doers::Family),
    })
}

/// "Ask Tom to fix the tap", «попроси мужа починить кран». With a time it is a reminder.
fn asked_of_someone(text: &str, family: &Family, scene: &Scene) -> Option<Intent> {
    let verbs = [(CHORE_ASK, Case::English), (ASK_ACCUSATIVE, Case::Accusative)];
    let (rest, case) =
        verbs.into_iter().find_map(|(verbs, case)| Some((verbs.after(text)?, case)))?;
    let named = family.doer(rest, case)?;
    let is_linked = case != Case::English || INFINITIVE_MARK.strip(named.rest()).is_some();
    let words = action(named.rest(), scene).filter(|_| is_linked && !when::mentions_time(rest))?;
    chore(&words, &named, false, family, scene)
        .filter(|intent| matches!(intent, Intent::AddChore(..)))
}

/// «Пусть Дима вынесет ёлку в воскресенье». Other verbs than those of chores are a wish: «пусть Дима поспит».
fn let_someone(text: &str, family: &Family, scene: &Scene) -> Option<Intent> {
    // A task with a time is reminded of anyway.
    let text = CHORE_REMINDING_THEM.before(text).unwrap_or(text);
    let (early, rest) = split_time(LET_NOMINATIVE.after(KIN_OPENING.skip(text))?, scene.moment);
    let named = family.doer(rest, Case::Nominative)?;
    let (late, rest) = split_time(without_padding(named.rest()), scene.moment);
    let rest = without_padding(rest);
    // «Пусть Дима мусор вынесет».
    let object_first = || {
        let places = gaps(rest).take(MAX_WORDS_IN_OBJECT);
        places.take_while(|(object, _)| !Words::of(object).contain(NOT)).find_map(
            |(object, rest)| {
                let (verb, rest) = rest.split_once(' ').unwrap_or((rest, ""));
                in_infinitive(&[verb, object, rest].join(" "))
            },
        )
    };
    let words = in_infinitive(rest).or_else(object_first)?;
    // «Пусть Дима делает что хочет».
    (!Words::of(&words).contain(CHORE_AS_THEY_LIKE)).then_some(())?;
    chore(&[&words, early, late].join(" "), &named, true, family, scene)
}

/// The words with their opening verb of a chore in the infinitive, and any that "and" joins to it.
fn in_infinitive(words: &str) -> Option<String> {
    let infinitive = |word: &str| chore_infinitive(Words::of(word).as_str());
    let mut each = words.split_whitespace();
    let mut all = vec![infinitive(each.next()?)?];
    for word in each {
        let is_joined = all.last().is_some_and(|last| AND.is(last) || last.ends_with(','));
        all.push(infinitive(word).filter(|_| is_joined).unwrap_or_else(|| word.to_owned()));
    }
    Some(all.join(" "))
}

/// "Water the plants every 5 days". With an hour or a "remind", or of medicine, it is a reminder.
fn repeating(text: &str, scene: &Scene) -> Option<Intent> {
    let words = Words::of(text);
    (is_short(text) && !scene.has_attachment && words.contain(CHORE_REPEATING)).then_some(())?;
    let is_other = words.contain(CHORE_NOT)
        || words.each().any(|word| Medicine::of_word(word).is_some())
        || when::has_request_verb(text);
    let item =
        task(CHORE_NEED.skip(text), scene).filter(|item| !is_other && item.repeat.is_some())?;
    let title = item.title.as_deref()?;
    // "Move piano to every Tuesday".
    let is_change = MOVE.strip(text).is_some()
        || MOVE_TO.splits(text).any(|(_, rest)| CHORE_EVERY.strip(rest).is_some());
    let has_verb = opens_with_verb(title) && !is_change && SCHEDULING.strip(text).is_none();
    // "Bins go out every Monday" says more than a name.
    let is_name = Words::of(title).start_with(CHORE_NOUNS) && title.split(' ').nth(2).is_none();
    ((has_verb || is_name) && !matches!(item.due, Some(Due::At(_))))
        .then_some(Intent::AddItem(Kind::Task, item))
}
