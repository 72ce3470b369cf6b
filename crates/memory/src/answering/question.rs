//! Whether a statement answers a question, and how well.
//!
//! The statement must name the same people, have the question's things in some words, and hold a
//! value of the shape that is asked for. One word may be missing if nothing stands in its place.

use crate::{
    facts::household::Dependant,
    gist::{Class, Gist, Likeness, Shape, Term, thesaurus::Role},
    lexicon::{
        ANY_CHILD, ANY_NUMBER, ASKS_WHAT_WAS_BEFORE, ASKS_WHAT_WAS_SAID, AT_PLACE, BEFORE_ALONE,
        INSIDE, IS_CALLED, LINKS, OLD, OWN_WORDS, UNITS, WAS,
    },
};

/// What a light word, or a word for the children, adds of its likeness.
const LIGHT: f32 = 0.3;
/// For a value of the shape that is asked for.
const SHAPE: f32 = 0.4;
/// For a proper name in answer to "who", and for "my" in answer to "my".
const APT: f32 = 0.2;
const MISSING_VERB: f32 = 0.3;
const MISSING_WORD: f32 = 0.5;
/// For being about someone whom the question doesn't name.
const ANOTHERS: f32 = 0.3;
/// For each thing that the statement's subject has beside those that are asked about.
const OTHER_THING: f32 = 0.1;
/// For each of the first few words that are not asked about, so that the plainer statement wins.
const OTHER_WORD: f32 = 0.03;
const MAX_OTHER_WORDS: usize = 5;

pub(super) struct Question<'a> {
    gist: Gist<'a>,
    /// The asker's name.
    asker: &'a str,
    /// "What was the code before?"
    pub(super) is_of_past: bool,
}

/// Something that was said, and who said it if not the asker.
pub(super) struct Statement<'a> {
    pub(super) gist: Gist<'a>,
    pub(super) other_author: Option<&'a str>,
}

/// How a statement meets a question.
pub(super) struct Fit {
    pub(super) score: f32,
    /// It has every word of the question, in some form.
    pub(super) is_whole: bool,
    /// It says more than the question, and has a value of each shape that is asked for.
    pub(super) has_value: bool,
}

/// Which of the question's terms a statement has.
struct Pairing<'a> {
    question: &'a Question<'a>,
    statement: &'a Statement<'a>,
    asked: Vec<(&'a Term, Option<Likeness>)>,
    /// The statement's telling terms that the question doesn't have.
    unasked: Vec<&'a Term>,
    /// Those of them that stand before its value.
    unasked_subject: Vec<&'a Term>,
    /// The place of the first term that it does have.
    first_asked: usize,
    /// It names someone else between the person and the matter: "Eli's friend Owen has an allergy".
    is_of_acquaintance: bool,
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
        Self { gist, asker, is_of_past }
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

    /// For each of the statements, how it answers, if it does.
    pub(super) fn fits(&self, statements: &[Statement]) -> Vec<Option<Fit>> {
        let pairings = Vec::from_iter(statements.iter().map(|one| Pairing::of(self, one)));
        // A word that some statement has is no slip and no flourish.
        let is_in_use =
            Vec::from_iter((0..self.gist.telling().count()).map(|at| {
                pairings.iter().any(|pairing| pairing.asked[at].1 == Some(Likeness::Same))
            }));
        pairings.iter().map(|pairing| pairing.fit(&is_in_use)).collect()
    }
}

fn worth(likeness: Option<Likeness>) -> f32 {
    match likeness {
        Some(Likeness::Same) => 1.0,
        Some(Likeness::Synonym) => 0.9,
        Some(Likeness::Narrower | Likeness::Related) => 0.7,
        None => 0.0,
    }
}

fn shapes(term: &Term) -> impl Iterator<Item = Shape> {
    term.roles().filter_map(|role| match role {
        Role::Attribute(shape) | Role::Question(shape) => Some(shape),
        Role::Thing => None,
    })
}

