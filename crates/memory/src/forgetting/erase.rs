//! Deleting what was found, and all that was made from it.

use db::{Result, Tx};
use people::Audience;

use super::{Matches, spaces_of};
use crate::{
    day_notes::{self, DayNote},
    facts::{self, FactId},
    messages::MessageId,
    preferences::{self, Standing},
    recall::{self, Source},
};

/// A summary is written afresh from so many of the latest messages.
const RESUMMARIZED: i64 = 300;

impl Matches {
    /// Also raises the epoch, so that no job in flight can write any of it back.
    pub async fn erase(&self, tx: &mut Tx, audience: &Audience, standing: &Standing) -> Result<()> {
        people::note_forgetting(tx, audience).await?;
        let facts: Vec<FactId> = self.facts.iter().map(|fact| fact.id).collect();
        // With the sources that have expired: what was made from them has not.
        let sources = self.facts.iter().flat_map(|fact| fact.sources.clone());
        let messages: Vec<MessageId> =
            self.messages.iter().map(|(id, _)| *id).chain(sources).collect();
        for preference in &self.preferences {
            preferences::remove(tx, audience, preference.id).await?;
        }
        for history in &self.histories {
            self.erase_day_notes(tx, history, standing, &messages).await?;
        }
        // The summary can't be unpicked without a model, so it is written afresh from what is left.
        sqlx::query(
            "WITH facts AS (DELETE FROM facts WHERE space_id = ANY ($2) AND id = ANY ($5)),
                  messages AS (DELETE FROM chat_messages WHERE space_id = ANY ($1) AND id = ANY ($4)),
                  notes AS (DELETE FROM assistant_notes WHERE space_id = ANY ($1) AND (mentions(text, $3) OR source_message = ANY ($4))),
                  suggestions AS (DELETE FROM memory_suggestions WHERE space_id = ANY ($1)
                                  AND (mentions(concat(pref_key, ' ', candidate), $3) OR source_message_id = ANY ($4))),
                  tombstones AS (UPDATE preferences SET pref_key = 'forgotten_' || id
                                 WHERE space_id = ANY ($1) AND removed AND mentions(pref_key, $3)),
                  actions AS (UPDATE action_log SET words = '' WHERE space_id = ANY ($1)
                              AND (mentions(words, $3) OR object = 'fact' AND object_id = ANY ($5)))
             UPDATE chat_summaries old SET summary = '', waiting_since = $6, last_message_id = coalesce(
                 (SELECT id FROM chat_messages WHERE space_id = old.space_id AND NOT imported ORDER BY id DESC OFFSET $7 LIMIT 1), 0)
             WHERE space_id = ANY ($1) AND (mentions(summary, $3) OR last_message_id >= ANY ($4))",
        )
        .bind(spaces_of(&self.histories))
        .bind(audience.readable())
        .bind(&self.stems)
        .bind(&messages)
        .bind(&facts)
        .bind(tx.now())
        .bind(RESUMMARIZED)
        .execute(&mut **tx)
        .await?;
        facts::delete_unused_entities(tx, audience).await
    }

    /// A note made from a forgotten message is emptied, and written afresh the next night. One whose
    /// messages have expired can't be, so it loses each sentence that has any of the words, or any of a forgotten fact's.
    async fn erase_day_notes(
        &self,
        tx: &mut Tx,
        history: &Audience,
        standing: &Standing,
        messages: &[MessageId],
    ) -> Result<()> {
        let said: Vec<&str> = self.facts.iter().map(|fact| fact.words.as_str()).collect();
        let trimmed: Vec<DayNote> = sqlx::query_as(
            r"WITH hit AS (
                  SELECT id, is_made_of_it, EXISTS (SELECT FROM chat_messages WHERE space_id = $1 AND id = first_message AND NOT kept AND NOT imported) AS is_recent
                  FROM day_notes, LATERAL (SELECT EXISTS (
                      SELECT FROM unnest($3::bigint[]) message WHERE message BETWEEN first_message AND last_message)) made (is_made_of_it)
                  WHERE space_id = $1 AND (is_made_of_it OR mentions(note, $2)))
              UPDATE day_notes SET note = CASE WHEN is_recent THEN '' ELSE coalesce((
                  SELECT string_agg(sentence, ' ') FROM regexp_split_to_table(note, '(?<=[.!?\n])\s+') sentence
                  WHERE NOT EXISTS (SELECT FROM unnest($2::text[]) word WHERE mentions(sentence, ARRAY[word]))
                    AND NOT (is_made_of_it AND recall_words(sentence) && recall_words($4))), '') END
              FROM hit WHERE space_id = $1 AND day_notes.id = hit.id RETURNING day_notes.*",
        )
        .bind(history.history())
        .bind(&self.stems)
        .bind(messages)
        .bind(said.join(" "))
        .fetch_all(&mut **tx)
        .await?;
        for note in trimmed {
            recall::remove(tx, history, Source::DayNote(note.id)).await?;
            if !note.note.is_empty() {
                day_notes::index(tx, history, standing, &note).await?;
            }
        }
        Ok(())
    }
}
