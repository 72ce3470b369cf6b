//! The days that are asked for.

use std::ops::Range;

use chrono::{DateTime, NaiveDate, NaiveDateTime, TimeDelta, Utc};
use when::Zone;

use crate::{Start, Time};

/// iCalendar's years have four digits, which also keeps all arithmetic far from overflow.
const FIRST_DAY: NaiveDate = NaiveDate::from_ymd_opt(1, 1, 1).expect("it is a date");
const LAST_DAY: NaiveDate = NaiveDate::from_ymd_opt(9999, 12, 31).expect("it is a date");

pub(super) struct Window {
    days: Range<NaiveDate>,
    instants: Range<DateTime<Utc>>,
    zone: Zone,
}

impl Window {
    pub(super) fn new(days: Range<NaiveDate>, zone: Zone) -> Self {
        let [start, end] = [days.start, days.end].map(|day| day.clamp(FIRST_DAY, LAST_DAY));
        Self {
            days: start..end,
            instants: zone.instant(start.into())..zone.instant(end.into()),
            zone,
        }
    }

    pub(super) fn touches(&self, time: &Time) -> bool {
        fn overlap<T: PartialOrd>(window: &Range<T>, span: &Range<T>) -> bool {
            window.contains(&span.start) || span.contains(&window.start) && !window.is_empty()
        }
        match time {
            Time::Days(days) => overlap(&self.days, days),
            Time::Exact(span) => overlap(&self.instants, span),
        }
    }

    /// The local times that it may cover in any zone.
    pub(super) fn on_any_clock(&self) -> Range<NaiveDateTime> {
        let day = TimeDelta::days(1);
        self.instants.start.naive_utc() - day..self.instants.end.naive_utc() + day
    }

    /// A key that sorts by start, with whole days before the times at their midnight.
    pub(super) fn order(&self, time: &Time) -> (DateTime<Utc>, Start) {
        match time.start() {
            start @ Start::Day(day) => (self.zone.instant(day.into()), start),
            start @ Start::Exact(at) => (at, start),
        }
    }
}
