//! Decides, with no model, whether a message may state a preference and should go to the extractor.

use words::Words;

use crate::{
    clauses::{self, Clause, Mood},
    gist::{Class, Gist},
    lexicon::{
        ASKS_FOR_STYLE, FIRST_PERSON, HABITUAL_ENDINGS, LASTING, NEGATION, ONE_OFF, OPENS_RULE,
        ORDERS, OTHER_PEOPLE, OWN_TASTES, OWN_WAYS, PASSING, QUOTING, SINGULAR, STYLE, TASTES, US,
    },
    quotations::own_words,
};

/// Whether it looks enough like one to be sent to the model now, rather than in the nightly pass.
pub fn may_state_preference(text: &str) -> bool {
    any_own_clause(text, |clause| {
        let (words, opening) = (&clause.words, Words::of(clauses::without_lead_in(clause.text)));
        let is_of_style =
            words.contain(STYLE) || words.each().any(is_standing_order) && clause.substance() > 0;
        let is_own_taste = words.contain(OWN_TASTES)
            || words.contain(OWN_WAYS)
            || words.contain(TASTES) && words.contain(FIRST_PERSON);
        words.contain(LASTING)
            || match clause.mood {
                Mood::Asked => opening.start_with(ASKS_FOR_STYLE) && is_of_style,
                Mood::Stated if is_own_taste => true,
                _ => is_of_style || opening.start_with(ORDERS) && clause.substance() > 0,
            }
    })
}

/// Whether the nightly pass is to read it: all but questions, orders, small talk and passing remarks.
pub(super) fn may_imply_preference(text: &str) -> bool {
    let lasts = |clause: &Clause| {
        let may_last = clause.mood == Mood::Stated
            || clause.mood == Mood::Ordered && clause.words.contain(NEGATION);
        may_last && clause.substance() > 1
    };
    any_own_clause(text, |clause| {
        let sentence = clauses::sentences(text).find(|sentence| sentence.contains(clause.text));
        lasts(clause) && !Words::of(sentence.unwrap_or(clause.text)).contain(PASSING)
    })
}

/// Leaves out what is supposed, quoted, about someone else, or meant for this once.
fn any_own_clause(text: &str, is_wanted: impl Fn(&Clause) -> bool) -> bool {
    let own = own_words(text);
    let is_own = |clause: &&Clause| {
        let subject_is_another = Gist::of(clause.text).telling().next().is_some_and(|first| {
            (first.is(OTHER_PEOPLE) || first.class == Class::Kin)
                && !clause.words.contain(US)
                && !clause.words.contain(SINGULAR)
        });
        let is_quoted = clause.text.contains('…') && clause.words.contain(QUOTING);
        !subject_is_another
            && !is_quoted
            && (clause.mood != Mood::Supposed || clause.words.start_with(OPENS_RULE))
    };
    !Words::of(&own).contain(ONE_OFF) && clauses::of(&own).iter().filter(is_own).any(is_wanted)
}

/// «Спрашивай», as against «спроси».
fn is_standing_order(word: &str) -> bool {
    HABITUAL_ENDINGS.each().any(|ending| word.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn statements_of_preference_pass() {
        for text in [
            "I prefer short answers",
            "i’d rather not get messages in the morning",
            "Thanks. Please always answer in Russian",
            "Can you call me Sam from now on?",
            "don't use emoji",
            "I'm vegetarian",
            "Отвечай кратко",
            "пожалуйста, не пиши мне ночью",
            "НЕ ЛЮБЛЮ длинные ответы",
            "мне удобнее созваниваться вечером",
            "Запомни: дайджест без звука",
            "your answers are way too long",
            "можно на ты",
            "мы не едим свинину",
            "Я не ем мясо, что приготовить на ужин?",
            "I'm not a morning person, nothing before 10 please",
        ] {
            assert!(may_state_preference(text), "{text}");
        }
    }

    #[test]
    fn ordinary_talk_does_not() {
        for text in [
            "hi",
            "what is the weather like today",
            "What do I like?",
            "the user guide is useless",
            "thanks, that helped",
            "как дела",
            "что я люблю?",
            "составь план на завтра",
            "любой вариант подойдёт",
            "my sister is vegan",
            "just this once, keep it short",
            "my boss says \"never call me before nine\"",
        ] {
            assert!(!may_state_preference(text), "{text}");
        }
    }
}
