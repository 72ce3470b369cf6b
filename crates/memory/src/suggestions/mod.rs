//! Preferences that the assistant noticed and offers to save.

mod evidence;
mod extractor;
mod heuristic;

use chrono::TimeDelta;
use db::{Result, Tx, queue::Job};
pub use extractor::Extraction;
pub use heuristic::may_state_preference;
use people::{Audience, SpaceId};
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use crate::{
    messages::MessageId,
    preferences::{self, Entry},
};

db::id!(SuggestionId);

/// Looks for preferences in one logged message, or in the nightly pass in a run of them.
#[derive(Serialize, Deserialize)]
pub struct Extract {
    pub space: SpaceId,
    pub message: MessageId,
    /// The run starts after this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<MessageId>,
}

impl Job for Extract {
    const KIND: &'static str = "extract_preferences";

    fn key(&self) -> String {
        self.after.map_or(self.message.to_string(), |after| format!("{after}-{}", self.message))
    }
}

/// Stores the candidate, unless it is already saved, declined or on offer.
pub async fn offer(
    tx: &mut Tx,
    audience: &Audience,
    entry: &Entry,
    source: MessageId,
) -> Result<Option<SuggestionId>> {
    let saved = preferences::find(tx, audience, &entry.key, Some(entry.scope)).await?;
    if saved.is_some_and(|saved| saved.entry.value_hash() == entry.value_hash()) {
        return Ok(None);
    }
    // One that was accepted and has since been changed or removed may be offered afresh.
    sqlx::query_scalar(
        "INSERT INTO memory_suggestions AS old (space_id, candidate, candidate_hash, pref_key, status, source_message_id, created_at)
         VALUES ($1, $2, $3, $4, 'pending', $5, $6)
         ON CONFLICT (space_id, candidate_hash) DO UPDATE
             SET id = DEFAULT, candidate = $2, status = 'pending', source_message_id = $5, created_at = $6
             WHERE old.status = 'accepted'
         RETURNING id",
    )
    .bind(audience.space())
    .bind(Json(entry))
    .bind(entry.value_hash())
    .bind(&entry.key)
    .bind(source)
    .bind(tx.now())
    .fetch_optional(&mut **tx)
    .await
}

/// Closes the offer and returns what was offered, or `None` if it was already closed.
pub async fn decide(
    tx: &mut Tx,
    audience: &Audience,
    id: SuggestionId,
    accepted: bool,
) -> Result<Option<Entry>> {
    let offered: Option<Json<Entry>> = sqlx::query_scalar(
        "UPDATE memory_suggestions new SET status = $3, candidate = NULL FROM memory_suggestions old
         WHERE new.space_id = $1 AND new.id = $2 AND new.status = 'pending' AND old.id = new.id
         RETURNING old.candidate",
    )
    .bind(audience.space())
    .bind(id)
    .bind(if accepted { "accepted" } else { "rejected" })
    .fetch_optional(&mut **tx)
    .await?;
    Ok(offered.map(|Json(entry)| entry))
}

/// Unanswered offers go with the messages that they came from. A refusal is kept, as a hash.
pub async fn delete_expired(tx: &mut Tx, ttl: TimeDelta) -> Result<()> {
    sqlx::query("DELETE FROM memory_suggestions WHERE status <> 'rejected' AND created_at < $1")
        .bind(tx.now() - ttl)
        .execute(&mut **tx)
        .await?;
    Ok(())
}
