//! Adds a thing that is named by its container or by its noun: "pop weeding onto my to-do list",
//! "start a 5 minute timer", «на завтра в 10 поставь встречу с Олей».

use std::ops::Range;

use agenda::items::Kind;
use sanitize::Clean;
use when::{Doubt, Reading};

use super::{
    frame::{Act, Frame},
    roles::Role::*,
    sentence::{PADDING, PREPOSITION, SMALL, Sentence, THING},
};
use crate::{Intent, ItemWords, Scene, events, lexicon::INTENDING};

/// Between a verb and its noun: "set a quick 5 minute egg timer".
const MAX_MODIFIERS: usize = 5;

/// "Add … to my calendar", in any order.
pub(super) fn to_container(sentence: &Sentence, frame: &Frame, scene: &Scene) -> Option<Intent> {
    let container = frame.container.as_ref().filter(|_| frame.act == Act::Add)?;
    let Range { start, end } = container.place;
    // "Add laundry to do list" has lost a word.
    let lacks_a_word = sentence.is(container.noun, TaskList)
        && !container.has_preposition
        && (start < frame.verb.start
            || (start > 0 && !sentence.is(start - 1, Article | Mine) && !sentence.is(start, Mine)))
        && sentence.core.len() > 2;
    let is_onto = container.has_preposition && !sentence.is(start, OutOf);
    let is_update = sentence.is(frame.verb.start, Update);
    // "I need mowing on my to-do list" names a thing, and "I need all that's on it" none.
    let names_a_thing =
        || sentence.parts.iter().any(|part| part.is_plain()) && !sentence.has(Asking | All | Show);
    ((is_onto || lacks_a_word || is_update) && (!frame.verb.is_empty() || names_a_thing()))
        .then_some(())?;
    // "I have a meeting on my calendar" only tells.
    (!sentence.is(frame.verb.start, Plans) || !sentence.is(frame.verb.start, Weak)).then_some(())?;
    let first = sentence.core.start;
    let wanted = first
        ..first
            + usize::from(
                sentence.is(first, Want)
                    || (sentence.is(first, Condition) && sentence.is(first, Not)),
            );
    let padding = (first..frame.verb.start).rfind(|at| !sentence.is(*at, PADDING | Wish));
    let verb = padding.map_or(first, |at| at + 1)..sentence.skip(frame.verb.end, Filler);
    // "To my Friday calendar" says when.
    let day = sentence.find(start..end, Time).unwrap_or(end);
    let mut taken = vec![wanted, verb.clone(), start..day, (day + 1).min(end)..end];
    if is_update {
        taken.push(verb.end..end + 1);
    }
    // "Make sure laundry is on…", "mark Friday as…"
    let joints = (first + 1..sentence.core.end).filter(|at| {
        (at + 1 == start && sentence.is(*at, Inverted | Not))
            || (sentence.is(*at, As) && sentence.is(at - 1, Time))
    });
    taken.extend(joints.map(|at| at..at + 1));
    let object = if verb.end == start { end } else { verb.end };
    taken.extend(announcement(sentence, object));
    let words = sentence.without(&taken);
    let moment = scene.moment;
    Some(match container.noun {
        at if sentence.is(at, Calendar) => event(&words, frame.verb.start > first, scene),
        at if sentence.is(at, TaskList) => {
            Intent::AddItem(Kind::Task, ItemWords::read(Kind::Task, &words, moment))
        }
        at if sentence.is(at, ReminderList) => {
            Intent::AddReminder(when::read_around("", "", &words, moment))
        }
        _ if words.is_empty() || Sentence::of(&words).parts.iter().all(|part| part.is(Pronoun)) => {
            Intent::RememberAttached
        }
        _ => Intent::Remember(Clean::new(words)),
    })
}

/// The "an event called" or "a task to" that opens an object at `start`, and is no part of its title.
fn announcement(sentence: &Sentence, start: usize) -> Option<Range<usize>> {
    let noun = sentence.skip(start, Article);
    (sentence.is(noun, THING | Entry) && !sentence.is(noun, Meeting | Plural)).then_some(())?;
    let is_linked = sentence.is(noun + 1, Link) && !sentence.is(noun + 1, OutOf);
    Some(start..noun + 1 + usize::from(is_linked))
}

