//! Durable jobs: queued in the caller's transaction, leased to one worker at a time, retried with backoff.
//!
//! A job is named by its kind and key, and exists at most once. Asking for it again moves it
//! earlier, or, while it runs, makes it run once more.

mod hand_over;
mod hold;
mod lane;
mod lease;
mod set_back;
#[cfg(test)]
mod tests;
mod workers;

use chrono::{DateTime, TimeDelta, Utc};
pub(crate) use hand_over::{Doors, HandOvers};
pub use lease::{Finished, Lease, LeaseLost};
use sanitize::Clean;
use serde::{Serialize, de::DeserializeOwned};
use sqlx::AssertSqlSafe;
pub use workers::Workers;

use self::{hold::Hold, lease::Leased};
use crate::{Db, Result, Tx};

/// Each `NOTIFY` here carries a kind of job and, after a space, when one falls due, in Unix seconds.
const CHANNEL: &str = "todo_bot_jobs";

pub trait Job: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Stored, so it never changes.
    const KIND: &'static str;
    const QUEUE: Queue = Queue::Jobs;
    /// After so many failures in a row the job is kept as dead. `None` retries for ever.
    const MAX_ATTEMPTS: Option<i32> = Some(10);
    /// The longest pause between attempts.
    const MAX_BACKOFF: TimeDelta = TimeDelta::minutes(5);
    /// Whether a person is waiting for it, so that it starts in the process that asks for it, if that has room.
    const IS_AWAITED: bool = false;

    fn key(&self) -> String {
        String::new()
    }
}

/// A [`Job`]'s constants as a value.
#[derive(Clone, Copy)]
struct Kind {
    name: &'static str,
    queue: Queue,
    max_attempts: Option<i32>,
    max_backoff: TimeDelta,
    is_awaited: bool,
}

