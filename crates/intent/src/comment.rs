//! Telegram sends the comment on a forward first, as an ordinary message. Waiting after every
//! message would slow them all, so only one that seems to lack its object waits.

use when::{Moment, Reading};
use words::Words;

use crate::{
    commands::{self, Name},
    lexicon::{BARE_REQUESTS, POINTERS, POINTING},
};

const MAX_WORDS: usize = 12;

/// Whether a message that replies to nothing may be the comment on a forward that is yet to come.
pub fn may_precede_forward(text: &str, moment: Moment) -> bool {
    if text.split_whitespace().nth(MAX_WORDS).is_some() {
        return false;
    }
    if let Some((name, rest)) = commands::either_way(text) {
        return name == Name::Remember && (rest.is_empty() || POINTERS.is(rest));
    }
    let words = Words::of(text);
    let lacks_subject =
        |reading: Reading| reading != Reading::NotARequest && reading.subject().is_empty();
    text.ends_with(':')
        || text.split_whitespace().next_back().is_some_and(|last| POINTERS.is(last))
        || words.contain(POINTING)
        || words.are(BARE_REQUESTS)
        || lacks_subject(when::read(text, moment))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_message_that_lacks_its_object_waits() {
        let moment = Moment { now: "2027-01-13T10:00:00Z".parse().unwrap(), zone: when::Zone::UTC };
        let waits = |text| may_precede_forward(text, moment);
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
