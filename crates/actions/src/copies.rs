//! Keeps the members' copies of a chore alike, and tells them what became of it.
//!
//! Title, stage, priority, date and repetition are the chore's. Tags and the number are each copy's own.

use agenda::items::{
    self, Fields, Item, Kind,
    chores::{self, ChoreId, Parts},
    completions,
    mirror::Stored,
};
use db::Result;
use people::Person;

use crate::{
    Chat, ChoreNews, News, Session,
    news::{self, About, Pace, Update},
};

/// Each member of the family, with their copy or its tombstone if they have one.
async fn of_members(
    session: &mut Session,
    id: ChoreId,
) -> Result<Vec<(Person, Chat, Option<Stored>)>> {
    let mut all = Vec::new();
    for member in session.members().await? {
        let chat = session.chat_of(&member).await?;
        let copy = chores::copy(&mut session.tx, &chat.audience, id).await?;
        all.push((member, chat, copy));
    }
    Ok(all)
}

/// Any copy that is still there; the speaker's, if that is.
pub(crate) async fn any(session: &mut Session, id: ChoreId) -> Result<Option<Item>> {
    let me = session.audience.speaker_id();
    let all = of_members(session, id).await?.into_iter();
    let live = all
        .filter_map(|(member, _, copy)| Some((member.id, copy.filter(|copy| !copy.removed)?.item)));
    Ok(live.min_by_key(|(member, _)| Some(*member) != me).map(|(_, item)| item))
}

/// A copy that is still there, and is not the speaker's.
pub(crate) async fn anothers(session: &mut Session, id: ChoreId) -> Result<Option<Item>> {
    let (me, all) = (session.audience.speaker_id(), of_members(session, id).await?.into_iter());
    Ok(all
        .filter(|(member, ..)| Some(member.id) != me)
        .find_map(|(.., copy)| Some(copy.filter(|copy| !copy.removed)?.item)))
}

/// Gives each of the `parts`' members a copy that says what `task` does, and takes anyone else's
/// away. Returns the speaker's copy, or else another.
pub(crate) async fn write(
    session: &mut Session,
    id: ChoreId,
    task: &Item,
    parts: &Parts,
) -> Result<Option<Item>> {
    let all = of_members(session, id).await?;
    let parts = parts.among(|one| all.iter().any(|(member, ..)| member.id == *one));
    let tx = &mut session.tx;
    let keeper = sync::keeper(tx, &session.services.settings).await?;
    chores::save(tx, &session.chat.audience, id, &parts).await?;
    for (member, Chat { audience, .. }, copy) in &all {
        let live = copy.as_ref().filter(|copy| !copy.removed).map(|copy| &copy.item);
        if !parts.members.contains(&member.id) {
            if let Some(live) = live {
                items::remove(tx, audience, live.id).await?;
            }
            continue;
        }
        let Fields { title, stage, priority, due, .. } = task.fields.clone();
        let mut fields = Fields {
            title,
            stage,
            priority,
            due,
            ..live.map(|live| live.fields.clone()).unwrap_or_default()
        };
        // A secret task stays so in each new copy, and a restored copy stays as it was.
        fields.secret |= live.is_none()
            && copy.as_ref().map_or(task.fields.secret && task.shared().is_none(), |gone| {
                gone.item.fields.secret
            });
        // The boards in Notion are their keeper's, so of a shared task only the keeper's own copy goes there.
        fields.secret |= (parts.members.len() > 1 && keeper != Some(member.user_id))
            || (live.is_none_or(|live| live.fields.title != fields.title)
                && sync::holds_surprise(&fields));
        let own = match (live, copy) {
            (Some(live), _) if live.fields == fields => live.id,
            (Some(live), _) => items::update(tx, audience, &Item { fields, ..live.clone() })
                .await
                .map(|()| live.id)?,
            (None, Some(gone)) => {
                items::restore(tx, audience, gone.item.id, &fields).await.map(|_| gone.item.id)?
            }
            (None, None) => {
                let new = items::add(tx, audience, Kind::Task, &fields).await?.id;
                chores::tie(tx, audience, new, Some(id)).await.map(|()| new)?
            }
        };
        if live.map_or(copy.is_some() || task.repeat.is_some(), |live| live.repeat != task.repeat) {
            items::set_repeat(tx, audience, own, task.repeat.as_ref()).await?;
        }
    }
    any(session, id).await
}

