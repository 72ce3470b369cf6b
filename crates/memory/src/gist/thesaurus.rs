//! Words that mean one thing, and words for kinds of it.
//!
//! A line of `lexicon/thesaurus.*.txt` is one sense: `ROLE: word, other words > kind, sign`. It may
//! go on in indented lines, and `{a|b}` spells out alternatives. A word is listed in one form.
//! The role is left out for a thing. For an attribute it is the shape of its value, as `phone`,
//! and for a question word the shape that it asks for, as `ask place`.

use std::{collections::HashMap, sync::LazyLock};

use super::{Shape, Token, overlap, tokens};

const FILES: [&str; 2] =
    [include_str!("../lexicon/thesaurus.en.txt"), include_str!("../lexicon/thesaurus.ru.txt")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Sense(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Thing,
    Attribute(Shape),
    Question(Shape),
}

struct Line {
    role: Role,
    words: Vec<String>,
    kinds: Vec<String>,
}

struct Entry {
    phrase: Vec<Token>,
    sense: Sense,
    is_kind: bool,
}

struct Thesaurus {
    lines: Vec<Line>,
    entries: Vec<Entry>,
    /// The entries, by each stem of their first word.
    by_stem: HashMap<String, Vec<usize>>,
}

static THESAURUS: LazyLock<Thesaurus> = LazyLock::new(|| {
    let lines = Vec::from_iter(source().iter().filter_map(|line| Line::read(line)));
    let mut entries = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        // A kind brings its synonyms along.
        let synonyms = lines.iter().filter(|other| line.kinds.contains(&other.words[0]));
        let kinds = line.kinds.iter().chain(synonyms.flat_map(|other| &other.words[1..]));
        let all = line.words.iter().map(|word| (word, false)).chain(kinds.map(|word| (word, true)));
        entries.extend(all.map(|(word, is_kind)| Entry {
            phrase: tokens(word),
            sense: Sense(at),
            is_kind,
        }));
    }
    let mut by_stem = HashMap::<_, Vec<_>>::new();
    for (at, entry) in entries.iter().enumerate() {
        for stem in entry.phrase.iter().take(1).flat_map(|first| &first.stems) {
            by_stem.entry(stem.clone()).or_default().push(at);
        }
    }
    Thesaurus { lines, entries, by_stem }
});

fn source() -> Vec<String> {
    let joined = FILES.concat().replace("\n  ", " ");
    let lines = joined.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(str::to_owned).collect()
}

impl Line {
    fn read(line: &str) -> Option<Self> {
        let (role, rest) = match line.split_once(':') {
            None => (Role::Thing, line),
            Some((role, rest)) => match role.strip_prefix("ask ") {
                Some(shape) => (Role::Question(Shape::named(shape)?), rest),
                None => (Role::Attribute(Shape::named(role)?), rest),
            },
        };
        let phrases = |list: &str| {
            let all = list.split(',').flat_map(words::lexicon::expand);
            Vec::from_iter(all.map(|one| one.trim().to_owned()).filter(|one| !one.is_empty()))
        };
        let (words, kinds) = rest.split_once('>').unwrap_or((rest, ""));
        Some(Self { role, words: phrases(words), kinds: phrases(kinds) })
            .filter(|line| !line.words.is_empty())
    }
}

impl Sense {
    pub(super) fn role(self) -> Role {
        THESAURUS.lines[self.0].role
    }
}

/// The longest phrase that some words open with, or else their first.
pub(super) struct Found {
    pub(super) length: usize,
    pub(super) senses: Vec<Sense>,
    pub(super) broader: Vec<Sense>,
}

pub(super) fn look_up(said: &[Token]) -> Found {
    let Thesaurus { entries, by_stem, .. } = &*THESAURUS;
    let stems = said.iter().take(1).flat_map(|first| &first.stems);
    let near = stems.filter_map(|stem| by_stem.get(stem)).flatten().map(|at| &entries[*at]);
    let opens = |entry: &Entry, is_same: fn(&Token, &Token) -> bool| {
        entry.phrase.len() <= said.len()
            && entry.phrase.iter().zip(said).all(|(listed, said)| is_same(listed, said))
    };
    let is_form = |listed: &Token, said: &Token| match listed.is_empty || said.is_empty {
        true => listed.text == said.text,
        false => overlap(&listed.stems, &said.stems),
    };
    let (kinds, mut words): (Vec<_>, Vec<_>) =
        near.filter(|entry| opens(entry, is_form)).partition(|entry| entry.is_kind);
    let length = words.iter().map(|entry| entry.phrase.len()).max().unwrap_or(1);
    words.retain(|entry| entry.phrase.len() == length);
    // "Contacts" are lenses, whatever "contact" is.
    let is_as_typed = |entry: &&Entry| opens(entry, |listed, said| listed.text == said.text);
    if words.iter().any(is_as_typed) {
        words.retain(is_as_typed);
    }
    let broader = kinds.iter().filter(|entry| entry.phrase.len() >= length);
    Found {
        length,
        senses: words.iter().map(|entry| entry.sense).collect(),
        broader: broader.map(|entry| entry.sense).collect(),
    }
}

/// The single words that mean what `word` does, or a kind of it, parted by spaces.
pub(crate) fn relatives(word: &str) -> String {
    let senses = look_up(&tokens(word)).senses;
    let lines = senses.iter().map(|sense| &THESAURUS.lines[sense.0]);
    let lines = lines.filter(|line| !matches!(line.role, Role::Question(_)));
    let words = lines.flat_map(|line| line.words.iter().chain(&line.kinds)).map(String::as_str);
    Vec::from_iter(words.filter(|word| !word.contains(' '))).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_can_be_read() {
        let unread = source().into_iter().filter(|line| Line::read(line).is_none());
        assert_eq!(Vec::from_iter(unread), [""; 0]);
    }
}
