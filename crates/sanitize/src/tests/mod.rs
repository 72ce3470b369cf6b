//! `masked.txt` and `kept.txt` hold a message on each line, with `¶` for a line break.

mod fake;
mod fuzz;

use fastrand::Rng;

use self::fake::{fill, sent_and_stored};
use crate::{Clean, MASK, calendar_link, register_secret, rules, sanitize};

fn lines(file: &str) -> impl Iterator<Item = String> {
    file.lines().map(|line| line.replace('¶', "\n"))
}

/// Fills each pattern with several seeds, and reports all that come out wrong.
fn check(patterns: impl Iterator<Item = String>, seeds: u64) {
    let wrong: Vec<_> = patterns
        .filter_map(|pattern| {
            (0..seeds).find_map(|seed| {
                let marked = fill(&pattern, &mut Rng::with_seed(seed));
                let (sent, stored) = sent_and_stored(&marked);
                let result = sanitize(&sent);
                let is_right =
                    *result.text == stored && result.masked == marked.matches('⟦').count();
                (!is_right).then(|| format!("{marked:?} became {:?}", result.text.as_str()))
            })
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_rule_masks_its_examples() {
    check(rules::examples(), 20);
}

#[test]
fn examples_are_masked_among_other_text_and_twice_over() {
    let settings = ["Вот, держи: § Спасибо!", "(§)", "«§»", "🙂 §\r\nok", "first §\nsecond §\n"];
    check(
        rules::examples().flat_map(|example| settings.map(|text| text.replace('§', &example))),
        2,
    );
}

#[test]
fn bare_keys_are_masked_in_links_json_and_against_cyrillic() {
    let settings = ["вот§тут", "https://example.com/?q=§&a=1", r#"{"text":"a\n§"}"#];
    let keys = rules::examples().filter(|example| example.starts_with('⟦'));
    check(keys.flat_map(|key| settings.map(|text| text.replace('§', &key))), 2);
}

#[test]
fn secrets_in_messages_are_masked() {
    check(lines(include_str!("masked.txt")), 5);
}

#[test]
fn look_alikes_and_talk_about_secrets_are_kept() {
    check(lines(include_str!("kept.txt")), 10);
}

#[test]
fn any_mix_of_fragments_settles_at_once() {
    let mut rng = Rng::with_seed(1);
    let texts: Vec<_> = rules::examples()
        .chain(lines(include_str!("masked.txt")))
        .chain(lines(include_str!("kept.txt")))
        .map(|pattern| sent_and_stored(&fill(&pattern, &mut rng)).0)
        .collect();
    for _ in 0..3000 {
        let mut text = "¡ ".to_owned();
        for _ in 0..rng.usize(1..6) {
            let source = &texts[rng.usize(..texts.len())];
            let mut cuts = [(); 2].map(|()| source.floor_char_boundary(rng.usize(..=source.len())));
            cuts.sort_unstable();
            text += if rng.bool() { source } else { &source[cuts[0]..cuts[1]] };
            text +=
                rng.choice(["", " ", "\n", ":", "=", "\"", "\\", "«", "\0", "İ", MASK]).unwrap();
        }
        let once = sanitize(&text).text;
        assert!(once.starts_with('¡'), "{text:?} never settled");
        let twice = sanitize(&once);
        assert_eq!((twice.text, twice.masked), (once, 0), "{text:?}");
    }
}

#[test]
fn own_secrets_are_masked_whatever_their_shape_unless_they_are_words() {
    for secret in ["tiger-lily-42", "postgres", "Password", "a1b2", "REDACTED"] {
        register_secret(secret);
    }
    assert_eq!(Clean::new("xtiger-lily-42x"), "x[REDACTED]x");
    let ordinary = "postgres Password a1b2 [REDACTED]";
    assert_eq!(Clean::new(ordinary), ordinary);
}

#[test]
fn the_first_calendar_link_is_found_among_other_links() {
    let text = "см. https://example.com/a, «webcal://example.com/b» и https://example.com/c.ics";
    assert_eq!(calendar_link(text).map(|link| &text[link]), Some("webcal://example.com/b"));
    assert_eq!(calendar_link("https://example.com/calendar"), None);
}

#[test]
fn nul_is_dropped_and_hides_nothing() {
    assert_eq!(Clean::new("\u{FEFF}a\0b \r\n"), "\u{FEFF}ab \r\n");
    assert_eq!(Clean::new("pass\0word: hunter2"), "password: [REDACTED]");
}

#[test]
fn truncation_counts_characters_and_never_splits_a_mask() {
    let text = Clean::new("пароль: hunter2 вот");
    assert!(text.has_mask());
    for (max_chars, expected) in [
        (0, ""),
        (1, "…"),
        (4, "пар…"),
        (18, "пароль:…"),
        (19, "пароль: [REDACTED]…"),
        (22, "пароль: [REDACTED] вот"),
    ] {
        assert_eq!(text.truncated(max_chars), expected);
    }
}

#[test]
fn json_is_sanitized_on_the_way_in() {
    let text: Clean = serde_json::from_str(r#""PIN 1234""#).unwrap();
    assert_eq!(serde_json::to_string(&text).unwrap(), r#""PIN [REDACTED]""#);
}
