//! Asking to be nagged, and how often. "Nag every 10 minutes" is no series: Done ends it.

use std::ops::Range;

use super::{MAX_MENTIONS, bounds::firm, runs::touches, verb::phrase_before};
use crate::{
    NagPace,
    grammar::{self, Cursor, Hold, Mention},
    lexicon::Sense,
    spec::{DAY, HOUR, MINUTE, Piece, Slot, Span, fills},
    token::{Token, tokenize},
};

/// Up to this, an interval after "repeat" is a nag's. Nobody wants it round the clock.
const SHORT_INTERVAL: i64 = 30 * MINUTE;
/// From this on, "every 4 hours until I take it" is a series of doses, each of which nags.
const DOSING_INTERVAL: i64 = 4 * HOUR;
const MAX_NAGS: i64 = 100;

#[derive(Default)]
pub(crate) struct Nagging {
    /// Where the message asks for it.
    pub tokens: Vec<Range<usize>>,
    pub pace: Option<NagPace>,
}

impl Nagging {
    /// Takes the nag's own interval out of `mentions`. If no other time is given, the first comes after one interval.
    /// `is_asked` is whether nagging was asked for outside these words.
    pub(crate) fn find(
        tokens: &[Token],
        mentions: &mut Vec<Mention>,
        verb: &Range<usize>,
        is_asked: bool,
    ) -> Self {
        let (insists, mut until_done) =
            (phrases(tokens, Sense::Nag), phrases(tokens, Sense::UntilDone));
        if until_done.is_empty() {
            until_done.extend(mentions.last().and_then(|last| closing_condition(tokens, last)));
        }
        let is_until_done = !until_done.is_empty();
        let only_until_done = is_until_done && insists.is_empty();
        let mut nagging = Self { tokens: [insists, until_done].concat(), pace: None };
        let found = (0..mentions.len()).rev().find_map(|index| {
            let seconds = interval(&mentions[index])?;
            let start = mentions[index].tokens.start;
            let others = || mentions.iter().filter(move |other| other.tokens.start != start);
            let has = |slots: &[Slot]| {
                others().any(|other| other.hold != Hold::Faint && fills(&other.pieces, slots))
            };
            let has_start = has(&[Slot::Clock, Slot::Part, Slot::Day, Slot::Delay, Slot::Repeat]);
            let has_closing = firm(mentions).any(|piece| matches!(piece, Piece::UntilClock(_)));
            let is_unbounded = !has(&[Slot::End]) && !has_closing;
            let nag = phrase_before(tokens, start, &[Sense::NagEvery]);
            let again = phrase_before(tokens, start, &[Sense::Again]).filter(|at| *at >= verb.end);
            // "At 9pm to lock up, every 10 minutes", whatever verb came with it.
            let trails_time = others().any(|other| {
                other.hold == Hold::Firm
                    && fills(&other.pieces, &[Slot::Clock])
                    && other.tokens.end < start
                    && !touches(tokens, other.tokens.end..start)
            }) && !has(&[Slot::Hours]);
            let is_nags = match (nag, again) {
                _ if has_closing => false,
                // "Nag me every day at 9" is the request itself.
                (Some(at), _) if at < verb.end => {
                    is_unbounded && (seconds <= SHORT_INTERVAL || is_until_done && seconds < DAY)
                }
                (Some(_), _) => has_start || (is_unbounded && seconds < DOSING_INTERVAL),
                (_, Some(_)) if has_start && is_until_done => seconds < DAY,
                (_, Some(_)) if has_start && is_unbounded && seconds <= SHORT_INTERVAL => true,
                _ if (is_asked || trails_time) && is_unbounded && seconds <= SHORT_INTERVAL => true,
                _ => only_until_done && is_unbounded && seconds < DOSING_INTERVAL,
            };
            is_nags.then_some((index, seconds, nag.or(again).unwrap_or(start), has_start))
        });
        let Some((index, seconds, start, has_start)) = found else { return nagging };
        let mut end = mentions[index].tokens.end;
        let next = mentions.get(index + 1).filter(|next| touches(tokens, end..next.tokens.start));
        let times = next.and_then(|next| times(next, seconds));
        if times.is_some() {
            end = mentions.remove(index + 1).tokens.end;
        }
        let mut has_start = has_start;
        for mention in &mut *mentions {
            if let [Piece::StartClock(clock)] = mention.pieces[..] {
                (mention.pieces, has_start) = (vec![Piece::Clock(clock)], true);
            }
        }
        if has_start {
            mentions.remove(index);
        } else {
            let first = Piece::Delay(Span { seconds, ..Span::default() });
            (mentions[index].pieces, mentions[index].hold) = (vec![first], Hold::Firm);
        }
        nagging.tokens.push(start..end);
        nagging.pace = pace(seconds, times);
        nagging
    }
}

