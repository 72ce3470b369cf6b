//! Leaves some occurrences of a list of schedules out, and keeps the rest.

use std::ops::Range;

use chrono::{DateTime, NaiveDateTime, TimeDelta, Utc};

use super::{End, SECOND, Schedule, Series};
use crate::Days;

/// Without the occurrences that start in the `period`.
pub fn skip(schedules: &[Schedule], period: &Range<DateTime<Utc>>) -> Vec<Schedule> {
    let without = |schedule: &Schedule| match schedule {
        _ if !comes_in(schedule, period) => Some(schedule.clone()),
        Schedule::Once(_) => None,
        Schedule::Series(series) => {
            Some(series.skipping(series.zone.local(period.start)..series.zone.local(period.end)))
        }
    };
    schedules.iter().filter_map(without).collect()
}

/// Without the occurrence at `instant`. If that is the only one of its day, the whole day is
/// skipped, so that it stays skipped when the series gets another hour.
pub fn skip_one(schedules: &[Schedule], instant: DateTime<Utc>) -> Vec<Schedule> {
    let without = |schedule: &Schedule| {
        let mut period = instant..instant + SECOND;
        if let Schedule::Series(series) = schedule
            && series.times.len() == 1
            && comes_in(schedule, &period)
        {
            period = Days::one(series.zone.local(instant).date()).span(series.zone);
        }
        skip(std::slice::from_ref(schedule), &period)
    };
    schedules.iter().flat_map(without).collect()
}

/// With the occurrences after `now` that were skipped. Where some were moved, a single skipped day
/// may be the place of one of those, and stays skipped.
pub fn resume(schedules: &[Schedule], now: DateTime<Utc>) -> Vec<Schedule> {
    let has_moved = schedules.iter().any(|one| matches!(one, Schedule::Once(at) if *at > now));
    let resumed = |schedule: &Schedule| {
        let Schedule::Series(series) = schedule else { return schedule.clone() };
        let (now, mut skipped) = (series.zone.local(now), series.skipped.clone());
        for stretch in
            skipped.iter_mut().filter(|one| !has_moved || one.end - one.start > TimeDelta::days(1))
        {
            stretch.end = stretch.end.min(now);
        }
        skipped.retain(|stretch| !stretch.is_empty());
        Schedule::Series(Series { skipped, ..series.clone() })
    };
    schedules.iter().map(resumed).collect()
}

/// Without the occurrences from `instant` on.
pub fn end_before(schedules: &[Schedule], instant: DateTime<Utc>) -> Vec<Schedule> {
    let ended = |schedule: &Schedule| match schedule {
        Schedule::Series(series) if schedule.next_after(instant - SECOND).is_some() => {
            let end = End::UntilTime(series.zone.local(instant - SECOND));
            Schedule::Series(Series { end, last: None, ..series.clone() })
        }
        over => over.clone(),
    };
    schedules.iter().filter(|schedule| schedule.first() < instant).map(ended).collect()
}

/// Whether series have taken the place of all the `old` ones, so that none goes on as it was, even in part.
pub fn is_moved_whole(old: &[Schedule], new: &[Schedule]) -> bool {
    let is_series = |one: &&Schedule| matches!(one, Schedule::Series(_));
    let (mut old, has_series) =
        (old.iter().filter(is_series).peekable(), new.iter().any(|one| is_series(&one)));
    has_series
        && old.peek().is_some()
        && old.all(|old| new.iter().all(|new| !old.is_part_of_same(new)))
}

impl Schedule {
    /// Whether the two are the same but for skips and for where they end.
    pub fn is_part_of_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Series(one), Self::Series(other)) => {
                (&one.rule, &one.times, one.start) == (&other.rule, &other.times, other.start)
            }
            _ => self == other,
        }
    }
}

fn comes_in(schedule: &Schedule, period: &Range<DateTime<Utc>>) -> bool {
    schedule.next_after(period.start - SECOND).is_some_and(|at| at < period.end)
}

impl Series {
    fn skipping(&self, stretch: Range<NaiveDateTime>) -> Schedule {
        let mut skipped = self.skipped.clone();
        skipped.retain(|old| old.start < stretch.start || stretch.end < old.end);
        skipped.push(stretch);
        skipped.sort_by_key(|stretch| stretch.start);
        Schedule::Series(Self { skipped, ..self.clone() })
    }

    /// For a series that takes the place of `old`. A skipped time of day that it lacks becomes the nearest new one.
    pub(crate) fn keep_skips_of(&mut self, old: &Self) {
        let moved = |stretch: &Range<NaiveDateTime>| {
            let time = stretch.start.time();
            let is_gone = stretch.end - stretch.start == SECOND && !self.times.contains(&time);
            let new = self.times.iter().filter(|new| is_gone && !old.times.contains(new));
            let start = new
                .min_by_key(|new| (**new - time).abs())
                .map(|new| stretch.start.date().and_time(*new));
            start.map_or(stretch.clone(), |start| start..start + SECOND)
        };
        self.skipped = old.skipped.iter().map(moved).collect();
    }
}
