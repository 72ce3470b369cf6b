//! Handing a task over or back, swapping turns, and asking whose turn it is.

use memory::facts::sharing;
use sanitize::Clean;
use words::Words;

use super::opens_with_verb;
use crate::{
    Doers, Family, Intent, It, Order, Scene, Sort, View, Which,
    addressing::Case,
    cutting::{around, gaps, joined, tidy, trim},
    lexicon::*,
    rules::Found,
};

const MAX_WORDS_IN_NAME: usize = 6;

pub(super) fn read(text: &str, is_question: bool, family: &Family, scene: &Scene) -> Option<Found> {
    if let Some(rest) = CHORE_WHOSE_TURN.after(KIN_OPENING.skip(text)) {
        let name = POSSESSIVE.skip(trim(CHORE_AROUND_WHOSE_TURN, rest));
        let view = View::Turns((!name.is_empty()).then(|| Clean::new(name)));
        // "Whose turn is it to choose the film?" may be about no chore.
        return Some(Found {
            intent: Intent::Show(view),
            is_tentative: !name.is_empty() && scene.has_model,
        });
    }
    let proposed = CHORE_PROPOSING.skip(CHORE_PROPOSING.skip(text));
    let (target, order) = swap(proposed, family, scene).or_else(|| {
        (!is_question).then_some(())?;
        hand_back(proposed, family, scene)
            .or_else(|| take_on(proposed, family, scene))
            .or_else(|| hand_to(text, family, scene))
    })?;
    Some(Found { intent: Intent::Change(target.which, order), is_tentative: !target.is_task })
}

struct Target {
    which: Which,
    /// The words say that it is a task, so they are no mere talk.
    is_task: bool,
}

/// "Task 3", "the gutters", «эту задачу», "it". No words at all mean "it".
fn target(words: &str, scene: &Scene) -> Option<Target> {
    let words = tidy(words);
    let noun = CHORE_TASK.after(words).or_else(|| CHORE_TASK.before(words));
    let name = tidy(noun.map_or(words, |name| BEFORE_A_NAME.skip(name)));
    let is_task = noun.is_some();
    let is_at_hand = matches!(scene.it, Some(It::Item | It::Occurrence { is_of_item: true, .. }));
    let which = if name.is_empty() || CHORE_IT.is(name) {
        (is_task || is_at_hand).then_some(Which::It)?
    } else if let Ok(number) = name.trim_start_matches(['#', '№', ' ']).parse() {
        Which::Number(number)
    } else {
        let is_name = name.split(' ').nth(MAX_WORDS_IN_NAME).is_none()
            && !name.contains([':', ','])
            && !when::mentions_time(name)
            && !Words::of(name).start_with(CHORE_IT);
        is_name.then(|| Which::Named(Clean::new(POSSESSIVE.skip(name)), &[Sort::Item]))?
    };
    Some(Target { which, is_task })
}

/// "Give task 3 to Tom", "give Tom task 3", «передай задачу Диме», «поручи Диме балкон».
fn hand_to(text: &str, family: &Family, scene: &Scene) -> Option<(Target, Order)> {
    let assigned = CHORE_ASSIGN.after(text);
    let rest = assigned.or_else(|| CHORE_GIVE.after(text))?;
    let is_english = text.starts_with(|c: char| c.is_ascii());
    let last = gaps(rest).find_map(|(words, names)| {
        let named = match CHORE_TO.after(names) {
            Some(names) => family.doer(names, Case::Any),
            None => family.doer(names, Case::Dative).filter(|_| !is_english),
        };
        Some((words, named.filter(|named| named.rest().is_empty())?))
    });
    let (words, named) = last.or_else(|| {
        let named = family.doer(rest, if is_english { Case::English } else { Case::Dative })?;
        Some((named.rest(), named))
    })?;
    (!words.contains(':') && !Words::of(words).contain(CHORE_BACK)).then_some(())?;
    let mut target = target(words, scene)?;
    // "Give Tom a lift", «передай Диме привет» and "give the present to Tom" are about no task.
    let is_handed = target.is_task
        || assigned.is_some()
        || !matches!(target.which, Which::Named(..))
        || (is_english && named.rest().is_empty());
    (is_handed && !sharing::is_secret(words)).then_some(())?;
    // «Дай Диме задачу вынести мусор» may make a new one.
    let is_new = CHORE_A_TASK.strip(words).is_some();
    target.is_task &= !is_new
        && !matches!(&target.which, Which::Named(name, _) if opens_with_verb(INFINITIVE_MARK.skip(name)));
    Some((target, Order::HandTo(named.doers("", true, family)?)))
}

/// "I'll do the gutters", «беру балкон на себя».
fn take_on(text: &str, family: &Family, scene: &Scene) -> Option<(Target, Order)> {
    let words = trim(CHORE_ON_MYSELF, CHORE_TAKE_ON.after(text)?);
    Some((target(words, scene)?, Order::HandTo(Doers::One(family.me))))
}

/// "Hand it back", "I can't do the gutters", «верни задачу Оле».
fn hand_back(text: &str, family: &Family, scene: &Scene) -> Option<(Target, Order)> {
    if let Some(rest) = CHORE_CANNOT.after(text).or_else(|| CHORE_DECLINE.after(text)) {
        let words = trim(CHORE_AFTER_CANNOT, rest);
        return Some((Target { is_task: false, ..target(words, scene)? }, Order::HandBack));
    }
    let returned = CHORE_RETURN.after(text);
    let rest = returned.or_else(|| CHORE_HAND.after(text))?;
    let back = around(CHORE_BACK, rest).map(|(head, tail)| joined(head, tail));
    let rest = back.as_deref().unwrap_or(rest);
    let is_member = |names: &str| {
        let named = family.doer(CHORE_TO.skip(names), Case::Any);
        named.is_some_and(|named| named.rest().is_empty())
    };
    let named = [("", rest)].into_iter().chain(gaps(rest)).find(|(_, names)| is_member(names));
    let named_first = || family.doer(rest, Case::Dative).map(|named| named.rest());
    let words = named.map(|(words, _)| words).or_else(named_first);
    let target = target(words.unwrap_or(rest), scene)?;
    let is_back = match (returned, &target.which) {
        // «Верни задачу» alone restores one that was deleted, and «верни книгу Оле» is an errand.
        (Some(_), Which::It) => words.is_some(),
        (Some(_), _) => words.is_some() && target.is_task,
        // So is "give the book back".
        (None, Which::Named(..)) => {
            back.is_some() && (target.is_task || CHORE_HAND_OVER.strip(text).is_some())
        }
        (None, _) => back.is_some(),
    };
    is_back.then_some((target, Order::HandBack))
}

/// "Swap bins with Tom", «давай поменяемся».
fn swap(text: &str, family: &Family, scene: &Scene) -> Option<(Target, Order)> {
    // "Swap milk for oat milk" replaces goods.
    let rest = CHORE_SWAP.after(text)?;
    let rest = Some(CHORE_TURN.skip(rest)).filter(|rest| around(CHORE_FOR, rest).is_none())?;
    let (words, member) = match around(CHORE_WITH, rest) {
        Some((head, names)) => {
            let named = family.doer(names, Case::Any)?;
            (joined(head, named.rest()), Some(named.only_member().filter(|one| *one != family.me)?))
        }
        None => (rest.to_owned(), None),
    };
    let words = trim(CHORE_AROUND_WHOSE_TURN, &words);
    let unnamed = words.is_empty().then_some(Target { which: Which::It, is_task: false });
    Some((target(words, scene).or(unnamed)?, Order::Swap(member)))
}
