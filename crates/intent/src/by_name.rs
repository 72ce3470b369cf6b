//! Changes to a thing that is called by its name: "cancel the dentist", "done: buy milk".

use sanitize::Clean;
use when::{Edit, Moment};
use words::Words;

use crate::{
    Intent, Order, Sort, Which,
    grammar::{Role, Sentence},
    lexicon::*,
    rules::Found,
};

const REMINDER: &[Sort] = &[Sort::Reminder];
const EVENT: &[Sort] = &[Sort::Event];
const ITEM: &[Sort] = &[Sort::Item];
const EITHER: &[Sort] = &[Sort::Event, Sort::Reminder];
/// Of the places where a name may end and its new time begin.
const MAX_SPLITS: usize = 4;

pub(crate) fn change(text: &str, moment: Moment) -> Vec<Found> {
    let text = PLEASE.skip(text).trim_end_matches(['.', '!']);
    let intents = if let Some(rest) = MOVE.after(text) {
        // Either the name or the time may have a "to" of its own.
        let moved = |(name, time)| {
            let (name, sorts) = with_sorts(name);
            named(name, sorts, Order::Move(Edit::of_time(time, moment)?))
        };
        MOVE_TO.splits(rest).take(MAX_SPLITS).filter_map(moved).collect()
    } else if let Some(rest) = STOP_REMINDING.after(text) {
        Vec::from_iter(named(BEFORE_A_NAME.skip(rest), REMINDER, Order::Delete))
    } else if let Some(name) = STOPPING.after(text) {
        Vec::from_iter(named(name, REMINDER, Order::Stop).filter(|_| !when::mentions_time(name)))
    } else if let Some(name) = RESUME.after(text) {
        Vec::from_iter(named(name, EITHER, Order::Resume))
    } else {
        Vec::from_iter(DELETE.after(text).and_then(deleted))
    };
    intents.into_iter().map(Found::tentative).collect()
}

/// "Cancel swimming".
fn deleted(words: &str) -> Option<Intent> {
    if Sentence::of(words).has(Role::OtherList) {
        return None;
    }
    let (name, sorts) = with_sorts(words);
    named(name, sorts, Order::Delete)
}

/// The name without the noun that may say what it is the name of.
pub(crate) fn with_sorts(words: &str) -> (&str, &'static [Sort]) {
    match (after_noun(words).or(REMINDER_NOUN.before(words)), THE_EVENT.after(words)) {
        (Some(name), _) => (name, REMINDER),
        (None, Some(name)) => (name, EVENT),
        (None, None) => (words, EITHER),
    }
}

fn after_noun(text: &str) -> Option<&str> {
    THE_REMINDER.after(text).map(|rest| BEFORE_A_NAME.skip(rest))
}

/// `None` for "it", "the last one", "all reminders" and the like.
fn named(name: &str, sorts: &'static [Sort], order: Order) -> Option<Intent> {
    let name = POSSESSIVE.skip(name);
    let is_name = Words::of(name).each().any(|word| word.chars().count() > 2 && !NO_NAME.is(word));
    (is_name && !Sentence::of(name).is(0, Role::All))
        .then(|| Intent::Change(Which::Named(Clean::new(name), sorts), order))
}

/// "Done: buy milk", "mark 3 as done".
pub(crate) fn reported_done(text: &str) -> Vec<Intent> {
    let marked = MARK.after(text).and_then(|rest| AS_DONE.before(rest));
    // «Сделал 3» may count anything.
    let number = marked.or(DONE_WITH_A_NUMBER.after(text));
    let number = number.and_then(|words| words.trim_matches(['#', '№', '.', '!']).parse().ok());
    let name = marked
        .or(REPORTING_DONE.after(text))
        .filter(|name| name.chars().count() > 2 && !name.ends_with('?'));
    let name = name.map(|name| Which::Named(Clean::new(name.trim_end_matches(['.', '!'])), ITEM));
    let all = number.map(Which::Number).into_iter().chain(name);
    all.map(|which| Intent::Change(which, Order::Done)).collect()
}
