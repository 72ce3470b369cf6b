//! Finds the day that a task or a forwarded notice names.

use crate::{
    Due, Moment, Schedule,
    grammar::{self, Hold},
    request::{
        MAX_MENTIONS,
        runs::{conflicts, runs},
        subject::{remainder, words},
    },
    resolve::{date, readings, resolve},
    spec::{Clock, Day, HOUR, Month, Piece, Slot, Span, fills},
    token::tokenize,
};
use chrono::{NaiveTime, TimeDelta};

/// A date with no year that passed this recently is news of the past, not next year's plan.
const RECENT_DAYS: i64 = 45;

/// The one clear future day or time in `text`. A bare hour takes its daytime reading.
pub fn find_due(text: &str, moment: Moment) -> Option<Due> {
    let tokens = tokenize(text);
    let mut mentions = grammar::mentions(&tokens, &(0..0));
    (mentions.len() <= MAX_MENTIONS).then_some(())?;
    mentions.retain_mut(|mention| {
        mention.pieces = match mention.pieces[..] {
            [Piece::Until(day) | Piece::Start(day)] | [Piece::Start(day), Piece::Until(_)] => {
                vec![Piece::Day(day)]
            }
            [Piece::UntilClock(clock) | Piece::StartClock(clock)]
            | [Piece::StartClock(clock), _] => vec![Piece::Clock(clock)],
            _ => {
                return !fills(&mention.pieces, &[Slot::End, Slot::Except, Slot::Shift])
                    && (mention.hold != Hold::Faint
                        || mention.tokens.start > 0
                        || fills(&mention.pieces, &[Slot::Day]));
            }
        };
        true
    });
    let today = moment.today();
    let is_behind = |piece: &Piece| match *piece {
        Piece::Day(day @ Day::Date(_, Some(Month::Named(..)))) => Span::days(-RECENT_DAYS)
            .added_to(today)
            .and_then(|then| date(day, then))
            .is_some_and(|date| date < today),
        _ => piece.is_past(),
    };
    let mut runs = runs(&tokens, mentions, 0);
    runs.retain(|run| {
        matches!(run.hold, Hold::Firm | Hold::Aside) && !run.pieces.iter().any(is_behind)
    });
    runs.sort_by_key(|run| run.hold != Hold::Firm);
    let day_in = |pieces: &[Piece]| {
        pieces
            .iter()
            .find_map(|piece| if let Piece::Day(day) = piece { date(*day, today) } else { None })
    };
    let (mut pieces, mut used) = (Vec::new(), Vec::new());
    for run in runs {
        if !conflicts(&pieces, &run.pieces) {
            pieces.extend(run.pieces);
            used.push(run.tokens);
        } else if run.hold == Hold::Firm
            && day_in(&run.pieces).is_some_and(|other| Some(other) != day_in(&pieces))
        {
            return None;
        }
    }
    let timed =
        fills(&pieces, &[Slot::Clock, Slot::Part]) || pieces.iter().any(Piece::is_elapsed_delay);
    if !fills(&pieces, &[Slot::Part]) {
        pieces.iter_mut().for_each(by_day);
    }
    if !timed && !pieces.is_empty() {
        // A day with no time is still ahead until it ends.
        pieces.push(Piece::Clock(Clock::exactly(NaiveTime::MIN - TimeDelta::seconds(1))));
    }
    let [Schedule::Once(at)] = resolve(&pieces, moment).ok()?[..] else { return None };
    Some(Due {
        date: moment.zone.local(at).date(),
        at: timed.then_some(at),
        rest: words(text, &tokens, &remainder(&tokens, &used)),
    })
}

fn by_day(piece: &mut Piece) {
    if let Piece::Clock(clock) = piece
        && let Some(time) = readings(*clock, None)
            .into_iter()
            .find(|time| clock.is_open() && (8 * HOUR..20 * HOUR).contains(time))
    {
        *clock = Clock::exactly(NaiveTime::MIN + TimeDelta::seconds(time));
    }
}
