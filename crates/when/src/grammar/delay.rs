//! Times counted from now, or from another time.

use super::{
    Found, Hold,
    cursor::{Cursor, take},
    day,
    number::{amount, cardinal, span},
};
use crate::{
    lexicon::Sense,
    spec::{Day, MINUTE, Piece, Span, Unit, Which},
};

/// "in 20 minutes", «минут через пять», "in 3 business days".
pub(super) fn delay(c: &mut Cursor) -> Option<Found> {
    c.eat(Sense::Around);
    let unit_first = c.attempt(|c| {
        c.peek()?.is_russian().then_some(())?;
        let unit = take!(c, Unit)?;
        c.eat(Sense::Around);
        c.need(Sense::In)?;
        let amount = amount(c)?;
        // In «раз в день через 2 часа» the first unit is somebody else's.
        (!c.foresees(|c| take!(c, Unit))).then_some(Span::of(amount, unit))
    });
    if let Some(span) = unit_first {
        return Found::firm([Piece::Delay(span)]);
    }
    c.need(Sense::In)?;
    c.eat(Sense::Around);
    if let Some(days) = c.attempt(|c| cardinal(c).filter(|_| c.eat(Sense::Workday))) {
        return Found::firm([Piece::Day(Day::Workdays(days))]);
    }
    let Some(span) = span(c) else {
        // "in 20" means minutes, where nothing else could be meant.
        let minutes = cardinal(c).filter(|minutes| (5..=90).contains(minutes) && ends_here(c))?;
        return Found::held(
            Hold::Faint,
            [Piece::Delay(Span { seconds: i64::from(minutes) * MINUTE, ..Span::default() })],
        );
    };
    if !c.eat(Sense::FromNow)
        && c.attempt(|c| c.need(Sense::After).filter(|()| counts_from(c, false))).is_some()
    {
        return Found::firm([Piece::Shift(span)]);
    }
    Found::firm([Piece::Delay(span)])
}

/// "this time tomorrow", "same time next week", «через месяц в это же время».
pub(super) fn same_time(c: &mut Cursor) -> Option<Found> {
    let leads = c.eat(Sense::SameTime);
    let ahead = match take!(c, DayOffset) {
        Some(days) => Span::days(days),
        None if c.eat(Sense::Next) => Span::of(1000, take!(c, Unit)?),
        None => c.need(Sense::In).and_then(|()| span(c))?,
    };
    (leads || c.eat(Sense::SameTime)).then(|| Found::firm([Piece::Delay(ahead)]))?
}

fn ends_here(c: &Cursor) -> bool {
    c.is_done()
        || c.sees(&[Sense::InOrderTo, Sense::About, Sense::Thanks])
            && !c.foresees(|c| {
                c.at += 1;
                cardinal(c)
            })
}

/// Whether a day follows for a span to count from. "On" counts only weeks: "a week on Friday".
fn counts_from(c: &Cursor, allow_on: bool) -> bool {
    (allow_on || c.previous().is_some_and(|word| word.text != "on")) && c.foresees(day::day)
}

/// "10 minutes from now", "two days before", "a week from Friday", «за час до», «накануне».
pub(super) fn relative(c: &mut Cursor) -> Option<Found> {
    if c.eat(Sense::Eve) {
        return Found::firm([Piece::Shift(Span::days(-1))]);
    }
    if let Some(day) = c.attempt(weekdays_from_now) {
        return Found::firm([Piece::Day(day)]);
    }
    let ahead = c.eat(Sense::Ahead);
    c.eat(Sense::The);
    let span = span(c)?;
    if c.eat(Sense::Before) {
        return Found::firm([Piece::Shift(span.negated())]);
    }
    if ahead {
        return Found::held(Hold::Faint, [Piece::Shift(span.negated())]);
    }
    if c.eat(Sense::Ago) {
        return Found::firm([Piece::Delay(span.negated())]);
    }
    if c.eat(Sense::FromNow) {
        return Found::firm([Piece::Delay(span)]);
    }
    let whole_weeks = span.days > 0 && span.days % 7 == 0;
    // "a week tomorrow"
    let joined = c.eat(Sense::After) || (whole_weeks && !c.in_russian());
    (joined && counts_from(c, whole_weeks)).then(|| Found::firm([Piece::Shift(span)]))?
}

/// "3 Fridays from now"
fn weekdays_from_now(c: &mut Cursor) -> Option<Day> {
    let nth = cardinal(c)?;
    let weekday = take!(c, Weekdays)?;
    c.need(Sense::FromNow)?;
    Some(Day::Weekday(weekday, Which::Coming(nth)))
}

/// "20 min", with no preposition.
pub(super) fn bare(c: &mut Cursor) -> Option<Found> {
    let from = c.at;
    c.mark("+");
    let is_half = c.foresees(|c| take!(c, HalfOf));
    let stands_alone =
        c.sees(&[Sense::Unit(Unit::Hour)]) || matches!(&*c.peek()?.text, "неделю" | "месяц");
    let span = span(c)?;
    let is_measured = c.at > from + 1 || is_half || stands_alone;
    (is_measured && !c.sees_noun()).then(|| Found::held(Hold::Faint, [Piece::Delay(span)]))?
}
