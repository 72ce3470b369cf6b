//! Stretches of whole days: "2–9 April", "next week", "from March", «до понедельника», "for 7 days".

use std::ops::Range;

use chrono::Weekday;

use super::{
    Hold, clock,
    cursor::{Cursor, take},
    cuts_number,
    day::{day_list, period},
    is_inside_word,
    number::{cardinal, ordinal, span},
};
use crate::{
    MonthDay,
    lexicon::Sense,
    spec::{Day, Month, Period, Piece, Span, Unit, Which},
    token::{Kind, Token},
};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Named {
    Day(Day),
    Period(Period),
}

/// One end of a range, with its hour or part of the day if one was said.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bound {
    pub day: Day,
    pub time: Option<Piece>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Extent {
    On(Named),
    /// The last bound has a time only if the first has.
    Range(Bound, Bound),
    From(Named),
    Until {
        end: Named,
        is_inclusive: bool,
    },
    /// Negative for "the last 10 days".
    Lasting(Span),
}

/// Every extent among the tokens, in order.
pub(crate) fn extents(tokens: &[Token]) -> Vec<(Range<usize>, Extent)> {
    let (mut found, mut at) = (Vec::new(), 0);
    while at < tokens.len() {
        let mut c = Cursor::new(tokens, at);
        let may_begin = !tokens[at].senses.is_empty()
            || tokens[at].kind != Kind::Word
            || tokens[at].is_russian();
        let extent =
            (may_begin && super::comes_to_a_time(tokens, at) && !is_inside_word(tokens, at))
                .then(|| extent(&mut c))
                .flatten();
        match extent.filter(|_| !cuts_number(tokens, c.at)) {
            Some(extent) => {
                found.push((at..c.at, extent));
                at = c.at;
            }
            None => at += 1,
        }
    }
    found
}

fn extent(c: &mut Cursor) -> Option<Extent> {
    let parsers = [range, from, until, on, lasting];
    parsers.into_iter().find_map(|parser| c.attempt(parser))
}

fn on(c: &mut Cursor) -> Option<Extent> {
    // «В 10.12» is a time.
    let is_time = c.foresees(|c| {
        c.need(Sense::At)?;
        c.digits().filter(|(hour, _)| *hour <= 24)?;
        c.group(".").filter(|_| c.group(".").is_none())
    });
    (!is_time).then_some(())?;
    if let Some(ahead) = c.attempt(|c| c.need(Sense::In).and_then(|()| days_long(c))) {
        return Some(Extent::On(Named::Day(Day::After(ahead))));
    }
    let is_introduced = c.eat_any(&[Sense::On, Sense::For, Sense::Of, Sense::Ahead]);
    let is_whole =
        c.peek().is_some_and(|word| ["all", "весь", "всю", "все"].contains(&&*word.text));
    c.at += usize::from(is_whole);
    named(c, is_introduced || is_whole).map(Extent::On)
}

fn from(c: &mut Cursor) -> Option<Extent> {
    c.eat_any(&[Sense::Starting, Sense::From]).then_some(())?;
    c.eat(Sense::Of);
    let start = named(c, true)?;
    let says_on = c.peek().is_some_and(|word| ["on", "onward", "onwards"].contains(&&*word.text));
    if says_on && !c.foresees(super::repeat::on_weekdays) && !c.foresees(on) {
        c.at += 1;
    }
    Some(Extent::From(start))
}

fn until(c: &mut Cursor) -> Option<Extent> {
    if let Some(unit) = take!(c, RestOf) {
        return Some(Extent::Until { end: Named::Period(current(unit)?), is_inclusive: true });
    }
    // «По пн и ср» is a habit.
    (!c.sees(&[Sense::OnEach]) || !c.foresees(super::repeat::on_weekdays)).then_some(())?;
    let is_through = matches!(&*c.peek()?.text, "through" | "thru" | "по");
    c.need(Sense::Until)?;
    let whole = c.attempt(|c| {
        c.eat(Sense::The);
        c.need(Sense::EndOf)?;
        c.attempt(|c| period(c, true)).or_else(|| {
            c.eat(Sense::The);
            current(take!(c, Unit)?)
        })
    });
    let end = whole.map(Named::Period).or_else(|| named(c, true))?;
    Some(Extent::Until { end, is_inclusive: c.eat(Sense::InAll) || is_through || whole.is_some() })
}

