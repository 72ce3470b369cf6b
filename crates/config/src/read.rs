//! Builds [`Settings`] topic by topic. A topic that turns out to be off is still read whole, so
//! that every bad value is reported at once.

use std::collections::BTreeMap;
use std::time::Duration;

use chrono::TimeDelta;
use secrecy::ExposeSecret;

use crate::machine::Machine;
use crate::source::Source;
use crate::table::*;
use crate::value::{self, choice, flag, number, or_auto, or_off, period, period_or_off};
use crate::{
    Access, Database, Embedding, Endpoint, Facts, Http, Memory, Model, Notion, NotionDatabase,
    NotionId, Problems, Proxies, Reminders, Settings, Speech, Telegram, TokenLimitField,
    WorkContext, WorkContextMode, database_url,
};

const OPENAI_URL: &str = "https://api.openai.com/v1";
const OPENAI_FALLBACK_MODEL: &str = "gpt-6-luna";

const YEAR_MINUTES: i64 = 365 * 24 * 60;
const YEAR_SECONDS: i64 = YEAR_MINUTES * 60;
const CENTURY_DAYS: i64 = 36_500;
const MAX_COUNT: usize = 100_000;
const MIN_SAFE_TOKEN: usize = 16;

pub(crate) fn settings(mut source: Source, machine: &Machine) -> Result<Settings, Problems> {
    let source = &mut source;
    let proxies = Proxies::read(source);
    let telegram = telegram(source, machine, &proxies);
    let model = model(source, &proxies);
    if source.has_retired && !source.is_set(TG_TZ) {
        source.warnings.push(format!(
            "these look like the earlier Node bot's settings, where no TG_TZ meant Europe/Moscow; here it means {}: set TG_TZ",
            machine.zone
        ));
    }
    let settings = Settings {
        telegram,
        access: Access {
            owners: source.get(TG_ADMIN_CHAT_IDS, value::chat_ids),
            allowed: source.get(TG_ALLOWED_USER_IDS, value::chat_ids),
        },
        database: database(source, machine),
        zone: source.optional(TG_TZ, or_auto(value::zone)).flatten().unwrap_or(machine.zone),
        language: source.optional(TG_LANGUAGE, or_auto(value::language)).flatten(),
        speech: speech(source, model.as_ref().map(|model| &model.endpoint), &proxies),
        embedding: embedding(source, model.as_ref().map(|model| &model.endpoint), &proxies),
        model,
        memory: memory(source),
        facts: facts(source),
        notion: notion(source, &proxies),
        work_context: work_context(source),
        reminders: reminders(source),
        http: http(source),
        proxies,
        daily_tokens: source.get(TG_AI_DAILY_TOKENS, or_off(number(1..=i64::MAX))),
        private_calendars: source.get(TG_PRIVATE_CALENDARS, value::flag),
        json_logs: source.get(TG_LOG_FORMAT, choice(&[(&["text"], false), (&["json"], true)])),
        warnings: std::mem::take(&mut source.warnings),
    };
    let has_webhook = settings.telegram.as_ref().is_some_and(|bot| bot.webhook.is_some());
    if has_webhook && settings.http.address.is_none() {
        source
            .problems
            .push("TG_WEBHOOK_URL needs TG_HTTP_ADDR, to listen on: set that too".into());
    }
    let problems = std::mem::take(&mut source.problems);
    if problems.is_empty() { Ok(settings) } else { Err(Problems(problems)) }
}

