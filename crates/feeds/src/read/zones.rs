//! Finds the zone that a TZID means.

use std::collections::BTreeMap;

use chrono::{DateTime, NaiveDate, NaiveTime};
use sanitize::Clean;

use super::{
    clock::{Change, Clock},
    outline::ZoneOutline,
    properties::{Properties, Written},
    rule::Rule,
    work::Work,
};

/// A VTIMEZONE's rules are followed from 1970 to this day, as far as those of named zones go.
const LAST_DAY: NaiveDate = NaiveDate::from_ymd_opt(2100, 1, 1).expect("it is a date");
const MAX_NAME_CHARS: usize = 160;
/// The work of comparing a name with all known ones.
const SEARCH_WORK: u64 = 5000;

pub(super) struct Zones {
    /// The zone of times that name none.
    floating: Clock,
    /// The observances of each VTIMEZONE, by its key.
    defined: BTreeMap<String, Vec<String>>,
    found: BTreeMap<String, Option<Clock>>,
}

impl Zones {
    /// Floating times are in the zone named `default` if it is known, and else in `reader`.
    pub(super) fn new(
        zones: Vec<ZoneOutline>,
        default: Option<&str>,
        reader: when::Zone,
        work: &mut Work,
    ) -> Self {
        let defined = zones.into_iter().filter_map(|zone| {
            Some((key(&Properties::parse(&zone.header).text("TZID")?), zone.observances))
        });
        let mut zones = Self {
            floating: Clock::Zone(reader),
            defined: defined.collect(),
            found: BTreeMap::new(),
        };
        if let Some(name) = default {
            zones.floating = zones.find(name, work);
        }
        zones
    }

    pub(super) fn floating(&self) -> &Clock {
        &self.floating
    }

    /// An unknown zone is taken for that of floating times, which is most often right.
    pub(super) fn find(&mut self, name: &str, work: &mut Work) -> Clock {
        let name = name.trim_matches([' ', '"', '\'']);
        if !name.is_empty() && !self.found.contains_key(name) && work.spend(SEARCH_WORK).is_ok() {
            let clock = standard(name)
                .or_else(|| changes(self.defined.get(&key(name))?, work))
                .or_else(|| guess(name));
            self.found.insert(name.to_owned(), clock);
        }
        self.found.get(name).and_then(Option::as_ref).unwrap_or(&self.floating).clone()
    }

    pub(super) fn unknown(&self) -> Vec<Clean> {
        let unknown = self.found.iter().filter(|(_, clock)| clock.is_none());
        unknown.map(|(name, _)| Clean::new(name).truncated(MAX_NAME_CHARS)).collect()
    }
}

/// Spaces, quotes and commas in a name come out differently in a parameter and in a property.
fn key(name: &str) -> String {
    name.chars().filter(|c| !" \",;\\".contains(*c)).flat_map(char::to_lowercase).collect()
}

/// An IANA or Windows name. These are trusted over a VTIMEZONE, which is often partial or stale.
fn standard(name: &str) -> Option<Clock> {
    let windows = || name.ends_with(" Standard Time").then(|| by_calcard(name)).flatten();
    name.parse().ok().map(Clock::Named).or_else(windows)
}

/// An offset such as `GMT-0400`, a name as Windows shows it, or an IANA name with a vendor's prefix.
fn guess(name: &str) -> Option<Clock> {
    if name.chars().count() > MAX_NAME_CHARS {
        return None;
    }
    let offset = |text: &str| {
        let is_offset = ["GMT", "UTC", "+", "-"].iter().any(|start| text.starts_with(start));
        text.parse().ok().filter(|_| is_offset).map(Clock::Zone)
    };
    let iana = |text: &str| {
        let text = text.replace(' ', "_");
        let mut all = chrono_tz::TZ_VARIANTS.into_iter();
        all.find(|tz| tz.name().eq_ignore_ascii_case(&text)).map(Clock::Named)
    };
    let first_city = |cities: &str| cities.split_once(',')?.0.parse().ok().map(Clock::Zone);
    let mut tails = name.match_indices('/').map(|(at, _)| &name[at + 1..]).take(4);
    iana(name)
        .or_else(|| tails.find_map(iana))
        .or_else(|| by_calcard(&name.split_once(')')?.1.trim().replace(" and ", " & ")))
        .or_else(|| first_city(name.rsplit(')').next()?))
        .or_else(|| offset(name.trim_start_matches('(').split(')').next()?))
        .or_else(|| by_calcard(name))
}

fn by_calcard(name: &str) -> Option<Clock> {
    match name.parse().ok()? {
        calcard::common::timezone::Tz::Tz(tz) => Some(Clock::Named(tz)),
        _ => None,
    }
}

fn changes(observances: &[String], work: &mut Work) -> Option<Clock> {
    let years = DateTime::UNIX_EPOCH.naive_utc()..LAST_DAY.and_time(NaiveTime::MIN);
    let mut changes = Vec::new();
    for observance in observances {
        let properties = Properties::parse(observance);
        let to = properties.offset("TZOFFSETTO")?;
        let from = properties.offset("TZOFFSETFROM").unwrap_or(to);
        let start = properties.stamp("DTSTART").ok()?.map_or(years.start, |start| start.local());
        let mut onsets = vec![start];
        onsets.extend(properties.stamps("RDATE").ok()?.iter().map(Written::local));
        for text in properties.rules("RRULE") {
            let rule = Rule::parse(text, start, Some(&Clock::Fixed(from))).ok()?;
            onsets.extend(rule.between(&years, work).ok()?);
        }
        changes.extend(onsets.into_iter().map(|onset| Change {
            at: (onset - from).and_utc(),
            from,
            to,
        }));
    }
    changes.sort_by_key(|change| change.at);
    (!changes.is_empty()).then(|| Clock::Changes(changes.into()))
}
