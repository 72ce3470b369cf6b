//! A request that comes in parts, as from a model's tool call: the subject apart from the time.

use super::{
    MAX_MENTIONS, choose::Rival, conclude, course, leftover, runs::runs, subject::words, with_rival,
};
use crate::{
    AmbiguousDate, Draft, Moment, Reading, bare, date_order::DateOrder, grammar, resolve::resolve,
    token::tokenize_with,
};

/// Reads `time` as the time of a reminder about `subject`, with the doubts that the two would raise
/// in one message. `None` unless `time` is a time and nothing else, but for a wish to be nagged.
pub fn read_parts(subject: &str, time: &str, nag: bool, moment: Moment) -> Option<Reading> {
    let order = DateOrder::at(moment);
    let (tokens, about) = (tokenize_with(time, order), tokenize_with(subject, order));
    let (pieces, nagging) = bare::pieces_and_nagging(&tokens, nag)?;
    let mut pieces = bare::standing_alone(&tokens, pieces)?;
    let mut mentions = grammar::mentions(&about, &(0..0));
    mentions.truncate(MAX_MENTIONS);

    let mut rival = course::in_subject(&about, &mentions, &pieces);
    if let Some(course) = rival.take_if(|_| course::has_treatment(&about)) {
        pieces = course.pieces;
    }
    let rival = rival.or_else(|| {
        let run = leftover::find(&pieces, &about, &[], runs(&about, mentions, 0))?;
        Some(Rival { pieces: [&pieces[..], &run.pieces].concat(), tokens: run.tokens })
    });
    let mut resolved = resolve(&pieces, moment);
    if let Some(rival) = rival {
        let its_words = words(subject, &about, std::slice::from_ref(&rival.tokens));
        resolved = with_rival(resolved, &pieces, &rival, its_words, moment);
    }
    let draft = Draft {
        subject: subject.to_owned(),
        nag: nag || !nagging.tokens.is_empty(),
        pace: nagging.pace,
        ambiguous_date: AmbiguousDate::among(&tokens, moment),
        pieces,
        ..Draft::default()
    };
    Some(conclude(draft, resolved, time.trim(), moment))
}
