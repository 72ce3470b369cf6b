//! The action log: what the assistant did, written by code in the transaction that did it.

use std::{collections::BTreeSet, ops::Range};

use chrono::{DateTime, TimeDelta, Utc};
use db::{Result, Tx};
use people::{Audience, SpaceId};
use sanitize::Clean;
use serde::Deserialize;

use crate::preferences::ChatSettings;

pub const KEEP_FOR: TimeDelta = TimeDelta::days(90);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum Verb {
    Added,
    Changed,
    Finished,
    Deleted,
    Sent,
    Snoozed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum Object {
    Reminder,
    /// A task, an idea, a post or a journal entry.
    Item,
    Preference,
    Fact,
    Note,
    Digest,
    Person,
    Family,
    Event,
    /// A subscription, or a file of events.
    Calendar,
    Shopping,
    /// A named one, or its entries.
    List,
    /// Whatever `/forget` matched.
    Memories,
}

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Action {
    pub verb: Verb,
    pub object: Object,
    pub object_id: i64,
    /// Empty while memory is off, and once forgotten.
    pub words: Clean,
}

#[derive(sqlx::FromRow)]
pub struct Logged {
    pub at: DateTime<Utc>,
    #[sqlx(flatten)]
    pub action: Action,
    /// How many there are in the whole period.
    pub total: i64,
}

pub async fn log(
    tx: &mut Tx,
    audience: &Audience,
    prefs: &ChatSettings,
    action: Action,
) -> Result<()> {
    sqlx::query("INSERT INTO action_log (space_id, at, verb, object, object_id, words) VALUES ($1, $2, $3, $4, $5, $6)")
        .bind(log_of(audience))
        .bind(tx.now())
        .bind(action.verb)
        .bind(action.object)
        .bind(action.object_id)
        .bind(if prefs.chat_memory { action.words.truncated(200) } else { Clean::default() })
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// Removes every entry about a thing, as if it had never been.
pub async fn erase(tx: &mut Tx, audience: &Audience, object: Object, id: i64) -> Result<()> {
    sqlx::query("DELETE FROM action_log WHERE space_id = $1 AND object = $2 AND object_id = $3")
        .bind(log_of(audience))
        .bind(object)
        .bind(id)
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// What is done through a dialog is in its person's own log.
fn log_of(audience: &Audience) -> SpaceId {
    if audience.is_group() { audience.history() } else { audience.space() }
}

/// The first `most` actions of the period.
pub async fn during(
    tx: &mut Tx,
    audience: &Audience,
    period: Range<DateTime<Utc>>,
    most: u32,
) -> Result<Vec<Logged>> {
    sqlx::query_as(
        "SELECT at, verb, object, object_id, words, count(*) OVER () AS total
         FROM action_log WHERE space_id = $1 AND at >= $2 AND at < $3 ORDER BY id LIMIT $4",
    )
    .bind(log_of(audience))
    .bind(period.start)
    .bind(period.end)
    .bind(i64::from(most))
    .fetch_all(&mut **tx)
    .await
}

/// How many of these changes, each an id and an instant taken from the thing's own row, are logged,
/// in whichever chat they were made.
pub async fn count_logged(
    tx: &mut Tx,
    object: Object,
    changes: &[(i64, DateTime<Utc>)],
) -> Result<i64> {
    // Each instant is read once, though a batch may have made thousands of changes at it.
    let instants = BTreeSet::from_iter(changes.iter().map(|(_, at)| *at));
    let logged: Vec<(i64, DateTime<Utc>)> = sqlx::query_as(
        "SELECT object_id, at FROM unnest($2::timestamptz[]) AS instant, LATERAL (
             SELECT object_id, at FROM action_log WHERE at = instant AND object = $1 OFFSET 0) AS logged",
    )
    .bind(object)
    .bind(Vec::from_iter(instants))
    .fetch_all(&mut **tx)
    .await?;
    let logged = BTreeSet::from_iter(logged);
    Ok(changes.iter().map(|change| i64::from(logged.contains(change))).sum())
}

pub async fn delete_expired(tx: &mut Tx) -> Result<()> {
    sqlx::query("DELETE FROM action_log WHERE at < $1")
        .bind(tx.now() - KEEP_FOR)
        .execute(&mut **tx)
        .await?;
    Ok(())
}
