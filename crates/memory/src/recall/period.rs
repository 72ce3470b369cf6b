//! The past days that a question names: "on 7 July", "в мае 2023", "last week", «три дня назад».

use std::ops::Range;

use chrono::{Datelike, Days, Months, NaiveDate, Weekday};
use words::{Phrases, Words};

use super::query::fold;
use crate::lexicon::{
    AFTER_DAY_NUMBER, AGO, APRIL, AUGUST, BEFORE_MONTH, DAY_BEFORE_YESTERDAY, DAYS, DECEMBER,
    FEBRUARY, FIVE, FOUR, JANUARY, JULY, JUNE, LAST_FRIDAY, LAST_MONDAY, LAST_MONTH, LAST_SATURDAY,
    LAST_SUNDAY, LAST_THURSDAY, LAST_TUESDAY, LAST_WEDNESDAY, LAST_WEEK, LAST_WEEKEND, MARCH, MAY,
    MONTHS, NOVEMBER, OCTOBER, ONE, SEPTEMBER, SIX, THREE, TWO, WEEKS, YESTERDAY, is_among,
};

const MONTH_NAMES: [Phrases; 12] = [
    JANUARY, FEBRUARY, MARCH, APRIL, MAY, JUNE, JULY, AUGUST, SEPTEMBER, OCTOBER, NOVEMBER,
    DECEMBER,
];
const WEEKDAYS: [Phrases; 7] = [
    LAST_MONDAY,
    LAST_TUESDAY,
    LAST_WEDNESDAY,
    LAST_THURSDAY,
    LAST_FRIDAY,
    LAST_SATURDAY,
    LAST_SUNDAY,
];
const COUNTS: [Phrases; 6] = [ONE, TWO, THREE, FOUR, FIVE, SIX];

pub(super) fn named(text: &str, today: NaiveDate) -> Option<Range<NaiveDate>> {
    let folded = fold(text);
    let words: Vec<&str> =
        folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    in_digits(&folded)
        .or_else(|| (0..words.len()).find_map(|at| by_month(&words, at, today)))
        .or_else(|| (0..words.len()).find_map(|at| ago(&words[..=at], today)))
        .or_else(|| relative(&Words::of(text), today))
        // A large enough count reaches back before any date that Postgres takes.
        .filter(|period| period.start.year() >= 1970 && period.start <= today)
}

/// The number, from 1, of the list that has the word.
fn position(lists: &[Phrases], word: &str) -> Option<u32> {
    (1..).zip(lists).find(|&(_, &list)| is_among(list, word)).map(|(n, _)| n)
}

fn days(first: NaiveDate, count: u64) -> Option<Range<NaiveDate>> {
    Some(first..first.checked_add_days(Days::new(count))?)
}

fn month_of(day: NaiveDate) -> Option<Range<NaiveDate>> {
    let first = day.with_day(1)?;
    Some(first..first.checked_add_months(Months::new(1))?)
}

fn in_digits(text: &str) -> Option<Range<NaiveDate>> {
    let runs = text.split(|c: char| !c.is_ascii_digit() && c != '.' && c != '-');
    let date = runs.map(|run| run.trim_matches(['.', '-'])).find_map(|run| {
        let dates = ["%Y-%m-%d", "%d.%m.%Y", "%d.%m.%y"]
            .map(|format| NaiveDate::parse_from_str(run, format));
        dates.into_iter().flatten().find(|date| date.year() >= 1970)
    })?;
    days(date, 1)
}

