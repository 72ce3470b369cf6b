//! Removes, finishes, moves or pauses things that are called what they are: "cancel my 7am alarm",
//! "take lunch off my calendar", «удали все напоминания на завтра».

use std::ops::Range;

use sanitize::Clean;
use when::Edit;

use super::{
    description::{APPOINTMENTS, EVENTS, REMINDERS, TASKS},
    frame::{Act, Frame},
    roles::Role::*,
    sentence::{CONTAINER, DETERMINER, PREPOSITION, SMALL, Sentence, THING},
};
use crate::{
    Count, Description, Intent, It, Order, Scene, Sort, Which, follow_ups::JUST_NOW,
    lexicon::MOVE_TO, rules::Found,
};

/// Of the places where a description may end and its new time begin.
const MAX_SPLITS: usize = 4;
const MAX_WORDS_IN_NAME: usize = 10;

pub(super) fn read(sentence: &Sentence, frame: &Frame, scene: &Scene) -> Option<Vec<Found>> {
    let order = match frame.act {
        Act::Add => return None,
        Act::Move => return moved(sentence, frame, scene),
        Act::Stop if !sentence.has(Time) => Order::Stop,
        Act::Remove | Act::Stop => Order::Delete,
        // "Finish the task tomorrow" is a plan.
        Act::Finish if sentence.has(Time) && frame.container.is_none() && !sentence.has(All) => {
            return None;
        }
        Act::Finish => Order::Done,
        // A pause for some days skips their occurrences, which has a rule of its own.
        Act::Pause if sentence.has(Time) => return None,
        Act::Pause => Order::Pause,
        Act::Resume => Order::Resume,
    };
    changes(sentence, frame, order, scene)
}

/// Either the description or the time may have a "to" of its own, so each place is tried.
fn moved(sentence: &Sentence, frame: &Frame, scene: &Scene) -> Option<Vec<Found>> {
    let text = &sentence.text[..sentence.parts.get(sentence.core.end.checked_sub(1)?)?.bytes.end];
    // "…by an hour", "…10 minutes later"
    let last_time = sentence.parts.iter().rfind(|part| part.is(Time));
    let shift = last_time.and_then(|time| text.split_at_checked(time.bytes.start));
    let mut splits = MOVE_TO.splits(text).take(MAX_SPLITS).peekable();
    let lacks_time = splits.peek().is_none();
    let shifted = shift.and_then(|(head, time)| {
        // With its verb, «на час» is "by an hour".
        let is_length = when::read_minutes(time).is_some();
        let verb = if is_length { sentence.words(frame.verb.clone()) } else { "" };
        Some((head, Edit::of_correction(&[verb, time].join(" "), scene.moment)?))
    });
    let moves = splits.filter_map(|(head, time)| Some((head, Edit::of_time(time, scene.moment)?)));
    let found = shifted.into_iter().chain(moves).find_map(|(head, edit)| {
        let head = Sentence::of(head).with_times();
        changes(&head, &head.frame()?, Order::Move(edit), scene)
    });
    // With no new time, the thing's card has the buttons to change it.
    found.or_else(|| {
        (lacks_time && !scene.has_model).then(|| changes(sentence, frame, Order::Show, scene))?
    })
}

/// Whether the order is about a stored thing, whatever else it says.
pub(super) fn has_object(sentence: &Sentence, frame: &Frame) -> bool {
    object(sentence, frame).is_some_and(|object| frame.act != Act::Finish || object.sorts == TASKS)
}

/// What an order is about.
struct Object {
    sorts: &'static [Sort],
    noun: Option<usize>,
    name: Option<Clean>,
    count: Count,
    /// Nothing stands before its noun: "the reminder about milk".
    is_announced: bool,
}

/// What a sentence says of a thing before it calls it "it": the "is cancelled" of "the dentist is
/// cancelled, take it off my calendar", or the "I finished" of "I finished the laundry, cross it off…"
fn remark(sentence: &Sentence, frame: &Frame) -> Vec<Range<usize>> {
    let (start, verb) = (sentence.core.start, frame.verb.start);
    if verb <= start || !sentence.is(frame.verb.end.saturating_sub(1), Pronoun) {
        return Vec::new();
    }
    let name =
        sentence.skip(start, Subject | Needless | Finish | Done | Removed | Link | Past).min(verb);
    // "I can't make the meeting".
    let determiner = sentence
        .find(name..verb, Definite | Mine)
        .filter(|_| sentence.is(start, Subject) && sentence.is(name, Not));
    let name = determiner.unwrap_or(name);
    let predicate =
        sentence.find(name + 1..verb, Inverted | Removed | Done | Having).unwrap_or(verb);
    vec![start..name, predicate..verb]
}

