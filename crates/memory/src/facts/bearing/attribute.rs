//! Two values for one attribute of one person or thing: "Mia's shoe size is 12", then "Mia is a size 13 in shoes".

use super::{Bearing, are_same, beyond};
use crate::{
    gist::{Class, Gist, Likeness, Shape, Term, is_day},
    lexicon::{
        AT_PLACE, BEFORE_OLD_VALUE, CHANGED, COLOURS, DOING, HELD_BY, INSIDE, KEPT, LINKS,
        MANY_VALUED, MEASURES, NEGATION, NO_SUBJECT, ONE_VALUED, OUTGROWN, RECORDED, RELOCATED,
        SIZE, TOWARDS, UNITS, UNSAID_ATTRIBUTE,
    },
};

/// By how much one size may differ from the one before: in itself, or as a share of that.
const MAX_STEP: f32 = 2.0;
const MAX_GROWTH: f32 = 0.1;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Figure,
    Phone,
    Place,
    Name,
    Colour,
    Other,
}

/// A clause as what it is about, and what it says of that.
pub(super) struct Reading<'a> {
    subject: Vec<&'a Term>,
    /// The words of `UNSAID_ATTRIBUTE`, which are no part of the subject.
    attributes: Vec<&'a Term>,
    kind: Kind,
    /// Each run of figures, or else the words of the value.
    values: Vec<Vec<&'a Term>>,
    /// The figures that stand before a unit of measure.
    amounts: Vec<&'a Term>,
    units: Vec<&'a Term>,
    /// A thing has one of these at a time: a size, a dose, the place where it is kept.
    is_single: bool,
}

pub(super) fn bearing(
    one: &Reading,
    other: &Reading,
    is_change: bool,
    is_whose_alike: bool,
) -> Bearing {
    if !one.may_share_attribute_with(other) {
        return Bearing::None;
    }
    let is_single = one.is_single || other.is_single;
    let is_other_measure =
        !one.units.is_empty() && !other.units.is_empty() && !one.shares_unit_with(other);
    let is_alike = one.kind == other.kind
        || is_single
            && [one.kind, other.kind]
                .iter()
                .all(|kind| !matches!(kind, Kind::Figure | Kind::Phone | Kind::Place));
    if !is_alike || one.kind == Kind::Other && !is_single && !is_change {
        return Bearing::None;
    }
    let changed = one.values.iter().filter(|value| !other.has_value(value)).count();
    let is_plainly_same = are_same(&one.subject, &other.subject, Likeness::Same);
    if changed == 0 {
        let is_all = one.values.len() == other.values.len()
            && are_same(&one.units, &other.units, Likeness::Same);
        return match (is_plainly_same, is_all, is_other_measure) {
            (true, true, _) if is_single && is_whose_alike => Bearing::Repeats,
            (true, _, true) => Bearing::MayReplace,
            _ => Bearing::None,
        };
    }
    let is_same = is_plainly_same || are_same(&one.subject, &other.subject, Likeness::Synonym);
    let is_sure = (is_plainly_same && is_single || is_same && is_change && one.kind != Kind::Other)
        && changed == 1
        && (one.values.len() == other.values.len() || is_change && other.values.len() == 1)
        && !is_other_measure
        && one.differs_only_in_value(other, is_change)
        && other.differs_only_in_value(one, is_change)
        && is_whose_alike;
    match () {
        () if is_sure => Bearing::Contradicts,
        () if !is_same && is_whose_alike && one.may_be_next_after(other) => {
            match is_change && one.has_outgrown(other) {
                true => Bearing::ReplacesIfAlone,
                false => Bearing::MayReplace,
            }
        }
        () if is_same || is_single && one.is_part_or_whole_of(other) => Bearing::MayReplace,
        () => Bearing::None,
    }
}

fn is_value(term: &Term) -> bool {
    term.class == Class::Figure || is_day(term)
}

fn telling(terms: &[Term]) -> Vec<&Term> {
    let says_nothing =
        |term: &Term| [CHANGED, NO_SUBJECT, KEPT].into_iter().any(|words| term.is(words));
    terms.iter().filter(|term| term.class != Class::Empty && !says_nothing(term)).collect()
}

