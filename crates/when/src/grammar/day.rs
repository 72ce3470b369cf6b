//! Days, dates and stretches of days.

use chrono::Weekday;

use super::{
    Found, Hold, MAX_LIST,
    cursor::{Cursor, take},
    number::{cardinal, ordinal},
};
use crate::{
    MonthDay,
    date_order::DateOrder,
    lexicon::Sense,
    spec::{Day, Month, Period, Piece, Unit, Which},
};

/// One or more days, or a period, with the preposition.
pub(super) fn days(c: &mut Cursor) -> Option<Found> {
    let is_for = c.eat(Sense::For);
    let is_by = !is_for && c.eat(Sense::By);
    let preposition = c.peek()?;
    let is_on = !is_for && !is_by && c.eat_any(&[Sense::On, Sense::At, Sense::Of]);
    if is_on
        && c.foresees(|c| {
            c.digits()
                .filter(|(hour, _)| *hour <= 24)
                .and(c.group("."))
                .filter(|_| c.group(".").is_none())
        })
        && preposition.text != "on"
    {
        // «в 10.12» is a time.
        return None;
    }
    if let Some(period) = c.attempt(|c| period(c, is_on || is_for || is_by)) {
        // «на следующей неделе» is where Russian puts "on".
        let is_on_week = is_for
            && preposition.is_russian()
            && c.previous().is_some_and(|word| word.text.ends_with(['е', 'х']));
        let hold = if is_by || (is_for && !is_on_week) { Hold::Aside } else { Hold::Firm };
        return Found::held(hold, [Piece::Period(period)]);
    }
    let (days, hold) = day_list(c)?;
    let hold = match hold {
        _ if is_for || is_by => Hold::Aside,
        _ if is_on && preposition.text == "of" => Hold::Faint,
        _ if is_on && c.sees(&[Sense::Counted]) => return None,
        Hold::Doubtful if !is_on => Hold::Faint,
        Hold::Doubtful => Hold::Doubtful,
        _ if is_on => Hold::Firm,
        _ => hold,
    };
    let mut pieces: Vec<_> =
        days.into_iter().flat_map(|day| [Piece::And, Piece::Day(day)]).collect();
    pieces.remove(0);
    Found::held(hold, pieces)
}

/// The number of «напомни 31 в 23:50», which is too big for an hour before an hour.
pub(super) fn before_clock(c: &mut Cursor) -> Option<Found> {
    let is_verb = |sense| matches!(sense, Sense::Verb(_) | Sense::Me | Sense::Thanks);
    let follows_verb = c.previous().is_none_or(|word| word.means(is_verb));
    let (day, _) = c.digits().filter(|(day, _)| follows_verb && (25..=31).contains(day))?;
    c.foresees(|c| c.need(Sense::At).and_then(|()| super::clock(c)))
        .then(|| Found::firm([Piece::Day(Day::Date(MonthDay::Day(day), None))]))?
}

/// One day, with no preposition.
pub(super) fn day(c: &mut Cursor) -> Option<Day> {
    c.attempt(day_list).and_then(|(days, _)| days.first().copied())
}

/// At least one day.
pub(super) fn day_list(c: &mut Cursor) -> Option<(Vec<Day>, Hold)> {
    let one = |(day, hold)| (vec![day], hold);
    if let Some(offset) = take!(c, DayOffset) {
        return Some(one((Day::Offset(offset), Hold::Firm)));
    }
    let holiday = c.take(|sense| match sense {
        Sense::Holiday(month, day) => {
            Some(Day::Date(MonthDay::Day(day), Some(Month::Named(month, None))))
        }
        _ => None,
    });
    holiday
        .map(|day| one((day, Hold::Faint)))
        .or_else(|| c.attempt(numeric).map(one))
        .or_else(|| c.attempt(within_month))
        .or_else(|| c.attempt(weekday).map(one))
        .or_else(|| c.attempt(month_first))
        .or_else(|| c.attempt(day_first))
}

