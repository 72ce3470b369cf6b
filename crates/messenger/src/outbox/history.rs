//! Looks up what the bot has said: what each message was about, and how it was delivered.

use chrono::{DateTime, Utc};
use db::{Result, Tx};
use people::{Audience, SpaceId};
use sqlx::types::Json;

use super::Attempt;
use crate::Transport;

const MAX_TOPICS_RECALLED: i64 = 12;

/// What the bot's Telegram message with this id was about, or else its answer to the user's message with it.
pub async fn topics_of(tx: &mut Tx, audience: &Audience, message_id: i32) -> Result<Vec<String>> {
    let about = sqlx::query_scalar(
        "SELECT about FROM outbox
         WHERE space_id = $1 AND about <> '{}' AND transport = 'telegram' AND $2 IN (message_id, answers)
         ORDER BY id DESC LIMIT 1",
    )
    .bind(audience.space())
    .bind(message_id)
    .fetch_optional(&mut **tx)
    .await?;
    Ok(about.unwrap_or_default())
}

/// What each answer to the user's message with this id was about, latest first.
pub async fn topics_answering(
    tx: &mut Tx,
    audience: &Audience,
    message_id: i32,
) -> Result<Vec<Vec<String>>> {
    sqlx::query_scalar(
        "SELECT about FROM outbox WHERE space_id = $1 AND about <> '{}' AND transport = 'telegram' AND answers = $2
         ORDER BY id DESC",
    )
    .bind(audience.space())
    .bind(message_id)
    .fetch_all(&mut **tx)
    .await
}

/// What the bot's last messages after `since` were about and when each was said, latest first.
/// A due reminder that has failed to go out is left out.
pub async fn last_topics(
    tx: &mut Tx,
    audience: &Audience,
    since: DateTime<Utc>,
) -> Result<Vec<(Vec<String>, DateTime<Utc>)>> {
    sqlx::query_as(
        "SELECT about, not_before FROM outbox
         WHERE space_id = $1 AND about <> '{}' AND not_before BETWEEN $2 AND $3
             AND NOT (urgent AND part IS NOT NULL AND attempts <> '[]')
         ORDER BY id DESC LIMIT $4",
    )
    .bind(audience.space())
    .bind(since)
    .bind(tx.now())
    .bind(MAX_TOPICS_RECALLED)
    .fetch_all(&mut **tx)
    .await
}

/// One of the bot's messages, as it last stood.
#[derive(Default, sqlx::FromRow)]
pub struct Shown {
    /// In a group, the person whom it answers.
    pub addressee: Option<SpaceId>,
    pub buttons: Vec<String>,
}

/// `None` once its record has expired.
pub async fn shown(tx: &mut Tx, audience: &Audience, message_id: i32) -> Result<Option<Shown>> {
    sqlx::query_as("SELECT addressee, buttons FROM outbox WHERE space_id = $1 AND message_id = $2 ORDER BY id DESC LIMIT 1")
        .bind(audience.space())
        .bind(message_id)
        .fetch_optional(&mut **tx)
        .await
}

/// Whether a message about `topic` has been delivered.
pub async fn has_shown(tx: &mut Tx, audience: &Audience, topic: &str) -> Result<bool> {
    Ok(last_shown(tx, audience, topic).await?.is_some())
}

/// The id of the last delivered message that was about `topic` before all else.
pub async fn last_shown(tx: &mut Tx, audience: &Audience, topic: &str) -> Result<Option<i32>> {
    last_about(tx, audience.space(), Transport::to(audience), topic).await
}

pub(super) async fn last_about(
    tx: &mut Tx,
    space: SpaceId,
    transport: Transport,
    topic: &str,
) -> Result<Option<i32>> {
    sqlx::query_scalar(
        "SELECT message_id FROM outbox
         WHERE space_id = $1 AND about <> '{}' AND transport = $2 AND about[1] = $3 AND message_id IS NOT NULL ORDER BY id DESC LIMIT 1",
    )
    .bind(space)
    .bind(transport)
    .bind(topic)
    .fetch_optional(&mut **tx)
    .await
}

/// Each attempt to deliver a message that nobody asked for and that was about `topic`, oldest first.
pub async fn attempts(tx: &mut Tx, audience: &Audience, topic: &str) -> Result<Vec<Attempt>> {
    let lists: Vec<Json<Vec<Attempt>>> = sqlx::query_scalar(
        "SELECT attempts FROM outbox WHERE space_id = $1 AND about <> '{}' AND urgent AND $2 = ANY (about) ORDER BY id",
    )
    .bind(audience.space())
    .bind(topic)
    .fetch_all(&mut **tx)
    .await?;
    Ok(lists.into_iter().flat_map(|Json(attempts)| attempts).collect())
}
