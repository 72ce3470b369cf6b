//! A person's time zone, read from whatever they are likely to call it.

mod cities;

use std::{fmt, str::FromStr};

use chrono::{DateTime, FixedOffset, NaiveDateTime, Offset, TimeDelta, TimeZone, Utc, Weekday};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

use crate::date_order::is_month_first;

const HOUR: i32 = 3600;
const MOSCOW_OFFSET: i32 = 3 * HOUR;
/// Longer than any zone or city name with the words around it.
const MAX_NAME_CHARS: usize = 80;

/// Where weeks begin on Sunday, beside the zones that write the month first.
#[rustfmt::skip]
const SUNDAY_FIRST_ZONES: &[&str] = &[
    "America/Mexico_City", "America/Cancun", "America/Monterrey", "America/Tijuana", "America/Sao_Paulo",
    "America/Bahia", "America/Fortaleza", "America/Manaus", "America/Recife", "America/Bogota", "America/Lima",
    "America/Caracas", "America/Guatemala", "America/Panama", "America/Jamaica", "Asia/Tokyo", "Asia/Seoul",
    "Asia/Taipei", "Asia/Hong_Kong", "Asia/Bangkok", "Asia/Kolkata", "Asia/Calcutta", "Asia/Jerusalem",
    "Asia/Tel_Aviv", "Asia/Riyadh", "Africa/Johannesburg",
];

/// An IANA zone, or a fixed offset from UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Zone(Kind);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Kind {
    Named(Tz),
    Fixed(FixedOffset),
}

/// The text names no zone.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown time zone {text:?}: {}", match nearest {
    Some(name) => format!("did you mean {name}?"),
    None => "give a city, an IANA name such as Europe/Berlin, or an offset such as UTC+3".to_owned(),
})]
pub struct UnknownZone {
    /// What was given.
    pub text: String,
    /// A name that does parse and is a slip of the finger away.
    pub nearest: Option<String>,
}

impl Zone {
    pub const UTC: Self = Self(Kind::Named(Tz::UTC));

    /// The fixed offset at which the clock shows `text` ("14:35", "2:35 pm") at `now`.
    ///
    /// The clock may be a few minutes off. Offsets a day apart show the same time; the one from
    /// UTC-10 to UTC+13:45 is taken.
    pub fn from_local_time(text: &str, now: DateTime<Utc>) -> Option<Self> {
        const DAY: i64 = 24 * 60;
        const WESTERNMOST: i64 = -10 * 60;
        const TOLERANCE: i64 = 10;
        const PART_HOURS: [i64; 11] = [-570, -210, -150, 210, 270, 330, 345, 390, 570, 630, 825];

        // "+03:00" is an offset, and a lone number could be either.
        if text.contains(['+', '-', '−']) || text.trim().parse::<u32>().is_ok() {
            return None;
        }
        let ahead = (crate::time_of_day(text)? - now.time()).num_minutes();
        let distance = |offset: &i64| ((ahead - offset + DAY / 2).rem_euclid(DAY) - DAY / 2).abs();
        let offsets = (WESTERNMOST..WESTERNMOST + DAY).step_by(60).chain(PART_HOURS);
        let minutes = offsets.min_by_key(distance).filter(|best| distance(best) <= TOLERANCE)?;
        Self::fixed(i32::try_from(minutes * 60).ok()?)
    }

    /// What the wall clock shows at `instant`.
    pub fn local(self, instant: DateTime<Utc>) -> NaiveDateTime {
        let utc = instant.naive_utc();
        utc.checked_add_offset(self.offset_at(instant)).unwrap_or(utc)
    }

    /// When the wall clock shows `local`. A time skipped by daylight saving moves forward by the
    /// gap, and a repeated one takes its first pass.
    pub fn instant(self, local: NaiveDateTime) -> DateTime<Utc> {
        let offset = match self.0 {
            Kind::Fixed(offset) => offset,
            Kind::Named(tz) => match tz.offset_from_local_datetime(&local).earliest() {
                Some(offset) => offset.fix(),
                None => {
                    let before_gap = local.checked_sub_signed(TimeDelta::days(1)).unwrap_or(local);
                    self.offset_at(before_gap.and_utc())
                }
            },
        };
        local.checked_sub_offset(offset).unwrap_or(local).and_utc()
    }

