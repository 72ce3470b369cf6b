//! The short way for a job that a person is waiting for: the transaction that asks for it also
//! leases it, for a lane of the same process. That saves a notification, a claim and a wait for the
//! disk. The job is as durable as any: if the process dies, the lease runs out.

use std::sync::{
    Arc, Mutex, MutexGuard, PoisonError, Weak,
    atomic::{AtomicBool, Ordering},
};

use chrono::{DateTime, Utc};
use tokio::sync::mpsc::{self, OwnedPermit};

use super::{
    Kind,
    hold::{Hold, TERM},
    lease::Leased,
};
use crate::{Result, Tx};

/// The ways into this process's running lanes.
#[derive(Default)]
pub(crate) struct Doors(Mutex<Vec<Weak<Door>>>);

pub(super) struct Door {
    kind: &'static str,
    /// Only while the lane has room and nothing older waits for it.
    is_open: AtomicBool,
    arrivals: mpsc::Sender<Arrival>,
}

pub(super) struct Arrival {
    pub(super) job: Leased,
    pub(super) leased_until: DateTime<Utc>,
}

impl Doors {
    /// The door is there for as long as the caller keeps it.
    pub(super) fn add(
        &self,
        kind: &'static str,
        width: usize,
    ) -> (Arc<Door>, mpsc::Receiver<Arrival>) {
        let (arrivals, receiver) = mpsc::channel(width.max(1));
        let door = Arc::new(Door { kind, is_open: false.into(), arrivals });
        let mut doors = self.lock();
        doors.retain(|door| door.strong_count() > 0);
        doors.push(Arc::downgrade(&door));
        (door, receiver)
    }

    fn reserve(&self, kind: &str) -> Option<OwnedPermit<Arrival>> {
        let is_way_in =
            |door: &Arc<Door>| door.kind == kind && door.is_open.load(Ordering::Relaxed);
        let door = self.lock().iter().filter_map(Weak::upgrade).find(is_way_in)?;
        door.arrivals.clone().try_reserve_owned().ok()
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Weak<Door>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Door {
    pub(super) fn set_open(&self, is_open: bool) {
        self.is_open.store(is_open, Ordering::Relaxed);
    }
}

/// The jobs that one transaction has leased.
#[derive(Default)]
pub(crate) struct HandOvers {
    leased: Vec<(OwnedPermit<Arrival>, Arrival)>,
}

impl HandOvers {
    pub(crate) fn count(&self) -> usize {
        self.leased.len()
    }

    pub(crate) fn truncate(&mut self, count: usize) {
        self.leased.truncate(count);
    }

    pub(crate) fn start(self) {
        self.leased.into_iter().for_each(|(place, arrival)| drop(place.send(arrival)));
    }
}

impl Tx {
    /// False if the job has to go through the queue.
    pub(super) async fn hand_over(&mut self, kind: Kind, key: &str, payload: &str) -> Result<bool> {
        let Some(HandOvers { leased }) = &self.hand_overs else { return Ok(false) };
        let is_same = |hold: &Hold| hold.kind.name == kind.name && hold.key == key;
        if leased.iter().any(|(_, arrival)| is_same(&arrival.job.hold)) {
            return Ok(true);
        }
        let Some(place) = self.db.doors.reserve(kind.name) else { return Ok(false) };
        let (token, leased_until) = (fastrand::i64(..), self.db.now() + TERM);
        let attempt: Option<i32> = sqlx::query_scalar(kind.queue.sql(
            "INSERT INTO {queue} AS job (kind, key, payload, next_run_at, lease, attempt) VALUES ($1, $2, $3::text::jsonb, $4, $5, 1)
             ON CONFLICT (kind, key) DO UPDATE SET payload = excluded.payload, next_run_at = $4, lease = $5, attempt = job.attempt + 1
             WHERE job.lease IS NULL AND NOT job.dead
             RETURNING attempt",
        ))
        .bind(kind.name)
        .bind(key)
        .bind(payload)
        .bind(leased_until)
        .bind(token)
        .fetch_optional(&mut **self)
        .await?;
        let Some((attempt, HandOvers { leased })) = attempt.zip(self.hand_overs.as_mut()) else {
            return Ok(false);
        };
        let hold = Hold { db: self.db.clone(), kind, key: key.to_owned(), token, attempt };
        leased.push((
            place,
            Arrival { job: Leased { hold, payload: payload.to_owned() }, leased_until },
        ));
        Ok(true)
    }
}
