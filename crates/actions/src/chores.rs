//! Tasks for the family or for a member: setting them, handing them on and back, and taking turns.

use agenda::items::{
    Fields, Item, ItemId, Kind,
    chores::{self, ChoreId, Parts},
};
use db::Result;
use intent::{Doers, ItemWords, Order};
use memory::action_log::{Object, Verb};
use people::{SpaceId, Whose};
use sanitize::Clean;

use crate::{
    Change, Choice, ChoreNews, ItemChange, ItemPatch, Outcome, Refusal, Session, Shown, Thing,
    copies, find, items, reversal::Reversal, sharing,
};

/// `None` if there is nobody to share it with, so that it is a plain task.
async fn parts_for(
    session: &mut Session,
    title: &str,
    doers: &Doers,
    asker: SpaceId,
) -> Result<Option<Parts>> {
    let own = Parts::own(asker);
    let mut parts = match doers {
        Doers::Family => {
            let whose = sharing::for_couple(session, title).await?.unwrap_or(Whose::Family);
            Parts {
                members: session.sharing(whose).await?.iter().map(|member| member.id).collect(),
                doer: None,
                ..own
            }
        }
        Doers::One(doer) => Parts { members: [*doer].into(), doer: Some(*doer), ..own },
        Doers::Turns(turns) => {
            Parts { members: turns.iter().copied().collect(), turns: turns.clone(), ..own }
                .passed_on()
        }
        Doers::OneOf(..) => own,
    };
    parts.members.insert(asker);
    let family = session.members().await?;
    let are_there = parts.members.iter().all(|one| family.iter().any(|member| member.id == *one));
    Ok(Some(parts).filter(|parts| are_there && parts.members.len() > 1))
}

/// The copies go to the members' own chats, even from a group. `None` if it is nobody's but the speaker's.
pub(crate) async fn add(
    session: &mut Session,
    words: &ItemWords,
    doers: &Doers,
) -> Result<Option<Outcome>> {
    let (Some(me), Some(title)) = (session.audience.speaker_id(), &words.title) else {
        return Ok(None);
    };
    if session.is_closed() {
        return Ok(Some(Refusal::ClosedGroup.into()));
    }
    let Some(parts) = parts_for(session, title, doers, me).await? else { return Ok(None) };
    let mut fields = Fields::default();
    ItemPatch::from(words.clone()).apply(&mut fields, session.moment());
    if fields.title.is_bare_secret() {
        return Ok(Some(Refusal::OnlyASecret.into()));
    }
    let id = chores::add(&mut session.tx, &session.chat.audience).await?;
    let Some(speaker) = session.audience.speaker() else { return Ok(None) };
    let (chat, tx) = (session.chat_of(&speaker).await?, &mut session.tx);
    let mut task = items::add_in(tx, &chat, Kind::Task, fields).await?;
    chores::tie(tx, &chat.audience, task.id, Some(id)).await?;
    task.repeat = words.repeat.clone();
    let Some(task) = copies::write(session, id, &task, &parts).await? else { return Ok(None) };
    copies::tell(session, None, Some(&task), ChoreNews::Added).await?;
    session.on_undo(Reversal::AddedChore(id));
    let change = if session.audience.is_group() { ItemChange::Handed } else { ItemChange::Added };
    Ok(Some(Change::Item(task, change).into()))
}

/// Asks who is to do a task that has been kept as the speaker's own meanwhile.
pub(crate) async fn ask_whose(
    session: &mut Session,
    task: ItemId,
    doers: &Doers,
) -> Result<Option<Outcome>> {
    let Doers::OneOf(ids, kin) = doers else { return Ok(None) };
    let mut members = session.others().await?;
    members.retain(|member| ids.contains(&member.id));
    Ok(Some(Choice::Doer { task, members, kin: *kin }.into()))
}

/// `None` if the order means nothing for this task.
pub(crate) async fn obey(
    session: &mut Session,
    task: &Item,
    order: &Order,
) -> Result<Option<Outcome>> {
    let Some(me) = session
        .audience
        .speaker_id()
        .filter(|_| task.kind == Kind::Task && !session.audience.is_group())
    else {
        return Ok(None);
    };
    let old = task.shared().map_or(Parts::own(me), |chore| chore.parts.clone());
    let (parts, what) = match order {
        Order::HandTo(doers @ Doers::OneOf(..)) => return ask_whose(session, task.id, doers).await,
        Order::HandTo(Doers::One(doer)) if old.doer == Some(*doer) => return Ok(None),
        Order::HandTo(Doers::One(doer)) if let Some(swapped) = old.swapped_with(*doer) => {
            (swapped, ChoreNews::Handed)
        }
        Order::HandTo(Doers::One(doer)) if old.members.contains(doer) => {
            (Parts { doer: Some(*doer), ..old }, ChoreNews::Handed)
        }
        Order::HandTo(doers) => {
            let Some(new) = parts_for(session, &task.fields.title, doers, me).await? else {
                return Ok(Some(Refusal::NobodyToHandTo.into()));
            };
            (
                Parts { members: &new.members | &old.members, asker: old.asker, ..new },
                ChoreNews::Handed,
            )
        }
        Order::HandBack | Order::Swap(_) if !old.turns.is_empty() => {
            let other = match (order, old.doer == Some(me)) {
                (Order::Swap(Some(other)), true) => Some(*other),
                (_, true) => old.later().into_iter().find(|one| *one != me),
                (Order::HandBack, false) => None,
                (_, false) => Some(me),
            };
            let Some(swapped) = other.and_then(|other| old.swapped_with(other)) else {
                return Ok(Some(Refusal::NoTurnToSwap.into()));
            };
            (swapped, ChoreNews::Handed)
        }
        Order::HandBack if old.doer == Some(me) && old.asker.is_some_and(|asker| asker != me) => {
            let parts = match old.members.len() {
                2 => old.among(|one| *one != me),
                _ => Parts { doer: old.asker, ..old },
            };
            (parts, ChoreNews::HandedBack)
        }
        _ => return Ok(None),
    };
    let id = match &task.chore {
        Some(chore) => chore.id,
        None => {
            let (tx, chat) = session.parts();
            let id = chores::add(tx, &chat.audience).await?;
            chores::save(tx, &chat.audience, id, &Parts::own(me)).await?;
            chores::tie(tx, &chat.audience, task.id, Some(id)).await.map(|()| id)?
        }
    };
    reassign(session, id, None, &parts, what).await.map(Some)
}

