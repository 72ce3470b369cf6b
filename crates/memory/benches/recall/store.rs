//! The product's own storage, filled and asked the way the assistant does it.

use std::{path::Path, sync::Arc};

use anyhow::{Result, ensure};
use config::Settings;
use db::{
    Clock, Db, Server, Tx,
    queue::{Queue, Workers},
};
use memory::{
    messages::{self, MessageId, NewMessage},
    preferences::ChatSettings,
    recall::{self, Hit, Options, Query, Recall},
};
use people::{Audience, ChatId, admission};
use sanitize::Clean;
use tokio_util::sync::CancellationToken;

use crate::corpus::Turn;

pub(crate) struct Store {
    pub(crate) db: Db,
    pub(crate) settings: Arc<Settings>,
    recall: Recall,
    _server: Server,
}

pub(crate) struct Chat {
    pub(crate) audience: Audience,
    prefs: ChatSettings,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Mode {
    Words,
    Embeddings,
}

impl Store {
    /// Of the environment, only `TG_EMBEDDING_*` is read. No cleanup runs, so there is no TTL.
    pub(crate) async fn open(folder: &Path) -> Result<Self> {
        let given: Vec<_> =
            std::env::vars().filter(|(name, _)| name.starts_with("TG_EMBEDDING_")).collect();
        let given = given.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let settings = Arc::new(Settings::from_pairs(given.chain([("TG_TZ", "UTC")]))?);
        let server = Server::open(None, folder).await?;
        // Every conversation is over by then.
        let db = Db::new(server.pool(2).await?, Clock::manual("2026-12-31T12:00:00Z".parse()?));
        let recall = Recall::new(db.clone(), settings.clone())?;
        Ok(Self { db, settings, recall, _server: server })
    }

    pub(crate) fn modes(&self) -> &[Mode] {
        if self.recall.has_embedder() { &[Mode::Words, Mode::Embeddings] } else { &[Mode::Words] }
    }

    pub(crate) async fn chat(&self, id: i64) -> Result<Chat> {
        let mut tx = self.db.begin().await?;
        let audience = admission::terminal_user(&mut tx, Some(ChatId(id))).await?;
        let prefs = ChatSettings::of(&mut tx, &audience, &self.settings).await?;
        tx.commit().await?;
        Ok(Chat { audience, prefs })
    }

    pub(crate) async fn new_chat(&self) -> Result<Chat> {
        let count = Audience::everyone(&mut self.db.begin().await?).await?.len();
        self.chat(10 + i64::try_from(count)?).await
    }

    pub(crate) async fn embed_backlog(&self) -> Result<()> {
        let mut tx = self.db.begin().await?;
        self.recall.schedule(&mut tx).await?;
        tx.commit().await?;
        let mut workers = Workers::new(self.db.clone());
        self.recall.serve(&mut workers);
        workers.drain(&CancellationToken::new()).await?;
        let left = self.db.begin().await?.backlog(Queue::Jobs).await?;
        ensure!(left.is_empty(), "the embedder failed: {left:?}");
        Ok(())
    }

    pub(crate) async fn query(&self, mode: Mode, text: &Clean) -> Result<Query> {
        let Mode::Embeddings = mode else { return Ok(Query::words(text)) };
        let query = self.recall.query(text).await;
        ensure!(
            query.has_meaning(),
            "the embedder was too slow for a query; run again when it is warm"
        );
        Ok(query)
    }

    pub(crate) async fn search(
        &self,
        chat: &Chat,
        query: &Query,
        limit: usize,
    ) -> Result<Vec<Hit>> {
        let mut tx = self.db.begin().await?;
        let options = Options { before: None, limit };
        let hits = recall::search(&mut tx, &chat.audience, &chat.prefs, query, options).await?;
        tx.commit().await?;
        Ok(hits)
    }
}

impl Chat {
    pub(crate) async fn log(
        &self,
        tx: &mut Tx,
        turn: &Turn,
        sent_at: chrono::DateTime<chrono::Utc>,
    ) -> Result<Option<MessageId>> {
        let message = NewMessage {
            role: turn.role,
            text: &turn.text,
            forwarded: false,
            tg_message_id: None,
            sent_at,
            searchable: true,
            speaker: turn.speaker.as_ref(),
        };
        Ok(messages::log(tx, &self.audience, &self.prefs, message).await?)
    }
}
