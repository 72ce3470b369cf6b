//! Questions about the reminders, the calendar and the tasks: "is there an alarm at 7?",
//! «какие встречи с Олей на этой неделе».

use std::ops::Range;

use agenda::items::Kind;
use when::Days;
use words::Words;

use super::{
    description::{APPOINTMENTS, EVENTS, REMINDERS, TASKS},
    roles::{Role::*, Roles},
    sentence::{CONTAINER, DETERMINER, PADDING, SMALL, Sentence, THING},
};
use crate::{
    Count, Description, Scene, View,
    lexicon::{AHEAD, LONGER_THAN_A_DAY},
};

/// A longer message that names a list is about more than the list.
const MAX_PARTS: usize = 24;
/// With more words of its own, a question with no noun is about more than the plans.
const MAX_STRAYS: usize = 3;
/// The words of any question about what is stored.
const QUESTION: Roles = Roles::of(&[
    Asking, Show, Remind, Want, Wish, Plans, Past, ToDo, ToRemember, Hello, Assistant, Subject,
]);

/// A question that names what it asks about. With a model, all its words must be accounted for.
pub(super) fn named(sentence: &Sentence, scene: &Scene) -> Option<View> {
    (sentence.core.len() <= MAX_PARTS).then_some(())?;
    let container = sentence.container().filter(|one| !sentence.is(one.noun, Memory));
    let holder = container.as_ref().map(|one| one.noun);
    let noun = sentence.find(sentence.core.clone(), THING);
    let implied = sentence.find(0..sentence.core.end, ToDo | ToRemember);
    // "What should I do next?" asks a model for advice.
    (!scene.has_model || holder.or(noun).is_some()).then_some(())?;
    // "Alarms on my calendar" are alarms, and "birthdays on my to-do list" are tasks.
    let listed = holder.filter(|at| !sentence.is(*at, Calendar) || !sentence.has(Alarm | Reminder));
    let sorts = sentence.sorts_at(listed.or(noun).or(implied)?)?;
    let noun = noun.filter(|noun| sentence.sorts_at(*noun) == Some(sorts));
    let name = noun.and_then(|noun| beside(sentence, noun)).or_else(|| {
        let container = container.as_ref()?;
        beside(sentence, container.noun)
            .or_else(|| held(sentence, container.place.start).filter(|_| container.has_preposition))
    });
    let strays = strays(sentence, name.as_ref());
    let is_bare = strays == 0 && is_bare_name(sentence, name.as_ref());
    let is_own = sentence.has(Mine | Me);
    // "I forgot what I put on my list".
    let is_embedded = implied.or(holder).is_some()
        && is_own
        && sentence.has(Asking)
        && !sentence.has(Remind)
        && strays <= MAX_STRAYS
        && !scene.has_model;
    // "The bus schedule", "things to do in Rome".
    let is_anothers = noun.is_none()
        && (holder.is_none_or(|at| sentence.is(at, Schedule)) && strays > 0 && !is_own
            || holder.is_none() && sorts == TASKS && strays > 1);
    ((sentence.is_question() || is_bare || is_embedded) && !is_anothers).then_some(())?;
    (!scene.has_model || (strays == 0 && name.is_none()) || (strays == 0 && noun.is_some()))
        .then_some(())?;

    // "Did I set an alarm for Friday?" is about the Friday to come.
    let is_past = sentence.core.clone().any(|at| sentence.is(at, Past) && !sentence.is(at, Me));
    (!is_past || sentence.has(Time) || name.is_none() || holder.is_some() || sorts != EVENTS)
        .then_some(())?;
    let filter = sentence.filter(is_past && sorts == EVENTS, scene.moment);
    // "Review the tasks every Monday at 9" is a note of what to do then.
    let is_note = (!filter.hours.is_empty() || filter.is_partial)
        && when::is_errand(sentence.text)
        && !sentence.has(Asking | Inverted | Condition | Link)
        && !Sentence::of(&sentence.times(sentence.core.clone())).has(Link);
    (!is_note).then_some(())?;
    // A view may show more than was asked for, but never less.
    let hours = Some(&filter.hours).filter(|hours| hours.len() == 1).map(|hours| hours[0]);
    let is_next = sentence.has(Next) && !noun.is_some_and(|noun| sentence.is(noun, Plural));
    let count = if is_next { Count::Next } else { Count::All };
    let name = sentence.name(name.as_slice());
    Some(match (sorts, filter.days) {
        _ if name.is_some() || hours.is_some() || is_next => {
            let sorts = if sorts == EVENTS && name.is_some() { APPOINTMENTS } else { sorts };
            View::Described(Description { sorts, name, days: filter.days, hours, count })
        }
        (EVENTS, Some(days)) => period(days),
        (EVENTS, None) => View::Events,
        (REMINDERS, None) => View::Reminders,
        // "What was I meant to do on Friday?" may be a reminder as well.
        (TASKS, Some(days)) if sentence.has(Past) && noun.or(holder).is_none() => period(days),
        // Most tasks have no day, and may be done on any.
        (TASKS, days) if days.is_none_or(|days| days == Days::one(scene.moment.today())) => {
            View::Items(Kind::Task)
        }
        (_, days) => View::Described(Description { sorts, name, days, hours, count }),
    })
}

