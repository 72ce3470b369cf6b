//! When something was done: "at 10", «час назад», "last night".

use chrono::{DateTime, Days, NaiveTime, TimeDelta, Timelike, Utc};
use when::Moment;
use words::{Phrases, Words};

use crate::{
    cutting::{around, gaps, joined, tidy, without},
    lexicon::*,
};

const MAX_WORDS_IN_TIME: usize = 4;
/// A watch may be this much ahead.
const SLACK: TimeDelta = TimeDelta::minutes(10);
/// Each part of the day, the hours in which it lies, and the one that stands for it.
const PARTS: [(Phrases, (u32, u32), u32); 4] = [
    (DOSE_MORNING, (0, 12), 8),
    (DOSE_AFTERNOON, (11, 18), 14),
    (DOSE_EVENING, (16, 24), 19),
    (DOSE_NIGHT, (19, 31), 23),
];

pub(crate) struct Past {
    /// `None` if no time is said.
    pub(crate) at: Option<DateTime<Utc>>,
    /// The text without the time. Vague words such as "this morning" stay, since `at` is then a guess.
    pub(crate) rest: String,
}

/// Takes the latest reading that is not in the future.
pub(crate) fn read(text: &str, Moment { now, zone }: Moment) -> Past {
    let text = without(DOSE_JUST_NOW, text).unwrap_or_else(|| tidy(text).to_owned());
    if let Some((minutes, rest)) = ago(&text) {
        return Past { at: Some(now - TimeDelta::minutes(minutes.into())), rest };
    }
    let words = Words::of(&text);
    let part = PARTS.into_iter().find(|(names, ..)| words.contain(*names));
    // "My evening pills" may be taken at any hour.
    let part = part.filter(|_| words.contain(DOSE_PART_IN_FULL));
    let is_yesterday = words.contain(YESTERDAY);
    let today = zone.local(now).date();
    let (times, rest) = match (clock(&text), part) {
        (Some((time, is_open, rest)), _) => {
            let fits = |time: &NaiveTime| {
                let hours = [time.hour(), time.hour() + 24];
                part.is_none_or(|(_, (from, to), _)| hours.iter().any(|at| (from..to).contains(at)))
            };
            let other = is_open.then(|| time + TimeDelta::hours(12));
            let mut times = Vec::from_iter([time].into_iter().chain(other));
            times.retain(|time| !is_open || fits(time));
            let dated = [DOSE_PART_IN_FULL, YESTERDAY].into_iter();
            (times, dated.fold(rest, |rest, words| without(words, &rest).unwrap_or(rest)))
        }
        (None, Some((_, (from, _), hour))) => {
            let has_begun = (from..hour).contains(&zone.local(now).hour()) && !is_yesterday;
            let usual = NaiveTime::MIN + TimeDelta::hours(hour.into());
            (vec![if has_begun { zone.local(now).time() } else { usual }], text)
        }
        (None, None) if is_yesterday => (vec![zone.local(now).time()], text),
        (None, None) => return Past { at: None, rest: text },
    };
    let days = [today - Days::new(1), today].into_iter().take(if is_yesterday { 1 } else { 2 });
    let instants =
        days.flat_map(|day| times.iter().map(move |time| zone.instant(day.and_time(*time))));
    Past { at: instants.filter(|at| *at <= now + SLACK).max().map(|at| at.min(now)), rest }
}

/// Whether the text has an hour or a part of the day.
pub(crate) fn names_hour(text: &str) -> bool {
    let words = Words::of(text);
    PARTS.into_iter().any(|(names, ..)| words.contain(names)) || clock(text).is_some()
}

fn ago(text: &str) -> Option<(i32, String)> {
    let (head, tail) = around(DOSE_AGO, text)?;
    let mut cuts = [("", head)].into_iter().chain(gaps(head));
    cuts.find_map(|(before, length)| {
        Some((when::read_minutes(length)?, joined(DOSE_AT.before(before).unwrap_or(before), tail)))
    })
}

/// The time, whether it may be in either half of the day, and the text without it.
fn clock(text: &str) -> Option<(NaiveTime, bool, String)> {
    [("", text)].into_iter().chain(gaps(text)).find_map(|(head, tail)| {
        let after_at = DOSE_AT.after(tail);
        let tail = after_at.unwrap_or(tail);
        (after_at.is_some() || tail.starts_with(|c: char| c.is_ascii_digit())).then_some(())?;
        let cuts = gaps(tail).chain([(tail, "")]).take(MAX_WORDS_IN_TIME);
        let read = cuts.filter_map(|(said, rest)| Some((when::time_of_day(said)?, said, rest)));
        let (time, said, rest) = read.last()?;
        let letters = Words::of(&said.replace(|c: char| c.is_ascii_digit(), " "));
        let has_half = letters.contain(DOSE_HALF_OF_DAY)
            || PARTS.into_iter().any(|(names, ..)| letters.contain(names));
        // "About 5 ml" and a lone "2" are amounts.
        let is_amount = DOSE_UNITS.strip(rest).or(DOSE_VOLUMES.strip(rest)).is_some();
        let is_dotted = said
            .split_once('.')
            .is_some_and(|(_, minutes)| minutes.len() == 2 && minutes.parse::<u8>().is_ok());
        let is_time =
            !is_amount && (after_at.is_some() || has_half || said.contains(':') || is_dotted);
        let is_open = !has_half && (1..=12).contains(&time.hour()) && !said.starts_with('0');
        is_time.then(|| (time, is_open, joined(head, rest)))
    })
}
