//! Recognises a person's name in any grammatical case, alphabet or common short form.

use std::{collections::HashMap, sync::LazyLock};

use words::Words;

use crate::lexicon::{CONSONANT_ROOTS, SHORT_FORMS, USUAL_NAMES, is_among};

/// What makes a pet name of any name: «Танечка», «Машенька».
const PET_SUFFIXES: [&str; 4] = ["очк", "ечк", "еньк", "оньк"];
/// «Димке», «у Машки», «Машин». Other words end so too, so these count only after a common name.
const FAMILIAR_ENDINGS: [&str; 5] = ["ке", "ьке", "ки", "ьки", POSSESSIVE_ENDING];
const POSSESSIVE_ENDING: &str = "ин";

/// For each root in `SHORT_FORMS`, the place of its name there.
static NAME_OF_ROOT: LazyLock<HashMap<&str, usize>> = LazyLock::new(|| {
    let names = SHORT_FORMS.each().enumerate();
    names.flat_map(|(at, forms)| forms.split(' ').map(move |root| (root, at))).collect()
});
/// Each of the `USUAL_NAMES`, by what is left without its last vowel or sign.
static USUAL_BY_STEM: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut all: HashMap<_, Vec<_>> = HashMap::new();
    for name in USUAL_NAMES.each() {
        all.entry(name.strip_suffix(['а', 'я', 'й', 'ь']).unwrap_or(name)).or_default().push(name);
    }
    all
});
pub(crate) const RUSSIAN_ENDINGS: [&str; 14] =
    ["", "ом", "ем", "ой", "ей", "а", "я", "у", "ю", "е", "ы", "и", "й", "ь"];

/// The grammatical form in which a name was said.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameForm {
    /// The nominative, or a name that isn't declined.
    Plain,
    Dative,
    Accusative,
    /// "Annas", with the apostrophe left out.
    Possessive,
    /// The name and more, which may be another word: "Dana" for Dan, "time" for Tim.
    Longer,
    /// Any other Russian case.
    Oblique,
}

/// Whether any word of the text is a form of the first word of `name`.
pub fn mentions_name(text: &str, name: &str) -> bool {
    has_name(&Words::of(text), name)
}

/// [`mentions_name`] for a text that is already reduced to its words.
pub(crate) fn has_name(words: &Words, name: &str) -> bool {
    let name = Words::of(name);
    let Some(name) = name.each().next() else { return false };
    words.each().any(|word| word == name || is_form_of(word, name))
}

/// The form in which the word `said` is the first word of `name`; `None` if it is another word.
pub fn name_form(said: &str, name: &str) -> Option<NameForm> {
    let (said, name) = (Words::of(said), Words::of(name));
    let (said, name) = (said.each().next()?, name.each().next()?);
    if said == name {
        return Some(NameForm::Plain);
    }
    is_form_of(said, name)
        .then(|| if is_russian(said) { russian_form(said, name) } else { english_form(said, name) })
}

fn english_form(said: &str, name: &str) -> NameForm {
    let whole = latin(said);
    if roots(name).contains(&whole) || is_usual_root(&whole) {
        NameForm::Plain
    } else if said.ends_with('s') {
        NameForm::Possessive
    } else if said.starts_with(name) {
        NameForm::Longer
    } else {
        NameForm::Plain
    }
}

fn russian_form(said: &str, name: &str) -> NameForm {
    let (stem, ending) = split_last(said);
    let (root, (name_stem, name_ending)) = (latin(stem), split_last(name));
    let name_is_like_anna = matches!(name_ending, "а" | "я" | "a");
    let is_pet_name = PET_SUFFIXES.iter().any(|suffix| stem.ends_with(suffix));
    let is_like_ivan = if is_pet_name || (name_is_like_anna && latin(name_stem) == root) {
        false
    } else if is_usual_root(&root) {
        is_among(CONSONANT_ROOTS, &root)
    } else {
        !name_is_like_anna
    };
    match ending {
        "н" if said
            .strip_suffix(POSSESSIVE_ENDING)
            .is_some_and(|stem| is_usual_root(&latin(stem))) =>
        {
            NameForm::Possessive
        }
        // «Александре» is a woman, if the member is Александр.
        "е" if stem == name => NameForm::Oblique,
        "е" => NameForm::Dative,
        "и" if stem.ends_with(['и', 'в']) && !is_like_ivan || name.ends_with("вь") => {
            NameForm::Dative
        }
        "у" | "ю" if is_like_ivan => NameForm::Dative,
        "у" | "ю" => NameForm::Accusative,
        "а" | "я" if is_like_ivan => NameForm::Accusative,
        "а" | "я" => NameForm::Plain,
        _ if latin(said) == latin(name) || is_among(CONSONANT_ROOTS, &latin(said)) => {
            NameForm::Plain
        }
        _ => NameForm::Oblique,
    }
}

