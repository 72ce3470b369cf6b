//! Turns the pieces of a repeating phrase into series.

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Weekday};

use super::{Resolved, Unsure, days::date, shift, times};
use crate::{
    Doubt, End, Moment, MonthDay, Rule, Schedule, Series,
    spec::{Clock, DAY, Day, HOUR, MINUTE, Month, Period, Piece, Slot, Span, Unit, Which, fills},
};

/// Anything more frequent is a flood.
const MIN_INTERVAL: i64 = MINUTE;
/// The waking hours over which "three times a day" is spread.
const WAKING: (i64, i64) = (9 * HOUR, 21 * HOUR);

/// The pieces by role.
#[derive(Default)]
struct Outline {
    every: Option<(u32, Unit)>,
    per: Option<(u32, Unit)>,
    weekdays: Vec<Weekday>,
    except: Vec<Weekday>,
    dates: Vec<(MonthDay, Option<Month>)>,
    /// The one day named, as in "tomorrow every hour".
    day: Option<NaiveDate>,
    start: Option<NaiveDate>,
    until: Option<NaiveDate>,
    hours: (Option<Clock>, Option<Clock>),
    lasting: Option<Span>,
    count: Option<u32>,
}

pub(super) fn resolve(pieces: &[Piece], moment: Moment) -> Resolved {
    let outline = Outline::of(pieces, moment.today())?;
    let (doubt, mut answers) = match outline.every {
        Some((count, unit @ (Unit::Second | Unit::Minute | Unit::Hour))) => (
            None,
            outline.intervals(Span::of(i64::from(count) * 1000, unit).seconds, pieces, moment)?,
        ),
        _ => outline.on_calendar(pieces, moment)?,
    };
    match (doubt, answers.len()) {
        (_, 0) => Err(Doubt::Impossible.into()),
        (None, 1) => Ok(answers.swap_remove(0)),
        (doubt, _) => Err(Unsure::among(doubt.unwrap_or(Doubt::AmOrPm), answers)),
    }
}

impl Outline {
    fn of(pieces: &[Piece], today: NaiveDate) -> Result<Self, Unsure> {
        let on = |day| date(day, today).ok_or(Doubt::Impossible);
        let mut outline = Self::default();
        for piece in pieces {
            match *piece {
                Piece::Every(0, _) => return Err(Doubt::Impossible.into()),
                Piece::Every(count, unit) => {
                    let every = match unit {
                        Unit::Fortnight => (count.saturating_mul(2), Unit::Week),
                        Unit::Quarter => (count.saturating_mul(3), Unit::Month),
                        _ => (count, unit),
                    };
                    // "every day every 2 hours": the finer one is the rule.
                    outline.every = match outline.every {
                        Some(old) if every == (1, Unit::Day) => Some(old),
                        Some(old) if old != every && old != (1, Unit::Day) => {
                            return Err(Unsure::misfit());
                        }
                        _ => Some(every),
                    };
                }
                Piece::TimesPer(times, unit) => outline.per = Some((times, unit)),
                Piece::Day(Day::Weekday(weekday, _)) => outline.weekdays.push(weekday),
                Piece::Day(Day::Date(MonthDay::Day(0 | 32..), _)) => {
                    return Err(Doubt::Impossible.into());
                }
                Piece::Day(Day::Date(day, month)) => outline.dates.push((day, month)),
                Piece::Day(day) => outline.day = Some(on(day)?),
                Piece::Delay(span) if span.seconds == 0 => {
                    outline.start = Some(on(Day::After(span))?)
                }
                Piece::Delay(_) | Piece::Period(Period::Year(1..)) => return Err(Unsure::misfit()),
                Piece::Period(Period::Week(weeks)) => outline.bound(
                    [Weekday::Mon, Weekday::Sun].map(|day| Day::Weekday(day, Which::OfWeek(weeks))),
                    today,
                ),
                Piece::Period(Period::Weekend(_)) => {
                    outline.weekdays.extend([Weekday::Sat, Weekday::Sun])
                }
                Piece::Period(Period::Month(month)) => {
                    let last = on(Day::Date(MonthDay::Last, Some(month)))?;
                    (outline.start, outline.until) = (last.with_day(1), Some(last));
                }
                Piece::Period(Period::Year(_)) => {
                    outline.until = NaiveDate::from_ymd_opt(today.year(), 12, 31)
                }
                Piece::Start(day) => outline.start = Some(on(day)?),
                // "from Monday until Friday" ends on the Friday after that Monday.
                Piece::Until(
                    day @ (Day::Weekday(_, Which::Coming(_))
                    | Day::Date(_, None | Some(Month::Named(_, None)))),
                ) => {
                    outline.until = Some(
                        date(day, outline.start.unwrap_or(today).max(today))
                            .ok_or(Doubt::Impossible)?,
                    );
                }
                Piece::Until(day) => outline.until = Some(on(day)?),
                Piece::StartClock(clock) => outline.hours.0 = Some(clock),
                Piece::UntilClock(clock) => outline.hours.1 = Some(clock),
                // "for 3 days, then for 4 days"
                Piece::Lasting(span) if outline.lasting.is_some_and(|other| other != span) => {
                    return Err(Unsure::misfit());
                }
                Piece::Lasting(span) => outline.lasting = Some(span),
                Piece::Count(count) => outline.count = Some(count),
                Piece::Except(weekday) => outline.except.push(weekday),
                Piece::Clock(_)
                | Piece::Part(_)
                | Piece::Shift(_)
                | Piece::Repeats
                | Piece::And => {}
            }
        }
        if outline.until.or(outline.day).is_some_and(|last| last < today) {
            return Err(Doubt::Past.into());
        }
        Ok(outline)
    }