fn telegram(source: &mut Source, machine: &Machine, proxies: &Proxies) -> Option<Telegram> {
    let (tests, prod) = (TELEGRAM_BOT_TOKEN_TESTS, TELEGRAM_BOT_TOKEN_PROD);
    let (picked, other) = source.get(
        TG_BOT_MODE,
        choice(&[(&["tests", "test"], (tests, prod)), (&["prod", "production"], (prod, tests))]),
    );
    let token = source.first_of(&[picked, TELEGRAM_BOT_TOKEN], value::bot_token);
    if token.is_none() && source.is_set(other) {
        source.warnings.push(format!(
            "{} is not used, since TG_BOT_MODE picks {}: change the mode, or set TELEGRAM_BOT_TOKEN",
            other.name, picked.name
        ));
    }
    let api_url = source.get(TELEGRAM_API_URL, value::telegram_url);
    let flood_limits = source.get(TG_FLOOD_LIMITS, flag);
    let is_telegrams_own = api_url.domain() == Some("api.telegram.org");
    let api_dir = Some(source.get(TELEGRAM_API_DIR, |text| Ok(machine.path(text))))
        .filter(|_| !is_telegrams_own);
    if !flood_limits && is_telegrams_own {
        source.warnings.push(
            "TG_FLOOD_LIMITS is off, so Telegram will refuse bursts of messages: turn it on".into(),
        );
    }
    let webhook = source.optional(TG_WEBHOOK_URL, or_off(value::webhook_url)).flatten();
    let proxy = proxies.to(api_url.as_str());
    token.map(|(bot_id, token)| Telegram {
        token,
        bot_id,
        api_url,
        api_dir,
        proxy,
        webhook,
        flood_limits,
    })
}

fn database(source: &mut Source, machine: &Machine) -> Database {
    let data_dir = source.optional(TG_DATA_DIR, |text| Ok(machine.path(text)));
    Database {
        url: source.optional(DATABASE_URL, database_url::parse),
        data_dir: data_dir.unwrap_or_else(|| machine.data_dir.clone()),
        daily_backup: source.get(TG_DAILY_BACKUP, flag),
        pool_size: source.get(PG_POOL_MAX, number(2..=1000)),
    }
}

/// OpenAI itself needs a key; any other server may do without.
fn is_usable(endpoint: &Endpoint) -> bool {
    endpoint.key.is_some() || !endpoint.is_openai()
}

/// The model that `setting` names, else OpenAI's own if the server is OpenAI.
fn model_or_openai(
    source: &mut Source,
    setting: Setting,
    endpoint: &Endpoint,
    openai_model: &str,
) -> Option<String> {
    source
        .optional(setting, or_off(value::model_name))
        .unwrap_or_else(|| endpoint.is_openai().then(|| openai_model.to_owned()))
}

fn model(source: &mut Source, proxies: &Proxies) -> Option<Model> {
    let wanted = source.optional(TG_AI, or_auto(flag)).flatten();
    let base_url = source.optional(OPENAI_BASE_URL, value::model_url("/chat/completions"));
    let base_url = base_url.unwrap_or_else(|| OPENAI_URL.to_owned());
    let key = source.optional(OPENAI_API_KEY, value::api_key);
    let endpoint = Endpoint { proxy: proxies.to(&base_url), base_url, key };
    if wanted == Some(true) && !is_usable(&endpoint) {
        source.warnings.push(
            "TG_AI is on, but there is no model: set OPENAI_API_KEY or OPENAI_BASE_URL".into(),
        );
    }
    let planner = source.get(TG_AI_MODEL, value::model_name);
    let mut or_planner =
        |setting| source.optional(setting, value::model_name).unwrap_or_else(|| planner.clone());
    let model = Model {
        summary: or_planner(TG_CHAT_SUMMARY_MODEL),
        extractor: or_planner(TG_PREF_EXTRACTOR_MODEL),
        vision: source
            .optional(TG_VISION_MODEL, or_off(value::model_name))
            .unwrap_or_else(|| Some(planner.clone())),
        planner,
        fallback: model_or_openai(source, TG_AI_FALLBACK_MODEL, &endpoint, OPENAI_FALLBACK_MODEL),
        reasoning_effort: source
            .optional(TG_AI_REASONING_EFFORT, or_auto(value::lower_case_word))
            .flatten(),
        temperature: source.optional(TG_AI_TEMPERATURE, or_auto(value::temperature)).flatten(),
        token_limit_field: source.get(
            TG_AI_TOKEN_LIMIT_FIELD,
            choice(&[
                (&["auto"], TokenLimitField::Auto),
                (&["max_tokens"], TokenLimitField::MaxTokens),
                (&["max_completion_tokens"], TokenLimitField::MaxCompletionTokens),
                (&["none", "absent", "off"], TokenLimitField::Absent),
            ]),
        ),
        deadline: Duration::from_secs(source.get(TG_AI_DEADLINE_SECONDS, number(1..=3600))),
        context_tokens: source.get(TG_AI_CONTEXT_TOKENS, number(100..=10_000_000)),
        endpoint,
    };
    (wanted != Some(false) && is_usable(&model.endpoint)).then_some(model)
}