/// A question about plans that names no thing: "am I busy on Friday?", «что у Димы завтра».
pub(super) fn of_plans(sentence: &Sentence, scene: &Scene) -> Option<View> {
    let (strays, is_own) = (strays(sentence, None), sentence.has(Me | Mine));
    (strays <= MAX_STRAYS && sentence.is_question()).then_some(())?;
    let has_plans = sentence
        .core
        .clone()
        .any(|at| sentence.is(at, Plans) && (strays == 0 || !sentence.is(at, On)));
    let filter = sentence.filter(sentence.has(Past), scene.moment);
    let is_about_plans = match strays {
        0 => {
            has_plans
                || (filter.days.is_some()
                    && (is_own || (sentence.has(Inverted | Show) && !sentence.has(Glue))))
        }
        1 => has_plans && sentence.has(Time) && (is_own || sentence.has(Having)),
        _ => has_plans && filter.days.is_some() && is_own,
    };
    let is_note = !filter.hours.is_empty() && !is_own && when::is_errand(sentence.text);
    (is_about_plans && !is_note).then(|| match filter.days {
        Some(days) => period(days),
        None if filter.is_partial => View::Events,
        None if [LONGER_THAN_A_DAY, AHEAD]
            .iter()
            .any(|cues| Words::of(sentence.text).contain(*cues)) =>
        {
            View::Week
        }
        None => View::Today,
    })
}

fn period(days: Days) -> View {
    match days.count() {
        1 => View::Day(days.first),
        2..=Days::MAX_COUNT => View::Period(days),
        _ => View::Events,
    }
}

fn is_telling(sentence: &Sentence, at: usize) -> bool {
    !sentence.is(at, SMALL | QUESTION | THING | CONTAINER | Bound)
}

/// How many words are neither the question's nor the name's.
fn strays(sentence: &Sentence, name: Option<&Range<usize>>) -> usize {
    let places = sentence.core.clone().filter(|at| !name.is_some_and(|name| name.contains(at)));
    places.filter(|at| is_telling(sentence, *at)).count()
}

/// "Next timer", "appointments today", "I want my schedule": a noun with no verb, for things that exist.
fn is_bare_name(sentence: &Sentence, name: Option<&Range<usize>>) -> bool {
    let start = sentence.skip(sentence.core.start, Want);
    let noun = sentence.skip(start, DETERMINER | Time | OtherList);
    let exist = sentence.is(noun, Plural | CONTAINER) || sentence.find(start..noun, Next).is_some();
    // "I need alarms set for 6 and 7".
    let is_wanted = start > sentence.core.start && !sentence.has(Mine);
    let is_known = sentence.find(start..noun + 1, Definite | Mine).is_some();
    let verbs = if is_known { Inverted | Removed } else { Inverted | Removed | Added | Subject };
    let states = sentence.find(noun..sentence.core.end, verbs).is_some();
    // "Alarms at 6 and 7" asks for new ones.
    let has_hour = sentence.is(noun, THING)
        && !sentence.has(Mine)
        && sentence.text.contains(|c: char| c.is_ascii_digit());
    exist
        && !is_wanted
        && !states
        && name.is_none()
        && !sentence.gap_before(noun + 1).contains(':')
        && !has_hour
}

/// The name next to a noun: "my dentist appointment", "meetings … with Sam", "a reminder to call Bob".
fn beside(sentence: &Sentence, noun: usize) -> Option<Range<usize>> {
    let Range { start, end } = sentence.core;
    let is_plain = |at: usize| sentence.parts[at].is_plain();
    let opening = (start..noun)
        .rfind(|at| !is_plain(*at))
        .filter(|at| at + 1 < noun && sentence.is(*at, DETERMINER) && sentence.is(noun, THING));
    let linked = || {
        let link = (noun + 1..end).find(|at| {
            let first = sentence.skip(at + 1, DETERMINER);
            let may_name =
                *at == noun + 1 || !sentence.is(*at, Onto) || sentence.is(noun, CONTAINER);
            sentence.is(*at, Link) && may_name && first < end && is_telling(sentence, first)
        })?;
        let last = sentence
            .find(link + 1..end, Time | CONTAINER | Inverted | Asking | Added)
            .unwrap_or(end);
        sentence.stretches(&Vec::from_iter(link + 1..last)).pop()
    };
    opening.map(|at| at + 1..noun).or_else(linked)
}

/// The name in "is weeding on my to-do list?", which ends where the container begins.
fn held(sentence: &Sentence, container: usize) -> Option<Range<usize>> {
    let start = sentence.skip(sentence.core.start, Show | PADDING | Not);
    // Only a question that takes yes or no names the thing.
    (sentence.is(start, Inverted) || start > sentence.core.start).then_some(())?;
    (!sentence.is(start, Asking)).then_some(())?;
    let verb = (start..container).find(|at| sentence.is(*at, Add) && sentence.is(*at, Glue));
    let places = verb.map_or(start, |verb| verb + 1)..container;
    let first = places.clone().find(|at| is_telling(sentence, *at))?;
    let end = sentence.find(first..container, Time).unwrap_or(container);
    Some(first..(first..end).rfind(|at| is_telling(sentence, *at))? + 1)
}
