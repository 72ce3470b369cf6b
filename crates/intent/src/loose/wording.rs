//! One word in place of another: "it's Hannah not Anna", «джем поменяй на мёд».

use memory::goods;
use sanitize::Clean;

use super::{Reading, names::name_in, without_any};
use crate::{
    Intent, It, ListOrder, Order, Scene, Which, WhichList, cutting::around, lexicon::*, shopping,
};

/// In the reminder, event or task that was last spoken of, which has to have the old words.
pub(super) fn swapped(text: &str, scene: &Scene) -> Option<Vec<Reading>> {
    matches!(scene.it?, It::Reminder { .. } | It::Event | It::Item).then_some(())?;
    let (before, after) = around(NOT, text).filter(|_| !when::mentions_time(text))?;
    let (old, new) = around(LOOSE_BUT, after).unwrap_or((after, before));
    let bare = |words| name_in(&without_any(LOOSE_MOVE, &without_any(LOOSE_REVISE, words)));
    let (old, new) = (bare(old)?, bare(new)?);
    // A name gives way only to a name, and nothing to an order: "ask Tom, not Anna".
    let is_name = |words: &str| words.split(' ').all(|word| word.starts_with(char::is_uppercase));
    let is_alike =
        (!is_name(&old) || is_name(&new)) && (when::is_errand(&old) || !when::is_errand(&new));
    (is_alike && new.split(' ').count() <= old.split(' ').count() + 1)
        .then(|| vec![vec![Intent::Change(Which::It, Order::Reword { old, new })]])
}

/// "The bread should be sourdough".
pub(super) fn of_goods(text: &str, _: &Scene) -> Option<Vec<Reading>> {
    let (old, new) = LOOSE_NEW_VALUE.splits(text).next()?;
    let one = |words| {
        <[Clean; 1]>::try_from(shopping::split(words)).ok().filter(|[name]| goods::is_known(name))
    };
    let ([old], [new]) = (one(old)?, one(new)?);
    Some(vec![vec![Intent::List(WhichList::Unsaid, ListOrder::Replace { old, new })]])
}
