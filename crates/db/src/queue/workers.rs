//! Runs jobs. Each kind has a lane of its own, so a stuck kind delays no other.

use std::sync::Arc;

use chrono::{DateTime, NaiveDateTime, Utc};
use futures::future::{join, join_all};
use sqlx::postgres::PgListener;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use super::{
    CHANNEL, Finished, Job, Kind, Lease, Queue,
    hold::TERM,
    lane::{Lane, PAUSE_AFTER_ERROR, Work},
    set_back::ClockWatch,
};
use crate::{Db, Result};

pub struct Workers {
    db: Db,
    lanes: Vec<Lane>,
    survey_now: Notify,
}

impl Workers {
    pub fn new(db: Db) -> Self {
        Self { db, lanes: Vec::new(), survey_now: Notify::new() }
    }

    /// Has `work` do the jobs of one kind, up to `width` at a time, each with a clone of `state`.
    pub fn serve<J: Job, S, F>(&mut self, width: usize, state: &S, work: fn(S, Arc<Lease<J>>) -> F)
    where
        S: Clone + Send + Sync + 'static,
        F: Future<Output = anyhow::Result<Finished>> + Send + 'static,
    {
        let state = state.clone();
        let work: Work =
            Box::new(move |job| Some(Box::pin(work(state.clone(), Arc::new(job.read()?)))));
        self.lanes.push(Lane::new(Kind::of::<J>(), width, work));
    }

    /// Like [`Self::serve`], for one job of its kind and no other.
    pub fn serve_only<J: Job, S, F>(&mut self, job: &J, state: &S, work: fn(S, Arc<Lease<J>>) -> F)
    where
        S: Clone + Send + Sync + 'static,
        F: Future<Output = anyhow::Result<Finished>> + Send + 'static,
    {
        self.serve(1, state, work);
        if let Some(lane) = self.lanes.last_mut() {
            lane.only_key = Some(job.key());
        }
    }

    /// Works until `stop`, and then lets running jobs finish or hands them back.
    pub async fn run(&self, stop: &CancellationToken) {
        let lanes = join_all(self.lanes.iter().map(|lane| lane.run(&self.db, stop)));
        tokio::join!(lanes, stop.run_until_cancelled(join(self.listen(), self.keep_surveying())));
    }

    /// Does what is due, lane after lane, until nothing is.
    pub async fn drain(&self, stop: &CancellationToken) -> Result<()> {
        let mut worked = true;
        while std::mem::take(&mut worked) && !stop.is_cancelled() {
            for lane in &self.lanes {
                let (jobs, _) = lane.claim(&self.db, lane.width).await?;
                worked |=
                    !join_all(jobs.into_iter().map(|job| lane.work_on(job, stop))).await.is_empty();
            }
        }
        Ok(())
    }

    /// Whether none of the jobs served here is due or running, in this process or another.
    pub async fn is_idle(&self) -> Result<bool> {
        let served = |queue| self.lanes.iter().filter(move |lane| lane.kind.queue == queue);
        let kinds = |queue| served(queue).map(|lane| lane.kind.name).collect::<Vec<_>>();
        let keys: Vec<_> = served(Queue::Jobs).map(|lane| lane.only_key.as_deref()).collect();
        // One statement, so that work passing from one queue to the other can't slip between two looks.
        sqlx::query_scalar(
            "SELECT NOT EXISTS (
                 SELECT FROM jobs JOIN unnest($2::text[], $3::text[]) AS lane (kind, only_key) USING (kind)
                 WHERE NOT dead AND (lease IS NOT NULL OR next_run_at <= $1) AND key = coalesce(only_key, key)
                 UNION ALL
                 SELECT FROM notion_sync_queue
                 WHERE NOT dead AND (lease IS NOT NULL OR next_run_at <= $1) AND kind = ANY ($4))",
        )
        .bind(self.db.now())
        .bind(kinds(Queue::Jobs))
        .bind(keys)
        .bind(kinds(Queue::NotionSync))
        .fetch_one(&self.db.pool)
        .await
    }

    /// Stands behind `NOTIFY`. A job that was handed over sends none, so this looks once in each
    /// lease's term, and learns of a dead worker's lease before it runs out.
    async fn keep_surveying(&self) {
        let mut clock = ClockWatch::default();
        loop {
            let next_survey = self.db.now() + TERM;
            for outcome in [clock.look(&self.db).await, self.survey().await] {
                if let Err(error) = outcome {
                    tracing::debug!("can't look for jobs: {error}");
                    self.db.note_failure(&error.into());
                }
            }
            tokio::select! {
                () = self.survey_now.notified() => {}
                () = self.db.clock.sleep_until(next_survey) => {}
                // The clock may stand still, or be set back.
                () = tokio::time::sleep(TERM.to_std().unwrap_or_default()) => {}
            }
        }
    }

    async fn survey(&self) -> Result<()> {
        let next_due: Vec<Option<DateTime<Utc>>> = sqlx::query_scalar(
            "SELECT least(
                 (SELECT min(next_run_at) FROM jobs WHERE kind = lane.kind AND NOT dead AND key = coalesce(only_key, key)),
                 (SELECT min(next_run_at) FROM notion_sync_queue WHERE kind = lane.kind AND NOT dead))
             FROM unnest($1::text[], $2::text[]) WITH ORDINALITY AS lane (kind, only_key, place) ORDER BY place",
        )
        .bind(Vec::from_iter(self.lanes.iter().map(|lane| lane.kind.name)))
        .bind(Vec::from_iter(self.lanes.iter().map(|lane| lane.only_key.as_deref())))
        .fetch_all(&self.db.pool)
        .await?;
        for (lane, next_due) in self.lanes.iter().zip(next_due) {
            next_due.into_iter().for_each(|at| lane.expect(at));
        }
        Ok(())
    }

    async fn listen(&self) {
        loop {
            if let Err(error) = self.pass_on_notifications().await {
                tracing::warn!("lost touch with Postgres, and will try again: {error}");
                tokio::time::sleep(PAUSE_AFTER_ERROR).await;
            }
        }
    }

    async fn pass_on_notifications(&self) -> Result<()> {
        // The listener keeps its connection for good, so it must not take one of the pool's.
        let options = self.db.pool.connect_options().as_ref().clone();
        let own = sqlx::postgres::PgPoolOptions::new()
            .max_connections(1)
            .max_lifetime(None)
            .idle_timeout(None);
        let mut listener = PgListener::connect_with(&own.connect_lazy_with(options)).await?;
        listener.listen(CHANNEL).await?;
        self.survey_now.notify_one();
        while let Some(notification) = listener.try_recv().await? {
            let Some((kind, due_at)) = read_notification(notification.payload()) else { continue };
            self.lanes
                .iter()
                .filter(|lane| lane.kind.name == kind)
                .for_each(|lane| lane.expect(due_at));
        }
        Ok(())
    }
}

/// The kind of job, and when one falls due.
fn read_notification(payload: &str) -> Option<(&str, DateTime<Utc>)> {
    let (kind, seconds) = payload.split_once(' ')?;
    Some((kind, NaiveDateTime::parse_from_str(seconds, "%s%.f").ok()?.and_utc()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_notification_tells_the_time_to_the_microsecond() {
        let (kind, due_at) = super::read_notification("turn 1798000000.000250").unwrap();
        assert_eq!((kind, due_at.timestamp_micros()), ("turn", 1_798_000_000_000_250));
    }
}
