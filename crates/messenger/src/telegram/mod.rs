//! Telegram as a transport.

mod api;
mod batch;
pub mod clock;
mod deliver;
mod download;
mod flood;
mod groups;
mod intake;
mod pace;
mod rich;
mod sender;
mod update;
mod webhook;

use std::{sync::Arc, time::Duration};

use chrono::{DateTime, Utc};
pub use download::MAX_DOWNLOAD_BYTES;
pub use flood::{Flooded, MAX_UPDATES};
pub use intake::{Intake, Joined, Outage};
use people::ChatId;
use sanitize::Clean;
pub use sender::Sender;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, json};
use tokio::sync::{OnceCell, watch};

/// Above a long poll and a slow download.
const MAX_REQUEST: Duration = Duration::from_secs(70);
/// Telegram shows "typing" for five seconds.
const TYPING_EVERY: Duration = Duration::from_secs(4);

/// Sorted by what the caller does next.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Telegram refuses the bot's token: check TELEGRAM_BOT_TOKEN against @BotFather")]
    Unauthorized,
    #[error("Telegram asks to wait {} s", .0.as_secs())]
    Wait(Duration),
    #[error("the person has blocked the bot, or never started it")]
    Blocked,
    #[error("the group has become a supergroup")]
    Upgraded(ChatId),
    #[error("another program takes this bot's updates: stop it, or give each its own token ({0})")]
    Conflict(Clean),
    #[error("Telegram refused the request: {0}")]
    Refused(Clean),
    #[error("Telegram doesn't answer: {0}")]
    NoAnswer(Clean),
    #[error(
        "the Bot API server's files are out of reach: set TELEGRAM_API_DIR to its folder, or serve that under /file/"
    )]
    FilesOutOfReach,
    #[error("the file is too big to download")]
    TooBig,
}

#[derive(Clone)]
pub struct Telegram {
    settings: Arc<config::Telegram>,
    http: reqwest::Client,
    username: Arc<OnceCell<String>>,
    unrecorded: Arc<sender::Unrecorded>,
    /// Its time when last asked.
    believed: watch::Sender<Option<DateTime<Utc>>>,
}

impl Telegram {
    pub fn new(settings: &config::Telegram) -> anyhow::Result<Self> {
        let http = net::client(&settings.api_url, settings.proxy.as_ref())?.timeout(MAX_REQUEST);
        Ok(Self {
            settings: Arc::new(settings.clone()),
            http: http.build()?,
            username: Arc::default(),
            unrecorded: Arc::default(),
            believed: watch::Sender::default(),
        })
    }

    pub async fn username(&self) -> Result<String, Error> {
        #[derive(Deserialize)]
        struct Me {
            username: String,
        }
        let ask = || async { self.call("getMe", json!({})).await.map(|me: Me| me.username) };
        self.username.get_or_try_init(ask).await.cloned()
    }

    /// The link that starts the bot with this code.
    pub fn link(username: &str, code: &str) -> String {
        format!("https://t.me/{username}?start={code}")
    }

    /// Sets the menu for one language, or with `None` for all others.
    pub async fn set_menu(
        &self,
        language_code: Option<&str>,
        commands: Vec<(&str, String)>,
    ) -> Result<(), Error> {
        let entry = |(name, what)| json!({"command": name, "description": what});
        let commands = Value::from_iter(commands.into_iter().map(entry));
        let menu = json!({"commands": commands, "language_code": language_code});
        self.call::<IgnoredAny>("setMyCommands", menu).await.map(drop)
    }

    /// Shows "typing" in the chat for as long as `work` takes.
    pub async fn while_typing<T>(
        &self,
        chat: ChatId,
        thread: Option<i32>,
        work: impl Future<Output = T>,
    ) -> T {
        let typing = json!({"chat_id": chat.0, "action": "typing", "message_thread_id": thread});
        tokio::pin!(work);
        loop {
            // In the background, so that even the quickest answer doesn't cut the request off.
            self.call_in_background("sendChatAction", typing.clone());
            if let Ok(done) = tokio::time::timeout(TYPING_EVERY, &mut work).await {
                return done;
            }
        }
    }
}
