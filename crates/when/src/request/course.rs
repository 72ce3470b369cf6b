//! Courses: "at 8am and 8pm for 7 days" repeats though nothing says "every".
//!
//! The same words can be the subject's, as in "book a hotel for 7 days". Where they stand, and what
//! the subject is about, tell which.

use std::ops::Range;

use super::{
    bounds::{firm, is_daily},
    choose::Rival,
    runs::touches,
    verb::Asking,
};
use crate::{
    grammar::{Cursor, Hold, Mention},
    lexicon::{Sense, Verb, courses},
    spec::{Clock, Day, Dial, Part, Piece, Slot, Span, Unit, fills},
    token::Token,
};

/// What the lengths and ends in a request come to.
#[derive(Default)]
pub(super) struct Course {
    /// One of them ends a series.
    pub is_meant: bool,
    pub is_treatment: bool,
    /// The second step of "for 3 days, then for 4 days", which one series can't hold.
    pub second_length: Option<Range<usize>>,
    /// One that may be a course's or the subject's.
    doubtful: Option<(Vec<Piece>, Range<usize>)>,
}

/// What the whole request says, against which each possible end is judged.
struct Context<'a> {
    tokens: &'a [Token],
    asking: &'a Asking,
    repeats: bool,
    is_daily: bool,
    is_treatment: bool,
    names_day: bool,
    /// How many times of day it names.
    times: usize,
}

/// Whose a length or an end is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Series,
    Subject,
    Either,
}

impl Context<'_> {
    fn owner(&self, mentions: &[Mention], index: usize, end: Piece) -> Owner {
        let Self { tokens, asking, repeats, is_treatment, names_day, times, .. } = *self;
        let Mention { tokens: range, hold, pieces } = &mentions[index];
        let before = index.checked_sub(1).map(|before| mentions[before].tokens.end);
        let follows = before.is_some_and(|end| touches(tokens, end..range.start));
        let precedes = mentions
            .get(index + 1)
            .is_some_and(|next| touches(tokens, range.end..next.tokens.start));
        let is_beside = follows || precedes;
        let leads = self.leads(range);
        let start = Cursor::new(tokens, range.start);
        let is_for = start.sees(&[Sense::For]);
        // The "nights" of "for 5 nights" is not a time of its own.
        let times = times.saturating_sub(fills(pieces, &[Slot::Part]).into());
        let is_regimen = is_treatment || times > 1;
        let is_booked = has_booking(&tokens[..range.start]) && !(is_beside && is_treatment);
        if is_booked && !(repeats && (is_beside || !is_for)) {
            return Owner::Subject;
        }
        // «До пятницы» is a deadline as often as an end.
        let may_be_deadline = matches!(pieces[..], [Piece::Until(_)]) && start.in_russian();
        let ends_series = match (end, hold) {
            (_, Hold::Doubtful) => follows,
            // «По средам планировать неделю» has no length.
            (Piece::Lasting(_), Hold::Faint) if repeats => {
                let is_plain = start.in_russian()
                    && (self.is_daily || range.len() > 1)
                    && !Cursor::new(tokens, range.end).sees_noun();
                leads || follows || is_treatment || is_plain
            }
            // "Remind me 2 days at 9am" may as well be a delay.
            (Piece::Lasting(_), Hold::Faint) => {
                times > 0 && (is_regimen || (follows && !names_day))
            }
            (_, Hold::Faint) => follows && (repeats || is_regimen),
            _ if repeats => true,
            (Piece::Lasting(_), _) if times == 0 => {
                is_treatment && !names_day && !leads && pieces.len() == 1
            }
            // "Set an alarm for 2 weeks from today at 8am".
            (Piece::Lasting(_), _) if leads && matches!(asking.verb, Verb::Set | Verb::Noun) => {
                is_regimen
            }
            (Piece::Lasting(_), _) => is_regimen || is_beside || leads || !is_for,
            (Piece::Until(_), _) => times > 0 && (is_regimen || (follows && !may_be_deadline)),
            _ => times > 0 && is_regimen && is_beside,
        };
        let is_count = matches!(end, Piece::Count(_));
        match () {
            () if ends_series => Owner::Series,
            () if names_day || times == 0 || leads || may_be_deadline || is_count => Owner::Subject,
            () if range.len() > 1 => Owner::Either,
            () => Owner::Subject,
        }
    }

    fn leads(&self, words: &Range<usize>) -> bool {
        touches(self.tokens, self.asking.tokens.end..words.start)
            || touches(self.tokens, 0..words.start)
    }
}

