//! Runs the jobs of one kind. It asks Postgres only when it has heard that one is due.

use std::time::Duration;

use chrono::{DateTime, Utc};
use futures::future::BoxFuture;
use tokio::{sync::watch, task::JoinSet};
use tokio_util::sync::CancellationToken;

use super::{Finished, Kind, hand_over::Arrival, hold::TERM, lease::Leased};
use crate::{Db, Result};

pub(super) const PAUSE_AFTER_ERROR: Duration = Duration::from_secs(1);
/// A due job that could not be leased is locked by a transaction that is about to end.
const PAUSE_WHEN_LOCKED: Duration = Duration::from_millis(10);
/// How long a running job may go on after a stop before it is handed back.
const GRACE: Duration = Duration::from_secs(3);

/// Gives `None` for a job that it can't read.
pub(super) type Work =
    Box<dyn Fn(&Leased) -> Option<BoxFuture<'static, anyhow::Result<Finished>>> + Send + Sync>;

pub(super) struct Lane {
    pub(super) kind: Kind,
    pub(super) only_key: Option<String>,
    pub(super) width: usize,
    /// The earliest that a job may be due, by all that the lane has heard.
    next_due: watch::Sender<Option<DateTime<Utc>>>,
    work: Work,
}

impl Lane {
    pub(super) fn new(kind: Kind, width: usize, work: Work) -> Self {
        Self { kind, only_key: None, width, next_due: watch::Sender::new(None), work }
    }

    /// Has the lane look for jobs no later than `at`.
    pub(super) fn expect(&self, at: DateTime<Utc>) {
        self.next_due.send_if_modified(|next| {
            let is_earlier = next.is_none_or(|next| at < next);
            *next = if is_earlier { Some(at) } else { *next };
            is_earlier
        });
    }

    /// The jobs that were leased, and when the next falls due.
    pub(super) async fn claim(
        &self,
        db: &Db,
        limit: usize,
    ) -> Result<(Vec<Leased>, Option<DateTime<Utc>>)> {
        db.claim_and_look_ahead(self.kind, limit, self.only_key.as_deref()).await
    }

    /// Does the job, or hands it back if it outlasts a stop.
    pub(super) fn work_on(
        &self,
        job: Leased,
        stop: &CancellationToken,
    ) -> impl Future<Output = ()> + use<> {
        let (work, hold, stop) = ((self.work)(&job), job.hold, stop.clone());
        async move {
            let out_of_time = async {
                stop.cancelled().await;
                tokio::time::sleep(GRACE).await;
            };
            let let_go = match work {
                None => hold.give_up(Leased::UNREADABLE).await,
                Some(work) => {
                    tokio::select! {
                        () = hold.run(work) => return,
                        () = out_of_time => {}
                    }
                    hold.put_off(hold.db.now()).await
                }
            };
            if let Err(error) = let_go {
                tracing::warn!(
                    kind = hold.kind.name,
                    "the job will be retried when its lease ends: {error}"
                );
            }
        }
    }

    pub(super) async fn run(&self, db: &Db, stop: &CancellationToken) {
        let (door, mut arrivals) = db.doors.add(self.kind.name, self.width);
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
        } else {
            running.spawn(self.work_on(arrival.job, stop));
        }
    }

    async fn start_due_jobs(&self, db: &Db, running: &mut JoinSet<()>, stop: &CancellationToken) {
        // Before the claim, so that what is heard during it is kept.
        self.next_due.send_replace(None);
        match self.claim(db, self.width - running.len()).await {
            Ok((jobs, next_due)) => {
                if jobs.is_empty() && next_due.is_some_and(|at| at <= db.now()) {
                    tokio::time::sleep(PAUSE_WHEN_LOCKED).await;
                }
                jobs.into_iter().for_each(|job| drop(running.spawn(self.work_on(job, stop))));
                next_due.into_iter().for_each(|at| self.expect(at));
            }
            Err(error) => {
                tracing::debug!(kind = self.kind.name, "can't look for jobs: {error}");
                db.note_failure(&error.into());
                self.expect(DateTime::UNIX_EPOCH);
                tokio::time::sleep(PAUSE_AFTER_ERROR).await;
            }
        }
    }
}
