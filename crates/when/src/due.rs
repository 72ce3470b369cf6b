//! Finds the day that a task or a forwarded notice names.

use crate::{
    AmbiguousDate, Doubt, Draft, Due, Moment, Question, Schedule, Undated,
    date_order::DateOrder,
    grammar::{self, Cursor, Hold, Mention},
    lexicon::Sense,
    request::{
        MAX_MENTIONS, course, leftover,
        runs::{Run, conflicts, runs},
        subject::{remainder, words},
    },
    resolve::{Resolved, date, options, readings, resolve},
    spec::{Clock, Day, HOUR, Month, Piece, Slot, Span, fills},
    token::{Token, tokenize, tokenize_asked, tokenize_with},
};
use chrono::{NaiveDate, NaiveTime, TimeDelta};

/// A date with no year that passed this recently is news of the past, not next year's plan.
const RECENT_DAYS: i64 = 45;

/// Whether `text` speaks anywhere of a time that isn't plainly past.
pub fn mentions_time(text: &str) -> bool {
    grammar::mentions(&tokenize(text), &(0..0))
        .iter()
        .any(|mention| mention.hold != Hold::Faint && !mention.pieces.iter().any(Piece::is_past))
}

/// The one clear future day or time in `text`. A bare hour takes its daytime reading.
pub fn find_due(text: &str, moment: Moment) -> Result<Due, Undated> {
    let tokens = tokenize_asked(text, DateOrder::at(moment));
    find_among(text, &tokens, grammar::mentions(&tokens, &(0..0)), moment)
}

/// Reads a day and nothing else, with or without its preposition: "Friday", "the 5th", «на завтра».
pub fn read_day(text: &str, moment: Moment) -> Option<NaiveDate> {
    let tokens = tokenize_with(text, DateOrder::at(moment));
    let mentions = grammar::mentions(&tokens, &(0..0));
    let is_read =
        |at: usize| tokens[at].is_mark() || mentions.iter().any(|one| one.tokens.contains(&at));
    let is_day = |one: &Mention| one.hold != Hold::Faint || fills(&one.pieces, &[Slot::Day]);
    (mentions.len() <= MAX_MENTIONS
        && (0..tokens.len()).all(is_read)
        && mentions.iter().all(is_day))
    .then_some(())?;
    let pieces: Vec<_> = mentions.into_iter().flat_map(|one| one.pieces).collect();
    (fills(&pieces, &[Slot::Day, Slot::Delay]) && !is_timed(&pieces)).then_some(())?;
    match resolve_due(pieces, moment).as_deref() {
        Ok([Schedule::Once(at)]) => Some(moment.zone.local(*at).date()),
        _ => None,
    }
}

pub(crate) fn find_among(
    text: &str,
    tokens: &[Token],
    mut mentions: Vec<Mention>,
    moment: Moment,
) -> Result<Due, Undated> {
    (mentions.len() <= MAX_MENTIONS).then_some(()).ok_or(Undated::Unclear)?;
    let all_mentions = mentions.clone();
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
    // In "prepare for Monday meeting" the day names the meeting.
    let describes = |run: &Run| {
        let start = Cursor::new(tokens, run.tokens.start);
        run.tokens.start > 0
            && start.sees(&[Sense::For])
            && !start.in_russian()
            && Cursor::new(tokens, run.tokens.end).sees_noun()
    };
    let mut runs = runs(tokens, mentions, 0);
    let all_runs = runs.clone();
    runs.retain(|run| {
        matches!(run.hold, Hold::Firm | Hold::Aside)
            && !run.pieces.iter().any(is_behind)
            && !describes(run)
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
            return Err(Undated::Unclear);
        }
    }
    if pieces.is_empty() {
        return Err(Undated::NoDate);
    } else if fills(&pieces, &[Slot::Repeat])
        || course::is_treatment_course(tokens, &all_mentions, &pieces)
    {
        return Err(Undated::Repeats);
    }
    let timed = is_timed(&pieces);
    let mut question = None;
    let left = leftover::find(&pieces, tokens, &used, all_runs)
        .filter(|run| timed && !run.pieces.iter().any(is_behind));
    match left {
        Some(day) if leftover::names_the_occasion(&used, tokens, &day, &(0..0)) => {
            pieces.extend(day.pieces);
        }
        Some(day) => question = which_day(pieces.clone(), &day.pieces, moment),
        None => {}
    }
    match resolve_due(pieces, moment).as_deref() {
        Ok(&[Schedule::Once(at)]) => Ok(Due {
            date: moment.zone.local(at).date(),
            at: timed.then_some(at),
            rest: words(text, tokens, &remainder(tokens, &used)),
            question,
            ambiguous_date: AmbiguousDate::among(tokens, moment)
                .filter(|date| date.taken == moment.zone.local(at).date()),
        }),
        Err(unsure) if unsure.doubt == Doubt::Impossible => Err(Undated::Impossible),
        _ => Err(Undated::Unclear),
    }
}

/// Asks whether `time` is meant at its next occurrence or on `day`. `None` if that is all one.
fn which_day(mut time: Vec<Piece>, day: &[Piece], moment: Moment) -> Option<Question> {
    settle_by_day(&mut time);
    let (next, named) = (resolve(&time, moment), resolve(&[&time, day].concat(), moment));
    let mut options = [options(next), options(named)].concat();
    options.dedup();
    let draft = Draft { pieces: time, ..Draft::default() };
    let (subject, doubt) = (String::new(), Doubt::WhichDay);
    (options.len() > 1).then_some(Question { subject, doubt, options, nag: false, draft })
}

pub(crate) fn is_timed(pieces: &[Piece]) -> bool {
    fills(pieces, &[Slot::Clock, Slot::Part]) || pieces.iter().any(Piece::is_elapsed_delay)
}

/// A day with no time is still ahead until it ends.
pub(crate) fn resolve_due(mut pieces: Vec<Piece>, moment: Moment) -> Resolved {
    settle_by_day(&mut pieces);
    if !is_timed(&pieces) {
        pieces.push(Piece::Clock(Clock::exactly(NaiveTime::MIN - TimeDelta::seconds(1))));
    }
    resolve(&pieces, moment)
}

/// Gives each bare hour its daytime reading.
pub(crate) fn settle_by_day(pieces: &mut [Piece]) {
    if !fills(pieces, &[Slot::Part]) {
        pieces.iter_mut().for_each(by_day);
    }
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
