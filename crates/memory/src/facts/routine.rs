//! Working hours, naps and weekly lessons as windows of time, read from a fact's words with no model.

use std::ops::Range;

use chrono::{DateTime, Datelike, Days, NaiveTime, TimeDelta, Utc};
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use when::{Stretch, Usually, Zone, time_of_day};
use words::{Phrases, Words};

use crate::lexicon::{
    ASKING, CHILDREN, DAILY, DAYS_OFF, EVERY_DAY, EXCEPT, FRIDAY, HABITUAL, LESSONS, MONDAY,
    NOT_A_HABIT, OPENS_ROUTINE, OWN_ACTIVITY, POSSESSIVES, ROUTINE_FILLERS, ROUTINE_VERB, SATURDAY,
    SCHOOL, SINGULAR, SLEEP, SPAN_FROM, SPAN_TO, SPAN_TO_AFTER_FROM, SPOUSE, SUNDAY, THURSDAY,
    TUESDAY, US, WEDNESDAY, WORK, WORKING_DAYS, WORKOUT,
};
use crate::names::is_usual_name;

const MAX_STATEMENT: usize = 200;
const WEEKDAYS: u8 = 0b001_1111;
const WEEKEND: u8 = 0b110_0000;
const DAY_NAMES: [Phrases; 7] = [MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY];

/// Whose time a routine takes up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Binds {
    /// The working hours of the one who said it.
    AuthorAtWork,
    Author,
    /// A nap or a lesson, which needs an adult.
    Household,
    /// School hours, which matter only to plans for everyone.
    Child,
    /// The hours of a partner or of anything else, which also matter only to plans for everyone.
    Someone,
}

/// A window of time that repeats every week. It is stored as JSON, so its fields must keep their
/// names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Routine {
    pub binds: Binds,
    /// Bit 0 is Monday.
    days: u8,
    start: NaiveTime,
    #[serde(deserialize_with = "up_to_a_day")]
    minutes: i64,
    zone: Zone,
    /// Its author had chosen no zone yet, so it follows the first that they choose.
    #[serde(default)]
    pub(super) zone_is_assumed: bool,
}

/// Reads a length in minutes and checks its range, since an imported file may hold any number.
fn up_to_a_day<'de, D: Deserializer<'de>>(json: D) -> Result<i64, D::Error> {
    Some(i64::deserialize(json)?)
        .filter(|minutes| (0..=24 * 60).contains(minutes))
        .ok_or_else(|| D::Error::custom("a routine lasts up to a day"))
}

impl Routine {
    /// The routine that the sentence states, and a name for it. A newer routine of the same name
    /// replaces it.
    pub(super) fn read(text: &str, zone: Zone) -> Option<(Self, String)> {
        let words = Words::of(text);
        if text.chars().count() > MAX_STATEMENT || text.contains('?') || words.contain(NOT_A_HABIT)
        {
            return None;
        }
        let is_work = words.contain(WORK) && !words.contain(WORKOUT);
        let usually = if words.contain(SLEEP) { Usually::Overnight } else { Usually::ByDay };
        let named_days = days_in(text);
        let stretch =
            Stretch::find(text, usually).or_else(|| named_days.and_then(|_| an_hour_from(text)))?;
        let days = match named_days {
            // "On Friday I work from 9 to 12" is about one Friday.
            Some(days) if days.count_ones() > 2 || words.contain(HABITUAL) => days,
            None if is_work || words.contain(SCHOOL) => WEEKDAYS,
            None if words.contain(SLEEP) => WEEKDAYS | WEEKEND,
            _ => return None,
        };
        let is_own = words.contain(SINGULAR) || words.contain(OWN_ACTIVITY);
        let binds = match (words.contain(CHILDREN), is_own) {
            (false, true) if is_work => Binds::AuthorAtWork,
            (false, true) | (true, true) if !words.contain(SLEEP) || !words.contain(CHILDREN) => {
                Binds::Author
            }
            _ if words.contain(SCHOOL) && !words.contain(LESSONS) => Binds::Child,
            _ if is_work && !words.contain(US) => Binds::Someone,
            _ if [CHILDREN, US, SLEEP, LESSONS].into_iter().any(|cues| words.contain(cues)) => {
                Binds::Household
            }
            _ => Binds::Someone,
        };
        let rest = Words::of(&[&text[..stretch.words.start], &text[stretch.words.end..]].join(" "));
        let is_matter = |word: &&str| {
            let word = Words::of(word);
            !word.start_with(ROUTINE_FILLERS)
                && !word.are(POSSESSIVES)
                && days_in(word.as_str()).is_none()
        };
        let matter = match binds {
            Binds::AuthorAtWork => "work".to_owned(),
            _ => rest.each().filter(is_matter).collect::<Vec<_>>().join("_"),
        };
        let routine = Self {
            binds,
            days,
            start: stretch.start,
            minutes: stretch.length().num_minutes(),
            zone,
            zone_is_assumed: false,
        };
        // A night's sleep gets a name of its own, so that it doesn't replace the nap.
        let night = if routine.minutes > 5 * 60 && words.contain(SLEEP) { "_night" } else { "" };
        Some((routine, format!("routine_{days}_{matter}{night}")))
    }

