//! Things that take time: a person's own, or the family's.

pub mod notices;
mod timing;

use chrono::{DateTime, TimeDelta, Utc};
use db::{Result, Tx};
use people::{Audience, Person, SpaceId, Whose, families};
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

pub use self::timing::{DAY_MINUTES, Timing};
use crate::{Alarm, event_details::Details};

pub const USUAL_MINUTES: i32 = 60;
pub const MAX_DAYS: i32 = 366;
pub const MAX_MINUTES: i32 = MAX_DAYS * DAY_MINUTES;
pub const MAX_TITLE_CHARS: usize = 300;
const KEEP_FOR: TimeDelta = TimeDelta::days(365);

db::id!(EventId);
db::id!(CalendarId);

/// Stored for Undo, so the names never change.
#[derive(Clone, Debug, Serialize, Deserialize, sqlx::FromRow)]
pub struct Event {
    pub id: EventId,
    #[serde(flatten)]
    #[sqlx(flatten)]
    pub content: Content,
    pub updated_at: DateTime<Utc>,
    /// The subscription that it mirrors, which makes it read-only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub calendar_id: Option<CalendarId>,
    space_id: SpaceId,
    author_id: Option<SpaceId>,
}

/// What an event says, wherever it is kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, sqlx::FromRow)]
pub struct Content {
    pub title: Clean,
    #[sqlx(flatten)]
    pub timing: Timing,
    #[serde(default, skip_serializing_if = "Details::is_empty")]
    #[sqlx(json)]
    pub details: Details,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[sqlx(json(nullable))]
    pub source: Option<Source>,
}

/// What an event was in the file or the subscription that it came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Source {
    /// A hash of its UID.
    pub uid: i64,
    /// The start that its series gave it, if it is one occurrence of that.
    pub instance: Option<DateTime<Utc>>,
    pub sequence: u32,
    /// It clashes with nothing.
    pub is_transparent: bool,
    /// The family sees only that its subscriber is busy.
    pub is_private: bool,
}

impl std::ops::Deref for Event {
    type Target = Content;

    fn deref(&self) -> &Content {
        &self.content
    }
}

impl Content {
    /// Whether something else at the same time clashes with it. Whole days do only if another calendar says so.
    pub fn takes_time(&self) -> bool {
        self.source.map_or(!self.timing.is_all_day, |source| !source.is_transparent)
    }

    /// All its words: the title, and then the details.
    pub fn texts(&self) -> impl Iterator<Item = &Clean> {
        [&self.title].into_iter().chain(self.details.texts())
    }

    /// As `jsonb_to_record` takes it.
    fn row(&self) -> serde_json::Value {
        let Self { title, timing, details, source } = self;
        serde_json::json!({
            "title": title.truncated(MAX_TITLE_CHARS), "schedules": timing.schedules, "minutes": timing.minutes,
            "is_all_day": timing.is_all_day, "details": details, "source": source,
            "starts_at": timing.starts_at(), "over_at": timing.over_at(),
        })
    }
}

impl Event {
    pub fn is_readable_by(&self, audience: &Audience) -> bool {
        audience.readable().contains(&self.space_id)
    }

    pub fn whose(&self, audience: &Audience) -> Whose {
        audience.whose(self.space_id)
    }

    pub fn author_id(&self) -> Option<SpaceId> {
        self.author_id
    }
}

/// Where new events go.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) space: SpaceId,
    pub(crate) author: Option<SpaceId>,
    pub(crate) calendar: Option<CalendarId>,
}

pub async fn add(
    tx: &mut Tx,
    audience: &Audience,
    whose: Whose,
    content: &Content,
) -> Result<Event> {
    let mut added = add_all(tx, audience, whose, &[content]).await?;
    added.pop().ok_or(sqlx::Error::RowNotFound)
}

pub async fn add_all(
    tx: &mut Tx,
    audience: &Audience,
    whose: Whose,
    all: &[&Content],
) -> Result<Vec<Event>> {
    let place =
        Place { space: audience.space_of(whose), author: audience.speaker_id(), calendar: None };
    wake_readers(tx, audience).await?;
    insert(tx, place, None, all).await
}

