//! How a task comes round: "every Tuesday" by the calendar, and «раз в 5 дней» from the last time.

use agenda::items::{Due, Repeat};
use chrono::{NaiveTime, TimeDelta, Timelike};
use when::{Moment, Reading, Rule, Schedule, Undated};
use words::{Phrases, Words};

use crate::{
    cutting::{around, joined, without},
    doses::past,
    lexicon::*,
};

/// The hour that `when` gives to a day that is said with none.
const DEFAULT_HOUR: u32 = 9;
const MAX_DAYS: u16 = 3660;
const MAX_MONTHS: u16 = 120;
/// Of the readings of a bare hour, the one in these is meant.
const DAYTIME: std::ops::Range<u32> = 8..20;

/// Each unit, with its length in days or else in months.
const UNITS: [(Phrases, u16, bool); 7] = [
    (CHORE_DAYS, 1, true),
    (CHORE_WEEKS, 7, true),
    (CHORE_FORTNIGHT, 14, true),
    (CHORE_MONTHS, 1, false),
    (CHORE_QUARTER, 3, false),
    (CHORE_HALF_YEAR, 6, false),
    (CHORE_YEARS, 12, false),
];

pub(crate) struct Repeating {
    pub(crate) repeat: Repeat,
    pub(crate) first: Due,
    /// The text without the time words.
    pub(crate) rest: String,
}

pub(crate) fn find(text: &str, moment: Moment) -> Option<Repeating> {
    Words::of(text).contain(CHORE_REPEATING).then_some(())?;
    let shorter = without(CHORE_FROM_LAST_TIME, text);
    let text = shorter.as_deref().unwrap_or(text);
    let count = |found: &Repeating| Words::of(&found.rest).each().count();
    match (from_last_time(text, moment), by_calendar(text, moment)) {
        // "On the 1st of every month" says more than "every month".
        (Some(interval), Some(dated)) if count(&dated) < count(&interval) => Some(dated),
        (Some(interval), None) if when::mentions_time(&interval.rest) => None,
        (interval, dated) => interval.or(dated),
    }
}

fn from_last_time(text: &str, moment: Moment) -> Option<Repeating> {
    let (head, tail) = around(CHORE_EVERY, text)?;
    let (word, after) = tail.split_once(' ').unwrap_or((tail, ""));
    let (count, tail) = number(word).map_or((1, tail), |count| (count, after));
    let (tail, length, is_days) = UNITS
        .into_iter()
        .find_map(|(unit, length, is_days)| Some((unit.after(tail)?, length, is_days)))?;
    let length = length.checked_mul(count).filter(|length| *length > 0)?;
    let repeat = match is_days {
        true => (length <= MAX_DAYS).then_some(Repeat::AfterDays(length))?,
        false => (length <= MAX_MONTHS).then_some(Repeat::AfterMonths(length))?,
    };
    Some(Repeating { repeat, first: Due::On(moment.today()), rest: joined(head, tail) })
}

fn number(word: &str) -> Option<u16> {
    let word = word.to_lowercase();
    let listed = CHORE_NUMBERS.each().find(|forms| forms.split(' ').any(|form| form == word));
    listed.and_then(|forms| forms.split(' ').next()).unwrap_or(&word).parse().ok()
}

fn by_calendar(text: &str, moment: Moment) -> Option<Repeating> {
    matches!(when::find_due(text, moment), Err(Undated::Repeats)).then_some(())?;
    let (schedules, rest) = series(text, moment)?;
    let is_default = |time: &NaiveTime| (time.hour(), time.minute()) == (DEFAULT_HOUR, 0);
    let has_hour = times(&schedules).next().is_none()
        || !times(&schedules).all(is_default)
        || past::names_hour(text);
    if has_hour {
        let first = schedules.iter().filter_map(|one| one.next_after(moment.now)).min()?;
        return Some(Repeating { repeat: Repeat::On(schedules), first: Due::At(first), rest });
    }
    // With no hour, today counts however late it is.
    let dawn = moment.zone.instant(moment.today().and_time(NaiveTime::MIN)) + TimeDelta::minutes(1);
    let (schedules, _) = series(text, Moment { now: dawn, ..moment })?;
    let first = schedules.iter().filter_map(|one| one.next_after(dawn)).min()?;
    let repeat = match &schedules[..] {
        [Schedule::Series(series)] if series.end() == when::End::Never => match *series.rule() {
            Rule::Daily { every: every @ 2.. } => every.try_into().ok().map(Repeat::AfterDays),
            _ => None,
        },
        _ => None,
    };
    let first = Due::On(moment.zone.local(first).date());
    Some(Repeating { repeat: repeat.unwrap_or(Repeat::On(schedules)), first, rest })
}

/// The schedules, if each repeats by whole days or more, and the subject.
fn series(text: &str, moment: Moment) -> Option<(Vec<Schedule>, String)> {
    let (schedules, subject) = match when::read_around("", "", text, moment) {
        Reading::Request(request) => (request.schedules, request.subject),
        Reading::Ask(question) if question.doubt == when::Doubt::AmOrPm => {
            let is_by_day =
                |option: &Vec<Schedule>| times(option).all(|at| DAYTIME.contains(&at.hour()));
            (question.options.into_iter().find(is_by_day)?, question.subject)
        }
        _ => return None,
    };
    let repeats =
        |one: &Schedule| matches!(one, Schedule::Series(series) if series.follows_wall_clock());
    schedules.iter().all(repeats).then_some((schedules, subject))
}

fn times(schedules: &[Schedule]) -> impl Iterator<Item = &NaiveTime> {
    schedules.iter().flat_map(|one| match one {
        Schedule::Series(series) => series.times(),
        Schedule::Once(_) => &[],
    })
}
