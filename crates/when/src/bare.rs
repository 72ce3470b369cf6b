//! Messages that are a time and nothing else: answers, snoozes, settings.

use chrono::{NaiveTime, TimeDelta};

use crate::{
    AmbiguousDate, Days, Draft, Moment, Reading,
    date_order::DateOrder,
    grammar::{self, Cursor, Hold, Mention, take},
    lexicon::Sense,
    request::{MAX_MENTIONS, bounds, conclude, course, nag::Nagging},
    resolve::{readings, resolve},
    spec::{Clock, DAY, Day, Dial, HOUR, MINUTE, Piece, Slot, Span, Which, fills, overlay},
    token::{Kind, Token, tokenize, tokenize_with},
};

/// The pieces of `tokens`, if they hold a time and only padding besides.
pub(crate) fn pieces(tokens: &[Token]) -> Option<Vec<Piece>> {
    // Alone, «2 часа» is a delay, though after «в» it is a time.
    let mut c = Cursor::new(tokens, 0);
    let is_introduced = c.sees(&[Sense::For, Sense::By]);
    let length = grammar::length(&mut c).filter(|_| c.is_done() && !is_introduced);
    match length.filter(|span| span.seconds < 13 * HOUR || span.seconds > 23 * HOUR) {
        Some(span) => Some(vec![Piece::Delay(span)]),
        None => awaited_pieces(tokens),
    }
}

