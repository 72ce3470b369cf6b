//! A text reduced to its words, for asking what it has rather than where.

use crate::Phrases;

pub(crate) const APOSTROPHES: [char; 2] = ['\'', '’'];

/// In lower case, with a space before and after each.
pub struct Words(String);

impl Words {
    pub fn of(text: &str) -> Self {
        let lower = text.to_lowercase().replace('ё', "е").replace(APOSTROPHES, "");
        let words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        Self(words.fold(" ".to_owned(), |all, word| all + word + " "))
    }

    /// Parted by single spaces.
    pub fn as_str(&self) -> &str {
        self.0.trim()
    }

    pub fn is_empty(&self) -> bool {
        self.as_str().is_empty()
    }

    pub fn each(&self) -> impl Iterator<Item = &str> {
        self.0.split_whitespace()
    }

    /// The words that precede `part`, if it has any and they all stand here in a row.
    pub fn before(&self, part: &Self) -> Option<&str> {
        self.0.split_once(&part.0).filter(|_| !part.is_empty()).map(|(before, _)| before)
    }

    pub fn contain(&self, phrases: Phrases) -> bool {
        let starts = || self.0.match_indices(' ').map(|(at, _)| &self.0[at + 1..]);
        // A substring search rules out most phrases faster than trying each at every word.
        let mut present = phrases.each().filter(|one| self.0.contains(one.trim_end_matches('*')));
        present.any(|phrase| starts().any(|rest| opens(rest, phrase)))
    }

    pub fn start_with(&self, phrases: Phrases) -> bool {
        phrases.each().any(|phrase| opens(&self.0[1..], phrase))
    }

    /// Whether the text is one of the phrases and nothing else.
    pub fn are(&self, phrases: Phrases) -> bool {
        phrases.each().any(|phrase| match phrase.strip_suffix('*') {
            Some(stem) => self.as_str().strip_prefix(stem).is_some_and(|end| !end.contains(' ')),
            None => self.as_str() == phrase,
        })
    }
}

fn opens(words: &str, phrase: &str) -> bool {
    match phrase.strip_suffix('*') {
        Some(stem) => words.starts_with(stem),
        None => words.strip_prefix(phrase).is_some_and(|rest| rest.starts_with(' ')),
    }
}
