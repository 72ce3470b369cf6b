//! Corrections of a part of an entry: "not 6 eggs, 12", «не апельсиновый, а яблочный».

use memory::goods;
use sanitize::Clean;

use super::names;
use crate::{
    ListOrder, Scene,
    cutting::joined,
    denials::Denial,
    hurried::cues::CORRECTING,
    lexicon::{LOOSE_BUT, MEANT, SECOND_THOUGHT},
};

/// On either side of a correction: "2 big packs".
const MAX_WORDS: usize = 3;

pub(super) fn read(text: &str, scene: &Scene) -> Option<ListOrder> {
    let is_at_hand = scene.follows_addition || (scene.follows_list && scene.follows_change);
    denied(text, is_at_hand).or_else(|| is_at_hand.then(|| meant(text))?)
}

fn denied(text: &str, is_at_hand: bool) -> Option<ListOrder> {
    let Denial { topic, old, new } = Denial::read(text)?;
    let is_part = |words: &str| {
        words.split(' ').count() <= MAX_WORDS && !when::has_talk(words) && !names::has_time(words)
    };
    (is_part(old) && is_part(new) && (topic.is_empty() || goods::is_known(topic))).then_some(())?;
    (is_at_hand || goods::are_named_in(text)).then_some(())?;
    if let (Some(old), Some(new)) = (one(old), one(new)) {
        return Some(ListOrder::Replace { old, new });
    }
    // After a mere comma, a word may be only a remark: "not orange, obviously".
    let is_opposed = LOOSE_BUT.splits(text).next().is_some();
    (is_opposed || new.contains(char::is_numeric) || goods::are_named_in(new)).then_some(())?;
    // A bare number replaces only the number, and the words after that name the entry.
    let (old, named) = match old.split_once(' ') {
        Some((number, rest)) if is_number(number) && is_number(new) => (number, rest),
        _ => (old, ""),
    };
    let (of, old) = (Clean::new(joined(topic, named)), Some(Clean::new(old)));
    Some(ListOrder::Reword { of, old, new: Clean::new(new) })
}

/// "Make that 12", "I meant oat milk".
fn meant(text: &str) -> Option<ListOrder> {
    let words = CORRECTING.skip(MEANT.after(SECOND_THOUGHT.skip(text))?);
    if is_number(words) {
        return Some(ListOrder::Reword { of: Clean::default(), old: None, new: Clean::new(words) });
    }
    let (_, noun) = words.rsplit_once(' ').filter(|_| !when::has_talk(words))?;
    Some(ListOrder::Replace { old: one(noun)?, new: one(words)? })
}

fn is_number(word: &str) -> bool {
    word.replace(',', ".").parse::<f32>().is_ok_and(f32::is_finite)
}

/// The name, if the words are one of goods that the lexicon has.
fn one(words: &str) -> Option<Clean> {
    let [name] = <[Clean; 1]>::try_from(names::split(words)).ok()?;
    (goods::is_known(&name) && goods::are_named_in(&name)).then_some(name)
}
