//! Values of more than one word.

use std::ops::Range;

use super::{Label, Lead, Phrase, Word};
use crate::looks;
use crate::rules::vocabulary::*;
use crate::text::{fold, is_in_word, trailing};

/// Whether `before` ends as "login/" or «логин и » does, and not as the path `/login/`.
pub(super) fn names_login(before: &str) -> bool {
    let before = before.trim_end();
    let mut joints = ["/", "\\", ":", "+", "&", " and", " и"].into_iter();
    let Some(head) = joints.find_map(|joint| before.strip_suffix(joint)).map(str::trim_end) else {
        return false;
    };
    let name = trailing(head, is_in_word);
    LOGINS.has(&fold(name)) && !head[..head.len() - name.len()].ends_with('/')
}

impl Phrase<'_> {
    /// The second half of `admin/X`, `admin:X`, `admin / X` or `admin, X`, which may be a mask already.
    pub(super) fn after_login(&self, first: &Word) -> Option<Range<usize>> {
        if !self.has_login || self.lead == Lead::Naming || first.text.contains("://") {
            return None;
        }
        let (second, is_parted) = match first.text.find(['/', '\\', ':']) {
            Some(at) if at + 1 < first.text.len() => {
                (self.word_at(first.span.start + at + 1)?, true)
            }
            slash => match self.word_after(first)? {
                joint if matches!(joint.text, "/" | "\\" | "|" | "и" | "and") => {
                    (self.word_after(&joint)?, joint.text == "/")
                }
                next => (next, slash.is_some()),
            },
        };
        let is_announced = matches!(self.lead, Lead::Copula | Lead::Colon);
        let is_login = ![COPULAS, FILLERS, OWNERS, TOWARDS, PLACES, TURNS, REMARKS, NUMBERED]
            .iter()
            .any(|list| list.has(&first.folded));
        let is_plain = is_announced
            && is_parted
            && second.text.len() >= 3
            && self.is_plain_value(&second)
            && !REMARKS.has(&second.folded);
        let is_password = looks::placeholder(second.text)
            || looks::password(second.text) && !self.is_quantity(&second)
            || is_plain;
        (is_login && (is_announced || is_parted) && is_password).then(|| self.whole(&second))
    }

    /// A word and the number that ends its clause, as a transcript writes `Qwerty123`.
    pub(super) fn word_with_number(&self, word: &Word) -> Option<Range<usize>> {
        if self.label != Label::Password || self.is_topic || self.is_door || !word.tail.is_empty() {
            return None;
        }
        let number = self.word_after(word)?;
        let digits = number.text.trim_end_matches('!');
        let is_placed = match self.lead {
            Lead::Copula | Lead::Colon => digits.len() >= 2,
            // A longer number is the password by itself, and the word names what it opens.
            Lead::Label | Lead::Word => {
                self.is_russian && word.text.is_ascii() && digits.len() == 3
            }
            _ => false,
        };
        let is_grammar =
            [TURNS, PLACES, FILLERS, OWNERS, TOWARDS, COPULAS, REMARKS, NUMBERED, AMOUNTS]
                .iter()
                .any(|list| list.has(&word.folded));
        let is_word = word.text.chars().all(char::is_alphabetic) && !is_grammar;
        (is_placed && is_word && looks::digits(digits) && self.ends_clause(&number))
            .then(|| word.span.start..self.whole(&number).end)
    }

    /// Digits dictated in pieces: "1 2 3 4", "12-34", «один два три четыре».
    pub(super) fn spelt_digits(&self, first: &Word) -> Option<Range<usize>> {
        let needed = match self.label {
            _ if self.is_door || self.lead == Lead::Naming => return None,
            Label::Pin => 3,
            Label::Password => 4,
            _ => return None,
        };
        let digits_in = |word: &Word| {
            let count = |piece: &str| match piece.len() {
                length @ 1..=3 if looks::digits(piece) => Some(length),
                _ => DIGITS.has(piece).then_some(1),
            };
            word.folded.split('-').map(count).sum::<Option<usize>>()
        };
        let mut count = digits_in(first)?;
        let mut end = first.span.end;
        let rest = std::iter::successors(self.word_after(first), |word| self.word_after(word));
        for word in rest {
            let Some(more) = digits_in(&word) else { break };
            count += more;
            end = word.span.end;
        }
        (count >= needed).then_some(first.span.start..end)
    }
}
