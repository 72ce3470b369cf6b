//! What is in the index, and where.

use chrono::{DateTime, Utc};
use db::{Result, Tx};
use people::Audience;
use sanitize::Clean;

use super::embedding;
use crate::messages::MessageId;

/// An entry's number in its chat. Consecutive messages differ by one.
pub(super) type Place = i64;

/// Messages lie below this place. Notes and facts lie above it, where their ids put them.
pub(super) const END_OF_MESSAGES: Place = 1 << 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Message(MessageId),
    DayNote(i64),
    Fact(i64),
}

impl Source {
    /// As the columns `message_id`, `day_note_id` and `fact_id`.
    fn columns(self) -> (Option<MessageId>, Option<i64>, Option<i64>) {
        match self {
            Self::Message(id) => (Some(id), None, None),
            Self::DayNote(id) => (None, Some(id), None),
            Self::Fact(id) => (None, None, Some(id)),
        }
    }

    fn fixed_place(self) -> Option<Place> {
        match self {
            Self::Message(_) => None,
            Self::DayNote(id) => Some(END_OF_MESSAGES + id),
            Self::Fact(id) => Some(2 * END_OF_MESSAGES + id),
        }
    }
}

/// Makes `text` findable by its words at once and by its meaning soon, in place of what `source`
/// said before. Whether the chat's memory is on is for the caller to check.
pub async fn index(
    tx: &mut Tx,
    audience: &Audience,
    source: Source,
    text: &Clean,
    at: DateTime<Utc>,
) -> Result<()> {
    let (message, day_note, fact) = source.columns();
    // Two messages can't take one place: `messages::log` has locked the chat's summary row.
    let wants_vector: bool = sqlx::query_scalar(
        "INSERT INTO recall_entries AS entry (space_id, place, at, message_id, day_note_id, fact_id, text, words)
         VALUES ($1,
                 coalesce($2, (SELECT place FROM recall_entries WHERE space_id = $1 AND message_id = $4),
                          (SELECT place + 1 FROM recall_entries WHERE space_id = $1 AND place < $8
                           ORDER BY place DESC LIMIT 1), 1),
                 $3, $4, $5, $6, CASE WHEN $4 IS NULL THEN $7 END,
                 recall_words($7) || recall_speaker((SELECT speaker FROM chat_messages WHERE space_id = $1 AND id = $4)))
         ON CONFLICT (space_id, place) DO UPDATE SET
             at = excluded.at, text = excluded.text, words = excluded.words,
             revision = CASE WHEN entry.text = excluded.text THEN entry.revision ELSE excluded.revision END,
             model = CASE WHEN entry.text = excluded.text THEN entry.model ELSE 0 END
         RETURNING model = 0 AND EXISTS (SELECT FROM recall_embedder)",
    )
    .bind(audience.history())
    .bind(source.fixed_place())
    .bind(at)
    .bind(message)
    .bind(day_note)
    .bind(fact)
    .bind(text)
    .bind(END_OF_MESSAGES)
    .fetch_one(&mut **tx)
    .await?;
    if wants_vector {
        embedding::queue(tx, audience.history()).await?;
    }
    Ok(())
}

/// Indexes `first` and the messages after it, none of which is in the index yet.
pub async fn index_messages_from(tx: &mut Tx, audience: &Audience, first: MessageId) -> Result<()> {
    let wants_vectors: bool = sqlx::query_scalar(
        "WITH indexed AS (
             INSERT INTO recall_entries (space_id, place, at, message_id, words)
             SELECT $1, row_number() OVER (ORDER BY id) + coalesce(
                        (SELECT place FROM recall_entries WHERE space_id = $1 AND place < $3 ORDER BY place DESC LIMIT 1), 0),
                    created_at, id, recall_words(text) || recall_speaker(speaker)
             FROM chat_messages WHERE space_id = $1 AND id >= $2 AND searchable)
         SELECT EXISTS (SELECT FROM recall_embedder)",
    )
    .bind(audience.history())
    .bind(first)
    .bind(END_OF_MESSAGES)
    .fetch_one(&mut **tx)
    .await?;
    if wants_vectors { embedding::queue(tx, audience.history()).await } else { Ok(()) }
}

/// Takes `source` out of the index, with its words and its vector.
pub async fn remove(tx: &mut Tx, audience: &Audience, source: Source) -> Result<()> {
    sqlx::query(
        "DELETE FROM recall_entries WHERE space_id = $1
         AND place = coalesce($2, (SELECT place FROM recall_entries WHERE space_id = $1 AND message_id = $3))",
    )
    .bind(audience.history())
    .bind(source.fixed_place())
    .bind(source.columns().0)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// The part of a chat's index that one search may see.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scope {
    pub(super) space: people::SpaceId,
    /// Messages after this place are hidden.
    pub(super) last_message: Place,
    /// How many entries there are; an estimate in a long chat.
    pub(super) size: i64,
}

impl Scope {
    pub(super) async fn of(
        tx: &mut Tx,
        audience: &Audience,
        before: Option<MessageId>,
    ) -> Result<Self> {
        const COUNTED: i64 = 1000;
        let (last_message, counted, last_counted): (Place, i64, Place) = sqlx::query_as(
            "SELECT coalesce((SELECT place FROM recall_entries WHERE space_id = $1 AND message_id < $2
                              ORDER BY message_id DESC LIMIT 1), 0),
                    count(*), coalesce(max(place) FILTER (WHERE place < $4), 0)
             FROM (SELECT place FROM recall_entries WHERE space_id = $1 ORDER BY place LIMIT $3) AS oldest",
        )
        .bind(audience.history())
        .bind(before.unwrap_or(MessageId(i64::MAX)))
        .bind(COUNTED)
        .bind(END_OF_MESSAGES)
        .fetch_one(&mut **tx)
        .await?;
        // The TTL leaves its gaps among the oldest, so those are counted and the rest taken as dense.
        let size = counted + (last_message - last_counted).max(0);
        Ok(Self { space: audience.history(), last_message, size })
    }

    pub(super) fn holds(&self, place: Place) -> bool {
        place <= self.last_message || place >= END_OF_MESSAGES
    }
}