fn object(sentence: &Sentence, frame: &Frame) -> Option<Object> {
    let container = frame.container.as_ref();
    let holder = container.filter(|one| one.has_preposition);
    let remark = remark(sentence, frame);
    let is_taken = |at: &usize| {
        frame.verb.contains(at)
            || remark.iter().any(|words| words.contains(at))
            || holder.is_some_and(|one| one.place.contains(at))
            || (*at == sentence.core.start && sentence.is(*at, Want))
            || (frame.act == Act::Finish && sentence.is(*at, Done))
    };
    let places = Vec::from_iter(sentence.core.clone().filter(|at| !is_taken(at)));
    let held = holder.map(|one| sentence.sorts_at(one.noun));
    // On the to-do list, "book an appointment" is all title.
    let nouns = match held {
        Some(Some(TASKS)) => Task | Entry,
        Some(_) => THING | Entry,
        None => THING | CONTAINER,
    };
    // In "the taxi to the meeting" the noun is not what the order is about.
    let opening = places.iter().skip_while(|at| sentence.is(**at, Off | Time));
    let mut head = opening.take_while(|at| !sentence.is(**at, PREPOSITION | Bound));
    let noun = head.find(|at| sentence.is(**at, nouns)).copied();
    let split = noun.map_or(places.len(), |noun| places.partition_point(|at| *at < noun));
    let (before, after) = (&places[..split], places.get(split + 1..).unwrap_or_default());
    // "My event reminder" and "my 7am alarm and my 8am alarm" have a noun twice.
    let repeats_noun = |at: usize| {
        noun.is_some_and(|noun| {
            (noun + 1 == at && sentence.is(at, nouns))
                || (sentence.is(at, Alarm) && sentence.is(noun, Alarm))
        })
    };
    // In "scrap the shed task we're not doing it" a reason follows the name.
    let is_named = !sentence.stretches(before).is_empty();
    let opens_reason = |at: usize| match is_named {
        true => sentence.is(at, Subject | Me | Not | Wish) || sentence.is(at + 1, Not),
        // «Удали задачу про гараж, уже неактуально».
        false if sentence.follows_mark(at) && sentence.is(at, Subject | Not) => true,
        false => sentence.is(at, Wish) && before.iter().any(|at| sentence.is(*at, All)),
    };
    let after = after.iter().copied().take_while(|at| !opens_reason(*at));
    let after = Vec::from_iter(after.filter(|at| !repeats_noun(*at)));
    let (mut stretches, later) = (sentence.stretches(before), sentence.stretches(&after));
    let is_announced = stretches.is_empty() && noun.is_some();
    if let Some(noun) = noun {
        // "The meeting room", "the cleaning schedule".
        let is_modifier = !sentence.is_russian(noun)
            && sentence.is(noun, Meeting | Alarm | CONTAINER)
            && later
                .first()
                .is_some_and(|name| name.start == noun + 1 && !sentence.follows_mark(noun + 1));
        let is_anothers = (sentence.is(noun, Schedule) && !(is_announced && later.is_empty()))
            // "Take the calendar off the wall".
            || (sentence.is(noun, CONTAINER) && sentence.is(noun + 1, Off) && !later.is_empty());
        // "Take it out the calendar" is about "it".
        let is_source = sentence.is(noun, CONTAINER)
            && sentence
                .find(frame.verb.start..noun, Pronoun)
                .is_some_and(|it| !sentence.is(it, Article));
        ((!is_modifier && !is_anothers && !is_source) || holder.is_some()).then_some(())?;
        // "Team lunch" is no "team meeting".
        let is_title =
            sentence.is(noun, Meeting) && !sentence.is(noun, Plural) && !sentence.is(noun, Visit);
        if let Some(last) = stretches.last_mut().filter(|last| last.end == noun && is_title) {
            last.end += 1;
        }
    }
    stretches.extend(later);
    let name = sentence.name(&stretches);
    let determiners = before.iter().take_while(|at| sentence.is(**at, SMALL | DETERMINER));
    // After «поменяй время», «встречи» is no plural.
    let is_genitive = sentence.is_russian(frame.verb.start)
        && frame.act == Act::Move
        && sentence.words(frame.verb.clone()).contains(' ');
    let counted = Vec::from_iter(determiners.copied().chain(noun.filter(|_| !is_genitive)));
    let is_whole_container = noun.is_some_and(|noun| sentence.is(noun, CONTAINER))
        || (holder.is_some() && noun.is_none() && name.is_none() && !sentence.has(Pronoun));
    // "Clear Friday".
    let is_whole_day = sentence.is(frame.verb.start, Freeing)
        && noun.is_none()
        && name.is_none()
        && sentence.has(Time)
        && !sentence.has(Pronoun);
    let count =
        if is_whole_container || is_whole_day { Count::All } else { sentence.count(&counted) };
    let sorts = match (noun.and_then(|noun| sentence.sorts_at(noun)), held) {
        (Some(sorts), _) | (None, Some(Some(sorts))) => sorts,
        // "Cancel everything tomorrow".
        (None, None) if name.is_none() && count == Count::All && sentence.has(Time) => APPOINTMENTS,
        _ => return None,
    };
    let sorts = if sorts == EVENTS
        && name.is_some()
        && (holder.is_some() || noun.is_some_and(|noun| sentence.is(noun, Meeting)))
    {
        APPOINTMENTS
    } else {
        sorts
    };
    let is_short = name.as_ref().is_none_or(|name| name.split(' ').count() <= MAX_WORDS_IN_NAME);
    // "All but the dentist" can't be described.
    let has_exception = count == Count::All && places.iter().any(|at| sentence.is(*at, Not));
    (is_short && !has_exception).then_some(Object { sorts, noun, name, count, is_announced })
}

