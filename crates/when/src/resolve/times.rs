//! Which times of day the clocks and parts of a phrase can mean, in seconds from midnight.

use super::{DEFAULT_TIME, Unsure};
use crate::{
    Doubt,
    spec::{Clock, DAY, Dial, HOUR, Part, Piece, Slot, fills},
};

/// Each open hour doubles the readings.
const MAX_TIMES: usize = 8;

pub(super) struct Times {
    /// Each is one reading of all the times in the phrase.
    pub choices: Vec<Vec<i64>>,
    /// The first that is still possible needs no asking.
    pub prefers_first: bool,
}

pub(super) fn choices(pieces: &[Piece]) -> Result<Times, Unsure> {
    let part_of = |pieces: &[Piece]| {
        pieces
            .iter()
            .rev()
            .find_map(|piece| if let Piece::Part(part) = piece { Some(*part) } else { None })
    };
    let clocks_of = |pieces: &[Piece]| -> Vec<Clock> {
        pieces
            .iter()
            .filter_map(|piece| if let Piece::Clock(clock) = piece { Some(*clock) } else { None })
            .collect()
    };
    let phrases = || pieces.split(|piece| *piece == Piece::And);
    // In «вечером в 7 и в 9» the part goes for both hours.
    let shared = phrases().filter(|phrase| !clocks_of(phrase).is_empty()).find_map(part_of);
    let mut each: Vec<Vec<i64>> = Vec::new();
    for phrase in phrases() {
        let clocks = clocks_of(phrase);
        match part_of(phrase) {
            // Two hours side by side may be a range or a slip, unless they are a course's.
            _ if clocks.len() == 2 && !fills(pieces, &[Slot::Joint, Slot::End]) => {
                return Err(Unsure::misfit());
            }
            Some(part) if clocks.is_empty() => {
                each.push(vec![usual_time(part).ok_or(Doubt::NoTime)?])
            }
            part => each.extend(clocks.iter().map(|clock| readings(*clock, part.or(shared)))),
        }
    }
    if each.len() > MAX_TIMES || each.iter().any(Vec::is_empty) {
        return Err(Doubt::Impossible.into());
    }
    if each.is_empty() {
        each.push(vec![DEFAULT_TIME]);
    }
    let mut choices = each.iter().fold(vec![Vec::new()], |so_far, next| {
        so_far
            .iter()
            .flat_map(|times| next.iter().map(move |time| [&times[..], &[*time]].concat()))
            .collect()
    });
    // People list times in order, which settles "at 9 and 5".
    let ascends = |times: &Vec<i64>| times.is_sorted_by(|a, b| a < b);
    if choices.iter().any(ascends) {
        choices.retain(ascends);
    }
    let clocks = clocks_of(pieces);
    let by_day = |clock: &Clock| {
        clock.dial == Dial::Daytime && (10 * HOUR..13 * HOUR).contains(&readings(*clock, None)[0])
    };
    let prefers_first = clocks.iter().all(|clock| !clock.is_open() || by_day(clock))
        || clocks.iter().any(|clock| clock.hour > 12 && !matches!(clock.dial, Dial::In(_)));
    Ok(Times { choices, prefers_first })
}

fn usual_time(part: Part) -> Option<i64> {
    let hour = match part {
        Part::Am | Part::Pm => return None,
        Part::Morning => 9,
        Part::Lunch => 13,
        Part::Afternoon => 14,
        Part::EndOfDay => 17,
        Part::Evening => 19,
        Part::Night | Part::NightOfDate => 22,
    };
    Some(hour * HOUR)
}

/// What `clock` can mean, the earlier by day first; a day or more for the night that follows.
pub(crate) fn readings(clock: Clock, part: Option<Part>) -> Vec<i64> {
    let hour = i64::from(clock.hour);
    let part = match clock.dial {
        Dial::Broken => return Vec::new(),
        Dial::In(Part::Am) if part == Some(Part::Night) && hour % 12 < 6 => part,
        Dial::In(own) => Some(own),
        _ => part,
    };
    let hours = match (part, hour) {
        (Some(Part::Night), 0) => vec![24],
        (_, 0 | 13..) => vec![hour],
        (None, _) if !clock.is_open() => vec![hour],
        (None, 1) if clock.seconds < 0 => vec![13, 1],
        (None, _) | (Some(Part::Morning), 12) if clock.seconds >= 0 || part.is_none() => {
            vec![hour, (hour + 12) % 24]
        }
        (Some(Part::Am), 12) if clock.seconds >= 0 => vec![0],
        (Some(Part::Am | Part::Evening | Part::Night | Part::NightOfDate), 12) => vec![24],
        (Some(Part::Night), ..=5) => vec![hour + 24],
        (Some(Part::NightOfDate), ..=5)
        | (Some(Part::Lunch | Part::Afternoon), 10..)
        | (Some(Part::Am | Part::Morning), _)
        | (_, 12) => vec![hour],
        _ => vec![hour + 12],
    };
    hours
        .into_iter()
        .map(|hour| hour * HOUR + clock.seconds)
        .map(|time| if time < 0 { time + DAY } else { time })
        .collect()
}

pub(super) fn speaks_of_night(pieces: &[Piece]) -> bool {
    pieces.iter().any(|piece| match piece {
        Piece::Part(part) => *part == Part::NightOfDate,
        Piece::Clock(clock) => {
            clock.dial == Dial::In(Part::NightOfDate)
                || clock.hour == 0
                || (clock.hour, clock.dial) == (12, Dial::In(Part::Am))
        }
        _ => false,
    })
}
