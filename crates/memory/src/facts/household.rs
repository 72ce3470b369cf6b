//! Children, pets and other dependants, as the sentences that name them give them. It does no I/O.

mod introductions;
mod kin;
mod medicine;
mod partners;
#[cfg(test)]
mod tests;

use sanitize::Clean;

pub(super) use self::partners::Aside;
pub use self::{
    introductions::{as_introduction, introduced, relations_in},
    kin::Kin,
    medicine::{Medicine, is_dose_of},
};
use crate::{
    NameForm, name_form,
    names::{is_usual_name, may_be_form_of},
};

/// A member of the household who has no Telegram account.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dependant {
    /// In the nominative, with a capital.
    pub name: Clean,
    pub kin: Kin,
}

impl Dependant {
    /// Whether `text` names them, by any form of their name, or by a relation that fits no other of `all`.
    pub fn is_named_in(&self, text: &str, all: &[Self]) -> bool {
        let is_their_relation = |(kin, forms): (Kin, &[NameForm])| {
            // "Allergic to cats" is not about the cat.
            let is_species = kin.is_pet() && forms == [NameForm::Possessive];
            kin.covers(self.kin)
                && !is_species
                && !all.iter().any(|other| other != self && kin.covers(other.kin))
        };
        let mut words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.any(|word| Kin::of_word(word).map_or_else(|| self.is_called(word), is_their_relation))
    }

    /// Whether the word is a form of their name.
    pub fn is_called(&self, word: &str) -> bool {
        may_be_form_of(word, &self.name)
            && name_form(word, &self.name).is_some_and(|form| form != NameForm::Longer)
    }
}

/// Whether the word is a relation or a common given name, in any form.
pub fn is_person(word: &str) -> bool {
    Kin::of_word(word).is_some_and(|(kin, _)| !kin.is_pet()) || is_usual_name(word)
}
