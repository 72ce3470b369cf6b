//! Adding, changing and deleting tasks, ideas, posts and journal entries.

use agenda::items::{self, Due, Fields, Item, ItemId, Kind, Stage};
use db::{Result, Tx};
use intent::keeping_time;
use memory::action_log::{Object, Verb};
use when::Moment;

use crate::{
    Change, Chat, ChoreNews, ItemChange, ItemPatch, Outcome, Refusal, Session, copies,
    reversal::Reversal, rounds,
};

pub(crate) async fn get(session: &mut Session, id: ItemId) -> Result<Option<Item>> {
    items::get(&mut session.tx, &session.chat.audience, id).await
}

pub(crate) async fn add(
    session: &mut Session,
    kind: Kind,
    fields: Fields,
    change: ItemChange,
) -> Result<Outcome> {
    if fields.title.is_bare_secret() {
        return Ok(Refusal::OnlyASecret.into());
    }
    let item = add_in(&mut session.tx, &session.chat, kind, fields).await?;
    session.on_undo(Reversal::AddedItem(item.id));
    Ok(Change::Item(item, change).into())
}

pub(crate) async fn add_in(
    tx: &mut Tx,
    chat: &Chat,
    kind: Kind,
    mut fields: Fields,
) -> Result<Item> {
    if kind == Kind::Journal {
        fields.due.get_or_insert(Due::On(chat.today()));
    }
    fields.secret |= sync::holds_surprise(&fields);
    let item = items::add(tx, &chat.audience, kind, &fields).await?;
    chat.log(tx, Verb::Added, Object::Item, item.id.0, &item.fields.title).await?;
    Ok(item)
}

pub(crate) async fn change(
    session: &mut Session,
    id: ItemId,
    edit: impl FnOnce(&mut Fields),
) -> Result<Outcome> {
    let Some(old) = get(session, id).await? else { return Ok(Refusal::ItemGone.into()) };
    let mut fields = old.fields.clone();
    edit(&mut fields);
    if fields.title != old.fields.title && fields.title.is_bare_secret() {
        return Ok(Refusal::OnlyASecret.into());
    }
    // While its words stay the same, the person's choice stands.
    let is_reworded = (&fields.title, &fields.tags, &fields.details)
        != (&old.fields.title, &old.fields.tags, &old.fields.details);
    fields.secret |= is_reworded && sync::holds_surprise(&fields);
    if old.fields.secret && !fields.secret && old.shared().is_some() && !is_keeper(session).await? {
        return Ok(Refusal::OnlyTheKeepersCopy.into());
    }
    let is_done = fields.stage == Stage::Done && !old.fields.stage.is_finished();
    let mut new = Item { fields, ..old.clone() };
    if is_done && let Some(outcome) = rounds::come_round(session, &old, &new).await? {
        return Ok(outcome);
    }
    if new != old {
        items::update(&mut session.tx, &session.chat.audience, &new).await?;
        let was_done = old.fields.stage == Stage::Done;
        if (old.shared().is_some() || old.repeat.is_some())
            && was_done != (new.fields.stage == Stage::Done)
        {
            copies::note_completion(session, &new, !was_done).await?;
        }
        new = copies::spread(
            session,
            &old,
            new,
            None,
            if is_done { ChoreNews::Done } else { ChoreNews::Changed },
        )
        .await?;
        let verb = if new.fields.stage.is_finished() { Verb::Finished } else { Verb::Changed };
        session.log(verb, Object::Item, id.0, &new.fields.title).await?;
        session
            .on_undo(Reversal::ChangedItem(id, Box::new([old.fields.clone(), new.fields.clone()])));
    }
    Ok(Change::Item(new, ItemChange::Changed { old: Box::new(old) }).into())
}

async fn is_keeper(session: &mut Session) -> Result<bool> {
    Ok(sync::keeper(&mut session.tx, &session.services.settings).await?
        == Some(session.audience.chat_id()))
}

/// Takes back what differs between `before` and `after`, and keeps any later change to the rest.
pub(crate) async fn revert(
    session: &mut Session,
    id: ItemId,
    [before, after]: [Fields; 2],
) -> Result<Outcome> {
    let Some(Item { mut fields, .. }) = get(session, id).await? else {
        return Ok(Refusal::ItemGone.into());
    };
    // Words that were written under a secret are not let out by an older button.
    let mut is_changed_since = after.secret && !before.secret && fields.title != after.title;
    macro_rules! take_back {
        ($($field:ident),*) => {$(
            if before.$field != after.$field {
                is_changed_since |= fields.$field != after.$field;
                fields.$field = before.$field;
            }
        )*};
    }
    take_back!(title, stage, priority, tags, due, details, secret);
    if is_changed_since {
        return Ok(Refusal::ChangedSince.into());
    }
    change(session, id, |current| *current = fields).await
}

pub(crate) async fn delete(session: &mut Session, id: ItemId) -> Result<Outcome> {
    let Some(item) = items::remove(&mut session.tx, &session.chat.audience, id).await? else {
        return Ok(Refusal::ItemGone.into());
    };
    if let Some(chore) = item.shared() {
        copies::remove(session, chore.id).await?;
        copies::tell(
            session,
            Some(&item).filter(|item| !item.fields.stage.is_finished()),
            None,
            ChoreNews::Withdrawn,
        )
        .await?;
    }
    session.log(Verb::Deleted, Object::Item, id.0, &item.fields.title).await?;
    session.on_undo(Reversal::DeletedItem(item.kind, Box::new(item.fields.clone()), Some(id)));
    Ok(Change::Item(item, ItemChange::Deleted).into())
}

/// Under its own number, if its `id` is known.
pub(crate) async fn restore(
    session: &mut Session,
    kind: Kind,
    fields: Fields,
    id: Option<ItemId>,
) -> Result<Outcome> {
    let Some(id) = id else { return add(session, kind, fields, ItemChange::Restored).await };
    let Some(item) = items::restore(&mut session.tx, &session.chat.audience, id, &fields).await?
    else {
        return Ok(Refusal::ItemGone.into());
    };
    if let Some(chore) = item.shared() {
        copies::write(session, chore.id, &item, &chore.parts).await?;
        copies::tell(session, None, Some(&item), ChoreNews::Added).await?;
    }
    session.log(Verb::Added, Object::Item, id.0, &item.fields.title).await?;
    session.on_undo(Reversal::AddedItem(id));
    Ok(Change::Item(item, ItemChange::Restored).into())
}

impl ItemPatch {
    pub(crate) fn apply(&self, fields: &mut Fields, moment: Moment) {
        let words = &self.words;
        if let Some(title) = &words.title {
            fields.title = title.clone();
        }
        fields.stage = self.stage.unwrap_or(fields.stage);
        fields.priority = words.priority.or(fields.priority);
        if self.replaces_tags {
            fields.tags.clear();
        }
        for tag in &words.tags {
            if !fields.tags.iter().any(|known| known.to_lowercase() == tag.to_lowercase()) {
                fields.tags.push(tag.clone());
            }
        }
        fields.tags.truncate(Fields::MAX_TAGS);
        fields.details.extend(words.details.clone());
        // Only the button lets a secret out.
        fields.secret |= words.secret;
        let kept = fields.due.filter(|_| !self.clears_due);
        fields.due = words.due.map(|due| keeping_time(due, kept, moment)).or(kept);
    }
}
