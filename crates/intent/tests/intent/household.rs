//! The family of the scene "household", and how its requests are written in the tables.

use std::sync::LazyLock;

use intent::{Family, Intent};

pub(crate) static FAMILY: LazyLock<Family> = LazyLock::new(crate::family);

pub(crate) fn summary(_intent: &Intent) -> Option<String> {
    None
}
