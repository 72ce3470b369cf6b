//! The daily backup of the embedded Postgres.

use std::sync::Arc;

use anyhow::Result;
use chrono::TimeDelta;
use config::Settings;
use db::{
    Db, Tx,
    backup::Daily,
    queue::{Finished, Job, Lease, Workers},
};
use serde::{Deserialize, Serialize};

use crate::Start;

const EVERY: TimeDelta = TimeDelta::days(1);

#[derive(Serialize, Deserialize)]
pub struct DailyBackup;

impl Job for DailyBackup {
    const KIND: &'static str = "daily_backup";
    const MAX_ATTEMPTS: Option<i32> = None;
    const MAX_BACKOFF: TimeDelta = TimeDelta::hours(1);
}

impl DailyBackup {
    /// `None` if they are switched off, or the server is not ours.
    pub fn folder(settings: &Settings) -> Option<Daily> {
        let database = &settings.database;
        Daily::beside_embedded(&database.data_dir)
            .filter(|_| database.daily_backup && database.url.is_none())
    }

    pub(crate) async fn serve(
        db: &Db,
        settings: &Settings,
        workers: &mut Workers,
        tx: &mut Tx,
        start: Start,
    ) -> Result<()> {
        let folder = Self::folder(settings);
        if folder.is_some() {
            tx.enqueue(&Self).await?;
        }
        // Served even when off, to clear a job that earlier settings or a restored backup left.
        workers.serve(1, &(db.clone(), folder, start), back_up);
        Ok(())
    }
}

/// The folder, not the queue, tells whether one is due: restarts and restores then change nothing.
async fn back_up(
    (db, folder, start): (Db, Option<Daily>, Start),
    lease: Arc<Lease<DailyBackup>>,
) -> Result<Finished> {
    let Some(folder) = folder else { return lease.finish(db.begin().await?, None).await };
    let fresh = folder.latest(db.now()).filter(|latest| db.now() < latest.made_at + EVERY);
    let made_at = match fresh {
        Some(latest) if start == Start::OnSchedule => latest.made_at,
        _ => {
            let contents = folder.take(&db).await?;
            tracing::info!("made the daily backup: {contents}");
            contents.made_at
        }
    };
    lease.finish(db.begin().await?, Some(made_at + EVERY)).await
}
