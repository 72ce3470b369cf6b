//! Orders about a stored thing in whatever words: "book club is off, take it out", «договор на час позже сдвинь».
//!
//! A cue says what is to happen, and the nearest telling words name the thing. Each reading is
//! tentative and needs all those words in one thing's title, so talk that fits nothing changes nothing.

use sanitize::Clean;
use when::{Edit, Filter};
use words::{Phrases, Words};

use crate::{
    Deed, Doers, Goods, Intent, ListOrder, Order, Reach, Scene, Sort, View, Which, WhichList,
    cutting::{around, without},
    deeds::{
        self,
        verbs::{infinitives, with_aspects},
    },
    grammar::{CONTAINER, PADDING, Role::*, SMALL, Sentence},
    hurried::cues::ADDING,
    lexicon::*,
};

/// More words than this tell a story.
const MAX_WORDS: usize = 16;
const ANY: &[Sort] = &[Sort::Event, Sort::Reminder, Sort::Item];
const TO_DO: &[Sort] = &[Sort::Item, Sort::Reminder];

pub(crate) fn read(text: &str, scene: &Scene) -> Vec<Intent> {
    let words = Words::of(text);
    if scene.has_model
        || scene.has_attachment
        || words.each().count() > MAX_WORDS
        || words.contain(LOOSE_DOUBT)
    {
        return Vec::new();
    }
    let sentence = Sentence::of(text);
    // «На когда у меня врач?»
    if sentence.is(sentence.core.start, Onto) && sentence.is(sentence.core.start + 1, Asking) {
        return Vec::from_iter(
            name_in(&sentence.after(sentence.core.start + 2))
                .map(|words| Intent::Show(View::Answer(words))),
        );
    }
    if sentence.is_question() && !sentence.is(sentence.core.start, Not | Needless) {
        return Vec::new();
    }
    let text = sentence.unpadded();
    // One order is read, so a second would be dropped in silence.
    if words.contain(ADDING) {
        return Vec::new();
    }
    let readers = [new_value, handing, moving, removal, finishing, deed];
    readers.into_iter().flat_map(|reader| reader(text, scene).unwrap_or_default()).collect()
}

fn without_any(cues: Phrases, text: &str) -> String {
    std::iter::successors(Some(text.to_owned()), |text| without(cues, text))
        .last()
        .unwrap_or_default()
}

/// The telling words, less times and small words. `None` if there are none.
fn name_in(text: &str) -> Option<Clean> {
    let text = without_any(LOOSE_NOISE, text);
    let sentence = Sentence::of(&text).with_times();
    let is_telling = |at: &usize| {
        !sentence
            .is(*at, SMALL | PADDING | CONTAINER | Subject | Wish | Reminder | Task | OtherList)
            && !sentence.words(*at..at + 1).starts_with(|c: char| c.is_ascii_digit())
    };
    let name = Vec::from_iter(
        (0..sentence.parts.len()).filter(is_telling).map(|at| sentence.words(at..at + 1)),
    );
    (!name.is_empty()).then(|| Clean::new(name.join(" ")))
}

/// What stands before the cue names the thing, and the rest is then a reason. Failing that, what
/// follows it does, up to a comma.
fn named((before, after): (&str, &str)) -> Vec<Clean> {
    let after = after
        .trim_start_matches([',', ':', ' '])
        .split([',', '.', '!', ';'])
        .next()
        .unwrap_or_default();
    let before =
        before.trim_end_matches([',', ' ']).rsplit([',', '.', '!', ';']).next().unwrap_or_default();
    match (name_in(before), name_in(after)) {
        // "Sam is ill cancel piano" is about the piano.
        (Some(before), Some(after)) => vec![after, before],
        (before, after) => before.into_iter().chain(after).collect(),
    }
}

fn change(name: &Clean, sorts: &'static [Sort], order: Order) -> Intent {
    Intent::Change(Which::Named(name.clone(), sorts), order)
}

fn on_a_list(order: fn(Goods) -> ListOrder, name: &Clean) -> Intent {
    Intent::List(WhichList::Unsaid, order(Goods::Named(vec![name.clone()])))
}

fn removal(text: &str, scene: &Scene) -> Option<Vec<Intent>> {
    let taken = || Some((around(LOOSE_OFF, LOOSE_TAKING.after(text)?)?.0, ""));
    let (before, after) = taken()
        .filter(|(name, _)| name_in(name).is_some())
        .or_else(|| around(LOOSE_REMOVAL, text))?;
    let times = Sentence::of(text).with_times().times(0..MAX_WORDS);
    let order = match Some(times).filter(|times| !times.is_empty()) {
        Some(times) => {
            Order::DeleteSome(Reach::On(Filter::read(&times, false, scene.moment).days?))
        }
        None => Order::Delete,
    };
    let names = named((before, &without_any(LOOSE_REMOVAL, after)));
    Some(
        names
            .iter()
            .flat_map(|name| [change(name, ANY, order.clone()), on_a_list(ListOrder::Remove, name)])
            .collect(),
    )
}

fn finishing(text: &str, _: &Scene) -> Option<Vec<Intent>> {
    let (before, after) = around(LOOSE_FINISH, text)?;
    let names = named((before, &without_any(LOOSE_FINISH, after)));
    Some(
        names
            .iter()
            .flat_map(|name| [change(name, TO_DO, Order::Done), on_a_list(ListOrder::Tick, name)])
            .collect(),
    )
}