/// An `id` is for one event that had it before.
pub(crate) async fn insert(
    tx: &mut Tx,
    place: Place,
    id: Option<EventId>,
    all: &[&Content],
) -> Result<Vec<Event>> {
    sqlx::query_as(concat!(
        "INSERT INTO events (id, space_id, author_id, calendar_id, updated_at, ",
        event_content!(),
        ") OVERRIDING SYSTEM VALUE
         SELECT coalesce($1, nextval(pg_get_serial_sequence('events', 'id'))), $2, $3, $4, $5, ",
        event_content!(),
        "
         FROM jsonb_populate_recordset(NULL::events, $6) RETURNING ",
        event_columns!()
    ))
    .bind(id)
    .bind(place.space)
    .bind(place.author)
    .bind(place.calendar)
    .bind(tx.now())
    .bind(Json(Vec::from_iter(all.iter().map(|content| content.row()))))
    .fetch_all(&mut **tx)
    .await
}

pub async fn get(tx: &mut Tx, audience: &Audience, id: EventId) -> Result<Option<Event>> {
    sqlx::query_as(concat!(
        "SELECT ",
        event_columns!(),
        " FROM events WHERE space_id = ANY ($1) AND id = $2"
    ))
    .bind(audience.readable())
    .bind(id)
    .fetch_optional(&mut **tx)
    .await
}

