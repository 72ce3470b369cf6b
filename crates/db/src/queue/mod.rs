//! Durable jobs: queued in the caller's transaction, leased to one worker at a time, retried with backoff.
//!
//! A job is named by its kind and key, and exists at most once. Asking for it again moves it
//! earlier, or, while it runs, makes it run once more.

mod lease;
#[cfg(test)]
mod tests;
mod workers;

use chrono::{DateTime, TimeDelta, Utc};
pub use lease::{Finished, Lease, LeaseLost};
use sanitize::Clean;
use serde::{Serialize, de::DeserializeOwned};
use sqlx::{AssertSqlSafe, types::Json};
pub use workers::Workers;

use crate::{Db, Result, Tx};

/// Each `NOTIFY` here carries the kind of job that fell due or moved.
const CHANNEL: &str = "todo_bot_jobs";

pub trait Job: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Stored, so it never changes.
    const KIND: &'static str;
    const QUEUE: Queue = Queue::Jobs;
    /// After so many failures in a row the job is kept as dead. `None` retries for ever.
    const MAX_ATTEMPTS: Option<i32> = Some(10);
    /// The longest pause between attempts.
    const MAX_BACKOFF: TimeDelta = TimeDelta::minutes(5);

    fn key(&self) -> String {
        String::new()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Queue {
    Jobs,
    NotionSync,
}

impl Queue {
    /// Puts this queue's table in place of `{queue}`.
    fn sql(self, template: &'static str) -> AssertSqlSafe<String> {
        let table = match self {
            Self::Jobs => "jobs",
            Self::NotionSync => "notion_sync_queue",
        };
        AssertSqlSafe(template.replace("{queue}", table))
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
        sqlx::query(J::QUEUE.sql(
            "WITH queued AS (
                 INSERT INTO {queue} AS job (kind, key, payload, next_run_at) VALUES ($1, $2, $3, $4)
                 ON CONFLICT (kind, key) DO UPDATE SET
                     payload = excluded.payload,
                     next_run_at = CASE WHEN job.lease IS NOT NULL THEN job.next_run_at
                                        WHEN job.dead THEN $4
                                        ELSE least(job.next_run_at, $4) END,
                     rerun_at = CASE WHEN job.lease IS NOT NULL THEN least(job.rerun_at, $4) END,
                     attempt = CASE WHEN job.dead THEN 0 ELSE job.attempt END,
                     dead = false)
             SELECT pg_notify($5, $1)",
        ))
        .bind(J::KIND)
        .bind(job.key())
        .bind(Json(job))
        .bind(at)
        .bind(CHANNEL)
        .execute(&mut **self)
        .await?;
        Ok(())
    }

    /// Gives every dead job in `queue` a new life, and counts them.
    pub async fn revive(&mut self, queue: Queue) -> Result<u64> {
        let revived = sqlx::query(queue.sql(
            "UPDATE {queue} SET dead = false, attempt = 0, next_run_at = $1 WHERE dead RETURNING pg_notify($2, kind)",
        ));
        Ok(revived.bind(self.now()).bind(CHANNEL).execute(&mut **self).await?.rows_affected())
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
        let now = self.now();
        let token = fastrand::i64(..);
        let rows: Vec<(String, String, i32)> = sqlx::query_as(J::QUEUE.sql(
            "WITH due AS MATERIALIZED (
                 SELECT key, next_run_at FROM {queue}
                 WHERE kind = $1 AND NOT dead AND next_run_at <= $2 AND ($6::text IS NULL OR key = $6)
                 ORDER BY next_run_at LIMIT $3 FOR UPDATE SKIP LOCKED),
             leased AS (
                 UPDATE {queue} job SET lease = $4, next_run_at = $5, rerun_at = NULL, attempt = attempt + 1
                 FROM due WHERE job.kind = $1 AND job.key = due.key
                 RETURNING job.key, payload::text, attempt, due.next_run_at)
             SELECT key, payload, attempt FROM leased ORDER BY next_run_at",
        ))
        .bind(J::KIND)
        .bind(now)
        .bind(i64::try_from(limit).unwrap_or(i64::MAX))
        .bind(token)
        .bind(now + lease::TERM)
        .bind(only_key)
        .fetch_all(&self.pool)
        .await?;

        let mut leases = Vec::with_capacity(rows.len());
        for (key, payload, attempt) in rows {
            let hold = lease::Hold { db: self.clone(), queue: J::QUEUE, kind: J::KIND, key, token };
            match serde_json::from_str(&payload) {
                Ok(job) => leases.push(Lease::new(job, attempt, hold)),
                Err(_) => {
                    hold.let_go(now, attempt, Some("its payload is unreadable"), true).await?
                }
            }
        }
        Ok(leases)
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
