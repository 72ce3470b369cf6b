//! Tasks that are known by a noun or by a deadline.

use agenda::items::Kind;
use words::Words;

use super::{Read, by, cues::*};
use crate::{
    Intent, ItemWords, Rule, Scene,
    accounting::points_elsewhere,
    addressing::Case,
    clauses::tasks::MIN_UNANNOUNCED,
    cutting::{around, fronted, gaps, joined, tidy, without},
    deeds::verbs::{infinitives, is_chore_verb},
    grammar::{CONTAINER, Role, Sentence, THING},
    lexicon::{ADDING_A_TASK, CHORE_ASSIGN, CHORE_TASK, GET, HIGH_IN_WORDS, LET_NOMINATIVE, MAKE},
    loose::is_someone,
    rules::Found,
};

/// A Russian verb may follow its object within so many words: «справку в школу сдать».
const MAX_WORDS_BEFORE_VERB: usize = 5;

fn is_verb(word: &str) -> bool {
    is_chore_verb(Words::of(word).as_str()) || TASK_VERBS.is(word) || when::is_errand(word)
}

/// The verb of something to do.
pub(crate) fn verb_in(title: &str) -> Option<&str> {
    let reach = if title.starts_with(|c: char| c.is_ascii()) { 1 } else { MAX_WORDS_BEFORE_VERB };
    title.split_whitespace().take(reach).find(|word| is_verb(word))
}

pub(super) fn item(words: &str, scene: &Scene) -> Option<ItemWords> {
    let item = ItemWords::read(Kind::Task, BEFORE_A_TITLE.skip(tidy(words)), scene.moment);
    item.title.as_deref().is_some_and(|title| !points_elsewhere(title)).then_some(item)
}

fn added(item: ItemWords) -> Read {
    (Rule::PlainCommand, Found::sure(Intent::AddItem(Kind::Task, item)))
}

/// A task, if the words say what to do.
pub(crate) fn to_do(words: &str, scene: &Scene) -> Option<Read> {
    let item = item(words, scene)?;
    let title = item.title.as_deref()?;
    let is_talk = words.contains('?') || Words::of(title).contain(DOUBTING);
    // "Task finish" and "job start" name nothing.
    let has_object = title.contains(' ') || !title.is_ascii();
    (verb_in(title).is_some() && has_object && !is_talk).then(|| added(item))
}

/// "Todo renew the passport", «задача сделать загранпаспорт», "descale the kettle todo".
pub(super) fn by_noun(text: &str, scene: &Scene) -> Option<Read> {
    if let Some(words) = SURE_TASK_NOUN.after(text) {
        let is_name = || when::is_label(words) && !Sentence::of(text).is_question();
        return to_do(words, scene).or_else(|| is_name().then(|| item(words, scene).map(added))?);
    }
    let placed = PLACING.after(text);
    if let Some(task) = placed.and_then(|rest| to_do(TO_MY_LIST.before(rest)?, scene)) {
        return Some(task);
    }
    if let Some((head, tail)) = placed.and_then(|rest| around(TO_THE_TASKS, rest)) {
        let is_one = (head.is_empty() || tail.is_empty()) && !text.contains('?');
        return is_one.then(|| item(&joined(head, tail), scene).map(added))?;
    }
    let late = || SURE_TASK_NOUN.before(text).filter(|head| !Sentence::of(head).has(Role::Onto));
    to_do(TASK_NOUN.after(text).or_else(late)?, scene)
}

/// «Диме задача до воскресенья разобрать балкон», "Tom job mow the lawn", «Дима пусть купит хлеб».
pub(super) fn for_a_member(text: &str, scene: &Scene) -> Option<Read> {
    if let Some(full) = [LET_NOMINATIVE, CHORE_ASSIGN]
        .into_iter()
        .find_map(|verbs| fronted(verbs, text))
        .filter(|_| !text.is_ascii())
    {
        return by(&[Rule::Chore], &full, scene)
            .filter(|(_, found)| matches!(found.intent, Intent::AddChore(..)));
    }
    let (name, words) = CHORE_TASK.splits(text).next()?;
    let case = if name.is_ascii() { Case::English } else { Case::Dative };
    scene.family?.doer(name, case).filter(|named| named.rest().is_empty())?;
    to_do(words, scene)?;
    let full = match case {
        Case::English => format!("task for {name}: {words}"),
        _ => format!("задача {name}: {words}"),
    };
    by(&[Rule::Chore], &full, scene)
}

/// "Two tasks clean the oven and book the MOT". Each opens with its verb. After a noun for one task it
/// takes three, as in "to do ring nursery order ink and clean the cage", since two may be its steps.
pub(super) fn several(text: &str, scene: &Scene) -> Option<Vec<Read>> {
    let with_another =
        || ADDING_A_TASK.after(text).filter(|_| Words::of(text).contain(ANOTHER_TASK));
    let announced = TASKS_NOUN.after(text).or_else(with_another);
    let all = announced.or_else(|| SURE_TASK_NOUN.after(text)).or_else(|| TASK_NOUN.after(text))?;
    let mut rest = BEFORE_A_TITLE.skip(all);
    let mut titles = Vec::new();
    while let Some((title, next)) = gaps(rest).find_map(|(head, tail)| {
        let joined = BETWEEN_TASKS.after(tail);
        let next = joined.unwrap_or(tail);
        // With no word between them, "book" and "post" may be nouns, unless an object follows.
        let has_object = || {
            let object = next.split_once(' ').map(|(_, object)| object);
            BEFORE_A_NOUN.before(head).is_none()
                && object.is_some_and(|object| {
                    BETWEEN_TASKS.strip(object).is_none()
                        && !is_verb(object.split(' ').next().unwrap_or(object))
                })
        };
        let is_parted = joined.is_some()
            || rest.strip_prefix(head).is_some_and(|gap| gap.starts_with(','))
            || !next.is_ascii()
            || has_object();
        let opens =
            is_verb(next.split(' ').next()?) || (joined.is_some() && verb_in(next).is_some());
        (is_parted && opens && head.contains(' ') && verb_in(head).is_some())
            .then_some((head, next))
    }) {
        titles.push(title);
        rest = next;
    }
    titles.push(rest);
    (announced.is_some() || titles.len() >= MIN_UNANNOUNCED).then_some(())?;
    titles.into_iter().map(|title| to_do(title, scene)).collect()
}

