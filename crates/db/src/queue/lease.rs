//! One worker's hold on one job. Nothing that the job does is committed unless the hold still stands.

use chrono::{DateTime, Utc};

use super::{Job, hold::Hold};
use crate::{Result, Tx};

#[derive(Debug, thiserror::Error)]
#[error("another worker has taken this job over")]
pub struct LeaseLost;

/// Proof that a job was finished through its lease.
pub struct Finished(());

pub struct Lease<J> {
    pub job: J,
    hold: Hold,
}

/// A lease whose job is still JSON.
pub(super) struct Leased {
    pub(super) hold: Hold,
    pub(super) payload: String,
}

impl Leased {
    pub(super) const UNREADABLE: &str = "its payload is unreadable";

    pub(super) fn read<J: Job>(&self) -> Option<Lease<J>> {
        Some(Lease { job: serde_json::from_str(&self.payload).ok()?, hold: self.hold.clone() })
    }
}

impl<J: Job> Lease<J> {
    /// Counts from 1, and starts again after each success.
    pub fn attempt(&self) -> i32 {
        self.hold.attempt
    }

    /// Commits a step of the job.
    pub async fn commit(&self, tx: Tx) -> anyhow::Result<()> {
        self.hold.commit(tx).await
    }

    /// Commits the job's last step, and has it run `again` at that time, if any.
    pub async fn finish(&self, tx: Tx, again: Option<DateTime<Utc>>) -> anyhow::Result<Finished> {
        self.hold.finish(tx, again).await.map(Finished)
    }

    /// Does `work` while renewing the lease. An error or a panic has the job retried with backoff.
    pub async fn run(&self, work: impl Future<Output = anyhow::Result<Finished>>) {
        self.hold.run(work).await;
    }

    /// Hands the job back to be run at `at`, and counts no failure.
    pub async fn put_off(&self, at: DateTime<Utc>) -> Result<Finished> {
        self.hold.put_off(at).await.map(Finished)
    }
}
