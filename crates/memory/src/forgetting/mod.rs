//! Removing something from every level of memory at once, with no model.
//!
//! A text matches a phrase if it has every word of it, in any form. What was made from a matching
//! message goes too, since it may say the same in other words.

mod erase;
mod forms;
mod speaker;
mod traces;

use db::{Result, Tx};
use people::{Audience, SpaceId};
use sanitize::Clean;
use serde::{Deserialize, Serialize};
pub use speaker::erase_speaker;
pub use traces::Traces;

use crate::{
    facts::{self, Fact, FactId},
    messages::MessageId,
    preferences::Preference,
};

/// Stored while it waits for confirmation, so the names never change.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Words(Clean),
    /// The same for a program, which must not learn from a count what was said in Telegram: there it
    /// reaches only the sources of matching facts.
    WordsInDialogs(Clean),
    /// That fact and no other, with its sources and its echoes.
    Fact(FactId),
}

pub struct Matches {
    /// As SQL's `mentions` takes them.
    stems: Vec<String>,
    histories: Vec<Audience>,
    /// Those of them in which the words were looked for.
    searched: Vec<SpaceId>,
    pub facts: Vec<Fact>,
    /// Newest first, each with the start of its text.
    pub messages: Vec<(MessageId, Clean)>,
    pub preferences: Vec<Preference>,
    /// Summaries, day notes, notes, suggestions and entries of the action log that have the words.
    pub others: i64,
}

/// `None` if the phrase has only words too common to go by, or the fact is gone.
pub async fn find(tx: &mut Tx, audience: &Audience, target: &Target) -> Result<Option<Matches>> {
    let histories = audience.kindred(tx).await?;
    let spaces = spaces_of(&histories);
    let is_searched = |space: &SpaceId| {
        !matches!(target, Target::WordsInDialogs(_))
            || *space != audience.space()
            || audience.is_api_user()
    };
    let searched: Vec<_> = spaces.iter().copied().filter(is_searched).collect();
    let (stems, facts, worded, preferences) = match target {
        Target::Words(phrase) | Target::WordsInDialogs(phrase) => {
            let stems = forms::of(tx, phrase).await?;
            if stems.is_empty() {
                return Ok(None);
            }
            let worded = messages_with(tx, &searched, &stems).await?;
            let facts = facts_with(tx, audience, &stems, &worded).await?;
            let preferences = preferences_with(tx, audience, &stems).await?;
            (stems, facts, worded, preferences)
        }
        Target::Fact(id) => {
            let Some(fact) = facts::get(tx, audience, *id).await? else { return Ok(None) };
            let echoes = sqlx::query_scalar(
                "SELECT id FROM chat_messages WHERE space_id = ANY ($1) AND role = 'assistant' AND strpos(text, $2) > 0",
            )
            .bind(&spaces)
            .bind(&fact.words)
            .fetch_all(&mut **tx)
            .await?;
            (forms::of(tx, &fact.words).await?, vec![fact], echoes, Vec::new())
        }
    };
    let direct: Vec<_> =
        worded.into_iter().chain(facts.iter().flat_map(|fact| fact.sources.clone())).collect();
    let messages = sqlx::query_as(
        "WITH direct AS (SELECT space_id, id, role FROM chat_messages WHERE space_id = ANY ($1) AND id = ANY ($2)),
              answers AS (SELECT direct.space_id, next.id FROM direct, LATERAL (
                              SELECT id, role FROM chat_messages WHERE space_id = direct.space_id AND id > direct.id ORDER BY id LIMIT 1) next
                          WHERE direct.role = 'user' AND next.role = 'assistant')
         SELECT id, start FROM (SELECT space_id, id FROM direct UNION TABLE answers) wanted, LATERAL (
             SELECT left(text, 200) AS start FROM chat_messages WHERE space_id = wanted.space_id AND id = wanted.id LIMIT 1) message
         ORDER BY id DESC",
    )
    .bind(&spaces)
    .bind(direct)
    .fetch_all(&mut **tx)
    .await?;
    let others = sqlx::query_scalar(
        "SELECT count(*) FROM (SELECT summary FROM chat_summaries WHERE space_id = ANY ($1)
                               UNION ALL SELECT note FROM day_notes WHERE space_id = ANY ($1)
                               UNION ALL SELECT text FROM assistant_notes WHERE space_id = ANY ($1)
                               UNION ALL SELECT concat(pref_key, ' ', candidate) FROM memory_suggestions WHERE space_id = ANY ($1)
                               UNION ALL SELECT words FROM action_log WHERE space_id = ANY ($1)) texts (text)
         WHERE mentions(text, $2)",
    )
    .bind(&searched)
    .bind(&stems)
    .fetch_one(&mut **tx)
    .await?;
    Ok(Some(Matches { stems, histories, searched, facts, messages, preferences, others }))
}

fn spaces_of(histories: &[Audience]) -> Vec<SpaceId> {
    histories.iter().map(Audience::history).collect()
}

async fn messages_with(
    tx: &mut Tx,
    spaces: &[SpaceId],
    stems: &[String],
) -> Result<Vec<MessageId>> {
    // The index has the stems of most messages ready.
    sqlx::query_scalar(
        "SELECT message_id FROM recall_entries WHERE space_id = ANY ($1) AND message_id IS NOT NULL AND has_stems(words, $2)
         UNION SELECT id FROM chat_messages WHERE space_id = ANY ($1) AND (NOT searchable OR $2[1] LIKE '=%') AND mentions(text, $2)",
    )
    .bind(spaces)
    .bind(stems)
    .fetch_all(&mut **tx)
    .await
}

async fn facts_with(
    tx: &mut Tx,
    audience: &Audience,
    stems: &[String],
    worded: &[MessageId],
) -> Result<Vec<Fact>> {
    // A pinned fact may merely share a message with what is forgotten, and an allergy must not go that way.
    sqlx::query_as(concat!(
        "WITH named AS (SELECT entity_id FROM entity_aliases WHERE space_id = ANY ($1) AND has_stems(stems, $2))
         SELECT ", fact_columns!(), " FROM facts WHERE space_id = ANY ($1) AND (mentions(words || ' ' || value || ' ' || relation, $2)
             OR entity_id IN (TABLE named) OR object_id IN (TABLE named)
             OR sources <> '{}' AND NOT pinned AND NOT EXISTS (
                 SELECT FROM unnest(sources) source WHERE source NOT IN (SELECT unnest($3::bigint[]))))
         ORDER BY id DESC"
    ))
    .bind(audience.readable())
    .bind(stems)
    .bind(worded)
    .fetch_all(&mut **tx)
    .await
}

async fn preferences_with(
    tx: &mut Tx,
    audience: &Audience,
    stems: &[String],
) -> Result<Vec<Preference>> {
    sqlx::query_as(concat!(
        "SELECT ",
        preference_columns!(),
        " FROM preferences WHERE space_id = $1 AND NOT removed
           AND mentions(pref_key || ' ' || value_human || ' ' || value_json::text, $2)"
    ))
    .bind(audience.space())
    .bind(stems)
    .fetch_all(&mut **tx)
    .await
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

    /// The newest fact, message and preference. If one has risen since a preview, there is more than was shown.
    pub fn newest(&self) -> [i64; 3] {
        [
            self.facts.iter().map(|fact| fact.id.0).max(),
            self.messages.iter().map(|(id, _)| id.0).max(),
            self.preferences.iter().map(|preference| preference.id.0).max(),
        ]
        .map(Option::unwrap_or_default)
    }
}