fn current(unit: Unit) -> Option<Period> {
    match unit {
        Unit::Week => Some(Period::Week(0)),
        Unit::Month => Some(Period::Month(Month::Offset(0))),
        Unit::Year => Some(Period::Year(0)),
        _ => None,
    }
}

fn lasting(c: &mut Cursor) -> Option<Extent> {
    let behind = c.attempt(|c| {
        c.eat_any(&[Sense::Of, Sense::For, Sense::On, Sense::Ahead]);
        c.eat(Sense::The);
        let is_plural = matches!(&*c.peek()?.text, "past" | "последние" | "прошлые");
        c.at += usize::from(is_plural);
        (is_plural || c.eat(Sense::Last)).then(|| days_long(c))?
    });
    if let Some(behind) = behind {
        return Some(Extent::Lasting(behind.negated()));
    }
    let ahead = c.attempt(|c| {
        c.eat_any(&[Sense::Of, Sense::On]);
        c.eat_any(&[Sense::Next, Sense::This]).then_some(())
    });
    (ahead.is_some() || c.eat(Sense::During)).then_some(())?;
    let nights = c.attempt(|c| {
        let nights = cardinal(c)?;
        let is_nights = matches!(&*c.peek()?.text, "nights" | "ночей");
        c.at += 1;
        is_nights.then(|| Span::days(i64::from(nights) + 1))
    });
    // «На день рождения» is no length.
    nights.or_else(|| days_long(c)).filter(|span| *span != Span::days(1)).map(Extent::Lasting)
}

fn days_long(c: &mut Cursor) -> Option<Span> {
    span(c).filter(|span| span.has_days() && span.seconds == 0)
}

fn named(c: &mut Cursor, is_introduced: bool) -> Option<Named> {
    let described = c.take(|sense| match sense {
        Sense::OfWeekday(weekday) => Some(Day::Weekday(weekday, Which::Coming(1))),
        Sense::OfDayOffset(days) => Some(Day::Offset(days)),
        _ => None,
    });
    let day = described.or_else(|| c.attempt(|c| one_day(c, is_introduced)));
    day.map(Named::Day).or_else(|| {
        // Alone, "march" and "weekend" can be nothing else.
        let is_alone = c.at == 0 && c.foresees(|c| period(c, true).filter(|_| c.is_done()));
        c.attempt(|c| period(c, is_introduced || is_alone)).map(Named::Period)
    })
}

/// A day that is no list of them. Of "Friday 2 April", the date counts.
fn one_day(c: &mut Cursor, is_introduced: bool) -> Option<Day> {
    // "3 and 10 May" is not the 10th with some words before it.
    let is_listed = matches!(c.behind(2), [number, joint]
        if number.text.starts_with(|c: char| c.is_ascii_digit()) && joint.means(|sense| sense == Sense::And));
    let is_sun = c.peek()?.text == "sun";
    let (days, hold) = day_list(c)?;
    let ([day], false) = (&days[..], is_listed) else { return None };
    let is_doubtful = matches!(hold, Hold::Faint | Hold::Doubtful) || (is_sun && c.sees_noun());
    (is_introduced || !is_doubtful).then_some(())?;
    let date = c.attempt(|c| {
        matches!(day, Day::Weekday(..)).then_some(())?;
        c.mark(",");
        let (dates, hold) = day_list(c)?;
        let is_date = hold == Hold::Firm || c.previous()?.text.starts_with(char::is_alphabetic);
        matches!(dates[..], [Day::Date(..)] if is_date).then(|| dates[0])
    });
    Some(date.unwrap_or(*day))
}

