//! Time words that belong to a title: "night shift", "Friday Night Lights", "update router to 2.10".

use crate::token::{Kind, Token};

const PARTS_OF_DAY: [&str; 4] = ["morning", "afternoon", "evening", "night"];
/// After a part of the day, these make one noun with it.
const COMPOUNDS: [&str; 7] = ["shift", "shifts", "routine", "club", "bus", "cream", "light"];
const VERSIONS: [&str; 4] = ["version", "версия", "версии", "версию"];
/// After these, "to 2.10" is a version.
const UPDATING: [&str; 3] = ["update", "upgrade", "downgrade"];
/// How far before its number the verb of an update may stand, in tokens.
const MAX_DISTANCE: usize = 6;

/// Makes such words opaque, so that no parser reads them.
pub(crate) fn hide(text: &str, tokens: &mut [Token]) {
    for at in 0..tokens.len() {
        let word = |at: usize| tokens.get(at).map_or("", |token| token.text.as_str());
        let is_capital = |at: usize| {
            let typed = tokens.get(at).map_or("", |token| &text[token.bytes.clone()]);
            typed.len() > 2
                && typed.starts_with(char::is_uppercase)
                && typed.ends_with(char::is_lowercase)
        };
        let hidden = match tokens[at].kind {
            Kind::Word if PARTS_OF_DAY.contains(&word(at)) => match () {
                () if at > 0 && (at - 1..=at + 1).all(is_capital) => at - 1..at + 1,
                () if COMPOUNDS.contains(&word(at + 1)) => at..at + 1,
                () => continue,
            },
            // «В 14 день рождения» has no fourteen days.
            Kind::Word if word(at) == "день" && word(at + 1).starts_with("рожден") => {
                match at.checked_sub(1).map(|before| &tokens[before].kind) {
                    Some(Kind::Number(_)) => at..at + 1,
                    _ => continue,
                }
            }
            Kind::Number(_) if at > 0 && word(at + 1) == "." => {
                let is_dotted = tokens
                    .get(at + 2)
                    .is_some_and(|next| next.glued && matches!(next.kind, Kind::Number(_)));
                let is_update = word(at - 1) == "to"
                    && (at.saturating_sub(MAX_DISTANCE)..at).any(|at| UPDATING.contains(&word(at)));
                if !is_dotted || !(is_update || VERSIONS.contains(&word(at - 1))) {
                    continue;
                }
                at..at + 3
            }
            _ => continue,
        };
        for token in &mut tokens[hidden] {
            token.kind = Kind::Opaque;
            token.text.clear();
        }
    }
}
