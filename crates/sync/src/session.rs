//! One job's work on one database.

use std::{pin::Pin, sync::Arc};

use chrono::{DateTime, Utc};
use config::NotionDatabase;
use db::{
    Tx,
    queue::{Job, Lease},
};
use notion::{Client, Id, Page};
use people::SpaceId;

use crate::{
    Engine,
    absorb::{Absorb, Outcome},
    databases::{self, Stored},
    jobs::PushProfile,
    layout::Layout,
    links::{Link, Links},
};

/// A job's lease, whatever the kind of job.
pub(crate) trait Fence: Sync {
    fn commit(&self, tx: Tx) -> Pin<Box<dyn Future<Output = anyhow::Result<()>> + Send + '_>>;
}

impl<J: Job> Fence for Lease<J> {
    fn commit(&self, tx: Tx) -> Pin<Box<dyn Future<Output = anyhow::Result<()>> + Send + '_>> {
        Box::pin(Lease::commit(self, tx))
    }
}

/// Notion has asked for a pause, of this worker or another.
#[derive(Debug, thiserror::Error)]
#[error("Notion asks for fewer requests; try again after {}", .0.format("%H:%M:%S UTC"))]
pub(crate) struct Paused(pub DateTime<Utc>);

impl Paused {
    pub(crate) fn check(stored: &Stored, now: DateTime<Utc>) -> Result<(), Self> {
        stored.paused_until.filter(|until| now < *until).map_or(Ok(()), |until| Err(Self(until)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Someone waits for it: a change in the chat, or a poll.
    Prompt,
    Backlog,
    /// Reads the columns anew, and sees to the profiles itself.
    FullPass,
}

pub(crate) struct Session<'a> {
    pub engine: &'a Engine,
    pub fence: &'a dyn Fence,
    /// For reads. A write is always urgent, so that it follows its read at once.
    pub client: Client,
    pub layout: Arc<Layout>,
    pub pulled: usize,
    /// Whether this data source's rows have all been read, by the time that a page is created.
    pub is_listed: bool,
    purpose: Purpose,
    found_by: Id,
}

impl<'a> Session<'a> {
    /// None if the database is neither configured nor set up.
    pub(crate) async fn open(
        engine: &'a Engine,
        fence: &'a dyn Fence,
        database: NotionDatabase,
        stored: &Stored,
        purpose: Purpose,
    ) -> anyhow::Result<Option<Self>> {
        let Some(found_by) = engine.wanted(database, stored) else { return Ok(None) };
        Paused::check(stored, engine.db().now())?;
        let client = if purpose == Purpose::Prompt {
            engine.client().urgent()
        } else {
            engine.client().clone()
        };
        let cached = engine.with_cache(database, |cache| cache.layout.clone());
        // Another process may have seen the columns change.
        let is_good =
            |layout: &Layout| purpose != Purpose::FullPass && layout.known == stored.columns.0;
        let layout = match cached.filter(|(id, layout)| *id == found_by && is_good(layout)) {
            Some((_, layout)) => layout,
            None => Arc::new(engine.find_layout(&client, database, found_by, stored).await?),
        };
        let is_listed = purpose == Purpose::FullPass
            || stored.synced_at.is_some() && stored.source() == Some(layout.source());
        let session =
            Self { engine, fence, client, layout, pulled: 0, is_listed, purpose, found_by };
        session
            .keep_layout(
                stored.source() != Some(session.layout.source())
                    || session.layout.known != stored.columns.0,
            )
            .await?;
        Ok(Some(session))
    }

    /// Reads the columns again, which also proves that the database is there and shared.
    pub(crate) async fn refresh_layout(&mut self) -> anyhow::Result<()> {
        let old = self.layout.clone();
        self.layout = Arc::new(
            self.engine.read_layout(&self.client, old.database, old.source(), &old.known).await?,
        );
        self.keep_layout(self.layout.known != old.known).await
    }

    /// Reads the columns again if any of the pages shows that they have changed.
    pub(crate) async fn fit_layout(&mut self, pages: &[Page]) -> anyhow::Result<()> {
        if pages.iter().all(|page| self.layout.fits(page)) {
            Ok(())
        } else {
            self.refresh_layout().await
        }
    }

    async fn keep_layout(&self, changed: bool) -> anyhow::Result<()> {
        if changed {
            let mut tx = self.begin().await?;
            databases::set_layout(&mut tx, &self.layout).await?;
            self.fence.commit(tx).await?;
        }
        self.engine.with_cache(self.database(), |cache| {
            cache.layout = Some((self.found_by, self.layout.clone()))
        });
        Ok(())
    }

    pub(crate) fn database(&self) -> NotionDatabase {
        self.layout.database
    }

    pub(crate) fn links(&self) -> Links {
        Links::of(&self.layout)
    }

    pub(crate) fn now(&self) -> DateTime<Utc> {
        self.engine.db().now()
    }

    pub(crate) async fn begin(&self) -> db::Result<Tx> {
        self.engine.db().begin().await
    }

    /// For a transaction that changes links.
    pub(crate) async fn begin_locked(&self) -> db::Result<Tx> {
        let mut tx = self.begin().await?;
        Links::lock(&mut tx).await?;
        Ok(tx)
    }

    /// Like [`Self::begin_locked`], unless another job has changed `link` since it was read.
    pub(crate) async fn begin_if_current(&self, link: &Link) -> db::Result<Option<Tx>> {
        let mut tx = self.begin_locked().await?;
        Ok(self.links().is_current(&mut tx, link).await?.then_some(tx))
    }

    pub(crate) async fn absorb(
        &mut self,
        tx: &mut Tx,
        page: &Page,
        link: &mut Link,
    ) -> db::Result<Outcome> {
        let (settings, layout) = (self.engine.settings(), &*self.layout);
        let outcome =
            Absorb { tx, settings, layout, page, link, outcome: Outcome::default() }.run().await?;
        self.count_pulled(tx, &outcome.changed).await?;
        Ok(outcome)
    }

    /// Notes that one row has changed records of these chats.
    pub(crate) async fn count_pulled(
        &mut self,
        tx: &mut Tx,
        changed: &[SpaceId],
    ) -> db::Result<()> {
        self.pulled += usize::from(!changed.is_empty());
        if self.database() == NotionDatabase::Preferences && self.purpose != Purpose::FullPass {
            for &space in changed {
                tx.enqueue(&PushProfile { space }).await?;
            }
        }
        Ok(())
    }
}
