//! Reminders and events as iCalendar.

use std::io::Write;

use chrono::{DateTime, NaiveDateTime, TimeDelta, Utc, Weekday};
use db::Tx;
use futures::TryStreamExt;
use ics::{
    Alarm, Event, ICalendar, Standard, TimeZone,
    components::{Parameter, Property},
    escape_text,
    properties::{Description, Summary, Trigger},
};
use people::Audience;
use serde::Deserialize;
use when::{End, MonthDay, Rule, Schedule, Series, Zone};

use super::{printable, snoozes};
use crate::{Error, places::Places, tables::EXPORTED};

/// A series that no rule can express is listed this far, and a zone's changes for so many years.
const MAX_DATES: usize = 1000;
const ZONE_YEARS: i64 = 20;
const REMINDER_MINUTES: u32 = 5;

#[derive(Default, Deserialize)]
struct Entry {
    id: i64,
    #[serde(alias = "subject")]
    title: String,
    schedules: Vec<Schedule>,
    /// Only an event has them.
    minutes: Option<u32>,
    next_at: Option<DateTime<Utc>>,
    #[serde(default)]
    paused: bool,
}

pub(super) async fn write(
    tx: &mut Tx,
    person: &Audience,
    places: &Places,
    out: &mut (impl Write + Send),
) -> Result<(), Error> {
    let (now, mut calendar, mut zones) =
        (tx.now(), ICalendar::new("2.0", "-//todo_bot//export//EN"), vec![Zone::UTC]);
    for table in EXPORTED.iter().filter(|table| ["reminders", "events"].contains(&table.section)) {
        for row in places.rows(tx, table).try_collect::<Vec<_>>().await? {
            let entry: Entry = serde_json::from_str(&row)?;
            // An event comes with its past; a reminder starts at its next time.
            let from = match (entry.minutes, entry.next_at) {
                (Some(_), _) => DateTime::UNIX_EPOCH,
                (None, Some(next)) => next - TimeDelta::seconds(1),
                (None, None) => continue,
            };
            let timings = entry.schedules.iter().flat_map(|schedule| timings(schedule, from));
            for (index, timing) in timings.enumerate() {
                let uid =
                    format!("{}-{}-{index}@{}.todo-bot", table.section, entry.id, person.chat_id());
                calendar.add_event(component(&entry, Event::new(uid, utc(now)), timing));
            }
            zones.extend(entry.schedules.iter().filter_map(|one| {
                if let Schedule::Series(series) = one { Some(series.zone()) } else { None }
            }));
        }
    }
    for snooze in snoozes::of(tx, person).await? {
        let uid = format!("snoozes-{}@{}.todo-bot", snooze.id, person.chat_id());
        let entry = Entry { title: snooze.title, ..Entry::default() };
        let start = Property::new("DTSTART", utc(snooze.until));
        calendar.add_event(component(&entry, Event::new(uid, utc(now)), vec![start]));
    }
    zones.sort_by_key(ToString::to_string);
    zones.dedup();
    zones.into_iter().for_each(|zone| calendar.add_timezone(definition(zone, now)));
    Ok(calendar.write(out)?)
}

fn component(
    entry: &Entry,
    mut event: Event<'static>,
    timing: Vec<Property<'static>>,
) -> Event<'static> {
    let title = printable(&entry.title);
    let title = escape_text(if title.is_empty() { "⏰".to_owned() } else { title });
    event.push(Summary::new(title.clone()));
    timing.into_iter().for_each(|property| event.push(property));
    event.push(Property::new(
        "DURATION",
        format!("PT{}M", entry.minutes.unwrap_or(REMINDER_MINUTES)),
    ));
    if entry.minutes.is_none() {
        event.push(Property::new("TRANSP", "TRANSPARENT"));
        match entry.paused {
            true => event.push(Property::new("STATUS", "TENTATIVE")),
            false => event.add_alarm(Alarm::display(Trigger::new("PT0S"), Description::new(title))),
        }
    }
    event
}

/// The start and repetition of each entry that the schedule needs: one for each time of day.
fn timings(schedule: &Schedule, from: DateTime<Utc>) -> Vec<Vec<Property<'static>>> {
    let coming: Vec<_> = schedule.after(from).take(MAX_DATES + 1).collect();
    let Some(&first) = coming.first() else { return Vec::new() };
    let start = Property::new("DTSTART", utc(first));
    let Schedule::Series(series) = schedule else { return vec![vec![start]] };
    let Some(rule) = rule(series.rule()) else {
        let dates: Vec<_> = coming.iter().take(MAX_DATES).map(|at| utc(*at)).collect();
        return vec![vec![start, Property::new("RDATE", dates.join(","))]];
    };
    let rule = Property::new(
        "RRULE",
        last(series, &coming).map_or(rule.clone(), |last| format!("{rule};UNTIL={}", utc(last))),
    );
    if !series.follows_wall_clock() {
        return vec![vec![start, rule]];
    }
    let firsts = series.times().iter().filter_map(|time| {
        coming.iter().map(|at| series.zone().local(*at)).find(|local| local.time() == *time)
    });
    let timing = |first| {
        let mut start = Property::new("DTSTART", local(first));
        start.add(Parameter::new("TZID", zone_id(series.zone())));
        vec![start, rule.clone()]
    };
    firsts.map(timing).collect()
}

