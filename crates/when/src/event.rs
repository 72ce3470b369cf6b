//! The time of an event, which has a length and takes "for Friday" as its day.

mod count;
mod long;

use std::ops::Range;

use chrono::{NaiveDate, NaiveTime};

use crate::{
    AmbiguousDate, Days, Doubt, Draft, Due, Moment, Phrasing, Reading, Request, Schedule, Stretch,
    Usually, bare,
    date_order::DateOrder,
    due,
    grammar::{self, Cursor, Hold, Mention},
    lexicon::Sense,
    read_period,
    request::{self, conclude},
    spec::{Clock, Day, Piece, Slot, Unit, fills, overlay},
    stretch::find_length,
    token::{Kind, Token, tokenize_asked},
};

/// What the words of an event say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EventWords {
    /// Its start, with the title for a subject.
    pub reading: Reading,
    /// Set if they name one clear day.
    pub due: Option<Due>,
    pub minutes: Option<i32>,
    /// Then the schedules are as [`Schedule::whole_day`] makes them, and `minutes` are whole days.
    pub is_all_day: bool,
}

/// When an event is, apart from its title.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EventTime {
    /// Its start, with no subject.
    pub reading: Reading,
    pub minutes: Option<i32>,
    /// As in [`EventWords`].
    pub is_all_day: bool,
}

/// Reads a title with its time: "dentist for Friday from 2 to 3:30pm", «ужин завтра в 19 на два часа»,
/// "Cornwall 2–9 April".
pub fn read_event(text: &str, moment: Moment) -> EventWords {
    if let Some(event) = long::read(text, moment) {
        return event;
    }
    let Lexed { text, tokens, start, minutes, count } = Lexed::new(text, moment);
    let mut mentions = grammar::mentions(&tokens, &(0..0));
    if let Some((bytes, count)) = count {
        count::apply(&mut mentions, tokens_in(&tokens, &bytes), count);
    }
    if let Some((at, time)) = start {
        let pieces = vec![Piece::Clock(Clock::exactly(time))];
        let index = mentions.partition_point(|mention| mention.tokens.start < at);
        mentions.insert(index, Mention { tokens: at..at + 1, pieces, hold: Hold::Firm });
    }
    let due = due::find_among(&text, &tokens, mentions.clone(), moment).ok();
    let reading = request::read_subject(&text, &tokens, mentions, moment);
    EventWords { reading, due, minutes, is_all_day: false }
}

/// Reads time words alone as the time of an event: "Friday 2-4pm", "2027-04-02/2027-04-09",
/// "every Monday". With no hour it takes whole days. `None` if any word is not about time.
pub fn read_event_when(text: &str, moment: Moment) -> Option<EventTime> {
    let whole = |schedules, days: i64| {
        let phrasing = Phrasing::of(text, moment);
        let reading = Reading::Request(Request { schedules, phrasing, ..Request::default() });
        let minutes = Some(i32::try_from(days).ok()? * Days::MINUTES);
        Some(EventTime { reading, minutes, is_all_day: true })
    };
    if let Some(EventWords { reading, minutes, is_all_day, .. }) = long::read(text, moment) {
        return reading.subject().is_empty().then_some(EventTime { reading, minutes, is_all_day });
    }
    if let Some(days) = read_period(text, moment).filter(|days| days.last >= moment.today()) {
        return whole(vec![Schedule::whole_day(days.first)], days.count());
    }
    let lexed = Lexed::new(text, moment);
    let untimed = bare::pieces(&lexed.tokens).filter(|_| lexed.minutes.is_none());
    if let Some(schedules) = untimed.and_then(|pieces| long::whole_days(pieces, moment)) {
        return whole(schedules, 1);
    }
    let counted = || {
        let event = lexed.count.map(|_| read_event(text, moment))?;
        event.reading.subject().is_empty().then_some((event.reading, event.minutes))
    };
    let (reading, minutes) = counted().or_else(|| read_event_time(text, None, moment))?;
    Some(EventTime { reading, minutes, is_all_day: false })
}

/// Reads the answer to "at what time?" as a start and a length in minutes. `None` if it is no time.
pub fn read_event_time(
    text: &str,
    day: Option<NaiveDate>,
    moment: Moment,
) -> Option<(Reading, Option<i32>)> {
    let Lexed { mut tokens, start, minutes, .. } = Lexed::new(text, moment);
    let said = match (start, day) {
        (Some((at, time)), _) => {
            tokens.remove(at);
            let is_all = tokens.iter().all(Token::is_mark);
            let mut pieces = if is_all { Vec::new() } else { bare::awaited_pieces(&tokens)? };
            pieces.push(Piece::Clock(Clock::exactly(time)));
            pieces
        }
        (None, Some(_)) => bare::awaited_pieces(&tokens)?,
        (None, None) => bare::standing_alone(&tokens, bare::pieces(&tokens)?)?,
    };
    let pieces = overlay(day.map(|day| Piece::Day(Day::Exact(day))).as_slice(), &said);
    let reading = if day.is_some() && !due::is_timed(&pieces) && !fills(&pieces, &[Slot::Repeat]) {
        let ambiguous_date = AmbiguousDate::among(&tokens, moment);
        let draft = Draft { pieces, ambiguous_date, ..Draft::default() };
        conclude(draft, Err(Doubt::NoTime.into()), text, moment)
    } else {
        bare::of_pieces(pieces, &tokens, text, moment)
    };
    Some((reading, minutes))
}

