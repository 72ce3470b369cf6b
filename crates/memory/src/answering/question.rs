//! A question, read for what it asks about and what it asks for.

use std::ops::Range;

use crate::{
    facts::household::Dependant,
    gist::{Class, Gist, Shape, Term, thesaurus::Role},
    lexicon::{
        ANY_NUMBER, ASKS_WHAT_WAS_BEFORE, ASKS_WHAT_WAS_SAID, BEFORE_ALONE, LINKS, OLD,
        OPENS_ASKING, RINGING, UNITS, WAS, WHICH,
    },
};

pub(super) struct Question<'a> {
    pub(super) gist: Gist<'a>,
    /// The asker's name.
    pub(super) asker: &'a str,
    /// "What was the code before?"
    pub(super) is_of_past: bool,
    /// The terms that ask. The rest are an aside: "a pipe burst, where is the stopcock?"
    asking: Range<usize>,
    /// For each term that is a phrase, its words one by one.
    pub(super) parts: Vec<Vec<Term>>,
}

impl<'a> Question<'a> {
    pub(super) fn read(text: &'a str, asker: &'a str, people: &[Dependant]) -> Self {
        let mut gist = Gist::of(text).among(people);
        let is_of_past = gist.words.contain(ASKS_WHAT_WAS_BEFORE)
            || gist.terms.last().is_some_and(|last| last.is(BEFORE_ALONE))
            || gist.words.contain(WAS) && gist.terms.iter().any(|term| term.is(OLD));
        let last = gist.terms.len().saturating_sub(1);
        for (at, term) in gist.terms.iter_mut().enumerate() {
            if is_of_past
                && [ASKS_WHAT_WAS_BEFORE, BEFORE_ALONE, OLD].into_iter().any(|words| term.is(words))
            {
                term.class = Class::Empty;
            } else if at == last && at > 0 && term.is(ANY_NUMBER) {
                // "Account no".
                term.class = Class::Other;
            }
        }
        let terms = &gist.terms;
        let opener = terms.iter().position(|term| term.is(OPENS_ASKING) || term.is_question_word());
        let start = opener.or(terms.iter().rposition(|term| term.follows_stop)).unwrap_or(0);
        let end = (start + 1..terms.len()).find(|at| terms[*at].follows_stop);
        let asking = start..end.unwrap_or(terms.len());
        // "Who do I ring?" and «куда звонить?» ask for a phone number and nothing else.
        if terms.iter().any(|term| term.is(RINGING)) {
            let others = gist.terms.iter_mut().filter(|term| term.is_question_word());
            others.for_each(|term| term.class = Class::Empty);
        }
        let parts = |term: &Term| match term.text.contains(' ') && !is_aspect(term) {
            true => term
                .text
                .split(' ')
                .flat_map(|word| Gist::of(word).terms)
                .filter(|part| part.class != Class::Empty)
                .collect(),
            false => Vec::new(),
        };
        let parts = gist.terms.iter().map(parts).collect();
        Self { gist, asker, is_of_past, asking, parts }
    }

    /// "What did I say about the boiler?"
    pub(super) fn wants_all_that_was_said(&self) -> bool {
        self.gist.words.contain(ASKS_WHAT_WAS_SAID)
    }

    /// Whether it asks for a value that nothing on the agenda has, such as a code.
    pub(super) fn is_for_memory_alone(&self) -> bool {
        let mut roles = self.gist.telling().flat_map(Term::roles);
        roles.any(|role| matches!(role, Role::Attribute(shape) if shape != Shape::Time))
    }

    /// Whether it names an attribute and gives no value, as "plumber's number" does.
    pub(super) fn is_bare(&self) -> bool {
        let gives_value = |term: &Term| term.class == Class::Figure || term.is(LINKS);
        self.gist.telling().any(|term| term.is_attribute() || term.is_question_word())
            && !self.gist.terms.iter().any(gives_value)
    }

    pub(super) fn is_aside(&self, at: usize) -> bool {
        !self.asking.contains(&at)
    }

    /// Whether that term is the kind of thing that is asked for: "which battery", «какой кофе».
    pub(super) fn asks_which(&self, at: usize) -> bool {
        let terms = &self.gist.terms;
        let is_between = |term: &&Term| {
            !term.is(WHICH)
                && (term.class != Class::Empty || !term.text.is_ascii() || term.text == "of")
        };
        let between = Vec::from_iter(terms[..at].iter().rev().take_while(is_between));
        between.len() < at
            && between.iter().all(|term| {
                matches!(term.class, Class::Empty | Class::Light)
                    || term.is_adjective()
                    || term.is_owner && !term.text.is_ascii()
            })
    }
}

pub(super) fn shapes(term: &Term) -> impl Iterator<Item = Shape> {
    term.roles().filter_map(|role| match role {
        Role::Attribute(shape) | Role::Question(shape) => Some(shape),
        Role::Thing | Role::Person | Role::Verb => None,
    })
}

/// Whether it asks for a value, as "where" and "size" do.
pub(super) fn is_aspect(term: &Term) -> bool {
    shapes(term).next().is_some() || term.is(ANY_NUMBER)
}

/// A noun or an adjective in lower case, as far as can be told.
pub(super) fn is_plain_word(term: &Term) -> bool {
    term.class == Class::Other && !term.has_capital && !term.is(UNITS) && !is_aspect(term)
}
