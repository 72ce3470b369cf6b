//! Finds the list that a request means, and makes, renames, shares and deletes named ones.

use agenda::{
    goods::{self as stored, Good},
    lists::{self, List, ListId, MAX_LISTS, MAX_NAME_CHARS},
};
use db::Result;
use intent::{Goods, ListOrder};
use memory::{
    action_log::{Object, Verb},
    facts::sharing::{is_secret, names_a_partner},
};
use people::Whose;
use sanitize::Clean;

use crate::{
    Change, Choice, Confirmation, ListChange, ListTarget, ListView, Outcome, Refusal, Session,
    Shown, couples, find, goods, lexicon::MINE, news::Pace, purchases, reversal::Reversal, sharing,
};

pub(crate) async fn show_all(session: &mut Session) -> Result<Outcome> {
    let (tx, chat) = session.parts();
    let (lists, entries) =
        (lists::all(tx, &chat.audience).await?, stored::all(tx, &chat.audience).await?);
    let count = |list: &List| {
        entries.iter().filter(|good| good.named_list == list.id && !good.is_bought).count()
    };
    Ok(Shown::Lists(lists.into_iter().map(|list| (count(&list), list)).collect()).into())
}

pub(crate) async fn show(session: &mut Session, id: Option<ListId>, page: u32) -> Result<Outcome> {
    Ok(match lists::get(&mut session.tx, &session.chat.audience, id).await? {
        Some(list) => Shown::List(goods::view(session, &list).await?, page).into(),
        None => gone(session),
    })
}

fn gone(session: &Session) -> Outcome {
    if session.is_closed() { Refusal::ClosedGroup } else { Refusal::ListGone }.into()
}

pub(crate) async fn act(
    session: &mut Session,
    target: ListTarget,
    order: ListOrder,
) -> Result<Outcome> {
    // A button, or `/shopping`, leaves no doubt of the list.
    let is_chosen = matches!(target, ListTarget::Id(_));
    let list = match (target, &order) {
        (ListTarget::Unsaid(_), ListOrder::Create) => return Ok(Choice::ListName.into()),
        // "Delete the list" could cost the wrong one, so the person picks it.
        (
            ListTarget::Unsaid(None),
            ListOrder::Delete | ListOrder::Rename(_) | ListOrder::Share(_),
        ) => return show_all(session).await,
        (ListTarget::Unsaid(None), ListOrder::Show | ListOrder::Remove(Goods::AllBut(_)))
            if lists::all(&mut session.tx, &session.chat.audience).await?.len() > 1 =>
        {
            return show_all(session).await;
        }
        (ListTarget::Id(id), _) => {
            match lists::get(&mut session.tx, &session.chat.audience, id).await? {
                Some(list) => list,
                None => return Ok(gone(session)),
            }
        }
        (ListTarget::Shopping, _) => goods::shopping(session),
        (ListTarget::Unsaid(last), _) => likeliest(session, last, &order).await?,
        (ListTarget::Named { name, is_ours }, _) => {
            let whose = sharing::list(session, &name, is_ours).await?;
            match (named(session, &name, whose).await?, &order) {
                (Some(list), _) => list,
                (None, ListOrder::Create) => return create(session, &name, whose, &[]).await,
                (None, ListOrder::Add(names)) => return create(session, &name, whose, names).await,
                (None, _) if session.is_closed() => return Ok(Refusal::ClosedGroup.into()),
                (None, _) => return Ok(Refusal::NoSuchList(name).into()),
            }
        }
    };
    let is_named = !list.is_shopping();
    match order {
        ListOrder::Show | ListOrder::Create => show(session, list.id, 0).await,
        ListOrder::Add(names) if names.is_empty() => Ok(Choice::Entries(list).into()),
        ListOrder::Add(names) if is_chosen => goods::add(session, &list, &names).await,
        ListOrder::Add(names) => add(session, &list, names).await,
        ListOrder::Tick(Goods::Named(names)) | ListOrder::Remove(Goods::Named(names))
            if names.is_empty() =>
        {
            Ok(Choice::Goods {
                fitting: goods::view(session, &list).await?.goods,
                is_removal: true,
            }
            .into())
        }
        ListOrder::Remove(Goods::AllBut(names)) if names.is_empty() && !is_chosen => {
            ask_to_clear(session, &list).await
        }
        ListOrder::Tick(named) => goods::settle(session, &list, named, false).await,
        ListOrder::Remove(named) => goods::settle(session, &list, named, true).await,
        ListOrder::Missing(names) => goods::keep(session, &list, &names).await,
        ListOrder::Replace { old, new } => replace(session, &list, old, new).await,
        ListOrder::Reword { of, old, new } => {
            let mut entries = goods::view(session, &list).await?.goods;
            entries.retain(|good| {
                !good.is_bought && (of.is_empty() || find::is_name_of(&of, &good.name))
            });
            let changed = entries.into_iter().filter_map(|good| {
                Some((find::reworded(&good.name, old.as_deref(), &new)?, good.name))
            });
            match <[_; 1]>::try_from(Vec::from_iter(changed)) {
                Ok([(new, old)]) => replace(session, &list, old, new).await,
                Err(_) => Ok(Refusal::NotFound.into()),
            }
        }
        ListOrder::Reuse => {
            let ids =
                Vec::from_iter(goods::view(session, &list).await?.goods.iter().map(|good| good.id));
            if ids.is_empty() {
                show(session, list.id, 0).await
            } else {
                goods::tick(session, &ids, false).await
            }
        }
        ListOrder::Delete if is_named => delete(session, list).await,
        ListOrder::Delete => ask_to_clear(session, &list).await,
        ListOrder::Rename(name) if is_named => rename(session, list, &name).await,
        ListOrder::Share(is_shared) if is_named => {
            let whose = if is_shared {
                sharing::list(session, &list.name, true).await?
            } else {
                Whose::Own
            };
            keep_in(session, list.id, whose).await
        }
        ListOrder::Rename(_) | ListOrder::Share(_) => Ok(Refusal::ShoppingListIsFixed.into()),
    }
}