    fn bound(&mut self, [first, last]: [Day; 2], today: NaiveDate) {
        (self.start, self.until) = (date(first, today), date(last, today));
    }

    /// The weekdays named, less the exceptions; all the others if there are only exceptions.
    fn days_of_week(&self) -> Vec<Weekday> {
        let all_but = self.weekdays.is_empty() && !self.except.is_empty();
        let week = (0..7).filter_map(|index| Weekday::try_from(index).ok());
        week.filter(|day| (all_but || self.weekdays.contains(day)) && !self.except.contains(day))
            .collect()
    }

    /// The rules, and the day that they count from when it isn't their first match.
    fn rules(&self, today: NaiveDate) -> Option<(Vec<Rule>, Option<NaiveDate>)> {
        let days = self.days_of_week();
        let origin = self.start.or(self.day).unwrap_or(today);
        let yearly = |every| {
            let rule = |(day, month): &(MonthDay, Option<Month>)| match month {
                Some(Month::Named(month, _)) => {
                    date(Day::Date(*day, Some(Month::Named(*month, None))), today)
                        .map(|_| Rule::Yearly { every, month: *month, day: *day })
                }
                _ => None,
            };
            self.dates.iter().map(rule).collect::<Option<Vec<_>>>()
        };
        let monthly = |every| {
            vec![Rule::Monthly { every, days: self.dates.iter().map(|(day, _)| *day).collect() }]
        };
        let first_date = self
            .dates
            .first()
            .filter(|(_, month)| month.is_some())
            .and_then(|(day, month)| date(Day::Date(*day, *month), today));
        // February 29 with no year falls on the 28th until a leap year comes.
        let first_year =
            first_date.filter(|_| matches!(self.dates[0].1, Some(Month::Named(_, Some(_)))));
        Some(match (self.every, days.is_empty(), self.dates.is_empty()) {
            (_, true, _) if !self.weekdays.is_empty() => return None,
            (None | Some((1, Unit::Day)), false, true) => {
                (vec![Rule::Weekly { every: 1, days }], None)
            }
            (Some((every, Unit::Week)), false, _) => {
                (vec![Rule::Weekly { every, days }], first_date)
            }
            (_, false, _) => return None,
            (None, _, true) => (vec![Rule::Daily { every: 1 }], None),
            (None, _, false) => (if first_date.is_some() { yearly(1)? } else { monthly(1) }, None),
            (Some((every, Unit::Month)), _, false) => (monthly(every), first_date),
            (Some((every, Unit::Year)), _, false) => (yearly(every)?, first_year),
            (_, _, false) => return None,
            (Some((every, Unit::Week)), ..) => {
                (vec![Rule::Weekly { every, days: vec![origin.weekday()] }], None)
            }
            (Some((every, Unit::Month)), ..) => {
                (vec![Rule::Monthly { every, days: vec![MonthDay::Day(origin.day())] }], None)
            }
            (Some((every, Unit::Year)), ..) => (
                vec![Rule::Yearly {
                    every,
                    month: origin.month(),
                    day: MonthDay::Day(origin.day()),
                }],
                None,
            ),
            (Some((every, _)), ..) => (vec![Rule::Daily { every }], None),
        })
    }

