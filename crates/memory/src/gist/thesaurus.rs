//! Words that mean one thing, and words for kinds of it.
//!
//! A line of `lexicon/thesaurus.*.txt` is one sense: `ROLE: word, other words > kind, sign`. It may
//! go on in indented lines, and `{a|b}` spells out alternatives. A word is listed in one form.
//! The role is left out for a thing, is `person` for someone who may have a name, and may be
//! `verb`. For an attribute it is the shape of its value, as `phone`, and for a question word the shape that it asks for, as
//! `ask place`. A kind that is the first word of another line brings that line along.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hasher},
    sync::LazyLock,
};

use super::{Shape, Token, tokens};

const FILES: [&str; 2] =
    [include_str!("../lexicon/thesaurus.en.txt"), include_str!("../lexicon/thesaurus.ru.txt")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Sense(u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Thing,
    Person,
    Verb,
    Attribute(Shape),
    Question(Shape),
}

struct Line {
    role: Role,
    words: Vec<String>,
    kinds: Vec<String>,
}

/// A word as hashes, which take a fraction of the memory that its stems would.
struct Hashed {
    /// The word itself comes first.
    stems: Box<[u64]>,
    is_empty: bool,
}

#[derive(Default)]
struct Entry {
    phrase: Box<[Hashed]>,
    senses: Vec<Sense>,
    broader: Vec<Sense>,
}

struct Thesaurus {
    /// For each sense, its role and the single words for it and for its kinds.
    senses: Vec<(Role, Box<str>)>,
    entries: Vec<Entry>,
    /// The places of the entries by each stem of their first word, sorted.
    by_stem: Vec<(u64, usize)>,
}

static THESAURUS: LazyLock<Thesaurus> = LazyLock::new(|| {
    let lines = Vec::from_iter(source().iter().filter_map(|line| Line::read(line)));
    let by_head = HashMap::<_, _>::from_iter(lines.iter().map(|line| (&line.words[0], line)));
    let mut by_phrase = HashMap::<&str, Entry>::new();
    for (line, sense) in lines.iter().zip((0..).map(Sense)) {
        let mut kinds = Vec::from_iter(&line.kinds);
        for at in 0.. {
            let Some(kind) = kinds.get(at) else { break };
            let Some(other) = by_head.get(*kind) else { continue };
            // The signs of an attribute or of a person are no kinds of it.
            let theirs = other.kinds.iter().filter(|_| other.role == Role::Thing);
            let new = other.words.iter().chain(theirs).filter(|word| !kinds.contains(word));
            kinds.extend(Vec::from_iter(new));
        }
        for word in &line.words {
            by_phrase.entry(word).or_default().senses.push(sense);
        }
        for kind in kinds {
            by_phrase.entry(kind).or_default().broader.push(sense);
        }
    }
    let entries = Vec::from_iter(by_phrase.into_iter().map(|(phrase, entry)| Entry {
        phrase: tokens(phrase).iter().map(Hashed::of).collect(),
        ..entry
    }));
    let mut by_stem = Vec::from_iter(entries.iter().enumerate().flat_map(|(at, entry)| {
        entry.phrase.iter().take(1).flat_map(|first| &first.stems).map(move |stem| (*stem, at))
    }));
    by_stem.sort_unstable();
    let senses = lines.iter().map(|line| {
        let words = line.words.iter().chain(&line.kinds).map(String::as_str);
        (line.role, Vec::from_iter(words.filter(|word| !word.contains(' '))).join(" ").into())
    });
    Thesaurus { senses: senses.collect(), entries, by_stem }
});

impl Hashed {
    fn of(token: &Token) -> Self {
        let hash = |stem: &String| {
            let mut hasher = DefaultHasher::new();
            hasher.write(stem.as_bytes());
            hasher.finish()
        };
        Self { stems: token.stems.iter().map(hash).collect(), is_empty: token.is_empty }
    }

    fn is(&self, other: &Self) -> bool {
        self.stems.first() == other.stems.first()
    }

    fn is_stem_of(&self, other: &Self) -> bool {
        self.stems.first().is_some_and(|word| other.stems.contains(word))
    }

    fn is_form_of(&self, other: &Self) -> bool {
        match self.is_empty || other.is_empty {
            true => self.is(other),
            false => self.stems.iter().any(|stem| other.stems.contains(stem)),
        }
    }
}

fn source() -> Vec<String> {
    let joined = FILES.concat().replace("\n  ", " ");
    let lines = joined.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(str::to_owned).collect()
}

impl Line {
    fn read(line: &str) -> Option<Self> {
        let (role, rest) = match line.split_once(':') {
            None => (Role::Thing, line),
            Some(("person", rest)) => (Role::Person, rest),
            Some(("verb", rest)) => (Role::Verb, rest),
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
        THESAURUS.senses[usize::from(self.0)].0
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
    let first = said.first().map(Hashed::of);
    let near = first.iter().flat_map(|first| &first.stems).flat_map(|stem| {
        let from = by_stem.partition_point(|(other, _)| other < stem);
        by_stem[from..].iter().take_while(move |(other, _)| other == stem)
    });
    let mut near = Vec::from_iter(near.map(|(_, at)| &entries[*at]));
    let longest = near.iter().map(|entry| entry.phrase.len()).max().unwrap_or(1);
    let said =
        Vec::from_iter(first.into_iter().chain(said.iter().take(longest).skip(1).map(Hashed::of)));
    let opens = |entry: &Entry, is_same: fn(&Hashed, &Hashed) -> bool| {
        entry.phrase.len() <= said.len()
            && entry.phrase.iter().zip(&said).all(|(listed, said)| is_same(listed, said))
    };
    near.retain(|entry| opens(entry, Hashed::is_form_of));
    let (kinds, mut words) = (near.clone(), near);
    words.retain(|entry| !entry.senses.is_empty());
    let length = words.iter().map(|entry| entry.phrase.len()).max().unwrap_or(1);
    words.retain(|entry| entry.phrase.len() == length);
    // "Contacts" are lenses, whatever "contact" is, and «кота» is of «кот» rather than «котёл».
    let mut stricter = [Hashed::is, Hashed::is_stem_of].into_iter();
    if let Some(is_same) = stricter.find(|is_same| words.iter().any(|entry| opens(entry, *is_same)))
    {
        words.retain(|entry| opens(entry, is_same));
    }
    let kinds = kinds.iter().filter(|entry| entry.phrase.len() >= length);
    let each_once = |mut senses: Vec<Sense>| {
        senses.sort_unstable_by_key(|sense| sense.0);
        senses.dedup();
        senses
    };
    Found {
        length,
        senses: each_once(words.iter().flat_map(|entry| entry.senses.clone()).collect()),
        broader: each_once(kinds.flat_map(|entry| entry.broader.clone()).collect()),
    }
}

/// The single words that mean what `word` does, or a kind of it, parted by spaces.
pub(crate) fn relatives(word: &str) -> String {
    let senses = look_up(&tokens(word)).senses;
    let listed = senses.iter().map(|sense| &THESAURUS.senses[usize::from(sense.0)]);
    let listed = listed.filter(|(role, _)| !matches!(role, Role::Question(_)));
    Vec::from_iter(listed.map(|(_, words)| &**words)).join(" ")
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
