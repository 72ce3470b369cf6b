//! Which messages are shown to the extractor, and how soon. No model is asked.

use crate::{
    clauses::{self, Mood},
    lexicon::{INTRODUCING, MY, PASSING, VITAL},
    quotations::own_words,
    remarks::{self, is_personal},
};

/// Whether the message looks enough like a fact to be sent to the model now, rather than in the
/// nightly pass.
pub fn may_state_fact(text: &str) -> bool {
    clauses::of(&own_words(text)).iter().any(|clause| match clause.mood {
        Mood::Stated if clause.words.contain(VITAL) => true,
        Mood::Stated => {
            is_personal(clause) && !clause.words.contain(PASSING) && clause.substance() > 0
        }
        // "How far should our beagle walk?"
        Mood::Asked => clause.words.contain(INTRODUCING),
        Mood::Ordered | Mood::Supposed => false,
    })
}

/// Whether the nightly pass is to read it: all but questions, orders, small talk and passing remarks.
pub(super) fn says_something(text: &str) -> bool {
    let own = own_words(text);
    remarks::may_last(&own)
        || clauses::of(&own).iter().any(|clause| match clause.mood {
            Mood::Asked => clause.words.contain(MY) && clause.substance() > 2,
            Mood::Ordered => clause.words.contain(INTRODUCING),
            Mood::Stated | Mood::Supposed => false,
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_statement_about_oneself_is_read_at_once_wherever_it_stands() {
        let stated = [
            "я переехал в Пермь",
            "Thanks! We got a dog",
            "У Маши аллергия на орехи",
            "My son is coeliac, can you suggest a cake?",
            "my son is coeliac can you suggest a cake",
            "What can I cook tonight, given that I'm allergic to shellfish?",
            "Give me a dinner idea, I'm lactose intolerant",
            "всю жизнь болею за Спартак, когда следующий матч",
        ];
        assert_eq!(
            Vec::from_iter(stated.into_iter().filter(|text| !may_state_fact(text))),
            [""; 0]
        );
        let by_night =
            ["black licorice is disgusting", "I just got engaged", "курить бросил давно"];
        assert_eq!(by_night.map(says_something), [true; 3]);
        let idle = [
            "ok",
            "Where do I live?",
            "remind me to call my bank",
            "напиши мне стих",
            "nice weather today",
            "square root of 196",
            "I just dropped a jar of salsa",
            "курьер так и не приехал",
        ];
        let is_read = |text: &&str| may_state_fact(text) || says_something(text);
        assert_eq!(Vec::from_iter(idle.into_iter().filter(is_read)), [""; 0]);
    }
}
