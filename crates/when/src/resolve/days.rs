//! Which dates the days and periods of a phrase can mean.

use chrono::{Datelike, NaiveDate, Weekday};

use super::Unsure;
use crate::{
    Doubt, Moment, MonthDay,
    spec::{Day, Month, Period, Piece, Span, Which},
};

/// February 29 can be eight years away.
const YEARS_TO_SEARCH: i32 = 8;
const MAX_WORKDAYS: u32 = 1000;

pub(super) struct Days {
    /// Each is one reading of all the days in the phrase; `None` is whichever day comes first.
    pub choices: Vec<Vec<Option<Day>>>,
    /// Even a single choice is only a suggestion.
    pub uncertain: bool,
}

pub(super) fn choices(
    pieces: &[Piece],
    delay: Option<Span>,
    moment: Moment,
) -> Result<Days, Unsure> {
    let today = moment.today();
    let mut days: Vec<Day> = pieces
        .iter()
        .filter_map(|piece| if let Piece::Day(day) = piece { Some(*day) } else { None })
        .collect();
    let mut periods = pieces
        .iter()
        .filter_map(|piece| if let Piece::Period(period) = piece { Some(*period) } else { None });
    let period = periods.next();
    let either = |days: &[Day]| {
        Ok(Days { choices: days.iter().map(|day| vec![Some(*day)]).collect(), uncertain: true })
    };
    if periods.next().is_some() || (delay.is_some() && period.is_some()) {
        return Err(Unsure::misfit());
    }
    if let Some(delay) = delay {
        let target = delay.added_to(today).ok_or(Doubt::Impossible)?;
        let weeks = (monday_of(target) - monday_of(today)).num_days() / 7;
        days.retain(|day| *day != Day::Offset(0));
        for day in &mut days {
            *day = match *day {
                Day::Weekday(weekday, _) => Day::Weekday(weekday, Which::OfWeek(weeks)),
                Day::Date(day, None) if delay.days == 0 => {
                    Day::Date(day, Some(Month::Offset(delay.months)))
                }
                other if date(other, today) == Some(target) => other,
                _ => return Err(Unsure::misfit()),
            };
        }
        if days.is_empty() {
            days.push(Day::Exact(target));
        }
    }
    if let Some(period) = period {
        if days.is_empty() {
            return either(&candidates(period, today));
        }
        days = days
            .iter()
            .map(|day| within(*day, period, today))
            .collect::<Option<_>>()
            .ok_or_else(Unsure::misfit)?;
    }
    match days[..] {
        [] => return Ok(Days { choices: vec![vec![None]], uncertain: false }),
        // "Friday the 13th" names one day twice.
        [first, second]
            if !pieces.contains(&Piece::And)
                && !matches!((first, second), (Day::Weekday(..), Day::Weekday(..))) =>
        {
            let (a, b) = (
                date(first, today).ok_or(Doubt::Impossible)?,
                date(second, today).ok_or(Doubt::Impossible)?,
            );
            days = match (first, second) {
                (Day::Weekday(weekday, _), _) if b.weekday() == weekday => vec![Day::Exact(b)],
                (_, Day::Weekday(weekday, _)) if a.weekday() == weekday => vec![Day::Exact(a)],
                _ if a == b => vec![Day::Exact(a)],
                _ => return either(&days),
            };
        }
        [Day::Weekday(weekday, Which::Next)] => {
            let both = [1, 2].map(|nth| Day::Weekday(weekday, Which::Coming(nth)));
            let coming = date(both[0], today).ok_or(Doubt::Impossible)?;
            if monday_of(coming) == monday_of(today) || today.succ_opt() == Some(coming) {
                return either(&both);
            }
        }
        _ => {}
    }
    Ok(Days { choices: vec![days.into_iter().map(Some).collect()], uncertain: false })
}

