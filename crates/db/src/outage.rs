//! Knowing, without asking it, that Postgres is down or can't write.
//!
//! A probe would prove little: on a full disk, some writes still find room in old pages. So the
//! failures of real work are what counts.

use chrono::{DateTime, TimeDelta, Utc};
use sanitize::Clean;
use tokio::sync::watch;

use crate::{Db, server::reason};

/// Failures that end sooner are a restart.
const LASTING: TimeDelta = TimeDelta::seconds(30);
/// Until it has lasted, whatever failed is tried again sooner than this, so a longer gap ends it.
const GAP: TimeDelta = TimeDelta::seconds(45);
/// The longest pause of a job that met an outage.
pub(crate) const MAX_PAUSE: TimeDelta = TimeDelta::minutes(2);
/// Longer than that, so whatever failed has been tried again.
const CALM: TimeDelta = TimeDelta::minutes(3);
/// Connection trouble, a full disk, no free connection, a shutdown, an I/O error, a read-only server.
const SQLSTATES: [&str; 6] = ["08", "53100", "53300", "57P", "58", "25006"];

pub(crate) type Latest = watch::Sender<Option<Outage>>;

#[derive(Clone)]
pub(crate) struct Outage {
    first_failure: DateTime<Utc>,
    last_failure: DateTime<Utc>,
    cause: Clean,
}

impl Outage {
    fn length(&self) -> TimeDelta {
        self.last_failure - self.first_failure
    }

    fn goes_on(&self, now: DateTime<Utc>) -> bool {
        (now - self.last_failure).abs() < if self.length() < LASTING { GAP } else { CALM }
    }
}

/// Whether the fault is Postgres's own, and says nothing of the work that met it.
pub fn is_outage(error: &anyhow::Error) -> bool {
    outage_in(error).is_some()
}

fn outage_in(error: &anyhow::Error) -> Option<&sqlx::Error> {
    use sqlx::Error::{Database, Io, PoolTimedOut, Tls};
    error.chain().filter_map(|cause| cause.downcast_ref()).find(|cause| match cause {
        Io(_) | Tls(_) | PoolTimedOut => true,
        Database(refusal) => {
            refusal.code().is_some_and(|code| SQLSTATES.iter().any(|known| code.starts_with(known)))
        }
        _ => false,
    })
}

impl Db {
    /// If `error` is an outage, takes note of it and tells how long that has lasted.
    pub fn note_failure(&self, error: &anyhow::Error) -> Option<TimeDelta> {
        let (cause, now) = (Clean::new(reason(outage_in(error)?)).truncated(200), self.now());
        self.outage.send_modify(|latest| {
            let going_on = latest.take().filter(|outage| outage.goes_on(now));
            let first = going_on.unwrap_or(Outage { first_failure: now, last_failure: now, cause });
            *latest = Some(Outage { last_failure: now, ..first });
        });
        self.outage.borrow().as_ref().map(Outage::length)
    }

    /// Waits until this process's work has been failing for a while, and gives the first cause.
    pub async fn outage_begun(&self) -> Clean {
        let is_lasting = |latest: &Option<Outage>| {
            latest.iter().any(|outage| outage.length() >= LASTING && outage.goes_on(self.now()))
        };
        let mut changes = self.outage.subscribe();
        // The sender is in `self`, so the channel can't close.
        let latest = changes.wait_for(is_lasting).await.ok().and_then(|latest| latest.clone());
        latest.map(|outage| outage.cause).unwrap_or_default()
    }

    /// Waits until nothing has failed for a while.
    pub async fn outage_ended(&self) {
        let going_on = || self.outage.borrow().clone().filter(|outage| outage.goes_on(self.now()));
        while let Some(outage) = going_on() {
            self.clock.sleep_until(outage.last_failure + CALM).await;
        }
    }
}
