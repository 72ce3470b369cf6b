//! Named lists of phrases, kept in one text file for each language.
//!
//! `NAME: phrase, phrase` is a list, and an indented line goes on from the one above. A phrase is
//! in lower case, without apostrophes or ё. `{a|b}` spells out alternatives, a final `*` stands for
//! any ending, and a final `:` has to be typed. A line that starts with `#` is a comment.

use std::cmp::Reverse;

use crate::Words;

/// Declares a [`Phrases`](crate::Phrases) constant for each name in the `files`, and a test that the two agree.
#[macro_export]
macro_rules! lexicon {
    (files = [$($file:literal),+]; $($(#[$doc:meta])* $name:ident,)+) => {
        const FILES: &[&str] = &[$(include_str!($file)),+];

        $($(#[$doc])*
        pub(crate) const $name: $crate::Phrases = $crate::Phrases::new(|| {
            static READ: std::sync::LazyLock<$crate::Indexed> = std::sync::LazyLock::new(|| {
                $crate::Indexed::new($crate::lexicon::read(FILES, stringify!($name)))
            });
            &READ
        });)+

        #[test]
        fn the_lexicon_has_these_names_and_no_phrase_that_cannot_match() {
            assert_eq!($crate::lexicon::faults(FILES, &[$(stringify!($name)),+]), [""; 0]);
        }
    };
}

/// The phrases under `name` in all the files, the longest first.
pub fn read(files: &[&str], name: &str) -> Vec<String> {
    let lines = lines(files).filter(|(list, _)| *list == name);
    let patterns = lines.flat_map(|(_, line)| line.split(',')).filter(|one| !one.trim().is_empty());
    let single_spaced = |phrase: String| Vec::from_iter(phrase.split_whitespace()).join(" ");
    let mut phrases: Vec<_> = patterns.flat_map(expand).map(single_spaced).collect();
    phrases.sort_by_key(|phrase| Reverse(phrase.len()));
    phrases
}

/// Each way in which the files differ from the declared `names`, or hold what no text can match.
pub fn faults(files: &[&str], names: &[&str]) -> Vec<String> {
    let undeclared = lines(files).filter(|(name, _)| !names.contains(name));
    let mut faults: Vec<_> =
        undeclared.map(|(name, _)| format!("{name} is not declared")).collect();
    for name in names {
        let phrases = read(files, name);
        faults.extend(phrases.is_empty().then(|| format!("{name} is in no file")));
        let is_odd = |phrase: &&String| {
            phrase.is_empty() || Words::of(phrase).as_str() != phrase.trim_end_matches(['*', ':'])
        };
        faults.extend(phrases.iter().filter(is_odd).map(|odd| format!("{name} has {odd:?}")));
    }
    faults
}

/// Every phrase that a pattern with `{a|b}` in it stands for.
pub fn expand(pattern: &str) -> Vec<String> {
    let braces =
        pattern.split_once('{').and_then(|(head, rest)| Some((head, rest.split_once('}')?)));
    let Some((head, (choices, tail))) = braces else { return vec![pattern.to_owned()] };
    choices.split('|').flat_map(|choice| expand(&format!("{head}{choice}{tail}"))).collect()
}

/// Each line of phrases, with the name of its list.
fn lines<'a>(files: &[&'a str]) -> impl Iterator<Item = (&'a str, &'a str)> {
    let lines = files.iter().flat_map(|file| file.lines());
    let lines = lines.filter(|line| !line.trim().is_empty() && !line.trim().starts_with('#'));
    lines.scan("", |name, mut line| {
        if !line.starts_with(' ') {
            (*name, line) = line.split_once(':').unwrap_or((line, ""));
        }
        Some((*name, line))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILES: [&str; 2] =
        ["# Note\nGO: go, {run|walk} {|away},\n  todo:\n", "GO: иди*\nODD: It's"];

    #[test]
    fn a_list_is_gathered_from_every_file() {
        let phrases = ["walk away", "run away", "иди*", "todo:", "walk", "run", "go"];
        assert_eq!(read(&FILES, "GO"), phrases);
    }

    #[test]
    fn a_slip_in_a_file_is_found() {
        assert_eq!(faults(&FILES, &["GO", "STOP"]), ["ODD is not declared", "STOP is in no file"]);
        assert_eq!(faults(&FILES, &["GO", "ODD"]), ["ODD has \"It's\""]);
    }
}
