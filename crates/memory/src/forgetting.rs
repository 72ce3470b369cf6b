//! Removing something from every level of memory at once, with no model.
//!
//! A text matches if it has every word of the phrase, in any form. What was made from a matching
//! message goes too, since it may say the same in other words.

use db::{Result, Tx};
use people::Audience;
use sanitize::Clean;

use crate::{
    day_notes::{self, DayNote},
    facts::{self, Fact, FactId},
    messages::MessageId,
    preferences::{self, Preference, Standing},
    recall::{self, Source},
};

pub struct Matches {
    stems: Vec<String>,
    pub facts: Vec<Fact>,
    /// Newest first, each with the start of its text.
    pub messages: Vec<(MessageId, Clean)>,
    pub preferences: Vec<Preference>,
    /// Summaries, day notes, notes, suggestions and entries of the action log that have the words.
    pub others: i64,
}

/// `None` if the phrase has only words too common to go by.
pub async fn find(tx: &mut Tx, audience: &Audience, phrase: &Clean) -> Result<Option<Matches>> {
    let stems: Vec<String> =
        sqlx::query_scalar("SELECT recall_words($1)").bind(phrase).fetch_one(&mut **tx).await?;
    if stems.is_empty() {
        return Ok(None);
    }
    let worded: Vec<MessageId> = sqlx::query_scalar(
        "SELECT message_id FROM recall_entries WHERE space_id = $1 AND message_id IS NOT NULL AND words @> $2
         UNION SELECT id FROM chat_messages WHERE space_id = $1 AND NOT searchable AND mentions(text, $2)",
    )
    .bind(audience.space())
    .bind(&stems)
    .fetch_all(&mut **tx)
    .await?;
    // A pinned fact may merely share a message with what is forgotten, and an allergy must not go that way.
    let facts: Vec<Fact> = sqlx::query_as(
        "WITH named AS (SELECT entity_id FROM entity_aliases WHERE space_id = $1 AND stems @> $2)
         SELECT * FROM facts WHERE space_id = $1 AND (mentions(words || ' ' || value || ' ' || relation, $2)
             OR entity_id IN (TABLE named) OR object_id IN (TABLE named) OR sources <> '{}' AND sources <@ $3 AND NOT pinned)
         ORDER BY id DESC",
    )
    .bind(audience.person())
    .bind(&stems)
    .bind(&worded)
    .fetch_all(&mut **tx)
    .await?;
    let direct: Vec<_> =
        worded.into_iter().chain(facts.iter().flat_map(|fact| fact.sources.clone())).collect();
    let messages = sqlx::query_as(
        "WITH direct AS (SELECT id, role FROM chat_messages WHERE space_id = $1 AND id = ANY ($2)),
              answers AS (SELECT next.id FROM direct, LATERAL (
                              SELECT id, role FROM chat_messages WHERE space_id = $1 AND id > direct.id ORDER BY id LIMIT 1) next
                          WHERE direct.role = 'user' AND next.role = 'assistant')
         SELECT id, left(text, 200) FROM chat_messages
         WHERE space_id = $1 AND id IN (SELECT id FROM direct UNION TABLE answers) ORDER BY id DESC",
    )
    .bind(audience.space())
    .bind(direct)
    .fetch_all(&mut **tx)
    .await?;
    let preferences = sqlx::query_as(
        "SELECT * FROM preferences WHERE space_id = $1 AND NOT removed
           AND mentions(pref_key || ' ' || value_human || ' ' || value_json::text, $2)",
    )
    .bind(audience.space())
    .bind(&stems)
    .fetch_all(&mut **tx)
    .await?;
    let others = sqlx::query_scalar(
        "SELECT count(*) FROM (SELECT summary FROM chat_summaries WHERE space_id = $1
                               UNION ALL SELECT note FROM day_notes WHERE space_id = $1
                               UNION ALL SELECT text FROM assistant_notes WHERE space_id = $1
                               UNION ALL SELECT concat(pref_key, ' ', candidate) FROM memory_suggestions WHERE space_id = $1
                               UNION ALL SELECT words FROM action_log WHERE space_id = $1) texts (text)
         WHERE mentions(text, $2)",
    )
    .bind(audience.space())
    .bind(&stems)
    .fetch_one(&mut **tx)
    .await?;
    Ok(Some(Matches { stems, facts, messages, preferences, others }))
}

