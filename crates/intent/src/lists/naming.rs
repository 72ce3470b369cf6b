//! Gives a list's name one plain form, so that different wordings meet.

use sanitize::Clean;

use super::{
    WhichList,
    tokens::{self, Token, is_among, is_mistyped, matches},
};
use crate::lexicon::*;

pub(super) const MAX_WORDS_IN_NAME: usize = 5;
const MAX_CHARS_IN_NAME: usize = 40;
/// A Russian noun's ending in the accusative or the genitive, and in the nominative.
const NOUN_ENDINGS: [(&str, &str); 6] =
    [("ков", "ки"), ("гов", "ги"), ("ов", "ы"), ("ию", "ия"), ("у", "а"), ("ю", "я")];

/// The list that some words name. `None` for tasks, reminders and the other things with lists of their own.
pub(super) fn which(words: &[&str], is_ours: bool) -> Option<WhichList> {
    let words = essential(words);
    let whole = words.join(" ");
    if words.iter().any(|word| is_among(word, LIST_FOREIGN)) || is_among(&whole, LIST_FOREIGN_ALONE)
    {
        return None;
    }
    Some(match () {
        () if words.is_empty() && !is_ours => WhichList::Unsaid,
        () if words.is_empty() || is_shopping(&whole) => WhichList::Shopping,
        () => WhichList::Named { name: plain(words), is_ours },
    })
}

/// A name that stands by itself, with or without "list": "Holiday", «список для дачи».
pub(super) fn given(text: &str) -> Option<Clean> {
    let tokens = tokens::of(text);
    let is_name = |token: &&Token| {
        ![LIST_NOUN, LIST_MINE, LIST_OURS].into_iter().any(|words| token.is(words))
    };
    let words = Vec::from_iter(tokens.iter().filter(is_name).map(|token| token.word.as_str()));
    let words = essential(&words);
    (1..=MAX_WORDS_IN_NAME).contains(&words.len()).then(|| plain(words))
}

pub(super) fn is_shopping(name: &str) -> bool {
    is_among(name, LIST_SHOPPING) || is_mistyped(name, LIST_SHOPPING)
}

/// The plain form of a word that the lexicon has as a list's name.
pub(super) fn usual(word: &str) -> Option<&'static str> {
    let mut pairs = LIST_NAMES.each().filter_map(|pair| pair.split_once(' '));
    pairs.find(|(plain, form)| word == *plain || matches(word, form)).map(|(plain, _)| plain)
}

/// "Trip", of "things for the trip".
fn essential<'a>(mut words: &'a [&'a str]) -> &'a [&'a str] {
    let openings =
        [LIST_THINGS, LIST_FOR, LIST_TO, LIST_DETERMINER, LIST_INDEFINITE, LIST_MINE, LIST_OURS];
    while let [first, rest @ ..] = words
        && !rest.is_empty()
        && openings.into_iter().any(|opening| is_among(first, opening))
    {
        words = rest;
    }
    words
}

fn plain(words: &[&str]) -> Clean {
    let name = match words {
        // "Films to watch" are the films.
        [first, to, _] if is_among(to, LIST_TO) && usual(first).is_some() => plain_word(first),
        [only] => plain_word(only),
        [first, second] if first.is_ascii() && *second == "idea" => format!("{first} {second}s"),
        [first, rest @ ..] if !first.is_ascii() && !is_adjective(first) => {
            format!("{} {}", plain_word(first), rest.join(" "))
        }
        _ => words.join(" "),
    };
    Clean::new(name).truncated(MAX_CHARS_IN_NAME)
}

fn plain_word(word: &str) -> String {
    let declined = || {
        let mut endings = NOUN_ENDINGS.iter().filter(|_| !is_adjective(word));
        endings.find_map(|(from, to)| Some(format!("{}{to}", word.strip_suffix(from)?)))
    };
    usual(word).map(str::to_owned).or_else(declined).unwrap_or_else(|| word.to_owned())
}

/// By its ending, in the cases that can go with «список» or open a name.
pub(super) fn is_adjective(word: &str) -> bool {
    [
        "ый", "кий", "чий", "ний", "ной", "вой", "ном", "вом", "ком", "чем", "нем", "ого", "его",
        "ую", "ых",
    ]
    .iter()
    .any(|ending| word.ends_with(ending))
}
