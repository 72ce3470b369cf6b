//! Loose orders that remove, stop, finish or hand over a thing.

use memory::goods;
use sanitize::Clean;
use when::Filter;
use words::{Phrases, Words};

use super::{
    ANY, MAX_WORDS, Reading, TICKS,
    names::{Names, around_cue, first_phrase, is_someone, name_in, names_nothing},
    without_any,
};
use crate::{
    Count, Deed, Description, Doers, Goods, Intent, It, ListOrder, Order, Reach, Scene, Sort,
    Which, WhichList,
    cutting::{around, joined, without},
    deeds::{
        self,
        verbs::{infinitives, is_chore_verb, with_aspects},
    },
    grammar::{CONTAINER, Role::*, Sentence},
    hurried::cues::NEEDED,
    lexicon::*,
    shopping,
};

const TO_DO: &[Sort] = &[Sort::Item, Sort::Reminder];

type OfGoods = fn(Goods) -> ListOrder;

fn each(names: &Names, sorts: &'static [Sort], order: &Order) -> Reading {
    let change = |name: &Clean| Intent::Change(Which::Named(name.clone(), sorts), order.clone());
    names.iter().map(change).collect()
}

fn on_a_list(order: OfGoods, names: &Names) -> Reading {
    let names = names.iter().flat_map(|name| shopping::split(name)).collect();
    vec![Intent::List(WhichList::Unsaid, order(Goods::Named(names)))]
}