    pub(super) fn hours(&self) -> String {
        format!("{} {}", self.start.format("%H%M"), self.minutes)
    }

    /// As a weekly series from `now` on, with its length in minutes. `None` for work, and for what is on most days.
    pub fn as_lessons(&self, now: DateTime<Utc>) -> Option<(when::Schedule, i32)> {
        const MAX_DAYS: u32 = 3;
        (self.binds != Binds::AuthorAtWork && self.days.count_ones() <= MAX_DAYS).then_some(())?;
        let days = (0..7)
            .filter(|day| self.days >> day & 1 == 1)
            .filter_map(|day: u8| day.try_into().ok());
        let rule = when::Rule::Weekly { every: 1, days: days.collect() };
        let series = when::Series::new(
            self.zone,
            rule,
            vec![self.start],
            self.zone.local(now),
            when::End::Never,
        )?;
        Some((when::Schedule::Series(series), self.minutes.try_into().ok()?))
    }

    /// Each of its windows that overlaps the period, kept to its own zone's wall clock.
    pub fn windows(
        &self,
        period: Range<DateTime<Utc>>,
    ) -> impl Iterator<Item = Range<DateTime<Utc>>> {
        let first = self.zone.local(period.start).date() - Days::new(1);
        let last = self.zone.local(period.end).date();
        let days = first.iter_days().take_while(move |day| *day <= last);
        days.filter(|day| self.days >> day.weekday().num_days_from_monday() & 1 == 1)
            .map(|day| day.and_time(self.start))
            .map(|start| {
                self.zone.instant(start)
                    ..self.zone.instant(start + TimeDelta::minutes(self.minutes))
            })
            .filter(move |window| window.start < period.end && period.start < window.end)
    }
}

/// The clauses of a message that does nothing but state routines of the speaker's or the family's.
pub fn stated_routines(text: &str) -> Vec<&str> {
    const MAX_CLAUSES: usize = 10;
    let sentences = text.split(['\n', ';']).flat_map(|line| line.split(". "));
    let sentences =
        sentences.map(|one| one.trim().trim_end_matches(['.', '!'])).filter(|one| !one.is_empty());
    let clauses: Vec<_> = sentences.take(MAX_CLAUSES + 1).flat_map(clauses).collect();
    if clauses.len() <= MAX_CLAUSES && clauses.iter().all(|clause| is_statement(clause)) {
        clauses
    } else {
        Vec::new()
    }
}

/// Splits a sentence that states several routines: «Я работаю с 9 до 18, а сын спит с 13 до 15».
fn clauses(sentence: &str) -> Vec<&str> {
    let parted = [", а ", ", and ", ", ", " а ", " and ", " и "]
        .iter()
        .map(|joint| sentence.split(joint).collect::<Vec<_>>());
    let mut parted = parted.filter(|_| sentence.len() <= 4 * MAX_STATEMENT);
    parted
        .find(|parts| parts.len() > 1 && parts.iter().all(|part| is_statement(part)))
        .unwrap_or_else(|| vec![sentence])
}

