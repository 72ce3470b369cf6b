//! Counts the work of expanding rules, so that the limits don't depend on the machine's speed.

use crate::{Cause, MAX_EVENT_WORK, MAX_WORK, ReadError};

#[derive(Default)]
pub(super) struct Work {
    calendar: u64,
    event: u64,
}

impl Work {
    /// Fails once the current event has had its share.
    pub(super) fn spend(&mut self, units: u64) -> Result<(), Cause> {
        self.calendar += units;
        self.event += units;
        if self.event > MAX_EVENT_WORK { Err(Cause::TooFrequent) } else { Ok(()) }
    }

    /// Fails once the calendar has had its share.
    pub(super) fn end_event(&mut self) -> Result<(), ReadError> {
        self.event = 0;
        if self.calendar > MAX_WORK { Err(ReadError::TooMuchWork) } else { Ok(()) }
    }
}