/// Whether a word is the dative of one of the common names, whoever bears it: «маше», «Ивану».
pub fn is_usual_name_in_dative(word: &str) -> bool {
    let lower = word.to_lowercase();
    let (stem, ending) = split_last(&lower);
    match ending {
        "е" => is_usual_root(&latin(stem)),
        "у" | "ю" => is_among(CONSONANT_ROOTS, &latin(stem)),
        _ => false,
    }
}

/// Whether a word is one of the common names as a dictionary gives it.
pub(crate) fn is_usual_nominative(word: &str) -> bool {
    is_among(USUAL_NAMES, Words::of(word).as_str())
}

/// Whether a word is one of the common names, in any case or as a possessive.
pub(crate) fn is_usual_name(word: &str) -> bool {
    let word = Words::of(word);
    let mut stems =
        RUSSIAN_ENDINGS.iter().chain(&["s"]).filter_map(|end| word.as_str().strip_suffix(end));
    stems.any(|stem| USUAL_BY_STEM.contains_key(stem))
}

/// The same for every form of a common name that has this stem: «Серёж» and «Серге».
pub(crate) fn number_of_name(stem: &str) -> Option<usize> {
    NAME_OF_ROOT.get(latin(stem).as_str()).copied()
}

pub(crate) fn is_usual_stem(stem: &str) -> bool {
    USUAL_BY_STEM.contains_key(stem)
}

/// «Петя» for «Пете». `None` if the word has no dative ending.
pub(crate) fn nominative_of_dative(word: &str) -> Option<String> {
    let (stem, ending) = split_last(word);
    let key = Words::of(stem);
    let usual = USUAL_BY_STEM.get(key.as_str()).into_iter().flatten();
    let is_soft = usual.into_iter().any(|name| name.ends_with('я'));
    let ending = match ending {
        "е" if is_soft || stem.ends_with(['ь', 'й', 'о', 'а']) => "я",
        "е" => "а",
        "и" if stem.ends_with('и') => "я",
        "ю" if stem.ends_with(['а', 'е', 'и']) => "й",
        "ю" => "ь",
        // Льву, Павлу.
        "у" if stem.ends_with("ьв") => return Some(stem.replace("ьв", "ев")),
        "у" if stem.ends_with("вл") => return Some(stem.replace("вл", "вел")),
        "у" => "",
        _ => return None,
    };
    Some([stem, ending].concat())
}

/// A cheap test that rules out most words: only a common or a pet name changes the first letter.
pub(crate) fn may_be_form_of(said: &str, name: &str) -> bool {
    let initial = |word: &str| word.chars().next().map(|c| latin(&c.to_lowercase().to_string()));
    initial(said) == initial(name)
        || is_usual_name(said)
        || PET_SUFFIXES.iter().any(|suffix| said.contains(suffix))
}

/// Whether `said` is a way of saying the one-word `name`.
pub(crate) fn is_form_of(said: &str, name: &str) -> bool {
    let (said, name) = (roots(said), roots(name));
    let same_name = |one: &str, other: &str| {
        NAME_OF_ROOT.get(one).is_some_and(|name| NAME_OF_ROOT.get(other) == Some(name))
    };
    said.iter().any(|one| name.iter().any(|other| one == other || same_name(one, other)))
}

/// Whether two words differ only in an ending of up to three letters.
pub(crate) fn are_forms_of_one_word(one: &str, other: &str) -> bool {
    let shared = one.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
    let longest = one.chars().count().max(other.chars().count());
    one == other
        || (shared >= 3 && longest - shared <= 3 && !one.starts_with(|c: char| c.is_ascii_digit()))
}

fn is_usual_root(root: &str) -> bool {
    NAME_OF_ROOT.contains_key(root)
}

fn is_russian(lower: &str) -> bool {
    lower.contains(|c| matches!(c, 'а'..='я'))
}

fn split_last(word: &str) -> (&str, &str) {
    word.split_at(word.char_indices().last().map_or(0, |(at, _)| at))
}

