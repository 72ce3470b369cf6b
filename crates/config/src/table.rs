//! The table of settings. Parsing and `.env.example` both follow from it.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Setting {
    pub(crate) name: &'static str,
    /// Other names, tried in order after `name`.
    pub(crate) aliases: &'static [&'static str],
    /// Written as a person would write it, and parsed the same way. Empty means none.
    pub(crate) default: &'static str,
}

impl Setting {
    pub(crate) fn names(self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }
}

/// Declares a constant for each setting, and the list of them all. A setting's doc comment is its
/// meaning, and goes to `.env.example`.
macro_rules! settings {
    ($($title:literal {
        $($(#[doc = $meaning:literal])+ $name:ident $(| $alias:ident)* = $default:literal;)+
    })+) => {
        $($(
            $(#[doc = $meaning])+
            pub(crate) const $name: Setting = Setting {
                name: stringify!($name),
                aliases: &[$(stringify!($alias)),*],
                default: $default,
            };
        )+)+

        const ALL: &[Setting] = &[$($($name,)+)+];

        /// Each section's title and settings, with the lines of their meanings.
        #[cfg(test)]
        pub(crate) const SECTIONS: &[(&str, &[(Setting, &[&str])])] =
            &[$(($title, &[$(($name, &[$($meaning),+])),+])),+];
    };
}

settings! {
    "Telegram" {
        /// The token from @BotFather. Without it, the assistant runs in the terminal.
        TELEGRAM_BOT_TOKEN = "";
        /// The owners' Telegram ids, separated by commas. Empty: a one-time owner link is printed.
        TG_ADMIN_CHAT_IDS = "";
        /// The ids of other people who may use the bot. /invite admits them too.
        TG_ALLOWED_USER_IDS = "";
        /// Where Telegram posts updates: an https:// address that your proxy leads to /telegram
        /// on TG_HTTP_ADDR. Empty: the bot polls.
        TG_WEBHOOK_URL = "";
        /// The Bot API server.
        TELEGRAM_API_URL = "https://api.telegram.org";
        /// A self-hosted Bot API server's folder (its --dir) as this machine sees it; sent files are read there.
        TELEGRAM_API_DIR = "/var/lib/telegram-bot-api";
        /// Keep within Telegram's flood limits, and limit each chat's rate. Turn it off only for a local stand-in.
        TG_FLOOD_LIMITS = "true";
        /// For those who keep two bots: tests or prod picks one of the two tokens below.
        TG_BOT_MODE = "tests";
        /// Used in place of TELEGRAM_BOT_TOKEN when TG_BOT_MODE is tests.
        TELEGRAM_BOT_TOKEN_TESTS = "";
        /// Used in place of TELEGRAM_BOT_TOKEN when TG_BOT_MODE is prod.
        TELEGRAM_BOT_TOKEN_PROD = "";
    }
    "Proxy (optional)" {
        /// The proxy for Telegram, Notion, calendars and models: http://host:3128 or socks5://user:password@host:1080.
        /// Loopback, private hosts and those in NO_PROXY go direct. Empty: HTTPS_PROXY, HTTP_PROXY or ALL_PROXY;
        /// off ignores those.
        TG_PROXY = "";
    }
    "Time zone and language" {
        /// The zone of people who haven't set their own: Europe/Berlin, a city, or UTC+3.
        /// Empty: TZ, else the machine's zone, else UTC.
        TG_TZ = "";
        /// The bot's language, en or ru. Empty: each person's Telegram language, else English.
        TG_LANGUAGE = "";
    }
    "Database" {
        /// Your own Postgres, as postgres://user:password@host:5432/name.
        /// Empty: a private Postgres runs in the data folder.
        DATABASE_URL | POSTGRES_URL = "";
        /// The data folder. Empty: todo_bot in the platform's data folder; for root, /var/lib/todo_bot.
        TG_DATA_DIR = "";
        /// Back the private Postgres up each day, into backups in the data folder, and keep a week.
        TG_DAILY_BACKUP = "true";
        /// The most connections in a process's pool, at least 2.
        PG_POOL_MAX = "5";
    }
    "Model (optional)" {
        /// The key for OpenAI, or for the server at OPENAI_BASE_URL.
        OPENAI_API_KEY = "";
        /// Any OpenAI-compatible server, such as http://localhost:11434/v1; a local one needs no key.
        /// Empty: OpenAI.
        OPENAI_BASE_URL = "";
        /// Set it to off to run without the model and keep the key. Empty: on if a key or a server is set.
        TG_AI = "";
        /// The model that plans replies.
        TG_AI_MODEL | AI_MODEL = "gpt-6-luna";
        /// The model that summarizes chats. Empty: TG_AI_MODEL.
        TG_CHAT_SUMMARY_MODEL = "";
        /// The model that notices preferences and facts. Empty: TG_AI_MODEL.
        TG_PREF_EXTRACTOR_MODEL = "";
        /// The model that reads photos and scans; off sends no picture anywhere. Empty: TG_AI_MODEL.
        TG_VISION_MODEL = "";
        /// The model that takes over when the server has retired one of those; off for none.
        /// Empty: gpt-6-luna on OpenAI itself, none elsewhere.
        TG_AI_FALLBACK_MODEL = "";
        /// The reasoning_effort to send, such as none or low. Empty: what the model needs.
        /// From gpt-5.6 on, a call with tools gets none, since tools need that.
        TG_AI_REASONING_EFFORT = "";
        /// The temperature, from 0 to 2; not sent while an OpenAI model reasons. Empty: chosen for you.
        TG_AI_TEMPERATURE = "";
        /// The field that limits an answer's length: auto, max_tokens, max_completion_tokens or none.
        TG_AI_TOKEN_LIMIT_FIELD = "auto";
        /// The whole wait for the model in one turn, in seconds. Raise it for a slow local model.
        /// A summary or an extraction gets as long, and 90 at least.
        TG_AI_DEADLINE_SECONDS = "30";
        /// The budget for the memory that goes into a prompt, in tokens.
        TG_AI_CONTEXT_TOKENS = "6000";
        /// The tokens that one person may use in a UTC day, after which rules alone answer them; 0 is no limit.
        TG_AI_DAILY_TOKENS = "0";
    }
    "Voice (optional)" {
        /// The model that transcribes; off for no voice.
        /// Empty: gpt-transcribe on OpenAI itself, no voice elsewhere.
        TG_STT_MODEL = "";
        /// A separate server for transcription. Empty: the model's server.
        TG_STT_BASE_URL = "";
        /// The key for transcription. Empty: OPENAI_API_KEY, but only on the model's own server.
        TG_STT_API_KEY = "";
        /// The spoken language, as a code such as ru. Empty: the model detects it.
        TG_STT_LANGUAGE = "";
    }
    "Chat memory" {
        /// Log, summarize and use chat history.
        TG_CHAT_MEMORY_ENABLED = "true";
        /// How many recent messages the planner gets.
        TG_CHAT_MEMORY_LAST_N = "50";
        /// Days after which messages are deleted; 0 keeps them for ever.
        TG_CHAT_MEMORY_TTL_DAYS = "30";
        /// Keep a rolling summary of each chat.
        TG_CHAT_SUMMARY_ENABLED = "true";
        /// Seconds between rounds of summaries.
        TG_CHAT_SUMMARY_SECONDS = "900";
        /// The most chats summarized in one round.
        TG_CHAT_SUMMARY_BATCH = "3";
        /// Offer to save the preferences that come up in talk.
        TG_PREF_EXTRACTOR_ENABLED = "true";
    }
    "Search by meaning (optional)" {
        /// The embedding model; off to search by words alone. A change re-indexes in the background.
        /// Empty: text-embedding-3-small on OpenAI itself, words alone elsewhere.
        TG_EMBEDDING_MODEL = "";
        /// A separate server for embeddings. Empty: the model's server.
        TG_EMBEDDING_BASE_URL = "";
        /// The key for embeddings. Empty: OPENAI_API_KEY, but only on the model's own server.
        TG_EMBEDDING_API_KEY = "";
    }
    "Facts" {
        /// Learn facts from what people say. /remember works either way.
        TG_FACT_EXTRACTOR_ENABLED = "true";
        /// The most facts that the planner is offered unasked; search reaches the rest.
        TG_FACTS_ACTIVE_LIMIT = "50";
        /// A fact whose weight has faded below this, from 0 to 1, goes to the archive.
        TG_FACTS_ARCHIVE_WEIGHT = "0.1";
        /// Days without use after which a fact of low significance goes to the archive.
        TG_FACTS_IDLE_DAYS = "7";
        /// The significance, from 0 to 1, that counts as low.
        TG_FACTS_LOW_SIGNIFICANCE = "0.3";
        /// When the nightly consolidation of memory runs, in UTC.
        TG_CONSOLIDATION_AT = "02:00";
    }
    "Notion (optional)" {
        /// The integration's token. With it, `todo_bot notion setup PAGE_LINK` creates the databases
        /// and remembers their ids; the six settings below override those.
        NOTION_TOKEN | NOTION_TOKEN_LOCAL = "";
        /// The Preferences database: an id or a link.
        NOTION_PREFERENCES_DB_ID = "";
        /// The Preference Profiles database: an id or a link.
        NOTION_PREFERENCE_PROFILES_DB_ID = "";
        /// The Tasks database: an id or a link.
        NOTION_TASKS_DB_ID | NOTION_DATABASE_ID | NOTION_DATABASE_ID_LOCAL = "";
        /// The Ideas database: an id or a link.
        NOTION_IDEAS_DB_ID = "";
        /// The Social posts database: an id or a link.
        NOTION_SOCIAL_DB_ID = "";
        /// The Journal database: an id or a link.
        NOTION_JOURNAL_DB_ID = "";
        /// The chats that the last four databases belong to. Empty: the owner who connected Notion.
        TG_NOTION_CHAT_IDS = "";
        /// Seconds between full passes, which also notice trashed rows.
        TG_MEMORY_SYNC_SECONDS = "1800";
        /// Seconds between looks for recent edits; 0 is off.
        TG_MEMORY_POLL_SECONDS = "30";
        /// The most changes pushed to Notion in one pass.
        TG_MEMORY_PUSH_BATCH = "20";
        /// The most requests sent to Notion in a minute.
        NOTION_REQUESTS_PER_MINUTE = "180";
        /// Notion's API, with or without /v1.
        NOTION_BASE_URL = "https://api.notion.com";
    }
    "Work context" {
        /// Keep a digest of open tasks, ideas and posts for the planner.
        TG_WORK_CONTEXT_ENABLED = "true";
        /// Seconds between refreshes of the digest.
        TG_WORK_CONTEXT_SECONDS = "1800";
        /// When the planner gets it: auto (discussion and planning only), always or off.
        /// Off also leaves tasks out of the coming week that the planner is shown.
        TG_WORK_CONTEXT_MODE = "auto";
        /// Minutes after which a digest is too old to use.
        TG_WORK_CONTEXT_MAX_AGE_MIN = "720";
    }
    "Task notices, in each person's zone" {
        /// When the daily digest comes.
        TG_REMINDERS_DAILY_AT = "09:00";
        /// When the notice of tomorrow's untimed items comes.
        TG_REMINDERS_DAY_BEFORE_AT = "20:00";
        /// How many minutes ahead a timed item is announced; 0 is off.
        TG_REMINDERS_BEFORE_MINUTES = "60";
    }
    "Calendars" {
        /// Let people subscribe to calendars on this machine or its private network.
        TG_PRIVATE_CALENDARS = "false";
    }
    "HTTP API and MCP" {
        /// Where to listen, such as 127.0.0.1:8080. Empty: off, but `todo_bot serve` then takes that address.
        TG_HTTP_ADDR = "";
        /// The address under which your proxy publishes TG_HTTP_ADDR. Phones read their calendars there.
        TG_PUBLIC_URL = "";
        /// A bearer token that serves any user_id. Its users are separate from Telegram's.
        TG_API_TOKEN = "";
        /// The most requests in a minute for each token; 0 is no limit.
        TG_API_REQUESTS_PER_MINUTE = "12000";
    }
    "Logs" {
        /// The form of the log on standard error: text, or json for one object a line.
        TG_LOG_FORMAT = "text";
    }
}

/// Names in the `.env` of the earlier Node bot that mean nothing here, and are no misspelling.
pub(crate) const RETIRED: &[&str] = &[
    "NOTION_TASKS_TEST_DB_ID",
    "TG_DEBUG",
    "TG_EVENT_LOG_PURGE_SECONDS",
    "TG_EVENT_LOG_TTL_DAYS",
    "TG_HEALTHCHECK_CHAT_ID",
    "TG_REMINDERS_POLL_SECONDS",
    "TG_SECURITY_ALLOWLIST_MODE",
    "TG_SECURITY_FILE_PATH",
    "TG_SECURITY_STORE",
    "TG_VOICE_DOWNLOAD_RETRIES",
    "TG_VOICE_DOWNLOAD_RETRY_BASE_MS",
    "TG_VOICE_DOWNLOAD_TIMEOUT_MS",
];

/// Every name that is read, aliases included.
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    ALL.iter().flat_map(|setting| setting.names())
}

pub(crate) fn known(name: &str) -> Option<&'static str> {
    names().find(|known| *known == name)
}
