//! Decides, with no model, whether a message may state a preference and should go to the extractor.

use words::Words;

use crate::{
    clauses::{self, Clause, Mood},
    lexicon::{
        ASKS_FOR_STYLE, FIRST_PERSON, HABITUAL_ENDINGS, LASTING, NEGATION, ONE_OFF,
        OPENS_CONDITION, OPENS_RULE, ORDERS, OWN_TASTES, OWN_WAYS, PASSING, QUOTING, SECOND_PERSON,
        STEADILY, STYLE, TASTES,
    },
    quotations::own_words,
    remarks,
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
    any_own_clause(text, |clause| match clause.mood {
        Mood::Stated => remarks::may_last(&own_words(text)),
        Mood::Ordered => {
            (clause.words.contain(NEGATION) || clause.words.contain(STEADILY))
                && !clause.words.contain(PASSING)
                && clause.substance() > 1
        }
        Mood::Supposed => clause.substance() > 1,
        Mood::Asked => clause.words.contain(STYLE),
    })
}

/// Leaves out what is supposed, quoted, about someone else, or meant for this once.
fn any_own_clause(text: &str, is_wanted: impl Fn(&Clause) -> bool) -> bool {
    let own = own_words(text);
    !Words::of(&own).contain(ONE_OFF)
        && clauses::of(&own).iter().filter(|clause| is_own(clause)).any(is_wanted)
}

fn is_own(clause: &Clause) -> bool {
    let is_quoted = clause.text.contains('…') && clause.words.contain(QUOTING);
    // "If it takes over an hour I never cook it" supposes nothing.
    let is_rule = clause.words.start_with(OPENS_RULE)
        || clause.words.start_with(OPENS_CONDITION) && clause.words.contain(STEADILY);
    !remarks::is_about_another(clause) && !is_quoted && (clause.mood != Mood::Supposed || is_rule)
}

/// Whether the clause is the speaker's own, and asks nothing but how the assistant is to behave.
pub(super) fn stands(clause: &Clause) -> bool {
    let opening = Words::of(clauses::without_lead_in(clause.text));
    let is_request = || {
        opening.start_with(ASKS_FOR_STYLE)
            || [LASTING, STYLE, SECOND_PERSON].into_iter().any(|cues| clause.words.contain(cues))
    };
    is_own(clause) && (clause.mood != Mood::Asked || is_request())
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
