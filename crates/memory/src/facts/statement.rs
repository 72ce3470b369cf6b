//! Reads statements of home, employer and name without a model. Each has one value at a time, so a
//! new statement replaces the old one.

use words::{Phrases, Words};

use super::Kind;
use crate::lexicon::{
    AFTERWORD, IS_NAMED, LEAD_IN, LIVES_IN, NAME_DESPITE_STEM, NO_NAME, TOOLS, WORKS_AT,
};

pub(super) const HOME: &str = "lives_in";
pub(super) const EMPLOYER: &str = "works_at";
const OPENINGS: [(Phrases, &str, Kind); 3] = [
    (LIVES_IN, HOME, Kind::Home),
    (WORKS_AT, EMPLOYER, Kind::Work),
    (IS_NAMED, "name", Kind::Other),
];

/// The relation, the value and the kind of fact that the text states, if it is such a statement.
pub(super) fn read(text: &str) -> Option<(&'static str, String, Kind)> {
    let words = Words::of(text);
    OPENINGS.iter().find_map(|(openings, relation, kind)| {
        let opening = openings.each().find(|opening| {
            words.before(&Words::of(opening)).is_some_and(|before| {
                before.split_whitespace().all(|word| Words::of(word).are(LEAD_IN))
            })
        })?;
        let skipped = words.before(&Words::of(opening))?.split_whitespace().count()
            + opening.split(' ').count();
        let as_typed = text
            .split(|c: char| !c.is_alphanumeric() && !matches!(c, '\'' | '’'))
            .filter(|word| word.contains(char::is_alphanumeric));
        let rest: Vec<_> = as_typed.skip(skipped).collect();
        let is = |word: &str, cues| Words::of(word).start_with(cues);
        let capitalized = rest
            .iter()
            .take(3)
            .take_while(|word| word.starts_with(char::is_uppercase) && **word != "I")
            .count();
        let is_bare_name = rest
            .first()
            .is_some_and(|word| word.starts_with(char::is_alphabetic) && !is(word, NO_NAME))
            && rest.get(1).is_none_or(|next| is(next, AFTERWORD));
        let length = capitalized.max(usize::from(
            is_bare_name || rest.first().is_some_and(|word| is(word, NAME_DESPITE_STEM)),
        ));
        let value = rest[..length].join(" ");
        (length > 0 && (*kind == Kind::Other || !TOOLS.is(&value)))
            .then_some((*relation, value, *kind))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_is_needed_and_the_words_around_it_are_not() {
        let cases = [
            ("Кстати, я переехал в Пермь в прошлом месяце", "Пермь"),
            ("я живу в казани", "казани"),
            ("I don't live in Rome anymore", "Rome"),
            ("We've moved to New York", "New York"),
            ("I work at night", ""),
            ("I work at 9", ""),
            ("я живу в своей квартире", ""),
            ("my parents live in Oslo", ""),
        ];
        for (text, value) in cases {
            assert_eq!(
                super::read(text).map(|(_, value, _)| value).unwrap_or_default(),
                value,
                "{text}"
            );
        }
    }

    #[test]
    fn fuzz_a_value_is_made_of_the_statement_s_words() {
        fuzzer::Fuzzer::text([
            "btw I've moved to New York now",
            "Мы живём в Риге",
            "my name is O’Neil",
        ])
        .run(|text| {
            let Some((_, value, _)) = super::read(text) else { return false };
            assert!(
                value.split(' ').all(|word| !word.is_empty() && text.contains(word)),
                "{value:?}"
            );
            true
        });
    }
}
