//! Scanning helpers. Rules stay linear by looking only a bounded way around each anchor, or by
//! skipping what they have read.

use std::ops::Range;

/// How far, in bytes, a rule looks to decide. A secret that runs further is still masked whole.
const REACH: usize = 256;

/// The text from `at`, as far as a rule may look.
pub(crate) fn ahead(text: &str, at: usize) -> &str {
    &text[at..text.floor_char_boundary(at + REACH)]
}

/// The text before `at` on its line, as far as a rule may look.
pub(crate) fn behind(text: &str, at: usize) -> &str {
    let near = &text[text.ceil_char_boundary(at.saturating_sub(REACH / 2))..at];
    near.rfind('\n').map_or(near, |newline| &near[newline + 1..])
}

/// The longest start of `text` whose characters all belong.
pub(crate) fn leading(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !belongs(c)).unwrap_or(text.len())]
}

/// The longest end of `text` whose characters all belong.
pub(crate) fn trailing(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[text.trim_end_matches(belongs).len()..]
}

/// The words of `text` in lower case, nearest to its end first.
pub(crate) fn last_words(text: &str) -> impl Iterator<Item = String> {
    text.rsplit(|c| !is_in_word(c)).filter(|word| !word.is_empty()).map(fold)
}

/// In lower case, and with `е` for `ё`.
pub(crate) fn fold(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(word.len());
    for c in word.chars() {
        match c {
            'ё' | 'Ё' => folded.push('е'),
            'а'..='я' => folded.push(c),
            _ => folded.extend(c.to_lowercase()),
        }
    }
    folded
}

/// A letter or a digit of any script. Russian is spared the search of Unicode's tables.
pub(crate) fn is_in_word(c: char) -> bool {
    matches!(c, 'А'..='я') || c.is_alphanumeric()
}

/// Whether `at` follows no Latin letter or digit, but for those of an escape (`\n`, `%20`).
pub(crate) fn starts_word(text: &str, at: usize) -> bool {
    match text.as_bytes()[..at] {
        [.., b'\\', b'n' | b'r' | b't'] => true,
        [.., b'%', high, low] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => true,
        [.., last] => !last.is_ascii_alphanumeric(),
        [] => true,
    }
}

pub(crate) fn is_alnum(c: char) -> bool {
    c.is_ascii_alphanumeric()
}

pub(crate) fn is_url_safe(c: char) -> bool {
    is_alnum(c) || c == '_' || c == '-'
}

pub(crate) fn is_base64(c: char) -> bool {
    is_alnum(c) || matches!(c, '+' | '/' | '=')
}

/// White space within a line.
pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace() && c != '\n' && c != '\r'
}

/// The inside of the quotation that opens at `at`, if it closes on its line and within reach.
pub(crate) fn quotation(text: &str, at: usize) -> Option<Range<usize>> {
    let line = leading(ahead(text, at), |c| c != '\n');
    // JSON inside a JSON string has its quotes escaped.
    if let Some(inner) = line.strip_prefix("\\\"") {
        return inner.find("\\\"").map(|length| at + 2..at + 2 + length);
    }
    let opener = line.chars().next()?;
    let closers = match opener {
        '"' => "\"",
        '“' | '”' | '„' => "“”\"",
        '\'' | '‘' => "'’",
        '«' => "»",
        '`' => "`",
        _ => return None,
    };
    let inner = line.trim_start_matches(|c| c == '`' && opener == '`');
    let inner = if opener == '`' { inner } else { &line[opener.len_utf8()..] };
    let start = at + line.len() - inner.len();
    let mut escaped = false;
    let length = inner.find(|c| {
        let closes = !escaped && closers.contains(c);
        escaped = !escaped && c == '\\';
        closes
    })?;
    Some(start..start + length)
}

/// The start of `text` up to white space, an escaped line break, or the end of a JSON string.
pub(crate) fn bare_word(text: &str) -> &str {
    word_until(text, &[])
}

/// Like [`bare_word`], but any of `stops` ends it too.
pub(crate) fn word_until<'a>(text: &'a str, stops: &[char]) -> &'a str {
    let end = text.char_indices().find(|&(at, c)| {
        c.is_whitespace()
            || stops.contains(&c)
            || match text.as_bytes()[at..] {
                [b'\\', b'n' | b'r' | b'"', ..] | [b'"'] => true,
                [b'"', next, ..] => b",:}]".contains(&next) || next.is_ascii_whitespace(),
                _ => false,
            }
    });
    &text[..end.map_or(text.len(), |(at, _)| at)]
}