/// The order for each thing that may be named, or else for what was last changed.
pub(super) fn readings(
    sides: (&str, &str),
    (sorts, order): (&'static [Sort], Order),
    of_goods: Option<OfGoods>,
    scene: &Scene,
) -> Vec<Reading> {
    let named = around_cue(sides, matches!(order, Order::Delete | Order::DeleteSome(_)), scene);
    if names_nothing(sides.0)
        && names_nothing(sides.1)
        && scene.follows_change
        && scene.it.is_some()
    {
        return vec![vec![Intent::Change(Which::It, order)]];
    }
    let both = |names| {
        [each(names, sorts, &order)].into_iter().chain(of_goods.map(|it| on_a_list(it, names)))
    };
    named.iter().flat_map(both).collect()
}

/// Like `around`, for verbs that are nouns too: "bin that" is an order, and "get bin bags" is none.
fn around_verb(verbs: Phrases, text: &str) -> Option<(&str, &str)> {
    let is_order = |(head, tail): &(&str, &str)| {
        let before = Sentence::of(head);
        head.ends_with([',', '.', '!'])
            || before.parts.last().is_some_and(|last| last.is(Filler | Wish))
            || Sentence::of(tail).is(0, Pronoun | Definite | Mine)
    };
    verbs.after(text).map(|rest| ("", rest)).or_else(|| verbs.splits(text).find(is_order))
}

/// "Take the bins out" and "take the washing off the line" are about the house, not about what is stored.
fn is_fetching(text: &str) -> bool {
    let Some((head, rest)) = around(LOOSE_TAKING, text) else { return false };
    let Some((object, place)) = around(LOOSE_OFF, rest) else { return false };
    let place = Sentence::of(place);
    let is_from_a_place = !object.is_empty() && place.is(0, Definite);
    (Words::of(rest).contain(LOOSE_OUT) || is_from_a_place)
        && !place.has(CONTAINER)
        && !Words::of(head).contain(LOOSE_REMOVAL)
}

pub(super) fn removal(text: &str, scene: &Scene) -> Option<Vec<Reading>> {
    let is_spoilt = around(LOOSE_SPOILT, text).is_some_and(|(head, _)| goods::are_named_in(head));
    (!is_spoilt && !is_fetching(text)).then_some(())?;
    let taken = || Some((around(LOOSE_OFF, around(LOOSE_TAKING, text)?.1)?.0, ""));
    let times = Sentence::of(text).with_times().times(0..MAX_WORDS);
    // "No swimming" may be a rule of the house, unless it has a day.
    let denied =
        || around_verb(NONE_OF, text).filter(|(head, _)| !head.is_empty() && !times.is_empty());
    let (before, after) = taken()
        .filter(|(name, _)| name_in(name).is_some())
        .or_else(|| around(LOOSE_REMOVAL, text))
        .or_else(|| around_verb(LOOSE_DISCARDING, text))
        .or_else(denied)
        .or_else(|| {
            let name = NONE_OF.after(text)?;
            Some((NEEDED.before(name).or(GOODS_ANY_MORE.before(name))?, ""))
        })?;
    // "All" never comes down to the one thing that has the rest in its name.
    [before, after].into_iter().all(|side| EVERYTHING.strip(side).is_none()).then_some(())?;
    let order = match times.as_str() {
        "" => Order::Delete,
        times => Order::DeleteSome(Reach::On(Filter::read(times, false, scene.moment).days?)),
    };
    let after = [LOOSE_REMOVAL, LOOSE_DISCARDING, LOOSE_STOP]
        .into_iter()
        .fold(after.to_owned(), |after, cues| without_any(cues, &after));
    // "No need for the 6.30 tomorrow".
    let Filter { days, hours, is_partial, .. } = Filter::read(&times, false, scene.moment);
    if !hours.is_empty() && !is_partial && name_in(before).or(name_in(&after)).is_none() {
        let at = |hours| Description {
            sorts: &[Sort::Reminder, Sort::Event],
            name: None,
            days,
            hours: Some(hours),
            count: Count::One,
        };
        return Some(
            hours
                .into_iter()
                .map(|hours| vec![Intent::Change(Which::Described(at(hours)), Order::Delete)])
                .collect(),
        );
    }
    Some(readings((before, &after), (ANY, order), Some(ListOrder::Remove), scene))
}

/// "Finished the drops, you can stop those". With an object, "turn off the oven" is something to do.
pub(super) fn stopping(text: &str, scene: &Scene) -> Option<Vec<Reading>> {
    let orders = [(LOOSE_PAUSE, Order::Pause), (LOOSE_STOP, Order::Stop)];
    let ((before, after), order) =
        orders.into_iter().find_map(|(cues, order)| Some((around(cues, text)?, order)))?;
    (name_in(after).is_none() && !when::mentions_time(text))
        .then(|| readings((before, ""), (&[Sort::Reminder], order), None, scene))
}

pub(super) fn finishing(text: &str, scene: &Scene) -> Option<Vec<Reading>> {
    let (before, after) =
        around(LOOSE_FINISH, text).or_else(|| text.split_once(TICKS)).or_else(|| {
            Some((LOOSE_OVER.before(text).filter(|head| LOOSE_WITH.strip(head).is_some())?, ""))
        })?;
    let unmarked = Words::of(&without_any(LOOSE_MARKING, text));
    let is_still_to_do = Words::of(before).contain(LOOSE_CAUSING)
        || !(unmarked.contain(LOOSE_FINISH) || unmarked.contain(LOOSE_OFF) || text.contains(TICKS))
            && Words::of(text).contain(LOOSE_MARKING);
    (!is_still_to_do).then_some(())?;
    let (sides, order) = ((before, &*without_any(LOOSE_FINISH, after)), (TO_DO, Order::Done));
    Some(readings(sides, order, Some(ListOrder::Tick), scene))
}

/// "Been to Aldi, got milk and eggs", «ветчина дома есть». These say nothing of a task.
pub(super) fn purchase(text: &str, scene: &Scene) -> Option<Vec<Reading>> {
    let orders: [(_, OfGoods); 2] =
        [(LOOSE_IN_STOCK, ListOrder::Remove), (LOOSE_BOUGHT, ListOrder::Tick)];
    let ((before, after), order) =
        orders.into_iter().find_map(|(cues, order)| Some((around(cues, text)?, order)))?;
    (!Sentence::of(text).has(Not | Want) && !Words::of(text).contain(LOOSE_TOO_FEW))
        .then_some(())?;
    if EVERYTHING.is(LOOSE_NOISE.skip(&joined(before, after))) {
        return Some(vec![vec![Intent::List(
            WhichList::Unsaid,
            ListOrder::Tick(Goods::AllBut(Vec::new())),
        )]]);
    }
    // "Got milk all over the floor" names more than goods.
    let bought = match name_in(after) {
        Some(_) => first_phrase(after, true, scene)?,
        None => first_phrase(before, false, scene)?,
    };
    Some(vec![on_a_list(order, &bought)])
}

/// "Make it 12 eggs", «лимонов 4 штуки поправь».
pub(super) fn new_amount(text: &str, _: &Scene) -> Option<Vec<Reading>> {
    let rest = without(LOOSE_MOVE, text).or_else(|| without(LOOSE_MAKING, text))?;
    let rest = around(LOOSE_BUT, &rest).map_or(&*rest, |(_, new)| new);
    let [new] = <[Clean; 1]>::try_from(shopping::split(PRONOUN.skip(rest))).ok()?;
    (new.contains(char::is_numeric) && goods::is_known(&new)).then_some(())?;
    let order = ListOrder::Replace { old: name_in(&new)?, new };
    Some(vec![vec![Intent::List(WhichList::Unsaid, order)]])
}

/// "The tap job is urgent".
pub(super) fn urgency(text: &str, scene: &Scene) -> Option<Vec<Reading>> {
    let head = [LOW_IN_WORDS, HIGH_IN_WORDS].into_iter().find_map(|cues| cues.before(text))?;
    let order = Order::Edit(Clean::new(text[head.len()..].trim_start_matches([',', ' '])));
    let name = LOOSE_PUTTING.skip(head);
    (name != head || STATING.before(head).is_some())
        .then(|| readings((name, ""), (&[Sort::Item], order), None, scene))
}

/// «Садик оплатила уже», "Tom fixed the tap": a verb in the past, which the thing's own verb has to be.
pub(super) fn deed(text: &str, scene: &Scene) -> Option<Vec<Reading>> {
    // "Took my pills" has its own reading, which doesn't fit "take the pills to Gran".
    let is_taking =
        |one: &Intent| matches!(one, Intent::Change(Which::Due(deed), _) if deed.is_taking);
    let words = Words::of(text);
    words.each().any(|word| !infinitives(word).is_empty()).then_some(())?;
    (!deeds::report(text, scene).iter().any(is_taking)).then_some(())?;
    let untimed = without_any(LOOSE_EARLIER_TODAY, text);
    let name =
        name_in(&untimed).filter(|_| !Sentence::of(&untimed).with_times().has(Not | Time))?;
    let name = Words::of(&name);
    let mut all = Vec::from_iter(name.each());
    let place = all.iter().position(|word| !infinitives(word).is_empty())?;
    let verbs = with_aspects(infinitives(all.remove(place)));
    // "Tom called" is no call to Tom, while «маме позвонила» is one to her.
    let is_doer = |word: &str| {
        is_someone(word, scene) && !memory::is_usual_name_in_dative(word) && !RECIPIENTS.is(word)
    };
    let has_doer = place > 0 && is_doer(all[place - 1]);
    if has_doer {
        all.remove(place - 1);
    }
    // «Посылку забрал муж», but not «из сада забрала Машу».
    let is_late_doer = |word: &mut &str| {
        !word.is_ascii() && is_doer(word) && !word.ends_with(['у', 'ю', 'е', 'и', 'ы'])
    };
    let has_doer =
        has_doer || (place > 0 && all.len() == place + 1 && all.pop_if(is_late_doer).is_some());
    if all.is_empty() {
        let Some(It::Reminder { subject }) = scene.it.filter(|_| !has_doer) else { return None };
        let is_its_verb =
            Words::of(subject).each().any(|word| verbs.iter().any(|verb| verb == word));
        return is_its_verb.then(|| vec![vec![Intent::Change(Which::It, Order::Done)]]);
    }
    let is_reported = place == 0
        || has_doer
        || words.contain(ALREADY)
        || words.contain(THE_SPEAKER)
        || (place == all.len()
            && (!text.is_ascii()
                || verbs.iter().any(|verb| is_chore_verb(verb) && !DEED_BY_OTHERS.is(verb))));
    let deed = Deed { verbs, object: Clean::new(all.join(" ")), is_taking: false };
    is_reported.then(|| vec![vec![Intent::Change(Which::Due(deed), Order::Done)]])
}

/// «Управляйку перекинь на Диму», "Jake can do the lawn, reassign it", "let Tom do the tap".
pub(super) fn handing(text: &str, scene: &Scene) -> Option<Vec<Reading>> {
    let (before, after) = around(LOOSE_HANDING, text).or_else(|| around(LOOSE_LETTING, text))?;
    let rest = Words::of(&[before, after].join(" "));
    let is_them =
        |word: &str, member: &people::Person| memory::name_form(word, &member.name).is_some();
    let mut named =
        scene.family?.others.iter().filter(|member| rest.each().any(|word| is_them(word, member)));
    let member = named.next().filter(|_| named.next().is_none())?;
    // "Give Tom the keys" is an errand, whatever task has keys in it.
    let says_onto = rest
        .each()
        .zip(rest.each().skip(1))
        .any(|(word, next)| is_them(next, member) && Sentence::of(word).has(Onto));
    let is_of_task = Sentence::of(text).has(Task)
        || (!text.is_ascii() && !before.is_empty() && is_them(after, member))
        || rest.contain(LOOSE_DOING)
        || (says_onto && (!before.trim().is_empty() || !when::is_errand(text)));
    let others = Vec::from_iter(rest.each().filter(|word| !is_them(word, member))).join(" ");
    let name = without_any(LOOSE_LETTING, &without_any(LOOSE_DOING, &others));
    let order = (&[Sort::Item][..], Order::HandTo(Doers::One(member.id)));
    (is_of_task && !rest.contain(NOT)).then(|| readings((&name, ""), order, None, scene))
}
