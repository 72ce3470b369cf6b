//! Tells the words for medicine, and whether two texts speak of the same one. It knows names only,
//! and nothing of doses or intervals.

use words::{Phrases, Words};

use super::{Dependant, is_person};
use crate::{lexicon::*, names::are_forms_of_one_word};

/// A shorter listed word has to be typed whole.
const MIN_LETTERS_IN_STEM: usize = 6;

/// What a word says of a medicine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medicine {
    /// "Calpol", «антибиотик».
    Name,
    /// "Drops", «сироп».
    Form,
    /// "Medicine", "dose".
    Any,
}

impl Medicine {
    /// `word` is in lower case.
    pub fn of_word(word: &str) -> Option<Self> {
        let lists = [(DOSE_NAMES, Self::Name), (DOSE_FORMS, Self::Form), (DOSE_ANY, Self::Any)];
        let found = lists.into_iter().find(|(list, _)| list.each().any(|one| is_in(one, word)));
        found.map(|(_, medicine)| medicine)
    }
}

/// Whether a recorded `dose` was of the medicine in `words`, which may be another dose's words.
pub fn is_dose_of(dose: &str, words: &str, all: &[Dependant]) -> bool {
    let (dose, words) = (Words::of(dose), Words::of(words));
    let has = |text: &Words, synonyms: &str| text.each().any(|word| is_in(synonyms, word));
    let agree_on = |list: Phrases| {
        let mut wanted = list.each().filter(|synonyms| has(&words, synonyms)).peekable();
        wanted.peek().is_some().then(|| wanted.any(|synonyms| has(&dose, synonyms)))
    };
    let is_unlisted_name = |word: &&str| {
        word.chars().all(char::is_alphabetic)
            && !DOSE_GLUE.is(word)
            && Medicine::of_word(word).is_none()
            && !is_person(word)
            && !all.iter().any(|one| one.is_named_in(word, &[]))
    };
    agree_on(DOSE_NAMES).unwrap_or_else(|| {
        let unlisted = Vec::from_iter(words.each().filter(is_unlisted_name));
        if unlisted.is_empty() {
            return agree_on(DOSE_FORMS).unwrap_or(true);
        }
        unlisted.iter().all(|name| dose.each().any(|word| are_forms_of_one_word(word, name)))
    })
}

fn is_in(synonyms: &str, word: &str) -> bool {
    synonyms.split(' ').any(|listed| {
        word.strip_prefix(listed).is_some_and(|ending| {
            ending.is_empty()
                || (listed.chars().count() >= MIN_LETTERS_IN_STEM && ending.chars().count() <= 3)
        })
    })
}
