//! Reminders that take their day or their subject from the clause before them.

use chrono::NaiveDate;
use when::{Doubt, Draft, Due, Moment, Reading, Schedule};

use crate::{
    Intent,
    addressing::{opens_a_subject, split_time},
    cutting::gaps,
    hurried::timed::names_an_occasion,
    lexicon::{AT, BIRTHDAY, JOINING, TO},
};

/// The "at 2pm to collect it" after "remind me tomorrow at 9am to call", which is on the same day
/// unless it names another.
pub(super) fn sequel(words: &str, first: &Reading, moment: Moment) -> Option<Reading> {
    let (time, rest) = Some(split_time(words, moment))
        .filter(|(time, _)| !time.is_empty())
        .or_else(|| closing_hour(words))
        .or_else(|| closing_time(words).filter(|_| TO.strip(words).is_some()))?;
    // "…and at 9 meds".
    let is_name = || {
        let is_untimed_label = when::is_label(rest) && !when::mentions_time(rest);
        // «День рождения» has a time word in it.
        let is_occasion = || {
            names_an_occasion(rest)
                && !rest.contains(char::is_numeric)
                && !when::has_talk(rest)
                && (!when::mentions_time(rest) || BIRTHDAY.strip(rest).is_some())
        };
        time.contains(char::is_numeric) && (is_untimed_label || is_occasion())
    };
    let is_first = || words.starts_with(rest) && (when::is_errand(rest) || !when::has_talk(rest));
    (opens_a_subject(rest) || is_name() || is_first()).then_some(())?;
    let schedules = match first {
        Reading::Request(request) => &request.schedules,
        Reading::Ask(question) if question.doubt == Doubt::AmOrPm => question.options.first()?,
        _ => return None,
    };
    let [Schedule::Once(at)] = schedules[..] else { return None };
    let draft = Draft::about(&due(moment.zone.local(at).date(), None), moment.zone);
    let own = when::read_around("", "", words, moment);
    let subject = Some(own.subject()).filter(|subject| !subject.is_empty())?;
    Some(about(when::answer(&draft, time, moment)?, subject))
}

/// The "at 3pm" of "the dentist at 3pm", and the words before it.
fn closing_hour(words: &str) -> Option<(&str, &str)> {
    let (rest, time) = gaps(words)
        .find(|(_, time)| AT.strip(time).is_some() && when::time_of_day(time).is_some())?;
    (!when::mentions_time(rest) && !JOINING.is(rest)).then_some((time, rest))
}

/// The "tomorrow" of "to pay the cleaner tomorrow", and the words before it.
pub(super) fn closing_time(words: &str) -> Option<(&str, &str)> {
    let last = when::time_words(words).pop().filter(|time| !time.is_faint)?;
    let (rest, time) = words.split_at_checked(last.bytes.start)?;
    (last.bytes.end == words.len() && !rest.is_empty()).then(|| (time, rest.trim_end()))
}

/// The "remind me tomorrow at 9" after a request for an event or a task, which is its subject.
pub(super) fn reminder_of(
    thing: &Intent,
    words: &str,
    own: Reading,
    moment: Moment,
) -> Option<Reading> {
    use agenda::items::Due::{At, On};
    let timed = |at| due(moment.zone.local(at).date(), Some(at));
    let (title, anchor) = match thing {
        Intent::AddItem(_, item) => {
            let anchor = item.due.map(|when| match when {
                On(day) => due(day, None),
                At(at) => timed(at),
            });
            (item.title.as_deref()?, anchor)
        }
        Intent::AddEvent(plan) => match (&plan.reading, plan.day) {
            (Reading::Request(_), None) if plan.is_all_day => (plan.title.as_str(), None),
            (Reading::Request(when::Request { schedules, .. }), None) => match schedules[..] {
                [Schedule::Once(at)] => (plan.title.as_str(), Some(timed(at))),
                _ => return None,
            },
            _ => return None,
        },
        _ => return None,
    };
    let reading = match anchor {
        Some(anchor) => when::answer(&Draft::about(&anchor, moment.zone), words, moment)?,
        None => own,
    };
    matches!(reading, Reading::Request(_)).then(|| about(reading, title))
}

fn due(date: NaiveDate, at: Option<chrono::DateTime<chrono::Utc>>) -> Due {
    Due { date, at, rest: String::new(), question: None, ambiguous_date: None }
}

pub(crate) fn about(reading: Reading, subject: &str) -> Reading {
    match reading {
        Reading::Request(request) => {
            Reading::Request(when::Request { subject: subject.to_owned(), ..request })
        }
        Reading::Ask(question) => {
            let nag = question.nag;
            Reading::Ask(question.about(subject, nag))
        }
        Reading::NotARequest => Reading::NotARequest,
    }
}
