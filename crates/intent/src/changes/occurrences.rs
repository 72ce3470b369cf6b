//! Skips or moves some occurrences of a series: "no piano next week", «с февраля английский в 18».

use chrono::Datelike;
use when::{Dates, Days, Edit, Moment};
use words::Words;

use super::{Change, EVENT, SERIES, reach};
use crate::{
    Order, Reach, Scene,
    cutting::{around, gaps, tidy, trim, without},
    grammar::{Role, Sentence},
    lexicon::*,
};

pub(crate) fn read(text: &str, scene: &Scene) -> Option<Change> {
    let moment = scene.moment;
    match around(MOVE_SOME, text) {
        Some((before, rest)) => moved(before, rest, moment),
        None => skipped(text, moment)
            .or_else(|| reported(text, moment))
            .or_else(|| stated(text, moment)),
    }
}

fn skipped(text: &str, moment: Moment) -> Option<Change> {
    let (words, today) = (Words::of(text), moment.today());
    [CALLING_OFF, SKIP, PAUSING, NONE_OF, IS_OFF, OFF]
        .into_iter()
        .any(|cues| words.contain(cues))
        .then_some(())?;
    let tonight = without(TONIGHT, text).map(|rest| (Reach::On(Days::one(today)), rest));
    let is_part_of_day = tonight.is_some();
    let (reach, rest) = match tonight.or_else(|| reach::find(text, moment)) {
        Some((reach, rest)) => (Some(reach), rest),
        None => (None, text.to_owned()),
    };
    let no_more = without(NO_MORE, &rest);
    let rest = trim(BEFORE_NEWS, &rest);
    let ordered = [CALLING_OFF, SKIP, PAUSING].into_iter().find_map(|verbs| verbs.after(rest));
    // With a comma, "no" answers something.
    let denied = NONE_OF.strip(rest).filter(|name| !name.starts_with(','));
    // "Piano's off".
    let denied = denied.or_else(|| OFF.before(rest)?.strip_suffix('s')?.strip_suffix(['\'', '’']));
    let told = || {
        IS_OFF.before(rest).or(IS_OFF.after(rest)).or(denied).filter(|name| !tidy(name).is_empty())
    };
    let name = trim(AROUND_A_SERIES, ordered.or_else(told)?);
    let next = THE_NEXT.after(name);
    let reach = match reach {
        // A pause with no end is the plain one, which can be resumed.
        Some(Reach::From(_)) if words.contain(PAUSING) => return None,
        Some(Reach::All) => return None,
        Some(reach) => reach,
        None if next.is_some() || SKIP.strip(rest).is_some() => Reach::Next,
        None if no_more.is_some() && ordered.is_none() => Reach::From(today),
        None => return None,
    };
    // A reminder may come at other hours of that day too.
    let untimed =
        gaps(name).find(|(_, time)| AT.strip(time).is_some() && when::time_of_day(time).is_some());
    let sorts = if untimed.is_some() || is_part_of_day { EVENT } else { SERIES };
    let name = untimed.map(|(name, _)| name).or(next).unwrap_or(name);
    let change = Change::new(name, sorts, Order::DeleteSome(reach))?;
    // "Skip it" and "skip the next one" are follow-ups of their own.
    let is_follow_up = change.is_of_it() && reach == Reach::Next;
    (!is_follow_up && !Sentence::of(text).has(Role::OtherList)).then_some(change)
}

/// `rest` follows the verb, and a reach may stand `before` it.
fn moved(before: &str, rest: &str, moment: Moment) -> Option<Change> {
    let leading = match before {
        "" => None,
        words => Some(reach::whole(words, moment)?),
    };
    let bare = MOVE_TO.after(rest).map(|time| ("", time));
    bare.into_iter().chain(MOVE_TO.splits(rest)).find_map(|(name, time)| {
        let beside_time = || {
            gaps(time).find_map(|(head, tail)| {
                let read = |(reach, time)| {
                    Some((reach::marked(reach, moment)?, Edit::of_time(time, moment)?))
                };
                [(tail, head), (head, tail)].into_iter().find_map(read)
            })
        };
        if let Some((reach, edit)) = beside_time().filter(|_| leading.is_none()) {
            return Change::new(name, SERIES, Order::MoveSome(reach, edit));
        }
        if let Some(change) = between_dates(name, time, moment) {
            return Some(change);
        }
        let edit = Edit::of_time(time, moment)?;
        let (reach, name) = match leading {
            Some(reach) => (reach, name.to_owned()),
            None => in_name(name, time, &edit, moment)?,
        };
        Change::new(&name, SERIES, Order::MoveSome(reach, edit))
    })
}

