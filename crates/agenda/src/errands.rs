//! Reminders that one member of a family sets for others. Each has a copy of their own, in their
//! chat, whose origin says which errand it is.

use chrono::{DateTime, Utc};
use db::{Result, Tx};
use people::{Audience, SpaceId};
use sanitize::Clean;
use serde::{Deserialize, Serialize};

use crate::{occurrences::Occurrence, reminders::Reminder};

db::id!(ErrandId);

/// Stored under `errand` in a reminder's origin, so the names never change.
#[derive(Clone, Serialize, Deserialize)]
pub struct Errand {
    pub id: ErrandId,
    pub asker: SpaceId,
    pub asker_name: Clean,
    /// For the whole family, where the first Done clears it for all.
    pub for_all: bool,
}

pub async fn new_id(tx: &mut Tx) -> Result<ErrandId> {
    sqlx::query_scalar("SELECT nextval('errands')").fetch_one(&mut **tx).await
}

/// The chat's copy.
pub async fn copy(tx: &mut Tx, audience: &Audience, id: ErrandId) -> Result<Option<Reminder>> {
    sqlx::query_as(
        "SELECT * FROM reminders WHERE space_id = $1 AND origin #> '{errand,id}' = to_jsonb($2)",
    )
    .bind(audience.space())
    .bind(id)
    .fetch_optional(&mut **tx)
    .await
}

/// The chat's copies that `asker` set and that are still to come.
pub async fn asked_by(tx: &mut Tx, audience: &Audience, asker: SpaceId) -> Result<Vec<Reminder>> {
    sqlx::query_as(
        "SELECT * FROM reminders WHERE space_id = $1 AND next_at IS NOT NULL AND origin #> '{errand,asker}' = to_jsonb($2) ORDER BY next_at",
    )
    .bind(audience.space())
    .bind(asker)
    .fetch_all(&mut **tx)
    .await
}

/// The copy's occurrence that was due then, if it has come.
pub async fn occurrence(
    tx: &mut Tx,
    audience: &Audience,
    copy: &Reminder,
    due_at: DateTime<Utc>,
) -> Result<Option<Occurrence>> {
    sqlx::query_as("SELECT * FROM occurrences WHERE space_id = $1 AND reminder_id = $2 AND due_at = $3 ORDER BY id DESC LIMIT 1")
        .bind(audience.space())
        .bind(copy.id)
        .bind(due_at)
        .fetch_optional(&mut **tx)
        .await
}
