//! Expands a repeat rule on the wall clock.
//!
//! rrule is given local times as if they were UTC, so that it works for a file's own zones too and
//! never meets a skipped hour. COUNT and UNTIL are applied here, since it refuses the sloppy ones.

use std::ops::Range;

use chrono::{Datelike, Months, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, TimeZone};
use rrule::{Frequency, RRule, Tz, Unvalidated};

use super::{clock::Clock, work::Work};
use crate::Cause;

const MAX_RULE_BYTES: usize = 2000;
/// rrule makes all the times of a year at once, so they are counted beforehand.
const MAX_TIMES_A_DAY: usize = 288;
/// The work of starting rrule, of each time that it gives, and of its search for one that never comes.
const RULE_WORK: u64 = 500;
const TIME_WORK: u64 = 20;
const VAIN_SEARCH_WORK: u64 = 1_500_000;
const DAY: i64 = 24 * 60 * 60;

pub(super) struct Rule {
    pattern: RRule<Unvalidated>,
    start: NaiveDateTime,
    count: Option<usize>,
    /// Inclusive.
    until: Option<NaiveDateTime>,
}

impl Rule {
    /// `clock` is `None` for an all-day event.
    pub(super) fn parse(
        text: &str,
        start: NaiveDateTime,
        clock: Option<&Clock>,
    ) -> Result<Self, Cause> {
        // rrule panics on a weekday that is not ASCII.
        if text.len() > MAX_RULE_BYTES || !text.is_ascii() {
            return Err(Cause::InvalidRule);
        }
        let text = text.to_ascii_uppercase().replace([' ', '\\'], "");
        let (mut parts, mut count, mut until) = (Vec::<(&str, &str)>::new(), None, None);
        for (name, value) in text.split(';').filter_map(|part| part.split_once('=')) {
            match (name.trim_start_matches("RRULE:"), value.trim_matches(',')) {
                (_, "")
                | ("COUNT", "0" | "-1")
                | ("INTERVAL", "0")
                | ("RSCALE", "GREGORIAN")
                | ("SKIP", "OMIT") => {}
                ("BYHOUR" | "BYMINUTE" | "BYSECOND", _) if clock.is_none() => {}
                ("COUNT", value) => count = Some(value.parse().map_err(|_| Cause::InvalidRule)?),
                ("UNTIL", value) => {
                    until = Some(last_time(value, clock).ok_or(Cause::InvalidRule)?)
                }
                (name, _) if name.starts_with("X-") || parts.iter().any(|part| part.0 == name) => {}
                part => parts.push(part),
            }
        }
        let joined: Vec<_> = parts.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let pattern: RRule<Unvalidated> =
            joined.join(";").parse().map_err(|_| Cause::InvalidRule)?;
        let filters = parts.iter().filter(|(name, _)| name.starts_with("BY")).count();
        let times = [pattern.get_by_hour(), pattern.get_by_minute(), pattern.get_by_second()];
        // rrule steps through each minute or second that filters leave out, with no limit.
        let is_too_fine = match pattern.get_freq() {
            Frequency::Secondly => filters > 0,
            Frequency::Minutely => filters > 1,
            _ => false,
        };
        if is_too_fine
            || times.iter().map(|list| list.len().max(1)).product::<usize>() > MAX_TIMES_A_DAY
        {
            return Err(Cause::TooFrequent);
        }
        Ok(Self { pattern, start, count, until })
    }

    /// Whether it ends before it starts, which is how some programs delete a series.
    pub(super) fn is_void(&self) -> bool {
        self.until.is_some_and(|until| until < self.start)
    }

