//! Requests about a list that is named: "add sunscreen to the packing list".
//!
//! A request is courtesy, a verb (`verbs`), a list (`mention`, `naming`) and entries (`entries`).
//! `orders` puts them together, and gives up on any word that is left over. Requests that name no
//! list, such as "buy milk", are read later by `shopping`.

mod entries;
mod mention;
mod naming;
mod orders;
mod questions;
mod stories;
#[cfg(test)]
mod tests;
mod tokens;
mod unnamed;
mod verbs;

use sanitize::Clean;

pub(crate) use self::{
    entries::in_row, tokens::before_ending, unnamed::read as read_unnamed, verbs::without_filler,
};
use self::{mention::Mention, verbs::Verb};
use crate::{Scene, lexicon::*, rules::Found};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WhichList {
    Shopping,
    /// In its plain form, without "list": "packing", «аптека». `is_ours` if it was called "our" or «общий».
    Named {
        name: Clean,
        is_ours: bool,
    },
    /// "The list", or none at all: the one that has the entries, or that was last shown, or else shopping.
    Unsaid,
}

#[derive(Clone, Debug)]
pub enum ListOrder {
    Show,
    /// With [`WhichList::Unsaid`], its name is asked for.
    Create,
    Add(Vec<Clean>),
    Tick(Goods),
    /// All of them clears the list.
    Remove(Goods),
    /// «Не кефир, а ряженку».
    Replace {
        old: Clean,
        new: Clean,
    },
    /// «Не 2 кг, а 3»: other words in the one entry that has the `old` ones and fits `of`, which may be empty.
    Reword {
        of: Clean,
        /// With none, it is the entry's number.
        old: Option<Clean>,
        new: Clean,
    },
    /// "They had no limes": they stay on the list, or come back to it.
    Missing(Vec<Clean>),
    Rename(Clean),
    /// Takes all its ticks off.
    Reuse,
    Delete,
    /// With the family, or no longer.
    Share(bool),
}

#[derive(Clone, Debug)]
pub enum Goods {
    Named(Vec<Clean>),
    /// All on the list, less these.
    AllBut(Vec<Clean>),
}

pub(crate) fn read(message: &str, scene: &Scene) -> Vec<Found> {
    let named = mention::may_be_in(message).then(|| named(message, scene)).flatten();
    Vec::from_iter(named.or_else(|| unnamed::by_place(message, scene)))
}

fn named(message: &str, scene: &Scene) -> Option<Found> {
    let (text, is_question) = without_filler(message);
    let (text, is_question) =
        LIST_ASKING_LEAVE.after(text).map_or((text, is_question), |rest| (rest, false));
    if let Some(found) = stories::read(text, scene) {
        return Some(found);
    }
    let (verb, rest) = Verb::opening(text).map_or((None, text), |(verb, rest)| (Some(verb), rest));
    match verb {
        // "Remind me of my list tomorrow" and "check the list at 6pm" are reminders.
        Some(Verb::Show) if is_for_later(text) => None,
        Some(Verb::Show) => questions::read(rest, scene),
        None if is_question || LIST_QUESTION.strip(text).is_some() => questions::read(text, scene),
        _ if is_question => None,
        Some(Verb::Rename) => orders::renaming(rest),
        Some(verb) => orders::with_verb(verb, &Mention::find(rest, Some(verb))?, scene),
        None => orders::without_verb(&Mention::find(text, None)?, scene),
    }
}

fn is_for_later(text: &str) -> bool {
    (when::has_request_verb(text) || text.contains(char::is_numeric)) && when::mentions_time(text)
}

/// The answer to "What shall the list be called?". `None` for a request, a question or a sentence.
pub(crate) fn name_in(message: &str) -> Option<Clean> {
    let (text, is_question) = without_filler(message);
    let is_request = is_question
        || text.starts_with('/')
        || when::has_request_verb(text)
        || [REQUEST, IMPERATIVE, BUYING_GOODS, LIST_QUESTION, SENTENCE]
            .into_iter()
            .any(|openings| openings.after(text).is_some_and(|rest| !rest.is_empty()))
        || [YES, OKAY, THANKS, DISMISSAL].into_iter().any(|talk| talk.is(message));
    (!is_request).then(|| naming::given(LIST_NAMING.skip(text)))?
}

/// The answer to "What shall I add?".
pub fn entries_in(text: &str, is_shopping: bool) -> Vec<Clean> {
    if is_shopping { crate::shopping::split(text) } else { crate::shopping::names::titles(text) }
}
