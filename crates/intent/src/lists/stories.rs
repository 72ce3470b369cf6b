//! A request whose entries came before it: "we're out of eggs, so put them on the list".

use words::{Phrases, Words};

use super::{
    mention::{Link, Mention},
    orders,
    verbs::{Verb, without_closing},
};
use crate::{Scene, lexicon::*, rules::Found};

/// The verb, its words with the pronoun, how a story that names goods opens, and the polite form.
const REQUESTS: [(Verb, Phrases, [Phrases; 2], Phrases); 2] = [
    (Verb::Add, LIST_ADDING_IT, [GOODS_LACKING, BUYING_GOODS], LIST_PLEASE_ADD_IT),
    (Verb::Remove, LIST_REMOVING_IT, [GOODS_UNWANTED, BOUGHT], LIST_PLEASE_REMOVE_IT),
];

/// After any other story the entry has to be asked for, and only a polite request counts.
pub(super) fn read(text: &str, scene: &Scene) -> Option<Found> {
    let words = Words::of(text);
    let (verb, request, openings, polite) =
        REQUESTS.into_iter().find(|(_, request, ..)| words.contain(*request))?;
    let list = Mention::find(text, None)?;
    (list.link != Link::None && orders::is_aside(list.after)).then_some(())?;
    let story = request.before(list.before).filter(|story| !when::has_request_verb(story))?;
    let goods = openings.into_iter().find_map(|opening| opening.after(story)).map(without_link);
    orders::of_entries(verb, goods.or(polite.before(list.before).map(|_| ""))?, &list, scene)
}

/// The "eggs" of "eggs, so could you".
fn without_link(words: &str) -> &str {
    let words = without_closing(words);
    let words = LIST_POLITE.before(words).unwrap_or(words);
    LIST_OPENING.before(words).unwrap_or(words)
}
