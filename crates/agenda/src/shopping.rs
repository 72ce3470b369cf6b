//! The family's shopping list; in a group that is not the family's alone, the group's.

pub mod history;

use db::{Result, Tx};
use people::{Audience, SpaceId, Whose};
use sanitize::Clean;
use serde::{Deserialize, Serialize};

/// Each is a button, and Telegram allows 100.
pub const MAX_TO_BUY: usize = 80;
pub const MAX_NAME_CHARS: usize = 80;
const MAX_BOUGHT_KEPT: i64 = 10;

db::id!(GoodId);
db::id! {
    /// A list ends when all on it is bought, and the next thing added begins another.
    ListId
}

#[derive(Clone, Debug, Serialize, Deserialize, sqlx::FromRow)]
pub struct Good {
    pub id: GoodId,
    pub list: ListId,
    pub name: Clean,
    pub is_bought: bool,
    pub author_id: Option<SpaceId>,
}

pub async fn list(tx: &mut Tx, audience: &Audience) -> Result<Vec<Good>> {
    sqlx::query_as("SELECT id, list, name, author_id, bought_at IS NOT NULL AS is_bought FROM shopping_items WHERE space_id = $1 ORDER BY id")
        .bind(audience.space_of(Whose::Family))
        .fetch_all(&mut **tx)
        .await
}

/// False if the list has it already, still to be bought.
pub async fn add(tx: &mut Tx, audience: &Audience, name: &Clean) -> Result<bool> {
    let added = sqlx::query(
        "WITH open AS (SELECT list, name FROM shopping_items WHERE space_id = $1 AND bought_at IS NULL),
              cleared AS (DELETE FROM shopping_items WHERE space_id = $1 AND bought_at IS NOT NULL
                          AND (NOT EXISTS (TABLE open) OR lower(name) = lower($2)))
         INSERT INTO shopping_items (space_id, list, name, author_id)
         SELECT $1, coalesce((SELECT min(list) FROM open), nextval('shopping_lists')), $2, $3
         WHERE NOT EXISTS (SELECT FROM open WHERE lower(name) = lower($2) OR recall_words(name) = nullif(recall_words($2), '{}'))",
    )
    .bind(audience.space_of(Whose::Family))
    .bind(name.truncated(MAX_NAME_CHARS))
    .bind(audience.speaker_id())
    .execute(&mut **tx)
    .await?;
    Ok(added.rows_affected() > 0)
}

/// Puts a removed thing back as it was, on the current list. False if one of its name is there.
pub async fn restore(tx: &mut Tx, audience: &Audience, good: &Good) -> Result<bool> {
    let restored = sqlx::query(
        "INSERT INTO shopping_items (space_id, id, list, name, author_id, bought_at) OVERRIDING SYSTEM VALUE
         SELECT $1, $2, coalesce((SELECT min(list) FROM shopping_items WHERE space_id = $1), $3), $4,
                coalesce((SELECT space_id FROM persons WHERE space_id = $5), $6), $7
         WHERE NOT EXISTS (SELECT FROM shopping_items WHERE space_id = $1 AND lower(name) = lower($4))",
    )
    .bind(audience.space_of(Whose::Family))
    .bind(good.id)
    .bind(good.list)
    .bind(&good.name)
    .bind(good.author_id)
    .bind(audience.speaker_id())
    .bind(good.is_bought.then_some(tx.now()))
    .execute(&mut **tx)
    .await?;
    Ok(restored.rows_affected() > 0)
}

/// Its name, unless it is gone or was so already.
pub async fn tick(
    tx: &mut Tx,
    audience: &Audience,
    id: GoodId,
    is_bought: bool,
) -> Result<Option<Clean>> {
    sqlx::query_scalar(
        "WITH old AS (DELETE FROM shopping_items WHERE space_id = $1 AND id <> $2 AND id IN (
             SELECT id FROM shopping_items WHERE space_id = $1 AND bought_at IS NOT NULL ORDER BY bought_at DESC, id DESC OFFSET $4))
         UPDATE shopping_items SET bought_at = $3 WHERE space_id = $1 AND id = $2 AND (bought_at IS NULL) <> ($3::timestamptz IS NULL) RETURNING name",
    )
    .bind(audience.space_of(Whose::Family))
    .bind(id)
    .bind(is_bought.then_some(tx.now()))
    .bind(MAX_BOUGHT_KEPT)
    .fetch_optional(&mut **tx)
    .await
}

pub async fn remove(tx: &mut Tx, audience: &Audience, id: GoodId) -> Result<Option<Clean>> {
    sqlx::query_scalar("DELETE FROM shopping_items WHERE space_id = $1 AND id = $2 RETURNING name")
        .bind(audience.space_of(Whose::Family))
        .bind(id)
        .fetch_optional(&mut **tx)
        .await
}
