//! Messages that come many at a time, from another assistant or from an import.

use std::collections::HashSet;

use chrono::{DateTime, Utc};
use db::{Result, Tx};
use people::Audience;
use sanitize::Clean;
use sha2::{Digest, Sha256};

use super::{MessageId, Role, is_command};
use crate::{preferences::ChatSettings, recall};

const HASH_BYTES: usize = 16;

/// The id that a message has where it came from. Ids are told apart by a hash, since two that look
/// like secrets are masked alike.
#[derive(Clone, Debug)]
pub struct ExternalId {
    shown: Clean,
    hash: Vec<u8>,
}

impl ExternalId {
    pub fn new(id: &str) -> Self {
        Self { shown: Clean::new(id), hash: Sha256::digest(id)[..HASH_BYTES].to_vec() }
    }
}

#[derive(Clone, Debug)]
pub struct BatchMessage {
    pub role: Role,
    pub text: Clean,
    pub speaker: Option<Clean>,
    /// The TTL counts from this.
    pub created_at: DateTime<Utc>,
    pub forwarded: bool,
    pub external_id: Option<ExternalId>,
}

/// Logs and indexes the messages, and puts the chat in line for its next summary. Returns how many
/// were new: an id that is in the log, or was forgotten from it, is passed over, and so is
/// everything while memory is off. The `audience` must be locked.
pub async fn log_batch(
    tx: &mut Tx,
    audience: &Audience,
    prefs: &ChatSettings,
    messages: &[BatchMessage],
) -> Result<usize> {
    store(tx, audience, prefs, messages, false).await
}

/// The same for a file's messages, which no model is paid to go through.
pub async fn import_batch(
    tx: &mut Tx,
    audience: &Audience,
    prefs: &ChatSettings,
    messages: &[BatchMessage],
) -> Result<usize> {
    store(tx, audience, prefs, messages, true).await
}

async fn store(
    tx: &mut Tx,
    audience: &Audience,
    prefs: &ChatSettings,
    messages: &[BatchMessage],
    is_import: bool,
) -> Result<usize> {
    if !prefs.chat_memory {
        return Ok(0);
    }
    let mut seen = HashSet::new();
    let mut batch: Vec<&BatchMessage> = messages
        .iter()
        .filter(|message| message.external_id.as_ref().is_none_or(|id| seen.insert(&id.hash)))
        .collect();
    // Search takes messages with consecutive ids for neighbours.
    batch.sort_by_key(|message| message.created_at);
    let is_searchable = |message: &BatchMessage| {
        audience.is_dialog() || message.role != Role::User || !is_command(&message.text)
    };

    let (stored, first): (i64, Option<MessageId>) = sqlx::query_as(
        "WITH fresh AS (
             INSERT INTO known_messages (space_id, id_hash) SELECT $1, hash FROM unnest($10::bytea[]) hash WHERE hash IS NOT NULL
             ON CONFLICT DO NOTHING RETURNING id_hash),
         stored AS (
             INSERT INTO chat_messages (space_id, batched, imported, role, text, speaker, created_at, forwarded, searchable, external_id, id_hash)
             SELECT $1, true, $11, role, text, speaker, created_at, forwarded, searchable, external_id, hash
             FROM unnest($3::text[], $4::text[], $5::text[], $6::timestamptz[], $7::boolean[], $8::boolean[], $9::text[], $10)
                  WITH ORDINALITY AS given (role, text, speaker, created_at, forwarded, searchable, external_id, hash, number)
             WHERE hash IS NULL OR hash IN (TABLE fresh) ORDER BY number RETURNING id),
         in_line AS (
             INSERT INTO chat_summaries (space_id, waiting_since) SELECT $1, $2 FROM stored WHERE NOT $11 LIMIT 1
             ON CONFLICT (space_id) DO UPDATE SET waiting_since = $2 WHERE chat_summaries.waiting_since IS NULL)
         SELECT count(*), min(id) FROM stored",
    )
    .bind(audience.history())
    .bind(tx.now())
    .bind(column(&batch, |message| message.role.name()))
    .bind(column(&batch, |message| message.text.as_str()))
    .bind(column(&batch, |message| message.speaker.as_deref()))
    .bind(column(&batch, |message| message.created_at))
    .bind(column(&batch, |message| message.forwarded))
    .bind(column(&batch, is_searchable))
    .bind(column(&batch, |message| Some(message.external_id.as_ref()?.shown.as_str())))
    .bind(column(&batch, |message| Some(message.external_id.as_ref()?.hash.as_slice())))
    .bind(is_import)
    .fetch_one(&mut **tx)
    .await?;
    if let Some(first) = first {
        recall::index_messages_from(tx, audience, first).await?;
    }
    Ok(usize::try_from(stored).unwrap_or_default())
}

fn column<'a, T>(batch: &[&'a BatchMessage], field: impl Fn(&'a BatchMessage) -> T) -> Vec<T> {
    batch.iter().copied().map(field).collect()
}
