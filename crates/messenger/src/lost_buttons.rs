//! Buttons that were sent for other data than the database now holds, whose ids mean nothing here.

use chrono::{DateTime, Utc};
use db::{Result, Tx};
use people::Audience;
use serde::{Deserialize, Serialize};

/// Telegram's dates on the message that a button is under.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct MessageDates {
    pub(crate) sent_at: DateTime<Utc>,
    pub(crate) edited_at: Option<DateTime<Utc>>,
}

/// Whether the button is from before this database began, or from between a backup and its restore.
///
/// The outbox's record of a button vouches for it. Records expire, so without one the dates decide.
/// The lost time is taken to begin an hour early, in case our clock was ahead of Telegram's.
pub async fn is_lost(
    tx: &mut Tx,
    audience: &Audience,
    message_id: i32,
    data: &str,
    dates: MessageDates,
) -> Result<bool> {
    sqlx::query_scalar(
        "WITH shown AS (SELECT buttons FROM outbox WHERE space_id = $1 AND message_id = $2 AND transport = 'telegram')
         SELECT CASE WHEN EXISTS (SELECT FROM shown WHERE $3 = ANY (buttons)) THEN false
                     ELSE NOT EXISTS (SELECT FROM persons WHERE created_at <= $4)
                          OR EXISTS (SELECT FROM restores WHERE $4 < restored_at
                                     AND (coalesce($5, $4) >= backup_made_at - interval '1 hour' OR EXISTS (TABLE shown))) END",
    )
    .bind(audience.space())
    .bind(message_id)
    .bind(data)
    .bind(dates.sent_at)
    .bind(dates.edited_at)
    .fetch_one(&mut **tx)
    .await
}
