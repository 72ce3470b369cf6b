//! Stored schedules as pieces again, so that a correction can be laid over them.

use chrono::{DateTime, Datelike, NaiveDate, NaiveTime, TimeDelta, Timelike, Utc};

use crate::{
    End, Moment, Rule, Schedule, Series,
    resolve::{date, readings, resolve},
    spec::{Clock, DAY, Day, HOUR, Month, Piece, Slot, Span, Unit, fills, overlay},
};

/// One series, or the one-off times of one day.
#[derive(Clone)]
pub(super) struct Known {
    pub schedules: Vec<Schedule>,
    /// For a series, in its home zone.
    pub moment: Moment,
    day: Option<NaiveDate>,
    /// All but the times of day.
    frame: Vec<Piece>,
    times: Vec<NaiveTime>,
}

impl Known {
    /// What is still to come, soonest first, or else what came last. `by_day` joins the times of a day.
    pub(super) fn all(old: &[Schedule], moment: Moment, by_day: bool) -> Vec<Self> {
        let next =
            |schedule: &&Schedule| -> Option<DateTime<Utc>> { schedule.next_after(moment.now) };
        let mut live: Vec<_> = old.iter().filter(|one| next(one).is_some()).collect();
        live.sort_by_key(next);
        if live.is_empty() {
            live.extend(old.last());
        }
        let mut all: Vec<Self> = Vec::new();
        for one in live.into_iter().map(|schedule| Self::of(schedule, moment)) {
            match all.iter_mut().find(|other| by_day && one.day.is_some() && other.day == one.day) {
                Some(same_day) => {
                    same_day.schedules.extend(one.schedules);
                    same_day.times.extend(one.times);
                }
                None => all.push(one),
            }
        }
        all
    }

    fn of(schedule: &Schedule, moment: Moment) -> Self {
        let schedules = vec![schedule.clone()];
        match schedule {
            Schedule::Once(at) => {
                let local = moment.zone.local(*at);
                let day = local.date().max(moment.today());
                let times = vec![local.time().with_second(0).unwrap_or(local.time())];
                let frame = vec![Piece::Day(Day::Exact(day))];
                Self { schedules, moment, day: Some(day), frame, times }
            }
            Schedule::Series(series) => {
                let zone = if series.follows_wall_clock() { series.zone() } else { moment.zone };
                let whole = Schedule::Series(series.without_skips());
                let (frame, times) =
                    (series_pieces(series, &whole, moment), series.times().to_vec());
                Self { schedules, moment: Moment { zone, ..moment }, day: None, frame, times }
            }
        }
    }

    pub(super) fn pieces(&self) -> Vec<Piece> {
        self.frame.iter().copied().chain(clocks(self.times.iter().copied()).skip(1)).collect()
    }

    /// Whether this is what «не в 18» or "not on Monday" speaks of.
    pub(super) fn is_named_by(&self, denied: &[Piece]) -> bool {
        let has_day = |piece: &Piece| match (*piece, self.day) {
            (Piece::Day(Day::Weekday(weekday, _)), Some(own)) => own.weekday() == weekday,
            (Piece::Day(day), Some(own)) => date(day, self.moment.today()) == Some(own),
            _ => self.frame.contains(piece),
        };
        denied.iter().filter(|piece| piece.slot() == Slot::Day).all(has_day)
            && (!fills(denied, &[Slot::Clock])
                || self.nearest(denied).is_some_and(|(distance, _)| distance == 0))
    }

    /// Its time of day that lies nearest to one that `said` can mean, and how many seconds away.
    pub(super) fn nearest(&self, said: &[Piece]) -> Option<(i64, NaiveTime)> {
        let said: Vec<_> = said.iter().copied().filter(is_time_of_day).collect();
        (!said.is_empty()).then_some(())?;
        // Any day to come will do to learn what the words can mean.
        let on_a_day = [&[Piece::Day(Day::Offset(2))], &said[..]].concat();
        let meant = crate::resolve::options(resolve(&on_a_day, self.moment)).concat();
        let meant = meant.iter().filter_map(|one| one.next_after(self.moment.now));
        let distances = meant.flat_map(|at| {
            let meant = self.moment.zone.local(at).time();
            self.times.iter().map(move |own| ((*own - meant).num_seconds().abs(), *own))
        });
        distances.min()
    }

