//! Two times of day named together, such as "from 9 to 5" or «13:00–15:00», and lengths such as "for two hours".

use std::ops::Range;

use chrono::{NaiveTime, TimeDelta, Timelike};

use crate::{
    Moment,
    date_order::DateOrder,
    grammar::{self, Cursor},
    lexicon::Sense,
    spec::{DAY, HOUR, MINUTE},
    time_of_day,
    token::{tokenize, tokenize_with},
};

const OPENERS: [&str; 6] = ["from", "between", "с", "со", "c", "от"];
const JOINTS: [&str; 8] = ["to", "till", "until", "til", "and", "до", "по", "и"];
const DASHES: [char; 5] = ['-', '–', '—', '−', '‑'];
/// After these, as after a month, two numbers are dates, ages or sums.
const NOT_HOURS: &str = "числ year лет год day дн week недел month месяц hour min мин people человек руб тыс dollar euro % класс grade";
const MAX_WORDS_IN_TIME: usize = 3;
const MAX_WORDS: usize = 200;
const HALF_DAY: TimeDelta = TimeDelta::hours(12);

/// From one time of day to another, which may be on the next day.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stretch {
    pub start: NaiveTime,
    pub end: NaiveTime,
    /// Where it stands in the text, in bytes.
    pub words: Range<usize>,
}

/// Which of the readings of bare hours is likelier.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usually {
    /// "9 to 5" ends at 17:00.
    ByDay,
    /// "9 to 7" starts at 21:00.
    Overnight,
}

/// Each word's place, without the punctuation around it. A dash is a word of its own.
fn words(text: &str) -> Vec<Range<usize>> {
    let pieces =
        text.split_whitespace().flat_map(|word| word.split_inclusive(DASHES)).flat_map(|piece| {
            let bare = piece.trim_end_matches(DASHES);
            [bare.trim_matches([',', '.', ';', '!', '(', ')']), &piece[bare.len()..]]
        });
    let place = |word: &str| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        start..start + word.len()
    };
    pieces.filter(|word| !word.is_empty()).take(MAX_WORDS).map(place).collect()
}

impl Stretch {
    /// The first one in the text.
    pub fn find(text: &str, usually: Usually) -> Option<Self> {
        let words = words(text);
        let word = |index: usize| words.get(index).map(|place| text[place.clone()].to_lowercase());
        let is = |index: Option<usize>, list: &[&str]| {
            index.and_then(word).is_some_and(|word| list.contains(&word.as_str()))
        };
        let time = |first: usize, last: usize| {
            let said = &text[words.get(first)?.start..words.get(last)?.end];
            let has_joint = (first..=last)
                .any(|index| is(Some(index), &JOINTS) || is(Some(index), &["at", "в"]));
            Some((
                time_of_day(said).filter(|_| !has_joint && !said.contains(DASHES))?,
                is_bare(said),
            ))
        };
        let is_month = |index: Option<usize>| {
            let tokens = index.and_then(word).map(|word| tokenize(&word)).unwrap_or_default();
            tokens.first().is_some_and(|word| word.means(|sense| matches!(sense, Sense::Month(_))))
        };
        let is_number = |index: Option<usize>| {
            index.and_then(word).is_some_and(|word| word.starts_with(|c: char| c.is_ascii_digit()))
        };
        // The 5 of "March 5 10-12" is no hour.
        let is_day =
            |index: usize| is_month(index.checked_sub(1)) && !is_number(index.checked_sub(2));
        (1..words.len()).find_map(|joint| {
            let is_dash = text[words[joint].clone()].starts_with(DASHES);
            (is_dash || is(Some(joint), &JOINTS)).then_some(())?;
            let (first, start) = (joint.saturating_sub(MAX_WORDS_IN_TIME)..joint)
                .filter(|first| *first == joint - 1 || !is_day(*first))
                .find_map(|first| Some((first, time(first, joint - 1)?)))?;
            let (last, end) = (joint + 1..=joint + MAX_WORDS_IN_TIME)
                .rev()
                // The 15 of «с 10 до 12 15 января» is no minutes.
                .filter(|last| {
                    *last == joint + 1 || !is_number(Some(*last)) || !is_month(Some(last + 1))
                })
                .find_map(|last| Some((last, time(joint + 1, last)?)))?;
            let is_opened = is(first.checked_sub(1), &OPENERS);
            let is_counting = word(last + 1).is_some_and(|next| {
                next.starts_with(DASHES)
                    || (is_month(Some(last + 1)) && end.1 && !is_number(Some(last + 2)))
                    || NOT_HOURS.split(' ').any(|unit| next.starts_with(unit) && next != "дня")
            });
            let is_in_date = first > 0 && words[first - 1].end == words[first].start;
            let needs_opener = !is_dash && !is(Some(joint), &["to", "till", "until", "до"]);
            (!is_counting && !is_in_date && (is_opened || !needs_opener)).then_some(())?;
            let is_at = is_dash && is(first.checked_sub(1), &["at", "в"]);
            // «В 10-15» is a quarter past ten.
            let is_one_time = is(first.checked_sub(1), &["в"])
                && time_of_day(&text[words[first].start..words[last].end]).is_some();
            (!is_one_time).then_some(())?;
            let (start, end) = settle(start, end, usually);
            let words = words[first - usize::from(is_opened || is_at)].start..words[last].end;
            (start != end).then_some(Self { start, end, words })
        })
    }

