//! The time between a backup and its restore, whose ids live on in chats, in Notion and in programs.

use chrono::{DateTime, Utc};
use sqlx::PgConnection;

use super::catalog::{self, Sequence};
use crate::Result;

/// Every sequence skips so many ids, and one more for each minute of the lost time.
const SKIPPED_IDS: i64 = 1000;

/// Moves each sequence past the ids that were given out since the backup, and notes the lost time,
/// by which buttons from it are refused. `replaced` are the sequences from before the restore, if any survived.
pub(super) async fn step_over(
    connection: &mut PgConnection,
    replaced: &[Sequence],
    made_at: DateTime<Utc>,
    now: DateTime<Utc>,
) -> Result<()> {
    let skipped = SKIPPED_IDS + (now - made_at).num_minutes().max(0);
    for restored in catalog::sequences(connection).await? {
        let namesakes = replaced.iter().filter(|old| old.name == restored.name);
        let highest = namesakes.map(|old| old.last_value).fold(restored.last_value, i64::max);
        sqlx::query("SELECT setval(seqrelid, least($2, seqmax)) FROM pg_sequence WHERE seqrelid = to_regclass($1)")
            .bind(catalog::qualified(&restored.name))
            .bind(highest.saturating_add(skipped))
            .execute(&mut *connection)
            .await?;
    }
    sqlx::query("INSERT INTO restores (backup_made_at, restored_at) VALUES ($1, $2)")
        .bind(made_at)
        .bind(now)
        .execute(connection)
        .await?;
    Ok(())
}
