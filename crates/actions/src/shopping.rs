//! Changing the family's shopping list. Whoever adds to it has a ground for sharing.

use agenda::shopping::{self, Good, GoodId, MAX_NAME_CHARS, MAX_TO_BUY, history};
use chrono::DateTime;
use db::Result;
use intent::Goods;
use memory::action_log::{Object, Verb};
use people::{SpaceId, Whose};
use sanitize::Clean;

use crate::{
    Change, News, Outcome, Refusal, Session, ShoppingChange, Shown, find,
    news::{self, About, Pace, Update},
    reversal::Reversal,
    sharing,
};

pub(crate) async fn list(session: &mut Session) -> Result<Vec<Good>> {
    shopping::list(&mut session.tx, &session.chat.audience).await
}

pub(crate) fn has_room_for(all: &[Good], names: &[Clean]) -> bool {
    all.iter().filter(|good| !good.is_bought).count() + names.len() <= MAX_TO_BUY
}

pub(crate) fn joined(names: &[Clean], by: &str) -> Clean {
    Clean::new(Vec::from_iter(names.iter().map(Clean::as_str)).join(by))
}

pub(crate) async fn add(session: &mut Session, names: &[Clean]) -> Result<Outcome> {
    let before = list(session).await?;
    if session.is_closed() {
        return Ok(Refusal::ClosedGroup.into());
    }
    if !names.is_empty() && names.iter().all(Clean::is_bare_secret) {
        return Ok(Refusal::OnlyASecret.into());
    }
    if !has_room_for(&before, names) {
        return Ok(Refusal::ListIsFull.into());
    }
    let mut has_added = false;
    for name in names.iter().map(|name| name.truncated(MAX_NAME_CHARS)) {
        if shopping::add(&mut session.tx, &session.chat.audience, &name).await? {
            history::note(&mut session.tx, &session.chat.audience, &name).await?;
            session.log(Verb::Added, Object::Shopping, 0, &name).await?;
            has_added = true;
        }
    }
    if !has_added {
        return Ok(Refusal::AlreadyOnTheList.into());
    }
    let all = tell(session, &before, Pace::AfterWait).await?;
    let new: Vec<_> =
        all.iter().filter(|good| before.iter().all(|old| old.id != good.id)).cloned().collect();
    session.on_undo(Reversal::ListedGoods(new.clone()));
    Ok(Change::Shopping(all, ShoppingChange::Added(new)).into())
}

/// Takes back the addition of those of the `goods` that are still to be bought.
pub(crate) async fn take_back(session: &mut Session, goods: &[Good]) -> Result<Outcome> {
    let mut added = list(session).await?;
    added.retain(|good| !good.is_bought && goods.iter().any(|one| one.id == good.id));
    for good in &added {
        history::take_back(
            &mut session.tx,
            &session.chat.audience,
            &good.name,
            DateTime::UNIX_EPOCH,
        )
        .await?;
    }
    if added.is_empty() {
        let names = Vec::from_iter(goods.iter().map(|good| good.name.clone()));
        return Ok(Refusal::NotOnTheList(joined(&names, "\n")).into());
    }
    remove(session, &Vec::from_iter(added.iter().map(|good| good.id)), Vec::new()).await
}

/// Ticks the named things off, or removes them.
pub(crate) async fn settle(
    session: &mut Session,
    goods: Goods,
    is_removal: bool,
) -> Result<Outcome> {
    let (Goods::Named(names) | Goods::AllBut(names)) = &goods;
    let all = list(session).await?;
    let (mut ids, mut unknown) = (Vec::new(), Vec::new());
    for name in names.iter().take(MAX_TO_BUY) {
        match find::good(&all, name) {
            Some(id) => ids.push(id),
            None => unknown.push(name.clone()),
        }
    }
    if let Goods::AllBut(_) = goods {
        let rest =
            all.iter().filter(|good| (is_removal || !good.is_bought) && !ids.contains(&good.id));
        ids = rest.filter(|_| unknown.is_empty()).map(|good| good.id).collect();
    }
    match (ids.is_empty(), is_removal) {
        (false, true) => remove(session, &ids, unknown).await,
        (false, false) => {
            let (all, names) = set_bought(session, &ids, true).await?;
            Ok(Change::Shopping(all, ShoppingChange::Bought(names, unknown)).into())
        }
        // What isn't found here may well be on the family's list.
        _ if session.is_closed() && (is_removal || sharing::has_everyday_goods(names)) => {
            Ok(Refusal::ClosedGroup.into())
        }
        (true, true) if names.is_empty() => Ok(Shown::Shopping(all).into()),
        _ => Ok(Refusal::NotFound.into()),
    }
}

