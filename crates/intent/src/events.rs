//! «Запиши стоматолога завтра в 14:00», "schedule dentist tomorrow at 2pm".

pub(crate) mod appointments;
mod extras;
pub(crate) mod occasions;
pub(crate) mod statements;
mod titles;

use agenda::event_details::Details;
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use when::{AmbiguousDate, EventWords, Lead, Moment, Reading};
use words::Words;

use self::extras::Extras;
pub(crate) use self::occasions::birthday_noun;
use crate::{
    Answer, Intent, Mistake,
    cutting::{trim, trim_end},
    lexicon::*,
};

/// What a request for an event says.
#[derive(Clone, Debug)]
pub struct EventPlan {
    pub title: String,
    pub minutes: Option<i32>,
    /// Set when the day was said without a time.
    pub day: Option<NamedDay>,
    pub reading: Reading,
    /// Then the schedules are midnights in UTC, as [`when::Schedule::whole_day`] makes them, and `minutes` are whole days.
    pub is_all_day: bool,
    pub details: Details,
    pub leads: Vec<Lead>,
}

/// Stored, so the forms never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum NamedDay {
    Clear(NaiveDate),
    Ambiguous(AmbiguousDate),
}

impl NamedDay {
    pub fn date(self) -> NaiveDate {
        match self {
            Self::Clear(date) | Self::Ambiguous(AmbiguousDate { taken: date, .. }) => date,
        }
    }
}

pub(crate) fn read(text: &str, moment: Moment) -> Option<Intent> {
    let text = PLEASE.skip(text);
    let is_other = || {
        let words = Words::of(&Extras::take(text, false).0);
        words.contain(OF_REMINDERS)
            || SCHEDULING.after(text).is_some_and(|rest| {
                ARTICLE.after(rest).is_some_and(|rest| REMINDER_OR_ALARM.strip(rest).is_some())
            })
            || words.contain(COPULA)
            || text.ends_with('?')
            || text.split_whitespace().next().is_some_and(|opening| opening.ends_with(':'))
    };
    let names_a_time = |words| {
        let event = when::read_event(&Extras::take(words, false).0, moment);
        event.due.is_some() || matches!(event.reading, Reading::Request(_))
    };
    let words = ADDING_AN_EVENT
        .after(text)
        .or_else(|| SCHEDULING.after(text).filter(|rest| !is_other() && names_a_time(rest)))?;
    Some(add(words, moment))
}

/// `words` are those after the request's opening.
pub(crate) fn add(words: &str, moment: Moment) -> Intent {
    let words = without_calendar(words).unwrap_or_else(|| words.to_owned());
    let words = SOMEONE.after(&words).filter(|_| !words.starts_with("US")).unwrap_or(&words);
    let words = TITLED.skip(words);
    if let Some(plan) = occasions::of_words(words, moment) {
        return Intent::AddEvent(plan);
    }
    let (words, Extras { details, leads }) = Extras::take(words, false);
    let EventWords { reading, due, minutes, is_all_day } = when::read_event(&words, moment);
    let untimed = due.filter(|due| due.at.is_none() && reading.kind() == "once");
    let said = untimed.as_ref().map_or(reading.subject(), |due| &due.rest);
    let title = titles::nominative(ARTICLE.skip(trim(AROUND_A_TITLE, said)));
    if title.is_empty() || when::is_only_time(&title) {
        return Intent::Mistake(Mistake::EventUsage);
    }
    let day = untimed
        .map(|due| due.ambiguous_date.map_or(NamedDay::Clear(due.date), NamedDay::Ambiguous));
    Intent::AddEvent(EventPlan { title, minutes, day, reading, is_all_day, details, leads })
}

/// Like [`add`], for a sentence: "we have a party on Saturday", "the play is on Friday".
pub(crate) fn add_stated(words: &str, moment: Moment) -> Intent {
    let mut intent = add(WE_HAVE.skip(words), moment);
    if let Intent::AddEvent(plan) = &mut intent
        && let title = trim_end(BEFORE_A_DATE, &plan.title)
        && !title.is_empty()
    {
        plan.title = title.to_owned();
    }
    intent
}

/// The words that name a calendar are no part of a title. `None` if there are none.
fn without_calendar(text: &str) -> Option<String> {
    let leading = ON_THE_CALENDAR.after(text).map(|rest| ("", rest));
    let (head, rest) = leading.or_else(|| ON_THE_CALENDAR.splits(text).next())?;
    Some([head, rest].join(" ").trim().to_owned())
}

/// The answer to "at what time?".
pub(crate) fn answer(text: &str, day: Option<NamedDay>, moment: Moment) -> Option<Answer> {
    if ALL_DAY.is(BEFORE_ALL_DAY.skip(text)) {
        return Some(Answer::AllDay);
    }
    let (mut reading, minutes) = when::read_event_time(text, day.map(NamedDay::date), moment)?;
    if let Some(NamedDay::Ambiguous(date)) = day {
        reading = reading.or_ambiguous(Some(date));
    }
    Some(Answer::EventTime { reading, minutes })
}
