//! Telling the key from the value in what follows `/set`.

use memory::preferences::{Key, Known};

use crate::lexicon::{BEFORE_A_KEY, BEFORE_A_VALUE};

const MAX_WORDS_IN_KEY: usize = 4;

#[derive(Debug, PartialEq)]
pub(super) enum Typed<'a> {
    Known(Known, &'a str),
    /// Probably a slip for this key.
    Nearly(Known, &'a str),
    Other(&'a str, &'a str),
}

/// `None` if a key or a value is missing. A key in quotes is taken as it stands.
pub(super) fn read(text: &str) -> Option<Typed<'_>> {
    let quoted =
        text.strip_prefix(['"', '«', '“']).and_then(|rest| rest.split_once(['"', '»', '”']));
    if let Some((key, rest)) = quoted {
        return Some(Typed::Other(key, value_in(rest)?));
    }
    // The longest key first.
    let splits: Vec<(&str, &str)> = match sign(text) {
        Some(at) => vec![(text[..at].trim_end(), text[at + 1..].trim_start())],
        None => gaps(text).into_iter().rev().map(|at| text.split_at(at)).collect(),
    };
    let as_known = |name: fn(&Key, &str) -> Option<Known>| {
        splits.iter().find_map(|(key, rest)| {
            let value = rest.trim_start_matches(|c: char| c.is_whitespace() || ":=—".contains(c));
            let value = BEFORE_A_VALUE.skip(value);
            let key = BEFORE_A_KEY.skip(key);
            Some((name(&key.parse().ok()?, value)?, value)).filter(|_| !value.is_empty())
        })
    };
    if let Some((known, value)) = as_known(Known::meant_by) {
        return Some(Typed::Known(known, value));
    }
    if let Some((known, value)) = as_known(Known::nearest_to) {
        return Some(Typed::Nearly(known, value));
    }
    let (key, rest) = splits.last()?;
    Some(Typed::Other(key, value_in(rest)?))
}

/// Where each of the first words ends.
fn gaps(text: &str) -> Vec<usize> {
    let gaps = text.match_indices(|c: char| c.is_whitespace() || c == '—').map(|(at, _)| at);
    gaps.filter(|at| !text[..*at].ends_with(char::is_whitespace)).take(MAX_WORDS_IN_KEY).collect()
}

/// The `:` or `=` that ends the key, as against one in a time, a link or a smiley.
fn sign(text: &str) -> Option<usize> {
    let at = text.find([':', '='])?;
    let (key, rest) = (&text[..at], &text[at + 1..]);
    let is_spaced = rest.is_empty() || rest.starts_with(char::is_whitespace);
    let ends_key = match key.split_whitespace().count() {
        1 if !key.ends_with(char::is_whitespace) => return Some(at),
        1 => true,
        // With `_` between its words, the key ends at the first space.
        2..=MAX_WORDS_IN_KEY => key.chars().all(|c| c.is_alphanumeric() || " -'".contains(c)),
        _ => false,
    };
    let is_glued_to_value = rest.starts_with(char::is_alphanumeric)
        && (text[at..].starts_with('=') || key.ends_with(char::is_alphabetic));
    (ends_key && (is_spaced || is_glued_to_value)).then_some(at)
}

/// Drops a sign that stands apart, and keeps one that belongs to the value.
fn value_in(rest: &str) -> Option<&str> {
    let value = rest.trim_start();
    let value = match value.strip_prefix([':', '=', '—']) {
        Some(rest) if rest.starts_with(char::is_whitespace) => rest,
        Some(rest) if rest.starts_with(char::is_alphanumeric) && !value.starts_with(':') => rest,
        _ => value,
    };
    Some(value.trim_start()).filter(|value| !value.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_told_from_its_value() {
        let cases = [
            ("tone short and dry", "tone", "short and dry"),
            ("tone = short", "tone", "short"),
            ("tone:short", "tone", "short"),
            ("tone — short", "tone", "short"),
            ("tone to the point", "tone", "to the point"),
            ("reply style: short, no fluff", "reply style", "short, no fluff"),
            ("мой любимый чай=улун", "мой любимый чай", "улун"),
            ("«любимый чай»: улун", "любимый чай", "улун"),
            ("reply_style short: no fluff", "reply_style", "short: no fluff"),
            ("language of code: Rust", "language of code", "Rust"),
            ("emoji :)", "emoji", ":)"),
            ("emoji =)", "emoji", "=)"),
            ("emoji: :D", "emoji", ":D"),
            ("lunch at 13:00", "lunch", "at 13:00"),
            ("site https://example.com/?a=b", "site", "https://example.com/?a=b"),
            (r#"sizes {"shoe": 42}"#, "sizes", r#"{"shoe": 42}"#),
            ("memory 16 GB", "memory", "16 GB"),
            ("languages Rust, Go", "languages", "Rust, Go"),
            ("«timezones» Moscow", "timezones", "Moscow"),
        ];
        for (text, key, value) in cases {
            assert_eq!(read(text), Some(Typed::Other(key, value)), "{text}");
        }
        for text in ["", "tone", "tone =", "reply style:"] {
            assert_eq!(read(text), None, "{text}");
        }
    }

    #[test]
    fn known_keys_are_reached_as_people_call_them() {
        let cases = [
            ("memory off", Typed::Known(Known::ChatMemoryEnabled, "off")),
            ("chat_memory off", Typed::Known(Known::ChatMemoryEnabled, "off")),
            ("Chat Memory Enabled = no", Typed::Known(Known::ChatMemoryEnabled, "no")),
            ("память выкл", Typed::Known(Known::ChatMemoryEnabled, "выкл")),
            ("daily digest at 08:30", Typed::Known(Known::DailyDigestAt, "08:30")),
            ("daily digest silent off", Typed::Known(Known::DailyDigestSilent, "off")),
            ("quiet  hours 22:00-08:00", Typed::Known(Known::QuietHours, "22:00-08:00")),
            ("my time zone to UTC+03:00", Typed::Known(Known::Timezone, "UTC+03:00")),
            ("language to English", Typed::Known(Known::Language, "English")),
            ("язык на русский", Typed::Known(Known::Language, "русский")),
            ("timezon Moscow", Typed::Nearly(Known::Timezone, "Moscow")),
            ("quite hours 23-7", Typed::Nearly(Known::QuietHours, "23-7")),
            ("chat_memory_enable off", Typed::Nearly(Known::ChatMemoryEnabled, "off")),
        ];
        for (text, typed) in cases {
            assert_eq!(read(text), Some(typed), "{text}");
        }
    }

    #[test]
    fn fuzz_a_key_and_a_value_are_the_person_s_own_words() {
        let samples = [
            "my quiet hours to 22:00-08:00",
            "«любимый цвет» — синий",
            "editor=vim",
            "langauge: ru",
            "site is http://a.b",
        ];
        fuzzer::Fuzzer::text(samples).slow(2).run(|text| {
            let (key, value) = match read(text) {
                Some(Typed::Known(_, value) | Typed::Nearly(_, value)) => ("", value),
                Some(Typed::Other(key, value)) => (key, value),
                None => return false,
            };
            assert!(!value.is_empty() && text.strip_suffix(value).unwrap().contains(key));
            true
        });
    }
}
