//! Ways to take a text apart at a lexicon's phrases, which keep it as it was typed.

use words::Phrases;

/// A longer message is no terse word about the calendar.
pub(crate) const MAX_WORDS: usize = 24;

pub(crate) fn is_short(text: &str) -> bool {
    text.split_whitespace().nth(MAX_WORDS).is_none() && !text.contains('\n')
}

/// Without the spaces and the punctuation that mean nothing at its ends.
pub(crate) fn tidy(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || ",.!:;-–—".contains(c))
}

/// The text on either side of each of its first spaces.
pub(crate) fn gaps(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let places = text.match_indices(' ').take(MAX_WORDS);
    places.map(|(at, _)| (tidy(&text[..at]), tidy(&text[at..])))
}

/// The text on either side of the first of the phrases, which may open it.
pub(crate) fn around(phrases: Phrases, text: &str) -> Option<(&str, &str)> {
    phrases.after(text).map(|rest| ("", rest)).or_else(|| phrases.splits(text).next())
}

pub(crate) fn joined(head: &str, tail: &str) -> String {
    tidy(&[tidy(head), tidy(tail)].join(" ")).to_owned()
}

/// The text without the first of the phrases. `None` if it has none.
pub(crate) fn without(phrases: Phrases, text: &str) -> Option<String> {
    around(phrases, text).map(|(head, tail)| joined(head, tail))
}

/// Without any of the phrases at its end.
pub(crate) fn trim_end(phrases: Phrases, text: &str) -> &str {
    let mut text = tidy(text);
    while let Some(rest) = phrases.before(text) {
        text = tidy(rest);
    }
    if phrases.is(text) { "" } else { text }
}

/// Without any of the phrases at either end.
pub(crate) fn trim(phrases: Phrases, text: &str) -> &str {
    let mut text = trim_end(phrases, text);
    while let Some(rest) = phrases.after(text) {
        text = tidy(rest);
    }
    text
}

/// The text with the first of the phrases moved to its start. `None` if none follows other words.
pub(crate) fn fronted(phrases: Phrases, text: &str) -> Option<String> {
    let (head, tail) = phrases.splits(text).next()?;
    let phrase = tidy(&text[head.len()..text.len() - tail.len()]);
    Some(joined(phrase, &joined(head, tail)))
}
