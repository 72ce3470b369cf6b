//! Reads "a week before and on the day", «за час», «накануне вечером».

use chrono::{NaiveTime, TimeDelta};

use super::Lead;
use crate::{
    due::settle_by_day,
    grammar::{self, Cursor, take},
    lexicon::Sense,
    resolve::readings,
    spec::{DAY, HOUR, MINUTE, Part, Piece, Span, Unit},
    token::tokenize,
};

const MAX_LEADS: usize = 8;
const DAYS_IN_A_MONTH: i64 = 30;

/// Reads one or more notices, and nothing else.
pub fn read_leads(text: &str) -> Option<Vec<Lead>> {
    let tokens = tokenize(text);
    let mut c = Cursor::new(&tokens, 0);
    // In "a week and a day before" and «за неделю и день» one word marks both lengths.
    let (mut leads, mut is_marked, mut is_ahead) = (Vec::new(), false, false);
    while !c.is_done() && leads.len() < MAX_LEADS {
        is_ahead |= c.eat(Sense::Ahead);
        let lead = match c.attempt(named) {
            Some(lead) => {
                is_marked = true;
                lead
            }
            None => {
                let lead = of_span(length(&mut c)?)?;
                // "An hour earlier" moves a thing.
                let moves = c.peek().is_some_and(|word| word.text == "earlier");
                is_marked = (!moves && c.eat(Sense::Before)) || is_ahead;
                lead
            }
        };
        let lead = match lead {
            Lead::Days(days, said) => Lead::Days(days, time(&mut c, said).or(said)),
            minutes => minutes,
        };
        leads.extend((!leads.contains(&lead)).then_some(lead));
        let end = c.at;
        while c.mark(",.!").is_some() || c.eat_any(&[Sense::And, Sense::Thanks]) {}
        // The «дня» of «за неделю до дня рождения» is no second notice.
        (c.at > end || c.is_done() || c.sees(&[Sense::Ahead])).then_some(())?;
    }
    (c.is_done() && is_marked).then_some(leads)
}

fn named(c: &mut Cursor) -> Option<Lead> {
    if c.eat(Sense::Eve) {
        return Some(Lead::Days(1, None));
    } else if c.eat(Sense::TheDay) {
        return Some(Lead::Days(0, None));
    }
    // "The night before", «вечером накануне», "on the morning".
    let is_on = c.eat(Sense::On);
    c.eat(Sense::The);
    let part = take!(c, Part).or_else(|| take!(c, PartNoun))?;
    let days = match () {
        () if c.eat_any(&[Sense::Before, Sense::Eve]) => 1,
        () if c.eat_any(&[Sense::TheDay, Sense::Of]) || is_on => 0,
        () => return None,
    };
    Some(Lead::Days(days, hour_of(part)))
}

fn length(c: &mut Cursor) -> Option<Span> {
    c.eat(Sense::The);
    // The "15" of "15 and 5 minutes".
    let shared = c.attempt(|c| {
        let (amount, _) = c.digits()?;
        let mut next = *c;
        (next.eat(Sense::And) || next.mark(",").is_some()).then_some(())?;
        next.eat(Sense::Ahead);
        Some(Span::of(i64::from(amount) * 1000, grammar::measure(&mut next)?.1))
    });
    let days = |c: &mut Cursor| {
        grammar::measure(c)
            .map(|(amount, unit)| Span::of(amount, unit))
            .filter(|one| one.has_days())
    };
    shared.or_else(|| c.attempt(days)).or_else(|| grammar::span(c))
}

fn of_span(span: Span) -> Option<Lead> {
    let days = span.months * DAYS_IN_A_MONTH + span.days;
    match span.seconds {
        0 => u16::try_from(days)
            .ok()
            .filter(|days| *days <= Lead::MAX_DAYS)
            .map(|days| Lead::Days(days, None)),
        seconds => u16::try_from((days * DAY + seconds) / MINUTE)
            .ok()
            .filter(|minutes| *minutes > 0)
            .map(Lead::Minutes),
    }
}

/// "At 6pm", «утром». After "the evening before", which gave `usual`, "at 8" is 20:00.
fn time(c: &mut Cursor, usual: Option<NaiveTime>) -> Option<NaiveTime> {
    let part = take!(c, Part);
    let clock = c.attempt(|c| {
        c.need(Sense::At)?;
        grammar::clock(c).filter(|_| !c.sees(&[Sense::Unit(Unit::Day)]))
    });
    let Some(clock) = clock else { return part.and_then(hour_of) };
    let part = part.or_else(|| take!(c, Part));
    let part = part.or((usual == hour_of(Part::Evening)).then_some(Part::Evening));
    let mut pieces = Vec::from_iter([Piece::Clock(clock)].into_iter().chain(part.map(Piece::Part)));
    settle_by_day(&mut pieces);
    let Piece::Clock(clock) = pieces[0] else { return None };
    readings(clock, part).first().map(|seconds| NaiveTime::MIN + TimeDelta::seconds(*seconds))
}

/// "The night before" is in time to pack a bag.
fn hour_of(part: Part) -> Option<NaiveTime> {
    let hour = match part {
        Part::Am | Part::Morning => 9,
        Part::Lunch => 13,
        Part::Pm | Part::Afternoon => 14,
        Part::EndOfDay => 17,
        Part::Evening | Part::Night | Part::NightOfDate => 19,
    };
    Some(NaiveTime::MIN + TimeDelta::seconds(hour * HOUR))
}