/// Reads the day or month whose month name is at `at`. Without a year, it is the latest that has
/// begun.
fn by_month(words: &[&str], at: usize, today: NaiveDate) -> Option<Range<NaiveDate>> {
    let month = position(&MONTH_NAMES, words[at])?;
    let as_day = |word: &&str| {
        let digits = ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end));
        digits.unwrap_or(word).parse::<u32>().ok().filter(|day| (1..=31).contains(day))
    };
    let (before, after) = (&words[..at], &words[at + 1..]);
    let leading = before.iter().rev().find(|word| !is_among(AFTER_DAY_NUMBER, word));
    let day = leading.and_then(as_day).or_else(|| after.first().and_then(as_day));
    let year = after
        .iter()
        .take(2)
        .find_map(|word| word.parse().ok().filter(|year| (1970..3000).contains(year)));
    let is_introduced = before.last().is_some_and(|word| is_among(BEFORE_MONTH, word));
    if day.is_none() && year.is_none() && !is_introduced {
        return None;
    }
    let in_year = |year| NaiveDate::from_ymd_opt(year, month, day.unwrap_or(1));
    let first = match year {
        Some(year) => in_year(year)?,
        None => in_year(today.year())
            .filter(|first| *first <= today)
            .or_else(|| in_year(today.year() - 1))?,
    };
    if day.is_some() { days(first, 1) } else { month_of(first) }
}

/// Reads words that end in "ago". The longer the unit, the looser the span.
fn ago(words: &[&str], today: NaiveDate) -> Option<Range<NaiveDate>> {
    let [before @ .., unit, last] = words else { return None };
    if !is_among(AGO, last) {
        return None;
    }
    let count = before.iter().rev().find(|word| **word != "of");
    let count =
        count.and_then(|word| word.parse().ok().or_else(|| position(&COUNTS, word))).unwrap_or(1);
    let (length, slack) = match *unit {
        unit if is_among(DAYS, unit) => (1, 0),
        unit if is_among(WEEKS, unit) => (7, 3),
        unit if is_among(MONTHS, unit) => (30, 15),
        _ => return None,
    };
    days(today.checked_sub_days(Days::new(u64::from(count) * length + slack))?, 2 * slack + 1)
}

fn relative(words: &Words, today: NaiveDate) -> Option<Range<NaiveDate>> {
    let back = |count: u32| today.checked_sub_days(Days::new(count.into()));
    let weekday = today.weekday().days_since(Weekday::Mon);
    if words.contain(DAY_BEFORE_YESTERDAY) {
        days(back(2)?, 1)
    } else if words.contain(YESTERDAY) {
        days(back(1)?, 1)
    } else if words.contain(LAST_WEEKEND) {
        days(back(weekday + 2)?, 2)
    } else if words.contain(LAST_WEEK) {
        days(back(weekday + 7)?, 7)
    } else if words.contain(LAST_MONTH) {
        month_of(back(today.day())?)
    } else {
        let (named, _) = (0..).zip(WEEKDAYS).find(|&(_, cues)| words.contain(cues))?;
        days(back((weekday + 6 - named) % 7 + 1)?, 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// On Wednesday 18 March 2026.
    fn read(text: &str) -> Option<String> {
        let today = NaiveDate::from_ymd_opt(2026, 3, 18).unwrap();
        named(text, today)
            .map(|days| format!("{} +{}", days.start, (days.end - days.start).num_days()))
    }

    #[test]
    fn days_and_months_are_read_in_both_languages() {
        for (texts, expected) in [
            (
                "on 7 July, 2023|July 7th 2023|7 июля 2023 года|2023-07-07|07.07.2023.|7.7.23",
                "2023-07-07 +1",
            ),
            ("the 7th of July|7-го ИЮЛЯ", "2025-07-07 +1"),
            ("in May|что было в мае?|May 2025", "2025-05-01 +31"),
            ("in March", "2026-03-01 +31"),
            ("yesterday|вчерашний звонок|last Tuesday|a day ago", "2026-03-17 +1"),
            ("позавчера|2 days ago|пару дней назад", "2026-03-16 +1"),
            ("в прошлую среду", "2026-03-11 +1"),
            ("last week|на прошлой неделе", "2026-03-09 +7"),
            ("last weekend", "2026-03-14 +2"),
            ("a week ago|неделю назад", "2026-03-08 +7"),
            ("last month|в прошлом месяце", "2026-02-01 +28"),
        ] {
            for text in texts.split('|') {
                assert_eq!(read(text).as_deref(), Some(expected), "{text}");
            }
        }
    }

    #[test]
    fn look_alikes_and_the_future_name_no_period() {
        for text in [
            "may I ask",
            "позвонить Марте",
            "31 February",
            "May 2030",
            "4000000000 months ago",
            "100000 months ago",
            "ago",
            "v1.2",
        ] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
