//! The embedder's two uses: a query's vector while the user waits, and the index's in the background.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use chrono::{DateTime, TimeDelta, Utc};
use config::Settings;
use db::{
    Db, Result, Tx,
    queue::{Finished, Job, Lease, Workers},
};
use llm::Embedder;
use people::{Audience, SpaceId};
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{
    entries::{END_OF_MESSAGES, Place},
    query::{MAX_CHARS, Query},
    vectors::{self, Meaning, ModelId},
};
use crate::preferences::ChatSettings;

const QUERY_DEADLINE: Duration = Duration::from_millis(800);
/// Between one message and the next the connection has often closed, and TLS must start afresh.
const REMOTE_QUERY_DEADLINE: Duration = Duration::from_secs(2);
/// After a failure, queries go by words alone for so long.
const REST: TimeDelta = TimeDelta::minutes(1);
/// New entries wait so long for others to share a call with.
const GATHER: TimeDelta = TimeDelta::seconds(5);
const BATCH: i64 = 32;
const BATCH_DEADLINE: Duration = Duration::from_secs(60);
/// Some servers report a text that they can't take as their own fault, so after so many failures
/// even an outage is doubted.
const PATIENCE: i32 = 3;
/// Fits the context of any model.
const SHORT_CHARS: usize = 200;

/// Embeds one batch of a chat's entries.
#[derive(Serialize, Deserialize)]
struct Embed(SpaceId);

impl Job for Embed {
    const KIND: &'static str = "embed";
    const MAX_ATTEMPTS: Option<i32> = None;

    fn key(&self) -> String {
        self.0.to_string()
    }
}

pub(super) async fn queue(tx: &mut Tx, space: SpaceId) -> Result<()> {
    tx.enqueue_at(&Embed(space), tx.now() + GATHER).await
}

/// The part of recall that talks to the embedder, if there is one.
#[derive(Clone)]
pub struct Recall {
    db: Db,
    settings: Arc<Settings>,
    model: Option<Arc<Model>>,
}

struct Model {
    id: ModelId,
    embedder: Embedder,
    query_deadline: Duration,
    resting_until: Mutex<DateTime<Utc>>,
}

#[derive(sqlx::FromRow)]
struct Pending {
    place: Place,
    revision: i64,
    text: Clean,
}

impl Recall {
    pub fn new(db: Db, settings: Arc<Settings>) -> anyhow::Result<Self> {
        let embedding = settings.embedding.as_ref().filter(|_| settings.memory.enabled);
        let model = embedding.map(Model::new).transpose()?.map(Arc::new);
        Ok(Self { db, settings, model })
    }

    pub fn has_embedder(&self) -> bool {
        self.model.is_some()
    }

    /// Waits at most 800 ms for the embedder, or 2 s over HTTPS, and not at all for a minute after it has failed.
    /// This sends `text` out, so use [`Query::words`] for a chat whose memory is off.
    pub async fn query(&self, text: &Clean) -> Query {
        let mut query = Query::words(text);
        let Some(model) = &self.model else { return query };
        if query.words.is_empty() || self.db.now() < *model.resting_until() {
            return query;
        }
        match model.embedder.embed(std::slice::from_ref(&query.text), model.query_deadline).await {
            Ok(vectors) => {
                query.meaning = vectors.first().map(|vector| Meaning::new(model.id, vector))
            }
            Err(error) => {
                tracing::warn!("searching by words alone for a while: {error}");
                *model.resting_until() = self.db.now() + REST;
            }
        }
        query
    }

    /// How many of the chat's messages can't yet be found by their meaning; none without an embedder.
    pub async fn pending(&self, tx: &mut Tx, audience: &Audience) -> Result<i64> {
        let Some(model) = &self.model else { return Ok(0) };
        sqlx::query_scalar(
            "SELECT (SELECT count(*) FROM recall_entries WHERE space_id = $1 AND model < $2 AND place < $3)
                  + (SELECT count(*) FROM recall_entries WHERE space_id = $1 AND model > $2 AND place < $3)",
        )
        .bind(audience.history())
        .bind(model.id)
        .bind(END_OF_MESSAGES)
        .fetch_one(&mut **tx)
        .await
    }

    /// Without an embedder, this only clears away the jobs of an earlier run.
    pub fn serve(&self, workers: &mut Workers) {
        workers.serve(1, self, Self::embed_batch);
    }

