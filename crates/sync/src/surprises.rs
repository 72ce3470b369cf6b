//! Recognises surprises and presents. They stay out of Notion, where the recipient might read them.
//!
//! A false positive costs a tap, while a miss spoils the surprise, so doubtful texts count as
//! surprises.

use agenda::items::Fields;
use memory::preferences::Entry;
use words::Words;

use crate::lexicon::{
    AFTER_THE_NOUN, BEFORE_THE_VERB, GETTING, OCCASIONS, SURPRISE, USUAL_PRESENTS,
};

const PICTURES: [char; 2] = ['🎁', '💝'];

/// Whether the text speaks of a surprise or a present.
pub fn is_surprise(text: &str) -> bool {
    let words = Words::of(text);
    words.contain(SURPRISE)
        || text.contains(PICTURES)
        || has_a_present(&words)
        || words.contain(GETTING) && (words.contain(OCCASIONS) || words.contain(USUAL_PRESENTS))
}

/// Whether the item's title, tags or details speak of a surprise or a present.
pub fn holds_surprise(fields: &Fields) -> bool {
    let texts = [&fields.title].into_iter().chain(&fields.tags).chain(fields.details.values());
    is_surprise(&texts.map(|text| text.as_str()).collect::<Vec<_>>().join("\n"))
}

/// Whether the preference's key or value speaks of a surprise or a present.
pub fn is_surprising_preference(entry: &Entry) -> bool {
    is_surprise(&format!("{}: {}", entry.key, entry.value_human))
}

/// Whether "present" is used as a noun.
fn has_a_present(words: &Words) -> bool {
    let words: Vec<_> = words.each().collect();
    let is_among = |word: &str, list| Words::of(word).are(list);
    (0..words.len()).filter(|&at| words[at] == "present").any(|at| match at.checked_sub(1) {
        Some(before) => !is_among(words[before], BEFORE_THE_VERB),
        None => words.get(1).is_none_or(|next| is_among(next, AFTER_THE_NOUN)),
    })
}

#[cfg(test)]
mod tests {
    use super::is_surprise;

    #[test]
    fn surprises_and_presents_are_told_from_their_look_alikes() {
        for text in [
            "Plan Anna's SURPRISE party",
            "buy a present for Tom",
            "Present for mum",
            "wrap Tom’s present",
            "gift_ideas: a scarf",
            "order earrings for Anna",
            "book a spa day for our anniversary",
            "tickets to Rome, don't tell Anna",
            "🎁 Lego",
            "купить подарок жене",
            "Что подарить маме?",
            "Сюрприз для Димы",
            "заказать Ане серёжки",
            "купить велосипед сыну на день рождения",
            "столик в ресторане, Ане не говорить",
        ] {
            assert!(is_surprise(text), "{text}");
        }
        for text in [
            "present the budget on Monday",
            "finish the presentation",
            "be present at the hearing",
            "was surprised by the weather",
            "ring the dentist",
            "water the flowers",
            "Tom's birthday",
            "buy milk",
            "call the secretary",
            "подать документы",
            "полить цветы",
            "сделать презентацию",
            "поблагодарить Аню",
        ] {
            assert!(!is_surprise(text), "{text}");
        }
    }
}
