//! One chat, locked for one transaction.

use std::{ops::Deref, sync::Arc};

use chrono::{DateTime, Utc};
use config::Settings;
use db::{Db, Result, Savepoint, Tx};
use memory::{
    action_log::{Object, Verb},
    messages::MessageId,
    recall::{Query, Recall},
};
use messenger::outbox::Outgoing;
use people::{Audience, Person, SpaceId, Whose, dialogs, families};
use sanitize::Clean;
use when::Moment;

use crate::{Chat, News, reversal::Reversal};

/// What every session needs.
#[derive(Clone)]
pub struct Services {
    pub db: Db,
    pub settings: Arc<Settings>,
    pub recall: Recall,
    /// Puts news into words for the chat that gets it.
    pub word_news: fn(&Chat, &News<'_>) -> Outgoing,
}

/// Where a request came from.
#[derive(Clone, Default)]
pub struct Source {
    /// "In ten minutes" counts from then.
    pub sent_at: DateTime<Utc>,
    /// The person's own message, which alone can be a ground for sharing. Empty for a button or a program.
    pub words: Clean,
    /// The part of it that asks for the current action, if it holds several requests.
    pub clause: Option<Clean>,
    /// What that message replies to or forwards.
    pub attached: Clean,
    /// Its id in Telegram, so that an edit of it can find what it made.
    pub message: Option<i32>,
    /// Its row in the chat's log.
    pub logged: Option<MessageId>,
    /// The forum topic that it was sent in.
    pub thread: Option<i32>,
    /// A program asked, which has no buttons to answer a question with.
    pub is_program: bool,
}

/// Dropping it undoes everything.
pub struct Session {
    pub(crate) tx: Tx,
    pub(crate) chat: Chat,
    pub(crate) services: Services,
    pub(crate) source: Source,
    /// How to take back what the current action has done so far.
    pub(crate) reversals: Vec<Reversal>,
    queries: Vec<Query>,
    /// Stands for a request that is no message in Telegram.
    serial: i64,
}

/// A state of a session that it can go back to.
#[must_use]
pub(crate) struct Mark {
    savepoint: Savepoint,
    chat: Chat,
    reversals: usize,
}

impl Deref for Session {
    type Target = Chat;

    fn deref(&self) -> &Chat {
        &self.chat
    }
}

impl Session {
    pub async fn open(services: &Services, space: SpaceId) -> Result<Self> {
        let mut tx = services.db.begin().await?;
        let audience = Audience::lock_with_requests(&mut tx, space).await?;
        let chat = Chat::of(&mut tx, audience, &services.settings).await?;
        Ok(Self::of(tx, chat, services))
    }

    pub async fn within(mut tx: Tx, services: &Services, space: SpaceId) -> Result<Self> {
        let chat = Chat::lock(&mut tx, space, &services.settings).await?;
        Ok(Self::of(tx, chat, services))
    }

    /// Takes no lock, so it is for reading alone. What it read holds while the audience's epoch does.
    pub async fn unlocked(services: &Services, audience: Audience) -> Result<Self> {
        let mut tx = services.db.begin().await?;
        let chat = Chat::of(&mut tx, audience, &services.settings).await?;
        Ok(Self::of(tx, chat, services))
    }

    fn of(tx: Tx, chat: Chat, services: &Services) -> Self {
        let source = Source { sent_at: tx.now(), ..Source::default() };
        let (reversals, queries) = Default::default();
        let serial = fastrand::i64(..0);
        Self { tx, chat, services: services.clone(), source, reversals, queries, serial }
    }

    /// For a job that comes back from the model. `None` if what it read may no longer be used:
    /// something was forgotten meanwhile, or memory was switched off.
    pub async fn reopen(services: &Services, before: &Audience) -> Result<Option<Self>> {
        let session = Self::open(services, before.history()).await?;
        let is_usable = session.audience.epoch() == before.epoch() && session.prefs.chat_memory;
        Ok(is_usable.then_some(session))
    }

    /// The session as this member of a group may see it.
    pub async fn spoken_by(mut self, speaker: Option<SpaceId>) -> Result<Self> {
        self.chat.audience = self.chat.audience.spoken_by(&mut self.tx, speaker).await?;
        Ok(self)
    }

