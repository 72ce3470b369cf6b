//! A database, a workspace and an engine, on a clock that the test moves.
#![expect(clippy::unwrap_used, reason = "test support")]

use std::sync::Arc;

use agenda::items::{self, Fields, Item, Kind};
use chrono::TimeDelta;
use config::Settings;
use db::{Clock, Db, Tx, queue::Workers, testing::TestDatabase};
use memory::preferences::{self, Category, ChatSettings, Entry, Scope};
use people::{Audience, ChatId, admission};
use sanitize::Clean;
use serde_json::{Value, json};
use sync::{Engine, Event, Notice, Status};
use testkit::notion::{Database, Notion, Row};
use tokio_util::sync::CancellationToken;

pub(crate) const ANN: i64 = 101;
pub(crate) const BOB: i64 = 202;

pub(crate) struct World {
    pub db: Db,
    pub notion: Notion,
    pub engine: Engine,
    pub settings: Arc<Settings>,
    _database: TestDatabase,
}

impl World {
    /// A token and nothing else: no chat, no database.
    pub(crate) async fn bare() -> Self {
        let database = TestDatabase::create().await;
        let clock = Clock::manual("2026-03-02T10:00:05Z".parse().unwrap());
        let db = Db::new(database.pool().await, clock.clone());
        let notion = Notion::start(Arc::new(move || clock.now())).await;
        let settings = settings(&notion, &[]);
        let engine = Engine::new(db.clone(), settings.clone()).unwrap().unwrap();
        Self { db, notion, engine, settings, _database: database }
    }

    /// Ann, the owner, after `notion setup` and a first pass.
    pub(crate) async fn new() -> Self {
        let world = Self::bare().await;
        world.admit(&[]).await;
        world.engine.setup(world.notion.add_page("Bot").parse().unwrap()).await.unwrap();
        world.drain().await;
        world
    }

    /// Restarts the engine with these settings.
    pub(crate) fn configure(&mut self, pairs: &[(&str, String)]) {
        self.settings = settings(&self.notion, pairs);
        self.engine = Engine::new(self.db.clone(), self.settings.clone()).unwrap().unwrap();
    }

    pub(crate) async fn tx(&self) -> Tx {
        self.db.begin().await.unwrap()
    }

    /// Lets in Ann as the owner, and `others`, who agree to their preferences going to Notion.
    pub(crate) async fn admit(&self, others: &[i64]) {
        self.admit_unasked(others).await;
        for &other in others {
            self.agree(other).await;
        }
    }

    pub(crate) async fn agree(&self, chat: i64) {
        let (mut tx, audience) = self.chat(chat).await;
        sync::agree(&mut tx, &audience).await.unwrap();
        tx.commit().await.unwrap();
    }

    pub(crate) async fn execute(&self, sql: &'static str) {
        let mut tx = self.tx().await;
        sqlx::raw_sql(sql).execute(&mut *tx).await.unwrap();
        tx.commit().await.unwrap();
    }

    pub(crate) async fn admit_unasked(&self, others: &[i64]) {
        let mut tx = self.tx().await;
        admission::admit_listed(&mut tx, &[ANN], others).await.unwrap();
        tx.commit().await.unwrap();
    }

    /// A transaction as a turn of the chat would have it.
    pub(crate) async fn chat(&self, chat: i64) -> (Tx, Audience) {
        let mut tx = self.tx().await;
        let space = Audience::find(&mut tx, ChatId(chat)).await.unwrap().unwrap().space();
        let audience = Audience::lock(&mut tx, space).await.unwrap();
        (tx, audience)
    }

    pub(crate) fn workers(&self) -> Workers {
        let mut workers = Workers::new(self.db.clone());
        self.engine.serve(&mut workers);
        workers
    }

    pub(crate) async fn drain(&self) {
        self.workers().drain(&CancellationToken::new()).await.unwrap();
    }

    pub(crate) async fn wait(&self, seconds: i64) {
        self.db.clock().advance(TimeDelta::seconds(seconds));
        self.drain().await;
    }

    pub(crate) async fn poll(&self) {
        self.wait(30).await;
    }

    pub(crate) async fn pass(&self) {
        let mut tx = self.tx().await;
        self.engine.schedule(&mut tx).await.unwrap();
        tx.commit().await.unwrap();
        self.drain().await;
    }

    /// A further pass writes nothing and leaves no job behind.
    pub(crate) async fn assert_at_rest(&self) {
        let writes = self.notion.writes();
        self.wait(240).await;
        self.pass().await;
        assert_eq!(
            self.notion.writes(),
            writes,
            "a further pass wrote: {:?}",
            self.notion.requests().last()
        );
        let jobs: Vec<(String, Option<String>)> =
            sqlx::query_as("SELECT kind, last_error FROM notion_sync_queue")
                .fetch_all(&mut *self.tx().await)
                .await
                .unwrap();
        assert_eq!(jobs, [], "jobs are left");
    }

    pub(crate) async fn set(&self, chat: i64, key: &str, value: &str) {
        let entry =
            Entry::new(Scope::Global, key.parse().unwrap(), Category::Other, &Clean::new(value))
                .unwrap();
        let (mut tx, audience) = self.chat(chat).await;
        preferences::set(&mut tx, &audience, &entry).await.unwrap();
        if key == "notion_sync_enabled" {
            sync::chat_changed(&mut tx, &audience).await.unwrap();
        }
        tx.commit().await.unwrap();
    }

