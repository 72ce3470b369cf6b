//! What the grammar makes of time words, before any calendar is consulted.
//!
//! A draft stores these while a question is open, hence serde.

use chrono::{Days, Months, NaiveDate, NaiveTime, Timelike, Weekday};
use serde::{Deserialize, Serialize};

use crate::MonthDay;

pub(crate) const MINUTE: i64 = 60;
pub(crate) const HOUR: i64 = 60 * MINUTE;
pub(crate) const DAY: i64 = 24 * HOUR;

/// One fact about when. A phrase is a list of them, in the order spoken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Piece {
    Day(Day),
    Period(Period),
    Clock(Clock),
    Part(Part),
    /// From now.
    Delay(Span),
    /// From the rest of the phrase: "two days before".
    Shift(Span),
    Every(u32, Unit),
    /// It repeats, and the days say how: "every Monday", «по утрам».
    Repeats,
    /// "twice a day"
    TimesPer(u32, Unit),
    Start(Day),
    Until(Day),
    StartClock(Clock),
    UntilClock(Clock),
    Lasting(Span),
    Count(u32),
    Except(Weekday),
    And,
}

/// What a piece tells, for finding the pieces that it contradicts or replaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    Day,
    Period,
    Clock,
    Part,
    Delay,
    Shift,
    Repeat,
    Start,
    End,
    Hours,
    Except,
    Joint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Day {
    /// Days from today.
    Offset(i64),
    Exact(NaiveDate),
    Weekday(Weekday, Which),
    Date(MonthDay, Option<Month>),
    /// Working days from today.
    Workdays(u32),
    /// As far from today as this.
    After(Span),
}

/// Which of the weekdays with that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Which {
    /// The nth after today.
    Coming(u32),
    /// Today, if it is one.
    This,
    /// People disagree about this one.
    Next,
    Previous,
    /// In the week so many from this one.
    OfWeek(i64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Month {
    /// Months from this one.
    Offset(i64),
    /// With its year, if stated.
    Named(u32, Option<i32>),
}

/// A stretch of days, which alone doesn't say which of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Period {
    Week(i64),
    Weekend(i64),
    Month(Month),
    Year(i64),
}

/// A time of day as spoken: "ten to six" is hour 6 and -600 seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Clock {
    pub hour: u32,
    pub seconds: i64,
    pub dial: Dial,
}

/// What the wording says about the half of the day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Dial {
    /// Either half.
    Twelve,
    /// Either half, but 10, 11 and 12 are by day: Russian usage.
    Daytime,
    /// As written, unless a part of the day says otherwise.
    TwentyFour,
    In(Part),
    /// No clock shows it: "25:70".
    Broken,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Part {
    Am,
    Pm,
    Morning,
    Lunch,
    Afternoon,
    EndOfDay,
    Evening,
    /// Its small hours belong to the next date: "Friday night at 1".
    Night,
    /// Its small hours belong to the date named: «в пятницу в час ночи».
    NightOfDate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Unit {
    Second,
    Minute,
    Hour,
    Day,
    Week,
    Fortnight,
    Month,
    Quarter,
    Year,
}

/// A length of time: months and days follow the calendar, and seconds elapse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Span {
    pub months: i64,
    pub days: i64,
    pub seconds: i64,
}

impl Piece {
    pub(crate) fn slot(&self) -> Slot {
        match self {
            Self::Day(_) => Slot::Day,
            Self::Period(_) => Slot::Period,
            Self::Clock(_) => Slot::Clock,
            Self::Part(_) => Slot::Part,
            Self::Delay(_) => Slot::Delay,
            Self::Shift(_) => Slot::Shift,
            Self::Every(..) | Self::Repeats | Self::TimesPer(..) => Slot::Repeat,
            Self::Start(_) => Slot::Start,
            Self::Until(_) | Self::Lasting(_) | Self::Count(_) => Slot::End,
            Self::StartClock(_) | Self::UntilClock(_) => Slot::Hours,
            Self::Except(_) => Slot::Except,
            Self::And => Slot::Joint,
        }
    }

    pub(crate) fn weekday(weekday: Weekday) -> Self {
        Self::Day(Day::Weekday(weekday, Which::Coming(1)))
    }

    /// A repetition in seconds, minutes or hours.
    pub(crate) fn is_interval(&self) -> bool {
        matches!(self, Self::Every(_, Unit::Second | Unit::Minute | Unit::Hour))
    }

    /// A delay that settles the time of day too.
    pub(crate) fn is_elapsed_delay(&self) -> bool {
        matches!(self, Self::Delay(span) if span.seconds != 0)
    }