fn within(day: Day, period: Period, today: NaiveDate) -> Option<Day> {
    match (day, period) {
        (Day::Weekday(weekday, _), Period::Week(weeks) | Period::Weekend(weeks)) => {
            Some(Day::Weekday(weekday, Which::OfWeek(weeks)))
        }
        (Day::Date(day, None), Period::Month(month)) => Some(Day::Date(day, Some(month))),
        (Day::Date(day, Some(Month::Named(month, None))), Period::Year(years)) => Some(Day::Date(
            day,
            Some(Month::Named(month, Some(today.year() + i32::try_from(years).ok()?))),
        )),
        _ => None,
    }
}

/// The days to offer for a period.
fn candidates(period: Period, today: NaiveDate) -> Vec<Day> {
    let of_week = |weeks, days: &[Weekday]| {
        days.iter().map(|day| Day::Weekday(*day, Which::OfWeek(weeks))).collect()
    };
    match period {
        Period::Week(weeks) => {
            of_week(weeks, &[Weekday::Mon, Weekday::Wed, Weekday::Fri, Weekday::Sun])
        }
        Period::Weekend(weeks) => of_week(weeks, &[Weekday::Sat, Weekday::Sun]),
        Period::Month(month) => [MonthDay::Day(1), MonthDay::Day(15), MonthDay::Last]
            .map(|day| Day::Date(day, Some(month)))
            .to_vec(),
        Period::Year(years) => [
            Day::After(Span::months(12 * years)),
            Day::Exact(today.with_ordinal(365).unwrap_or(today)),
        ][..if years == 0 { 2 } else { 1 }]
            .to_vec(),
    }
}

fn monday_of(date: NaiveDate) -> NaiveDate {
    date.week(Weekday::Mon).checked_first_day().unwrap_or(date)
}

/// The date that `day` names, counting today as still ahead.
pub(crate) fn date(day: Day, today: NaiveDate) -> Option<NaiveDate> {
    date_from(day, today, today)
}

/// The date that `day` names; one that comes round again is taken on or after `from`.
pub(super) fn date_from(day: Day, today: NaiveDate, from: NaiveDate) -> Option<NaiveDate> {
    let after = |date, days| Span::days(days).added_to(date);
    let in_month = |day: MonthDay, month: NaiveDate| match day {
        MonthDay::Day(day) => month.with_day(day),
        _ => day.in_month_of(month),
    };
    let month_ahead = |months| Span::months(months).added_to(today.with_day(1)?);
    match day {
        Day::Offset(days) => after(today, days),
        Day::Exact(date) => Some(date),
        Day::After(span) => span.added_to(today),
        Day::Workdays(count) if count > MAX_WORKDAYS => None,
        Day::Workdays(count) => today
            .iter_days()
            .skip(1)
            .filter(|day| day.weekday().number_from_monday() <= 5)
            .nth(count.checked_sub(1)? as usize),
        Day::Weekday(weekday, which) => {
            let coming = i64::from(weekday.days_since(today.weekday().succ())) + 1;
            match which {
                Which::This if coming == 7 => Some(today),
                Which::This | Which::Next => after(today, coming),
                Which::Coming(nth) => after(today, coming + 7 * (i64::from(nth) - 1)),
                Which::Previous => after(today, coming % 7 - 7),
                Which::OfWeek(weeks) => {
                    after(monday_of(today), 7 * weeks + i64::from(weekday.num_days_from_monday()))
                }
            }
        }
        Day::Date(day, None) => (0..=12)
            .filter_map(|months| in_month(day, month_ahead(months)?))
            .find(|date| *date >= from),
        Day::Date(day, Some(Month::Offset(months))) => in_month(day, month_ahead(months)?),
        Day::Date(day, Some(Month::Named(month, Some(year)))) => {
            in_month(day, NaiveDate::from_ymd_opt(year, month, 1)?)
        }
        Day::Date(day, Some(Month::Named(month, None))) => (today.year()
            ..=today.year() + YEARS_TO_SEARCH)
            .filter_map(|year| in_month(day, NaiveDate::from_ymd_opt(year, month, 1)?))
            .find(|date| *date >= from),
    }
}
