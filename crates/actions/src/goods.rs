//! Changing the entries of a list. Whoever adds to a shared one has a ground for sharing.

use agenda::{
    goods::{self, Good, GoodId, MAX_ENTRIES, MAX_NAME_CHARS, history},
    lists::{self, List},
};
use chrono::DateTime;
use db::Result;
use intent::Goods;
use memory::action_log::{Object, Verb};
use people::{SpaceId, Whose};
use sanitize::Clean;

use crate::{
    Change, Choice, ListChange, ListView, News, Outcome, Refusal, Session, Shown, find,
    news::{self, About, Pace, Update},
    reversal::Reversal,
    sharing,
};

pub(crate) async fn view(session: &mut Session, list: &List) -> Result<ListView> {
    Ok(ListView { list: list.clone(), goods: goods::on(&mut session.tx, list).await? })
}

pub(crate) fn shopping(session: &Session) -> List {
    List::shopping(&session.audience)
}

pub(crate) fn has_room_for(ListView { list, goods }: &ListView, count: usize) -> bool {
    goods.iter().filter(|good| !(good.is_bought && list.is_shopping())).count() + count
        <= MAX_ENTRIES
}

pub(crate) fn joined(names: &[Clean], by: &str) -> Clean {
    Clean::new(Vec::from_iter(names.iter().map(Clean::as_str)).join(by))
}

fn names_of(goods: &[Good]) -> Vec<Clean> {
    goods.iter().map(|good| good.name.clone()).collect()
}

async fn log(session: &mut Session, verb: Verb, list: &List, names: &[Clean]) -> Result<()> {
    let object = if list.is_shopping() { Object::Shopping } else { Object::List };
    session.log(verb, object, 0, &joined(names, ", ")).await
}

pub(crate) async fn add(session: &mut Session, list: &List, names: &[Clean]) -> Result<Outcome> {
    let before = view(session, list).await?;
    if session.is_closed() && list.is_shopping() {
        return Ok(Refusal::ClosedGroup.into());
    }
    if !names.is_empty() && names.iter().all(Clean::is_bare_secret) {
        return Ok(Refusal::OnlyASecret.into());
    }
    if !has_room_for(&before, names.len()) {
        return Ok(Refusal::ListIsFull.into());
    }
    let (mut open, mut merged, mut has_added) = (before.goods.clone(), Vec::new(), false);
    open.retain(|good| list.is_shopping() && !good.is_bought);
    for name in names.iter().map(|name| name.truncated(MAX_NAME_CHARS)) {
        match open
            .iter_mut()
            .find_map(|good| Some((memory::goods::merged(&good.name, &name)?, good)))
        {
            Some((both, good)) if both == good.name => continue,
            Some((both, good)) => {
                goods::rename(&mut session.tx, list, good.id, &both).await?;
                session.on_undo(Reversal::RenamedGood(good.id, [good.name.clone(), both.clone()]));
                good.name = both.clone();
                merged.push(both);
            }
            None if !goods::add(&mut session.tx, &session.chat.audience, list, &name).await? => {
                continue;
            }
            None if list.is_shopping() => {
                history::note(&mut session.tx, &session.chat.audience, &name).await?
            }
            None => {}
        }
        log(session, Verb::Added, list, &[name]).await?;
        has_added = true;
    }
    if !has_added {
        return Ok(Refusal::AlreadyOnTheList.into());
    }
    let after = tell(session, &before, Pace::AfterWait).await?;
    let mut new = after.goods.clone();
    new.retain(|good| before.goods.iter().all(|old| old.id != good.id));
    if !new.is_empty() {
        session.on_undo(Reversal::ListedGoods(new.clone()));
    }
    Ok(Change::List(after, ListChange::Added { new, merged }).into())
}

/// Takes back a merging of amounts, unless the entry has changed again.
pub(crate) async fn rename_back(
    session: &mut Session,
    id: GoodId,
    [old, new]: [Clean; 2],
) -> Result<Outcome> {
    let list = goods::list_of(&mut session.tx, &session.chat.audience, id).await?;
    let before = view(session, &list.unwrap_or_else(|| shopping(session))).await?;
    if !before.goods.iter().any(|good| good.id == id && good.name == new) {
        return Ok(Refusal::ChangedSince.into());
    }
    goods::rename(&mut session.tx, &before.list, id, &old).await?;
    session.on_undo(Reversal::RenamedGood(id, [new, old.clone()]));
    let after = tell(session, &before, Pace::AtOnce).await?;
    Ok(Change::List(after, ListChange::Unticked(vec![old])).into())
}

/// Takes back the addition of those of the `added`, all of one list, that are not ticked yet.
pub(crate) async fn take_back(session: &mut Session, added: &[Good]) -> Result<Outcome> {
    let (tx, chat) = session.parts();
    let list =
        lists::get(tx, &chat.audience, added.first().and_then(|good| good.named_list)).await?;
    let list = list.unwrap_or_else(|| List::shopping(&chat.audience));
    let mut open = goods::on(tx, &list).await?;
    open.retain(|good| !good.is_bought && added.iter().any(|one| one.id == good.id));
    for good in open.iter().filter(|_| list.is_shopping()) {
        history::take_back(tx, &chat.audience, &good.name, DateTime::UNIX_EPOCH).await?;
    }
    if open.is_empty() {
        return Ok(Refusal::NotOnTheList(joined(&names_of(added), "\n")).into());
    }
    remove(session, &list, &Vec::from_iter(open.iter().map(|good| good.id)), Vec::new()).await
}

