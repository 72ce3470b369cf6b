//! Tells whether two entries are the same goods, and which amount then counts.

use sanitize::Clean;

use super::{
    aisle,
    terms::{Kind, Text},
    without_note,
};
use crate::facts::sharing::{forms::Word, grammar::finds};

/// What the `old` entry becomes when `new` is added. `None` if they are different goods.
///
/// Of two amounts the later counts, since two people who ask for two litres mean the same two. Only
/// "3 more limes" adds up. A note stays until another replaces it.
pub fn merged(old: &str, new: &str) -> Option<Clean> {
    let ((old_name, old_note), (new_name, new_note)) = (without_note(old), without_note(new));
    let (was, now) = (Counted::of(old_name), Counted::of(new_name));
    let is_same = old_name.to_lowercase() == new_name.to_lowercase()
        || (!was.goods.is_empty()
            && are_same_words(&was.goods, &now.goods)
            && aisle(old_name) == aisle(new_name));
    is_same.then_some(())?;
    let name = match sum(old_name, &was, &now) {
        Some(sum) => sum,
        None if now.is_counted() => new_name.to_owned(),
        None => old_name.to_owned(),
    };
    let note = if new_note.is_empty() { old_note } else { new_note };
    Some(Clean::new(format!("{name} {note}").trim_end()))
}

/// An entry's words, sorted.
#[derive(Default)]
struct Counted {
    goods: Vec<Word>,
    numbers: Vec<Word>,
    measures: Vec<Word>,
    /// "3 more".
    is_added: bool,
}

impl Counted {
    fn of(name: &str) -> Self {
        let text = Text::of(name);
        let has_goods = text.terms.iter().any(|term| term.aisle().is_some());
        let has_measure = text.terms.iter().any(|term| term.kind == Kind::Measure);
        let mut counted = Self { is_added: finds("amount_added", &text.words), ..Self::default() };
        let (mut is_leading, mut is_linked) = (true, false);
        for term in &text.terms {
            is_leading &= term.is_amount();
            is_linked |= term.kind == Kind::Link;
            // The numbers of "Paddington 3" and "nappies size 4" are part of the name.
            let counts = is_leading || (!is_linked && (has_goods || has_measure));
            let sort = match term.kind {
                Kind::Number if counts => &mut counted.numbers,
                Kind::Measure if counts => &mut counted.measures,
                Kind::AmountWord => continue,
                _ => &mut counted.goods,
            };
            sort.extend_from_slice(&text.words[term.words.clone()]);
        }
        counted
    }

    fn is_counted(&self) -> bool {
        !self.numbers.is_empty() || !self.measures.is_empty()
    }

    fn number(&self) -> Option<u32> {
        match &self.numbers[..] {
            [only] => only.text.parse().ok(),
            _ => None,
        }
    }
}

fn are_same_words(some: &[Word], others: &[Word]) -> bool {
    some.len() == others.len()
        && some.iter().all(|word| word.is_among(others))
        && others.iter().all(|word| word.is_among(some))
}

fn sum(old_name: &str, was: &Counted, now: &Counted) -> Option<String> {
    (now.is_added && are_same_words(&was.measures, &now.measures)).then_some(())?;
    let (first, second) = (was.number()?, now.number()?);
    Some(old_name.replacen(&first.to_string(), &first.checked_add(second)?.to_string(), 1))
}
