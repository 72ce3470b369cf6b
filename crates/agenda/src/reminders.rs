//! Reminders: what to say, and when next.

pub(crate) mod errand;

use std::iter::successors;

use chrono::{DateTime, TimeDelta, Utc};
use db::{Result, Tx};
use people::Audience;
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sqlx::types::Json;
use when::{Schedule, Zone};

use self::errand::Errand;
use crate::Alarm;

/// How long a reminder's history is kept after it is over.
const KEEP_HISTORY: TimeDelta = TimeDelta::days(30);

db::id!(ReminderId);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, sqlx::FromRow)]
pub struct Reminder {
    pub id: ReminderId,
    pub subject: Clean,
    #[sqlx(json)]
    pub schedules: Vec<Schedule>,
    /// `None` once the last occurrence has come.
    pub next_at: Option<DateTime<Utc>>,
    pub paused: bool,
    pub nag: bool,
    /// Whatever the chat wants back when the reminder is due.
    pub origin: Value,
    /// Set if it is a copy of an errand. [`save`] ignores it.
    #[serde(default)]
    #[sqlx(json(nullable))]
    pub errand: Option<Errand>,
    /// When an occurrence that the person snoozed comes back. Only [`get`] and [`upcoming`] read it.
    #[sqlx(default)]
    pub snoozed_until: Option<DateTime<Utc>>,
}

impl Reminder {
    /// Makes the snooze of a one-off that has already come its time, so that it can be moved or paused.
    pub fn adopt_snooze(&mut self) {
        if let (None, Some(until)) = (self.next_at, self.snoozed_until) {
            (self.schedules, self.next_at) = (vec![Schedule::Once(until)], Some(until));
            self.snoozed_until = None;
        }
    }

    /// Gives a series new times. The days that were skipped stay skipped.
    pub fn reschedule(&mut self, schedules: Vec<Schedule>, now: DateTime<Utc>, zone: Zone) {
        const MAX_SKIPPED: usize = 1000;
        let day = |at: &DateTime<Utc>| zone.local(*at).date();
        let skipped: Vec<_> = successors(self.next_after(now), |at| self.next_after(*at))
            .take_while(|at| self.next_at.is_none_or(|next| *at < next))
            .take(MAX_SKIPPED)
            .map(|at| day(&at))
            .collect();
        let coming = successors(next_after(&schedules, now), |at| next_after(&schedules, *at));
        let last = skipped.last().copied();
        let mut coming = coming.skip_while(|at| Some(day(at)) < last);
        // Of a day that was skipped in part, as many times stay skipped.
        let mut left = match self.next_at.map(|at| day(&at)) == last {
            true => skipped.iter().filter(|one| Some(**one) == last).count(),
            false => usize::MAX,
        };
        self.next_at = coming.find(|at| {
            let is_skipped = Some(day(at)) == last && left > 0;
            left = left.saturating_sub(1);
            !is_skipped
        });
        self.schedules = schedules;
    }

    pub fn is_series(&self) -> bool {
        self.schedules.iter().any(|schedule| matches!(schedule, Schedule::Series(_)))
    }

    pub fn next_after(&self, instant: DateTime<Utc>) -> Option<DateTime<Utc>> {
        next_after(&self.schedules, instant)
    }

    /// Whether a series of it keeps the wall clock of a zone other than `zone`.
    pub(crate) fn is_away_from(&self, zone: Zone) -> bool {
        self.schedules.iter().any(|schedule| match schedule {
            Schedule::Series(series) => series.follows_wall_clock() && series.zone() != zone,
            Schedule::Once(_) => false,
        })
    }

    /// Gives its series the same wall-clock times in `zone`. One-off times keep their instant.
    pub fn move_to(&mut self, zone: Zone, now: DateTime<Utc>) {
        const MOMENT: TimeDelta = TimeDelta::seconds(1);
        let from = self.next_at.map_or(now, |next| next - MOMENT);
        let mut earliest = None;
        for schedule in &mut self.schedules {
            let coming = schedule.next_after(from);
            if let Schedule::Series(series) = schedule
                && series.follows_wall_clock()
            {
                // From the occurrence that was next anyway: flying west must not bring this morning's pills again.
                let same_hour = coming.map(|at| zone.instant(series.zone().local(at)));
                *series = series.in_zone(zone);
                earliest = earliest
                    .into_iter()
                    .chain(same_hour.and_then(|at| schedule.next_after(now.max(at - MOMENT))))
                    .min();
            } else {
                earliest = earliest.into_iter().chain(coming).min();
            }
        }
        self.next_at = earliest;
    }
}

fn next_after(schedules: &[Schedule], instant: DateTime<Utc>) -> Option<DateTime<Utc>> {
    schedules.iter().filter_map(|schedule| schedule.next_after(instant)).min()
}

