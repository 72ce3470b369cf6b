//! Writes that queue no push, for changes that come from Notion.

use db::{Result, Tx};
use people::Audience;

use super::{Entry, Key, Known, Preference, PreferenceId, Scope, SettingsChanged, get};

/// The side that made the last change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum Source {
    Postgres,
    Notion,
}

/// A preference or its tombstone.
#[derive(sqlx::FromRow)]
pub struct Stored {
    #[sqlx(flatten)]
    pub preference: Preference,
    pub source: Source,
    pub removed: bool,
}

pub async fn get_any(tx: &mut Tx, audience: &Audience, id: PreferenceId) -> Result<Option<Stored>> {
    sqlx::query_as(concat!(
        "SELECT ",
        preference_columns!(),
        ", source, removed FROM preferences WHERE space_id = $1 AND id = $2"
    ))
    .bind(audience.space())
    .bind(id)
    .fetch_optional(&mut **tx)
    .await
}

pub async fn find_any(
    tx: &mut Tx,
    audience: &Audience,
    key: &Key,
    scope: Scope,
) -> Result<Option<Stored>> {
    sqlx::query_as(concat!(
        "SELECT ",
        preference_columns!(),
        ", source, removed FROM preferences WHERE space_id = $1 AND pref_key = $2 AND scope = $3"
    ))
    .bind(audience.space())
    .bind(key)
    .bind(scope)
    .fetch_optional(&mut **tx)
    .await
}

pub async fn ids(tx: &mut Tx, audience: &Audience) -> Result<Vec<PreferenceId>> {
    sqlx::query_scalar("SELECT id FROM preferences WHERE space_id = $1 AND NOT removed ORDER BY id")
        .bind(audience.space())
        .fetch_all(&mut **tx)
        .await
}

/// Creates the preference with this key and scope, or replaces it, or brings it back.
pub async fn upsert(
    tx: &mut Tx,
    audience: &Audience,
    entry: &Entry,
    source: Source,
) -> Result<Preference> {
    let saved = sqlx::query_as(concat!(
        "INSERT INTO preferences (space_id, scope, pref_key, category, value_human, value_json, active, source, updated_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
         ON CONFLICT (space_id, pref_key, scope) DO UPDATE SET
             category = $4, value_human = $5, value_json = $6, active = $7, source = $8, updated_at = $9, removed = false
         RETURNING ", preference_columns!()
    ))
    .bind(audience.space())
    .bind(entry.scope)
    .bind(&entry.key)
    .bind(entry.category)
    .bind(&entry.value_human)
    .bind(&entry.value_json)
    .bind(entry.active)
    .bind(source)
    .bind(tx.now())
    .fetch_one(&mut **tx)
    .await?;
    announce(tx, audience, &entry.key).await?;
    Ok(saved)
}

/// Leaves a tombstone. Returns the preference as it was.
pub async fn erase(
    tx: &mut Tx,
    audience: &Audience,
    id: PreferenceId,
    source: Source,
) -> Result<Option<Preference>> {
    let Some(old) = get(tx, audience, id).await? else { return Ok(None) };
    sqlx::query(
        "UPDATE preferences SET removed = true, value_human = '', value_json = 'null', source = $3, updated_at = $4
         WHERE space_id = $1 AND id = $2",
    )
    .bind(audience.space())
    .bind(id)
    .bind(source)
    .bind(tx.now())
    .execute(&mut **tx)
    .await?;
    announce(tx, audience, &old.entry.key).await?;
    Ok(Some(old))
}

async fn announce(tx: &mut Tx, audience: &Audience, key: &Key) -> Result<()> {
    match Known::of(key) {
        Some(_) => tx.enqueue(&SettingsChanged(audience.space())).await,
        None => Ok(()),
    }
}
