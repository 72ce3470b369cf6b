//! Messages that only change or cancel the reminder before them.

mod edit;
mod ending;
mod known;
mod numbers;
mod range;
mod words;

use chrono::{NaiveDate, NaiveTime};

pub use self::edit::Edit;
use self::{
    known::{Known, is_time_of_day},
    words::{Wish, cancels, wish},
};
use crate::{
    Correction, Doubt, Draft, Moment, Reading, Schedule,
    date_order::DateOrder,
    due,
    request::conclude,
    resolve::{Resolved, resolve},
    spec::{Day, Piece, Slot, Span, fills, overlay},
    token::tokenize,
};

/// What became of one part of a reminder.
struct Revised {
    known: Known,
    pieces: Vec<Piece>,
    resolved: Resolved,
}

/// Whether `text` is just "cancel that", «отмени» or the like.
pub fn is_cancellation(text: &str) -> bool {
    cancels(&tokenize(text))
}

/// Whether `text` is purely a correction or a cancellation; a bare time is neither.
pub fn is_correction(text: &str) -> bool {
    is_cancellation(text)
        || wish(text, DateOrder::DayFirst, false).is_some()
        || numbers::Numbers::read(text).is_some()
}

/// `text` is what the wish was read from. The `untouched` schedules are kept beside the new ones.
fn revise_schedules(
    old: &[Schedule],
    mut untouched: Vec<Schedule>,
    wish: &Wish,
    text: &str,
    moment: Moment,
) -> Option<Correction> {
    // A date beside a series with skips is an occurrence that was moved by itself, and stays.
    let has_skips = old
        .iter()
        .any(|one| matches!(one, Schedule::Series(series) if !series.skipped().is_empty()));
    let (old, moved): (Vec<_>, Vec<_>) =
        old.iter().cloned().partition(|one| !has_skips || is_series(one));
    let moved = Vec::from_iter(moved.into_iter().filter(|one| !untouched.contains(one)));
    untouched.extend(moved);
    let old = &old[..];
    let revised = match wish {
        Wish::Shift(span) => {
            Known::all(old, moment, false).into_iter().map(|known| shifted(known, *span)).collect()
        }
        Wish::Restate { end: Some(end), .. } if old.iter().any(is_series) => {
            let all = Known::all(old, moment, false).into_iter();
            all.map(|known| ended(known, *end)).collect()
        }
        Wish::Restate { new, denied, .. } => restated(old, new, denied, moment),
    };
    let (mut kept, mut doubtful) = (untouched, None);
    for Revised { known, pieces, resolved } in revised {
        let schedules = match resolved {
            Ok(schedules) => known.with_its_skips(schedules),
            Err(unsure) if doubtful.is_none() => {
                doubtful = Some((known.moment, pieces, unsure));
                continue;
            }
            Err(_) => known.schedules,
        };
        for schedule in schedules {
            if !kept.contains(&schedule) {
                kept.push(schedule);
            }
        }
    }
    kept.sort_by_key(|schedule| schedule.next_after(moment.now));
    let Some((home, pieces, unsure)) = doubtful else {
        return (!kept.is_empty()).then_some(Correction::Move(kept));
    };
    let draft = Draft { pieces, kept, zone: Some(home.zone), ..Draft::default() };
    as_correction(conclude(draft, Err(unsure), text.trim(), home))
}

fn revise_day(old: NaiveDate, wish: &Wish, text: &str, moment: Moment) -> Option<Correction> {
    let old = old.max(moment.today());
    let known = [Piece::Day(Day::Exact(old))];
    let mut pieces = match wish {
        Wish::Shift(span) if span.seconds == 0 => vec![Piece::Day(Day::Exact(span.added_to(old)?))],
        Wish::Shift(_) => {
            let draft = Draft { pieces: known.to_vec(), ..Draft::default() };
            return as_correction(conclude(draft, Err(Doubt::NoTime.into()), text, moment));
        }
        Wish::Restate { new, .. } => overlay(&known, new),
    };
    if !due::is_timed(&pieces)
        && let Ok([Schedule::Once(at)]) = due::resolve_due(pieces.clone(), moment).as_deref()
    {
        return Some(Correction::Day(moment.zone.local(*at).date()));
    }
    due::settle_by_day(&mut pieces);
    let resolved = resolve(&pieces, moment);
    as_correction(conclude(Draft { pieces, ..Draft::default() }, resolved, text.trim(), moment))
}

