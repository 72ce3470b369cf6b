//! A second order that takes its verb from the first: "…and so is swimming", «…а бассейн на субботу».

use sanitize::Clean;
use when::Edit;

use super::{ANY, names::name_in};
use crate::{
    Goods, Intent, ListOrder, Order, Request, Rule, Scene, Which, WhichList,
    cutting::tidy,
    lexicon::{LOOSE_LIKEWISE, MOVE_TO, NOT},
    shopping,
};

const MAX_WORDS_IN_NAME: usize = 3;

pub(super) fn read(first: &Request, words: &str, scene: &Scene) -> Option<Request> {
    let mut readings = [&first.intent].into_iter().chain(&first.otherwise);
    let order = readings.find_map(|one| match one {
        Intent::Change(Which::Named(..), order) => Some(order),
        _ => None,
    })?;
    let (intent, otherwise) = match order {
        Order::Move(_) | Order::MoveSome(..) => (moved(words, scene)?, Vec::new()),
        Order::Delete | Order::DeleteSome(_) => {
            let name = name(LOOSE_LIKEWISE.after(words).or(LOOSE_LIKEWISE.before(words))?)?;
            let goods = ListOrder::Remove(Goods::Named(shopping::split(&name)));
            let thing = Intent::Change(Which::Named(name, ANY), order.clone());
            (thing, vec![Intent::List(WhichList::Unsaid, goods)])
        }
        _ => return None,
    };
    Some(Request { intent, otherwise, rule: Rule::Loose, words: words.to_owned() })
}

fn moved(words: &str, scene: &Scene) -> Option<Intent> {
    MOVE_TO.splits(words).find_map(|(thing, time)| {
        let order = Order::Move(Edit::of_time(time, scene.moment)?);
        Some(Intent::Change(Which::Named(name(thing)?, ANY), order))
    })
}

/// `None` if the words say anything about the thing.
fn name(words: &str) -> Option<Clean> {
    let words = tidy(words);
    let is_name = words.split(' ').count() <= MAX_WORDS_IN_NAME
        && NOT.strip(words).is_none()
        && !when::has_talk(words)
        && !when::mentions_time(words)
        && !super::pairs::has_a_verb(words);
    name_in(words).filter(|_| is_name)
}
