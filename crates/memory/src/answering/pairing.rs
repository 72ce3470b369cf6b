//! Which of a question's terms a statement has, and what else it has.

use super::question::{Question, is_aspect, is_plain_word, shapes};
use crate::{
    gist::{Class, Gist, Likeness, Shape, Term, is_day},
    lexicon::{
        ANY_CHILD, ANY_NUMBER, ARTICLES, AT_PLACE, AVERSIONS, BELONGING, HONORIFICS, INSIDE,
        JOINING, LINKS, NEGATION,
    },
};

/// Something that was said, and who said it if not the asker.
pub(super) struct Statement<'a> {
    pub(super) gist: Gist<'a>,
    pub(super) other_author: Option<&'a str>,
}

/// A telling term of the question.
#[derive(Clone, Copy)]
pub(super) struct Asked<'a> {
    pub(super) term: &'a Term,
    /// Its place in the question.
    pub(super) at: usize,
    /// How near the statement comes to it.
    pub(super) likeness: Option<Likeness>,
    /// The place in the statement where it does.
    pub(super) found_at: Option<usize>,
}

pub(super) struct Pairing<'a> {
    pub(super) question: &'a Question<'a>,
    pub(super) statement: &'a Statement<'a>,
    pub(super) asked: Vec<Asked<'a>>,
    /// For each term of the statement, whether the question has it.
    pub(super) is_asked: Vec<bool>,
    /// The place where the statement's value starts.
    pub(super) value: usize,
    /// The statement's telling terms that the question doesn't have.
    pub(super) unasked: Vec<&'a Term>,
    /// The people and things among them that stand before its value.
    pub(super) unasked_subject: Vec<&'a Term>,
}

/// Pairs the question with each of the statements. What one says of a role holds in the others:
/// after "our nanny is Grace", "Grace gets £12 an hour" is about the nanny.
pub(super) fn pair_all<'a>(
    question: &'a Question<'a>,
    statements: &'a [Statement<'a>],
) -> Vec<Pairing<'a>> {
    let mut all = Vec::from_iter(statements.iter().map(|one| Pairing::of(question, one)));
    let named = all.iter().enumerate().filter_map(|(at, one)| {
        let (place, names) = one.name_of_role()?;
        // What follows the name is said of its bearer, and is no part of the role.
        let of_role = one.asked.iter().map(|asked| asked.found_at.is_some_and(|at| at < place));
        Some((at, names, Vec::from_iter(of_role)))
    });
    for (source, names, of_role) in Vec::from_iter(named) {
        let others = all.iter_mut().enumerate().filter(|(at, _)| *at != source);
        others.for_each(|(_, other)| other.take_alias(&names, &of_role));
    }
    all
}

impl<'a> Pairing<'a> {
    fn of(question: &'a Question<'a>, statement: &'a Statement<'a>) -> Self {
        let (said, own) = (&statement.gist.terms, &question.gist.terms);
        let author = statement.other_author.unwrap_or(question.asker);
        // What goes for all dairy goes for milk, and a plumber is whom one rings about a leak.
        let is_ban = [AVERSIONS, NEGATION].into_iter().any(|ban| statement.gist.words.contain(ban));
        let asks_whom =
            own.iter().flat_map(shapes).any(|shape| matches!(shape, Shape::Name | Shape::Phone));
        let mut is_asked = vec![false; said.len()];
        let mut asked = Vec::new();
        for (at, term) in own.iter().enumerate().filter(|(_, term)| term.class != Class::Empty) {
            let (mut best, mut found_at) = (None, None);
            for (place, other) in said.iter().enumerate() {
                let is_compound = said.get(place + 1).is_some_and(|next| term.joins(other, next))
                    || place > 0 && term.joins(&said[place - 1], other)
                    || own.get(at + 1).is_some_and(|next| other.joins(term, next))
                    || at > 0 && other.joins(&own[at - 1], term)
                    || term.text.contains(' ') != other.text.contains(' ')
                        && term.text.replace(' ', "") == other.text.replace(' ', "");
                let is_covered = || {
                    (is_ban && is_plain_word(other)
                        || asks_whom && other.is_role() && !term.is_role())
                        && other.likeness(term) == Some(Likeness::Narrower)
                };
                let likeness = match is_compound {
                    true => Some(Likeness::Same),
                    false => {
                        term.likeness(other).or_else(|| is_covered().then_some(Likeness::Related))
                    }
                };
                // "PatelGuest" is no word for "guest" in a text that has that very word.
                is_asked[place] |= likeness > Some(Likeness::Related) || likeness > best;
                if likeness > best {
                    (best, found_at) = (likeness, Some(place));
                }
            }
            // "Dr Ruiz for her diabetes" is the "diabetes doctor".
            let place_of = |part: &Term| {
                said.iter().position(|other| part.likeness(other) > Some(Likeness::Related))
            };
            let places = Option::<Vec<_>>::from_iter(question.parts[at].iter().map(place_of));
            if let Some(places) = places.filter(|places| best.is_none() && places.len() > 1) {
                places.iter().for_each(|place| is_asked[*place] = true);
                (best, found_at) = (Some(Likeness::Related), places.last().copied());
            }
            let is_said_otherwise = best.is_none()
                && (!is_aspect(term) && term.is_spread_over(said)
                    || term.is_called(author) && statement.gist.is_of_speaker());
            let likeness = best.or(is_said_otherwise.then_some(Likeness::Synonym));
            asked.push(Asked { term, at, likeness, found_at });
        }
        let (unasked, unasked_subject) = Default::default();
        let mut pairing =
            Self { question, statement, asked, is_asked, value: 0, unasked, unasked_subject };
        pairing.sort_out_the_rest();
        pairing
    }

