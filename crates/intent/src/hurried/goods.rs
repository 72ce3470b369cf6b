//! Goods among words of want, and what is said on the way to a shop or back.

use memory::{facts::household::is_person, goods};
use sanitize::Clean;
use words::Words;

use super::{Read, beside, cues::*};
use crate::{
    Goods, Intent, ListOrder, Rule, Scene, WhichList,
    cutting::{around, joined, tidy, trim, trim_end},
    grammar::{CONTAINER, Sentence, THING},
    lexicon::{
        GOODS_CRAVING, GOODS_RUN_OUT, LIST_AT_A_SHOP, LOOSE_REMOVAL, MUSING, NO_GOODS, NONE_OF,
    },
    rules::Found,
    shopping::names,
};

/// "I'm at the big Tesco".
const MAX_WORDS_IN_PLACE: usize = 4;
/// In the name of goods that the lexicon doesn't have.
const MAX_WORDS_IN_NAME: usize = 3;

/// "No coffee left", «надо бы Пете влажных салфеток купить».
pub(super) fn wanted(text: &str, _: &Scene) -> Option<Read> {
    let words = Words::of(text);
    // "I need coffee" is a sigh, and "no more tea for me" a refusal.
    let is_sigh = GOODS_CRAVING.strip(text).or(SPEAKER.before(text)).is_some();
    // «Нет, молоко» answers something.
    let is_answer = text.split(' ').next().is_some_and(|first| first.ends_with(','));
    // "No jam needed".
    let is_declined = (NONE_OF.strip(text).is_some() && NEEDED.before(text).is_some())
        || words.contain(DECLINING);
    (words.contain(LACKING)
        && !is_declined
        && !words.contain(MUSING)
        && !text.contains('?')
        && !is_sigh
        && !is_answer)
        .then_some(())?;
    let has_run_out =
        || GOODS_RUN_OUT.before(text).is_some_and(|head| goods::opens_with_name(head, 1));
    let is_bought = !text.is_ascii() && (words.contain(BUYING) || has_run_out());
    (bare(text) != text).then(|| asked(text, is_bought))?
}

/// "The kids finished the cereal get more". The reason has to name one thing to buy.
pub(super) fn spoken_of(text: &str, _: &Scene) -> Option<Read> {
    let reason = WANTING_MORE.before(text).filter(|reason| SPEAKER.before(reason).is_none())?;
    (!text.contains('?')
        && ![DOUBTING, MUSING].iter().any(|cues| Words::of(reason).contain(*cues)))
    .then_some(())?;
    asked(&only_goods_in(reason)?, false)
}

/// "Jake finished the cereal again", before "put it on the list".
pub(super) fn in_a_story(story: &str) -> Option<Read> {
    asked(&only_goods_in(story).filter(|_| Words::of(story).contain(IN_A_STORY))?, false)
}

/// The one name of goods among other words.
fn only_goods_in(text: &str) -> Option<String> {
    let words = Vec::from_iter(text.split_whitespace().map(tidy));
    let lengths = (1..=MAX_WORDS_IN_NAME).rev();
    let mut runs = lengths.flat_map(|length| words.windows(length));
    let is_goods = |run: &&[&str]| {
        let ends = [run[0], run[run.len() - 1]];
        !ends.iter().any(|word| NO_GOODS.is(word) || is_person(word) || IN_A_STORY.is(word))
            && goods::is_known(&run.join(" "))
    };
    let name = runs.find(is_goods)?.join(" ");
    (!goods::are_named_in(&text.replacen(&name, "", 1))).then_some(name)
}

/// Leaves the "strawberries" of "Mia wants strawberries, put them on the list".
pub(crate) fn drop_stories(intent: &mut Intent) {
    if let Intent::Buy { names, .. }
    | Intent::List(WhichList::Shopping | WhichList::Unsaid, ListOrder::Add(names)) = intent
    {
        // «Наполнитель заканчивается, добавь в список».
        for name in names {
            if let Some(goods) = GOODS_RUN_OUT.before(name).filter(|goods| !goods.is_empty()) {
                *name = Clean::new(goods);
            }
        }
    }
    let Intent::Buy { names, dated: None } = intent else { return };
    for name in
        names.iter_mut().filter(|name| !name.contains('(') && Words::of(name).contain(IN_A_STORY))
    {
        if let Some(goods) = only_goods_in(name).and_then(|goods| names::split(&goods).pop()) {
            *name = goods;
        }
    }
}

/// "Whoever goes to the shop get bin bags", «на выходные понадобятся яйца».
pub(super) fn after_a_lead_in(text: &str, _: &Scene) -> Option<Read> {
    let (head, wanted) = FETCHING_LATE.splits(text).last()?;
    let lead_in = Words::of(trim(WHOEVER, head));
    let is_plain = !text.contains('?')
        && ![DOUBTING, PROMISING, CHANGING].into_iter().any(|cues| lead_in.contain(cues))
        && !Words::of(text).contain(DECLINING)
        && (SPEAKER.before(head).is_none() || lead_in.contain(GOING_TO))
        && !SPEAKER.is(head)
        && !head.contains(char::is_numeric);
    is_plain.then(|| asked(trim_end(FOR_DAYS_AHEAD, wanted), false))?
}

