//! "8 lessons", «10 занятий»: how many times an event comes.

use std::ops::Range;

use crate::{
    grammar::{Cursor, Hold, Mention},
    lexicon::Sense,
    spec::{Day, Piece, Slot, Unit, fills},
    token::{Kind, Token},
};

/// The tokens that only count, and the count. In "8 piano lessons" and «8 занятий по плаванию» the
/// noun belongs to the title.
pub(super) fn find(tokens: &[Token]) -> Option<(Range<usize>, u32)> {
    (0..tokens.len()).find_map(|at| {
        let mut c = Cursor::new(tokens, at);
        let is_hour = c.follows(&[Sense::At, Sense::Through]) || (c.is_glued() && at > 0);
        c.eat_any(&[Sense::During, Sense::InAll, Sense::Course]);
        let (count, _) = c.digits().filter(|(count, _)| *count > 1 && !is_hour)?;
        let number = at..c.at;
        if c.eat(Sense::Sessions) {
            let is_described = c.foresees(|c| {
                c.eat_any(&[Sense::OnEach, Sense::Of]).then(|| c.sees_noun().then_some(()))?
            });
            c.eat(Sense::InAll);
            return Some((if is_described { number } else { at..c.at }, count));
        }
        let kind = c.peek().filter(|word| word.kind == Kind::Word && word.senses.is_empty());
        c.at += 1;
        (kind.is_some() && at == 0 && c.sees(&[Sense::Sessions])).then_some((number, count))
    })
}

/// Ends a series after `count` times. Lessons on a weekday come every week.
pub(super) fn apply(mentions: &mut Vec<Mention>, tokens: Range<usize>, count: u32) {
    let is_apart = |one: &Mention| one.tokens.end <= tokens.start || tokens.end <= one.tokens.start;
    let others = mentions.iter().filter(|one| is_apart(one) && one.hold != Hold::Faint);
    let said: Vec<_> = others.flat_map(|one| one.pieces.iter().copied()).collect();
    let mut pieces = vec![Piece::Count(count)];
    if !fills(&said, &[Slot::Repeat]) {
        if !said.iter().any(|piece| matches!(piece, Piece::Day(Day::Weekday(..)))) {
            return;
        }
        pieces.push(Piece::Every(1, Unit::Week));
    }
    mentions.retain(is_apart);
    let index = mentions.partition_point(|one| one.tokens.start < tokens.start);
    mentions.insert(index, Mention { tokens, pieces, hold: Hold::Firm });
}
