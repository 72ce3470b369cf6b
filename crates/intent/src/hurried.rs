//! Additions typed in a hurry: the request word comes last, is only a noun, or is left out.
//!
//! Each reader takes its cue words off, and hands the rest to the rule that reads the full form. They
//! are tried only where the rules have found nothing better than a terse note.

pub(crate) mod cues;
mod duties;
pub(crate) mod goods;
pub(crate) mod hours;
mod lists;
mod marked;
pub(crate) mod tasks;
pub(crate) mod timed;

use agenda::items::Kind;
use when::{Doubt, Reading};
use words::{Phrases, Words};

use self::cues::*;
use crate::{
    Asked, Intent, ListOrder, Parse, Request, Rule, Scene, WhichList,
    accounting::{accounts_for, is_in_scope},
    changes::notices::Notice,
    cutting::{is_short, tidy, trim},
    lexicon::{CAN_YOU, JOINING, JOINING_ANOTHER},
    rules::Found,
};

/// A longer text was not typed in a hurry.
const MAX_BYTES: usize = 400;

/// An intent, and the rule whose full form the words stand for.
type Read = (Rule, Found);
type Reader = fn(&str, &Scene) -> Option<Read>;

/// These go by a word that asks for something.
const MARKED: [Reader; 17] = [
    timed::with_a_notice,
    timed::making_sure,
    timed::timer,
    marked::fact,
    duties::read,
    tasks::by_noun,
    tasks::for_a_member,
    timed::by_calendar,
    timed::for_a_member,
    timed::by_reminder,
    lists::read,
    marked::by_verb,
    timed::placed,
    timed::by_noun,
    timed::lesson,
    goods::not_to_forget,
    goods::errand,
];
/// These go by what is stated, which a model judges better.
const IMPLIED: [Reader; 12] = [
    timed::cooking,
    goods::wanted,
    goods::spoken_of,
    goods::after_a_lead_in,
    timed::rising,
    marked::bare_dose,
    tasks::needed,
    timed::visit,
    timed::attended,
    tasks::urgent,
    tasks::needing_work,
    tasks::falling_due,
];

/// The text without the "ugh" or «блин» that it may open with.
pub(crate) fn without_interjection(text: &str) -> &str {
    // In "morning can you remind me…" the first word is no time.
    let greeted = || GREETING_ALONE.after(text).filter(|rest| CAN_YOU.strip(rest).is_some());
    let exclaimed = || text.split_once("! ").filter(|(head, _)| GREETING_ALONE.is(head));
    // Before anything but "and", «ой» may open a correction.
    let adds = || {
        let joins =
            |rest: &&str| [JOINING, JOINING_ANOTHER].iter().any(|it| it.strip(rest).is_some());
        REMEMBERING_MORE.after(text).filter(joins)
    };
    let rest = (INTERJECTION.after(text).or_else(greeted))
        .or_else(|| exclaimed().map(|(_, rest)| rest))
        .or_else(adds);
    let rest = rest.map(|rest| rest.trim_start_matches(['!', '.', ' ']));
    rest.filter(|rest| rest.starts_with(char::is_alphanumeric)).unwrap_or(text)
}

/// Puts a reading of `text` in the place of a sure parse that is missing or weak.
pub(crate) fn improve(parses: &mut Vec<Parse>, text: &str, scene: &Scene) {
    let sure = parses.last().filter(|parse| !parse.is_tentative);
    let first = sure.and_then(|parse| Some((parse.rule, &parse.requests.first()?.intent)));
    let is_settled = first.is_some_and(|(rule, intent)| !is_weak(rule, intent, text));
    let may_be_several = matches!(first, Some((Rule::PlainCommand, Intent::AddItem(..))));
    if is_settled && !may_be_several {
        return;
    }
    let several = || {
        let all = tasks::several(&plain(text, scene)?, scene)?;
        Some((Rule::Several, all))
    };
    let one = || {
        let one = (!is_settled).then(|| read(text, first.is_some(), scene))??;
        Some((one.0, vec![one]))
    };
    let Some((rule, all)) = several().or_else(one) else { return };
    let is_tentative = all.iter().all(|(_, found)| found.is_tentative);
    let requests =
        all.into_iter().map(|(rule, Found { intent, .. })| Request::new(intent, rule, text));
    let parse = Parse { rule, requests: requests.collect(), unread: Vec::new(), is_tentative };
    if !is_tentative {
        parses.retain(|parse| parse.is_tentative);
    }
    parses.insert(parses.iter().take_while(|parse| parse.is_tentative).count(), parse);
}

/// Whether a reading may have swept a request word into its subject.
pub(crate) fn is_weak(rule: Rule, intent: &Intent, text: &str) -> bool {
    match intent {
        _ if rule == Rule::Note => true,
        _ if rule != Rule::Command && AS_THEIRS.before(text).is_some() => true,
        Intent::AddReminder(reading) if rule != Rule::Command => {
            let words = Words::of(text);
            let is_untimed =
                matches!(reading, Reading::Ask(question) if question.doubt == Doubt::NoTime);
            (is_untimed
                && (rule == Rule::NewThing
                    || words.contain(TIMER_NOUN)
                    || words.contain(NOT_FORGETTING)))
                || words.contain(NEEDS_REMINDING)
                || Notice::take(text, false).is_some()
        }
        Intent::List(WhichList::Named { name, .. }, ListOrder::Create) => {
            (!name.is_ascii() && name.split(' ').nth(2).is_some())
                || Words::of(text).contain(INTO_IT)
        }
        Intent::AddEvent(plan) => {
            (rule == Rule::Event && marked::names_medicine(&plan.title))
                || (rule == Rule::Stated && CALENDAR_NOUN.strip(text).is_some())
        }
        Intent::Routines(_) | Intent::Remember(_)
            if matches!(rule, Rule::Routines | Rule::OfDependant) =>
        {
            timed::may_be_a_lesson(text)
        }
        Intent::Buy { .. } => INTO_THE_TASKS.strip(text).is_some(),
        // "Tom's list" may be his tasks.
        Intent::List(WhichList::Named { name, .. }, ListOrder::Add(_)) => {
            !name.contains(' ') && memory::facts::household::is_person(name)
        }

        Intent::AddItem(Kind::Task, _) if rule != Rule::Command => {
            AS_A_TASK.before(text).is_some()
                || (INTO_THE_TASKS.strip(text).is_some()
                    && !matches!(rule, Rule::PlainCommand | Rule::Several))
        }
        _ => false,
    }
}