    /// Queues whatever the present model has not seen. Call it at each start.
    pub async fn schedule(&self, tx: &mut Tx) -> Result<()> {
        let Some(model) = &self.model else {
            return sqlx::query("DELETE FROM recall_embedder").execute(&mut **tx).await.map(drop);
        };
        let behind: Vec<SpaceId> = sqlx::query_scalar(
            "WITH announced AS (INSERT INTO recall_embedder DEFAULT VALUES ON CONFLICT DO NOTHING)
             SELECT id FROM spaces
             WHERE (SELECT min(model) <> $1 OR max(model) <> $1 FROM recall_entries WHERE space_id = spaces.id)
             ORDER BY id",
        )
        .bind(model.id)
        .fetch_all(&mut **tx)
        .await?;
        for space in behind {
            tx.enqueue(&Embed(space)).await?;
        }
        Ok(())
    }

    async fn embed_batch(self, lease: Arc<Lease<Embed>>) -> anyhow::Result<Finished> {
        let Embed(space) = lease.job;
        let mut tx = self.db.begin().await?;
        let Some(model) = &self.model else { return lease.finish(tx, None).await };
        let batch = match self.remembers(&mut tx, space).await? {
            true => pending(&mut tx, space, model.id).await?,
            false => Vec::new(),
        };
        if batch.is_empty() {
            return lease.finish(tx, None).await;
        }
        tx.commit().await?;

        let vectors = model.embed_all(&batch, lease.attempt() > PATIENCE).await?;

        let mut tx = self.db.begin().await?;
        // Memory may have been switched off while the model worked.
        if !self.remembers(&mut tx, space).await? {
            return lease.finish(tx, None).await;
        }
        if let Some(vector) = vectors.iter().flatten().next() {
            drop_other_lengths(&mut tx, space, model.id, vector.len()).await?;
        }
        store(&mut tx, space, model.id, &batch, &vectors).await?;
        let is_done = pending(&mut tx, space, model.id).await?.is_empty();
        let again = (!is_done).then_some(tx.now());
        lease.finish(tx, again).await
    }

    /// Locks the chat, and tells whether it still exists and has its memory on.
    async fn remembers(&self, tx: &mut Tx, space: SpaceId) -> Result<bool> {
        match Audience::lock(tx, space).await {
            Ok(audience) => Ok(ChatSettings::of(tx, &audience, &self.settings).await?.chat_memory),
            Err(sqlx::Error::RowNotFound) => Ok(false),
            Err(error) => Err(error),
        }
    }
}

impl Model {
    fn new(settings: &config::Embedding) -> anyhow::Result<Self> {
        // Two servers may mean different models by one name.
        let hash = Sha256::digest(format!("{} {}", settings.endpoint.base_url, settings.model));
        let id = hash.iter().take(7).fold(1, |id, byte| id << 8 | i64::from(*byte));
        let resting_until = Mutex::new(DateTime::<Utc>::MIN_UTC);
        let is_remote = settings.endpoint.base_url.starts_with("https:");
        let query_deadline = if is_remote { REMOTE_QUERY_DEADLINE } else { QUERY_DEADLINE };
        Ok(Self {
            id: ModelId(id),
            embedder: Embedder::new(settings)?,
            query_deadline,
            resting_until,
        })
    }

    fn resting_until(&self) -> MutexGuard<'_, DateTime<Utc>> {
        self.resting_until.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A text that the server won't take gets no vector. Fails only if the server takes nothing.
    async fn embed_all(
        &self,
        batch: &[Pending],
        doubt_outage: bool,
    ) -> std::result::Result<Vec<Option<Vec<f32>>>, llm::Error> {
        let texts: Vec<Clean> = batch
            .iter()
            .map(|entry| match entry.text.trim() {
                "" => Clean::new("…"),
                _ => entry.text.truncated(MAX_CHARS),
            })
            .collect();
        match self.embedder.embed(&texts, BATCH_DEADLINE).await {
            Ok(vectors) => return Ok(vectors.into_iter().map(Some).collect()),
            Err(error) if error.is_transient() && !doubt_outage => return Err(error),
            Err(_) => self.embedder.check().await?,
        };
        let mut vectors = Vec::new();
        for text in &texts {
            vectors.push(self.embed_alone(text).await?);
        }
        Ok(vectors)
    }

