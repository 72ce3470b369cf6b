//! What a new statement means for an earlier one, going by their words alone. It does no I/O.

mod attribute;
mod habit;
mod place;
#[cfg(test)]
mod tests;

use words::{Phrases, Words};

use self::{attribute::Reading, habit::Habit};
pub(crate) use self::{habit::rival_words, place::of_move};
use super::household::Dependant;
use crate::{
    clauses::{self, Mood},
    gist::{Class, Gist, Likeness, Term},
    lexicon::{
        ADDING_ONE, CHANGED, CHILDREN, HE, HEDGES, JOINING, NEGATION, ON_REFLECTION, OWN_WORDS,
        SHE, THEY, UNSURE, US, VITAL,
    },
};

/// Of so many digits, a figure is a phone number or a reference, however it is grouped.
const LONG_NUMBER: usize = 7;

/// A text of more clauses is a document, which replaces nothing and which nothing replaces.
const MAX_CLAUSES: usize = 12;
const THIRD_PERSONS: [Phrases; 3] = [HE, SHE, THEY];

/// The weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Bearing {
    None,
    /// It may as well be an addition, so the person is asked.
    MayReplace,
    /// It leaves out what it is about, as "Mia is a size 13 now" does, and the old one may be that.
    ReplacesIfAlone,
    Contradicts,
    Repeats,
}

impl Bearing {
    /// Decides each `ReplacesIfAlone` among those of one statement on `all` the known, oldest first.
    /// If several fit, the person is asked about the latest.
    pub(super) fn settle(all: &mut [Self]) {
        let count = |wanted: Self| all.iter().filter(|one| **one == wanted).count();
        let mut verdict = match (count(Self::Contradicts), count(Self::ReplacesIfAlone)) {
            (0, 1) => Self::Contradicts,
            (0, _) => Self::MayReplace,
            _ => Self::None,
        };
        for one in all.iter_mut().rev().filter(|one| **one == Self::ReplacesIfAlone) {
            *one = std::mem::replace(&mut verdict, Self::None);
        }
    }
}

/// A text that is read once, to be compared with many.
pub(crate) struct Said<'a> {
    clauses: Vec<Clause<'a>>,
    /// "Now", "changed".
    is_change: bool,
    /// "Also", "another".
    is_addition: bool,
}

struct Clause<'a> {
    gist: Gist<'a>,
    /// It neither asks, orders nor supposes.
    is_stated: bool,
    /// It is hedged or has a condition, or it doesn't say whom it is about.
    is_doubtful: bool,
    /// Which of `THIRD_PERSONS` it has.
    pronouns: [bool; 3],
}

/// A stated clause in both ways that it can be compared.
struct Compared<'a> {
    clause: &'a Clause<'a>,
    habit: Option<Habit<'a>>,
    reading: Option<Reading<'a>>,
}

impl Compared<'_> {
    fn bearing_on(&self, old: &Self, said: &Said) -> Bearing {
        if self.clause.pronouns != old.clause.pronouns {
            return Bearing::None;
        }
        let habits = self.habit.as_ref().zip(old.habit.as_ref());
        let readings = self.reading.as_ref().zip(old.reading.as_ref());
        let of_habit = habits.map(|(new, old)| habit::bearing(new, old, said.is_change));
        let bearing = match (of_habit.unwrap_or(Bearing::None), readings) {
            _ if denies_a_condition(&self.clause.gist, &old.clause.gist) => Bearing::Contradicts,
            (Bearing::None, Some((one, other))) if !said.is_addition => {
                let is_whose_alike = is_whose_alike(&self.clause.gist, &old.clause.gist);
                attribute::bearing(one, other, said.is_change, is_whose_alike)
            }
            (bearing, _) => bearing,
        };
        match (bearing, self.clause.is_doubtful || old.clause.is_doubtful) {
            (Bearing::Contradicts | Bearing::ReplacesIfAlone, true) => Bearing::MayReplace,
            (Bearing::Repeats, true) => Bearing::None,
            _ => bearing,
        }
    }
}

/// Whether just one of the two denies an allergy or an illness, which both name in the same words.
fn denies_a_condition(one: &Gist, other: &Gist) -> bool {
    fn subject<'a>(gist: &'a Gist) -> Vec<&'a Term> {
        let asides = [NEGATION, CHANGED, ADDING_ONE, ON_REFLECTION];
        gist.telling().filter(|term| !asides.into_iter().any(|words| term.is(words))).collect()
    }
    one.words.contain(VITAL)
        && one.words.contain(NEGATION) != other.words.contain(NEGATION)
        && one.is_of_speaker() == other.is_of_speaker()
        && are_same(&subject(one), &subject(other), Likeness::Same)
}

