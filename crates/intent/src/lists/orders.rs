//! Puts a verb, a list and entries together as a change to the list.

use sanitize::Clean;
use words::Words;

use super::{
    Goods, ListOrder, WhichList, entries,
    mention::{Link, Mention},
    naming, questions,
    verbs::{Verb, without_filler},
};
use crate::{Intent, Scene, View, lexicon::*, rules::Found, shopping::names};

/// How many of the "to"s in "rename … to …" are tried.
const MAX_SPLITS: usize = 3;

pub(super) fn with_verb(verb: Verb, list: &Mention, scene: &Scene) -> Option<Found> {
    if list.is_plural {
        // "Delete my lists" is for the person to do one by one.
        let is_bare = list.before.is_empty() && list.after.is_empty();
        return is_bare.then(|| Found::sure(Intent::Show(View::Lists)));
    }
    if list.link == Link::None {
        return list.before.is_empty().then(|| of_whole_list(verb, list, scene))?;
    }
    if let Some(words) = with_more_goods(list.before, list).filter(|_| verb == Verb::Add) {
        return of_entries(verb, &words, list, scene);
    }
    let words = match (list.before, list.after) {
        ("", words) => words,
        (words, after) if is_aside(after) || (verb == Verb::Tick && LIST_AS_DONE.is(after)) => {
            words
        }
        (words, after) if verb == Verb::Add && LIST_CONDITION.strip(after).is_some() => words,
        // "Take everything off the list except milk".
        (words, after) if EVERYTHING.is(words) && LIST_EXCEPT.strip(after).is_some() => {
            return of_entries(verb, &format!("{words} {after}"), list, scene);
        }
        // "Add these to the list: …"
        (words, after)
            if list.is_heading && entries::named(words, &list.which, scene)?.is_empty() =>
        {
            after
        }
        _ => return None,
    };
    of_entries(verb, words, list, scene)
}

/// The verb comes later, or is left out: "packing list: socks", «молоко добавь в список».
pub(super) fn without_verb(list: &Mention, scene: &Scene) -> Option<Found> {
    if !list.before.is_empty() {
        return after_entries(list, scene);
    }
    if list.after.is_empty() && list.link == Link::None {
        let is_named = matches!(list.which, WhichList::Named { .. });
        return match list.is_new {
            true => of_whole_list(Verb::Create, list, scene),
            false => questions::showing(list, scene).filter(|_| !is_named || !list.is_indefinite),
        };
    }
    let (after, _) = without_filler(list.after);
    let wanted = HINTING.skip(LIST_WITH.skip(list.after));
    let is_goods = || names::are_known(&names::split(wanted));
    match Verb::opening(after).filter(|_| !list.is_heading) {
        Some((Verb::Show, "")) => questions::showing(list, scene),
        Some((verb, "")) => with_verb(verb, &Mention { after: "", ..list.clone() }, scene),
        Some((verb @ (Verb::Add | Verb::Remove | Verb::Tick | Verb::Replace), words)) => {
            of_entries(verb, words, list, scene)
        }
        _ if list.is_plural || list.after.is_empty() => None,
        _ if list.is_heading && list.link != Link::From => {
            of_entries(Verb::Add, list.after, list, scene)
        }
        _ if Words::of(list.after).contain(LIST_ASKING_AFTER) => questions::showing(list, scene),
        _ if matches!(list.link, Link::Inside | Link::From) => None,
        _ if is_goods() || (list.link == Link::Into && entries::stand_alone(wanted)) => {
            of_entries(Verb::Add, wanted, list, scene)
        }
        _ => None,
    }
}

/// "Rename the packing list to holiday".
pub(super) fn renaming(text: &str) -> Option<Found> {
    let readings = LIST_NEW_NAME.splits(text).take(MAX_SPLITS).filter_map(|(old, new)| {
        let list = Mention::find(old, Some(Verb::Remove))?;
        (list.before.is_empty() && list.after.is_empty() && !list.is_plural).then_some(())?;
        Some((list.which, naming::given(new)?))
    });
    // In «список в поездку в отпуск» the first «в» is part of the old name.
    let (which, name) = readings.min_by_key(|(which, _)| *which == WhichList::Unsaid)?;
    Some(Found::sure(Intent::List(which, ListOrder::Rename(name))))
}

