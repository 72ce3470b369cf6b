//! Reminders that one member of a family sets for others. Each has a copy of their own, in their
//! chat. The errand's row is deleted with its last copy, or with its asker.

use chrono::{DateTime, Utc};
use db::{Result, Tx};
use people::{Audience, SpaceId};
use sanitize::Clean;

pub use crate::reminders::errand::{Errand, ErrandId};
use crate::{occurrences::Occurrence, reminders::Reminder};

pub async fn new_id(tx: &mut Tx) -> Result<ErrandId> {
    sqlx::query_scalar("SELECT nextval('errands')").fetch_one(&mut **tx).await
}

/// Changes the words that the errand was asked in. The subjects of its copies stay as they are.
pub async fn reword(tx: &mut Tx, id: ErrandId, words: &Clean) -> Result<()> {
    sqlx::query("UPDATE family_errands SET words = $2 WHERE id = $1")
        .bind(id)
        .bind(words)
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// The chat's copy.
pub async fn copy(tx: &mut Tx, audience: &Audience, id: ErrandId) -> Result<Option<Reminder>> {
    sqlx::query_as(concat!(
        "SELECT ",
        reminder_columns!(),
        " FROM reminders WHERE space_id = $1 AND errand_id = $2"
    ))
    .bind(audience.space())
    .bind(id)
    .fetch_optional(&mut **tx)
    .await
}

/// The chat's copies that `asker` set and that are still to come.
pub async fn asked_by(tx: &mut Tx, audience: &Audience, asker: SpaceId) -> Result<Vec<Reminder>> {
    sqlx::query_as(concat!(
        "SELECT ",
        reminder_columns!(),
        " FROM reminders WHERE space_id = $1 AND next_at IS NOT NULL
           AND errand_id IN (SELECT id FROM family_errands WHERE asker_id = $2) ORDER BY next_at"
    ))
    .bind(audience.space())
    .bind(asker)
    .fetch_all(&mut **tx)
    .await
}

/// The chat's errands that `asker` set and that are still to come or came after `since`, latest first.
pub async fn asked_since(
    tx: &mut Tx,
    audience: &Audience,
    asker: SpaceId,
    since: DateTime<Utc>,
) -> Result<Vec<ErrandId>> {
    sqlx::query_scalar(
        "SELECT errand_id FROM reminders WHERE space_id = $1
           AND errand_id IN (SELECT id FROM family_errands WHERE asker_id = $2)
           AND (next_at IS NOT NULL OR EXISTS (
               SELECT FROM occurrences WHERE space_id = $1 AND reminder_id = reminders.id AND due_at > $3))
         ORDER BY id DESC",
    )
    .bind(audience.space())
    .bind(asker)
    .bind(since)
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
    sqlx::query_as(concat!("SELECT ", occurrence_columns!(), " FROM occurrences WHERE space_id = $1 AND reminder_id = $2 AND due_at = $3 ORDER BY id DESC LIMIT 1"))
        .bind(audience.space())
        .bind(copy.id)
        .bind(due_at)
        .fetch_optional(&mut **tx)
        .await
}
