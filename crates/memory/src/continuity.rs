//! Picking up the thread after a pause, and figures for how well memory holds.

use chrono::{DateTime, TimeDelta, Utc};
use db::{Result, Tx};
use people::Audience;

use crate::{
    action_log::Object,
    facts::Fact,
    preferences::ChatSettings,
    recall::{self, Query, Source},
};

pub const LONG_PAUSE: TimeDelta = TimeDelta::hours(12);
const FACTS_PROBED: i64 = 30;
const FOUND_WITHIN: usize = 10;

/// So many of so many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, sqlx::FromRow)]
pub struct Share {
    pub part: i64,
    pub whole: i64,
}

/// Whether the planner last spoke with this chat long ago. Commands in between don't count.
pub(crate) async fn is_return(tx: &mut Tx, audience: &Audience) -> Result<bool> {
    sqlx::query_scalar(
        "SELECT EXISTS (SELECT FROM memory_progress WHERE space_id = $1 AND last_talk_at <= $2)",
    )
    .bind(audience.history())
    .bind(tx.now() - LONG_PAUSE)
    .fetch_one(&mut **tx)
    .await
}

/// Notes a planner turn, and whether its prompt had a day note in it.
pub async fn note_talk(tx: &mut Tx, audience: &Audience, was_briefed: bool) -> Result<()> {
    sqlx::query(
        "INSERT INTO memory_progress AS old (space_id, last_talk_at) VALUES ($1, $2)
         ON CONFLICT (space_id) DO UPDATE SET last_talk_at = $2,
             returns = old.returns + coalesce(old.last_talk_at <= $3, false)::int,
             briefed_returns = old.briefed_returns + coalesce(old.last_talk_at <= $3 AND $4, false)::int",
    )
    .bind(audience.history())
    .bind(tx.now())
    .bind(tx.now() - LONG_PAUSE)
    .bind(was_briefed)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// Of the returns after a long pause, those whose prompt had the last day note.
pub async fn briefed_returns(tx: &mut Tx, audience: &Audience) -> Result<Share> {
    let share = sqlx::query_as("SELECT briefed_returns::bigint AS part, returns::bigint AS whole FROM memory_progress WHERE space_id = $1")
        .bind(audience.history())
        .fetch_optional(&mut **tx)
        .await?;
    Ok(share.unwrap_or_default())
}

/// Of the latest facts whose messages have expired, those that a search for their value still finds.
pub async fn recovered_facts(
    tx: &mut Tx,
    audience: &Audience,
    prefs: &ChatSettings,
) -> Result<Share> {
    let outliving: Vec<Fact> = sqlx::query_as(concat!(
        "SELECT ", fact_columns!(), " FROM facts WHERE space_id = ANY ($1) AND author_id = $4 AND valid_until IS NULL AND sources <> '{}'
           AND NOT EXISTS (SELECT FROM chat_messages WHERE space_id = $2 AND id = ANY (sources)) ORDER BY id DESC LIMIT $3"
    ))
    .bind(audience.readable())
    .bind(audience.history())
    .bind(FACTS_PROBED)
.bind(audience.speaker_id())
    .fetch_all(&mut **tx)
    .await?;
    let mut share = Share::default();
    for fact in outliving {
        let options = recall::Options { before: None, limit: FOUND_WITHIN };
        let hits = recall::search(tx, audience, prefs, &Query::words(&fact.value), options).await?;
        share.part += i64::from(hits.iter().any(|hit| hit.source == Source::Fact(fact.id.0)));
        share.whole += 1;
    }
    Ok(share)
}

/// Each preference that the chat has changed and each fact learned after `since`, by its own row's account.
pub async fn changes_since(
    tx: &mut Tx,
    audience: &Audience,
    since: DateTime<Utc>,
) -> Result<Vec<(Object, i64, DateTime<Utc>)>> {
    sqlx::query_as(
        "SELECT 'preference', id, updated_at FROM preferences WHERE space_id = $1 AND source = 'postgres' AND updated_at > $3
         UNION ALL SELECT 'fact', coalesce(copy_of, id), learned_at FROM facts WHERE space_id = ANY ($2) AND learned_at > $3",
    )
    .bind(audience.space())
    .bind(audience.readable())
    .bind(since)
    .fetch_all(&mut **tx)
    .await
}
