//! Gives a record its page, exactly once, though Notion can neither deduplicate a create nor always
//! say what became of one.

use agenda::items::{self, ItemId};
use chrono::TimeDelta;
use db::Tx;
use notion::{Error, Filter, Page, PageId};
use people::Audience;
use sanitize::Clean;

use crate::{
    cell::{self, Field},
    chat::{Chat, Part},
    draft::Drafter,
    engine::not_shared,
    layout::Layout,
    links::{Attempt, Link, RecordRef, State},
    mapping::{self, EXTERNAL_ID, Record},
    rejoin,
    row::{Step, WRITE_TERM},
    session::Session,
};

/// How long after an unclear answer a created page may still turn up in queries.
const DOUBT: TimeDelta = TimeDelta::seconds(60);
pub(crate) const LOOK_EVERY: TimeDelta = TimeDelta::seconds(15);
/// Covers Notion's cutting times down to the minute, and its clock's differing from ours.
pub(crate) const CLOCK_SLACK: TimeDelta = TimeDelta::minutes(5);

/// The longest text that a request may hold in one piece, in UTF-16 units.
const MAX_FILTER_UNITS: usize = 2000;

/// Whether `page` could be the result of the unconfirmed create `link`.
pub(crate) fn may_have_made(link: &Link, layout: &Layout, page: &Page) -> bool {
    let external_id = layout.external_id(page);
    page.created_by == Some(layout.bot)
        && page.created_at >= link.edited_at - CLOCK_SLACK
        && (external_id.is_empty() || Some(external_id) == link.external_id)
}

