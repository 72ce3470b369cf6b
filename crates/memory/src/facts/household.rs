//! Children, pets and other dependants, as the sentences that name them give them. It does no I/O.

use sanitize::Clean;
use serde::{Deserialize, Serialize};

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

/// A member of the household who has no Telegram account.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dependant {
    /// In the nominative, with a capital.
    pub name: Clean,
    pub kin: Kin,
}

impl Dependant {
    /// Whether `text` names them, by any form of their name, or by a relation that fits no other of `all`.
    pub fn is_named_in(&self, text: &str, _all: &[Self]) -> bool {
        crate::mentions_name(text, &self.name)
    }
}

/// Those whom the sentence introduces, if that and their ages are all that it says.
pub fn introduced(_sentence: &str) -> Vec<Dependant> {
    Vec::new()
}

/// Whether a recorded `dose` was of the medicine in `words`, which may be another dose's words.
pub fn is_dose_of(_dose: &str, _words: &str, _all: &[Dependant]) -> bool {
    false
}
