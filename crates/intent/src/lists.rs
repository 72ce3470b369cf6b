//! Requests about a list that is named: "add sunscreen to the packing list".

use sanitize::Clean;

use crate::{Scene, rules::Found};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WhichList {
    Shopping,
    /// In its plain form, without "list": "packing", «аптека». `is_ours` if it was called "our" or «общий».
    Named {
        name: Clean,
        is_ours: bool,
    },
    /// "The list", or none at all: the one that has the entries, or that was last shown, or else shopping.
    Unsaid,
}

#[derive(Clone, Debug)]
pub enum ListOrder {
    Show,
    /// With [`WhichList::Unsaid`], its name is asked for.
    Create,
    Add(Vec<Clean>),
    Tick(Goods),
    /// All of them clears the list.
    Remove(Goods),
    /// «Не кефир, а ряженку».
    Replace {
        old: Clean,
        new: Clean,
    },
    /// "They had no limes": they stay on the list, or come back to it.
    Missing(Vec<Clean>),
    Rename(Clean),
    /// Takes all its ticks off.
    Reuse,
    Delete,
    /// With the family, or no longer.
    Share(bool),
}

#[derive(Clone, Debug)]
pub enum Goods {
    Named(Vec<Clean>),
    /// All on the list, less these.
    AllBut(Vec<Clean>),
}

pub(crate) fn read(_text: &str, _scene: &Scene) -> Vec<Found> {
    Vec::new()
}

/// The answer to "What shall the list be called?".
pub(crate) fn name_in(text: &str) -> Option<Clean> {
    Some(Clean::new(text))
}