    pub fn length(&self) -> TimeDelta {
        let length = self.end - self.start;
        if length > TimeDelta::zero() { length } else { length + TimeDelta::days(1) }
    }
}

/// Whether it could as well be twelve hours later.
fn is_bare(said: &str) -> bool {
    let said = said.to_lowercase();
    let marks = [
        "am",
        "pm",
        "a.m",
        "p.m",
        "утр",
        "дня",
        "вечер",
        "ноч",
        "morning",
        "night",
        "noon",
        "полу",
    ];
    !said.starts_with('0') && !marks.iter().any(|mark| said.contains(mark))
}

fn settle(
    (start, start_is_bare): (NaiveTime, bool),
    (end, end_is_bare): (NaiveTime, bool),
    usually: Usually,
) -> (NaiveTime, NaiveTime) {
    let may_shift = |time: NaiveTime, is_bare| is_bare && time.hour() < 12;
    match (may_shift(start, start_is_bare), may_shift(end, end_is_bare)) {
        (true, _) if usually == Usually::Overnight && end <= start && start.hour() >= 7 => {
            (start + HALF_DAY, end)
        }
        (true, true) if start < end && start.hour() < 7 => (start + HALF_DAY, end + HALF_DAY),
        (true, false) if start + HALF_DAY < end && end - start > HALF_DAY => {
            (start + HALF_DAY, end)
        }
        (_, true) if end <= start && end + HALF_DAY > start && start.hour() < 18 => {
            (start, end + HALF_DAY)
        }
        _ => (start, end),
    }
}

/// The first length such as "for 90 minutes" or «на полтора часа», and where it stands in the text.
pub(crate) fn find_length(text: &str, moment: Moment) -> Option<(TimeDelta, Range<usize>)> {
    let tokens = tokenize_with(text, DateOrder::at(moment));
    let mut openers =
        tokens.iter().enumerate().filter(|(_, token)| token.means(|sense| sense == Sense::For));
    openers.find_map(|(at, opener)| {
        let mut c = Cursor::new(&tokens, at);
        let span = grammar::length(&mut c).filter(|span| !span.has_days())?;
        // «На 15 часов» is a time of day.
        let longest = if opener.is_russian() { 7 * HOUR - 1 } else { DAY };
        let words = opener.bytes.start..c.previous()?.bytes.end;
        (MINUTE..=longest)
            .contains(&span.seconds)
            .then(|| (TimeDelta::seconds(span.seconds), words))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stretches_are_read_as_people_mean_them() {
        let cases = [
            ("Я работаю с 9 до 18", "09:00-18:00"),
            ("I work 9 to 5.", "09:00-17:00"),
            ("naps from 1 to 3", "13:00-15:00"),
            ("спит с часу до трёх", "13:00-15:00"),
            ("Tuesdays 16:30–17:15", "16:30-17:15"),
            ("dinner 7-9pm", "19:00-21:00"),
            ("between 11 am and 1 pm", "11:00-13:00"),
            ("смена с 22 до 6", "22:00-06:00"),
            ("с 6 до 14", "06:00-14:00"),
            ("с 9 утра до 6 вечера", "09:00-18:00"),
            ("отпуск с 9 до 18 января", ""),
            ("kids from 3 to 5 years", ""),
            ("March 5 10-12", "10:00-12:00"),
            ("с 10 до 12 15 января", "10:00-12:00"),
            ("2-4 market", "14:00-16:00"),
            ("в 10-15", ""),
            ("at 9 and 18", ""),
            ("on 2027-03-08", ""),
        ];
        for (text, wanted) in cases {
            let found = Stretch::find(text, Usually::ByDay).map(|found| {
                format!("{}-{}", found.start.format("%H:%M"), found.end.format("%H:%M"))
            });
            assert_eq!(found.unwrap_or_default(), wanted, "{text}");
        }
        let night = Stretch::find("sleeps from 9 to 7", Usually::Overnight).unwrap();
        assert_eq!(
            (night.start.hour(), night.length(), night.words),
            (21, TimeDelta::hours(10), 7..18)
        );
    }

    #[test]
    fn lengths_are_told_from_times_of_day() {
        let moment = Moment { now: chrono::DateTime::UNIX_EPOCH, zone: crate::Zone::UTC };
        let cases = [
            ("dentist at 2pm for 90 minutes", Some(90)),
            ("for half an hour tomorrow", Some(30)),
            ("завтра в 14 на полтора часа", Some(90)),
            ("в пять на час", Some(60)),
            ("на завтра на 15 часов", None),
            ("на 2 часа дня", None),
            ("a table for 2 at 7pm", None),
        ];
        for (text, minutes) in cases {
            assert_eq!(
                find_length(text, moment).map(|(length, _)| length.num_minutes()),
                minutes,
                "{text}"
            );
        }
    }
}