fn as_correction(reading: Reading) -> Option<Correction> {
    match reading {
        Reading::Request(request) => Some(Correction::Move(request.schedules)),
        Reading::Ask(question) => Some(Correction::Ask(question)),
        Reading::NotARequest => None,
    }
}

fn is_series(schedule: &Schedule) -> bool {
    matches!(schedule, Schedule::Series(_))
}

fn ended(known: Known, end: Piece) -> Revised {
    let resolved = match &known.schedules[..] {
        [Schedule::Series(series)] => ending::with_end(series, end, known.moment)
            .map(|series| vec![series])
            .map_err(Into::into),
        once => Ok(once.to_vec()),
    };
    Revised { pieces: known.pieces(), known, resolved }
}

fn shifted(known: Known, span: Span) -> Revised {
    let (pieces, moment) = (known.pieces(), known.moment);
    let resolved = match &known.schedules[..] {
        [Schedule::Once(at)] => match moment.moved(*at, span) {
            Some(at) if at > moment.now => Ok(vec![Schedule::Once(at)]),
            Some(_) => Err(Doubt::Past.into()),
            None => Err(Doubt::Impossible.into()),
        },
        [Schedule::Series(series)] if !span.has_days() && series.follows_wall_clock() => {
            resolve(&[&pieces[..], &[Piece::Shift(span)]].concat(), moment)
        }
        _ => Err(Doubt::Unplaced(String::new()).into()),
    };
    Revised { known, pieces, resolved }
}

/// A new day takes the place of the denied day, or else of the first. A new time takes the place of
/// the denied time, or else of the nearest.
fn restated(old: &[Schedule], new: &[Piece], denied: &[Piece], moment: Moment) -> Vec<Revised> {
    let all = Known::all(old, moment, !new.iter().any(Piece::is_elapsed_delay));
    let (mut meant, mut others): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|known| known.is_named_by(denied));
    if meant.is_empty() {
        std::mem::swap(&mut meant, &mut others);
    }
    let is_list = fills(new, &[Slot::Joint]);
    if fills(new, &[Slot::Day, Slot::Delay, Slot::Period])
        && !fills(new, &[Slot::Repeat])
        && !is_list
    {
        others.extend(meant.drain(meant.len().min(1)..));
    }
    let nearest = |said: &[Piece]| meant.iter().filter_map(|known| known.nearest(said)).min();
    let replaced = match nearest(denied) {
        _ if !new.iter().any(is_time_of_day) || new.iter().any(Piece::is_interval) => None,
        // A new rule with its own time is the whole of the schedule.
        None if is_list || fills(new, &[Slot::Repeat]) => None,
        denied => denied.or_else(|| nearest(new)).map(|(_, time)| time),
    };
    let (meant, untouched): (Vec<_>, Vec<_>) =
        meant.into_iter().partition(|known| replaced.is_none_or(|time| known.has_time(time)));
    let revised = meant.into_iter().flat_map(|known| revise(known, new, denied, replaced));
    let unchanged = others.into_iter().chain(untouched).map(|known| Revised {
        resolved: Ok(known.schedules.clone()),
        pieces: Vec::new(),
        known,
    });
    revised.chain(unchanged).collect()
}

/// If only the new time is in doubt, the other times are set apart, so that no answer can lose them.
fn revise(
    known: Known,
    new: &[Piece],
    denied: &[Piece],
    replaced: Option<NaiveTime>,
) -> Vec<Revised> {
    let with = |known: Known, new: &[Piece], replaced| {
        let pieces = known.restated(new, denied, replaced);
        Revised { resolved: resolve(&pieces, known.moment), pieces, known }
    };
    let parts = replaced.and_then(|time| known.parted_at(time));
    let whole = with(known, new, replaced);
    if let (Err(_), Some((one, rest))) = (&whole.resolved, parts) {
        let days: Vec<_> = new.iter().copied().filter(|piece| !is_time_of_day(piece)).collect();
        let rest = with(rest, &days, None);
        if rest.resolved.is_ok() {
            return vec![with(one, new, replaced), rest];
        }
    }
    vec![whole]
}
