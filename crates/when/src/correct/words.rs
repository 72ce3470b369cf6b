//! What a correction says, whatever it is applied to.

use serde::{Deserialize, Serialize};

use crate::{
    bare,
    date_order::DateOrder,
    grammar::{self, Cursor, Hold, take},
    lexicon::{Sense, Verb},
    spec::{HOUR, Piece, Span},
    token::{Token, relexed, tokenize_with},
};

/// No pure correction is longer.
const MAX_TOKENS: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Wish {
    Shift(Span),
    Restate {
        new: Vec<Piece>,
        denied: Vec<Piece>,
        /// What the words mean for a series, if they are "for 2 weeks", "until Sunday" or the like.
        end: Option<Piece>,
    },
}

/// Unless a new time `is_awaited`, the words must be purely a correction, which a bare time is not.
pub(super) fn wish(text: &str, date_order: DateOrder, is_awaited: bool) -> Option<Wish> {
    let tokens = tokenize_with(text, date_order);
    (tokens.len() <= MAX_TOKENS && !cancels(&tokens)).then_some(())?;
    let tokens = without_verb(tokens)?;
    shift(&tokens).map(Wish::Shift).or_else(|| restated(&tokens, is_awaited))
}

fn has(tokens: &[Token], senses: &[Sense]) -> bool {
    (0..tokens.len()).any(|at| Cursor::new(tokens, at).sees(senses))
}

/// Drops the "remind me" of "remind me at 5 instead". `None` if nothing marks it as a second thought.
fn without_verb(mut tokens: Vec<Token>) -> Option<Vec<Token>> {
    let verb = (0..tokens.len()).find_map(|at| {
        let mut c = Cursor::new(&tokens, at);
        take!(c, Verb).filter(|verb| matches!(verb, Verb::Remind | Verb::Habitual))?;
        c.eat(Sense::Me);
        c.attempt(|c| c.need(Sense::About).and_then(|()| c.need(Sense::It)));
        Some(at..c.at)
    });
    let Some(verb) = verb else { return Some(tokens) };
    tokens.drain(verb);
    let tokens = relexed(tokens);
    has(&tokens, &[Sense::Retract, Sense::Not, Sense::Earlier]).then_some(tokens)
}

pub(super) fn cancels(tokens: &[Token]) -> bool {
    let mut c = Cursor::new(tokens, 0);
    let mut found = false;
    while !c.is_done() {
        if c.eat(Sense::Cancel) {
            found = true;
        } else if !c.eat_mark() && !c.eat_any(&[Sense::Retract, Sense::Filler, Sense::Thanks]) {
            return false;
        }
    }
    found
}

/// "30 minutes earlier", «на час позже», «перенеси на неделю».
fn shift(tokens: &[Token]) -> Option<Span> {
    let mut c = Cursor::new(tokens, 0);
    let (mut span, mut earlier, mut later, mut moves) = (None, false, false, false);
    while !c.is_done() {
        if span.is_none()
            && let Some(length) = grammar::length(&mut c)
        {
            span = Some(length);
        } else if c.eat(Sense::Earlier) {
            earlier = true;
        } else if c.eat(Sense::Later) {
            later = true;
        } else if c.eat(Sense::Move) {
            moves = true;
        } else if !c.eat_mark() && !c.eat_any(&[Sense::Retract, Sense::Filler, Sense::Thanks]) {
            return None;
        }
    }
    // «перенеси на 10 часов» and «на 3 часа дня» name a time.
    let names_hour = |span: &Span| {
        (span.seconds >= 5 * HOUR
            || span.has_days() && span.seconds != 0
            || tokens.len() > 3
                && tokens.last().is_some_and(|word| word.text == "дня" && span.days == 0))
            && tokens.iter().any(Token::is_russian)
    };
    let span = span.filter(|span| earlier || later || (moves && !names_hour(span)))?;
    Some(if earlier { span.negated() } else { span })
}

/// The new time in "no, 10am", «не завтра, а в пятницу», "Friday, not Monday", «с 9 на 10».
fn restated(tokens: &[Token], is_awaited: bool) -> Option<Wish> {
    let (mut kept, mut denied) = (Vec::new(), Vec::new());
    let mut c = Cursor::new(tokens, 0);
    while let Some(token) = c.peek() {
        let old_time = c.attempt(|c| {
            c.eat_any(&[Sense::Not, Sense::From]).then_some(())?;
            let stop = |at: &usize| {
                Cursor::new(tokens, *at).sees(&[Sense::But, Sense::For, Sense::InOrderTo])
                    || tokens[*at].text == ","
            };
            let end = (c.at + 1..tokens.len()).find(stop).unwrap_or(tokens.len());
            let pieces = bare::pieces(tokens.get(c.at..end)?)?;
            c.at = end;
            c.mark(",");
            c.eat(Sense::But);
            Some(pieces)
        });
        if let Some(pieces) = old_time {
            denied.extend(pieces);
        } else if !c.eat(Sense::Later) {
            kept.push(token.clone());
            c.at += 1;
        }
    }
    let corrects = has(tokens, &[Sense::Retract, Sense::Move, Sense::Later])
        || (!denied.is_empty() && has(tokens, &[Sense::Not]));
    let kept = relexed(kept);
    let new = match (is_awaited, corrects) {
        (true, _) => bare::awaited_pieces(&kept),
        (false, true) => bare::pieces(&kept),
        (false, false) => None,
    };
    // "Postpone it until Sunday" moves it.
    let end = lone_end(&kept).filter(|_| !has(tokens, &[Sense::Later]));
    Some(Wish::Restate { new: new?, denied, end })
}

/// The end of a series, if the tokens name that and no other time.
fn lone_end(tokens: &[Token]) -> Option<Piece> {
    let [mention] = &grammar::mentions(tokens, &(0..0))[..] else { return None };
    match mention.pieces[..] {
        [end @ (Piece::Lasting(_) | Piece::Until(_) | Piece::Count(_))] => Some(end),
        // «Нет, 7 дней», with no «через».
        [Piece::Delay(span)] if mention.hold == Hold::Faint && span.seconds == 0 => {
            Some(Piece::Lasting(span))
        }
        _ => None,
    }
}
