//! A wallet's seed phrase: a row of words from the BIP-39 list, or of any words after its name.

use std::{collections::HashSet, ops::Range};

use bip39::Language;

use super::Spans;
use super::vocabulary::*;
use crate::text::{behind, fold, last_words, leading};

#[cfg(test)]
pub(super) const EXAMPLES: &[&str] = &[
    "keep this: ⟦ripple oyster canvas mimic ladder vivid gravity noble sketch fossil autumn wreck⟧.",
    "сид-фраза: ⟦ripple oyster canvas mimik ladder vivid gravity noble⟧.",
];

const MIN_PHRASE: usize = 12;
/// After its name, even a part of a phrase is masked.
const MIN_PART: usize = 6;

struct Word {
    span: Range<usize>,
    folded: String,
    is_listed: bool,
}

pub(super) fn find(text: &str, spans: &mut Spans) {
    let words = words(text);
    // Words that are not on the list count only after a name, which hardly any text has.
    let may_be_named = words.iter().any(|word| SEEDS.has(&word.folded));
    let (mut row, mut at) = (Vec::new(), 0);
    for word in words {
        let Word { span, folded, is_listed } = &word;
        let gap = &text[std::mem::replace(&mut at, span.end)..span.start];
        let is_label = SEEDS.has(folded) && row.len() < MIN_PART && !starts_listed(&row);
        let is_command = &text[..span.start] == "/";
        let may_belong = !is_command
            && (*is_listed || may_be_named && folded.chars().count() >= 3 && !is_grammar(folded));
        if !is_separator(gap) || !may_belong || is_label {
            mask_row(text, &row, spans);
            row.clear();
        }
        if may_belong && !is_label {
            row.push(word);
        }
    }
    mask_row(text, &row, spans);
}

fn words(text: &str) -> Vec<Word> {
    let (mut words, mut at) = (Vec::new(), 0);
    while let Some(gap) = text[at..].find(char::is_alphabetic) {
        let start = at + gap;
        at = start + leading(&text[start..], char::is_alphabetic).len();
        let folded = fold(&text[start..at]);
        let is_listed = folded.is_ascii() && Language::English.find_word(&folded).is_some();
        words.push(Word { span: start..at, folded, is_listed });
    }
    words
}

/// "Seed" and "phrase" are on the list too, and are no label in the middle of a phrase.
fn starts_listed(row: &[Word]) -> bool {
    !row.is_empty() && row.iter().all(|word| word.is_listed && !SEED_KINDS.has(&word.folded))
}

/// Spaces, commas, and the numbers or dashes of a list.
fn is_separator(gap: &str) -> bool {
    let is_numbered = gap.contains(|c: char| c.is_ascii_digit());
    gap.chars().all(|c| {
        c.is_whitespace()
            || ",;-•".contains(c)
            || is_numbered && (c.is_ascii_digit() || ".):".contains(c))
    })
}

fn is_grammar(word: &str) -> bool {
    [REMARKS, TURNS, COPULAS, OWNERS, CONJUNCTIONS].iter().any(|list| list.has(word))
}

fn mask_row(text: &str, row: &[Word], spans: &mut Spans) {
    let ([first, .., last], true) = (row, row.len() >= MIN_PART) else { return };
    let listed = row.iter().filter(|word| word.is_listed).count();
    let lead = text[..first.span.start].trim_end_matches(|c: char| !c.is_alphabetic());
    let is_announced = text[lead.len()..first.span.start].contains([':', '\n', '—'])
        || last_words(lead).next().is_some_and(|word| COPULAS.has(&word));
    if is_named(behind(text, lead.len()))
        && (listed * 4 >= row.len() * 3 || is_announced && row.len() >= MIN_PHRASE)
    {
        return spans.push(first.span.start..last.span.end);
    }
    for run in row.split(|word| !word.is_listed) {
        let goods = run.iter().filter(|word| SEED_LOOK_ALIKES.has(&word.folded)).count();
        // Chance seldom repeats a word, while a text may.
        let different: HashSet<_> = run.iter().map(|word| &word.folded).collect();
        if let [first, .., last] = run
            && run.len() >= MIN_PHRASE
            && different.len() > MIN_PART
            && goods * 2 < run.len()
        {
            spans.push(first.span.start..last.span.end);
        }
    }
}

/// Whether `before` speaks of a seed, a recovery phrase or the like.
fn is_named(before: &str) -> bool {
    let words: Vec<_> = last_words(before).take(6).collect();
    let has = |list: crate::words::Words| words.iter().any(|word| list.has(word));
    has(SEEDS) && has(SEED_KINDS)
}
