//! Turns pieces into schedules, or into the doubt that prevents it.

mod days;
mod series;
mod times;

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc};

use crate::{
    Doubt, Moment, Schedule,
    spec::{DAY, Day, HOUR, Piece, Slot, Span, fills},
};

pub(crate) use self::{days::date, times::readings};

/// The time of a day that was named without one.
const DEFAULT_TIME: i64 = 9 * HOUR;
const MAX_YEARS_AHEAD: i32 = 100;
const MAX_SCHEDULES: usize = 24;
const MAX_OPTIONS: usize = 4;

/// Why there is no single answer, and the answers that there could be.
pub(crate) struct Unsure {
    pub doubt: Doubt,
    pub options: Vec<Vec<Schedule>>,
}

pub(crate) type Resolved = Result<Vec<Schedule>, Unsure>;

impl From<Doubt> for Unsure {
    fn from(doubt: Doubt) -> Self {
        Self { doubt, options: Vec::new() }
    }
}

impl Unsure {
    /// The pieces don't fit together; the caller knows their words.
    fn misfit() -> Self {
        Doubt::Unplaced(String::new()).into()
    }

    pub(crate) fn among(doubt: Doubt, all: impl IntoIterator<Item = Vec<Schedule>>) -> Self {
        let mut options = Vec::new();
        for option in all {
            if options.len() < MAX_OPTIONS && !options.contains(&option) {
                options.push(option);
            }
        }
        Self { doubt, options }
    }
}

impl Moment {
    pub(crate) fn local(self) -> NaiveDateTime {
        self.zone.local(self.now)
    }

    /// The local date.
    pub fn today(self) -> NaiveDate {
        self.local().date()
    }

    /// `seconds` on the wall clock from the midnight that begins `date`.
    pub(crate) fn at(self, date: NaiveDate, seconds: i64) -> Option<DateTime<Utc>> {
        let local =
            date.and_time(NaiveTime::MIN).checked_add_signed(TimeDelta::try_seconds(seconds)?)?;
        (local.year() - self.now.year() <= MAX_YEARS_AHEAD).then(|| self.zone.instant(local))
    }

    /// `span` after `instant`: days by the calendar, the rest as elapsed time.
    pub(crate) fn moved(self, instant: DateTime<Utc>, span: Span) -> Option<DateTime<Utc>> {
        let local = self.zone.local(instant);
        let base = if span.has_days() {
            self.zone.instant(span.added_to(local.date())?.and_time(local.time()))
        } else {
            instant
        };
        base.checked_add_signed(TimeDelta::try_seconds(span.seconds)?)
            .filter(|at| at.year() - self.now.year() <= MAX_YEARS_AHEAD)
    }
}

/// Every answer that `resolved` allows.
pub(crate) fn options(resolved: Resolved) -> Vec<Vec<Schedule>> {
    resolved.map_or_else(|unsure| unsure.options, |schedules| vec![schedules])
}

pub(crate) fn resolve(pieces: &[Piece], moment: Moment) -> Resolved {
    let mut answers = vec![Vec::new()];
    let mut doubt = None;
    for group in groups(pieces) {
        let resolved = if fills(&group, &[Slot::Repeat]) {
            series::resolve(&group, moment)
        } else {
            once(&group, moment)
        };
        if let Err(unsure) = &resolved {
            doubt.get_or_insert_with(|| unsure.doubt.clone());
        }
        let choices = options(resolved);
        let combined = answers
            .iter()
            .flat_map(|so_far| choices.iter().map(move |more| [&so_far[..], more].concat()));
        answers = combined.take(MAX_OPTIONS).collect();
    }
    match (doubt, answers.first()) {
        (None, Some(only)) if only.len() <= MAX_SCHEDULES => Ok(only.clone()),
        (None, _) => Err(Doubt::Impossible.into()),
        (Some(doubt), _) => Err(Unsure::among(doubt, answers)),
    }
}

