//! Other calendars that people have subscribed to. Each of their occurrences is a read-only event.

use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use db::{Result, Tx, queue::Job};
use people::{Audience, SpaceId, Whose};
use sanitize::Clean;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};

use crate::events::{self, CalendarId, Content, Event, Place};

/// For each person.
pub const MAX_SUBSCRIPTIONS: usize = 30;
/// The address of a subscription that nobody has confirmed is dropped after this.
const AWAIT_FOR: TimeDelta = TimeDelta::days(2);

/// It leaves the address out, so that nothing which shows one can give that away.
#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Subscription {
    pub id: CalendarId,
    pub name: Clean,
    pub subscriber_id: SpaceId,
    space_id: SpaceId,
    pub is_confirmed: bool,
    pub etag: Option<String>,
    /// The first of the days that its events were last read for; `None` until it has been read.
    pub read_from: Option<NaiveDate>,
    pub failing_since: Option<DateTime<Utc>>,
    /// Its subscriber has been told of the failure.
    pub is_reported: bool,
}

/// Fetches a subscription, and does so again every hour.
#[derive(Serialize, Deserialize)]
pub struct Refresh {
    /// Named, since erasure takes a bare number for a space's id.
    pub calendar: CalendarId,
}

impl Job for Refresh {
    const KIND: &'static str = "refresh_calendar";
    const MAX_ATTEMPTS: Option<i32> = None;

    fn key(&self) -> String {
        self.calendar.to_string()
    }
}

impl Subscription {
    pub fn whose(&self, audience: &Audience) -> Whose {
        audience.whose(self.space_id)
    }
}

/// It is personal and unconfirmed. An address that the person has already gives that subscription.
pub async fn add(
    tx: &mut Tx,
    audience: &Audience,
    name: &Clean,
    address: &str,
) -> Result<Subscription> {
    sqlx::query_as(concat!(
        "INSERT INTO calendars (space_id, subscriber_id, chat_id, name, address, added_at) VALUES ($1, $1, $2, $3, $4, $5)
         ON CONFLICT (subscriber_id, address) DO UPDATE SET added_at = $5 RETURNING ", subscription_columns!()
    ))
    .bind(audience.own())
    .bind(audience.space())
    .bind(name)
    .bind(address)
    .bind(tx.now())
    .fetch_one(&mut **tx)
    .await
}

/// The audience's subscription to that address, the family's included.
pub async fn at_address(
    tx: &mut Tx,
    audience: &Audience,
    address: &str,
) -> Result<Option<Subscription>> {
    sqlx::query_as(concat!(
        "SELECT ",
        subscription_columns!(),
        " FROM calendars WHERE space_id = ANY ($1) AND address = $2 AND is_confirmed"
    ))
    .bind(audience.readable())
    .bind(address)
    .fetch_optional(&mut **tx)
    .await
}

/// Unconfirmed ones too.
pub async fn list(tx: &mut Tx, audience: &Audience) -> Result<Vec<Subscription>> {
    sqlx::query_as(concat!(
        "SELECT ",
        subscription_columns!(),
        " FROM calendars WHERE space_id = ANY ($1) ORDER BY id"
    ))
    .bind(audience.readable())
    .fetch_all(&mut **tx)
    .await
}

/// Those that the speaker shares with the family.
pub async fn shared_by(tx: &mut Tx, audience: &Audience) -> Result<Vec<Subscription>> {
    let mut all = list(tx, audience).await?;
    all.retain(|one| one.subscriber_id == audience.own() && one.whose(audience) == Whose::Family);
    Ok(all)
}

/// For the job that fetches it: its subscriber's chat, and the address.
pub async fn to_fetch(tx: &mut Tx, id: CalendarId) -> Result<Option<(SpaceId, SecretString)>> {
    let row: Option<(SpaceId, String)> =
        sqlx::query_as("SELECT chat_id, address FROM calendars WHERE id = $1 AND is_confirmed")
            .bind(id)
            .fetch_optional(&mut **tx)
            .await?;
    Ok(row.map(|(chat, address)| (chat, address.into())))
}

/// Confirms one of the speaker's own, and moves it with its events. Private ones stay personal.
pub async fn keep_in(tx: &mut Tx, audience: &Audience, id: CalendarId, whose: Whose) -> Result<()> {
    sqlx::query(
        "WITH moved AS (UPDATE calendars SET space_id = $3, is_confirmed = true WHERE subscriber_id = $1 AND id = $2 RETURNING id)
         UPDATE events SET space_id = $3 WHERE calendar_id IN (TABLE moved) AND NOT (source -> 'is_private')::boolean",
    )
    .bind(audience.own())
    .bind(id)
    .bind(audience.space_of(whose))
    .execute(&mut **tx)
    .await?;
    events::wake_readers(tx, audience).await?;
    tx.enqueue(&Refresh { calendar: id }).await
}

/// Writes what a refresh may change.
pub async fn save(tx: &mut Tx, audience: &Audience, one: &Subscription) -> Result<()> {
    sqlx::query(
        "UPDATE calendars SET (name, etag, read_from, failing_since, is_reported) = ($3, $4, $5, $6, $7)
         WHERE subscriber_id = $1 AND id = $2
             AND (name, etag, read_from, failing_since, is_reported) IS DISTINCT FROM ($3, $4, $5, $6, $7)",
    )
    .bind(audience.own())
    .bind(one.id)
    .bind(&one.name)
    .bind(&one.etag)
    .bind(one.read_from)
    .bind(one.failing_since)
    .bind(one.is_reported)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// One of the speaker's own, with its events.
pub async fn delete(tx: &mut Tx, audience: &Audience, id: CalendarId) -> Result<()> {
    sqlx::query("DELETE FROM calendars WHERE subscriber_id = $1 AND id = $2")
        .bind(audience.own())
        .bind(id)
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// Its events, past ones too, for its subscriber.
pub async fn events(tx: &mut Tx, audience: &Audience, id: CalendarId) -> Result<Vec<Event>> {
    sqlx::query_as(concat!(
        "SELECT ",
        event_columns!(),
        " FROM events WHERE calendar_id = $2 AND space_id = ANY ($1) ORDER BY starts_at, id"
    ))
    .bind(audience.readable())
    .bind(id)
    .fetch_all(&mut **tx)
    .await
}

pub async fn add_events(
    tx: &mut Tx,
    audience: &Audience,
    to: &Subscription,
    all: &[&Content],
) -> Result<()> {
    let (private, open): (Vec<&Content>, Vec<&Content>) =
        all.iter().partition(|one| one.source.is_some_and(|source| source.is_private));
    for (space, all) in [(to.subscriber_id, private), (to.space_id, open)] {
        if !all.is_empty() {
            let place = Place { space, author: Some(to.subscriber_id), calendar: Some(to.id) };
            events::insert(tx, place, None, &all).await?;
            events::wake_readers(tx, audience).await?;
        }
    }
    Ok(())
}

pub async fn delete_expired(tx: &mut Tx) -> Result<()> {
    sqlx::query("DELETE FROM calendars WHERE NOT is_confirmed AND added_at < $1")
        .bind(tx.now() - AWAIT_FOR)
        .execute(&mut **tx)
        .await?;
    Ok(())
}