fn after_entries(list: &Mention, scene: &Scene) -> Option<Found> {
    (list.link != Link::None && !list.is_plural).then_some(())?;
    if let Some(found) = questions::adding_if_absent(list, scene) {
        return Some(found);
    }
    // «А гречка в списке есть».
    if list.link == Link::Inside && LIST_STANDING.is(list.after) {
        return questions::showing(list, scene);
    }
    if let Some(words) = with_more_goods(list.before, list) {
        return after_entries(&Mention { before: &words, after: "", ..list.clone() }, scene);
    }
    let closing = Verb::opening(list.after).filter(|(_, rest)| rest.is_empty());
    (closing.is_some() || is_aside(list.after)).then_some(())?;
    let is_named = matches!(list.which, WhichList::Named { .. })
        && list.before.split(' ').all(|word| !when::may_be_verb(word));
    let passive = [(LIST_ADDED, Verb::Add), (LIST_REMOVED, Verb::Remove)];
    let said = closing
        .map(|(verb, _)| (verb, list.before))
        .or_else(|| {
            passive.into_iter().find_map(|(words, verb)| Some((verb, words.before(list.before)?)))
        })
        .or_else(|| Verb::closing(list.before));
    let (verb, words) = match said {
        Some(said) => said,
        None if list.link == Link::Into
            && (names::are_known(&names::split(list.before))
                || (is_named && !when::has_talk(list.before))) =>
        {
            (Verb::Add, list.before)
        }
        None => return None,
    };
    let is_placeholder = entries::named(words, &list.which, scene)?.is_empty();
    (is_placeholder || entries::stand_alone(words)).then(|| of_entries(verb, words, list, scene))?
}

/// The goods with those that follow the list's name: "toothpaste on the list, oh and shampoo".
fn with_more_goods(goods: &str, list: &Mention) -> Option<String> {
    let (more, _) = without_filler(list.after);
    let is_joined = Words::of(list.after.strip_suffix(more).unwrap_or(list.after)).contain(JOINING);
    (is_joined
        && list.link == Link::Into
        && !goods.is_empty()
        && names::are_known(&names::split(more)))
    .then(|| format!("{goods}, {more}"))
}

fn of_whole_list(verb: Verb, list: &Mention, scene: &Scene) -> Option<Found> {
    let which = list.which.clone();
    let filling = LIST_WITH.after(list.after).or(list.is_heading.then_some(list.after));
    let order = match verb {
        Verb::Create | Verb::Share(true) if LIST_FOR_ALL.is(list.after) => ListOrder::Share(true),
        Verb::Share(true) if is_the_only_other(list.after, scene) => ListOrder::Share(true),
        Verb::Create if LIST_FOR_ME.is(list.after) => ListOrder::Share(false),
        Verb::Add | Verb::Create | Verb::Replace if filling.is_some() => {
            return of_entries(Verb::Add, filling?, list, scene);
        }
        // "Remove a list item".
        Verb::Remove if LIST_ITEM.is(list.after) => ListOrder::Remove(Goods::Named(Vec::new())),
        Verb::Add if LIST_ITEM.is(list.after) => ListOrder::Add(Vec::new()),
        _ if !is_aside(list.after) => return None,
        // A model can think up "a list of ideas for dinner".
        Verb::Add | Verb::Create if list.is_described && scene.has_model => return None,
        Verb::Want if list.is_described && !list.is_new => return None,
        Verb::Want | Verb::Take if !list.is_new && !list.is_indefinite => {
            return questions::showing(list, scene);
        }
        // "Update my list".
        Verb::Add | Verb::Replace if list.is_owned && !list.is_new => {
            return questions::showing(list, scene);
        }
        Verb::Add | Verb::Create | Verb::Want => ListOrder::Create,
        Verb::Remove if which != WhichList::Shopping => ListOrder::Delete,
        Verb::Remove | Verb::Clear => ListOrder::Remove(Goods::AllBut(Vec::new())),
        Verb::Reuse | Verb::Untick => ListOrder::Reuse,
        Verb::Share(is_shared) => ListOrder::Share(is_shared),
        _ => return None,
    };
    Some(found(which, order))
}

