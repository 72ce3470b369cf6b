//! Matches a text, whole, against the named rules of the `.txt` files beside this one.
//!
//! `name = pattern` is a rule. A pattern has exact words, `<rule>`, `(either | or)`, `[optional]`,
//! and `+` or `*` after what repeats. `name: phrase, phrase` is a list, whose words match in any
//! case or number unless they start with `=`. An indented line goes on from the one above, and a
//! name that is defined again gains alternatives. `<number>`, `<name>` and `<any>` are built in, and
//! so are `<known_child>` and `<known_pet>`, the names of the family's dependants.

use std::{
    collections::{BTreeSet, HashMap},
    iter::Peekable,
    sync::LazyLock,
};

use super::forms::{self, Word};

const FILES: [&str; 4] = [
    include_str!("shapes.en.txt"),
    include_str!("shapes.ru.txt"),
    include_str!("goods.en.txt"),
    include_str!("goods.ru.txt"),
];

static RULES: LazyLock<HashMap<&str, Rule>> = LazyLock::new(read_rules);

#[derive(Default)]
struct Rule {
    patterns: Vec<Pattern>,
    /// By each stem of their first word.
    phrases: HashMap<String, Vec<&'static str>>,
}

enum Pattern {
    Word(&'static str),
    Rule(&'static str),
    Sequence(Vec<Pattern>),
    Either(Vec<Pattern>),
    Optional(Box<Pattern>),
    Repeated(Box<Pattern>),
}

/// Places between words, counted from 0.
type Places = BTreeSet<usize>;

/// Whether the rule accounts for every one of the words.
pub(crate) fn reads(rule: &str, words: &[Word]) -> bool {
    ends_of_rule(rule, words, &Places::from([0])).contains(&words.len())
}

/// Whether the words start with what the rule matches.
pub(crate) fn opens(rule: &str, words: &[Word]) -> bool {
    !ends_of_rule(rule, words, &Places::from([0])).is_empty()
}

/// Whether the rule matches anywhere among the words.
pub(crate) fn finds(rule: &str, words: &[Word]) -> bool {
    !ends_of_rule(rule, words, &(0..words.len()).collect()).is_empty()
}

/// The phrases of a list that the words start with, as the list gives them.
pub(crate) fn opening_phrases(list: &str, words: &[Word]) -> Vec<&'static str> {
    RULES.get(list).map_or_else(Vec::new, |rule| rule.phrases_at(words, 0).collect())
}

/// The phrases of a list whose first word is spelled just so, whatever follows it.
pub(crate) fn phrases_under(list: &str, word: &str) -> impl Iterator<Item = &'static str> {
    let phrases = RULES.get(list).and_then(|rule| rule.phrases.get(word)).into_iter().flatten();
    phrases.copied().filter(move |phrase| phrase.split(' ').next() == Some(word))
}

/// The stems of the first words of a list's phrases.
pub(crate) fn first_stems(list: &str) -> impl Iterator<Item = &'static str> {
    RULES.get(list).into_iter().flat_map(|rule| rule.phrases.keys()).map(String::as_str)
}

fn ends_of_rule(name: &str, words: &[Word], starts: &Places) -> Places {
    match (name, RULES.get(name)) {
        _ if starts.is_empty() => Places::new(),
        ("any", _) => past_one(words, starts, |_| true),
        ("number", _) => past_one(words, starts, Word::is_number),
        ("name", _) => past_one(words, starts, |word| word.is_name),
        ("known_child", _) => {
            past_one(words, starts, |word| word.kin.is_some_and(|kin| !kin.is_pet()))
        }
        ("known_pet", _) => {
            past_one(words, starts, |word| word.kin.is_some_and(|kin| kin.is_pet()))
        }
        (_, Some(rule)) => {
            let listed = starts.iter().flat_map(|start| rule.ends_of_phrases(words, *start));
            rule.patterns.iter().flat_map(|one| one.ends(words, starts)).chain(listed).collect()
        }
        (_, None) => Places::new(),
    }
}

fn past_one(words: &[Word], starts: &Places, fits: impl Fn(&Word) -> bool) -> Places {
    starts.iter().filter(|at| words.get(**at).is_some_and(&fits)).map(|at| at + 1).collect()
}

impl Rule {
    fn phrases_at(&self, words: &[Word], start: usize) -> impl Iterator<Item = &'static str> {
        let stems = words.get(start).into_iter().flat_map(|word| &word.stems);
        let stands_here = move |phrase: &&str| {
            let mut listed = phrase.split(' ').zip(start..);
            listed.all(|(listed, at)| words.get(at).is_some_and(|word| word.is_form_of(listed)))
        };
        stems.filter_map(|stem| self.phrases.get(stem)).flatten().copied().filter(stands_here)
    }

    fn ends_of_phrases(&self, words: &[Word], start: usize) -> impl Iterator<Item = usize> {
        self.phrases_at(words, start).map(move |phrase| start + phrase.split(' ').count())
    }
}

