//! A search query, prepared before any transaction opens.

use std::collections::HashSet;

use sanitize::Clean;

use super::vectors::Meaning;
use crate::lexicon::{CONTRACTED_GLUE, GLUE, PLEASANTRIES, SMALL_TALK, is_among};

/// Of a longer text, only the start is searched for.
pub(super) const MAX_CHARS: usize = 2000;

#[derive(Clone, Debug)]
pub struct Query {
    pub(super) text: Clean,
    /// In order and without repeats. Empty when the text is only small talk.
    pub(super) words: Vec<Word>,
    pub(super) meaning: Option<Meaning>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Word {
    /// In lower case, with е for ё.
    pub(super) text: String,
    pub(super) capitalized: bool,
}

impl Query {
    /// A search by words alone.
    pub fn words(text: &Clean) -> Self {
        let text = text.truncated(MAX_CHARS);
        let mut seen = HashSet::new();
        let words = split(&text)
            .map(|word| Word {
                text: fold(word),
                capitalized: word.starts_with(char::is_uppercase),
            })
            .filter(|word| !is_among(SMALL_TALK, &word.text) && seen.insert(word.text.clone()))
            .collect();
        Self { words, text, meaning: None }.unless_small_talk()
    }

    pub fn text(&self) -> &Clean {
        &self.text
    }

    /// Whether the embedder answered in time.
    pub fn has_meaning(&self) -> bool {
        self.meaning.is_some()
    }

    fn unless_small_talk(mut self) -> Self {
        let is_empty = |Word { text, .. }: &Word| {
            is_among(PLEASANTRIES, text)
                || is_among(GLUE, text)
                || text.strip_suffix("'s").is_some_and(|word| is_among(CONTRACTED_GLUE, word))
        };
        if self.words.iter().all(is_empty) {
            self.words.clear();
        }
        self
    }
}

/// Splits a text into words. Apostrophes, accents and soft hyphens stay inside them.
pub(super) fn split(text: &str) -> impl Iterator<Item = &str> {
    let is_inner = |c| matches!(c, '\'' | '’' | '\u{ad}' | '\u{300}'..='\u{36f}');
    text.split(move |c: char| !c.is_alphanumeric() && !is_inner(c))
        .map(|word| word.trim_matches(['\'', '’']))
        .filter(|word| !word.is_empty())
}

pub(super) fn fold(word: &str) -> String {
    word.to_lowercase().replace('ё', "е").replace('’', "'")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<String> {
        Query::words(&Clean::new(text)).words.into_iter().map(|word| word.text).collect()
    }

    #[test]
    fn small_talk_has_no_words() {
        for text in [
            "Hi!",
            "thanks a lot",
            "Good morning",
            "How’s it going?",
            "Спасибо большое!",
            "привет, как дела?",
            "👍",
            "",
        ] {
            assert_eq!(words(text), [""; 0], "{text}");
        }
    }

    #[test]
    fn a_subject_survives_the_small_talk_around_it() {
        assert_eq!(words("Hi! Morning run, RUN"), ["morning", "run"]);
        assert_eq!(words("\u{feff}спасибо, «Ёлка» O’Neil's"), ["елка", "o'neil's"]);
    }
}
