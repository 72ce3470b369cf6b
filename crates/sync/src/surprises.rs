//! Telling a surprise or a present, which stays out of Notion: the one whom it is for may read there.
//!
//! A wrong "yes" costs a tap, and a wrong "no" spoils the surprise, so doubt means yes.

use agenda::items::Fields;
use memory::{Words, preferences::Entry};

/// Each of these is enough by itself.
const PLAIN: &str = "gift*|presents|pressie*|prezzie*|surprise|surprises|suprise*|secret santa|secretly|in secret|\
    a secret|keep secret|keep it secret|stocking filler*|stocking stuffer*|engagement ring|dont tell|do not tell|\
    doesnt know|does not know|mustnt know|must not know|mustnt find out|keep it from|keep this from|\
    подар*|дарить|дарим|дарю|сюрприз*|суприз*|тайный санта|тайного санты|тайному санте|тайком|втайне|тайно|\
    по секрету|в секрете|это секрет|не говори|не говорить|не говорите|не рассказывай*|не рассказывать|\
    не должен знать|не должна знать|не должен узнать|не должна узнать|не узнал|не узнала|помолвочн*";
const PICTURES: [char; 2] = ['🎁', '💝'];

/// "Present" is a thing, except after these: "to present", "be present", "at present".
const BEFORE_THE_VERB: &str = "to|will|must|should|can|and|then|i|we|be|is|are|was|were|at|not";
/// At the start it is a verb too, "present the budget", unless one of these follows.
const AFTER_THE_NOUN: &str = "for|from|idea|ideas|list|shopping|wrapping";

/// Getting something is a present when it is for one of the `OCCASIONS`, or among the `USUAL_PRESENTS`.
const GETTING: &str = "buy*|bought|order*|get|pick|choose|find|wrap*|hide|hidden|book|engrave*|\
    купи*|куплю|покуп*|заказ*|закаж*|выбра*|выбер*|найти|забрать|забери|упак*|спрят*|спряч*|заброниров*|присмотр*";
const OCCASIONS: &str = "birthday*|bday*|b day|anniversary|christmas|xmas|hanukkah|valentine*|mothers day|fathers day|\
    день рождения|дню рождения|дня рождения|др|днюх*|годовщин*|юбиле*|именин*|8 марта|23 февраля|14 февраля|\
    новый год|новому году|нг|рождеств*|под елку|валентин*";
const USUAL_PRESENTS: &str = "flowers|bouquet|roses|earrings|necklace|bracelet|pendant|a ring|the ring|ring for|perfume|\
    jewellery|jewelry|цветы|цветов|букет*|розы|серьги|сережки|кольцо|колечко|колье|кулон*|браслет*|духи|украшени*";

/// Whether the text speaks of a surprise or a present.
pub fn is_surprise(text: &str) -> bool {
    let words = Words::of(text);
    words.contain(PLAIN)
        || text.contains(PICTURES)
        || has_a_present(&words)
        || words.contain(GETTING) && (words.contain(OCCASIONS) || words.contain(USUAL_PRESENTS))
}

/// Whether any text of the item does.
pub fn holds_surprise(fields: &Fields) -> bool {
    let texts = [&fields.title].into_iter().chain(&fields.tags).chain(fields.details.values());
    is_surprise(&texts.map(|text| text.as_str()).collect::<Vec<_>>().join("\n"))
}

/// Whether the preference's key or value does.
pub fn is_surprising_preference(entry: &Entry) -> bool {
    is_surprise(&format!("{}: {}", entry.key, entry.value_human))
}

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