    /// With this time of day alone, and with the others, if it has any.
    pub(super) fn parted_at(&self, time: NaiveTime) -> Option<(Self, Self)> {
        let (one, rest): (Vec<_>, Vec<_>) = self.times.iter().partition(|own| **own == time);
        (!rest.is_empty())
            .then(|| (Self { times: one, ..self.clone() }, Self { times: rest, ..self.clone() }))
    }

    /// What was skipped of a series stays skipped in those that take its place.
    pub(super) fn with_its_skips(&self, mut new: Vec<Schedule>) -> Vec<Schedule> {
        for schedule in &mut new {
            if let ([Schedule::Series(old)], Schedule::Series(series)) =
                (&self.schedules[..], schedule)
            {
                series.keep_skips_of(old);
            }
        }
        new
    }

    pub(super) fn has_time(&self, time: NaiveTime) -> bool {
        self.times.contains(&time)
    }

    /// With `new` laid over it. A `replaced` time of day gives way alone, as does a denied day of a series.
    pub(super) fn restated(
        &self,
        new: &[Piece],
        denied: &[Piece],
        replaced: Option<NaiveTime>,
    ) -> Vec<Piece> {
        let (mut known, new) = (self.pieces(), &self.with_start(new)[..]);
        if fills(new, &[Slot::Repeat]) || (fills(new, &[Slot::Joint]) && replaced.is_none()) {
            known.iter_mut().for_each(|piece| *piece = self.as_length(*piece).unwrap_or(*piece));
        }
        known.retain(|piece| *piece != Piece::And || !new.iter().any(is_time_of_day));
        let mut pieces = overlay(&known, &settled(new, replaced.or(self.times.first().copied())));
        if !pieces.iter().any(is_time_of_day) {
            pieces.retain(|piece| *piece != Piece::And || fills(new, &[Slot::Joint]));
        }
        if self.day.is_none()
            && fills(denied, &[Slot::Day])
            && fills(new, &[Slot::Day])
            && self.is_named_by(denied)
        {
            let stays = |piece: &&Piece| piece.slot() == Slot::Day && !denied.contains(piece);
            pieces.extend(self.frame.iter().filter(stays));
        }
        if let Some(replaced) = replaced {
            pieces.extend(clocks(self.times.iter().copied().filter(|time| *time != replaced)));
        }
        // A day between two times would begin a phrase of its own.
        if !fills(new, &[Slot::Joint]) || !new.iter().any(is_time_of_day) {
            pieces.sort_by_key(|piece| is_time_of_day(piece) || *piece == Piece::And);
        }
        pieces
    }

    /// "In two days" starts a series then, and so does "on Monday" for one that comes every day.
    fn with_start(&self, new: &[Piece]) -> Vec<Piece> {
        let [Schedule::Series(series)] = &self.schedules[..] else { return new.to_vec() };
        let is_daily = matches!(series.rule(), Rule::Daily { .. } | Rule::Interval { .. });
        let is_one_day = new.iter().filter(|piece| piece.slot() == Slot::Day).count() == 1;
        let start = |piece: &Piece| match *piece {
            _ if fills(new, &[Slot::Repeat, Slot::Start]) => *piece,
            Piece::Day(day) if is_daily && is_one_day => Piece::Start(day),
            Piece::Delay(span) if span.seconds == 0 => Piece::Start(Day::After(span)),
            other => other,
        };
        new.iter().map(start).collect()
    }

    /// A course of whole days keeps its length when it gets more or fewer times a day.
    fn as_length(&self, piece: Piece) -> Option<Piece> {
        let (Piece::Count(left), [Schedule::Series(series)]) = (piece, &self.schedules[..]) else {
            return None;
        };
        let a_day = match *series.rule() {
            Rule::Daily { every: 1 } => u32::try_from(series.times().len()).ok()?,
            Rule::Interval { seconds, .. } if DAY % i64::from(seconds) == 0 => {
                u32::try_from(DAY / i64::from(seconds)).ok()?
            }
            _ => return None,
        };
        let is_whole = matches!(series.end(), End::Count(all) if all % a_day == 0);
        is_whole.then(|| Piece::Lasting(Span::days(left.div_ceil(a_day).into())))
    }
}

