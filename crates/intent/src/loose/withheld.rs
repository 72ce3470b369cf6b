//! Messages that have a cue of an order and must not be carried out as one.

use words::{Phrases, Words};

use super::names::{MARKS, name_in};
use crate::{cutting::trim_end, lexicon::*};

const CUES: [Phrases; 6] =
    [LOOSE_REMOVAL, LOOSE_TAKING, LOOSE_MOVE, LOOSE_FINISH, LOOSE_STOP, LOOSE_PAUSE];

pub(super) fn is_withheld(text: &str) -> bool {
    is_denied_or_put_off(text) || denies_a_move(text) || has_another_order(text)
}

/// "Not yoga to Tuesday", with nothing in its place.
fn denies_a_move(text: &str) -> bool {
    let is_move = |(thing, time): (&str, &str)| {
        when::is_label(thing) && !when::mentions_time(thing) && when::is_only_time(time)
    };
    NOT.after(text).is_some_and(|rest| MOVE_TO.splits(rest).next().is_some_and(is_move))
}

/// "Do not cancel the dentist", «отчет еще не закончил», "remember to cancel Netflix".
fn is_denied_or_put_off(text: &str) -> bool {
    let ends_with = |phrases: Phrases, head| phrases.is(head) || phrases.before(head).is_some();
    let cues = CUES.into_iter().chain([LOOSE_DISCARDING, LOOSE_HANDING]);
    // A later match may lie within the first, as "due" does in "needs to be due".
    cues.filter_map(|cues| cues.splits(text).next())
        .filter(|(head, _)| !head.ends_with(MARKS))
        .map(|(head, _)| trim_end(LOOSE_BRIDGING, head))
        .any(|head| ends_with(LOOSE_WITHHOLDING, head) && !ends_with(LOOSE_WISHING, head))
}

/// "Piano is cancelled and so is swimming". One reading would drop the second, or mix the two.
fn has_another_order(text: &str) -> bool {
    let has_cue = |words: &str| {
        let words = Words::of(words);
        CUES.into_iter().any(|cues| words.contain(cues))
    };
    let joined = JOINING.splits(text).any(|(head, tail)| {
        let is_order = has_cue(tail)
            || [IMPERATIVE, REQUEST_OR_SUBJECT].into_iter().any(|cues| cues.strip(tail).is_some())
            || (when::mentions_time(head) && when::mentions_time(tail));
        has_cue(head) && is_order && name_in(&super::without_any(LOOSE_REMOVAL, tail)).is_some()
    });
    joined || LOOSE_LIKEWISE.splits(text).any(|(head, _)| has_cue(head) && has_two_parts(head))
}

/// In "cancel piano too" nothing else is ordered.
fn has_two_parts(words: &str) -> bool {
    words.contains(MARKS) || Words::of(words).contain(JOINING)
}
