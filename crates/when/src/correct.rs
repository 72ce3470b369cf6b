//! Messages that only change or cancel the reminder before them.

use chrono::{NaiveTime, TimeDelta, Timelike};

use crate::{
    Correction, Doubt, Draft, End, Moment, Reading, Rule, Schedule, Series, bare,
    grammar::{self, Cursor},
    lexicon::Sense,
    request::conclude,
    resolve::{Resolved, Unsure, readings, resolve},
    spec::{Clock, DAY, Day, HOUR, Month, Piece, Slot, Span, Unit, fills, overlay},
    token::{Token, tokenize},
};

/// No pure correction is longer.
const MAX_TOKENS: usize = 40;

/// Whether `text` is just "cancel that", «отмени» or the like.
pub fn is_cancellation(text: &str) -> bool {
    cancels(&tokenize(text))
}

fn cancels(tokens: &[Token]) -> bool {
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

/// Reads `text` as a correction of `old`. What it doesn't restate is kept.
///
/// `None` unless the message is purely a correction; a bare time is not one.
pub fn correct(old: &Schedule, text: &str, moment: Moment) -> Option<Correction> {
    let tokens = tokenize(text);
    if cancels(&tokens) {
        return Some(Correction::Cancel);
    }
    let (pieces, resolved) = match shift(&tokens) {
        Some(span) => (pieces_of(old, moment), shifted(old, span, moment)),
        None => {
            let known = pieces_of(old, moment);
            let pieces = overlay(&known, &nearest(restated(&tokens)?, &known));
            let resolved = resolve(&pieces, moment);
            (pieces, resolved)
        }
    };
    // One reminder can't become several without being asked.
    let resolved = resolved.and_then(|all| {
        if all.len() == 1 {
            Ok(all)
        } else {
            Err(Unsure::among(Doubt::WhichDay, all.into_iter().map(|one| vec![one])))
        }
    });
    match conclude(Draft { pieces, ..Draft::default() }, resolved, text.trim(), moment) {
        Reading::Request(request) => request.schedules.into_iter().next().map(Correction::Move),
        Reading::Ask(question) => Some(Correction::Ask(question)),
        Reading::NotARequest => None,
    }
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

fn shifted(old: &Schedule, span: Span, moment: Moment) -> Resolved {
    let series = match old {
        Schedule::Once(at) => {
            let at = moment.moved(*at, span).ok_or(Doubt::Impossible)?;
            return if at > moment.now {
                Ok(vec![Schedule::Once(at)])
            } else {
                Err(Doubt::Past.into())
            };
        }
        Schedule::Series(series) => series,
    };
    let mut pieces = pieces_of(old, moment);
    if span.has_days() || !series.follows_wall_clock() {
        return Err(Doubt::Unplaced(String::new()).into());
    }
    pieces.push(Piece::Shift(span));
    resolve(&pieces, moment)
}

/// The new time in "no, 10am", «не завтра, а в пятницу», "Friday, not Monday", «с 9 на 10».
fn restated(tokens: &[Token]) -> Option<Vec<Piece>> {
    let has = |senses: &[Sense]| (0..tokens.len()).any(|at| Cursor::new(tokens, at).sees(senses));
    let mut kept: Vec<Token> = Vec::new();
    let mut c = Cursor::new(tokens, 0);
    let mut denies = false;
    while let Some(token) = c.peek() {
        let old_time = c.attempt(|c| {
            c.eat_any(&[Sense::Not, Sense::From]).then_some(())?;
            let stop = |at: &usize| {
                Cursor::new(tokens, *at).sees(&[Sense::But, Sense::For, Sense::InOrderTo])
                    || tokens[*at].text == ","
            };
            let end = (c.at + 1..tokens.len()).find(stop).unwrap_or(tokens.len());
            bare::pieces(tokens.get(c.at..end)?)?;
            c.at = end;
            c.mark(",");
            c.eat(Sense::But);
            Some(())
        });
        if old_time.is_some() {
            denies = true;
        } else if !c.eat(Sense::Later) {
            kept.push(token.clone());
            c.at += 1;
        }
        // Corrections are short, and each denial looks to the end of the message.
        (c.at <= MAX_TOKENS).then_some(())?;
    }
    let corrects =
        has(&[Sense::Retract, Sense::Move, Sense::Later]) || (denies && has(&[Sense::Not]));
    corrects.then(|| bare::pieces(&crate::token::relexed(kept)))?
}

/// Settles each bare hour as the reading nearest the old time.
fn nearest(mut new: Vec<Piece>, known: &[Piece]) -> Vec<Piece> {
    let old = known.iter().find_map(|piece| {
        if let Piece::Clock(clock) = piece { readings(*clock, None).first().copied() } else { None }
    });
    let Some(old) = old.filter(|_| !fills(&new, &[Slot::Part])) else { return new };
    for piece in &mut new {
        if let Piece::Clock(clock) = piece
            && let Some(time) = readings(*clock, None)
                .into_iter()
                .filter(|_| clock.is_open())
                .min_by_key(|time| (time % DAY - old).abs())
        {
            *clock = Clock::exactly(NaiveTime::MIN + TimeDelta::seconds(time));
        }
    }
    new
}

/// The pieces that would produce what remains of `schedule`.
fn pieces_of(schedule: &Schedule, moment: Moment) -> Vec<Piece> {
    match schedule {
        Schedule::Once(at) => {
            let local = moment.zone.local(*at);
            let time = local.time().with_second(0).unwrap_or(local.time());
            vec![
                Piece::Day(Day::Exact(local.date().max(moment.today()))),
                Piece::Clock(Clock::exactly(time)),
            ]
        }
        Schedule::Series(series) => series_pieces(series, schedule, moment),
    }
}

fn series_pieces(series: &Series, schedule: &Schedule, moment: Moment) -> Vec<Piece> {
    let date = |day, month| Piece::Day(Day::Date(day, month));
    let (every, unit, mut pieces) = match series.rule() {
        Rule::Interval { seconds, .. } => (*seconds, Unit::Second, Vec::new()),
        Rule::Daily { every } => (*every, Unit::Day, Vec::new()),
        Rule::Weekly { every, days } => {
            (*every, Unit::Week, days.iter().copied().map(Piece::weekday).collect())
        }
        Rule::Monthly { every, days } => {
            (*every, Unit::Month, days.iter().map(|day| date(*day, None)).collect())
        }
        Rule::Yearly { every, month, day } => {
            (*every, Unit::Year, vec![date(*day, Some(Month::Named(*month, None)))])
        }
    };
    pieces.insert(0, Piece::Every(every, unit));
    pieces.extend(
        series.times().iter().flat_map(|time| [Piece::And, Piece::Clock(Clock::exactly(*time))]),
    );
    // A series that skips periods, or hasn't begun, goes on from its next day.
    let next = schedule.next_after(moment.now).map(|at| series.zone().local(at).date());
    let begins_later =
        (series.first() - moment.now).num_days() > 7 && matches!(unit, Unit::Day | Unit::Week);
    pieces.extend(
        next.filter(|_| series.follows_wall_clock() && (every > 1 || begins_later))
            .map(|day| Piece::Start(Day::Exact(day))),
    );
    match series.end() {
        End::Never => {}
        End::Until(day) => pieces.push(Piece::Until(Day::Exact(day))),
        End::UntilTime(last) => pieces.extend([
            Piece::Until(Day::Exact(last.date())),
            Piece::UntilClock(Clock::exactly(last.time())),
        ]),
        End::Count(_) => {
            pieces.push(Piece::Count(schedule.after(moment.now).fold(0, |count, _| count + 1)))
        }
    }
    pieces
}
