//! Messages that are a time and nothing else: answers, snoozes, settings.

use chrono::{NaiveTime, TimeDelta};

use crate::{
    Draft, Moment, Reading,
    grammar::{self, Cursor},
    lexicon::Sense,
    request::{MAX_MENTIONS, conclude},
    resolve::{readings, resolve},
    spec::{Clock, Day, Dial, Piece, Slot, Which, fills, overlay},
    token::{Kind, Token, tokenize},
};

/// The pieces of `tokens`, if they hold a time and only padding besides.
pub(crate) fn pieces(tokens: &[Token]) -> Option<Vec<Piece>> {
    let mut c = Cursor::new(tokens, 0);
    let mut pieces = Vec::new();
    let mut mentions = 0;
    while !c.is_done() {
        // Alone, «2 часа» is a delay, though after «в» it is a time.
        let mut whole = c;
        let length = grammar::length(&mut whole)
            .filter(|_| c.at == 0 && whole.is_done() && !c.sees(&[Sense::For, Sense::By]));
        if let Some(span) = length.filter(|span| {
            span.seconds < 13 * crate::spec::HOUR || span.seconds > 23 * crate::spec::HOUR
        }) {
            return Some(vec![Piece::Delay(span)]);
        }
        if let Some(mention) = grammar::mention(tokens, c.at) {
            mentions += 1;
            (mentions <= MAX_MENTIONS).then_some(())?;
            c.at = mention.tokens.end;
            pieces.extend(mention.pieces);
        } else if c.eat(Sense::And) {
            pieces.extend((!pieces.is_empty()).then_some(Piece::And));
        } else if c.mark("?").is_some()
            || !(c.eat_mark()
                || c.eat_any(&[
                    Sense::Thanks,
                    Sense::Filler,
                    Sense::Around,
                    Sense::Retract,
                    Sense::Move,
                    Sense::InOrderTo,
                    Sense::For,
                ]))
        {
            return None;
        }
    }
    if !fills(&pieces, &[Slot::Repeat]) && pieces.len() <= 2 {
        // A snooze "for an hour" or "until Monday".
        for piece in &mut pieces {
            *piece = match *piece {
                Piece::Lasting(span) => Piece::Delay(span),
                Piece::Until(day) => Piece::Day(day),
                Piece::UntilClock(clock) => Piece::Clock(clock),
                other => other,
            };
        }
    }
    (!pieces.is_empty()).then_some(pieces)
}

/// Takes `text` as the answer to the question that `draft` came with.
///
/// `None` when the message is anything more than an answer, so that it is handled on its own.
pub fn answer(draft: &Draft, text: &str, moment: Moment) -> Option<Reading> {
    let moment = Moment { zone: draft.zone.unwrap_or(moment.zone), ..moment };
    let tokens = tokenize(text);
    let mut c = Cursor::new(&tokens, 0);
    if c.eat(Sense::Verb(crate::lexicon::Verb::Remind)) {
        c.eat(Sense::Me);
    }
    let pieces = overlay(&draft.pieces, &pieces(&tokens[c.at..])?);
    let resolved = resolve(&pieces, moment);
    Some(conclude(Draft { pieces, ..draft.clone() }, resolved, text.trim(), moment))
}

/// Reads a time phrase with no request and no subject: "20 min", «через час», "2027-03-05T10:00".
///
/// A lone number is `None`: it could be minutes or an hour.
pub fn read_time(text: &str, moment: Moment) -> Option<Reading> {
    let tokens = tokenize(text);
    if matches!(tokens[..], [Token { kind: Kind::Number(_), .. }]) {
        return None;
    }
    let mut pieces = pieces(&tokens)?;
    if pieces == [Piece::Period(crate::spec::Period::Week(1))] {
        pieces = vec![Piece::Day(Day::Weekday(chrono::Weekday::Mon, Which::OfWeek(1)))];
    }
    let resolved = resolve(&pieces, moment);
    Some(conclude(Draft { pieces, ..Draft::default() }, resolved, text.trim(), moment))
}

/// Reads a time of day and nothing else: "9", "09:00", "9.30", "8pm", «8 вечера».
/// A bare hour is on the 24-hour clock.
pub fn time_of_day(text: &str) -> Option<NaiveTime> {
    let tokens = tokenize(text);
    let mut c = Cursor::new(&tokens, 0);
    c.mark("\"'«");
    c.eat(Sense::At);
    let clock = grammar::clock(&mut c)?;
    let part = crate::grammar::take!(c, Part);
    while c.mark("\"'».!").is_some() {}
    let dial = if clock.is_open() { Dial::TwentyFour } else { clock.dial };
    let seconds = *readings(Clock { dial, ..clock }, part).first()?;
    c.is_done().then(|| NaiveTime::MIN + TimeDelta::seconds(seconds))
}