fn is_statement(clause: &str) -> bool {
    let words = Words::of(clause);
    let opens_plainly =
        [SINGULAR, US, CHILDREN, OPENS_ROUTINE].into_iter().any(|cues| words.start_with(cues))
            || words
                .each()
                .next()
                .is_some_and(|first| days_in(first).is_some() || is_usual_name(first))
            || words.each().nth(1).is_some_and(|second| Words::of(second).are(ROUTINE_VERB));
    // Hours that are not a family member's, such as a shop's, are not a routine.
    let is_someones = |routine: &Routine| routine.binds != Binds::Someone || words.contain(SPOUSE);
    opens_plainly
        && !words.contain(ASKING)
        && Routine::read(clause, Zone::UTC).is_some_and(|(routine, _)| is_someones(&routine))
}

fn days_in(text: &str) -> Option<u8> {
    let words = &Words::of(&text.replace(['-', '–', '—'], " to "));
    let (mut days, mut except, mut last, mut is_span, mut is_excepting) =
        (0_u8, 0_u8, None::<usize>, false, false);
    let is_opened = words.contain(SPAN_FROM);
    for word in words.each().map(Words::of) {
        let day = DAY_NAMES.iter().position(|&names| word.start_with(names));
        let named = match (day, last) {
            (Some(day), Some(from)) if is_span => {
                (from..=from + (day + 7 - from) % 7).fold(0_u8, |all, day| all | 1_u8 << (day % 7))
            }
            (Some(day), _) => 1_u8 << day,
            _ if word.start_with(WORKING_DAYS) => WEEKDAYS,
            _ if word.start_with(DAYS_OFF) => WEEKEND,
            _ if word.are(DAILY) => WEEKDAYS | WEEKEND,
            _ => 0,
        };
        *(if is_excepting { &mut except } else { &mut days }) |= named;
        is_excepting |= word.are(EXCEPT);
        is_span =
            last.is_some() && (word.are(SPAN_TO) || (is_opened && word.are(SPAN_TO_AFTER_FROM)));
        last = day.or(last.filter(|_| is_span));
    }
    if words.contain(EVERY_DAY) {
        days = WEEKDAYS | WEEKEND;
    }
    let days = if days == 0 && except != 0 { WEEKDAYS } else { days } & !except;
    (days != 0).then_some(days)
}