impl<'a> Reading<'a> {
    pub(super) fn of(gist: &'a Gist, is_change: bool) -> Option<Self> {
        if [NEGATION, MANY_VALUED].into_iter().any(|words| gist.words.contain(words))
            || !is_change && gist.words.contain(RECORDED)
        {
            return None;
        }
        let terms = &gist.terms[..];
        let start = terms.iter().position(|term| term.class != Class::Empty)? + 1;
        let find = |is: &dyn Fn(&Term) -> bool| (start..terms.len()).find(|at| is(&terms[*at]));
        let link = find(&|term| term.follows_dash || term.is(LINKS) || term.is(KEPT));
        let is_single = gist.words.contain(ONE_VALUED);
        let mut reading = match link.or_else(|| find(&is_value)) {
            Some(at) if terms[at..].iter().any(is_value) && !Self::is_at_place(&terms[at..]) => {
                Self::with_figures(terms, link.unwrap_or(0), is_change)
            }
            Some(at) => Self::with_words(terms, at)?,
            None => {
                let name = terms.iter().rposition(|term| !term.is_proper).map(|at| at + 1);
                let opens_place = |term: &Term| {
                    term.is(INSIDE)
                        || term.is(HELD_BY)
                        || term.is(TOWARDS) && gist.words.contain(RELOCATED)
                };
                Self::with_words(terms, find(&opens_place).or(name)?)?
            }
        };
        reading.is_single |= is_single && reading.kind != Kind::Place;
        // "Mia is tall" and "Mia is shy" are of no one attribute.
        let has_thing = reading.subject.iter().any(|term| !term.is_person());
        (reading.attributes, reading.subject) =
            reading.subject.iter().copied().partition(|term| term.is(UNSAID_ATTRIBUTE));
        let is_of_someone = !reading.subject.is_empty() || gist.is_of_speaker();
        let is_of_something = is_of_someone && (has_thing || reading.kind == Kind::Figure);
        if reading.kind == Kind::Figure && !reading.is_single && Shape::Phone.is_in(gist, &[]) {
            reading.kind = Kind::Phone;
        }
        is_of_something.then_some(reading)
    }

    /// "Is in drawer 2", though not "is on Monday" or "is at 9".
    fn is_at_place(value: &[Term]) -> bool {
        let mut rest =
            value.iter().skip_while(|term| term.is(LINKS) || term.is(KEPT) || term.is(CHANGED));
        rest.next().is_some_and(|first| first.is(INSIDE))
            && rest.find(|term| term.class != Class::Empty).is_some_and(|first| !is_value(first))
    }

    /// The figures before `from` name the thing: "locker 12 is…".
    fn with_figures(terms: &'a [Term], from: usize, is_change: bool) -> Self {
        let (mut subject, mut values, mut units) =
            (telling(&terms[..from]), Vec::new(), Vec::new());
        let mut before: Option<&Term> = None;
        for run in terms[from..].chunk_by(|one, next| is_value(one) == is_value(next)) {
            if !is_value(&run[0]) {
                let (measures, rest): (Vec<_>, Vec<_>) =
                    telling(run).into_iter().partition(|term| term.is(UNITS));
                units.extend(measures);
                subject.extend(rest);
            } else if !(is_change && before.is_some_and(|word| word.is(BEFORE_OLD_VALUE))) {
                values.push(run.iter().collect());
            }
            before = run.last();
        }
        let is_single = units.iter().any(|unit| unit.is(MEASURES));
        let measured =
            terms[from..].windows(2).filter(|two| is_value(&two[0]) && two[1].is(MEASURES));
        let (attributes, amounts) = (Vec::new(), measured.map(|two| &two[0]).collect());
        Self { subject, attributes, kind: Kind::Figure, values, amounts, units, is_single }
    }

