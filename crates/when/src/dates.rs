//! Finds the days that a text speaks of: one day, a period, a range, or all from or until a day.

use std::ops::Range;

use chrono::{Datelike, NaiveDate, Weekday};

use crate::{
    Days, Moment, MonthDay,
    date_order::DateOrder,
    grammar::{Bound, Extent, Named, extents},
    request::subject::{remainder, words},
    resolve::date,
    spec::{Day, Month, Period, Span, Which},
    token::{Token, tokenize_with},
};

/// A range that has begun and is longer than this was more likely written the wrong way round.
const MAX_DAYS_UNDER_WAY: i64 = 183;

/// Which days some words speak of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dates {
    On(Days),
    /// From the first of these on: "from March", «с понедельника».
    From(Days),
    /// From today. Whether "until Monday" includes Monday depends on what lasts until then.
    Until {
        day: NaiveDate,
        is_inclusive: bool,
    },
}

/// The days that `text` names, and the text without them. `None` if it names none, or several that
/// don't make one stretch. Times of day stay in the text.
pub fn find_dates(text: &str, moment: Moment) -> Option<(Dates, String)> {
    let tokens = tokenize_with(text, DateOrder::at(moment));
    let found = Found::among(&tokens, moment.today(), Tense::Future)?;
    let is_timed = matches!(found.range, Some((Bound { time: Some(_), .. }, _)));
    (!is_timed).then(|| (found.dates, words(text, &tokens, &remainder(&tokens, &found.used))))
}

/// Reads a day or a period of at most [`Days::MAX_COUNT`] days, and nothing else: "next week",
/// "3-9 April", «в марте», "last Friday". What could be either lies ahead.
pub fn read_period(text: &str, moment: Moment) -> Option<Days> {
    period(text, moment, Tense::Future)
}

/// Like [`read_period`], where "on Friday" and "in March" are the last ones.
pub fn read_past_period(text: &str, moment: Moment) -> Option<Days> {
    period(text, moment, Tense::Past)
}