    /// The session with no history of its own, so that no action can reach the chat's messages.
    pub async fn without_history(mut self) -> Result<Self> {
        self.chat.audience = dialogs::blank(&mut self.tx, &self.chat.audience).await?;
        Ok(self)
    }

    /// With searches whose meaning was fetched before the transaction began.
    #[must_use]
    pub fn with_queries(self, queries: Vec<Query>) -> Self {
        Self { queries, ..self }
    }

    pub fn tx(&mut self) -> &mut Tx {
        &mut self.tx
    }

    pub fn into_tx(self) -> Tx {
        self.tx
    }

    pub(crate) async fn mark(&mut self) -> Result<Mark> {
        let savepoint = self.tx.savepoint().await?;
        Ok(Mark { savepoint, chat: self.chat(), reversals: self.reversals.len() })
    }

    pub(crate) async fn keep(&mut self, since: Mark) -> Result<()> {
        self.tx.release(since.savepoint).await
    }

    pub(crate) async fn roll_back(&mut self, to: Mark) -> Result<()> {
        self.chat = to.chat;
        self.reversals.truncate(to.reversals);
        self.tx.roll_back(to.savepoint).await
    }

    /// The chat as it stands now, to keep beside the transaction or after it.
    pub fn chat(&self) -> Chat {
        self.chat.clone()
    }

    /// For a call that takes both.
    pub fn parts(&mut self) -> (&mut Tx, &Chat) {
        (&mut self.tx, &self.chat)
    }

    pub fn settings(&self) -> &Arc<Settings> {
        &self.services.settings
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn source_mut(&mut self) -> &mut Source {
        &mut self.source
    }

    /// Tells the request that is being served from the person's others, over all its transactions.
    pub(crate) fn request(&self) -> i64 {
        self.source.message.map_or(self.serial, i64::from)
    }

    pub fn moment(&self) -> Moment {
        Moment { now: self.source.sent_at, zone: self.prefs.zone }
    }

    pub fn query_for(&self, text: &str) -> Query {
        let fetched = self.queries.iter().find(|query| query.text().as_str() == text);
        fetched.cloned().unwrap_or_else(|| Query::words(&Clean::new(text)))
    }

    /// The rest of the speaker's family.
    pub async fn others(&mut self) -> Result<Vec<Person>> {
        families::others(&mut self.tx, &self.chat.audience).await
    }

    pub(crate) async fn members(&mut self) -> Result<Vec<Person>> {
        families::members(&mut self.tx, &self.chat.audience).await
    }

    /// The members who see what is `whose`, the speaker among them.
    pub async fn sharing(&mut self, whose: Whose) -> Result<Vec<Person>> {
        families::sharing(&mut self.tx, &self.chat.audience, whose).await
    }

    /// Locks a member's private chat. Nothing read there may go into this session's outcome, but
    /// for what this session's person put there.
    pub async fn chat_of(&mut self, person: &Person) -> Result<Chat> {
        Chat::lock(&mut self.tx, person.chat, &self.services.settings).await
    }

    /// After a change of a private chat's person or family.
    pub async fn reload(&mut self) -> Result<()> {
        let history = self.chat.audience.history();
        self.chat = Chat::lock(&mut self.tx, history, &self.services.settings).await?;
        Ok(())
    }

    /// After a change of preferences, so that the rest of the turn obeys it.
    pub(crate) async fn reload_preferences(&mut self) -> Result<()> {
        let audience = self.chat.audience.clone();
        self.chat = Chat::of(&mut self.tx, audience, &self.services.settings).await?;
        Ok(())
    }

    /// Notes in the action log that the assistant sent something by the clock.
    pub async fn log_sent(&mut self, object: Object, id: i64, words: &str) -> Result<()> {
        self.log(Verb::Sent, object, id, words).await
    }

    pub(crate) async fn log(
        &mut self,
        verb: Verb,
        object: Object,
        id: i64,
        words: &str,
    ) -> Result<()> {
        self.chat.log(&mut self.tx, verb, object, id, words).await
    }
}
