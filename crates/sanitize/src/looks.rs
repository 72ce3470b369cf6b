//! What a value looks like. A look only ever confirms a prefix or a label; alone it masks nothing.

use crate::MASK;
use crate::text::{fold, is_alnum, is_url_safe};
use crate::words::Words;

/// What follows the digits in `10am`, `25th`, `30min` or `5-го`.
pub(crate) const UNITS: Words = Words::new(
    "am pm st nd rd th h hr hrs hour* m min* s sec* d day* week* month* year* digit* char* bit* x k \
     ч час* м мин* сек* д дн* нед* мес* г год* го е й я х ти числ* знач* символ* р руб*",
);
const NO_VALUE: Words =
    Words::new("true false null none nil undefined yes no on off changeme todo tbd value n/a");

/// The mask, or what documentation writes in a secret's place.
pub(crate) fn placeholder(value: &str) -> bool {
    let wrapped = [("<", ">"), ("${", "}"), ("{", "}"), ("$(", ")"), ("%", "%")]
        .iter()
        .any(|(open, close)| value.starts_with(open) && value.ends_with(close));
    let variable = value
        .strip_prefix('$')
        .is_some_and(|name| name.chars().all(|c| c.is_ascii_uppercase() || c == '_'));
    let folded = fold(value);
    let invitation = ["your_", "your-", "ваш_"].iter().any(|start| folded.starts_with(start));
    let tail = folded.rsplit(['-', '_']).next().unwrap_or_default();
    let blanked = |text: &str| text.chars().all(|c| "x*•.…_-?".contains(c));
    let masked = value
        .strip_prefix(&MASK[..MASK.len() - 1])
        .is_some_and(|rest| !rest.contains(char::is_alphanumeric));
    wrapped
        || variable
        || invitation
        || masked
        || blanked(&folded)
        || (tail.len() >= 3 || tail.is_empty() && value.len() <= 8) && blanked(tail)
        || NO_VALUE.has(&folded)
}

pub(crate) fn digits(value: &str) -> bool {
    !value.is_empty() && value.bytes().all(|byte| byte.is_ascii_digit())
}

pub(crate) fn mixed_case(value: &str) -> bool {
    value.chars().skip(1).any(char::is_uppercase) && value.contains(char::is_lowercase)
}

fn has_digit(value: &str) -> bool {
    value.contains(|c: char| c.is_ascii_digit())
}

pub(crate) fn uuid(value: &str) -> bool {
    value.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

/// Made by a machine, rather than words joined into a slug or an identifier.
pub(crate) fn generated(value: &str) -> bool {
    let is_long_run = |run: &str| run.len() >= 24 || run.len() >= 16 && has_digit(run);
    let scrambled = |run: &str| {
        mixed_case(run) && has_digit(run.trim_end_matches(|c: char| c.is_ascii_digit()))
    };
    value.len() >= 16
        && value.chars().all(|c| is_url_safe(c) || "+/=.~%".contains(c))
        && value.split(|c| !is_alnum(c)).any(|run| is_long_run(run) || scrambled(run))
}

/// More like a password than like anything else that a sentence holds.
pub(crate) fn password(word: &str) -> bool {
    if digits(word) {
        return word.len() >= 4;
    }
    let has_symbol = word.trim_end_matches(['!', '?']).contains(|c| "!@#$%^&*+=~".contains(c));
    word.chars().count() >= 5
        && word.contains(char::is_alphabetic)
        && (has_digit(word) || has_symbol)
        && !quantity(word)
        && !address(word)
}

/// A number with its unit, a time or a timestamp.
fn quantity(word: &str) -> bool {
    let is_numeric = |c: char| c.is_ascii_digit() || ":.-+/".contains(c);
    let unit = word.trim_start_matches(is_numeric);
    unit.len() < word.len()
        && (UNITS.has(&fold(unit))
            || word.contains(':') && word.chars().all(|c| is_numeric(c) || "TZ".contains(c)))
}

/// A link, a host, an e-mail address, a file, a command or an @name.
pub(crate) fn address(word: &str) -> bool {
    let ends_like_host = word.rsplit_once('.').is_some_and(|(_, end)| {
        (2..=4).contains(&end.chars().count()) && end.chars().all(char::is_lowercase)
    });
    let is_handle = word
        .strip_prefix(['@', '/'])
        .is_some_and(|name| name.chars().all(|c| is_url_safe(c) || c == '/'));
    ends_like_host || is_handle || word.contains("://")
}
