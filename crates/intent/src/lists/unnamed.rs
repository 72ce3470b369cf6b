//! Requests about a list that lack the word "list".

use words::Words;

use super::{
    Goods, ListOrder, WhichList, entries, mention, naming, orders,
    verbs::{Verb, without_filler},
};
use crate::{Scene, lexicon::*, rules::Found, shopping::names};

/// A heading or a shop names the list: "films to watch: Dune", «купи в аптеке пластырь».
pub(super) fn by_place(message: &str, scene: &Scene) -> Option<Found> {
    let (name, words) = match LIST_HEADING.after(message) {
        Some(words) => (message.split(':').next()?, words),
        None => at_a_shop(message)?,
    };
    let name = Words::of(name);
    let name = Vec::from_iter(name.each());
    // «Фильм посмотреть» is named by its first word, and "gift ideas" by both.
    let usual = name.iter().find_map(|word| naming::usual(word)).filter(|_| !is_of_ideas(&name));
    let which = match usual {
        Some(name) => naming::which(&[name], false)?,
        None => naming::which(&name, false)?,
    };
    let is_plain =
        !message.ends_with('?') && !when::has_request_verb(words) && !when::mentions_time(words);
    let names =
        entries::named(words, &which, scene).filter(|names| is_plain && !names.is_empty())?;
    orders::adding(names, which, scene)
}

fn is_of_ideas(name: &[&str]) -> bool {
    name.iter().any(|word| LIST_FOREIGN_ALONE.is(naming::usual(word).unwrap_or(word)))
}

/// The shop and the goods, with "buy" before or after the shop.
fn at_a_shop(message: &str) -> Option<(&str, &str)> {
    Words::of(message).contain(LIST_AT_A_SHOP).then_some(())?;
    let (text, _) = without_filler(message);
    let bought = BUYING_GOODS.after(text);
    let rest = bought.unwrap_or(text);
    match LIST_AT_A_SHOP.after(rest) {
        Some(goods) => {
            let shop = &rest[..rest.len() - goods.len()];
            Some((
                shop,
                if bought.is_some() {
                    goods
                } else {
                    BUYING_GOODS.after(without_filler(goods).0)?
                },
            ))
        }
        None => LIST_AT_A_SHOP.before(bought?).map(|goods| (&rest[goods.len()..], goods)),
    }
}

/// A verb with entries, or with "it" for the list that was just shown: "untick everything", "remove socks".
pub(crate) fn read(text: &str, scene: &Scene) -> Option<Found> {
    let which = WhichList::Unsaid;
    let (verb, words) = Verb::opening(text)?;
    // With the word, it is about a list that the earlier rule has turned down.
    (!Words::of(words).each().any(mention::is_noun)).then_some(())?;
    if let Some(words) = LIST_THERE.before(words).or(LIST_THERE.after(words)) {
        return over_there(verb, words, scene);
    }
    let is_itself = scene.follows_list && (words.is_empty() || LIST_ITSELF.is(words));
    let is_on_a_list = |words| scene.follows_list || names::are_known(&names::split(words));
    let order = match verb {
        Verb::Add if LIST_ITEM.is(words) => ListOrder::Add(Vec::new()),
        Verb::Remove if LIST_ITEM.is(words) => ListOrder::Remove(Goods::Named(Vec::new())),
        Verb::Untick if EVERYTHING.is(words) => ListOrder::Reuse,
        Verb::Reuse if is_itself || (words.is_empty() && text.contains(' ')) => ListOrder::Reuse,
        Verb::Clear if is_itself || (scene.follows_list && EVERYTHING.is(words)) => {
            ListOrder::Remove(Goods::AllBut(Vec::new()))
        }
        Verb::Share(is_shared) if is_itself => ListOrder::Share(is_shared),
        Verb::Rename if scene.follows_list => {
            ListOrder::Rename(naming::given(LIST_NEW_NAME.after(LIST_ITSELF.skip(words))?)?)
        }
        Verb::Add if scene.follows_list && ADD.strip(text).is_some() => {
            // "Put the kettle on", "add it to Friday".
            (!Words::of(words).contain(LIST_INTO) && !when::mentions_time(words)).then_some(())?;
            let names = entries::named(words, &which, scene).filter(|names| !names.is_empty())?;
            names::are_short(&names).then_some(ListOrder::Add(names))?
        }
        Verb::Tick => {
            let words = LIST_AS_DONE.before(words).unwrap_or(words);
            let is_meant = CROSSING_OUT.strip(text).is_some() || is_on_a_list(words);
            ListOrder::Tick(some(words, scene).filter(|_| is_meant)?)
        }
        Verb::Did if scene.follows_list => ListOrder::Tick(some(words, scene)?),
        Verb::Remove if is_on_a_list(words) => ListOrder::Remove(some(words, scene)?),
        Verb::Untick if is_on_a_list(words) => match some(words, scene)? {
            Goods::Named(names) => ListOrder::Missing(names),
            Goods::AllBut(_) => return None,
        },
        _ => return None,
    };
    let mut found = orders::found(which, order);
    found.is_tentative |= LIST_ITEM.is(words);
    Some(found)
}

/// "Put carrots on there", «убери оттуда сыр».
fn over_there(verb: Verb, words: &str, scene: &Scene) -> Option<Found> {
    let which = WhichList::Unsaid;
    let names = entries::named(words, &which, scene)?;
    (scene.follows_list || names.is_empty() || names::are_known(&names)).then_some(())?;
    let found = match verb {
        Verb::Add => orders::adding(names, which, scene)?,
        Verb::Remove | Verb::Take => orders::found(which, ListOrder::Remove(Goods::Named(names))),
        _ => return None,
    };
    Some(Found { is_tentative: found.is_tentative || !scene.follows_list, ..found })
}

/// `None` for a pronoun.
fn some(words: &str, scene: &Scene) -> Option<Goods> {
    let goods = entries::chosen(words, &WhichList::Unsaid, scene);
    goods.filter(|goods| !matches!(goods, Goods::Named(names) if names.is_empty()))
}
