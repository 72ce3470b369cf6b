//! When a shared or repeating task was done, and by whom.

use chrono::{DateTime, Utc};
use db::{Result, Tx};
use people::{Audience, SpaceId};
use sanitize::Clean;

use super::ItemId;

/// Of each task, the latest so many.
const MAX_KEPT: i64 = 60;

#[derive(sqlx::FromRow)]
pub struct Completion {
    pub done_at: DateTime<Utc>,
    /// `None` once they have been erased.
    pub name: Option<Clean>,
}

pub async fn add(
    tx: &mut Tx,
    audience: &Audience,
    item: ItemId,
    by: Option<SpaceId>,
) -> Result<()> {
    sqlx::query(
        "WITH old AS (DELETE FROM completions WHERE space_id = $1 AND item_id = $2 AND done_at IN (
             SELECT done_at FROM completions WHERE space_id = $1 AND item_id = $2 ORDER BY done_at DESC OFFSET $5))
         INSERT INTO completions (space_id, item_id, done_at, done_by) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
    )
    .bind(audience.space())
    .bind(item)
    .bind(tx.now())
    .bind(by)
    .bind(MAX_KEPT - 1)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

pub async fn remove_last(tx: &mut Tx, audience: &Audience, item: ItemId) -> Result<()> {
    sqlx::query(
        "DELETE FROM completions WHERE space_id = $1 AND item_id = $2
           AND done_at = (SELECT max(done_at) FROM completions WHERE space_id = $1 AND item_id = $2)",
    )
    .bind(audience.space())
    .bind(item)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// Latest first.
pub async fn latest(
    tx: &mut Tx,
    audience: &Audience,
    item: ItemId,
    count: u32,
) -> Result<Vec<Completion>> {
    sqlx::query_as(
        "SELECT done_at, (SELECT name FROM persons WHERE space_id = done_by) FROM completions
         WHERE space_id = $1 AND item_id = $2 ORDER BY done_at DESC LIMIT $3",
    )
    .bind(audience.space())
    .bind(item)
    .bind(i64::from(count))
    .fetch_all(&mut **tx)
    .await
}
