//! When a statement may answer though it lacks a word of the question.
//!
//! A lacking word is either another way to say something that the statement has, or the very thing
//! that makes the question about something else. Each rule here is a sign of the first.

use super::{
    pairing::{Asked, Pairing, is_thing},
    question::{is_aspect, is_plain_word, shapes},
};
use crate::{
    gist::{Class, Likeness, Shape, Term},
    lexicon::{CHANGED, CONSUMING, HELD_BY, INSIDE, IS_CALLED, NARROWING, SIZE, UNITS},
};

impl Pairing<'_> {
    /// For a noun or an adjective, the `n`th telling term. One that `is_in_use` by some other
    /// statement is no slip and no flourish.
    pub(super) fn can_do_without(&self, n: usize, is_in_use: bool) -> bool {
        let lacking @ Asked { term, .. } = self.asked[n];
        if term.is_proper || term.class == Class::Figure || self.things() == 0 {
            return false;
        }
        if self.unasked.iter().any(|other| other.is_sibling_of(term)) && !self.is_aside(lacking) {
            return false;
        }
        self.is_aside(lacking)
            || self.is_bare_value()
            // "Can Nico eat eggs?"
            || term.is(CONSUMING) && self.people() > 0 && !self.asked.iter().any(|one| is_aspect(one.term))
            || term.is_role() && self.shows_who_does_it()
            || !is_in_use && !term.is_role() && self.question.asks_which(lacking.at) && self.has_unknown_kind()
            || !term.is(NARROWING) && (self.only_describes(n) || !is_in_use && self.is_beside_the_point(n))
            || !term.is_known() && self.is_flourish(lacking, is_in_use)
    }

    /// "A pipe burst, where is the stopcock?"
    pub(super) fn is_aside(&self, lacking: Asked) -> bool {
        let is_asked_about = |one: &Asked| {
            one.likeness.is_some()
                && !self.question.is_aside(one.at)
                && is_thing(one.term)
                && !is_aspect(one.term)
        };
        self.question.is_aside(lacking.at) && self.asked.iter().any(is_asked_about)
    }

    /// "Mia is a size 13" doesn't say of what, and so may be of anything.
    fn is_bare_value(&self) -> bool {
        let is_bare = |term: &Term| {
            matches!(term.class, Class::Empty | Class::Figure)
                || term.class == Class::Light && !term.is_known()
                || term.is_person()
                || term.is(CHANGED)
                || term.is(SIZE)
        };
        self.people() == 1
            && self.found().any(|term| term.is(SIZE))
            && self.said().iter().all(is_bare)
            && !self.unasked.iter().any(|term| term.is_person())
    }

    /// "Mia does piano with Helen" names the piano teacher.
    fn shows_who_does_it(&self) -> bool {
        let only_asks_who = |one: &Asked| {
            !is_aspect(one.term) || shapes(one.term).any(|shape| shape == Shape::Name)
        };
        self.names_someone()
            && self.asked.iter().all(only_asks_who)
            && !self
                .unasked
                .iter()
                .any(|term| term.is_role() && term.class != Class::Kin && !term.has_capital)
    }

    /// "The remote takes a CR2032" tells which battery, as no word of it is known to be anything else.
    fn has_unknown_kind(&self) -> bool {
        let is_something_else = |term: &&Term| {
            term.is_known() && !matches!(term.class, Class::Light | Class::Kin) && !term.is(UNITS)
        };
        self.is_subject_covered()
            && !self.unasked.iter().any(is_something_else)
            && !self.has(Shape::Time)
            && !self.said().iter().any(|term| term.is(INSIDE) && term.text.is_ascii())
            && self.unasked.iter().any(|term| !term.is_person() && term.class != Class::Light)
    }

    /// "The school bus" for "the bus", if the statement doesn't say that it is some other bus.
    fn only_describes(&self, n: usize) -> bool {
        let Asked { term, at, .. } = self.asked[n];
        let described = self.asked.get(n + 1).filter(|next| {
            next.at == at + 1
                && (term.text.is_ascii() || term.is_adjective())
                && !next.term.follows_stop
        });
        let Some(&Asked { term: noun, found_at: Some(place), likeness, .. }) = described else {
            return false;
        };
        let before = place.checked_sub(1).filter(|before| !self.is_asked[*before]);
        let has_its_own = before.map(|before| &self.said()[before]).is_some_and(|word| {
            matches!(word.class, Class::Other | Class::Verb)
                && (word.text.is_ascii() || word.is_adjective())
        });
        // In "the locker code" it is the locker that is asked about.
        is_thing(noun)
            && !is_aspect(noun)
            && !has_its_own
            && place < self.value
            && (likeness == Some(Likeness::Same) || self.things() + self.people() > 1)
    }

    /// The question has the statement's whole subject and asks for its value, and the word neither
    /// belongs to that subject nor owns it, as in "the boiler's manual" and «чехол от гитары».
    fn is_beside_the_point(&self, n: usize) -> bool {
        let is_matter =
            |one: &&Asked| one.likeness.is_some() && is_thing(one.term) && !is_aspect(one.term);
        let (lacking, own) = (self.asked[n].at, &self.question.gist.terms);
        let is_apart = |one: &Asked| {
            let between = &own[one.at.min(lacking) + 1..one.at.max(lacking)];
            between.iter().any(|term| term.class != Class::Empty)
        };
        let mut matters = self.asked.iter().filter(is_matter);
        self.unasked_subject.is_empty()
            && matters.clone().any(|one| one.found_at < Some(self.value))
            && matters.all(is_apart)
            && self.asked.iter().any(|one| is_aspect(one.term))
            && !self.asked[n].term.is_role()
    }

    /// For a word that the thesaurus doesn't have.
    fn is_flourish(&self, lacking: Asked, is_in_use: bool) -> bool {
        let has_subject =
            self.found().any(|term| !is_aspect(term) && !term.is_person() && !term.is_proper);
        if !has_subject && self.unasked.iter().any(|term| is_plain_word(term)) {
            return false;
        }
        let has_enough = self.things() + self.people() > 1
            || self.question.is_aside(lacking.at) && self.asks_for(Shape::Phone);
        !is_in_use && has_enough
            || self.is_subject_covered()
                && has_subject
                && !self.asks_for(Shape::Place)
                && self.asked.iter().any(|one| is_aspect(one.term))
    }

    fn is_subject_covered(&self) -> bool {
        self.unasked_subject.iter().all(|term| term.is_person() && !term.is_owner)
    }

    /// For a verb. "When did we buy the boiler?" is not answered by when it is serviced, nor "who
    /// fitted it?" by its make.
    pub(super) fn can_do_without_verb(&self, lacking: Asked) -> bool {
        if self.question.is_aside(lacking.at) {
            return true;
        }
        let asks_only = |shape: Shape| {
            self.asks_for(shape)
                && self.things() == 1
                && self.asked.iter().all(|one| !is_aspect(one.term) || one.term.is_question_word())
        };
        let is_deed = |term: &&Term| {
            term.class == Class::Verb
                || term.is_known()
                    && !term.has_capital
                    && !term.is(UNITS)
                    && term.class != Class::Light
        };
        if asks_only(Shape::Time) && lacking.term.is_known() {
            return !self.is_about_something_else() && !self.unasked.iter().any(is_deed);
        }
        if asks_only(Shape::Name)
            && (lacking.term.class == Class::Verb || lacking.term.is_listed_verb())
            && !self.question.gist.words.contain(IS_CALLED)
        {
            let is_by_someone = self.said().iter().enumerate().any(|(at, term)| {
                let is_doer =
                    term.is_role() || term.is_person() && (at == 0 || at > self.first_asked());
                is_doer && !term.is_owner
                    || term.class == Class::Verb
                    || term.is(HELD_BY) && term.text.is_ascii()
            });
            return is_by_someone && !self.is_about_something_else();
        }
        true
    }

    /// For a person, the `n`th telling term. Of "Auntie Meena" and «бабушка Валя», either word will do.
    pub(super) fn is_named_otherwise(&self, n: usize) -> bool {
        let is_pair = |kin: usize| match self.asked.get(kin..kin + 2) {
            Some([kin, name]) => {
                (kin.term.class, name.term.class) == (Class::Kin, Class::Name)
                    && !(kin.term.is_owner && kin.term.text.is_ascii())
                    // «Маму Вари» is not Варя.
                    && (name.likeness.is_some() && !self.question.gist.words.contain(IS_CALLED)
                        || kin.likeness.is_some()
                            && self.unasked.iter().all(|term| term.class != Class::Name))
            }
            _ => false,
        };
        is_pair(n) || n > 0 && is_pair(n - 1)
    }
}