/// One request. If the words `are_read` already, only a request word overrules that.
pub(crate) fn read(text: &str, are_read: bool, scene: &Scene) -> Option<Read> {
    let words = plain(text, scene)?;
    let implied = if are_read || scene.has_model { &[][..] } else { &IMPLIED };
    let found = MARKED.iter().chain(implied).find_map(|reader| reader(&words, scene));
    // A slip or a filler may have been all that stood in the way.
    let mended = || {
        let has_slip = !text.contains(&words);
        let mut rules =
            vec![Rule::Dose, Rule::Chore, Rule::List, Rule::PlainCommand, Rule::Composed];
        rules.extend([Rule::Event, Rule::Errand, Rule::Reminder].into_iter().filter(|_| has_slip));
        let is_mended = has_slip || (!are_read && words != text);
        let (rule, found) = is_mended.then(|| by(&rules, &words, scene))??;
        (!matches!(found.intent, Intent::Change(..) | Intent::Forget(_) | Intent::Command(_)))
            .then_some((rule, found))
    };
    // "Oh and lemons", "butter pls".
    let more = || {
        (!implied.is_empty() && ONE_MORE.strip(text).or(PLEADING.before(text)).is_some())
            .then(|| goods::asked(&words, false))?
    };
    found
        .or_else(mended)
        .or_else(more)
        .filter(|(rule, found)| is_in_scope(*rule, &found.intent, text, scene))
}

/// Whether the words state a need or a visit, and ask for nothing.
pub(crate) fn is_implied(text: &str, scene: &Scene) -> bool {
    plain(text, scene)
        .is_some_and(|words| IMPLIED.iter().any(|reader| reader(&words, scene).is_some()))
}

/// The words without fillers at either end, and with slips mended. `None` if these readers don't apply.
fn plain(text: &str, scene: &Scene) -> Option<String> {
    let awaits_words =
        matches!(scene.asked, Some(Asked::Title(_) | Asked::FactWords | Asked::ListName));
    let is_fit = text.len() <= MAX_BYTES && is_short(text) && !text.starts_with('/');
    (is_fit && !awaits_words && !scene.has_attachment).then_some(())?;
    let text = if CAN_YOU.strip(text).is_some() { text.trim_end_matches('?') } else { text };
    let mut text = tidy(text);
    let opened = |text| OPENING.after(text).filter(|_| INFORMING.strip(text).is_none());
    while let Some(rest) = opened(text).or_else(|| CLOSING.before(text)) {
        text = tidy(rest);
    }
    let mended = text.split(' ').map(|word| {
        let lower = word.to_lowercase();
        let meant = SLIPS.each().find_map(|pair| pair.strip_prefix(&lower)?.strip_prefix(' '));
        // "Ned" and "Cal" are people.
        meant
            .filter(|_| lower == word || word.len() > 3)
            .or_else(|| mistyped_verb(&lower))
            .unwrap_or(word)
    });
    Some(Vec::from_iter(mended).join(" ")).filter(|words| !words.is_empty())
}

/// The request verb that `word` is one slip from. Its first and last letters are right, since other
/// endings make other forms of the verb.
fn mistyped_verb(word: &str) -> Option<&'static str> {
    let ends = |word: &str| (word.chars().next(), word.chars().next_back());
    let is_near = |verb: &&str| ends(verb) == ends(word) && strsim::osa_distance(verb, word) == 1;
    OFTEN_MISTYPED.each().find(is_near).filter(|_| !NO_SLIP.is(word))
}

/// The first sure reading of a full form by one of the `rules`.
fn by(rules: &[Rule], text: &str, scene: &Scene) -> Option<Read> {
    rules.iter().find_map(|rule| {
        let found = rule.read(text, scene).into_iter().find(|found| !found.is_tentative)?;
        accounts_for(*rule, &found.intent, text, scene).then_some((*rule, found))
    })
}

/// The words beside a request word that opens or ends them.
fn beside(early: Phrases, late: Phrases, text: &str) -> Option<&str> {
    let before = || late.before(text).filter(|head| SPEAKER.before(head).is_none());
    let words = early.after(text).or_else(|| before().filter(|head| !SPEAKER.is(head)))?;
    Some(trim(CLOSING, words)).filter(|words| !words.is_empty())
}

/// Whether the words state something that is to be, with no question, doubt or change in them.
fn is_plain_statement(text: &str) -> bool {
    let words = Words::of(text);
    !text.contains('?')
        && ![DOUBTING, LOOKING_BACK, CHANGING].into_iter().any(|cues| words.contain(cues))
        && !is_denied(text)
        && !crate::grammar::adds_nothing(text)
}

/// "Mia no longer has swimming", «танцев больше нет». A "no," that opens a correction denies nothing.
pub(crate) fn is_denied(text: &str) -> bool {
    let statement = text.split_once(", ").filter(|(head, _)| DENYING.is(head));
    Words::of(statement.map_or(text, |(_, rest)| rest)).contain(DENYING)
}
