//! Builds fake secrets at run time, so that none is committed.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use fastrand::Rng;

use crate::MASK;

const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
const UPPER: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const DIGITS: &str = "0123456789";

/// Replaces each `{kind:length}` in `pattern` with random characters of that kind.
pub(super) fn fill(pattern: &str, rng: &mut Rng) -> String {
    let mut pieces = pattern.split('{');
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let filled = piece.split_once('}').and_then(|(slot, rest)| {
            let (kind, length) = slot.split_once(':')?;
            Some(random(kind, length.parse().ok()?, rng)? + rest)
        });
        text += &filled.unwrap_or_else(|| format!("{{{piece}"));
    }
    text
}

/// A text with its secrets between `⟦` and `⟧`, as it is sent and as it should be stored.
pub(super) fn sent_and_stored(marked: &str) -> (String, String) {
    let stored = marked.split(['⟦', '⟧']).step_by(2).collect::<Vec<_>>().join(MASK);
    (marked.replace(['⟦', '⟧'], ""), stored)
}

fn random(kind: &str, length: usize, rng: &mut Rng) -> Option<String> {
    let alphabet = match kind {
        "dash" => "-".to_owned(),
        "digit" => DIGITS.to_owned(),
        "hex" => format!("{DIGITS}abcdef"),
        "lower" => LOWER.to_owned(),
        "upper" => format!("{UPPER}234567"),
        "alnum" => format!("{LOWER}{UPPER}{DIGITS}"),
        "url" => format!("{LOWER}{UPPER}{DIGITS}_-"),
        "base64" => format!("{LOWER}{UPPER}{DIGITS}+/"),
        "basic" => return Some(STANDARD.encode(format!("bob:{}", random("alnum", length, rng)?))),
        "card" => return Some(card(length, rng).concat()),
        "spaced_card" => {
            let groups: Vec<_> = card(length, rng).chunks(4).map(<[_]>::concat).collect();
            return Some(groups.join(rng.choice([" ", "-", "\u{A0}"])?));
        }
        _ => return None,
    };
    Some(
        (0..length).map(|_| char::from(alphabet.as_bytes()[rng.usize(..alphabet.len())])).collect(),
    )
}

/// Digits that pass Luhn, though their first sixteen alone do not.
fn card(length: usize, rng: &mut Rng) -> Vec<String> {
    const DOUBLED: [usize; 10] = [0, 2, 4, 6, 8, 1, 3, 5, 7, 9];
    let passes = |digits: &[usize]| {
        let pairs = digits.rchunks(2).map(|pair| match *pair {
            [doubled, plain] => DOUBLED[doubled] + plain,
            _ => pair[0],
        });
        pairs.sum::<usize>().is_multiple_of(10)
    };
    loop {
        let mut digits = vec![rng.usize(2..=6), rng.usize(2..=9)];
        digits.extend((2..length).map(|_| rng.usize(..10)));
        if passes(&digits) && (length <= 16 || !passes(&digits[..16])) {
            return digits.iter().map(usize::to_string).collect();
        }
    }
}
