//! The notices that a chat gets ahead of events.

use chrono::{DateTime, Utc};
use db::{Result, Tx};
use people::Audience;
use sqlx::types::Json;
use when::Lead;

use super::{Event, EventId};
use crate::Alarm;

pub const MAX_LEADS: usize = 10;
/// Of a birthday or an anniversary, until a chat chooses its own.
const OF_OCCASION: [Lead; 2] = [Lead::Days(7, None), Lead::Days(1, None)];

/// An event with the notices that the chat is to get of it.
#[derive(sqlx::FromRow)]
pub struct Announced {
    #[sqlx(flatten)]
    pub event: Event,
    #[sqlx(json(nullable))]
    chosen: Option<Vec<Lead>>,
    /// A notice whose time had passed by then is not given.
    pub since: DateTime<Utc>,
}

impl Announced {
    pub fn leads(&self) -> Vec<Lead> {
        or_usual(self.chosen.clone(), &self.event)
    }
}

fn or_usual(chosen: Option<Vec<Lead>>, event: &Event) -> Vec<Lead> {
    chosen.or(event.details.occasion.map(|_| OF_OCCASION.to_vec())).unwrap_or_default()
}

pub async fn leads(tx: &mut Tx, audience: &Audience, event: &Event) -> Result<Vec<Lead>> {
    let chosen: Option<Json<Vec<Lead>>> =
        sqlx::query_scalar("SELECT leads FROM event_leads WHERE space_id = $1 AND event_id = $2")
            .bind(audience.space())
            .bind(event.id)
            .fetch_optional(&mut **tx)
            .await?;
    Ok(or_usual(chosen.map(|leads| leads.0), event))
}

pub async fn set(tx: &mut Tx, audience: &Audience, event: EventId, leads: &[Lead]) -> Result<()> {
    sqlx::query(
        "INSERT INTO event_leads (space_id, event_id, leads, set_at) VALUES ($1, $2, $3, $4)
         ON CONFLICT (space_id, event_id) DO UPDATE SET leads = $3, set_at = $4",
    )
    .bind(audience.space())
    .bind(event)
    .bind(Json(leads))
    .bind(tx.now())
    .execute(&mut **tx)
    .await?;
    tx.enqueue(&Alarm(audience.space())).await
}

/// The events that are not over and that the chat has notices of.
pub async fn announced(tx: &mut Tx, audience: &Audience) -> Result<Vec<Announced>> {
    sqlx::query_as(concat!(
        "WITH chosen AS (SELECT event_id, leads, set_at FROM event_leads WHERE space_id = $1),
              wanted AS (SELECT event_id FROM chosen
                         UNION SELECT id FROM events WHERE space_id = ANY ($2) AND details ? 'occasion')
         SELECT ", event_columns!(), ", leads AS chosen, greatest(updated_at, set_at) AS since
         FROM wanted JOIN events ON space_id = ANY ($2) AND id = event_id LEFT JOIN chosen USING (event_id)
         WHERE coalesce(over_at, 'infinity') > $3 ORDER BY id"
    ))
    .bind(audience.space())
    .bind(audience.readable())
    .bind(tx.now())
    .fetch_all(&mut **tx)
    .await
}

/// Gives every chat the notices of one event that it has of another. Only a chat that sees the event gets them.
pub async fn copy(tx: &mut Tx, from: EventId, to: EventId) -> Result<()> {
    sqlx::query(
        "INSERT INTO event_leads (space_id, event_id, leads, set_at)
         SELECT space_id, $2, leads, $3 FROM event_leads WHERE event_id = $1 ON CONFLICT DO NOTHING",
    )
    .bind(from)
    .bind(to)
    .bind(tx.now())
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// Up to when the chat has had its notices of events.
pub async fn given_until(tx: &mut Tx, audience: &Audience) -> Result<Option<DateTime<Utc>>> {
    sqlx::query_scalar("SELECT noticed_until FROM event_notices WHERE space_id = $1")
        .bind(audience.space())
        .fetch_optional(&mut **tx)
        .await
}

pub async fn settle(tx: &mut Tx, audience: &Audience) -> Result<()> {
    sqlx::query("INSERT INTO event_notices (space_id, noticed_until) VALUES ($1, $2) ON CONFLICT (space_id) DO UPDATE SET noticed_until = $2")
        .bind(audience.space())
        .bind(tx.now())
        .execute(&mut **tx)
        .await?;
    Ok(())
}
