//! Dates, times and lengths as a file gives them.

use chrono::{NaiveDate, NaiveDateTime, TimeDelta};

use super::clock::Clock;
use crate::{Start, Time};

/// A date, or a time with what the file says of its zone.
#[derive(Clone)]
pub(super) enum Stamp {
    Day(NaiveDate),
    Floating(NaiveDateTime),
    Utc(NaiveDateTime),
    Zoned(NaiveDateTime, Clock),
}

/// Days are as long as the wall clock makes them, and the rest is elapsed time. Neither is negative.
#[derive(Clone, Copy, Default)]
pub(super) struct Length {
    pub(super) days: TimeDelta,
    pub(super) rest: TimeDelta,
}

/// How an event's local times become starts: as dates, or on a clock.
#[derive(Clone)]
pub(super) enum Frame {
    Days,
    Clock(Clock),
}

impl Stamp {
    /// What is written, with midnight for a date.
    pub(super) fn local(&self) -> NaiveDateTime {
        match *self {
            Self::Day(day) => day.into(),
            Self::Floating(local) | Self::Utc(local) | Self::Zoned(local, _) => local,
        }
    }

    pub(super) fn frame(&self, floating: &Clock) -> Frame {
        match self {
            Self::Day(_) => Frame::Days,
            Self::Floating(_) => Frame::Clock(floating.clone()),
            Self::Utc(_) => Frame::Clock(Clock::UTC),
            Self::Zoned(_, clock) => Frame::Clock(clock.clone()),
        }
    }
}

impl Length {
    pub(super) fn total(self) -> TimeDelta {
        self.days + self.rest
    }
}

impl Frame {
    pub(super) fn clock(&self) -> Option<&Clock> {
        match self {
            Self::Days => None,
            Self::Clock(clock) => Some(clock),
        }
    }

    pub(super) fn start(&self, local: NaiveDateTime) -> Start {
        match self {
            Self::Days => Start::Day(local.date()),
            Self::Clock(clock) => Start::Exact(clock.instant(local)),
        }
    }

    pub(super) fn local(&self, start: Start) -> NaiveDateTime {
        match start {
            Start::Day(day) => day.into(),
            Start::Exact(at) => self.clock().unwrap_or(&Clock::UTC).local(at),
        }
    }

    /// The start that `stamp` names in a series of this frame. A date there means the time of day of `usual`.
    pub(super) fn read(&self, stamp: &Stamp, usual: NaiveDateTime) -> Start {
        match (self, stamp) {
            (Self::Days, Stamp::Utc(time)) => Start::Day(day_of_midnight(*time)),
            (Self::Days, _) | (_, Stamp::Floating(_)) => self.start(stamp.local()),
            (_, Stamp::Day(day)) => self.start(day.and_time(usual.time())),
            (_, Stamp::Utc(time)) => Start::Exact(time.and_utc()),
            (_, Stamp::Zoned(local, clock)) => Start::Exact(clock.instant(*local)),
        }
    }

    /// From `start` to `end`; none if the end comes first.
    pub(super) fn length(&self, start: Start, end: &Stamp) -> Length {
        let midnight = NaiveDateTime::default();
        let rest = match (start, self.read(end, midnight)) {
            (Start::Exact(start), Start::Exact(end)) => end - start,
            _ => end.local() - self.local(start),
        };
        Length { days: TimeDelta::zero(), rest: rest.max(TimeDelta::zero()) }
    }

    pub(super) fn time(&self, start: Start, length: Length) -> Time {
        match start {
            Start::Day(day) => {
                // An end at 23:59:59 takes in that day.
                let days = (length.total() + TimeDelta::hours(12)).num_days().max(1);
                Time::Days(day..day + TimeDelta::days(days))
            }
            Start::Exact(at) => {
                let later = self.clock().filter(|_| !length.days.is_zero());
                let later = later.map_or(at, |clock| clock.instant(clock.local(at) + length.days));
                Time::Exact(at..later + length.rest)
            }
        }
    }
}

/// The day that a UTC time names in an all-day series. It is a midnight in a zone that is not given.
fn day_of_midnight(utc: NaiveDateTime) -> NaiveDate {
    (utc + TimeDelta::hours(11)).date()
}
