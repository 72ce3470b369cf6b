//! Finds the rows that need attention: the recently edited ones by a poll, and all by a listing.
//!
//! Queries lag, so what they show of a known page is believed only if it is certainly newer than
//! what was last seen. Anything else is a reason to read the page itself.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use chrono::{DateTime, TimeDelta, Utc};
use db::queue::{Finished, Job, Lease};
use notion::{Direction, Filter, Gap, Listing, Page, Sort};
use people::Audience;
use serde::{Deserialize, Serialize};

use crate::{
    Engine,
    absorb::{self, Outcome},
    cell::Print,
    chat::{Chat, Part},
    databases::{self, Stored},
    engine::not_shared,
    jobs::{self, Name, Target, Tend},
    links::{Link, RecordRef, State},
    mapping, request_pass,
    row::{Write, is_refusal},
    session::{Purpose, Session},
};

/// How far before the last poll the next one starts: Notion cuts times down to the minute, its
/// queries lag, and its clock is not ours.
const OVERLAP: TimeDelta = TimeDelta::minutes(3);
/// A poll settles this many rows itself, out of the budget that is held back for pushes.
const ROWS_PER_POLL: usize = 5;
/// A listing that a fault cut short is taken up again within this time, and else begun anew.
const RESUME_WITHIN: TimeDelta = TimeDelta::minutes(15);

/// Looks for recent edits in one database.
#[derive(Serialize, Deserialize)]
pub(crate) struct Poll(pub Name);

impl Job for Poll {
    const KIND: &'static str = "notion_poll";
    const MAX_ATTEMPTS: Option<i32> = None;

    fn key(&self) -> String {
        mapping::title(self.0.0).to_owned()
    }
}

/// A row that needs a request of its own.
#[derive(Clone, Copy)]
pub(crate) struct Chore {
    pub target: Target,
    pub reason: Reason,
}

/// The most pressing first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reason {
    /// The page may have been edited or trashed.
    Unsure,
    /// An edit was just taken in, and calls for a write.
    Edited,
    /// The page is behind Postgres, or is being written.
    Behind,
}

impl Chore {
    pub(crate) fn is_news(&self) -> bool {
        self.reason != Reason::Behind
    }
}

/// A full listing under way.
pub(crate) struct Walk {
    listing: Listing,
    source: notion::DataSourceId,
    started: DateTime<Utc>,
}

pub(crate) async fn poll(engine: Engine, lease: Arc<Lease<Poll>>) -> anyhow::Result<Finished> {
    let (database, started) = (lease.job.0.0, engine.db().now());
    let stored = jobs::stored(&engine, database).await?;
    let Some(every) =
        engine.notion().poll_every.filter(|_| engine.wanted(database, &stored).is_some())
    else {
        return lease.finish(engine.db().begin().await?, None).await;
    };
    let polled = async {
        match Session::open(&engine, &*lease, database, &stored, Purpose::Prompt).await? {
            Some(mut session) => session.poll(&stored).await,
            None => Ok(true),
        }
    };
    let polled = polled.await;
    // The usual end notes only the time, which is true whoever holds the lease.
    let mut tx = match (&polled, &stored.error) {
        (Ok(true), None) => engine.db().autocommit().await?,
        _ => engine.db().begin().await?,
    };
    match polled {
        Ok(complete) => {
            databases::polled(&mut tx, database, started).await?;
            if !complete {
                request_pass(&mut tx, None).await?;
            } else if stored.error.is_some() {
                jobs::hasten(&mut tx).await?;
            }
        }
        Err(error) if jobs::is_for_the_queue(&error) => {
            drop(tx);
            return jobs::conclude(&engine, &lease, Err(error)).await;
        }
        Err(error) => drop(databases::failed(&mut tx, database, &error).await?),
    }
    let next = tx.now() + every;
    lease.finish(tx, Some(next)).await
}

