//! Recall on real Postgres. The stand-in's vectors show the plumbing, never the quality of a model.

#![cfg(test)]

mod meaning;
mod traces;
mod words;

use std::sync::Arc;

use chrono::TimeDelta;
use config::Settings;
use db::{Clock, Db, Tx, queue::Workers, testing::TestDatabase};
use memory::{
    messages::{self, MessageId, NewMessage, Role},
    preferences::{self, Category, ChatSettings, Entry, Scope},
    recall::{self, Hit, Options, Recall, Source},
};
use people::{Audience, ChatId};
use sanitize::Clean;
use sqlx::AssertSqlSafe;
use testkit::openai::{Kind, OpenAi};
use tokio_util::sync::CancellationToken;

const MODEL: &str = "text-embedding-3-small";
const NOTHING: [&str; 0] = [];

/// One chat of a running installation.
#[derive(Clone)]
struct Chat {
    db: Db,
    openai: Arc<OpenAi>,
    settings: Arc<Settings>,
    recall: Recall,
    audience: Audience,
    _database: Arc<TestDatabase>,
}

impl Chat {
    async fn start(model: &str) -> Self {
        let database = Arc::new(TestDatabase::create().await);
        let clock = Clock::manual("2026-03-02T09:00:00Z".parse().unwrap());
        let db = Db::new(database.pool().await, clock);
        let openai = Arc::new(OpenAi::start().await);
        let (settings, recall) = Self::boot(&db, &openai, model).await;
        let audience = Self::admit(&db, 10).await;
        Self { db, openai, settings, recall, audience, _database: database }
    }

    async fn restart(&mut self, model: &str) {
        (self.settings, self.recall) = Self::boot(&self.db, &self.openai, model).await;
    }

    async fn boot(db: &Db, openai: &OpenAi, model: &str) -> (Arc<Settings>, Recall) {
        let (url, key) = (openai.base_url(), openai.key());
        let pairs = [
            ("TG_TZ", "UTC"),
            ("TG_EMBEDDING_MODEL", model),
            ("TG_EMBEDDING_BASE_URL", &url),
            ("TG_EMBEDDING_API_KEY", &key),
        ];
        let settings = Arc::new(Settings::from_pairs(pairs).unwrap());
        let recall = Recall::new(db.clone(), settings.clone()).unwrap();
        let mut tx = db.begin().await.unwrap();
        recall.schedule(&mut tx).await.unwrap();
        tx.commit().await.unwrap();
        (settings, recall)
    }

    async fn admit(db: &Db, user: i64) -> Audience {
        let mut tx = db.begin().await.unwrap();
        let audience = people::admission::terminal_user(&mut tx, Some(ChatId(user))).await.unwrap();
        tx.commit().await.unwrap();
        audience
    }

    async fn another(&self) -> Self {
        Self { audience: Self::admit(&self.db, 20).await, ..self.clone() }
    }

    async fn begin(&self) -> (Tx, ChatSettings) {
        let mut tx = self.db.begin().await.unwrap();
        let prefs = ChatSettings::of(&mut tx, &self.audience, &self.settings).await.unwrap();
        (tx, prefs)
    }

    async fn log<'a>(
        &self,
        text: &'a Clean,
        change: impl FnOnce(&mut NewMessage<'a>),
    ) -> Option<MessageId> {
        let (mut tx, prefs) = self.begin().await;
        let mut message = NewMessage {
            role: Role::User,
            text,
            forwarded: false,
            tg_message_id: None,
            sent_at: tx.now(),
            searchable: true,
            speaker: None,
        };
        change(&mut message);
        let id = messages::log(&mut tx, &self.audience, &prefs, message).await.unwrap();
        tx.commit().await.unwrap();
        id
    }

    /// Says each text in a sitting of its own, so that none is another's neighbour.
    async fn say(&self, texts: &[&str]) {
        for text in texts {
            self.log(&Clean::new(text), |_| {}).await;
            self.db.clock().advance(TimeDelta::hours(2));
        }
    }

    /// Stores a bare fact, past the rules for facts, and indexes it.
    async fn fact(&self, text: &str) -> Source {
        let (mut tx, _) = self.begin().await;
        let id = sqlx::query_scalar(
            "INSERT INTO facts (space_id, words, wording_hash, relation, value, value_stems, kind, significance,
                                was_told, pinned, valid_from, sources, learned_at, used_at)
             VALUES ($1, $2, $2, '', '', '{}', 'other', 1, true, false, $3, '{}', $3, $3) RETURNING id",
        )
        .bind(self.audience.space())
        .bind(text)
        .bind(self.db.now())
        .fetch_one(&mut *tx)
        .await
        .unwrap();
        tx.commit().await.unwrap();
        self.index(Source::Fact(id), text).await;
        Source::Fact(id)
    }

    async fn index(&self, source: Source, text: &str) {
        let (mut tx, _) = self.begin().await;
        recall::index(&mut tx, &self.audience, source, &Clean::new(text), self.db.now())
            .await
            .unwrap();
        tx.commit().await.unwrap();
    }

    async fn hits(&self, question: &str, before: Option<MessageId>) -> Vec<Hit> {
        let query = self.recall.query(&Clean::new(question)).await;
        let (mut tx, prefs) = self.begin().await;
        let options = Options { before, limit: 10 };
        recall::search(&mut tx, &self.audience, &prefs, &query, options).await.unwrap()
    }

    async fn find(&self, question: &str) -> Vec<String> {
        self.hits(question, None).await.into_iter().map(|hit| hit.text.into_string()).collect()
    }

    /// Lets ten minutes pass, and does the jobs that are then due.
    async fn work(&self) {
        self.db.clock().advance(TimeDelta::minutes(10));
        let mut workers = Workers::new(self.db.clone());
        self.recall.serve(&mut workers);
        workers.drain(&CancellationToken::new()).await.unwrap();
    }

    async fn switch_memory_off(&self) {
        let (mut tx, _) = self.begin().await;
        let key = "chat_memory_enabled".parse().unwrap();
        let entry = Entry::new(Scope::Global, key, Category::Other, &Clean::new("off")).unwrap();
        preferences::set(&mut tx, &self.audience, &entry).await.unwrap();
        tx.commit().await.unwrap();
    }

    async fn sql(&self, statement: &'static str) {
        let (mut tx, _) = self.begin().await;
        sqlx::query(statement).execute(&mut *tx).await.unwrap();
        tx.commit().await.unwrap();
    }

    async fn count(&self, rows: &str) -> i64 {
        let (mut tx, _) = self.begin().await;
        let statement = AssertSqlSafe(format!("SELECT count(*) FROM {rows}"));
        sqlx::query_scalar(statement).fetch_one(&mut *tx).await.unwrap()
    }

    fn embedding_calls(&self) -> usize {
        self.openai.requests(Kind::Embedding).len()
    }
}