/// Ticks the named entries off, or removes them. A name that fits several is asked about, and so is a
/// small part of an entry on a named list, which may be several things typed without commas.
pub(crate) async fn settle(
    session: &mut Session,
    list: &List,
    goods: Goods,
    is_removal: bool,
) -> Result<Outcome> {
    let (Goods::Named(names) | Goods::AllBut(names)) = &goods;
    let all = view(session, list).await?;
    let mut wanted = all.goods.clone();
    wanted.retain(|good| !good.is_bought || (is_removal && !list.is_shopping()));
    let (mut ids, mut unknown, mut doubtful) = (Vec::new(), Vec::new(), Vec::new());
    for name in names.iter().take(MAX_ENTRIES) {
        match find::goods(&wanted, name)[..] {
            [] => unknown.push(name.clone()),
            [only] if list.is_shopping() || !find::has_much_more(&only.name, name) => {
                ids.push(only.id)
            }
            ref several => doubtful.extend(several.iter().copied().cloned()),
        }
    }
    if let Goods::AllBut(_) = goods {
        ids.extend(doubtful.drain(..).map(|good| good.id));
        let rest = all
            .goods
            .iter()
            .filter(|good| (is_removal || !good.is_bought) && !ids.contains(&good.id));
        ids = rest.filter(|_| unknown.is_empty()).map(|good| good.id).collect();
    }
    doubtful.retain(|good| !ids.contains(&good.id));
    let question =
        (!doubtful.is_empty()).then(|| Choice::Goods { fitting: doubtful, is_removal }.into());
    let settled = match (ids.is_empty(), is_removal) {
        (false, true) => remove(session, list, &ids, unknown).await?,
        (false, false) => {
            let (after, names) = set_ticks(session, list, &ids, true).await?;
            Change::List(after, ListChange::Ticked(names, unknown)).into()
        }
        // What isn't found here may well be on the family's list.
        _ if session.is_closed() && (is_removal || sharing::has_everyday_goods(names)) => {
            Refusal::ClosedGroup.into()
        }
        (true, true) if names.is_empty() => Shown::List(all, 0).into(),
        _ => Refusal::NotFound.into(),
    };
    Ok(settled.then(question))
}

/// What wasn't to be had stays on the list, or comes back to it.
pub(crate) async fn keep(session: &mut Session, list: &List, names: &[Clean]) -> Result<Outcome> {
    let all = view(session, list).await?.goods;
    let kept = Vec::from_iter(names.iter().flat_map(|name| find::goods(&all, name)).cloned());
    let (after, unticked) =
        set_ticks(session, list, &Vec::from_iter(kept.iter().map(|good| good.id)), false).await?;
    Ok(match (kept.is_empty(), unticked.is_empty()) {
        (true, _) => Refusal::NotFound.into(),
        (false, true) => Refusal::StaysOnTheList(joined(&names_of(&kept), ", ")).into(),
        (false, false) => Change::List(after, ListChange::Unticked(names_of(&kept))).into(),
    })
}

pub(crate) async fn remove(
    session: &mut Session,
    list: &List,
    ids: &[GoodId],
    unknown: Vec<Clean>,
) -> Result<Outcome> {
    let before = view(session, list).await?;
    let removed =
        Vec::from_iter(before.goods.iter().filter(|good| ids.contains(&good.id)).cloned());
    if removed.is_empty() {
        return Ok(Refusal::Unchanged.into());
    }
    // What goes before its news has gone was never seen there.
    let (unannounced, (tx, chat)) = (session.now() - news::WAIT, session.parts());
    goods::remove(tx, list, ids).await?;
    for good in removed.iter().filter(|good| list.is_shopping() && !good.is_bought) {
        history::take_back(tx, &chat.audience, &good.name, unannounced).await?;
    }
    let names = names_of(&removed);
    log(session, Verb::Deleted, list, &names).await?;
    session.on_undo(Reversal::RemovedGoods(list.space(), removed));
    let after = tell(session, &before, Pace::AtOnce).await?;
    Ok(Change::List(after, ListChange::Removed(names, unknown)).into())
}

/// The list of the first of the entries that is still there.
async fn list_of(session: &mut Session, ids: &[GoodId]) -> Result<Option<List>> {
    for id in ids {
        if let list @ Some(_) = goods::list_of(&mut session.tx, &session.chat.audience, *id).await?
        {
            return Ok(list);
        }
    }
    Ok(None)
}

/// The `ids` are of one list.
pub(crate) async fn remove_by_id(session: &mut Session, ids: &[GoodId]) -> Result<Outcome> {
    match list_of(session, ids).await? {
        Some(list) => remove(session, &list, ids, Vec::new()).await,
        None if session.is_closed() => Ok(Refusal::ClosedGroup.into()),
        None => Ok(Refusal::Unchanged.into()),
    }
}

