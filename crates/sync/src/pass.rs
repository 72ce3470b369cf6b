//! The full pass: every row of every database, which also finds what was trashed or never pushed.

use std::{fmt, sync::Arc};

use anyhow::{Context, anyhow, ensure};
use config::NotionDatabase;
use db::{
    Tx,
    queue::{Finished, Job, Lease, Workers},
};
use people::{Audience, SpaceId};
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;

use crate::{
    Engine, Event, Notice, Progress,
    chat::{self, Vacancy},
    consent, databases, doctor,
    jobs::{self, Name},
    keeper, mapping,
    plan::Flow,
    pull::Poll,
    session::{Fence, Purpose, Session},
    status,
};

/// Profiles come last, since they sum up what the preferences have just become.
const ORDER: [NotionDatabase; 6] = {
    use NotionDatabase::*;
    [Preferences, Tasks, Ideas, Social, Journal, Profiles]
};

#[derive(Serialize, Deserialize)]
pub(crate) struct Pass;

impl Job for Pass {
    const KIND: &'static str = "notion_pass";
    const MAX_ATTEMPTS: Option<i32> = None;
}

/// The command line's own pass. No worker serves it: it exists to be leased.
#[derive(Serialize, Deserialize)]
struct PassByHand;

impl Job for PassByHand {
    const KIND: &'static str = "notion_pass_by_hand";
    const MAX_ATTEMPTS: Option<i32> = None;
}

/// What one full sync did.
#[derive(Debug, Default)]
pub struct Report {
    /// Rows that changed something in Postgres.
    pub pulled: usize,
    /// Writes to Notion.
    pub pushed: usize,
    /// Rows left in the queue, for the worker or the next sync.
    pub waiting: i64,
    /// Missing columns and the like, which don't stop the sync.
    pub warnings: Vec<Clean>,
    failures: Vec<Clean>,
    /// Whether some failure may pass by itself.
    worth_retrying: bool,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Synced with Notion: {} pulled, {} pushed.", self.pulled, self.pushed)?;
        if self.waiting > 0 {
            write!(f, " Still queued, for the worker or the next sync: {}.", self.waiting)?;
        }
        self.warnings.iter().try_for_each(|warning| write!(f, "\n{warning}"))
    }
}

/// Makes a full pass due now. A chat that asks hears once how it went.
pub async fn request_pass(tx: &mut Tx, asked_by: Option<&Audience>) -> db::Result<()> {
    if let Some(audience) = asked_by {
        sqlx::query("INSERT INTO notion_askers AS old (space_id, asks) VALUES ($1, 1) ON CONFLICT (space_id) DO UPDATE SET asks = old.asks + 1")
            .bind(audience.space())
            .execute(&mut **tx)
            .await?;
    }
    tx.enqueue(&Pass).await
}

pub(crate) async fn run(engine: Engine, lease: Arc<Lease<Pass>>) -> anyhow::Result<Finished> {
    let mut tx = engine.db().begin().await?;
    let askers: Vec<(SpaceId, i32)> =
        sqlx::query_as("SELECT space_id, asks FROM notion_askers").fetch_all(&mut *tx).await?;
    tx.commit().await?;
    let report = match engine.pass(&*lease, &|_| {}).await {
        Ok(report) => report,
        Err(error) => return jobs::conclude(&engine, &lease, Err(error)).await,
    };

    let mut tx = engine.db().begin().await?;
    for (space, asks) in askers {
        // A chat that has asked again meanwhile stays for the next pass.
        sqlx::query("DELETE FROM notion_askers WHERE space_id = $1 AND asks = $2")
            .bind(space)
            .bind(asks)
            .execute(&mut *tx)
            .await?;
        let event = match report.failures.first() {
            Some(cause) => Event::PassFailed { cause: cause.clone() },
            None => Event::PassFinished { pulled: report.pulled, pushed: report.pushed },
        };
        tx.enqueue(&Notice { space, event }).await?;
    }
    if let Some(cause) = report.failures.first().filter(|_| report.worth_retrying) {
        lease.commit(tx).await?;
        return Err(anyhow!("{cause}"));
    }
    let next = tx.now() + engine.notion().full_every;
    lease.finish(tx, Some(next)).await
}

impl Engine {
    /// One full sync, whether or not a worker is running.
    pub async fn sync_now(&self, on_progress: impl Fn(Progress) + Sync) -> anyhow::Result<Report> {
        let mut tx = self.db().begin().await?;
        databases::set_configured(&mut tx, self.notion().databases.keys().copied()).await?;
        let any = databases::all(&mut tx).await?.iter().any(|stored| stored.is_in_use());
        ensure!(
            any,
            "no Notion database is known yet: run `todo_bot notion setup PAGE_LINK` first"
        );
        tx.enqueue(&PassByHand).await?;
        tx.commit().await?;
        let lease = self.db().claim::<PassByHand>(1, None).await?.pop();
        let lease = lease.context("another `notion sync` is running; wait for it to end")?;

        let mut report = None;
        lease
            .run(async {
                report = Some(self.pass(&lease, &on_progress).await);
                lease.finish(self.db().begin().await?, None).await
            })
            .await;
        let mut report = report.context("the sync was interrupted; run it again")??;
        ensure!(
            report.failures.is_empty(),
            report.failures.iter().map(Clean::as_str).collect::<Vec<_>>().join("\n")
        );
        self.drain_rows(&mut report, &on_progress).await?;
        Ok(report)
    }

