//! Time words that were left to the subject, where the schedule fell back on a default day or hour.
//!
//! "Tomorrow about the 3pm meeting" would come at 09:00, which nobody said, so it is asked about.

use std::ops::Range;

use super::{
    choose::{Choice, Rival},
    runs::{Run, conflicts, is_also_plain_word},
    verb::phrase_before,
};
use crate::{
    grammar::{Cursor, Hold},
    lexicon::Sense,
    spec::{Day, Dial, Piece, Slot, Unit, fills},
    token::{Kind, Token},
};

/// The most words between the day and the time in "a Monday team meeting at 1pm".
const MAX_NAME_WORDS: usize = 4;
/// A date after these is a name or a greeting: «на улицу 8 Марта», «поздравить с 8 марта», "Black Friday".
const NAMING_WORDS: &str =
    "с со улица улицу улице улицы ул черная черную black good cyber taco palm easter happy since";

/// Takes the day of "a Monday meeting at 1pm", or else notes the first of the unused `runs` that could replace a default.
pub(super) fn weigh(choice: &mut Choice, tokens: &[Token], runs: Vec<Run>, verb: &Range<usize>) {
    let Some(run) = find(&choice.pieces, tokens, &choice.used, runs) else { return };
    let pieces = [&choice.pieces[..], &run.pieces].concat();
    let repeats = fills(&choice.pieces, &[Slot::Repeat]);
    if !repeats && names_the_occasion(&choice.used, tokens, &run, verb) {
        (choice.pieces, choice.rival) = (pieces, None);
    } else {
        choice.rival.get_or_insert(Rival { pieces, tokens: run.tokens });
    }
}

/// The first words outside `used` that name a day or an hour which `known` leaves to a default.
pub(crate) fn find(
    known: &[Piece],
    tokens: &[Token],
    used: &[Range<usize>],
    runs: Vec<Run>,
) -> Option<Run> {
    if known.is_empty() || known.iter().any(|piece| piece.is_elapsed_delay() || piece.is_interval())
    {
        return None;
    }
    let lacks_hour = !fills(known, &[Slot::Clock, Slot::Part, Slot::Hours]);
    let is_daily = |piece: &Piece| {
        matches!(piece, Piece::Repeats | Piece::Every(_, Unit::Day) | Piece::TimesPer(..))
    };
    let lacks_day = !fills(known, &[Slot::Day, Slot::Delay, Slot::Period, Slot::Start])
        && !known.iter().any(is_daily);
    let is_free = |run: &Run| !used.iter().any(|used| used.contains(&run.tokens.start));
    runs.into_iter().chain(adjectives(tokens)).filter(is_free).find(|run| {
        let fills_gap = |piece: &Piece| {
            (lacks_hour && is_hour(piece, run, tokens)) || (lacks_day && is_day(piece, run, tokens))
        };
        run.pieces.iter().any(fills_gap)
            && !run.pieces.iter().any(Piece::is_past)
            && !conflicts(known, &run.pieces)
    })
}

/// "Friday's", «завтрашняя», «вечерние».
fn adjectives(tokens: &[Token]) -> impl Iterator<Item = Run> {
    (0..tokens.len()).filter_map(|at| {
        let mut c = Cursor::new(tokens, at);
        let piece = c.take(|sense| match sense {
            Sense::OfWeekday(weekday) => Some(Piece::weekday(weekday)),
            Sense::OfDayOffset(days) => Some(Piece::Day(Day::Offset(days))),
            Sense::OfPart(part) => Some(Piece::Part(part)),
            _ => None,
        })?;
        Some(Run { tokens: at..c.at, pieces: vec![piece], hold: Hold::Loose })
    })
}

/// "A table for 4" and "movie night" name no hour.
fn is_hour(piece: &Piece, run: &Run, tokens: &[Token]) -> bool {
    let words = &tokens[run.tokens.clone()];
    match piece {
        Piece::Clock(clock) => {
            run.hold != Hold::Faint
                || matches!(clock.dial, Dial::In(_))
                || words.iter().any(|word| word.text == ":")
        }
        Piece::Part(_) => {
            !is_named(run, tokens)
                && (run.hold != Hold::Faint || Cursor::new(tokens, run.tokens.end).sees_noun())
        }
        _ => false,
    }
}

/// "Sun cream", "Christmas presents", "the 2nd draft" and "version 3.11" name no day.
fn is_day(piece: &Piece, run: &Run, tokens: &[Token]) -> bool {
    let words = &tokens[run.tokens.clone()];
    let has = |wanted: fn(Sense) -> bool| words.iter().any(|word| word.means(wanted));
    !is_named(run, tokens)
        && match piece {
            Piece::Day(Day::Offset(0)) => false,
            Piece::Day(Day::Weekday(..)) => !is_also_plain_word(words),
            Piece::Day(Day::Date(..)) if has(|sense| matches!(sense, Sense::Holiday(..))) => false,
            Piece::Day(Day::Date(..)) if has(|sense| matches!(sense, Sense::Month(_))) => true,
            Piece::Day(Day::Date(..)) => {
                matches!(run.hold, Hold::Firm | Hold::Aside)
                    && !Cursor::new(tokens, run.tokens.end).sees_noun()
            }
            _ => piece.slot() == Slot::Day,
        }
}

fn is_named(run: &Run, tokens: &[Token]) -> bool {
    let before = tokens[..run.tokens.start].iter().rfind(|word| word.kind == Kind::Word);
    before.is_some_and(|word| NAMING_WORDS.split(' ').any(|naming| naming == word.text))
}

/// Whether the request is only "about a Monday meeting at 1pm": the day and the time then belong together.
pub(crate) fn names_the_occasion(
    used: &[Range<usize>],
    tokens: &[Token],
    day: &Run,
    verb: &Range<usize>,
) -> bool {
    const INTRODUCTIONS: &[Sense] = &[Sense::About, Sense::Determiner, Sense::That, Sense::Me];
    let mut start = day.tokens.start;
    while start > verb.end
        && let Some(earlier) = phrase_before(tokens, start, INTRODUCTIONS)
    {
        start = earlier;
    }
    let follows_closely = |time: &Range<usize>| {
        time.start
            .checked_sub(day.tokens.end)
            .is_some_and(|gap| (1..=MAX_NAME_WORDS).contains(&gap))
    };
    start <= verb.end
        && day.tokens.start >= verb.end
        && fills(&day.pieces, &[Slot::Day])
        && matches!(used, [time] if follows_closely(time))
}
