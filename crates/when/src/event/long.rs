//! Events that take whole days, or run from one day into another.

use std::ops::Range;

use chrono::{DateTime, NaiveDate, TimeDelta, Utc};

use super::{EventWords, Lexed};
use crate::{
    AmbiguousDate, Dates, Days, Doubt, Draft, Moment, Phrasing, Reading, Request, Schedule,
    date_order::DateOrder,
    dates::{Found, Tense},
    due::{is_timed, resolve_due, settle_by_day},
    grammar::{self, Bound, Cursor, Hold, Mention, Named},
    lexicon::Sense,
    request::{
        conclude,
        course::has_treatment,
        subject::{remainder, subject, words},
    },
    resolve::resolve,
    spec::{Clock, Day, Piece, Slot, Unit, Which, fills},
    token::{Token, tokenize_asked},
};

/// `None` for an event of any other kind.
pub(super) fn read(text: &str, moment: Moment) -> Option<EventWords> {
    let order = DateOrder::at(moment);
    let all = tokenize_asked(text, order);
    let all_day = (0..all.len()).find_map(|at| {
        let mut c = Cursor::new(&all, at);
        c.need(Sense::AllDay).map(|()| at..c.at)
    });
    let text = &match &all_day {
        Some(place) => without(text, &all, std::slice::from_ref(place)),
        None => text.to_owned(),
    };
    let tokens = tokenize_asked(text, order);
    let mentions = firm(&tokens);
    let found = Found::among(&tokens, moment.today(), Tense::Future);
    // "Monday to Friday" is a series to the grammar, and here the days themselves.
    let is_range = |mention: &Mention| {
        let holds = |used: &Range<usize>| {
            used.start <= mention.tokens.start && mention.tokens.end <= used.end
        };
        found.as_ref().is_some_and(|found| found.range.is_some() && found.used.iter().any(holds))
    };
    if mentions.iter().any(|one| fills(&one.pieces, &[Slot::Repeat]) && !is_range(one)) {
        return all_day.and_then(|_| repeating(text, &tokens, mentions, moment));
    }
    let found = found?;
    let (Dates::On(days) | Dates::From(days)) = found.dates else { return None };
    let is_named = found.range.is_some() || found.length.is_some();
    (is_named || (all_day.is_some() && matches!(found.dates, Dates::On(_)))).then_some(())?;
    let phrasing = Phrasing::new(&[], AmbiguousDate::among(&tokens, moment));
    let rest = Rest::new(&without(text, &tokens, &found.used), moment);
    let draft = Draft { subject: rest.title.clone(), ..Draft::default() };
    let doubt = match () {
        () if days.count() > Days::MAX_COUNT => Some(Doubt::Impossible),
        () if days.last < moment.today() => Some(Doubt::Past),
        () => None,
    };
    if let Some(doubt) = doubt {
        let reading = conclude(draft, Err(doubt.into()), text, moment);
        return Some(EventWords { reading, due: None, minutes: None, is_all_day: false });
    }
    let once = |schedule, length: TimeDelta, is_all_day| {
        let (subject, schedules) = (rest.title.clone(), vec![schedule]);
        let minutes = Some(length.num_minutes().try_into().ok().filter(|minutes| *minutes > 0)?);
        let reading =
            Reading::Request(Request { subject, schedules, phrasing, ..Request::default() });
        Some(EventWords { reading, due: None, minutes, is_all_day })
    };
    let is_any_week = |day| matches!(day, Day::Weekday(_, Which::Coming(1)));
    match (found.range, found.length) {
        (Some((Bound { time: Some(time), day }, last)), _) => {
            // "Monday 5pm until 29 March" is a series.
            let is_series =
                is_any_week(day) && last.time.is_none() && matches!(last.day, Day::Date(..));
            (rest.time.is_empty() && !is_series).then_some(())?;
            let start = instant(days.first, &[time], moment)?;
            let end = match last.time {
                Some(time) => instant(days.last, &[time], moment)?,
                None => days.span(moment.zone).end,
            };
            once(Schedule::Once(start), end - start, false)
        }
        _ if rest.time.is_empty() => {
            once(Schedule::whole_day(days.first), TimeDelta::days(days.count()), true)
        }
        // With an hour, "Mon-Fri" comes every week.
        (Some((first, last)), _) if is_any_week(first.day) && is_any_week(last.day) => None,
        // "Saturday at 10 for 6 weeks" is a series, and so is a treatment.
        (_, Some((Named::Day(Day::Weekday(..)), _))) if days.count() > 7 => None,
        (_, Some(_)) if rest.minutes.is_none() => {
            let start = instant(days.first, &rest.time, moment)?;
            let length = TimeDelta::days(days.count());
            (!has_treatment(&tokens)).then(|| once(Schedule::Once(start), length, false))?
        }
        (None, None) => None,
        _ => {
            let [first, last] = [days.first.max(moment.today()), days.last].map(Day::Exact);
            let mut pieces =
                vec![Piece::Every(1, Unit::Day), Piece::Start(first), Piece::Until(last)];
            pieces.extend(&rest.time);
            settle_by_day(&mut pieces);
            let resolved = resolve(&pieces, moment);
            let reading = conclude(Draft { pieces, ..draft }, resolved, text, moment);
            Some(EventWords { reading, due: None, minutes: rest.minutes, is_all_day: false })
        }
    }
}