impl Session<'_> {
    /// The record, if it has no page and should have one.
    pub(crate) async fn lacking_page(
        &self,
        tx: &mut Tx,
        of: RecordRef,
    ) -> db::Result<Option<(Chat, Record)>> {
        let chat = Chat::of(tx, self.engine.settings(), self.database(), of.space).await?;
        let record = mapping::load(tx, self.database(), &chat.audience, of.id).await?;
        let Some(record) = record.filter(|record| {
            chat.part == Part::Takes && chat.shares(record) && record.content.deserves_a_page()
        }) else {
            return Ok(None);
        };
        let links = self.links().by_record(tx, of.id).await?;
        let has_page =
            links.iter().any(|link| matches!(link.state, State::Creating | State::Linked));
        // A page that someone took away doesn't come back unless there is something new to put on it.
        let taken_away = links.iter().find(|link| link.state == State::Gone).is_some_and(|link| {
            !link.base.is_empty() && !link.base.is_outdated(&record.content.values(&chat))
        });
        Ok((!has_page && !taken_away).then_some((chat, record)))
    }

    pub(crate) async fn create(&mut self, mut tx: Tx, of: RecordRef) -> anyhow::Result<Step> {
        let Some((chat, record)) = self.lacking_page(&mut tx, of).await? else {
            return Ok(Step::Done);
        };
        let (title, mut last_page) = ((self.layout.specs()[0].field, record.content.label()), None);
        let names = if mapping::is_board(self.database()) {
            let earlier = self.links().earlier_id(&mut tx, of.id).await?;
            let mut names = vec![(EXTERNAL_ID, Clean::new(earlier.unwrap_or_default()))];
            // An imported item may have a page that no listing has shown yet.
            if !self.is_listed {
                // Even a query would carry its title to Notion, so it is left to the full pass.
                if record.content.is_surprise_item() {
                    return Ok(Step::Done);
                }
                last_page = rejoin::last_page(&mut tx, of.id).await?;
                names.push(title);
            }
            names
        } else {
            let external_id = Clean::new(record.content.external_id(chat.audience.chat_id(), ""));
            vec![(EXTERNAL_ID, external_id), title]
        };
        tx.commit().await?;
        if let Some(page) = last_page {
            self.look_at(page).await?;
        }
        self.look_for_namesakes(names).await?;

        let mut tx = self.begin_locked().await?;
        let Some((chat, record)) = self.lacking_page(&mut tx, of).await? else {
            return Ok(Step::Again);
        };
        // The chat marks a surprise as it is added. An import and an earlier release don't.
        if record.content.is_surprise_item() {
            let audience = Audience::lock(&mut tx, of.space).await?;
            if items::mirror::keep_secret(&mut tx, &audience, ItemId(of.id.0)).await? {
                return self.fence.commit(tx).await.map(|()| Step::Done);
            }
        }
        let mut link = Link::new(None);
        let token = format!("n{:016x}", fastrand::u64(..));
        link.external_id = Some(record.content.external_id(chat.audience.chat_id(), &token));
        (link.record, link.edited_at, link.busy_until) =
            (Some(of), tx.now(), Some(tx.now() + WRITE_TERM));
        let draft = Drafter { layout: &self.layout, link: &link, page: None, now: tx.now() }
            .for_record(&chat, &record)?;
        link.attempt = Some(Attempt::Cells(draft.agreed));
        self.links().save(&mut tx, &mut link).await?;
        self.fence.commit(tx).await?;

        match self.client.urgent().create_page(self.layout.source(), &draft.cells).await {
            Ok(page) => {
                self.confirm(&mut link, &page);
                // Saved at once: whatever fails next, the page is not in doubt.
                if self.attach(&mut link, page.id).await? {
                    self.reconcile(page, link).await
                } else {
                    Ok(Step::Again)
                }
            }
            Err(Error::UnknownFate { committed: Some(id), .. }) => {
                self.engine.count_write();
                self.attach(&mut link, id.into()).await.map(|_| Step::Again)
            }
            Err(error) => {
                if let Some(mut tx) = self.begin_if_current(&link).await? {
                    if matches!(error, Error::UnknownFate { .. }) {
                        link.busy_until = Some(tx.now() + DOUBT);
                        self.links().save(&mut tx, &mut link).await?;
                    } else {
                        self.links().delete(&mut tx, &link).await?;
                    }
                    self.fence.commit(tx).await?;
                }
                Err(not_shared(self.database(), error))
            }
        }
    }

    /// Takes in a page, if it is a row of this database.
    async fn look_at(&mut self, page: PageId) -> anyhow::Result<()> {
        let Some(page) = self.fetch(page).await?.filter(|page| self.holds(page)) else {
            return Ok(());
        };
        let chores = self.take_in(&[page]).await?;
        self.queue(chores.into_iter().filter(|chore| chore.is_news())).await
    }

    /// Takes in the rows that may stand for the record already: ours from before, or hand-made.
    async fn look_for_namesakes(&mut self, names: Vec<(Field, Clean)>) -> anyhow::Result<()> {
        for (field, text) in names {
            let is_askable = !text.is_empty() && text.encode_utf16().count() <= MAX_FILTER_UNITS;
            let Some(column) = self.layout.column(field).filter(|_| is_askable) else {
                continue;
            };
            let mut listing = self
                .client
                .list(self.layout.source(), &[Filter::TextEquals(column.id.clone(), text)]);
            while let Some(pages) =
                listing.next_batch().await.map_err(|error| not_shared(self.database(), error))?
            {
                let chores = self.take_in(&pages).await?;
                self.queue(chores.into_iter().filter(|chore| chore.is_news())).await?;
            }
        }
        Ok(())
    }

    /// Looks for the page of an unconfirmed create. Once it can't turn up any more, the create is forgotten.
    pub(crate) async fn look_for_created(&mut self, mut link: Link) -> anyhow::Result<Step> {
        let last_chance = !link.is_busy(self.now());
        let mut listing = self
            .client
            .list(self.layout.source(), &[Filter::CreatedSince(link.edited_at - CLOCK_SLACK)]);
        let mut candidates = Vec::new();
        while let Some(pages) =
            listing.next_batch().await.map_err(|error| not_shared(self.database(), error))?
        {
            self.fit_layout(&pages).await?;
            candidates
                .extend(pages.into_iter().filter(|page| may_have_made(&link, &self.layout, page)));
        }
        let mut tx = self.begin().await?;
        let known = self
            .links()
            .by_pages(&mut tx, &candidates.iter().map(|page| page.id).collect::<Vec<_>>())
            .await?;
        let alone = self.links().creating(&mut tx).await?.len() == 1;
        tx.commit().await?;
        candidates.retain(|page| !known.contains_key(&page.id));

        // With no ExternalId the title has to do, or the lack of any other explanation.
        let title = self.layout.specs()[0].field;
        let is_ours = |page: &&Page| {
            let shown = cell::plain(cell::text_of(&self.layout.read(page), title));
            !self.layout.external_id(page).is_empty()
                || matches!(&link.attempt, Some(Attempt::Cells(sent)) if sent.has_remote(title, &shown))
        };
        let renamed = candidates.first().filter(|_| last_chance && alone && candidates.len() == 1);
        if let Some(page) = candidates.iter().find(is_ours).or(renamed) {
            self.attach(&mut link, page.id).await?;
        } else if !last_chance {
            return Ok(Step::Later(self.now() + LOOK_EVERY));
        } else if let Some(mut tx) = self.begin_if_current(&link).await? {
            self.links().delete(&mut tx, &link).await?;
            self.fence.commit(tx).await?;
        }
        Ok(Step::Again)
    }

    /// Records that the create made this page. False if another job got there first.
    async fn attach(&self, link: &mut Link, page: PageId) -> anyhow::Result<bool> {
        let Some(mut tx) = self.begin_if_current(link).await? else { return Ok(false) };
        if self.links().by_page(&mut tx, page).await?.id.is_some() {
            return Ok(false);
        }
        if let Some(Attempt::Cells(sent)) = link.attempt.take() {
            link.base = sent;
        }
        (link.page, link.state, link.busy_until) = (Some(page), State::Linked, None);
        self.links().save(&mut tx, link).await?;
        self.fence.commit(tx).await?;
        Ok(true)
    }
}
