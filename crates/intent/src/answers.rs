//! Typed answers to the open question. A message that is no answer passes on untouched.

use sanitize::Clean;
use when::{DayWindow, Edit};

use crate::{
    Answer, Asked, ItemWords, Scene,
    changes::reach,
    denials::Denial,
    events,
    lexicon::{DISMISSAL, THEM, YES},
    preferences::read_zone,
    undo,
};

const MAX_WORDS_IN_A_TRY: usize = 5;

pub(crate) fn read(text: &str, scene: &Scene) -> Option<Answer> {
    let (asked, moment) = (scene.asked?, scene.moment);
    // A question may come with a change, and then "undo" is about the change.
    let undoes = scene.follows_change && undo::is_undo(text);
    if DISMISSAL.is(text) || (when::is_cancellation(text) && !undoes) {
        return Some(Answer::No);
    }
    // Whether the question has one ready answer is for whoever asked it.
    if YES.is(text) {
        return Some(Answer::Yes);
    }
    match asked {
        Asked::When(draft) => {
            // «Не в 9, а в 10».
            let corrected = || Denial::read(text).filter(|denial| denial.topic.is_empty());
            let reading = when::answer(draft, text, moment);
            reading.or_else(|| when::answer(draft, corrected()?.new, moment)).map(Answer::Time)
        }
        Asked::NewTime => Edit::of_time(text, moment).map(Answer::NewTime),
        Asked::SnoozeTime => when::read_time(text, moment).map(Answer::Time),
        Asked::EventTime(day) => events::answer(text, day, moment),
        Asked::Reach => reach::answer(text, moment).map(Answer::Reach),
        Asked::Zone => read_zone(text, moment).ok().map(Answer::Zone),
        Asked::QuietHours => {
            text.parse::<DayWindow>().is_ok().then(|| Answer::QuietHours(Clean::new(text)))
        }
        Asked::Whom => {
            let members = scene.family.and_then(|family| family.listed(text));
            members.map(Answer::Members).or_else(|| THEM.is(text).then_some(Answer::Yes))
        }
        Asked::Dependant => crate::household::named_in(text).map(Answer::Dependants),
        Asked::Title(_) | Asked::FactWords | Asked::ListName | Asked::YesOrNo => None,
    }
}

/// A title or the wording of a fact, which anything but a question may be.
pub(crate) fn any_words(text: &str, scene: &Scene) -> Option<Answer> {
    match scene.asked? {
        _ if text.ends_with('?') => None,
        Asked::Title(kind) => Some(Answer::Item(ItemWords::read(kind, text, scene.moment))),
        Asked::FactWords => Some(Answer::FactWords(Clean::new(text))),
        Asked::ListName => crate::lists::name_in(text).map(Answer::ListName),
        _ => None,
    }
}

/// Whether the question stays open after `text`, which no rule understood.
///
/// With a model, other words begin a conversation, and a time said in it belongs to that.
pub fn may_be_another_try(text: &str, asked: Asked, has_model: bool) -> bool {
    let is_short = text.split_whitespace().count() <= MAX_WORDS_IN_A_TRY && !text.ends_with('?');
    let looks_like_a_try = match asked {
        Asked::When(_)
        | Asked::NewTime
        | Asked::SnoozeTime
        | Asked::EventTime(_)
        | Asked::QuietHours => {
            is_short && (text.contains(|c: char| c.is_ascii_digit()) || when::mentions_time(text))
        }
        Asked::Zone | Asked::Reach | Asked::Dependant => is_short,
        // A later "yes" may be meant for the model.
        Asked::Whom => false,
        // These would swallow whatever came next.
        Asked::Title(_) | Asked::FactWords | Asked::ListName | Asked::YesOrNo => return false,
    };
    looks_like_a_try || !has_model
}
