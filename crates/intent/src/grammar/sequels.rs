//! An order among several: where one begins, and what it takes over from the one before.

use agenda::items::Kind;
use sanitize::Clean;

use super::{
    MAX_OPENING_CHARS,
    description::{APPOINTMENTS, TASKS},
    roles::Role::*,
    sentence::{CONTAINER, DETERMINER, Sentence, THING},
};
use crate::{Intent, ItemWords, Order, Scene, Which, events};

/// Whether the text opens with a verb for a stored thing, and names that thing soon after.
pub(crate) fn orders_a_thing(text: &str) -> bool {
    let sentence = Sentence::of(
        text.char_indices().nth(MAX_OPENING_CHARS).map_or(text, |(at, _)| &text[..at]),
    );
    let verb = sentence.core.start;
    let noun = sentence.skip(verb + 1, DETERMINER | Me | Off);
    let is_verb =
        sentence.is(verb, Add | Remove | Clear | Take | Turn | Tick | Finish | Move | Stop);
    is_verb
        && !sentence.is(verb, Plans | Article)
        && !sentence.is(verb + 1, Pronoun)
        && (sentence.is(noun, THING)
            || sentence.find(noun..sentence.core.end, Alarm | CONTAINER).is_some())
}

/// The "add ironing" after "take laundry off my to-do list", which is about the same container.
/// `None` unless the `first` order ends with its thing or its container, and the `next` names none.
pub(crate) fn sequel(first: &str, next: &str, scene: &Scene) -> Option<Intent> {
    let first = Sentence::of(first).with_times();
    let last = first.core.clone().rfind(|at| !first.is(*at, Time))?;
    let next = Sentence::of(next);
    let verb = next.core.start;
    let names_its_own = next.has(CONTAINER | OtherList | Alarm | Reminder | Task);
    (first.is(last, CONTAINER | Alarm) && !names_its_own).then_some(())?;
    let words = next.after(verb + 1);
    let (moment, adds) = (scene.moment, next.is(verb, Add) && !next.is(verb, Weak));
    if first.is(last, Alarm) {
        // "…and set one for 8".
        let time = next.after(next.skip(verb + 1, DETERMINER));
        return when::read_time(&time, moment).filter(|_| adds).map(Intent::AddReminder);
    }
    let is_named = !words.is_empty() && !next.is(verb + 1, Pronoun);
    let is_of_tasks = first.is(last, TaskList);
    (is_named && (is_of_tasks || first.is(last, Calendar))).then_some(())?;
    match (adds, is_of_tasks) {
        (true, true) => {
            Some(Intent::AddItem(Kind::Task, ItemWords::read(Kind::Task, &words, moment)))
        }
        (true, false) => Some(events::add(&words, moment)),
        // With a day, the rules for occurrences have it.
        (false, _) => (next.is(verb, Remove) && !next.has(THING) && !when::mentions_time(&words))
            .then(|| {
                let sorts = if is_of_tasks { TASKS } else { APPOINTMENTS };
                Intent::Change(Which::Named(Clean::new(words), sorts), Order::Delete)
            }),
    }
}