async fn replace(session: &mut Session, list: &List, old: Clean, new: Clean) -> Result<Outcome> {
    match goods::settle(session, list, Goods::Named(vec![old]), true).await? {
        removed @ Outcome::Done(_) => Ok(removed.then([add(session, list, vec![new]).await?])),
        other => Ok(other),
    }
}

async fn ask_to_clear(session: &mut Session, list: &List) -> Result<Outcome> {
    let view = goods::view(session, list).await?;
    Ok(match view.goods.is_empty() {
        _ if session.is_closed() && list.is_shopping() => Refusal::ClosedGroup.into(),
        true => Shown::List(view, 0).into(),
        false => Confirmation::Clear(view).into(),
    })
}

/// Naming a shared list is a ground for sharing. A word such as "surprise" still puts it in doubt,
/// and so does a reader's name, since "bike for Jake" may be a present on a list of any name.
pub(crate) async fn add(session: &mut Session, list: &List, names: Vec<Clean>) -> Result<Outcome> {
    if list.is_shopping() {
        return purchases::add_to_shopping(session, &names).await;
    }
    let whose = list.whose(&session.audience);
    let is_seen = !session.audience.is_group() && session.sharing(whose).await?.len() > 1;
    let (entries, readers) = (goods::joined(&names, ", "), session.others().await?);
    let is_about_reader = names_a_partner(&entries)
        || readers.iter().any(|one| memory::mentions_name(&entries, &one.name));
    let is_in_doubt = is_secret(&entries)
        || is_about_reader
        || sharing::for_couple(session, &entries).await?.is_some_and(|wanted| wanted != whose)
        || !sharing::is_own(session, &entries);
    match is_seen && is_in_doubt {
        true => Ok(Confirmation::AddGoods(list.clone(), names).into()),
        false => goods::add(session, list, &names).await,
    }
}

/// The one that has the named entries; of several, or with none, the `last` one shown and then the shopping list.
async fn likeliest(session: &mut Session, last: Option<ListId>, order: &ListOrder) -> Result<List> {
    let (tx, chat) = session.parts();
    let mut all = lists::all(tx, &chat.audience).await?;
    all.sort_by_key(|list| (list.id != last, !list.is_shopping()));
    let names = match order {
        ListOrder::Tick(Goods::Named(names) | Goods::AllBut(names))
        | ListOrder::Remove(Goods::Named(names) | Goods::AllBut(names))
        | ListOrder::Missing(names) => &names[..],
        ListOrder::Replace { old: name, .. } | ListOrder::Reword { of: name, .. } => {
            std::slice::from_ref(name)
        }
        _ => &[],
    };
    let mut entries =
        if names.is_empty() { Vec::new() } else { stored::all(tx, &chat.audience).await? };
    entries.retain(|good| !good.is_bought || !matches!(order, ListOrder::Tick(_)));
    let has_them = |list: &List| {
        let own = Vec::from_iter(entries.iter().filter(|good| good.named_list == list.id).cloned());
        names.iter().any(|name| !find::goods(&own, name).is_empty())
    };
    let place = all.iter().position(has_them).unwrap_or(0);
    Ok(all.swap_remove(place))
}