pub(super) fn of_entries(verb: Verb, words: &str, list: &Mention, scene: &Scene) -> Option<Found> {
    let which = &list.which;
    // "Remove the alarm from the list" is for the rules of reminders.
    let is_foreign = || Words::of(words).contain(LIST_FOREIGN_TAIL);
    (*which != WhichList::Unsaid || !is_foreign()).then_some(())?;
    let chosen = |words| entries::chosen(words, which, scene);
    let order = match (verb, list.link) {
        (Verb::Want, _) | (Verb::Take, Link::Into) => {
            let ends = [(LIST_WANTED_ON, Verb::Add), (LIST_WANTED_OFF, Verb::Remove)];
            let said = ends.into_iter().find_map(|(end, verb)| Some((verb, end.before(words)?)));
            let plain = if list.link == Link::From { Verb::Remove } else { Verb::Add };
            let (verb, words) =
                said.or(names::are_known(&names::split(words)).then_some((plain, words)))?;
            return of_entries(verb, words, list, scene);
        }
        (Verb::Add, Link::From) => return None,
        (Verb::Add, _) => {
            return adding(entries::named(words, which, scene)?, which.clone(), scene);
        }
        (Verb::Clear, _) if words.is_empty() => ListOrder::Remove(Goods::AllBut(Vec::new())),
        (Verb::Remove | Verb::Clear, _) | (Verb::Take, Link::From) => {
            ListOrder::Remove(chosen(words)?)
        }
        (Verb::Tick, _) => ListOrder::Tick(chosen(LIST_AS_DONE.before(words).unwrap_or(words))?),
        // "I got milk on the list" says where it is.
        (Verb::Did, link) if link == Link::From || EVERYTHING.strip(words).is_some() => {
            ListOrder::Tick(chosen(words)?)
        }
        (Verb::Reuse, _) if words.is_empty() || EVERYTHING.is(words) => ListOrder::Reuse,
        (Verb::Untick, _) => match chosen(words)? {
            Goods::AllBut(kept) => kept.is_empty().then_some(ListOrder::Reuse)?,
            Goods::Named(names) => (!names.is_empty()).then_some(ListOrder::Missing(names))?,
        },
        (Verb::Replace, _) => {
            let (old, new) = LIST_REPLACED_BY.splits(words).next()?;
            let one = |words| <[Clean; 1]>::try_from(entries::named(words, which, scene)?).ok();
            let ([old], [new]) = (one(old)?, one(new)?);
            ListOrder::Replace { old, new }
        }
        _ => return None,
    };
    Some(found(which.clone(), order))
}

/// Goods for the shopping list are a purchase, so that the sharing policy sees each of them.
pub(super) fn adding(names: Vec<Clean>, which: WhichList, scene: &Scene) -> Option<Found> {
    let is_for_shopping = match which {
        WhichList::Shopping => true,
        WhichList::Unsaid => !scene.follows_list,
        WhichList::Named { .. } => false,
    };
    if !is_for_shopping || names.is_empty() {
        return Some(found(which, ListOrder::Add(names)));
    }
    let may_be_a_task = which == WhichList::Unsaid
        && names.iter().any(|name| names::is_errand(name) || names::has_time(name));
    (!may_be_a_task && names::are_short(&names))
        .then(|| Found::sure(Intent::Buy { names, dated: None }))
}

/// It is tentative where the words may be about something else: a task, or a list kept elsewhere.
pub(super) fn found(which: WhichList, order: ListOrder) -> Found {
    let is_tentative = match (&which, &order) {
        (WhichList::Named { name, .. }, _) => Words::of(name).contain(LIST_ELSEWHERE),
        (WhichList::Shopping, _) | (WhichList::Unsaid, ListOrder::Create | ListOrder::Add(_)) => {
            false
        }
        (WhichList::Unsaid, ListOrder::Remove(Goods::Named(names))) => !names.is_empty(),
        (WhichList::Unsaid, _) => true,
    };
    Found { intent: Intent::List(which, order), is_tentative }
}

/// Whether the words after a list's name leave the request as it is.
pub(super) fn is_aside(after: &str) -> bool {
    after.is_empty() || (LIST_REASON.strip(after).is_some() && !when::has_request_verb(after))
}

/// Whether "with Tom" names all the rest of the family.
fn is_the_only_other(words: &str, scene: &Scene) -> bool {
    let name = LIST_WITH.after(words).or(LIST_FROM.after(words)).filter(|name| !name.contains(' '));
    match (name, scene.family.map(|family| &family.others[..])) {
        (Some(name), Some([other])) => memory::mentions_name(name, &other.name),
        _ => false,
    }
}
