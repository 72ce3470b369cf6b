//! Cheap checks for wordings, the same whatever the letter case, punctuation or ё.

use crate::names::is_form_of;

/// A text reduced to its lower-case words.
pub struct Words(String);

impl Words {
    pub fn of(text: &str) -> Self {
        let lower = text.to_lowercase().replace('ё', "е").replace(['\'', '’'], "");
        let words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        Self(words.fold(" ".to_owned(), |all, word| all + word + " "))
    }

    /// Parted by single spaces.
    pub(crate) fn as_str(&self) -> &str {
        self.0.trim()
    }

    pub fn each(&self) -> impl Iterator<Item = &str> {
        self.0.split_whitespace()
    }

    /// `cues` are phrases parted by `|`, in lower case and without apostrophes. They match whole
    /// words, but a final `*` stands for any ending.
    pub fn contain(&self, cues: &str) -> bool {
        cues.split('|').map(str::trim).any(|cue| {
            let found = self.0.match_indices(cue.trim_end_matches('*'));
            found
                .into_iter()
                .any(|(at, _)| self.0[..at].ends_with(' ') && opens(&self.0[at..], cue))
        })
    }

    /// Whether any word is a form of the first word of `name`.
    pub fn name(&self, name: &str) -> bool {
        let name = Self::of(name);
        name.each()
            .next()
            .is_some_and(|name| self.each().any(|word| word == name || is_form_of(word, name)))
    }

    pub fn start_with(&self, cues: &str) -> bool {
        cues.split('|').any(|cue| opens(&self.0[1..], cue.trim()))
    }

    /// Whether the text is one of the `cues` and nothing else.
    pub fn are(&self, cues: &str) -> bool {
        cues.split('|').any(|cue| cue.trim() == self.as_str())
    }
}

fn opens(words: &str, cue: &str) -> bool {
    match cue.strip_suffix('*') {
        Some(stem) => words.starts_with(stem),
        None => words.strip_prefix(cue).is_some_and(|rest| rest.starts_with(' ')),
    }
}
