//! Whether a message bears out a preference that the model drew from it. No model is asked.
//!
//! A preference is often implied ("ugh, another wall of text"), so its words need not be in the
//! message. Where they are, they must be said in earnest.

use words::Words;

use super::heuristic::stands;
use crate::{
    clauses::{self, Clause, Mood, Turns},
    gist::{Class, Gist, Term},
    lexicon::{EXCUSING, HEDGES, LASTING, NEGATION, ONE_OFF, OWN_WAYS, PASSING, STEADILY},
    quotations::own_words,
};

pub(super) fn bears_out(message: &str, value: &str) -> bool {
    let own = own_words(message);
    let words = Words::of(&own);
    if words.contain(ONE_OFF) || words.contain(EXCUSING) && words.contain(NEGATION) {
        return false;
    }
    let value = Gist::of(value);
    let has_value = |text: &str| {
        let said = Gist::of(text);
        let is_said = |term: &Term| said.terms.iter().any(|other| term.likeness(other).is_some());
        value.telling().filter(|term| term.class != Class::Light).any(is_said)
    };
    let is_lasting = words.contain(LASTING) || words.contain(STEADILY);
    let means_it = |clause: &Clause| {
        stands(clause)
            && (is_lasting || !clause.words.contain(PASSING))
            && !(value.words.contain(OWN_WAYS)
                && clause.words.contain(OWN_WAYS)
                && is_not_yet_or_no_longer(clause, &value))
    };
    let all = clauses::of(&own);
    match has_value(message) {
        true => all.iter().any(|clause| has_value(clause.text) && means_it(clause)),
        false => all.iter().any(means_it),
    }
}

/// "I'm not vegan", "I used to be", "I'm thinking of it".
fn is_not_yet_or_no_longer(clause: &Clause, value: &Gist) -> bool {
    clause.mood != Mood::Stated
        || clause.words.contain(HEDGES)
        || Turns::of(clause.text).is_against() != Turns::of(value.text).is_against()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line is a message and a value. Model-written and model-labelled.
    fn misjudged(cases: &str, holds: bool) -> Vec<&str> {
        let is_right = |(message, value)| bears_out(message, value) == holds;
        cases.lines().filter(|line| !line.trim().split_once(" | ").is_some_and(is_right)).collect()
    }

    #[test]
    fn what_was_meant_is_borne_out() {
        let cases = "ugh, another wall of text | short
            we're vegetarian, what's a good roast? | vegetarian
            my son hates spice, so keep recipes mild | mild recipes
            could you use the 24 hour clock going forward | 24-hour clock
            if you're not sure, say so | say when not sure
            starting today always answer in French | French
            можно на ты | на ты
            мы не едим свинину | без свинины";
        assert_eq!(misjudged(cases, true), [""; 0]);
    }

    #[test]
    fn what_was_asked_quoted_denied_or_for_once_is_not() {
        let cases = "I need ideas. What do vegans eat? | vegan
            my sister is vegan and I'm cooking for her | vegan
            I'm not vegetarian, I just like lentils | vegetarian
            I used to be vegan | vegan
            I'm thinking of going keto | keto
            no meat tonight, my fridge is empty | no meat
            I laughed when the sign said \"call me Hon\" | Hon
            it's not that I want shorter answers, I was just in a rush | short
            да не надо мне короче, я просто спешил | коротко
            подруга не ест глютен, а я пеку ей торт | без глютена
            вот это напиши по-немецки, мне для гостиницы | немецкий";
        assert_eq!(misjudged(cases, false), [""; 0]);
    }
}