impl Course {
    /// Makes firm the mentions that end a series, and drops those that belong to the subject.
    pub(super) fn find(
        tokens: &[Token],
        mentions: &mut Vec<Mention>,
        asking: &Asking,
        is_habit: bool,
    ) -> Self {
        afternoon_hours(tokens, mentions);
        // Spares most requests the word lists.
        if !mentions.iter().any(|mention| as_end(mention).is_some()) {
            return Self::default();
        }
        let count =
            |slots: &[Slot]| firm(mentions).filter(|piece| slots.contains(&piece.slot())).count();
        let context = Context {
            tokens,
            asking,
            repeats: is_habit || count(&[Slot::Repeat]) > 0,
            is_daily: is_daily(mentions),
            is_treatment: has_treatment(tokens),
            names_day: count(&[Slot::Day, Slot::Delay]) > 0,
            times: count(&[Slot::Clock, Slot::Part]),
        };
        let judge = |index| {
            let end = as_end(&mentions[index])?;
            Some((end, context.owner(mentions, index, end)))
        };
        let mut verdicts = (0..mentions.len()).map(judge).collect::<Vec<_>>().into_iter();
        let mut course = Self { is_treatment: context.is_treatment, ..Self::default() };
        let mut has_length = false;
        mentions.retain_mut(|mention| {
            let Some((end, owner)) = verdicts.next().flatten() else { return true };
            let is_delay = fills(&mention.pieces, &[Slot::Delay]);
            let pieces = if is_delay { vec![end] } else { mention.pieces.clone() };
            if owner == Owner::Series {
                let is_length = matches!(end, Piece::Lasting(_));
                course.second_length = (has_length && is_length)
                    .then(|| mention.tokens.clone())
                    .or(course.second_length.take());
                (course.is_meant, has_length) = (true, has_length || is_length);
                (mention.pieces, mention.hold) = (pieces, Hold::Firm);
                return true;
            }
            if owner == Owner::Either {
                course.doubtful = Some((pieces, mention.tokens.clone()));
            }
            // A deadline, a delay, or a length that begins the request has other meanings still.
            is_delay
                || (matches!(mention.pieces[..], [Piece::Until(_)]) && !context.repeats)
                || (mention.hold == Hold::Firm && context.leads(&mention.tokens))
        });
        course
    }

    /// The reading of `chosen` as a course, where that is as likely.
    pub(super) fn rival(self, chosen: &[Piece]) -> Option<Rival> {
        let (end, tokens) = self.doubtful.filter(|_| !self.is_meant)?;
        let mut pieces = [chosen, &end].concat();
        imply_repetition(&mut pieces, false).then_some(Rival { pieces, tokens })
    }
}

/// The reading of `known` as a course, if a subject that came apart from it holds a length.
pub(super) fn in_subject(tokens: &[Token], mentions: &[Mention], known: &[Piece]) -> Option<Rival> {
    let is_open = fills(known, &[Slot::Repeat])
        || (fills(known, &[Slot::Clock, Slot::Part]) && !fills(known, &[Slot::Day, Slot::Delay]));
    (is_open && !fills(known, &[Slot::End])).then_some(())?;
    mentions.iter().find_map(|mention| {
        let length = as_end(mention).filter(|end| matches!(end, Piece::Lasting(_)))?;
        let is_its_own = has_booking(&tokens[..mention.tokens.start])
            || (mention.hold == Hold::Faint && !has_treatment(tokens));
        let mut pieces = [known, &[length]].concat();
        imply_repetition(&mut pieces, false);
        (!is_its_own).then(|| Rival { pieces, tokens: mention.tokens.clone() })
    })
}

