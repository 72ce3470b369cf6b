//! The goods that have been on a family's list, and so are no secret from its members.

use chrono::{DateTime, Utc};
use db::{Result, Tx};
use people::{Audience, SpaceId, families};
use sanitize::Clean;

/// The latest so many names are kept.
const MAX_KEPT: i64 = 500;

async fn members(tx: &mut Tx, audience: &Audience) -> Result<Vec<SpaceId>> {
    Ok(families::members(tx, audience).await?.iter().map(|member| member.id).collect())
}

/// Those that every present member has been able to see there.
pub async fn names(tx: &mut Tx, audience: &Audience) -> Result<Vec<Clean>> {
    let members = members(tx, audience).await?;
    sqlx::query_scalar(
        "SELECT name FROM shopping_history WHERE space_id = $1 AND seen_by @> $2
         UNION ALL SELECT name FROM shopping_items WHERE space_id = $1 AND named_list IS NULL",
    )
    .bind(audience.family())
    .bind(members)
    .fetch_all(&mut **tx)
    .await
}

/// Notes what has just been put on the list. Someone who is alone has shown it to nobody.
pub async fn note(tx: &mut Tx, audience: &Audience, name: &Clean) -> Result<()> {
    let members = members(tx, audience).await?;
    if members.len() < 2 {
        return Ok(());
    }
    sqlx::query(
        "WITH old AS (DELETE FROM shopping_history WHERE space_id = $1 AND name <> lower($2) AND name IN (
             SELECT name FROM shopping_history WHERE space_id = $1 ORDER BY added_at DESC OFFSET $6))
         INSERT INTO shopping_history (space_id, name, seen_by, author_id, added_at) VALUES ($1, lower($2), $3, $4, $5)
         ON CONFLICT (space_id, name) DO UPDATE SET seen_by = $3, added_at = $5",
    )
    .bind(audience.family())
    .bind(name)
    .bind(members)
    .bind(audience.speaker_id())
    .bind(tx.now())
    .bind(MAX_KEPT - 1)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// Drops the name if it was last added after `since`.
pub async fn take_back(
    tx: &mut Tx,
    audience: &Audience,
    name: &Clean,
    since: DateTime<Utc>,
) -> Result<()> {
    sqlx::query(
        "DELETE FROM shopping_history WHERE space_id = $1 AND name = lower($2) AND added_at > $3",
    )
    .bind(audience.family())
    .bind(name)
    .bind(since)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// `stems` are as SQL's `mentions` takes them.
pub async fn forget(tx: &mut Tx, audience: &Audience, stems: &[String]) -> Result<()> {
    sqlx::query("DELETE FROM shopping_history WHERE space_id = $1 AND mentions(name, $2)")
        .bind(audience.family())
        .bind(stems)
        .execute(&mut **tx)
        .await?;
    Ok(())
}
