//! Gives a thing another name, length or details: "rename X to Y", «продли отпуск до 12 апреля».

use sanitize::Clean;
use when::{Dates, Moment};
use words::Words;

use super::{ANY, Change, EVENT, details};
use crate::{
    Length, Order, Scene,
    cutting::{around, gaps, trim_end, without},
    lexicon::*,
};

const QUOTES: [char; 5] = ['"', '«', '»', '“', '”'];

pub(crate) fn read(text: &str, scene: &Scene) -> Option<Change> {
    renamed(text, scene.moment)
        .or_else(|| resized(text, scene.moment))
        .or_else(|| just_ended(text, scene))
        .or_else(|| details::change(text, scene))
}

fn renamed(text: &str, moment: Moment) -> Option<Change> {
    let (name, title) = match CALL_IT.after(text) {
        // "Call it off", "call it a day".
        Some(title) if IDIOMS_OF_CALLING.is(title) || when::mentions_time(title) => return None,
        Some(title) => ("", title),
        None => {
            let rest = RENAME.after(text)?;
            // Either name may have a «в» of its own, which quotes settle.
            let quoted = RENAME_TO
                .splits(rest)
                .find(|(name, title)| name.ends_with(QUOTES) || title.starts_with(QUOTES));
            quoted.or_else(|| around(RENAME_TO, rest))?
        }
    };
    let title = Some(title.trim_matches(QUOTES)).filter(|title| !title.is_empty())?;
    // In "the Friday meeting" the day is no part of the name.
    let undated = when::find_dates(name, moment)
        .map(|(_, rest)| rest)
        .filter(|rest| !THE_THING.is(rest) && !POSSESSIVE.skip(rest).is_empty());
    let name = undated.as_deref().unwrap_or(name);
    Change::new(name.trim_matches(QUOTES), ANY, Order::Rename(Clean::new(title)))
}

fn resized(text: &str, moment: Moment) -> Option<Change> {
    let change = |name, length| Change::new(name, EVENT, Order::Resize(length));
    if let Some((name, end)) = around(ENDS, text) {
        return change(MAKE.skip(name), until(end, moment)?);
    } else if let Some((name, length)) = around(LASTS, text) {
        return change(
            name,
            when::read_minutes(length).map(Length::Minutes).or_else(|| until(length, moment))?,
        );
    }
    let verbs = [(EXTEND, Some(1)), (SHORTEN, Some(-1)), (MAKE, None)];
    let (rest, sign) =
        verbs.into_iter().find_map(|(verbs, sign)| Some((verbs.after(text)?, sign)))?;
    let compared = [(LONGER, 1), (SHORTER, -1)];
    let compared =
        compared.into_iter().find_map(|(words, sign)| Some((without(words, rest)?, sign)));
    let (rest, sign) = compared.as_ref().map_or((rest, sign), |(rest, sign)| (rest, Some(*sign)));
    let length = |words: &str| match sign {
        // «Сделай на 2 часа» may name an hour.
        None if MOVE_TO.strip(words).is_some() => None,
        None => when::read_minutes(trim_end(LONG, words)).map(Length::Minutes),
        Some(sign) => match THROUGH.after(words) {
            Some(end) => {
                until(words, moment).or_else(|| when::read_minutes(end).map(Length::Minutes))
            }
            None => when::read_minutes(words)
                .map(|minutes| Length::By(sign * minutes))
                .or_else(|| until(words, moment)),
        },
    };
    [("", rest)]
        .into_iter()
        .chain(gaps(rest))
        .find_map(|(name, words)| Change::new(name, EVENT, Order::Resize(length(words)?)))
}

/// "It's 90 minutes" or «до 18:30», right after an event's card.
fn just_ended(text: &str, scene: &Scene) -> Option<Change> {
    (scene.is_just_confirmed || scene.is_reply).then_some(())?;
    let said = IT_IS.after(text);
    let end = UNTIL.after(said.unwrap_or(text)).and_then(when::daytime).map(Length::UntilTime);
    let length = end.or_else(|| when::read_minutes(trim_end(LONG, said?)).map(Length::Minutes))?;
    Change::new("", EVENT, Order::Resize(length))
}

/// "At 6", "until Sunday", «до 12 апреля».
fn until(words: &str, moment: Moment) -> Option<Length> {
    let end = THROUGH.after(words).or(UNTIL.after(words)).unwrap_or(words);
    // "To 2 hours" is a length.
    let is_length =
        when::read_minutes(end).is_some() && Words::of(words).start_with(INFINITIVE_MARK);
    if let Some(time) = when::daytime(end).filter(|_| !is_length) {
        return Some(Length::UntilTime(time));
    }
    match when::find_dates(end, moment)? {
        (Dates::On(days), rest) if rest.is_empty() && days.count() == 1 => {
            Some(Length::UntilDay(days.last))
        }
        _ => None,
    }
}
