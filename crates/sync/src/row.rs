//! Settles one row: reads its page afresh, takes in what changed there, and writes what changed here.

use anyhow::bail;
use chrono::{DateTime, TimeDelta, Utc};
use db::Tx;
use notion::{Cells, Error, Page, PageId};

use crate::{
    absorb::{self, Outcome},
    chat::{self, Chat},
    draft::{Draft, Drafter},
    jobs::{Target, Tend},
    links::{Attempt, Link, State},
    mapping,
    plan::Flow,
    session::Session,
};

/// The longest that a write can be on its way: a wait for the budget, the client's timeout, and
/// the lag of queries. A row whose writer died is left alone for so long.
pub(crate) const WRITE_TERM: TimeDelta = TimeDelta::seconds(150);
/// How soon to look again at a row that another job is writing.
pub(crate) const LOOK_AGAIN: TimeDelta = TimeDelta::seconds(5);
/// A row settles in one or two rounds, unless it is being changed all the while.
const MAX_ROUNDS: usize = 6;

pub(crate) enum Step {
    Done,
    /// Things have moved on: start over.
    Again,
    Later(DateTime<Utc>),
}

pub(crate) enum Write {
    Cells(Draft),
    Trash,
}

impl Session<'_> {
    /// Returns when to come back, if the row has to wait.
    pub(crate) async fn settle(&mut self, target: Target) -> anyhow::Result<Option<DateTime<Utc>>> {
        let mut refused_once = false;
        for _ in 0..MAX_ROUNDS {
            match self.step(target).await {
                Ok(Step::Done) => return Ok(None),
                Ok(Step::Later(at)) => return Ok(Some(at)),
                Ok(Step::Again) => {}
                // A column or an option may be gone, or the page trashed since it was read.
                Err(error) if is_refusal(&error) && !std::mem::replace(&mut refused_once, true) => {
                    self.refresh_layout().await?;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(Some(self.now() + LOOK_AGAIN))
    }

    async fn step(&mut self, target: Target) -> anyhow::Result<Step> {
        let mut tx = self.begin().await?;
        let link = match target {
            Target::Page(page) => self.links().by_page(&mut tx, page).await?,
            Target::Record(record) => match self.links().holder(&mut tx, record.id).await? {
                Some(link) => link,
                None => return self.create(tx, record).await,
            },
        };
        tx.commit().await?;
        match link.page {
            None => self.look_for_created(link).await,
            Some(_) if link.is_busy(self.now()) => Ok(Step::Later(self.now() + LOOK_AGAIN)),
            Some(page) => self.visit(page, link).await,
        }
    }

    async fn visit(&mut self, id: PageId, link: Link) -> anyhow::Result<Step> {
        let mut page = self.fetch(id).await?;
        if link.state == State::Linked && !page.as_ref().is_some_and(|page| self.holds(page)) {
            // The page's fate says nothing if it is the whole database that is unshared or trashed.
            self.refresh_layout().await?;
            if page.is_none() {
                page = self.fetch(id).await?;
            }
        }
        match page {
            Some(page) => self.reconcile(page, link).await,
            None => self.part_with(link, false).await,
        }
    }

    pub(crate) async fn fetch(&self, id: PageId) -> Result<Option<Page>, Error> {
        match self.client.page(id).await {
            Err(Error::NotFound) => Ok(None),
            other => other.map(Some),
        }
    }

    pub(crate) fn holds(&self, page: &Page) -> bool {
        !page.in_trash && !page.is_archived && page.data_source == Some(self.layout.source())
    }

    /// `page` is fresh: from a GET, or the answer to a write. Each answer is reconciled in turn,
    /// since either side may have changed while the write was on its way.
    pub(crate) async fn reconcile(
        &mut self,
        mut page: Page,
        mut link: Link,
    ) -> anyhow::Result<Step> {
        let mut stored = link.clone();
        for _ in 0..MAX_ROUNDS {
            if !self.holds(&page) {
                return self.part_with(link, true).await;
            }
            self.fit_layout(std::slice::from_ref(&page)).await?;
            let Some(mut tx) = self.begin_if_current(&link).await? else { return Ok(Step::Again) };
            let outcome = self.absorb(&mut tx, &page, &mut link).await?;
            if outcome.deferred {
                return Ok(Step::Later(self.now() + LOOK_AGAIN));
            }
            let cells = match self.next_write(&mut tx, &page, &link, &outcome).await? {
                Write::Cells(draft) if draft.cells.is_empty() => {
                    link.base.confirm(draft.agreed, &self.layout.read(&page));
                    if link != stored {
                        self.links().save(&mut tx, &mut link).await?;
                    }
                    self.fence.commit(tx).await?;
                    return Ok(Step::Done);
                }
                Write::Cells(draft) => {
                    link.attempt = Some(Attempt::Cells(draft.agreed));
                    Some(draft.cells)
                }
                Write::Trash => {
                    link.attempt = Some(Attempt::Trash);
                    None
                }
            };
            link.busy_until = Some(self.now() + WRITE_TERM);
            self.links().save(&mut tx, &mut link).await?;
            self.fence.commit(tx).await?;
            stored = link.clone();
            page = self.write(page.id, cells.as_ref(), &mut link).await?;
        }
        self.release(link).await?;
        bail!("a row keeps changing while it is written")
    }

    /// Writes `cells`, or with none trashes the page.
    async fn write(
        &self,
        id: PageId,
        cells: Option<&Cells>,
        link: &mut Link,
    ) -> anyhow::Result<Page> {
        let client = self.client.urgent();
        let answer = match cells {
            Some(cells) => client.update_page(id, cells).await,
            None => client.trash_page(id).await,
        };
        match answer {
            Ok(page) => {
                self.confirm(link, &page);
                Ok(page)
            }
            Err(error) => {
                if !matches!(error, Error::UnknownFate { .. }) {
                    link.attempt = None;
                }
                self.release(link.clone()).await?;
                Err(error.into())
            }
        }
    }

    pub(crate) fn confirm(&self, link: &mut Link, page: &Page) {
        self.engine.count_write();
        if let Some(Attempt::Cells(sent)) =
            link.attempt.take_if(|attempt| *attempt != Attempt::Trash)
        {
            link.base.confirm(sent, &self.layout.read(page));
        }
    }

    /// Lets other jobs at the page again.
    async fn release(&self, mut link: Link) -> anyhow::Result<()> {
        let Some(mut tx) = self.begin_if_current(&link).await? else { return Ok(()) };
        link.busy_until = None;
        self.links().save(&mut tx, &mut link).await?;
        self.fence.commit(tx).await
    }

    pub(crate) async fn next_write(
        &self,
        tx: &mut Tx,
        page: &Page,
        link: &Link,
        outcome: &Outcome,
    ) -> anyhow::Result<Write> {
        let drafter = Drafter { layout: &self.layout, link, page: Some(page), now: tx.now() };
        Ok(match (&outcome.chat, &outcome.record) {
            (Some(chat), Some(record)) if !chat.shares(record) => Write::Trash,
            (Some(chat), Some(record)) => Write::Cells(drafter.for_record(chat, record)?),
            (Some(chat), None) => Write::Cells(drafter.for_stray(chat.prefs.language)?),
            (None, _) => Write::Cells(
                drafter.for_stray(chat::house_language(tx, self.engine.settings()).await?)?,
            ),
        })
    }

    /// The page has left the database. Only if Notion said so (`for_certain`) does its record go too.
    async fn part_with(&mut self, mut link: Link, for_certain: bool) -> anyhow::Result<Step> {
        if link.id.is_none() || link.state == State::Gone {
            return Ok(Step::Done);
        }
        let Some(mut tx) = self.begin_if_current(&link).await? else { return Ok(Step::Again) };
        let database = self.database();
        let by_us = link.attempt == Some(Attempt::Trash);
        if let Some(linked) = link.linked() {
            let chat = Chat::lock(&mut tx, self.engine.settings(), database, linked.space).await?;
            if let Some(record) =
                mapping::load(&mut tx, database, &chat.audience, linked.id).await?
            {
                let changed_here = link.base.is_outdated(&record.content.values(&chat));
                if by_us || !chat.shares(&record) {
                    link.detach(State::Gone);
                } else if for_certain && mapping::flow(database) == Flow::BothWays {
                    let erased = absorb::erase(&mut tx, &chat, &record, changed_here).await?;
                    self.count_pulled(&mut tx, erased.as_slice()).await?;
                    link.detach(State::Gone);
                }
                // A record that lives on keeps its base here, and gets a new page only once it changes.
                if chat.shares(&record) && (by_us || changed_here) {
                    mapping::push(&mut tx, database, linked.space, linked.id).await?;
                }
            }
            for rival in self.links().by_record(&mut tx, linked.id).await? {
                if let (State::Stray, Some(page)) = (rival.state, rival.page) {
                    tx.enqueue_first(&Tend::new(database, Target::Page(page))).await?;
                }
            }
        }
        (link.state, link.attempt, link.busy_until, link.obstacle) =
            (State::Gone, None, None, None);
        link.external_id = None;
        self.links().save(&mut tx, &mut link).await?;
        self.fence.commit(tx).await?;
        Ok(Step::Done)
    }
}

/// Whether Notion refuses this row, as opposed to being out of reach.
pub(crate) fn is_refusal(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(Error::Invalid { .. }))
}
