//! Decides, with no model, whether a message may state a preference and should go to the extractor.

use words::Words;

use crate::lexicon::{FIRST_PERSON, LASTING, ORDERS, OWN_TASTES, POLITE, TASTES, is_among};

pub fn may_state_preference(text: &str) -> bool {
    text.split_inclusive(['.', '!', '?', '\n']).any(|sentence| {
        let words = Words::of(sentence);
        if words.contain(LASTING) {
            return true;
        }
        let is_polite = |word: &&str| is_among(POLITE, word.to_lowercase().trim_end_matches(','));
        let order =
            sentence.split_whitespace().skip_while(is_polite).take(4).collect::<Vec<_>>().join(" ");
        let is_question = sentence.trim_end().ends_with('?');
        !is_question
            && (Words::of(&order).start_with(ORDERS)
                || words.contain(OWN_TASTES)
                || (words.contain(TASTES) && words.contain(FIRST_PERSON)))
    })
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
        ] {
            assert!(!may_state_preference(text), "{text}");
        }
    }
}
