//! Writes our events and reminders as a calendar, for the feed and for the export.

mod lines;
mod rule;
mod timing;
mod zone;

use std::collections::BTreeMap;

use chrono::{DateTime, Datelike, Days, NaiveDateTime, Utc};
use when::{Schedule, Zone};

pub use self::lines::printable;
use self::{lines::Lines, timing::Timing};

const REMINDER_MINUTES: u32 = 5;
const UNTITLED: &str = "⏰";
/// SEQUENCE counts seconds from 2020, so that it fits the 31 bits that it has until 2088.
const SEQUENCE_EPOCH: i64 = 1_577_836_800;

/// An event or a reminder. It becomes one VEVENT for each time of day of each schedule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Each VEVENT's index goes before the `@`: `events-7@host` gives `events-7-0@host`.
    pub uid: String,
    pub title: String,
    pub place: Option<String>,
    pub note: Option<String>,
    pub schedules: Vec<Schedule>,
    /// Subscribers may miss a change unless this rises with it.
    pub updated_at: DateTime<Utc>,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Timed {
        minutes: u32,
    },
    /// Its schedules are midnights in UTC.
    AllDay {
        days: u32,
    },
    /// An event comes with its past, but a reminder only with its times at or after `from`.
    Reminder {
        from: DateTime<Utc>,
        is_paused: bool,
    },
}

/// A whole file. Of `now` only the year is used, so the same entries give the same bytes all year.
pub fn write(name: &str, entries: &[Entry], now: DateTime<Utc>) -> String {
    let events: Vec<_> = entries.iter().flat_map(events).collect();
    let mut zones: BTreeMap<_, _> = (events.iter())
        .filter(|(_, _, timing)| timing.zone != Zone::UTC)
        .map(|(_, _, timing)| (zone::id(timing.zone), timing.zone))
        .collect();
    // A calendar must hold something.
    if events.is_empty() {
        zones.insert(zone::id(Zone::UTC), Zone::UTC);
    }
    let mut lines = Lines::default();
    lines.component("VCALENDAR", |lines| {
        lines.add("VERSION", "2.0");
        lines.add("PRODID", "-//todo_bot//calendar//EN");
        lines.add("X-WR-CALNAME", name);
        lines.add_list("REFRESH-INTERVAL", Some(("VALUE", "DURATION")), ["PT1H"]);
        lines.add("X-PUBLISHED-TTL", "PT1H");
        for zone in zones.into_values() {
            lines.component("VTIMEZONE", |lines| add_zone(lines, zone, now.year()));
        }
        for (entry, index, timing) in &events {
            lines.component("VEVENT", |lines| {
                add_details(lines, entry, *index);
                add_timing(lines, entry.kind, timing);
                add_kind(lines, entry, timing.start);
            });
        }
    });
    lines.into_string()
}

/// The entry's VEVENTs, each with the index in its UID.
fn events(entry: &Entry) -> impl Iterator<Item = (&Entry, usize, Timing)> {
    let from = if let Kind::Reminder { from, .. } = entry.kind { Some(from) } else { None };
    let timings = entry.schedules.iter().flat_map(move |schedule| timing::timings(schedule, from));
    timings.enumerate().filter_map(move |(index, timing)| Some((entry, index, timing?)))
}

fn add_zone(lines: &mut Lines, zone: Zone, year: i32) {
    lines.add("TZID", zone::id(zone));
    for observance in zone::observances(zone, year) {
        lines.component(if observance.is_daylight { "DAYLIGHT" } else { "STANDARD" }, |lines| {
            lines.add("DTSTART", local(observance.start));
            lines.add("TZOFFSETFROM", observance.from.to_string().replace(':', ""));
            lines.add("TZOFFSETTO", observance.to.to_string().replace(':', ""));
            lines.add_list("RRULE", None, observance.rule);
        });
    }
}

fn add_details(lines: &mut Lines, entry: &Entry, index: usize) {
    let (name, host) = entry.uid.split_at(entry.uid.rfind('@').unwrap_or(entry.uid.len()));
    lines.add("UID", format!("{name}-{index}{host}"));
    lines.add("DTSTAMP", utc(entry.updated_at.naive_utc()));
    lines.add("LAST-MODIFIED", utc(entry.updated_at.naive_utc()));
    let sequence = (entry.updated_at.timestamp() - SEQUENCE_EPOCH).clamp(0, i32::MAX.into());
    lines.add("SEQUENCE", sequence.to_string());
    lines.add("SUMMARY", title(entry));
    lines.add_list("LOCATION", None, &entry.place);
    lines.add_list("DESCRIPTION", None, &entry.note);
}

fn add_timing(lines: &mut Lines, kind: Kind, timing: &Timing) {
    let (id, is_all_day) = (zone::id(timing.zone), matches!(kind, Kind::AllDay { .. }));
    let (parameter, written): (_, fn(NaiveDateTime) -> String) = if is_all_day {
        (Some(("VALUE", "DATE")), date)
    } else if timing.zone == Zone::UTC {
        (None, utc)
    } else {
        (Some(("TZID", id.as_str())), local)
    };
    lines.add_list("DTSTART", parameter, [written(timing.start)]);
    if let Some(rule) = &timing.rule {
        let until = timing
            .until
            .map(|at| if is_all_day { date(timing.zone.local(at)) } else { utc(at.naive_utc()) });
        lines.add(
            "RRULE",
            until.map_or_else(|| rule.clone(), |until| format!("{rule};UNTIL={until}")),
        );
    }
    lines.add_list("RDATE", parameter, timing.added.iter().copied().map(written));
    lines.add_list("EXDATE", parameter, timing.excluded.iter().copied().map(written));
}

fn add_kind(lines: &mut Lines, entry: &Entry, start: NaiveDateTime) {
    match entry.kind {
        Kind::Timed { minutes } => lines.add("DURATION", format!("PT{minutes}M")),
        Kind::AllDay { days } => {
            let end = start.checked_add_days(Days::new(days.max(1).into()));
            lines.add_list("DTEND", Some(("VALUE", "DATE")), end.map(date));
        }
        Kind::Reminder { is_paused, .. } => {
            lines.add("DURATION", format!("PT{REMINDER_MINUTES}M"));
            lines.add("TRANSP", "TRANSPARENT");
            if is_paused {
                return lines.add("STATUS", "TENTATIVE");
            }
            lines.component("VALARM", |lines| {
                lines.add("ACTION", "DISPLAY");
                lines.add("TRIGGER", "PT0S");
                lines.add("DESCRIPTION", title(entry));
            });
        }
    }
}

fn title(entry: &Entry) -> &str {
    if entry.title.trim().is_empty() { UNTITLED } else { &entry.title }
}

fn date(time: NaiveDateTime) -> String {
    time.format("%Y%m%d").to_string()
}

fn local(time: NaiveDateTime) -> String {
    time.format("%Y%m%dT%H%M%S").to_string()
}

fn utc(time: NaiveDateTime) -> String {
    local(time) + "Z"
}
