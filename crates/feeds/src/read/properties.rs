//! The values of one component's properties.
//!
//! calcard reads each text, time and duration. A time's line is split here, since calcard loses an
//! unquoted zone with a colon or comma in it, and a time whose VALUE parameter is wrong.

use calcard::{
    Entry, Parser,
    common::{IanaParse, PartialDateTime},
    icalendar::{ICalendarComponentType, ICalendarDuration},
};
use chrono::{FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use sanitize::Clean;

use super::{
    outline,
    stamp::{Length, Stamp},
};
use crate::Cause;

/// Longer than this, a length is a mistake.
const MAX_LENGTH: TimeDelta = TimeDelta::days(10_000 * 366);

/// The name of each property, and the rest of its line.
pub(super) struct Properties<'a>(Vec<(&'a str, &'a str)>);

/// A date or time whose zone has not been looked up.
pub(super) struct Written<'a> {
    pub(super) stamp: Stamp,
    pub(super) zone: Option<&'a str>,
    /// Only a period has one.
    pub(super) end: Option<End>,
}

pub(super) enum End {
    At(Stamp),
    After(Length),
}

impl<'a> Properties<'a> {
    pub(super) fn parse(lines: &'a str) -> Self {
        Self(
            lines
                .lines()
                .filter_map(|line| line.split_at_checked(outline::name(line)?.len()))
                .collect(),
        )
    }

    /// Unescaped and trimmed; `None` if it is empty.
    pub(super) fn text(&self, name: &str) -> Option<String> {
        self.all(name).find_map(|rest| {
            // Under any other name, calcard would split the text or read it as a keyword.
            let line = format!("SUMMARY{rest}");
            let Entry::ICalendar(parsed) =
                Parser::new(&line).icalendar(ICalendarComponentType::VEvent)
            else {
                return None;
            };
            let text =
                parsed.components.first()?.entries.first()?.values.first()?.as_text()?.trim();
            (!text.is_empty()).then(|| text.to_owned())
        })
    }

    /// On one line.
    pub(super) fn line(&self, name: &str, max_chars: usize) -> Option<Clean> {
        let text = self.text(name)?;
        let words = text.split(|c: char| c.is_whitespace() || c.is_control() && c != '\0');
        let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        Some(Clean::new(line).truncated(max_chars))
    }

    pub(super) fn is(&self, name: &str, values: &[&str]) -> bool {
        self.text(name)
            .is_some_and(|text| values.iter().any(|value| text.eq_ignore_ascii_case(value)))
    }

    pub(super) fn offset(&self, name: &str) -> Option<TimeDelta> {
        let offset: FixedOffset = self.text(name)?.parse().ok()?;
        Some(TimeDelta::seconds(offset.local_minus_utc().into()))
    }

    pub(super) fn length(&self, property: &'static str) -> Result<Option<Length>, Cause> {
        self.text(property)
            .map(|text| length(&text).ok_or(Cause::InvalidTime { property }))
            .transpose()
    }

    pub(super) fn rules(&self, name: &str) -> impl Iterator<Item = &'a str> {
        self.all(name)
            .filter_map(|rest| Some(rest.split_once(':')?.1))
            .filter(|rule| !rule.is_empty())
    }

    pub(super) fn stamp(&self, property: &'static str) -> Result<Option<Written<'a>>, Cause> {
        Ok(self.stamps(property)?.into_iter().next())
    }

    /// Those of every line with this name.
    pub(super) fn stamps(&self, property: &'static str) -> Result<Vec<Written<'a>>, Cause> {
        let mut all = Vec::new();
        for rest in self.all(property).filter(|rest| !rest.ends_with(':')) {
            let (parameters, values) =
                split_before_year(rest).ok_or(Cause::InvalidTime { property })?;
            let zone = parameter(parameters, "TZID");
            let is_date = parameter(parameters, "VALUE")
                .is_some_and(|value| value.eq_ignore_ascii_case("DATE"));
            for value in values.split(',').filter(|value| !value.trim().is_empty()) {
                let written = Written::parse(value, zone).ok_or(Cause::InvalidTime { property })?;
                all.push(if is_date && written.is_midnight() {
                    written.without_time()
                } else {
                    written
                });
            }
        }
        Ok(all)
    }

    pub(super) fn is_this_and_future(&self) -> bool {
        let mut ranges = self
            .all("RECURRENCE-ID")
            .filter_map(|rest| parameter(split_before_year(rest)?.0, "RANGE"));
        ranges.any(|range| range.eq_ignore_ascii_case("THISANDFUTURE"))
    }

    fn all(&self, wanted: &str) -> impl Iterator<Item = &'a str> {
        self.0
            .iter()
            .filter(move |(name, _)| name.eq_ignore_ascii_case(wanted))
            .map(|(_, rest)| *rest)
    }
}

