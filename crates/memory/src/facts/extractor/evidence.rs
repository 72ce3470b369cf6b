//! Which words are the person's own statements, and whether they bear a fact out. No model is asked.

use sanitize::Clean;
use words::Words;

use super::super::claim::is_negated;
use crate::{
    lexicon::{ABOUT_ONESELF, OPENS_CLAUSE, OPENS_QUOTED_SPEECH, REQUESTS},
    names::are_forms_of_one_word,
};

const MIN_WORDS: usize = 2;
/// Fewer words in quotation marks are a name or a title.
const MIN_QUOTATION: usize = 4;

fn statements(text: &str) -> impl Iterator<Item = Words> {
    let sentences = text
        .split_inclusive(['.', '!', '?', '\n'])
        .filter(|sentence| !sentence.trim_end().ends_with('?'));
    sentences
        .map(Words::of)
        .filter(|words| words.each().count() >= MIN_WORDS && !words.start_with(REQUESTS))
}

pub(super) fn has_statement(text: &str) -> bool {
    statements(text).next().is_some()
}

/// Whether the message looks enough like a fact to be sent to the model now, rather than in the
/// nightly pass.
pub fn may_state_fact(text: &str) -> bool {
    statements(text).any(|words| words.contain(ABOUT_ONESELF))
}

/// The text without its quotations and its lines that start with `>`.
pub(super) fn own_words(text: &str) -> String {
    let lines: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with('>')).collect();
    let (text, mut own) = (lines.join("\n"), String::new());
    let mut rest = text.as_str();
    while let Some((before, opened)) = rest.split_once(['"', '«', '“', '„'])
        && let Some((quoted, after)) = opened.split_once(['"', '»', '”', '“'])
    {
        let is_quotation = quoted.split_whitespace().count() >= MIN_QUOTATION
            || Words::of(quoted).start_with(OPENS_QUOTED_SPEECH);
        own.extend([before, if is_quotation { "…" } else { quoted }]);
        rest = after;
    }
    own + rest
}

/// Whether the message supports a fact that the model extracted. The quote must be in the person's
/// own words, outside a question, and contain the fact's value; and the quote and the fact must
/// both be negated or both not.
pub(super) fn bears_out(message: &str, quote: &str, words: &str, value: &str) -> bool {
    if Clean::new(words).states_only_secrets() {
        return false;
    }
    let (own, quote) = (own_words(message), Words::of(quote));
    let stated = own
        .split_inclusive(['.', '!', '?', '\n'])
        .filter(|sentence| !sentence.trim_end().ends_with('?'));
    let stated = Words::of(&stated.collect::<Vec<_>>().join(" "));
    let Some(before) = stated.before(&quote) else { return false };
    // A quote may have been cut just after its "not".
    let lead_in = before.split_whitespace().rev().take(2).collect::<Vec<_>>().join(" ");
    let is_denied =
        is_negated(quote.as_str()) || (is_negated(&lead_in) && !quote.start_with(OPENS_CLAUSE));

    let (value, is_in) = (Words::of(value), |text: &Words, word: &str| {
        text.each().any(|said| are_forms_of_one_word(word, said))
    });
    let found = value.each().filter(|word| is_in(&stated, word)).count();
    let is_about_the_value =
        value.each().any(|word| is_in(&quote, word) && is_in(&Words::of(words), word));
    is_about_the_value && found * 2 >= value.each().count() && is_denied == is_negated(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gate_passes_statements_about_oneself() {
        for text in [
            "я переехал в Пермь",
            "My daughter is 7",
            "Thanks! We got a dog",
            "У Маши аллергия на орехи",
        ] {
            assert!(may_state_fact(text), "{text}");
        }
        for text in [
            "ok",
            "Where do I live?",
            "remind me to call my mum",
            "напиши мне стих",
            "nice weather today",
        ] {
            assert!(!may_state_fact(text), "{text}");
        }
    }

    #[test]
    fn a_fact_needs_words_that_state_it() {
        let cases = [
            ("Кстати, я переехал в Пермь!", "я переехал в пермь", "Живёт в Перми", "Пермь", true),
            (
                "I'm not allergic to nuts",
                "I'm not allergic to nuts",
                "Not allergic to nuts",
                "nuts",
                true,
            ),
            ("No, I live in Oslo", "I live in Oslo", "Lives in Oslo", "Oslo", true),
            ("I read \"Dune\" twice", "I read Dune twice", "Has read Dune", "Dune", true),
            ("I'm not allergic to nuts", "allergic to nuts", "Allergic to nuts", "nuts", false),
            ("I moved to Perm", "I moved to Paris", "Lives in Paris", "Paris", false),
            ("I moved to Perm", "I moved to Perm", "Lives in Paris", "Paris", false),
            ("I moved to Perm", "I moved to Perm", "Owns a yacht", "Perm", false),
            ("Do I live in Oslo?", "I live in Oslo", "Lives in Oslo", "Oslo", false),
            ("Bob wrote: «I live in Oslo now»", "I live in Oslo", "Lives in Oslo", "Oslo", false),
            ("> I live in Oslo\nlook at that", "I live in Oslo", "Lives in Oslo", "Oslo", false),
            ("I live in Oslo", "", "Lives in Oslo", "Oslo", false),
        ];
        for (message, quote, words, value, holds) in cases {
            assert_eq!(bears_out(message, quote, words, value), holds, "{message} / {words}");
        }
    }

    #[test]
    fn fuzz_only_what_was_said_bears_a_fact_out() {
        let samples = [
            "Well, I love green tea. He said «I do not like it at all»",
            "> a quote\nI love green tea, \"Sencha\"!",
        ];
        fuzzer::Fuzzer::text(samples).run(|message| {
            assert!(own_words(message).chars().count() <= message.chars().count());
            assert!(!bears_out(message, "I love coffee", "Loves coffee", "coffee"));
            bears_out(message, "I love green tea", "Loves green tea", "green tea")
        });
    }
}
