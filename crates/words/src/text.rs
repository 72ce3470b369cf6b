//! A text reduced to its words, for asking what it has rather than where.

use crate::Phrases;

pub(crate) const APOSTROPHES: [char; 2] = ['\'', '’'];

/// In lower case, with a space before and after each.
pub struct Words(String);

impl Words {
    pub fn of(text: &str) -> Self {
        let mut words = String::with_capacity(text.len() + 2);
        words.push(' ');
        for c in text.chars().filter(|c| !APOSTROPHES.contains(c)).chain([' ']) {
            if c.is_alphanumeric() {
                words.push(fold(c));
            } else if !words.ends_with(' ') {
                words.push(' ');
            }
        }
        Self(words)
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
        let gaps = self.0.bytes().enumerate().filter(|(_, byte)| *byte == b' ');
        let mut starts = gaps.map(|(at, _)| &self.0[at + 1..]);
        starts.any(|rest| phrases.near(rest).any(|phrase| opens(rest, phrase)))
    }

    pub fn start_with(&self, phrases: Phrases) -> bool {
        phrases.near(&self.0[1..]).any(|phrase| opens(&self.0[1..], phrase))
    }

    /// Whether the text is one of the phrases and nothing else.
    pub fn are(&self, phrases: Phrases) -> bool {
        let words = self.as_str();
        phrases.near(words).any(|phrase| match phrase.strip_suffix('*') {
            Some(stem) => words.strip_prefix(stem).is_some_and(|end| !end.contains(' ')),
            None => words == phrase,
        })
    }
}

/// In lower case, with ё as е.
pub(crate) fn fold(letter: char) -> char {
    match letter {
        'ё' | 'Ё' => 'е',
        'а'..='я' => letter,
        _ if letter.is_ascii() => letter.to_ascii_lowercase(),
        _ => letter.to_lowercase().next().unwrap_or(letter),
    }
}

fn opens(words: &str, phrase: &str) -> bool {
    match phrase.strip_suffix('*') {
        Some(stem) => words.starts_with(stem),
        None => words.strip_prefix(phrase).is_some_and(|rest| rest.starts_with(' ')),
    }
}