pub(crate) async fn remove(
    session: &mut Session,
    ids: &[GoodId],
    unknown: Vec<Clean>,
) -> Result<Outcome> {
    let before = list(session).await?;
    let (mut names, mut removed) = (Vec::new(), Vec::new());
    // What goes before its news has gone was never seen there.
    let unannounced = session.now() - news::WAIT;
    for good in before.iter().filter(|good| ids.contains(&good.id)) {
        let (tx, chat) = session.parts();
        names.extend(shopping::remove(tx, &chat.audience, good.id).await?);
        if !good.is_bought {
            history::take_back(tx, &chat.audience, &good.name, unannounced).await?;
        }
        removed.push(good.clone());
    }
    if names.is_empty() {
        return Ok(Refusal::Unchanged.into());
    }
    session.log(Verb::Deleted, Object::Shopping, 0, &joined(&names, ", ")).await?;
    session.on_undo(Reversal::RemovedGoods(session.audience.space_of(Whose::Family), removed));
    let all = tell(session, &before, Pace::AtOnce).await?;
    Ok(Change::Shopping(all, ShoppingChange::Removed(names, unknown)).into())
}

/// Only to the list of the `space` that they were removed from.
pub(crate) async fn restore(
    session: &mut Session,
    space: SpaceId,
    goods: Vec<Good>,
) -> Result<Outcome> {
    let (before, mut restored) = (list(session).await?, Vec::new());
    let to_buy =
        Vec::from_iter(goods.iter().filter(|good| !good.is_bought).map(|good| good.name.clone()));
    if space != session.audience.space_of(Whose::Family) {
        return Ok(Refusal::NoLongerFamily.into());
    }
    if !has_room_for(&before, &to_buy) {
        return Ok(Refusal::ListIsFull.into());
    }
    for good in goods {
        if shopping::restore(&mut session.tx, &session.chat.audience, &good).await? {
            session.log(Verb::Added, Object::Shopping, 0, &good.name).await?;
            restored.push(good);
        }
    }
    if restored.is_empty() {
        return Ok(Refusal::AlreadyOnTheList.into());
    }
    session.on_undo(Reversal::ListedGoods(restored.clone()));
    let all = tell(session, &before, Pace::AfterWait).await?;
    Ok(Change::Shopping(all, ShoppingChange::Added(restored)).into())
}

pub(crate) async fn tick(
    session: &mut Session,
    ids: &[GoodId],
    is_bought: bool,
) -> Result<Outcome> {
    let (all, names) = set_bought(session, ids, is_bought).await?;
    Ok(match names.is_empty() {
        false if is_bought => {
            Change::Shopping(all, ShoppingChange::Bought(names, Vec::new())).into()
        }
        false => Change::Shopping(all, ShoppingChange::Unticked(names)).into(),
        true if session.is_closed() && !all.iter().any(|good| ids.contains(&good.id)) => {
            Refusal::ClosedGroup.into()
        }
        true => Shown::Shopping(all).into(),
    })
}

/// The list afterwards, and the names of what changed.
async fn set_bought(
    session: &mut Session,
    ids: &[GoodId],
    is_bought: bool,
) -> Result<(Vec<Good>, Vec<Clean>)> {
    let (before, mut changed) = (list(session).await?, Vec::new());
    for id in ids {
        let name = shopping::tick(&mut session.tx, &session.chat.audience, *id, is_bought).await?;
        changed.extend(name.map(|name| (*id, name)));
    }
    let (ids, names): (Vec<_>, Vec<_>) = changed.into_iter().unzip();
    if ids.is_empty() {
        return Ok((before, names));
    }
    let verb = if is_bought { Verb::Finished } else { Verb::Changed };
    session.log(verb, Object::Shopping, 0, &joined(&names, ", ")).await?;
    session.on_undo(Reversal::TickedGoods(ids, is_bought));
    Ok((tell(session, &before, Pace::AtOnce).await?, names))
}

pub(crate) async fn withdraw_news(session: &mut Session) -> Result<()> {
    match list(session).await?.first() {
        Some(good) => news::withdraw(session, About::List(good.list)).await,
        None => Ok(()),
    }
}

/// Brings the other members' lists up to date, and returns the list.
async fn tell(session: &mut Session, before: &[Good], pace: Pace) -> Result<Vec<Good>> {
    let all = list(session).await?;
    let Some(list) = all.first().or(before.first()).map(|good| good.list) else { return Ok(all) };
    let state = |goods: &[Good]| {
        let ticks: Vec<_> = goods.iter().map(|good| (good.id, good.is_bought)).collect();
        (!ticks.is_empty()).then(|| serde_json::json!(ticks).to_string())
    };
    let update =
        Update { about: About::List(list), before: state(before), after: state(&all), pace };
    let members = session.members().await?;
    news::tell(session, &members, &update, |_| News::ShoppingList(list, &all)).await?;
    Ok(all)
}
