//! Whether a masked text still says anything worth storing.

use super::vocabulary::*;
use crate::MASK;
use crate::text::{fold, is_in_word};

/// Whether `text` has a mask, and besides that only the secret's name: "my wifi password is".
pub(crate) fn is_bare_secret(text: &str) -> bool {
    let is_label = |word: &str| {
        [
            PASSWORD, PIN, TOKEN, KEY, KEY_KINDS, WIFI, ACCOUNTS, SEEDS, SEED_KINDS, COPULAS,
            FILLERS, LABEL_GLUE,
        ]
        .iter()
        .any(|list| list.has(word))
    };
    text.contains(MASK) && text.split(MASK).flat_map(words).all(|word| is_label(&word))
}

/// Whether `text` has a mask, and no clause that tells of something else.
pub(crate) fn states_only_secrets(text: &str) -> bool {
    let mut clauses = vec![String::new()];
    for word in text.split_inclusive(char::is_whitespace) {
        let is_conjunction = CONJUNCTIONS.has(&fold(word.trim_matches(|c| !is_in_word(c))));
        let Some(clause) = clauses.last_mut() else { break };
        if !is_conjunction {
            clause.push_str(word);
        }
        // After a colon, a new line holds the value.
        let ends_line = word.ends_with('\n') && !word.trim_end().ends_with(':');
        if is_conjunction || ends_line || word.trim_end().ends_with([',', ';', '.', '!']) {
            clauses.push(String::new());
        }
    }
    let is_secret =
        |clause: &String| clause.contains(MASK) || is_bare_secret(&format!("{clause} {MASK}"));
    text.contains(MASK) && clauses.iter().all(is_secret)
}

fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c| !is_in_word(c) && c != '-').map(|word| fold(word).replace('-', ""));
    words.filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use crate::Clean;

    #[test]
    fn what_a_mask_leaves_is_told_apart() {
        for (text, is_bare, states_only_secrets) in [
            ("my Wi-Fi password is Sunflower2024", true, true),
            ("пин-код карты: 4821", true, true),
            ("пароль от вайфая — Sunflower2024, спасибо", true, true),
            ("the wifi at the cottage: Sunflower2024", false, true),
            ("login a@x.com / Sunflower2024", false, true),
            ("wifi: Sunflower2024, the router is in the attic", false, false),
            ("wifi: Sunflower2024\nключ под ковриком", false, false),
            ("my wifi password", false, false),
        ] {
            let text = Clean::new(text);
            assert_eq!(
                (text.is_bare_secret(), text.states_only_secrets()),
                (is_bare, states_only_secrets),
                "{text}"
            );
        }
    }
}
