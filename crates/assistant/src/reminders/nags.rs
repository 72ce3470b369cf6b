//! How often a reminder nags, and for how long.

use agenda::{
    occurrences::{MOST_NAGS, NAG_EVERY},
    reminders::Reminder,
};
use chrono::TimeDelta;

use super::Origin;

/// The most nags at a pace that the person named with no end but Done.
const MAX_PACED_NAGS: i32 = 100;

#[derive(Clone, Copy)]
pub(crate) struct Nags {
    pub(crate) every: TimeDelta,
    /// For each occurrence.
    pub(crate) most: i32,
}

impl Nags {
    /// `None` if it doesn't nag.
    pub(crate) fn of(reminder: &Reminder) -> Option<Self> {
        reminder.nag.then(|| match Origin::stored_in(reminder).pace {
            // An imported file may hold a zero.
            Some(pace) => Self {
                every: TimeDelta::minutes(pace.minutes.max(1).into()),
                most: pace.times.map_or(MAX_PACED_NAGS, i32::from),
            },
            None => Self { every: NAG_EVERY, most: MOST_NAGS },
        })
    }
}
