//! What a cell can hold.

use std::fmt;

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime};
use sanitize::Clean;

/// The content of one cell, for reading and for writing.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    /// Of a title or text column, without its formatting.
    Text(Clean),
    Number(Option<f64>),
    Checkbox(bool),
    /// Of a select or status column.
    Select(Option<Clean>),
    MultiSelect(Vec<Clean>),
    Date(Option<Date>),
    Url(Option<Clean>),
    /// A type or a form that this client can't read, and won't write.
    Unsupported,
}

/// A date or a range of dates.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Date {
    pub start: Moment,
    pub end: Option<Moment>,
}

/// One end of a [`Date`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    Day(NaiveDate),
    /// Times are equal when they are the same instant. Notion keeps them to the minute.
    Time(DateTime<FixedOffset>),
}

impl Moment {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        // With a sign, chrono reads years that Postgres refuses.
        if !text.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let as_utc = |time: NaiveDateTime| time.and_utc().fixed_offset();
        let time = || DateTime::parse_from_rfc3339(text).or_else(|_| text.parse().map(as_utc));
        text.parse().map(Self::Day).or_else(|_| time().map(Self::Time)).ok()
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Day(day) => write!(f, "{day}"),
            Self::Time(time) => f.write_str(&time.to_rfc3339()),
        }
    }
}

impl From<Moment> for Date {
    fn from(start: Moment) -> Self {
        Self { start, end: None }
    }
}
