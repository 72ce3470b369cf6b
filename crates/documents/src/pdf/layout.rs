//! Joins runs of text into words, rows and paragraphs, in the order in which they were written.

use super::page::Run;

/// Gaps are in units of the font's size.
const MIN_SPACE: f32 = 0.15;
const MIN_CELL_GAP: f32 = 1.5;
const MIN_LINE_STEP: f32 = 0.6;
const MAX_LINE_STEP: f32 = 1.7;
/// A narrower line is a list's entry or a cell, and has not been wrapped.
const MIN_WRAPPED_WIDTH: f32 = 18.0;
/// The width of an average letter.
const LETTER: f32 = 0.5;

struct Line {
    text: String,
    x: f32,
    end: f32,
    y: f32,
    size: f32,
    /// A table's row, whose cells are parted by tabs.
    has_cells: bool,
}

/// A sentence that was wrapped comes on one line, so that a date stays with its subject.
pub(super) fn text(runs: &[Run]) -> String {
    let lines = lines(runs);
    let margin = lines.iter().map(|line| line.end).fold(f32::MIN, f32::max);
    let mut text = String::new();
    for (place, line) in lines.iter().enumerate() {
        text += line.text.trim();
        let next = lines.get(place + 1);
        text.extend(next.map(|next| if is_wrapped(line, next, margin) { ' ' } else { '\n' }));
    }
    text.chars().filter_map(plain).collect()
}

fn lines(runs: &[Run]) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for Run { text, x, end, y, size } in runs {
        let (x, end, y, size) = (*x, *end, *y, *size);
        let is_same = |line: &&mut Line| (line.y - y).abs() <= MIN_LINE_STEP * size.max(line.size);
        let Some(line) = lines.last_mut().filter(is_same) else {
            lines.push(Line { text: text.clone(), x, end, y, size, has_cells: false });
            continue;
        };
        let gap = (x - line.end) / size;
        if gap > MIN_CELL_GAP && line.text.contains(char::is_alphanumeric) {
            line.text = format!("{}\t", line.text.trim_end());
            line.has_cells = true;
        } else if gap > MIN_SPACE && !line.text.ends_with(' ') && !text.starts_with(' ') {
            line.text.push(' ');
        }
        line.text += text;
        line.end = end;
    }
    lines.retain(|line| !line.text.trim().is_empty());
    lines
}

/// Whether `next` goes on with the sentence, which it does if its first word had no room in `line`.
fn is_wrapped(line: &Line, next: &Line, margin: f32) -> bool {
    let (text, more) = (line.text.trim(), next.text.trim());
    let is_next_row = (0.0..MAX_LINE_STEP * line.size).contains(&(line.y - next.y));
    if !is_next_row || line.has_cells || next.has_cells || text.ends_with(['.', '!', '?', ':']) {
        return false;
    }
    let word = more.split_whitespace().next().unwrap_or_default().chars().count() as f32;
    let is_full = line.end + (word + 2.0) * LETTER * line.size > margin;
    let is_wide = line.end - line.x >= MIN_WRAPPED_WIDTH * line.size;
    // The longest entry of a list is full too, so a capital goes on only after a short word such as "on".
    let last_word = text.rsplit(' ').next().unwrap_or_default();
    let hangs = last_word.ends_with(',') || last_word.chars().count() <= 3;
    is_wide && (more.starts_with(char::is_lowercase) || is_full && hangs)
}

/// Without what only a typesetter needs.
fn plain(c: char) -> Option<char> {
    match c {
        '\u{a0}' => Some(' '),
        '\n' | '\t' => Some(c),
        // A word processor's bullet, in a font of symbols.
        '\u{f0b7}' => Some('•'),
        _ => (!c.is_control() && c != '\u{ad}').then_some(c),
    }
}
