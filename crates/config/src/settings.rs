//! The settings as the rest of the program sees them: typed, checked and grouped by topic.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use chrono::{NaiveTime, TimeDelta};
use secrecy::SecretString;
use url::Url;
use when::Zone;

use crate::{Language, NotionDatabase, NotionId, Proxies, Proxy};

#[derive(Clone, Debug)]
pub struct Settings {
    pub telegram: Option<Telegram>,
    pub access: Access,
    pub database: Database,
    /// The zone of people who have not set their own.
    pub zone: Zone,
    /// `None` follows each person's Telegram language.
    pub language: Option<Language>,
    pub model: Option<Model>,
    pub speech: Option<Speech>,
    pub embedding: Option<Embedding>,
    pub memory: Memory,
    pub facts: Facts,
    pub notion: Option<Notion>,
    pub work_context: WorkContext,
    pub reminders: Reminders,
    pub http: Http,
    /// Each server's own settings say which of these, if any, leads to it.
    pub proxies: Proxies,
    /// Each person's allowance of the chat model; `None` is no limit.
    pub daily_tokens: Option<i64>,
    /// Subscribed calendars may be on a private network.
    pub private_calendars: bool,
    pub json_logs: bool,
    /// Likely mistakes that don't stop the program, each with its remedy.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Telegram {
    pub token: SecretString,
    /// The token's public half, before the colon.
    pub bot_id: i64,
    pub api_url: Url,
    /// Where a self-hosted server keeps its files; `None` for Telegram's own.
    pub api_dir: Option<PathBuf>,
    pub proxy: Option<Proxy>,
    /// `None` means polling.
    pub webhook: Option<Url>,
    pub flood_limits: bool,
}

/// Telegram ids, in the order given and without repeats.
#[derive(Clone, Debug)]
pub struct Access {
    pub owners: Vec<i64>,
    pub allowed: Vec<i64>,
}

#[derive(Clone, Debug)]
pub struct Database {
    /// `None` means the embedded Postgres in `data_dir`.
    pub url: Option<SecretString>,
    pub data_dir: PathBuf,
    /// Applies to the embedded Postgres only.
    pub daily_backup: bool,
    pub pool_size: u32,
}

/// An OpenAI-compatible server.
#[derive(Clone, Debug)]
pub struct Endpoint {
    /// With no trailing slash.
    pub base_url: String,
    pub key: Option<SecretString>,
    pub proxy: Option<Proxy>,
}

impl Endpoint {
    /// The server's name, as a person is told it.
    pub fn host(&self) -> String {
        let url = Url::parse(&self.base_url).ok();
        url.as_ref().and_then(Url::host_str).unwrap_or_default().to_owned()
    }

    /// Whether this is OpenAI itself, regional hosts included, whose model names are known.
    pub fn is_openai(&self) -> bool {
        Url::parse(&self.base_url).is_ok_and(|url| is_openai(&url))
    }
}

pub(crate) fn is_openai(url: &Url) -> bool {
    url.domain().is_some_and(|host| host == "api.openai.com" || host.ends_with(".api.openai.com"))
}

#[derive(Clone, Debug)]
pub struct Model {
    pub endpoint: Endpoint,
    pub planner: String,
    pub summary: String,
    pub extractor: String,
    /// `None` if no picture is to be sent.
    pub vision: Option<String>,
    /// Takes over when the server no longer knows one of the others.
    pub fallback: Option<String>,
    pub reasoning_effort: Option<String>,
    pub temperature: Option<f32>,
    pub token_limit_field: TokenLimitField,
    /// The whole wait for the model in one turn.
    pub deadline: Duration,
    pub context_tokens: usize,
}

/// The request field that limits an answer's length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TokenLimitField {
    #[default]
    Auto,
    MaxTokens,
    MaxCompletionTokens,
    Absent,
}

#[derive(Clone, Debug)]
pub struct Speech {
    pub endpoint: Endpoint,
    pub model: String,
    /// An ISO 639 code; `None` lets the model tell.
    pub language: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Embedding {
    pub endpoint: Endpoint,
    pub model: String,
}

#[derive(Clone, Debug)]
pub struct Memory {
    pub enabled: bool,
    pub last_n: usize,
    /// `None` keeps messages for ever.
    pub ttl: Option<TimeDelta>,
    pub summary_enabled: bool,
    pub summary_every: TimeDelta,
    pub summary_batch: usize,
    pub extractor_enabled: bool,
}

#[derive(Clone, Debug)]
pub struct Facts {
    pub extraction_enabled: bool,
    /// The most facts that the planner is offered unasked.
    pub active_limit: usize,
    /// A lighter fact goes to the archive.
    pub archive_weight: f32,
    /// A fact unused for so long goes to the archive, if its significance is low.
    pub idle: TimeDelta,
    pub low_significance: f32,
    /// In UTC.
    pub consolidate_at: NaiveTime,
}

#[derive(Clone, Debug)]
pub struct Notion {
    pub token: SecretString,
    /// With no `/v1` and no trailing slash.
    pub base_url: String,
    pub proxy: Option<Proxy>,
    /// Only the ids given as settings; they override those that `notion setup` remembered.
    pub databases: BTreeMap<NotionDatabase, NotionId>,
    /// The chats that the work databases belong to; empty means the first owner's private chat.
    pub board_chats: Vec<i64>,
    pub full_every: TimeDelta,
    /// `None` leaves edits to the full pass.
    pub poll_every: Option<TimeDelta>,
    pub push_batch: usize,
    pub requests_per_minute: u32,
}

#[derive(Clone, Debug)]
pub struct WorkContext {
    pub enabled: bool,
    pub every: TimeDelta,
    pub mode: WorkContextMode,
    pub max_age: TimeDelta,
}

/// Which messages bring the digest of open work to the planner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkContextMode {
    /// Discussion and planning only.
    Auto,
    Always,
    Off,
}

/// Times are local to each person.
#[derive(Clone, Debug)]
pub struct Reminders {
    pub daily_at: NaiveTime,
    pub day_before_at: NaiveTime,
    /// Zero is off.
    pub before: TimeDelta,
}

#[derive(Clone, Debug)]
pub struct Http {
    /// `None` is off, except for `todo_bot serve`.
    pub address: Option<SocketAddr>,
    /// With no trailing slash.
    pub public_url: Option<String>,
    /// Serves any `user_id`.
    pub token: Option<SecretString>,
    /// For each token; `None` is no limit.
    pub requests_per_minute: Option<u32>,
}
