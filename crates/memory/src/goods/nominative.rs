//! Puts a Russian name of goods in the nominative: «гречку» is listed as «гречка».

use super::terms::{Kind, Term, Text, is_adjective};
use crate::facts::sharing::{
    grammar::{opening_phrases, phrases_under},
    is_own_wording,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Gender {
    Masculine,
    Feminine,
    Neuter,
    Plural,
}

/// An adjective's ending in the accusative or the genitive, and in the nominative.
const ADJECTIVE_ENDINGS: [(Gender, &str, &str); 13] = [
    (Gender::Feminine, "ую", "ая"),
    (Gender::Feminine, "юю", "яя"),
    (Gender::Feminine, "ой", "ая"),
    (Gender::Feminine, "ней", "няя"),
    (Gender::Feminine, "ей", "ая"),
    (Gender::Masculine, "кого", "кий"),
    (Gender::Masculine, "ого", "ый"),
    (Gender::Masculine, "его", "ий"),
    (Gender::Neuter, "ого", "ое"),
    (Gender::Neuter, "его", "ее"),
    (Gender::Plural, "ых", "ые"),
    (Gender::Plural, "чьих", "чьи"),
    (Gender::Plural, "их", "ие"),
];

/// The entry with its first noun, and the adjectives beside that, in the nominative. It stays as typed
/// after a number («2 литра молока») and where the lexicon lacks the noun.
pub fn nominative(entry: &str) -> String {
    let changed = if entry.is_ascii() { None } else { declined(&Text::of(entry)) };
    // The sharing policy lets only the person's own words through.
    changed.filter(|new| is_own_wording(new, entry)).unwrap_or_else(|| entry.to_owned())
}

/// Whether an adjective can belong to a noun, by their endings.
pub(super) fn agree(adjective: &str, noun: &str) -> bool {
    let ends = |word: &str, endings: &[&str]| endings.iter().any(|end| word.ends_with(end));
    match () {
        () if ends(adjective, &["ая", "яя", "ую", "юю"]) => {
            noun.ends_with(['а', 'я', 'у', 'ю', 'ь'])
        }
        () if ends(adjective, &["ое", "ее"]) => noun.ends_with(['о', 'е']),
        () if ends(adjective, &["ые", "ие"]) => noun.ends_with(['ы', 'и', 'а']),
        () if ends(adjective, &["ый", "ий"]) => gender(noun) == Gender::Masculine,
        () => true,
    }
}

fn declined(text: &Text) -> Option<String> {
    let is_attribute = |term: &&Term| {
        let word = &text.words[term.words.start].text;
        term.kind == Kind::Quality || (term.kind == Kind::Unknown && word.ends_with("ую"))
    };
    let head = text.terms.iter().find(|term| !is_attribute(term))?;
    let (at, noun, gender) = noun_in(text, head)?;
    let mut words = vec![(at, noun)];
    let following =
        (at + 1..text.words.len()).map_while(|at| Some((at, adjective(text, at, gender)?)));
    words
        .extend((0..at).filter_map(|at| Some((at, adjective(text, at, gender)?))).chain(following));
    let mut pieces = Vec::from_iter(text.pieces.iter().map(|piece| (*piece).to_owned()));
    for (at, new) in words {
        let piece = &mut pieces[text.piece_of[at]];
        *piece = respelled(piece, &text.words[at].text, &new)?;
    }
    Some(pieces.join(" "))
}

/// The place of a term's noun, its nominative and its gender.
fn noun_in(text: &Text, term: &Term) -> Option<(usize, String, Gender)> {
    let start = term.words.start;
    let first = &text.words[start].text;
    if let Some(pair) = phrases_under("bare_genitive", first).next() {
        return Some((start, pair.rsplit(' ').next()?.to_owned(), Gender::Plural));
    }
    if term.kind == Kind::Measure {
        return first.strip_suffix('у').map(|stem| (start, format!("{stem}а"), Gender::Feminine));
    }
    term.aisle()?;
    let mut listed = term.listed.split(' ').map(|word| word.trim_start_matches('=')).zip(start..);
    let (listed, at) = listed.clone().find(|(word, _)| !is_adjective(word)).or(listed.next())?;
    let typed = text.words[at].text.as_str();
    let is_counted = || phrases_under("counted_goods", listed).next().is_some();
    let stem = typed.strip_suffix(|_| true)?;
    let noun = match (listed.chars().last()?, typed.chars().last()?) {
        // «Мороженого», but not «сырой» for «сыр».
        _ if is_adjective(listed) && !is_adjective(typed) => listed.to_owned(),
        _ if is_adjective(typed) || is_adjective(stem) => typed.to_owned(),
        ('а' | 'ы' | 'и', 'у') => format!("{stem}а"),
        ('я' | 'и', 'ю') => format!("{stem}я"),
        ('а' | 'я', 'ы' | 'и') if !is_counted() => listed.to_owned(),
        ('ы' | 'и' | 'я', 'в' | 'й') | ('о' | 'е' | 'ь', 'а' | 'я') | ('ь', 'и') => {
            listed.to_owned()
        }
        (_, 'а' | 'я' | 'у' | 'ю') if gender(listed) == Gender::Masculine => listed.to_owned(),
        _ => match typed.strip_suffix("ов").filter(|_| gender(listed) == Gender::Masculine) {
            Some(stem) if stem.ends_with(['к', 'г', 'х']) => format!("{stem}и"),
            Some(stem) => format!("{stem}ы"),
            None => typed.to_owned(),
        },
    };
    let gender = match gender(&noun) {
        // The case of «красную фасоль» shows only in the adjective.
        _ if noun == typed => {
            text.words.iter().any(|word| word.text.ends_with("ую")).then_some(Gender::Feminine)?
        }
        _ if typed.ends_with(['в', 'й']) => Gender::Plural,
        _ if noun.ends_with('ь') && typed.ends_with('и') => Gender::Feminine,
        gender => gender,
    };
    Some((at, noun, gender))
}

fn gender(noun: &str) -> Gender {
    match noun.chars().last() {
        Some('а' | 'я' | 'у' | 'ю') => Gender::Feminine,
        Some('о' | 'е') => Gender::Neuter,
        Some('ы' | 'и') => Gender::Plural,
        _ => Gender::Masculine,
    }
}

/// The nominative of the word at `at`, if it is an adjective of that gender in another case.
fn adjective(text: &Text, at: usize, gender: Gender) -> Option<String> {
    let word = &text.words[at].text;
    let mut endings = ADJECTIVE_ENDINGS.iter().filter(|(of, ..)| *of == gender);
    let regular =
        endings.find_map(|(_, from, to)| Some(format!("{}{to}", word.strip_suffix(from)?)))?;
    let listed = opening_phrases("quality", &text.words[at..=at]).first().copied();
    let is_in_name = text.terms.iter().any(|term| term.words.contains(&at) && term.words.len() > 1);
    match listed {
        // «Сухой» and «большой» can't be told from the genitive.
        Some(listed) if gender == Gender::Masculine && listed.ends_with("ой") => {
            Some(listed.to_owned())
        }
        _ => (listed.is_some() || is_in_name || word.ends_with("ую")).then_some(regular),
    }
}

/// The `piece` with its word `old` turned into `new`. Capitals, ё and marks stay as typed.
fn respelled(piece: &str, old: &str, new: &str) -> Option<String> {
    let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
    (word.chars().count() == old.chars().count()).then_some(())?;
    let shared = old.chars().zip(new.chars()).take_while(|(a, b)| a == b).count();
    let ending = String::from_iter(new.chars().skip(shared));
    let ending = if word.contains(char::is_lowercase) { ending } else { ending.to_uppercase() };
    Some(String::from_iter(word.chars().take(shared)) + &ending + &piece[word.len()..])
}