impl Session<'_> {
    /// False if it takes a full pass to catch up.
    async fn poll(&mut self, stored: &Stored) -> anyhow::Result<bool> {
        let is_new = stored.polled_at.is_none() || stored.source() != Some(self.layout.source());
        let filter = [Filter::EditedSince(stored.polled_at.unwrap_or(self.now()) - OVERLAP)];
        let (mut cursor, mut client, mut allowance) = (None, self.client.clone(), ROWS_PER_POLL);
        loop {
            let newest_first = [Sort::Edited(Direction::Descending)];
            let batch =
                client.query(self.layout.source(), &filter, &newest_first, cursor.as_ref()).await;
            let batch = batch.map_err(|error| not_shared(self.database(), error))?;
            let (news, behind): (Vec<_>, _) =
                self.take_in(&batch.pages).await?.into_iter().partition(Chore::is_news);
            self.queue(behind).await?;
            self.work_off(news, &mut allowance).await?;
            if batch.next.is_none() {
                // A database that has only just been shared has never been listed.
                return Ok(!(batch.incomplete || (stored.blocked && is_new)));
            }
            // A mass edit must not use up the pushes' share of the budget.
            (cursor, client) = (batch.next, self.engine.client().clone());
        }
    }

    /// Reads the whole database and settles up to `push_batch` rows, queueing the rest. Returns when
    /// the listing began, and what it may have missed.
    pub(crate) async fn pull_all(
        &mut self,
        on_batch: &(dyn Fn(usize) + Sync),
    ) -> anyhow::Result<(DateTime<Utc>, Option<Gap>)> {
        let (database, source, now) = (self.database(), self.layout.source(), self.now());
        let cut_short = self.engine.with_cache(database, |cache| cache.walk.take());
        let mut walk = cut_short
            .filter(|walk| walk.source == source && now < walk.started + RESUME_WITHIN)
            .unwrap_or(Walk { listing: self.client.list(source, &[]), source, started: now });
        let (mut chores, mut allowance) = (Vec::new(), self.engine.notion().push_batch);
        loop {
            let pages = match walk.listing.next_batch().await {
                Ok(Some(pages)) => pages,
                Ok(None) => break,
                Err(error) => {
                    self.queue(chores).await?;
                    if !walk.listing.seen().is_empty()
                        && !matches!(error, notion::Error::Invalid { .. })
                    {
                        self.engine.with_cache(database, |cache| cache.walk = Some(walk));
                    }
                    return Err(not_shared(database, error));
                }
            };
            chores.extend(self.take_in(&pages).await?);
            if walk.listing.completeness() == Err(Gap::Unfinished) {
                on_batch(walk.listing.seen().len());
                let mut tx = self.begin().await?;
                databases::set_progress(&mut tx, database, walk.listing.seen().len()).await?;
                self.fence.commit(tx).await?;
            }
        }
        let gap = walk.listing.completeness().err();
        chores.extend(self.unlisted(gap.is_none().then(|| walk.listing.seen())).await?);
        self.work_off(chores, &mut allowance).await?;
        Ok((walk.started, gap))
    }

    /// The known pages that a complete listing lacks, and the records that have no page.
    async fn unlisted(&self, listed: Option<&HashSet<notion::PageId>>) -> db::Result<Vec<Chore>> {
        let (database, links, mut tx) = (self.database(), self.links(), self.begin().await?);
        let mut chores = Vec::new();
        if let Some(listed) = listed {
            let missing =
                links.pages(&mut tx).await?.into_iter().filter(|page| !listed.contains(page));
            chores.extend(
                missing.map(|page| Chore { target: Target::Page(page), reason: Reason::Unsure }),
            );
        }
        let mut records: Vec<_> =
            links.creating(&mut tx).await?.iter().filter_map(|link| link.record).collect();
        for audience in Audience::all_chats(&mut tx).await? {
            let chat = Chat::new(&mut tx, self.engine.settings(), database, audience).await?;
            if chat.part != Part::Takes {
                continue;
            }
            let linked: HashSet<_> =
                links.records(&mut tx, chat.space()).await?.into_iter().collect();
            for id in mapping::ids(&mut tx, database, &chat.audience).await? {
                let record = RecordRef { space: chat.space(), id };
                if !linked.contains(&id) && self.lacking_page(&mut tx, record).await?.is_some() {
                    records.push(record);
                }
            }
        }
        tx.commit().await?;
        chores.extend(
            records
                .into_iter()
                .map(|it| Chore { target: Target::Record(it), reason: Reason::Behind }),
        );
        Ok(chores)
    }

    /// Takes in what a query shows, as far as it can be believed.
    pub(crate) async fn take_in(&mut self, pages: &[Page]) -> anyhow::Result<Vec<Chore>> {
        if pages.is_empty() {
            return Ok(Vec::new());
        }
        self.fit_layout(pages).await?;
        let (mut chores, changed) = self.sift(pages).await?;
        for page in changed {
            let reason = self.take_in_changed(page).await?;
            chores.extend(reason.map(|reason| Chore { target: Target::Page(page.id), reason }));
        }
        Ok(chores)
    }

    /// Deals with the pages that are as we last saw them, under no lock, and returns the others.
    async fn sift<'p>(&self, pages: &'p [Page]) -> anyhow::Result<(Vec<Chore>, Vec<&'p Page>)> {
        let (database, mut tx) = (self.database(), self.begin().await?);
        let links = self
            .links()
            .by_pages(&mut tx, &pages.iter().map(|page| page.id).collect::<Vec<_>>())
            .await?;
        let (mut chats, mut chores, mut changed) = (HashMap::new(), Vec::new(), Vec::new());
        for page in pages {
            let remote = self.layout.read(page);
            let is_quiet = |link: &&Link| {
                link.seen == Print::of_page(&remote)
                    && link.obstacle.is_none()
                    && link.attempt.is_none()
            };
            let Some((link, linked)) =
                links.get(&page.id).filter(is_quiet).and_then(|it| Some((it, it.linked()?)))
            else {
                if links.contains_key(&page.id) || !mapping::is_blank(database, &remote) {
                    changed.push(page);
                }
                continue;
            };
            let chat = match chats.remove(&linked.space) {
                Some(chat) => chat,
                None => Chat::of(&mut tx, self.engine.settings(), database, linked.space).await?,
            };
            let record = mapping::load(&mut tx, database, &chat.audience, linked.id).await?;
            let has_new_id = link.external_id.as_deref().and_then(mapping::chat_in)
                != Some(chat.audience.chat_id());
            let outcome = Outcome { chat: Some(chat), record, ..Outcome::default() };
            if has_new_id {
                changed.push(page);
            } else if self.needs_write(&mut tx, page, link, &outcome).await? {
                chores.push(Chore { target: Target::Page(page.id), reason: Reason::Behind });
            }
            chats.extend(outcome.chat.map(|chat| (linked.space, chat)));
        }
        tx.commit().await?;
        Ok((chores, changed))
    }

    async fn take_in_changed(&mut self, page: &Page) -> anyhow::Result<Option<Reason>> {
        let mut tx = self.begin_locked().await?;
        let mut link = self.links().by_page(&mut tx, page.id).await?;
        if link.is_busy(tx.now()) {
            return Ok(Some(Reason::Behind));
        }
        if link.state == State::Gone
            || link.attempt.is_some()
            || !self.is_believable(&mut tx, page, &link).await?
        {
            return Ok(Some(Reason::Unsure));
        }
        let before = link.clone();
        let outcome = self.absorb(&mut tx, page, &mut link).await?;
        if outcome.deferred {
            return Ok(Some(Reason::Behind));
        }
        link.edited_at = link.edited_at.max(before.edited_at);
        let needs_write = self.needs_write(&mut tx, page, &link, &outcome).await?;
        let reason = if link == before { Reason::Behind } else { Reason::Edited };
        if link != before {
            self.links().save(&mut tx, &mut link).await?;
        }
        self.fence.commit(tx).await?;
        Ok(needs_write.then_some(reason))
    }

    /// Whether the page, as a query shows it, is newer than what was last seen or says nothing new.
    async fn is_believable(&self, tx: &mut db::Tx, page: &Page, link: &Link) -> db::Result<bool> {
        let remote = self.layout.read(page);
        if page.edited_at > link.edited_at || Print::of_page(&remote) == link.seen {
            return Ok(true);
        }
        // A column that comes or goes changes every page, and that must not cost a request for each.
        let Some(linked) = link.linked().filter(|_| link.obstacle.is_none()) else {
            return Ok(false);
        };
        let chat = Chat::of(tx, self.engine.settings(), self.database(), linked.space).await?;
        let record = mapping::load(tx, self.database(), &chat.audience, linked.id).await?;
        Ok(record.is_some_and(|record| {
            absorb::pulled(&link.base, self.database(), &record, &chat, &remote).is_empty()
        }))
    }

    async fn needs_write(
        &self,
        tx: &mut db::Tx,
        page: &Page,
        link: &Link,
        outcome: &Outcome,
    ) -> anyhow::Result<bool> {
        match self.next_write(tx, page, link, outcome).await {
            Ok(Write::Cells(draft)) => Ok(!draft.cells.is_empty() || !draft.agreed.is_empty()),
            Ok(Write::Trash) => Ok(true),
            // The row's own job will report it.
            Err(error) if is_refusal(&error) => Ok(true),
            Err(error) => Err(error),
        }
    }

    /// Settles the most pressing rows, as many as `allowance` has left, and queues the rest.
    async fn work_off(
        &mut self,
        mut chores: Vec<Chore>,
        allowance: &mut usize,
    ) -> anyhow::Result<()> {
        chores.sort_by_key(|chore| chore.reason);
        let mut left = chores.split_off(chores.len().min(*allowance));
        *allowance -= chores.len();
        let mut outage = None;
        for chore in chores {
            if outage.is_none() {
                match self.settle(chore.target).await {
                    Ok(None) => continue,
                    Err(error) if !is_refusal(&error) => outage = Some(error),
                    Ok(Some(_)) | Err(_) => {}
                }
            }
            left.push(chore);
        }
        self.queue(left).await?;
        outage.map_or(Ok(()), Err)
    }

    pub(crate) async fn queue(
        &self,
        chores: impl IntoIterator<Item = Chore>,
    ) -> anyhow::Result<()> {
        let chores: Vec<_> = chores.into_iter().collect();
        for batch in chores.chunks(100) {
            let mut tx = self.begin_locked().await?;
            for chore in batch {
                let job = Tend::new(self.database(), chore.target);
                match chore.reason {
                    Reason::Unsure => tx.enqueue_first(&job).await?,
                    Reason::Edited | Reason::Behind => tx.enqueue(&job).await?,
                }
            }
            self.fence.commit(tx).await?;
        }
        Ok(())
    }
}
