//! The installation's own secrets, masked whatever their shape.

use std::sync::{PoisonError, RwLock};

use super::Spans;
use crate::MASK;

const MIN_CHARS: usize = 8;
/// A run of letters longer than this is not a word of everyday talk.
const MAX_WORD: usize = 15;

static SECRETS: RwLock<Vec<String>> = RwLock::new(Vec::new());

/// Masks `secret` wherever it appears, for the rest of the process's life.
///
/// A secret under 8 characters, or one that looks like a plain word (`postgres`, `Password`),
/// is ignored: masking it would damage ordinary text, and so give it away.
pub fn register_secret(secret: &str) {
    let secret = secret.trim();
    if secret.chars().count() < MIN_CHARS || is_plain_word(secret) || MASK.contains(secret) {
        return;
    }
    let mut secrets = SECRETS.write().unwrap_or_else(PoisonError::into_inner);
    if !secrets.iter().any(|known| known == secret) {
        secrets.push(secret.to_owned());
    }
}

fn is_plain_word(text: &str) -> bool {
    let in_one_case = text.chars().all(char::is_uppercase)
        || text.starts_with(char::is_alphabetic)
            && text.chars().skip(1).all(|c| c.is_lowercase() || matches!(c, '_' | '-'));
    in_one_case && text.chars().count() <= MAX_WORD
}

pub(super) fn find(text: &str, spans: &mut Spans) {
    for secret in SECRETS.read().unwrap_or_else(PoisonError::into_inner).iter() {
        spans.extend(text.match_indices(secret).map(|(at, _)| at..at + secret.len()));
    }
}
