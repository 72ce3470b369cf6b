//! What reading a calendar gives.

use std::ops::Range;

use chrono::{DateTime, NaiveDate, Utc};
use sanitize::Clean;

use crate::{MAX_BYTES, MAX_EVENT_OCCURRENCES, MAX_EVENTS, MAX_OCCURRENCES};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Calendar {
    pub name: Option<Clean>,
    /// Those that touch the days that were asked for, by start.
    pub occurrences: Vec<Occurrence>,
    /// Whatever their dates.
    pub cancelled: Vec<Cancelled>,
    /// Whatever their dates.
    pub skipped: Vec<Skipped>,
    /// Zones that the file names but nobody defines. Their times are read as if they had no zone.
    pub unknown_zones: Vec<Clean>,
    /// How many events the file has, whatever their dates. A series and its overrides are one.
    pub event_count: usize,
}

/// One time that an event takes place. No two of a calendar have the same `uid` and `instance`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occurrence {
    /// Made from the title and the start if the event has none.
    pub uid: String,
    pub sequence: u32,
    /// Its original start, if it is of a series.
    pub instance: Option<Start>,
    /// False for an override whose series is not in the file, as in an emailed update.
    pub has_master: bool,
    /// Empty if the event has none.
    pub title: Clean,
    pub place: Option<Clean>,
    pub note: Option<Clean>,
    pub time: Time,
    /// It leaves the time free, so it clashes with nothing.
    pub is_transparent: bool,
    pub is_private: bool,
}

/// The ends are exclusive.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Time {
    /// At least one day.
    Days(Range<NaiveDate>),
    /// Empty for an event with no length.
    Exact(Range<DateTime<Utc>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Start {
    Day(NaiveDate),
    Exact(DateTime<Utc>),
}

/// An event, or one occurrence, that the file says is cancelled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cancelled {
    pub uid: String,
    pub sequence: u32,
    /// The original start of the occurrence; `None` for the whole event.
    pub instance: Option<Start>,
    /// The occurrences after `instance` are cancelled too.
    pub is_onward: bool,
}

/// An event that was left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skipped {
    pub title: Clean,
    pub cause: Cause,
}

/// Why an event was left out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("it has no start; give it a date")]
    NoStart,
    #[error(
        "its {property} is not a valid time; write it like 20270314T093000, or PT1H for a length"
    )]
    InvalidTime { property: &'static str },
    #[error("its repeat rule can't be read; set how it repeats again")]
    InvalidRule,
    #[error(
        "it repeats too often, or over {MAX_EVENT_OCCURRENCES} times in these days; make it repeat less"
    )]
    TooFrequent,
}

/// Why a file gave no calendar. A subscription keeps its last good copy after any of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    #[error("it is empty; export or publish the calendar again")]
    Empty,
    #[error("it is a web page, not a calendar; use the calendar's iCal (.ics) link or file")]
    Html,
    #[error("it is not a calendar: BEGIN:VCALENDAR is missing; use an iCal (.ics) link or file")]
    NotCalendar,
    #[error("it is cut short: END:VCALENDAR is missing; download it again")]
    CutShort,
    #[error("it is over {} MB; export a shorter period", MAX_BYTES >> 20)]
    TooLarge,
    #[error("it has over {MAX_EVENTS} events; export a shorter period")]
    TooManyEvents,
    #[error(
        "it has over {MAX_OCCURRENCES} occurrences in these days; take fewer days or split the calendar"
    )]
    TooManyOccurrences,
    #[error(
        "its repeat rules take too long to work out; remove those that never occur, or split the calendar"
    )]
    TooMuchWork,
}

impl Time {
    pub fn start(&self) -> Start {
        match self {
            Self::Days(days) => Start::Day(days.start),
            Self::Exact(span) => Start::Exact(span.start),
        }
    }
}
