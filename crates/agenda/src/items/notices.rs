//! Which timed tasks and posts have notices still to come.

use chrono::{DateTime, Utc};
use db::{Result, Tx};
use people::Audience;

use super::{Item, ItemId};

#[derive(sqlx::FromRow)]
pub struct Timed {
    #[sqlx(flatten)]
    pub item: Item,
    pub due_at: DateTime<Utc>,
    /// Notices up to this time are settled.
    pub noticed_until: DateTime<Utc>,
}

/// Those due by `horizon`, and the first one after it.
pub async fn unsettled(
    tx: &mut Tx,
    audience: &Audience,
    horizon: DateTime<Utc>,
) -> Result<Vec<Timed>> {
    sqlx::query_as(concat!(
        "WITH timed AS NOT MATERIALIZED (
             SELECT ", item_columns!(), ", noticed_until, chore_id FROM items
             WHERE space_id = $1 AND due_at > noticed_until AND kind IN ('task', 'post') AND stage IN ('open', 'started'))
         (SELECT ", item_columns!(), ", noticed_until FROM timed WHERE due_at <= $2)
         UNION ALL (SELECT ", item_columns!(), ", noticed_until FROM timed WHERE due_at > $2 ORDER BY due_at LIMIT 1)
         ORDER BY due_at, id"
    ))
    .bind(audience.space())
    .bind(horizon)
    .fetch_all(&mut **tx)
    .await
}

/// Settles the item's notices up to now.
pub async fn settle(tx: &mut Tx, audience: &Audience, id: ItemId) -> Result<()> {
    sqlx::query("UPDATE items SET noticed_until = $3 WHERE space_id = $1 AND id = $2")
        .bind(audience.space())
        .bind(id)
        .bind(tx.now())
        .execute(&mut **tx)
        .await?;
    Ok(())
}
