//! Takes other people's words out of a message, and leaves titles in.

use words::Words;

use crate::lexicon::{PERSONAL_PRONOUNS, QUOTING, TITLES};

/// More words in quotation marks are no title.
const MAX_TITLE: usize = 9;
/// So many words before a quotation may say what it is.
const LEAD_IN: usize = 4;

/// The text without its quotations and its lines that start with `>`.
pub(crate) fn own_words(text: &str) -> String {
    let lines: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with('>')).collect();
    let (text, mut own) = (lines.join("\n"), String::new());
    let mut rest = text.as_str();
    while let Some((before, opened)) = rest.split_once(['"', '«', '“', '„'])
        && let Some((quoted, after)) = opened.split_once(['"', '»', '”', '“'])
    {
        own.extend([before, if is_speech(before, quoted) { "…" } else { quoted }]);
        rest = after;
    }
    own + rest
}

fn is_speech(before: &str, quoted: &str) -> bool {
    let lead_in = Vec::from_iter(before.split_whitespace().rev().take(LEAD_IN));
    let nearest_cue = lead_in.iter().find(|word| QUOTING.is(word) || TITLES.is(word));
    match nearest_cue {
        _ if quoted.split_whitespace().count() > MAX_TITLE => true,
        Some(cue) => QUOTING.is(cue),
        None => Words::of(quoted).contain(PERSONAL_PRONOUNS),
    }
}
