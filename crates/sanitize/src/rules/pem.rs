//! PEM private keys, whole or in the parts that Telegram splits a long paste into.

use std::ops::Range;

use super::Spans;
use crate::text::{ahead, is_base64, leading, trailing};

/// The columns in a line of PEM, and of OpenSSH's variant.
const WIDTHS: [usize; 2] = [64, 70];

#[cfg(test)]
pub(super) const EXAMPLES: &[&str] = &[
    "⟦{dash:5}BEGIN RSA PRIVATE KEY{dash:5}\n{base64:64}\n{base64:20}==\n{dash:5}END RSA PRIVATE KEY{dash:5}⟧",
    "⟦{dash:5}BEGIN PRIVATE KEY{dash:5}\\n{base64:64}\\n{dash:5}END PRIVATE KEY{dash:5}⟧\\n",
    "⟦{dash:5}BEGIN PGP PRIVATE KEY BLOCK{dash:5}\r\nVersion: 2\r\n\r\n{base64:64}\r\n{dash:5}END PGP PRIVATE KEY BLOCK{dash:5}⟧",
    "⟦——-BEGIN OPENSSH PRIVATE KEY——- {base64:70} {base64:9} ——-END OPENSSH PRIVATE KEY——-⟧",
    "the rest:\n⟦{base64:64}\n{base64:64}\n{base64:7}=\n{dash:5}END EC PRIVATE KEY{dash:5}⟧",
];

/// Phones turn two hyphens into a long dash.
fn is_dash(c: char) -> bool {
    matches!(c, '-' | '–' | '—')
}

pub(super) fn find(text: &str, spans: &mut Spans) {
    if is_middle_part(text) {
        spans.push(0..text.len());
        return;
    }
    let mut read = 0;
    loop {
        let rest = &text[read..];
        let end = marker(rest, "END ");
        let before_end = &rest[..end.as_ref().map_or(rest.len(), |end| end.start)];
        let begin = marker(before_end, "BEGIN ").map(|begin| begin.start);
        let Some(end) = end else {
            spans.extend(begin.map(|begin| read + begin..text.len()));
            return;
        };
        spans.push(read + begin.unwrap_or_else(|| body_start(before_end))..read + end.end);
        read += end.end;
    }
}

/// The first `BEGIN` or `END` line that names a private key, with its dashes.
fn marker(text: &str, word: &str) -> Option<Range<usize>> {
    text.match_indices(word).find_map(|(at, _)| {
        let dashes = trailing(&text[..at], is_dash);
        let label =
            leading(ahead(text, at), |c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == ' ');
        let end = at + label.len();
        // Any more dashes belong to the next key's line.
        let closing: usize =
            text[end..].chars().take(5).take_while(|c| is_dash(*c)).map(char::len_utf8).sum();
        (!dashes.is_empty() && label.contains("PRIVATE KEY"))
            .then(|| at - dashes.len()..end + closing)
    })
}

/// Where the run of base64 lines that `text` ends with starts.
fn body_start(text: &str) -> usize {
    let is_body = |c: char| is_base64(c) || c == '\\';
    let mut start = text.len();
    loop {
        let before = text[..start].trim_end();
        let line = trailing(before, is_body);
        let line_start = before.len() - line.len();
        let is_alone = line_start == 0 || before[..line_start].ends_with('\n');
        let is_last = start == text.len();
        if line.is_empty() || !(is_alone || is_last || line.len() >= WIDTHS[0] / 2) {
            return start;
        }
        start = line_start;
    }
}

/// Whether `text` is nothing but full lines of base64, of which the first and the last may be cut.
fn is_middle_part(text: &str) -> bool {
    // The cut may fall inside the END line, before it says what it ends.
    let (body, cut_end) =
        text.trim().split_at(text.trim().find(is_dash).unwrap_or(text.trim().len()));
    let label = cut_end.trim_start_matches(is_dash);
    if !label.chars().all(|c| c.is_ascii_uppercase() || c == ' ')
        || !body.chars().all(|c| is_base64(c) || c.is_ascii_whitespace() || c == '\\')
    {
        return false;
    }
    let lines: Vec<_> = body.lines().flat_map(|line| line.split("\\n")).map(str::trim).collect();
    // A list of SHA-256 digests has 64 columns too.
    let is_full = |line: &&str| {
        WIDTHS.contains(&line.len())
            && line.chars().all(is_base64)
            && !line.chars().all(|c| c.is_ascii_hexdigit())
    };
    let full = lines.iter().copied().filter(is_full).count();
    full >= 2 && lines.len() - full <= 3 && !lines.iter().any(|line| line.contains(' '))
}
