//! Tasks, ideas, social posts and journal entries.

pub mod chores;
pub mod completions;
mod fields;
mod lists;
pub mod mirror;
pub mod notices;
mod repeat;

use chrono::{DateTime, Utc};
use db::{
    Result, Tx,
    queue::{Job, Queue},
};
pub use fields::{Detail, Due, Fields, Kind, Priority, Stage};
pub use lists::{Filter, any, count, list};
use people::{Audience, SpaceId};
pub use repeat::Repeat;
use serde::{Deserialize, Serialize};

db::id!(ItemId);

#[derive(Clone, Debug, PartialEq, Eq, sqlx::FromRow)]
pub struct Item {
    pub id: ItemId,
    /// What a person sees and types. It counts within the chat, and is never given twice.
    pub number: i64,
    pub kind: Kind,
    #[sqlx(flatten)]
    pub fields: Fields,
    #[sqlx(json(nullable))]
    pub repeat: Option<Repeat>,
    /// It may be one that only this chat's person is left in.
    #[sqlx(json(nullable))]
    pub chore: Option<chores::Chore>,
}

impl Item {
    /// Its chore, if another member has a copy too.
    pub fn shared(&self) -> Option<&chores::Chore> {
        self.chore.as_ref().filter(|chore| chore.parts.members.len() > 1)
    }

    /// Whether it is this person's to do, or anyone's.
    pub fn is_for(&self, person: Option<SpaceId>) -> bool {
        self.shared().and_then(|chore| chore.parts.doer).is_none_or(|doer| Some(doer) == person)
    }
}

/// Carries an edit that was made in Notion over to a task's other copies, and to its next time.
#[derive(Serialize, Deserialize)]
pub struct FollowItem {
    pub space: SpaceId,
    pub id: ItemId,
    /// Whether it was finished before the edit.
    pub was_finished: bool,
}

impl Job for FollowItem {
    const KIND: &'static str = "follow_item";

    fn key(&self) -> String {
        self.id.to_string()
    }
}

/// Brings an item's Notion page into line with Postgres, which may mean trashing it.
#[derive(Serialize, Deserialize)]
pub struct PushItem {
    pub space: SpaceId,
    pub kind: Kind,
    pub id: ItemId,
}

impl Job for PushItem {
    const KIND: &'static str = "item_page_upsert";
    const QUEUE: Queue = Queue::NotionSync;

    fn key(&self) -> String {
        self.id.to_string()
    }
}

pub async fn get(tx: &mut Tx, audience: &Audience, id: ItemId) -> Result<Option<Item>> {
    sqlx::query_as(concat!(
        "SELECT ",
        item_columns!(),
        " FROM items WHERE space_id = $1 AND id = $2 AND NOT removed"
    ))
    .bind(audience.space())
    .bind(id)
    .fetch_optional(&mut **tx)
    .await
}

pub async fn numbered(tx: &mut Tx, audience: &Audience, number: i64) -> Result<Option<Item>> {
    sqlx::query_as(concat!(
        "SELECT ",
        item_columns!(),
        " FROM items WHERE space_id = $1 AND number = $2 AND NOT removed"
    ))
    .bind(audience.space())
    .bind(number)
    .fetch_optional(&mut **tx)
    .await
}

/// The chat must be locked, so that no other transaction takes the same number.
pub async fn add(tx: &mut Tx, audience: &Audience, kind: Kind, fields: &Fields) -> Result<Item> {
    let item = mirror::insert(tx, audience, kind, fields).await?;
    push(tx, audience, &item).await?;
    Ok(item)
}

pub async fn update(tx: &mut Tx, audience: &Audience, item: &Item) -> Result<()> {
    mirror::replace(tx, audience, item.id, &item.fields).await?;
    push(tx, audience, item).await
}

pub async fn set_repeat(
    tx: &mut Tx,
    audience: &Audience,
    id: ItemId,
    repeat: Option<&Repeat>,
) -> Result<()> {
    sqlx::query("UPDATE items SET repeat = $3 WHERE space_id = $1 AND id = $2")
        .bind(audience.space())
        .bind(id)
        .bind(repeat.map(sqlx::types::Json))
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// Returns what was removed.
pub async fn remove(tx: &mut Tx, audience: &Audience, id: ItemId) -> Result<Option<Item>> {
    let Some(item) = get(tx, audience, id).await? else { return Ok(None) };
    mirror::erase(tx, audience, id).await?;
    push(tx, audience, &item).await?;
    Ok(Some(item))
}

/// Undoes a removal, under the same id and number. `None` if the chat has no such tombstone.
pub async fn restore(
    tx: &mut Tx,
    audience: &Audience,
    id: ItemId,
    fields: &Fields,
) -> Result<Option<Item>> {
    if !mirror::get_any(tx, audience, id).await?.is_some_and(|stored| stored.removed) {
        return Ok(None);
    }
    let item = mirror::replace(tx, audience, id, fields).await?;
    push(tx, audience, &item).await?;
    Ok(Some(item))
}

/// The id of each item that the chat has changed after `since`, and when it last did.
pub async fn changes_since(
    tx: &mut Tx,
    audience: &Audience,
    since: DateTime<Utc>,
) -> Result<Vec<(i64, DateTime<Utc>)>> {
    sqlx::query_as(
        "SELECT id, changed_here_at FROM items WHERE space_id = $1 AND changed_here_at > $2",
    )
    .bind(audience.space())
    .bind(since)
    .fetch_all(&mut **tx)
    .await
}

async fn push(tx: &mut Tx, audience: &Audience, item: &Item) -> Result<()> {
    sqlx::query("UPDATE items SET changed_here_at = $3 WHERE space_id = $1 AND id = $2")
        .bind(audience.space())
        .bind(item.id)
        .bind(tx.now())
        .execute(&mut **tx)
        .await?;
    tx.enqueue(&PushItem { space: audience.space(), kind: item.kind, id: item.id }).await
}
