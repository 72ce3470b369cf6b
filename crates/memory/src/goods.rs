//! What the lexicon knows of everyday goods. It does no I/O.
//!
//! The words are those of the sharing policy, in `facts/sharing/goods.*.txt`.

mod amounts;
mod nominative;
mod runs;
mod terms;
#[cfg(test)]
mod tests;

use self::terms::{Kind, Text};
pub use self::{amounts::merged, nominative::nominative, runs::parted};
use crate::facts::sharing::grammar::finds;

/// In the order of a walk through a shop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aisle {
    Produce,
    Bakery,
    Dairy,
    MeatAndFish,
    Frozen,
    Cupboard,
    SnacksAndDrinks,
    Household,
    Toiletries,
    ChildrenAndPets,
    Other,
}

/// Where an entry is found in a shop. "Chicken stock" goes by its last noun, «филе трески» by its first.
pub fn aisle(entry: &str) -> Aisle {
    let text = Text::of(without_note(entry).0);
    let named = text.terms.iter().take_while(|term| term.kind != Kind::Link);
    let mut aisles = named.filter_map(|term| term.aisle());
    let is_english = text.words.iter().all(|word| word.text.is_ascii());
    match if is_english { aisles.last() } else { aisles.next() } {
        _ if finds("kept_frozen", &text.words) => Aisle::Frozen,
        Some(Aisle::Produce | Aisle::MeatAndFish | Aisle::Frozen)
            if finds("kept_dry", &text.words) =>
        {
            Aisle::Cupboard
        }
        aisle => aisle.unwrap_or(Aisle::Other),
    }
}

/// Whether an entry names goods that the lexicon has, with only an amount, a quality, a purpose or
/// a note beside them.
pub fn is_known(entry: &str) -> bool {
    Text::of(without_note(entry).0).is_all_goods()
}

/// Whether any of the words name goods.
pub fn are_named_in(text: &str) -> bool {
    Text::of(text).terms.iter().any(|term| term.aisle().is_some())
}

/// Whether the text opens with a name of goods that is `min_words` long or longer: "mac and cheese".
pub fn opens_with_name(text: &str, min_words: usize) -> bool {
    let text = Text::of(text);
    text.terms.first().is_some_and(|term| term.aisle().is_some() && term.words.len() >= min_words)
}

/// An entry's name, and its note with the brackets.
fn without_note(entry: &str) -> (&str, &str) {
    let (name, note) = entry.split_at(entry.find('(').filter(|at| *at > 0).unwrap_or(entry.len()));
    (name.trim(), note.trim())
}
