//! Passwords that nobody calls one: after "wifi", or after a login.

use std::ops::Range;

use super::Spans;
use super::vocabulary::*;
use crate::looks;
use crate::text::{ahead, bare_word, behind, fold, is_in_word, last_words, leading};

#[cfg(test)]
pub(super) const EXAMPLES: &[&str] = &[
    "wifi: ⟦S{lower:7}2024⟧ ",
    "вай-фай у бабушки — ⟦{lower:6}{digit:3}⟧ ",
    "login a@x.com / ⟦S{lower:7}2024⟧ ",
    "netflix ann@example.com:⟦{lower:7}7x⟧ ",
];

/// WPA takes no shorter one.
const MIN_WIFI_PASSWORD: usize = 8;
const MIN_PASSWORD: usize = 6;
const MAX_PASSWORD: usize = 100;
/// The most words between "wifi" and its password.
const MAX_WORDS: usize = 5;

pub(super) fn find(text: &str, spans: &mut Spans) {
    let mut at = 0;
    while let Some(gap) = text[at..].find(is_in_word) {
        let start = at + gap;
        at = start + leading(&text[start..], |c| is_in_word(c) || "-‑@._+".contains(c)).len();
        let word = text[start..at].trim_end_matches(['-', '.']);
        let after = Words { text, at: start + word.len() };
        // `home_wifi`, as a preference is named.
        let name = fold(word.rsplit('_').next().unwrap_or(word)).replace(['-', '‑'], "");
        let found = if is_email(word) {
            after_email(after, behind(text, start))
        } else if WIFI.has(&name) {
            after_wifi(after)
        } else if ACCOUNTS.has(&name) {
            after_login_label(after)
        } else {
            None
        };
        if let Some(found) = found {
            // It may run on beyond a rule's reach.
            let end = match found.len() > MAX_PASSWORD {
                true => found.start + bare_word(&text[found.start..]).len(),
                false => found.end,
            };
            spans.push(found.start..end);
            at = at.max(end);
        }
    }
}

/// A word without its quotes, and the punctuation that led up to it.
struct Word<'a> {
    span: Range<usize>,
    text: &'a str,
    gap: &'a str,
}

/// The words from a place on, up to the end of the sentence.
struct Words<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Iterator for Words<'a> {
    type Item = Word<'a>;

    fn next(&mut self) -> Option<Word<'a>> {
        let near = ahead(self.text, self.at);
        let gap = leading(near, |c| c.is_whitespace() || ":=,/|\\—–-\"'«»“”`*".contains(c));
        let raw = bare_word(&near[gap.len()..]);
        // In `bob/hunter2` the slash parts two words; in a link it doesn't.
        let raw = match raw.split_once(['/', '|']) {
            Some((name, _)) if !name.contains(|c: char| c == ':' || c.is_ascii_digit()) => name,
            _ => raw,
        };
        let text = raw.trim_end_matches(|c| ".,;:?)»”\"'`…".contains(c));
        let start = self.at + gap.len();
        self.at = start + text.len();
        let is_near = !gap.is_empty() && gap.matches('\n').count() <= 1;
        (is_near && !text.is_empty()).then_some(Word { span: start..self.at, text, gap })
    }
}

impl Word<'_> {
    fn is_paired(&self) -> bool {
        self.gap.contains(['/', '|', '\\'])
    }

    fn is_announced(&self) -> bool {
        self.gap.contains([':', '=', '—', '–', '-', '\n'])
    }

    /// Digits alone count only where a value is expected, since a phone number looks the same.
    fn is_password(&self, shortest: usize, is_expected: bool) -> bool {
        let unit =
            fold(self.text.trim_start_matches(|c: char| c.is_ascii_digit() || ".-/".contains(c)));
        let is_measure = unit.len() < self.text.len() && NETWORK_UNITS.has(&unit);
        self.text.chars().count() >= shortest
            && looks::password(self.text)
            && (is_expected || !looks::digits(self.text))
            && !looks::placeholder(self.text)
            && !is_measure
            && !self.gap.ends_with(" /")
            && !self.text.contains(crate::MASK)
            && !self.text.starts_with(['#', '(', '{', '['])
    }
}