/// "My PIN" may not be "our PIN".
fn is_whose_alike(one: &Gist, other: &Gist) -> bool {
    let differ = |mine: &Gist, ours: &Gist| mine.words.contain(OWN_WORDS) && ours.words.contain(US);
    !differ(one, other) && !differ(other, one)
}

impl<'a> Said<'a> {
    pub(crate) fn of(text: &'a str, people: &[Dependant]) -> Self {
        let words = Words::of(text);
        let all = clauses::of(text);
        let is_unsure = words.contain(HEDGES)
            || words.contain(UNSURE)
            || all.iter().any(|clause| clause.mood == Mood::Supposed);
        // A colon parts a name from its value, and no clause from the next.
        let parts = match text.contains(": ") && !text.contains(',') {
            true => vec![(text, all.iter().all(|clause| clause.mood == Mood::Stated))],
            false => all.iter().map(|clause| (clause.text, clause.mood == Mood::Stated)).collect(),
        };
        let gists =
            parts.into_iter().map(|(one, is_stated)| (Gist::of(one).among(people), is_stated));
        let gists = Vec::from_iter(gists);
        let has_person = |gist: &Gist| gist.telling().any(Term::is_person);
        let is_of_another = THIRD_PERSONS.into_iter().any(|pronouns| words.contain(pronouns))
            || gists.iter().any(|(gist, _)| has_person(gist));
        let mut clauses = Vec::from_iter(gists.into_iter().map(|(gist, is_stated)| {
            let pronouns = THIRD_PERSONS.map(|pronouns| gist.words.contain(pronouns));
            let is_speakers = gist.is_of_speaker() && !pronouns.contains(&true);
            let is_doubtful = is_unsure || is_of_another && !has_person(&gist) && !is_speakers;
            Clause { gist, is_stated, is_doubtful, pronouns }
        }));
        clauses.retain(|clause| clause.gist.telling().any(|term| !term.is(CHANGED)));
        Self { clauses, is_change: words.contain(CHANGED), is_addition: words.contain(ADDING_ONE) }
    }

    fn gists(&self) -> impl Iterator<Item = &Gist<'a>> {
        self.clauses.iter().map(|clause| &clause.gist)
    }

    fn stated(&self) -> impl Iterator<Item = &Clause<'a>> {
        self.clauses.iter().filter(|clause| clause.is_stated && self.clauses.len() <= MAX_CLAUSES)
    }

    fn compared(&self, is_change: bool) -> Vec<Compared<'_>> {
        Vec::from_iter(self.stated().map(|clause| Compared {
            clause,
            habit: Habit::of(&clause.gist),
            reading: Reading::of(&clause.gist, is_change),
        }))
    }

    pub(crate) fn bearing_on(&self, old: &Said) -> Bearing {
        let (own, theirs) = (self.compared(self.is_change), old.compared(false));
        let each = own.iter().flat_map(|new| theirs.iter().map(|old| new.bearing_on(old, self)));
        match each.max().unwrap_or(Bearing::None) {
            Bearing::Repeats if self.clauses.len() + old.clauses.len() > 2 => Bearing::None,
            // The rest of it may still hold.
            Bearing::Contradicts | Bearing::ReplacesIfAlone if old.says_several_things() => {
                Bearing::MayReplace
            }
            bearing => bearing,
        }
    }

    /// Whether it goes against a `stance` that need be no sentence: "vegetarian", «без свинины».
    pub(crate) fn defies(&self, stance: &str) -> bool {
        let stance = Said::of(stance, &[]);
        let stances = stance.gists().take(MAX_CLAUSES).filter_map(Habit::whatever_its_verb);
        let stances = Vec::from_iter(stances);
        let sure = self.stated().filter(|clause| !clause.is_doubtful);
        sure.filter_map(|clause| Habit::of(&clause.gist))
            .any(|own| stances.iter().any(|other| habit::defies(&own, other)))
    }

    fn says_several_things(&self) -> bool {
        self.clauses.len() > 1 || self.gists().any(|clause| clause.words.contain(JOINING))
    }

    /// Whether it has an "I" or a "mum", which mean someone else in another's mouth.
    pub(super) fn depends_on_speaker(&self) -> bool {
        let is_relative = |term: &Term| term.class == Class::Kin && !term.is(CHILDREN);
        self.gists().any(|clause| clause.is_of_speaker() || clause.telling().any(is_relative))
    }

    /// Whether it names a relation or another person.
    pub(crate) fn names_someone(&self) -> bool {
        self.gists().any(|clause| clause.telling().any(Term::is_person))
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
