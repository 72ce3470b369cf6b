//! Requests about goods that name no list: "buy milk", «молоко взял», "milk eggs bread".

mod changes;
mod corrections;
pub(crate) mod names;

use agenda::items::Kind;
use memory::goods;
use sanitize::Clean;
use words::{Phrases, Words};

pub(crate) use self::names::split;
use crate::{
    Goods, Intent, ItemWords, ListOrder, Scene, WhichList,
    accounting::{Account, judge, points_elsewhere},
    lexicon::*,
    lists::{self, before_ending},
    loose,
    rules::Found,
};

const MAX_WORDS_IN_HINTED_NAME: usize = 3;
/// So many known goods are a list with no verb. One more is needed beside an unknown name.
const MIN_BARE_GOODS: usize = 2;
/// Goods with no verb are looked for only if one is known among so many first words.
const MAX_WORDS_BEFORE_GOODS: usize = 5;

pub(crate) fn read(message: &str, scene: &Scene) -> Vec<Found> {
    let (text, is_question) = lists::without_filler(message);
    if asks_what_to_buy(text, is_question) {
        return vec![Found::sure(Intent::List(WhichList::Shopping, ListOrder::Show))];
    }
    if is_question || Words::of(text).contain(NO_LIST) {
        return Vec::new();
    }
    let tentative = |order| Found::tentative(Intent::List(WhichList::Unsaid, order));
    let bought = BUYING_GOODS.after(text);
    if let Some((old, new)) = changes::replacement(bought.unwrap_or(GOODS_WANTED.skip(text))) {
        // If the old goods aren't listed, the new ones are still wanted.
        let buy =
            bought.map(|_| Found::sure(Intent::Buy { names: vec![new.clone()], dated: None }));
        return [tentative(ListOrder::Replace { old, new })].into_iter().chain(buy).collect();
    }
    if let Some(order) = corrections::read(text, scene) {
        return vec![tentative(order)];
    }
    let text = before_the_missing(before_reason(text));
    let found = lists::read_unnamed(text, scene)
        .or_else(|| changes::read(text).map(tentative))
        .or_else(|| addition(message, text, scene).map(Found::sure));
    Vec::from_iter(found)
}

/// "What do we need to buy?", "do we need milk?"
fn asks_what_to_buy(text: &str, is_question: bool) -> bool {
    let are_known = |words| names::are_known(&split(words));
    GOODS_ASKING.after(text) == Some("")
        || LIST_SHOWING.after(text).is_some_and(|rest| GOODS_TO_BUY.is(rest))
        || GOODS_ASKING_FOR.after(text).is_some_and(are_known)
        || (is_question && !text.is_ascii() && GOODS_RUN_OUT.before(text).is_some_and(are_known))
        || (is_question && !text.is_ascii() && bought_in(text).is_some_and(are_known))
}

/// The «хлеб» of «я хлеб купила» and «мы купили хлеб».
fn bought_in(text: &str) -> Option<&str> {
    BOUGHT.after(text).or_else(|| GOODS_BOUGHT_AFTER.before(THE_SPEAKER.skip(text)))
}

/// A reason is dropped, but not a note: «сыр, но не российский».
fn before_reason(text: &str) -> &str {
    let is_reason = |(head, _): &(&str, &str)| {
        head.ends_with(',') && QUALIFYING.strip(&text[head.len()..]).is_none()
    };
    let after_comma = REASON_AFTER_COMMA.splits(text).find(is_reason);
    let heads = REASON.splits(text).next().into_iter().chain(after_comma).map(|(head, _)| head);
    heads.min_by_key(|head| head.len()).map_or(text, |head| head.trim_end_matches(','))
}

/// In "got milk but no eggs" the eggs stay on the list by themselves.
fn before_the_missing(text: &str) -> &str {
    let is_purchase = |(head, missing): &(&str, &str)| {
        BOUGHT.after(head).is_some_and(|goods| !EVERYTHING.is(goods)) && are_plainly_goods(missing)
    };
    GOODS_BUT_NONE.splits(text).next().filter(is_purchase).map_or(text, |(head, _)| head)
}