/// «Садик оплатила уже»: a verb in the past, which the thing's own verb has to be.
fn deed(text: &str, scene: &Scene) -> Option<Vec<Intent>> {
    // "Took my pills" has its own reading, which doesn't fit "take the pills to Gran".
    let is_taking =
        |one: &Intent| matches!(one, Intent::Change(Which::Due(deed), _) if deed.is_taking);
    (!deeds::report(text, scene).iter().any(is_taking)).then_some(())?;
    let name = name_in(text).filter(|_| !Sentence::of(text).with_times().has(Not | Time))?;
    let words = Words::of(&name);
    let verb = words.each().find(|word| !infinitives(word).is_empty())?;
    let object = Vec::from_iter(words.each().filter(|word| *word != verb));
    // "Tom called" is no call to Tom.
    (!object.is_empty() && !object.iter().any(|word| memory::facts::household::is_person(word)))
        .then_some(())?;
    let is_reported = verb == words.each().next()?
        || Words::of(text).contain(ALREADY)
        || Words::of(text).contain(THE_SPEAKER);
    let deed = Deed {
        verbs: with_aspects(infinitives(verb)),
        object: Clean::new(object.join(" ")),
        is_taking: false,
    };
    is_reported.then(|| vec![Intent::Change(Which::Due(deed), Order::Done)])
}

fn moving(text: &str, scene: &Scene) -> Option<Vec<Intent>> {
    let (before, after) = around(LOOSE_MOVE, text)
        .or_else(|| around(NOT, text).filter(|(_, after)| around(LOOSE_BUT, after).is_some()))?;
    let edit = new_time(after, scene).or_else(|| new_time(before, scene))?;
    let rest = [LOOSE_MOVE, LOOSE_LATER, LOOSE_EARLIER, LOOSE_BUT, LOOSE_UNITS]
        .into_iter()
        .fold([before, after].join(" "), |text, cues| without_any(cues, &text));
    Some(vec![change(&name_in(&rest)?, ANY, Order::Move(edit))])
}

/// The time that a part of the message gives, whatever else is in it.
fn new_time(text: &str, scene: &Scene) -> Option<Edit> {
    // In «не в 16, а в 17» and "from 3 to 4" the second one counts.
    let text = around(LOOSE_BUT, text)
        .map(|(_, right)| right)
        .filter(|right| !right.trim().is_empty())
        .unwrap_or(text);
    let words = Words::of(text);
    let plain = [LOOSE_NOISE, LOOSE_MOVE, LOOSE_LATER, LOOSE_EARLIER]
        .into_iter()
        .fold(text.to_owned(), |text, cues| without_any(cues, &text));
    let sentence = Sentence::of(&plain).with_times();
    let is_time = |at: &usize| {
        sentence.is(*at, Time)
            || sentence.words(*at..at + 1).starts_with(|c: char| c.is_ascii_digit())
    };
    let all = 0..sentence.parts.len();
    let (first, last) = (all.clone().find(is_time), all.clone().rfind(is_time));
    let shift =
        [(LOOSE_LATER, 1), (LOOSE_EARLIER, -1)].into_iter().find(|(cues, _)| words.contain(*cues));
    // A length with no digits, such as "an hour", is not known for a time.
    let length = || {
        all.clone().find_map(|at| {
            (at + 1..=all.end).rev().find_map(|end| when::read_minutes(sentence.words(at..end)))
        })
    };
    if let Some((_, sign)) = shift
        && let Some(minutes) = length()
    {
        return Some(Edit::by(sign * minutes));
    }
    Edit::of_time(sentence.words(first?..last? + 1), scene.moment)
}

/// «Управляйку перекинь на Диму».
fn handing(text: &str, scene: &Scene) -> Option<Vec<Intent>> {
    let (before, after) = around(LOOSE_HANDING, text)?;
    let rest = Words::of(&[before, after].join(" "));
    let is_them =
        |word: &str, member: &people::Person| memory::name_form(word, &member.name).is_some();
    let mut named =
        scene.family?.others.iter().filter(|member| rest.each().any(|word| is_them(word, member)));
    let member = named.next().filter(|_| named.next().is_none())?;
    // "Give Tom the keys" is an errand, whatever task has keys in it.
    let says_onto = rest
        .each()
        .zip(rest.each().skip(1))
        .any(|(word, next)| is_them(next, member) && Sentence::of(word).has(Onto));
    let is_of_task = Sentence::of(text).has(Task)
        || (says_onto && (!before.trim().is_empty() || !when::is_errand(text)));
    let name =
        name_in(&Vec::from_iter(rest.each().filter(|word| !is_them(word, member))).join(" "))?;
    is_of_task.then(|| vec![change(&name, &[Sort::Item], Order::HandTo(Doers::One(member.id)))])
}

/// "The gate code changed to 7730". Only a value with a digit in it is told from the other words.
fn new_value(text: &str, _: &Scene) -> Option<Vec<Intent>> {
    let (subject, rest) = around(LOOSE_NEW_VALUE, text)?;
    let value = without_any(LOOSE_CORRECTING, rest);
    let [value] = Vec::from_iter(value.split_whitespace())[..] else { return None };
    let subject = name_in(&without_any(LOOSE_CORRECTING, subject))?;
    let value = value.trim_end_matches([',', '.', '!']);
    value
        .contains(|c: char| c.is_ascii_digit())
        .then(|| vec![Intent::NewValue(subject, Clean::new(value))])
}