impl<'a> Written<'a> {
    fn parse(value: &str, zone: Option<&'a str>) -> Option<Self> {
        let (start, end) = match value.split_once('/') {
            Some((start, end)) => {
                (start, Some(stamp(end).map(End::At).or_else(|| length(end).map(End::After))?))
            }
            None => (value, None),
        };
        Some(Self { stamp: stamp(start)?, zone, end })
    }

    pub(super) fn local(&self) -> NaiveDateTime {
        self.stamp.local()
    }

    pub(super) fn is_midnight(&self) -> bool {
        self.local().time() == NaiveTime::MIN
    }

    pub(super) fn without_time(self) -> Self {
        Self { stamp: Stamp::Day(self.local().date()), ..self }
    }
}

/// The parameters and the value of a time: no colon in a zone's name has a year after it.
fn split_before_year(rest: &str) -> Option<(&str, &str)> {
    let is_year = |text: &str| {
        text.as_bytes().get(..4).is_some_and(|year| year.iter().all(u8::is_ascii_digit))
    };
    let mut splits =
        rest.match_indices(':').map(|(at, _)| (&rest[..at], rest[at + 1..].trim_start()));
    splits.find(|(_, value)| is_year(value))
}

fn parameter<'a>(parameters: &'a str, wanted: &str) -> Option<&'a str> {
    let mut is_quoted = false;
    let all = parameters.split(|c| {
        is_quoted ^= c == '"';
        c == ';' && !is_quoted
    });
    let mut pairs = all.filter_map(|parameter| parameter.split_once('='));
    pairs
        .find(|(name, _)| name.trim().eq_ignore_ascii_case(wanted))
        .map(|(_, value)| value.trim_matches('"'))
}

/// Takes ISO 8601's dashes, colons and offsets too.
fn stamp(text: &str) -> Option<Stamp> {
    let text = text.trim_matches([' ', '"']).to_ascii_uppercase().replace(':', "");
    let (day, time) = text.split_once(['T', ' ']).unwrap_or((&text, ""));
    let (time, zone) = time.split_at(time.find(['Z', '+', '-']).unwrap_or(time.len()));
    let whole = time.split('.').next()?;
    let compact = format!(
        "{}T{whole:0>width$}",
        day.trim_end_matches('Z').replace('-', ""),
        width = whole.len().next_multiple_of(2)
    );
    let mut parts = PartialDateTime::default();
    let is_read = parts.parse_timestamp(&mut compact.as_bytes().iter().peekable(), false);
    if !is_read || compact.find('T') != Some(8) || whole.is_empty() != parts.hour.is_none() {
        return None;
    }
    let day = NaiveDate::from_ymd_opt(parts.year?.into(), parts.month?.into(), parts.day?.into())?;
    let local = match (parts.hour, parts.minute.unwrap_or(0), parts.second.unwrap_or(0)) {
        (None, ..) => return Some(Stamp::Day(day)),
        (Some(24), 0, 0) => day.succ_opt()?.into(),
        (Some(hour), minute, second) => {
            day.and_hms_opt(hour.into(), minute.into(), second.min(59).into())?
        }
    };
    Some(match zone {
        "" => Stamp::Floating(local),
        _ if zone.starts_with('Z') => Stamp::Utc(local),
        _ => Stamp::Utc(local - format!("{zone:0<5}").parse::<FixedOffset>().ok()?),
    })
}

fn length(text: &str) -> Option<Length> {
    let ICalendarDuration { neg, weeks, days, hours, minutes, seconds } =
        ICalendarDuration::parse(text.as_bytes())?;
    let length = Length {
        days: TimeDelta::days(i64::from(weeks) * 7 + i64::from(days)),
        rest: TimeDelta::seconds(
            (i64::from(hours) * 60 + i64::from(minutes)) * 60 + i64::from(seconds),
        ),
    };
    (length.total() <= MAX_LENGTH).then(|| if neg { Length::default() } else { length })
}
