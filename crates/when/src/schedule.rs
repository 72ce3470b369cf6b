//! When a reminder is due. These types are stored, so their serde names never change.

mod parts;
mod rule;

use std::{iter, ops::Range};

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

pub use self::{
    parts::{end_before, is_moved_whole, resume, skip, skip_one},
    rule::{MonthDay, Rule},
};
use crate::{Moment, Zone};

/// No daylight-saving change moves a clock further, so times further apart keep their order.
const WIDEST_SHIFT: TimeDelta = TimeDelta::hours(3);
const SECOND: TimeDelta = TimeDelta::seconds(1);

/// One instant, or a series of them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Schedule {
    Once(DateTime<Utc>),
    Series(Series),
}

/// A repeating schedule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Series {
    zone: Zone,
    rule: Rule,
    times: Vec<NaiveTime>,
    /// The first occurrence on the wall clock.
    start: NaiveDateTime,
    end: End,
    /// Where a count runs out on the wall clock, so that finding an occurrence never counts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    last: Option<NaiveDateTime>,
    /// No occurrence comes in these stretches of the wall clock. A count includes those that would have.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    skipped: Vec<Range<NaiveDateTime>>,
}

/// Where a series stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    Never,
    /// Through this local day.
    Until(NaiveDate),
    /// Through this local time.
    UntilTime(NaiveDateTime),
    /// After this many occurrences in all.
    Count(u32),
}

impl Schedule {
    /// The first occurrence strictly after `instant`. The cost doesn't grow with a series' age.
    pub fn next_after(&self, instant: DateTime<Utc>) -> Option<DateTime<Utc>> {
        match self {
            Self::Once(at) => (*at > instant).then_some(*at),
            Self::Series(series) => series.next_after(instant),
        }
    }

    /// The first occurrence of a series counts even if it is skipped.
    pub fn first(&self) -> DateTime<Utc> {
        match self {
            Self::Once(at) => *at,
            Self::Series(series) => series.first(),
        }
    }

    /// What the same words would have come to in the zone of `moment`, had they not been read in `from`.
    /// A course that has not begun keeps its number of times, even if its first hour has passed there.
    #[must_use]
    pub fn reread(&self, from: Zone, Moment { now, zone }: Moment) -> Self {
        let same_hour = |at| zone.instant(from.local(at));
        let old = match self {
            Self::Once(at) => return Self::Once(same_hour(*at)),
            Self::Series(series) => series,
        };
        let mut new = old.in_zone(zone);
        if let Rule::Interval { first, .. } = &mut new.rule {
            *first = same_hour(*first);
        }
        let extent = old.extent().filter(|_| new.first() <= now && now < old.first());
        let restarted = extent.and_then(|(count, _)| {
            let mut rule = new.rule.clone();
            if let Rule::Interval { first, .. } = &mut rule {
                *first = new.next_after(now)?;
            }
            Series::new(zone, rule, new.times.clone(), zone.local(now), End::Count(count))
        });
        Self::Series(restarted.unwrap_or(new))
    }

    /// Every occurrence strictly after `instant`, in order.
    pub fn after(&self, instant: DateTime<Utc>) -> impl Iterator<Item = DateTime<Utc>> {
        iter::successors(self.next_after(instant), |previous| self.next_after(*previous))
    }
}

impl Series {
    /// The most occurrences that [`End::Count`] may ask for.
    pub const MAX_COUNT: u32 = 1000;

    /// A series that begins at the first of the rule's days and `times` not before the local time
    /// `from`. An interval carries its own beginning and needs neither.
    ///
    /// `None` if it would never occur, or is counted past [`Self::MAX_COUNT`].
    pub fn new(
        zone: Zone,
        rule: Rule,
        mut times: Vec<NaiveTime>,
        from: NaiveDateTime,
        end: End,
    ) -> Option<Self> {
        times.sort_unstable();
        times.dedup();
        let start = if let Rule::Interval { first, .. } = rule {
            times.clear();
            zone.local(first)
        } else {
            wall_times(&rule.in_every_period(), &times, from.date(), from).next()?
        };
        let last = match end {
            End::Count(count) if !(1..=Self::MAX_COUNT).contains(&count) => return None,
            End::Count(count) => {
                wall_times(&rule, &times, start.date(), start).take(count as usize).last()
            }
            _ => None,
        };
        let series = Self { zone, rule, times, start, end, last, skipped: Vec::new() };
        series.next_after(series.first().checked_sub_signed(TimeDelta::seconds(1))?).map(|_| series)
    }

