//! Deleting what was found, and all that was made from it.

use db::{Result, Tx};
use people::{Audience, families};

use super::{Matches, spaces_of, traces};
use crate::{
    day_notes::{self, DayNote},
    facts::{self, FactId},
    messages::MessageId,
    preferences::{self, ChatSettings},
    recall::{self, Source},
};

/// A summary is written afresh from so many of the latest messages.
const RESUMMARIZED: i64 = 300;

impl Matches {
    /// Also raises the epoch, so that no job in flight can write any of it back.
    pub async fn erase(
        &self,
        tx: &mut Tx,
        audience: &Audience,
        prefs: &ChatSettings,
    ) -> Result<()> {
        people::raise_epoch(tx, audience).await?;
        traces::leave(tx, audience, self).await?;
        for preference in &self.preferences {
            preferences::remove(tx, audience, preference.id).await?;
        }
        let expired = self.expired_sources(tx, audience).await?;
        for history in &self.histories {
            // Ids run through all histories, so another's may fall within what this one has covered.
            let mut messages: Vec<MessageId> = sqlx::query_scalar(
                "SELECT id FROM chat_messages WHERE space_id = $1 AND id = ANY ($2)",
            )
            .bind(history.history())
            .bind(self.messages.iter().map(|(id, _)| *id).collect::<Vec<_>>())
            .fetch_all(&mut **tx)
            .await?;
            messages.extend(&expired);
            self.erase_day_notes(tx, history, prefs, &messages).await?;
            self.erase_in(tx, history, &messages).await?;
        }
        sqlx::query("DELETE FROM facts WHERE space_id = ANY ($1) AND id = ANY ($2)")
            .bind(audience.readable())
            .bind(self.fact_ids())
            .execute(&mut **tx)
            .await?;
        facts::delete_unused_entities(tx, audience).await
    }

    fn fact_ids(&self) -> Vec<FactId> {
        self.facts.iter().map(|fact| fact.id).collect()
    }

    /// What was made from them has not expired, and nothing tells which history they were in.
    async fn expired_sources(&self, tx: &mut Tx, audience: &Audience) -> Result<Vec<MessageId>> {
        let mut spaces = spaces_of(&self.histories);
        spaces.extend(spaces_of(&families::readers(tx, audience).await?));
        sqlx::query_scalar(
            "SELECT unnest($2::bigint[]) EXCEPT SELECT id FROM chat_messages WHERE space_id = ANY ($1) AND id = ANY ($2)",
        )
        .bind(spaces)
        .bind(self.facts.iter().flat_map(|fact| fact.sources.clone()).collect::<Vec<_>>())
        .fetch_all(&mut **tx)
        .await
    }

    async fn erase_in(
        &self,
        tx: &mut Tx,
        history: &Audience,
        messages: &[MessageId],
    ) -> Result<()> {
        // The summary can't be unpicked without a model, so it is written afresh from what is left.
        // An imported message may have come with a summary, wherever the mark stands.
        sqlx::query(
            "WITH messages AS (DELETE FROM chat_messages WHERE space_id = $1 AND id = ANY ($4) RETURNING imported),
                  notes AS (DELETE FROM assistant_notes WHERE space_id = $1 AND ($2 AND mentions(text, $3) OR source_message = ANY ($4))),
                  suggestions AS (DELETE FROM memory_suggestions WHERE space_id = $1
                                  AND ($2 AND mentions(concat(pref_key, ' ', candidate), $3) OR source_message_id = ANY ($4))),
                  tombstones AS (UPDATE preferences SET pref_key = 'forgotten_' || id
                                 WHERE space_id = $1 AND removed AND mentions(pref_key, $3)),
                  actions AS (UPDATE action_log SET words = '' WHERE space_id = $1
                              AND (($2 OR object = 'preference' AND object_id = ANY ($8)) AND mentions(words, $3)
                                   OR object = 'fact' AND object_id = ANY ($5)))
             UPDATE chat_summaries SET summary = '', waiting_since = $6, last_message_id = coalesce(
                 (SELECT id FROM chat_messages WHERE space_id = $1 AND NOT imported ORDER BY id DESC OFFSET $7 LIMIT 1), 0)
             WHERE space_id = $1
               AND ($2 AND mentions(summary, $3) OR last_message_id >= ANY ($4) OR EXISTS (SELECT FROM messages WHERE imported))",
        )
        .bind(history.history())
        .bind(self.searched.contains(&history.history()))
        .bind(&self.stems)
        .bind(messages)
        .bind(self.fact_ids())
        .bind(tx.now())
        .bind(RESUMMARIZED)
        .bind(self.preferences.iter().map(|preference| preference.id).collect::<Vec<_>>())
        .execute(&mut **tx)
        .await?;
        Ok(())
    }

    /// A note made from a forgotten message is emptied, and written afresh the next night. One whose
    /// messages have expired can't be, so it loses each sentence that has any of the words, or any of a forgotten fact's.
    async fn erase_day_notes(
        &self,
        tx: &mut Tx,
        history: &Audience,
        prefs: &ChatSettings,
        messages: &[MessageId],
    ) -> Result<()> {
        let said: Vec<&str> = self.facts.iter().map(|fact| fact.words.as_str()).collect();
        let trimmed: Vec<DayNote> = sqlx::query_as(
            r"WITH hit AS (
                  SELECT id, is_made_of_it, EXISTS (SELECT FROM chat_messages WHERE space_id = $1 AND id = first_message AND NOT kept AND NOT imported) AS is_recent
                  FROM day_notes, LATERAL (SELECT EXISTS (
                      SELECT FROM unnest($3::bigint[]) message WHERE message BETWEEN first_message AND last_message)) made (is_made_of_it)
                  WHERE space_id = $1 AND (is_made_of_it OR $5 AND mentions(note, $2)))
              UPDATE day_notes SET note = CASE WHEN is_recent THEN '' ELSE coalesce((
                  SELECT string_agg(sentence, ' ') FROM regexp_split_to_table(note, '(?<=[.!?\n])\s+') sentence
                  WHERE NOT EXISTS (SELECT FROM unnest($2::text[]) word WHERE mentions(sentence, ARRAY[word]))
                    AND NOT (is_made_of_it AND recall_words(sentence) && recall_words($4))), '') END
              FROM hit WHERE space_id = $1 AND day_notes.id = hit.id RETURNING day_notes.id, day, note",
        )
        .bind(history.history())
        .bind(&self.stems)
        .bind(messages)
        .bind(said.join(" "))
        .bind(self.searched.contains(&history.history()))
        .fetch_all(&mut **tx)
        .await?;
        for note in trimmed {
            recall::remove(tx, history, Source::DayNote(note.id)).await?;
            if !note.note.is_empty() {
                day_notes::index(tx, history, prefs, &note).await?;
            }
        }
        Ok(())
    }
}
