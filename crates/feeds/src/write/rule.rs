//! Our rules as RRULE values.

use chrono::{Datelike, NaiveDate, Weekday};
use when::{MonthDay, Rule};

const DAY: u32 = 24 * 60 * 60;
/// An interval that would need more daily series than this is written as one, which Outlook won't repeat.
const MAX_DAILY_SERIES: u32 = 96;

/// The rule of a series that follows the wall clock; `None` if RRULE can't express it.
pub(super) fn on_wall_clock(rule: &Rule) -> Option<String> {
    let (frequency, every, days) = match rule {
        Rule::Interval { .. } => return None,
        Rule::Daily { every } => ("DAILY", every, String::new()),
        Rule::Weekly { every, days } => {
            let days: Vec<_> = days.iter().copied().map(weekday).collect();
            ("WEEKLY", every, format!(";WKST=MO;BYDAY={}", days.join(",")))
        }
        Rule::Monthly { every, days } => ("MONTHLY", every, month_days(days)?),
        Rule::Yearly { every, month, day } => {
            ("YEARLY", every, format!(";BYMONTH={month}{}", day_of_year(*month, *day)?))
        }
    };
    Some(format!("FREQ={frequency};INTERVAL={every}{days}"))
}

/// How many series in UTC take turns to make an interval, and the rule of each.
/// Outlook has no rule finer than daily, so there is one for each time of day that it falls on.
pub(super) fn of_interval(seconds: u32) -> (u32, String) {
    let days = |count: u32| u64::from(count) * u64::from(seconds) / u64::from(DAY);
    let is_whole = |count: &u32| (count * (seconds % DAY)).is_multiple_of(DAY);
    match (1..=MAX_DAILY_SERIES).find(is_whole) {
        Some(count) => (count, format!("FREQ=DAILY;INTERVAL={}", days(count))),
        None if seconds.is_multiple_of(60) => {
            (1, format!("FREQ=MINUTELY;INTERVAL={}", seconds / 60))
        }
        None => (1, format!("FREQ=SECONDLY;INTERVAL={seconds}")),
    }
}

pub(super) fn weekday(day: Weekday) -> &'static str {
    ["MO", "TU", "WE", "TH", "FR", "SA", "SU"][day.num_days_from_monday() as usize]
}

fn day_of_year(month: u32, day: MonthDay) -> Option<String> {
    match day {
        // A plain 29 February would skip ordinary years.
        MonthDay::Day(29..) if month == 2 => month_days(&[MonthDay::Last]),
        MonthDay::Day(day) => {
            let length = NaiveDate::from_ymd_opt(2000, month, 1)?.num_days_in_month();
            Some(format!(";BYMONTHDAY={}", day.min(length.into())))
        }
        _ => month_days(&[day]),
    }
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