    /// The rule's times within `range`, in order. The start is among them only if it fits the rule.
    pub(super) fn between(
        &self,
        range: &Range<NaiveDateTime>,
        work: &mut Work,
    ) -> Result<Vec<NaiveDateTime>, Cause> {
        let end =
            self.until.map_or(range.end, |until| range.end.min(until + TimeDelta::seconds(1)));
        if end <= range.start.max(self.start) {
            return Ok(Vec::new());
        }
        work.spend(RULE_WORK)?;
        let first = self.start_near(range.start).unwrap_or(self.start);
        let set = self.pattern.clone().build(Tz::UTC.from_utc_datetime(&first));
        let set = set.map_err(|_| Cause::InvalidRule)?.limit();
        let mut all = set.into_iter().map(|time| time.naive_utc());
        let (mut times, mut previous, mut counted) = (Vec::new(), first, 0);
        while self.count.is_none_or(|count| counted < count) {
            let Some(time) = all.next() else {
                // Each position is tried in every period.
                let positions = self.pattern.get_by_set_pos().len() as u64;
                work.spend(VAIN_SEARCH_WORK * (1 + positions / 16))?;
                break;
            };
            work.spend(TIME_WORK + self.steps(time - previous))?;
            if time >= end {
                break;
            }
            counted += 1;
            times.extend(Some(time).filter(|time| range.contains(time)));
            previous = time;
        }
        Ok(times)
    }

    /// A start that is whole periods later and still a period before `from`, so that an old series
    /// costs no more than a new one. `None` if there is none, or if occurrences must be counted.
    fn start_near(&self, from: NaiveDateTime) -> Option<NaiveDateTime> {
        let every = i64::from(self.pattern.get_interval());
        let whole = |passed: i64, period: i64| {
            passed
                .checked_div(period)
                .map(|periods| periods - 2)
                .filter(|periods| *periods > 0 && self.count.is_none())
        };
        if let Some(unit) = self.unit() {
            let periods = whole((from - self.start).num_seconds(), unit * every)?;
            return Some(self.start + TimeDelta::seconds(periods * unit * every));
        }
        let months = if self.pattern.get_freq() == Frequency::Yearly { 12 * every } else { every };
        let index = |time: NaiveDateTime| i64::from(time.year()) * 12 + i64::from(time.month());
        // The day of the month is part of the pattern, so a month that lacks it won't do.
        (1..=whole(index(from) - index(self.start), months)?)
            .rev()
            .filter_map(|periods| {
                self.start.checked_add_months(Months::new((periods * months).try_into().ok()?))
            })
            .find(|start| start.day() == self.start.day())
    }

    /// The seconds in its unit; `None` for months and years.
    fn unit(&self) -> Option<i64> {
        match self.pattern.get_freq() {
            Frequency::Secondly => Some(1),
            Frequency::Minutely => Some(60),
            Frequency::Hourly => Some(60 * 60),
            Frequency::Daily => Some(DAY),
            Frequency::Weekly => Some(7 * DAY),
            Frequency::Monthly | Frequency::Yearly => None,
        }
    }

    /// How many days, or shorter periods, rrule tests to get over `gap`.
    fn steps(&self, gap: TimeDelta) -> u64 {
        let step =
            self.unit().unwrap_or(DAY).min(DAY) * i64::from(self.pattern.get_interval().max(1));
        (gap.num_seconds() / step).unsigned_abs()
    }
}

/// The last local time that UNTIL allows, whichever type it has.
fn last_time(value: &str, clock: Option<&Clock>) -> Option<NaiveDateTime> {
    let value = value.replace(['-', ':'], "");
    let (is_utc, value) = (value.ends_with('Z'), value.trim_end_matches('Z'));
    let (day, time) = value.split_once('T').unwrap_or((value, ""));
    let day = NaiveDate::parse_from_str(day, "%Y%m%d").ok().filter(|day| day.year() <= 9999)?;
    if time.is_empty() {
        return day.and_hms_opt(23, 59, 59);
    }
    let time = day.and_time(NaiveTime::parse_from_str(&format!("{time:0<6}"), "%H%M%S").ok()?);
    Some(clock.filter(|_| is_utc).map_or(time, |clock| clock.local(time.and_utc())))
}