    async fn embed_alone(&self, text: &Clean) -> std::result::Result<Option<Vec<f32>>, llm::Error> {
        for text in [text.clone(), text.truncated(SHORT_CHARS)] {
            if let Ok(mut vectors) = self.embedder.embed(&[text], BATCH_DEADLINE).await {
                return Ok(vectors.pop());
            }
        }
        self.embedder.check().await?;
        tracing::warn!("the embedder refused a text, which will be found by its words alone");
        Ok(None)
    }
}

/// Entries that `model` has not seen: new ones before those of another model, and the newest first.
async fn pending(tx: &mut Tx, space: SpaceId, model: ModelId) -> Result<Vec<Pending>> {
    sqlx::query_as(
        "SELECT place, revision,
                coalesce(text, (SELECT text FROM chat_messages WHERE space_id = $1 AND id = message_id)) AS text
         FROM ((SELECT place, revision, text, message_id FROM recall_entries WHERE space_id = $1 AND model = 0 ORDER BY place DESC LIMIT $3)
               UNION ALL
               (SELECT place, revision, text, message_id FROM recall_entries WHERE space_id = $1 AND model > 0 AND model < $2
                ORDER BY model DESC, place DESC LIMIT $3)
               UNION ALL
               (SELECT place, revision, text, message_id FROM recall_entries WHERE space_id = $1 AND model > $2
                ORDER BY model DESC, place DESC LIMIT $3)
               LIMIT $3) AS entry",
    )
    .bind(space)
    .bind(model)
    .bind(BATCH)
    .fetch_all(&mut **tx)
    .await
}

/// Starts the chat afresh if the server has put a model of another size behind the same name.
async fn drop_other_lengths(
    tx: &mut Tx,
    space: SpaceId,
    model: ModelId,
    length: usize,
) -> Result<()> {
    sqlx::query(
        "UPDATE recall_entries SET model = 0, revision = DEFAULT
         WHERE space_id = $1 AND model = $2 AND $3 <> (
             SELECT length(vector) FROM recall_vectors WHERE space_id = $1 AND model = $2 ORDER BY place DESC LIMIT 1)",
    )
    .bind(space)
    .bind(model)
    .bind(length as i32)
    .execute(&mut **tx)
    .await
    .map(drop)
}

/// Passes over the entries that were edited or deleted meanwhile, or are being deleted now.
async fn store(
    tx: &mut Tx,
    space: SpaceId,
    model: ModelId,
    batch: &[Pending],
    vectors: &[Option<Vec<f32>>],
) -> Result<()> {
    let unchanged: Vec<Place> = sqlx::query_scalar(
        "WITH unchanged AS MATERIALIZED (
             SELECT made.place FROM unnest($3::bigint[], $4::bigint[]) AS made (place, revision),
             LATERAL (SELECT FROM recall_entries WHERE space_id = $1 AND place = made.place AND revision = made.revision
                      FOR NO KEY UPDATE SKIP LOCKED) AS entry),
         replaced AS (
             DELETE FROM recall_vectors WHERE space_id = $1 AND place = ANY (ARRAY(SELECT place FROM unchanged)))
         UPDATE recall_entries SET model = $2 WHERE space_id = $1 AND place = ANY (ARRAY(SELECT place FROM unchanged))
         RETURNING place",
    )
    .bind(space)
    .bind(model)
    .bind(batch.iter().map(|entry| entry.place).collect::<Vec<_>>())
    .bind(batch.iter().map(|entry| entry.revision).collect::<Vec<_>>())
    .fetch_all(&mut **tx)
    .await?;
    let made = batch
        .iter()
        .zip(vectors)
        .filter_map(|(entry, vector)| Some((entry.place, vector.as_deref()?)));
    let made: Vec<_> = made.filter(|(place, _)| unchanged.contains(place)).collect();
    vectors::insert(tx, space, model, &made).await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_has_time_for_a_tls_handshake() {
        for (url, millis) in [("http://localhost/v1", 800), ("HTTPS://localhost/v1", 2_000)] {
            let pairs = [("TG_EMBEDDING_BASE_URL", url), ("TG_EMBEDDING_MODEL", "small")];
            let settings = Settings::from_pairs(pairs).unwrap().embedding.unwrap();
            assert_eq!(Model::new(&settings).unwrap().query_deadline.as_millis(), millis);
        }
    }
}