/// In «с 6 января на 7» the bare number is a day of the same month.
fn between_dates(name: &str, number: &str, moment: Moment) -> Option<Change> {
    let number = number.parse().ok().filter(|_| name.contains(|c: char| c.is_ascii_digit()))?;
    let (Dates::From(days), name) = when::find_dates(name, moment)? else { return None };
    let day =
        days.first.with_day(number).filter(|day| days.count() == 1 && *day >= moment.today())?;
    Change::new(&name, SERIES, Order::MoveSome(Reach::On(days), Edit::on(day)))
}

/// The reach in "Thursday's piano", "the next piano" or "all piano lessons", and the name without it.
fn in_name(name: &str, time: &str, edit: &Edit, moment: Moment) -> Option<(Reach, String)> {
    // In "from Thursday to Friday" the first day is the one that moves.
    if let Some((Dates::From(days), rest)) = when::find_dates(name, moment)
        && days.count() == 1
        && !edit.is_for_series()
        && when::find_dates(time, moment).is_some()
    {
        return Some((Reach::On(days), rest));
    }
    let counted = [(THE_NEXT, Reach::Next), (ALL_OF, Reach::All)];
    let counted = || {
        counted.into_iter().find_map(|(words, reach)| Some((reach, words.after(name)?.to_owned())))
    };
    reach::find(name, moment).or_else(counted)
}

/// "Piano is at 5 tomorrow", «теперь английский в 17».
fn stated(text: &str, moment: Moment) -> Option<Change> {
    let text = trim(BEFORE_NEWS, text);
    (when::mentions_time(text) && !when::has_request_verb(text)).then_some(())?;
    let with = |(reach, rest): (Reach, &str)| {
        let read = |(name, time): (&str, &str)| {
            let (name, time) = (trim(HAS_MOVED, name), MOVE_TO.skip(time));
            // A bare "5" may count anything, and a length is no new time.
            (BEFORE_A_TIME.strip(time).is_some()
                || time.contains(':')
                || time.ends_with('m')
                || Words::of(rest).contain(WAS_MOVED))
            .then_some(())?;
            (!name.is_empty() && !when::has_talk(name) && !Words::of(name).contain(NOT_IN_A_NAME))
                .then_some(())?;
            // «Магазин до 18:00» gives no start.
            UNTIL.before(name).or(PREPOSITION.before(name)).is_none().then_some(())?;
            // A lone «день» is no time, and "at 3 and 5" is two.
            let is_one_time = (time.contains(|c: char| c.is_ascii_digit())
                || when::mentions_time(time))
                && (matches!(reach, Reach::From(_)) || !Words::of(time).contain(AND));
            let edit = Edit::of_time(time, moment)
                .filter(|_| is_one_time && UNTIL.strip(time).is_none())?;
            let sorts = if matches!(reach, Reach::From(_)) { SERIES } else { EVENT };
            Change::new(name, sorts, Order::MoveSome(reach, edit))
                .filter(|change| !change.is_of_it() || sorts == SERIES)
        };
        gaps(rest).flat_map(|(head, tail)| [(head, tail), (tail, head)]).find_map(read)
    };
    let anywhere = reach::find(text, moment).and_then(|(reach, rest)| with((reach, &rest)));
    // In "from March piano is on Friday" the second day is the new time.
    let at_an_end = || {
        // A bare month at the end is a part of a date.
        let is_from = |words: &str| SINCE.strip(words).is_some();
        let mut ends =
            gaps(text).map(|(head, tail)| if is_from(tail) { (tail, head) } else { (head, tail) });
        // «С 23 по 29 марта» is one range, and no time followed by an end.
        let is_range = matches!(when::find_dates(text, moment), Some((Dates::On(days), _)) if days.count() > 1);
        let is_explicit =
            !is_range && [HAS_MOVED, SINCE].into_iter().any(|cues| Words::of(text).contain(cues));
        is_explicit
            .then(|| ends.find_map(|(reach, rest)| with((reach::whole(reach, moment)?, rest))))?
    };
    anywhere.or_else(at_an_end)
}

/// "The dentist has moved to Friday", which is a plain move.
fn reported(text: &str, moment: Moment) -> Option<Change> {
    let (name, rest) = around(WAS_MOVED, text)?;
    (!matches!(reach::find(text, moment), Some((Reach::From(_), _)))).then_some(())?;
    let (name, edit) = (trim(HAS_MOVED, name), Edit::of_time(MOVE_TO.after(rest)?, moment)?);
    let name = trim(BEING, name);
    Change::new(name, EVENT, Order::Move(edit)).filter(|change| !change.is_of_it())
}
