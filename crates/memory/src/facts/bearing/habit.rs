//! Tastes and diets: "I love coffee" is "I'm a big fan of coffee", and "I eat fish again" ends "I'm vegetarian".

use words::{Phrases, Words};

use super::{Bearing, are_same, beyond};
use crate::{
    clauses::Turns,
    facts::household::Kin,
    gist::{Class, Gist, Likeness, Term},
    lexicon::{
        ALCOHOL, ANY_CHILD, AVERSIONS, CHANGED, CONSUMING, DAIRY, DEGREE, DISLIKING, EMPTY_WORDS,
        FISH, FORMERLY, LIKING, MEAT, NEGATION, NO_ALCOHOL, NO_DAIRY, NO_FISH, NO_MEAT, NO_SUBJECT,
        OWN_HABITS, STARTING, VITAL, WITHOUT,
    },
};

/// The diets that rule something out, and the words for it.
const DIETS: [(Phrases, Phrases); 4] =
    [(NO_MEAT, MEAT), (NO_FISH, FISH), (NO_DAIRY, DAIRY), (NO_ALCOHOL, ALCOHOL)];

pub(super) struct Habit<'a> {
    gist: &'a Gist<'a>,
    people: Vec<&'a Term>,
    objects: Vec<&'a Term>,
    is_taste: bool,
    is_for: bool,
}

pub(super) fn bearing(new: &Habit, old: &Habit, is_change: bool) -> Bearing {
    if !are_same(&new.people, &old.people, Likeness::Same) || new.people.len() > 1 {
        return Bearing::None;
    }
    // In order, since "tea more than coffee" has the words of its opposite.
    let is_same = |(one, other): (&&Term, &&Term)| one.likeness(other) == Some(Likeness::Same);
    let is_of_one_thing = !new.objects.is_empty()
        && new.objects.len() == old.objects.len()
        && new.objects.iter().zip(&old.objects).all(is_same);
    let is_as_firm = new.is_taste == old.is_taste;
    match () {
        () if is_of_one_thing && is_as_firm && new.is_for == old.is_for => Bearing::Repeats,
        () if is_of_one_thing && is_as_firm => Bearing::Contradicts,
        () if !(new.breaks(old) || old.breaks(new)) => Bearing::None,
        // One may love bacon and do without it.
        () if is_change && is_as_firm => Bearing::Contradicts,
        () if is_as_firm => Bearing::MayReplace,
        () => Bearing::None,
    }
}

/// Whether a fact goes against a stance, whose verb may go unsaid.
pub(super) fn defies(fact: &Habit, stance: &Habit) -> bool {
    let is_of_it = !fact.objects.is_empty()
        && beyond(&fact.objects, &stance.objects, Likeness::Same).is_empty();
    let is_opposed = is_of_it && fact.is_for != stance.is_for
        || !fact.is_taste && (fact.breaks(stance) || stance.breaks(fact));
    fact.people.is_empty() && stance.people.is_empty() && is_opposed
}

/// Words by which to find the statements that `text` may bear on without sharing a word with them.
pub(crate) fn rival_words(text: &str) -> String {
    let words = Words::of(text);
    let touched =
        DIETS.into_iter().filter(|(diets, food)| words.contain(*diets) || words.contain(*food));
    let all = touched.flat_map(|(diets, food)| diets.each().chain(food.each()));
    Vec::from_iter(all.map(|word| word.trim_end_matches('*'))).join(" ")
}

/// The words that make a clause one about a habit.
fn verbs() -> impl Iterator<Item = Phrases> {
    [LIKING, DISLIKING, CONSUMING].into_iter().chain(DIETS.map(|(diets, _)| diets))
}

impl<'a> Habit<'a> {
    pub(super) fn of(gist: &'a Gist) -> Option<Self> {
        let is_habit = verbs().any(|words| gist.words.contain(words)) && !gist.words.contain(VITAL);
        is_habit.then(|| Self::whatever_its_verb(gist))?.filter(|habit| !habit.may_be_anothers())
    }

    /// Whether a word that nothing explains stands before the verb: "my boss eats meat", though not «мясо я ем».
    fn may_be_anothers(&self) -> bool {
        let terms = &self.gist.terms;
        let has = |term: &Term, words: Phrases| term.text.split(' ').any(|word| words.is(word));
        let verb = terms.iter().position(|term| verbs().any(|words| has(term, words)));
        // "Can't stand" is two terms.
        let verb = verb.or_else(|| terms.iter().position(|term| has(term, DEGREE))).unwrap_or(0);
        let is_object = |term: &Term| self.objects.iter().any(|one| std::ptr::eq(*one, term));
        !self.gist.words.contain(OWN_HABITS)
            && terms[..verb].iter().any(|term| is_object(term) && !term.is(STARTING))
    }

    pub(super) fn whatever_its_verb(gist: &'a Gist) -> Option<Self> {
        let is_taste = gist.words.contain(LIKING) || gist.words.contain(DISLIKING);
        let marks = [
            LIKING, DISLIKING, AVERSIONS, DEGREE, CHANGED, NEGATION, FORMERLY, WITHOUT, NO_SUBJECT,
        ];
        let is_mark =
            |word: &str| !CONSUMING.is(word) && marks.into_iter().any(|words| words.is(word));
        let telling = gist.telling().filter(|term| {
            !is_mark(&term.text)
                && !term.text.split(' ').all(|word| {
                    is_mark(word)
                        || EMPTY_WORDS.is(word)
                        || term.text.contains(' ') && CONSUMING.is(word)
                })
        });
        // "The cat eats fish", though not "I love the cat".
        let is_pet = |term: &Term| Kin::of_word(&term.text).is_some() && !gist.is_of_speaker();
        let (people, rest): (Vec<_>, Vec<_>) =
            telling.partition(|term| term.is_person() || term.is(ANY_CHILD) || is_pet(term));
        let (verbs, objects): (Vec<_>, Vec<_>) =
            rest.into_iter().partition(|term| term.is(CONSUMING));
        if objects.iter().any(|term| term.class == Class::Figure) {
            return None;
        }
        // "I don't smoke".
        let objects = if objects.is_empty() { verbs } else { objects };
        Some(Self { gist, people, objects, is_taste, is_for: !Turns::of(gist.text).is_against() })
    }

    /// Whether it has something that the other's diet rules out.
    fn breaks(&self, other: &Self) -> bool {
        let is_a_diet = DIETS.into_iter().any(|(diets, _)| self.gist.words.contain(diets));
        let takes = |diets, food| match is_a_diet {
            // A pescatarian is no longer a vegetarian.
            true => {
                !self.gist.words.contain(diets)
                    && self.gist.words.contain(NO_MEAT)
                    && other.gist.words.contain(NO_MEAT)
            }
            false => self.gist.words.contain(food),
        };
        self.is_for
            && other.is_for
            && DIETS
                .into_iter()
                .any(|(diets, food)| other.gist.words.contain(diets) && takes(diets, food))
    }
}
