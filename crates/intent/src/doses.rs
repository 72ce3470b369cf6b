//! Medicine that has been given or taken, and questions about it.

use crate::{Scene, rules::Found};

pub(crate) fn read(_text: &str, _scene: &Scene) -> Vec<Found> {
    Vec::new()
}
