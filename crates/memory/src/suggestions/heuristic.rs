//! Decides, with no model, whether a message is worth the extractor's time.

use crate::Words;

/// Lasting by their own meaning, wherever they stand.
const LASTING: &str = "from now on|going forward|in future|in the future please|by default|from here on|as a rule|\
    remember that|remember i|keep in mind|note that i|call me|address me|my name is|my timezone|my time zone|\
    my favorite|my favourite|my preference*|my preferred|no more|\
    запомни*|учти*|учитывай*|имей в виду|отныне|впредь|с этого момента|с этих пор|на будущее|по умолчанию|\
    зови меня|называй*|обращайся|меня зовут|мой часовой пояс|мой любим*|моя любим*|мое любим*|мои любим*|\
    давай на ты|предпочитаю|предпочитаем";

const TASTES: &str = "prefer|like|love|hate|dislike|enjoy|cant stand|rather|avoid|always|never|usually|normally|\
    dont want|do not want|dont eat|dont drink|do not eat|do not drink|only eat|only drink|want you to|need you to|\
    vegan|vegetarian|allergic|intolerant|live in|moved to|based in|wake up|get up|go to bed|work from";
const FIRST_PERSON: &str = "i|im|id|ive|we|were|me";

/// In Russian the verb's form already says who is meant.
const TASTES_RU: &str = "люблю|любим|обожаю|ненавижу|терпеть не могу|не переношу|нравится|нравятся|удобнее|\
    мне удобно|мне лучше|мне важно|бесит|бесят|раздража*|не ем|не пью|не курю|хочу чтобы|я вегетариан*|я веган*|\
    аллергия|живу в|живем в|переехал*|я обычно|я всегда|я никогда|обычно я|всегда|никогда не|больше не|встаю|ложусь";

/// Instructions on how to behave, at the start of a sentence.
const ORDERS: &str = "always|never|dont|do not|stop|answer|reply|respond|be brief|be more|be less|be concise|keep|\
    use|speak|talk to me|write in|write to me|send me the digest|only|\
    отвечай*|пиши*|говори*|общайся|используй*|присылай*|будь|перестань*|хватит|не пиши*|не присылай*|не используй*|\
    не надо|не нужно|не беспокой*|не буди*|не отвечай*|не ставь*|не добавляй*|не предлагай*|без эмодзи|без смайл*";
const POLITE: [&str; 6] = ["please", "pls", "and", "пожалуйста", "и", "а"];

pub fn may_state_preference(text: &str) -> bool {
    text.split_inclusive(['.', '!', '?', '\n']).any(|sentence| {
        let words = Words::of(sentence);
        if words.contain(LASTING) {
            return true;
        }
        let is_polite = |word: &&str| POLITE.contains(&word.to_lowercase().trim_end_matches(','));
        let order =
            sentence.split_whitespace().skip_while(is_polite).take(4).collect::<Vec<_>>().join(" ");
        let is_question = sentence.trim_end().ends_with('?');
        !is_question
            && (Words::of(&order).start_with(ORDERS)
                || words.contain(TASTES_RU)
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
