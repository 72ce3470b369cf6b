//! Times that pick out stored things: "my 7am alarm", "meetings on Friday between 2 and 5".

use std::ops::Range;

use chrono::{NaiveTime, TimeDelta};

use crate::{
    Dates, Days, Moment, Stretch, Usually,
    date_order::DateOrder,
    dates::{Found, Tense},
    grammar::{self, Cursor, Hold, Mention},
    lexicon::Sense,
    resolve::readings,
    spec::{DAY, Day, HOUR, Part, Piece, Slot, fills},
    token::{Kind, Token, tokenize, tokenize_with},
};

/// Words that speak of time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TimeWords {
    pub bytes: Range<usize>,
    /// They may as well belong to a name, as "7" and "morning" may.
    pub is_faint: bool,
}

/// What some time words ask of a stored thing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    pub days: Option<Days>,
    /// Both ends are included. An hour that may be in either half of the day gives two.
    pub hours: Vec<(NaiveTime, NaiveTime)>,
    /// The days were given by one end: "from Monday", "until June".
    pub is_open_ended: bool,
    /// Some of the words are in neither `days` nor `hours`, so the filter lets too much through.
    pub is_partial: bool,
}

/// Each stretch of time words in `text`, in order. Those that touch are joined.
pub fn time_words(text: &str) -> Vec<TimeWords> {
    let tokens = tokenize(text);
    let bytes = |place: &Range<usize>| {
        Some(tokens.get(place.start)?.bytes.start..tokens.get(place.end.checked_sub(1)?)?.bytes.end)
    };
    let is_meal =
        |one: &Mention| one.hold == Hold::Faint && one.pieces == [Piece::Part(Part::Lunch)];
    let mentions = grammar::mentions(&tokens, &(0..0)).into_iter().filter(|one| !is_meal(one));
    let mentions = mentions.map(|one| (bytes(&one.tokens), one.hold == Hold::Faint));
    let extents = grammar::extents(&tokens).into_iter().map(|(place, _)| (bytes(&place), false));
    let hours = Stretch::find(text, Usually::ByDay).map(|stretch| (Some(stretch.words), false));
    // Before a noun, as in "a 20 minute countdown", a length is no mention.
    let lengths = (0..tokens.len()).filter(|at| {
        matches!(tokens[*at].kind, Kind::Number(_))
            || tokens[*at].means(|sense| matches!(sense, Sense::Cardinal(_)))
    });
    let lengths = lengths.filter_map(|at| {
        let mut c = Cursor::new(&tokens, at);
        grammar::span(&mut c).filter(|span| !span.has_days()).map(|_| (bytes(&(at..c.at)), true))
    });
    let all = mentions.chain(extents).chain(hours).chain(lengths);
    let mut all = Vec::from_iter(
        all.filter_map(|(bytes, is_faint)| Some(TimeWords { bytes: bytes?, is_faint })),
    );
    all.sort_by_key(|words| words.bytes.start);
    all.dedup_by(|next, last| {
        let touches = next.bytes.start <= last.bytes.end + 1;
        if touches {
            last.bytes.end = last.bytes.end.max(next.bytes.end);
            last.is_faint &= next.is_faint;
        }
        touches
    });
    all
}

impl Filter {
    /// Reads time words. With `is_past`, "on Friday" is the last one.
    pub fn read(text: &str, is_past: bool, moment: Moment) -> Self {
        let stretch = Stretch::find(text, Usually::ByDay);
        let text = stretch.as_ref().map_or_else(
            || text.to_owned(),
            |hours| [&text[..hours.words.start], &text[hours.words.end..]].join(" "),
        );
        let tokens = tokenize_with(&text, DateOrder::at(moment));
        let mentions = grammar::mentions(&tokens, &(0..0));
        let pieces = Vec::from_iter(mentions.iter().flat_map(|one| one.pieces.iter().copied()));
        let (today, tense) = (moment.today(), if is_past { Tense::Past } else { Tense::Future });
        let repeats = fills(&pieces, &[Slot::Repeat]);
        let dates = Found::among(&tokens, today, tense).filter(|_| !repeats).map(|one| one.dates);
        let days = dates.map(|dates| match dates {
            Dates::On(days) | Dates::From(days) => days,
            Dates::Until { day, .. } => Days { first: today, last: day },
        });
        // "Tonight" is no date, though it names one.
        let is_today = !repeats && pieces.contains(&Piece::Day(Day::Offset(0)));
        let days = days.or(is_today.then(|| Days::one(today)));
        let hours = match stretch {
            Some(Stretch { start, end, .. }) => vec![(start, end)],
            None => hours(&tokens, &pieces),
        };
        let names_days = fills(&pieces, &[Slot::Day, Slot::Period, Slot::Delay, Slot::Repeat]);
        let is_partial = (names_days && days.is_none())
            || (fills(&pieces, &[Slot::Clock, Slot::Hours]) && hours.is_empty())
            || (days.is_none() && hours.is_empty() && !tokens.is_empty());
        let is_open_ended = matches!(dates, Some(Dates::From(_) | Dates::Until { .. }));
        Self { days, hours, is_open_ended, is_partial }
    }
}

fn hours(tokens: &[Token], pieces: &[Piece]) -> Vec<(NaiveTime, NaiveTime)> {
    let time = |seconds: i64| NaiveTime::MIN + TimeDelta::seconds(seconds);
    // The word has to stand right before the hour.
    let has = |sense| {
        (0..tokens.len()).any(|at| {
            let mut c = Cursor::new(tokens, at);
            c.eat(sense) && grammar::clock(&mut c).is_some()
        })
    };
    let part = pieces.iter().find_map(|piece| match piece {
        Piece::Part(part) => Some(*part),
        _ => None,
    });
    let clocks = Vec::from_iter(pieces.iter().filter_map(|piece| match piece {
        Piece::Clock(clock) | Piece::StartClock(clock) | Piece::UntilClock(clock) => Some(*clock),
        _ => None,
    }));
    match clocks[..] {
        [] => {
            let ends = part.map(hours_of).map(|(from, to)| (from * HOUR, to * HOUR - 1));
            Vec::from_iter(ends.map(|(from, to)| (time(from), time(to))))
        }
        [clock] => Vec::from_iter(readings(clock, part).into_iter().map(|at| match () {
            () if has(Sense::After) => (time(at), time(DAY - 1)),
            () if has(Sense::Before) || has(Sense::Until) => (time(0), time(at)),
            () => (time(at), time(at)),
        })),
        _ => Vec::new(),
    }
}

/// From one hour up to another.
fn hours_of(part: Part) -> (i64, i64) {
    match part {
        Part::Am | Part::Morning => (0, 12),
        Part::Pm => (12, 24),
        Part::Lunch => (12, 15),
        Part::Afternoon => (12, 18),
        Part::EndOfDay | Part::Evening | Part::Night => (17, 24),
        Part::NightOfDate => (0, 6),
    }
}
