//! How much a calendar from outside may cost.

use std::time::Duration;

/// The size of a file, or of a feed after it is inflated.
pub const MAX_BYTES: usize = 20 << 20;
/// The events in a file, whatever their dates.
pub const MAX_EVENTS: usize = 50_000;
/// The occurrences of a calendar on the days that are asked for.
pub const MAX_OCCURRENCES: usize = 20_000;
/// The occurrences of one event on those days.
pub(crate) const MAX_EVENT_OCCURRENCES: usize = 5_000;
/// The work of expanding a calendar's rules. A unit is about the work of testing one day against a rule.
pub(crate) const MAX_WORK: u64 = 50_000_000;
/// The work of expanding one event's rules.
pub(crate) const MAX_EVENT_WORK: u64 = 2_000_000;
/// Longer titles, places and calendar names are cut.
pub const MAX_TITLE_CHARS: usize = 300;
/// Longer notes are cut.
pub const MAX_NOTE_CHARS: usize = 1000;
/// How long a fetch may take, with its redirects.
pub(crate) const FETCH_TIMEOUT: Duration = Duration::from_secs(60);
pub(crate) const MAX_REDIRECTS: usize = 5;
