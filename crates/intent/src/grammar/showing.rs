//! Questions about the reminders, the calendar and the tasks: "is there an alarm at 7?",
//! «какие встречи с Олей на этой неделе».

use std::ops::Range;

use agenda::items::Kind;
use when::Days;

use super::{
    description::{APPOINTMENTS, EVENTS, REMINDERS, TASKS},
    roles::{Role::*, Roles},
    sentence::{CONTAINER, DETERMINER, PADDING, SMALL, Sentence, THING},
};
use crate::{Count, Description, Scene, View};

/// A longer message that names a list is about more than the list.
const MAX_PARTS: usize = 24;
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
    // "The bus schedule", "things to do in Rome".
    let is_anothers = noun.is_none()
        && (holder.is_none_or(|at| sentence.is(at, Schedule)) && strays > 0 && !is_own
            || holder.is_none() && sorts == TASKS && strays > 1);
    ((sentence.is_question() || is_bare || (implied.is_some() && sentence.has(Asking)))
        && !is_anothers)
        .then_some(())?;
    (!scene.has_model || (strays == 0 && name.is_none()) || (strays == 0 && noun.is_some()))
        .then_some(())?;

    // "Did I set an alarm for Friday?" is about the Friday to come.
    let is_past = sentence.core.clone().any(|at| sentence.is(at, Past) && !sentence.is(at, Me));
    (!is_past || sentence.has(Time) || name.is_none() || holder.is_some() || sorts != EVENTS)
        .then_some(())?;
    let filter = sentence.filter(is_past && sorts == EVENTS, scene.moment);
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
        // Most tasks have no day, and may be done on any.
        (TASKS, days) if days.is_none_or(|days| days == Days::one(scene.moment.today())) => {
            View::Items(Kind::Task)
        }
        (_, days) => View::Described(Description { sorts, name, days, hours, count }),
    })
}

/// A question about plans that names no thing: "am I busy on Friday?", «что у Димы завтра».
pub(super) fn of_plans(sentence: &Sentence, scene: &Scene) -> Option<View> {
    (sentence.core.len() <= MAX_PARTS && sentence.is_question()).then_some(())?;
    let (strays, is_own) = (strays(sentence, None), sentence.has(Me | Mine));
    let has_plans = sentence
        .core
        .clone()
        .any(|at| sentence.is(at, Plans) && (strays == 0 || !sentence.is(at, On)));
    let filter = sentence.filter(sentence.has(Past), scene.moment);
    let is_about_plans = match strays {
        0 => {
            has_plans
                || (filter.days.is_some()
                    && sentence.has(Me | Mine | Inverted | Show)
                    && !sentence.has(Glue))
                || (filter.days.is_some() && is_own)
        }
        1 => has_plans && sentence.has(Time) && (is_own || sentence.has(Having)),
        _ => has_plans && filter.days.is_some() && is_own && strays <= 3,
    };
    is_about_plans.then(|| {
        filter.days.map_or(if filter.is_partial { View::Events } else { View::Today }, period)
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

/// "Next alarm", "meetings today", "I want my schedule": a noun with no verb, for things that exist.
fn is_bare_name(sentence: &Sentence, name: Option<&Range<usize>>) -> bool {
    let start = sentence.skip(sentence.core.start, Want);
    let noun = sentence.skip(start, DETERMINER | Time | OtherList);
    let exist = sentence.is(noun, Plural | CONTAINER) || sentence.find(start..noun, Next).is_some();
    // "I need alarms set for 6 and 7".
    let is_wanted = start > sentence.core.start && !sentence.has(Mine);
    let states = sentence.find(noun..sentence.core.end, Inverted | Added | Subject).is_some();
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
        let last = sentence.find(link + 1..end, Time | CONTAINER | Inverted | Added).unwrap_or(end);
        sentence.stretches(&Vec::from_iter(link + 1..last)).pop()
    };
    opening.map(|at| at + 1..noun).or_else(linked)
}

/// The name in "is vacuuming on my to-do list?", which ends where the container begins.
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