pub struct NewReminder {
    pub subject: Clean,
    pub schedules: Vec<Schedule>,
    pub nag: bool,
    pub origin: Value,
    pub errand: Option<Errand>,
    /// An occurrence between then and now is late, not skipped.
    pub asked_at: DateTime<Utc>,
}

pub async fn add(tx: &mut Tx, audience: &Audience, new: NewReminder) -> Result<Reminder> {
    let errand = errand::store(tx, new.errand.as_ref()).await?;
    let reminder = sqlx::query_as(concat!(
        "INSERT INTO reminders (space_id, subject, schedules, next_at, nag, origin, errand_id, updated_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING ", reminder_columns!()
    ))
    .bind(audience.space())
    .bind(&new.subject)
    .bind(Json(&new.schedules))
    .bind(next_after(&new.schedules, new.asked_at))
    .bind(new.nag)
    .bind(&new.origin)
    .bind(errand)
    .bind(tx.now())
    .fetch_one(&mut **tx)
    .await?;
    arm(tx, audience, &reminder).await?;
    Ok(reminder)
}

/// Undoes a deletion, under the same id and with the same errand. A reminder that exists is returned
/// unchanged. Snoozes and nags don't come back: see [`Reminder::adopt_snooze`].
pub async fn restore(tx: &mut Tx, audience: &Audience, old: &Reminder) -> Result<Reminder> {
    if let Some(existing) = get(tx, audience, old.id).await? {
        return Ok(existing);
    }
    let errand = errand::store(tx, old.errand.as_ref()).await?;
    let reminder = sqlx::query_as(concat!(
        "INSERT INTO reminders (space_id, id, subject, schedules, next_at, paused, nag, origin, errand_id, updated_at)
         OVERRIDING SYSTEM VALUE VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) RETURNING ", reminder_columns!()
    ))
    .bind(audience.space())
    .bind(old.id)
    .bind(&old.subject)
    .bind(Json(&old.schedules))
    .bind(old.next_at)
    .bind(old.paused)
    .bind(old.nag)
    .bind(&old.origin)
    .bind(errand)
    .bind(tx.now())
    .fetch_one(&mut **tx)
    .await?;
    arm(tx, audience, &reminder).await?;
    Ok(reminder)
}

pub async fn save(tx: &mut Tx, audience: &Audience, reminder: &Reminder) -> Result<()> {
    sqlx::query(
        "UPDATE reminders SET subject = $3, schedules = $4, next_at = $5, paused = $6, nag = $7, origin = $8, updated_at = $9
         WHERE space_id = $1 AND id = $2",
    )
    .bind(audience.space())
    .bind(reminder.id)
    .bind(&reminder.subject)
    .bind(Json(&reminder.schedules))
    .bind(reminder.next_at)
    .bind(reminder.paused)
    .bind(reminder.nag)
    .bind(&reminder.origin)
    .bind(tx.now())
    .execute(&mut **tx)
    .await?;
    arm(tx, audience, reminder).await
}

async fn arm(tx: &mut Tx, audience: &Audience, reminder: &Reminder) -> Result<()> {
    match reminder.next_at {
        Some(at) if !reminder.paused => tx.enqueue_at(&Alarm(audience.space()), at).await,
        _ => Ok(()),
    }
}

pub async fn get(tx: &mut Tx, audience: &Audience, id: ReminderId) -> Result<Option<Reminder>> {
    sqlx::query_as(concat!(
        "SELECT ", reminder_columns!(), ", (SELECT min(again_at) FROM occurrences WHERE space_id = $1 AND reminder_id = $2 AND snoozed) AS snoozed_until
         FROM reminders WHERE space_id = $1 AND id = $2"
    ))
        .bind(audience.space())
        .bind(id)
        .fetch_optional(&mut **tx)
        .await
}

/// Returns what was deleted. Its snoozes and nags go with it.
pub async fn delete(tx: &mut Tx, audience: &Audience, id: ReminderId) -> Result<Option<Reminder>> {
    sqlx::query_as(concat!(
        "DELETE FROM reminders WHERE space_id = $1 AND id = $2 RETURNING ",
        reminder_columns!()
    ))
    .bind(audience.space())
    .bind(id)
    .fetch_optional(&mut **tx)
    .await
}

#[derive(sqlx::FromRow)]
pub struct Upcoming {
    #[sqlx(flatten)]
    pub reminder: Reminder,
    /// Its next occurrence, or an earlier snooze or nag.
    pub comes_at: DateTime<Utc>,
    /// How many there are on all pages.
    pub total: i64,
}