/// "Don't forget the milk".
pub(super) fn not_to_forget(text: &str, _: &Scene) -> Option<Read> {
    Words::of(text).contain(NOT_FORGETTING).then(|| asked(text, false))?
}

/// The goods in words that ask for them. Unless the request `is_sure`, the lexicon must have them.
pub(super) fn asked(text: &str, is_sure: bool) -> Option<Read> {
    let words = bare(text);
    // «Чай не надо».
    (!Words::of(words).contain(DOUBTING)).then_some(())?;
    let (first, rest) = words.split_once(' ').unwrap_or_default();
    let (whose, words) =
        if memory::is_usual_name_in_dative(first) { (first, rest) } else { ("", words) };
    let names = names::split(words);
    let is_plain = |name: &Clean| {
        let all = Words::of(name);
        all.each().count() <= MAX_WORDS_IN_NAME
            && ![NO_GOODS, LOOKING_BACK, CHANGING, APPOINTMENT, GATHERING]
                .iter()
                .any(|cues| all.contain(*cues))
            && !when::has_talk(name)
            && !Sentence::of(name).has(THING | CONTAINER)
            && !memory::is_usual_name_in_dative(name)
            && !name.split(' ').any(when::is_errand)
    };
    // "Ham for packed lunches".
    let has_a_purpose = |name: &Clean| {
        LINKING.splits(name).next().is_some_and(|(goods, purpose)| {
            goods::is_known(goods)
                && !when::has_talk(purpose)
                && purpose.split(' ').count() < MAX_WORDS_IN_NAME
        })
    };
    let is_goods =
        |name: &Clean| goods::is_known(name) || has_a_purpose(name) || (is_sure && is_plain(name));
    let has_time = || names.iter().any(|name| names::has_time(name));
    (!names.is_empty() && names.iter().all(is_goods) && !has_time()).then_some(())?;
    let names = names.iter().map(|name| Clean::new(joined(name, whose))).collect();
    Some((Rule::Shopping, Found::sure(Intent::Buy { names, dated: None })))
}

/// Without the words of want at either end.
fn bare(text: &str) -> &str {
    let mut text = trim_end(WANTING_LATE, text);
    while let Some(rest) = WANTING.after(text) {
        text = rest;
    }
    text
}

/// What is asked in a shop, said on the way back, or put right.
pub(super) fn errand(text: &str, _: &Scene) -> Option<Read> {
    let found = if asks_in_a_shop(text.trim_end_matches('?')) {
        Found::sure(Intent::List(WhichList::Shopping, ListOrder::Show))
    } else if is_all_bought(text) {
        Found::tentative(Intent::List(
            WhichList::Shopping,
            ListOrder::Tick(Goods::AllBut(Vec::new())),
        ))
    } else {
        Found::tentative(Intent::List(WhichList::Unsaid, correction(text)?))
    };
    Some((Rule::Shopping, found))
}

/// "I'm at Sainsbury's what do we need", «что брать я в магазине».
fn asks_in_a_shop(text: &str) -> bool {
    let Some((head, tail)) = around(WHAT_TO_GET, text) else { return false };
    let is_place = |words: &str| {
        let place = AT_THE_SHOP.after(words);
        words.is_empty()
            || place.is_some_and(|place| place.split(' ').count() <= MAX_WORDS_IN_PLACE)
    };
    // «Что взять в поездку» asks about another list.
    let is_shop = || tail.is_empty() || Words::of(tail).start_with(SPEAKER);
    let is_from_a_shop = head.is_empty()
        && FROM_A_SHOP.after(tail).is_some_and(|shop| {
            !shop.contains(' ') && !when::has_talk(shop) && !LIST_AT_A_SHOP.is(tail)
        });
    is_from_a_shop || (is_place(tidy(head)) && is_place(tail) && is_shop())
}

/// "Shopping done got the lot".
fn is_all_bought(text: &str) -> bool {
    let rest = SHOPPING_DONE.after(text).or_else(|| SHOPPING_DONE.before(text));
    rest.is_some_and(|rest| GOT_IT_ALL.is(rest))
}

/// "Make that oat milk not milk", «курицу убери индейку добавь».
fn correction(text: &str) -> Option<ListOrder> {
    let swapped = || {
        let (old, rest) = LOOSE_REMOVAL.splits(text).next()?;
        Some((beside(ADDING, ADDING_LATE, OPENING.skip(rest))?, old))
    };
    let (new, old) =
        RATHER_THAN.splits(text).next().or_else(swapped).filter(|_| !text.contains('?'))?;
    let one = |words| {
        let [name] = <[Clean; 1]>::try_from(names::split(trim(CORRECTING, words))).ok()?;
        goods::is_known(&name).then_some(name)
    };
    Some(ListOrder::Replace { old: one(old)?, new: one(new)? })
}
