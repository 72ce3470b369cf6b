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
