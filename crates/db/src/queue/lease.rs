//! One worker's hold on one job. Nothing that the job does is committed unless the hold still stands.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use futures::FutureExt;
use sanitize::Clean;

use super::{CHANNEL, Job, Queue};
use crate::{Db, Result, Tx};

/// How long a killed worker's job waits before another takes it.
pub(super) const TERM: TimeDelta = TimeDelta::seconds(10);
const RENEW_EVERY: Duration = Duration::from_secs(3);

#[derive(Debug, thiserror::Error)]
#[error("another worker has taken this job over")]
pub struct LeaseLost;

/// Proof that a job was finished through its lease.
pub struct Finished(());

pub struct Lease<J> {
    pub job: J,
    attempt: i32,
    hold: Hold,
}

impl<J: Job> Lease<J> {
    pub(super) fn new(job: J, attempt: i32, hold: Hold) -> Self {
        Self { job, attempt, hold }
    }

    /// Counts from 1, and starts again after each success.
    pub fn attempt(&self) -> i32 {
        self.attempt
    }

    /// Commits a step of the job.
    pub async fn commit(&self, mut tx: Tx) -> anyhow::Result<()> {
        self.fence(&mut tx).await?;
        Ok(tx.commit().await?)
    }

    /// Commits the job's last step, and has it run `again` at that time, if any.
    pub async fn finish(
        &self,
        mut tx: Tx,
        again: Option<DateTime<Utc>>,
    ) -> anyhow::Result<Finished> {
        let asked_again = self.fence(&mut tx).await?;
        let statement = match again.into_iter().chain(asked_again).min() {
            None => sqlx::query(J::QUEUE.sql("DELETE FROM {queue} WHERE kind = $1 AND key = $2"))
                .bind(J::KIND)
                .bind(&self.hold.key),
            Some(at) => sqlx::query(J::QUEUE.sql(
                "UPDATE {queue} SET next_run_at = $3, lease = NULL, rerun_at = NULL, attempt = 0, last_error = NULL
                 WHERE kind = $1 AND key = $2 RETURNING pg_notify($4, kind)",
            ))
            .bind(J::KIND)
            .bind(&self.hold.key)
            .bind(at)
            .bind(CHANNEL),
        };
        statement.execute(&mut *tx).await?;
        tx.commit().await?;
        Ok(Finished(()))
    }

    /// Does `work` while renewing the lease. An error or a panic has the job retried with backoff.
    pub async fn run(&self, work: impl Future<Output = anyhow::Result<Finished>>) {
        let _timer = telemetry::JOB.with_label_values(&[J::KIND]).start_timer();
        let work = std::panic::AssertUnwindSafe(work).catch_unwind();
        let outcome = tokio::select! {
            outcome = work => outcome.unwrap_or_else(|_| Err(anyhow::anyhow!("the job panicked"))),
            lost = self.hold.keep() => Err(lost.into()),
        };
        let Err(error) = outcome else { return };
        if error.is::<LeaseLost>() {
            return tracing::debug!(kind = J::KIND, "{error}");
        }
        let cause = Clean::new(format!("{error:#}")).truncated(500);
        tracing::warn!(kind = J::KIND, attempt = self.attempt, "a job failed: {cause}");
        let dead = J::MAX_ATTEMPTS.is_some_and(|most| self.attempt >= most);
        let retry_at = self.hold.db.now() + backoff(self.attempt, J::MAX_BACKOFF);
        if let Err(error) = self.hold.let_go(retry_at, self.attempt, Some(&cause), dead).await {
            tracing::warn!(kind = J::KIND, "the job will be retried when its lease ends: {error}");
        }
    }

    /// Hands the job back to be run at `at`, and counts no failure.
    pub async fn put_off(&self, at: DateTime<Utc>) -> Result<Finished> {
        self.hold.let_go(at, self.attempt - 1, None, false).await?;
        Ok(Finished(()))
    }

    /// Locks the job's row until `tx` ends, and tells when the job was asked for again, if it was.
    async fn fence(&self, tx: &mut Tx) -> anyhow::Result<Option<DateTime<Utc>>> {
        let row: Option<Option<DateTime<Utc>>> = sqlx::query_scalar(J::QUEUE.sql(
            "SELECT rerun_at FROM {queue} WHERE kind = $1 AND key = $2 AND lease = $3 FOR UPDATE",
        ))
        .bind(J::KIND)
        .bind(&self.hold.key)
        .bind(self.hold.token)
        .fetch_optional(&mut **tx)
        .await?;
        Ok(row.ok_or(LeaseLost)?)
    }
}

pub(super) struct Hold {
    pub(super) db: Db,
    pub(super) queue: Queue,
    pub(super) kind: &'static str,
    pub(super) key: String,
    pub(super) token: i64,
}

impl Hold {
    async fn keep(&self) -> LeaseLost {
        loop {
            tokio::time::sleep(RENEW_EVERY).await;
            let renewed = sqlx::query(self.queue.sql(
                "UPDATE {queue} SET next_run_at = $4 WHERE kind = $1 AND key = $2 AND lease = $3",
            ))
            .bind(self.kind)
            .bind(&self.key)
            .bind(self.token)
            .bind(self.db.now() + TERM)
            .execute(&self.db.pool)
            .await;
            // A failed renewal proves nothing: the fence decides.
            if renewed.is_ok_and(|done| done.rows_affected() == 0) {
                return LeaseLost;
            }
        }
    }

    pub(super) async fn let_go(
        &self,
        at: DateTime<Utc>,
        attempt: i32,
        error: Option<&str>,
        dead: bool,
    ) -> Result<()> {
        sqlx::query(self.queue.sql(
            "UPDATE {queue} SET next_run_at = $4, lease = NULL, attempt = $5, last_error = coalesce($6, last_error),
                                dead = $7 AND rerun_at IS NULL, rerun_at = NULL
             WHERE kind = $1 AND key = $2 AND lease = $3 RETURNING pg_notify($8, kind)",
        ))
        .bind(self.kind)
        .bind(&self.key)
        .bind(self.token)
        .bind(at)
        .bind(attempt)
        .bind(error)
        .bind(dead)
        .bind(CHANNEL)
        .execute(&self.db.pool)
        .await?;
        Ok(())
    }
}

/// One second, doubling up to `longest`, less up to a quarter so that jobs which failed together part.
fn backoff(attempt: i32, longest: TimeDelta) -> TimeDelta {
    let full = (1000_i64 << (attempt - 1).clamp(0, 30)).min(longest.num_milliseconds());
    TimeDelta::milliseconds(full - fastrand::i64(0..=full / 4))
}