fn is_email(word: &str) -> bool {
    word.split_once('@').is_some_and(|(name, host)| !name.is_empty() && looks::address(host))
}

/// `wifi: X`, "the wifi at the cottage is X", `wifi Home5G / X`.
fn after_wifi(words: Words) -> Option<Range<usize>> {
    let mut words = words.take(MAX_WORDS + 1).enumerate().peekable();
    let (mut follows_copula, mut names_network) = (false, false);
    while let Some((index, word)) = words.next() {
        let folded = fold(word.text);
        let is_expected = word.is_announced() || word.is_paired() || follows_copula;
        let is_placed =
            is_expected || index == 0 || word.gap.contains(',') || words.peek().is_none();
        let is_name = names_network
            || words.peek().is_some_and(|(_, next)| {
                let is_parted = next.is_paired() || next.is_announced() || next.gap.contains(',');
                next.text == crate::MASK
                    || PASSWORD.has(&fold(next.text))
                    || is_parted && next.is_password(MIN_WIFI_PASSWORD, true)
            });
        if is_placed && !is_name && word.is_password(MIN_WIFI_PASSWORD, is_expected) {
            return Some(word.span);
        }
        // After a label, the rule for phrases knows better.
        if word.text.contains(crate::MASK)
            || [PASSWORD, TURNS, NOT_A_LOGIN].iter().any(|list| list.has(&folded))
        {
            return None;
        }
        follows_copula = COPULAS.has(&folded) || KEY.has(&folded) || FILLERS.has(&folded);
        names_network = NETWORK_NAMES.has(&folded) || names_network && follows_copula;
    }
    None
}

/// `a@x.com / X` anywhere, and with less between them after "login".
fn after_email(mut words: Words, before: &str) -> Option<Range<usize>> {
    let is_labelled = last_words(before).take(4).any(|word| ACCOUNTS.has(&word));
    let word = words.next()?;
    // `git@host.com:team/repo2` is a place.
    let is_place = word.gap == ":"
        && (word.text.contains('/') || words.next().is_some_and(|next| next.gap == "/"));
    let is_found = match is_labelled {
        true => word.is_password(MIN_PASSWORD, word.is_paired() || word.gap == ":"),
        false => {
            let is_strong =
                word.text.contains(char::is_uppercase) && word.text.contains(char::is_lowercase);
            (word.is_paired() && word.gap != "/" || word.gap == ":" || is_strong)
                && word.is_password(MIN_WIFI_PASSWORD, false)
        }
    };
    let is_in_link = !is_labelled && before.ends_with([':', '/']);
    (is_found && !is_place && !is_in_link).then_some(word.span)
}

/// `login bob / X`, «логин от почты: bob, X».
fn after_login_label(words: Words) -> Option<Range<usize>> {
    let words: Vec<_> = words.take(MAX_WORDS).collect();
    for (index, pair) in words.windows(2).enumerate() {
        let [name, word] = pair else { break };
        let folded = fold(name.text);
        let is_path = index == 0 && name.is_paired();
        if is_path
            || folded == PASS
            || is_email(name.text)
            || [PASSWORD, TURNS, NOT_A_LOGIN].iter().any(|list| list.has(&folded))
        {
            return None;
        }
        let is_name = name.text.is_ascii()
            && name.text != crate::MASK
            && ![OWNERS, TOWARDS, PLACES, COPULAS, REMARKS, NUMBERED]
                .iter()
                .any(|list| list.has(&folded));
        let is_placed = word.is_paired() || (index == 0 || name.is_announced()) && word.gap != " ";
        if is_name
            && is_placed
            && word.is_password(MIN_PASSWORD, word.is_paired() && !looks::digits(name.text))
        {
            return Some(word.span.clone());
        }
    }
    None
}
