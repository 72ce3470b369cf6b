//! When each VEVENT of a schedule starts and repeats.

use std::collections::BTreeSet;

use chrono::{DateTime, NaiveDateTime, TimeDelta, Utc};
use when::{End, Rule, Schedule, Series, Zone};

use super::rule;

/// A series that no rule can express is listed this far.
const MAX_DATES: usize = 1000;
/// Of a series' skipped occurrences, this many are written.
const MAX_EXCLUDED: usize = 5000;
/// No change of the clock is larger.
const WIDEST_SHIFT: TimeDelta = TimeDelta::hours(3);
const SECOND: TimeDelta = TimeDelta::seconds(1);

/// The times of one VEVENT, on the wall clock of `zone`.
pub(super) struct Timing {
    pub(super) zone: Zone,
    pub(super) start: NaiveDateTime,
    pub(super) rule: Option<String>,
    pub(super) until: Option<DateTime<Utc>>,
    pub(super) added: Vec<NaiveDateTime>,
    pub(super) excluded: Vec<NaiveDateTime>,
}

/// One for each time of day, from `from` on. One with nothing left is `None`, so that the others
/// keep their places, and with them their UIDs.
pub(super) fn timings(schedule: &Schedule, from: Option<DateTime<Utc>>) -> Vec<Option<Timing>> {
    let series = match schedule {
        Schedule::Once(at) => {
            return vec![(Some(*at) >= from).then(|| Timing::at(Zone::UTC, at.naive_utc()))];
        }
        Schedule::Series(series) => series,
    };
    // A first time that the clock skips is moved forward, past later ones.
    let from = from.unwrap_or(series.first() - WIDEST_SHIFT);
    let mut timings = match (series.rule(), rule::on_wall_clock(series.rule())) {
        (Rule::Interval { seconds, .. }, _) => elapsed(series, *seconds, from),
        (_, Some(rule)) => on_wall_clock(series, &rule, from),
        (_, None) => vec![listed(schedule, from)],
    };
    if schedule.next_after(from - SECOND).is_none() {
        timings.fill_with(|| None);
    }
    timings
}

impl Timing {
    fn at(zone: Zone, start: NaiveDateTime) -> Self {
        Self { zone, start, rule: None, until: None, added: Vec::new(), excluded: Vec::new() }
    }
}

fn listed(schedule: &Schedule, from: DateTime<Utc>) -> Option<Timing> {
    let added: Vec<_> =
        schedule.after(from - SECOND).take(MAX_DATES).map(|at| at.naive_utc()).collect();
    let first = Timing::at(Zone::UTC, *added.first()?);
    Some(Timing { added, ..first })
}

fn on_wall_clock(series: &Series, rule: &str, from: DateTime<Utc>) -> Vec<Option<Timing>> {
    let zone = series.zone();
    // In UTC the instants of a series are its wall-clock times, those that the clock skips included.
    let wall = Schedule::Series(series.without_skips().in_zone(Zone::UTC));
    let since =
        |local: NaiveDateTime| wall.after(local.and_utc() - SECOND).map(|at| at.naive_utc());
    let coming =
        || since(zone.local(from) - WIDEST_SHIFT).filter(|local| zone.instant(*local) >= from);
    let firsts: Vec<_> = coming().take(series.times().len()).collect();
    let until = until(series, || coming().map(|local| zone.instant(local)).max());
    let skipped: BTreeSet<_> = (series.skipped().iter())
        .flat_map(|skip| {
            since(skip.start.max(zone.local(from)) - WIDEST_SHIFT)
                .take_while(|local| *local < skip.end)
                .filter(|local| skip.contains(&zone.local(zone.instant(*local))))
        })
        .take(MAX_EXCLUDED)
        .collect();
    let timing = |time| {
        let start = *firsts.iter().find(|local| local.time() == time)?;
        let excluded =
            skipped.iter().copied().filter(|local| local.time() == time && *local >= start);
        Some(Timing {
            rule: Some(rule.to_owned()),
            until,
            excluded: excluded.collect(),
            ..Timing::at(zone, start)
        })
    };
    series.times().iter().copied().map(timing).collect()
}

fn elapsed(series: &Series, seconds: u32, from: DateTime<Utc>) -> Vec<Option<Timing>> {
    let (zone, (count, rule)) = (series.zone(), rule::of_interval(seconds));
    let all = Schedule::Series(series.without_skips());
    let since = |at: DateTime<Utc>| all.after(at.max(from) - SECOND);
    let turn_of = |at: &DateTime<Utc>| {
        (*at - series.first())
            .num_seconds()
            .checked_div(seconds.into())
            .map(|index| index % i64::from(count))
    };
    let firsts: Vec<_> = since(from).take(count as usize).collect();
    let until = until(series, || since(from).last());
    let skipped: BTreeSet<_> = (series.skipped().iter())
        .flat_map(|skip| {
            since(zone.instant(skip.start) - WIDEST_SHIFT)
                .take_while(|at| zone.local(*at) - WIDEST_SHIFT < skip.end)
                .filter(|at| skip.contains(&zone.local(*at)))
        })
        .take(MAX_EXCLUDED)
        .collect();
    let timing = |turn: i64| {
        let is_own = |at: &&DateTime<Utc>| turn_of(at) == Some(turn);
        let first = Timing::at(Zone::UTC, firsts.iter().find(is_own)?.naive_utc());
        let excluded = skipped.iter().filter(is_own).map(DateTime::naive_utc).collect();
        Some(Timing { rule: Some(rule.clone()), until, excluded, ..first })
    };
    (0..count.into()).map(timing).collect()
}

/// A count is written as its last time, since several VEVENTs may share it.
fn until(series: &Series, last: impl FnOnce() -> Option<DateTime<Utc>>) -> Option<DateTime<Utc>> {
    match series.end() {
        End::Never => None,
        End::Count(_) => last(),
        End::Until(day) => day.and_hms_opt(23, 59, 59).map(|end| series.zone().instant(end)),
        End::UntilTime(end) => Some(series.zone().instant(end)),
    }
}
