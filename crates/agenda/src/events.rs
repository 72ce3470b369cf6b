//! Things that take time: a person's own, or the family's.

use std::iter::successors;

use chrono::{DateTime, TimeDelta, Utc};
use db::{Result, Tx};
use people::{Audience, Person, SpaceId, Whose, families};
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use when::{End, Schedule};

use crate::{Alarm, conflicts::Span};

pub const USUAL_MINUTES: i32 = 60;
pub const MAX_MINUTES: i32 = 30 * 24 * 60;
pub const MAX_TITLE_CHARS: usize = 300;
const KEEP_FOR: TimeDelta = TimeDelta::days(365);
/// Of one schedule in one period. Only an event every few minutes has more.
const MAX_OCCURRENCES: usize = 1000;

db::id!(EventId);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, sqlx::FromRow)]
pub struct Timing {
    #[sqlx(json)]
    pub schedules: Vec<Schedule>,
    pub minutes: i32,
}

#[derive(Clone, Debug, Serialize, Deserialize, sqlx::FromRow)]
pub struct Event {
    pub id: EventId,
    pub title: Clean,
    #[sqlx(flatten)]
    pub timing: Timing,
    pub updated_at: DateTime<Utc>,
    space_id: SpaceId,
    author_id: Option<SpaceId>,
}

impl Timing {
    pub fn length(&self) -> TimeDelta {
        TimeDelta::minutes(self.minutes.into())
    }

    pub fn is_series(&self) -> bool {
        self.schedules.iter().any(|schedule| matches!(schedule, Schedule::Series(_)))
    }

    /// The occurrences that end after `from`, in order. It may never end.
    pub fn occurrences(&self, from: DateTime<Utc>) -> impl Iterator<Item = Span> {
        successors(self.next_after(from - self.length()), |start| self.next_after(*start))
            .map(|start| start..start + self.length())
    }

    /// The occurrences that overlap the period, in order.
    pub fn during(&self, period: &Span) -> Vec<Span> {
        let overlapping = self.occurrences(period.start).take_while(|span| span.start < period.end);
        overlapping.take(MAX_OCCURRENCES * self.schedules.len()).collect()
    }

    /// The first start after `instant`.
    pub fn next_after(&self, instant: DateTime<Utc>) -> Option<DateTime<Utc>> {
        self.schedules.iter().filter_map(|schedule| schedule.next_after(instant)).min()
    }

    fn over_at(&self) -> Option<DateTime<Utc>> {
        let last = |schedule: &Schedule| match schedule {
            Schedule::Once(at) => Some(*at),
            Schedule::Series(series) if series.end() == End::Never => None,
            Schedule::Series(series) => {
                let all: Vec<_> = schedule.after(series.first()).take(MAX_OCCURRENCES).collect();
                (all.len() < MAX_OCCURRENCES).then(|| all.last().copied().unwrap_or(series.first()))
            }
        };
        let lasts: Option<Vec<_>> = self.schedules.iter().map(last).collect();
        Some(lasts?.into_iter().max()? + self.length())
    }
}

impl Event {
    pub fn is_readable_by(&self, audience: &Audience) -> bool {
        audience.readable().contains(&self.space_id)
    }

    pub fn whose(&self, audience: &Audience) -> Whose {
        audience.whose(self.space_id)
    }
}