    fn sort_out_the_rest(&mut self) {
        let said = self.said();
        let opens_value = |term: &Term| {
            term.class == Class::Figure
                || term.follows_dash
                || term.follows_stop
                || term.is(LINKS)
                || term.is(AT_PLACE)
        };
        let value = (self.first_asked() + 1..said.len()).find(|at| opens_value(&said[*at]));
        self.value = value.unwrap_or(said.len());
        let unasked_before = |end: usize| {
            let is_unasked = |at: &usize| !self.is_asked[*at] && said[*at].class != Class::Empty;
            Vec::from_iter((0..end).filter(is_unasked).map(|at| &said[at]))
        };
        (self.unasked, self.unasked_subject) =
            (unasked_before(said.len()), unasked_before(self.value));
        self.unasked_subject
            .retain(|term| !matches!(term.class, Class::Light | Class::Verb) && !is_aspect(term));
    }

    /// The name that the statement gives to a role in the question: "the plumber is Gary Holt".
    /// With its place.
    fn name_of_role(&self) -> Option<(usize, Vec<&'a Term>)> {
        let is_found_role =
            |one: &&Asked| one.term.is_role() && one.likeness > Some(Likeness::Related);
        let (said, role) = (self.said(), self.asked.iter().rfind(is_found_role)?.found_at?);
        let is_name = |at: &usize| {
            let term = &said[*at];
            (term.has_capital || term.class == Class::Name)
                && !self.is_asked[*at]
                && !term.is_known()
                && !is_day(term)
                && !matches!(term.class, Class::Empty | Class::Figure)
                && !term.is(HONORIFICS)
        };
        let link = (role + 1..said.len().min(role + 4))
            .find(|at| said[*at].is(LINKS) || said[*at].follows_dash);
        let is_between = |at: &usize| {
            said[*at].is(LINKS)
                || said[*at].is(HONORIFICS)
                || said[*at].class == Class::Kin
                || self.is_asked[*at]
                || said[*at].class == Class::Empty && !said[*at].text.is_ascii()
        };
        let run_from = |start: usize| {
            Vec::from_iter((start..said.len()).skip_while(is_between).take_while(is_name))
        };
        let mut runs = link.into_iter().chain([role + 1]).map(run_from);
        let run = runs.find(|run| !run.is_empty())?;
        let (place, is_english) = (run[0], said[run[0]].text.is_ascii());
        // A patronymic is many people's, and «физик у Тимура» doesn't name the teacher.
        let names = run.iter().take(if is_english { 2 } else { 1 }).map(|at| &said[*at]);
        (is_english || !said[place].is_owner).then(|| (place, names.collect()))
    }

