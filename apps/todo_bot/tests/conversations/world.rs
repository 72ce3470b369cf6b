//! A bot running in the test's own process, on a clock that the test moves.

use std::{
    collections::BTreeMap,
    ops::Deref,
    sync::{Arc, Mutex},
};

use assistant::Assistant;
use chrono::{DateTime, TimeDelta, Utc};
use config::Settings;
use db::{Clock, Db, testing::TestDatabase};
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, PgPool};
use testkit::{
    eventually,
    notion::Notion,
    openai::{Kind, OpenAi, Reply},
    telegram::{Group, Sent, Telegram, User},
};
use todo_bot::Bot;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

pub(crate) const OWNER: i64 = 7;
pub(crate) const GUEST: i64 = 8;

/// A time in 2027, UTC, as `MM-DD HH:MM`. Every world starts on Wednesday `01-13 10:00`.
pub(crate) fn at(time: &str) -> DateTime<Utc> {
    format!("2027-{time}:00Z").parse().unwrap()
}

pub(crate) struct World {
    pub(crate) telegram: Telegram,
    pub(crate) model: OpenAi,
    pub(crate) notion: Notion,
    pub(crate) clock: Clock,
    pub(crate) db: Db,
    pool: PgPool,
    /// How far the bot's clock is ahead of the services'.
    clock_error: Arc<Mutex<TimeDelta>>,
    settings: BTreeMap<String, String>,
    running: Option<(Arc<Bot>, CancellationToken, JoinHandle<()>)>,
    _database: TestDatabase,
}

impl World {
    /// Not yet started, and with neither the model nor Notion connected.
    pub(crate) async fn new() -> Self {
        let (database, clock) = (TestDatabase::create().await, Clock::manual(at("01-13 10:00")));
        let clock_error = Arc::new(Mutex::new(TimeDelta::zero()));
        let now: testkit::Now = Arc::new({
            let (clock, error) = (clock.clone(), clock_error.clone());
            move || clock.now() - *error.lock().unwrap()
        });
        let (telegram, pool) = (Telegram::start(now.clone()).await, database.pool().await);
        let (token, url) = (telegram.token(), telegram.url().to_owned());
        let mut world = Self {
            telegram,
            model: OpenAi::start().await,
            notion: Notion::start(now).await,
            db: Db::new(pool.clone(), clock.clone()),
            clock,
            pool,
            clock_error,
            settings: BTreeMap::new(),
            running: None,
            _database: database,
        };
        world
            .set("TELEGRAM_BOT_TOKEN", token)
            .set("TELEGRAM_API_URL", url)
            .set("TG_FLOOD_LIMITS", "off");
        world.set("TG_ADMIN_CHAT_IDS", OWNER).set("TG_ALLOWED_USER_IDS", GUEST);
        world
    }

    pub(crate) async fn plain() -> Self {
        let mut world = Self::new().await;
        world.start().await;
        world
    }

    pub(crate) async fn with_model() -> Self {
        let mut world = Self::new().await;
        world.connect_model().start().await;
        world
    }

    /// Takes effect at the next start.
    pub(crate) fn set(&mut self, name: &str, value: impl ToString) -> &mut Self {
        self.settings.insert(name.to_owned(), value.to_string());
        self
    }

    /// Unless scripted otherwise, it answers "OK", summarizes to one line and finds nothing to extract.
    pub(crate) fn connect_model(&mut self) -> &mut Self {
        self.model.respond(Kind::Planner, |_| Reply::text("OK"));
        self.model.respond(Kind::Plain, |_| Reply::text("They talked."));
        self.model
            .respond(Kind::Structured, |_| Reply::json(json!({"preferences": [], "facts": []})));
        let (url, key) = (self.model.base_url(), self.model.key());
        self.set("OPENAI_BASE_URL", url)
            .set("OPENAI_API_KEY", key)
            .set("TG_STT_MODEL", "gpt-transcribe")
    }

    pub(crate) fn connect_notion(&mut self) -> &mut Self {
        let (url, token) = (self.notion.url().to_owned(), self.notion.token());
        self.set("NOTION_BASE_URL", url)
            .set("NOTION_TOKEN", token)
            .set("NOTION_REQUESTS_PER_MINUTE", 100_000)
    }