/// The other members who would see an entry on the list of that name.
pub async fn readers(session: &mut Session, name: &str) -> Result<Vec<people::Person>> {
    let Some(list) = named(session, name, Whose::Own).await? else { return Ok(Vec::new()) };
    let mut readers = session.sharing(list.whose(&session.audience)).await?;
    readers.retain(|reader| Some(reader.id) != session.audience.speaker_id());
    Ok(readers)
}

/// One that is `whose` comes first. "Our" and "just us" find no other.
pub(crate) async fn named(session: &mut Session, name: &str, whose: Whose) -> Result<Option<List>> {
    let mut all = lists::all(&mut session.tx, &session.chat.audience).await?;
    let is_theirs = |list: &List| list.whose(&session.audience) == whose;
    // "My gift list" is not the one that another member has shared.
    let is_mine = find::is_called(&session.source.words, name, MINE);
    let is_wanted = |list: &List| {
        let may_be_mine = !is_mine || list.author_id == session.audience.speaker_id();
        (whose == Whose::Own && may_be_mine) || is_theirs(list) || session.audience.is_group()
    };
    all.retain(|list| {
        !list.is_shopping() && is_wanted(list) && find::is_name_of_list(name, &list.name)
    });
    Ok(all
        .into_iter()
        .min_by_key(|list| (!find::is_whole_name(name, &list.name), !is_theirs(list))))
}

async fn create(
    session: &mut Session,
    name: &Clean,
    whose: Whose,
    names: &[Clean],
) -> Result<Outcome> {
    if session.is_closed() {
        return Ok(Refusal::ClosedGroup.into());
    }
    if let Some(refusal) = unfit(session, name, whose).await? {
        return Ok(refusal.into());
    }
    if names.len() > stored::MAX_ENTRIES {
        return Ok(Refusal::ListIsFull.into());
    }
    let list = lists::add(&mut session.tx, &session.chat.audience, whose, name).await?;
    session.log(Verb::Added, Object::List, 0, &list.name).await?;
    session.on_undo(Reversal::AddedList(list.id));
    let added =
        if names.is_empty() { None } else { Some(add(session, &list, names.to_vec()).await?) };
    let created =
        Outcome::from(Change::List(goods::view(session, &list).await?, ListChange::Created));
    // The new list shows its entries.
    Ok(created.then(added.filter(|added| added.change().is_none())))
}

/// Why a list that is `whose` can't have the name.
async fn unfit(session: &mut Session, name: &Clean, whose: Whose) -> Result<Option<Refusal>> {
    let mut there = lists::all(&mut session.tx, &session.chat.audience).await?;
    there.retain(|list| !list.is_shopping() && list.space() == session.audience.space_of(whose));
    Ok(match () {
        () if name.is_bare_secret() => Some(Refusal::OnlyASecret),
        () if name.chars().count() > MAX_NAME_CHARS => Some(Refusal::ListNameTooLong),
        () if there.iter().any(|list| list.name.to_lowercase() == name.to_lowercase()) => {
            Some(Refusal::ListExists(name.clone()))
        }
        () => (there.len() >= MAX_LISTS).then_some(Refusal::TooManyLists),
    })
}

pub(crate) async fn rename(session: &mut Session, old: List, name: &Clean) -> Result<Outcome> {
    let refusal = unfit(session, name, old.whose(&session.audience)).await?;
    if let Some(refusal) = refusal.filter(|refusal| !matches!(refusal, Refusal::TooManyLists)) {
        return Ok(refusal.into());
    }
    let before = goods::view(session, &old).await?;
    let after = ListView {
        list: lists::rename(&mut session.tx, &old, name).await?,
        goods: before.goods.clone(),
    };
    session.log(Verb::Changed, Object::List, 0, name).await?;
    session.on_undo(Reversal::RenamedList(old.clone(), name.clone()));
    goods::tell_of(session, &before, &after, Pace::AfterWait).await?;
    Ok(Change::List(after, ListChange::Renamed(old.name)).into())
}