/// "Friday", "next Friday", "Friday after next", "the next working day".
fn weekday(c: &mut Cursor) -> Option<(Day, Hold)> {
    let nearest = c.peek()?.text.starts_with("ближ") || c.sees(&[Sense::The]);
    let which = c.take(|sense| match sense {
        Sense::This if nearest => Some(Which::Coming(1)),
        Sense::This => Some(Which::This),
        Sense::Next => Some(Which::Next),
        Sense::Previous => Some(Which::Previous),
        _ => None,
    });
    if matches!(which, Some(Which::Next | Which::Coming(_))) && c.eat(Sense::Workday) {
        return Some((Day::Workdays(1), Hold::Firm));
    }
    let has_article = c.eat(Sense::The);
    let weekday = take!(c, Weekday)?;
    if c.eat(Sense::AfterNext) {
        return Some((Day::Weekday(weekday, Which::Coming(2)), Hold::Firm));
    }
    let hold = if which.is_some() { Hold::Firm } else { Hold::Loose };
    (!has_article).then_some((Day::Weekday(weekday, which.unwrap_or(Which::Coming(1))), hold))
}

/// "2027-03-05", "25.12", "25.12.27", "1/28".
fn numeric(c: &mut Cursor) -> Option<(Day, Hold)> {
    let follows_day = c.previous().is_some_and(|word| {
        word.senses.iter().any(|(sense, _)| matches!(sense, Sense::DayOffset(_)))
    });
    let date_order = c.peek()?.date_order;
    let (first, first_width) = c.digits()?;
    let separator =
        c.peek().map(|mark| mark.text.as_str()).filter(|mark| [".", "/", "-"].contains(mark))?;
    let (second, second_width) = c.group(separator)?;
    let third = c.group(separator);
    let date = |day, month, year| Day::Date(MonthDay::Day(day), Some(Month::Named(month, year)));
    if first_width == 4 {
        let (day, _) = third?;
        c.suffix("t");
        return Some((date(day, second, Some(first.try_into().ok()?)), Hold::Firm));
    }
    let year = match third {
        Some((year, 4)) => Some(i32::try_from(year).ok()?),
        Some((year, 2)) => Some(i32::try_from(year).ok()? + 2000),
        Some(_) => return None,
        None => None,
    };
    let may_be_american = separator != "." && !c.in_russian() && first <= 12;
    let month_leads = match second {
        13.. => may_be_american || year.is_some(),
        _ => may_be_american && date_order == DateOrder::MonthFirst,
    };
    let (day, month) = if month_leads { (second, first) } else { (first, second) };
    if first_width > 2
        || second_width > 2
        || c.sees(&[Sense::Counted])
        || (year.is_none() && first < second && second <= 4 && c.sees(&[Sense::Dose]))
        || c.foresees(|c| take!(c, Meridiem))
    {
        return None;
    }
    if year.is_some() {
        year_word(c);
        return Some((date(day, month, year), Hold::Firm));
    }
    // Without a year, "15.30" is a time, "2.5" an amount, "3-4" a range and "24/7" an idiom.
    let is_date = (1..=12).contains(&month)
        && (1..=39).contains(&day)
        && (first, second, separator) != (24, 7, "/");
    let hold = match separator {
        // «завтра 10.10» is a time.
        "." if follows_day && first < 24 && second % 5 == 0 => return None,
        "." if second_width == 2 && first_width == 2 => Hold::Firm,
        "." if second_width == 2 => Hold::Loose,
        "/" if !c.foresees(|c| take!(c, Unit)) => Hold::Loose,
        _ => return None,
    };
    is_date.then_some((date(day, month, None), hold))
}

fn year_word(c: &mut Cursor) {
    if c.peek().is_some_and(|word| word.is_russian()) {
        c.eat(Sense::Unit(Unit::Year));
    }
}

fn year(c: &mut Cursor) -> Option<i32> {
    c.attempt(|c| {
        c.mark(",");
        c.eat(Sense::Of);
        let (year, _) = c
            .digits()
            .filter(|(year, _)| (1990..2200).contains(year) && !c.sees(&[Sense::Counted]))?;
        year_word(c);
        year.try_into().ok()
    })
}

fn named_month(c: &mut Cursor) -> Option<Month> {
    let month = take!(c, Month)?;
    Some(Month::Named(month, year(c)))
}

fn step(c: &mut Cursor) -> Option<i64> {
    c.take(|sense| match sense {
        Sense::This => Some(0),
        Sense::Next => Some(1),
        Sense::Previous => Some(-1),
        _ => None,
    })
}