    fn with_words(terms: &'a [Term], from: usize) -> Option<Self> {
        let (subject, rest) = terms.split_at(from);
        let mut value = telling(rest);
        value.retain(|term| !term.is(LINKS));
        let first = rest
            .iter()
            .find(|term| ![LINKS, KEPT, CHANGED].into_iter().any(|words| term.is(words)))?;
        let kind = match value.first()? {
            _ if first.is(AT_PLACE) => Kind::Place,
            word if word.has_capital => Kind::Name,
            word if word.is(COLOURS) => Kind::Colour,
            _ => Kind::Other,
        };
        // Two neighbours may each have a spare key, and «работаю в…» is about no thing's place.
        let is_linked = rest[0].is(LINKS) || rest[0].is(KEPT);
        if kind == Kind::Place
            && !is_linked
            && subject
                .iter()
                .any(|term| term.is(DOING) || term.class == Class::Verb && !term.is(CHANGED))
        {
            return None;
        }
        let is_kept = kind == Kind::Place && is_linked && first.is(INSIDE);
        let subject = telling(subject);
        Some(Self {
            subject,
            attributes: Vec::new(),
            kind,
            values: vec![value],
            amounts: Vec::new(),
            units: Vec::new(),
            is_single: is_kept,
        })
    }

    /// A size is no dose, and of a person with no thing named, "is 7" is neither.
    fn may_share_attribute_with(&self, other: &Self) -> bool {
        let has_thing = |one: &Self| one.subject.iter().any(|term| !term.is_person());
        match (self.attributes.is_empty(), other.attributes.is_empty()) {
            (false, false) => are_same(&self.attributes, &other.attributes, Likeness::Synonym),
            _ if has_thing(self) || has_thing(other) => true,
            (true, true) => self.units.is_empty() == other.units.is_empty(),
            _ => false,
        }
    }

    /// Whether all that the other lacks is the value itself, and not the day or hour for which it holds.
    fn differs_only_in_value(&self, other: &Self, is_change: bool) -> bool {
        if !self.units.iter().any(|unit| unit.is(MEASURES)) {
            return self.values.len() == 1 || is_change;
        }
        let is_amount = |term: &Term| self.amounts.iter().any(|one| std::ptr::eq(*one, term));
        let mut own = self.values.iter().filter(|value| !other.has_value(value));
        // "At 8" is not "at 8 pm".
        (other.units.is_empty() || are_same(&self.units, &other.units, Likeness::Same))
            && own.all(|value| matches!(value[..], [only] if is_amount(only)))
    }

    fn has_value(&self, value: &[&Term]) -> bool {
        let is_same = |(one, other): (&&Term, &&Term)| one.likeness(other) == Some(Likeness::Same);
        self.values.iter().any(|own| own.len() == value.len() && own.iter().zip(value).all(is_same))
    }

    fn shares_unit_with(&self, other: &Self) -> bool {
        beyond(&self.units, &other.units, Likeness::Same).len() < self.units.len()
    }

    /// Whether it names only the `old` one's person and a size, which is a step from the old one's.
    fn may_be_next_after(&self, old: &Self) -> bool {
        let people = Vec::from_iter(old.subject.iter().copied().filter(|term| term.is_person()));
        let is_step = |(new, old): (f32, f32)| (new - old).abs() <= MAX_STEP.max(old * MAX_GROWTH);
        self.attributes.iter().any(|term| term.is(SIZE))
            && self.subject.iter().all(|term| term.is_person())
            && are_same(&self.subject, &people, Likeness::Same)
            && (self.units.is_empty() && old.units.is_empty() || self.shares_unit_with(old))
            && self.number().zip(old.number()).is_some_and(is_step)
    }

    /// Whether the `old` size is a smaller one, of shoes or clothes.
    fn has_outgrown(&self, old: &Self) -> bool {
        self.number() > old.number() && old.subject.iter().any(|term| term.is(OUTGROWN))
    }

    fn number(&self) -> Option<f32> {
        let [value] = &self.values[..] else { return None };
        value.first()?.text.trim_end_matches(char::is_alphabetic).parse().ok()
    }

    /// Whether one subject is the other and a little more: "the door code", "the garage door code".
    fn is_part_or_whole_of(&self, other: &Self) -> bool {
        let (short, long) =
            if self.subject.len() < other.subject.len() { (self, other) } else { (other, self) };
        let more = beyond(&long.subject, &short.subject, Likeness::Synonym);
        let is_dose = self.shares_unit_with(other);
        self.kind == Kind::Figure
            && beyond(&short.subject, &long.subject, Likeness::Synonym).is_empty()
            && short.subject.iter().any(|term| !term.is_person())
            && more
                .iter()
                .all(|term| !term.is_person() && !term.is_owner && term.class != Class::Figure)
            && (is_dose || more.len() == 1 && short.subject.len() > 1)
    }
}
