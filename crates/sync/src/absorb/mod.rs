//! Takes a page into Postgres, inside one transaction that holds the lock on links.

mod adopt;

use config::{NotionDatabase, Settings};
use db::{Result, Tx};
use memory::preferences::mirror::Source;
use notion::Page;
use people::SpaceId;

use crate::{
    cell::{self, Print, Remote},
    chat::{self, Chat, Part},
    jobs::{Target, Tend},
    layout::{Layout, Role},
    links::{Attempt, Link, Links, RecordRef, State},
    mapping::{self, CHAT_ID, Content, Pulled, Record},
    notes::Obstacle,
    notices,
    plan::{Base, Move},
};

pub(crate) struct Absorb<'a> {
    pub tx: &'a mut Tx,
    pub settings: &'a Settings,
    pub layout: &'a Layout,
    pub page: &'a Page,
    pub link: &'a mut Link,
    pub outcome: Outcome,
}

#[derive(Default)]
pub(crate) struct Outcome {
    /// Whose the row is, if anyone's.
    pub chat: Option<Chat>,
    /// The record that the page stands for, as it now is.
    pub record: Option<Record>,
    /// The chats whose records changed.
    pub changed: Vec<SpaceId>,
    /// The page may be the result of a create that is still unconfirmed, and was left alone.
    pub deferred: bool,
}

