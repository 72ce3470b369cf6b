//! Clashes and free time, worked out from busy stretches alone.

use std::ops::Range;

use chrono::{DateTime, Days, NaiveDate, NaiveTime, TimeDelta, Utc};
use when::Zone;

pub type Span = Range<DateTime<Utc>>;

/// How far from the wanted time another is looked for.
pub const REACH: TimeDelta = TimeDelta::days(7);
const WAKING_HOURS: Range<i64> = 8..22;
const GRID: TimeDelta = TimeDelta::minutes(30);

pub fn overlap(one: &Span, other: &Span) -> bool {
    one.start < other.end && other.start < one.end
}

pub fn waking_hours(day: NaiveDate, zone: Zone) -> Span {
    let at = |hour| zone.instant(day.and_time(NaiveTime::MIN) + TimeDelta::hours(hour));
    at(WAKING_HOURS.start)..at(WAKING_HOURS.end)
}

/// The two starts nearest to that of the first of `wanted`, in order, at which all of `wanted` would
/// be free and in waking hours. A series moves only within its day.
pub fn nearest_free(
    wanted: &[Span],
    busy: &[Span],
    zone: Zone,
    now: DateTime<Utc>,
) -> Vec<DateTime<Utc>> {
    let Some(first) = wanted.first() else { return Vec::new() };
    let (length, day) = (first.end - first.start, zone.local(first.start).date());
    let reach = if wanted.len() == 1 { REACH.num_days().unsigned_abs() - 1 } else { 0 };
    let days =
        (day - Days::new(reach)).iter_days().take_while(|one| *one <= day + Days::new(reach));
    let mut starts: Vec<_> = days
        .map(|day| waking_hours(day, zone))
        .flat_map(|hours| {
            let grid = std::iter::successors(Some(hours.start), |at| Some(*at + GRID));
            grid.take_while(move |at| *at + length <= hours.end)
        })
        .filter(|start| *start > now)
        .collect();
    starts.sort_by_key(|start| ((*start - first.start).abs(), std::cmp::Reverse(*start)));

    let is_free = |start: &DateTime<Utc>| {
        let shift = *start - first.start;
        let moved = wanted.iter().map(|span| span.start + shift..span.end + shift);
        moved.into_iter().all(|span| !busy.iter().any(|taken| overlap(&span, taken)))
    };
    let mut free = starts.into_iter().filter(is_free);
    let Some(nearest) = free.next() else { return Vec::new() };
    // Half an hour's difference would be no second choice.
    let next = free.find(|start| (*start - nearest).abs() >= length.max(GRID * 4));
    let mut both: Vec<_> = [nearest].into_iter().chain(next).collect();
    both.sort();
    both
}

/// What is left of `within`, in stretches of half an hour or more.
pub fn free_within(within: &Span, busy: &[Span]) -> Vec<Span> {
    let mut busy: Vec<_> = busy.iter().filter(|taken| overlap(within, taken)).collect();
    busy.sort_by_key(|taken| taken.start);
    let (mut free, mut from) = (Vec::new(), within.start);
    for taken in busy {
        free.push(from..taken.start);
        from = from.max(taken.end);
    }
    free.push(from..within.end);
    free.retain(|span| span.end - span.start >= GRID);
    free
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(time: &str) -> DateTime<Utc> {
        format!("2027-01-{time}:00Z").parse().unwrap()
    }

    #[test]
    fn the_nearest_slots_are_free_awake_and_still_to_come() {
        let work = [at("14T09:00")..at("14T18:00"), at("13T09:00")..at("13T18:00")];
        let slots =
            |now| nearest_free(&[at("14T10:00")..at("14T11:00")], &work, Zone::UTC, at(now));
        assert_eq!(slots("13T10:00"), [at("14T08:00"), at("14T18:00")]);
        assert_eq!(slots("14T08:30"), [at("14T18:00"), at("14T20:00")]);
    }

    #[test]
    fn a_series_needs_every_occurrence_free() {
        let wanted = [at("14T14:00")..at("14T15:00"), at("21T14:00")..at("21T15:00")];
        let busy = [at("14T13:00")..at("14T15:00"), at("21T15:00")..at("21T17:00")];
        assert_eq!(
            nearest_free(&wanted, &busy, Zone::UTC, at("13T10:00")),
            [at("14T12:00"), at("14T17:00")]
        );
    }

    #[test]
    fn free_time_is_what_no_busy_stretch_covers() {
        let busy = [
            at("16T13:00")..at("16T15:00"),
            at("16T07:00")..at("16T09:00"),
            at("16T14:00")..at("16T14:30"),
            at("16T15:15")..at("16T20:00"),
        ];
        assert_eq!(
            free_within(&(at("16T08:00")..at("16T22:00")), &busy),
            [at("16T09:00")..at("16T13:00"), at("16T20:00")..at("16T22:00")]
        );
    }
}
