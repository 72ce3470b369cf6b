//! How a task comes round again once it is done.

use serde::{Deserialize, Serialize};
use when::Schedule;

/// Stored, so the names never change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Repeat {
    /// "Every Tuesday". For a task with no hour, only the local days of the occurrences count.
    On(Vec<Schedule>),
    /// "Every 5 days", counted from the day on which it was last done.
    AfterDays(u16),
    AfterMonths(u16),
}
