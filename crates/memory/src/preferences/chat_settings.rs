//! The preferences that code obeys. Any other goes to the planner.

use chrono::{NaiveTime, TimeDelta, Weekday};
use config::{Language, Settings, switch};
use db::{Result, Tx};
use people::Audience;
use sanitize::Clean;
use serde_json::Value;
use when::{DayWindow, Lead, Zone, time_of_day};

use super::{Entry, Key, family_zone};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Known {
    Timezone,
    Language,
    QuietHours,
    DailyDigestAt,
    DailyDigestSilent,
    RemindersEnabled,
    ChatMemoryEnabled,
    NotionSyncEnabled,
    MemoryNotices,
    WeekStart,
    NoticeBefore,
}

impl Known {
    pub const ALL: [Self; 11] = [
        Self::Timezone,
        Self::Language,
        Self::QuietHours,
        Self::DailyDigestAt,
        Self::DailyDigestSilent,
        Self::RemindersEnabled,
        Self::ChatMemoryEnabled,
        Self::NotionSyncEnabled,
        Self::MemoryNotices,
        Self::WeekStart,
        Self::NoticeBefore,
    ];

    pub fn of(key: &Key) -> Option<Self> {
        Self::ALL.into_iter().find(|known| known.key() == key.as_str())
    }

    pub fn key(self) -> &'static str {
        match self {
            Self::Timezone => "timezone",
            Self::Language => "language",
            Self::QuietHours => "quiet_hours",
            Self::DailyDigestAt => "daily_digest_at",
            Self::DailyDigestSilent => "daily_digest_silent",
            Self::RemindersEnabled => "reminders_enabled",
            Self::ChatMemoryEnabled => "chat_memory_enabled",
            Self::NotionSyncEnabled => "notion_sync_enabled",
            Self::MemoryNotices => "memory_notices",
            Self::WeekStart => "week_start",
            Self::NoticeBefore => "notice_before",
        }
    }

    pub fn examples(self) -> &'static str {
        match self {
            Self::Timezone => "Europe/Berlin, Москва, UTC+3",
            Self::Language => "en, ru",
            Self::QuietHours => "22:00-08:00, off",
            Self::DailyDigestAt => "08:30",
            Self::WeekStart => "Mon, Sun",
            Self::NoticeBefore => "15 min, 2 h, off",
            _ => "on, off",
        }
    }

    pub(super) fn from_alias(key: &str) -> Option<Self> {
        match key {
            "tz" | "time_zone" | "часовой_пояс" => Some(Self::Timezone),
            "lang" | "язык" => Some(Self::Language),
            "тихие_часы" => Some(Self::QuietHours),
            "chat_memory" | "память_чата" => Some(Self::ChatMemoryEnabled),
            "notion_sync" => Some(Self::NotionSyncEnabled),
            _ => None,
        }
    }

    /// The value in its usual spelling, and as JSON.
    pub(super) fn read(self, value: &str) -> Option<(Clean, Value)> {
        let text = match self {
            Self::Timezone => value.parse::<Zone>().ok()?.to_string(),
            Self::Language => value.parse::<Language>().ok()?.code().to_owned(),
            Self::QuietHours if switch(value) == Some(false) => "off".to_owned(),
            Self::QuietHours => value.parse::<DayWindow>().ok()?.to_string(),
            Self::DailyDigestAt => time_of_day(value)?.format("%H:%M").to_string(),
            Self::NoticeBefore => match notice_minutes(value)? {
                0 => "off".to_owned(),
                minutes => format!("{minutes} min"),
            },
            Self::WeekStart => weekday(value)?.to_string(),
            _ => {
                return switch(value)
                    .map(|on| (Clean::new(if on { "on" } else { "off" }), on.into()));
            }
        };
        Some((Clean::new(&text), text.into()))
    }
}

/// "15", "15 minutes before", «за полчаса», "off".
fn notice_minutes(text: &str) -> Option<i64> {
    const MAX: i64 = 7 * 24 * 60;
    let lead = || match when::read_leads(text)?[..] {
        [Lead::Minutes(minutes)] => Some(minutes.into()),
        [Lead::Days(days @ 1.., None)] => Some(i64::from(days) * 24 * 60),
        _ => None,
    };
    let off = || (switch(text) == Some(false)).then_some(0);
    let minutes = text.trim().parse().ok().or_else(|| when::read_minutes(text).map(i64::from));
    minutes.or_else(lead).or_else(off).filter(|minutes| (0..=MAX).contains(minutes))
}

