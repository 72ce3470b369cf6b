//! Rich text and option names, within Notion's limits. Notion counts length in UTF-16 units.

use sanitize::Clean;
use serde_json::{Value as Json, json};

use crate::Error;

const RUN_UNITS: usize = 2_000;
const MAX_RUNS: usize = 100;
const OPTION_UNITS: usize = 100;

/// Joins the runs that formatting, links and mentions cut a text into. Sanitize only after this: a
/// secret can span two runs.
pub(crate) fn join_runs(runs: &Json) -> Option<String> {
    runs.as_array()?.iter().map(|run| run["plain_text"].as_str()).collect()
}

pub(crate) fn title(runs: &Json) -> Clean {
    Clean::new(join_runs(runs).unwrap_or_default())
}

pub(crate) fn to_runs(text: &Clean) -> Result<Json, Error> {
    let mut runs = Vec::new();
    let mut rest: &str = text;
    while !rest.is_empty() {
        if runs.len() == MAX_RUNS {
            return Err(Error::invalid("a text is longer than the 200,000 characters of a cell"));
        }
        let run = prefix(rest, RUN_UNITS);
        runs.push(json!({"text": {"content": run}}));
        rest = &rest[run.len()..];
    }
    Ok(runs.into())
}

/// The nearest name that an option may have (no commas, 100 units at most), unless nothing is left.
pub(crate) fn option_name(name: &Clean) -> Option<Clean> {
    let words: Vec<_> = name.split(',').flat_map(str::split_whitespace).collect();
    let mut name = Clean::new(words.join(" "));
    // A cut may leave what looks like a secret, whose mask is longer; so each try cuts more.
    for units in (0..=OPTION_UNITS).rev() {
        if prefix(&name, OPTION_UNITS).len() == name.len() {
            break;
        }
        name = Clean::new(prefix(&name, units).trim_end());
    }
    (!name.is_empty()).then_some(name)
}

/// The longest start of `text` that fits into `units` and ends between characters.
fn prefix(text: &str, units: usize) -> &str {
    let mut used = 0;
    let overflow = text.char_indices().find(|(_, c)| {
        used += c.len_utf16();
        used > units
    });
    overflow.map_or(text, |(end, _)| &text[..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mask_never_takes_an_option_over_the_limit() {
        let name = option_name(&Clean::new(format!("{} pin,1234", "a".repeat(88)))).unwrap();
        assert!(name.len() <= OPTION_UNITS && !name.contains("1234"), "{name}");
    }
}
