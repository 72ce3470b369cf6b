//! Questions about a list, which showing it answers.

use words::Words;

use super::{
    ListOrder, WhichList, entries,
    mention::{Link, Mention},
    orders,
    verbs::Verb,
};
use crate::{Intent, Scene, View, lexicon::*, rules::Found, shopping::names};

/// A longer message that names a list is about more than the list.
const MAX_WORDS_IN_QUESTION: usize = 20;

/// `text` is a question, or what follows "show".
pub(super) fn read(text: &str, scene: &Scene) -> Option<Found> {
    let words = Words::of(text);
    (!words.contain(LIST_ASKING_HOW)).then_some(())?;
    let list = Mention::find(text, Some(Verb::Show))?;
    if let Some(found) = adding_if_absent(&list, scene) {
        return Some(found);
    }
    match &list.which {
        _ if words.each().count() > MAX_WORDS_IN_QUESTION => None,
        // "Open a new list".
        _ if list.is_new && list.is_indefinite && list.before.is_empty() => {
            orders::with_verb(Verb::Create, &list, scene)
        }
        // "Check milk off the list".
        _ if list.link == Link::From && names::are_known(&names::split(list.before)) => {
            orders::with_verb(Verb::Tick, &list, scene)
        }
        WhichList::Unsaid if words.contain(LIST_FOREIGN_TAIL) => None,
        WhichList::Unsaid if !list.is_plural && words.contain(TODAY) => {
            Some(Found::sure(Intent::Show(View::Today)))
        }
        _ => showing(&list, scene),
    }
}

/// A list that isn't called "my" or "our" may be any list in the world, so it is only looked for.
pub(super) fn showing(list: &Mention, scene: &Scene) -> Option<Found> {
    if list.is_plural {
        return (!list.is_described || list.is_owned)
            .then(|| Found::sure(Intent::Show(View::Lists)));
    }
    let is_sure = match list.which {
        WhichList::Shopping => true,
        // "Give me a list of the planets".
        _ if list.is_indefinite && (list.is_described || list.which == WhichList::Unsaid) => {
            return None;
        }
        WhichList::Named { .. }
            if list.is_described && !list.is_owned && !list.after.is_empty() =>
        {
            return None;
        }
        WhichList::Named { .. } => list.is_owned && !scene.has_model,
        WhichList::Unsaid => true,
    };
    let intent = Intent::List(list.which.clone(), ListOrder::Show);
    Some(Found { intent, is_tentative: !is_sure })
}

/// "Is milk on the list? If not, add it". Adding what is there already changes nothing.
pub(super) fn adding_if_absent(list: &Mention, scene: &Scene) -> Option<Found> {
    let is_asked = Words::of(list.after).contain(LIST_ADDING_IF_NOT)
        || (LIST_ADDING_IT.is(list.after) && LIST_STANDING.before(list.before).is_some());
    is_asked.then_some(())?;
    let words = LIST_ASKING_FOR.skip(list.before);
    let words = LIST_STANDING.before(words).unwrap_or(words);
    entries::stand_alone(words).then(|| orders::of_entries(Verb::Add, words, list, scene))?
}
