//! Recognises a person's name in any grammatical case, alphabet or common short form.

use words::Words;

use crate::lexicon::{CONSONANT_ROOTS, SHORT_FORMS, is_among};

/// The dative endings of pet names: «Димке», «Танечке».
const PET_DATIVES: [&str; 5] = ["ке", "ьке", "очке", "ечке", "еньке"];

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
    let is_like_ivan = if name_is_like_anna && latin(name_stem) == root {
        false
    } else if is_usual_root(&root) {
        is_among(CONSONANT_ROOTS, &root)
    } else {
        !name_is_like_anna
    };
    match ending {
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

/// Whether `said` is a way of saying the one-word `name`.
pub(crate) fn is_form_of(said: &str, name: &str) -> bool {
    let (said, name) = (roots(said), roots(name));
    let same_name = |one: &str, other: &str| {
        SHORT_FORMS.each().any(|forms| has_root(forms, one) && has_root(forms, other))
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
    SHORT_FORMS.each().any(|forms| has_root(forms, root))
}

fn has_root(forms: &str, root: &str) -> bool {
    forms.split(' ').any(|listed| listed == root)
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
        &["", "ом", "ем", "ой", "ей", "а", "я", "у", "ю", "е", "ы", "и", "й", "ь"]
    } else {
        &["", "s", "a", "ya", "ia", "e", "y", "i"]
    };
    let roots = endings.iter().filter_map(|ending| lower.strip_suffix(ending)).map(latin);
    let of_pet_name = PET_DATIVES.iter().filter_map(|ending| lower.strip_suffix(ending)).map(latin);
    let roots = roots.chain(of_pet_name.filter(|root| is_usual_root(root)));
    // "An" and "and" are words; «Аня» and "Anya" without their endings are names.
    roots.filter(|root| root.len() >= 2 && (root.len() > 2 || lower.chars().count() > 2)).collect()
}

fn latin(word: &str) -> String {
    const LETTERS: [&str; 32] = [
        "a", "b", "v", "g", "d", "e", "zh", "z", "i", "i", "k", "l", "m", "n", "o", "p", "r", "s",
        "t", "u", "f", "h", "ts", "ch", "sh", "sh", "", "i", "", "e", "u", "a",
    ];
    let letter = |c: char| match c {
        'а'..='я' => LETTERS[c as usize - 'а' as usize].to_owned(),
        'ё' => "e".to_owned(),
        'y' | 'j' => "i".to_owned(),
        'w' => "u".to_owned(),
        'x' => "ks".to_owned(),
        other => other.to_string(),
    };
    word.replace("kh", "h").replace("cha", "ha").chars().map(letter).collect()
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
            (
                Accusative,
                "диму Дмитрий|олю Оля|Анну Ann|Марию Maria|Александру Александра|Бориса Борис",
            ),
            (Possessive, "Annas Anna|toms Tom|Jakes Jake"),
            (Longer, "Dana Dan|time Tim"),
            (Oblique, "Димы Дима|Оли Оля|Димой Дмитрий|Борисом Борис|Александре Александр"),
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