    /// The offset from UTC in force at `instant`.
    pub fn offset_at(self, instant: DateTime<Utc>) -> FixedOffset {
        match self.0 {
            Kind::Named(tz) => tz.offset_from_utc_datetime(&instant.naive_utc()).fix(),
            Kind::Fixed(offset) => offset,
        }
    }

    /// The day on which a calendar's weeks begin there: Sunday or Monday.
    pub fn first_weekday(self) -> Weekday {
        let is_listed = self.name().is_some_and(|name| SUNDAY_FIRST_ZONES.contains(&name));
        if is_listed || is_month_first(self, DateTime::UNIX_EPOCH) {
            Weekday::Sun
        } else {
            Weekday::Mon
        }
    }

    /// Its IANA name; `None` for an offset.
    pub(crate) fn name(self) -> Option<&'static str> {
        match self.0 {
            Kind::Named(tz) => Some(tz.name()),
            Kind::Fixed(_) => None,
        }
    }

    fn fixed(seconds: i32) -> Option<Self> {
        match seconds {
            0 => Some(Self::UTC),
            _ if !(-12 * HOUR..=14 * HOUR).contains(&seconds) => None,
            _ => FixedOffset::east_opt(seconds).map(|offset| Self(Kind::Fixed(offset))),
        }
    }

    /// Reads "+3", "UTC+05:30", "GMT -4", "+0530", "+5.5" and «МСК+2».
    fn from_offset(text: &str) -> Option<Self> {
        let text: String = text.replace(['−', '–', '—'], "-").split_whitespace().collect();
        let (base, signed) = text.split_at(text.find(['+', '-'])?);
        let base = match base {
            "" | "utc" | "gmt" | "ютс" | "гмт" => 0,
            "msk" | "мск" | "москва" | "moscow" => MOSCOW_OFFSET,
            _ => return None,
        };
        let (sign, amount) = signed.split_at(1);
        if !amount.bytes().all(|byte| byte.is_ascii_digit() || b":.,".contains(&byte)) {
            return None;
        }
        let (hours, minutes) = match amount.split_once([':', '.', ',']) {
            Some((hours, "5")) if !amount.contains(':') => (hours, "30"),
            Some((hours, "75")) if !amount.contains(':') => (hours, "45"),
            Some(parts) => parts,
            None if amount.len() > 2 => amount.split_at(amount.len() - 2),
            None => (amount, "0"),
        };
        let minutes = minutes.parse::<u8>().ok().filter(|minutes| *minutes < 60)?;
        let seconds = i32::from(hours.parse::<u8>().ok()?) * HOUR + i32::from(minutes) * 60;
        Self::fixed(if sign == "-" { base - seconds } else { base + seconds })
    }
}

impl FromStr for Zone {
    type Err = UnknownZone;

    fn from_str(text: &str) -> Result<Self, UnknownZone> {
        let text = text.trim_matches(|c: char| c.is_whitespace() || "\"'«»“”.!".contains(c));
        // Stored zones come this way, so it is the path to keep quick.
        if let Some(tz) = text.parse().ok().filter(|_| text.contains('/') || text == "UTC") {
            return Ok(Self(Kind::Named(tz)));
        }
        let text: String = text.chars().take(MAX_NAME_CHARS).collect();
        let lower = text.to_lowercase();
        Self::from_offset(&lower)
            .or_else(|| cities::find(&lower).map(|tz| Self(Kind::Named(tz))))
            .ok_or_else(|| UnknownZone { nearest: cities::nearest(&lower), text })
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Kind::Named(tz) => f.write_str(tz.name()),
            Kind::Fixed(offset) => write!(f, "UTC{offset}"),
        }
    }
}

impl TryFrom<String> for Zone {
    type Error = UnknownZone;

    fn try_from(text: String) -> Result<Self, UnknownZone> {
        text.parse()
    }
}

impl From<Zone> for String {
    fn from(zone: Zone) -> Self {
        zone.to_string()
    }
}
