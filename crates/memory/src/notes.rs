//! The assistant's notes to itself: what it has learned of working with this person, and what is unfinished.

use db::{Result, Tx};
use people::Audience;
use sanitize::Clean;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::messages::MessageId;

/// Of each kind; a new one pushes out the oldest.
pub const MAX_NOTES: i64 = 20;
const MAX_CHARS: usize = 300;

db::id!(NoteId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum NoteKind {
    Learning,
    Unfinished,
}

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Note {
    pub id: NoteId,
    pub kind: NoteKind,
    pub text: Clean,
}

/// `None` if the same note is there already.
pub async fn add(
    tx: &mut Tx,
    audience: &Audience,
    kind: NoteKind,
    text: &Clean,
    source: Option<MessageId>,
) -> Result<Option<Note>> {
    sqlx::query_as(
        "WITH added AS (INSERT INTO assistant_notes (space_id, kind, text, source_message, created_at)
                        SELECT $1, $2, $3, $4, $5
                        WHERE NOT EXISTS (SELECT FROM assistant_notes WHERE space_id = $1 AND lower(text) = lower($3))
                        RETURNING id, kind, text),
              pushed_out AS (DELETE FROM assistant_notes WHERE space_id = $1 AND EXISTS (SELECT FROM added) AND id IN (
                  SELECT id FROM assistant_notes WHERE space_id = $1 AND kind = $2 ORDER BY id DESC OFFSET $6 - 1))
         SELECT id, kind, text FROM added",
    )
    .bind(audience.history())
    .bind(kind)
    .bind(text.truncated(MAX_CHARS))
    .bind(source)
    .bind(tx.now())
    .bind(MAX_NOTES)
    .fetch_optional(&mut **tx)
    .await
}

pub async fn delete(tx: &mut Tx, audience: &Audience, id: NoteId) -> Result<Option<Note>> {
    sqlx::query_as(
        "DELETE FROM assistant_notes WHERE space_id = $1 AND id = $2 RETURNING id, kind, text",
    )
    .bind(audience.history())
    .bind(id)
    .fetch_optional(&mut **tx)
    .await
}

/// Newest first.
pub async fn list(tx: &mut Tx, audience: &Audience) -> Result<Vec<Note>> {
    sqlx::query_as(
        "SELECT id, kind, text FROM assistant_notes WHERE space_id = $1 ORDER BY id DESC",
    )
    .bind(audience.history())
    .fetch_all(&mut **tx)
    .await
}
