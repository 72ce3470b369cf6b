//! Makes any text drawable, and fits it to a width.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::font::{Fonts, Style};

/// More than any place in a picture can show.
const MAX_CHARS: usize = 400;
const ELLIPSIS: char = '…';
/// Stands for a text of which nothing can be drawn.
const PLACEHOLDER: &str = "•••";
/// No fewer letters of a broken word go to the next line.
const MIN_CARRIED: usize = 3;

/// One line of characters that the fonts have.
///
/// Fancy letters and flags become plain letters, a word in another script becomes an ellipsis,
/// and other missing characters are dropped.
pub(crate) fn drawable(text: &str, fonts: &Fonts) -> String {
    let mut kept = String::new();
    for c in text.chars().take(MAX_CHARS).nfc() {
        match c {
            _ if c.is_whitespace() || c.is_control() => kept.push(' '),
            // Skin tones, which one colour can't show.
            '\u{1f3fb}'..='\u{1f3ff}' => {}
            '\u{1f1e6}'..='\u{1f1ff}' => kept.extend(('A'..='Z').nth(c as usize - 0x1f1e6)),
            _ if fonts.has(c) => kept.push(c),
            _ => {
                let plain: String = c.nfkd().filter(|c| fonts.has(*c)).collect();
                let is_letter = c.is_alphanumeric() && !is_combining_mark(c);
                if plain.is_empty() && is_letter && !kept.trim_end().ends_with(ELLIPSIS) {
                    kept.push(ELLIPSIS);
                }
                kept += &plain;
            }
        }
    }
    let line = kept.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_lost = line.chars().all(|c| c == ELLIPSIS) && !text.trim().is_empty();
    if is_lost { PLACEHOLDER.to_owned() } else { line }
}

/// Fits drawable text in one style.
#[derive(Clone, Copy)]
pub(crate) struct Ruler<'a> {
    pub(crate) fonts: &'a Fonts,
    pub(crate) style: Style,
}

impl Ruler<'_> {
    pub(crate) fn width(self, text: &str) -> f32 {
        self.fonts.width(text, self.style)
    }

    /// The text, or as much as fits with an ellipsis.
    pub(crate) fn cut(self, text: &str, width: f32) -> String {
        if self.fitting(text, width) == text {
            return text.to_owned();
        }
        let room = width - self.fonts.width_of(ELLIPSIS, self.style);
        let start = self.fitting(text, room).trim_end_matches([' ', ',', '.', ':', ELLIPSIS]);
        if room < 0.0 { String::new() } else { format!("{start}{ELLIPSIS}") }
    }

    /// At most `max_lines` lines, the last of them cut. The first is shorter by `indent`, and
    /// stays empty if that leaves no room for the first word.
    pub(crate) fn wrap(self, text: &str, width: f32, indent: f32, max_lines: usize) -> Vec<String> {
        let (mut lines, mut rest, mut room) = (Vec::new(), text, width - indent);
        while lines.len() + 1 < max_lines && self.fitting(rest, room) != rest {
            let (line, after) = match self.last_break(rest, room) {
                Some(at) => (rest[..at].trim_end().to_owned(), &rest[at..]),
                None if room < width => (String::new(), rest),
                None => self.break_word(rest, room),
            };
            lines.push(line);
            (rest, room) = (after.trim_start(), width);
        }
        lines.push(self.cut(rest, room));
        lines
    }

    /// The longest start of `text` that is no wider than `width`.
    fn fitting(self, text: &str, width: f32) -> &str {
        let mut used = 0.0;
        let overflow = text.char_indices().find(|(_, c)| {
            used += self.fonts.width_of(*c, self.style);
            used > width
        });
        overflow.map_or(text, |(at, _)| &text[..at])
    }

    /// Where the last word that fits ends, in bytes.
    fn last_break(self, text: &str, width: f32) -> Option<usize> {
        let start = self.fitting(text, width);
        if text[start.len()..].starts_with(' ') {
            return Some(start.len());
        }
        start.rfind([' ', '-', '/']).map(|at| at + 1)
    }

    /// The start of a word that is wider than a line, with a hyphen between letters, and the rest of the text.
    fn break_word(self, text: &str, width: f32) -> (String, &str) {
        let word = text.split([' ', '-', '/']).next().unwrap_or_default();
        let letters = word.trim_end_matches(|c: char| c.is_ascii_punctuation());
        let latest = letters.char_indices().nth_back(MIN_CARRIED - 1).map_or(0, |(at, _)| at);
        // A run of punctuation has no letters to keep together.
        let latest = if latest == 0 { word.len() } else { latest };
        let start = self.fitting(&word[..latest], width - self.width("-"));
        let hyphen = if start.ends_with(char::is_alphabetic) { "-" } else { "" };
        (format!("{start}{hyphen}"), &text[start.len()..])
    }
}