pub async fn update(
    tx: &mut Tx,
    audience: &Audience,
    id: EventId,
    content: &Content,
) -> Result<Option<Event>> {
    wake_readers(tx, audience).await?;
    sqlx::query_as(concat!(
        "UPDATE events SET updated_at = $3, (",
        event_content!(),
        ") =
             (SELECT ",
        event_content!(),
        " FROM jsonb_populate_record(NULL::events, $4))
         WHERE space_id = ANY ($1) AND id = $2 RETURNING ",
        event_columns!()
    ))
    .bind(audience.readable())
    .bind(id)
    .bind(tx.now())
    .bind(content.row())
    .fetch_optional(&mut **tx)
    .await
}

/// `None` if it is gone, or another member's.
pub async fn move_to(
    tx: &mut Tx,
    audience: &Audience,
    id: EventId,
    whose: Whose,
) -> Result<Option<Event>> {
    let others = ids(families::others(tx, audience).await?);
    wake_readers(tx, audience).await?;
    sqlx::query_as(concat!(
        "UPDATE events SET space_id = $3, updated_at = $5
         WHERE space_id = ANY ($1) AND id = $2 AND author_id <> ALL ($4) AND calendar_id IS NULL RETURNING ", event_columns!()
    ))
    .bind(audience.readable())
    .bind(id)
    .bind(audience.space_of(whose))
    .bind(others)
    .bind(tx.now())
    .fetch_optional(&mut **tx)
    .await
}

/// Returns those that were there.
pub async fn delete(tx: &mut Tx, audience: &Audience, ids: &[EventId]) -> Result<Vec<Event>> {
    sqlx::query_as(concat!(
        "DELETE FROM events WHERE space_id = ANY ($1) AND id = ANY ($2) RETURNING ",
        event_columns!()
    ))
    .bind(audience.readable())
    .bind(ids)
    .fetch_all(&mut **tx)
    .await
}

/// Undoes a deletion, under the same id. An event that exists is returned unchanged. `None` if the
/// audience is no longer in the family that it was deleted from.
pub async fn restore(tx: &mut Tx, audience: &Audience, old: &Event) -> Result<Option<Event>> {
    if audience.space_of(old.whose(audience)) != old.space_id {
        return Ok(None);
    }
    if let Some(existing) = get(tx, audience, old.id).await? {
        return Ok(Some(existing));
    }
    // It stays its author's, who alone may make it personal.
    let members = ids(families::members(tx, audience).await?);
    let author = old.author_id.filter(|author| members.contains(author)).or(audience.speaker_id());
    wake_readers(tx, audience).await?;
    let place = Place { space: old.space_id, author, calendar: None };
    Ok(insert(tx, place, Some(old.id), &[old]).await?.pop())
}

/// Those that are not over by `instant`, less what subscriptions bring. For occurrences, see [`crate::calendar`].
pub async fn live(tx: &mut Tx, audience: &Audience, instant: DateTime<Utc>) -> Result<Vec<Event>> {
    sqlx::query_as(concat!(
        "SELECT ", event_columns!(), " FROM events
         WHERE space_id = ANY ($1) AND coalesce(over_at, 'infinity') > $2 AND calendar_id IS NULL ORDER BY id"
    ))
    .bind(audience.readable())
    .bind(instant)
    .fetch_all(&mut **tx)
    .await
}

/// Whether any event is still to come.
pub async fn any_live(tx: &mut Tx, audience: &Audience) -> Result<bool> {
    sqlx::query_scalar(
        "SELECT EXISTS (SELECT FROM events WHERE space_id = ANY ($1) AND coalesce(over_at, 'infinity') > $2)",
    )
    .bind(audience.readable())
    .bind(tx.now())
    .fetch_one(&mut **tx)
    .await
}

/// Those that came from a file under one of these UIDs.
pub async fn from_file(tx: &mut Tx, audience: &Audience, uids: &[i64]) -> Result<Vec<Event>> {
    sqlx::query_as(concat!(
        "SELECT ", event_columns!(), " FROM events
         WHERE space_id = ANY ($1) AND calendar_id IS NULL AND (source ->> 'uid')::bigint = ANY ($2) ORDER BY id"
    ))
    .bind(audience.readable())
    .bind(uids)
    .fetch_all(&mut **tx)
    .await
}

/// The family's events that no other member and no subscription put there, past ones too.
pub async fn in_care_of(tx: &mut Tx, audience: &Audience) -> Result<Vec<Event>> {
    let others = ids(families::others(tx, audience).await?);
    sqlx::query_as(concat!(
        "SELECT ",
        event_columns!(),
        " FROM events
         WHERE space_id = $1 AND author_id <> ALL ($2) AND calendar_id IS NULL ORDER BY id"
    ))
    .bind(audience.family())
    .bind(others)
    .fetch_all(&mut **tx)
    .await
}

/// Copies events of the family that a person was in `before` to the one that they are in `now`:
/// those that they made, or `all`.
pub async fn carry_over(tx: &mut Tx, before: &Audience, now: &Audience, all: bool) -> Result<()> {
    let mut there = live(tx, now, DateTime::UNIX_EPOCH).await?;
    there.retain(|event| event.whose(now) == Whose::Family);
    for event in in_care_of(tx, before).await? {
        if !all && event.author_id != now.speaker_id() {
            continue;
        }
        let is_same =
            |known: &Event| (&known.title, &known.timing) == (&event.title, &event.timing);
        if !there.iter().any(is_same) {
            let copy = add(tx, now, Whose::Family, &event).await?;
            notices::copy(tx, event.id, copy.id).await?;
        }
    }
    wake_readers(tx, now).await
}

/// Makes the events of the audience's couple their authors' own.
pub async fn return_to_authors(tx: &mut Tx, audience: &Audience) -> Result<()> {
    sqlx::query(
        "UPDATE events SET space_id = author_id WHERE space_id = $1 AND author_id IS NOT NULL",
    )
    .bind(audience.couple())
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// A deleted event's notices wait for as long as its deletion can be undone, and longer.
pub async fn delete_expired(tx: &mut Tx) -> Result<()> {
    sqlx::query(
        "WITH orphans AS (DELETE FROM event_leads WHERE set_at < $1 AND event_id NOT IN (SELECT id FROM events))
         DELETE FROM events WHERE over_at < $1",
    )
    .bind(tx.now() - KEEP_FOR)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

fn ids(people: Vec<Person>) -> Vec<SpaceId> {
    people.into_iter().map(|person| person.id).collect()
}

pub(crate) async fn wake_readers(tx: &mut Tx, audience: &Audience) -> Result<()> {
    let members = families::members(tx, audience).await?;
    for chat in members.into_iter().map(|member| member.chat).chain([audience.space()]) {
        tx.enqueue(&Alarm(chat)).await?;
    }
    Ok(())
}
