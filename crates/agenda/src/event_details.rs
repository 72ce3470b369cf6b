//! What an event may have beside its title and time. Stored, so the names never change.

use sanitize::Clean;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Clean>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<Clean>,
    /// Who goes, as it was said.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub who: Option<Clean>,
    /// Who takes the child there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub escort: Option<Clean>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub occasion: Option<Occasion>,
}

/// What makes a yearly event a birthday or an anniversary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Occasion {
    pub is_birthday: bool,
    /// Of the birth or the wedding, if known.
    pub year: Option<i32>,
}

impl Details {
    pub const MAX_CHARS: usize = 1000;

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Takes over what `new` has. An empty text clears its field.
    pub fn update(&mut self, new: Self) {
        let Self { place, note, who, escort, occasion } = new;
        let own = [&mut self.place, &mut self.note, &mut self.who, &mut self.escort];
        for (own, new) in own.into_iter().zip([place, note, who, escort]) {
            if let Some(new) = new {
                *own = (!new.is_empty()).then(|| new.truncated(Self::MAX_CHARS));
            }
        }
        self.occasion = occasion.or(self.occasion);
    }

    pub fn texts(&self) -> impl Iterator<Item = &Clean> {
        [&self.place, &self.note, &self.who, &self.escort].into_iter().flatten()
    }
}