fn time(c: &mut Cursor) -> Option<Piece> {
    c.attempt(|c| {
        c.eat(Sense::At);
        clock(c).map(Piece::Clock)
    })
    .or_else(|| take!(c, Part).or_else(|| take!(c, PartNoun)).map(Piece::Part))
}

/// A day with its time on either side.
fn bound(c: &mut Cursor, may_have_time: bool) -> Option<Bound> {
    if let Some(day) = c.attempt(|c| one_day(c, true)) {
        return Some(Bound { day, time: may_have_time.then(|| time(c)).flatten() });
    }
    c.attempt(|c| {
        let time = Some(time(c).filter(|_| may_have_time)?);
        c.eat(Sense::On);
        Some(Bound { day: one_day(c, true)?, time })
    })
}

/// A day of the month with no month: the "2" of "2–9 April", or the "Fri 2" of "Fri 2 – Sun 4 April".
fn number(c: &mut Cursor) -> Option<(u32, Option<Weekday>)> {
    let weekday = take!(c, Weekday);
    c.eat(Sense::The);
    let day = ordinal(c).or_else(|| cardinal(c)).filter(|day| (1..=31).contains(day))?;
    Some((day, weekday))
}

fn range(c: &mut Cursor) -> Option<Extent> {
    let is_between = matches!(&*c.peek()?.text, "between" | "между");
    let follows_at = c.follows(&[Sense::At]);
    let is_opened = c.eat_any(&[Sense::From, Sense::Starting]);
    c.eat_any(&[Sense::On, Sense::For]);
    let joint = |c: &mut Cursor| {
        let is_iso = c.behind(10).iter().any(|word| word.text.len() == 4 && word.senses.is_empty());
        (c.eat_any(&[Sense::Through, Sense::Until])
            || (is_between && c.eat(Sense::And))
            || (is_iso && c.mark("/").is_some()))
        .then_some(())
    };
    let date = |day| Bound { day: Day::Date(MonthDay::Day(day), None), time: None };
    let short_first = c.attempt(|c| {
        let is_hour = follows_at || (!is_opened && c.follows(&[Sense::At]));
        let (first, weekday) = number(c).filter(|_| !is_hour)?;
        let is_po = c.sees(&[Sense::OnEach]);
        joint(c)?;
        let has_weekday = c.foresees(|c| take!(c, Weekday));
        // In «с 23 по 29» the second number is too big for an hour.
        let last = c.attempt(|c| bound(c, false)).or_else(|| {
            c.digits().filter(|(day, _)| is_po && (25..=31).contains(day)).map(|(day, _)| date(day))
        })?;
        (matches!(last.day, Day::Date(..)) && has_weekday == weekday.is_some())
            .then(|| (date(first), last))
    });
    let (first, last) = short_first.or_else(|| {
        let leads_with_month = c.foresees(|c| take!(c, Month));
        let first = bound(c, true)?;
        // In «с 10 января по пн и ср» the weekdays are a habit, and no end.
        let is_habit = c.sees(&[Sense::OnEach]) && c.foresees(super::repeat::on_weekdays);
        (!is_habit || matches!(first.day, Day::Weekday(..))).then_some(())?;
        joint(c)?;
        let last = bound(c, first.time.is_some()).or_else(|| {
            let (last, _) = number(c).filter(|_| leads_with_month && first.time.is_none())?;
            (!c.foresees(|c| take!(c, Meridiem)) && !c.sees(&[Sense::Through])).then(|| date(last))
        })?;
        Some((first, last))
    })?;
    if c.peek().is_some_and(|word| ["inclusive", "включительно"].contains(&&*word.text))
    {
        c.at += 1;
    }
    Some(Extent::Range(first, last))
}