    pub(crate) fn settings(&self) -> Arc<Settings> {
        Arc::new(Settings::from_pairs(self.settings.clone()).unwrap())
    }

    /// Starts the bot, or restarts it.
    pub(crate) async fn start(&mut self) {
        self.stop().await;
        let settings = self.settings();
        let mut tx = self.db.begin().await.unwrap();
        people::admission::admit_listed(&mut tx, &settings.access.owners, &settings.access.allowed)
            .await
            .unwrap();
        tx.commit().await.unwrap();
        let assistant = Assistant::new(self.db.clone(), settings).unwrap();
        let assistant = assistant.with_program(env!("CARGO_BIN_EXE_todo_bot").into());
        let bot = Arc::new(Bot::new(assistant, true).await.unwrap());
        let stop = CancellationToken::new();
        let task = tokio::spawn({
            let (bot, stop) = (bot.clone(), stop.clone());
            async move { bot.run(&stop).await.unwrap() }
        });
        self.running = Some((bot, stop, task));
        self.settle().await;
    }

    pub(crate) async fn stop(&mut self) {
        if let Some((_, stop, task)) = self.running.take() {
            stop.cancel();
            task.await.unwrap();
        }
    }

    /// Ends the bot with no chance to tidy up, and lets its leases run out.
    pub(crate) async fn crash(&mut self) {
        let (_, _, task) = self.running.take().unwrap();
        task.abort();
        assert!(task.await.unwrap_err().is_cancelled());
        self.clock.advance(TimeDelta::seconds(11));
    }

    pub(crate) async fn lose_database(&self) {
        self.pool.close().await;
    }

    /// Waits until the bot has done all that is due.
    pub(crate) async fn settle(&self) {
        let is_settled = async || self.is_settled().await.then_some(());
        eventually("the bot to finish its work", is_settled).await;
    }

    pub(crate) async fn is_settled(&self) -> bool {
        let (bot, ..) = self.running.as_ref().unwrap();
        self.telegram.unconfirmed() == 0 && bot.is_idle().await.unwrap()
    }

    pub(crate) async fn advance(&self, by: TimeDelta) {
        self.settle().await;
        self.clock.advance(by);
        // The bot was up all along, however far the test jumps.
        self.execute(&format!("UPDATE telegram_polls SET polled_at = '{}'", self.clock.now()))
            .await;
        self.settle().await;
    }

    /// Restarts the bot with its clock moved, while no time passes for anyone else.
    pub(crate) async fn set_clock(&mut self, by: TimeDelta) {
        self.stop().await;
        *self.clock_error.lock().unwrap() += by;
        self.clock.advance(by);
        self.execute("DELETE FROM telegram_polls").await;
        self.start().await;
        let noted = format!("queue_clock WHERE seen_at = '{}'", self.clock.now());
        eventually("the clock to be noticed", async || {
            (self.count(&noted).await > 0).then_some(())
        })
        .await;
        self.settle().await;
    }

    pub(crate) async fn advance_to(&self, time: &str) {
        self.advance(at(time) - self.clock.now()).await;
    }

    /// The owner, who speaks English.
    pub(crate) fn ann(&self) -> Person<'_> {
        self.person(OWNER, "Ann", "en-GB")
    }

    /// Allowed by the settings; speaks Russian.
    pub(crate) fn boris(&self) -> Person<'_> {
        self.person(GUEST, "Борис", "ru")
    }

    pub(crate) fn person(&self, id: i64, name: &str, language: &str) -> Person<'_> {
        Person { world: self, user: self.telegram.user(id, name, language) }
    }

    pub(crate) async fn execute(&self, sql: &str) {
        sqlx::raw_sql(AssertSqlSafe(sql.to_owned())).execute(&self.pool).await.unwrap();
    }

    /// The first column of each row, as text.
    pub(crate) async fn column(&self, query: &str) -> Vec<String> {
        let sql = format!("SELECT coalesce(value::text, '') FROM ({query}) rows (value)");
        sqlx::query_scalar(AssertSqlSafe(sql)).fetch_all(&self.pool).await.unwrap()
    }

    pub(crate) async fn count(&self, rows: &str) -> usize {
        self.column(&format!("SELECT count(*) FROM {rows}")).await[0].parse().unwrap()
    }

    /// Every table with `marker` anywhere in it, in any letter case.
    pub(crate) async fn tables_holding(&self, marker: &str) -> Vec<String> {
        let mut found = Vec::new();
        for table in self
            .column("SELECT tablename FROM pg_tables WHERE schemaname = 'todo_bot' ORDER BY 1")
            .await
        {
            if self
                .count(&format!(
                    "{table} whole WHERE strpos(lower(whole::text), lower('{marker}')) > 0"
                ))
                .await
                > 0
            {
                found.push(table);
            }
        }
        found
    }

    /// The text of every message in the planner's latest request.
    pub(crate) fn last_prompt(&self) -> String {
        prompt(self.model.requests(Kind::Planner).last().unwrap())
    }
}

