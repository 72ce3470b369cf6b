//! The jobs that each settle one row, and what becomes of a job that fails.

use std::{collections::HashSet, sync::Arc};

use agenda::items::PushItem;
use chrono::{DateTime, TimeDelta, Utc};
use config::NotionDatabase;
use db::{
    Tx,
    queue::{Finished, Job, Lease, LeaseLost, Queue, Workers},
};
use memory::preferences::PushPreference;
use notion::PageId;
use people::{Audience, SpaceId};
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use crate::{
    Engine,
    chat::{Chat, Part},
    consent,
    databases::{self, Stored},
    links::{Links, RecordRef},
    mapping::{self, RecordId},
    row::is_refusal,
    session::{Paused, Purpose, Session},
};

/// More pushes at once would only collide in Notion.
const MAX_AT_ONCE: usize = 3;
/// How often a job tries while an outage lasts.
const OUTAGE_PAUSE: TimeDelta = TimeDelta::minutes(5);

/// A database in a job's payload.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Name(pub NotionDatabase);

impl From<Name> for String {
    fn from(name: Name) -> Self {
        mapping::title(name.0).to_owned()
    }
}

impl TryFrom<String> for Name {
    type Error = &'static str;

    fn try_from(title: String) -> Result<Self, Self::Error> {
        NotionDatabase::ALL
            .into_iter()
            .find(|it| mapping::title(*it) == title)
            .map(Self)
            .ok_or("no such database")
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Target {
    Page(PageId),
    Record(RecordRef),
}

/// Settles a row that a pull found wanting. It has a lane of its own, so a backlog delays no push.
#[derive(Serialize, Deserialize)]
pub(crate) struct Tend {
    database: Name,
    target: Target,
}

impl Tend {
    pub(crate) fn new(database: NotionDatabase, target: Target) -> Self {
        Self { database: Name(database), target }
    }
}

impl Job for Tend {
    const KIND: &'static str = "page_tend";
    const QUEUE: Queue = Queue::NotionSync;

    fn key(&self) -> String {
        let title = mapping::title(self.database.0);
        match self.target {
            Target::Page(page) => format!("{title}:{page}"),
            Target::Record(record) => format!("{title}:{}", record.id),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PushProfile {
    pub space: SpaceId,
}

impl Job for PushProfile {
    const KIND: &'static str = "profile_upsert";
    const QUEUE: Queue = Queue::NotionSync;

    fn key(&self) -> String {
        self.space.to_string()
    }
}

/// Takes a chat's rows out of Notion or puts them back, as `notion_sync_enabled` now says.
#[derive(Serialize, Deserialize)]
struct ReviewChat(SpaceId);

impl Job for ReviewChat {
    const KIND: &'static str = "notion_review_chat";

    fn key(&self) -> String {
        self.0.to_string()
    }
}

/// Call when `notion_sync_enabled` may have changed. If it hasn't, no request is sent.
pub async fn chat_changed(tx: &mut Tx, audience: &Audience) -> db::Result<()> {
    tx.enqueue(&ReviewChat(audience.space())).await
}

pub(crate) fn serve_rows(engine: &Engine, workers: &mut Workers) {
    let width = engine.notion().push_batch.clamp(1, MAX_AT_ONCE);
    workers.serve(1, engine, review_chat);
    workers.serve(width, engine, push_preference);
    workers.serve(width, engine, push_item);
    workers.serve(1, engine, tend);
    workers.serve(1, engine, crate::erasure::trash);
    workers.serve(1, engine, crate::erasure::trash_unconfirmed);
    workers.serve(1, engine, push_profile);
}

async fn push_preference(
    engine: Engine,
    lease: Arc<Lease<PushPreference>>,
) -> anyhow::Result<Finished> {
    let (space, id) = (lease.job.space, RecordId(lease.job.id.0));
    match push(&engine, &lease, NotionDatabase::Preferences, RecordRef { space, id }).await {
        Ok(again) => {
            let mut tx = engine.db().begin().await?;
            let audience = Audience::of(&mut tx, space).await?;
            consent::ask(&mut tx, &audience, engine.settings()).await?;
            tx.enqueue(&PushProfile { space }).await?;
            lease.finish(tx, again).await
        }
        failure => conclude_row(&engine, &lease, NotionDatabase::Preferences, failure).await,
    }
}

async fn push_item(engine: Engine, lease: Arc<Lease<PushItem>>) -> anyhow::Result<Finished> {
    let record = RecordRef { space: lease.job.space, id: RecordId(lease.job.id.0) };
    let database = mapping::board(lease.job.kind);
    conclude_row(&engine, &lease, database, push(&engine, &lease, database, record).await).await
}

async fn push_profile(engine: Engine, lease: Arc<Lease<PushProfile>>) -> anyhow::Result<Finished> {
    let record = RecordRef { space: lease.job.space, id: RecordId(lease.job.space.0) };
    let database = NotionDatabase::Profiles;
    conclude_row(&engine, &lease, database, push(&engine, &lease, database, record).await).await
}

async fn push<J: Job>(
    engine: &Engine,
    lease: &Lease<J>,
    database: NotionDatabase,
    record: RecordRef,
) -> anyhow::Result<Option<DateTime<Utc>>> {
    match Session::open(engine, lease, database, &stored(engine, database).await?, Purpose::Prompt)
        .await?
    {
        Some(mut session) => session.settle(Target::Record(record)).await,
        None => Ok(None),
    }
}

async fn tend(engine: Engine, lease: Arc<Lease<Tend>>) -> anyhow::Result<Finished> {
    let database = lease.job.database.0;
    let settled = async {
        let stored = stored(&engine, database).await?;
        // There may be thousands of these, and the polls are enough to notice that Notion is back.
        if stored.error.is_some()
            && engine.wanted(database, &stored).is_some()
            && lease.attempt() > 1
        {
            return Ok(Some(engine.db().now() + OUTAGE_PAUSE));
        }
        match Session::open(&engine, &*lease, database, &stored, Purpose::Backlog).await? {
            Some(mut session) => session.settle(lease.job.target).await,
            None => Ok(None),
        }
    };
    conclude_row(&engine, &lease, database, settled.await).await
}

async fn review_chat(engine: Engine, lease: Arc<Lease<ReviewChat>>) -> anyhow::Result<Finished> {
    let (space, mut tx) = (lease.job.0, engine.db().begin().await?);
    let chat = Chat::lock(&mut tx, engine.settings(), NotionDatabase::Preferences, space).await?;
    for database in consent::DATABASES.into_iter().filter(|_| chat.part != Part::Undecided) {
        let Some(source) = databases::get(&mut tx, database).await?.source else { continue };
        let mut records = Links::new(database, source).records(&mut tx, space).await?;
        if chat.part == Part::Takes {
            let linked: HashSet<_> = records.into_iter().collect();
            records = mapping::ids(&mut tx, database, &chat.audience).await?;
            records.retain(|id| !linked.contains(id));
        }
        for id in records {
            mapping::push(&mut tx, database, space, id).await?;
        }
    }
    lease.finish(tx, None).await
}

pub(crate) async fn stored(engine: &Engine, database: NotionDatabase) -> db::Result<Stored> {
    databases::get(&mut engine.db().autocommit().await?, database).await
}

/// Like [`conclude`], but a fault that needs the owners is told to them and waited out. No poll
/// would notice a connection that may read and not write.
async fn conclude_row<J: Job>(
    engine: &Engine,
    lease: &Lease<J>,
    database: NotionDatabase,
    result: anyhow::Result<Option<DateTime<Utc>>>,
) -> anyhow::Result<Finished> {
    // A bare 404 is about one page, which has gone since it was read.
    if let Err(error) = &result
        && databases::needs_owner(error)
        && !matches!(error.downcast_ref(), Some(notion::Error::NotFound))
    {
        let mut tx = engine.db().begin().await?;
        databases::block(&mut tx, database, error).await?;
        lease.commit(tx).await?;
        // The first failure is counted, so that `/status` shows it and `hasten` finds the job.
        if lease.attempt() > 1 {
            return Ok(lease.put_off(engine.db().now() + OUTAGE_PAUSE).await?);
        }
    }
    conclude(engine, lease, result).await
}

/// Ends a job. Only a row that Notion refuses can make it dead; an outage never does.
pub(crate) async fn conclude<J: Job>(
    engine: &Engine,
    lease: &Lease<J>,
    result: anyhow::Result<Option<DateTime<Utc>>>,
) -> anyhow::Result<Finished> {
    let error = match result {
        Ok(again) => return lease.finish(engine.db().begin().await?, again).await,
        Err(error) => error,
    };
    if let Some(until) = pause_asked_by(&error, engine.db().now()) {
        let mut tx = engine.db().begin().await?;
        Links::lock(&mut tx).await?;
        databases::pause(&mut tx, until).await?;
        return lease.finish(tx, Some(until)).await;
    }
    let is_last_life = J::MAX_ATTEMPTS.is_some_and(|most| lease.attempt() >= most);
    if is_last_life && !is_refusal(&error) && !error.is::<LeaseLost>() {
        return Ok(lease.put_off(engine.db().now() + OUTAGE_PAUSE).await?);
    }
    Err(error)
}

fn pause_asked_by(error: &anyhow::Error, now: DateTime<Utc>) -> Option<DateTime<Utc>> {
    match (error.downcast_ref(), error.downcast_ref()) {
        (Some(Paused(until)), _) => Some(*until),
        (_, Some(notion::Error::RateLimited { wait })) => Some(
            now + TimeDelta::from_std(*wait).unwrap_or(TimeDelta::MAX).min(TimeDelta::hours(1)),
        ),
        _ => None,
    }
}

/// Whether the error is no news about a database: a pause, a lost lease, or trouble with Postgres.
pub(crate) fn is_for_the_queue(error: &anyhow::Error) -> bool {
    pause_asked_by(error, DateTime::UNIX_EPOCH).is_some()
        || error.is::<LeaseLost>()
        || error.is::<sqlx::Error>()
}

/// Notion answers again, so what has failed need not wait out its backoff. Dead jobs get another life.
pub(crate) async fn hasten(tx: &mut Tx) -> db::Result<()> {
    async fn of_kind<J: Job + Unpin>(tx: &mut Tx) -> db::Result<()> {
        let jobs: Vec<Json<J>> = sqlx::query_scalar(
            "SELECT payload FROM notion_sync_queue WHERE kind = $1 AND attempt > 0 AND lease IS NULL
             ORDER BY key LIMIT 1000 FOR UPDATE SKIP LOCKED",
        )
        .bind(J::KIND)
        .fetch_all(&mut **tx)
        .await?;
        for job in jobs {
            tx.enqueue(&job.0).await?;
        }
        Ok(())
    }
    of_kind::<PushPreference>(tx).await?;
    of_kind::<PushItem>(tx).await?;
    of_kind::<PushProfile>(tx).await?;
    of_kind::<Tend>(tx).await
}