/// Splits "Monday at 9 and Friday at 6" into phrases that each stand alone.
fn groups(pieces: &[Piece]) -> Vec<Vec<Piece>> {
    const DAYS: &[Slot] = &[Slot::Day, Slot::Repeat];
    const TIMES: &[Slot] = &[Slot::Clock, Slot::Part];
    let is_whole = |pieces: &[Piece]| fills(pieces, DAYS) && fills(pieces, TIMES);
    let mut groups = Vec::new();
    let mut from = 0;
    for at in 1..pieces.len() {
        let (left, right) = (&pieces[from..at], &pieces[at..]);
        let is_joint = pieces[at] == Piece::And;
        let begins_alike = fills(&left[..1], DAYS) == fills(&right[..1], DAYS)
            && !right.starts_with(&[Piece::And]);
        let delays = is_joint && (fills(left, &[Slot::Delay]) || fills(right, &[Slot::Delay]));
        let joint_follows = right.get(1) == Some(&Piece::And) && fills(&right[..1], TIMES);
        if delays
            || ((is_joint || (begins_alike && !joint_follows)) && is_whole(left) && is_whole(right))
        {
            groups.push(left.to_vec());
            from = at;
        }
    }
    groups.push(pieces[from..].to_vec());
    // What is said once about repeating, or about the end, goes for every phrase.
    let repeat = groups[0].iter().copied().find(|piece| piece.slot() == Slot::Repeat);
    let end =
        pieces.iter().copied().find(|piece| matches!(piece, Piece::Until(_) | Piece::Lasting(_)));
    for group in &mut groups {
        if group.first() == Some(&Piece::And) {
            group.remove(0);
        }
        if !fills(group, &[Slot::Repeat])
            && group
                .iter()
                .any(|piece| matches!(piece, Piece::Day(Day::Weekday(..) | Day::Date(..))))
        {
            group.extend(repeat);
        }
        if fills(group, &[Slot::Repeat]) && !fills(group, &[Slot::End]) {
            group.extend(end);
        }
    }
    groups
}

fn shift(pieces: &[Piece]) -> Span {
    let shifts = pieces
        .iter()
        .filter_map(|piece| if let Piece::Shift(span) = piece { Some(*span) } else { None });
    shifts.fold(Span::default(), Span::plus)
}

fn once(pieces: &[Piece], moment: Moment) -> Resolved {
    let count = |slot| pieces.iter().filter(|piece| piece.slot() == slot).count();
    let has_time = fills(pieces, &[Slot::Clock, Slot::Part]);
    if fills(pieces, &[Slot::Start, Slot::End, Slot::Hours, Slot::Except])
        || count(Slot::Delay) > 1
        || count(Slot::Shift) > 1
        || pieces.windows(2).any(|pair| matches!(pair, [Piece::And, Piece::Shift(_)]))
    {
        return Err(Unsure::misfit());
    }
    let delay = pieces
        .iter()
        .find_map(|piece| if let Piece::Delay(span) = piece { Some(*span) } else { None });
    let shift = shift(pieces);
    let names_day = pieces.iter().any(|piece| {
        matches!(piece, Piece::Period(_))
            || matches!(piece, Piece::Day(day) if *day != Day::Offset(0))
    });
    match delay {
        Some(delay) if !has_time && !names_day => {
            let at = moment.moved(moment.now, delay.plus(shift)).ok_or(Doubt::Impossible)?;
            return if at > moment.now {
                Ok(vec![Schedule::Once(at)])
            } else {
                Err(Doubt::Past.into())
            };
        }
        Some(delay) if delay.seconds != 0 => return Err(Unsure::misfit()),
        _ if shift.seconds != 0 && !fills(pieces, &[Slot::Clock]) => return Err(Unsure::misfit()),
        None if !has_time
            && !names_day
            && shift == Span::default()
            && (count(Slot::Day) == 0
                || moment.at(moment.today(), DEFAULT_TIME) <= Some(moment.now)) =>
        {
            return Err(Doubt::NoTime.into());
        }
        _ => {}
    }
    let times = times::choices(pieces)?;
    let days = days::choices(pieces, delay, moment)?;
    let mut answers = Vec::new();
    for named in &days.choices {
        for times in &times.choices {
            answers.extend(instants(named, times, pieces, moment)?);
        }
    }
    let one_day = days.choices.len() == 1 && !days.uncertain;
    match answers.len() {
        0 => Err(Unsure::among(Doubt::Past, later_today(pieces, moment))),
        _ if !one_day => Err(Unsure::among(Doubt::WhichDay, answers)),
        _ if answers.len() == 1 || times.prefers_first => Ok(answers.swap_remove(0)),
        _ => Err(Unsure::among(Doubt::AmOrPm, answers)),
    }
}

