//! Whether a statement answers a question, and how well.
//!
//! The statement must name the same people, have the question's things in some words, and hold a
//! value of the shape that is asked for.

use super::{
    pairing::{Asked, Pairing, Statement, is_thing, pair_all},
    question::{Question, is_aspect, is_plain_word, shapes},
};
use crate::{
    gist::{Class, Gist, Likeness, Shape, Term, thesaurus::Role},
    lexicon::{ANY_CHILD, ANY_NUMBER, INSIDE, LINKS, OWN_WORDS},
};

/// What a light word, or a word for the children, adds of its likeness.
const LIGHT: f32 = 0.3;
/// For a value of the shape that is asked for.
const SHAPE: f32 = 0.4;
/// For a proper name in answer to "who", a phone or a plate in answer to "number",
/// and for "my" in answer to "my".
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

/// How a statement meets a question.
pub(super) struct Fit {
    pub(super) score: f32,
    /// It has every word of the question, in some form.
    pub(super) is_whole: bool,
    /// It says more than the question, and has a value of each shape that is asked for.
    pub(super) has_value: bool,
}

/// What the statements between them have of one of the question's telling terms.
struct Use {
    is_in_use: bool,
    /// For a person: the question's terms that some statement has beside them.
    goes_with: Vec<usize>,
}

/// For each of the statements, how it answers, if it does.
pub(super) fn fits(question: &mut Question, mut statements: Vec<Statement>) -> Vec<Option<Fit>> {
    let said = statements.iter_mut().flat_map(|one| &mut one.gist.terms);
    Gist::share_names(said.chain(&mut question.gist.terms));
    let pairings = pair_all(question, &statements);
    let uses = Vec::from_iter((0..question.gist.telling().count()).map(|n| {
        let having = pairings.iter().filter(|one| one.asked[n].likeness >= Some(Likeness::Synonym));
        let beside = having.clone().flat_map(|one| &one.asked);
        Use {
            is_in_use: having.clone().any(|one| one.asked[n].likeness == Some(Likeness::Same)),
            goes_with: beside.filter(|one| one.likeness.is_some()).map(|one| one.at).collect(),
        }
    }));
    pairings.iter().map(|pairing| pairing.fit(&uses)).collect()
}

fn worth(likeness: Option<Likeness>) -> f32 {
    match likeness {
        Some(Likeness::Same) => 1.0,
        Some(Likeness::Synonym) => 0.9,
        Some(Likeness::Narrower | Likeness::Related) => 0.7,
        None => 0.0,
    }
}

impl Fit {
    fn lacking(&mut self, cost: f32) {
        self.score -= cost;
        self.is_whole = false;
    }
}