/// Reads "nag me every 10 minutes" or «повторяй каждые 5 минут, пока не сделаю», and nothing else.
pub fn nag_pace(text: &str) -> Option<NagPace> {
    let tokens = tokenize(text);
    let mut c = Cursor::new(&tokens, 0);
    let pad = |c: &mut Cursor| {
        while c.eat_mark() || c.eat_any(&[Sense::Thanks, Sense::UntilDone]) {}
    };
    c.eat(Sense::And);
    pad(&mut c);
    let insists = c.eat(Sense::NagEvery);
    (insists || (c.eat(Sense::Again) && !phrases(&tokens, Sense::UntilDone).is_empty()))
        .then_some(())?;
    let every = grammar::mention(&tokens, c.at)?;
    let seconds = interval(&every)?;
    c.at = every.tokens.end;
    pad(&mut c);
    c.is_done().then(|| pace(seconds, None))?
}

/// "Until I lock it" or «пока не закрою» at the very end, after a short interval: any verb means Done there.
fn closing_condition(tokens: &[Token], every: &Mention) -> Option<Range<usize>> {
    interval(every).filter(|seconds| *seconds <= SHORT_INTERVAL)?;
    let mut c = Cursor::new(tokens, every.tokens.end);
    while c.eat_mark() {}
    let words: Vec<_> =
        tokens[c.at..].iter().filter(|word| !word.is_mark()).map(|word| &*word.text).collect();
    let is_condition = matches!(
        words[..],
        ["пока", "не", _]
            | ["пока", "я", "не", _]
            | ["until" | "till", "i" | "ive" | "its", _]
            | ["until" | "till", "i" | "ive", _, "it" | "them"]
            | ["until" | "till", "taken" | "paid" | "finished"]
    );
    is_condition.then_some(c.at..tokens.len())
}

fn phrases(tokens: &[Token], sense: Sense) -> Vec<Range<usize>> {
    let phrase = |at| {
        let mut c = Cursor::new(tokens, at);
        c.eat(sense).then_some(at..c.at)
    };
    (0..tokens.len()).filter_map(phrase).take(MAX_MENTIONS).collect()
}

/// The seconds of a repetition in whole minutes, up to a day.
fn interval(mention: &Mention) -> Option<i64> {
    let [Piece::Every(count, unit)] = mention.pieces[..] else { return None };
    let span = Span::of(i64::from(count) * 1000, unit);
    let seconds = span.days * DAY + span.seconds;
    (span.months == 0 && (MINUTE..=DAY).contains(&seconds) && seconds % MINUTE == 0)
        .then_some(seconds)
}

/// How many nags "3 times" or "for an hour" allows.
fn times(mention: &Mention, seconds: i64) -> Option<i64> {
    let times = match mention.pieces[..] {
        [Piece::Count(count)] => count.into(),
        [Piece::Lasting(span)] if !span.has_days() => span.seconds / seconds,
        _ => return None,
    };
    Some(times.clamp(1, MAX_NAGS))
}

fn pace(seconds: i64, times: Option<i64>) -> Option<NagPace> {
    let times = times.and_then(|times| times.try_into().ok());
    Some(NagPace { minutes: (seconds / MINUTE).try_into().ok()?, times })
}
