//! A lease with its job's type left out, so that this code exists once and not for each kind.

use std::{panic::AssertUnwindSafe, time::Duration};

use chrono::{DateTime, TimeDelta, Utc};
use futures::FutureExt;
use sanitize::Clean;

use super::{Finished, Kind, LeaseLost};
use crate::{Db, Result, Tx, outage};

/// How long a killed worker's job waits before another takes it.
pub(super) const TERM: TimeDelta = TimeDelta::seconds(10);
const RENEW_EVERY: Duration = Duration::from_secs(3);

/// A statement whose `$1`, `$2` and `$3` are the kind, the key and the lease.
macro_rules! held {
    ($hold:expr, $sql:literal) => {
        sqlx::query($hold.kind.queue.sql($sql))
            .bind($hold.kind.name)
            .bind(&$hold.key)
            .bind($hold.token)
    };
}

#[derive(Clone)]
pub(super) struct Hold {
    pub(super) db: Db,
    pub(super) kind: Kind,
    pub(super) key: String,
    pub(super) token: i64,
    pub(super) attempt: i32,
}

impl Hold {
    pub(super) async fn commit(&self, mut tx: Tx) -> anyhow::Result<()> {
        held!(self, "SELECT FROM {queue} WHERE kind = $1 AND key = $2 AND lease = $3 FOR UPDATE")
            .fetch_optional(&mut *tx)
            .await?
            .ok_or(LeaseLost)?;
        Ok(tx.commit().await?)
    }

    pub(super) async fn finish(
        &self,
        mut tx: Tx,
        again: Option<DateTime<Utc>>,
    ) -> anyhow::Result<()> {
        if again.is_some() || !self.delete_unless_asked_again(&mut tx).await? {
            held!(
                self,
                "UPDATE {queue} SET next_run_at = least($4, rerun_at), lease = NULL, rerun_at = NULL, attempt = 0, last_error = NULL
                 WHERE kind = $1 AND key = $2 AND lease = $3 RETURNING {notify}"
            )
            .bind(again)
            .fetch_optional(&mut *tx)
            .await?
            .ok_or(LeaseLost)?;
        }
        Ok(tx.commit().await?)
    }

    pub(super) async fn run(&self, work: impl Future<Output = anyhow::Result<Finished>>) {
        let kind = self.kind.name;
        let _timer = telemetry::JOB.with_label_values(&[kind]).start_timer();
        let work = AssertUnwindSafe(work).catch_unwind();
        let outcome = tokio::select! {
            outcome = work => outcome.unwrap_or_else(|_| Err(anyhow::anyhow!("the job panicked"))),
            lost = self.keep() => Err(lost.into()),
        };
        let Err(error) = outcome else { return };
        if error.is::<LeaseLost>() {
            return tracing::debug!(kind, "{error}");
        }
        if let Err(error) = self.fail(&error).await {
            tracing::warn!(kind, "the job will be retried when its lease ends: {error}");
        }
    }

    pub(super) async fn put_off(&self, at: DateTime<Utc>) -> Result<()> {
        self.let_go(at, self.attempt - 1, None, false).await
    }

    pub(super) async fn give_up(&self, cause: &str) -> Result<()> {
        self.let_go(self.db.now(), self.attempt, Some(cause), true).await
    }

    async fn fail(&self, error: &anyhow::Error) -> Result<()> {
        let (now, cause) = (self.db.now(), Clean::new(format!("{error:#}")).truncated(500));
        tracing::warn!(kind = self.kind.name, attempt = self.attempt, "a job failed: {cause}");
        if let Some(lasted) = self.db.note_failure(error) {
            // An outage costs the job no life. Each try may cost a model call, so tries thin out.
            return self
                .put_off(now + (lasted / 4).clamp(TimeDelta::seconds(1), outage::MAX_PAUSE))
                .await;
        }
        let dead = self.kind.max_attempts.is_some_and(|most| self.attempt >= most);
        // What it was for is gone, so no retry by a person could help.
        if dead && matches!(error.downcast_ref(), Some(sqlx::Error::RowNotFound)) {
            return self
                .delete_unless_asked_again(&mut self.db.autocommit().await?)
                .await
                .map(drop);
        }
        self.let_go(
            now + backoff(self.attempt, self.kind.max_backoff),
            self.attempt,
            Some(&cause),
            dead,
        )
        .await
    }

    async fn keep(&self) -> LeaseLost {
        loop {
            tokio::time::sleep(RENEW_EVERY).await;
            let renewed = held!(
                self,
                "UPDATE {queue} SET next_run_at = $4 WHERE kind = $1 AND key = $2 AND lease = $3"
            )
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
        let delete = held!(
            self,
            "DELETE FROM {queue} WHERE kind = $1 AND key = $2 AND lease = $3 AND rerun_at IS NULL"
        );
        Ok(delete.execute(&mut **tx).await?.rows_affected() > 0)
    }

    async fn let_go(
        &self,
        at: DateTime<Utc>,
        attempt: i32,
        error: Option<&str>,
        dead: bool,
    ) -> Result<()> {
        held!(
            self,
            "UPDATE {queue} SET next_run_at = $4, lease = NULL, attempt = $5, last_error = coalesce($6, last_error),
                                dead = $7 AND rerun_at IS NULL, rerun_at = NULL
             WHERE kind = $1 AND key = $2 AND lease = $3 RETURNING {notify}"
        )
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
