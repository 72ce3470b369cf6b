//! Hashes of what was forgotten, by which an older export is kept from bringing it back.

use chrono::{DateTime, Utc};
use db::{Result, Tx};
use people::{Audience, SpaceId};

use super::{Matches, spaces_of};

const TEXTS_AT_ONCE: usize = 2000;

/// A person's forgettings from some time on.
pub struct Traces {
    person: SpaceId,
    since: DateTime<Utc>,
    /// Whether there has been any since then.
    pub exist: bool,
    /// The latest of all that left no hashes, and so may have been of anything.
    pub untraced_at: Option<DateTime<Utc>>,
}

impl Traces {
    pub async fn since(tx: &mut Tx, person: &Audience, since: DateTime<Utc>) -> Result<Self> {
        let (exist, untraced_at) = sqlx::query_as(
            "SELECT count(*) FILTER (WHERE at >= $2) > 0, max(at) FILTER (WHERE words IS NULL)
             FROM forgettings WHERE space_id = $1",
        )
        .bind(person.own())
        .bind(since)
        .fetch_one(&mut **tx)
        .await?;
        Ok(Self { person: person.own(), since, exist, untraced_at })
    }

    /// For each message or fact, given by its time and its text, whether it was erased or has the
    /// words that were forgotten.
    pub async fn matching(
        &self,
        tx: &mut Tx,
        texts: &[(DateTime<Utc>, &str)],
    ) -> Result<Vec<bool>> {
        let mut all = Vec::new();
        for batch in texts.chunks(TEXTS_AT_ONCE) {
            let (times, texts): (Vec<_>, Vec<_>) = batch.iter().copied().unzip();
            // A word as it is written, after a `=`, is for the names that `mentions` matches that way.
            let found: Vec<bool> = sqlx::query_scalar(
                r"WITH since AS MATERIALIZED (SELECT words, erased FROM forgettings WHERE space_id = $1 AND at >= $2),
                       hashed AS MATERIALIZED (
                           SELECT number, row_trace($1, at, text) AS whole, ARRAY(
                               SELECT word_trace($1, word) FROM (SELECT unnest(recall_words(text))
                                   UNION ALL SELECT '=' || regexp_split_to_table(text, '\W+')) words (word)) AS stems
                           FROM unnest($3::timestamptz[], $4::text[]) WITH ORDINALITY given (at, text, number))
                  SELECT whole IN (SELECT unnest(erased) FROM since) OR EXISTS (SELECT FROM since WHERE has_stems(stems, words))
                  FROM hashed ORDER BY number",
            )
            .bind(self.person)
            .bind(self.since)
            .bind(times)
            .bind(texts)
            .fetch_all(&mut **tx)
            .await?;
            all.extend(found);
        }
        Ok(all)
    }
}

/// Comes before the erasing. Nothing is imported into a group, so a group leaves no trace.
pub(super) async fn leave(tx: &mut Tx, audience: &Audience, matches: &Matches) -> Result<()> {
    sqlx::query(
        "INSERT INTO forgettings (space_id, at, words, erased)
         SELECT $1, $2,
                ARRAY(SELECT (SELECT string_agg(word_trace($1, stem), '|') FROM unnest(string_to_array(word, '|')) stem)
                      FROM unnest($3::text[]) word),
                ARRAY(SELECT row_trace($1, created_at, text) FROM chat_messages WHERE space_id = ANY ($4) AND id = ANY ($5)
                      UNION SELECT row_trace($1, learned_at, words) FROM facts WHERE id = ANY ($6))
         FROM persons WHERE space_id = $1",
    )
    .bind(audience.own())
    .bind(tx.now())
    .bind(&matches.stems)
    .bind(spaces_of(&matches.histories))
    .bind(matches.messages.iter().map(|(id, _)| *id).collect::<Vec<_>>())
    .bind(matches.facts.iter().map(|fact| fact.id).collect::<Vec<_>>())
    .execute(&mut **tx)
    .await?;
    Ok(())
}
