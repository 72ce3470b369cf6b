//! Other ways to write a word: typos, and forms that the stemmer doesn't relate.

use std::ops::RangeInclusive;

use crate::lexicon::{
    IRREGULAR, PAST_OR_INFINITIVE, POSSESSIVE_ENDINGS, STEM_SUFFIXES, VERB_PREFIXES,
};

/// The lengths of word in which typos are looked for. Shorter words are one letter away from too
/// many real ones, and longer ones have too many variants.
const TYPO_LETTERS: RangeInclusive<usize> = 4..=20;
/// The shortest stem that counts as the root of a longer one.
pub(super) const ROOT_LETTERS: usize = 4;
/// The longest ending that a related stem may add.
pub(super) const ENDING_LETTERS: usize = 4;

/// The forms of `word` that share no stem with it.
pub(super) fn irregular_forms(word: &str) -> &'static str {
    let has_word = |group: &&str| {
        group.split(' ').any(|form| form == word || word.strip_suffix('s') == Some(form))
    };
    IRREGULAR.each().find(has_word).unwrap_or_default()
}

/// The stems that `stem` may have grown from: "mentor" for "mentorship".
pub(super) fn roots(stem: &str) -> impl Iterator<Item = &str> {
    let letters = if stem.chars().all(char::is_alphabetic) { stem.chars().count() } else { 0 };
    let lengths = letters.saturating_sub(ENDING_LETTERS).max(ROOT_LETTERS)..letters;
    stem.char_indices()
        .enumerate()
        .filter(move |(n, _)| lengths.contains(n))
        .map(|(_, (end, _))| &stem[..end])
}

/// A Russian stem without the suffix of an aspect or of an owner: «выпис» for «выписыва», «пап» for «папин».
pub(super) fn bare(stem: &str) -> Option<&str> {
    STEM_SUFFIXES.each().find_map(|suffix| {
        let least = if POSSESSIVE_ENDINGS.is(suffix) { ROOT_LETTERS - 1 } else { ROOT_LETTERS };
        stem.strip_suffix(suffix).filter(|bare| bare.chars().count() >= least)
    })
}

/// The stems of a Russian verb with another prefix or with none: «подар» for «дарила».
pub(super) fn prefixed(word: &str, stem: &str) -> Vec<String> {
    if !PAST_OR_INFINITIVE.each().any(|ending| word.ends_with(ending)) {
        return Vec::new();
    }
    let cut = VERB_PREFIXES.each().filter(|prefix| prefix.chars().count() > 1);
    let cut =
        cut.filter_map(|prefix| stem.strip_prefix(prefix)).filter(|rest| rest.chars().count() > 2);
    VERB_PREFIXES
        .each()
        .map(|prefix| [prefix, stem].concat())
        .chain(cut.map(str::to_owned))
        .collect()
}

/// Every word that is one letter added, dropped, changed or swapped away, parted by spaces.
pub(super) fn slips(word: &str) -> Option<String> {
    let letters: Vec<char> = word.strip_suffix("'s").unwrap_or(word).chars().collect();
    let alphabet =
        ['a'..='z', 'а'..='я'].into_iter().find(|abc| letters.iter().all(|c| abc.contains(c)))?;
    if !TYPO_LETTERS.contains(&letters.len()) {
        return None;
    }
    let mut slips = String::new();
    let mut add = |head: &[char], middle: &[char], tail: &[char]| {
        slips.extend(head.iter().chain(middle).chain(tail).chain(&[' ']));
    };
    for at in 0..=letters.len() {
        let (head, tail) = letters.split_at(at);
        alphabet.clone().for_each(|letter| add(head, &[letter], tail));
        if let [_, rest @ ..] = tail {
            add(head, &[], rest);
            alphabet.clone().for_each(|letter| add(head, &[letter], rest));
        }
        if let [first, second, rest @ ..] = tail {
            add(head, &[*second, *first], rest);
        }
    }
    Some(slips)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_cover_each_kind_of_typo() {
        for (typed, meant) in [
            ("jonh", "john"),
            ("karoline's", "caroline"),
            ("екатрина", "екатерина"),
            ("олегг", "олег"),
        ] {
            assert!(slips(typed).unwrap().split(' ').any(|slip| slip == meant), "{typed}");
        }
        assert_eq!([slips("cat"), slips("2023"), slips("b2b2b")], [None, None, None]);
    }

    #[test]
    fn roots_are_long_enough_and_never_numbers() {
        assert_eq!(roots("аллерг").collect::<Vec<_>>(), ["алле", "аллер"]);
        assert_eq!(roots("cart").chain(roots("123456")).count(), 0);
    }
}
