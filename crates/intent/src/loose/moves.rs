//! Loose orders that give a thing another time.

use agenda::items::Kind;
use when::Edit;
use words::Words;

use super::{ANY, ARROWS, Reading, names::name_in, orders::readings, without_any};
use crate::{
    Intent, Order, Scene, Sort, Which,
    cutting::around,
    deeds::verbs::infinitives,
    grammar::{Role::*, Sentence},
    hurried,
    lexicon::*,
};

/// "An hour and a half".
const MAX_WORDS_IN_LENGTH: usize = 5;
/// In minutes.
const MAX_BARE_DELAY: i32 = 120;

/// "The dentist has moved to 4", «бассейн на полчаса раньше», "make the stretches one daily".
pub(super) fn read(text: &str, scene: &Scene) -> Option<Vec<Reading>> {
    let said =
        around(LOOSE_MOVE, text).or_else(|| ARROWS.iter().find_map(|arrow| text.split_once(arrow)));
    // "Piano is now cancelled on Friday".
    (said.is_some() || !Words::of(text).contain(LOOSE_REMOVAL)).then_some(())?;
    let cued = said
        .or_else(|| around(LOOSE_RATHER, text))
        .or_else(|| around(LOOSE_PROPOSING, text).filter(|(head, _)| head.is_empty()));
    let is_plain = cued.is_some();
    let cued = cued.or_else(|| around(LOOSE_HINTING, text));
    let timed = |(before, after)| {
        let edit =
            shift(text).or_else(|| new_time(after, scene)).or_else(|| new_time(before, scene));
        Some(((before, after), edit?))
    };
    let ((before, after), edit) =
        cued.and_then(timed).or_else(|| denied(text, scene)).or_else(|| uncued(text, scene))?;
    let cues = [
        LOOSE_MOVE,
        LOOSE_HINTING,
        LOOSE_RATHER,
        LOOSE_MAKING,
        LOOSE_LATER,
        LOOSE_EARLIER,
        LOOSE_BUT,
        LOOSE_UNITS,
    ];
    let [before, after] = [before, after]
        .map(|side| cues.into_iter().fold(side.to_owned(), |side, cues| without_any(cues, &side)));
    let order = Order::Move(edit);
    let whole = name_in(&[&*before, &after].join(" "));
    let is_one_side = name_in(&before).and(name_in(&after)).is_none();
    let named = whole
        .clone()
        .filter(|_| !(is_plain && is_one_side))
        .map(|name| vec![Intent::Change(Which::Named(name, ANY), order.clone())]);
    // After a mere hint, all the other words have to name the thing: not «на стрижке будет скидка в пятницу».
    let others = (is_plain || whole.is_none())
        .then(|| readings((&before, &after), (ANY, order), None, scene));
    Some(named.into_iter().chain(others.into_iter().flatten()).collect())
}

/// "The haircut is on Sunday not Saturday", «шарики не в субботу, а в воскресенье».
fn denied<'a>(text: &'a str, scene: &Scene) -> Option<((&'a str, &'a str), Edit)> {
    let (before, after) = around(NOT, text)?;
    let edit = match around(LOOSE_BUT, after) {
        Some(_) => new_time(after, scene),
        None => new_time(before, scene)
            .filter(|_| when::is_only_time(after) || after.parse::<u8>().is_ok()),
    };
    Some(((before, after), edit?))
}

/// A shift needs no verb, and a repeat makes do with one that asks for new things too.
fn uncued<'a>(text: &'a str, scene: &Scene) -> Option<((&'a str, &'a str), Edit)> {
    if let Some(sides) = around(LOOSE_MAKING, text) {
        let edit = shift(text).or_else(|| new_time(text, scene).filter(Edit::is_for_series));
        return Some((sides, edit?));
    }
    // "The film finished an hour earlier" has happened.
    let is_past = || {
        Words::of(text).each().any(|word| !LOOSE_PUTTING.is(word) && !infinitives(word).is_empty())
    };
    Some(((text, ""), shift(text).filter(|_| !is_past())?))
}

/// "Half an hour later".
fn shift(text: &str) -> Option<Edit> {
    let words = Words::of(text);
    let (_, sign) = [(LOOSE_EARLIER, -1), (LOOSE_LATER, 1), (LOOSE_DELAYING, 1)]
        .into_iter()
        .find(|(cues, _)| words.contain(*cues))?;
    // "Back in an hour" is no shift.
    (!words.contain(LOOSE_RETURNING)).then_some(())?;
    let plain = without_any(LOOSE_EARLIER, &without_any(LOOSE_LATER, text));
    let sentence = Sentence::of(&plain);
    let end = sentence.parts.len();
    let lengths = (0..end).flat_map(|first| {
        (first + 1..=end.min(first + MAX_WORDS_IN_LENGTH)).rev().map(move |end| first..end)
    });
    let minutes = lengths
        .map(|place| sentence.words(place))
        .filter(|length| Words::of(length).contain(LOOSE_UNITS))
        .find_map(when::read_minutes)?;
    // «Отложи на 5 часов» may name an hour.
    (minutes <= MAX_BARE_DELAY || words.contain(LOOSE_LATER) || sign < 0).then_some(())?;
    Some(Edit::by(sign * minutes))
}

/// The time that a part of the message gives, whatever else is in it.
fn new_time(text: &str, scene: &Scene) -> Option<Edit> {
    // In «не в 16, а в 17» and "from 3 to 4" the second one counts.
    let has_time = |words: &&str| words.contains(char::is_numeric) || when::mentions_time(words);
    // In «в понедельник, а не завтра» it is the first.
    let right =
        around(LOOSE_BUT, text).map(|(first, second)| NOT.strip(second).map_or(second, |_| first));
    let text = right.filter(has_time).unwrap_or(text);
    let plain = [LOOSE_NOISE, LOOSE_MOVE, LOOSE_HINTING, LOOSE_RATHER, LOOSE_LATER, LOOSE_EARLIER]
        .into_iter()
        .fold(text.to_owned(), |text, cues| without_any(cues, &text));
    let sentence = Sentence::of(&plain).with_times();
    let is_time = |at: &usize| {
        sentence.is(*at, Time)
            || sentence.words(*at..at + 1).starts_with(|c: char| c.is_ascii_digit())
    };
    let mut all = 0..sentence.parts.len();
    let (first, last) = (all.clone().find(is_time)?, all.rfind(is_time)?);
    Edit::of_time(sentence.words(first..last + 1), scene.moment).or_else(|| {
        Edit::of_time(&sentence.times(first..last + 1), scene.moment).filter(|_| !sentence.has(Not))
    })
}

/// The changes that `text` is rather than the task that it was read as, if such a thing is stored:
/// "the tap needs doing by Friday", "make the stretches daily".
pub(crate) fn instead_of_a_task(task: &Intent, text: &str, scene: &Scene) -> Vec<Reading> {
    let Intent::AddItem(Kind::Task, item) = task else { return Vec::new() };
    let revises = item.repeat.is_some() || Words::of(text).contain(LOOSE_MOVE);
    if revises && LOOSE_MAKING.strip(text).is_some() {
        return super::read(text, scene);
    }
    let deadline = item
        .due
        .zip(item.title.clone())
        .filter(|(due, _)| due.instant().is_none() && hurried::is_implied(text, scene));
    let moved = deadline.map(|(due, title)| {
        let order = Order::Move(Edit::on(due.date(scene.moment.zone)));
        vec![Intent::Change(Which::Named(title, &[Sort::Item]), order)]
    });
    Vec::from_iter(moved)
}
