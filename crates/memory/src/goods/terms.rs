//! An entry as a row of terms: goods, qualities, amounts and other words.

use std::{collections::HashSet, ops::Range, sync::LazyLock};

use super::Aisle;
use crate::facts::sharing::{
    forms::{self, Word},
    grammar::{first_stems, opening_phrases},
};

/// A longer text is prose, and nothing in it is looked up.
const MAX_PIECES: usize = 40;

const NOMINATIVE_ADJECTIVE_ENDINGS: [&str; 9] =
    ["ый", "ий", "ой", "ая", "яя", "ое", "ее", "ые", "ие"];
/// No noun has these.
const ADJECTIVE_ENDINGS: [&str; 8] = ["ого", "его", "ую", "ый", "ая", "ое", "ые", "ых"];

const AISLES: [(&str, Aisle); 11] = [
    ("produce", Aisle::Produce),
    ("bakery", Aisle::Bakery),
    ("dairy", Aisle::Dairy),
    ("meat_and_fish", Aisle::MeatAndFish),
    ("frozen", Aisle::Frozen),
    ("cupboard", Aisle::Cupboard),
    ("snacks_and_drinks", Aisle::SnacksAndDrinks),
    ("household", Aisle::Household),
    ("toiletries", Aisle::Toiletries),
    ("children_and_pets", Aisle::ChildrenAndPets),
    ("other_goods", Aisle::Other),
];
const OTHER_LISTS: [(&str, Kind); 5] = [
    ("number_word", Kind::Number),
    ("quality", Kind::Quality),
    ("measure", Kind::Measure),
    ("amount_word", Kind::AmountWord),
    ("goods_link", Kind::Link),
];

/// Of the first words of all those lists, so that most other words cost one look-up.
static STEMS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let lists = AISLES.map(|(list, _)| list).into_iter().chain(OTHER_LISTS.map(|(list, _)| list));
    lists.flat_map(first_stems).collect()
});

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Goods(Aisle),
    Quality,
    Number,
    /// "2%", which tells one milk from another.
    Percentage,
    Measure,
    /// "A", "of", «немного».
    AmountWord,
    /// "For", «без».
    Link,
    Unknown,
}

pub(super) struct Term {
    pub(super) kind: Kind,
    pub(super) words: Range<usize>,
    /// As the lexicon gives it; empty for digits or an unknown word.
    pub(super) listed: &'static str,
}

pub(super) struct Text<'a> {
    /// What stands between spaces, as typed. "500g" is one piece of two words.
    pub(super) pieces: Vec<&'a str>,
    pub(super) words: Vec<Word>,
    /// For each word.
    pub(super) piece_of: Vec<usize>,
    pub(super) terms: Vec<Term>,
}

impl Term {
    pub(super) fn aisle(&self) -> Option<Aisle> {
        match self.kind {
            Kind::Goods(aisle) => Some(aisle),
            _ => None,
        }
    }

    pub(super) fn is_amount(&self) -> bool {
        matches!(self.kind, Kind::Number | Kind::Measure | Kind::AmountWord)
    }
}

impl<'a> Text<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        let pieces = Vec::from_iter(text.split_whitespace());
        let numbered = pieces.iter().enumerate();
        let (words, piece_of) = numbered
            .flat_map(|(at, piece)| forms::words(piece).into_iter().map(move |word| (word, at)))
            .unzip();
        let mut text = Self { pieces, words, piece_of, terms: Vec::new() };
        let mut at = 0;
        while at < text.words.len() {
            let term = text.term_at(at);
            at = term.words.end;
            text.terms.push(term);
        }
        text
    }

    /// Whether it names goods, and its only unknown words come after a link: «корм для попугая».
    pub(super) fn is_all_goods(&self) -> bool {
        let (mut has_goods, mut is_linked) = (false, false);
        for term in &self.terms {
            match term.kind {
                Kind::Link if !has_goods => return false,
                Kind::Unknown if !is_linked => return false,
                // «Котлеты в холодильнике» says where they are.
                Kind::Link => {
                    is_linked =
                        opening_phrases("place_link", &self.words[term.words.clone()]).is_empty()
                }
                Kind::Goods(_) | Kind::Unknown => (has_goods, is_linked) = (true, false),
                _ => {}
            }
        }
        has_goods
    }

    /// The longest phrase counts, and then the one spelled most like the word: «печенье» is no «печень».
    fn term_at(&self, at: usize) -> Term {
        let (rest, word) = (&self.words[at..], &self.words[at]);
        let alone = |kind| Term { kind, words: at..at + 1, listed: "" };
        if word.is_number() {
            let is_percentage = self.pieces[self.piece_of[at]].contains('%');
            return alone(if is_percentage { Kind::Percentage } else { Kind::Number });
        }
        if self.pieces.len() > MAX_PIECES || !word.stems.iter().any(|stem| STEMS.contains(&**stem))
        {
            return alone(Kind::Unknown);
        }
        // "A loaf of bread" names one thing.
        let measures = || !opening_phrases("amount_word", &rest[1..]).is_empty();
        let lists = AISLES.into_iter().map(|(list, aisle)| (list, Kind::Goods(aisle)));
        let found = lists.chain(OTHER_LISTS).flat_map(|(list, kind)| {
            opening_phrases(list, rest).into_iter().map(move |listed| (kind, listed))
        });
        // «Зелёного» has the stem of «зелень», but no noun has its ending.
        let is_attribute = word.text.chars().count() > 3
            && ADJECTIVE_ENDINGS.iter().any(|end| word.text.ends_with(end));
        let found = found.filter(|(_, listed)| {
            let first = listed.split(' ').next().unwrap_or(listed);
            match is_adjective(first) {
                // «Бананов» is the stem of «банановый», and no form of it.
                true => first.strip_prefix(&word.text).is_none_or(|end| end.chars().count() < 2),
                false => !is_attribute || first.starts_with('='),
            }
        });
        let best = found.max_by_key(|(kind, listed)| {
            let spelled = listed.trim_start_matches('=');
            let shared = spelled.chars().zip(word.text.chars()).take_while(|(a, b)| a == b).count();
            let rank = match kind {
                Kind::Measure if measures() => 2,
                Kind::Goods(_) => 1,
                _ => 0,
            };
            (listed.split(' ').count(), spelled == word.text, shared, rank)
        });
        match best {
            Some((kind, listed)) => {
                Term { kind, words: at..at + listed.split(' ').count(), listed }
            }
            None => alone(Kind::Unknown),
        }
    }
}

/// In the nominative, by its ending. «Чая» is too short to be one.
pub(super) fn is_adjective(word: &str) -> bool {
    word.chars().count() > 3 && NOMINATIVE_ADJECTIVE_ENDINGS.iter().any(|end| word.ends_with(end))
}