pub(crate) fn prompt(request: &Value) -> String {
    let messages = request["messages"].as_array().unwrap();
    messages.iter().filter_map(|message| message["content"].as_str()).collect::<Vec<_>>().join("\n")
}

impl Drop for World {
    fn drop(&mut self) {
        if let Some((_, _, task)) = &self.running {
            task.abort();
        }
        if !std::thread::panicking() {
            let unread = self.telegram.unread();
            assert!(unread.is_empty(), "the test never read: {unread:#?}");
            crate::snapshots::compare(&self.telegram.transcript());
        }
    }
}

pub(crate) struct Person<'a> {
    world: &'a World,
    user: User,
}

impl Deref for Person<'_> {
    type Target = User;

    fn deref(&self) -> &User {
        &self.user
    }
}

impl Person<'_> {
    pub(crate) fn world(&self) -> &World {
        self.world
    }

    /// The same person in a group, which they join if need be.
    pub(crate) fn within(&self, group: &Group) -> Self {
        Self { world: self.world, user: group.member(&self.user) }
    }

    /// Says it, and returns the one reply.
    pub(crate) async fn ask(&self, text: &str) -> Sent {
        self.say(text);
        self.hears().await
    }

    /// Presses the button, and returns its message as the press left it.
    pub(crate) async fn tap(&self, message: &Sent, label: &str) -> Sent {
        self.press(message.message_id, label);
        let edited = self.hears().await;
        assert!(
            edited.edited && edited.message_id == message.message_id,
            "not an edit: {edited:#?}"
        );
        edited
    }

    /// Presses the first button that has these words, and returns the last of the replies.
    pub(crate) async fn choose(&self, message: &Sent, words: &str) -> Sent {
        let label = labels(message).into_iter().find(|label| label.contains(words));
        self.press(message.message_id, label.unwrap_or(words));
        self.hears_all().await.pop().unwrap()
    }

    /// Says it, and returns the last of the replies.
    pub(crate) async fn tell(&self, text: &str) -> Sent {
        self.say(text);
        self.hears_all().await.pop().unwrap()
    }

    pub(crate) async fn hears(&self) -> Sent {
        let mut all = self.hears_all().await;
        assert_eq!(all.len(), 1, "expected one message: {all:#?}");
        all.remove(0)
    }

    pub(crate) async fn hears_nothing(&self) {
        let all = self.hears_all().await;
        assert!(all.is_empty(), "expected silence: {all:#?}");
    }

    pub(crate) async fn hears_all(&self) -> Vec<Sent> {
        self.world.settle().await;
        self.take_events()
    }
}

pub(crate) trait Text: Sized {
    fn text(&self) -> &str;

    #[track_caller]
    fn has(self, part: &str) -> Self {
        assert!(self.text().contains(part), "no {part:?} in:\n{}", self.text());
        self
    }

    #[track_caller]
    fn lacks(self, part: &str) -> Self {
        assert!(!self.text().contains(part), "{part:?} is in:\n{}", self.text());
        self
    }
}

impl Text for Sent {
    fn text(&self) -> &str {
        &self.text
    }
}

impl Text for String {
    fn text(&self) -> &str {
        self
    }
}

pub(crate) fn labels(message: &Sent) -> Vec<&str> {
    message.buttons.iter().map(|button| button.label.as_str()).collect()
}

/// Shaped like an OpenAI key.
pub(crate) fn fake_key() -> String {
    let mut random = fastrand::Rng::with_seed(1);
    format!("sk-{}", (0..48).map(|_| random.alphanumeric()).collect::<String>())
}
