//! Leaves some occurrences of a list of schedules out, and keeps the rest.

use std::ops::Range;

use chrono::{DateTime, NaiveDateTime, Utc};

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

    /// For a series that takes the place of `old`.
    pub(crate) fn keep_skips_of(&mut self, old: &Self) {
        self.skipped.clone_from(&old.skipped);
    }
}