pub async fn add(
    tx: &mut Tx,
    audience: &Audience,
    whose: Whose,
    title: &Clean,
    timing: &Timing,
) -> Result<Event> {
    let event = sqlx::query_as(concat!(
        "INSERT INTO events (space_id, title, schedules, minutes, over_at, author_id, updated_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING ",
        event_columns!()
    ))
    .bind(audience.space_of(whose))
    .bind(title.truncated(MAX_TITLE_CHARS))
    .bind(Json(&timing.schedules))
    .bind(timing.minutes)
    .bind(timing.over_at())
    .bind(audience.speaker_id())
    .bind(tx.now())
    .fetch_one(&mut **tx)
    .await?;
    wake_readers(tx, audience).await?;
    Ok(event)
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

pub async fn rename(tx: &mut Tx, audience: &Audience, id: EventId, title: &Clean) -> Result<()> {
    sqlx::query(
        "UPDATE events SET title = $3, updated_at = $4 WHERE space_id = ANY ($1) AND id = $2",
    )
    .bind(audience.readable())
    .bind(id)
    .bind(title.truncated(MAX_TITLE_CHARS))
    .bind(tx.now())
    .execute(&mut **tx)
    .await?;
    Ok(())
}

pub async fn retime(
    tx: &mut Tx,
    audience: &Audience,
    id: EventId,
    timing: &Timing,
) -> Result<Option<Event>> {
    wake_readers(tx, audience).await?;
    sqlx::query_as(concat!(
        "UPDATE events SET schedules = $3, minutes = $4, over_at = $5, updated_at = $6 WHERE space_id = ANY ($1) AND id = $2 RETURNING ", event_columns!()
    ))
    .bind(audience.readable())
    .bind(id)
    .bind(Json(&timing.schedules))
    .bind(timing.minutes)
    .bind(timing.over_at())
    .bind(tx.now())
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
    sqlx::query_as(concat!("UPDATE events SET space_id = $3 WHERE space_id = ANY ($1) AND id = $2 AND author_id <> ALL ($4) RETURNING ", event_columns!()))
        .bind(audience.readable())
        .bind(id)
        .bind(audience.space_of(whose))
        .bind(others)
        .fetch_optional(&mut **tx)
        .await
}

pub async fn delete(tx: &mut Tx, audience: &Audience, id: EventId) -> Result<Option<Event>> {
    sqlx::query_as(concat!(
        "DELETE FROM events WHERE space_id = ANY ($1) AND id = $2 RETURNING ",
        event_columns!()
    ))
    .bind(audience.readable())
    .bind(id)
    .fetch_optional(&mut **tx)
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
    wake_readers(tx, audience).await?;
    sqlx::query_as(concat!(
        "INSERT INTO events (space_id, id, title, schedules, minutes, over_at, author_id, updated_at)
         OVERRIDING SYSTEM VALUE VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING ", event_columns!()
    ))
    .bind(old.space_id)
    .bind(old.id)
    .bind(&old.title)
    .bind(Json(&old.timing.schedules))
    .bind(old.timing.minutes)
    .bind(old.timing.over_at())
    .bind(old.author_id.filter(|author| members.contains(author)).or(audience.speaker_id()))
    .bind(tx.now())
    .fetch_optional(&mut **tx)
    .await
}

/// Those that are not over by `instant`. For their occurrences, see [`crate::calendar`].
pub async fn live(tx: &mut Tx, audience: &Audience, instant: DateTime<Utc>) -> Result<Vec<Event>> {
    sqlx::query_as(concat!(
        "SELECT ",
        event_columns!(),
        " FROM events WHERE space_id = ANY ($1) AND (over_at IS NULL OR over_at > $2) ORDER BY id"
    ))
    .bind(audience.readable())
    .bind(instant)
    .fetch_all(&mut **tx)
    .await
}

/// The family's events that no other member put there, past ones too.
pub async fn in_care_of(tx: &mut Tx, audience: &Audience) -> Result<Vec<Event>> {
    let others = ids(families::others(tx, audience).await?);
    sqlx::query_as(concat!(
        "SELECT ",
        event_columns!(),
        " FROM events WHERE space_id = $1 AND author_id <> ALL ($2) ORDER BY id"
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
    let is_new = |event: &Event| {
        !there.iter().any(|known| (&known.title, &known.timing) == (&event.title, &event.timing))
    };
    for event in in_care_of(tx, before)
        .await?
        .into_iter()
        .filter(|event| (all || event.author_id == now.speaker_id()) && is_new(event))
    {
        add(tx, now, Whose::Family, &event.title, &event.timing).await?;
    }
    wake_readers(tx, now).await
}

/// Up to when the chat has had its notices of events.
pub async fn noticed_until(tx: &mut Tx, audience: &Audience) -> Result<Option<DateTime<Utc>>> {
    sqlx::query_scalar("SELECT noticed_until FROM event_notices WHERE space_id = $1")
        .bind(audience.space())
        .fetch_optional(&mut **tx)
        .await
}

pub async fn settle_notices(tx: &mut Tx, audience: &Audience) -> Result<()> {
    sqlx::query("INSERT INTO event_notices (space_id, noticed_until) VALUES ($1, $2) ON CONFLICT (space_id) DO UPDATE SET noticed_until = $2")
        .bind(audience.space())
        .bind(tx.now())
        .execute(&mut **tx)
        .await?;
    Ok(())
}

pub async fn delete_expired(tx: &mut Tx) -> Result<()> {
    sqlx::query("DELETE FROM events WHERE over_at < $1")
        .bind(tx.now() - KEEP_FOR)
        .execute(&mut **tx)
        .await?;
    Ok(())
}

fn ids(people: Vec<Person>) -> Vec<SpaceId> {
    people.into_iter().map(|person| person.id).collect()
}

async fn wake_readers(tx: &mut Tx, audience: &Audience) -> Result<()> {
    let members = families::members(tx, audience).await?;
    for chat in members.into_iter().map(|member| member.chat).chain([audience.space()]) {
        tx.enqueue(&Alarm(chat)).await?;
    }
    Ok(())
}