impl Absorb<'_> {
    /// Changes the link, which the caller saves.
    pub(crate) async fn run(mut self) -> Result<Outcome> {
        let remote = self.layout.read(self.page);
        if let Some(Attempt::Cells(sent)) = self.link.attempt.take() {
            self.link.base.recognize(sent, &remote);
        }
        self.link.busy_until = None;
        self.link.base.lapse(&remote);
        let before = self.link.obstacle.take();
        let seen = Print::of_page(&remote);
        let is_news = self.link.seen != seen || self.link.state == State::Gone;

        let still_linked = match self.link.linked() {
            Some(record) => self.follow(record, &remote, is_news).await?,
            None => false,
        };
        if !still_linked {
            self.adopt_stray(&remote, is_news).await?;
        }
        if self.link.obstacle == Some(Obstacle::Duplicate) && before != self.link.obstacle {
            self.look_at_original().await?;
        }
        (self.link.seen, self.link.edited_at) = (seen, self.page.edited_at);
        Ok(self.outcome)
    }

    /// Handles a page that has a record. False if that record has no part in it any more.
    async fn follow(&mut self, linked: RecordRef, remote: &Remote, is_news: bool) -> Result<bool> {
        let database = self.layout.database;
        let chat = Chat::lock(self.tx, self.settings, database, linked.space).await?;
        let record = mapping::load(self.tx, database, &chat.audience, linked.id).await?;
        let Some(record) = record.filter(|_| chat.part != Part::HasNone) else {
            if chat.part == Part::HasNone {
                Links::of(self.layout).shelve(self.tx, self.link).await?;
            }
            self.link.detach(State::Stray);
            return Ok(false);
        };
        let pulled = pulled(&self.link.base, database, &record, &chat, remote);
        let typed_chat = cell::text_of(remote, CHAT_ID);
        let space = match pulled.contains(CHAT_ID) && !typed_chat.is_empty() {
            true => chat::owner(self.tx, self.settings, database, &typed_chat, "").await?,
            false => Ok(linked.space),
        };
        let name = mapping::name(database, Some(&record.content), remote, &pulled);
        let outdated = self.link.base.is_outdated(&record.content.values(&chat));
        let adopted = match space.and_then(|space| Ok((space, name?))) {
            Ok(identity) if identity == (linked.space, record.content.name()) => {
                self.merge(chat, record, remote).await?;
                return Ok(true);
            }
            Ok((space, name)) => self.adopt(space, name, remote, is_news).await?,
            Err(obstacle) => Err(obstacle),
        };

        // The row has been given another key or another chat.
        match adopted {
            Ok(()) => self.outcome.changed.extend(erase(self.tx, &chat, &record, outdated).await?),
            Err(obstacle) => {
                (self.link.obstacle, self.link.record) = (Some(obstacle), Some(linked));
                // The record stays in force, but what the chat does to it can't go on this row.
                if record.removed || (outdated && !chat.withholds(&record)) {
                    self.link.detach(State::Stray);
                    mapping::push(self.tx, database, linked.space, linked.id).await?;
                } else {
                    self.outcome.record = Some(record);
                }
                self.outcome.chat = Some(chat);
            }
        }
        Ok(true)
    }

    /// Stores the record that a row makes by itself, over its tombstone if it has one.
    async fn insert(
        &mut self,
        chat: Chat,
        over: Option<&Record>,
        content: &Content,
        remote: &Remote,
    ) -> Result<()> {
        // Of two cells for one value, the one edited since the base counts, and the other follows.
        let base = std::mem::take(&mut self.link.base);
        let (shown, content) =
            (content.values(&chat), content.with(remote, &base.edited(remote)).0);
        let record = self.save(&chat, over, &content).await?;
        let values = content.values(&chat);
        for spec in self.layout.specs() {
            let (Some(value), Some(cell)) = (values.get(spec.field), remote.get(spec.field)) else {
                continue;
            };
            // With no base, a blank cell gets the record's value.
            if spec.role != Role::FilledIn || !cell::is_blank(&cell.value) || cell::has_mask(value)
            {
                let follows = spec.role == Role::FilledIn
                    && base.has_remote(spec.field, &cell.value)
                    && !cell::has_mask(value);
                self.link.base.agree(
                    spec.field,
                    if follows { &shown[spec.field] } else { value },
                    cell,
                    None,
                );
            }
        }
        self.bind(chat, record).await
    }

    /// Takes the cells that changed in Notion into the record.
    async fn merge(&mut self, chat: Chat, record: Record, remote: &Remote) -> Result<()> {
        let (database, before) = (self.layout.database, record.content.values(&chat));
        let pulled = pulled(&self.link.base, database, &record, &chat, remote);
        if record.removed {
            let revived = mapping::read_new(database, record.content.name(), remote).ok();
            let Some(content) = revived.filter(|_| !pulled.is_empty() && !chat.withholds(&record))
            else {
                return self.bind(chat, record).await;
            };
            let (what, value) =
                content.with(remote, &pulled).0.describe(mapping::headline(database), &chat);
            notices::notion_won(self.tx, chat.space(), &what, Some(&value)).await?;
            return self.insert(chat, Some(&record), &content, remote).await;
        }

        let (content, mut problems) = record.content.with(remote, &pulled);
        let after = content.values(&chat);
        let moved = |field: cell::Field| {
            before.get(field).map(Print::of) != after.get(field).map(Print::of)
        };
        let mut news = Vec::new();
        for spec in self.layout.specs().iter().filter(|spec| moved(spec.field)) {
            let field = spec.field;
            let (what, mut value) = content.describe(field, &chat);
            // The chat knows a status or a priority by the board's name for it, not by ours.
            let option = cell::text_of(remote, field);
            if spec.vocabulary.is_some() && pulled.contains(field) && !option.is_empty() {
                value = sanitize::Clean::new(option);
            }
            let line = (what, value);
            if self.link.base.is_behind(field, &before[field]) && !news.contains(&line) {
                news.push(line);
            }
        }
        // A row that is first met is one piece of news, however many of its cells differ.
        news.truncate(if self.link.base.is_empty() { 1 } else { news.len() });
        for (what, value) in news {
            notices::notion_won(self.tx, chat.space(), &what, Some(&value)).await?;
        }
        for (field, problem) in &problems {
            let value = cell::text_of(remote, field);
            notices::unusable(self.tx, chat.space(), &content.label(), &value, problem.clone())
                .await?;
        }

        let moves = self.link.base.plan(mapping::flow(database), &before, remote);
        for spec in self.layout.specs() {
            let field = spec.field;
            let (Some(value), Some(cell)) = (after.get(field), remote.get(field)) else { continue };
            // What follows from a pulled cell is written back only where that is the column's job.
            let stays_here = moved(field) && (spec.role != Role::FilledIn || cell::has_mask(value));
            if pulled.contains(field) || stays_here {
                self.link.base.agree(field, value, cell, problems.remove(field));
            } else if moves.get(field) == Some(&Move::Stay) && !moved(field) {
                self.link.base.agree(field, value, cell, self.link.base.problem(field).cloned());
            }
        }
        let record = if content == record.content {
            record
        } else {
            self.save(&chat, Some(&record), &content).await?
        };
        self.bind(chat, record).await
    }

    async fn save(
        &mut self,
        chat: &Chat,
        over: Option<&Record>,
        content: &Content,
    ) -> Result<Record> {
        let id =
            mapping::save(self.tx, &chat.audience, over.map(|record| record.id), content).await?;
        self.outcome.changed.push(chat.space());
        let last_change = Some((Source::Notion, self.tx.now()));
        Ok(Record { id, content: content.clone(), removed: false, last_change })
    }

    async fn bind(&mut self, mut chat: Chat, record: Record) -> Result<()> {
        if self.layout.database == NotionDatabase::Preferences && !self.outcome.changed.is_empty() {
            // The row may have been the chat's language, or its wish to leave Notion.
            chat = Chat::new(self.tx, self.settings, self.layout.database, chat.audience).await?;
        }
        let shown = self.layout.external_id(self.page);
        let basis = match self.link.external_id.take() {
            Some(own) => own,
            // A copied row brings the ExternalId of its original.
            None if mapping::chat_in(&shown).is_some()
                && !Links::of(self.layout).has_external_id(self.tx, &shown).await? =>
            {
                shown
            }
            None => self.page.id.to_string(),
        };
        let token = basis.rsplit(':').next().unwrap_or_default();
        self.link.external_id = Some(record.content.external_id(chat.audience.chat_id(), token));
        (self.link.state, self.link.record) =
            (State::Linked, Some(RecordRef { space: chat.space(), id: record.id }));
        (self.outcome.chat, self.outcome.record) = (Some(chat), Some(record));
        Ok(())
    }

    /// The original of a duplicate may be in the trash, which no poll shows.
    async fn look_at_original(&mut self) -> Result<()> {
        let Some(record) = self.link.record else { return Ok(()) };
        let holder = Links::of(self.layout).holder(self.tx, record.id).await?;
        match holder.and_then(|holder| holder.page).filter(|page| *page != self.page.id) {
            Some(page) => {
                self.tx.enqueue_first(&Tend::new(self.layout.database, Target::Page(page))).await
            }
            None => Ok(()),
        }
    }
}

/// The fields whose cells have changed since the base.
pub(crate) fn pulled(
    base: &Base,
    database: NotionDatabase,
    record: &Record,
    chat: &Chat,
    remote: &Remote,
) -> Pulled {
    let moves = base.plan(mapping::flow(database), &record.content.values(chat), remote);
    moves.into_iter().filter(|(_, way)| *way == Move::Pull).map(|(field, _)| field).collect()
}

/// Removes a record because Notion did, and says so if the chat had changed it meanwhile.
/// Returns the chat's space if there was anything to remove.
pub(crate) async fn erase(
    tx: &mut Tx,
    chat: &Chat,
    record: &Record,
    changed_here: bool,
) -> Result<Option<SpaceId>> {
    if !chat.shares(record) {
        return Ok(None);
    }
    mapping::erase(tx, &chat.audience, record).await?;
    if changed_here {
        notices::notion_won(tx, chat.space(), &record.content.label(), None).await?;
    }
    Ok(Some(chat.space()))
}
