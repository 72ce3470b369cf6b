//! Erases one person from a group's history, and keeps the rest of it for the others.

use chrono::{DateTime, Utc};
use db::{Result, Tx};
use people::{Audience, Person};
use sanitize::Clean;

use crate::{
    mentions_name,
    recall::{self, Source},
};

/// Removes what was derived from the speaker's messages. Call it before those messages are deleted,
/// and after the group's epoch has been raised.
pub async fn erase_speaker(tx: &mut Tx, group: &Audience, speaker: &Person) -> Result<()> {
    erase_from_day_notes(tx, group, speaker).await?;
    sqlx::query(
        "WITH said AS (SELECT id FROM chat_messages WHERE space_id = $1 AND speaker_id = $2),
              answers AS (DELETE FROM chat_messages WHERE space_id = $1 AND role = 'assistant' AND id = ANY (ARRAY(
                              SELECT (SELECT min(id) FROM chat_messages WHERE space_id = $1 AND id > said.id) FROM said))),
              notes AS (DELETE FROM assistant_notes WHERE space_id = $1 AND source_message IN (TABLE said) RETURNING id),
              suggestions AS (DELETE FROM memory_suggestions WHERE space_id = $1 AND source_message_id IN (TABLE said)),
              actions AS (UPDATE action_log SET words = '' WHERE space_id = $1
                          AND (object = 'note' AND object_id IN (TABLE notes UNION TABLE said)
                               OR object = 'fact' AND object_id IN (SELECT id FROM facts WHERE author_id = $2)))
         UPDATE chat_summaries SET summary = '', last_message_id = 0, waiting_since = $3 WHERE space_id = $1",
    )
    .bind(group.history())
    .bind(speaker.id)
    .bind(tx.now())
    .execute(&mut **tx)
    .await?;
    Ok(())
}

#[derive(sqlx::FromRow)]
struct Note {
    id: i64,
    sentences: Vec<String>,
    /// The note drew on the speaker's messages, and the others' messages remain to rewrite it from.
    is_rewritten: bool,
    indexed_at: Option<DateTime<Utc>>,
}

/// Empties the day notes that can be rewritten, and removes from the others the sentences that name
/// the speaker.
async fn erase_from_day_notes(tx: &mut Tx, group: &Audience, speaker: &Person) -> Result<()> {
    let notes: Vec<Note> = sqlx::query_as(
        r"SELECT id, regexp_split_to_array(note, '(?<=[.!?\n])\s+') AS sentences, at AS indexed_at,
                 EXISTS (SELECT FROM chat_messages WHERE space_id = $1 AND id = first_message AND NOT kept)
                 AND EXISTS (SELECT FROM chat_messages WHERE space_id = $1 AND speaker_id = $2
                             AND id BETWEEN first_message AND last_message) AS is_rewritten
          FROM day_notes LEFT JOIN (SELECT day_note_id AS id, at FROM recall_entries WHERE space_id = $1) entries USING (id)
          WHERE space_id = $1",
    )
    .bind(group.history())
    .bind(speaker.id)
    .fetch_all(&mut **tx)
    .await?;
    for Note { id, mut sentences, is_rewritten, indexed_at } in notes {
        let before = sentences.len();
        sentences.retain(|sentence| !is_rewritten && !names(sentence, &speaker.name));
        if sentences.len() == before {
            continue;
        }
        let left = Clean::new(sentences.join(" "));
        sqlx::query("UPDATE day_notes SET note = $3 WHERE space_id = $1 AND id = $2")
            .bind(group.history())
            .bind(id)
            .bind(&left)
            .execute(&mut **tx)
            .await?;
        match indexed_at.filter(|_| !left.is_empty()) {
            Some(at) => recall::index(tx, group, Source::DayNote(id), &left, at).await?,
            None => recall::remove(tx, group, Source::DayNote(id)).await?,
        }
    }
    Ok(())
}

/// Whether the sentence names the person. A word in lower case counts only if the name starts with
/// it, or "any" would be a form of Ann.
fn names(sentence: &str, name: &str) -> bool {
    let mut words = sentence.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.any(|word| {
        (word.starts_with(char::is_uppercase) || name.starts_with(word))
            && mentions_name(word, name)
    })
}
