//! A clock that was set back must not leave jobs waiting for a time that is far off again.

use chrono::{DateTime, TimeDelta, Utc};

use super::{Queue, hold::TERM};
use crate::{Db, Result};

const NOTE_EVERY: TimeDelta = TimeDelta::minutes(10);
/// Less is a correction, or another machine's clock.
const MIN_JUMP: TimeDelta = TimeDelta::minutes(1);

#[derive(Default)]
pub(super) struct ClockWatch {
    noted_at: Option<DateTime<Utc>>,
    looked_at: Option<DateTime<Utc>>,
}

impl ClockWatch {
    /// Moves the jobs back with the clock, whether it was set while this process ran or before.
    /// No job minds running early: each looks for what is due, and puts itself off.
    pub(super) async fn look(&mut self, db: &Db) -> Result<()> {
        let now = db.now();
        let is_ahead = |seen: &DateTime<Utc>| *seen > now + MIN_JUMP;
        let is_noted = self.noted_at.is_some_and(|at| now < at + NOTE_EVERY);
        if !is_noted || self.looked_at.as_ref().is_some_and(is_ahead) {
            let mut tx = db.begin().await?;
            let noted: Option<DateTime<Utc>> = sqlx::query_scalar(
                "WITH noted AS (INSERT INTO queue_clock (seen_at) VALUES ($1) ON CONFLICT (present) DO UPDATE SET seen_at = $1)
                 SELECT seen_at FROM queue_clock",
            )
            .bind(now)
            .fetch_optional(&mut *tx)
            .await?;
            if let Some(seen) = noted.max(self.looked_at).filter(is_ahead) {
                tracing::warn!("the clock was set back from {seen}; waiting jobs move with it");
                for queue in Queue::ALL {
                    sqlx::query(queue.sql(
                        "UPDATE {queue} SET next_run_at = CASE WHEN lease IS NULL THEN greatest($1, next_run_at - $2::interval)
                                                               ELSE least($3, next_run_at) END
                         WHERE next_run_at > $1 AND NOT dead",
                    ))
                    .bind(now)
                    .bind(seen + NOTE_EVERY - now)
                    .bind(now + TERM)
                    .execute(&mut *tx)
                    .await?;
                }
            }
            tx.commit().await?;
            self.noted_at = Some(now);
        }
        self.looked_at = Some(now);
        Ok(())
    }
}