impl Pattern {
    /// Every place at which a match that begins at one of `starts` can end.
    fn ends(&self, words: &[Word], starts: &Places) -> Places {
        match self {
            Self::Word(exact) => past_one(words, starts, |word| word.text == *exact),
            Self::Rule(name) => ends_of_rule(name, words, starts),
            Self::Sequence(parts) => {
                parts.iter().fold(starts.clone(), |places, part| part.ends(words, &places))
            }
            Self::Either(all) => all.iter().flat_map(|one| one.ends(words, starts)).collect(),
            Self::Optional(inner) => &inner.ends(words, starts) | starts,
            Self::Repeated(inner) => {
                let (mut all, mut new) = (Places::new(), inner.ends(words, starts));
                while !new.is_empty() {
                    all.extend(&new);
                    new = &inner.ends(words, &new) - &all;
                }
                all
            }
        }
    }

    /// Reads up to the bracket that closes it, or to the end.
    fn read(tokens: &mut Peekable<impl Iterator<Item = &'static str>>) -> Self {
        let (mut alternatives, mut parts) = (Vec::new(), Vec::new());
        while let Some(token) = tokens.next().filter(|token| !matches!(*token, ")" | "]")) {
            let part = match token {
                "|" => {
                    alternatives.push(Self::Sequence(std::mem::take(&mut parts)));
                    continue;
                }
                "(" => Self::read(tokens),
                "[" => Self::Optional(Box::new(Self::read(tokens))),
                _ if token.starts_with('<') => Self::Rule(token.trim_matches(['<', '>'])),
                word => Self::Word(word),
            };
            parts.push(match tokens.next_if(|next| matches!(*next, "+" | "*")) {
                Some("+") => Self::Repeated(Box::new(part)),
                Some(_) => Self::Optional(Box::new(Self::Repeated(Box::new(part)))),
                None => part,
            });
        }
        alternatives.push(Self::Sequence(parts));
        Self::Either(alternatives)
    }
}

fn tokens(line: &'static str) -> impl Iterator<Item = &'static str> {
    const SIGNS: [char; 7] = ['(', ')', '[', ']', '|', '+', '*'];
    let pieces = line.split_whitespace().flat_map(|piece| piece.split_inclusive(SIGNS));
    pieces
        .flat_map(|piece| <[_; 2]>::from(piece.split_at(piece.trim_end_matches(SIGNS).len())))
        .filter(|token| !token.is_empty())
}

/// Each definition's head, such as `name:` or `name`, and its lines.
fn definitions() -> Vec<(&'static str, Vec<&'static str>)> {
    let mut all: Vec<(_, Vec<_>)> = Vec::new();
    let lines = FILES.iter().flat_map(|file| file.lines());
    for line in lines.filter(|line| !line.trim().is_empty() && !line.trim().starts_with('#')) {
        match (line.split_once(' ').unwrap_or((line, "")), all.last_mut()) {
            (("", rest), Some((_, lines))) => lines.push(rest),
            ((head, rest), _) => all.push((head, vec![rest.strip_prefix("= ").unwrap_or(rest)])),
        }
    }
    all
}

fn phrases(line: &'static str) -> impl Iterator<Item = &'static str> {
    line.split(',').map(str::trim).filter(|phrase| !phrase.is_empty())
}

fn read_rules() -> HashMap<&'static str, Rule> {
    let mut rules: HashMap<_, Rule> = HashMap::new();
    for (head, lines) in definitions() {
        let rule = rules.entry(head.trim_end_matches(':')).or_default();
        if !head.ends_with(':') {
            rule.patterns.push(Pattern::read(&mut lines.into_iter().flat_map(tokens).peekable()));
            continue;
        }
        for phrase in lines.into_iter().flat_map(phrases) {
            for stem in forms::listed_stems(phrase.split(' ').next().unwrap_or(phrase)) {
                rule.phrases.entry(stem).or_default().push(phrase);
            }
        }
    }
    rules
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_is_defined_and_every_word_can_be_matched() {
        let is_one_word = |word: &str| matches!(&forms::words(word)[..], [one] if one.text == word);
        for (head, lines) in definitions() {
            if head.ends_with(':') {
                for word in lines.into_iter().flat_map(phrases).flat_map(|one| one.split(' ')) {
                    assert!(is_one_word(word.trim_start_matches('=')), "{head} {word:?}");
                }
                continue;
            }
            let mut open = Vec::new();
            for token in lines.into_iter().flat_map(tokens) {
                match token.strip_prefix('<').and_then(|name| name.strip_suffix('>')) {
                    Some("any" | "number" | "name" | "known_child" | "known_pet") => {}
                    Some(name) => assert!(RULES.contains_key(name), "{head}: {token}"),
                    None if token == "(" => open.push(")"),
                    None if token == "[" => open.push("]"),
                    None if ")]".contains(token) => assert_eq!(open.pop(), Some(token), "{head}"),
                    None => assert!("|+*".contains(token) || is_one_word(token), "{head}: {token}"),
                }
            }
            assert_eq!(open, [""; 0], "{head}");
        }
    }
}