/// An event's words, with the length taken out.
struct Lexed {
    text: String,
    tokens: Vec<Token>,
    /// The one token that stands for "from 2 to 3", and the time at which that starts.
    start: Option<(usize, NaiveTime)>,
    minutes: Option<i32>,
    /// "8 lessons", with its place in the text.
    count: Option<(Range<usize>, u32)>,
}

impl Lexed {
    fn new(text: &str, moment: Moment) -> Self {
        let stretch = Stretch::find(&for_hours(text, moment), Usually::ByDay);
        let (text, length) = match (&stretch, find_length(text, moment)) {
            (Some(stretch), _) => (text.to_owned(), Some(stretch.length())),
            (None, Some((length, words))) => (
                [text[..words.start].trim_end(), text[words.end..].trim_start()].join(" "),
                Some(length),
            ),
            (None, None) => (text.to_owned(), None),
        };
        let mut tokens = with_for_as_time(tokenize_asked(&text, DateOrder::at(moment)));
        let start = stretch.and_then(|Stretch { start, words, .. }| {
            let place = tokens_in(&tokens, &words);
            let first = tokens[place.clone()].first()?.clone();
            let whole = Token {
                kind: Kind::Opaque,
                text: String::new(),
                bytes: words,
                senses: Vec::new(),
                ..first
            };
            tokens.splice(place.clone(), [whole]);
            // No phrase reaches into it.
            for (at, token) in tokens[..place.start].iter_mut().enumerate() {
                token.senses.retain(|(_, length)| at + length <= place.start);
            }
            Some((place.start, start))
        });
        let minutes = length.and_then(|length| length.num_minutes().max(1).try_into().ok());
        Self { count: find_count(&text, moment), text, tokens, start, minutes }
    }
}

fn tokens_in(tokens: &[Token], bytes: &Range<usize>) -> Range<usize> {
    let token_at = |byte: usize| tokens.partition_point(|token| token.bytes.start < byte);
    token_at(bytes.start)..token_at(bytes.end)
}

fn find_count(text: &str, moment: Moment) -> Option<(Range<usize>, u32)> {
    let tokens = tokenize_asked(text, DateOrder::at(moment));
    let (place, count) = count::find(&tokens)?;
    Some((tokens[place.start].bytes.start..tokens[place.end - 1].bytes.end, count))
}

/// The text as a range of hours is sought in it, byte for byte: a count is blanked out, and the
/// dashes of «с 18-30 до 20-00» are colons.
fn for_hours(text: &str, moment: Moment) -> String {
    let mut masked = text.to_owned();
    if let Some((bytes, _)) = find_count(text, moment) {
        masked.replace_range(bytes.clone(), &"#".repeat(bytes.len()));
    }
    let words: Vec<_> = masked.split(' ').collect();
    let unmasked = |(at, word): (usize, &&str)| {
        let is_end = [at.wrapping_sub(1), at + 1].iter().any(|at| words.get(*at) == Some(&"до"));
        if is_end { word.replace('-', ":") } else { (*word).to_owned() }
    };
    Vec::from_iter(words.iter().enumerate().map(unmasked)).join(" ")
}

/// "For the 17th at 1pm" and "for April 17th", but not "for the 2nd time".
fn opens_a_date(tokens: &[Token], at: usize) -> bool {
    crate::grammar::mention(tokens, at).is_some_and(|mention| {
        let end = mention.tokens.end;
        matches!(mention.pieces[..], [Piece::Day(Day::Date(..)), ..])
            && (end == tokens.len() || crate::grammar::mention(tokens, end).is_some())
    })
}

/// In a reminder "for Friday" and «на пятницу» belong to the subject, as with tickets. Here they say when.
fn with_for_as_time(mut tokens: Vec<Token>) -> Vec<Token> {
    for at in (0..tokens.len()).rev() {
        let mut c = Cursor::new(&tokens, at);
        let Some(next) = c.need(Sense::For).and_then(|()| c.peek()) else { continue };
        let is_number = matches!(next.kind, Kind::Number(_));
        let then = tokens.get(at + 2);
        let then_means = |wanted: fn(Sense) -> bool| then.is_some_and(|then| then.means(wanted));
        let needs_none = |sense| {
            matches!(sense, Sense::DayOffset(_) | Sense::PartToday(_) | Sense::This | Sense::Next)
        };
        let is_date = is_number && then_means(|sense| matches!(sense, Sense::Month(_)));
        let is_clock = is_number
            && (then.is_some_and(|then| then.text == ":")
                || then_means(|sense| matches!(sense, Sense::Meridiem(_)))
                || (tokens[at].is_russian()
                    && (then_means(|sense| sense == Sense::Unit(Unit::Hour))
                        || tokens[at + 2..].iter().all(|token| token.glued))));
        let is_in_phrase = |(from, token): (usize, &Token)| {
            token.senses.iter().any(|(_, length)| from + length > at)
        };
        if tokens[..at].iter().enumerate().rev().take(3).any(is_in_phrase) {
            continue;
        }
        if is_date || (next.means(needs_none) && !c.sees(&[Sense::The])) {
            tokens.remove(at);
        } else if is_clock
            || next.means(|sense| matches!(sense, Sense::Weekday(_)))
            || opens_a_date(&tokens, at)
        {
            tokens[at].senses = vec![(Sense::At, 1), (Sense::On, 1)];
        }
    }
    tokens
}
