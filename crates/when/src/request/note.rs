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

/// Takes a bare length for a delay in "10 min, drain the pasta" and "pie out of the oven 20 min".
/// Elsewhere it says how long something lasts.
pub(super) fn start_timer(tokens: &[Token], mentions: &mut [Mention]) {
    let [Mention { tokens: length, pieces, hold: hold @ Hold::Faint }] = mentions else { return };
    let mut rest = Cursor::new(tokens, length.end);
    let is_timer = if length.start == 0 {
        rest.mark(",:-").is_some() && rest.peek().is_some_and(notes::is_errand)
    } else {
        rest.is_done() && notes::ends_cooking(&tokens[..length.start])
    };
    if is_timer && pieces.iter().all(Piece::is_elapsed_delay) {
        *hold = Hold::Firm;
    }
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
    // "cancel the dentist tomorrow" is about a reminder, and "May 4: cancel the gym" is one.
    let is_headed = used
        .iter()
        .any(|used| used.start == 0 && Cursor::new(tokens, used.end).mark(":-").is_some());
    let cancels = Cursor::new(tokens, subject[0].start).sees(&[Sense::Cancel])
        && (first.is_infinitive() || first.text == "cancel")
        && words.len() > 1
        && (is_headed || words.iter().any(|word| notes::is_subscription(&word.text)));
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
    // A label may bring an errand along: "school trip, pack a hat".
    let is_break = |token: &&Token| matches!(token.kind, Kind::Mark(',' | ';' | '!' | '='));
    let head = written().take_while(|token| !is_break(token));
    let (label, rest) = words.split_at(head.filter(|token| token.kind == Kind::Word).count());
    cancels
        || is_errand(&words)
        || (is_appointment(pieces)
            && label.len() <= MAX_LABEL_WORDS
            && (is_errand(rest) || !written().any(|token| is_break(&token)))
            && notes::is_label(label))
}

fn is_errand(words: &[&Token]) -> bool {
    match words {
        [first, ..] if first.is_russian() => notes::is_errand(first),
        // "change of plans", "call ended" and a lone "review" begin with nouns.
        [first, second, rest @ ..] => {
            notes::is_errand(first)
                && second.text != "of"
                && !(rest.is_empty() && notes::is_remark(&first.text, &second.text))
        }
        _ => false,
    }
}

/// An errand may name just a day, but "exam tomorrow" and "rain every day" are news.
fn is_appointment(pieces: &[Piece]) -> bool {
    let has = |slots: &[Slot]| fills(pieces, slots);
    let has_rhythm = |piece: &Piece| piece.is_interval() || matches!(piece, Piece::Every(2.., _));
    has(&[Slot::Clock])
        || (has(&[Slot::Repeat]) && has(&[Slot::Day, Slot::Part]))
        || pieces.iter().any(|piece| piece.is_elapsed_delay() || has_rhythm(piece))
}
