//! Loose corrections of a fact.

use sanitize::Clean;
use words::Words;

use super::{
    Reading,
    names::{is_someone, name_in},
    without_any,
};
use crate::{
    Intent, Scene,
    cutting::{around, joined, tidy},
    lexicon::*,
};

/// "The gate code changed to 7730". Only a value with a digit in it is told from the other words.
pub(super) fn new_value(text: &str, _: &Scene) -> Option<Vec<Reading>> {
    let is_new =
        [LOOSE_NOW, LOOSE_CORRECTING].into_iter().any(|cues| Words::of(text).contain(cues));
    let (subject, rest) =
        around(LOOSE_NEW_VALUE, text).or_else(|| around(STATING, text).filter(|_| is_new))?;
    let value = without_any(LOOSE_NOW, &without_any(LOOSE_CORRECTING, rest));
    let [value] = Vec::from_iter(ARTICLE.skip(&value).split_whitespace())[..] else { return None };
    let subject = name_in(&without_any(LOOSE_CORRECTING, subject))?;
    value
        .contains(|c: char| c.is_ascii_digit())
        .then(|| vec![vec![Intent::NewValue(subject, Clean::new(tidy(value)))]])
}

/// "The spare key is in the shed now, change that". It takes an order, since the old words are all replaced.
pub(super) fn restated(text: &str, scene: &Scene) -> Option<Vec<Reading>> {
    let words = LOOSE_REVISE.after(text).or_else(|| LOOSE_REVISE.before(text)).map(tidy)?;
    let denied = || {
        let (subject, rest) = around(NOT, words)?;
        let (_, value) = around(LOOSE_BUT, rest)?;
        Some((subject, joined(subject, value)))
    };
    let stated = || {
        let (subject, _) = around(STATING, words).or_else(|| around(LOOSE_NOW, words))?;
        Some((subject, around(NOT, words).map_or(words, |(kept, _)| kept).to_owned()))
    };
    let (subject, sentence) = denied().or_else(stated)?;
    let (subject, sentence) = (name_in(subject)?, without_any(LOOSE_NOW, &sentence));
    // "Mia is 8 now" would fit any one fact about her.
    let is_thing = !Words::of(&subject).each().all(|word| is_someone(word, scene));
    let says_more = name_in(&sentence).is_some_and(|all| all.len() > subject.len());
    (is_thing && says_more).then(|| vec![vec![Intent::Restated(subject, Clean::new(sentence))]])
}