pub(super) fn is_time_of_day(piece: &Piece) -> bool {
    matches!(piece, Piece::Clock(_) | Piece::Part(_))
}

fn clocks(times: impl Iterator<Item = NaiveTime>) -> impl Iterator<Item = Piece> {
    times.flat_map(|time| [Piece::And, Piece::Clock(Clock::exactly(time))])
}

/// Settles a bare hour as the reading nearest the old time. Only a time near the night moves into it.
fn settled(new: &[Piece], old: Option<NaiveTime>) -> Vec<Piece> {
    let mut new = new.to_vec();
    let is_alone = new.iter().filter(|piece| is_time_of_day(piece)).count() == 1;
    let Some(old) = old.filter(|_| is_alone) else { return new };
    let old = i64::from(old.num_seconds_from_midnight());
    let is_unlikely =
        |time: i64| (time < 6 * HOUR && old >= 8 * HOUR) || (time >= 22 * HOUR && old < 19 * HOUR);
    for piece in &mut new {
        if let Piece::Clock(clock) = piece
            && let Some(time) = readings(*clock, None)
                .into_iter()
                .filter(|_| clock.is_open())
                .min_by_key(|time| (is_unlikely(time % DAY), (time % DAY - old).abs()))
        {
            *clock = Clock::exactly(NaiveTime::MIN + TimeDelta::seconds(time));
        }
    }
    new
}

fn series_pieces(series: &Series, schedule: &Schedule, moment: Moment) -> Vec<Piece> {
    let date = |day, month| Piece::Day(Day::Date(day, month));
    let (every, unit, mut pieces) = match series.rule() {
        Rule::Interval { seconds, .. } => (*seconds, Unit::Second, Vec::new()),
        Rule::Daily { every } => (*every, Unit::Day, Vec::new()),
        Rule::Weekly { every, days } => {
            (*every, Unit::Week, days.iter().copied().map(Piece::weekday).collect())
        }
        Rule::Monthly { every, days } => {
            (*every, Unit::Month, days.iter().map(|day| date(*day, None)).collect())
        }
        Rule::Yearly { every, month, day } => {
            (*every, Unit::Year, vec![date(*day, Some(Month::Named(*month, None)))])
        }
    };
    pieces.insert(0, Piece::Every(every, unit));
    // A series that skips periods, or hasn't begun, goes on from its next day.
    let next = schedule.next_after(moment.now).map(|at| series.zone().local(at).date());
    let (zone, rule, times) = (series.zone(), series.rule().clone(), series.times().to_vec());
    let soonest = Series::new(zone, rule, times, zone.local(moment.now), End::Never);
    let begins_later = soonest.is_some_and(|soonest| soonest.first() < series.first())
        && matches!(unit, Unit::Day | Unit::Week | Unit::Month);
    pieces.extend(
        next.filter(|_| series.follows_wall_clock() && (every > 1 || begins_later))
            .map(|day| Piece::Start(Day::Exact(day))),
    );
    match series.end() {
        End::Never => {}
        End::Until(day) => pieces.push(Piece::Until(Day::Exact(day))),
        End::UntilTime(last) if series.follows_wall_clock() => {
            let has_last_day = series.times().first().is_some_and(|first| *first <= last.time());
            let day = if has_last_day { Some(last.date()) } else { last.date().pred_opt() };
            pieces.extend(day.map(|day| Piece::Until(Day::Exact(day))));
        }
        End::UntilTime(last) => pieces.extend([
            Piece::Until(Day::Exact(last.date())),
            Piece::UntilClock(Clock::exactly(last.time())),
        ]),
        End::Count(_) => {
            pieces.push(Piece::Count(schedule.after(moment.now).fold(0, |count, _| count + 1)))
        }
    }
    pieces
}
