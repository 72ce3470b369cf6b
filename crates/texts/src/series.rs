//! The rule of a series, in words.

use chrono::{NaiveTime, TimeDelta, Weekday};
use when::{Days, End, MonthDay, Rule, Series, Zone};

use super::Calendar;

/// A unit of time: its English name, Russian "every" for one of it, and its Russian forms after 1, 2 and 5.
struct Unit(&'static str, &'static str, [&'static str; 3]);

const SECOND: Unit = Unit("second", "каждую", ["секунду", "секунды", "секунд"]);
const MINUTE: Unit = Unit("minute", "каждую", ["минуту", "минуты", "минут"]);
const HOUR: Unit = Unit("hour", "каждый", ["час", "часа", "часов"]);
const DAY: Unit = Unit("day", "каждый", ["день", "дня", "дней"]);
const WEEK: Unit = Unit("week", "каждую", ["неделю", "недели", "недель"]);
const MONTH: Unit = Unit("month", "каждый", ["месяц", "месяца", "месяцев"]);
const YEAR: Unit = Unit("year", "каждый", ["год", "года", "лет"]);

/// Each after «по» and after «в», with the ending of an ordinal and the form of "last" that agree with it.
const RUSSIAN_WEEKDAYS: [(&str, &str, &str, &str); 7] = [
    ("понедельникам", "понедельник", "й", "последний"),
    ("вторникам", "вторник", "й", "последний"),
    ("средам", "среду", "ю", "последнюю"),
    ("четвергам", "четверг", "й", "последний"),
    ("пятницам", "пятницу", "ю", "последнюю"),
    ("субботам", "субботу", "ю", "последнюю"),
    ("воскресеньям", "воскресенье", "е", "последнее"),
];
const WORKDAYS: [Weekday; 5] =
    [Weekday::Mon, Weekday::Tue, Weekday::Wed, Weekday::Thu, Weekday::Fri];

impl Calendar {
    pub fn series(self, series: &Series) -> String {
        self.timed_series(series) + &self.exceptions(series)
    }

    /// For one of whole days.
    pub fn series_of_days(self, series: &Series) -> String {
        let last = series.extent().map(|(_, last)| self.day_and_month(last.date_naive()));
        let end = last.map(|last| format!(", {} {last}", self.texts.pick("through", "по")));
        self.rule(series.rule()) + &end.unwrap_or_default() + &self.exceptions(series)
    }

    /// Those from today on.
    fn exceptions(self, series: &Series) -> String {
        const MAX_NAMED: usize = 6;
        let coming = series
            .skipped()
            .iter()
            .filter(|stretch| stretch.end > self.today.and_time(NaiveTime::MIN));
        let named = coming.take(MAX_NAMED).map(|stretch| {
            let days =
                self.days(Days::of(&(stretch.start.and_utc()..stretch.end.and_utc()), Zone::UTC));
            match stretch.end - stretch.start <= TimeDelta::seconds(1) {
                true => format!("{days}, {}", stretch.start.format("%H:%M")),
                false => days,
            }
        });
        match self.and(named) {
            none if none.is_empty() => none,
            named => format!("; {} {named}", self.texts.pick("except", "кроме")),
        }
    }

    pub(super) fn length_in_minutes(self, minutes: u32) -> String {
        if minutes > 0 && minutes.is_multiple_of(60) {
            self.length(minutes / 60, HOUR)
        } else {
            self.length(minutes, MINUTE)
        }
    }

    pub(super) fn length_in_days(self, days: u32) -> String {
        if days.is_multiple_of(7) { self.length(days / 7, WEEK) } else { self.length(days, DAY) }
    }

    /// In Russian, as it follows «за».
    fn length(self, count: u32, Unit(english, _, forms): Unit) -> String {
        match count {
            1 => self.texts.pick(format!("1 {english}"), forms[0].to_owned()),
            _ => self.texts.pick(
                format!("{count} {english}s"),
                format!("{count} {}", russian_form(count, forms)),
            ),
        }
    }

    fn timed_series(self, series: &Series) -> String {
        let t = self.texts;
        let mut words = self.rule(series.rule());
        if !series.times().is_empty() {
            let times =
                self.and(series.times().iter().map(|time| time.format("%H:%M").to_string()));
            words += &format!(" {} {times}", t.pick("at", "в"));
        }
        if series.follows_wall_clock() && series.zone() != self.zone {
            words += &format!(" ({})", series.zone());
        }
        if let Some((count, last)) = series.extent() {
            let (times, last) = (russian_form(count, ["раз", "раза", "раз"]), self.long(last));
            return t.pick(
                format!("{words}, {count} in all, the last on {last}"),
                format!("{words}, всего {count} {times}, последний — {last}"),
            );
        }
        let until = t.pick("through", "по");
        match series.end() {
            End::Never | End::Count(_) => words,
            End::Until(day) => format!("{words}, {until} {}", self.day_and_month(day)),
            End::UntilTime(last) => format!(
                "{words}, {until} {}, {}",
                self.day_and_month(last.date()),
                last.format("%H:%M")
            ),
        }
    }

    fn rule(self, rule: &Rule) -> String {
        let t = self.texts;
        match rule {
            Rule::Interval { seconds, .. } if seconds % 3600 == 0 => {
                self.every(seconds / 3600, HOUR)
            }
            Rule::Interval { seconds, .. } if seconds % 60 == 0 => self.every(seconds / 60, MINUTE),
            Rule::Interval { seconds, .. } => self.every(*seconds, SECOND),
            Rule::Daily { every } => self.every(*every, DAY),
            Rule::Weekly { every: 1, days } if days.len() == 7 => self.every(1, DAY),
            Rule::Weekly { every: 1, days } if *days == WORKDAYS => {
                t.pick("every weekday", "по будням").to_owned()
            }
            Rule::Weekly { every, days } => {
                let name = |day: &Weekday| t.pick(self.weekday(*day), russian(*day).0).to_owned();
                let days = self.and(days.iter().map(name));
                match every {
                    1 => format!("{} {days}", t.pick("every", "по")),
                    _ => format!("{} {} {days}", self.every(*every, WEEK), t.pick("on", "по")),
                }
            }
            Rule::Monthly { every, days } => {
                format!(
                    "{} {}",
                    self.every(*every, MONTH),
                    self.and(days.iter().map(|day| self.month_day(*day)))
                )
            }
            Rule::Yearly { every, month, day } => {
                let (every, month) = (self.every(*every, YEAR), self.month(*month));
                match day {
                    MonthDay::Day(day) => format!("{every}{} {day} {month}", t.pick(" on", "")),
                    _ => format!("{every} {}{} {month}", self.month_day(*day), t.pick(" of", "")),
                }
            }
        }
    }

    fn every(self, count: u32, Unit(english, each, forms): Unit) -> String {
        match count {
            1 => self.texts.pick(format!("every {english}"), format!("{each} {}", forms[0])),
            _ => self.texts.pick(
                format!("every {count} {english}s"),
                format!("раз в {count} {}", russian_form(count, forms)),
            ),
        }
    }

    fn month_day(self, day: MonthDay) -> String {
        let t = self.texts;
        match day {
            MonthDay::Day(day @ 29..) => t.pick(
                format!("on the {} (or a shorter month's last day)", ordinal(day)),
                format!("{day}-го числа (в коротком месяце — в последний день)"),
            ),
            MonthDay::Day(day) => {
                t.pick(format!("on the {}", ordinal(day)), format!("{day}-го числа"))
            }
            MonthDay::Nth(nth, day) => {
                let (_, name, ending, _) = russian(day);
                let preposition = if nth == 2 { "во" } else { "в" };
                t.pick(
                    format!("on the {} {}", ordinal(nth), self.weekday(day)),
                    format!("{preposition} {nth}-{ending} {name}"),
                )
            }
            MonthDay::LastWeekday(day) => {
                let (_, name, _, last) = russian(day);
                t.pick(format!("on the last {}", self.weekday(day)), format!("в {last} {name}"))
            }
            MonthDay::Last => t.pick("on the last day", "в последний день").to_owned(),
            MonthDay::FirstWorkday => {
                t.pick("on the first working day", "в первый рабочий день").to_owned()
            }
            MonthDay::LastWorkday => {
                t.pick("on the last working day", "в последний рабочий день").to_owned()
            }
        }
    }

    fn and(self, parts: impl Iterator<Item = String>) -> String {
        let mut parts: Vec<_> = parts.collect();
        let last = parts.pop().unwrap_or_default();
        if parts.is_empty() {
            last
        } else {
            format!("{} {} {last}", parts.join(", "), self.texts.pick("and", "и"))
        }
    }
}

fn russian(day: Weekday) -> (&'static str, &'static str, &'static str, &'static str) {
    RUSSIAN_WEEKDAYS[day.num_days_from_monday() as usize]
}

fn russian_form(count: u32, [one, few, many]: [&'static str; 3]) -> &'static str {
    match (count % 100, count % 10) {
        (11..=14, _) => many,
        (_, 1) => one,
        (_, 2..=4) => few,
        _ => many,
    }
}

fn ordinal(number: u32) -> String {
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}

#[cfg(test)]
mod tests {
    use config::Language;
    use when::{Moment, Reading, Schedule};

    use super::{super::Texts, *};

    #[test]
    fn rules_are_put_into_both_languages() {
        let moment = Moment { now: "2027-01-13T10:00:00Z".parse().unwrap(), zone: Zone::UTC };
        let cases = [
            ("every 90 minutes", "every 90 minutes", "раз в 90 минут"),
            ("every 21 days at 8am", "every 21 days at 08:00", "раз в 21 день в 08:00"),
            ("every weekday at 7am", "every weekday at 07:00", "по будням в 07:00"),
            (
                "every tuesday and friday at 6pm 4 times",
                "every Tuesday and Friday at 18:00, 4 in all, the last on Tuesday, 26 January, 18:00",
                "по вторникам и пятницам в 18:00, всего 4 раза, последний — вторник, 26 января, 18:00",
            ),
            (
                "on the second wednesday of every month",
                "every month on the 2nd Wednesday at 09:00",
                "каждый месяц во 2-ю среду в 09:00",
            ),
            (
                "every year on june 12",
                "every year on 12 June at 09:00",
                "каждый год 12 июня в 09:00",
            ),
            (
                "daily at 9pm until march 3 2031",
                "every day at 21:00, through 3 March 2031",
                "каждый день в 21:00, по 3 марта 2031",
            ),
        ];
        for (phrase, english, russian) in cases {
            let Some(Reading::Request(request)) = when::read_time(phrase, moment) else {
                panic!("{phrase}")
            };
            let [Schedule::Series(series)] = request.schedules.as_slice() else {
                panic!("{phrase}")
            };
            let words = |language| {
                Calendar { texts: Texts(language), zone: Zone::UTC, today: moment.now.date_naive() }
                    .series(series)
            };
            assert_eq!([words(Language::English), words(Language::Russian)], [english, russian]);
        }
    }
}
