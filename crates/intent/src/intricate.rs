//! Tells a message that a rule can read from one that it can only seem to.
//!
//! A rule takes whatever it has no role for as the subject. In a long message that may be a second
//! request or a story, so where there is a model, such a message is the model's.

use agenda::items::Kind;
use when::{Doubt, Reading};
use words::Words;

use crate::{
    Intent, ListOrder, Parse, Rule, Scene, Which,
    lexicon::{IMPERATIVE, YES},
};

const MAX_WORDS_IN_SUBJECT: usize = 10;
const MAX_WORDS_IN_ENTRY: usize = 4;
/// A longer message that has several clauses says more than one thing.
const MAX_WORDS_IN_CLAUSES: usize = 16;
const BETWEEN_CLAUSES: [&str; 4] = [", ", "; ", " — ", " - "];

/// Whether the `parse` of this `text` would store something on a reading that a model could do better.
pub fn is_intricate(text: &str, parse: &Parse, scene: &Scene) -> bool {
    let is_several = parse.requests.len() > 1;
    let has_clauses = |text: &str| BETWEEN_CLAUSES.iter().any(|mark| text.contains(mark));
    let count = |text: &str| text.split_whitespace().count();
    let is_loose = |subject: &str| {
        count(subject) > MAX_WORDS_IN_SUBJECT
            || has_clauses(subject)
            || IMPERATIVE.splits(subject).next().is_some()
            || when::find_due(subject, scene.moment).is_ok_and(|due| due.at.is_some())
    };
    let is_unsure = |reading: &Reading| match reading {
        Reading::Ask(question) => {
            is_several || matches!(question.doubt, Doubt::Unplaced(_)) && has_clauses(text)
        }
        _ => false,
    };
    let is_rambling = has_clauses(text) && count(text) > MAX_WORDS_IN_CLAUSES;
    // What it agrees to was offered by the model.
    let agrees = text.split_once(',').is_some_and(|(first, _)| Words::of(first).are(YES));
    let is_doubtful = |intent: &Intent| {
        let has_loose_words = match intent {
            Intent::AddReminder(reading) => {
                is_rambling || is_unsure(reading) || is_loose(reading.subject())
            }
            Intent::AddErrand(address) => {
                let reading = address.wording.read(scene.moment, false);
                is_rambling || is_unsure(&reading) || is_loose(reading.subject())
            }
            // Only a reminder is of use for a forward that it can't read.
            Intent::AddEvent(plan) => {
                scene.has_attachment
                    || is_rambling
                    || is_unsure(&plan.reading)
                    || is_loose(&plan.title)
            }
            Intent::AddItem(Kind::Task, words) | Intent::AddChore(words, _) => {
                is_rambling || words.title.as_deref().is_some_and(is_loose)
            }
            Intent::Buy { names, .. } | Intent::List(_, ListOrder::Add(names)) => {
                scene.has_attachment || names.iter().any(|name| count(name) > MAX_WORDS_IN_ENTRY)
            }
            Intent::Change(Which::Named(..) | Which::Described(_), _) => is_rambling,
            Intent::AddItem(..) | Intent::Remember(_) | Intent::PassOn(..) | Intent::List(..) => {
                false
            }
            _ => return false,
        };
        has_loose_words || agrees || has_sentences(text)
    };
    scene.has_model
        && parse.rule != Rule::Command
        && parse.requests.iter().any(|request| is_doubtful(&request.intent))
}

/// A full stop after a short word, as in "Dr. Smith" and «ул. Ленина», may be an abbreviation's.
fn has_sentences(text: &str) -> bool {
    const MAX_ABBREVIATION_CHARS: usize = 3;
    let mut words = Vec::from_iter(text.split_whitespace());
    // "Thanks" or "please" may follow.
    words.truncate(words.len().saturating_sub(2));
    words.iter().skip(1).any(|word| match word.strip_suffix('.') {
        Some(rest) => !rest.contains('.') && rest.chars().count() > MAX_ABBREVIATION_CHARS,
        None => word.ends_with(['!', '?']),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_requests_stay_with_the_rules_and_the_rest_does_not() {
        let moment =
            when::Moment { now: "2027-01-13T10:00:00Z".parse().unwrap(), zone: when::Zone::UTC };
        let scene = Scene { has_model: true, ..Scene::blank(moment) };
        let is_taken = |text| {
            crate::read(text, &scene)
                .iter()
                .any(|parse| !parse.is_tentative && !is_intricate(text, parse, &scene))
        };
        for text in [
            "remind me tomorrow at 9am to call Dr. Smith about the results",
            "remind me at 5pm to stretch. Thanks!",
            "buy milk, eggs, two pints of cream, rye bread, apples, pears, tea, coffee, rice and washing powder",
            "купи кефир и напомни в 18 забрать посылку",
            "в среду к врачу в 9 утра, запиши и предупреди за час",
            "remind me to call Bob",
            "/addtask ring the bank. Ask about the rate, and about the fee",
        ] {
            assert!(is_taken(text), "{text}");
        }
        for text in [
            "The flights are booked! Lisbon, 3 to 9 May. Put it in the calendar",
            "remind me tomorrow at 8pm to ring Sue, she has the keys, and cancel the cleaner",
            "yes, remind him at 5:30pm",
        ] {
            assert!(!is_taken(text), "{text}");
        }
    }
}
