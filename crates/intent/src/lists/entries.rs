//! The entries that a request names, parted as suits their list.

use memory::{facts::household::is_person, goods};
use sanitize::Clean;
use words::Words;

use super::{Goods, WhichList, verbs::without_closing};
use crate::{
    Scene,
    accounting::points_elsewhere,
    hurried::cues::{ADJECTIVE_ENDINGS, LINKING, MODIFIER},
    lexicon::*,
    shopping::names,
};

/// Empty for a pronoun or "an item". `None` if the words are no entries.
pub(super) fn named(words: &str, which: &WhichList, scene: &Scene) -> Option<Vec<Clean>> {
    let words = without_closing(words);
    let plain = Words::of(words);
    if plain.is_empty() || plain.are(LIST_PLACEHOLDER) || points_elsewhere(words) {
        return Some(Vec::new());
    }
    (!plain.are(LIST_NO_ENTRY)).then_some(())?;
    let things = names::split(words);
    let may_be_titles = match which {
        WhichList::Shopping => false,
        WhichList::Named { name, .. } => Words::of(name).contain(LIST_OF_TITLES),
        WhichList::Unsaid => scene.follows_list && !things.iter().any(|name| goods::is_known(name)),
    };
    Some(match which {
        _ if may_be_titles => names::titles(words),
        WhichList::Named { .. } => things
            .into_iter()
            .flat_map(|name| if is_a_row(&name) { in_row(&name) } else { vec![name] })
            .collect(),
        _ => things,
    })
}

/// "Towels goggles armbands" is three entries: no name is made of so many plurals and goods.
fn is_a_row(entry: &str) -> bool {
    const MIN_WORDS: usize = 3;
    let is_whole_thing = |word: &&str| {
        let is_plural = word.ends_with(['s', 'ы', 'и']) && !word.ends_with("ss");
        word.chars().all(char::is_lowercase)
            && word.chars().count() > 3
            && !is_person(word)
            && (is_plural || goods::is_known(word))
    };
    let words = Vec::from_iter(entry.split_whitespace());
    words.len() >= MIN_WORDS && words.iter().all(is_whole_thing)
}

/// Parts entries that have only spaces between them. Each noun is one, with the words that describe it.
pub(crate) fn in_row(run: &str) -> Vec<Clean> {
    if goods::is_known(run) {
        return vec![Clean::new(run)];
    }
    let (mut all, mut goes_on) = (Vec::<String>::new(), false);
    for word in run.split_whitespace() {
        match all.last_mut() {
            Some(last) if goes_on || LINKING.is(word) => *last += &format!(" {word}"),
            _ => all.push(word.to_owned()),
        }
        goes_on = LINKING.is(word)
            || MODIFIER.is(word)
            || word.ends_with(char::is_numeric)
            || ADJECTIVE_ENDINGS.each().any(|ending| word.ends_with(ending));
    }
    all.into_iter().map(Clean::new).collect()
}

/// Like [`named`], where "everything" and "everything but…" may be meant.
pub(super) fn chosen(words: &str, which: &WhichList, scene: &Scene) -> Option<Goods> {
    match EVERYTHING_BUT.after(words) {
        Some(rest) => {
            named(rest, which, scene).filter(|names| !names.is_empty()).map(Goods::AllBut)
        }
        None if EVERYTHING.is(words) => Some(Goods::AllBut(Vec::new())),
        None => named(words, which, scene).map(Goods::Named),
    }
}

/// Whether words that no verb precedes are entries, rather than the start of some other sentence.
pub(super) fn stand_alone(words: &str) -> bool {
    const MAX_WORDS: usize = 3;
    let names = names::split(words);
    let is_plain = |name: &Clean| {
        name.split_whitespace().count() <= MAX_WORDS && !Words::of(name).contain(NO_GOODS)
    };
    !names.is_empty()
        && !when::has_request_verb(words)
        && names
            .iter()
            .all(|name| goods::is_known(name) || (is_plain(name) && !when::mentions_time(name)))
}
