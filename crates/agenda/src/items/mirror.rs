//! Writes that queue no push, for changes that come from Notion.

use db::{Result, Tx};
use people::Audience;
use sqlx::{Postgres, postgres::PgArguments, query::QueryAs, types::Json};

use super::{Due, Fields, FollowItem, Item, ItemId, Kind};
use crate::{Alarm, daily, work_context};

type Write<'a> = QueryAs<'a, Postgres, Item, PgArguments>;

/// An item or its tombstone.
#[derive(sqlx::FromRow)]
pub struct Stored {
    #[sqlx(flatten)]
    pub item: Item,
    pub removed: bool,
}

pub async fn get_any(tx: &mut Tx, audience: &Audience, id: ItemId) -> Result<Option<Stored>> {
    sqlx::query_as(concat!(
        "SELECT ",
        item_columns!(),
        ", removed FROM items WHERE space_id = $1 AND id = $2"
    ))
    .bind(audience.space())
    .bind(id)
    .fetch_optional(&mut **tx)
    .await
}

/// The items of this kind that may go to Notion.
pub async fn shared_ids(tx: &mut Tx, audience: &Audience, kind: Kind) -> Result<Vec<ItemId>> {
    sqlx::query_scalar(
        "SELECT id FROM items WHERE space_id = $1 AND kind = $2 AND NOT removed AND NOT secret ORDER BY id",
    )
    .bind(audience.space())
    .bind(kind)
    .fetch_all(&mut **tx)
    .await
}

pub async fn insert(tx: &mut Tx, audience: &Audience, kind: Kind, fields: &Fields) -> Result<Item> {
    let insert = sqlx::query_as(concat!(
        "INSERT INTO items (kind, space_id, title, stage, priority, tags, due_on, due_at, details, secret, updated_at, noticed_until, number)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $11, (SELECT coalesce(max(number), 0) + 1 FROM items WHERE space_id = $2))
         RETURNING ", item_columns!()
    ));
    work_context::invalidate(tx, audience).await?;
    write(tx, audience, insert.bind(kind), fields).await
}

/// Brings a removed item back, too.
pub async fn replace(
    tx: &mut Tx,
    audience: &Audience,
    id: ItemId,
    fields: &Fields,
) -> Result<Item> {
    let update = sqlx::query_as(concat!(
        "UPDATE items SET title = $3, stage = $4, priority = $5, tags = $6, due_on = $7, due_at = $8, details = $9,
             secret = $10, let_out = let_out OR secret AND NOT $10, updated_at = $11, removed = false,
             noticed_until = CASE WHEN due_at = $8 AND stage IN ('open', 'started') THEN noticed_until ELSE $11 END
         WHERE id = $1 AND space_id = $2 RETURNING ", item_columns!()
    ));
    work_context::invalidate(tx, audience).await?;
    write(tx, audience, update.bind(id), fields).await
}

/// Call before an edit from Notion is written, so that what follows from it is done too.
pub async fn follow_edit(tx: &mut Tx, audience: &Audience, id: ItemId) -> Result<()> {
    match super::get(tx, audience, id)
        .await?
        .filter(|old| old.repeat.is_some() || old.shared().is_some())
    {
        Some(old) => {
            let was_finished = old.fields.stage.is_finished();
            tx.enqueue(&FollowItem { space: audience.space(), id, was_finished }).await
        }
        None => Ok(()),
    }
}

/// Makes the item secret, unless its person has let it out before. Returns whether it is.
pub async fn keep_secret(tx: &mut Tx, audience: &Audience, id: ItemId) -> Result<bool> {
    let kept = sqlx::query(
        "UPDATE items SET secret = true WHERE space_id = $1 AND id = $2 AND NOT let_out",
    )
    .bind(audience.space())
    .bind(id)
    .execute(&mut **tx)
    .await?;
    Ok(kept.rows_affected() > 0)
}

/// Leaves a tombstone.
pub async fn erase(tx: &mut Tx, audience: &Audience, id: ItemId) -> Result<()> {
    sqlx::query(
        "UPDATE items SET removed = true, title = '', tags = '{}', details = '{}', due_on = NULL, due_at = NULL, updated_at = $3
         WHERE space_id = $1 AND id = $2",
    )
    .bind(audience.space())
    .bind(id)
    .bind(tx.now())
    .execute(&mut **tx)
    .await?;
    work_context::invalidate(tx, audience).await
}

async fn write(
    tx: &mut Tx,
    audience: &Audience,
    statement: Write<'_>,
    fields: &Fields,
) -> Result<Item> {
    let (due_on, due_at) = match fields.due {
        Some(Due::On(date)) => (Some(date), None),
        Some(Due::At(instant)) => (None, Some(instant)),
        None => (None, None),
    };
    let item = statement
        .bind(audience.space())
        .bind(&fields.title)
        .bind(fields.stage)
        .bind(fields.priority)
        .bind(&fields.tags)
        .bind(due_on)
        .bind(due_at)
        .bind(Json(&fields.details))
        .bind(fields.secret)
        .bind(tx.now())
        .fetch_one(&mut **tx)
        .await?;
    let is_announced = matches!(item.kind, Kind::Task | Kind::Post) && !fields.stage.is_finished();
    // With no time of its own, it needs only the daily notices.
    if is_announced
        && (matches!(fields.due, Some(Due::At(_))) || !daily::is_planned(tx, audience).await?)
    {
        tx.enqueue(&Alarm(audience.space())).await?;
    }
    Ok(item)
}
