//! Finds every mention of time among tokens.
//!
//! At each position every parser is tried and the longest match wins. Each looks a bounded
//! distance ahead, so the whole scan is linear.

mod clock;
mod cursor;
mod day;
mod delay;
mod extent;
mod number;
mod repeat;

use std::ops::Range;

pub(crate) use self::{
    clock::clock,
    cursor::{Cursor, take},
    extent::{Bound, Extent, Named, extents},
    number::{measure, span},
};
use crate::{
    lexicon::Sense,
    spec::Piece,
    token::{Kind, Token},
};

/// The longest list of days in one mention.
const MAX_LIST: usize = 12;
/// Before the first word of a mention that says when: "starting from the very end of March".
const MAX_JOINTS: usize = 7;

/// Of two matches of one length, the earlier here wins.
const PARSERS: [fn(&mut Cursor) -> Option<Found>; 23] = [
    delay::same_time,
    delay::delay,
    repeat::every,
    repeat::frequency,
    repeat::on_weekdays,
    repeat::weekday_list,
    repeat::except,
    day::days,
    day::before_clock,
    clock::part,
    clock::time,
    clock::hours,
    clock::another,
    delay::relative,
    repeat::range,
    repeat::start,
    repeat::until,
    repeat::rest_of,
    repeat::extent,
    repeat::nights,
    repeat::aside,
    delay::bare,
    repeat::bare_extent,
];

/// How surely some words say when to remind, as opposed to belonging to the subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hold {
    /// Only after the verb or another time: "morning", "7".
    Faint,
    /// When nothing else gives the time: "for Friday", "by 5pm".
    Aside,
    /// May describe the noun after it: «в 12 кабинет», "on the 3rd shelf".
    Doubtful,
    /// Unless a noun follows: "Friday", "weekly".
    Loose,
    Firm,
}

/// Consecutive tokens that speak of time.
#[derive(Clone, Debug)]
pub(crate) struct Mention {
    pub tokens: Range<usize>,
    pub pieces: Vec<Piece>,
    pub hold: Hold,
}

struct Found {
    pieces: Vec<Piece>,
    hold: Hold,
}

impl Found {
    fn held(hold: Hold, pieces: impl Into<Vec<Piece>>) -> Option<Self> {
        Some(Self { pieces: pieces.into(), hold })
    }

    fn firm(pieces: impl Into<Vec<Piece>>) -> Option<Self> {
        Self::held(Hold::Firm, pieces)
    }
}

/// The mentions of time outside the tokens in `skip`, in order.
pub(crate) fn mentions(tokens: &[Token], skip: &Range<usize>) -> Vec<Mention> {
    let mut found: Vec<Mention> = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        // "8am/8pm"
        let is_listed = |end: usize| {
            end + 1 == at && tokens[end].text == "/" && tokens[end - 1].kind == Kind::Word
        };
        let follows_known = at == skip.end
            || found.last().is_some_and(|last| last.tokens.end == at || is_listed(last.tokens.end));
        let visible = if at < skip.start { &tokens[..skip.start] } else { tokens };
        let may_begin = !skip.contains(&at) && (follows_known || !is_inside_word(tokens, at));
        match may_begin.then(|| mention(visible, at)).flatten() {
            Some(mention) => {
                at = mention.tokens.end;
                found.push(mention);
            }
            None => at += 1,
        }
    }
    found
}

/// Whether a number or a word of time stands near enough for a mention to begin at `at`. It spares
/// the parsers most of the "in", "for" and "the" that they would begin with.
fn comes_to_a_time(tokens: &[Token], at: usize) -> bool {
    tokens.iter().skip(at).take(MAX_JOINTS + 1).any(Token::may_say_when)
}

/// The longest mention that begins at `at`.
pub(crate) fn mention(tokens: &[Token], at: usize) -> Option<Mention> {
    let first = tokens.get(at)?;
    let may_open = !first.senses.is_empty() || first.may_say_when();
    if !may_open || !comes_to_a_time(tokens, at) {
        return None;
    }
    let mut best: Option<Mention> = None;
    for parser in PARSERS {
        let mut c = Cursor::new(tokens, at);
        let Some(Found { pieces, hold }) = parser(&mut c) else { continue };
        c.eat(Sense::Sharp);
        if best.as_ref().is_none_or(|best| c.at > best.tokens.end) && !cuts_number(tokens, c.at) {
            best = Some(Mention { tokens: at..c.at, pieces, hold });
        }
    }
    best
}

/// A length of time with an optional "for" or "by": what a reminder is moved by.
pub(crate) fn length(c: &mut Cursor) -> Option<crate::spec::Span> {
    c.attempt(|c| {
        c.eat_any(&[Sense::For, Sense::By]);
        number::span(c).filter(|_| !c.foresees(|c| take!(c, Meridiem)))
    })
}

/// The token is the tail of something like "B12", "$5", "#7" or "3.11.2".
fn is_inside_word(tokens: &[Token], at: usize) -> bool {
    let before = |back: usize| at.checked_sub(back).map(|at| &tokens[at]);
    tokens[at].glued
        && !tokens[at].is_mark()
        && before(1).is_some_and(|previous| match previous.kind {
            Kind::Mark('$' | '€' | '£' | '#' | '№' | '_') => true,
            Kind::Mark('.' | ':' | ',') => {
                previous.glued
                    && before(2).is_some_and(|token| token.kind != Kind::Word)
                    && tokens[at].kind != Kind::Word
            }
            Kind::Mark('-' | '/') => {
                previous.glued && (tokens[at].kind != Kind::Word || previous.text == "-")
            }
            Kind::Mark(_) => false,
            _ => true,
        })
}

/// Ending before `end` would split something like "5mg", «5-й», «7,5 мл» or "3.11.2".
fn cuts_number(tokens: &[Token], end: usize) -> bool {
    let glued = |at: usize| tokens.get(at).filter(|token| token.glued).map(|token| token.kind);
    matches!(tokens.get(end - 1).map(|last| last.kind), Some(Kind::Number(_)))
        && match (glued(end), glued(end + 1)) {
            (Some(Kind::Word), _) => tokens[end].text != "z",
            (Some(Kind::Mark('-')), Some(Kind::Word))
            | (Some(Kind::Mark('.' | ':' | '/' | '-')), Some(Kind::Number(_))) => true,
            (Some(Kind::Mark(',')), Some(Kind::Number(_))) => {
                Cursor::new(tokens, end + 2).sees(&[Sense::Counted, Sense::Dose])
            }
            _ => false,
        }
}