/// `text` is the `message` without its filler, which may have been the request: "and…", «надо…».
fn addition(message: &str, text: &str, scene: &Scene) -> Option<Intent> {
    // "Milk ✅" has been bought.
    (!message.ends_with(loose::TICKS)).then_some(())?;
    let text = before_ending(text, GOODS_IN_THE_SHOP).unwrap_or(GOODS_IN_THE_SHOP.skip(text));
    if let Some(goods) = BUYING_GOODS.after(text) {
        let goods = GOODS_IN_THE_SHOP.skip(goods);
        let names = split(goods);
        (!names.is_empty() && names::are_short(&names)).then_some(())?;
        let opens = |openings: Phrases| openings.strip(PLEASE.skip(message)).is_some();
        let is_doubtful = opens(GOODS_WISHING) || (opens(LIST_POLITE) && !are_plainly_goods(goods));
        (!is_doubtful || names::are_known(&names)).then_some(())?;
        // By itself, "sun cream" would open with a day.
        let has_a_day =
            [text, goods].iter().all(|words| when::find_due(words, scene.moment).is_ok());
        let dated = has_a_day.then(|| ItemWords::read(Kind::Task, goods, scene.moment));
        return Some(Intent::Buy { names, dated });
    }
    let is_more = (scene.follows_addition || (scene.follows_list && scene.follows_change))
        && ALSO.strip(message).is_some();
    let hinted = HINTING.after(text).or(is_more.then(|| LIST_THERE.before(text).unwrap_or(text)));
    let names = match hinted.filter(|goods| !scene.has_model && are_plainly_goods(goods)) {
        Some(goods) => split(goods),
        None => known_goods(message, text, scene)?,
    };
    match () {
        () if names.is_empty() => None,
        () if is_more && scene.follows_list => {
            Some(Intent::List(WhichList::Unsaid, ListOrder::Add(names)))
        }
        () => Some(Intent::Buy { names, dated: None }),
    }
}

/// Goods after a weak verb or with none, which count only if the lexicon has most of them.
fn known_goods(message: &str, text: &str, scene: &Scene) -> Option<Vec<Clean>> {
    let heading = GOODS_HEADING.after(text).filter(|rest| goods::are_named_in(rest));
    let text = heading.unwrap_or(text);
    let openings =
        [GOODS_WANTED, GOODS_LACKING, HINTING].into_iter().filter_map(|verbs| verbs.after(text));
    let opened = openings.min_by_key(|goods| goods.len());
    let wanted = before_ending(opened.unwrap_or(text), GOODS_RUN_OUT).or(opened);
    let is_unwanted = Words::of(text).contain(GOODS_DECLINED);
    (before_ending(text, GOODS_PREPARED).is_none() && !is_unwanted).then_some(())?;
    let words = wanted.map_or(text, |goods| GOODS_IN_THE_SHOP.skip(goods));
    let first = Vec::from_iter(words.split_whitespace().take(MAX_WORDS_BEFORE_GOODS));
    goods::are_named_in(&first.join(" ")).then_some(())?;
    let names = split(words);
    let (known, unknown): (Vec<_>, Vec<_>) = names.iter().partition(|name| goods::is_known(name));
    // One word by itself may be an answer or a search, and "I need coffee" a sigh.
    let is_asked = (wanted.is_some() && GOODS_CRAVING.after(text) != Some(words))
        || GOODS_WANTED.strip(message).is_some()
        || scene.follows_addition;
    let is_enough = is_asked || known.len() >= MIN_BARE_GOODS + unknown.len().min(1);
    let is_plain = !known.is_empty()
        && unknown.len() <= known.len()
        && unknown.iter().all(|name| are_plainly_goods(name));
    (is_enough
        && is_plain
        && !names.iter().any(|name| names::has_time(name))
        && !scene.has_attachment)
        .then_some(names)
}

fn are_plainly_goods(goods: &str) -> bool {
    !Words::of(goods).contain(NO_GOODS)
        && !goods.contains(':')
        && !when::mentions_time(goods)
        && split(goods).iter().all(|name| {
            names::word_count(name) <= MAX_WORDS_IN_HINTED_NAME && !names::is_errand(name)
        })
}

pub(crate) fn account(intent: &Intent, words: &str) -> Account {
    match intent {
        Intent::Buy { names, .. } => of_goods(names, words),
        Intent::List(WhichList::Unsaid, ListOrder::Tick(Goods::Named(names))) => {
            // "Tick off call the vet" may name an entry, while "got it, call the vet" doesn't.
            let is_odd = !names.iter().all(is_name_of_goods);
            judge(is_odd && !Words::of(words).contain(LIST_TICKING), is_odd)
        }
        // A model may know what "this" is.
        Intent::List(_, ListOrder::Add(names) | ListOrder::Remove(Goods::Named(names))) => {
            judge(false, names.is_empty() || Words::of(words).contain(TO_BE_WORKED_OUT))
        }
        _ => Account::Whole,
    }
}

fn of_goods(names: &[Clean], text: &str) -> Account {
    let words = Words::of(text);
    let is_lacking = names
        .iter()
        .any(|name| points_elsewhere(name) || !is_name_of_goods(name) || ON_THE_CALENDAR.is(name))
        || names.iter().any(|name| {
            !name.contains(char::is_alphabetic) || SHOPPING_LIST.before(name).is_some()
        })
        || words.contain(MUSING)
        || (!text.is_ascii() && words.start_with(COPULA))
        || names.iter().all(|name| memory::is_usual_name_in_dative(name) && !name.contains(' '));
    judge(is_lacking, words.contain(TO_BE_WORKED_OUT))
}

fn is_name_of_goods(name: &Clean) -> bool {
    let name = names::without_note(name);
    ![ERRAND, SENTENCE, NOT].into_iter().any(|openings| openings.strip(name).is_some())
        && !Words::of(name).contain(NO_NAME_OF_GOODS)
}