/// Whether a text whose time is `known` is a course of treatment, which no single date can stand for.
pub(crate) fn is_treatment_course(tokens: &[Token], mentions: &[Mention], known: &[Piece]) -> bool {
    in_subject(tokens, mentions, known).is_some() && has_treatment(tokens)
}

pub(crate) fn has_treatment(words: &[Token]) -> bool {
    words.iter().any(|word| courses::is_treatment(&word.text))
}

/// Whether the words arrange something that has a length or a time of its own.
pub(super) fn has_booking(words: &[Token]) -> bool {
    words.iter().any(|word| courses::is_booking(&word.text))
}

/// The mention as the end of a series, if it can be one.
fn as_end(mention: &Mention) -> Option<Piece> {
    match mention.pieces[..] {
        [Piece::Delay(span)] if mention.hold == Hold::Faint && span.has_days() => {
            Some(Piece::Lasting(span))
        }
        [end @ Piece::Lasting(span), ..] if span.has_days() => Some(end),
        [Piece::Start(_), end @ Piece::Until(_)] => Some(end),
        [end @ (Piece::Until(_) | Piece::Count(_))] => Some(end),
        _ => None,
    }
}

/// Between two times, as in «в 8 утра, 2 дня и 8 вечера», «2 дня» is two o'clock.
fn afternoon_hours(tokens: &[Token], mentions: &mut [Mention]) {
    for index in 1..mentions.len() {
        let is_clock = |mention: &Mention| fills(&mention.pieces, &[Slot::Clock]);
        let (range, before) = (&mentions[index].tokens, &mentions[index - 1]);
        let is_listed = Cursor::new(tokens, range.start).follows(&[Sense::And])
            || mentions.get(index + 1).is_some_and(|next| {
                is_clock(next) && touches(tokens, range.end..next.tokens.start)
            });
        if let [
            Piece::Delay(Span { days: days @ 1..=5, .. })
            | Piece::Lasting(Span { days: days @ 1..=5, .. }),
        ] = mentions[index].pieces[..]
            && let Ok(hour) = days.try_into()
            && mentions[index].hold == Hold::Faint
            && tokens[range.end - 1].text == "дня"
            && is_clock(before)
            && touches(tokens, before.tokens.end..range.start)
            && is_listed
        {
            let clock = Clock { hour, seconds: 0, dial: Dial::In(Part::Afternoon) };
            (mentions[index].pieces, mentions[index].hold) =
                (vec![Piece::Clock(clock)], Hold::Firm);
        }
    }
}

/// Adds the "every day" that an end implies, and tells whether it did. One day named is then the first,
/// except that "on Monday for 6 weeks" is weekly unless it is a treatment.
pub(crate) fn imply_repetition(pieces: &mut Vec<Piece>, is_treatment: bool) -> bool {
    let end = pieces.iter().copied().find(|piece| match piece {
        Piece::Lasting(span) => span.has_days(),
        _ => piece.slot() == Slot::End,
    });
    let Some(end) = end.filter(|_| !fills(pieces, &[Slot::Repeat])) else { return false };
    let spans_weeks = match end {
        Piece::Lasting(span) => span.days != 7 && span.days % 7 == 0,
        _ => !matches!(end, Piece::Until(Day::Weekday(..))),
    };
    let mut days = pieces.iter_mut().filter(|piece| piece.slot() == Slot::Day);
    if let (Some(only), None) = (days.next(), days.next())
        && let Piece::Day(day) = *only
        && (is_treatment || !spans_weeks || !matches!(day, Day::Weekday(..)))
    {
        *only = Piece::Start(day);
    }
    pieces.insert(0, Piece::Every(1, Unit::Day));
    true
}
