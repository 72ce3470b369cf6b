//! Settles "am or pm?" where the words or the clock leave one likely answer.

use chrono::Timelike;
use memory::facts::household::Medicine;
use when::{Doubt, Moment, Question, Reading};
use words::Words;

use super::cues::*;
use crate::Intent;

/// What the hour is of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Of {
    Reminder,
    /// With no subject, it is there to wake someone.
    Alarm,
    Event,
}

/// `words` are those that `intent` was read from.
pub(crate) fn settle(intent: &mut Intent, words: &str, moment: Moment) {
    // In "tell me one" the number is hardly an hour.
    let is_doubtful = || {
        words.is_ascii()
            && !words.contains(char::is_numeric)
            && !Words::of(words).contain(BEFORE_AN_HOUR)
    };
    let (reading, of) = match intent {
        Intent::AddReminder(Reading::Ask(_)) if is_doubtful() => return,
        Intent::AddReminder(reading @ Reading::Ask(_)) => {
            let is_alarm = reading.subject().is_empty() && Words::of(words).contain(ALARM);
            (reading, if is_alarm { Of::Alarm } else { Of::Reminder })
        }
        Intent::AddEvent(plan) => (&mut plan.reading, Of::Event),
        _ => return,
    };
    *reading = settled(std::mem::replace(reading, Reading::NotARequest), of, moment);
}

pub(crate) fn settled(reading: Reading, of: Of, moment: Moment) -> Reading {
    let Reading::Ask(question) = &reading else { return reading };
    let chosen = likely(question, of, moment).and_then(|index| question.option(index));
    chosen.map_or(reading, Reading::Request)
}

/// Which of the two ready answers is meant.
fn likely(question: &Question, of: Of, moment: Moment) -> Option<usize> {
    let ([first, second], Doubt::AmOrPm) = (&question.options[..], &question.doubt) else {
        return None;
    };
    let ([first], [second]) = (&first[..], &second[..]) else { return None };
    let local = |one: &when::Schedule| one.next_after(moment.now).map(|at| moment.zone.local(at));
    let times = [local(first)?, local(second)?];
    let (am, pm) = if times[0].hour() < 12 { (0, 1) } else { (1, 0) };
    let words = Words::of(&question.subject);
    let is_today = |index: usize| {
        !matches!(first, when::Schedule::Series(_) if of == Of::Alarm)
            && times[index].date() == moment.zone.local(moment.now).date()
            && times[index] < times[1 - index]
    };
    let is_any_hour =
        words.contain(AT_ANY_HOUR) || words.each().any(|word| Medicine::of_word(word).is_some());
    let is_in_office = words.contain(APPOINTMENT) || words.contain(IN_OFFICE_HOURS);
    let is_booked = of == Of::Event || is_in_office || words.contain(GATHERING);
    match (
        times[am].hour(),
        // There is a school run after lunch too.
        of == Of::Alarm || (words.contain(BY_MORNING) && !(is_in_office && times[am].hour() < 6)),
        words.contain(BY_EVENING),
    ) {
        // "Wake me at 5" and "alarm at 7", said after lunch, may be for today.
        (_, true, false) if is_today(pm) && (of == Of::Alarm || times[am].hour() < 6) => None,
        (hour, true, false) if hour >= 4 => Some(am),
        (1.., false, true) => Some(pm),
        (0..=6, false, _) if is_today(pm) => Some(pm),
        (_, true, _) => None,
        _ if is_any_hour => None,
        (0..=4, ..) => Some(pm),
        (5 | 6, ..) if is_booked => Some(pm),
        (8, ..) if words.contain(APPOINTMENT) => Some(am),
        (9.., ..) if is_booked || is_today(am) => Some(am),
        // As «в 10» and «в 11» are.
        (10.., ..) if !is_today(pm) => Some(am),
        _ => None,
    }
}
