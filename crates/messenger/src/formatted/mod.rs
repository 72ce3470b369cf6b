//! Text with its formatting kept beside it, never inside it, so that nobody's words can be taken for markup.

mod markdown;
#[cfg(test)]
mod tests;

use std::ops::Range;

use sanitize::Clean;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Formatted {
    text: String,
    spans: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Span {
    /// In bytes.
    pub(crate) range: Range<usize>,
    pub(crate) style: Style,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Style {
    Bold,
    Italic,
    Strikethrough,
    Code,
    CodeBlock { language: Option<String> },
    Quote,
    Link { url: String },
}

impl Formatted {
    pub fn plain(text: Clean) -> Self {
        Self { text: text.into_string(), spans: Vec::new() }
    }

    pub fn from_markdown(markdown: &Clean) -> Self {
        let rendered = markdown::render(markdown);
        if rendered.text.is_empty() {
            return Self::plain(markdown.clone());
        }
        // Taking markup out can join the halves of a secret.
        let checked = Clean::new(&rendered.text);
        if checked.as_str() == rendered.text { rendered } else { Self::plain(checked) }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Adds `other` as a new paragraph.
    pub fn append(&mut self, other: Self) {
        if !self.text.is_empty() && !other.text.is_empty() {
            self.text.push_str("\n\n");
        }
        let shift = self.text.len();
        let shifted =
            |Span { range, style }| Span { range: range.start + shift..range.end + shift, style };
        self.spans.extend(other.spans.into_iter().map(shifted));
        self.text.push_str(&other.text);
    }

    pub(crate) fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// Pieces of at most `limit` UTF-16 units, cut between paragraphs, lines or words where that is possible.
    pub(crate) fn split(&self, limit: usize) -> Vec<Self> {
        let mut pieces = Vec::new();
        let mut rest = self.text.trim_start_matches('\n');
        while !rest.trim_start().is_empty() {
            let (piece, after) = rest.split_at(cut(rest, limit));
            let start = self.text.len() - rest.len();
            if !piece.trim().is_empty() {
                pieces.push(self.slice(start..start + piece.trim_end().len()));
            }
            rest = after.trim_start_matches('\n');
        }
        pieces
    }

    fn slice(&self, Range { start, end }: Range<usize>) -> Self {
        let clip = |span: &Span| {
            let (from, to) = (span.range.start.max(start), span.range.end.min(end));
            (from < to).then(|| Span { range: from - start..to - start, style: span.style.clone() })
        };
        Self {
            text: self.text[start..end].to_owned(),
            spans: self.spans.iter().filter_map(clip).collect(),
        }
    }
}

/// The length in bytes of the first piece of `text`.
fn cut(text: &str, limit: usize) -> usize {
    let mut units = 0;
    let overflow = text.char_indices().find(|(_, c)| {
        units += c.len_utf16();
        units > limit
    });
    let Some((end, _)) = overflow else { return text.len() };
    let after =
        |gap: &str| text[..end].rfind(gap).filter(|at| *at > end / 2).map(|at| at + gap.len());
    ["\n\n", "\n", " "].into_iter().find_map(after).unwrap_or(end)
}
