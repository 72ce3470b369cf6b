//! What words that ask for nothing may be kept as.

use when::Moment;

use crate::{EventPlan, Intent, Keep};

/// The request that a tap on the offer makes of `text`.
pub fn kept_as(_keep: Keep, text: &str, _moment: Moment) -> Intent {
    Intent::Remember(sanitize::Clean::new(text))
}

/// Each dated thing in a forwarded notice, with the words that state it.
pub fn dated_in(_notice: &str, _moment: Moment) -> Vec<(sanitize::Clean, EventPlan)> {
    Vec::new()
}