/// Like [`pieces`], where a time of day is what is awaited, so that «2 часа» is one.
pub(crate) fn awaited_pieces(tokens: &[Token]) -> Option<Vec<Piece>> {
    let mut c = Cursor::new(tokens, 0);
    let (mut said, mut mentions) = (Vec::new(), 0);
    while !c.is_done() {
        if let Some(mention) = grammar::mention(tokens, c.at) {
            mentions += 1;
            (mentions <= MAX_MENTIONS).then_some(())?;
            c.at = mention.tokens.end;
            said.push(mention);
        } else if let (start, true) = (c.at, c.eat(Sense::And)) {
            let and = Mention { tokens: start..c.at, pieces: vec![Piece::And], hold: Hold::Faint };
            said.extend((mentions > 0).then_some(and));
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
    bounds::deadline_as_day(tokens, &mut said);
    let mut pieces = Vec::new();
    for mention in said {
        match mention.pieces[..] {
            // "9am 5 days"
            [Piece::Delay(span)]
                if mention.hold == Hold::Faint
                    && span.seconds == 0
                    && fills(&pieces, &[Slot::Clock, Slot::Part, Slot::Repeat]) =>
            {
                pieces.push(Piece::Lasting(span));
            }
            _ => pieces.extend(mention.pieces),
        }
    }
    let leads_with_time = fills(&pieces[..pieces.len().min(1)], &[Slot::Clock, Slot::Part]);
    if pieces.len() > 2 || leads_with_time {
        course::imply_repetition(&mut pieces, false);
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

/// Like [`pieces`], where the words may also ask for nagging: "at 5pm, nag every 10 minutes".
pub(crate) fn pieces_and_nagging(
    tokens: &[Token],
    is_asked: bool,
) -> Option<(Vec<Piece>, Nagging)> {
    let mut mentions = grammar::mentions(tokens, &(0..0));
    mentions.truncate(MAX_MENTIONS);
    let nagging = Nagging::find(tokens, &mut mentions, &(0..0), is_asked);
    let is_time = |at: &usize| !nagging.tokens.iter().any(|words| words.contains(at));
    let time: Vec<_> = (0..tokens.len()).filter(is_time).map(|at| tokens[at].clone()).collect();
    let mut pieces = match nagging.pace {
        Some(pace) if time.iter().all(Token::is_mark) => {
            vec![Piece::Delay(Span {
                seconds: i64::from(pace.minutes) * MINUTE,
                ..Span::default()
            })]
        }
        _ => pieces(&time)?,
    };
    if nagging.pace.is_some()
        && let [Piece::StartClock(start)] = pieces[..]
    {
        pieces = vec![Piece::Clock(start)];
    }
    while pieces.pop_if(|last| *last == Piece::And).is_some() {}
    Some((pieces, nagging))
}

/// The pieces of a time that answers no question. A lone number is none: it could be minutes or an hour.
pub(crate) fn standing_alone(tokens: &[Token], pieces: Vec<Piece>) -> Option<Vec<Piece>> {
    match (tokens, &pieces[..]) {
        ([Token { kind: Kind::Number(_), .. }], _) => None,
        (_, [Piece::Period(crate::spec::Period::Week(1))]) => {
            Some(vec![Piece::Day(Day::Weekday(chrono::Weekday::Mon, Which::OfWeek(1)))])
        }
        _ => Some(pieces),
    }
}

/// Takes `text` as the answer to the question that `draft` came with.
///
/// `None` when the message is anything more than an answer, so that it is handled on its own.
pub fn answer(draft: &Draft, text: &str, moment: Moment) -> Option<Reading> {
    let moment = Moment { zone: draft.zone.unwrap_or(moment.zone), ..moment };
    let tokens = tokenize_with(text, DateOrder::at(moment));
    let mut c = Cursor::new(&tokens, 0);
    if c.eat(Sense::Verb(crate::lexicon::Verb::Remind)) {
        c.eat(Sense::Me);
    }
    let (pieces, nagging) = pieces_and_nagging(&tokens[c.at..], false)?;
    let pieces = overlay(&draft.pieces, &pieces);
    let (nag, pace) = (draft.nag || !nagging.tokens.is_empty(), nagging.pace.or(draft.pace));
    let resolved = resolve(&pieces, moment);
    let ambiguous_date = AmbiguousDate::among(&tokens, moment).or(draft.ambiguous_date);
    let draft = Draft { pieces, nag, pace, ambiguous_date, ..draft.clone() };
    Some(conclude(draft, resolved, text.trim(), moment))
}

/// Reads a time phrase with no request and no subject: "20 min", «через час», "2027-03-05T10:00".
///
/// A lone number is `None`: it could be minutes or an hour.
pub fn read_time(text: &str, moment: Moment) -> Option<Reading> {
    let tokens = tokenize_with(text, DateOrder::at(moment));
    let pieces = standing_alone(&tokens, pieces(&tokens)?)?;
    Some(of_pieces(pieces, &tokens, text, moment))
}

/// Like [`read_time`], where a lone number is an hour, as after "until".
pub fn read_hour(text: &str, moment: Moment) -> Option<Reading> {
    let tokens = tokenize_with(text, DateOrder::at(moment));
    Some(of_pieces(awaited_pieces(&tokens)?, &tokens, text, moment))
}

/// The time so many minutes from now.
pub fn after_minutes(minutes: u16, moment: Moment) -> Reading {
    let span = Span { seconds: i64::from(minutes) * MINUTE, ..Span::default() };
    of_pieces(vec![Piece::Delay(span)], &[], "", moment)
}

/// What the `pieces` come to, which were read from the `tokens` of `text`.
pub(crate) fn of_pieces(
    pieces: Vec<Piece>,
    tokens: &[Token],
    text: &str,
    moment: Moment,
) -> Reading {
    let resolved = resolve(&pieces, moment);
    let ambiguous_date = AmbiguousDate::among(tokens, moment);
    conclude(Draft { pieces, ambiguous_date, ..Draft::default() }, resolved, text.trim(), moment)
}

/// Whether `text` is time words and nothing else, clear or not: "next week", «на потом», "by 30 February".
/// Such words say when, and can't be the name of anything. In quotes they can.
pub fn is_only_time(text: &str) -> bool {
    #[rustfmt::skip]
    const JOINTS: &[Sense] = &[
        Sense::At, Sense::On, Sense::In, Sense::For, Sense::By, Sense::Of, Sense::The, Sense::And, Sense::Or,
        Sense::InOrderTo, Sense::Until, Sense::From, Sense::Before, Sense::After, Sense::This, Sense::Next,
        Sense::EndOf, Sense::StartOf, Sense::MiddleOf, Sense::Not, Sense::Move, Sense::Later, Sense::Retract,
        Sense::Thanks,
    ];
    let tokens = tokenize(text);
    let mut c = Cursor::new(&tokens, 0);
    let mut names_time = false;
    while let Some(token) = c.peek() {
        let mut vague = c;
        let is_vague = vague.eat_any(&[Sense::Someday, Sense::Weekend]);
        match grammar::mention(&tokens, c.at) {
            Some(mention) if mention.tokens.end >= vague.at => {
                // "7", "Christmas", "Eve" and "10 lessons" are names as well.
                let is_length = matches!(mention.pieces[..], [Piece::Delay(_) | Piece::Lasting(_)]);
                let is_part = fills(&mention.pieces, &[Slot::Part]) && token.text != "eve";
                names_time |= mention.hold != Hold::Faint || is_length || is_part;
                c.at = mention.tokens.end;
            }
            _ if is_vague => (names_time, c) = (true, vague),
            _ if take!(c, Month).is_some() => names_time = true,
            _ if names_time && take!(c, Unit).is_some() => {}
            _ if c.eat(Sense::EndOf) => {
                c.eat(Sense::The);
                names_time |= take!(c, Unit).is_some();
            }
            _ if c.eat_any(JOINTS) || c.mark(",.;:!?-/()").is_some() => {}
            _ => return false,
        }
    }
    names_time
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

/// Like [`time_of_day`], where a bare hour lies between 08:00 and 20:00.
pub fn daytime(text: &str) -> Option<NaiveTime> {
    let time = time_of_day(text)?;
    let tokens = tokenize(text);
    let mut c = Cursor::new(&tokens, 0);
    c.eat(Sense::At);
    let is_open = grammar::clock(&mut c).is_some_and(Clock::is_open) && c.is_done();
    let is_early = time < NaiveTime::MIN + TimeDelta::hours(8);
    Some(if is_open && is_early { time + TimeDelta::hours(12) } else { time })
}

/// Reads a length and nothing else, in minutes: "2 hours", "by half an hour", «на два дня».
pub fn read_minutes(text: &str) -> Option<i32> {
    let tokens = tokenize(text);
    let mut c = Cursor::new(&tokens, 0);
    let span = grammar::length(&mut c).filter(|span| c.is_done() && span.months == 0)?;
    let minutes = (span.days * DAY + span.seconds) / MINUTE;
    (1..=Days::MAX_COUNT * DAY / MINUTE).contains(&minutes).then(|| minutes.try_into().ok())?
}
