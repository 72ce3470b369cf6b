//! What a new statement means for an earlier one, going by their words alone. It does no I/O.

mod attribute;
mod habit;
mod place;
#[cfg(test)]
mod tests;

use words::Words;

pub(crate) use self::{habit::rival_words, place::of_move};
use super::household::Dependant;
use crate::{
    clauses,
    gist::{Class, Gist, Likeness, Term},
    lexicon::{ADDING_ONE, CHANGED, CHILDREN, JOINING},
};

/// Of so many digits, a figure is a phone number or a reference, however it is grouped.
const LONG_NUMBER: usize = 7;

/// The weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Bearing {
    None,
    /// It may as well be an addition, so the person is asked.
    MayReplace,
    Contradicts,
    Repeats,
}

/// A text that is read once, to be compared with many.
pub(crate) struct Said<'a> {
    clauses: Vec<Gist<'a>>,
    /// "Now", "changed".
    is_change: bool,
    /// "Also", "another".
    is_addition: bool,
}

impl<'a> Said<'a> {
    pub(crate) fn of(text: &'a str, people: &[Dependant]) -> Self {
        let words = Words::of(text);
        // A colon parts a name from its value, and no clause from the next.
        let clauses = match text.contains(": ") && !text.contains(',') {
            true => vec![text],
            false => clauses::of(text).into_iter().map(|clause| clause.text).collect(),
        };
        let mut clauses =
            Vec::from_iter(clauses.into_iter().map(|one| Gist::of(one).among(people)));
        clauses.retain(|clause| clause.telling().any(|term| !term.is(CHANGED)));
        Self { clauses, is_change: words.contain(CHANGED), is_addition: words.contain(ADDING_ONE) }
    }

    pub(crate) fn bearing_on(&self, old: &Said) -> Bearing {
        let pairs =
            self.clauses.iter().flat_map(|new| old.clauses.iter().map(move |old| (new, old)));
        let each = pairs.map(|(new, old)| match habit::bearing(new, old, self.is_change) {
            Bearing::None if !self.is_addition => attribute::bearing(new, old, self.is_change),
            bearing => bearing,
        });
        match each.max().unwrap_or(Bearing::None) {
            Bearing::Repeats if self.clauses.len() + old.clauses.len() > 2 => Bearing::None,
            // The rest of it may still hold.
            Bearing::Contradicts if old.says_several_things() => Bearing::MayReplace,
            bearing => bearing,
        }
    }

    /// Whether it goes against a `stance` that need be no sentence: "vegetarian", «без свинины».
    pub(crate) fn defies(&self, stance: &str) -> bool {
        let stance = Said::of(stance, &[]);
        self.clauses.iter().any(|own| stance.clauses.iter().any(|other| habit::defies(own, other)))
    }

    fn says_several_things(&self) -> bool {
        self.clauses.len() > 1 || self.clauses.iter().any(|clause| clause.words.contain(JOINING))
    }

    /// Whether it has an "I" or a "mum", which mean someone else in another's mouth.
    pub(super) fn depends_on_speaker(&self) -> bool {
        let is_relative = |term: &Term| term.class == Class::Kin && !term.is(CHILDREN);
        self.clauses
            .iter()
            .any(|clause| clause.is_of_speaker() || clause.telling().any(is_relative))
    }

    /// Whether it names a relation or another person.
    pub(crate) fn names_someone(&self) -> bool {
        self.clauses.iter().any(|clause| clause.telling().any(Term::is_person))
    }
}

/// The figures of a text in order and with their signs, by which "1/2" is not "1-2".
pub(super) fn figures(text: &str) -> String {
    let terms = Gist::of(text).terms.into_iter().filter(|term| term.class == Class::Figure);
    let figures = Vec::from_iter(terms.map(|term| term.text)).join(" ");
    match figures.bytes().filter(u8::is_ascii_digit).count() >= LONG_NUMBER {
        true => figures.replace([' ', '-', '(', ')'], ""),
        false => figures,
    }
}

/// Those of the `terms` that are not among the `others`, in words at least so `near`.
fn beyond<'a>(terms: &[&'a Term], others: &[&Term], near: Likeness) -> Vec<&'a Term> {
    let is_among = |term: &Term| others.iter().any(|other| term.likeness(other) >= Some(near));
    terms.iter().copied().filter(|term| !is_among(term)).collect()
}

fn are_same(one: &[&Term], other: &[&Term], near: Likeness) -> bool {
    beyond(one, other, near).is_empty() && beyond(other, one, near).is_empty()
}
