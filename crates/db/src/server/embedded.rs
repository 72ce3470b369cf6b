//! One process's share in the embedded server: the first one in starts it, the last one out stops it.

use std::fs::File;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::ServerError;
use super::cluster::Cluster;
use super::folder::{Lock, START_LOCK, USERS_LOCK};

pub(super) struct Embedded {
    cluster: Cluster,
    /// `None` once this process has left.
    share: Mutex<Option<Lock>>,
}

impl Embedded {
    pub(super) fn join(data_dir: &Path) -> Result<Self, ServerError> {
        let cluster = Cluster::at(data_dir, &[])?;
        // The share comes first: from here on, a process that leaves knows that it isn't the last.
        let share = cluster.folder.lock(USERS_LOCK, File::lock_shared)?;
        let embedded = Self { cluster, share: Mutex::new(Some(share)) };
        embedded.cluster.ensure_running()?;
        Ok(embedded)
    }

    pub(super) fn cluster(&self) -> &Cluster {
        &self.cluster
    }

    /// Starts the server again after it has died, unless this process has left.
    pub(super) fn revive(&self) -> Result<(), ServerError> {
        let share = self.share();
        if share.is_none() {
            return Ok(());
        }
        tracing::warn!("the embedded Postgres has stopped; starting it again");
        self.cluster.ensure_running()
    }

    pub(super) fn leave(&self) {
        let Some(share) = self.share().take() else { return };
        if let Err(error) = self.stop_if_last(share) {
            tracing::warn!(%error, "could not stop the embedded Postgres");
        }
    }

    fn stop_if_last(&self, share: Lock) -> Result<(), ServerError> {
        let _turn = self.cluster.folder.lock(START_LOCK, File::lock)?;
        drop(share);
        let last = self.cluster.folder.open(USERS_LOCK)?.try_lock().is_ok();
        if last { self.cluster.stop() } else { Ok(()) }
    }

    fn share(&self) -> MutexGuard<'_, Option<Lock>> {
        self.share.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Embedded {
    fn drop(&mut self) {
        self.leave();
    }
}
