//! Children, pets and relations.

use crate::{Scene, rules::Found};

/// "Our daughter Mia is 7", "my husband is Tom", "what do we know about Mia?"
pub(crate) fn read(_text: &str, _scene: &Scene) -> Vec<Found> {
    Vec::new()
}

/// "Mia is allergic to nuts".
pub(crate) fn statement(_text: &str, _scene: &Scene) -> Vec<Found> {
    Vec::new()
}

/// The answer to "Whom shall I add?", as a sentence that names them.
pub(crate) fn named_in(text: &str) -> Option<sanitize::Clean> {
    Some(sanitize::Clean::new(text))
}
