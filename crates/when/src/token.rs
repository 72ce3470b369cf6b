//! Cuts text into words, numbers and marks, each of which remembers where it came from.

use std::ops::Range;

use crate::{
    date_order::DateOrder,
    lexicon::{self, Sense},
};

/// Longer runs of digits are phone or order numbers, and too big to be times.
const MAX_DIGITS: usize = 9;
/// How far to look for a closing quote, in characters.
const MAX_QUOTE: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    Number(u32),
    Mark(char),
    /// A link, an address, a quoted title, the ".5" of a dose: always part of the subject.
    Opaque,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    /// In lower case, with ё as е and no apostrophes.
    pub text: String,
    pub bytes: Range<usize>,
    /// No space separates it from the token before.
    pub glued: bool,
    /// The lexicon's phrases that begin here, with their lengths in tokens, longest first.
    pub senses: Vec<(Sense, usize)>,
    /// How its writer orders a date in digits.
    pub date_order: DateOrder,
}

impl Token {
    pub(crate) fn is_mark(&self) -> bool {
        matches!(self.kind, Kind::Mark(_))
    }

    /// Whether a phrase that begins here has a sense that `wanted` accepts.
    pub(crate) fn means(&self, wanted: impl Fn(Sense) -> bool) -> bool {
        self.senses.iter().any(|(sense, _)| wanted(*sense))
    }

    /// Whether it is a number or a word that no mention of time could do without.
    pub(crate) fn may_say_when(&self) -> bool {
        matches!(self.kind, Kind::Number(_))
            || self.text.starts_with("пол")
            || self.means(Sense::says_when)
    }

    pub(crate) fn is_russian(&self) -> bool {
        self.text.starts_with(|c| ('а'..='я').contains(&c))
    }

    /// Looks like a Russian infinitive, which begins a subject and can't be counted.
    pub(crate) fn is_infinitive(&self) -> bool {
        ["ть", "ться", "йти", "сти", "зти", "чь"].iter().any(|end| self.text.ends_with(end))
    }
}

/// The tokens of `text`, looked up in the lexicon.
pub(crate) fn tokenize(text: &str) -> Vec<Token> {
    relexed(split(text))
}

/// The tokens of `text`, from a writer who puts dates in this order.
pub(crate) fn tokenize_with(text: &str, date_order: DateOrder) -> Vec<Token> {
    tokenize(text).into_iter().map(|token| Token { date_order, ..token }).collect()
}

/// `tokens` with the senses that they have in this order.
pub(crate) fn relexed(mut tokens: Vec<Token>) -> Vec<Token> {
    for at in 0..tokens.len() {
        tokens[at].senses = lexicon::senses(&tokens[at..]);
    }
    tokens
}

/// Like [`tokenize_with`], for words that are known to be a request. A quote at their start is a
/// title, and "US" is a country.
pub(crate) fn tokenize_asked(text: &str, date_order: DateOrder) -> Vec<Token> {
    let mut tokens = relexed(split_quoting(text, true));
    let has_lower_case = text.contains(char::is_lowercase);
    for token in &mut tokens {
        token.date_order = date_order;
        if has_lower_case && &text[token.bytes.clone()] == "US" {
            token.senses.clear();
        }
    }
    tokens
}

/// The tokens of `text`, with no senses yet.
pub(crate) fn split(text: &str) -> Vec<Token> {
    split_quoting(text, false)
}

fn split_quoting(text: &str, may_open_with_title: bool) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        if is_space(first) {
            at += first.len_utf8();
            continue;
        }
        let rest = &text[at..];
        let glued = tokens.last().is_some_and(|last| last.bytes.end == at);
        let opaque = if glued {
            None
        } else {
            link(rest)
                .or_else(|| quotation(rest).filter(|_| may_open_with_title || !tokens.is_empty()))
        };
        let stands_apart = !glued || tokens.last().is_some_and(|last| last.text == ",");
        let (kind, length) = match opaque.or_else(|| fraction(rest).filter(|_| stands_apart)) {
            Some(length) => (Kind::Opaque, length),
            None if first.is_ascii_digit() => number(rest),
            None if first.is_alphabetic() => (Kind::Word, word(rest)),
            None => (Kind::Mark(plain_mark(first)), first.len_utf8()),
        };
        let folded = match kind {
            Kind::Opaque => String::new(),
            Kind::Mark(mark) => mark.to_string(),
            Kind::Word | Kind::Number(_) => fold(&rest[..length]),
        };
        tokens.push(Token {
            kind,
            text: folded,
            bytes: at..at + length,
            glued,
            senses: Vec::new(),
            date_order: DateOrder::DayFirst,
        });
        at += length;
    }
    lexicon::titles::hide(text, &mut tokens);
    tokens
}

fn is_space(c: char) -> bool {
    c.is_whitespace()
        || c.is_control()
        || matches!(c, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}')
}

fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’' | '`' | 'ʼ')
}

fn plain_mark(mark: char) -> char {
    match mark {
        '–' | '—' | '−' | '‑' => '-',
        '’' => '\'',
        _ => mark,
    }
}

fn number(text: &str) -> (Kind, usize) {
    let length = text.bytes().take_while(u8::is_ascii_digit).count();
    let value = text[..length].parse().ok().filter(|_| length <= MAX_DIGITS);
    (value.map_or(Kind::Opaque, Kind::Number), length)
}

/// The length of a fraction with no zero before it: ".5", «,25».
fn fraction(text: &str) -> Option<usize> {
    let digits = text.strip_prefix(['.', ','])?.bytes().take_while(u8::is_ascii_digit).count();
    // In "at 9 ,10:30" the comma is only misplaced.
    (digits > 0 && !text[digits + 1..].starts_with(':')).then_some(digits + 1)
}

fn word(text: &str) -> usize {
    let mut chars = text.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        let joins = is_apostrophe(c) && chars.peek().is_some_and(|(_, next)| next.is_alphabetic());
        if !c.is_alphabetic() && !joins {
            return at;
        }
    }
    text.len()
}

/// A possessive keeps its apostrophe, since "Friday's" is not "Fridays".
fn fold(word: &str) -> String {
    let mut folded = String::with_capacity(word.len());
    let mut chars = word.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            'ё' | 'Ё' => folded.push('е'),
            _ if !is_apostrophe(c) => folded.extend(c.to_lowercase()),
            _ if matches!(chars.peek(), Some('s' | 'S')) => folded.push('\''),
            _ => {}
        }
    }
    folded
}

fn link(text: &str) -> Option<usize> {
    let chunk = text.split(is_space).next()?;
    let is_address =
        chunk.split_once('@').is_some_and(|(_, host)| host.starts_with(char::is_alphabetic));
    (is_address || chunk.contains("://") || chunk.starts_with("www.")).then_some(chunk.len())
}

fn quotation(text: &str) -> Option<usize> {
    let mut chars = text.char_indices();
    let closer = match chars.next()?.1 {
        '"' => '"',
        '«' => '»',
        '“' => '”',
        '„' => '“',
        _ => return None,
    };
    chars.take(MAX_QUOTE).find(|(_, c)| *c == closer).map(|(at, c)| at + c.len_utf8())
}