fn last(series: &Series, coming: &[DateTime<Utc>]) -> Option<DateTime<Utc>> {
    match series.end() {
        End::Never => None,
        End::Count(_) => coming.last().copied(),
        End::Until(day) => day.and_hms_opt(23, 59, 59).map(|end| series.zone().instant(end)),
        End::UntilTime(end) => Some(series.zone().instant(end)),
    }
}

fn rule(rule: &Rule) -> Option<String> {
    let (frequency, every, days) = match rule {
        Rule::Interval { seconds, .. } if seconds % 60 == 0 => {
            ("MINUTELY", seconds / 60, String::new())
        }
        Rule::Interval { seconds, .. } => ("SECONDLY", *seconds, String::new()),
        Rule::Daily { every } => ("DAILY", *every, String::new()),
        Rule::Weekly { every, days } => (
            "WEEKLY",
            *every,
            format!(
                ";WKST=MO;BYDAY={}",
                days.iter().map(|day| weekday(*day)).collect::<Vec<_>>().join(",")
            ),
        ),
        Rule::Monthly { every, days } => ("MONTHLY", *every, month_days(days)?),
        Rule::Yearly { every, month, day } => {
            ("YEARLY", *every, format!(";BYMONTH={month}{}", month_days(&[*day])?))
        }
    };
    Some(format!("FREQ={frequency};INTERVAL={every}{days}"))
}

fn month_days(days: &[MonthDay]) -> Option<String> {
    let number = |day: &MonthDay| match day {
        MonthDay::Day(day @ ..=28) => Some(day.to_string()),
        MonthDay::Day(31) | MonthDay::Last => Some("-1".to_owned()),
        _ => None,
    };
    let nth = |day: &MonthDay| match day {
        MonthDay::Nth(nth, day) => Some(format!("{nth}{}", weekday(*day))),
        MonthDay::LastWeekday(day) => Some(format!("-1{}", weekday(*day))),
        _ => None,
    };
    let listed = |part: &str, name: &dyn Fn(&MonthDay) -> Option<String>| {
        Some(format!(";{part}={}", days.iter().map(name).collect::<Option<Vec<_>>>()?.join(",")))
    };
    match days {
        // The last of these that the month has.
        [MonthDay::Day(29)] => Some(";BYMONTHDAY=28,29;BYSETPOS=-1".to_owned()),
        [MonthDay::Day(30)] => Some(";BYMONTHDAY=28,29,30;BYSETPOS=-1".to_owned()),
        [MonthDay::FirstWorkday] => Some(";BYDAY=MO,TU,WE,TH,FR;BYSETPOS=1".to_owned()),
        [MonthDay::LastWorkday] => Some(";BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1".to_owned()),
        _ => listed("BYMONTHDAY", &number).or_else(|| listed("BYDAY", &nth)),
    }
}

/// Its offset since 1970, and each change from last year on. Most calendars know the zone by its name anyway.
fn definition(zone: Zone, now: DateTime<Utc>) -> TimeZone<'static> {
    let offset = |at: DateTime<Utc>| zone.local(at) - at.naive_utc();
    let written = |offset: TimeDelta| {
        let minutes = offset.num_minutes();
        format!(
            "{}{:02}{:02}",
            if minutes < 0 { '-' } else { '+' },
            minutes.abs() / 60,
            minutes.abs() % 60
        )
    };
    let since = now.date_naive().and_time(chrono::NaiveTime::MIN).and_utc() - TimeDelta::days(366);
    let mut definition = TimeZone::standard(
        zone_id(zone),
        Standard::new("19700101T000000", written(offset(since)), written(offset(since))),
    );
    let days = (0..ZONE_YEARS * 365).map(|day| since + TimeDelta::days(day));
    for day in days.filter(|day| offset(*day) != offset(*day + TimeDelta::days(1))) {
        let quarters = (1..=96).map(|quarter| day + TimeDelta::minutes(15 * quarter));
        if let Some(change) = quarters.into_iter().find(|at| offset(*at) != offset(day)) {
            definition.add_standard(Standard::new(
                local(change.naive_utc() + offset(day)),
                written(offset(day)),
                written(offset(change)),
            ));
        }
    }
    definition
}

fn zone_id(zone: Zone) -> String {
    zone.to_string().replace(':', "")
}

fn weekday(day: Weekday) -> String {
    day.to_string().to_uppercase().chars().take(2).collect()
}

fn utc(instant: DateTime<Utc>) -> String {
    local(instant.naive_utc()) + "Z"
}

fn local(time: NaiveDateTime) -> String {
    time.format("%Y%m%dT%H%M%S").to_string()
}
