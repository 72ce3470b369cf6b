//! The stems that a word may have. Two words are forms of one if they have a stem in common.
//!
//! Postgres's stemmer picks one stem, and so parts «замок» from «замка». It also needs a query.

use crate::{
    lexicon::{POSSESSIVE_ENDINGS, VERB_ENDINGS, WORD_ENDINGS},
    names::{RUSSIAN_ENDINGS, is_usual_stem, number_of_name},
};

const MIN_STEM: usize = 3;
/// The shortest stem that counts as the root of a longer word.
const MIN_ROOT: usize = 4;
const MAX_SUFFIX: usize = 4;
const MIN_TYPO: usize = 5;
/// Each English ending, and what it may have replaced.
const ENGLISH: [(&str, &str); 8] = [
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ied", "y"),
    ("ed", ""),
    ("ed", "e"),
    ("ing", ""),
    ("ing", "e"),
];

fn length(word: &str) -> usize {
    word.chars().count()
}

/// The word itself comes first. It is in lower case.
pub(super) fn of(word: &str) -> Vec<String> {
    let mut stems = vec![word.to_owned()];
    if !word.chars().all(char::is_alphabetic) || word.ends_with("ss") {
        return stems;
    }
    if word.is_ascii() {
        for (ending, lost) in ENGLISH {
            let Some(stem) = word.strip_suffix(ending) else { continue };
            if stem.len() >= MIN_STEM {
                stems.push([stem, lost].concat());
            }
            // "Swimming".
            if let [_, _, .., one, other] = stem.as_bytes()
                && one == other
                && !ending.ends_with('s')
            {
                stems.push(stem[..stem.len() - 1].to_owned());
            }
        }
        return stems;
    }
    let active = word.strip_suffix("ся").or(word.strip_suffix("сь")).filter(|_| length(word) > 5);
    let base = active.unwrap_or(word);
    let cut = WORD_ENDINGS.each().filter_map(|ending| base.strip_suffix(ending));
    stems.extend(cut.chain(active).filter(|stem| length(stem) >= MIN_STEM).map(str::to_owned));
    // «Замок» and «замка».
    if let [head @ .., 'о' | 'е', last @ ('к' | 'л' | 'ц' | 'н' | 'р')] =
        &Vec::from_iter(word.chars())[..]
        && head.len() >= MIN_STEM
    {
        stems.push(head.iter().chain([last]).collect());
    }
    stems
}

/// The stems that the word has if it is a name, and whether it is a common one.
pub(super) fn of_name(word: &str) -> (Vec<String>, bool) {
    let endings: &[&str] = if word.is_ascii() { &["", "s"] } else { &RUSSIAN_ENDINGS };
    let mut stems = Vec::from_iter(endings.iter().filter_map(|ending| word.strip_suffix(ending)));
    stems.retain(|stem| length(stem) > 1);
    if !word.is_ascii() && !stems.iter().any(|stem| is_usual_stem(stem)) {
        // «Сонин», «Мишка».
        let owner = POSSESSIVE_ENDINGS.each().filter_map(|ending| word.strip_suffix(ending));
        let pet = stems.iter().filter_map(|stem| stem.strip_suffix('к'));
        let more =
            owner.filter(|stem| length(stem) > 1).chain(pet.filter(|stem| is_usual_stem(stem)));
        stems.extend(Vec::from_iter(more));
    }
    let usual = Vec::from_iter(stems.iter().filter(|stem| is_usual_stem(stem)));
    let numbers = usual.iter().filter_map(|stem| number_of_name(stem)).map(|n| format!("@{n}"));
    (stems.iter().map(|stem| (*stem).to_owned()).chain(numbers).collect(), !usual.is_empty())
}

pub(super) fn is_verb(word: &str) -> bool {
    // «Клал» is a verb, and «цвет» is none.
    let least = if word.ends_with('л') { MIN_ROOT } else { MIN_ROOT + 1 };
    length(word) >= least && VERB_ENDINGS.each().any(|ending| word.ends_with(ending))
}

/// "Josh" for Joshua, «Тима» for Тимофей; but Dan is not Dana.
pub(super) fn is_short_for(stems: &[String], name: &str) -> bool {
    length(name) >= length(&stems[0]) + 2
        && stems.iter().any(|stem| length(stem) >= MIN_STEM && name.starts_with(stem))
}

/// "Cleans" and "cleaner", «школа» and «школьный», «замок» and «велозамок».
pub(super) fn share_root(one: &[String], other: &[String]) -> bool {
    let grows = |roots: &[String], words: &[String], may_end: bool| {
        roots.iter().filter(|root| length(root) >= MIN_ROOT).any(|root| {
            words.iter().any(|word| {
                word.strip_prefix(root).is_some_and(|suffix| length(suffix) < MAX_SUFFIX)
                    || may_end
                        && word.strip_suffix(root).is_some_and(|head| length(head) >= MIN_STEM)
            })
        })
    };
    let shared = one[0].chars().zip(other[0].chars()).take_while(|(a, b)| a == b).count();
    grows(one, other, true)
        || grows(other, one, false)
        || shared > MIN_ROOT && length(&one[0]).max(length(&other[0])) - shared <= MAX_SUFFIX
}

pub(super) fn is_typo(typed: &str, word: &str) -> bool {
    length(typed) >= MIN_TYPO
        && typed.chars().next() == word.chars().next()
        && strsim::osa_distance(typed, word) == 1
}
