//! A year of series against an oracle that steps through days and quarter-hours.

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, TimeDelta, Utc, Weekday::*};
use chrono_tz::Tz;
use when::{Moment, Reading, Schedule, read_time};

use crate::{instant, moment, zone};

fn schedule(text: &str, moment: Moment) -> Schedule {
    let Some(Reading::Request(mut request)) = read_time(text, moment) else { panic!("{text}") };
    request.schedules.remove(0)
}

/// When the clock first shows `local`, or would have, had it not jumped.
fn first_shown(local: NaiveDateTime, tz: Tz) -> DateTime<Utc> {
    let step = TimeDelta::minutes(15);
    let shown = |at: DateTime<Utc>| at.with_timezone(&tz).naive_local();
    let mut at = local.and_utc() - TimeDelta::hours(12);
    while shown(at + step) < local {
        at += step;
    }
    if shown(at + step) == local { at + step } else { at + (local - shown(at)) }
}

#[test]
fn a_year_of_series_in_five_zones() {
    // Each is asked about a date, and how many days it is after 2027-01-01.
    type Falls = fn(NaiveDate, usize) -> bool;
    fn ends_month(day: NaiveDate, within: i64) -> bool {
        (day + TimeDelta::days(within)).month() != day.month()
    }
    let cases: [(&str, (u32, u32), Falls); 11] = [
        ("every day at 2:30am", (2, 30), |_, _| true),
        ("every sunday at 1:30am", (1, 30), |day, _| day.weekday() == Sun),
        ("every 3 days at 2:15am", (2, 15), |_, n| n % 3 == 0),
        ("every other monday at 9am", (9, 0), |_, n| n % 14 == 3),
        ("weekdays at 18:00", (18, 0), |day, _| !matches!(day.weekday(), Sat | Sun)),
        ("every month on the 31st", (9, 0), |day, _| ends_month(day, 1)),
        ("the last sunday of every month at 2am", (2, 0), |day, _| {
            day.weekday() == Sun && ends_month(day, 7)
        }),
        ("every second sunday of the month at 2am", (2, 0), |day, _| {
            day.weekday() == Sun && (8..15).contains(&day.day())
        }),
        ("every year on feb 29", (9, 0), |day, _| (day.month(), day.day()) == (2, 28)),
        ("every day at 2:30am 100 times", (2, 30), |_, n| n < 100),
        ("every day at 23:45 until october 31", (23, 45), |day, _| day.month() < 11),
    ];
    for name in [
        "Europe/Berlin",
        "America/New_York",
        "Australia/Lord_Howe",
        "Asia/Kathmandu",
        "Europe/Moscow",
    ] {
        let tz: Tz = name.parse().unwrap();
        let new_year = |year| NaiveDate::from_ymd_opt(year, 1, 1).unwrap();
        let [now, end] = [2027, 2028].map(|year| first_shown(new_year(year).into(), tz));
        let year_of = |text| {
            schedule(text, Moment { now, zone: zone(name) })
                .after(now)
                .take_while(|at| *at < end)
                .collect::<Vec<_>>()
        };
        for (text, (hour, minute), falls) in cases {
            let days =
                new_year(2027).iter_days().take(365).enumerate().filter(|(n, day)| falls(*day, *n));
            let expected: Vec<_> = days
                .map(|(_, day)| first_shown(day.and_hms_opt(hour, minute, 0).unwrap(), tz))
                .collect();
            assert_eq!(year_of(text), expected, "{text} in {name}");
        }
        let elapsed: Vec<_> =
            (1..).map(|n| now + TimeDelta::hours(7 * n)).take_while(|at| *at < end).collect();
        assert_eq!(year_of("every 7 hours"), elapsed, "{name}");
    }
}

#[test]
fn a_moved_series_keeps_its_wall_clock_however_old() {
    let Schedule::Series(series) = schedule("every day at 8am", moment()) else { panic!() };
    let moved = Schedule::Series(series.in_zone(zone("Tokyo")));
    assert_eq!(
        moved.next_after(instant("2090-06-01T00:00:00Z")),
        Some(instant("2090-06-02T08:00:00+09:00"))
    );
}

#[test]
fn the_stored_form_never_changes() {
    for line in include_str!("stored.txt").lines() {
        let (text, stored) = line.split_once(" | ").unwrap();
        let schedule = schedule(text, moment());
        assert_eq!(serde_json::to_string(&schedule).unwrap(), stored);
        assert_eq!(serde_json::from_str::<Schedule>(stored).unwrap(), schedule);
    }
}
