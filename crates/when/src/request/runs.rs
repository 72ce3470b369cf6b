//! Groups neighbouring mentions of time, and judges which groups say when to remind.

use std::ops::Range;

use super::verb::phrase_before;
use crate::{
    grammar::{Cursor, Hold, Mention},
    lexicon::Sense,
    spec::{Piece, Slot, fills, overlay},
    token::{Kind, Token},
};

/// Mentions with nothing but joints between them.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub tokens: Range<usize>,
    pub pieces: Vec<Piece>,
    pub hold: Hold,
}

/// What stands between two mentions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    Space,
    Comma,
    And,
    /// "no, wait"
    Retraction,
}

fn gap(tokens: &[Token], between: Range<usize>) -> Option<Gap> {
    let mut c = Cursor::new(tokens.get(..between.end)?, between.start);
    let mut gap = Gap::Space;
    while !c.is_done() {
        gap = gap.max(match () {
            () if c.eat(Sense::And) => Gap::And,
            () if c.eat(Sense::Retract) => Gap::Retraction,
            () if c.mark(",;/").is_some() => Gap::Comma,
            () if c.eat_mark() || c.eat_any(&[Sense::Thanks, Sense::Filler, Sense::Around]) => {
                Gap::Space
            }
            () => return None,
        });
    }
    Some(gap)
}

/// Whether only punctuation and padding lie in `between`.
pub(crate) fn touches(tokens: &[Token], between: Range<usize>) -> bool {
    between.start <= between.end && gap(tokens, between).is_some()
}

/// `anchor` is where the verb ends: a time right there needs no other support.
pub(crate) fn runs(tokens: &[Token], mentions: Vec<Mention>, anchor: usize) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for Mention { tokens: range, pieces, hold } in mentions {
        let joined =
            runs.last_mut().and_then(|run| Some((gap(tokens, run.tokens.end..range.start)?, run)));
        let Some((gap, run)) = joined.filter(|(gap, run)| match run.hold {
            Hold::Faint => {
                *gap == Gap::Space && hold != Hold::Faint && fills(&run.pieces, &[Slot::Shift])
            }
            // "tickets for Friday at 7" goes on, where "a table for 7pm tomorrow at 9am" starts anew.
            // "for 4pm and for 5pm"
            Hold::Aside if *gap == Gap::And && matches!(pieces[..], [Piece::Clock(_)]) => {
                !Cursor::new(tokens, range.start).sees(&[Sense::At])
            }
            Hold::Aside => !pieces.iter().any(|piece| {
                fills(&run.pieces, &[piece.slot()])
                    || matches!(piece.slot(), Slot::Delay | Slot::Repeat)
            }),
            _ => true,
        }) else {
            let leads = touches(tokens, anchor..range.start) || touches(tokens, 0..range.start);
            // "the Friday 3pm meeting" is one thing, all of it the subject's.
            let continues = runs.last().is_some_and(|run| {
                run.tokens.end == range.start
                    && run.hold == Hold::Faint
                    && phrase_before(tokens, run.tokens.start, &[Sense::Determiner]).is_some()
            });
            let describes = (continues && Cursor::new(tokens, range.end).sees_noun()
                || phrase_before(tokens, range.start, &[Sense::Determiner]).is_some())
                && !Cursor::new(tokens, range.start).sees(&[
                    Sense::At,
                    Sense::On,
                    Sense::In,
                    Sense::Every,
                ]);
            let before_noun = Cursor::new(tokens, range.end).sees_noun();
            let hold = match hold {
                _ if leads && !(describes && before_noun) => Hold::Firm,
                _ if describes => Hold::Faint,
                Hold::Firm if before_noun && tokens[range.start].text == "the" => Hold::Faint,
                hold => hold,
            };
            runs.push(Run { tokens: range, pieces, hold });
            continue;
        };
        let repeats_slot = run
            .pieces
            .last()
            .zip(pieces.first())
            .is_some_and(|(a, b)| a.slot() == b.slot() && a.slot() != Slot::Day);
        if gap == Gap::Retraction {
            run.pieces = overlay(&run.pieces, &pieces);
        } else {
            run.pieces.extend(
                (gap == Gap::And || (gap == Gap::Comma && repeats_slot)).then_some(Piece::And),
            );
            run.pieces.extend(pieces);
        }
        run.tokens.end = range.end;
        if run.hold == Hold::Faint
            || (run.hold != Hold::Aside
                && (hold != Hold::Faint || fills(&run.pieces, &[Slot::Part])))
        {
            run.hold = Hold::Firm;
        }
    }
    for run in &mut runs {
        let is_short_word = is_also_plain_word(&tokens[run.tokens.clone()]);
        let is_last = tokens[run.tokens.end..].iter().all(|token| token.kind != Kind::Word);
        if run.hold == Hold::Loose {
            run.hold =
                if Cursor::new(tokens, run.tokens.end).sees_noun() || (is_short_word && !is_last) {
                    Hold::Faint
                } else {
                    Hold::Firm
                };
        }
    }
    runs
}

/// Whether the words are a weekday that more often means something else.
pub(super) fn is_also_plain_word(words: &[Token]) -> bool {
    const WORDS: [&str; 7] = ["sun", "sat", "wed", "mon", "среда", "среде", "среды"];
    matches!(words, [word] if WORDS.contains(&&*word.text))
}

/// Whether `more` says again something that `known` has settled.
pub(crate) fn conflicts(known: &[Piece], more: &[Piece]) -> bool {
    use crate::spec::{Day, HOUR, Part, Unit};
    let has = |slots: &[Slot]| fills(known, slots);
    let elapsed = known.iter().any(Piece::is_elapsed_delay);
    let in_morning = known.iter().find_map(|piece| {
        if let Piece::Part(part) = piece { Some(*part == Part::Morning) } else { None }
    });
    more.iter().any(|piece| match piece {
        _ if elapsed && piece.slot() != Slot::Repeat => true,
        Piece::Day(_) => {
            has(&[Slot::Day, Slot::Delay])
                || (known.contains(&Piece::Every(1, Unit::Day)) && !more.contains(&Piece::Repeats))
        }
        Piece::Period(_) => {
            has(&[Slot::Period, Slot::Delay])
                || known.iter().any(|piece| {
                    matches!(piece, Piece::Day(Day::Offset(_) | Day::Date(_, Some(_))))
                })
        }
        Piece::Clock(clock) => {
            let agrees = |morning| {
                clock.is_open()
                    || crate::resolve::readings(*clock, None)
                        .iter()
                        .any(|time| (*time < 12 * HOUR) == morning)
                    || clock.dial == crate::spec::Dial::TwentyFour && !morning
            };
            has(&[Slot::Clock]) || in_morning.is_some_and(|morning| !agrees(morning))
        }
        Piece::Part(_) => {
            has(&[Slot::Part])
                || known
                    .iter()
                    .any(|piece| matches!(piece, Piece::Clock(clock) if !clock.is_open()))
        }
        Piece::Delay(span) => {
            has(&[Slot::Day, Slot::Delay, Slot::Repeat, Slot::Period])
                || (span.seconds != 0 && has(&[Slot::Clock, Slot::Part]))
        }
        Piece::Every(..) | Piece::Repeats | Piece::TimesPer(..) => {
            elapsed
                || known.iter().any(|old| {
                    matches!(old, Piece::Day(Day::Offset(_))) && !piece.is_interval()
                        || matches!(old, Piece::Every(..))
                            && old.is_interval() == piece.is_interval()
                            && *piece != Piece::Repeats
                })
        }
        Piece::And => false,
        _ => has(&[piece.slot()]),
    })
}
