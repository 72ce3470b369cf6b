//! Finds or makes the record for a page that has none.

use chrono::TimeDelta;
use db::Result;
use memory::preferences::mirror::Source;
use people::SpaceId;

use super::Absorb;
use crate::{
    Problem,
    cell::{self, Remote},
    chat::{self, Chat, Part},
    create,
    links::{Link, Links, RecordRef, State},
    mapping::{self, CHAT_ID, Content, Name, Pulled, Record},
    notes::Obstacle,
    notices,
    plan::Base,
    rejoin::Unlinked,
};

impl Absorb<'_> {
    pub(super) async fn adopt_stray(&mut self, remote: &Remote, is_news: bool) -> Result<()> {
        let database = self.layout.database;
        if self.link.id.is_none() {
            let creating = Links::of(self.layout).creating(self.tx).await?;
            self.outcome.deferred =
                creating.iter().any(|link| create::may_have_made(link, self.layout, self.page));
            if self.outcome.deferred {
                return Ok(());
            }
        }
        self.link.state = State::Stray;
        if mapping::is_blank(database, remote) {
            return Ok(());
        }
        let (typed_chat, external_id) =
            (cell::text_of(remote, CHAT_ID), self.layout.external_id(self.page));
        let former = self.link.record;
        let space = match former {
            // A restored row on a board that has no column to say whose it is.
            Some(former)
                if typed_chat.is_empty()
                    && external_id.is_empty()
                    && self.takes_part(former).await? =>
            {
                Ok(former.space)
            }
            _ => chat::owner(self.tx, self.settings, database, &typed_chat, &external_id).await?,
        };
        let name = mapping::name(database, None, remote, &Pulled::new());
        self.link.obstacle = match space.and_then(|space| Ok((space, name?))) {
            Ok((space, name)) => self.adopt(space, name, remote, is_news).await?.err(),
            Err(obstacle) => Some(obstacle),
        };
        Ok(())
    }

    async fn takes_part(&mut self, record: RecordRef) -> Result<bool> {
        Ok(Chat::of(self.tx, self.settings, self.layout.database, record.space).await?.part
            != Part::HasNone)
    }

    /// Links the page to the chat's record of this name, or to a new one.
    pub(super) async fn adopt(
        &mut self,
        space: SpaceId,
        name: Option<Name>,
        remote: &Remote,
        is_news: bool,
    ) -> Result<std::result::Result<(), Obstacle>> {
        let (database, links) = (self.layout.database, Links::of(self.layout));
        let chat = Chat::lock(self.tx, self.settings, database, space).await?;
        self.outcome.chat = Some(chat.clone());
        if let Some(record) = self.resume(&chat).await? {
            return self.merge(chat, record, remote).await.map(Ok);
        }
        let former = self.link.record.filter(|former| former.space == space);
        let mut known = match former {
            Some(former) if mapping::is_board(database) => {
                mapping::load(self.tx, database, &chat.audience, former.id).await?
            }
            None if mapping::is_board(database) && !chat.is_out() => {
                self.rejoin(&chat, remote).await?
            }
            _ => mapping::find(self.tx, database, &chat.audience, name.as_ref()).await?,
        };
        if chat.is_out() || known.as_ref().is_some_and(|record| chat.withholds(record)) {
            return Ok(Err(Obstacle::Withheld));
        }
        if let Some(record) = &known {
            if links.holder(self.tx, record.id).await?.is_some() {
                if !mapping::is_board(database) {
                    self.link.record = Some(RecordRef { space, id: record.id });
                    return Ok(Err(Obstacle::Duplicate));
                }
                known = None;
            } else if let (true, Some((Source::Postgres, removed_at))) =
                (record.removed, record.last_change)
                && (!is_news || self.page.edited_at + TimeDelta::minutes(1) <= removed_at)
            {
                return Ok(Err(Obstacle::RemovedInChat));
            }
        }

        match known {
            Some(record) if !record.removed => {
                // A page that was out of reach for a while goes on from where it was.
                if former.is_none_or(|former| former.id != record.id) {
                    self.link.base = Base::default();
                }
                self.merge(chat, record, remote).await?;
            }
            tombstone => match mapping::read_new(database, name.clone(), remote) {
                Ok(content) => self.insert(chat, tombstone.as_ref(), &content, remote).await?,
                Err((field, problem)) => {
                    // An empty value is a row that someone is still typing.
                    if let (Some((_, key)), true) = (name, is_news && problem != Problem::Empty) {
                        let (what, value) =
                            (sanitize::Clean::new(key.as_str()), cell::text_of(remote, field));
                        if self.link.base.problem(field).is_none()
                            || !self.has_remote(field, remote)
                        {
                            notices::unusable(self.tx, space, &what, &value, problem.clone())
                                .await?;
                        }
                        self.remember_unusable(field, remote, &problem);
                    }
                    return Ok(Err(Obstacle::BadValue(problem)));
                }
            },
        }
        Ok(Ok(()))
    }

    /// Takes up an earlier link to the same row, with its base, and returns its item. An item has no
    /// name to be found by, so without this every row of the board would be doubled on both sides.
    async fn resume(&mut self, chat: &Chat) -> Result<Option<Record>> {
        let (database, links) = (self.layout.database, Links::of(self.layout));
        if !mapping::is_board(database) || chat.part != Part::Takes {
            return Ok(None);
        }
        // Once the row has had a link of its own, the original's has nothing more to say.
        let is_new = self.link.record.is_none();
        let shown = if is_new { self.layout.external_id(self.page) } else { String::new() };
        let earlier = links.earlier(self.tx, chat.space(), self.page.id, &shown).await?;
        let Some(Link { record: Some(of), base, .. }) = earlier else { return Ok(None) };
        if links.holder(self.tx, of.id).await?.is_some() {
            return Ok(None);
        }
        let record = mapping::load(self.tx, database, &chat.audience, of.id).await?;
        let record = record.filter(|record| record.content.database() == database);
        if record.is_some() {
            self.link.base = base;
        }
        Ok(record)
    }

    /// The item that the row stood for before an export and an import parted them.
    async fn rejoin(&mut self, chat: &Chat, remote: &Remote) -> Result<Option<Record>> {
        let database = self.layout.database;
        let Ok(Content::Item(kind, fields)) = mapping::read_new(database, None, remote) else {
            return Ok(None);
        };
        let shown = self.layout.external_id(self.page);
        // A copied row brings the ExternalId of its original.
        let was_synced = mapping::chat_in(&shown).is_some()
            && !Links::of(self.layout).has_external_id(self.tx, &shown).await?;
        let (source, page) = (self.layout.source(), self.page.id);
        let unlinked = Unlinked { source, page, kind, fields: &fields, was_synced };
        match unlinked.item(self.tx, chat.space()).await? {
            Some(id) => mapping::load(self.tx, database, &chat.audience, id).await,
            None => Ok(None),
        }
    }

    fn has_remote(&self, field: cell::Field, remote: &Remote) -> bool {
        remote.get(field).is_some_and(|cell| self.link.base.has_remote(field, &cell.value))
    }

    /// So that editing the row's other cells doesn't repeat the news.
    fn remember_unusable(&mut self, field: cell::Field, remote: &Remote, problem: &Problem) {
        if let (State::Stray, Some(cell)) = (self.link.state, remote.get(field)) {
            self.link.base.agree(field, &cell.value, cell, Some(problem.clone()));
            self.link.record = None;
        }
    }
}
