//! Which days a series falls on. These types are stored, so their serde names never change.

use chrono::{DateTime, Datelike, Days, Months, NaiveDate, Utc, Weekday};
use serde::{Deserialize, Serialize};

/// How many periods to search for a day that most lack, such as a fifth Monday in February.
const MAX_EMPTY_PERIODS: u32 = 400;

/// How a series repeats. `every` counts periods from the first occurrence: 2 is every other one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Rule {
    /// Elapsed time, whatever the wall clock does; `first` is the first occurrence.
    Interval {
        seconds: u32,
        first: DateTime<Utc>,
    },
    Daily {
        every: u32,
    },
    /// `days` are in order from Monday.
    Weekly {
        every: u32,
        days: Vec<Weekday>,
    },
    Monthly {
        every: u32,
        days: Vec<MonthDay>,
    },
    /// `month` is 1 to 12.
    Yearly {
        every: u32,
        month: u32,
        day: MonthDay,
    },
}

/// A day within a month.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MonthDay {
    /// That date, or the last day of a shorter month.
    Day(u32),
    Last,
    /// The first to fifth such weekday; a month without a fifth is skipped.
    Nth(u32, Weekday),
    LastWeekday(Weekday),
    /// The first of Monday to Friday; holidays are not known.
    FirstWorkday,
    LastWorkday,
}

impl MonthDay {
    /// This day in the month that holds `date`.
    pub(crate) fn in_month_of(self, date: NaiveDate) -> Option<NaiveDate> {
        let length = u32::from(date.num_days_in_month());
        let mut days = (1..=length).filter_map(|day| date.with_day(day));
        let is_workday = |day: &NaiveDate| !matches!(day.weekday(), Weekday::Sat | Weekday::Sun);
        match self {
            Self::Day(day) => date.with_day(day.min(length)),
            Self::Last => date.with_day(length),
            Self::Nth(nth, weekday) => {
                let nth = u8::try_from(nth).ok().filter(|nth| *nth <= 5)?;
                NaiveDate::from_weekday_of_month_opt(date.year(), date.month(), weekday, nth)
            }
            Self::LastWeekday(weekday) => days.rfind(|day| day.weekday() == weekday),
            Self::FirstWorkday => days.find(is_workday),
            Self::LastWorkday => days.rfind(is_workday),
        }
    }
}

impl Rule {
    /// The rule's first day on or after `from`, with periods counted from the one holding `anchor`.
    pub(crate) fn day_from(&self, anchor: NaiveDate, from: NaiveDate) -> Option<NaiveDate> {
        let from = from.max(anchor);
        match self {
            Self::Interval { .. } => None,
            Self::Daily { every } => {
                let passed = u64::try_from((from - anchor).num_days()).ok()?;
                anchor
                    .checked_add_days(Days::new(passed.checked_next_multiple_of((*every).into())?))
            }
            Self::Weekly { every, days } => {
                let monday = anchor.week(Weekday::Mon).checked_first_day()?;
                let period = u64::from(*every) * 7;
                let current =
                    u64::try_from((from - monday).num_days()).ok()?.checked_div(period)?;
                [current, current + 1]
                    .into_iter()
                    .flat_map(|n| {
                        days.iter()
                            .map(move |day| n * period + u64::from(day.num_days_from_monday()))
                    })
                    .filter_map(|offset| monday.checked_add_days(Days::new(offset)))
                    .filter(|day| *day >= from)
                    .min()
            }
            Self::Monthly { every, days } => by_months(anchor.with_day(1)?, *every, days, from),
            Self::Yearly { every, month, day } => {
                let origin = NaiveDate::from_ymd_opt(anchor.year(), *month, 1)?;
                by_months(origin, every.checked_mul(12)?, &[*day], from)
            }
        }
    }

    /// The same days in every period, none skipped.
    pub(crate) fn in_every_period(&self) -> Self {
        let mut rule = self.clone();
        match &mut rule {
            Self::Interval { .. } => {}
            Self::Daily { every }
            | Self::Weekly { every, .. }
            | Self::Monthly { every, .. }
            | Self::Yearly { every, .. } => *every = 1,
        }
        rule
    }
}

fn by_months(
    origin: NaiveDate,
    step: u32,
    days: &[MonthDay],
    from: NaiveDate,
) -> Option<NaiveDate> {
    let index = |date: NaiveDate| i64::from(date.year()) * 12 + i64::from(date.month0());
    let current = u32::try_from(index(from) - index(origin)).unwrap_or(0).checked_div(step)?;
    (current..current + MAX_EMPTY_PERIODS)
        .map_while(|period| origin.checked_add_months(Months::new(period.checked_mul(step)?)))
        .find_map(|month| {
            days.iter().filter_map(|day| day.in_month_of(month)).filter(|day| *day >= from).min()
        })
}