/// The word in Latin letters, with and without each ending that it may have.
fn roots(word: &str) -> Vec<String> {
    let lower = word.to_lowercase();
    let endings: &[&str] = if is_russian(&lower) {
        &RUSSIAN_ENDINGS
    } else {
        &["", "s", "a", "ya", "ia", "e", "y", "i"]
    };
    let stems = endings.iter().filter_map(|ending| lower.strip_suffix(ending));
    let endeared =
        stems.clone().flat_map(|stem| PET_SUFFIXES.map(|suffix| stem.strip_suffix(suffix)));
    // Пушок and Пушка.
    let shortened = lower.strip_suffix("ок").filter(|stem| stem.chars().count() > 2);
    let roots =
        stems.chain(endeared.flatten()).map(latin).chain(shortened.map(|stem| latin(stem) + "k"));
    let of_pet_name =
        FAMILIAR_ENDINGS.iter().filter_map(|ending| lower.strip_suffix(ending)).map(latin);
    let roots = roots.chain(of_pet_name.filter(|root| is_usual_root(root)));
    // "An" and "and" are words; «Аня» and "Anya" without their endings are names.
    roots.filter(|root| root.len() >= 2 && (root.len() > 2 || lower.chars().count() > 2)).collect()
}

pub(crate) fn latin(word: &str) -> String {
    const LETTERS: [&str; 32] = [
        "a", "b", "v", "g", "d", "e", "zh", "z", "i", "i", "k", "l", "m", "n", "o", "p", "r", "s",
        "t", "u", "f", "h", "ts", "ch", "sh", "sh", "", "i", "", "e", "u", "a",
    ];
    let mut spelled = String::with_capacity(word.len());
    let respelled = word.contains('h').then(|| word.replace("kh", "h").replace("cha", "ha"));
    for letter in respelled.as_deref().unwrap_or(word).chars() {
        match letter {
            'а'..='я' => spelled.push_str(LETTERS[letter as usize - 'а' as usize]),
            'ё' => spelled.push('e'),
            'y' | 'j' => spelled.push('i'),
            'w' => spelled.push('u'),
            'x' => spelled.push_str("ks"),
            other => spelled.push(other),
        }
    }
    spelled
}

#[cfg(test)]
mod tests {
    use super::{NameForm::*, is_form_of, name_form};

    #[test]
    fn the_form_of_a_name_is_told_by_its_declension() {
        for (form, pairs) in [
            (
                Plain,
                "Boris Борис|James James|Thomas Tom|Дима Дмитрий|Аня Ann|Борис Boris|Нелли Нелли",
            ),
            (
                Dative,
                "Диме Дмитрий|Дмитрию Дима|Димке Дима|Анне Ann|Марии Маша|Любови Любовь|Игорю Igor",
            ),
            (
                Dative,
                "Сергею Серёжа|Павлу Павел|Петру Пётр|Тому Tom|Александру Александр|Илье Илья",
            ),
            (Accusative, "диму Дмитрий|олю Оля|Анну Ann|Марию Maria|Бориса Борис|Димочку Дмитрий"),
            (Accusative, "Александру Александра|Сонечку Соня"),
            (Possessive, "Annas Anna|toms Tom|Jakes Jake|Машин Маша|димин Дмитрий"),
            (Longer, "Dana Dan|time Tim"),
            (
                Oblique,
                "Димы Дима|машки Маша|Оли Оля|Димой Дмитрий|Борисом Борис|Александре Александр",
            ),
        ] {
            for (said, name) in pairs.split('|').filter_map(|pair| pair.split_once(' ')) {
                assert_eq!(name_form(said, name), Some(form), "{said} {name}");
            }
        }
    }

    #[test]
    fn a_name_is_known_in_any_case_alphabet_or_short_form() {
        for (said, name) in [
            ("Анне", "Anna"),
            ("ане", "Анна"),
            ("Boris", "Борис"),
            ("Борису", "Boris"),
            ("Сергею", "Sergey"),
            ("Маше", "Мария"),
            ("ann", "Anna"),
            ("Annas", "Anna"),
        ] {
            assert!(is_form_of(said, name), "{said} {name}");
        }
        for (said, name) in [
            ("an", "Anna"),
            ("and", "Anna"),
            ("мне", "Мария"),
            ("me", "Mia"),
            ("маме", "Маша"),
            ("Bob", "Boris"),
        ] {
            assert!(!is_form_of(said, name), "{said} {name}");
        }
    }
}
