//! Tasks for the family or for a member, tasks that repeat, and turns.

use crate::{Scene, rules::Found};

pub(crate) fn read(_text: &str, _scene: &Scene) -> Vec<Found> {
    Vec::new()
}