/// Each day at each time; `None` if any of them has passed.
fn instants(
    days: &[Option<Day>],
    times: &[i64],
    pieces: &[Piece],
    moment: Moment,
) -> Result<Option<Vec<Schedule>>, Doubt> {
    let shift = shift(pieces);
    let today = moment.today();
    let mut all = Vec::new();
    for day in days {
        for &time in times {
            let on = |date| moment.moved(moment.at(date, time)?, shift);
            let from = |date| day.map_or(Some(date), |day| days::date_from(day, today, date));
            let date = from(today).ok_or(Doubt::Impossible)?;
            // With no day named, "at 1 at night" may still be ahead on today's date.
            let mut at =
                if day.is_none() && time >= DAY { today.pred_opt().and_then(on) } else { on(date) };
            if at.is_some_and(|at| at <= moment.now) {
                at = match day {
                    None if time >= DAY => on(today),
                    // "Today at 2 at night", said in the evening.
                    Some(_)
                        if date == today
                            && time < 6 * HOUR
                            && times::speaks_of_night(pieces)
                            && !matches!(day, Some(Day::Date(..))) =>
                    {
                        today.succ_opt().and_then(on)
                    }
                    _ if shift != Span::default() && date > today => at,
                    None if shift != Span::default()
                        && moment.at(today, time) > Some(moment.now) =>
                    {
                        at
                    }
                    _ => today.succ_opt().and_then(from).and_then(on),
                };
            }
            all.push(at.ok_or(Doubt::Impossible)?);
        }
    }
    all.sort_unstable();
    all.dedup();
    Ok(all.iter().all(|at| *at > moment.now).then(|| all.into_iter().map(Schedule::Once).collect()))
}

/// What a time that has passed may have meant: the other half of the day, or its next occurrence.
fn later_today(pieces: &[Piece], moment: Moment) -> Vec<Vec<Schedule>> {
    let Some(time) =
        times::choices(pieces).ok().and_then(|times| times.choices.first()?.first().copied())
    else {
        return Vec::new();
    };
    let steps: &[i64] =
        if time < 12 * HOUR && fills(pieces, &[Slot::Clock]) { &[12 * HOUR, DAY] } else { &[DAY] };
    let later = steps.iter().filter_map(|step| moment.at(moment.today(), time + step));
    later.filter(|at| *at > moment.now).map(|at| vec![Schedule::Once(at)]).collect()
}

/// Ready answers for a request with no usable time: on its day if it names one, else soon.
pub(crate) fn suggestions(pieces: &[Piece], moment: Moment) -> Vec<Vec<Schedule>> {
    use crate::spec::Part::{Afternoon, Evening, Morning};
    let days: Vec<_> = pieces
        .iter()
        .copied()
        .filter(|piece| matches!(piece.slot(), Slot::Day | Slot::Repeat))
        .collect();
    let on = |days: &[Piece], part| resolve(&[days, &[Piece::Part(part)]].concat(), moment).ok();
    let on_its_day: Vec<_> = [Morning, Afternoon, Evening]
        .into_iter()
        .filter(|_| !days.is_empty())
        .filter_map(|part| on(&days, part))
        .collect();
    if on_its_day.len() > 1 {
        return on_its_day;
    }
    let in_an_hour =
        resolve(&[Piece::Delay(Span { seconds: HOUR, ..Span::default() })], moment).ok();
    let soon = [(0, Evening), (1, Morning), (1, Evening)]
        .map(|(day, part)| on(&[Piece::Day(Day::Offset(day))], part));
    in_an_hour.into_iter().chain(soon.into_iter().flatten()).collect()
}