/// "Tax return due 31 Jan", "the forms need signing by Friday".
pub(super) fn falling_due(text: &str, scene: &Scene) -> Option<Read> {
    let (name, day) = FALLING_DUE.splits(text).next()?;
    let is_thing = when::is_label(AROUND_A_VISIT.skip(name))
        && MAKE.strip(name).is_none()
        && !Words::of(name).contain(AT_ANY_HOUR);
    (is_thing && super::is_plain_statement(text) && when::is_only_time(DEADLINE.skip(day)))
        .then_some(())?;
    item(&joined(name, day), scene).filter(|item| item.due.is_some()).map(added)
}

/// "Urgent: pay the parking fine", «срочно оплатить штраф».
pub(super) fn urgent(text: &str, scene: &Scene) -> Option<Read> {
    let words = HIGH_IN_WORDS.after(text)?;
    verb_in(words).filter(|verb| !NO_TASK_VERBS.is(verb) && words.contains(' '))?;
    to_do(words, scene).and_then(|_| item(text, scene)).map(added)
}

/// "The fence needs painting". The title says it as something to do.
pub(super) fn needing_work(text: &str, scene: &Scene) -> Option<Read> {
    let (thing, work) = IN_NEED_OF.splits(text).next()?;
    let stem = work.to_lowercase().strip_suffix("ing")?.to_owned();
    let verb = infinitives(&format!("{stem}ed")).into_iter().find(|verb| is_chore_verb(verb))?;
    let is_thing = when::is_label(AROUND_A_VISIT.skip(thing)) && !is_someone(thing, scene);
    (is_thing && !NO_TASK_VERBS.is(&verb) && super::is_plain_statement(text))
        .then(|| item(&format!("{verb} {thing}"), scene).map(added))?
}

/// "Must send the form by Friday", «надо как-нибудь разобрать антресоль», "need to descale the kettle".
pub(super) fn needed(text: &str, scene: &Scene) -> Option<Read> {
    let has_deadline = Words::of(text).contain(DEADLINE);
    let undated = without(SOMEDAY, text);
    let text = undated.as_deref().unwrap_or(text);
    let need = around(NEEDING, text);
    (need.is_some() || has_deadline).then_some(())?;
    // «До скольки надо забрать ребёнка» asks.
    (!Sentence::of(text).is_question()).then_some(())?;
    // Whose need it is must not be lost: "Tom and I need to…", «Диме надо…».
    let (head, tail) = need.map_or(("", text), |(head, tail)| (TO_ONESELF.skip(head), tail));
    let is_someones = || scene.family.is_some_and(|family| family.doer(head, Case::Any).is_some());
    (head.is_empty() || (!is_someones() && (!head.is_ascii() || when::mentions_time(head))))
        .then_some(())?;
    let words = joined(head, tail);
    let (rule, found) = to_do(&words, scene)?;
    let Intent::AddItem(_, item) = &found.intent else { return None };
    let title = item.title.as_deref()?;
    let verb = verb_in(title)?;
    let is_chore = || {
        let is_listed = is_chore_verb(Words::of(verb).as_str()) || TASK_VERBS.is(verb);
        // "Take the bottles back" has an object, as "take care" has none.
        let has_object = title.is_ascii()
            && title.split_once(' ').is_some_and(|(verb, rest)| {
                WITH_AN_OBJECT.is(verb) && Sentence::of(rest).is(0, Role::Article | Role::Mine)
            });
        is_listed
            && (has_object || (!NO_TASK_VERBS.is(verb) && NO_TASK_VERBS.strip(title).is_none()))
    };
    // "Get well by Friday" and «выйти до 8» name nothing to be done.
    let names_a_thing =
        title.split(' ').count() > if need.is_none() && title.is_ascii() { 2 } else { 1 };
    let is_about_the_house = || match verb.is_ascii() {
        // "Get the gutters cleared".
        true if GET.is(verb) => title
            .rsplit(' ')
            .next()
            .is_some_and(|last| infinitives(last).iter().any(|verb| is_chore_verb(verb))),
        true => ABOUT_THE_HOUSE.strip(title).is_some(),
        false => is_chore() && names_a_thing,
    };
    let is_terse = || around(NEEDING_TERSELY, text).is_some_and(|(early, _)| early == head);
    let is_meant = (item.due.is_some() && (is_chore() || (has_deadline && names_a_thing)))
        || (has_deadline && need.is_some() && is_chore())
        || (need.is_some() && is_about_the_house() && !when::mentions_time(title))
        || (undated.is_some() && !BUYING.is(verb))
        || (is_terse() && is_chore() && !when::mentions_time(title));
    // "I need to pay my bill" is said to a bank's assistant too.
    let is_other = Words::of(text).contain(LOOKING_BACK)
        || (SPEAKER.strip(text).is_some() && Words::of(title).contain(SELF_SERVICE))
        || Sentence::of(title).has(THING | CONTAINER | Role::Remind | Role::OtherList)
            && !Sentence::of(title).has(Role::Visit);
    (is_meant && !is_other).then_some((rule, found))
}
