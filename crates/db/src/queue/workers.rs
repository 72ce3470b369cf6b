//! Runs jobs. Each kind has a lane of its own, so a stuck kind delays no other.

use std::{sync::Arc, time::Duration};

use chrono::{DateTime, Utc};
use futures::future::{BoxFuture, join_all};
use sqlx::postgres::PgListener;
use tokio::{sync::Notify, task::JoinSet};
use tokio_util::sync::CancellationToken;

use super::{CHANNEL, Finished, Job, Lease, Queue};
use crate::{Db, Result};

/// Behind `NOTIFY`, in case one is missed.
const SLOW_POLL: Duration = Duration::from_secs(60);
const PAUSE_AFTER_ERROR: Duration = Duration::from_secs(1);
/// A due job that could not be leased is locked by a transaction that is about to end.
const PAUSE_WHEN_LOCKED: Duration = Duration::from_millis(10);
/// How long a running job may go on after a stop before it is handed back.
const GRACE: Duration = Duration::from_secs(3);

pub struct Workers {
    db: Db,
    lanes: Vec<Lane>,
}

struct Lane {
    queue: Queue,
    kind: &'static str,
    only_key: Option<String>,
    width: usize,
    wake: Notify,
    handler: Box<dyn Handler>,
}

/// A kind of job with its type erased.
trait Handler: Send + Sync {
    fn claim<'a>(
        &'a self,
        db: &'a Db,
        limit: usize,
        only_key: Option<&'a str>,
        stop: &'a CancellationToken,
    ) -> BoxFuture<'a, Result<Vec<BoxFuture<'static, ()>>>>;

    fn next_due<'a>(
        &self,
        db: &'a Db,
        only_key: Option<&'a str>,
    ) -> BoxFuture<'a, Result<Option<DateTime<Utc>>>>;
}

type Work<J> =
    Arc<dyn Fn(Arc<Lease<J>>) -> BoxFuture<'static, anyhow::Result<Finished>> + Send + Sync>;

impl<J: Job> Handler for Work<J> {
    fn claim<'a>(
        &'a self,
        db: &'a Db,
        limit: usize,
        only_key: Option<&'a str>,
        stop: &'a CancellationToken,
    ) -> BoxFuture<'a, Result<Vec<BoxFuture<'static, ()>>>> {
        Box::pin(async move {
            let leases = db.claim::<J>(limit, only_key).await?;
            let start = |lease| -> BoxFuture<'static, ()> {
                Box::pin(run_until_stopped(db.clone(), Arc::new(lease), self.clone(), stop.clone()))
            };
            Ok(leases.into_iter().map(start).collect())
        })
    }

    fn next_due<'a>(
        &self,
        db: &'a Db,
        only_key: Option<&'a str>,
    ) -> BoxFuture<'a, Result<Option<DateTime<Utc>>>> {
        Box::pin(db.next_due::<J>(only_key))
    }
}

async fn run_until_stopped<J: Job>(
    db: Db,
    lease: Arc<Lease<J>>,
    work: Work<J>,
    stop: CancellationToken,
) {
    let out_of_time = async {
        stop.cancelled().await;
        tokio::time::sleep(GRACE).await;
    };
    tokio::select! {
        () = lease.run(work(lease.clone())) => return,
        () = out_of_time => {}
    }
    if let Err(error) = lease.put_off(db.now()).await {
        tracing::warn!(kind = J::KIND, "the job will be retried when its lease ends: {error}");
    }
}

impl Workers {
    pub fn new(db: Db) -> Self {
        Self { db, lanes: Vec::new() }
    }

    /// Has `work` do the jobs of one kind, up to `width` at a time, each with a clone of `state`.
    pub fn serve<J: Job, S, F>(&mut self, width: usize, state: &S, work: fn(S, Arc<Lease<J>>) -> F)
    where
        S: Clone + Send + Sync + 'static,
        F: Future<Output = anyhow::Result<Finished>> + Send + 'static,
    {
        let state = state.clone();
        let work: Work<J> = Arc::new(move |lease| Box::pin(work(state.clone(), lease)));
        let (handler, wake) = (Box::new(work), Notify::new());
        self.lanes.push(Lane {
            queue: J::QUEUE,
            kind: J::KIND,
            only_key: None,
            width,
            wake,
            handler,
        });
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
        tokio::join!(lanes, stop.run_until_cancelled(self.listen()));
    }

    /// Does what is due, lane after lane, until nothing is.
    pub async fn drain(&self, stop: &CancellationToken) -> Result<()> {
        let mut worked = true;
        while std::mem::take(&mut worked) && !stop.is_cancelled() {
            for lane in &self.lanes {
                let jobs = lane
                    .handler
                    .claim(&self.db, lane.width, lane.only_key.as_deref(), stop)
                    .await?;
                worked |= !join_all(jobs).await.is_empty();
            }
        }
        Ok(())
    }

    /// Whether none of the jobs served here is due or running, in this process or another.
    pub async fn is_idle(&self) -> Result<bool> {
        let served = |queue| self.lanes.iter().filter(move |lane| lane.queue == queue);
        let kinds = |queue| served(queue).map(|lane| lane.kind).collect::<Vec<_>>();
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
        self.lanes.iter().for_each(|lane| lane.wake.notify_one());
        while let Some(notification) = listener.try_recv().await? {
            let woken = self.lanes.iter().filter(|lane| lane.kind == notification.payload());
            woken.for_each(|lane| lane.wake.notify_one());
        }
        Ok(())
    }
}

impl Lane {
    async fn run(&self, db: &Db, stop: &CancellationToken) {
        let mut running = JoinSet::new();
        while !stop.is_cancelled() {
            while running.try_join_next().is_some() {}
            let next_look = self.start_due_jobs(db, &mut running, stop).await;
            let full = running.len() >= self.width;
            let pause = async {
                match next_look {
                    Ok(Some(due)) if due <= db.now() => tokio::time::sleep(PAUSE_WHEN_LOCKED).await,
                    Ok(Some(due)) => {
                        drop(tokio::time::timeout(SLOW_POLL, db.clock.sleep_until(due)).await)
                    }
                    Ok(None) => tokio::time::sleep(SLOW_POLL).await,
                    Err(error) => {
                        tracing::debug!(kind = self.kind, "can't look for jobs: {error}");
                        tokio::time::sleep(PAUSE_AFTER_ERROR).await;
                    }
                }
            };
            tokio::select! {
                () = stop.cancelled() => {}
                _ = running.join_next(), if full => {}
                () = self.wake.notified(), if !full => {}
                () = pause, if !full => {}
            }
        }
        while running.join_next().await.is_some() {}
    }

    /// Returns when the next job falls due.
    async fn start_due_jobs(
        &self,
        db: &Db,
        running: &mut JoinSet<()>,
        stop: &CancellationToken,
    ) -> Result<Option<DateTime<Utc>>> {
        let only_key = self.only_key.as_deref();
        for job in self.handler.claim(db, self.width - running.len(), only_key, stop).await? {
            running.spawn(job);
        }
        if running.len() >= self.width {
            return Ok(None);
        }
        self.handler.next_due(db, only_key).await
    }
}
