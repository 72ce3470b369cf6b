//! A list's name with its entries straight after it: «список в бассейн шапочка очки полотенце».

use sanitize::Clean;
use words::Words;

use super::{Read, by, cues::*};
use crate::{
    Intent, ListOrder, Rule, Scene,
    cutting::{around, trim_end},
    lexicon::{LIST_CALLED, LIST_FOR, LIST_NO_NAME, LIST_OF_TITLES, NO_GOODS, POSSESSIVE},
    lists::in_row,
    shopping::names,
};

/// "School trip list".
const MAX_WORDS_IN_NAME: usize = 2;

pub(super) fn read(text: &str, scene: &Scene) -> Option<Read> {
    let started = STARTING_A_LIST.after(text);
    let (before, after) = around(LIST_WORD, started.unwrap_or(text))?;
    let is_name = before.split(' ').count() <= MAX_WORDS_IN_NAME
        && !Words::of(before).contain(LIST_NO_NAME)
        && !when::has_talk(before);
    (is_name && !text.contains('?')).then_some(())?;
    let linked = around(INTO_IT, after).filter(|_| started.is_some());
    let (name, entries) = match linked {
        Some((name, entries)) => (name, trim_end(ON_IT, entries)),
        None if before.is_empty() => {
            // The name is one word, perhaps after a preposition.
            let word = LIST_CALLED.after(after).unwrap_or(LIST_FOR.skip(after));
            after.split_at(after.len() - word.len() + word.find(' ')?)
        }
        None => ("", after),
    };
    let words = Words::of(entries);
    // First in a sentence, «тетради» would pass for a verb.
    let opening = LIST_WORD.each().filter(|word| !word.is_ascii() && !text.is_ascii());
    let nouns =
        opening.map(|word| word as &str).chain(words.each().filter(|word| !MODIFIER.is(word)));
    let nouns = Vec::from_iter(nouns).join(" ");
    let is_talk = when::has_talk(entries)
        || [NO_GOODS, DOUBTING, CHANGING, LINKING].iter().any(|cues| words.start_with(*cues))
        || (linked.is_none() && !when::is_label(&nouns));
    let ends = |word: &str, endings: words::Phrases| endings.each().any(|end| word.ends_with(end));
    let is_more_name = linked.is_none()
        && (POSSESSIVE.before(name).is_some()
            || ends(name, ADJECTIVE_ENDINGS)
            || words.each().take(2).any(|word| ends(word, OBLIQUE_ENDINGS)));
    (!words.is_empty() && !is_talk && !is_more_name).then_some(())?;
    let are_titles = Words::of(&format!("{before} {name}")).contain(LIST_OF_TITLES);
    let entries = match () {
        () if are_titles => vec![Clean::new(entries.trim())],
        () if entries.contains(',') => names::split(entries),
        () => names::split(entries).iter().flat_map(|run| in_row(run)).collect(),
    };
    // With one entry and no verb, the words may all be the name: «список вещей ребёнка».
    (linked.is_some() || entries.len() > 1).then_some(())?;
    let entries = Vec::from_iter(entries.iter().map(Clean::as_str)).join(", ");
    let full = match text.is_ascii() {
        true => format!("add to the {before} list {name}: {entries}"),
        false => format!("добавь в {before} список {name}: {entries}"),
    };
    let full = Vec::from_iter(full.split_whitespace()).join(" ").replace(" :", ":");
    by(&[Rule::List], &full, scene)
        .filter(|(_, found)| matches!(found.intent, Intent::List(_, ListOrder::Add(_))))
}