/// A noun or an adjective in lower case, as far as can be told.
fn is_plain_word(term: &Term) -> bool {
    term.class == Class::Other && !term.has_capital && !term.is(UNITS) && !is_aspect(term)
}

/// Whether it asks for a value, as "where" and "size" do.
fn is_aspect(term: &Term) -> bool {
    shapes(term).next().is_some() || term.is(ANY_NUMBER)
}

impl<'a> Pairing<'a> {
    fn of(question: &'a Question<'a>, statement: &'a Statement<'a>) -> Self {
        let (said, own) = (&statement.gist.terms, &question.gist.terms);
        let author = statement.other_author.unwrap_or(question.asker);
        let mut is_asked = vec![false; said.len()];
        let mut asked = Vec::new();
        for (at, term) in own.iter().enumerate().filter(|(_, term)| term.class != Class::Empty) {
            let mut best = None;
            for (place, other) in said.iter().enumerate() {
                let is_compound = said.get(place + 1).is_some_and(|next| term.joins(other, next))
                    || place > 0 && term.joins(&said[place - 1], other)
                    || own.get(at + 1).is_some_and(|next| other.joins(term, next))
                    || at > 0 && other.joins(&own[at - 1], term)
                    || term.text.contains(' ') != other.text.contains(' ')
                        && term.text.replace(' ', "") == other.text.replace(' ', "");
                let likeness =
                    if is_compound { Some(Likeness::Same) } else { term.likeness(other) };
                is_asked[place] |= likeness.is_some();
                best = best.max(likeness);
            }
            let is_said_otherwise = best.is_none()
                && (!is_aspect(term) && term.is_spread_over(said)
                    || term.is_called(author) && statement.gist.is_of_speaker());
            asked.push((term, best.or(is_said_otherwise.then_some(Likeness::Synonym))));
        }
        let first_asked = is_asked.iter().position(|is_asked| *is_asked).unwrap_or(said.len());
        let opens_value = |term: &Term| {
            term.class == Class::Figure || term.follows_dash || term.is(LINKS) || term.is(AT_PLACE)
        };
        let value = (first_asked + 1..said.len()).find(|at| opens_value(&said[*at]));
        let unasked_before = |end: usize| {
            let places = (0..end).filter(|at| !is_asked[*at] && said[*at].class != Class::Empty);
            Vec::from_iter(places.map(|at| &said[at]))
        };
        let mut unasked_subject = unasked_before(value.unwrap_or(said.len()));
        unasked_subject
            .retain(|term| !matches!(term.class, Class::Light | Class::Verb) && !is_aspect(term));
        let unasked = unasked_before(said.len());
        let last_asked = is_asked.iter().rposition(|is_asked| *is_asked).unwrap_or(0);
        let is_of_acquaintance =
            said.get(first_asked).is_some_and(|first| first.class == Class::Name)
                && (first_asked..last_asked.min(value.unwrap_or(said.len())))
                    .any(|at| !is_asked[at] && said[at].class == Class::Name);
        Self {
            question,
            statement,
            asked,
            unasked,
            unasked_subject,
            first_asked,
            is_of_acquaintance,
        }
    }

    fn found(&self) -> impl Iterator<Item = &Term> {
        self.asked.iter().filter(|(_, likeness)| likeness.is_some()).map(|(term, _)| *term)
    }

    fn people(&self) -> usize {
        self.found().filter(|term| term.is_person()).count()
    }

    /// The things and attributes that it has of the question's.
    fn things(&self) -> usize {
        let is_thing = |term: &&Term| {
            !term.is_person()
                && (term.class != Class::Light || term.is_known())
                && !term.is_question_word()
                && !term.is(ANY_NUMBER)
                && !term.is(ANY_CHILD)
        };
        self.found().filter(is_thing).count()
    }

    fn has(&self, shape: Shape) -> bool {
        shape.is_in(&self.statement.gist, &self.unasked)
    }

