//! Mutations of text and of its encoding.

use std::ops::Range;

use fastrand::Rng;

use crate::pick;

/// The edges of clocks, calendars and integer types.
pub(crate) const NUMBERS: &str = "0 00 1 -1 12 13 24 29 31 32 60 99 255 256 366 1000 9999 65535 65536 \
    262142 -262143 999999999 2147483647 2147483648 4294967295 4294967296 8210266876799 -8334601228800 \
    9223372036854775807 -9223372036854775808 18446744073709551615 99999999999999999999 0.5 1e308";
pub(crate) const DATES: &str =
    "0000-01-01 9999-12-31 +262142-12-30 +262142-12-31 -262143-01-01 2028-02-29";
/// Several bytes long, of another length in the other case, digits that aren't ASCII, or unseen.
const ODD: &str = "İıẞßȺⱥ\u{212a}ſǅŉﬃΣςёЁй٣²½Ⅷ５😀🇷漢\u{301}\u{200d}\u{200b}\u{202e}\u{ad}\u{a0}\u{85}\
    \u{2028}\u{3000}\u{feff}\u{fffd}\u{10ffff}\0\u{1b}\t\r\n";
const SIGNS: &str = " .,:;!?-–—−+=*_~`#@/\\|&%$^<>()[]{}\"'«»“”„’…§";
const PIECES: [&str; 12] = [
    "\r\n",
    "\n\n",
    "\0",
    " § ",
    "[REDACTED]",
    " pin 1234 ",
    "\\u0000",
    "\\ud83d",
    "\\x1B",
    "%00",
    "NaN",
    "99:99",
];
const MAX_REPEAT_BYTES: usize = 3000;

/// `others` lend their pieces.
pub(crate) fn mutate(sample: &str, others: &[String], rng: &mut Rng) -> String {
    let mut text = sample.to_owned();
    for _ in 0..*pick(&[1, 1, 1, 2, 2, 3, 6], rng) {
        let (range, new) = edit(&text, others, rng);
        text.replace_range(range, &new);
    }
    text
}

fn edit(text: &str, others: &[String], rng: &mut Rng) -> (Range<usize>, String) {
    let part = span(text, rng);
    let at = *pick(&[0, part.start, part.start, part.end, part.end, text.len()], rng);
    let other = pick(others, rng);
    match rng.u8(..14) {
        0 => (part, String::new()),
        1 => (if rng.bool() { 0..part.start } else { part.end..text.len() }, String::new()),
        2 => (at..at, other[span(other, rng)].to_owned()),
        3 => (part, other[span(other, rng)].to_owned()),
        4 => (part.end..text.len(), other[span(other, rng).start..].to_owned()),
        5 => {
            let most = MAX_REPEAT_BYTES / part.len().max(1);
            let times = most.min(*pick(&[1, 1, 1, 2, 2, 10, 150], rng));
            (part.end..part.end, text[part].repeat(times))
        }
        6 => (part.clone(), text[part].to_uppercase()),
        7 | 8 => (digits(text, part.start).unwrap_or(at..at), word(NUMBERS, rng).to_owned()),
        9 => (at..at, format!(" {} ", word(if rng.bool() { NUMBERS } else { DATES }, rng))),
        10 => (at..at, letter(ODD, rng)),
        11 => (at..at, letter(SIGNS, rng)),
        12 => (at..at, (*pick(&PIECES, rng)).to_owned()),
        _ => (at..at, if rng.bool() { rng.char(..) } else { rng.char(..'\u{500}') }.into()),
    }
}

/// A short run of characters, or of whole words.
fn span(text: &str, rng: &mut Rng) -> Range<usize> {
    let start = text.floor_char_boundary(rng.usize(..=text.len()));
    let end = text.ceil_char_boundary((start + rng.usize(..12)).min(text.len()));
    if rng.bool() {
        return start..end;
    }
    let is_gap = |c: char| c.is_ascii_whitespace() || c.is_ascii_punctuation();
    text[..start].rfind(is_gap).unwrap_or(0)
        ..text[end..].find(is_gap).map_or(text.len(), |at| end + at)
}

/// The next number from `from` on, or else the first.
fn digits(text: &str, from: usize) -> Option<Range<usize>> {
    let is_digit = |c: char| c.is_ascii_digit();
    let start = text[from..].find(is_digit).map(|at| from + at).or_else(|| text.find(is_digit))?;
    Some(start..text.len() - text[start..].trim_start_matches(is_digit).len())
}

pub(crate) fn word(words: &'static str, rng: &mut Rng) -> &'static str {
    let words: Vec<_> = words.split(' ').collect();
    words[rng.usize(..words.len())]
}

fn letter(letters: &str, rng: &mut Rng) -> String {
    pick(&letters.chars().collect::<Vec<_>>(), rng).to_string()
}

pub(crate) fn encode(text: &str, rng: &mut Rng) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    let mut bytes = match rng.u8(..16) {
        0 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        1 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        2 => marked.into_bytes(),
        3 => text.replace('\n', "\r\n").into_bytes(),
        _ => text.as_bytes().to_vec(),
    };
    let at = rng.usize(..=bytes.len());
    match rng.u8(..12) {
        0 => bytes.truncate(at),
        1 => bytes.insert(at, rng.u8(0x80..)),
        _ => {}
    }
    bytes
}
