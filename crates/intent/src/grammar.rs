//! Reads a request as a verb, a thing, its container, a name and a time, in any order.
//!
//! `roles` gives each phrase its roles, and `sentence` cuts a message into such phrases. `frame` tells
//! a question from an order, and finds the verb. `showing`, `changing` and `adding` make the intents.

mod adding;
mod changing;
mod description;
mod frame;
mod roles;
mod sentence;
mod sequels;
mod showing;

use self::{frame::Act, roles::Role::*};
pub(crate) use self::{
    roles::Role,
    sentence::{CONTAINER, PADDING, PREPOSITION, SMALL, Sentence, THING},
    sequels::{orders_a_thing, sequel},
};
use crate::{Command, Intent, Scene, rules::Found};

/// A longer text is a paste, and no one request.
const MAX_BYTES: usize = 1000;
/// A greeting, or a verb with its noun, shows within so many characters.
const MAX_OPENING_CHARS: usize = 80;

/// The sentence with its times, if it names a thing or a container that these rules keep.
fn about_a_thing(text: &str) -> Option<Sentence<'_>> {
    let sentence = (text.len() <= MAX_BYTES).then(|| Sentence::of(text))?;
    let is_named = sentence
        .has(THING | CONTAINER | Memory | ToDo | ToRemember | All | Clear | Keep | Elapsing);
    (is_named && !sentence.names_another_list(sentence.container().as_ref()))
        .then(|| sentence.with_times())
}

/// A question about things, a change to them, or an addition to a container.
pub(crate) fn read(text: &str, scene: &Scene) -> Vec<Found> {
    let Some(sentence) = about_a_thing(text) else { return Vec::new() };
    let sure = |intent: Option<Intent>| Vec::from_iter(intent.map(Found::sure));
    if sentence.has(HowTo) {
        let is_of_ours = sentence.has(THING | CONTAINER)
            && !scene.has_model
            && sentence.is(sentence.core.start, HowTo);
        if is_of_ours {
            return sure(Some(Intent::Command(Command::Help)));
        }
    }
    match sentence.frame() {
        _ if sentence.is(sentence.core.start, Keep) => Vec::new(),
        Some(frame) if frame.act != Act::Add => {
            changing::read(&sentence, &frame, scene).unwrap_or_default()
        }
        Some(frame) => sure(adding::to_container(&sentence, &frame, scene).or_else(|| {
            frame.verb.is_empty().then(|| showing::named(&sentence, scene).map(Intent::Show))?
        })),
        None => after_a_reason(&sentence, scene)
            .unwrap_or_else(|| sure(showing::named(&sentence, scene).map(Intent::Show))),
    }
}

/// "I'm ill, so clear my calendar tomorrow". The reason is passed over, which a model need not do.
fn after_a_reason(sentence: &Sentence, scene: &Scene) -> Option<Vec<Found>> {
    let opens_order = |at: &usize| {
        sentence.is(*at, Remove | Clear | Take | Turn | Move | Show)
            && (sentence.follows_mark(*at)
                || sentence.is(at - 1, Filler | Wish)
                || (sentence.is_russian(*at)
                    && !sentence.is(at - 1, Not | Needless)
                    && !when::is_errand(sentence.words(*at..at + 1))))
    };
    let verb = (sentence.core.start + 1..sentence.core.end).find(opens_order)?;
    // A condition is no reason, a day in it may say which thing is meant, and "remind me" asks for later.
    let is_reason = sentence.find(0..verb, Condition | Remind | Time | THING | CONTAINER).is_none()
        && !sentence.is(sentence.core.start, Asking | Inverted | Add)
        && !when::is_errand(sentence.unpadded());
    (is_reason && !scene.has_model).then_some(())?;
    let order = about_a_thing(&sentence.text[sentence.parts[verb].bytes.start..])?;
    match order.frame() {
        Some(frame) => changing::read(&order, &frame, scene),
        None => showing::named(&order, scene).map(|view| vec![Found::sure(Intent::Show(view))]),
    }
}

/// An addition that is known by its noun: a timer, a meeting, a task or a note.
pub(crate) fn addition(text: &str, scene: &Scene) -> Option<Intent> {
    let sentence = about_a_thing(text)?;
    adding::fact(&sentence)
        .or_else(|| adding::by_noun(&sentence, scene))
        .or_else(|| adding::countdown(&sentence, scene))
}

/// A question about plans that names no thing.
pub(crate) fn plans(text: &str, scene: &Scene) -> Option<Intent> {
    let sentence = (text.len() <= MAX_BYTES).then(|| Sentence::of(text))?;
    let may_ask = sentence.has(Asking | Inverted | Show) || text.ends_with('?');
    (may_ask && !sentence.names_another_list(None)).then_some(())?;
    showing::of_plans(&sentence.with_times(), scene).map(Intent::Show)
}

/// Whether the text is a question, a report, or an order about things that exist.
pub(crate) fn adds_nothing(text: &str) -> bool {
    if text.len() > MAX_BYTES {
        return false;
    }
    let sentence = Sentence::of(text);
    let first = sentence.core.start;
    // "Check the oven at 5" and "tell me at 6 to leave" ask for reminders.
    let asks = match sentence.is(first, Show) {
        true => {
            let next = sentence.skip(first + 1, PADDING | Me);
            let is_to_me = sentence.is(first, Want)
                || sentence.follows_mark(next)
                || sentence.words(first..next).contains(' ');
            (is_to_me && sentence.is(next, Inverted)) || (text.ends_with('?') && first == 0)
        }
        false => sentence.is_question() && sentence.is(first, Asking | Inverted | HowTo),
    };
    let orders_later = (first + 1..sentence.core.end).any(|at| {
        let sets = sentence.is(at, Add)
            && sentence.follows_mark(at)
            && sentence.find(at..sentence.core.end.min(at + 3), Alarm | Reminder).is_some();
        (sentence.is(at, Remind) || sets) && !sentence.is(at - 1, Link | Subject | Inverted)
    });
    let changes = || {
        let sentence = about_a_thing(text)?;
        let frame = sentence.frame().filter(|frame| frame.act != Act::Add)?;
        changing::has_object(&sentence, &frame).then_some(())
    };
    // "I set an alarm for 7".
    let reports = sentence.is(first, Subject)
        && sentence.is(sentence.skip(first, Subject | Filler), Added | Removed)
        && sentence.has(THING);
    ((asks || reports) && !orders_later) || changes().is_some()
}

/// The text without a greeting or the assistant's name before a request.
pub(crate) fn without_address(text: &str) -> &str {
    let opening = text.char_indices().nth(MAX_OPENING_CHARS).map_or(text, |(at, _)| &text[..at]);
    let sentence = Sentence::of(opening);
    let start = sentence.skip(0, Assistant | Hello);
    let opens_request =
        Wish | Want | Filler | Add | Remove | Clear | Move | Show | Remind | Asking | Inverted;
    match sentence.parts.get(start) {
        Some(part) if start > 0 && part.is(opens_request) && start < sentence.core.end => {
            &text[part.bytes.start..]
        }
        _ => text,
    }
}
