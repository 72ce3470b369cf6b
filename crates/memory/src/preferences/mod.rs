//! How a chat wants the assistant to behave. Preferences stand until changed and never fade.

mod chat_settings;
mod entry;
mod family_zone;
pub mod mirror;
mod names;

pub use chat_settings::{ChatSettings, Known};
use chrono::{DateTime, Utc};
use db::{
    Result, Tx,
    queue::{Job, Queue},
};
pub use entry::{Category, Entry, Invalid, Key, Scope};
pub use family_zone::spread_zone;
use people::{Audience, SpaceId};
use sanitize::Clean;
use serde::{Deserialize, Serialize};

use crate::one_line;

db::id!(PreferenceId);

#[derive(Clone, Debug, PartialEq, sqlx::FromRow)]
pub struct Preference {
    pub id: PreferenceId,
    #[sqlx(flatten)]
    pub entry: Entry,
    pub updated_at: DateTime<Utc>,
}

/// Brings a preference's Notion page into line with Postgres, which may mean trashing it.
#[derive(Serialize, Deserialize)]
pub struct PushPreference {
    pub space: SpaceId,
    pub id: PreferenceId,
}

impl Job for PushPreference {
    const KIND: &'static str = "pref_page_upsert";
    const QUEUE: Queue = Queue::NotionSync;

    fn key(&self) -> String {
        self.id.to_string()
    }
}

/// A preference that code obeys has changed, here or in Notion.
#[derive(Serialize, Deserialize)]
pub struct SettingsChanged(pub SpaceId);

impl Job for SettingsChanged {
    const KIND: &'static str = "standing_changed";

    fn key(&self) -> String {
        self.0.to_string()
    }
}

pub async fn list(tx: &mut Tx, audience: &Audience) -> Result<Vec<Preference>> {
    sqlx::query_as(concat!(
        "SELECT ",
        preference_columns!(),
        " FROM preferences WHERE space_id = $1 AND NOT removed ORDER BY pref_key, scope"
    ))
    .bind(audience.space())
    .fetch_all(&mut **tx)
    .await
}

pub async fn get(tx: &mut Tx, audience: &Audience, id: PreferenceId) -> Result<Option<Preference>> {
    sqlx::query_as(concat!(
        "SELECT ",
        preference_columns!(),
        " FROM preferences WHERE space_id = $1 AND id = $2 AND NOT removed"
    ))
    .bind(audience.space())
    .bind(id)
    .fetch_optional(&mut **tx)
    .await
}

/// With no `scope`, the global preference goes before the project's.
pub async fn find(
    tx: &mut Tx,
    audience: &Audience,
    key: &Key,
    scope: Option<Scope>,
) -> Result<Option<Preference>> {
    sqlx::query_as(concat!(
        "SELECT ", preference_columns!(), " FROM preferences WHERE space_id = $1 AND pref_key = $2 AND scope = coalesce($3, scope) AND NOT removed
         ORDER BY scope LIMIT 1"
    ))
    .bind(audience.space())
    .bind(key)
    .bind(scope)
    .fetch_optional(&mut **tx)
    .await
}

/// Whether the chat's log has this very `command` as the Telegram message with this id. A linked
/// group's message may be in its circle, whoever is there now.
pub async fn was_asked(
    tx: &mut Tx,
    audience: &Audience,
    tg_message_id: i32,
    command: &Clean,
) -> Result<bool> {
    sqlx::query_scalar(
        "SELECT EXISTS (SELECT FROM chat_messages WHERE tg_message_id = $2 AND text = $3
                        AND space_id = ANY (ARRAY(SELECT space_id FROM chats WHERE home_id = $1) || $1))",
    )
    .bind(audience.space())
    .bind(tg_message_id)
    .bind(command)
    .fetch_one(&mut **tx)
    .await
}

/// Saves the preference and queues its push to Notion.
pub async fn set(tx: &mut Tx, audience: &Audience, entry: &Entry) -> Result<Preference> {
    let saved = mirror::upsert(tx, audience, entry, mirror::Source::Postgres).await?;
    tx.enqueue(&PushPreference { space: audience.space(), id: saved.id }).await?;
    Ok(saved)
}

/// Restores the default and queues the trashing of the Notion page. Returns what was removed.
pub async fn remove(
    tx: &mut Tx,
    audience: &Audience,
    id: PreferenceId,
) -> Result<Option<Preference>> {
    let removed = mirror::erase(tx, audience, id, mirror::Source::Postgres).await?;
    if removed.is_some() {
        tx.enqueue(&PushPreference { space: audience.space(), id }).await?;
    }
    Ok(removed)
}

/// One line for each active preference, the latest changes first if not all fit in `most` lines.
pub async fn summary(tx: &mut Tx, audience: &Audience, most: usize) -> Result<Vec<Clean>> {
    Ok(active(tx, audience, most).await?.iter().map(Preference::line).collect())
}

pub(crate) async fn active(
    tx: &mut Tx,
    audience: &Audience,
    most: usize,
) -> Result<Vec<Preference>> {
    sqlx::query_as(concat!(
        "SELECT ",
        preference_columns!(),
        " FROM (SELECT ",
        preference_columns!(),
        " FROM preferences WHERE space_id = $1 AND active AND NOT removed
                        ORDER BY updated_at DESC, id DESC LIMIT $2) latest
         ORDER BY pref_key, scope"
    ))
    .bind(audience.space())
    .bind(i64::try_from(most).unwrap_or(i64::MAX))
    .fetch_all(&mut **tx)
    .await
}

impl Preference {
    /// As the model sees it.
    pub(crate) fn line(&self) -> Clean {
        let entry = &self.entry;
        let scope = if entry.scope == Scope::Project { " (project)" } else { "" };
        Clean::new(format!("{}{scope}: {}", entry.key, one_line(&entry.value_human, 1000)))
    }
}