/// Gives the other members' copies what the chat's own now says, and tells them.
pub(crate) async fn spread(
    session: &mut Session,
    old: &Item,
    new: Item,
    parts: Option<&Parts>,
    what: ChoreNews,
) -> Result<Item> {
    let Some(chore) = old.shared() else { return Ok(new) };
    let new = write(session, chore.id, &new, parts.unwrap_or(&chore.parts)).await?.unwrap_or(new);
    tell(session, Some(old), Some(&new), what).await?;
    Ok(new)
}

/// Removes every copy. The chore stays as it is, for Undo.
pub(crate) async fn remove(session: &mut Session, id: ChoreId) -> Result<()> {
    for (_, chat, copy) in of_members(session, id).await? {
        if let Some(copy) = copy {
            items::remove(&mut session.tx, &chat.audience, copy.item.id).await?;
        }
    }
    Ok(())
}

/// Notes beside each copy that the speaker has done it, or takes the last such note back.
pub(crate) async fn note_completion(
    session: &mut Session,
    task: &Item,
    is_done: bool,
) -> Result<()> {
    let mut all = vec![(session.chat.clone(), task.id)];
    if let Some(chore) = &task.chore {
        let copies = of_members(session, chore.id).await?.into_iter();
        all = copies.filter_map(|(_, chat, copy)| Some((chat, copy?.item.id))).collect();
    }
    let by = session.audience.speaker_id();
    for (chat, item) in all {
        match is_done {
            true => completions::add(&mut session.tx, &chat.audience, item, by).await?,
            false => completions::remove_last(&mut session.tx, &chat.audience, item).await?,
        }
    }
    Ok(())
}

/// Tells those who saw it `before` or see it `after`. `what` is for those who knew of it and still do.
pub(crate) async fn tell(
    session: &mut Session,
    before: Option<&Item>,
    after: Option<&Item>,
    what: ChoreNews,
) -> Result<()> {
    let Some((chore, by)) =
        after.or(before).and_then(|task| task.chore.as_ref()).zip(session.audience.speaker())
    else {
        return Ok(());
    };
    for reader in session.others().await? {
        let is_seen = |task: &&Item| {
            task.chore.as_ref().is_some_and(|chore| chore.parts.members.contains(&reader.id))
        };
        let (old, new) = (before.filter(is_seen), after.filter(is_seen));
        let Some(task) = new.or(old) else { continue };
        let state = |Item { fields, chore, .. }: &Item| {
            news::state(&(
                &fields.title,
                fields.stage,
                fields.due,
                chore.as_ref().map(|chore| chore.parts.doer),
            ))
        };
        let update = Update {
            about: About::Chore(chore.id),
            before: old.map(state),
            after: new.map(state),
            pace: Pace::AfterWait,
        };
        let chat = session.chat_of(&reader).await?;
        let copy = chores::copy(&mut session.tx, &chat.audience, chore.id).await?;
        let own = copy.filter(|copy| !copy.removed).map(|copy| copy.item.id);
        let news = |has_heard| {
            let what = match (new, has_heard) {
                (None, _) => ChoreNews::Withdrawn,
                (Some(task), false) if !task.fields.stage.is_finished() => ChoreNews::Added,
                _ => what,
            };
            News::Chore { task, own, by: &by, what }
        };
        news::tell(session, std::slice::from_ref(&reader), &update, news).await?;
    }
    Ok(())
}

/// For someone about to leave the family. What they asked for or were to do stays among their own tasks.
pub(crate) async fn on_leaving(session: &mut Session, leaver: &Chat) -> Result<()> {
    let (tx, audience, me) = (&mut session.tx, &leaver.audience, leaver.audience.speaker_id());
    let rest = people::families::others(tx, audience).await?;
    for Stored { item, .. } in chores::copies(tx, audience).await? {
        let Some(chore) = &item.chore else { continue };
        chores::tie(tx, audience, item.id, None).await?;
        chores::save(
            tx,
            audience,
            chore.id,
            &chore.parts.among(|one| rest.iter().any(|other| other.id == *one)),
        )
        .await?;
        if chore.parts.asker != me && chore.parts.doer != me {
            items::remove(tx, audience, item.id).await?;
        }
    }
    Ok(())
}
