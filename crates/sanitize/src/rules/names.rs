//! Which names of variables, fields and preferences hold secrets.

use super::vocabulary::DOORS;
use crate::text::fold;
use crate::words::Words;

const PASSWORDS: Words = Words::new("password passwd pwd passphrase pgpassword пароль cvv cvc");
const TOKENS: Words =
    Words::new("token secret apikey apitoken authtoken secretkey privatekey токен");
/// Everyday words, which name a secret only after a qualifier.
const EVERYDAY: Words = Words::new("key pass pin ключ пин");
const QUALIFIERS: Words = Words::new(
    "api secret private access auth app client master license licence encryption signing ssh \
     admin root user db database smtp mail email ftp wifi vpn proxy redis openai card bank sim апи",
);
/// With one of these, the name is about a secret, or about a key of another kind.
const ABOUT: Words = Words::new(
    "public pub publishable primary foreign sort max min length len size ttl limit count file path \
     dir url uri id name type field hint manager policy enabled required expiry expires santa",
);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Secrecy {
    /// Any value is a secret.
    Certain,
    /// A value that looks generated is a secret: `key` holds `timezone` as often as a key.
    Possible,
}

pub(super) fn secrecy(name: &str) -> Option<Secrecy> {
    let words = words(name);
    let at = words
        .iter()
        .rposition(|word| [PASSWORDS, TOKENS, EVERYDAY].iter().any(|list| list.has(word)))?;
    let (before, word, after) = (&words[..at], &words[at], &words[at + 1..]);
    let is_public = before.last().is_some_and(|word| ABOUT.has(word) && word != "id");
    if is_public
        || after.iter().any(|word| ABOUT.has(word))
        || words.iter().any(|word| DOORS.has(word))
    {
        return None;
    }
    let is_variable = !name.contains(char::is_lowercase);
    let is_certain = is_variable && !matches!(word.as_str(), "pin" | "пин")
        || PASSWORDS.has(word)
        || TOKENS.has(word) && after.is_empty()
        || before.last().is_some_and(|word| QUALIFIERS.has(word));
    Some(if is_certain { Secrecy::Certain } else { Secrecy::Possible })
}

/// The words of `snake_case`, `kebab-case`, `dotted.name` or `camelCase`, in lower case.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for c in name.chars() {
        if after_lower && c.is_uppercase() {
            spaced.push(' ');
        }
        after_lower = c.is_lowercase();
        spaced.push(if c.is_alphabetic() { c } else { ' ' });
    }
    spaced.split_whitespace().map(fold).collect()
}
