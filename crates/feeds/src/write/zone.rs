//! A zone as Outlook reads it: one STANDARD block and at most one DAYLIGHT block, with yearly rules.
//!
//! That can't tell every zone's history, so it is made to fit the current year. Other programs
//! know the zone by its name.

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveDateTime, TimeDelta, Utc};
use when::Zone;

use super::rule::weekday;

/// Every pattern of weekdays comes within this many years.
const YEARS_COMPARED: i32 = 11;

pub(super) struct Observance {
    pub(super) is_daylight: bool,
    /// Its first beginning, on the clock before it.
    pub(super) start: NaiveDateTime,
    pub(super) rule: Option<String>,
    pub(super) from: FixedOffset,
    pub(super) to: FixedOffset,
}

pub(super) fn id(zone: Zone) -> String {
    zone.to_string().replace(':', "")
}

pub(super) fn observances(zone: Zone, year: i32) -> Vec<Observance> {
    let changes = changes(zone, year);
    let both: Vec<_> = changes.iter().filter_map(|change| yearly(zone, *change)).collect();
    if matches!(&both[..], [first, second] if first.from == second.to) {
        return both;
    }
    let offset = zone.offset_at(new_year(year + 1));
    let start = DateTime::UNIX_EPOCH.naive_utc();
    vec![Observance { is_daylight: false, start, rule: None, from: offset, to: offset }]
}

fn yearly(zone: Zone, change: DateTime<Utc>) -> Option<Observance> {
    let [from, to] = [change - TimeDelta::seconds(1), change].map(|at| zone.offset_at(at));
    let local = change.naive_utc() + from;
    let day_in = |year, nth: Option<u8>| {
        let day =
            |nth| NaiveDate::from_weekday_of_month_opt(year, local.month(), local.weekday(), nth);
        nth.map_or_else(|| day(5).or_else(|| day(4)), day).map(|day| day.and_time(local.time()))
    };
    let changes_on = |local: NaiveDateTime| {
        let at = (local - from).and_utc();
        zone.offset_at(at - TimeDelta::seconds(1)) != zone.offset_at(at)
    };
    // A fourth Sunday may be the last as well, and the coming years tell which is meant.
    let nth = [Some(1), Some(2), Some(3), Some(4), None]
        .into_iter()
        .filter(|nth| day_in(local.year(), *nth) == Some(local))
        .max_by_key(|nth| {
            let years = local.year()..local.year() + YEARS_COMPARED;
            years.filter(|year| day_in(*year, *nth).is_some_and(changes_on)).count()
        })?;
    let day = format!("{}{}", nth.map_or(-1, i16::from), weekday(local.weekday()));
    Some(Observance {
        is_daylight: to.local_minus_utc() > from.local_minus_utc(),
        start: day_in(1970, nth)?,
        rule: Some(format!("FREQ=YEARLY;BYMONTH={};BYDAY={day}", local.month())),
        from,
        to,
    })
}

/// The instants in `year` at which the zone's offset changes.
fn changes(zone: Zone, year: i32) -> Vec<DateTime<Utc>> {
    let days =
        (0..).map(|day| new_year(year) + TimeDelta::days(day)).take_while(|day| day.year() == year);
    days.filter(|day| zone.offset_at(*day) != zone.offset_at(*day + TimeDelta::days(1)))
        .filter_map(|day| {
            let mut quarters = (1..=96).map(|quarter| day + TimeDelta::minutes(15 * quarter));
            quarters.find(|at| zone.offset_at(*at) != zone.offset_at(day))
        })
        .collect()
}

fn new_year(year: i32) -> DateTime<Utc> {
    NaiveDateTime::from(NaiveDate::from_yo_opt(year, 1).unwrap_or_default()).and_utc()
}
