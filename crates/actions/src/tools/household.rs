//! The tools for named lists, chores, care and passing words on.

use chrono::{NaiveTime, TimeDelta};
use db::Result;
use intent::{Doers, Goods, ItemWords, ListOrder, Order};
use sanitize::Clean;

use super::{FamilyCall, calls::ListVerb, misuse};
use crate::{
    Change, Choice, Confirmation, Deletion, ListTarget, ListView, Outcome, Session, Shown, chores,
    deeds, find, household, lexicon::OURS, lists, relatives, sharing, typed_items,
};

/// `None` if the call is another module's.
pub(super) async fn run(session: &mut Session, call: &FamilyCall) -> Result<Option<Outcome>> {
    let outcome = match call.clone() {
        FamilyCall::ListShow { list: None } => lists::show_all(session).await?,
        FamilyCall::ListShow { list: Some(name) } => {
            lists::act(session, target(session, name), ListOrder::Show).await?
        }
        FamilyCall::ListChange { list, action, names } => {
            change_list(session, list, action, names.unwrap_or_default()).await?
        }
        FamilyCall::TaskAssign { whom, id, title, due } => {
            assign(session, &whom, id, title, due).await?
        }
        FamilyCall::DoseRecord { words, at } => record(session, &words, at).await?,
        FamilyCall::CareFind { who, what } => {
            look_up(session, who.as_deref(), what.as_deref()).await?
        }
        FamilyCall::MessagePass { whom, words } => pass_on(session, &whom, words).await?,
        _ => return Ok(None),
    };
    Ok(Some(if outcome.is_miss() { misuse("nothing of that name was found") } else { outcome }))
}

/// Only the person's own message can make a new list the family's.
fn target(session: &Session, name: Clean) -> ListTarget {
    match name.eq_ignore_ascii_case("shopping") {
        true => ListTarget::Shopping,
        false => {
            ListTarget::Named { is_ours: find::is_called(&session.source.words, &name, OURS), name }
        }
    }
}

async fn shown(session: &mut Session, target: ListTarget) -> Result<Option<ListView>> {
    let Outcome::Shown(shown) = lists::act(session, target, ListOrder::Show).await? else {
        return Ok(None);
    };
    Ok(if let Shown::List(view, _) = *shown { Some(view) } else { None })
}

async fn change_list(
    session: &mut Session,
    list: Clean,
    verb: ListVerb,
    mut names: Vec<Clean>,
) -> Result<Outcome> {
    names.retain(|name| !name.trim().is_empty());
    let target = target(session, list);
    let order = match (verb, names.first()) {
        (ListVerb::Add, _) if matches!(target, ListTarget::Shopping) => {
            return Ok(misuse("use shopping_add"));
        }
        (ListVerb::Add, None) => ListOrder::Create,
        (ListVerb::Add, _) => ListOrder::Add(names),
        (ListVerb::UntickAll, _) => ListOrder::Reuse,
        (ListVerb::Delete, _) => {
            let list = shown(session, target).await?.map(|view| Deletion::List(view.list));
            return Ok(list.map_or(misuse("there is no such list"), |list| {
                Confirmation::Delete(list).into()
            }));
        }
        (_, None) => return Ok(misuse("the names are missing")),
        (ListVerb::Rename, Some(name)) if sharing::is_own(session, name) => {
            ListOrder::Rename(name.clone())
        }
        (ListVerb::Rename, _) => return Ok(misuse("give the name in the person's own words")),
        (ListVerb::Tick, _) => ListOrder::Tick(Goods::Named(names)),
        (ListVerb::Remove, _) => {
            let all = shown(session, target).await?.map(|view| view.goods).unwrap_or_default();
            let fitting =
                Vec::from_iter(names.iter().flat_map(|name| find::goods(&all, name)).cloned());
            return Ok(if fitting.is_empty() {
                misuse("the list has none of these")
            } else {
                Choice::Goods { fitting, is_removal: true }.into()
            });
        }
    };
    lists::act(session, target, order).await
}

