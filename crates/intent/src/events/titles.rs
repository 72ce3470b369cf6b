//! Puts a Russian title in the nominative: «запиши стоматолога» is listed as «стоматолог».

use crate::lexicon::{TITLE_PEOPLE, TITLE_THINGS};

/// An adjective's ending in the accusative, and in the nominative.
const FEMININE: [(&str, &str); 2] = [("ую", "ая"), ("юю", "яя")];
const MASCULINE: [(&str, &str); 2] = [("кого", "кий"), ("ого", "ый")];

/// Only a listed noun that opens the title, or follows its adjective, is changed.
pub(crate) fn nominative(title: &str) -> String {
    let (first, rest) = first_word(title);
    let with_adjective = || {
        let (second, rest) = first_word(rest.strip_prefix(' ')?);
        let (noun, endings) = noun(second)?;
        let adjective =
            endings.iter().find_map(|(old, new)| Some([first.strip_suffix(old)?, new].concat()))?;
        Some(format!("{adjective} {noun}{rest}"))
    };
    let alone = noun(first).map(|(noun, _)| noun + rest);
    alone.or_else(with_adjective).unwrap_or_else(|| title.to_owned())
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_at(text.find([' ', ',']).unwrap_or(text.len()))
}

/// The nominative of a noun in the accusative, and the endings of its adjectives.
fn noun(word: &str) -> Option<(String, [(&'static str, &'static str); 2])> {
    let changed = |(old, new): (char, &str)| Some([word.strip_suffix(old)?, new].concat());
    let thing = [('у', "а"), ('ю', "я")].into_iter().find_map(changed);
    let person = [('а', ""), ('я', "ь")].into_iter().find_map(changed);
    let thing = thing.filter(|noun| TITLE_THINGS.is(noun)).map(|noun| (noun, FEMININE));
    thing.or(person.filter(|noun| TITLE_PEOPLE.is(noun)).map(|noun| (noun, MASCULINE)))
}

#[test]
fn only_a_listed_noun_at_the_head_is_declined() {
    for (said, title) in [
        ("стоматолога", "стоматолог"),
        ("Ёлку в саду", "Ёлка в саду"),
        ("детского врача Пете", "детский врач Пете"),
        ("утреннюю тренировку", "утренняя тренировка"),
        ("петю к педиатру", "петю к педиатру"),
        ("сыну прививку", "сыну прививку"),
        ("dentist", "dentist"),
    ] {
        assert_eq!(nominative(said), title);
    }
}