impl Matches {
    pub fn is_empty(&self) -> bool {
        self.facts.is_empty()
            && self.messages.is_empty()
            && self.preferences.is_empty()
            && self.others == 0
    }

    /// For the tables that other crates own.
    pub fn stems(&self) -> &[String] {
        &self.stems
    }

    /// Also raises the chat's epoch, so that no job in flight can write any of it back.
    pub async fn erase(&self, tx: &mut Tx, audience: &Audience, standing: &Standing) -> Result<()> {
        people::raise_epoch(tx, audience).await?;
        let messages: Vec<MessageId> = self.messages.iter().map(|(id, _)| *id).collect();
        let facts: Vec<FactId> = self.facts.iter().map(|fact| fact.id).collect();
        for preference in &self.preferences {
            preferences::remove(tx, audience, preference.id).await?;
        }
        for fact in &facts {
            recall::remove(tx, audience, Source::Fact(fact.0)).await?;
        }
        self.erase_day_notes(tx, audience, standing, &messages).await?;
        // The summary can't be unpicked without a model, so it is written afresh from what is left.
        sqlx::query(
            "WITH facts AS (DELETE FROM facts WHERE space_id = $2 AND id = ANY ($5)),
                  messages AS (DELETE FROM chat_messages WHERE space_id = $1 AND id = ANY ($4)),
                  notes AS (DELETE FROM assistant_notes WHERE space_id = $1 AND (mentions(text, $3) OR source_message = ANY ($4))),
                  suggestions AS (DELETE FROM memory_suggestions WHERE space_id = $1
                                  AND (mentions(concat(pref_key, ' ', candidate), $3) OR source_message_id = ANY ($4))),
                  tombstones AS (UPDATE preferences SET pref_key = 'forgotten_' || id WHERE space_id = $1 AND removed AND mentions(pref_key, $3)),
                  actions AS (UPDATE action_log SET words = '' WHERE space_id = $1
                              AND (mentions(words, $3) OR object = 'fact' AND object_id = ANY ($5)))
             UPDATE chat_summaries SET summary = '', last_message_id = 0, waiting_since = $6
             WHERE space_id = $1 AND (mentions(summary, $3) OR last_message_id >= ANY ($4) OR $5 <> '{}')",
        )
        .bind(audience.space())
        .bind(audience.person())
        .bind(&self.stems)
        .bind(&messages)
        .bind(&facts)
        .bind(tx.now())
        .execute(&mut **tx)
        .await?;
        facts::delete_unused_entities(tx, audience).await
    }

    /// A note made from a forgotten message is written afresh the next night. One whose messages
    /// have expired can't be, so it loses each sentence that has any of the words.
    async fn erase_day_notes(
        &self,
        tx: &mut Tx,
        audience: &Audience,
        standing: &Standing,
        messages: &[MessageId],
    ) -> Result<()> {
        let trimmed: Vec<DayNote> = sqlx::query_as(
            r"WITH tainted AS (SELECT id, first_message FROM day_notes WHERE space_id = $1
                               AND EXISTS (SELECT FROM unnest($3::bigint[]) message WHERE message BETWEEN first_message AND last_message)),
                   rewound AS (UPDATE memory_progress SET noted_through = (SELECT min(first_message) - 1 FROM tainted)
                               WHERE space_id = $1 AND EXISTS (TABLE tainted))
              UPDATE day_notes SET note = CASE WHEN id IN (SELECT id FROM tainted) THEN '' ELSE coalesce((
                  SELECT string_agg(sentence, ' ') FROM regexp_split_to_table(note, '(?<=[.!?\n])\s+') sentence
                  WHERE NOT recall_words(sentence) && $2), '') END
              WHERE space_id = $1 AND (id IN (SELECT id FROM tainted) OR mentions(note, $2)) RETURNING *",
        )
        .bind(audience.space())
        .bind(&self.stems)
        .bind(messages)
        .fetch_all(&mut **tx)
        .await?;
        for note in trimmed {
            recall::remove(tx, audience, Source::DayNote(note.id)).await?;
            if !note.note.is_empty() {
                day_notes::index(tx, audience, standing, &note).await?;
            }
        }
        sqlx::query("DELETE FROM day_notes WHERE space_id = $1 AND note = ''")
            .bind(audience.space())
            .execute(&mut **tx)
            .await?;
        Ok(())
    }
}