    fn on_calendar(
        &self,
        pieces: &[Piece],
        moment: Moment,
    ) -> Result<(Option<Doubt>, Vec<Vec<Schedule>>), Unsure> {
        let (rules, first_date) = self.rules(moment.today()).ok_or_else(Unsure::misfit)?;
        let shift = shift(pieces);
        if shift.has_days() || self.hours.1.is_some() {
            return Err(Unsure::misfit());
        }
        let stated: Vec<_> = pieces.iter().copied().chain(self.hours.0.map(Piece::Clock)).collect();
        let mut times = times::choices(&stated)?;
        times.choices.truncate(if times.prefers_first { 1 } else { usize::MAX });
        let mut doubt = None;
        match self.per {
            Some((count @ 2..=24, Unit::Day)) if times.choices[0].len() != count as usize => {
                let step = (WAKING.1 - WAKING.0) / i64::from(count - 1) / MINUTE * MINUTE;
                times.choices = [0, HOUR]
                    .map(|early| {
                        (0..count.into()).map(|n: i64| WAKING.0 - early + n * step).collect()
                    })
                    .to_vec();
                doubt = Some(Doubt::NoTime);
            }
            Some((count, unit))
                if unit != Unit::Day
                    && self.weekdays.len() + self.dates.len() != count as usize =>
            {
                return Err(Doubt::WhichDay.into());
            }
            _ => {}
        }
        let start = self.start.or(self.day).or(first_date);
        let answer = |times: &Vec<i64>| {
            let times: Vec<_> = times.iter().map(|time| time + shift.seconds).collect();
            rules
                .iter()
                .map(|rule| self.series(rule.clone(), &times, start, moment))
                .collect::<Option<Vec<_>>>()
        };
        Ok((doubt, times.choices.iter().filter_map(answer).collect()))
    }

    fn series(
        &self,
        mut rule: Rule,
        times: &[i64],
        start: Option<NaiveDate>,
        moment: Moment,
    ) -> Option<Schedule> {
        // A time shifted into the day before would need other days.
        if !matches!(rule, Rule::Daily { .. }) && times.iter().any(|time| *time < 0) {
            return None;
        }
        // Friday's midnight is the start of Saturday.
        if let Rule::Weekly { days, .. } = &mut rule
            && times.iter().all(|time| *time >= DAY)
        {
            days.iter_mut().for_each(|day| *day = day.succ());
            days.sort_by_key(Weekday::num_days_from_monday);
        }
        let times: Vec<_> =
            times.iter().map(|time| NaiveTime::MIN + TimeDelta::seconds(*time)).collect();
        let soon = moment.local().checked_add_signed(TimeDelta::seconds(1))?;
        let mut from = start.map_or(soon, |day| day.and_time(NaiveTime::MIN));
        // A rule that took its day from today, or began earlier, keeps that rhythm.
        let counts_from_today = self.weekdays.is_empty()
            && self.dates.is_empty()
            && !matches!(rule, Rule::Daily { .. });
        if start.is_none() && counts_from_today && self.except.is_empty() {
            from = moment.today().and_time(NaiveTime::MIN);
        }
        let endless =
            |from| Series::new(moment.zone, rule.clone(), times.clone(), from, End::Never);
        let first = moment.zone.local(Schedule::Series(endless(from)?).next_after(moment.now)?);
        moment.at(first.date(), 0)?;
        // A skipped hour shows late on the clock, and must not hide its own occurrence.
        let from = (first - TimeDelta::hours(1))
            .max(soon)
            .max(first.date().and_time(NaiveTime::MIN))
            .min(first);
        let end = match self.lasting.filter(|_| self.count.is_none() && self.until.is_none()) {
            // A course that begins with the day's second dose runs into one more day.
            Some(span) if times.iter().any(|time| *time < first.time()) && span.has_days() => {
                let over = span.added_to(first.date())?.and_time(first.time());
                let whole = Schedule::Series(endless(from)?);
                let doses = whole.after(moment.now).take_while(|at| moment.zone.local(*at) < over);
                let count = doses.take(Series::MAX_COUNT as usize + 1).count();
                counted(count.try_into().ok()?).or(self.end(first))?
            }
            _ => self.end(first)?,
        };
        Series::new(moment.zone, rule, times, from, end).map(Schedule::Series)
    }

    fn end(&self, first: NaiveDateTime) -> Option<End> {
        Some(match (self.count, self.until, self.lasting) {
            (Some(count), ..) => End::Count(count),
            (_, Some(day), _) => End::Until(day),
            (.., Some(span)) => End::Until(span.added_to(first.date())?.pred_opt()?),
            _ => End::Never,
        })
    }

