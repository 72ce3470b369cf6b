//! Runs the jobs of one kind. It asks Postgres only when it has heard that one is due.

use std::{any::Any, sync::Arc, time::Duration};

use chrono::{DateTime, Utc};
use futures::future::BoxFuture;
use tokio::{sync::watch, task::JoinSet};
use tokio_util::sync::CancellationToken;

use super::{Finished, Job, Lease, Queue, hand_over::Arrival, lease::TERM};
use crate::{Db, Result};

pub(super) const PAUSE_AFTER_ERROR: Duration = Duration::from_secs(1);
/// A due job that could not be leased is locked by a transaction that is about to end.
const PAUSE_WHEN_LOCKED: Duration = Duration::from_millis(10);
/// How long a running job may go on after a stop before it is handed back.
const GRACE: Duration = Duration::from_secs(3);

pub(super) type Work<J> =
    Arc<dyn Fn(Arc<Lease<J>>) -> BoxFuture<'static, anyhow::Result<Finished>> + Send + Sync>;
type Running = BoxFuture<'static, ()>;
/// The jobs that were leased, and when the next falls due.
type Claimed = (Vec<Running>, Option<DateTime<Utc>>);

pub(super) struct Lane {
    pub(super) queue: Queue,
    pub(super) kind: &'static str,
    pub(super) only_key: Option<String>,
    pub(super) width: usize,
    /// The earliest that a job may be due, by all that the lane has heard.
    next_due: watch::Sender<Option<DateTime<Utc>>>,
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
    ) -> BoxFuture<'a, Result<Claimed>>;

    /// `None` for a lease of another type, which is then left to run out.
    fn adopt(&self, db: &Db, lease: Box<dyn Any>, stop: &CancellationToken) -> Option<Running>;
}

impl<J: Job> Handler for Work<J> {
    fn claim<'a>(
        &'a self,
        db: &'a Db,
        limit: usize,
        only_key: Option<&'a str>,
        stop: &'a CancellationToken,
    ) -> BoxFuture<'a, Result<Claimed>> {
        Box::pin(async move {
            let (leases, next_due) = db.claim_and_look_ahead::<J>(limit, only_key).await?;
            Ok((leases.into_iter().map(|lease| start(db, lease, self, stop)).collect(), next_due))
        })
    }

    fn adopt(&self, db: &Db, lease: Box<dyn Any>, stop: &CancellationToken) -> Option<Running> {
        Some(start(db, *lease.downcast().ok()?, self, stop))
    }
}

fn start<J: Job>(db: &Db, lease: Lease<J>, work: &Work<J>, stop: &CancellationToken) -> Running {
    let (db, lease, work, stop) = (db.clone(), Arc::new(lease), work.clone(), stop.clone());
    Box::pin(async move {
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
    })
}

impl Lane {
    pub(super) fn new<J: Job>(width: usize, work: Work<J>) -> Self {
        let (next_due, handler) = (watch::Sender::new(None), Box::new(work));
        Self { queue: J::QUEUE, kind: J::KIND, only_key: None, width, next_due, handler }
    }

    /// Has the lane look for jobs no later than `at`.
    pub(super) fn expect(&self, at: DateTime<Utc>) {
        self.next_due.send_if_modified(|next| {
            let is_earlier = next.is_none_or(|next| at < next);
            *next = if is_earlier { Some(at) } else { *next };
            is_earlier
        });
    }

    pub(super) async fn claim(
        &self,
        db: &Db,
        limit: usize,
        stop: &CancellationToken,
    ) -> Result<Claimed> {
        self.handler.claim(db, limit, self.only_key.as_deref(), stop).await
    }

    pub(super) async fn run(&self, db: &Db, stop: &CancellationToken) {
        let (door, mut arrivals) = db.doors.add(self.kind, self.width);
        let (mut running, mut news) = (JoinSet::new(), self.next_due.subscribe());
        loop {
            let (next_due, has_room) = (*news.borrow_and_update(), running.len() < self.width);
            let has_backlog = next_due.is_some_and(|at| at <= db.now());
            door.set_open(has_room && !has_backlog && self.only_key.is_none());
            tokio::select! {
                biased;
                () = stop.cancelled() => break,
                Some(_) = running.join_next() => {}
                Some(arrival) = arrivals.recv(), if has_room => {
                    self.admit(db, arrival, &mut running, stop);
                }
                () = db.clock.sleep_until(next_due.unwrap_or_default()), if has_room && next_due.is_some() => {
                    self.start_due_jobs(db, &mut running, stop).await;
                }
                _ = news.changed() => {}
            }
        }
        arrivals.close();
        while let Some(arrival) = arrivals.recv().await {
            self.admit(db, arrival, &mut running, stop);
        }
        while running.join_next().await.is_some() {}
    }

    fn admit(
        &self,
        db: &Db,
        arrival: Arrival,
        running: &mut JoinSet<()>,
        stop: &CancellationToken,
    ) {
        // A lease that has waited long might run out before its first renewal.
        if arrival.leased_until - db.now() < TERM / 2 {
            self.expect(arrival.leased_until);
        } else if let Some(job) = self.handler.adopt(db, arrival.lease, stop) {
            running.spawn(job);
        }
    }

    async fn start_due_jobs(&self, db: &Db, running: &mut JoinSet<()>, stop: &CancellationToken) {
        // Before the claim, so that what is heard during it is kept.
        self.next_due.send_replace(None);
        match self.claim(db, self.width - running.len(), stop).await {
            Ok((jobs, next_due)) => {
                if jobs.is_empty() && next_due.is_some_and(|at| at <= db.now()) {
                    tokio::time::sleep(PAUSE_WHEN_LOCKED).await;
                }
                jobs.into_iter().for_each(|job| drop(running.spawn(job)));
                next_due.into_iter().for_each(|at| self.expect(at));
            }
            Err(error) => {
                tracing::debug!(kind = self.kind, "can't look for jobs: {error}");
                db.note_failure(&error.into());
                self.expect(DateTime::UNIX_EPOCH);
                tokio::time::sleep(PAUSE_AFTER_ERROR).await;
            }
        }
    }
}
