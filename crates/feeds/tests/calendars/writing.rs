use std::collections::BTreeSet;

use chrono::{DateTime, NaiveTime, TimeDelta, Utc, Weekday};
use fastrand::Rng;
use feeds::{Entry, Kind, Time, write};
use when::{End, MonthDay, Rule, Schedule, Series, Zone};

use crate::reading::{day, read};

const ZONES: [&str; 8] = [
    "UTC",
    "UTC+05:30",
    "Europe/Berlin",
    "Europe/Dublin",
    "Europe/Moscow",
    "America/New_York",
    "America/Santiago",
    "Australia/Lord_Howe",
];

fn at(text: &str) -> DateTime<Utc> {
    format!("{text}:00Z").parse().expect("an instant")
}

fn zone(name: &str) -> Zone {
    name.parse().expect("a zone")
}

fn entry(kind: Kind, schedules: Vec<Schedule>) -> Entry {
    let (uid, title) = ("events-7@101.todo-bot".to_owned(), "Swim".to_owned());
    Entry {
        uid,
        title,
        place: None,
        note: None,
        schedules,
        updated_at: at("2026-12-01T10:00"),
        kind,
    }
}

fn series(name: &str, rule: Rule, hours: &[u32], from: &str) -> Schedule {
    let times = hours.iter().filter_map(|hour| NaiveTime::from_hms_opt(*hour, 0, 0)).collect();
    Schedule::Series(
        Series::new(zone(name), rule, times, day(from).into(), End::Never).expect("it occurs"),
    )
}

fn written(entry: Entry) -> String {
    write("Family", &[entry], at("2027-01-01T00:00"))
}

fn any_schedule(rng: &mut Rng, is_all_day: bool) -> Option<Schedule> {
    let minutes = if is_all_day { 24 * 60 } else { 30 };
    let start =
        at("2026-06-01T00:00") + TimeDelta::minutes(minutes * rng.i64(0..500 * 24 * 60 / minutes));
    let weekday = |rng: &mut Rng| Weekday::try_from(rng.u8(..7)).expect("a weekday");
    let month_day = |rng: &mut Rng| match rng.u8(..7) {
        0 => MonthDay::Day(rng.u32(1..=28)),
        1 => MonthDay::Day(rng.u32(29..=31)),
        2 => MonthDay::Last,
        3 => MonthDay::Nth(rng.u32(1..=5), weekday(rng)),
        4 => MonthDay::LastWeekday(weekday(rng)),
        5 => MonthDay::FirstWorkday,
        _ => MonthDay::LastWorkday,
    };
    let every = rng.u32(1..=3);
    let rule = match rng.u8(..if is_all_day { 5 } else { 6 }) {
        0 => return Some(Schedule::Once(start)),
        1 => Rule::Daily { every },
        2 => {
            let days: BTreeSet<_> = (0..3).map(|_| rng.u8(..7)).collect();
            Rule::Weekly {
                every,
                days: days.into_iter().filter_map(|day| day.try_into().ok()).collect(),
            }
        }
        3 => Rule::Monthly { every, days: (0..rng.u8(1..=2)).map(|_| month_day(rng)).collect() },
        4 => Rule::Yearly { every, month: rng.u32(1..=12), day: month_day(rng) },
        _ => Rule::Interval {
            seconds: 60 * rng.choice([180, 300, 487, 720, 2160, 2880])?,
            first: start,
        },
    };
    let time = |rng: &mut Rng| NaiveTime::MIN + TimeDelta::minutes(minutes * rng.i64(0..48));
    let times = (0..rng.u8(1..=3)).map(|_| time(rng)).collect();
    let last = start.naive_utc() + TimeDelta::hours(rng.i64(0..10_000));
    let ends =
        [End::Never, End::Until(last.date()), End::UntilTime(last), End::Count(rng.u32(1..60))];
    let zone = if is_all_day { Zone::UTC } else { zone(rng.choice(ZONES)?) };
    Series::new(zone, rule, times, start.naive_utc(), rng.choice(ends)?).map(Schedule::Series)
}

fn any_entry(rng: &mut Rng) -> Entry {
    let instant = |rng: &mut Rng| at("2026-12-01T00:00") + TimeDelta::hours(rng.i64(0..9000));
    let kind = match rng.u8(..3) {
        0 => Kind::Timed { minutes: rng.u32(0..3000) },
        1 => Kind::AllDay { days: rng.u32(1..10) },
        _ => Kind::Reminder { from: instant(rng), is_paused: rng.bool() },
    };
    let is_all_day = matches!(kind, Kind::AllDay { .. });
    let mut schedules: Vec<_> =
        (0..rng.u8(1..=2)).filter_map(|_| any_schedule(rng, is_all_day)).collect();
    for _ in 0..rng.u8(..4) {
        let start = instant(rng);
        schedules = when::skip(&schedules, &(start..start + TimeDelta::hours(rng.i64(1..1000))));
    }
    entry(kind, schedules)
}