/// A use of a model that may have a server of its own.
struct Service {
    name: &'static str,
    route: &'static str,
    openai_model: &'static str,
    model: Setting,
    base_url: Setting,
    key: Setting,
}

impl Service {
    /// The server and its model, if the service is on.
    fn read(
        &self,
        source: &mut Source,
        model_server: Option<&Endpoint>,
        proxies: &Proxies,
    ) -> Option<(Endpoint, String)> {
        let base_url = source
            .optional(self.base_url, value::model_url(self.route))
            .or_else(|| model_server.map(|server| server.base_url.clone()))
            .unwrap_or_else(|| OPENAI_URL.to_owned());
        // A key goes only to the server that it was given for.
        let shared_key = || model_server.filter(|server| server.base_url == base_url)?.key.clone();
        let key = source.optional(self.key, value::api_key).or_else(shared_key);
        let endpoint = Endpoint { proxy: proxies.to(&base_url), base_url, key };
        let model = model_or_openai(source, self.model, &endpoint, self.openai_model);

        if source.is_set(self.base_url) || source.is_set(self.key) {
            let (name, key, setting) = (self.name, self.key.name, self.model.name);
            if !is_usable(&endpoint) {
                source.warnings.push(format!("{name} is off, since OpenAI needs a key: set {key}"));
            } else if model.is_none() && !source.is_set(self.model) {
                source
                    .warnings
                    .push(format!("{name} is off until {setting} names the server's model"));
            }
        }
        model.filter(|_| is_usable(&endpoint)).map(|model| (endpoint, model))
    }
}

fn speech(
    source: &mut Source,
    model_server: Option<&Endpoint>,
    proxies: &Proxies,
) -> Option<Speech> {
    let service = Service {
        name: "voice",
        route: "/audio/transcriptions",
        openai_model: "gpt-transcribe",
        model: TG_STT_MODEL,
        base_url: TG_STT_BASE_URL,
        key: TG_STT_API_KEY,
    };
    let found = service.read(source, model_server, proxies);
    let language = source.optional(TG_STT_LANGUAGE, or_auto(value::language_code)).flatten();
    found.map(|(endpoint, model)| Speech { endpoint, model, language })
}

fn embedding(
    source: &mut Source,
    model_server: Option<&Endpoint>,
    proxies: &Proxies,
) -> Option<Embedding> {
    let service = Service {
        name: "search by meaning",
        route: "/embeddings",
        openai_model: "text-embedding-3-small",
        model: TG_EMBEDDING_MODEL,
        base_url: TG_EMBEDDING_BASE_URL,
        key: TG_EMBEDDING_API_KEY,
    };
    service
        .read(source, model_server, proxies)
        .map(|(endpoint, model)| Embedding { endpoint, model })
}

fn interval(source: &mut Source, setting: Setting) -> TimeDelta {
    source.get(setting, period(TimeDelta::seconds, 1..=YEAR_SECONDS))
}

fn memory(source: &mut Source) -> Memory {
    Memory {
        enabled: source.get(TG_CHAT_MEMORY_ENABLED, flag),
        last_n: source.get(TG_CHAT_MEMORY_LAST_N, number(0..=MAX_COUNT)),
        ttl: source.get(TG_CHAT_MEMORY_TTL_DAYS, period_or_off(TimeDelta::days, CENTURY_DAYS)),
        summary_enabled: source.get(TG_CHAT_SUMMARY_ENABLED, flag),
        summary_every: interval(source, TG_CHAT_SUMMARY_SECONDS),
        summary_batch: source.get(TG_CHAT_SUMMARY_BATCH, number(1..=MAX_COUNT)),
        extractor_enabled: source.get(TG_PREF_EXTRACTOR_ENABLED, flag),
    }
}