impl Kind {
    fn of<J: Job>() -> Self {
        Self {
            name: J::KIND,
            queue: J::QUEUE,
            max_attempts: J::MAX_ATTEMPTS,
            max_backoff: J::MAX_BACKOFF,
            is_awaited: J::IS_AWAITED,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Queue {
    Jobs,
    NotionSync,
}

impl Queue {
    const ALL: [Self; 2] = [Self::Jobs, Self::NotionSync];

    /// Puts this queue's table in place of `{queue}`, and for `{notify}` tells the workers of the row.
    fn sql(self, template: &'static str) -> AssertSqlSafe<String> {
        let table = match self {
            Self::Jobs => "jobs",
            Self::NotionSync => "notion_sync_queue",
        };
        let notify =
            format!("pg_notify('{CHANNEL}', kind || ' ' || extract(epoch FROM next_run_at))");
        AssertSqlSafe(template.replace("{queue}", table).replace("{notify}", &notify))
    }
}

/// How the jobs of one kind are doing.
#[derive(Debug, sqlx::FromRow)]
pub struct Backlog {
    pub kind: String,
    /// Due, running or being retried.
    pub waiting: i64,
    pub dead: i64,
    /// How long the oldest has been due.
    pub overdue_seconds: i64,
    pub last_error: Option<Clean>,
}

impl Tx {
    pub async fn enqueue<J: Job>(&mut self, job: &J) -> Result<()> {
        self.enqueue_at(job, self.now()).await
    }

    /// Jobs are taken oldest first, so this one is dated back to go ahead of the line.
    pub async fn enqueue_first<J: Job>(&mut self, job: &J) -> Result<()> {
        self.enqueue_at(job, self.now() - TimeDelta::days(1)).await
    }

    /// The job will run no later than `at`. A dead job is given a new life.
    pub async fn enqueue_at<J: Job>(&mut self, job: &J, at: DateTime<Utc>) -> Result<()> {
        let payload =
            serde_json::to_string(job).map_err(|error| sqlx::Error::Encode(error.into()))?;
        self.store_job(Kind::of::<J>(), &job.key(), &payload, at).await
    }

    async fn store_job(
        &mut self,
        kind: Kind,
        key: &str,
        payload: &str,
        at: DateTime<Utc>,
    ) -> Result<()> {
        if kind.is_awaited && at <= self.now() && self.hand_over(kind, key, payload).await? {
            return Ok(());
        }
        sqlx::query(kind.queue.sql(
            "INSERT INTO {queue} AS job (kind, key, payload, next_run_at) VALUES ($1, $2, $3::text::jsonb, $4)
             ON CONFLICT (kind, key) DO UPDATE SET
                 payload = excluded.payload,
                 next_run_at = CASE WHEN job.lease IS NOT NULL THEN job.next_run_at
                                    WHEN job.dead THEN $4
                                    ELSE least(job.next_run_at, $4) END,
                 rerun_at = CASE WHEN job.lease IS NOT NULL THEN least(job.rerun_at, $4) END,
                 attempt = CASE WHEN job.dead THEN 0 ELSE job.attempt END,
                 dead = false
             RETURNING {notify}",
        ))
        .bind(kind.name)
        .bind(key)
        .bind(payload)
        .bind(at)
        .execute(&mut **self)
        .await?;
        Ok(())
    }

    /// Gives every dead job in `queue` a new life, and counts them.
    pub async fn revive(&mut self, queue: Queue) -> Result<u64> {
        let revived = sqlx::query(queue.sql(
            "UPDATE {queue} SET dead = false, attempt = 0, next_run_at = $1 WHERE dead RETURNING {notify}",
        ));
        Ok(revived.bind(self.now()).execute(&mut **self).await?.rows_affected())
    }

    /// The kinds in `queue` that have work waiting or dead.
    pub async fn backlog(&mut self, queue: Queue) -> Result<Vec<Backlog>> {
        sqlx::query_as(queue.sql(
            "SELECT kind, count(*) FILTER (WHERE NOT dead) AS waiting, count(*) FILTER (WHERE dead) AS dead,
                    greatest(0, extract(epoch FROM $1 - min(next_run_at) FILTER (WHERE NOT dead)))::bigint AS overdue_seconds,
                    max(last_error) AS last_error
             FROM {queue} WHERE attempt > 0 OR next_run_at <= $1 GROUP BY kind ORDER BY kind",
        ))
        .bind(self.now())
        .fetch_all(&mut **self)
        .await
    }
}

impl Db {
    /// Leases up to `limit` due jobs, oldest first; with `only_key`, that job alone.
    pub async fn claim<J: Job>(
        &self,
        limit: usize,
        only_key: Option<&str>,
    ) -> Result<Vec<Lease<J>>> {
        let mut leases = Vec::new();
        for leased in self.claim_and_look_ahead(Kind::of::<J>(), limit, only_key).await?.0 {
            match leased.read() {
                Some(lease) => leases.push(lease),
                None => leased.hold.give_up(Leased::UNREADABLE).await?,
            }
        }
        Ok(leases)
    }

    /// Also tells when the first of the jobs that it left falls due.
    async fn claim_and_look_ahead(
        &self,
        kind: Kind,
        limit: usize,
        only_key: Option<&str>,
    ) -> Result<(Vec<Leased>, Option<DateTime<Utc>>)> {
        let now = self.now();
        let token = fastrand::i64(..);
        let (next_due, keys, payloads, attempts): (_, Vec<String>, Vec<String>, Vec<i32>) = sqlx::query_as(kind.queue.sql(
            "WITH due AS MATERIALIZED (
                 SELECT key, next_run_at FROM {queue}
                 WHERE kind = $1 AND NOT dead AND next_run_at <= $2 AND ($6::text IS NULL OR key = $6)
                 ORDER BY next_run_at LIMIT $3 FOR UPDATE SKIP LOCKED),
             leased AS (
                 UPDATE {queue} SET lease = $4, next_run_at = $5, rerun_at = NULL, attempt = attempt + 1
                 WHERE kind = $1 AND key = ANY (ARRAY(SELECT key FROM due))
                 RETURNING key, payload::text, attempt),
             in_order AS (SELECT key, payload, attempt FROM leased JOIN due USING (key) ORDER BY next_run_at)
             SELECT (SELECT min(next_run_at) FROM {queue}
                     WHERE kind = $1 AND NOT dead AND ($6::text IS NULL OR key = $6) AND key <> ALL (ARRAY(SELECT key FROM due))),
                    ARRAY(SELECT key FROM in_order), ARRAY(SELECT payload FROM in_order), ARRAY(SELECT attempt FROM in_order)",
        ))
        .bind(kind.name)
        .bind(now)
        .bind(i64::try_from(limit).unwrap_or(i64::MAX))
        .bind(token)
        .bind(now + hold::TERM)
        .bind(only_key)
        .fetch_one(&self.pool)
        .await?;

        let leased =
            keys.into_iter().zip(attempts).zip(payloads).map(|((key, attempt), payload)| Leased {
                hold: Hold { db: self.clone(), kind, key, token, attempt },
                payload,
            });
        Ok((leased.collect(), next_due))
    }

    /// When a job of this kind next falls due, or a lease on one ends.
    pub async fn next_due<J: Job>(&self, only_key: Option<&str>) -> Result<Option<DateTime<Utc>>> {
        sqlx::query_scalar(J::QUEUE.sql(
            "SELECT min(next_run_at) FROM {queue} WHERE kind = $1 AND NOT dead AND ($2::text IS NULL OR key = $2)",
        ))
        .bind(J::KIND)
        .bind(only_key)
        .fetch_one(&self.pool)
        .await
    }
}