    fn intervals(
        &self,
        step: i64,
        pieces: &[Piece],
        moment: Moment,
    ) -> Result<Vec<Vec<Schedule>>, Unsure> {
        let seconds =
            u32::try_from(step).ok().filter(|_| step >= MIN_INTERVAL).ok_or(Doubt::Impossible)?;
        let clock = pieces
            .iter()
            .find_map(|piece| if let Piece::Clock(clock) = piece { Some(*clock) } else { None });
        let days = self.days_of_week();
        if !self.dates.is_empty() || fills(pieces, &[Slot::Shift, Slot::Part]) {
            return Err(Unsure::misfit());
        }
        let today = moment.today();
        let opening = self.hours.0.or(clock);
        if let (Some(open), Some(close)) = (opening, self.hours.1) {
            let rule = if days.is_empty() {
                Rule::Daily { every: 1 }
            } else {
                Rule::Weekly { every: 1, days }
            };
            let bounded = Self {
                until: self.until.or(self.day),
                lasting: self.lasting,
                count: self.count,
                weekdays: self.weekdays.clone(),
                except: self.except.clone(),
                ..Self::default()
            };
            let times = window(open, close)
                .map(|(open, close)| (open..=close).step_by(seconds as usize).collect::<Vec<_>>());
            let series = times
                .and_then(|times| bounded.series(rule, &times, self.start.or(self.day), moment));
            return Ok(series.map(|series| vec![series]).into_iter().collect());
        }
        let day = self.start.or(self.day).filter(|day| *day != today);
        if !days.is_empty() || (day.is_some() && opening.is_none()) {
            return Err(Doubt::NoTime.into());
        }
        let next = |time| {
            (0..=1)
                .filter_map(|days| moment.at(today, time + days * DAY))
                .find(|at| *at > moment.now)
        };
        let mut firsts: Vec<_> = match opening {
            Some(clock) => times::readings(clock, None)
                .into_iter()
                .filter_map(|time| day.map_or_else(|| next(time), |day| moment.at(day, time)))
                .collect(),
            None => moment
                .moved(moment.now, Span { seconds: step, ..Span::default() })
                .into_iter()
                .collect(),
        };
        firsts.truncate(
            if opening.is_some_and(|clock| {
                times::choices(&[Piece::Clock(clock)]).is_ok_and(|times| times.prefers_first)
            }) {
                1
            } else {
                2
            },
        );
        let series = |first| {
            let began = if opening.is_some() { first } else { moment.now };
            let end = match (self.hours.1, self.lasting) {
                (Some(close), _) => {
                    let last_day = self.until.or(day);
                    let ends = times::readings(close, None).into_iter().filter_map(|time| {
                        last_day.map_or_else(|| next(time), |day| moment.at(day, time))
                    });
                    End::UntilTime(moment.zone.local(ends.min()?))
                }
                (_, Some(span)) => {
                    let over = moment.zone.local(moment.moved(began, span)?);
                    // A course has as many doses wherever it begins, and whatever the clocks do.
                    let doses = (over - moment.zone.local(began)).num_seconds() / step;
                    counted(doses).filter(|_| span.has_days()).unwrap_or(End::UntilTime(over))
                }
                _ => self
                    .day
                    .filter(|_| self.count.is_none() && self.until.is_none())
                    .map(End::Until)
                    .or(self.end(moment.local()))?,
            };
            Series::new(
                moment.zone,
                Rule::Interval { seconds, first },
                Vec::new(),
                moment.local(),
                end,
            )
        };
        Ok(firsts
            .into_iter()
            .filter_map(series)
            .map(|series| vec![Schedule::Series(series)])
            .collect())
    }
}

fn counted(count: i64) -> Option<End> {
    u32::try_from(count)
        .ok()
        .filter(|count| (1..=Series::MAX_COUNT).contains(count))
        .map(End::Count)
}

/// The likeliest hours for "from 9 to 5": it opens by day, and closes after it opens.
fn window(open: Clock, close: Clock) -> Option<(i64, i64)> {
    let opens = times::readings(open, None);
    let open = *opens.iter().find(|time| **time >= 6 * HOUR).or(opens.first())?;
    let closes = times::readings(close, None);
    let close = closes.into_iter().map(|time| if time > open { time } else { time + DAY }).min()?;
    Some((open, close))
}
