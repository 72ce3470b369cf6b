//! The verb of a request about a list, and the courtesy around it.

use words::{Phrases, Words};

use super::tokens::{before_ending, is_mistyped};
use crate::lexicon::*;

/// How many phrases of courtesy may stand at either end.
const MAX_FILLERS: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verb {
    Add,
    Remove,
    /// "Take", which needs an "off".
    Take,
    Tick,
    /// "Got", "packed".
    Did,
    Untick,
    Clear,
    Create,
    /// "I need".
    Want,
    Show,
    Rename,
    Replace,
    Reuse,
    Share(bool),
}

const VERBS: [(Phrases, Verb); 15] = [
    (LIST_ADDING, Verb::Add),
    (LIST_REMOVING, Verb::Remove),
    (LIST_TAKING, Verb::Take),
    (LIST_TICKING, Verb::Tick),
    (LIST_HAVING_DONE, Verb::Did),
    (LIST_UNTICKING, Verb::Untick),
    (LIST_CLEARING, Verb::Clear),
    (LIST_CREATING, Verb::Create),
    (LIST_WANTING, Verb::Want),
    (LIST_SHOWING, Verb::Show),
    (LIST_RENAMING, Verb::Rename),
    (LIST_REPLACING, Verb::Replace),
    (LIST_REUSING, Verb::Reuse),
    (LIST_SHARING, Verb::Share(true)),
    (LIST_UNSHARING, Verb::Share(false)),
];

impl Verb {
    /// The verb that opens the text, and the rest. The longest counts: "check off" is no "check".
    pub(super) fn opening(text: &str) -> Option<(Self, &str)> {
        let found = VERBS.into_iter().filter_map(|(words, verb)| Some((verb, words.after(text)?)));
        let mistyped = || {
            let (first, rest) = text.split_once(' ')?;
            let first = Words::of(first);
            let mut changes = VERBS.into_iter().filter(|(_, verb)| *verb != Self::Did);
            changes
                .find(|(words, _)| is_mistyped(first.as_str(), *words))
                .map(|(_, verb)| (verb, rest))
        };
        let (verb, rest) = found.min_by_key(|(_, rest)| rest.len()).or_else(mistyped)?;
        Some((verb, LIST_AFTER_VERB.skip(LIST_AFTER_VERB.skip(rest))))
    }

    /// The words before a Russian verb that ends the text: «молоко добавь».
    pub(super) fn closing(text: &str) -> Option<(Self, &str)> {
        let (head, last) = text.rsplit_once(' ').filter(|(_, last)| !last.is_ascii())?;
        let (_, verb) = VERBS.into_iter().find(|(words, _)| words.after(last) == Some(""))?;
        Some((verb, without_closing(head)))
    }
}

/// The message without the courtesy at its ends, and whether it is a question. "Can you…?" is none.
pub(crate) fn without_filler(message: &str) -> (&str, bool) {
    let (mut text, mut is_polite) = (message.trim(), false);
    for _ in 0..MAX_FILLERS {
        let polite = LIST_POLITE.after(text);
        is_polite |= polite.is_some();
        match polite.or_else(|| LIST_OPENING.after(text)).filter(|rest| !rest.is_empty()) {
            Some(rest) => text = rest.trim_start_matches(['.', '!', ' ']),
            None => break,
        }
    }
    (without_closing(text), text.ends_with('?') && !is_polite)
}

pub(super) fn without_closing(text: &str) -> &str {
    let mut text = text;
    for _ in 0..MAX_FILLERS {
        text = text.trim_end_matches(['.', '!', '?', ',', ' ']);
        match before_ending(text, LIST_CLOSING) {
            Some(rest) => text = rest,
            None => break,
        }
    }
    text
}