/// Only while their list is in the `space` that they were removed from, and so has the same readers.
pub(crate) async fn restore(
    session: &mut Session,
    space: SpaceId,
    removed: Vec<Good>,
) -> Result<Outcome> {
    let id = removed.first().and_then(|good| good.named_list);
    let list = lists::get(&mut session.tx, &session.chat.audience, id).await?;
    let Some(list) = list.filter(|list| list.space() == space) else {
        return Ok(
            if id.is_none() { Refusal::NoLongerFamily } else { Refusal::ChangedSince }.into()
        );
    };
    let (before, mut new) = (view(session, &list).await?, Vec::new());
    if !has_room_for(&before, removed.iter().filter(|good| !good.is_bought).count()) {
        return Ok(Refusal::ListIsFull.into());
    }
    for good in removed {
        if goods::restore(&mut session.tx, &session.chat.audience, &list, &good).await? {
            log(session, Verb::Added, &list, std::slice::from_ref(&good.name)).await?;
            new.push(good);
        }
    }
    if new.is_empty() {
        return Ok(Refusal::AlreadyOnTheList.into());
    }
    session.on_undo(Reversal::ListedGoods(new.clone()));
    let after = tell(session, &before, Pace::AfterWait).await?;
    Ok(Change::List(after, ListChange::Added { new, merged: Vec::new() }).into())
}

/// The `ids` are of one list.
pub(crate) async fn tick(
    session: &mut Session,
    ids: &[GoodId],
    is_ticked: bool,
) -> Result<Outcome> {
    let found = list_of(session, ids).await?;
    if found.is_none() && session.is_closed() {
        return Ok(Refusal::ClosedGroup.into());
    }
    let list = found.unwrap_or_else(|| shopping(session));
    let (after, names) = set_ticks(session, &list, ids, is_ticked).await?;
    Ok(match names.is_empty() {
        false if is_ticked => Change::List(after, ListChange::Ticked(names, Vec::new())).into(),
        false => Change::List(after, ListChange::Unticked(names)).into(),
        true => Shown::List(after, 0).into(),
    })
}

/// The list afterwards, and the names of what changed.
async fn set_ticks(
    session: &mut Session,
    list: &List,
    ids: &[GoodId],
    is_ticked: bool,
) -> Result<(ListView, Vec<Clean>)> {
    let before = view(session, list).await?;
    let changed = goods::tick(&mut session.tx, list, ids, is_ticked).await?;
    let names = names_of(&changed);
    if changed.is_empty() {
        return Ok((before, names));
    }
    log(session, if is_ticked { Verb::Finished } else { Verb::Changed }, list, &names).await?;
    session.on_undo(Reversal::TickedGoods(changed.iter().map(|good| good.id).collect(), is_ticked));
    Ok((tell(session, &before, Pace::AtOnce).await?, names))
}

/// `None` for a shopping list with nothing on it.
fn about(ListView { list, goods }: &ListView) -> Option<About> {
    list.id.map(About::NamedList).or_else(|| Some(About::List(goods.first()?.round)))
}

pub(crate) async fn withdraw_news(session: &mut Session, list: &List) -> Result<()> {
    match about(&view(session, list).await?) {
        Some(about) => news::withdraw(session, about).await,
        None => Ok(()),
    }
}

/// Brings the other readers' copies of the list up to date, and returns it.
pub(crate) async fn tell(session: &mut Session, before: &ListView, pace: Pace) -> Result<ListView> {
    let after = view(session, &before.list).await?;
    tell_of(session, before, &after, pace).await?;
    Ok(after)
}

/// A list with no entries is no news by itself.
fn state(ListView { list, goods }: &ListView) -> Option<String> {
    let entries = Vec::from_iter(goods.iter().map(|good| (good.id, &good.name, good.is_bought)));
    (!entries.is_empty()).then(|| news::state(&(&list.name, entries)))
}

pub(crate) async fn tell_deleted(session: &mut Session, old: &ListView) -> Result<()> {
    let (Some(about), Some(by)) = (about(old), session.audience.speaker()) else { return Ok(()) };
    let update = Update { about, before: state(old), after: None, pace: Pace::AfterWait };
    let readers = session.sharing(old.list.whose(&session.audience)).await?;
    news::tell(session, &readers, &update, |_| News::ListDeleted { list: &old.list, by: &by }).await
}

/// The readers are those of `after`.
pub(crate) async fn tell_of(
    session: &mut Session,
    before: &ListView,
    after: &ListView,
    pace: Pace,
) -> Result<()> {
    let whose = after.list.whose(&session.audience);
    let (Some(about), false) = (about(after).or_else(|| about(before)), whose == Whose::Own) else {
        return Ok(());
    };
    let update = Update { about, before: state(before), after: state(after), pace };
    let round = after.goods.first().or(before.goods.first()).map(|good| good.round);
    let readers = session.sharing(whose).await?;
    news::tell(session, &readers, &update, |_| News::List(after, round)).await
}
