//! Masks secrets in text.
//!
//! A secret is found by its shape (a vendor's prefix, a PEM block, a card number, a calendar's
//! link), by its context (a URL, an assignment, a phrase in Russian or English) or because it is one
//! of the installation's own. Nothing is judged by entropy alone, so ids, hashes and links survive.

mod clean;
mod json;
mod looks;
#[cfg(feature = "sqlx")]
mod postgres;
mod rules;
#[cfg(test)]
mod tests;
mod text;
mod words;

use std::ops::Range;

pub use clean::Clean;
pub use json::sanitize_json;
pub use rules::{calendar_link, register_secret};

/// What stands in a secret's place.
pub const MASK: &str = "[REDACTED]";

/// A mask can uncover a neighbour that was glued to the secret, so passes repeat until one finds
/// nothing. Real text settles in two; the cap keeps the time linear on crafted text.
const MAX_PASSES: usize = 8;

/// The result of [`sanitize`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sanitized {
    pub text: Clean,
    /// How many secrets this call masked; masks that were there already don't count.
    pub masked: usize,
}

/// Masks every secret and drops NUL characters, which Postgres refuses. The rest stays byte for
/// byte. Sanitizing the result changes nothing, and the time is linear in the text.
pub fn sanitize(text: &str) -> Sanitized {
    let mut text = text.replace('\0', "");
    let mut masked = 0;
    for _ in 0..MAX_PASSES {
        let secrets = rules::find(&text);
        if secrets.is_empty() {
            return Sanitized { text: Clean(text), masked };
        }
        masked += secrets.len();
        text = mask(&text, &secrets);
    }
    Sanitized { text: Clean(MASK.to_owned()), masked }
}

fn mask(text: &str, secrets: &[Range<usize>]) -> String {
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for secret in secrets {
        result.push_str(&text[copied..secret.start]);
        result.push_str(MASK);
        copied = secret.end;
    }
    result + &text[copied..]
}
