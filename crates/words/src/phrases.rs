//! One list of a lexicon, and cutting its phrases off a text that otherwise stays as it was typed.

use crate::{
    Words,
    text::{APOSTROPHES, fold},
};

/// No phrase has more.
const MAX_WORDS: usize = 10;

/// The Latin and the Cyrillic alphabet don't overlap in so many groups.
const GROUPS: usize = 128;

/// Declared by [`lexicon!`](crate::lexicon!). Where several of its phrases match, the longest counts.
#[derive(Clone, Copy)]
pub struct Phrases(fn() -> &'static Indexed);

/// Phrases grouped by their first letter, so that a match tries only a few.
#[doc(hidden)]
pub struct Indexed {
    all: Vec<String>,
    /// Indexes into `all`, by group, and within a group in their own order. Each has its phrase's
    /// second letter, which rules most phrases out unread.
    order: Vec<(u32, Option<char>)>,
    /// Where each group starts in `order`.
    starts: [u32; GROUPS + 1],
}

impl Indexed {
    pub fn new(all: Vec<String>) -> Self {
        let group_at = |at: &u32| all[*at as usize].chars().next().map_or(0, group);
        let mut order = Vec::from_iter(0..all.len() as u32);
        order.sort_by_key(group_at);
        let starts =
            std::array::from_fn(|wanted| order.partition_point(|at| group_at(at) < wanted) as u32);
        let order = order.into_iter().map(|at| (at, second_letter(&all[at as usize]))).collect();
        Self { all, order, starts }
    }
}

fn group(letter: char) -> usize {
    letter as usize % GROUPS
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| !APOSTROPHES.contains(c)).map(fold)
}

fn second_letter(text: &str) -> Option<char> {
    letters(text).nth(1).filter(|c| c.is_alphanumeric())
}

impl Phrases {
    #[doc(hidden)]
    pub const fn new(read: fn() -> &'static Indexed) -> Self {
        Self(read)
    }

    pub fn each(self) -> impl Iterator<Item = &'static str> {
        self.0().all.iter().map(String::as_str)
    }

    /// The phrases that `text` may open with, going by its first two letters.
    pub(crate) fn near(self, text: &str) -> impl Iterator<Item = &'static str> + use<> {
        let Indexed { all, order, starts } = self.0();
        let first = letters(text).next().map_or(0, group);
        let places = &order[starts[first] as usize..starts[first + 1] as usize];
        let second = if places.is_empty() { None } else { second_letter(text) };
        let fitting = places.iter().filter(move |(_, own)| own.is_none() || *own == second);
        fitting.map(|(at, _)| all[*at as usize].as_str())
    }

    /// Whether the text is one of the phrases and nothing else.
    pub fn is(self, text: &str) -> bool {
        Words::of(text).are(self)
    }

    /// The rest of a text that opens with one of the phrases, with the punctuation that follows it.
    pub fn strip(self, text: &str) -> Option<&str> {
        let text = text.trim_start();
        self.near(text).find_map(|phrase| strip(text, phrase))
    }

    /// The rest of a text that opens with one of the phrases, from its next word on.
    pub fn after(self, text: &str) -> Option<&str> {
        let is_gap = |c: char| c.is_whitespace() || matches!(c, ':' | ',' | '—' | '–');
        self.strip(text).map(|rest| rest.trim_start_matches(is_gap))
    }

    /// The text without the phrase that it may open with.
    pub fn skip(self, text: &str) -> &str {
        self.after(text).unwrap_or(text)
    }

    /// The start of a text that ends with one of the phrases, after a word of its own.
    pub fn before(self, text: &str) -> Option<&str> {
        let gaps = text.rmatch_indices([' ', ',']).take(MAX_WORDS).map(|(at, _)| text.split_at(at));
        let longest = gaps.filter(|(_, end)| self.after(&end[1..]) == Some("")).last();
        longest.map(|(start, _)| start.trim_end_matches([' ', ',']))
    }

    /// The text on either side of each place where a phrase follows a space.
    pub fn splits(self, text: &str) -> impl Iterator<Item = (&str, &str)> {
        let gaps = text.match_indices(char::is_whitespace).map(|(at, _)| text.split_at(at));
        let gaps = gaps.filter(|(head, _)| !head.ends_with(char::is_whitespace));
        gaps.filter_map(move |(head, rest)| Some((head, self.after(rest)?)))
    }
}

fn strip<'a>(text: &'a str, phrase: &str) -> Option<&'a str> {
    let mut rest = text;
    for wanted in phrase.chars() {
        rest = match wanted {
            ' ' => {
                let next = rest.trim_start_matches(|c: char| c.is_whitespace() || ",-".contains(c));
                Some(next).filter(|next| next.len() < rest.len())?
            }
            '*' => rest.trim_start_matches(char::is_alphanumeric),
            ':' => return rest.strip_prefix(':'),
            _ => rest
                .strip_prefix(APOSTROPHES)
                .unwrap_or(rest)
                .strip_prefix(|typed| fold(typed) == wanted)?,
        };
    }
    // "A-levels" doesn't open with "a".
    let goes_on = rest.strip_prefix('-').unwrap_or(rest).starts_with(char::is_alphanumeric);
    (!goes_on).then_some(rest)
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use super::*;

    const SOME: Phrases = Phrases::new(|| {
        static READ: LazyLock<Indexed> = LazyLock::new(|| {
            Indexed::new(crate::lexicon::read(
                &["SOME: a, whats, whats on, to do:, еще раз, напомн*"],
                "SOME",
            ))
        });
        &READ
    });

    #[test]
    fn a_phrase_is_cut_off_however_it_is_typed() {
        for (text, rest) in [
            ("  WHAT’S   ON Friday?", Some("Friday?")),
            ("what's online", Some("online")),
            ("To-do:milk", Some("milk")),
            ("to do milk", None),
            ("Ещё, раз — Да", Some("Да")),
            ("Напомните: завтра", Some("завтра")),
            ("a", Some("")),
            ("apple", None),
            ("A-levels", None),
        ] {
            assert_eq!(SOME.after(text), rest, "{text}");
        }
        assert_eq!(SOME.before("see, What's on"), Some("see"));
        assert_eq!((SOME.before("a"), SOME.before("see a film")), (None, None));
        assert_eq!(Vec::from_iter(SOME.splits("x  a y a z")), [("x", "y a z"), ("x  a y", "z")]);
    }

    #[test]
    fn words_match_whole_but_for_a_stem() {
        let has = |text| {
            let words = Words::of(text);
            (words.are(SOME), words.start_with(SOME), words.contain(SOME))
        };
        assert_eq!(has("Ещё раз!"), (true, true, true));
        assert_eq!(has("напомните"), (true, true, true));
        assert_eq!(has("напомните мне"), (false, true, true));
        assert_eq!(has("so what's up"), (false, false, true));
        assert_eq!(has("banana whatsapp"), (false, false, false));
        assert_eq!(has(""), (false, false, false));
    }
}