fn facts(source: &mut Source) -> Facts {
    Facts {
        extraction_enabled: source.get(TG_FACT_EXTRACTOR_ENABLED, flag),
        active_limit: source.get(TG_FACTS_ACTIVE_LIMIT, number(0..=MAX_COUNT)),
        archive_weight: source.get(TG_FACTS_ARCHIVE_WEIGHT, value::fraction),
        idle: source.get(TG_FACTS_IDLE_DAYS, period(TimeDelta::days, 1..=CENTURY_DAYS)),
        low_significance: source.get(TG_FACTS_LOW_SIGNIFICANCE, value::fraction),
        consolidate_at: source.get(TG_CONSOLIDATION_AT, value::time),
    }
}

fn notion(source: &mut Source, proxies: &Proxies) -> Option<Notion> {
    let token = source.optional(NOTION_TOKEN, value::api_key);
    let base_url = source.get(NOTION_BASE_URL, value::notion_url);
    let databases = notion_databases(source);
    let board_chats = source.get(TG_NOTION_CHAT_IDS, value::chat_ids);
    let full_every = interval(source, TG_MEMORY_SYNC_SECONDS);
    let poll_every =
        source.get(TG_MEMORY_POLL_SECONDS, period_or_off(TimeDelta::seconds, YEAR_SECONDS));
    let push_batch = source.get(TG_MEMORY_PUSH_BATCH, number(1..=MAX_COUNT));
    let requests_per_minute = source.get(NOTION_REQUESTS_PER_MINUTE, number(1..=u32::MAX));
    if let (None, Some(database)) = (&token, databases.keys().next()) {
        let name = database.setting();
        source.warnings.push(format!("{name} is set, but nothing syncs until NOTION_TOKEN is too"));
    }
    Some(Notion {
        token: token?,
        proxy: proxies.to(&base_url),
        base_url,
        databases,
        board_chats,
        full_every,
        poll_every,
        push_batch,
        requests_per_minute,
    })
}

fn notion_databases(source: &mut Source) -> BTreeMap<NotionDatabase, NotionId> {
    let mut databases = BTreeMap::<NotionDatabase, NotionId>::new();
    for database in NotionDatabase::ALL {
        let Some(id) = source.optional(database.entry(), value::notion_id) else { continue };
        if let Some((twin, _)) = databases.iter().find(|(_, other)| **other == id) {
            source.warnings.push(format!(
                "{} and {} hold the same id: copy each database's own link",
                twin.setting(),
                database.setting()
            ));
        }
        databases.insert(database, id);
    }
    databases
}

fn work_context(source: &mut Source) -> WorkContext {
    let mode = choice(&[
        (&["auto"], WorkContextMode::Auto),
        (&["always"], WorkContextMode::Always),
        (&["off"], WorkContextMode::Off),
    ]);
    WorkContext {
        enabled: source.get(TG_WORK_CONTEXT_ENABLED, flag),
        every: interval(source, TG_WORK_CONTEXT_SECONDS),
        mode: source.get(TG_WORK_CONTEXT_MODE, or_off(mode)).unwrap_or(WorkContextMode::Off),
        max_age: source
            .get(TG_WORK_CONTEXT_MAX_AGE_MIN, period(TimeDelta::minutes, 1..=YEAR_MINUTES)),
    }
}

fn reminders(source: &mut Source) -> Reminders {
    let before = period_or_off(TimeDelta::minutes, YEAR_MINUTES);
    Reminders {
        daily_at: source.get(TG_REMINDERS_DAILY_AT, value::time),
        day_before_at: source.get(TG_REMINDERS_DAY_BEFORE_AT, value::time),
        before: source.get(TG_REMINDERS_BEFORE_MINUTES, before).unwrap_or_default(),
    }
}

fn http(source: &mut Source) -> Http {
    let token = source.optional(TG_API_TOKEN, value::api_key);
    if token.as_ref().is_some_and(|token| token.expose_secret().len() < MIN_SAFE_TOKEN) {
        source.warnings.push(
            "TG_API_TOKEN is short enough to guess: make one with `openssl rand -hex 24`".into(),
        );
    }
    Http {
        address: source.optional(TG_HTTP_ADDR, or_off(value::listen_address)).flatten(),
        public_url: source.optional(TG_PUBLIC_URL, or_off(value::public_url)).flatten(),
        token,
        requests_per_minute: source.get(TG_API_REQUESTS_PER_MINUTE, or_off(number(1..=u32::MAX))),
    }
}