/// "Set my alarm for 7", "book a dentist appointment on Friday", "make a task to call Bob".
pub(super) fn by_noun(sentence: &Sentence, scene: &Scene) -> Option<Intent> {
    let Some(frame) = sentence.frame() else { return bare_timer(sentence, scene) };
    (frame.act == Act::Add && frame.container.is_none()).then_some(())?;
    let noun = sentence.find(sentence.core.clone(), THING)?;
    let verb = frame.verb.start..frame.verb.end.max(frame.verb.start + 1);
    let modifiers =
        if noun < verb.start { sentence.core.start..noun } else { verb.end.min(noun)..noun };
    let modifiers = sentence.skip(modifiers.start, Filler | On | Me | Want).min(noun)..noun;
    (modifiers.len() <= MAX_MODIFIERS
        && sentence.find(modifiers.clone(), PREPOSITION | Not).is_none())
    .then_some(())?;
    if sentence.is(noun, Alarm | Reminder) {
        // "Set my alarm an hour earlier" moves it.
        let after = sentence.words(noun + 1..sentence.core.end);
        let is_shift = sentence.has(Mine | Definite)
            && sentence.filter(false, scene.moment).hours.is_empty()
            && when::Edit::of_correction(after, scene.moment).is_some();
        (!is_shift).then_some(())?;
        return reminder(sentence, verb, noun, scene);
    }
    // "Make the meeting shorter", "start a meeting", "I need a meeting room".
    let is_new =
        sentence.find(modifiers.clone(), Definite | Mine).is_none() && !sentence.is(noun, Plural);
    let is_head = sentence.is_russian(noun)
        || !sentence.is(noun, Meeting)
        || sentence.parts.get(noun + 1).is_none_or(|next| !next.is_plain());
    (is_new && is_head && !frame.verb.is_empty() && !sentence.is(verb.start, Weak)).then_some(())?;
    let is_late = noun < verb.start;
    let announced = announcement(sentence, modifiers.start);
    let bare_noun = (!sentence.is(noun, Meeting)).then_some(noun..noun + 1);
    let padding = verb.end..sentence.skip(verb.end, Filler | Me);
    let taken = Vec::from_iter([verb, padding].into_iter().chain(announced.or(bare_noun)));
    let words = sentence.without(&taken);
    if sentence.is(noun, Task) {
        let words = Sentence::of(&words);
        let title = words.after(words.skip(0, Article));
        return Some(Intent::AddItem(
            Kind::Task,
            ItemWords::read(Kind::Task, &title, scene.moment),
        ));
    }
    // With no time, "make a dentist appointment" is as likely something to do.
    (sentence.has(Time) || !sentence.is(noun, Meeting)).then(|| event(&words, is_late, scene))
}

/// Before a late verb, the words may be a sentence: "I have a party on Saturday, add it".
fn event(words: &str, is_stated: bool, scene: &Scene) -> Intent {
    if is_stated {
        events::add_stated(words, scene.moment)
    } else {
        events::add(words, scene.moment)
    }
}

/// "Tell me when 5 minutes are up", "put 5 minutes on the timer", «скажи, когда пройдёт час».
pub(super) fn countdown(sentence: &Sentence, scene: &Scene) -> Option<Intent> {
    let first = sentence.core.start;
    let is_asked = (sentence.has(Elapsing) && sentence.is(first, Show | Remind | Elapsing))
        || (sentence.has(Alarm) && sentence.is(first, Add));
    (is_asked && !sentence.has(Not | Past)).then_some(())?;
    let is_length = |at: &usize| sentence.parts[*at].is_plain() || sentence.is(*at, Time);
    let (first, last) =
        (sentence.core.clone().find(is_length)?, sentence.core.clone().rfind(is_length)?);
    let length = sentence.words(first..last + 1);
    when::read_minutes(length)?;
    when::read_time(length, scene.moment).map(Intent::AddReminder)
}

