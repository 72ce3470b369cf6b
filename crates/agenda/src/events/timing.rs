//! When an event is on. Whole days have the same dates for every reader, so their instants depend on the reader's zone.

use std::iter::successors;

use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};
use when::{Days, End, Lead, Schedule, Zone};

use crate::conflicts::Span;

pub const DAY_MINUTES: i32 = 24 * 60;
/// Of one schedule in one period. Only an event every few minutes has more.
const MAX_OCCURRENCES: usize = 1000;
/// No zone is further from UTC.
const WIDEST_OFFSET: TimeDelta = TimeDelta::hours(14);
const SECOND: TimeDelta = TimeDelta::seconds(1);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, sqlx::FromRow)]
pub struct Timing {
    #[sqlx(json)]
    pub schedules: Vec<Schedule>,
    pub minutes: i32,
    /// Then the schedules are those of [`Schedule::whole_day`], and the minutes are whole days.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_all_day: bool,
}

impl Timing {
    pub fn whole_days(days: Days) -> Self {
        let minutes = i32::try_from(days.count()).unwrap_or(1).saturating_mul(DAY_MINUTES);
        Self { schedules: vec![Schedule::whole_day(days.first)], minutes, is_all_day: true }
    }

    pub fn length(&self) -> TimeDelta {
        TimeDelta::minutes(self.minutes.into())
    }

    /// Whether it has a rule, or several dates.
    pub fn is_series(&self) -> bool {
        !matches!(self.schedules[..], [] | [Schedule::Once(_)])
    }

    /// The clock that its schedules keep, for a reader in `zone`.
    pub fn clock(&self, zone: Zone) -> Zone {
        if self.is_all_day { Zone::UTC } else { zone }
    }

    /// The reader's `instant` as its schedules have it.
    pub fn as_scheduled(&self, instant: DateTime<Utc>, zone: Zone) -> DateTime<Utc> {
        if self.is_all_day { zone.local(instant).and_utc() } else { instant }
    }

    /// The occurrence that its schedules start at `start`.
    pub fn span(&self, start: DateTime<Utc>, zone: Zone) -> Span {
        let real =
            |at: DateTime<Utc>| if self.is_all_day { zone.instant(at.naive_utc()) } else { at };
        real(start)..real(start + self.length())
    }

    /// The occurrences that end after `from`, in order. It may never end.
    pub fn occurrences(&self, from: DateTime<Utc>, zone: Zone) -> impl Iterator<Item = Span> {
        let after = self.as_scheduled(from, zone) - self.length().max(SECOND);
        successors(self.next_start(after), |start| self.next_start(*start))
            .map(move |start| self.span(start, zone))
    }

    /// The occurrences that overlap the period, in order.
    pub fn during(&self, period: &Span, zone: Zone) -> Vec<Span> {
        let overlapping =
            self.occurrences(period.start, zone).take_while(|span| span.start < period.end);
        overlapping.take(MAX_OCCURRENCES * self.schedules.len()).collect()
    }

    /// The first occurrence that starts after `instant`.
    pub fn next_after(&self, instant: DateTime<Utc>, zone: Zone) -> Option<Span> {
        self.next_start(self.as_scheduled(instant, zone)).map(|start| self.span(start, zone))
    }

    /// The last occurrence that has started by `instant`, if that was within some years.
    pub fn last_before(&self, instant: DateTime<Utc>, zone: Zone) -> Option<Span> {
        [1, 32, 367, 1500].into_iter().find_map(|days| {
            let since = self.occurrences(instant - TimeDelta::days(days), zone);
            since.take_while(|span| span.start <= instant).last()
        })
    }

    /// The first notice by this `lead` that comes after `instant`, and its occurrence.
    pub fn next_notice(
        &self,
        lead: Lead,
        instant: DateTime<Utc>,
        zone: Zone,
    ) -> Option<(DateTime<Utc>, Span)> {
        let notice = |span: Span| (lead.before(span.start, self.is_all_day, zone), span);
        // No notice of an occurrence that is nearer than this is still to come.
        let ahead = (instant - lead.before(instant, false, zone) - TimeDelta::days(2))
            .max(TimeDelta::zero());
        let mut coming = self.occurrences(instant + ahead, zone).take(MAX_OCCURRENCES).map(notice);
        coming.find(|(at, span)| *at > instant && *at < span.end.max(span.start + SECOND))
    }

    fn next_start(&self, instant: DateTime<Utc>) -> Option<DateTime<Utc>> {
        self.schedules.iter().filter_map(|schedule| schedule.next_after(instant)).min()
    }

    fn slack(&self) -> TimeDelta {
        if self.is_all_day { WIDEST_OFFSET } else { TimeDelta::zero() }
    }

    /// For no reader does it start earlier.
    pub(super) fn starts_at(&self) -> Option<DateTime<Utc>> {
        Some(self.schedules.iter().map(Schedule::first).min()? - self.slack())
    }

    /// For no reader does it end later. `None` if no end is in sight.
    pub(super) fn over_at(&self) -> Option<DateTime<Utc>> {
        let last = |schedule: &Schedule| match schedule {
            Schedule::Once(at) => Some(*at),
            Schedule::Series(series) if series.end() == End::Never => None,
            Schedule::Series(series) => {
                let all: Vec<_> = schedule.after(series.first()).take(MAX_OCCURRENCES).collect();
                (all.len() < MAX_OCCURRENCES).then(|| all.last().copied().unwrap_or(series.first()))
            }
        };
        let lasts: Option<Vec<_>> = self.schedules.iter().map(last).collect();
        Some(lasts?.into_iter().max()? + self.length().max(SECOND) + self.slack())
    }
}
