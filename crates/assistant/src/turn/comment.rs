//! Telegram sends the comment on a forward first, as an ordinary message. Waiting after every
//! message would slow them all, so only one that seems to lack its object waits.

use memory::Words;
use messenger::Incoming;
use when::{Moment, Reading};

use crate::command::Command;

const MOST_WORDS: usize = 12;
/// As the last word, these point at something that isn't there.
const POINTERS: &str = "this|these|below|это|этом|этим|этого|этому|ниже";
const POINTING: &str = "about this|of this|to this|with this|this message|this one|this text|this post|\
    об этом|про это|на это|с этим|это сообщение|этот текст|этот пост";
const BARE_REQUESTS: &str = "fyi|look|summarize|summarise|summary|tldr|tl dr|translate|explain|save|\
    thoughts|what do you think|смотри|посмотри|глянь|переведи|перескажи|объясни|сохрани|кратко|\
    что думаешь|что скажешь";

pub(super) fn may_precede_forward(message: &Incoming, moment: Moment) -> bool {
    let text = message.text.as_str();
    if message.quoted.is_some() || text.split_whitespace().nth(MOST_WORDS).is_some() {
        return false;
    }
    if let Some((command, rest)) = Command::either_way(text) {
        return command == Command::Remember && (rest.is_empty() || Words::of(rest).are(POINTERS));
    }
    let words = Words::of(text);
    let last_word = Words::of(text.split_whitespace().next_back().unwrap_or_default());
    let lacks_subject =
        |reading: Reading| reading != Reading::NotARequest && reading.subject().is_empty();
    text.ends_with(':')
        || last_word.are(POINTERS)
        || words.contain(POINTING)
        || words.are(BARE_REQUESTS)
        || lacks_subject(when::read(text, moment))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_message_that_lacks_its_object_waits() {
        let moment = Moment { now: "2027-01-13T10:00:00Z".parse().unwrap(), zone: when::Zone::UTC };
        let waits = |text| {
            let message =
                json!({"sent_at": moment.now, "text": text, "masked": false, "length": 0});
            may_precede_forward(&serde_json::from_value(message).unwrap(), moment)
        };
        for text in [
            "напомни завтра",
            "remind me at 6pm",
            "напомни завтра ответить на это",
            "Запомни",
            "Translate this!",
            "что думаешь?",
            "from the school:",
        ] {
            assert!(waits(text), "{text}");
        }
        for text in
            ["напомни завтра купить хлеб", "привет", "это хорошо", "what's on this week", "/list"]
        {
            assert!(!waits(text), "{text}");
        }
    }
}
