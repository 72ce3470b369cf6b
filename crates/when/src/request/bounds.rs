//! What "until Friday", "by the 25th" and "for 20 minutes" mean, which depends on whether the request repeats.

use super::{
    runs::touches,
    verb::{Asking, phrase_before},
};
use crate::{
    grammar::{Cursor, Hold, Mention},
    lexicon::{Sense, Verb},
    spec::{Day, Month, Piece, Slot, Span, Unit, fills},
    token::Token,
};

/// The pieces of the mentions that stand by themselves.
pub(super) fn firm(mentions: &[Mention]) -> impl Iterator<Item = &Piece> {
    mentions
        .iter()
        .filter(|mention| mention.hold != Hold::Faint)
        .flat_map(|mention| &mention.pieces)
}

/// In "by the 25th each month" and «каждую неделю до пятницы» the deadline is the day of the series.
pub(crate) fn deadline_as_day(tokens: &[Token], mentions: &mut [Mention]) {
    let period = firm(mentions).find_map(|piece| match piece {
        Piece::Every(_, unit) => Some(*unit),
        _ => None,
    });
    let names_day = mentions.iter().any(|mention| {
        matches!(mention.hold, Hold::Firm | Hold::Loose)
            && fills(&mention.pieces, &[Slot::Day])
            && phrase_before(tokens, mention.tokens.start, &[Sense::Before]).is_none()
    });
    // "Two days before the 25th" is no deadline.
    let has_shift =
        mentions.iter().any(|mention| fills(&mention.pieces, &[Slot::Shift, Slot::Delay]));
    let Some(period) = period.filter(|_| !names_day) else { return };
    let comes_each_period = |day: Day| match day {
        Day::Weekday(..) => matches!(period, Unit::Week | Unit::Fortnight),
        Day::Date(_, None) => matches!(period, Unit::Month | Unit::Quarter),
        Day::Date(_, Some(Month::Named(_, None))) => period == Unit::Year,
        _ => false,
    };
    let as_day = |piece: &Piece| match *piece {
        Piece::Day(day) | Piece::Until(day) => comes_each_period(day).then_some(Piece::Day(day)),
        Piece::And => Some(Piece::And),
        _ => None,
    };
    for mention in mentions {
        let start = mention.tokens.start;
        let before = phrase_before(tokens, start, &[Sense::Before])
            .filter(|_| Cursor::new(tokens, start).sees(&[Sense::The]) && !has_shift);
        let is_deadline =
            before.is_some() || Cursor::new(tokens, start).sees(&[Sense::By, Sense::Until]);
        if let Some(days) = mention.pieces.iter().map(as_day).collect::<Option<Vec<_>>>()
            && is_deadline
        {
            (mention.pieces, mention.hold) = (days, Hold::Firm);
            mention.tokens.start = before.unwrap_or(start);
            return;
        }
    }
}

/// Without repetition, "until Friday" is a deadline and "for 20 minutes" part of the subject.
/// `is_implied` is whether something other than the mentions says that the request repeats.
pub(super) fn in_context(
    tokens: &[Token],
    mut mentions: Vec<Mention>,
    asking: &Asking,
    is_implied: bool,
) -> Vec<Mention> {
    let repeats = is_implied || firm(&mentions).any(|piece| piece.slot() == Slot::Repeat);
    let is_interval = firm(&mentions).any(Piece::is_interval);
    let is_daily = is_daily(&mentions);
    let parts = firm(&mentions).filter(|piece| piece.slot() == Slot::Part).count();
    let mut chain_end = asking.tokens.end;
    mentions.retain_mut(|mention| {
        let after_verb = touches(tokens, asking.tokens.end..mention.tokens.start);
        let leads = touches(tokens, chain_end..mention.tokens.start)
            || touches(tokens, 0..mention.tokens.start);
        if leads && mention.tokens.start >= chain_end {
            chain_end = mention.tokens.end;
        }
        let daily = Piece::Every(1, Unit::Day);
        (mention.pieces, mention.hold) = match mention.pieces[..] {
            [Piece::Lasting(span)]
                if after_verb && !repeats && matches!(asking.verb, Verb::Set | Verb::Noun) =>
            {
                (vec![Piece::Delay(span)], Hold::Firm)
            }
            [lasting @ Piece::Lasting(_), part @ Piece::Part(_)] if leads => {
                let implied = [(!repeats).then_some(daily), (parts == 1).then_some(part)];
                (implied.into_iter().flatten().chain([lasting]).collect(), Hold::Firm)
            }
            // Further off, "for 2 nights" may be a hotel's.
            [lasting @ Piece::Lasting(_), Piece::Part(_)] if repeats && is_daily => {
                (vec![lasting], Hold::Firm)
            }
            [Piece::Lasting(_), Piece::Part(_)] => return false,
            [Piece::Lasting(span)] if !span.has_days() => return is_interval,
            [start @ Piece::Start(_), until] if !repeats && leads => {
                (vec![daily, start, until], Hold::Firm)
            }
            [Piece::Start(day)] if !repeats && leads => (vec![Piece::Day(day)], Hold::Firm),
            [Piece::Until(day)] if !repeats => (vec![Piece::Day(day)], Hold::Aside),
            [Piece::UntilClock(clock)] if !is_interval => (vec![Piece::Clock(clock)], Hold::Aside),
            [Piece::StartClock(_), ..] if !is_interval => return leads,
            [Piece::Lasting(_) | Piece::Count(_) | Piece::Start(_) | Piece::Except(_), ..] => {
                return repeats;
            }
            _ => return true,
        };
        true
    });
    mentions
}

/// Whether nothing ties the request to some days and not others.
pub(super) fn is_daily(mentions: &[Mention]) -> bool {
    !firm(mentions).any(|piece| match piece {
        Piece::Every(_, unit) => Span::of(1000, *unit).has_days() && *unit != Unit::Day,
        _ => piece.slot() == Slot::Day,
    })
}