    fn fit(&self, is_in_use: &[bool]) -> Option<Fit> {
        if self.things() + self.people() == 0 || self.is_only_its_place() || self.is_of_acquaintance
        {
            return None;
        }
        let mut fit = Fit { score: 0.0, is_whole: true, has_value: !self.unasked.is_empty() };
        let (mut missing, mut has_plain_value) = (Vec::new(), false);
        for (at, &(term, likeness)) in self.asked.iter().enumerate() {
            let is_light = term.class == Class::Light || term.is(ANY_CHILD);
            if !term.is_question_word() {
                fit.score += worth(likeness) * if is_light { LIGHT } else { 1.0 };
            }
            match (is_aspect(term), likeness) {
                (false, Some(_)) => {}
                (_, None) if is_light && !term.is_question_word() => {}
                (_, None) if term.is_person() => self.is_named_otherwise(at).then_some(())?,
                (_, None) if term.class == Class::Verb && !term.is_question_word() => {
                    fit.score -= MISSING_VERB;
                    fit.is_whole = false;
                }
                (false, None) => missing.push(at),
                (true, _) => match self.value_for(term, likeness.is_some()) {
                    Some(shape) => {
                        let is_proper = self.unasked.iter().any(|term| term.is_proper);
                        fit.score +=
                            SHAPE + if shape == Shape::Name && is_proper { APT } else { 0.0 };
                        has_plain_value |=
                            matches!(shape, Shape::Phone | Shape::Money | Shape::Address);
                    }
                    // "Her birthday is on the day of the fair" has no date that code can tell.
                    None if likeness.is_some()
                        && !term.is_question_word()
                        && !term.is(ANY_NUMBER) =>
                    {
                        fit.has_value = false;
                    }
                    None => return None,
                },
            }
        }
        match missing[..] {
            [] => {}
            [at] if self.can_do_without(at, is_in_use[at]) => {
                fit.score -= MISSING_WORD;
                fit.is_whole = false;
            }
            _ => return None,
        }
        // A name alone tells nothing of the matter, unless a phone number or the like goes with it.
        if self.things() == 0 && !(fit.is_whole && has_plain_value) && !self.asks_only_who() {
            return None;
        }
        let others = self.unasked_subject.iter().filter(|term| term.is_known()).count();
        fit.score += self.whose_it_is()?
            - OTHER_THING * others as f32
            - OTHER_WORD * self.unasked.len().min(MAX_OTHER_WORDS) as f32;
        Some(fit)
    }

    /// The shape of the statement's value, if it may be what the term asks for.
    fn value_for(&self, term: &Term, is_named: bool) -> Option<Shape> {
        if term.is(ANY_NUMBER) {
            let any = (self.things() > 0).then_some(Shape::Number);
            return [Shape::Phone].into_iter().chain(any).find(|shape| self.has(*shape));
        }
        let shape = shapes(term).find(|shape| self.has(*shape))?;
        let rivals: &[Shape] = match shape {
            _ if is_named || term.is_question_word() => return Some(shape),
            // With a name alone to go by, the figure or the brand may be any other word's.
            Shape::Number | Shape::Brand if self.things() + self.people() == 1 => {
                let others =
                    if shape == Shape::Brand { &self.unasked_subject } else { &self.unasked };
                return (!others.iter().any(|term| is_plain_word(term))).then_some(shape);
            }
            Shape::Code | Shape::Number => &[Shape::Code, Shape::Number, Shape::Phone],
            Shape::Time => &[Shape::Time],
            _ => return Some(shape),
        };
        // The locker's number is not its code, nor the oil's grade the car's size.
        let is_another_attribute = |other: &&Term| {
            other
                .roles()
                .any(|role| matches!(role, Role::Attribute(shape) if rivals.contains(&shape)))
        };
        let is_another_thing =
            |other: &&Term| other.is_known() && !other.has_capital && !other.is_person();
        let is_anothers = self.unasked.iter().any(is_another_attribute)
            || self.unasked_subject.iter().any(is_another_thing);
        (!is_anothers).then_some(shape)
    }

