//! Relations, and the words for them in each grammatical case.

use std::{collections::HashMap, sync::LazyLock};

use serde::{Deserialize, Serialize};
use words::{Phrases, Words};

use crate::{NameForm, lexicon::*};

/// What someone is to the speaker. Stored, so the names never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kin {
    Partner,
    Mother,
    Father,
    Son,
    Daughter,
    Child,
    Grandmother,
    Grandfather,
    Brother,
    Sister,
    Dog,
    Cat,
    Pet,
}

const WORDS: [(Kin, Phrases); 13] = [
    (Kin::Partner, KIN_PARTNER),
    (Kin::Mother, KIN_MOTHER),
    (Kin::Father, KIN_FATHER),
    (Kin::Son, KIN_SON),
    (Kin::Daughter, KIN_DAUGHTER),
    (Kin::Child, KIN_CHILD),
    (Kin::Grandmother, KIN_GRANDMOTHER),
    (Kin::Grandfather, KIN_GRANDFATHER),
    (Kin::Brother, KIN_BROTHER),
    (Kin::Sister, KIN_SISTER),
    (Kin::Dog, KIN_DOG),
    (Kin::Cat, KIN_CAT),
    (Kin::Pet, KIN_PET),
];

static FORMS: LazyLock<HashMap<String, (Kin, Vec<NameForm>)>> = LazyLock::new(|| {
    let mut all = HashMap::new();
    for (kin, phrases) in WORDS {
        let mut add = |word, form| all.entry(word).or_insert((kin, Vec::new())).1.push(form);
        for phrase in phrases.each() {
            let cases = [NameForm::Plain, NameForm::Dative, NameForm::Accusative];
            let cases = cases.into_iter().chain(std::iter::repeat(NameForm::Oblique));
            phrase.split(' ').zip(cases).for_each(|(word, form)| add(word.to_owned(), form));
            if phrase.is_ascii() {
                add(format!("{phrase}s"), NameForm::Possessive);
            }
        }
    }
    all
});

impl Kin {
    /// The relation that a word names, and each form that the word may be. An English plural
    /// counts as a possessive.
    pub fn of_word(word: &str) -> Option<(Self, &'static [NameForm])> {
        FORMS.get(Words::of(word).as_str()).map(|(kin, forms)| (*kin, forms.as_slice()))
    }

    pub fn is_child(self) -> bool {
        matches!(self, Self::Son | Self::Daughter | Self::Child)
    }

    pub fn is_pet(self) -> bool {
        matches!(self, Self::Dog | Self::Cat | Self::Pet)
    }

    /// Whether a word for this relation may be said of one who is `other`: a son is a child.
    pub fn covers(self, other: Self) -> bool {
        self == other || (self == Self::Child && other.is_child())
    }
}