/// What is left of an event's words once its days are taken out.
struct Rest {
    title: String,
    time: Vec<Piece>,
    minutes: Option<i32>,
}

impl Rest {
    fn new(text: &str, moment: Moment) -> Self {
        let Lexed { text, tokens, start, minutes, .. } = Lexed::new(text, moment);
        let mut mentions = firm(&tokens);
        mentions.retain(|one| fills(&one.pieces, &[Slot::Clock, Slot::Part]));
        let (mut used, mut time) = taken(mentions);
        if let Some((at, start)) = start {
            used.push(at..at + 1);
            time.push(Piece::Clock(Clock::exactly(start)));
        }
        Self { title: words(&text, &tokens, &subject(&tokens, &used)), time, minutes }
    }
}

/// "Every Monday", with "all day" taken out.
fn repeating(
    text: &str,
    tokens: &[Token],
    mentions: Vec<Mention>,
    moment: Moment,
) -> Option<EventWords> {
    let (used, pieces) = taken(mentions);
    let subject = words(text, tokens, &subject(tokens, &used));
    let schedules = whole_days(pieces, moment)?;
    let reading = Reading::Request(Request { subject, schedules, ..Request::default() });
    Some(EventWords { reading, due: None, minutes: Some(Days::MINUTES), is_all_day: true })
}

/// The schedules of pieces that name no time of day.
pub(super) fn whole_days(pieces: Vec<Piece>, moment: Moment) -> Option<Vec<Schedule>> {
    (!is_timed(&pieces) && !pieces.iter().any(Piece::is_interval)).then_some(())?;
    let whole = |schedule: &Schedule| {
        let day = moment.zone.local(schedule.first()).date();
        match schedule {
            Schedule::Once(_) => Some(Schedule::whole_day(day)),
            Schedule::Series(series) => {
                Schedule::whole_days(series.rule().clone(), day, series.end())
            }
        }
    };
    resolve_due(pieces, moment).ok()?.iter().map(whole).collect()
}

fn firm(tokens: &[Token]) -> Vec<Mention> {
    let mut mentions = grammar::mentions(tokens, &(0..0));
    mentions.retain(|mention| mention.hold != Hold::Faint);
    mentions
}

fn taken(mentions: Vec<Mention>) -> (Vec<Range<usize>>, Vec<Piece>) {
    let pieces = mentions.iter().flat_map(|one| one.pieces.clone()).collect();
    (mentions.into_iter().map(|one| one.tokens).collect(), pieces)
}

fn without(text: &str, tokens: &[Token], taken: &[Range<usize>]) -> String {
    words(text, tokens, &remainder(tokens, taken))
}

/// The `time` on `day`, even if that has passed.
fn instant(day: NaiveDate, time: &[Piece], moment: Moment) -> Option<DateTime<Utc>> {
    let now = Days::one(day).span(moment.zone).start - TimeDelta::seconds(1);
    let pieces = [&[Piece::Day(Day::Exact(day))], time].concat();
    match resolve_due(pieces, Moment { now, ..moment }).ok()?[..] {
        [Schedule::Once(at)] => Some(at),
        _ => None,
    }
}