/// "of March", "of next month"; the inner `None` is "of the month", whichever comes.
fn of_month(c: &mut Cursor) -> Option<Option<Month>> {
    c.attempt(|c| {
        c.mark("-");
        c.eat(Sense::Of);
        if let Some(month) = named_month(c) {
            return Some(Some(month));
        }
        let step = step(c);
        c.eat(Sense::The);
        c.need(Sense::Unit(Unit::Month)).map(|()| step.map(Month::Offset))
    })
}

/// "of every month" is left for the parser of repetition, but vouches for what precedes it.
fn sees_every_month(c: &Cursor) -> bool {
    c.foresees(|c| {
        c.eat(Sense::Of);
        c.eat(Sense::Frequency(1, Unit::Month)).then_some(()).or_else(|| {
            c.need(Sense::Every)?;
            c.eat(Sense::Other);
            cardinal(c);
            c.eat_any(&[Sense::Unit(Unit::Month), Sense::Unit(Unit::Quarter)]).then_some(())
        })
    })
}

/// "the end of the month", "the first and third Monday of May", "the last working day".
fn within_month(c: &mut Cursor) -> Option<(Vec<Day>, Hold)> {
    c.eat(Sense::The);
    let edge = c.take(|sense| match sense {
        Sense::EndOf => Some(MonthDay::Last),
        Sense::StartOf => Some(MonthDay::Day(1)),
        Sense::MiddleOf => Some(MonthDay::Day(15)),
        _ => None,
    });
    if let Some(edge) = edge {
        let year_ends = c.attempt(|c| {
            c.eat_any(&[Sense::The, Sense::This]);
            c.need(Sense::Unit(Unit::Year)).filter(|()| edge == MonthDay::Last)
        });
        let month = year_ends.map(|()| Some(Month::Named(12, None))).or_else(|| of_month(c));
        let month = month.or_else(|| sees_every_month(c).then_some(None))?;
        return Some((vec![Day::Date(edge, month)], Hold::Firm));
    }
    // `None` is the last.
    let places = list(c, |c| if c.eat(Sense::Last) { Some(None) } else { ordinal(c).map(Some) })?;
    let is_workday = c.eat(Sense::Workday);
    let weekday = take!(c, Weekday).or_else(|| take!(c, Weekdays));
    (is_workday || weekday.is_some() || c.eat_any(&[Sense::Unit(Unit::Day), Sense::DateWord]))
        .then_some(())?;
    let month = of_month(c);
    let days = places.iter().map(|place| match (place, weekday) {
        (Some(nth @ 1..=5), Some(weekday)) => Some(MonthDay::Nth(*nth, weekday)),
        (Some(_), Some(_)) => None,
        (None, Some(weekday)) => Some(MonthDay::LastWeekday(weekday)),
        (Some(1), None) if is_workday => Some(MonthDay::FirstWorkday),
        (Some(day), None) => (!is_workday).then_some(MonthDay::Day(*day)),
        (None, None) => Some(if is_workday { MonthDay::LastWorkday } else { MonthDay::Last }),
    });
    let days = days.map(|day| Some(Day::Date(day?, month.flatten()))).collect::<Option<_>>()?;
    let hold = match () {
        () if month.is_some() || sees_every_month(c) => Hold::Firm,
        // Alone, "last Friday" is in the past.
        () if places == [None] && weekday.is_some() && !c.in_russian() && !after_article(c) => {
            return None;
        }
        () if c.previous().is_some_and(|word| word.text.starts_with("числ")) => Hold::Firm,
        () if c.sees_noun() || c.sees(&[Sense::Of]) => Hold::Doubtful,
        () => Hold::Loose,
    };
    Some((days, hold))
}

/// Whether "the" or "every" stands before the two words just read.
fn after_article(c: &Cursor) -> bool {
    let mut before = *c;
    before.at.checked_sub(3).is_some_and(|at| {
        before.at = at;
        before.sees(&[Sense::The, Sense::Every])
    })
}

