//! Whole days. What lasts whole days is scheduled at midnight UTC, so that its dates are the same in every zone.

use std::ops::Range;

use chrono::{DateTime, Datelike, Months, NaiveDate, NaiveTime, Utc};
use serde::{Deserialize, Serialize};

use crate::{End, MonthDay, Rule, Schedule, Series, Zone};

/// Stored, so the names never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Days {
    pub first: NaiveDate,
    pub last: NaiveDate,
}

impl Days {
    /// The most that an event may last, or a view may show.
    pub const MAX_COUNT: i64 = 366;
    /// In one day.
    pub const MINUTES: i32 = 24 * 60;

    pub fn one(day: NaiveDate) -> Self {
        Self { first: day, last: day }
    }

    /// The month that holds `day`.
    pub fn month_of(day: NaiveDate) -> Self {
        let first = day.with_day(1).unwrap_or(day);
        let last = first.checked_add_months(Months::new(1)).and_then(|next| next.pred_opt());
        Self { first, last: last.unwrap_or(day) }
    }

    /// Those that the `span` touches on the clock of `zone`.
    pub fn of(span: &Range<DateTime<Utc>>, zone: Zone) -> Self {
        let last = (span.end - chrono::TimeDelta::seconds(1)).max(span.start);
        Self { first: zone.local(span.start).date(), last: zone.local(last).date() }
    }

    pub fn count(self) -> i64 {
        (self.last - self.first).num_days() + 1
    }

    pub fn each(self) -> impl Iterator<Item = NaiveDate> {
        self.first.iter_days().take_while(move |day| *day <= self.last)
    }

    /// From the first midnight to the last, on the clock of `zone`.
    pub fn span(self, zone: Zone) -> Range<DateTime<Utc>> {
        let midnight = |day: NaiveDate| zone.instant(day.and_time(NaiveTime::MIN));
        midnight(self.first)..midnight(self.last.succ_opt().unwrap_or(self.last))
    }
}

impl Schedule {
    pub fn whole_day(day: NaiveDate) -> Self {
        Self::Once(day.and_time(NaiveTime::MIN).and_utc())
    }

    /// Whole days by the `rule`, from `day` on.
    pub fn whole_days(rule: Rule, day: NaiveDate, end: End) -> Option<Self> {
        let from = day.and_time(NaiveTime::MIN);
        Series::new(Zone::UTC, rule, vec![NaiveTime::MIN], from, end).map(Self::Series)
    }

    /// A schedule of whole days, moved so that it starts on `day` and repeats as that day does.
    pub fn moved_to_day(&self, day: NaiveDate) -> Option<Self> {
        let Self::Series(series) = self else { return Some(Self::whole_day(day)) };
        let date = MonthDay::Day(day.day());
        let rule = match *series.rule() {
            Rule::Weekly { every, .. } => Rule::Weekly { every, days: vec![day.weekday()] },
            Rule::Monthly { every, .. } => Rule::Monthly { every, days: vec![date] },
            Rule::Yearly { every, .. } => Rule::Yearly { every, month: day.month(), day: date },
            ref rule => rule.clone(),
        };
        Self::whole_days(rule, day, series.end())
    }
}