/// A lesson whose end isn't said is taken to last an hour.
fn an_hour_from(text: &str) -> Option<Stretch> {
    [" at ", " в "].iter().flat_map(|at| text.match_indices(at)).find_map(|(from, at)| {
        let rest = &text[from + at.len()..];
        let ends = rest.match_indices([' ', ',']).map(|(end, _)| end).chain([rest.len()]).take(3);
        let (end, start) = ends.filter_map(|end| Some((end, time_of_day(&rest[..end])?))).last()?;
        let is_afternoon = rest[..end].parse::<u32>().is_ok_and(|hour| (1..=7).contains(&hour));
        let start = start + TimeDelta::hours(if is_afternoon { 12 } else { 0 });
        Some(Stretch {
            start,
            end: start + TimeDelta::hours(1),
            words: from..from + at.len() + end,
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_statements_become_windows() {
        let cases = [
            ("Я работаю с 9 до 18", "AuthorAtWork 0011111 0900 540"),
            ("i work 9-5 except fridays", "AuthorAtWork 0001111 0900 480"),
            ("Работаю с понедельника по четверг с 10 до 19", "AuthorAtWork 0001111 1000 540"),
            ("My working hours are 8:30–16:30, Mon-Fri", "AuthorAtWork 0011111 0830 480"),
            ("Сын спит с 13 до 15", "Household 1111111 1300 120"),
            ("The baby naps from 1 to 3", "Household 1111111 1300 120"),
            ("У дочки танцы по вторникам и четвергам с 17 до 18:30", "Household 0001010 1700 90"),
            ("We go swimming every Saturday at 10am", "Household 0100000 1000 60"),
            ("I have yoga on Wednesdays at 7", "Author 0000100 1900 60"),
            ("Дети в садике с 8 до 17", "Child 0011111 0800 540"),
            ("Я работаю пн-чт с 9 до 18", "AuthorAtWork 0001111 0900 540"),
            ("I work out from 7 to 8 every morning", "Author 1111111 0700 60"),
            ("Завтра я работаю с 9 до 18", ""),
            ("On Friday I work from 9 to 12", ""),
            ("Do I work from 9 to 6?", ""),
            ("I don't work from 1 to 2", ""),
            ("I ran from 5 to 6", ""),
        ];
        for (text, wanted) in cases {
            let found = Routine::read(text, Zone::UTC).map(|(routine, _)| {
                format!("{:?} {:07b} {}", routine.binds, routine.days, routine.hours())
            });
            assert_eq!(found.unwrap_or_default(), wanted, "{text}");
        }
    }

    #[test]
    fn only_a_message_of_nothing_but_routines_is_taken_by_rules() {
        assert_eq!(stated_routines("Я работаю с 9 до 18. Сын спит с 13 до 15.").len(), 2);
        assert_eq!(
            stated_routines("Я работаю с 9 до 18, а сын спит с 13 до 15"),
            ["Я работаю с 9 до 18", "сын спит с 13 до 15"]
        );
        for text in [
            "Найди кружок для сына по субботам с 10 до 12",
            "Сын плохо спит с 2 до 4, что делать",
            "Аптека работает с 8 до 22",
            "I work 9 to 5. Suggest a hobby",
            "",
        ] {
            assert_eq!(stated_routines(text), [""; 0], "{text}");
        }
    }

    #[test]
    fn a_window_keeps_its_own_wall_clock_across_daylight_saving() {
        let (work, _) =
            Routine::read("I work from 9 to 18", "Europe/Berlin".parse().unwrap()).unwrap();
        let at = |text: &str| text.parse::<DateTime<Utc>>().unwrap();
        let starts: Vec<_> = work
            .windows(at("2027-03-26T12:00:00Z")..at("2027-03-29T12:00:00Z"))
            .map(|window| window.start)
            .collect();
        assert_eq!(starts, [at("2027-03-26T08:00:00Z"), at("2027-03-29T07:00:00Z")]);
    }

    #[test]
    fn fuzz_a_stated_routine_comes_each_week_and_can_be_stored() {
        let samples = [
            "I work from 9 to 6 mon-fri except wednesday",
            "Я работаю с 9 до 18, а сын спит с 13 до 15",
            "my son has piano on Tuesdays at 5. I sleep 23:00–7:00",
            "по субботам у дочки танцы в 11:30",
        ];
        let now: DateTime<Utc> = "2027-01-13T07:20:00Z".parse().unwrap();
        fuzzer::Fuzzer::text(samples).slow(2).run(|text| {
            let clauses = stated_routines(text);
            for clause in &clauses {
                let (routine, _) = Routine::read(clause, Zone::UTC).unwrap();
                assert!(
                    routine.windows(now..now + TimeDelta::days(7)).next().is_some(),
                    "{routine:?}"
                );
                assert_eq!(
                    serde_json::from_value::<Routine>(serde_json::json!(routine)).unwrap(),
                    routine
                );
            }
            !clauses.is_empty()
        });
    }

    #[test]
    fn a_stored_length_must_be_possible() {
        for (minutes, is_read) in [(-1, false), (0, true), (1440, true), (i64::MAX, false)] {
            let stored = serde_json::json!({"binds": "author", "days": 1, "start": "09:00:00", "minutes": minutes, "zone": "UTC"});
            assert_eq!(Routine::deserialize(stored).is_ok(), is_read, "{minutes}");
        }
    }
}