/// "March 5", "June the twenty first, 2028", "May 1 and 15".
fn month_first(c: &mut Cursor) -> Option<(Vec<Day>, Hold)> {
    let month = (!c.peek()?.is_russian()).then(|| take!(c, Month))??;
    c.eat(Sense::The);
    let days = list(c, |c| {
        let day = ordinal(c).or_else(|| cardinal(c)).filter(|day| *day < 100)?;
        let is_other = c.sees(&[Sense::Counted, Sense::Times, Sense::OClock])
            || c.foresees(|c| take!(c, Meridiem))
            || c.foresees(|c| c.group(":."));
        (!is_other).then_some(day)
    })?;
    let month = Some(Month::Named(month, year(c)));
    Some((days.into_iter().map(|day| Day::Date(MonthDay::Day(day), month)).collect(), Hold::Firm))
}

/// "5 March", "the 1st and 15th", «20 числа», «восьмого марта».
fn day_first(c: &mut Cursor) -> Option<(Vec<Day>, Hold)> {
    let is_deadline = c.follows(&[Sense::By, Sense::Until]);
    let has_article = c.eat(Sense::The);
    let mut is_ordinal = false;
    let days = list(c, |c| {
        let nth = ordinal(c);
        is_ordinal = nth.is_some();
        nth.or_else(|| cardinal(c)).filter(|day| *day < 100)
    })?;
    let last_word = c.previous()?;
    let has_date_word = c.eat(Sense::DateWord);
    // "2 months" is a length of time, and "5 in March" no date.
    let may_have_month =
        is_ordinal || has_date_word || !c.sees(&[Sense::Unit(Unit::Month), Sense::At]);
    let month = may_have_month.then(|| of_month(c)).flatten();
    let is_of = c.sees(&[Sense::Of]) || c.peek().is_some_and(|word| word.text == "каждого");
    let hold = match () {
        () if month.is_some() || has_date_word => Hold::Firm,
        () if (is_ordinal || has_article || is_of || is_deadline) && sees_every_month(c) => {
            Hold::Firm
        }
        () if !is_ordinal || c.foresees(|c| take!(c, Unit)) => return None,
        // Only the genitive and the neuter name a date: «15-го», «на 15-е».
        () if last_word.is_russian() && !last_word.text.ends_with(['о', 'е', 'у']) => {
            return None;
        }
        () if c.sees_noun() => Hold::Doubtful,
        () if last_word.text.len() > 2 && !last_word.is_russian() && !has_article => Hold::Faint,
        () => Hold::Loose,
    };
    Some((
        days.into_iter().map(|day| Day::Date(MonthDay::Day(day), month.flatten())).collect(),
        hold,
    ))
}

/// One or more of `item`, between commas and "and".
pub(super) fn list<T>(
    c: &mut Cursor,
    mut item: impl FnMut(&mut Cursor) -> Option<T>,
) -> Option<Vec<T>> {
    let mut items = vec![c.attempt(&mut item)?];
    while items.len() < MAX_LIST
        && let Some(next) = c.attempt(|c| {
            (c.mark(",/").is_some() | c.eat(Sense::And)).then_some(())?;
            c.eat(Sense::The);
            item(c)
        })
    {
        items.push(next);
    }
    Some(items)
}

/// "next week", "this weekend", "in March".
pub(super) fn period(c: &mut Cursor, introduced: bool) -> Option<Period> {
    if introduced
        && !c.foresees(month_first)
        && let Some(month) = named_month(c)
    {
        return Some(Period::Month(month));
    }
    let step = step(c);
    c.eat(Sense::The);
    if c.eat(Sense::Weekend) {
        return (introduced || step.is_some()).then(|| Period::Weekend(step.unwrap_or(0)));
    }
    let unit = take!(c, Unit)?;
    let step = if c.eat(Sense::AfterNext) { 2 } else { step? };
    match unit {
        Unit::Week => Some(Period::Week(step)),
        Unit::Month => Some(Period::Month(Month::Offset(step))),
        Unit::Year => Some(Period::Year(step)),
        _ => None,
    }
}

/// The first day of a period that is named where a day is wanted: "starting next week".
pub(super) fn first_of(period: Period) -> Option<Day> {
    match period {
        Period::Week(weeks) => Some(Day::Weekday(Weekday::Mon, Which::OfWeek(weeks))),
        Period::Weekend(weeks) => Some(Day::Weekday(Weekday::Sat, Which::OfWeek(weeks))),
        Period::Month(month) => Some(Day::Date(MonthDay::Day(1), Some(month))),
        Period::Year(1) => Some(Day::Date(MonthDay::Day(1), Some(Month::Named(1, None)))),
        Period::Year(_) => None,
    }
}
