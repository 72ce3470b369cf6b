//! How far each background reader has got in a chat's log.

use db::{Result, Tx};
use people::Audience;
use sqlx::AssertSqlSafe;

use crate::messages::MessageId;

#[derive(Clone, Copy)]
pub(crate) enum Mark {
    Extracted,
    Swept,
    Noted,
}

impl Mark {
    fn column(self) -> &'static str {
        match self {
            Self::Extracted => "extracted_through",
            Self::Swept => "swept_through",
            Self::Noted => "noted_through",
        }
    }
}

pub(crate) async fn read(tx: &mut Tx, audience: &Audience, mark: Mark) -> Result<MessageId> {
    let sql = format!("SELECT {} FROM memory_progress WHERE space_id = $1", mark.column());
    let through = sqlx::query_scalar(AssertSqlSafe(sql))
        .bind(audience.history())
        .fetch_optional(&mut **tx)
        .await?;
    Ok(through.unwrap_or(MessageId(0)))
}

/// False if the mark no longer stands at `from`.
pub(crate) async fn advance(
    tx: &mut Tx,
    audience: &Audience,
    mark: Mark,
    from: MessageId,
    to: MessageId,
) -> Result<bool> {
    let sql = format!(
        "INSERT INTO memory_progress AS old (space_id, {0}) VALUES ($1, $3)
         ON CONFLICT (space_id) DO UPDATE SET {0} = $3 WHERE old.{0} = $2",
        mark.column()
    );
    let moved = sqlx::query(AssertSqlSafe(sql))
        .bind(audience.history())
        .bind(from)
        .bind(to)
        .execute(&mut **tx)
        .await?;
    Ok(moved.rows_affected() > 0)
}

/// Counts the whole log as read, live messages too.
pub async fn pass_over_history(tx: &mut Tx, audience: &Audience) -> Result<()> {
    sqlx::query(
        "WITH last AS (SELECT coalesce(max(id), 0) AS id FROM chat_messages WHERE space_id = $1),
              summary AS (INSERT INTO chat_summaries (space_id, last_message_id) SELECT $1, id FROM last
                          ON CONFLICT (space_id) DO UPDATE SET last_message_id = excluded.last_message_id, waiting_since = NULL)
         INSERT INTO memory_progress (space_id, extracted_through, swept_through, noted_through) SELECT $1, id, id, id FROM last
         ON CONFLICT (space_id) DO UPDATE SET extracted_through = excluded.extracted_through,
             swept_through = excluded.swept_through, noted_through = excluded.noted_through",
    )
    .bind(audience.history())
    .execute(&mut **tx)
    .await?;
    Ok(())
}
