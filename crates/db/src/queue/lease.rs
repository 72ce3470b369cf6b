//! One worker's hold on one job. Nothing that the job does is committed unless the hold still stands.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use futures::FutureExt;
use sanitize::Clean;

use super::{Job, Queue};
use crate::{Db, Result, Tx, outage};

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
        if again.is_some() || !self.hold.delete_unless_asked_again(&mut tx).await? {
            let moved = sqlx::query(J::QUEUE.sql(
                "UPDATE {queue} SET next_run_at = least($4, rerun_at), lease = NULL, rerun_at = NULL, attempt = 0, last_error = NULL
                 WHERE kind = $1 AND key = $2 AND lease = $3 RETURNING {notify}",
            ))
            .bind(J::KIND)
            .bind(&self.hold.key)
            .bind(self.hold.token)
            .bind(again)
            .fetch_optional(&mut *tx)
            .await?;
            moved.ok_or(LeaseLost)?;
        }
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
        if let Err(error) = self.fail(&error).await {
            tracing::warn!(kind = J::KIND, "the job will be retried when its lease ends: {error}");
        }
    }

    async fn fail(&self, error: &anyhow::Error) -> Result<()> {
        let (db, cause) = (&self.hold.db, Clean::new(format!("{error:#}")).truncated(500));
        tracing::warn!(kind = J::KIND, attempt = self.attempt, "a job failed: {cause}");
        if let Some(lasted) = db.note_failure(error) {
            // An outage costs the job no life. Each try may cost a model call, so tries thin out.
            let pause = (lasted / 4).clamp(TimeDelta::seconds(1), outage::LONGEST_PAUSE);
            return self.put_off(db.now() + pause).await.map(drop);
        }
        let dead = J::MAX_ATTEMPTS.is_some_and(|most| self.attempt >= most);
        // What it was for is gone, so no retry by a person could help.
        if dead && matches!(error.downcast_ref(), Some(sqlx::Error::RowNotFound)) {
            return self
                .hold
                .delete_unless_asked_again(&mut db.autocommit().await?)
                .await
                .map(drop);
        }
        let retry_at = db.now() + backoff(self.attempt, J::MAX_BACKOFF);
        self.hold.let_go(retry_at, self.attempt, Some(&cause), dead).await
    }

    /// Hands the job back to be run at `at`, and counts no failure.
    pub async fn put_off(&self, at: DateTime<Utc>) -> Result<Finished> {
        self.hold.let_go(at, self.attempt - 1, None, false).await?;
        Ok(Finished(()))
    }

    /// Locks the job's row until `tx` ends.
    async fn fence(&self, tx: &mut Tx) -> anyhow::Result<()> {
        let row = sqlx::query(
            J::QUEUE
                .sql("SELECT FROM {queue} WHERE kind = $1 AND key = $2 AND lease = $3 FOR UPDATE"),
        )
        .bind(J::KIND)
        .bind(&self.hold.key)
        .bind(self.hold.token)
        .fetch_optional(&mut **tx)
        .await?;
        Ok(row.map(drop).ok_or(LeaseLost)?)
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

    async fn delete_unless_asked_again(&self, tx: &mut Tx) -> Result<bool> {
        let delete = sqlx::query(self.queue.sql(
            "DELETE FROM {queue} WHERE kind = $1 AND key = $2 AND lease = $3 AND rerun_at IS NULL",
        ));
        let deleted = delete.bind(self.kind).bind(&self.key).bind(self.token).execute(&mut **tx);
        Ok(deleted.await?.rows_affected() > 0)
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
             WHERE kind = $1 AND key = $2 AND lease = $3 RETURNING {notify}",
        ))
        .bind(self.kind)
        .bind(&self.key)
        .bind(self.token)
        .bind(at)
        .bind(attempt)
        .bind(error)
        .bind(dead)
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