    pub(crate) async fn unset(&self, chat: i64, key: &str) {
        let (mut tx, audience) = self.chat(chat).await;
        if let Some(found) =
            preferences::find(&mut tx, &audience, &key.parse().unwrap(), None).await.unwrap()
        {
            preferences::remove(&mut tx, &audience, found.id).await.unwrap();
        }
        tx.commit().await.unwrap();
    }

    /// Sets one of Ann's preferences, and returns its row once it is pushed.
    pub(crate) async fn synced(&self, key: &str, value: &str) -> Row {
        self.set(ANN, key, value).await;
        self.drain().await;
        self.preferences().find("Key", key).unwrap()
    }

    pub(crate) async fn entries(&self, chat: i64) -> Vec<Entry> {
        let (mut tx, audience) = self.chat(chat).await;
        preferences::list(&mut tx, &audience)
            .await
            .unwrap()
            .into_iter()
            .map(|it| it.entry)
            .collect()
    }

    /// Such as `tone=dry`, with a `!` before an inactive one.
    pub(crate) async fn stored(&self, chat: i64) -> Vec<String> {
        let line = |it: Entry| {
            format!("{}{}={}", if it.active { "" } else { "!" }, it.key, it.value_human)
        };
        self.entries(chat).await.into_iter().map(line).collect()
    }

    pub(crate) async fn prefs(&self, chat: i64) -> ChatSettings {
        let (mut tx, audience) = self.chat(chat).await;
        ChatSettings::of(&mut tx, &audience, &self.settings).await.unwrap()
    }

    pub(crate) async fn add(&self, chat: i64, kind: Kind, fields: Fields) -> Item {
        let (mut tx, audience) = self.chat(chat).await;
        let item = items::add(&mut tx, &audience, kind, &fields).await.unwrap();
        tx.commit().await.unwrap();
        item
    }

    pub(crate) async fn change(&self, chat: i64, item: &Item, edit: impl FnOnce(&mut Fields)) {
        let (mut tx, audience) = self.chat(chat).await;
        let mut item = items::get(&mut tx, &audience, item.id).await.unwrap().unwrap();
        edit(&mut item.fields);
        items::update(&mut tx, &audience, &item).await.unwrap();
        tx.commit().await.unwrap();
    }

    pub(crate) async fn remove(&self, chat: i64, item: &Item) {
        let (mut tx, audience) = self.chat(chat).await;
        items::remove(&mut tx, &audience, item.id).await.unwrap();
        tx.commit().await.unwrap();
    }

    pub(crate) async fn items(&self, chat: i64) -> Vec<Item> {
        let (mut tx, audience) = self.chat(chat).await;
        let query = sqlx::query_as(
            "SELECT *, NULL::jsonb AS chore FROM items WHERE space_id = $1 AND NOT removed ORDER BY id",
        );
        query.bind(audience.space()).fetch_all(&mut *tx).await.unwrap()
    }

    pub(crate) async fn status(&self, chat: i64) -> Status {
        let (mut tx, audience) = self.chat(chat).await;
        sync::status(&mut tx, &audience).await.unwrap()
    }

    /// What the chats have been told since the last call.
    pub(crate) async fn told(&self) -> Vec<Event> {
        let mut events = Vec::new();
        for lease in self.db.claim::<Notice>(1000, None).await.unwrap() {
            lease.finish(self.tx().await, None).await.unwrap();
            events.push(lease.job.event);
        }
        events
    }

    pub(crate) fn board(&self, title: &str) -> Database {
        self.notion.database(title).unwrap()
    }

    pub(crate) fn preferences(&self) -> Database {
        self.board("Preferences")
    }

    /// A ticked row with a key and a value, as a person would add it.
    pub(crate) fn type_row(&self, key: &str, value: &str) -> Row {
        self.preferences().add_row([
            ("Key", json!(key)),
            ("ValueHuman", json!(value)),
            ("Active", json!(true)),
        ])
    }
}

/// Later pairs override the token, the address and the budget, which is too large to be felt.
pub(crate) fn settings(notion: &Notion, pairs: &[(&str, String)]) -> Arc<Settings> {
    let mut all = std::collections::BTreeMap::from([
        ("NOTION_TOKEN", notion.token().to_owned()),
        ("NOTION_BASE_URL", notion.url().to_owned()),
        ("NOTION_REQUESTS_PER_MINUTE", "100000".to_owned()),
    ]);
    all.extend(pairs.iter().cloned());
    Arc::new(Settings::from_pairs(all).unwrap())
}

pub(crate) fn titled(title: &str) -> Fields {
    Fields { title: Clean::new(title), ..Fields::default() }
}

pub(crate) fn text(row: &Row, column: &str) -> String {
    match row.get(column) {
        Value::String(text) => text,
        other => other.to_string(),
    }
}

pub(crate) fn note(row: &Row) -> String {
    text(row, "SyncNote")
}

pub(crate) fn notion_won(what: &str, value: Option<&str>) -> Event {
    Event::NotionWon { what: Clean::new(what), value: value.map(Clean::new) }
}