    /// Counts the question's terms `of_role` as found, if the statement has one of that role's `names`.
    fn take_alias(&mut self, names: &[&Term], of_role: &[bool]) {
        let is_name =
            |term: &Term| names.iter().any(|name| name.likeness(term) == Some(Likeness::Same));
        let Some(place) = self.said().iter().position(is_name) else { return };
        let mut is_used = false;
        for (own, is_of_role) in self.asked.iter_mut().zip(of_role) {
            if own.likeness.is_none() && *is_of_role && !is_aspect(own.term) {
                (own.likeness, own.found_at, is_used) =
                    (Some(Likeness::Related), Some(place), true);
            }
        }
        if is_used {
            self.is_asked[place] = true;
            self.sort_out_the_rest();
        }
    }

    pub(super) fn said(&self) -> &'a [Term] {
        &self.statement.gist.terms
    }

    /// The place of the statement's first term that the question has.
    pub(super) fn first_asked(&self) -> usize {
        self.is_asked.iter().position(|is_asked| *is_asked).unwrap_or(self.is_asked.len())
    }

    pub(super) fn found(&self) -> impl Iterator<Item = &'a Term> {
        self.asked.iter().filter(|one| one.likeness.is_some()).map(|one| one.term)
    }

    pub(super) fn people(&self) -> usize {
        self.found().filter(|term| term.is_person()).count()
    }

    /// The things and attributes that it has of the question's.
    pub(super) fn things(&self) -> usize {
        self.found().filter(|term| is_thing(term)).count()
    }

    pub(super) fn has(&self, shape: Shape) -> bool {
        // Flixotide is an inhaler, and also what the inhaler is called.
        let is_kind = |one: &&Asked| one.likeness < Some(Likeness::Synonym) && !one.term.is_role();
        let kinds =
            self.asked.iter().filter(is_kind).filter_map(|one| Some(&self.said()[one.found_at?]));
        let values = kinds.filter(|term| term.is_proper).chain(self.unasked.iter().copied());
        shape.is_in(&self.statement.gist, &Vec::from_iter(values))
    }

    /// Whether the question asks for a value of this shape.
    pub(super) fn asks_for(&self, shape: Shape) -> bool {
        self.asked.iter().any(|one| shapes(one.term).any(|own| own == shape))
    }

    /// Whether it has a name that is not asked about, and is no place's or brand's.
    pub(super) fn names_someone(&self) -> bool {
        let said = self.said();
        (0..said.len()).any(|at| {
            let (term, before) = (&said[at], &said[at.saturating_sub(2)..at]);
            let is_of_a_place = |word: &Term| word.is(INSIDE) || word.is(ARTICLES);
            !self.is_asked[at]
                && (term.class == Class::Name || term.is_proper && term.class == Class::Other)
                && !is_day(term)
                && !before.last().is_some_and(|word| {
                    is_of_a_place(word)
                        || word.is_proper && !word.is_person() && !word.is(HONORIFICS)
                })
                && !(term.is_owner && at < self.first_asked())
        })
    }

    /// Whether it is about a thing that merely belongs to the one asked about: "the car key is in
    /// the jug" is not about the car.
    pub(super) fn is_about_something_else(&self) -> bool {
        let subject = &self.said()[..self.value];
        let Some(start) =
            subject.iter().position(|term| term.class != Class::Empty && !term.is_person())
        else {
            return false;
        };
        if subject.iter().any(|term| term.is(JOINING))
            || subject[..start].iter().any(|term| term.is(INSIDE) || term.is(BELONGING))
        {
            return false;
        }
        // An English phrase ends with its chief noun, and a Russian one has it first.
        let run = (start..subject.len())
            .take_while(|at| !matches!(subject[*at].class, Class::Empty | Class::Verb));
        let mut nouns = run.filter(|at| {
            !subject[*at].is_adjective()
                && subject[*at].class != Class::Light
                && !is_aspect(&subject[*at])
        });
        let head = match subject[start].text.is_ascii() {
            true => nouns.filter(|at| *at == start || !subject[*at].has_capital).last(),
            false => nouns.next(),
        };
        head.is_some_and(|at| !self.is_asked[at] && is_plain_word(&subject[at]))
    }
}

/// A thing or an attribute, as against a person or a word that any question may have.
pub(super) fn is_thing(term: &Term) -> bool {
    !term.is_person()
        && (term.class != Class::Light || term.is_known())
        && !term.is_question_word()
        && !term.is(ANY_NUMBER)
        && !term.is(ANY_CHILD)
}