    /// Works off the queue, which after a large first sync may take long.
    async fn drain_rows(
        &self,
        report: &mut Report,
        on_progress: &(dyn Fn(Progress) + Sync),
    ) -> anyhow::Result<()> {
        let mut workers = Workers::new(self.db().clone());
        jobs::serve_rows(self, &mut workers);
        let (stop, writes_before) = (CancellationToken::new(), self.writes());
        let watch = async {
            loop {
                self.db().clock().sleep(chrono::TimeDelta::seconds(10)).await;
                on_progress(Progress::Writing {
                    rows_left: status::queued(&mut self.db().begin().await?).await?,
                });
            }
        };
        let drained: db::Result<()> = tokio::select! {
            drained = workers.drain(&stop) => drained,
            failed = watch => failed,
        };
        drained?;
        report.pushed += self.writes() - writes_before;
        report.waiting = status::queued(&mut self.db().begin().await?).await?;
        Ok(())
    }

    /// A database that fails stops no other.
    async fn pass(
        &self,
        fence: &dyn Fence,
        on_progress: &(dyn Fn(Progress) + Sync),
    ) -> anyhow::Result<Report> {
        let mut tx = self.db().begin().await?;
        let (all, mut in_use) = (databases::all(&mut tx).await?, Vec::new());
        let vacancy = chat::vacancy(&mut tx, self.settings()).await?;
        for database in ORDER {
            let stored = all.iter().find(|stored| stored.name == mapping::title(database));
            if stored.and_then(|stored| self.wanted(database, stored)).is_some() {
                in_use.push(database);
                if let (Some(every), Flow::BothWays) =
                    (self.notion().poll_every, mapping::flow(database))
                {
                    tx.enqueue_at(&Poll(Name(database)), tx.now() + every).await?;
                }
            }
        }
        if !in_use.is_empty() {
            keeper::note(&mut tx, self.settings()).await?;
        }
        fence.commit(tx).await?;

        let (mut report, writes_before) = (Report::default(), self.writes());
        report.warnings.extend(vacancy.as_ref().map(|it| Clean::new(it.to_string())));
        for database in in_use {
            let vacancy = vacancy.as_ref().filter(|_| mapping::is_board(database));
            match self.pass_over(database, vacancy, fence, on_progress, &mut report).await {
                Ok(()) => {}
                Err(error) if jobs::is_for_the_queue(&error) => return Err(error),
                Err(error) => {
                    let mut tx = self.db().begin().await?;
                    report.failures.push(databases::failed(&mut tx, database, &error).await?);
                    report.worth_retrying |= !databases::needs_owner(&error);
                    fence.commit(tx).await?;
                }
            }
        }
        report.pushed = self.writes() - writes_before;
        let mut tx = self.db().begin().await?;
        for audience in Audience::all_chats(&mut tx).await? {
            consent::ask(&mut tx, &audience, self.settings()).await?;
        }
        fence.commit(tx).await?;
        if !report.worth_retrying {
            let mut tx = self.db().begin().await?;
            jobs::hasten(&mut tx).await?;
            fence.commit(tx).await?;
        }
        Ok(report)
    }

    async fn pass_over(
        &self,
        database: NotionDatabase,
        vacancy: Option<&Vacancy>,
        fence: &dyn Fence,
        on_progress: &(dyn Fn(Progress) + Sync),
        report: &mut Report,
    ) -> anyhow::Result<()> {
        let (title, stored) = (mapping::title(database), jobs::stored(self, database).await?);
        let Some(mut session) =
            Session::open(self, fence, database, &stored, Purpose::FullPass).await?
        else {
            return Ok(());
        };
        let listed = session
            .pull_all(&|rows| on_progress(Progress::Reading { database: title, rows }))
            .await;
        report.pulled += session.pulled;
        let (started, gap) = listed?;

        let faults = doctor::column_faults(&session.layout, self.notion())
            .into_iter()
            .filter(|fault| !fault.ok);
        let mut warnings: Vec<_> =
            faults.map(|fault| fault.text).chain(gap.map(|gap| gap.to_string())).collect();
        report.warnings.extend(warnings.iter().map(|it| Clean::new(format!("{title}: {it}"))));
        warnings.extend(vacancy.map(Vacancy::to_string));
        let warning = (!warnings.is_empty()).then(|| Clean::new(warnings.join("; ")));
        let mut tx = self.db().begin().await?;
        databases::polled(&mut tx, database, started).await?;
        databases::synced(&mut tx, database, warning.as_ref()).await?;
        fence.commit(tx).await
    }
}
