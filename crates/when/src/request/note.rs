//! Tells a terse note with no request verb ("pasta in 11 min") from talk that mentions a time.
//!
//! Talk goes to a chat model, and a wrong reminder is worse than a missed one, so any sign of a
//! sentence counts against a note.

use std::ops::Range;

use super::verb::phrase_before;
use crate::{
    grammar::{Cursor, Hold, Mention, take},
    lexicon::{Sense, notes},
    spec::{Piece, Slot, fills},
    token::{Kind, Token},
};

/// The most words in "call the bank about the card", and in "vet for Bruno".
const MAX_ERRAND_WORDS: usize = 10;
const MAX_LABEL_WORDS: usize = 5;

/// Whether the mention stands as a time by itself, and is no mere deadline or range.
pub(super) fn is_plain_time(mention: &Mention) -> bool {
    matches!(mention.hold, Hold::Firm | Hold::Loose)
        && !fills(&mention.pieces, &[Slot::Start, Slot::End, Slot::Hours])
}

/// Whether `subject` and the time in `used`, which gave `pieces`, make a note.
pub(super) fn is_note(
    tokens: &[Token],
    subject: &[Range<usize>],
    used: &[Range<usize>],
    pieces: &[Piece],
) -> bool {
    let written = || subject.iter().cloned().flatten().map(|at| &tokens[at]);
    let words: Vec<_> = written().filter(|token| token.kind == Kind::Word).collect();
    let (Some(first), Some(last)) = (words.first(), subject.last()) else { return false };
    // "change of plans" and a lone "review" are nouns.
    let has_object = words.get(1).is_some_and(|second| second.text != "of");
    let is_errand = notes::is_errand(first) && (has_object || first.is_russian());
    let is_talk = |at: usize| {
        let c = Cursor::new(tokens, at);
        tokens[at].kind == Kind::Mark('?')
            || c.sees(&[Sense::AskWord, Sense::Retract, Sense::Not])
            || c.foresees(|c| take!(c, Verb))
            || notes::is_talk(&tokens[at].text)
    };
    let mut untimed = (0..tokens.len()).filter(|at| !used.iter().any(|used| used.contains(at)));
    // "move the dentist to 5pm"
    let dangles =
        phrase_before(tokens, last.end, &[Sense::InOrderTo, Sense::For, Sense::It]).is_some();
    if dangles || words.len() > MAX_ERRAND_WORDS || untimed.any(is_talk) {
        return false;
    }
    is_errand
        || (is_appointment(pieces)
            && words.len() <= MAX_LABEL_WORDS
            && !written().any(|token| matches!(token.kind, Kind::Mark(',' | ';' | '!' | '=')))
            && notes::is_label(&words))
}

/// An errand may name just a day, but "exam tomorrow" and "rain every day" are news.
fn is_appointment(pieces: &[Piece]) -> bool {
    let has = |slots: &[Slot]| fills(pieces, slots);
    let has_rhythm = |piece: &Piece| piece.is_interval() || matches!(piece, Piece::Every(2.., _));
    has(&[Slot::Clock])
        || (has(&[Slot::Repeat]) && has(&[Slot::Day, Slot::Part]))
        || pieces.iter().any(|piece| piece.is_elapsed_delay() || has_rhythm(piece))
}
