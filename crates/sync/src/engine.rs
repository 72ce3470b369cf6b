//! The engine's shared state, and finding the databases in Notion.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
};

use config::{NotionDatabase, Settings};
use db::{Db, Tx, queue::Workers};
use notion::{Client, DataSourceId, Error, Id, UserId};
use tokio::sync::OnceCell;

use crate::{
    databases::{self, Stored, Unreachable},
    jobs,
    layout::{KnownColumns, Layout},
    mapping, pass,
    pull::{self, Walk},
};

/// Keeps Postgres and Notion in step. Any number of engines may run against the same two.
#[derive(Clone)]
pub struct Engine(Arc<Shared>);

struct Shared {
    db: Db,
    settings: Arc<Settings>,
    notion: config::Notion,
    client: Client,
    bot: OnceCell<UserId>,
    writes: AtomicUsize,
    caches: Mutex<HashMap<NotionDatabase, Cache>>,
}

/// What saves requests, and can be lost at any time.
#[derive(Default)]
pub(crate) struct Cache {
    /// With the id that it was found by.
    pub layout: Option<(Id, Arc<Layout>)>,
    /// A listing that a fault cut short.
    pub walk: Option<Walk>,
}

impl Engine {
    /// None if no token is set. Sends no request.
    pub fn new(db: Db, settings: Arc<Settings>) -> anyhow::Result<Option<Self>> {
        let Some(notion) = settings.notion.clone() else { return Ok(None) };
        let client = Client::new(
            &notion.base_url,
            notion.proxy.clone(),
            notion.token.clone(),
            notion.requests_per_minute,
        )?;
        let shared = Shared {
            db,
            settings,
            notion,
            client,
            bot: OnceCell::new(),
            writes: 0.into(),
            caches: Mutex::default(),
        };
        Ok(Some(Self(Arc::new(shared))))
    }

    /// Registers the sync's lanes: pulls, then pushes, then profiles.
    pub fn serve(&self, workers: &mut Workers) {
        workers.serve(1, self, pass::run);
        workers.serve(
            self.notion().push_batch.clamp(1, NotionDatabase::ALL.len()),
            self,
            pull::poll,
        );
        jobs::serve_rows(self, workers);
    }

    /// Makes a full pass due now; each pass schedules the next, and the polls.
    pub async fn schedule(&self, tx: &mut Tx) -> db::Result<()> {
        databases::set_configured(tx, self.notion().databases.keys().copied()).await?;
        pass::request_pass(tx, None).await
    }

    pub(crate) fn db(&self) -> &Db {
        &self.0.db
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.0.settings
    }

    pub(crate) fn notion(&self) -> &config::Notion {
        &self.0.notion
    }

    pub(crate) fn client(&self) -> &Client {
        &self.0.client
    }

    /// How many writes Notion has accepted from this engine.
    pub(crate) fn writes(&self) -> usize {
        self.0.writes.load(Ordering::Relaxed)
    }

    pub(crate) fn count_write(&self) {
        self.0.writes.fetch_add(1, Ordering::Relaxed);
    }

    pub(crate) fn with_cache<T>(
        &self,
        database: NotionDatabase,
        act: impl FnOnce(&mut Cache) -> T,
    ) -> T {
        let mut caches = self.0.caches.lock().unwrap_or_else(PoisonError::into_inner);
        act(caches.entry(database).or_default())
    }

    /// The id that the database is to be found by; None if it is neither configured nor set up.
    pub(crate) fn wanted(&self, database: NotionDatabase, stored: &Stored) -> Option<Id> {
        let configured = self.notion().databases.get(&database).map(ToString::to_string);
        configured.as_ref().or(stored.remembered.as_ref())?.parse().ok()
    }

    /// The data source behind an id. The one in use stays so when its database gains another.
    pub(crate) async fn resolve(
        &self,
        client: &Client,
        database: NotionDatabase,
        id: Id,
        stored: &Stored,
    ) -> anyhow::Result<DataSourceId> {
        let (setting, in_use) = (database.setting(), stored.source());
        if in_use == Some(id.into()) {
            return Ok(id.into());
        }
        let sources = client.resolve(id).await.map_err(|error| not_shared(database, error))?;
        let mut titled = sources
            .iter()
            .filter(|source| source.name.eq_ignore_ascii_case(mapping::title(database)));
        let is_page =
            async || client.child_databases(id.into()).await.is_ok_and(|all| all.len() > 1);
        match sources.as_slice() {
            [] => Err(Unreachable::NoDatabase(setting).into()),
            [only] => Ok(only.id),
            several => match (
                several.iter().find(|source| Some(source.id) == in_use),
                titled.next(),
                titled.next(),
            ) {
                (Some(source), ..) => Ok(source.id),
                // A link to the page that holds all the databases.
                (None, Some(source), None) if is_page().await => Ok(source.id),
                _ => {
                    let choices: Vec<_> =
                        several.iter().map(|it| format!("{} ({})", it.id, it.name)).collect();
                    Err(Unreachable::Choice { setting, choices: choices.join(" or ") }.into())
                }
            },
        }
    }

    /// Reads the data source's columns as they are now.
    pub(crate) async fn read_layout(
        &self,
        client: &Client,
        database: NotionDatabase,
        source: DataSourceId,
        known: &KnownColumns,
    ) -> anyhow::Result<Layout> {
        let bot = *self.0.bot.get_or_try_init(async || client.me().await.map(|bot| bot.id)).await?;
        let schema =
            client.data_source(source).await.map_err(|error| not_shared(database, error))?;
        anyhow::ensure!(!schema.in_trash, Unreachable::InTrash);
        Ok(Layout::new(database, schema, bot, known))
    }

    /// Finds the database and reads its columns, with no cache.
    pub(crate) async fn find_layout(
        &self,
        client: &Client,
        database: NotionDatabase,
        id: Id,
        stored: &Stored,
    ) -> anyhow::Result<Layout> {
        let source = self.resolve(client, database, id, stored).await?;
        let all = databases::all(&mut self.db().begin().await?).await?;
        for other in NotionDatabase::ALL.into_iter().take_while(|other| *other != database) {
            let uses_it =
                |it: &&Stored| it.name == mapping::title(other) && it.source() == Some(source);
            if let Some(other) =
                all.iter().find(uses_it).filter(|it| self.wanted(other, it).is_some())
            {
                return Err(Unreachable::Shared(other.name.clone()).into());
            }
        }
        let known = if stored.source() == Some(source) {
            stored.columns.0.clone()
        } else {
            KnownColumns::new()
        };
        self.read_layout(client, database, source, &known).await
    }
}

/// For a request about the database itself, where a 404 has only one likely cause.
pub(crate) fn not_shared(database: NotionDatabase, error: Error) -> anyhow::Error {
    match error {
        Error::NotFound => Unreachable::NotShared(database.setting()).into(),
        other => other.into(),
    }
}
