//! Orders about a stored thing in whatever words: "book club is off, take it out", «договор на час позже сдвинь».
//!
//! A cue says what is to happen, and a phrase beside it names the thing (`names`). Each reading is
//! tentative and needs all of that phrase in one thing's title, so talk that fits nothing changes nothing.

mod facts;
mod moves;
mod names;
mod orders;
pub(crate) mod pairs;
mod sequels;
mod withheld;
mod wording;

use words::{Phrases, Words};

pub(crate) use self::{
    moves::instead_of_a_task,
    names::{is_someone, name_in},
};
use crate::{
    Intent, Scene, Sort, View,
    cutting::without,
    grammar::{Role::*, Sentence},
    hurried::cues::ADDING,
    lexicon::*,
};

/// More words than this tell a story.
const MAX_WORDS: usize = 18;
const ANY: &[Sort] = &[Sort::Event, Sort::Reminder, Sort::Item];
pub(crate) const TICKS: [char; 3] = ['✅', '✔', '☑'];
/// "Dentist → Monday 4pm".
pub(crate) const ARROWS: [&str; 2] = ["→", "->"];

/// The requests of one way to read the words: one for each thing that they name.
pub(crate) type Reading = Vec<Intent>;
type Reader = fn(&str, &Scene) -> Option<Vec<Reading>>;

const READERS: [Reader; 13] = [
    wording::swapped,
    wording::of_goods,
    facts::new_value,
    facts::restated,
    orders::handing,
    orders::new_amount,
    moves::read,
    orders::removal,
    orders::stopping,
    orders::finishing,
    orders::purchase,
    orders::urgency,
    orders::deed,
];

/// The likeliest first.
pub(crate) fn read(text: &str, scene: &Scene) -> Vec<Reading> {
    let words = Words::of(text);
    let asks_anew = words.contain(LOOSE_REMINDING) && !words.contain(LOOSE_RATHER);
    if scene.has_model
        || scene.has_attachment
        || words.each().count() > MAX_WORDS
        || Words::of(&without_any(LOOSE_UNABLE, text)).contain(LOOSE_DOUBT)
        || asks_anew
        || withheld::is_withheld(text)
    {
        return Vec::new();
    }
    let sentence = Sentence::of(text);
    let first = sentence.core.start;
    // «На когда у меня врач?»
    if sentence.is(first, Onto) && sentence.is(first + 1, Asking) {
        let name = name_in(&sentence.after(first + 2));
        return Vec::from_iter(name.map(|words| vec![Intent::Show(View::Answer(words))]));
    }
    let is_asked = sentence.is_question()
        && !sentence.is(first, Not | Needless)
        && LOOSE_MAKING.strip(text).is_none();
    // One order is read, so an addition beside it would be dropped in silence.
    if is_asked || words.contain(ADDING) {
        return Vec::new();
    }
    // «Давай» and «можно» ask for a move, though they are courtesy elsewhere.
    let text = if LOOSE_PROPOSING.strip(text).is_some() { text } else { sentence.unpadded() };
    READERS.into_iter().flat_map(|reader| reader(text, scene).unwrap_or_default()).collect()
}

fn without_any(cues: Phrases, text: &str) -> String {
    std::iter::successors(Some(text.to_owned()), |text| without(cues, text))
        .last()
        .unwrap_or_default()
}
