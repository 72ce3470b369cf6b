//! The entries of lists.

pub mod history;

use db::{Result, Tx};
use people::{Audience, SpaceId};
use sanitize::Clean;
use serde::{Deserialize, Serialize};

use crate::lists::{List, ListId};

/// On one list. On the shopping list, what is bought doesn't count.
pub const MAX_ENTRIES: usize = 500;
pub const MAX_NAME_CHARS: usize = 120;
/// On the shopping list. A named list keeps all that is ticked.
const MAX_BOUGHT_KEPT: i64 = 10;

db::id!(GoodId);

db::id! {
    /// A round of shopping ends when all is bought, and the next thing added begins another.
    RoundId
}

/// Stored for Undo, so the names never change.
#[derive(Clone, Debug, Serialize, Deserialize, sqlx::FromRow)]
pub struct Good {
    pub id: GoodId,
    /// It means nothing on a named list.
    #[serde(rename = "list")]
    pub round: RoundId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub named_list: Option<ListId>,
    pub name: Clean,
    /// Or, on a named list, ticked.
    pub is_bought: bool,
    pub author_id: Option<SpaceId>,
}

pub async fn on(tx: &mut Tx, list: &List) -> Result<Vec<Good>> {
    sqlx::query_as(concat!("SELECT ", good_columns!(), " FROM shopping_items WHERE space_id = $1 AND named_list IS NOT DISTINCT FROM $2 ORDER BY id"))
        .bind(list.space_id)
        .bind(list.id)
        .fetch_all(&mut **tx)
        .await
}

/// Of all the lists that the audience reads.
pub async fn all(tx: &mut Tx, audience: &Audience) -> Result<Vec<Good>> {
    sqlx::query_as(concat!("SELECT ", good_columns!(), " FROM shopping_items WHERE space_id = ANY ($1) AND (named_list IS NOT NULL OR space_id = $2) ORDER BY id"))
        .bind(audience.readable())
        .bind(List::shopping(audience).space_id)
        .fetch_all(&mut **tx)
        .await
}

/// The list that has the entry, if the audience reads it.
pub async fn list_of(tx: &mut Tx, audience: &Audience, id: GoodId) -> Result<Option<List>> {
    let found = sqlx::query_scalar(
        "SELECT named_list FROM shopping_items WHERE space_id = ANY ($1) AND id = $2",
    )
    .bind(audience.readable())
    .bind(id)
    .fetch_optional(&mut **tx)
    .await?;
    match found {
        Some(list) => crate::lists::get(tx, audience, list).await,
        None => Ok(None),
    }
}

/// False if the list has it already, unticked. A ticked entry of that name gives way to it.
pub async fn add(tx: &mut Tx, audience: &Audience, list: &List, name: &Clean) -> Result<bool> {
    let added = sqlx::query(
        "WITH open AS (SELECT list, name FROM shopping_items
                       WHERE space_id = $1 AND named_list IS NOT DISTINCT FROM $4 AND bought_at IS NULL),
              cleared AS (DELETE FROM shopping_items WHERE space_id = $1 AND named_list IS NOT DISTINCT FROM $4 AND bought_at IS NOT NULL
                            AND ($4::bigint IS NULL AND NOT EXISTS (TABLE open) OR lower(name) = lower($2)))
         INSERT INTO shopping_items (space_id, list, name, author_id, named_list)
         SELECT $1, coalesce((SELECT min(list) FROM open), nextval('shopping_lists')), $2, $3, $4
         WHERE NOT EXISTS (SELECT FROM open WHERE lower(name) = lower($2) OR $4::bigint IS NULL AND recall_words(name) = nullif(recall_words($2), '{}'))",
    )
    .bind(list.space_id)
    .bind(name.truncated(MAX_NAME_CHARS))
    .bind(audience.speaker_id())
    .bind(list.id)
    .execute(&mut **tx)
    .await?;
    Ok(added.rows_affected() > 0)
}

/// Puts a removed entry back as it was, in the current round. False if one of its name is there.
pub async fn restore(tx: &mut Tx, audience: &Audience, list: &List, good: &Good) -> Result<bool> {
    insert(tx, audience, list, good, Some(good.id)).await
}

/// Puts an entry of another list on this one too, as the speaker's.
pub async fn copy(tx: &mut Tx, audience: &Audience, list: &List, good: &Good) -> Result<bool> {
    insert(tx, audience, list, &Good { author_id: None, ..good.clone() }, None).await
}

async fn insert(
    tx: &mut Tx,
    audience: &Audience,
    list: &List,
    good: &Good,
    id: Option<GoodId>,
) -> Result<bool> {
    let inserted = sqlx::query(
        "WITH listed AS (SELECT list, name FROM shopping_items WHERE space_id = $1 AND named_list IS NOT DISTINCT FROM $8)
         INSERT INTO shopping_items (space_id, id, list, name, author_id, bought_at, named_list) OVERRIDING SYSTEM VALUE
         SELECT $1, coalesce($2, nextval(pg_get_serial_sequence('shopping_items', 'id'))), coalesce((SELECT min(list) FROM listed), $3), $4,
                coalesce((SELECT space_id FROM persons WHERE space_id = $5), $6), $7, $8
         WHERE NOT EXISTS (SELECT FROM listed WHERE lower(name) = lower($4))",
    )
    .bind(list.space_id)
    .bind(id)
    .bind(good.round)
    .bind(&good.name)
    .bind(good.author_id)
    .bind(audience.speaker_id())
    .bind(good.is_bought.then_some(tx.now()))
    .bind(list.id)
    .execute(&mut **tx)
    .await?;
    Ok(inserted.rows_affected() > 0)
}

/// It stays its author's.
pub async fn rename(tx: &mut Tx, list: &List, id: GoodId, name: &Clean) -> Result<()> {
    sqlx::query("UPDATE shopping_items SET name = $3 WHERE space_id = $1 AND id = $2")
        .bind(list.space_id)
        .bind(id)
        .bind(name.truncated(MAX_NAME_CHARS))
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// Those that were there and were not so already. Of earlier purchases only the latest are kept.
pub async fn tick(tx: &mut Tx, list: &List, ids: &[GoodId], is_bought: bool) -> Result<Vec<Good>> {
    let mut changed: Vec<Good> = sqlx::query_as(concat!(
        "WITH old AS (DELETE FROM shopping_items WHERE space_id = $1 AND id <> ALL ($2) AND $5 AND id IN (
             SELECT id FROM shopping_items WHERE space_id = $1 AND named_list IS NULL AND bought_at IS NOT NULL
             ORDER BY bought_at DESC, id DESC OFFSET $4))
         UPDATE shopping_items SET bought_at = $3
         WHERE space_id = $1 AND id = ANY ($2) AND (bought_at IS NULL) <> ($3::timestamptz IS NULL) RETURNING ", good_columns!()
    ))
    .bind(list.space_id)
    .bind(ids)
    .bind(is_bought.then_some(tx.now()))
    .bind(MAX_BOUGHT_KEPT)
    .bind(list.is_shopping())
    .fetch_all(&mut **tx)
    .await?;
    changed.sort_by_key(|good| ids.iter().position(|id| *id == good.id));
    Ok(changed)
}

pub async fn remove(tx: &mut Tx, list: &List, ids: &[GoodId]) -> Result<()> {
    sqlx::query("DELETE FROM shopping_items WHERE space_id = $1 AND id = ANY ($2)")
        .bind(list.space_id)
        .bind(ids)
        .execute(&mut **tx)
        .await?;
    Ok(())
}
