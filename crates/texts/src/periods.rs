//! Stretches of days and hours, in words.

use agenda::conflicts::Span;
use chrono::{Datelike, NaiveDate, TimeDelta, Weekday};
use when::{Days, Lead};

use super::Calendar;

const RUSSIAN_MONTHS: [&str; 12] = [
    "Январь",
    "Февраль",
    "Март",
    "Апрель",
    "Май",
    "Июнь",
    "Июль",
    "Август",
    "Сентябрь",
    "Октябрь",
    "Ноябрь",
    "Декабрь",
];

impl Calendar {
    /// "2–9 April", "28 July – 10 August".
    pub fn days(self, Days { first, last }: Days) -> String {
        match () {
            () if first == last => self.day_and_month(first),
            () if (first.year(), first.month()) == (last.year(), last.month()) => {
                format!("{}–{}", first.day(), self.day_and_month(last))
            }
            () => format!("{} – {}", self.day_and_month(first), self.day_and_month(last)),
        }
    }

    pub fn month_and_year(self, day: NaiveDate) -> String {
        let name = self.texts.pick(self.month(day.month()), RUSSIAN_MONTHS[day.month0() as usize]);
        format!("{name} {}", day.year())
    }

    pub fn short_weekdays(self, first: Weekday) -> [String; 7] {
        let mut day = first.pred();
        std::array::from_fn(|_| {
            day = day.succ();
            self.short_weekday(day).to_owned()
        })
    }

    /// "09:00–18:00", or the start alone of what has no length.
    pub fn clock_span(self, span: &Span) -> String {
        match span.is_empty() {
            true => self.time(span.start),
            false => format!("{}–{}", self.time(span.start), self.time(span.end)),
        }
    }

    /// "Friday, 15 January, 18:00–19:00", "Friday, 2 April – Friday, 9 April".
    pub fn long_span(self, span: &Span, is_all_day: bool) -> String {
        let days = self.span(span, is_all_day, Self::long_date);
        match is_all_day && Days::of(span, self.zone).count() == 1 {
            true => format!("{days}, {}", self.texts.all_day().to_lowercase()),
            false => days,
        }
    }

    /// "tomorrow, 18:00–19:00", "2–9 April".
    pub fn short_span(self, span: &Span, is_all_day: bool) -> String {
        match Days::of(span, self.zone) {
            days if is_all_day && days.count() > 1 => self.days(days),
            _ => self.span(span, is_all_day, Self::short_date),
        }
    }

    fn span(self, span: &Span, is_all_day: bool, date: fn(Self, NaiveDate) -> String) -> String {
        let Days { first, last } = Days::of(span, self.zone);
        match is_all_day {
            true if first == last => date(self, first),
            true => format!("{} – {}", date(self, first), date(self, last)),
            false if span.end - span.start < TimeDelta::days(1) => {
                format!("{}, {}", date(self, first), self.clock_span(span))
            }
            false => {
                let [start, end] = [span.start, span.end].map(|at| {
                    format!("{}, {}", date(self, self.zone.local(at).date()), self.time(at))
                });
                format!("{start} – {end}")
            }
        }
    }

    /// "a week before", «за 2 часа».
    pub fn lead(self, lead: Lead) -> String {
        let t = self.texts;
        let before = |length: String| t.pick(format!("{length} before"), format!("за {length}"));
        let (words, time) = match lead {
            Lead::Minutes(minutes) => (before(self.length_in_minutes(minutes.into())), None),
            Lead::Days(0, time) => (t.pick("on the day", "в сам день").to_owned(), time),
            Lead::Days(days, time) => (before(self.length_in_days(days.into())), time),
        };
        time.map_or(words.clone(), |time| {
            format!("{words} {} {}", t.pick("at", "в"), time.format("%H:%M"))
        })
    }
}