#[test]
fn what_is_written_is_read_back_as_the_same_times() {
    let (start, end) = (at("2027-01-01T00:00"), at("2027-12-31T00:00"));
    let mut compared = 0;
    for seed in 0..400 {
        let entry = any_entry(&mut Rng::with_seed(seed));
        let from =
            if let Kind::Reminder { from, .. } = entry.kind { from.max(start) } else { start };
        let starts = entry.schedules.iter().flat_map(|schedule| {
            schedule.after(from - TimeDelta::seconds(1)).take_while(|at| *at < end)
        });
        let expected: BTreeSet<_> = starts
            .map(|at| match entry.kind {
                Kind::Timed { minutes } => (at, at + TimeDelta::minutes(minutes.into())),
                Kind::AllDay { days } => (at, at + TimeDelta::days(days.into())),
                Kind::Reminder { .. } => (at, at + TimeDelta::minutes(5)),
            })
            .collect();
        let file = written(entry);
        let calendar = read(&file).unwrap();
        let spans = calendar.occurrences.into_iter().map(|one| match one.time {
            Time::Days(days) => {
                [days.start, days.end].map(|day| Zone::UTC.instant(day.into())).into()
            }
            Time::Exact(span) => (span.start, span.end),
        });
        let found: BTreeSet<_> = spans.filter(|(at, _)| (start..end).contains(at)).collect();
        let wrong = found.symmetric_difference(&expected).next();
        assert!(wrong.is_none() && calendar.skipped.is_empty(), "seed {seed}: {wrong:?}\n{file}");
        compared += found.len();
    }
    assert!(compared > 10_000, "{compared}");
}

#[test]
fn the_written_rules_of_a_zone_give_its_offsets_all_year() {
    for name in ZONES.into_iter().skip(1).chain(["Asia/Jerusalem", "Africa/Cairo"]) {
        let file = written(entry(
            Kind::Timed { minutes: 0 },
            vec![series(name, Rule::Daily { every: 1 }, &[0, 2, 12], "2027-01-01")],
        ));
        assert!(
            file.matches("BEGIN:STANDARD").count() == 1
                && file.matches("BEGIN:DAYLIGHT").count() <= 1
        );
        let renamed = file.replace("TZID:", "TZID:Own ").replace("TZID=", "TZID=Own ");
        assert!(read(renamed) == read(&file), "{file}");
    }
}

#[test]
fn a_series_has_the_form_that_outlook_reads() {
    let weekly = Rule::Weekly { every: 1, days: vec![Weekday::Mon] };
    let schedules = [series("Europe/Berlin", weekly, &[17], "2027-01-01")];
    let schedules = when::skip(&schedules, &(at("2027-01-10T00:00")..at("2027-01-20T00:00")));
    let file = written(entry(Kind::Timed { minutes: 45 }, schedules));
    assert_eq!(file, include_str!("weekly.ics").replace('\n', "\r\n"));
}

#[test]
fn a_birthday_on_29_february_comes_in_ordinary_years() {
    let rule = Rule::Yearly { every: 1, month: 2, day: MonthDay::Day(29) };
    let file =
        written(entry(Kind::AllDay { days: 1 }, vec![series("UTC", rule, &[0], "1956-01-01")]));
    assert!(file.contains("DTSTART;VALUE=DATE:19560229\r\n"), "{file}");
    assert_eq!(
        read(file).unwrap().occurrences[0].time,
        Time::Days(day("2027-02-28")..day("2027-03-01"))
    );
}

#[test]
fn uids_stay_as_a_reminder_goes_on() {
    let every_12_hours = Rule::Interval { seconds: 12 * 3600, first: at("2027-01-01T08:00") };
    let schedules = vec![
        Schedule::Once(at("2027-01-01T07:00")),
        series("UTC", every_12_hours, &[], "2027-01-01"),
    ];
    let uids = |from| {
        let file =
            written(entry(Kind::Reminder { from: at(from), is_paused: false }, schedules.clone()));
        assert!(file.contains("BEGIN:VALARM") && file.contains("FREQ=DAILY"));
        read(file).unwrap().occurrences.into_iter().map(|one| one.uid).take(3).collect::<Vec<_>>()
    };
    let uid = |index| format!("events-7-{index}@101.todo-bot");
    assert_eq!(uids("2027-01-01T07:00"), [0, 1, 2].map(uid));
    assert_eq!(uids("2027-01-01T20:00"), [2, 1, 2].map(uid));
}

#[test]
fn the_bytes_change_with_an_entry_and_not_with_the_day() {
    let mut entries = [entry(
        Kind::Timed { minutes: 5 },
        vec![series("Europe/Berlin", Rule::Daily { every: 1 }, &[9], "2027-01-01")],
    )];
    let before = written(entries[0].clone());
    assert_eq!(write("Family", &entries, at("2027-12-31T23:59")), before);
    entries[0].updated_at += TimeDelta::seconds(1);
    let sequence = |file| read(file).unwrap().occurrences[0].sequence;
    assert!(sequence(written(entries[0].clone())) > sequence(before));
}

#[test]
fn any_text_is_escaped_and_folded() {
    let text = format!("a;b,c\\d\nEND:VEVENT\n{}", "я🙂,".repeat(80));
    let file = written(Entry {
        note: Some(text.replace('\n', "\r\n") + "\u{7}"),
        ..entry(Kind::Timed { minutes: 5 }, vec![Schedule::Once(at("2027-05-01T10:00"))])
    });
    assert!(file.split("\r\n").all(|line| line.len() <= 75 && !line.contains(char::is_control)));
    assert_eq!(read(file).unwrap().occurrences[0].note.as_deref(), Some(text.as_str()));
}
