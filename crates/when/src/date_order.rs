//! Whether "03/02" is 3 February or 2 March, and the way to the other reading.

use chrono::{DateTime, Datelike, NaiveDate, NaiveTime, Utc};
use serde::{Deserialize, Serialize};

use crate::{
    End, Moment, MonthDay, Rule, Schedule, Series, Zone, grammar,
    request::MAX_MENTIONS,
    resolve::date,
    spec::{Day, Month, Piece},
    token::{Kind, Token, tokenize_with},
};

/// The zones of the United States and its territories, Canada and the Philippines, by how their names begin.
#[rustfmt::skip]
const MONTH_FIRST_ZONES: &[&str] = &[
    "US/", "Canada/", "EST", "CST", "MST", "PST", "HST", "Navajo", "America/Indiana", "America/Kentucky",
    "America/North_Dakota", "America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles",
    "America/Phoenix", "America/Anchorage", "America/Adak", "America/Boise", "America/Detroit", "America/Juneau",
    "America/Louisville", "America/Menominee", "America/Metlakatla", "America/Nome", "America/Sitka",
    "America/Yakutat", "America/Puerto_Rico", "America/St_Thomas", "Pacific/Honolulu", "Pacific/Guam",
    "Pacific/Saipan", "Pacific/Pago_Pago", "America/Toronto", "America/Montreal", "America/Vancouver",
    "America/Edmonton", "America/Winnipeg", "America/Halifax", "America/St_Johns", "America/Regina",
    "America/Moncton", "America/Whitehorse", "America/Yellowknife", "America/Iqaluit", "Asia/Manila",
];
/// A zone that is only an offset is taken for North American between these hours from UTC.
const MONTH_FIRST_OFFSETS: std::ops::RangeInclusive<i32> = -10..=-4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DateOrder {
    DayFirst,
    MonthFirst,
}

impl DateOrder {
    /// The order that is usual where the message was sent.
    pub(crate) fn at(Moment { now, zone }: Moment) -> Self {
        if is_month_first(zone, now) { Self::MonthFirst } else { Self::DayFirst }
    }
}

pub(crate) fn is_month_first(zone: Zone, now: DateTime<Utc>) -> bool {
    match zone.name() {
        Some(name) => MONTH_FIRST_ZONES.iter().any(|start| name.starts_with(start)),
        None => MONTH_FIRST_OFFSETS.contains(&(zone.offset_at(now).local_minus_utc() / 3600)),
    }
}

/// A date in digits that names a day to come in either order. Stored, so the names never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AmbiguousDate {
    /// As the grammar reads it.
    pub taken: NaiveDate,
    pub other: NaiveDate,
}

impl AmbiguousDate {
    /// The first one in `text`.
    pub fn find(text: &str, moment: Moment) -> Option<Self> {
        Self::among(&tokenize_with(text, DateOrder::at(moment)), moment)
    }

    pub(crate) fn among(tokens: &[Token], moment: Moment) -> Option<Self> {
        has_two_numbers(tokens).then_some(())?;
        let today = moment.today();
        let on = |day, month, year| {
            date(Day::Date(MonthDay::Day(day), Some(Month::Named(month, year))), today)
        };
        grammar::mentions(tokens, &(0..0)).iter().take(MAX_MENTIONS).find_map(|mention| {
            let (a, b) = two_numbers(&tokens[mention.tokens.clone()])?;
            mention.pieces.iter().find_map(|piece| {
                let (Piece::Day(day) | Piece::Start(day) | Piece::Until(day)) = *piece else {
                    return None;
                };
                let Day::Date(MonthDay::Day(day), Some(Month::Named(month, year))) = day else {
                    return None;
                };
                (day != month && [(a, b), (b, a)].contains(&(day, month))).then_some(())?;
                let other = on(month, day, year).filter(|other| *other >= today)?;
                Some(Self { taken: on(day, month, year)?, other })
            })
        })
    }

    /// The way back.
    #[must_use]
    pub fn reversed(self) -> Self {
        Self { taken: self.other, other: self.taken }
    }

    /// The same time of day on the other date, if `at` is on the one taken.
    fn swap_instant(self, at: DateTime<Utc>, zone: Zone) -> Option<DateTime<Utc>> {
        let local = zone.local(at);
        (local.date() == self.taken).then(|| zone.instant(self.other.and_time(local.time())))
    }

    /// `schedules` with the other date. `None` if none of them rests on the date taken.
    pub fn swap(self, schedules: &[Schedule], moment: Moment) -> Option<Vec<Schedule>> {
        let swapped = |schedule: &Schedule| match schedule {
            Schedule::Once(at) => self.swap_instant(*at, moment.zone).map(Schedule::Once),
            Schedule::Series(series) => self.swap_series(series).map(Schedule::Series),
        };
        let all: Vec<_> =
            schedules.iter().map(|one| swapped(one).unwrap_or_else(|| one.clone())).collect();
        (all != schedules && all.iter().all(|one| one.next_after(moment.now).is_some()))
            .then_some(all)
    }

    /// The date may be its last day, its first, or the day that it comes on.
    fn swap_series(self, series: &Series) -> Option<Series> {
        let (zone, times) = (series.zone(), series.times().to_vec());
        let (first, rule) = (zone.local(series.first()), series.rule().clone());
        if series.end() == End::Until(self.taken) {
            return Series::new(zone, rule, times, first, End::Until(self.other));
        }
        let (taken_day, day) = (MonthDay::Day(self.taken.day()), MonthDay::Day(self.other.day()));
        let rule = match rule {
            Rule::Weekly { .. } if (0..7).contains(&(first.date() - self.taken).num_days()) => rule,
            _ if first.date() != self.taken => return None,
            Rule::Yearly { every, .. } => Rule::Yearly { every, month: self.other.month(), day },
            Rule::Monthly { every, days } if days == [taken_day] => {
                Rule::Monthly { every, days: vec![day] }
            }
            Rule::Interval { seconds, first } => {
                Rule::Interval { seconds, first: self.swap_instant(first, zone)? }
            }
            _ => rule,
        };
        // A course keeps its length.
        let end = series.extent().map_or(series.end(), |(count, _)| End::Count(count));
        Series::new(zone, rule, times, self.other.and_time(NaiveTime::MIN), end)
    }
}

/// Spares most messages a second scan for mentions.
fn has_two_numbers(tokens: &[Token]) -> bool {
    tokens.windows(3).any(|three| two_numbers(three).is_some())
}

/// The first two numbers of a date in digits. Dots put the day first wherever they are usual.
fn two_numbers(tokens: &[Token]) -> Option<(u32, u32)> {
    let first =
        tokens.windows(3).find_map(|three| match (three[0].kind, three[1].kind, three[2].kind) {
            (Kind::Number(a), Kind::Mark(mark @ ('/' | '-' | '.')), Kind::Number(b)) => {
                Some((a, mark, b, three[0].date_order))
            }
            _ => None,
        });
    let (a, mark, b, order) = first?;
    (a <= 12 && b <= 12 && (mark != '.' || order == DateOrder::MonthFirst)).then_some((a, b))
}