    /// Of "Auntie Meena" and «бабушка Валя», either word will do.
    fn is_named_otherwise(&self, at: usize) -> bool {
        let is_pair = |kin: usize| match self.asked.get(kin..kin + 2) {
            Some([(kin, one), (name, other)]) => {
                (kin.class, name.class) == (Class::Kin, Class::Name)
                    && !(kin.is_owner && kin.text.is_ascii())
                    // «Маму Вари» is not Варя.
                    && (other.is_some() && !self.question.gist.words.contain(IS_CALLED)
                        || one.is_some() && self.unasked.iter().all(|term| term.class != Class::Name))
            }
            _ => false,
        };
        is_pair(at) || at > 0 && is_pair(at - 1)
    }

    fn can_do_without(&self, at: usize, is_in_use: bool) -> bool {
        let term = self.asked[at].0;
        if term.is_proper || term.class == Class::Figure || self.things() == 0 {
            return false;
        }
        // "The maths teacher" and "the garage code" are narrower than "the teacher" and "the code".
        let has_subject =
            self.found().any(|term| !is_aspect(term) && !term.is_person() && !term.is_proper);
        if term.is_known() || !has_subject && self.unasked.iter().any(|term| is_plain_word(term)) {
            return false;
        }
        let is_covered = self.unasked_subject.iter().all(|term| term.is_person() && !term.is_owner);
        !is_in_use && self.things() + self.people() > 1
            || is_covered && has_subject && self.asked.iter().any(|(term, _)| is_aspect(term))
    }

    /// "Who is Priya?", "what's Isla's mum called?", "what does Nana take?"
    fn asks_only_who(&self) -> bool {
        let names_them =
            self.unasked.iter().all(|term| term.has_capital || term.is_question_word());
        self.asked.iter().all(|(term, likeness)| {
            let asks_name = shapes(term).any(|shape| shape == Shape::Name);
            term.is_person()
                || term.class == Class::Light && likeness.is_some()
                || asks_name
                    && (names_them
                        || self.people() == 1 && self.first_asked > 0 && !self.is_owner_found())
        })
    }

    fn is_owner_found(&self) -> bool {
        self.statement.gist.terms.get(self.first_asked).is_some_and(|term| term.is_owner)
    }

    /// "The thermometer is on the fridge" is not about the fridge.
    fn is_only_its_place(&self) -> bool {
        let before = &self.statement.gist.terms[..self.first_asked];
        let after_subject = before.iter().skip_while(|term| term.class == Class::Empty).skip(1);
        after_subject.into_iter().any(|term| term.is(INSIDE))
            && self.people() == 0
            && self.things() == 1
            && !self.question.gist.words.contain(INSIDE)
            && self.asked.iter().any(|(term, _)| is_aspect(term))
    }

    /// What to add for whom it is about. `None` if the asker wants their own, and it is another's.
    fn whose_it_is(&self) -> Option<f32> {
        let (question, statement) = (self.question, self.statement);
        let is_of_author = statement.gist.is_of_speaker();
        let mut named = self.unasked_subject.iter().filter(|term| term.is_person());
        let is_askers = is_of_author && statement.other_author.is_none()
            || named.clone().any(|term| term.is_called(question.asker));
        let is_anothers = !is_askers && (is_of_author || named.clone().next().is_some());
        if self.people() > 0 || !question.gist.words.contain(OWN_WORDS) {
            let is_owned = named.any(|term| term.is_owner || !term.text.is_ascii());
            return Some(if is_anothers && is_owned { -ANOTHERS } else { 0.0 });
        }
        // "My address" is not the school's.
        let is_of_a_thing = self.found().all(is_aspect)
            && self.unasked_subject.iter().any(|term| !term.has_capital);
        match is_askers {
            true => Some(APT),
            false => (!is_anothers && !is_of_a_thing).then_some(0.0),
        }
    }
}