    pub fn zone(&self) -> Zone {
        self.zone
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The local times of day, in order; none for an interval.
    pub fn times(&self) -> &[NaiveTime] {
        &self.times
    }

    pub fn end(&self) -> End {
        self.end
    }

    pub fn skipped(&self) -> &[Range<NaiveDateTime>] {
        &self.skipped
    }

    #[must_use]
    pub fn without_skips(&self) -> Self {
        Self { skipped: Vec::new(), ..self.clone() }
    }

    /// The first occurrence, even if it is skipped.
    pub fn first(&self) -> DateTime<Utc> {
        match self.rule {
            Rule::Interval { first, .. } => first,
            _ => self.zone.instant(self.start),
        }
    }

    /// How many occurrences there are in all, and the last. `None` past [`Self::MAX_COUNT`], or with no end.
    pub fn extent(&self) -> Option<(u32, DateTime<Utc>)> {
        (self.end != End::Never).then_some(())?;
        let all = iter::successors(self.next_after(self.first() - SECOND), |previous| {
            self.next_after(*previous)
        });
        (1..=Self::MAX_COUNT + 1).zip(all).last().filter(|(count, _)| *count <= Self::MAX_COUNT)
    }

    /// The same wall-clock times in another zone. An interval keeps its instants.
    #[must_use]
    pub fn in_zone(&self, zone: Zone) -> Self {
        Self { zone, ..self.clone() }
    }

    /// False for an interval of elapsed time, which no change of zone affects.
    pub fn follows_wall_clock(&self) -> bool {
        !matches!(self.rule, Rule::Interval { .. })
    }

    fn next_after(&self, mut instant: DateTime<Utc>) -> Option<DateTime<Utc>> {
        loop {
            let next = self.next_by_rule(instant)?;
            let local = self.zone.local(next);
            match self.skipped.iter().find(|stretch| stretch.contains(&local)) {
                Some(stretch) => instant = next.max(self.zone.instant(stretch.end) - SECOND),
                None => return Some(next),
            }
        }
    }

    fn next_by_rule(&self, instant: DateTime<Utc>) -> Option<DateTime<Utc>> {
        match self.rule {
            Rule::Interval { seconds, first } => self.next_elapsed(seconds.into(), first, instant),
            _ => self.next_on_wall_clock(instant),
        }
    }

    fn next_elapsed(
        &self,
        step: i64,
        first: DateTime<Utc>,
        instant: DateTime<Utc>,
    ) -> Option<DateTime<Utc>> {
        let index = if instant < first {
            0
        } else {
            (instant - first).num_seconds().checked_div(step)? + 1
        };
        let next = first.checked_add_signed(TimeDelta::try_seconds(index * step)?)?;
        let within = match self.end {
            End::Count(count) => index < count.into(),
            _ => self.reaches(self.zone.local(next)),
        };
        within.then_some(next)
    }

    fn next_on_wall_clock(&self, instant: DateTime<Utc>) -> Option<DateTime<Utc>> {
        let from = self.zone.local(instant).checked_sub_signed(WIDEST_SHIFT)?.max(self.start);
        let mut upcoming = wall_times(&self.rule, &self.times, self.start.date(), from)
            .take_while(|local| self.reaches(*local))
            .map(|local| (local, self.zone.instant(local)))
            .filter(|(_, at)| *at > instant);
        let (local, at) = upcoming.next()?;
        if self.zone.local(at) == local {
            return Some(at);
        }
        // A skipped 02:30 became 03:30, which a 03:00 of the same series precedes.
        let rivals = upcoming.take_while(|(later, _)| *later - local < WIDEST_SHIFT);
        rivals.map(|(_, at)| at).chain([at]).min()
    }

    fn reaches(&self, local: NaiveDateTime) -> bool {
        match self.end {
            End::Never => true,
            End::Until(day) => local.date() <= day,
            End::UntilTime(last) => local <= last,
            End::Count(_) => self.last.is_some_and(|last| local <= last),
        }
    }
}

/// The wall-clock occurrences from `from` on, with no end.
fn wall_times(
    rule: &Rule,
    times: &[NaiveTime],
    anchor: NaiveDate,
    from: NaiveDateTime,
) -> impl Iterator<Item = NaiveDateTime> {
    let first_day = rule.day_from(anchor, from.date()).filter(|_| !times.is_empty());
    iter::successors(first_day, move |day| rule.day_from(anchor, day.succ_opt()?))
        .flat_map(move |day| times.iter().map(move |time| day.and_time(*time)))
        .filter(move |local| *local >= from)
}
