//! Keeps a preference and a fact that contradict each other out of one prompt: the older gives way.
//! Neither is changed, so taking the newer one back restores the older.

use people::Audience;
use words::Words;

use crate::{
    facts::{
        Fact, FactId,
        bearing::{Bearing, Said, rival_words},
    },
    gist::Gist,
    lexicon::{EMPTY_WORDS, NO_VALUE},
    preferences::{Known, Preference},
};

/// Words that open alike for so many letters may be forms of one.
const START: usize = 4;
/// A longer value is a document rather than a stance.
const MAX_VALUE_CHARS: usize = 200;

/// Drops the preferences that a later fact of the speaker's contradicts, and returns the facts that a later preference does.
pub(crate) fn settle<'a>(
    audience: &Audience,
    preferences: &mut Vec<Preference>,
    facts: impl Iterator<Item = &'a Fact>,
) -> Vec<FactId> {
    let own = facts.filter(|fact| fact.is_by(audience) && fact.valid_until.is_none());
    let own = Vec::from_iter(own.map(|fact| (fact, fact.words.to_lowercase())));
    let mut outdated = Vec::new();
    preferences.retain(|Preference { entry, updated_at, .. }| {
        if own.is_empty()
            || Known::of(&entry.key).is_some()
            || entry.value_human.chars().count() > MAX_VALUE_CHARS
        {
            return true;
        }
        let (key, value) = (entry.key.as_str().replace('_', " "), entry.value_human.as_str());
        let starts = starts(&format!("{key} {value} {}", rival_words(value)));
        let near = own.iter().filter(|(_, lower)| starts.iter().any(|start| lower.contains(start)));
        let (later, earlier): (Vec<_>, Vec<_>) = near
            .filter(|(fact, _)| contradict(&key, value, &fact.words))
            .partition(|(fact, _)| fact.valid_from > *updated_at);
        if later.is_empty() {
            outdated.extend(earlier.iter().map(|(fact, _)| fact.id));
        }
        later.is_empty()
    });
    outdated
}

fn starts(text: &str) -> Vec<String> {
    let words = Words::of(text);
    let telling = words.each().filter(|word| !EMPTY_WORDS.is(word));
    telling.map(|word| word.chars().take(START).collect()).collect()
}

fn contradict(key: &str, value: &str, fact: &str) -> bool {
    let said = Said::of(fact, &[]);
    if said.names_someone() {
        return false;
    }
    let is_refusal = Gist::of(value).telling().all(|term| term.is(NO_VALUE))
        && Words::of(value).contain(NO_VALUE);
    let stance = if is_refusal { format!("{value} {key}") } else { value.to_owned() };
    said.defies(&stance)
        || Said::of(&format!("{key}: {value}"), &[]).bearing_on(&said) == Bearing::Contradicts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fact_contradicts_a_preference_only_on_the_same_matter() {
        let cases = [
            ("diet", "vegetarian", "I eat fish again", true),
            ("diet", "vegetarian", "Eats meat", true),
            ("diet", "vegan", "I'm no longer vegan", true),
            ("diet", "eats meat", "I'm vegetarian", true),
            ("diet", "не ест мясо", "я снова ем мясо", true),
            ("diet", "без свинины", "ем свинину", true),
            ("diet", "вегетарианство", "снова ем рыбу", true),
            ("coffee", "none", "I love coffee", true),
            ("drink", "coffee", "I don't drink coffee any more", true),
            ("shoe size", "6", "my shoe size is 7", true),
            ("diet", "vegetarian", "I'm vegetarian", false),
            ("diet", "vegetarian", "I don't eat fish", false),
            ("diet", "vegetarian", "Tom eats fish", false),
            ("diet", "vegetarian", "the cat eats fish", false),
            ("diet", "vegetarian", "my boss eats meat now", false),
            ("diet", "vegetarian", "my dog eats chicken now", false),
            ("diet", "vegetarian", "she eats meat now", false),
            ("diet", "vegetarian", "I might eat fish again", false),
            ("shoe size", "6", "his shoe size is 10", false),
            ("coffee", "no sugar", "I love coffee", false),
        ];
        let wrong = cases
            .into_iter()
            .filter(|(key, value, fact, is_so)| contradict(key, value, fact) != *is_so);
        assert_eq!(Vec::from_iter(wrong), []);
    }
}