/// Those that will come again, soonest first and paused ones last.
pub async fn upcoming(
    tx: &mut Tx,
    audience: &Audience,
    skip: u32,
    take: u32,
) -> Result<Vec<Upcoming>> {
    sqlx::query_as(concat!(
        "SELECT ", reminder_columns!(), ", snoozed_until, least(next_at, again_at) AS comes_at, count(*) OVER () AS total
         FROM reminders LEFT JOIN (SELECT reminder_id AS id, min(again_at) AS again_at,
                                          min(again_at) FILTER (WHERE snoozed) AS snoozed_until FROM occurrences
                                   WHERE space_id = $1 AND again_at IS NOT NULL GROUP BY 1) again USING (id)
         WHERE space_id = $1 AND least(next_at, again_at) IS NOT NULL ORDER BY paused, comes_at, id OFFSET $2 LIMIT $3"
    ))
    .bind(audience.space())
    .bind(i64::from(skip))
    .bind(i64::from(take))
    .fetch_all(&mut **tx)
    .await
}

/// Those whose next occurrence is at or before `by`, soonest first.
pub async fn due(tx: &mut Tx, audience: &Audience, by: DateTime<Utc>) -> Result<Vec<Reminder>> {
    sqlx::query_as(concat!(
        "SELECT ",
        reminder_columns!(),
        " FROM reminders WHERE space_id = $1 AND next_at <= $2 AND NOT paused ORDER BY next_at, id"
    ))
    .bind(audience.space())
    .bind(by)
    .fetch_all(&mut **tx)
    .await
}

/// The next occurrence, snooze or nag of the chat.
pub async fn next_due(tx: &mut Tx, audience: &Audience) -> Result<Option<DateTime<Utc>>> {
    sqlx::query_scalar(
        "SELECT least((SELECT min(next_at) FROM reminders WHERE space_id = $1 AND NOT paused),
                      (SELECT min(again_at) FROM occurrences WHERE space_id = $1))",
    )
    .bind(audience.space())
    .fetch_one(&mut **tx)
    .await
}

pub async fn last_touched(tx: &mut Tx, audience: &Audience) -> Result<Option<ReminderId>> {
    sqlx::query_scalar(
        "SELECT id FROM reminders WHERE space_id = $1 ORDER BY updated_at DESC, id DESC LIMIT 1",
    )
    .bind(audience.space())
    .fetch_optional(&mut **tx)
    .await
}

/// The live series that keep another zone's wall clock.
pub async fn away_from(tx: &mut Tx, audience: &Audience, zone: Zone) -> Result<Vec<Reminder>> {
    let series: Vec<Reminder> = sqlx::query_as(concat!(
        "SELECT ", reminder_columns!(), " FROM reminders WHERE space_id = $1 AND next_at IS NOT NULL AND schedules @? '$[*].series' ORDER BY id"
    ))
    .bind(audience.space())
    .fetch_all(&mut **tx)
    .await?;
    Ok(series.into_iter().filter(|reminder| reminder.is_away_from(zone)).collect())
}

/// Notes the chat's zone, and tells whether it differs from the one noted before, or else from `default`.
pub async fn zone_has_changed(
    tx: &mut Tx,
    audience: &Audience,
    zone: Zone,
    default: Zone,
) -> Result<bool> {
    let before: Option<String> = sqlx::query_scalar(
        "WITH noted AS (INSERT INTO series_zones (space_id, zone) VALUES ($1, $2) ON CONFLICT (space_id) DO UPDATE SET zone = $2)
         SELECT zone FROM series_zones WHERE space_id = $1",
    )
    .bind(audience.space())
    .bind(zone.to_string())
    .fetch_optional(&mut **tx)
    .await?;
    Ok(before.unwrap_or_else(|| default.to_string()) != zone.to_string())
}

/// For a group that has become a supergroup, where Telegram numbers messages afresh.
pub async fn forget_telegram_ids(tx: &mut Tx, audience: &Audience) -> Result<()> {
    sqlx::query("UPDATE reminders SET origin = origin - 'message' WHERE space_id = $1 AND origin ? 'message'")
        .bind(audience.space())
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// The id of each reminder that has changed after `since`, and when it last did.
pub async fn changes_since(
    tx: &mut Tx,
    audience: &Audience,
    since: DateTime<Utc>,
) -> Result<Vec<(i64, DateTime<Utc>)>> {
    sqlx::query_as("SELECT id, updated_at FROM reminders WHERE space_id = $1 AND updated_at > $2")
        .bind(audience.space())
        .bind(since)
        .fetch_all(&mut **tx)
        .await
}

pub async fn delete_expired(tx: &mut Tx) -> Result<()> {
    let before = tx.now() - KEEP_HISTORY;
    sqlx::query("DELETE FROM occurrences WHERE again_at IS NULL AND due_at < $1")
        .bind(before)
        .execute(&mut **tx)
        .await?;
    sqlx::query(
        "DELETE FROM reminders WHERE next_at IS NULL AND updated_at < $1 AND NOT EXISTS (
             SELECT FROM occurrences WHERE space_id = reminders.space_id AND reminder_id = reminders.id)",
    )
    .bind(before)
    .execute(&mut **tx)
    .await?;
    Ok(())
}
