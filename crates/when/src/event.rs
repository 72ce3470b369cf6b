//! The time of an event, which has a length and takes "for Friday" as its day.

use chrono::{NaiveDate, NaiveTime};

use crate::{
    AmbiguousDate, Doubt, Draft, Due, Moment, Reading, Stretch, Usually, bare,
    date_order::DateOrder,
    due,
    grammar::{self, Cursor, Hold, Mention},
    lexicon::Sense,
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
}

/// Reads a title with its time: "dentist for Friday from 2 to 3:30pm", «ужин завтра в 19 на два часа».
pub fn read_event(text: &str, moment: Moment) -> EventWords {
    let Lexed { text, tokens, start, minutes } = Lexed::new(text, moment);
    let mut mentions = grammar::mentions(&tokens, &(0..0));
    if let Some((at, time)) = start {
        let pieces = vec![Piece::Clock(Clock::exactly(time))];
        let index = mentions.partition_point(|mention| mention.tokens.start < at);
        mentions.insert(index, Mention { tokens: at..at + 1, pieces, hold: Hold::Firm });
    }
    let due = due::find_among(&text, &tokens, mentions.clone(), moment).ok();
    EventWords { reading: request::read_subject(&text, &tokens, mentions, moment), due, minutes }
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
}

impl Lexed {
    fn new(text: &str, moment: Moment) -> Self {
        let stretch = Stretch::find(text, Usually::ByDay);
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
            let token_at = |byte: usize| tokens.partition_point(|token| token.bytes.start < byte);
            let place = token_at(words.start)..token_at(words.end);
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
        Self { text, tokens, start, minutes }
    }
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
        } else if is_clock || next.means(|sense| matches!(sense, Sense::Weekday(_))) {
            tokens[at].senses = vec![(Sense::At, 1), (Sense::On, 1)];
        }
    }
    tokens
}