/// Takes back a renaming, unless the list has another name or other readers by now.
pub(crate) async fn rename_back(session: &mut Session, old: List, name: &Clean) -> Result<Outcome> {
    match lists::get(&mut session.tx, &session.chat.audience, old.id).await? {
        Some(list) if list.name == *name && list.space() == old.space() => {
            rename(session, list, &old.name).await
        }
        _ => Ok(Refusal::ChangedSince.into()),
    }
}

/// Only its author takes a list from its readers, and only while all its entries are the author's own.
pub(crate) async fn keep_in(
    session: &mut Session,
    id: Option<ListId>,
    whose: Whose,
) -> Result<Outcome> {
    let list = lists::get(&mut session.tx, &session.chat.audience, id).await?;
    let Some(list) = list.filter(|list| !list.is_shopping()) else { return Ok(gone(session)) };
    let (was, before) = (list.whose(&session.audience), goods::view(session, &list).await?);
    if was == whose || session.audience.is_group() {
        return Ok(Shown::List(before, 0).into());
    }
    if whose == Whose::Couple && !couples::form(session).await? {
        return Ok(Refusal::NoPartner.into());
    }
    let others = session.others().await?;
    let mut authors = before.goods.iter().map(|good| good.author_id).chain([list.author_id]);
    if authors.any(|author| others.iter().any(|other| Some(other.id) == author)) {
        return Ok(Refusal::OnlyItsAuthor.into());
    }
    if let Some(refusal) = unfit(session, &list.name, whose).await? {
        return Ok(refusal.into());
    }
    goods::withdraw_news(session, &list).await?;
    let moved = lists::move_to(&mut session.tx, &session.chat.audience, &list, whose).await?;
    session.log(Verb::Changed, Object::List, 0, &list.name).await?;
    // Entries may be added while it is personal, which no old button is to share.
    session.on_undo(Reversal::RelocatedList(
        id,
        was,
        before.goods.iter().map(|good| good.id).collect(),
    ));
    let after =
        goods::tell(session, &ListView { list: moved, goods: Vec::new() }, Pace::AfterWait).await?;
    Ok(Change::List(after, ListChange::Relocated).into())
}

pub(crate) async fn move_back(
    session: &mut Session,
    id: Option<ListId>,
    whose: Whose,
    had: &[stored::GoodId],
) -> Result<Outcome> {
    let all = stored::all(&mut session.tx, &session.chat.audience).await?;
    match whose != Whose::Own
        && all.iter().any(|good| good.named_list == id && !had.contains(&good.id))
    {
        true => Ok(Refusal::ChangedSince.into()),
        false => keep_in(session, id, whose).await,
    }
}

pub(crate) async fn delete(session: &mut Session, list: List) -> Result<Outcome> {
    let before = goods::view(session, &list).await?;
    lists::delete(&mut session.tx, &list).await?;
    session.log(Verb::Deleted, Object::List, 0, &list.name).await?;
    session.on_undo(Reversal::DeletedList(list, before.goods.clone()));
    goods::tell_deleted(session, &before).await?;
    Ok(Change::List(before, ListChange::Deleted).into())
}

/// Takes back the making of a list, unless something has been put on it since.
pub(crate) async fn unmake(session: &mut Session, id: Option<ListId>) -> Result<Outcome> {
    let Some(list) = lists::get(&mut session.tx, &session.chat.audience, id).await? else {
        return Ok(gone(session));
    };
    match goods::view(session, &list).await?.goods.is_empty() {
        true => delete(session, list).await,
        false => Ok(Refusal::Unchanged.into()),
    }
}

pub(crate) async fn restore(
    session: &mut Session,
    old: &List,
    entries: &[Good],
) -> Result<Outcome> {
    let (tx, chat) = session.parts();
    let Some(list) = lists::restore(tx, &chat.audience, old).await? else {
        return Ok(gone(session));
    };
    for good in entries {
        stored::restore(tx, &chat.audience, &list, good).await?;
    }
    session.log(Verb::Added, Object::List, 0, &list.name).await?;
    session.on_undo(Reversal::RestoredList(list.id));
    let after =
        goods::tell(session, &ListView { list, goods: Vec::new() }, Pace::AfterWait).await?;
    Ok(Change::List(after, ListChange::Restored).into())
}
