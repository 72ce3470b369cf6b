//! Dates and times in the reader's language and zone. Months are always words, so no date can be misread.

use agenda::{items::Due, occurrences::Happened};
use chrono::{DateTime, Datelike, NaiveDate, Utc, Weekday};
use when::{Schedule, Zone};

use super::Texts;

const MONTHS: [(&str, &str); 12] = [
    ("January", "января"),
    ("February", "февраля"),
    ("March", "марта"),
    ("April", "апреля"),
    ("May", "мая"),
    ("June", "июня"),
    ("July", "июля"),
    ("August", "августа"),
    ("September", "сентября"),
    ("October", "октября"),
    ("November", "ноября"),
    ("December", "декабря"),
];
const WEEKDAYS: [(&str, &str, &str); 7] = [
    ("Monday", "понедельник", "пн"),
    ("Tuesday", "вторник", "вт"),
    ("Wednesday", "среда", "ср"),
    ("Thursday", "четверг", "чт"),
    ("Friday", "пятница", "пт"),
    ("Saturday", "суббота", "сб"),
    ("Sunday", "воскресенье", "вс"),
];

#[derive(Clone, Copy)]
pub struct Calendar {
    pub texts: Texts,
    pub zone: Zone,
    pub today: NaiveDate,
}

impl Calendar {
    pub fn time(self, instant: DateTime<Utc>) -> String {
        self.zone.local(instant).format("%H:%M").to_string()
    }

    /// "Friday, 15 January, 18:00".
    pub fn long(self, instant: DateTime<Utc>) -> String {
        format!("{}, {}", self.long_date(self.zone.local(instant).date()), self.time(instant))
    }

    pub fn long_date(self, date: NaiveDate) -> String {
        format!("{}, {}", self.weekday(date.weekday()), self.day_and_month(date))
    }

    /// "15 January".
    pub fn day_of(self, instant: DateTime<Utc>) -> String {
        self.day_and_month(self.zone.local(instant).date())
    }

    pub fn long_due(self, due: Due) -> String {
        due.instant()
            .map_or_else(|| self.long_date(due.date(self.zone)), |instant| self.long(instant))
    }

    /// "15 January 2027, 18:00", for words that are stored.
    pub fn dated(self, instant: DateTime<Utc>) -> String {
        let date = self.zone.local(instant).date();
        format!(
            "{} {} {}, {}",
            date.day(),
            self.month(date.month()),
            date.year(),
            self.time(instant)
        )
    }

    /// "tomorrow, 18:00" or "Fri, 15 January, 18:00".
    pub fn short(self, instant: DateTime<Utc>) -> String {
        format!("{}, {}", self.short_date(self.zone.local(instant).date()), self.time(instant))
    }

    pub fn short_due(self, due: Due) -> String {
        due.instant()
            .map_or_else(|| self.short_date(due.date(self.zone)), |instant| self.short(instant))
    }

    /// To the second, and with its day unless that is the day of `beside`.
    pub fn exact(self, instant: DateTime<Utc>, beside: DateTime<Utc>) -> String {
        let local = self.zone.local(instant);
        let time = local.format("%H:%M:%S");
        match local.date() == self.zone.local(beside).date() {
            true => time.to_string(),
            false => format!("{}, {time}", self.day_and_month(local.date())),
        }
    }

    /// One ready answer to a question, short enough for a button.
    pub fn option(self, schedules: &[Schedule], now: DateTime<Utc>) -> String {
        let label = |schedule: &Schedule| {
            let mark = match schedule {
                Schedule::Series(series) => series
                    .extent()
                    .map_or("🔁 ".to_owned(), |(count, _)| format!("🔁 ×{count}, ")),
                Schedule::Once(_) => String::new(),
            };
            Some(format!("{mark}{}", self.short(schedule.next_after(now)?)))
        };
        schedules.iter().filter_map(label).collect::<Vec<_>>().join("; ")
    }

    pub fn happened(self, what: Happened) -> String {
        match what {
            Happened::Missed { .. } => self.texts.found_late(),
            Happened::Nagged => self.texts.nagged(),
            Happened::SnoozedUntil(until) => self.texts.snoozed_until(self.long(until)),
            Happened::Skipped => self.texts.you_skipped(),
            Happened::Done => self.texts.you_finished(),
        }
    }

    pub(super) fn short_weekday(self, day: Weekday) -> &'static str {
        let (english, _, russian) = WEEKDAYS[day.num_days_from_monday() as usize];
        self.texts.pick(&english[..3], russian)
    }

    pub fn short_date(self, date: NaiveDate) -> String {
        match (date - self.today).num_days() {
            -1 => self.texts.pick("yesterday", "вчера").to_owned(),
            0 => self.texts.pick("today", "сегодня").to_owned(),
            1 => self.texts.pick("tomorrow", "завтра").to_owned(),
            _ => {
                format!("{}, {}", self.short_weekday(date.weekday()), self.day_and_month(date))
            }
        }
    }

    pub fn day_and_month(self, date: NaiveDate) -> String {
        let year = if date.year() == self.today.year() {
            String::new()
        } else {
            format!(" {}", date.year())
        };
        format!("{} {}{year}", date.day(), self.month(date.month()))
    }

    /// In Russian, the form that follows a day's number.
    pub(super) fn month(self, number: u32) -> &'static str {
        let (english, russian) = MONTHS[(number as usize + 11) % 12];
        self.texts.pick(english, russian)
    }

    pub(super) fn weekday(self, day: Weekday) -> &'static str {
        let (english, russian, _) = WEEKDAYS[day.num_days_from_monday() as usize];
        self.texts.pick(english, russian)
    }
}
