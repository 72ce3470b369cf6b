//! Clauses that leave out the verb of the one before them.

use when::Moment;
use words::Words;

use crate::{
    Intent, ListOrder, Rule, Scene,
    accounting::reminder_in,
    addressing::{Case, opens_a_subject, split_time},
    lexicon::*,
    rules::Found,
};

/// The "Tom at 5pm to walk the dog" after "remind me at 3pm to send the slides", on the same day.
pub(super) fn for_another(first: &Intent, words: &str, scene: &Scene) -> Option<(Rule, Found)> {
    let (name, rest) = words.split_once(' ')?;
    let rule = if ME.is(name) { Rule::Reminder } else { Rule::Errand };
    (ME.is(name) || scene.family?.doer(name, Case::Any).is_some()).then_some(())?;
    let (time, subject) = split_time(rest, scene.moment);
    (!time.is_empty() && opens_a_subject(subject)).then_some(())?;
    let day = match when::find_dates(time, scene.moment) {
        Some(_) => String::new(),
        None => later_day(first, scene.moment).unwrap_or_default(),
    };
    let verb = if name.is_ascii() { "remind" } else { "напомни" };
    let found = rule.read(&format!("{verb} {name} {day} {rest}"), scene).pop()?;
    Some((rule, found))
}

/// The day of a one-off reminder, unless it is today.
fn later_day(reminder: &Intent, moment: Moment) -> Option<String> {
    let [at] = reminder_in(reminder, moment)?.occurrences(moment, 2)[..] else { return None };
    Some(moment.zone.local(at).date())
        .filter(|day| *day > moment.today())
        .map(|day| day.to_string())
}

/// The "sunscreen to the packing list" after "add eggs to the shopping list".
pub(super) fn to_another_list(first: &str, words: &str, scene: &Scene) -> Option<Intent> {
    (names_a_list(first) && names_a_list(words) && Words::of(words).contain(LIST_INTO))
        .then_some(())?;
    let verb = &first[..first.len() - LIST_ADDING.strip(PLEASE.skip(first))?.len()];
    super::by_itself(words, scene).is_none_or(|(_, own)| own.is_tentative).then_some(())?;
    let (_, Found { intent, .. }) = super::by_itself(&format!("{verb} {words}"), scene)?;
    matches!(intent, Intent::Buy { .. } | Intent::List(_, ListOrder::Add(_)) | Intent::AddItem(..))
        .then_some(intent)
}

pub(super) fn names_a_list(words: &str) -> bool {
    let words = Words::of(words);
    words.contain(LIST_NOUN) || words.contain(TO_THE_LIST)
}
