//! One coming-due of a reminder, or of a timed task or post. Finishing or snoozing it leaves a series alone.

use chrono::{DateTime, TimeDelta, Utc};
use db::{Result, Tx};
use people::Audience;
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use crate::{Alarm, items::ItemId, reminders::ReminderId};

pub const NAG_EVERY: TimeDelta = TimeDelta::minutes(15);
pub const MAX_NAGS: i32 = 8;

db::id!(OccurrenceId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Of {
    Reminder(ReminderId),
    Item(ItemId),
}

impl Of {
    fn columns(self) -> (Option<ReminderId>, Option<ItemId>) {
        match self {
            Self::Reminder(id) => (Some(id), None),
            Self::Item(id) => (None, Some(id)),
        }
    }
}

/// Stored for Undo, so the names never change.
#[derive(Clone, Debug, Serialize, Deserialize, sqlx::FromRow)]
pub struct Occurrence {
    pub id: OccurrenceId,
    reminder_id: Option<ReminderId>,
    item_id: Option<ItemId>,
    pub due_at: DateTime<Utc>,
    pub again_at: Option<DateTime<Utc>>,
    /// `again_at` is the person's own choice rather than a nag.
    pub snoozed: bool,
    pub nags: i32,
    pub done: bool,
    /// Who marked it as done, here or on their own copy of an errand.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub done_by: Option<people::SpaceId>,
    /// Names the catch-up message that lists it.
    pub catch_up: Option<OccurrenceId>,
    #[sqlx(json)]
    pub history: Vec<Step>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub at: DateTime<Utc>,
    pub what: Happened,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Happened {
    /// It was found late, after downtime or a block, and stands for so many occurrences of its series.
    Missed {
        times: usize,
    },
    Nagged,
    SnoozedUntil(DateTime<Utc>),
    Skipped,
    Done,
}

impl Occurrence {
    pub fn of(&self) -> Of {
        match (self.reminder_id, self.item_id) {
            (Some(reminder), _) => Of::Reminder(reminder),
            (None, item) => {
                Of::Item(item.expect("the table's check allows no occurrence of nothing"))
            }
        }
    }

    pub fn last_came_at(&self) -> DateTime<Utc> {
        match self.history.last() {
            Some(&Step { what: Happened::SnoozedUntil(until), .. })
                if self.again_at != Some(until) =>
            {
                until
            }
            last => last.map_or(self.due_at, |step| step.at),
        }
    }

    pub fn was_skipped_ahead(&self) -> bool {
        matches!(self.history.first(), Some(Step { what: Happened::Skipped, at }) if *at < self.due_at)
    }

    /// How many times a person has snoozed, skipped or finished it.
    pub fn answers(&self) -> usize {
        let is_answer =
            |step: &&Step| !matches!(step.what, Happened::Missed { .. } | Happened::Nagged);
        self.history.iter().filter(is_answer).count()
    }

    pub fn note(&mut self, at: DateTime<Utc>, what: Happened) {
        match what {
            Happened::Missed { .. } => {}
            Happened::Nagged => self.nags += 1,
            Happened::SnoozedUntil(until) => {
                (self.again_at, self.snoozed, self.nags) = (Some(until), true, 0)
            }
            Happened::Skipped | Happened::Done => (self.again_at, self.done) = (None, true),
        }
        self.history.push(Step { at, what });
    }
}

pub async fn open(
    tx: &mut Tx,
    audience: &Audience,
    of: Of,
    due_at: DateTime<Utc>,
) -> Result<Occurrence> {
    let (reminder, item) = of.columns();
    // The new one takes over the nagging; a snooze that the person chose stands.
    sqlx::query_as(concat!(
        "WITH superseded AS (UPDATE occurrences SET again_at = NULL
                             WHERE space_id = $1 AND reminder_id = $2 AND again_at IS NOT NULL AND NOT snoozed)
         INSERT INTO occurrences (space_id, reminder_id, item_id, due_at) VALUES ($1, $2, $3, $4) RETURNING ", occurrence_columns!()
    ))
    .bind(audience.space())
    .bind(reminder)
    .bind(item)
    .bind(due_at)
    .fetch_one(&mut **tx)
    .await
}

/// Notes that one still to come is skipped. The one that has come keeps its nag.
pub async fn skip_ahead(
    tx: &mut Tx,
    audience: &Audience,
    reminder: ReminderId,
    due_at: DateTime<Utc>,
) -> Result<()> {
    sqlx::query("INSERT INTO occurrences (space_id, reminder_id, due_at, done, history) VALUES ($1, $2, $3, true, $4)")
        .bind(audience.space())
        .bind(reminder)
        .bind(due_at)
        .bind(Json([Step { at: tx.now(), what: Happened::Skipped }]))
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// Undoes [`skip_ahead`]. The reminder's `next_at` is the caller's to put back.
pub async fn unskip(
    tx: &mut Tx,
    audience: &Audience,
    reminder: ReminderId,
    due_at: DateTime<Utc>,
) -> Result<()> {
    sqlx::query("DELETE FROM occurrences WHERE space_id = $1 AND reminder_id = $2 AND due_at = $3 AND history #>> '{0,what}' = 'skipped'")
        .bind(audience.space())
        .bind(reminder)
        .bind(due_at)
        .execute(&mut **tx)
        .await?;
    Ok(())
}

pub async fn save(tx: &mut Tx, audience: &Audience, occurrence: &Occurrence) -> Result<()> {
    sqlx::query(
        "UPDATE occurrences SET again_at = $3, snoozed = $4, nags = $5, done = $6, catch_up = $7, history = $8, done_by = $9
         WHERE space_id = $1 AND id = $2",
    )
    .bind(audience.space())
    .bind(occurrence.id)
    .bind(occurrence.again_at)
    .bind(occurrence.snoozed)
    .bind(occurrence.nags)
    .bind(occurrence.done)
    .bind(occurrence.catch_up)
    .bind(Json(&occurrence.history))
    .bind(occurrence.done_by.filter(|_| occurrence.done))
    .execute(&mut **tx)
    .await?;
    match occurrence.again_at {
        Some(at) => tx.enqueue_at(&Alarm(audience.space()), at).await,
        None => Ok(()),
    }
}

pub async fn get(tx: &mut Tx, audience: &Audience, id: OccurrenceId) -> Result<Option<Occurrence>> {
    sqlx::query_as(concat!(
        "SELECT ",
        occurrence_columns!(),
        " FROM occurrences WHERE space_id = $1 AND id = $2"
    ))
    .bind(audience.space())
    .bind(id)
    .fetch_optional(&mut **tx)
    .await
}

/// Those whose snooze or nag is due.
pub async fn due_again(tx: &mut Tx, audience: &Audience) -> Result<Vec<Occurrence>> {
    sqlx::query_as(concat!(
        "SELECT ",
        occurrence_columns!(),
        " FROM occurrences WHERE space_id = $1 AND again_at <= $2 ORDER BY again_at, id"
    ))
    .bind(audience.space())
    .bind(tx.now())
    .fetch_all(&mut **tx)
    .await
}

pub async fn in_catch_up(
    tx: &mut Tx,
    audience: &Audience,
    catch_up: OccurrenceId,
) -> Result<Vec<Occurrence>> {
    sqlx::query_as(concat!(
        "SELECT ",
        occurrence_columns!(),
        " FROM occurrences WHERE space_id = $1 AND catch_up = $2 ORDER BY due_at, id"
    ))
    .bind(audience.space())
    .bind(catch_up)
    .fetch_all(&mut **tx)
    .await
}

/// The last `count` occurrences of one reminder or item, or of any, latest first.
pub async fn latest(
    tx: &mut Tx,
    audience: &Audience,
    of: Option<Of>,
    count: u32,
) -> Result<Vec<Occurrence>> {
    let (reminder, item) = of.map(Of::columns).unwrap_or_default();
    sqlx::query_as(concat!(
        "SELECT ",
        occurrence_columns!(),
        " FROM occurrences WHERE space_id = $1 AND ($2::bigint IS NULL OR reminder_id = $2)
             AND ($3::bigint IS NULL OR item_id = $3)
         ORDER BY id DESC LIMIT $4"
    ))
    .bind(audience.space())
    .bind(reminder)
    .bind(item)
    .bind(i64::from(count))
    .fetch_all(&mut **tx)
    .await
}

/// The reminder's latest occurrence, less those that were skipped before their time.
pub async fn last_that_came(
    tx: &mut Tx,
    audience: &Audience,
    reminder: ReminderId,
) -> Result<Option<Occurrence>> {
    sqlx::query_as(concat!(
        "SELECT ", occurrence_columns!(), " FROM occurrences WHERE space_id = $1 AND reminder_id = $2
             AND (history #>> '{0,what}' = 'skipped' AND (history #>> '{0,at}')::timestamptz < due_at) IS NOT TRUE
         ORDER BY id DESC LIMIT 1"
    ))
    .bind(audience.space())
    .bind(reminder)
    .fetch_optional(&mut **tx)
    .await
}

/// Calls off the reminder's snoozes and nags, and returns their occurrences as they were.
pub async fn call_off(
    tx: &mut Tx,
    audience: &Audience,
    reminder: ReminderId,
) -> Result<Vec<Occurrence>> {
    // The SELECT sees the rows as they stood before the UPDATE.
    sqlx::query_as(concat!(
        "WITH ended AS (UPDATE occurrences SET again_at = NULL
                        WHERE space_id = $1 AND reminder_id = $2 AND again_at IS NOT NULL RETURNING id)
         SELECT ", occurrence_columns!(), " FROM occurrences WHERE space_id = $1 AND id IN (TABLE ended)"
    ))
    .bind(audience.space())
    .bind(reminder)
    .fetch_all(&mut **tx)
    .await
}