/// "10 minute timer", "7am alarm please".
fn bare_timer(sentence: &Sentence, scene: &Scene) -> Option<Intent> {
    let noun = sentence.find(sentence.core.clone(), Alarm)?;
    let is_bare =
        sentence.core.clone().all(|at| at == noun || sentence.is(at, Time | Article | Onto));
    (is_bare && !sentence.is(noun, Plural) && sentence.has(Time) && !sentence.is_question())
        .then(|| reminder(sentence, 0..0, noun, scene))?
}

/// `None` where the time grammar reads the whole message as well by itself.
fn reminder(sentence: &Sentence, verb: Range<usize>, noun: usize, scene: &Scene) -> Option<Intent> {
    let is_label =
        |at: &usize| !verb.contains(at) && !sentence.is(*at, Alarm | Reminder | Want | Wish);
    let label = sentence.stretches(&Vec::from_iter(sentence.core.clone().filter(is_label)));
    let is_whole = |reading: &Reading| match reading {
        Reading::NotARequest => false,
        Reading::Ask(question)
            if question.doubt == Doubt::NoTime
                && sentence.is(noun, Alarm)
                && sentence.has(Time) =>
        {
            false
        }
        _ => reading.subject().is_empty() == label.is_empty(),
    };
    let plain = when::read(sentence.text, scene.moment);
    let unpadded = if sentence.core.start == 0 {
        plain.clone()
    } else {
        when::read(sentence.unpadded(), scene.moment)
    };
    if is_whole(&unpadded) {
        return (unpadded != plain).then_some(Intent::AddReminder(unpadded));
    }
    // "Remind me about this" keeps its pronoun, for the accounting to judge.
    (plain == Reading::NotARequest || !sentence.has(Pronoun)).then_some(())?;
    // "Get the alarm fixed", "I need a new alarm clock".
    let is_thing = !label.is_empty()
        && !sentence.has(Time)
        && sentence.is(noun, Alarm)
        && (sentence.is(verb.start, Want) || label.iter().any(|words| words.start == noun + 1));
    (!is_thing).then_some(())?;
    let subject = sentence.name(&label).map(Clean::into_string).unwrap_or_default();
    let timed = when::read_parts(&subject, &time_phrase(sentence, noun), false, scene.moment);
    let untimed = || {
        // The time grammar's own question is the better one.
        if plain != Reading::NotARequest && sentence.has(Time) {
            return plain.clone();
        }
        let after = if label.iter().all(|words| words.start > noun) && !label.is_empty() {
            sentence.words(noun + 1..sentence.core.end)
        } else {
            &subject
        };
        when::read_around("", "", after, scene.moment)
    };
    let reading = timed.unwrap_or_else(untimed);
    (reading != Reading::NotARequest).then_some(Intent::AddReminder(reading))
}

/// The time words on either side of the noun, with whatever joins those of one side.
fn time_phrase(sentence: &Sentence, noun: usize) -> String {
    let side = |place: Range<usize>| {
        let first = sentence.find(place.clone(), Time)?;
        let last = place.rev().find(|at| sentence.is(*at, Time))?;
        let has_label = (first..last).any(|at| !sentence.is(at, SMALL));
        // «На 7» is an hour, where a lone "7" could be minutes.
        let first = first
            - usize::from(
                first > 0
                    && sentence.is(first - 1, Onto)
                    && sentence.words(first..first + 1).starts_with(|c: char| c.is_ascii_digit()),
            );
        Some(if has_label {
            sentence.times(first..last + 1)
        } else {
            sentence.words(first..last + 1).to_owned()
        })
    };
    let sides = [0..noun, noun + 1..sentence.parts.len()].into_iter().filter_map(side);
    Vec::from_iter(sides).join(" ")
}

/// "Make a note that the code is 4471", «имей в виду, что Петя не ест рыбу».
pub(super) fn fact(sentence: &Sentence) -> Option<Intent> {
    let verb = sentence.core.start;
    // "A note to call Bob" is something to do.
    (sentence.is(verb, Keep) && !sentence.is(verb + 1, Link) && !sentence.text.ends_with('?'))
        .then_some(())?;
    let words = sentence.after(verb + 1);
    (!words.is_empty() && !when::is_errand(INTENDING.skip(&words)))
        .then(|| Intent::Remember(Clean::new(words)))
}