fn period(text: &str, moment: Moment, tense: Tense) -> Option<Days> {
    let (tokens, today) = (tokenize_with(text, DateOrder::at(moment)), moment.today());
    let found = Found::among(&tokens, today, tense)?;
    let days = match found.dates {
        Dates::On(days) => days,
        Dates::Until { day, .. } => Days { first: today, last: day },
        Dates::From(_) => return None,
    };
    let is_timed = matches!(found.range, Some((Bound { time: Some(_), .. }, _)));
    let is_whole = remainder(&tokens, &found.used).is_empty();
    (is_whole && !is_timed && (1..=Days::MAX_COUNT).contains(&days.count())).then_some(days)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tense {
    Past,
    Future,
}

pub(crate) struct Found {
    pub dates: Dates,
    pub used: Vec<Range<usize>>,
    /// Set if both ends were named.
    pub range: Option<(Bound, Bound)>,
    /// Set if a start and a length were named.
    pub length: Option<(Named, Span)>,
}

impl Found {
    pub(crate) fn among(tokens: &[Token], today: NaiveDate, tense: Tense) -> Option<Self> {
        use Extent::{From, Lasting, On, Until};
        let (used, mut said): (Vec<_>, Vec<_>) = extents(tokens).into_iter().unzip();
        said.sort_by_key(|extent| matches!(extent, On(Named::Period(_))));
        said.sort_by_key(|extent| matches!(extent, Lasting(_) | Until { .. }));
        let of = |named| days_of(named, today, tense);
        let (mut range, mut length) = (None, None);
        let mut between = |first: Bound, last: Bound| {
            range = Some((first, last));
            days_between(first.day, last.day, today, tense).map(Dates::On)
        };
        let bound = |day| Bound { day, time: None };
        let dates = match said[..] {
            [On(named)] => Dates::On(of(named)?),
            [From(named)] => Dates::From(of(named)?),
            [Until { end, is_inclusive }] => {
                let days = days_of(end, today, Tense::Future)?;
                Dates::Until {
                    day: if is_inclusive { days.last } else { days.first },
                    is_inclusive,
                }
            }
            [Lasting(span)] => Dates::On(lasting(today, span)?),
            [Extent::Range(first, last)] => between(first, last)?,
            [Extent::Range(first, last), On(Named::Period(period))] => {
                between(Bound { day: within(first.day, period)?, ..first }, last)?
            }
            [On(Named::Day(day)), On(Named::Period(period))] => {
                Dates::On(of(Named::Day(within(day, period)?))?)
            }
            [From(Named::Day(first)), Until { end: Named::Day(last), .. }] => {
                between(bound(first), bound(last))?
            }
            [On(start) | From(start), Lasting(span)] if span.days + span.months > 0 => {
                length = Some((start, span));
                Dates::On(lasting(of(start)?.first, span)?)
            }
            _ => return None,
        };
        Some(Self { dates, used, range, length })
    }
}

/// "Friday next week".
fn within(day: Day, period: Period) -> Option<Day> {
    match (day, period) {
        (Day::Weekday(weekday, _), Period::Week(weeks) | Period::Weekend(weeks)) => {
            Some(Day::Weekday(weekday, Which::OfWeek(weeks)))
        }
        _ => None,
    }
}

/// So long from `day` on, or up to it if the span is negative.
fn lasting(day: NaiveDate, span: Span) -> Option<Days> {
    let other = span.added_to(day)?;
    Some(match other > day {
        true => Days { first: day, last: other.pred_opt()? },
        false => Days { first: other, last: day },
    })
}

fn date_of(day: Day, today: NaiveDate, tense: Tense) -> Option<NaiveDate> {
    let since = |months: i64| date(day, Span::months(-months).added_to(today)?.succ_opt()?);
    match (day, tense) {
        (Day::Weekday(weekday, Which::Next), _) => {
            date(Day::Weekday(weekday, Which::OfWeek(1)), today)
        }
        (Day::Weekday(weekday, Which::Coming(1) | Which::This), Tense::Past) => {
            date(Day::Weekday(weekday, Which::Previous), today)
        }
        (Day::Date(_, None), Tense::Past) => since(1),
        (Day::Date(_, Some(Month::Named(_, None))), Tense::Past) => since(12),
        _ => date(day, today),
    }
}

fn days_of(named: Named, today: NaiveDate, tense: Tense) -> Option<Days> {
    let to_sunday = |first, weeks| {
        let of_week = |weekday| date(Day::Weekday(weekday, Which::OfWeek(weeks)), today);
        Some(Days { first: of_week(first)?, last: of_week(Weekday::Sun)? })
    };
    match named {
        Named::Day(day) => date_of(day, today, tense).map(Days::one),
        Named::Period(Period::Week(weeks)) => to_sunday(Weekday::Mon, weeks),
        Named::Period(Period::Weekend(weeks)) => {
            let days = to_sunday(Weekday::Sat, weeks)?;
            let is_yet_to_come = tense == Tense::Past && weeks == 0 && days.first > today;
            if is_yet_to_come { to_sunday(Weekday::Sat, -1) } else { Some(days) }
        }
        Named::Period(Period::Month(month)) => {
            // The month that is under way counts in either tense.
            let edge = if tense == Tense::Past { MonthDay::Day(1) } else { MonthDay::Last };
            date_of(Day::Date(edge, Some(month)), today, tense).map(Days::month_of)
        }
        Named::Period(Period::Year(years)) => {
            let first = Span::months(12 * years).added_to(today.with_ordinal(1)?)?;
            lasting(first, Span::months(12))
        }
    }
}

/// Of two dates the last is placed first, so that a holiday that has begun stays in this year.
fn days_between(first: Day, last: Day, today: NaiveDate, tense: Tense) -> Option<Days> {
    let back = |last: NaiveDate, months: i64| {
        date(first, Span::months(-months).added_to(last)?.succ_opt()?).filter(|day| *day <= last)
    };
    let (first, last) = match (first, last) {
        (Day::Date(_, None), Day::Date(..)) => {
            let last = date_of(last, today, tense)?;
            (back(last, 1)?, last)
        }
        (Day::Date(_, Some(Month::Named(_, None))), Day::Date(_, Some(_))) => {
            let last = date_of(last, today, tense)?;
            (back(last, 12)?, last)
        }
        (Day::Date(MonthDay::Day(from), month), Day::Date(to @ MonthDay::Day(day), None))
            if from < day =>
        {
            let last = date_of(Day::Date(to, month), today, tense)?;
            (last.with_day(from)?, last)
        }
        (_, Day::Weekday(_, Which::Coming(1) | Which::This) | Day::Date(..)) => {
            let first = date_of(first, today, tense)?;
            (first, date(last, first)?)
        }
        _ => (date_of(first, today, tense)?, date_of(last, today, tense)?),
    };
    let days = Days { first, last };
    let is_reversed = tense == Tense::Future && first < today && days.count() > MAX_DAYS_UNDER_WAY;
    (first <= last && !is_reversed).then_some(days)
}
