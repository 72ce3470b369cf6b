//! The date of a birthday or an anniversary, whose year, if it has one, lies in the past.

use chrono::{Datelike, NaiveDate};

use crate::{
    AmbiguousDate, End, Moment, MonthDay, Phrasing, Rule, Schedule,
    date_order::DateOrder,
    grammar::{Cursor, Extent, Named, extents},
    lexicon::Sense,
    request::subject::{remainder, words},
    spec::{Day, Month, Span, Unit},
    token::tokenize_with,
};

const EARLIEST_YEAR: u32 = 1900;
const LEAP_YEAR: i32 = 2000;

/// A day that comes every year.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Yearly {
    /// Whole days, from the next one. 29 February falls on the 28th in an ordinary year.
    pub schedule: Schedule,
    /// Today counts.
    pub next: NaiveDate,
    /// As it was said, unless that date is yet to come.
    pub year: Option<i32>,
    pub phrasing: Phrasing,
    /// The text without the date.
    pub rest: String,
}

impl Yearly {
    /// The one date in `text`: "14 March", "2 June 1955", «02.06.12», "tomorrow".
    pub fn find(text: &str, moment: Moment) -> Option<Self> {
        let (tokens, today) = (tokenize_with(text, DateOrder::at(moment)), moment.today());
        let [(ref place, Extent::On(Named::Day(said)))] = extents(&tokens)[..] else { return None };
        let (month, day, year) = match said {
            Day::Date(MonthDay::Day(day), Some(Month::Named(month, year))) => (month, day, year),
            Day::Offset(days @ 0..) => {
                let date = Span::days(days).added_to(today)?;
                (date.month(), date.day(), None)
            }
            _ => return None,
        };
        NaiveDate::from_ymd_opt(LEAP_YEAR, month, day)?;
        let mut c = Cursor::new(&tokens, place.end);
        let year = year.or_else(|| c.attempt(early_year));
        // "02.06.55" was read as 2055.
        let is_short = tokens[place.clone()].iter().all(|token| token.text.len() < 4);
        let year = year.map(|year| if is_short && year > today.year() { year - 100 } else { year });
        let has_been =
            |year: &i32| (*year, month, day) <= (today.year(), today.month(), today.day());
        let rule = Rule::Yearly { every: 1, month, day: MonthDay::Day(day) };
        let schedule = Schedule::whole_days(rule, today, End::Never)?;
        let ambiguous_date = AmbiguousDate::among(&tokens, moment);
        Some(Self {
            next: schedule.first().date_naive(),
            schedule,
            year: year.filter(has_been),
            phrasing: Phrasing { ambiguous_date, counts_from_now: false },
            rest: words(
                text,
                &tokens,
                &remainder(&tokens, std::slice::from_ref(&(place.start..c.at))),
            ),
        })
    }
}

/// The grammar of reminders takes no year before 1990.
fn early_year(c: &mut Cursor) -> Option<i32> {
    c.mark(",");
    let (year, _) = c.digits().filter(|(year, _)| (EARLIEST_YEAR..2000).contains(year))?;
    c.eat(Sense::Unit(Unit::Year));
    year.try_into().ok()
}