    pub(crate) fn is_past(&self) -> bool {
        match self {
            Self::Day(Day::Offset(n))
            | Self::Period(
                Period::Week(n)
                | Period::Weekend(n)
                | Period::Month(Month::Offset(n))
                | Period::Year(n),
            ) => *n < 0,
            Self::Delay(span) => span.months + span.days + span.seconds < 0,
            _ => matches!(self, Self::Day(Day::Weekday(_, Which::Previous))),
        }
    }
}

/// Whether any of `pieces` fills one of `slots`.
pub(crate) fn fills(pieces: &[Piece], slots: &[Slot]) -> bool {
    pieces.iter().any(|piece| slots.contains(&piece.slot()))
}

/// `old` with whatever `new` restates replaced.
pub(crate) fn overlay(old: &[Piece], new: &[Piece]) -> Vec<Piece> {
    let has = |slots: &[Slot]| fills(new, slots);
    let names_date = new.iter().any(|piece| {
        matches!(piece, Piece::Day(Day::Offset(_) | Day::Exact(_) | Day::Date(_, Some(_))))
    });
    let replaced = |piece: &Piece| match piece {
        Piece::Day(_) if has(&[Slot::Delay, Slot::Repeat]) => true,
        Piece::Day(day)
            if has(&[Slot::Period]) && !matches!(day, Day::Weekday(..) | Day::Date(..)) =>
        {
            true
        }
        Piece::Period(_) if names_date || has(&[Slot::Delay]) => true,
        Piece::Delay(_) if has(&[Slot::Day, Slot::Repeat]) => true,
        Piece::Delay(span) if span.seconds != 0 => true,
        Piece::Clock(_) | Piece::Part(_)
            if new.iter().any(|new| new.is_elapsed_delay() || new.is_interval()) =>
        {
            true
        }
        // "evening" settles "at 7", but takes the place of "at 9am".
        Piece::Clock(clock) if has(&[Slot::Part]) && !clock.is_open() => true,
        _ => piece.slot() != Slot::Joint && has(&[piece.slot()]),
    };
    old.iter().filter(|piece| !replaced(piece)).chain(new).copied().collect()
}

impl Clock {
    pub(crate) fn exactly(time: NaiveTime) -> Self {
        let half = if time.hour() < 12 { Part::Am } else { Part::Pm };
        let seconds = i64::from(time.num_seconds_from_midnight()) % HOUR;
        Self { hour: time.hour(), seconds, dial: Dial::In(half) }
    }

    /// It could be in either half of the day.
    pub(crate) fn is_open(self) -> bool {
        matches!(self.dial, Dial::Twelve | Dial::Daytime) && (1..=12).contains(&self.hour)
    }
}

impl Span {
    /// `thousandths` of `unit`; a fraction spills into the next smaller measure.
    pub(crate) fn of(thousandths: i64, unit: Unit) -> Self {
        let seconds = |each: i64| Self { seconds: thousandths * each / 1000, ..Self::default() };
        let days = |each: i64| {
            let total = thousandths * each;
            Self { months: 0, days: total / 1000, seconds: total % 1000 * DAY / 1000 }
        };
        let months = |each: i64| {
            let total = thousandths * each;
            Self { months: total / 1000, days: total % 1000 * 30 / 1000, seconds: 0 }
        };
        match unit {
            Unit::Second => seconds(1),
            Unit::Minute => seconds(MINUTE),
            Unit::Hour => seconds(HOUR),
            Unit::Day => days(1),
            Unit::Week => days(7),
            Unit::Fortnight => days(14),
            Unit::Month => months(1),
            Unit::Quarter => months(3),
            Unit::Year => months(12),
        }
    }

    pub(crate) fn days(days: i64) -> Self {
        Self { days, ..Self::default() }
    }

    pub(crate) fn months(months: i64) -> Self {
        Self { months, ..Self::default() }
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            months: self.months + other.months,
            days: self.days + other.days,
            seconds: self.seconds + other.seconds,
        }
    }

    pub(crate) fn negated(self) -> Self {
        Self { months: -self.months, days: -self.days, seconds: -self.seconds }
    }

    pub(crate) fn has_days(self) -> bool {
        self.months != 0 || self.days != 0
    }

    /// `date` moved by the months and days.
    pub(crate) fn added_to(self, date: NaiveDate) -> Option<NaiveDate> {
        let months = Months::new(self.months.unsigned_abs().try_into().ok()?);
        let days = Days::new(self.days.unsigned_abs());
        let date = if self.months < 0 {
            date.checked_sub_months(months)
        } else {
            date.checked_add_months(months)
        }?;
        if self.days < 0 { date.checked_sub_days(days) } else { date.checked_add_days(days) }
    }
}
