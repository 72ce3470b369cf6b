//! How far each background reader has got in a chat's log.

use db::{Result, Tx};
use people::Audience;

use crate::messages::MessageId;

#[derive(Clone, Copy)]
pub(crate) enum Mark {
    Extracted,
    Swept,
    Noted,
}

/// A statement about the mark's column, which `$statement` makes from the column's name.
macro_rules! for_mark {
    ($mark:expr, $statement:ident) => {
        match $mark {
            Mark::Extracted => $statement!("extracted_through"),
            Mark::Swept => $statement!("swept_through"),
            Mark::Noted => $statement!("noted_through"),
        }
    };
}

pub(crate) async fn read(tx: &mut Tx, audience: &Audience, mark: Mark) -> Result<MessageId> {
    macro_rules! select {
        ($column:literal) => {
            concat!("SELECT ", $column, " FROM memory_progress WHERE space_id = $1")
        };
    }
    let through = sqlx::query_scalar(for_mark!(mark, select))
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
    macro_rules! upsert {
        ($column:literal) => {
            concat!(
                "INSERT INTO memory_progress AS old (space_id, ",
                $column,
                ") VALUES ($1, $3)
                     ON CONFLICT (space_id) DO UPDATE SET ",
                $column,
                " = $3 WHERE old.",
                $column,
                " = $2"
            )
        };
    }
    let moved = sqlx::query(for_mark!(mark, upsert))
        .bind(audience.history())
        .bind(from)
        .bind(to)
        .execute(&mut **tx)
        .await?;
    Ok(moved.rows_affected() > 0)
}