/// A model's word shares no task: it is kept as the person's own, and one tap hands it on.
async fn assign(
    session: &mut Session,
    whom: &str,
    number: Option<i64>,
    title: Option<Clean>,
    due: Option<Clean>,
) -> Result<Outcome> {
    let Some(family) = relatives::load_family(session).await?.filter(|family| !family.in_group)
    else {
        return Ok(misuse("tasks are handed on in a private chat"));
    };
    let in_order =
        Vec::from_iter(whom.split([',', '&']).filter_map(|name| family.listed(name)).flatten());
    let order = match (family.listed(whom), &in_order[..]) {
        _ if whom == "back" => Order::HandBack,
        _ if whom == "everyone" => Order::HandTo(Doers::Family),
        (Some(_), [only]) => Order::HandTo(Doers::One(*only)),
        (Some(_), _) => Order::HandTo(Doers::Turns(in_order)),
        (None, _) => return Ok(misuse("that names no member of the person's family")),
    };
    let (added, number) = match (number, title) {
        (Some(number), _) => (None, number),
        (None, Some(title)) => {
            let mut words = ItemWords { title: Some(title), ..ItemWords::default() };
            if let Err(problem) =
                super::own::read_due(session, due.as_deref().unwrap_or_default(), &mut words)
            {
                return Ok(misuse(problem));
            }
            let added = typed_items::add(session, agenda::items::Kind::Task, words.into()).await?;
            let Some(Change::Item(task, _)) = added.change() else { return Ok(added) };
            let number = task.number;
            (Some(added), number)
        }
        (None, None) => return Ok(misuse("an id or a title is needed")),
    };
    let Some(task) =
        agenda::items::numbered(&mut session.tx, &session.chat.audience, number).await?
    else {
        return Ok(misuse("no such item"));
    };
    let is_seen_by_them =
        |member| task.shared().is_some_and(|chore| chore.parts.members.contains(member));
    let next = match &order {
        Order::HandTo(Doers::One(member)) if is_seen_by_them(member) => {
            chores::obey(session, &task, &order).await?
        }
        Order::HandTo(doers) => Some(Choice::HandOver(Box::new(task), doers.clone()).into()),
        _ => chores::obey(session, &task, &order).await?,
    };
    Ok(match added {
        Some(added) => added.then(next),
        None => next.unwrap_or(misuse("that changes nothing for this task")),
    })
}

async fn record(session: &mut Session, words: &Clean, at: Option<Clean>) -> Result<Outcome> {
    let (now, zone) = (session.source.sent_at, session.prefs.zone);
    let at = match at.map(|at| NaiveTime::parse_from_str(at.trim(), "%H:%M")) {
        None => now,
        Some(Err(_)) => return Ok(misuse("`at` is a time such as 14:30")),
        Some(Ok(time)) => {
            let today = zone.local(now).date().and_time(time);
            zone.instant(if zone.instant(today) > now { today - TimeDelta::days(1) } else { today })
        }
    };
    household::record_dose(session, words, at).await
}

async fn look_up(session: &mut Session, who: Option<&str>, what: Option<&str>) -> Result<Outcome> {
    let all = household::dependants(session).await?;
    let dependant = all.iter().find(|one| who.is_some_and(|who| one.is_named_in(who, &all)));
    match (dependant, what) {
        (Some(dependant), None) => household::card(session, dependant.clone()).await,
        (None, None) => chores::turns(session, None).await,
        (None, Some(what))
            if let found @ Outcome::Shown(_) = deeds::named_records(session, who, what).await? =>
        {
            Ok(found)
        }
        (_, what) => household::doses(session, who, what).await,
    }
}

/// A message can't be taken back, so the person sees it first.
async fn pass_on(session: &mut Session, whom: &str, words: Clean) -> Result<Outcome> {
    let family = relatives::load_family(session).await?.filter(|family| !family.in_group);
    let Some((named, mut to)) =
        family.and_then(|family| Some((family.listed(whom)?, family.others)))
    else {
        return Ok(misuse("that names no member of the person's family"));
    };
    to.retain(|other| named.contains(&other.id));
    Ok(if to.is_empty() || words.trim().is_empty() {
        misuse("an addressee and words are needed")
    } else {
        Confirmation::PassOn(to, words).into()
    })
}
