//! A new time that has an end as well: "move it to 5-6:30pm", «на 3–10 апреля».

use super::words::{Wish, wish};
use crate::{
    Dates, Days, Moment, Stretch, Usually,
    date_order::DateOrder,
    dates::{Found, Tense},
    grammar::Cursor,
    lexicon::Sense,
    request::subject::{remainder, words},
    spec::{Clock, Day, Piece},
    time_of_day,
    token::{Token, tokenize, tokenize_with},
};

/// The wish for its start, and its length in minutes.
pub(super) fn hours(text: &str, moment: Moment, is_awaited: bool) -> Option<(Wish, i32)> {
    let stretch = Stretch::find(text, Usually::ByDay)?;
    let said = &text[stretch.words.clone()];
    let (is_english, has_dash) =
        (!tokenize(text).iter().any(Token::is_russian), !said.contains(" to "));
    // "Ten to six" and «на 10-15» are one time, and "from 9 to 10" has the old one first.
    let is_one_time = time_of_day(said).is_some() && !(is_english && has_dash);
    (!is_one_time && (is_awaited || !said.to_lowercase().starts_with("from"))).then_some(())?;
    let rest = [&text[..stretch.words.start], &text[stretch.words.end..]].join(" ");
    let wish = with(Piece::Clock(Clock::exactly(stretch.start)), &rest, moment, is_awaited)?;
    Some((wish, stretch.length().num_minutes().try_into().ok()?))
}

/// The wish for its first day, and all its days.
pub(super) fn days(text: &str, moment: Moment, is_awaited: bool) -> Option<(Wish, Days)> {
    let order = DateOrder::at(moment);
    let tokens = tokenize_with(text, order);
    let found = Found::among(&tokens, moment.today(), Tense::Future)?;
    let (Dates::On(days), Some((first, last))) = (found.dates, found.range) else { return None };
    let is_of_dates = first.time.is_none() && matches!(last.day, Day::Date(..));
    let opener = tokens.get(found.used.first()?.start)?;
    // "Move it from 3 to 10 April" has the old day first.
    let is_range = is_of_dates && (is_awaited || opener.text != "from");
    (is_range && days.count() <= Days::MAX_COUNT).then_some(())?;
    let rest = words(text, &tokens, &remainder(&tokens, &found.used));
    let start = with(Piece::Day(Day::Exact(days.first)), &rest, moment, is_awaited)?;
    // To a series, «с 3 по 10 апреля» gives its bounds.
    let bounds = opener.means(|sense| sense == Sense::From).then(|| wish(text, order, is_awaited));
    Some((bounds.flatten().unwrap_or(start), days))
}

/// The wish that the `rest` of the words make, with the `start` added.
fn with(start: Piece, rest: &str, moment: Moment, is_awaited: bool) -> Option<Wish> {
    const PADDING: &[Sense] =
        &[Sense::InOrderTo, Sense::For, Sense::At, Sense::Thanks, Sense::Filler];
    let tokens = tokenize(rest);
    let (mut c, mut corrects) = (Cursor::new(&tokens, 0), is_awaited);
    while !c.is_done() {
        if c.eat_any(&[Sense::Retract, Sense::Move]) {
            corrects = true;
        } else if c.mark(",.!").is_none() && !c.eat_any(PADDING) {
            let mut wish = wish(rest, DateOrder::at(moment), is_awaited)?;
            let Wish::Restate { new, .. } = &mut wish else { return None };
            new.push(start);
            return Some(wish);
        }
    }
    corrects.then(|| Wish::Restate { new: vec![start], denied: Vec::new(), end: None })
}