fn changes(sentence: &Sentence, frame: &Frame, order: Order, scene: &Scene) -> Option<Vec<Found>> {
    let Object { sorts, noun, name, mut count, is_announced } = object(sentence, frame)?;
    let order = match (order, sorts) {
        (Order::Done, TASKS) => Order::Done,
        // "Cross it off my calendar" removes it, and "finish the meeting notes" is a task.
        (Order::Done, _) if frame.container.is_some() => Order::Delete,
        (Order::Done, REMINDERS) => Order::Done,
        (Order::Done, _) => return None,
        (Order::Stop | Order::Pause, sorts) if sorts != REMINDERS => return None,
        (order, _) => order,
    };
    let mut filter = sentence.filter(false, scene.moment);
    let is_move = matches!(order, Order::Move(_));
    // "Cancel the pills reminder from March" ends a series.
    (!filter.is_open_ended || name.is_none() || is_move || frame.container.is_some())
        .then_some(())?;
    if filter.is_partial {
        // What fits only a part of the words is never changed unseen.
        let is_described = name.is_some() || !filter.hours.is_empty();
        (filter.days, count) = (None, if is_described { Count::All } else { Count::One });
    }
    let is_untimed = filter.days.is_none() && filter.hours.is_empty();
    // A model may find what the name doesn't.
    let is_tentative =
        scene.has_model && name.is_some() && (is_move || !is_announced || sorts != REMINDERS);
    let change =
        |which, is_tentative| Found { intent: Intent::Change(which, order.clone()), is_tentative };
    let described = |hours| {
        Which::Described(Description { sorts, name: name.clone(), days: filter.days, hours, count })
    };
    Some(match (&name, &filter.hours[..]) {
        (Some(name), _) if is_untimed && count == Count::One => {
            vec![change(Which::Named(name.clone(), sorts), is_tentative)]
        }
        (None, _)
            if !sentence.has(Time) && count == Count::One && means_it(sentence, sorts, scene) =>
        {
            vec![change(Which::It, false)]
        }
        (None, _) if is_untimed && count == Count::One => {
            // "The meeting" may be all of its title.
            let title = noun.filter(|noun| sentence.is(*noun, Meeting) && !sentence.has(Time));
            let title = title
                .map(|noun| Which::Named(Clean::new(sentence.words(noun..noun + 1)), APPOINTMENTS));
            let choice = (!scene.has_model).then(|| change(described(None), false));
            title.map(|which| change(which, true)).into_iter().chain(choice).collect()
        }
        (_, [first, second]) => {
            vec![
                change(described(Some(*first)), true),
                change(described(Some(*second)), is_tentative),
            ]
        }
        (_, hours) => vec![change(described(hours.first().copied()), is_tentative)],
    })
}

/// Whether "that reminder" or "the alarm" is the thing that was last spoken of.
fn means_it(sentence: &Sentence, sorts: &[Sort], scene: &Scene) -> bool {
    let sort = match scene.it.filter(|_| !scene.has_attachment) {
        Some(It::Event) => Sort::Event,
        Some(It::Item | It::Occurrence { is_of_item: true, .. }) => Sort::Item,
        Some(It::Reminder { .. } | It::Occurrence { .. }) => Sort::Reminder,
        Some(It::Errand) | None => return false,
    };
    let has_just_come = matches!(scene.it, Some(It::Occurrence { came_at, .. }) if scene.moment.now - came_at <= JUST_NOW);
    sorts.contains(&sort)
        && (sentence.has(Pronoun) || scene.is_reply || scene.follows_change || has_just_come)
}