impl Pairing<'_> {
    fn fit(&self, uses: &[Use]) -> Option<Fit> {
        if self.things() + self.people() == 0
            || self.is_only_its_place()
            || self.is_of_acquaintance()
            || self.only_mentions_it()
        {
            return None;
        }
        let mut fit = Fit { score: 0.0, is_whole: true, has_value: !self.unasked.is_empty() };
        let (mut missing, mut has_plain_value) = (0, false);
        for (n, &asked @ Asked { term, likeness, .. }) in self.asked.iter().enumerate() {
            let is_light = term.class == Class::Light || term.is(ANY_CHILD);
            if !term.is_question_word() {
                fit.score += worth(likeness) * if is_light { LIGHT } else { 1.0 };
            }
            match (is_aspect(term), likeness) {
                (false, Some(_)) => {}
                (_, None) if is_light && !term.is_question_word() => {
                    self.can_do_without_verb(asked).then_some(())?;
                }
                (_, None) if term.is_person() && self.is_named_otherwise(n) => {}
                (_, None) if term.is_person() => {
                    self.may_be_of(asked, &uses[n]).then_some(())?;
                    fit.lacking(MISSING_WORD);
                }
                (false, None) if term.class == Class::Verb => {
                    self.can_do_without_verb(asked).then_some(())?;
                    fit.lacking(MISSING_VERB);
                }
                (false, None) => {
                    missing += usize::from(!self.is_aside(asked));
                    (missing < 2 && self.can_do_without(n, uses[n].is_in_use)).then_some(())?;
                    fit.lacking(MISSING_WORD);
                }
                (true, _) => match self.value_for(term, likeness) {
                    Some(shape) => {
                        let is_apt = shape == Shape::Name && self.names_someone()
                            || term.is(ANY_NUMBER) && shape != Shape::Number;
                        fit.score += SHAPE + if is_apt { APT } else { 0.0 };
                        has_plain_value |=
                            matches!(shape, Shape::Phone | Shape::Money | Shape::Address);
                    }
                    // "Her birthday is on the day of the fair" has no date that code can tell.
                    None if (likeness >= Some(Likeness::Synonym)
                        || likeness.is_some()
                            && shapes(term).all(|shape| {
                                matches!(shape, Shape::Code | Shape::Colour | Shape::Address)
                            }))
                        && !term.is_question_word()
                        && !term.is(ANY_NUMBER) =>
                    {
                        fit.has_value = false;
                    }
                    None if self.is_aside(asked) => fit.lacking(MISSING_VERB),
                    None => return None,
                },
            }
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

    /// The shape of the statement's value, if it may be what the term asks for. `likeness` is how
    /// near the statement comes to naming that.
    fn value_for(&self, term: &Term, likeness: Option<Likeness>) -> Option<Shape> {
        if term.is(ANY_NUMBER) {
            // A person's number is their phone's.
            let is_of_a_thing = self.found().any(|term| is_thing(term) && !term.is_role());
            let any = [Shape::Plate, Shape::Number].into_iter().filter(|_| is_of_a_thing);
            return [Shape::Phone].into_iter().chain(any).find(|shape| self.has(*shape));
        }
        let shape = shapes(term).find(|shape| self.has(*shape))?;
        let rivals: &[Shape] = match shape {
            _ if likeness.is_some() => return Some(shape),
            Shape::Place => &[],
            _ if term.is_question_word() => return Some(shape),
            // With a name alone to go by, the figure or the brand may be any other word's.
            Shape::Number | Shape::Brand
                if self.found().all(|term| !is_plain_word(term) || !is_thing(term))
                    && self.things() + self.people() == 1 =>
            {
                let others =
                    if shape == Shape::Brand { &self.unasked_subject } else { &self.unasked };
                let is_anothers =
                    others.iter().any(|term| is_plain_word(term) || term.is_attribute());
                return (!is_anothers).then_some(shape);
            }
            Shape::Code | Shape::Number => &[Shape::Code, Shape::Number, Shape::Phone],
            Shape::Time => &[Shape::Time],
            // «В кофемашину берём зерно Бушидо» names the make of the beans.
            Shape::Brand if self.is_its_place() => return None,
            Shape::Brand | Shape::Colour => &[],
            _ => return Some(shape),
        };
        // The locker's number is not its code, nor the oil's grade the car's size.
        let is_another_attribute = |other: &&Term| {
            other
                .roles()
                .any(|role| matches!(role, Role::Attribute(shape) if rivals.contains(&shape)))
        };
        let is_anothers =
            self.unasked.iter().any(is_another_attribute) || self.is_about_something_else();
        (!is_anothers).then_some(shape)
    }

    /// Whether a statement that names nobody may be about this person: "piano is £18 a lesson" is
    /// Mia's, if another says that Mia does piano.
    fn may_be_of(&self, person: Asked, usage: &Use) -> bool {
        let is_of_nobody = !self.statement.gist.is_of_speaker()
            && !self.said()[..self.value].iter().any(Term::is_person)
            && !self.unasked.iter().any(|term| term.is_owner);
        let is_matter =
            |one: &&Asked| one.likeness.is_some() && is_thing(one.term) && !is_aspect(one.term);
        let is_price_or_time = self.asks_for(Shape::Money)
            || self.asks_for(Shape::Time)
            || self.asks_for(Shape::Phone);
        let mut matters = self.asked.iter().filter(is_matter).peekable();
        is_of_nobody
            && matters.peek().is_some()
            && (self.is_aside(person)
                || is_price_or_time
                    && self.unasked_subject.is_empty()
                    && matters.all(|one| usage.goes_with.contains(&one.at)))
    }

    /// "Who is Priya?", "what's Isla's mum called?", "what does Nana take?"
    fn asks_only_who(&self) -> bool {
        let names_them =
            self.unasked.iter().all(|term| term.has_capital || term.is_question_word());
        let is_of_someone_else = self.people() == 1
            && self.first_asked() > 0
            && !self.said().get(self.first_asked()).is_some_and(|term| term.is_owner);
        self.asked.iter().all(|Asked { term, likeness, .. }| {
            let asks_name = shapes(term).any(|shape| shape == Shape::Name);
            term.is_person()
                || (term.class == Class::Light || term.is(ANY_CHILD)) && likeness.is_some()
                || asks_name && (names_them || is_of_someone_else)
        })
    }

    /// It names someone else between the person and the matter: "Eli's friend Owen has an allergy".
    fn is_of_acquaintance(&self) -> bool {
        let (said, first) = (self.said(), self.first_asked());
        let last = self.is_asked.iter().rposition(|is_asked| *is_asked).unwrap_or(0);
        said.get(first).is_some_and(|first| first.class == Class::Name)
            && (first..last.min(self.value))
                .any(|at| !self.is_asked[at] && said[at].class == Class::Name)
    }

    /// A lone word asks about what has it as its subject: "milk" is not about pancakes.
    fn only_mentions_it(&self) -> bool {
        let ends_subject = |term: &Term| {
            matches!(term.class, Class::Figure | Class::Verb | Class::Light)
                || term.is(LINKS)
                || term.is(INSIDE)
                || term.is_person()
        };
        let is_lone = matches!(&self.question.gist.terms[..], [only] if !is_aspect(only));
        is_lone
            && (self.said()[..self.first_asked()].iter().any(ends_subject)
                || self.asked.iter().any(|one| one.likeness < Some(Likeness::Synonym)))
    }

    /// Whether the first thing that it has of the question's stands after "in" or "on".
    fn is_its_place(&self) -> bool {
        self.said()[..self.first_asked()].last().is_some_and(|term| term.is(INSIDE))
    }

    /// "The thermometer is on the fridge" is not about the fridge.
    fn is_only_its_place(&self) -> bool {
        let before = &self.said()[..self.first_asked()];
        let after_subject = before.iter().skip_while(|term| term.class == Class::Empty).skip(1);
        let opens_with_it = self.asks_for(Shape::Place) && self.is_its_place();
        (opens_with_it || after_subject.into_iter().any(|term| term.is(INSIDE)))
            && self.people() == 0
            && self.things() == 1
            && !self.question.gist.words.contain(INSIDE)
            && self.asked.iter().any(|one| is_aspect(one.term))
    }

    /// What to add for whom it is about. `None` if the asker wants their own, and it is another's.
    fn whose_it_is(&self) -> Option<f32> {
        let (question, statement) = (self.question, self.statement);
        let is_of_author = statement.gist.is_of_speaker();
        // «Загран у Андрея до 2030» is his, but «ключи у Андрея» only lie there.
        let owner = self.said().get(self.value + 1).filter(|term| {
            term.is_owner
                && !term.text.is_ascii()
                && !self.is_asked[self.value + 1]
                && !self.asks_for(Shape::Place)
                && !self.asks_for(Shape::Name)
                && !self.found().any(Term::is_role)
        });
        let mut named =
            self.unasked_subject.iter().copied().chain(owner).filter(|term| term.is_person());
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
