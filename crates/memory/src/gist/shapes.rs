//! What a value looks like, by which "the plumber is Gary, 07700 900314" has a phone number in it.

use words::Phrases;

use super::{Class, Gist, Term, thesaurus::Role};
use crate::lexicon::*;

const MIN_PHONE_DIGITS: usize = 7;
const MIN_CODE_DIGITS: usize = 3;
const MIN_RATE: u32 = 10;
const DAYS_AND_MONTHS: [Phrases; 19] = [
    MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY, JANUARY, FEBRUARY, MARCH,
    APRIL, MAY, JUNE, JULY, AUGUST, SEPTEMBER, OCTOBER, NOVEMBER, DECEMBER,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Address,
    Brand,
    Code,
    Colour,
    Money,
    Name,
    Number,
    Phone,
    Place,
    Plate,
    Time,
}

/// A day of the week, or a month.
pub(crate) fn is_day(term: &Term) -> bool {
    (term.class != Class::Empty || term.has_capital)
        && DAYS_AND_MONTHS.into_iter().any(|names| term.is(names))
}

impl Shape {
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "address" => Self::Address,
            "brand" => Self::Brand,
            "code" => Self::Code,
            "colour" => Self::Colour,
            "money" => Self::Money,
            "name" => Self::Name,
            "number" => Self::Number,
            "phone" => Self::Phone,
            "place" => Self::Place,
            "plate" => Self::Plate,
            "time" => Self::Time,
            _ => return None,
        })
    }

    /// Whether the text has such a value. A name has to be among the `unasked` terms.
    pub(crate) fn is_in(self, gist: &Gist, unasked: &[&Term]) -> bool {
        let figures = || unasked.iter().filter(|term| term.class == Class::Figure);
        let has_figure = figures().next().is_some();
        match self {
            Self::Address => has_figure && gist.words.contain(STREETS),
            Self::Brand => {
                unasked.iter().any(|term| {
                    term.is_proper
                        && !term.is_person()
                        && !is_day(term)
                        && !follows(gist, term, AT_PLACE)
                }) || (1..=2).contains(&unasked.len())
                    && !Self::Place.is_in(gist, unasked)
                    && !Self::Time.is_in(gist, unasked)
            }
            Self::Code => {
                let is_amount = |term: &Term| {
                    gist.terms
                        .windows(2)
                        .any(|two| std::ptr::eq(&two[0], term) && two[1].is(MEASURES))
                };
                figures().any(|term| digits(&term.text) >= MIN_CODE_DIGITS && !is_amount(term))
                    && !has_phone(gist.text)
            }
            Self::Colour => gist.words.contain(COLOURS),
            Self::Money => {
                let is_price = |term: &Term| {
                    let mut senses = term.senses.iter().chain(&term.broader);
                    senses.any(|sense| sense.role() == Role::Attribute(Self::Money))
                };
                // «1200 за урок», "25 an hour".
                let is_rate = |three: &[Term]| {
                    three[0].text.parse::<u32>().is_ok_and(|sum| sum >= MIN_RATE)
                        && RATES.is(&[&*three[1].text, &three[2].text].join(" "))
                };
                gist.text.contains(['£', '$', '€', '₽', '₹', '₴', '₸', '₪'])
                    || gist.terms.windows(3).any(is_rate)
                    || has_figure
                        && (gist.words.contain(CURRENCIES) || gist.terms.iter().any(is_price))
            }
            Self::Name => unasked.iter().any(|term| {
                let is_plain = term.class == Class::Other
                    && (!term.is_known() || follows(gist, term, HELD_BY));
                let may_be_one = term.is_person() || term.has_capital || is_plain;
                // "Poppy's piano lesson" names no teacher.
                let is_subject = term.is_owner
                    && gist.telling().next().is_some_and(|first| std::ptr::eq(first, *term));
                may_be_one && !is_subject && term.class != Class::Figure && !is_day(term)
            }),
            Self::Number => has_figure || gist.words.contain(NUMBER_WORDS),
            Self::Phone => has_phone(gist.text),
            Self::Place => {
                // «У Маши нога 32» names no place, though it has «у».
                let is_where = |pair: &[Term]| {
                    let is_owner = pair[0].is(HAVING) && Self::Time.is_in(gist, unasked);
                    pair[0].is(AT_PLACE)
                        && !is_day(&pair[1])
                        && !is_time(&pair[1])
                        && !is_owner
                        && !pair[1].is(US)
                        && !pair[1].is(SINGULAR)
                        && (!pair[1].is_person()
                            || unasked.iter().any(|term| std::ptr::eq(*term, &pair[1])))
                };
                gist.terms.windows(2).any(is_where)
                    || gist.words.contain(STREETS)
                    || gist.terms.iter().any(|term| term.follows_dash || term.is(SOMEWHERE))
            }
            Self::Plate => gist.terms.iter().any(is_plate),
            Self::Time => {
                let is_hour = |pair: &[Term]| {
                    pair[0].is(BEFORE_AN_HOUR) && matches!(pair[1].text.parse(), Ok(0..=31_u8))
                };
                gist.words.contain(REPEATING)
                    || gist.terms.iter().any(|term| is_day(term) || is_time(term))
                    || gist.terms.windows(2).any(is_hour)
                    || gist
                        .terms
                        .windows(2)
                        .any(|pair| pair[0].class == Class::Figure && pair[1].is(AFTER_A_TIME))
            }
        }
    }
}

/// Whether one of the `words` leads to the term, with only empty words between.
fn follows(gist: &Gist, term: &Term, words: Phrases) -> bool {
    let before = gist.terms.iter().rev().skip_while(|other| !std::ptr::eq(*other, term)).skip(1);
    before.take_while(|other| other.class == Class::Empty).any(|other| other.is(words))
}

fn digits(text: &str) -> usize {
    text.bytes().filter(u8::is_ascii_digit).count()
}

/// "18:30", "9.45", "2028".
fn is_time(term: &Term) -> bool {
    let is_minutes = |rest: &str| rest.len() >= 2 && digits(rest) >= 2;
    matches!(term.text.parse(), Ok(1900..2100))
        || term
            .text
            .split_once([':', '.', '/'])
            .is_some_and(|(hour, rest)| hour.parse::<u8>().is_ok() && is_minutes(rest))
}

/// "YD19", «К482МТ».
fn is_plate(term: &Term) -> bool {
    term.class == Class::Figure
        && term.text.starts_with(char::is_alphabetic)
        && term.text.chars().all(char::is_alphanumeric)
        && (2..=6).contains(&digits(&term.text))
}

fn has_phone(text: &str) -> bool {
    let runs = text.split(|c: char| !c.is_ascii_digit() && !"+-() ".contains(c));
    runs.map(|run| run.trim_matches(['-', '(', ')', ' '])).any(|run| {
        let groups = Vec::from_iter(run.rsplit(['-', ' ']).map(digits));
        let is_grouped = matches!(groups[..], [2, 2, 3, ..] | [4, 3, 3])
            || run.contains('-') && matches!(groups[..], [4, 3, ..]);
        let has_prefix =
            run.starts_with(['0', '+']) || run.starts_with(['7', '8']) && digits(run) == 11;
        digits(run) >= MIN_PHONE_DIGITS && (has_prefix || is_grouped)
    })
}
