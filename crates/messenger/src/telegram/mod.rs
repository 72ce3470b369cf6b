//! Telegram as a transport.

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

use std::{path::PathBuf, sync::Arc, time::Duration};

use chrono::{DateTime, Utc};
pub use download::MAX_DOWNLOAD_BYTES;
pub use flood::{Flooded, MAX_UPDATES};
pub use intake::{Intake, Joined, Outage};
use people::ChatId;
use sanitize::Clean;
use secrecy::ExposeSecret;
pub use sender::Sender;
use teloxide::{
    ApiError, Bot, RequestError,
    payloads::SetMyCommandsSetters,
    requests::Requester,
    types::{BotCommand, ChatAction, MessageId, ThreadId},
};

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
}

impl Error {
    /// teloxide drops the status, and some of the texts that it knows are stale.
    fn described(text: String) -> Self {
        match text.split([':', ' ']).next().unwrap_or_default() {
            "Unauthorized" => Self::Unauthorized,
            _ if text == "Not Found" => Self::Unauthorized,
            "Forbidden" => Self::Blocked,
            // Muted in a group, which passes as a block does.
            _ if text.contains("not enough rights to send text") => Self::Blocked,
            "Conflict" => Self::Conflict(Clean::new(text)),
            _ if text.starts_with("Bad Request") || text.starts_with("Request Entity") => {
                Self::Refused(Clean::new(text))
            }
            _ => Self::NoAnswer(Clean::new(text)),
        }
    }

    /// Quotes nothing, since the unreadable body may hold people's messages.
    fn not_the_bot_api() -> Self {
        Self::NoAnswer(Clean::new("the answer was not the Bot API's"))
    }
}

impl From<RequestError> for Error {
    fn from(error: RequestError) -> Self {
        match error {
            RequestError::RetryAfter(seconds) => Self::Wait(seconds.duration()),
            RequestError::MigrateToChatId(new) => Self::Upgraded(ChatId(new.0)),
            RequestError::Api(ApiError::InvalidToken) => Self::Unauthorized,
            RequestError::Api(ApiError::ChatNotFound) => Self::Blocked,
            RequestError::Api(ApiError::Unknown(text)) => Self::described(text),
            RequestError::Api(error) => Self::described(error.to_string()),
            RequestError::InvalidJson { .. } => Self::not_the_bot_api(),
            other => Self::NoAnswer(net::cause(&other, None)),
        }
    }
}

/// Not `Debug`: teloxide's would print the token.
#[derive(Clone)]
pub struct Telegram {
    bot: Bot,
    bot_id: i64,
    proxy: Option<net::Proxy>,
    /// Where a self-hosted server keeps its files.
    api_dir: Option<PathBuf>,
    flood_limits: bool,
    username: Arc<OnceCell<String>>,
    unrecorded: Arc<sender::Unrecorded>,
    /// Its time when last asked.
    believed: watch::Sender<Option<DateTime<Utc>>>,
}

impl Telegram {
    pub fn new(settings: &config::Telegram) -> anyhow::Result<Self> {
        let mut client = teloxide::net::default_reqwest_settings()
            .connect_timeout(net::CONNECT_TIMEOUT)
            .timeout(MAX_REQUEST)
            .no_proxy();
        if let Some(proxy) = &settings.proxy {
            client = client.proxy(teloxide_reqwest::Proxy::all(proxy.url().expose_secret())?);
        }
        let bot = Bot::with_client(settings.token.expose_secret(), client.build()?)
            .set_api_url(settings.api_url.clone());
        Ok(Self {
            bot,
            bot_id: settings.bot_id,
            proxy: settings.proxy.clone(),
            api_dir: settings.api_dir.clone(),
            flood_limits: settings.flood_limits,
            username: Arc::default(),
            unrecorded: Arc::default(),
            believed: watch::Sender::default(),
        })
    }

    pub async fn username(&self) -> Result<String, Error> {
        let ask = || async {
            let me = self.bot.get_me().await.map_err(|error| self.failure(error))?;
            Ok(me.user.username.unwrap_or_default())
        };
        self.username.get_or_try_init(ask).await.cloned()
    }

    /// A call past teloxide, for an answer that we read ourselves.
    async fn call(&self, method: &str, request: &serde_json::Value) -> Result<Vec<u8>, Error> {
        let answer = self.bot.client().post(self.address_of(method)).json(request).send();
        let answer = answer.await.map_err(|error| self.no_answer(error))?;
        if answer.status() == net::PROXY_LOGIN_REQUIRED {
            return Err(Error::NoAnswer(net::login_refused(self.proxy.as_ref())));
        }
        answer.bytes().await.map(Vec::from).map_err(|error| self.no_answer(error))
    }

    fn no_answer(&self, error: teloxide_reqwest::Error) -> Error {
        // The address holds the token.
        Error::NoAnswer(net::cause(&error.without_url(), self.proxy.as_ref()))
    }

    /// Like `Error::from`, and names the proxy where that may be at fault.
    fn failure(&self, error: RequestError) -> Error {
        match (&error, &self.proxy) {
            (RequestError::Network(_), proxy) => {
                Error::NoAnswer(net::cause(&error, proxy.as_ref()))
            }
            (RequestError::InvalidJson { .. }, Some(proxy)) => {
                Error::NoAnswer(Clean::new(format!(
                    "the answer was not the Bot API's; check the address of the proxy {proxy} and the login in it"
                )))
            }
            _ => error.into(),
        }
    }

    fn address_of(&self, method: &str) -> url::Url {
        let mut url = self.bot.api_url();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().push(&format!("bot{}", self.bot.token())).push(method);
        }
        url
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
        let request = self
            .bot
            .set_my_commands(commands.into_iter().map(|(name, what)| BotCommand::new(name, what)));
        request.language_code(language_code.unwrap_or_default()).await?;
        Ok(())
    }

    /// Shows "typing" in the chat for as long as `work` takes.
    pub async fn while_typing<T>(
        &self,
        chat: ChatId,
        thread: Option<i32>,
        work: impl Future<Output = T>,
    ) -> T {
        let bot = self.bot.clone();
        // On a task of its own, so that even the quickest answer doesn't cut the request off.
        let show = || {
            let mut request = bot.send_chat_action(recipient(chat), ChatAction::Typing);
            request.message_thread_id = thread.map(|id| ThreadId(MessageId(id)));
            tokio::spawn(request.into_future())
        };
        tokio::pin!(work);
        loop {
            show();
            if let Ok(done) = tokio::time::timeout(TYPING_EVERY, &mut work).await {
                return done;
            }
        }
    }
}

fn recipient(chat: ChatId) -> teloxide::types::ChatId {
    teloxide::types::ChatId(chat.0)
}
