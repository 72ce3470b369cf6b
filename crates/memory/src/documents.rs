//! Ties what was read from photos and files to those files.
//!
//! The reading is a row of the chat's log, and so is searched, exported, forgotten and expired as
//! any message is. The tie goes with that row, and only its own history can follow it.

use db::{Result, Tx};
use people::Audience;
use sanitize::Clean;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use sqlx::types::Json;

use crate::messages::MessageId;

pub async fn add<F: Serialize + Sync>(
    tx: &mut Tx,
    audience: &Audience,
    reading: MessageId,
    files: &[F],
    tg_message_ids: &[i32],
) -> Result<()> {
    sqlx::query(
        "INSERT INTO documents (space_id, message_id, files, tg_message_ids) VALUES ($1, $2, $3, $4)",
    )
    .bind(audience.history())
    .bind(reading)
    .bind(Json(files))
    .bind(tg_message_ids)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// None once the reading is gone.
pub async fn files<F: DeserializeOwned>(
    tx: &mut Tx,
    audience: &Audience,
    reading: MessageId,
) -> Result<Vec<F>> {
    let files: Option<Value> =
        sqlx::query_scalar("SELECT files FROM documents WHERE space_id = $1 AND message_id = $2")
            .bind(audience.history())
            .bind(reading)
            .fetch_optional(&mut **tx)
            .await?;
    Ok(files.and_then(|files| serde_json::from_value(files).ok()).unwrap_or_default())
}

/// What was read from the file in this Telegram message, and from the rest of its album.
pub async fn text_of(
    tx: &mut Tx,
    audience: &Audience,
    tg_message_id: i32,
) -> Result<Option<Clean>> {
    sqlx::query_scalar(
        "SELECT text FROM chat_messages WHERE space_id = $1
           AND id = (SELECT max(message_id) FROM documents WHERE space_id = $1 AND $2 = ANY (tg_message_ids))",
    )
    .bind(audience.history())
    .bind(tg_message_id)
    .fetch_optional(&mut **tx)
    .await
}

/// Those of the `messages` that are readings.
pub async fn among(
    tx: &mut Tx,
    audience: &Audience,
    messages: &[MessageId],
) -> Result<Vec<MessageId>> {
    sqlx::query_scalar(
        "SELECT message_id FROM documents WHERE space_id = $1 AND message_id = ANY ($2)",
    )
    .bind(audience.history())
    .bind(messages)
    .fetch_all(&mut **tx)
    .await
}

/// Notes the events that came of a reading, and has the TTL spare it: they may be months away.
pub async fn note_events(
    tx: &mut Tx,
    audience: &Audience,
    reading: MessageId,
    events: &[i64],
) -> Result<()> {
    sqlx::query(
        "WITH spared AS (UPDATE chat_messages SET kept = true WHERE space_id = $1 AND id = $2)
         UPDATE documents SET events = events || $3::bigint[] WHERE space_id = $1 AND message_id = $2",
    )
    .bind(audience.history())
    .bind(reading)
    .bind(events)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// The reading that the event came of.
pub async fn of_event(tx: &mut Tx, audience: &Audience, event: i64) -> Result<Option<MessageId>> {
    sqlx::query_scalar(
        "SELECT max(message_id) FROM documents WHERE space_id = $1 AND $2 = ANY (events)",
    )
    .bind(audience.history())
    .bind(event)
    .fetch_one(&mut **tx)
    .await
}

/// For a group that has become a supergroup, where Telegram numbers messages afresh. Reaches its circles too.
pub async fn forget_telegram_ids(tx: &mut Tx, audience: &Audience) -> Result<()> {
    sqlx::query(
        "UPDATE documents SET tg_message_ids = '{}'
         WHERE space_id = ANY (ARRAY(SELECT space_id FROM chats WHERE home_id = $1) || $1)",
    )
    .bind(audience.space())
    .execute(&mut **tx)
    .await?;
    Ok(())
}
