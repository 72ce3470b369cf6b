//! Telling a person's name in any case, alphabet or common short form.

/// Each line is one name, transliterated and without endings.
const SHORT_FORMS: &str = "ann an|aleksandr sash san aleks|aleksei lesh alesh|anastasi nast|boris bor|dar dash|dmitri dim mit|\
    ekaterin kat katerin|elen len|elizavet liz|evgeni zhen|irin ir|ivan van|konstantin kost|kseni ksush|maksim maks|mari mash|\
    mihail mish|nadezhd nad|natal natali natash|nikolai kol|olg ol|pavel pavl pash|petr pet|roman rom|sergei serezh|\
    svetlan svet|tatan tatian tan|viktori vik|vladimir vov volod|iuri iur|iuli iul|robert rob bob|uilliam bill uill|\
    elizabeth liz beth|mihael mik|katherin kat kathi|thomas tom|daniel dan|iames iim";

/// Whether `said` is a way of saying the one-word `name`.
pub(crate) fn is_form_of(said: &str, name: &str) -> bool {
    let (said, name) = (roots(said), roots(name));
    let same_line = |one: &str, other: &str| {
        SHORT_FORMS.split('|').any(|line| {
            [one, other].iter().all(|root| line.split_whitespace().any(|form| form == *root))
        })
    };
    said.iter().any(|one| name.iter().any(|other| one == other || same_line(one, other)))
}

/// The word in Latin letters, with and without each ending that it may have.
fn roots(word: &str) -> Vec<String> {
    let lower = word.to_lowercase();
    let is_russian = lower.contains(|c| matches!(c, 'а'..='я'));
    let endings: &[&str] = if is_russian {
        &["", "ом", "ем", "ой", "ей", "а", "я", "у", "ю", "е", "ы", "и", "й", "ь"]
    } else {
        &["", "s", "a", "ya", "ia", "e", "y", "i"]
    };
    let roots = endings.iter().filter_map(|ending| lower.strip_suffix(ending)).map(latin);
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
    use super::is_form_of;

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