/// The open chores that the speaker could swap or, for any other order, hand back.
pub(crate) async fn fit_for(session: &mut Session, order: &Order) -> Result<Vec<Thing>> {
    let me = session.audience.speaker_id();
    let fits = |parts: &Parts| match order {
        Order::Swap(_) => me.is_some_and(|me| parts.turns.contains(&me)),
        _ => parts.doer == me && parts.asker != me,
    };
    let mut all = chores::copies(&mut session.tx, &session.chat.audience).await?;
    all.retain(|copy| {
        !copy.removed
            && !copy.item.fields.stage.is_finished()
            && copy.item.shared().is_some_and(|chore| fits(&chore.parts))
    });
    Ok(all.iter().map(|copy| Thing::Item(copy.item.id)).collect())
}

/// An undo names the parts and the title that it `expects` to find.
pub(crate) async fn reassign(
    session: &mut Session,
    id: ChoreId,
    expects: Option<(&Parts, &Clean)>,
    parts: &Parts,
    what: ChoreNews,
) -> Result<Outcome> {
    let before = copies::any(session, id).await?;
    let Some((before, old)) = before.and_then(|task| Some((task.clone(), task.chore?.parts)))
    else {
        return Ok(Refusal::ItemGone.into());
    };
    if expects.is_some_and(|expected| expected != (&old, &before.fields.title)) {
        return Ok(Refusal::ChangedSince.into());
    }
    let Some(after) = copies::write(session, id, &before, parts).await? else {
        return Ok(Refusal::ItemGone.into());
    };
    copies::tell(session, Some(&before), Some(&after), what).await?;
    session.log(Verb::Changed, Object::Item, 0, &after.fields.title).await?;
    let new = after.chore.as_ref().map(|chore| chore.parts.clone()).unwrap_or_default();
    session.on_undo(Reversal::Reassigned(id, Box::new([old, new]), after.fields.title.clone()));
    Ok(Change::Item(after, ItemChange::Handed).into())
}

/// Takes back the setting of a chore, which a group has no copy of.
pub(crate) async fn unmake(session: &mut Session, id: ChoreId) -> Result<Outcome> {
    let Some(task) = copies::any(session, id).await? else { return Ok(Refusal::ItemGone.into()) };
    if items::get(session, task.id).await?.is_some() {
        return items::delete(session, task.id).await;
    }
    // In a group, or after it has gone to another member alone.
    if task.chore.as_ref().is_none_or(|chore| {
        session.audience.speaker_id().is_none_or(|me| !chore.parts.members.contains(&me))
    }) {
        return Ok(Refusal::ChangedSince.into());
    }
    copies::remove(session, id).await?;
    copies::tell(session, Some(&task), None, ChoreNews::Withdrawn).await?;
    Ok(Change::Item(task, ItemChange::Deleted).into())
}

/// The speaker's chores in turns that `name` fits. A group sees only those that the whole family does.
pub(crate) async fn turns(session: &mut Session, name: Option<&str>) -> Result<Outcome> {
    let Some(speaker) = session.audience.speaker().filter(|_| !session.is_closed()) else {
        return Ok(Refusal::NotFound.into());
    };
    let (family, chat) = (session.members().await?, session.chat_of(&speaker).await?);
    let mut tasks = Vec::from_iter(
        chores::copies(&mut session.tx, &chat.audience)
            .await?
            .into_iter()
            .filter(|copy| !copy.removed)
            .map(|copy| copy.item),
    );
    tasks.retain(|task| {
        let may_be_shown = |parts: &Parts| {
            !session.audience.is_group()
                || family.iter().all(|member| parts.members.contains(&member.id))
        };
        !task.fields.stage.is_finished()
            && task
                .shared()
                .is_some_and(|chore| !chore.parts.turns.is_empty() && may_be_shown(&chore.parts))
    });
    // "Whose turn is it to take the bins out?" has more words than "bins".
    let fits = |task: &Item| {
        name.is_some_and(|name| {
            find::is_name_of(name, &task.fields.title) || find::is_name_of(&task.fields.title, name)
        })
    };
    if tasks.iter().any(fits) {
        tasks.retain(fits);
    }
    Ok(if tasks.is_empty() { Refusal::NoTurns.into() } else { Shown::Turns(tasks).into() })
}
