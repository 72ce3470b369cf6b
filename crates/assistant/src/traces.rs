//! What each turn did and how long it took. Every name in a trace comes from the code, so it holds nobody's words.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::Instant,
};

use chrono::{DateTime, TimeDelta, Utc};
use db::{Result, Tx};
use people::{Audience, SpaceId};
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

const CLEANUP_BATCH: u32 = 10_000;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Step {
    step: String,
    outcome: String,
    ms: f32,
}

/// One attempt at a turn.
#[derive(Serialize, sqlx::FromRow)]
pub struct TurnTrace {
    at: DateTime<Utc>,
    outcome: String,
    ms: f32,
    #[sqlx(json)]
    steps: Vec<Step>,
}

pub(crate) struct Tracer {
    started: Instant,
    steps: Mutex<Vec<Step>>,
}

impl Tracer {
    pub(crate) fn start() -> Self {
        Self { started: Instant::now(), steps: Mutex::default() }
    }

    /// Notes a step that began at `since` and has just ended.
    pub(crate) fn note(&self, step: impl Into<String>, outcome: &'static str, since: Instant) {
        self.steps().push(Step { step: step.into(), outcome: outcome.into(), ms: millis(since) });
    }

    /// A checkpoint keeps these, so that a restart loses none.
    pub(crate) fn steps(&self) -> MutexGuard<'_, Vec<Step>> {
        self.steps.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) async fn store(
        &self,
        tx: &mut Tx,
        chat: SpaceId,
        outcome: &'static str,
    ) -> Result<()> {
        let label = if outcome == "done" { "done" } else { "interrupted" };
        telemetry::TURN.with_label_values(&[label]).observe(self.started.elapsed().as_secs_f64());
        let steps = std::mem::take(&mut *self.steps());
        sqlx::query("INSERT INTO turn_traces (space_id, at, outcome, ms, steps) VALUES ($1, $2, $3, $4, $5)")
            .bind(chat)
            .bind(tx.now())
            .bind(outcome)
            .bind(millis(self.started))
            .bind(Json(steps))
            .execute(&mut **tx)
            .await?;
        Ok(())
    }
}

/// To a tenth.
fn millis(since: Instant) -> f32 {
    (since.elapsed().as_secs_f32() * 1e4).round() / 10.0
}

/// The chat's last `count` traces, oldest first.
pub async fn latest(tx: &mut Tx, chat: &Audience, count: u32) -> Result<Vec<TurnTrace>> {
    sqlx::query_as("SELECT at, outcome, ms, steps FROM (SELECT id, at, outcome, ms, steps FROM turn_traces WHERE space_id = $1 ORDER BY id DESC LIMIT $2) last ORDER BY id")
        .bind(chat.space())
        .bind(i64::from(count))
        .fetch_all(&mut **tx)
        .await
}

/// Deletes one batch of those older than `ttl`, and tells whether more may be left.
pub async fn delete_expired(tx: &mut Tx, ttl: TimeDelta) -> Result<bool> {
    let deleted = sqlx::query(
        "DELETE FROM turn_traces WHERE ctid = ANY (ARRAY(SELECT ctid FROM turn_traces WHERE at < $1 LIMIT $2))",
    )
    .bind(tx.now() - ttl)
    .bind(i64::from(CLEANUP_BATCH))
    .execute(&mut **tx)
    .await?;
    Ok(deleted.rows_affected() == u64::from(CLEANUP_BATCH))
}