fn weekday(text: &str) -> Option<Weekday> {
    match text.trim().to_lowercase().as_str() {
        "пн" | "понедельник" => Some(Weekday::Mon),
        "сб" | "суббота" => Some(Weekday::Sat),
        "вс" | "воскресенье" => Some(Weekday::Sun),
        english => english.parse().ok(),
    }
}

impl Entry {
    /// For a known key that is on or off, which of the two this entry makes it.
    pub fn as_switch(&self) -> Option<bool> {
        let when_inactive = match Known::of(&self.key)? {
            Known::ChatMemoryEnabled => false,
            Known::DailyDigestSilent
            | Known::RemindersEnabled
            | Known::NotionSyncEnabled
            | Known::MemoryNotices => true,
            Known::Timezone
            | Known::Language
            | Known::QuietHours
            | Known::DailyDigestAt
            | Known::NoticeBefore
            | Known::WeekStart => {
                return None;
            }
        };
        Some(if self.active { switch(&self.value_human).unwrap_or(true) } else { when_inactive })
    }
}

/// What is in force for a chat: its preferences over the installation's settings.
#[derive(Clone, Debug)]
pub struct ChatSettings {
    pub zone: Zone,
    /// False while `zone` is only the family's or the installation's.
    pub zone_is_chosen: bool,
    pub language: Language,
    pub first_weekday: Weekday,
    pub quiet_hours: Option<DayWindow>,
    pub digest_at: NaiveTime,
    pub digest_is_silent: bool,
    /// The digest and the notices of tasks. Reminders that were asked for always come.
    pub task_notices: bool,
    /// How long before an event or a timed task its notice comes. Zero is off.
    pub notice_before: TimeDelta,
    pub chat_memory: bool,
    pub notion_sync: bool,
    /// Whether a fact that is noticed and kept personal is announced.
    pub memory_notices: bool,
}

impl ChatSettings {
    pub async fn of(tx: &mut Tx, audience: &Audience, settings: &Settings) -> Result<Self> {
        let entries: Vec<Entry> = sqlx::query_as(concat!(
            "SELECT ", preference_columns!(), " FROM preferences WHERE space_id = $1 AND pref_key = ANY ($2) AND NOT removed ORDER BY scope"
        ))
        .bind(audience.space())
        .bind(Known::ALL.map(Known::key))
        .fetch_all(&mut **tx)
        .await?;
        let all =
            |known: Known| entries.iter().filter(move |entry| entry.key.as_str() == known.key());
        let value =
            |known| all(known).find(|entry| entry.active).map(|entry| entry.value_human.as_str());
        let is_on = |known| value(known).and_then(switch).unwrap_or(true);

        let zone = value(Known::Timezone).and_then(|zone| zone.parse().ok());
        let assumed = if zone.is_none() { family_zone::get(tx, audience).await? } else { None };
        let language = value(Known::Language).and_then(|language| language.parse().ok());
        let telegram_language = audience.language_code().and_then(|code| code.parse().ok());
        let in_force = zone.or(assumed).unwrap_or(settings.zone);
        Ok(Self {
            zone: in_force,
            first_weekday: value(Known::WeekStart)
                .and_then(weekday)
                .unwrap_or(in_force.first_weekday()),
            zone_is_chosen: zone.is_some(),
            language: language
                .or(settings.language)
                .or(telegram_language)
                .unwrap_or(Language::English),
            quiet_hours: value(Known::QuietHours).and_then(|hours| hours.parse().ok()),
            digest_at: value(Known::DailyDigestAt)
                .and_then(time_of_day)
                .unwrap_or(settings.reminders.daily_at),
            digest_is_silent: is_on(Known::DailyDigestSilent),
            task_notices: is_on(Known::RemindersEnabled),
            notice_before: value(Known::NoticeBefore)
                .and_then(notice_minutes)
                .map_or(settings.reminders.before, TimeDelta::minutes),
            // Unticking this one in Notion reads as switching memory off, so it does.
            chat_memory: settings.memory.enabled
                && all(Known::ChatMemoryEnabled).all(|entry| entry.active)
                && is_on(Known::ChatMemoryEnabled),
            notion_sync: is_on(Known::NotionSyncEnabled) && !audience.is_api_user(),
            memory_notices: is_on(Known::MemoryNotices),
        })
    }
}
