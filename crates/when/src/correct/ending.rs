//! "No, for 10 days", "until Sunday": a series gets another end, and keeps all else.

use crate::{
    Doubt, End, Moment, Rule, Schedule, Series,
    resolve::date,
    spec::{Piece, Span},
};

/// The length of a course counts from its first dose, and that of an endless series from its next.
pub(super) fn with_end(series: &Series, end: Piece, moment: Moment) -> Result<Schedule, Doubt> {
    let next = Schedule::Series(series.clone()).next_after(moment.now);
    let first = next.filter(|_| series.end() == End::Never).unwrap_or(series.first());
    let rule = match *series.rule() {
        Rule::Interval { seconds, .. } => Rule::Interval { seconds, first },
        ref rule => rule.clone(),
    };
    let (zone, times) = (series.zone(), series.times());
    let ending = |end| Series::new(zone, rule.clone(), times.to_vec(), zone.local(first), end);
    let end = match end {
        Piece::Until(day) => date(day, moment.today()).map(End::Until),
        Piece::Count(count) => Some(End::Count(count)),
        Piece::Lasting(span) => ending(End::Never).and_then(|endless| after(endless, span, moment)),
        _ => None,
    };
    let ended = Schedule::Series(end.and_then(ending).ok_or(Doubt::Impossible)?);
    ended.next_after(moment.now).map(|_| ended).ok_or(Doubt::Past)
}

/// The end that leaves the series as many times as fall within `span` of its first.
fn after(endless: Series, span: Span, moment: Moment) -> Option<End> {
    let (zone, first) = (endless.zone(), endless.first());
    let over = zone.local(Moment { zone, ..moment }.moved(first, span)?);
    let count = match *endless.rule() {
        // A course has as many doses whatever the clocks do.
        Rule::Interval { seconds, .. } => {
            (over - zone.local(first)).num_seconds().checked_div(seconds.into())?
        }
        _ => {
            let series = Schedule::Series(endless);
            let later = series.after(first).take_while(|at| zone.local(*at) < over);
            later.take(Series::MAX_COUNT as usize).fold(1, |count, _| count + 1)
        }
    };
    let count = u32::try_from(count).ok().filter(|count| *count <= Series::MAX_COUNT);
    Some(count.map_or(End::UntilTime(over), End::Count))
}
