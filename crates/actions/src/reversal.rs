//! The record of each change, from which it can be taken back.

use agenda::{
    errands::ErrandId,
    events::{Event, EventId},
    items::{Fields, ItemId, Kind},
    occurrences::Occurrence,
    reminders::{Reminder, ReminderId},
    shopping::{Good, GoodId},
};
use chrono::{DateTime, TimeDelta, Utc};
use db::{Result, Tx};
use memory::{
    facts::{Fact, FactId},
    notes::NoteKind,
    preferences::{Entry, PreferenceId},
};
use people::{Audience, SpaceId, Whose, families};
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use when::Schedule;

use crate::Session;

/// A record holds what was deleted, so it is not kept for long.
const KEEP_FOR: TimeDelta = TimeDelta::days(2);

db::id!(ChangeId);

/// One step of a change, with what it replaced. Stored, so the names never change.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reversal {
    AddedReminder(ReminderId),
    /// Before and after, so that only what this step changed goes back.
    ChangedReminder(Box<[Reminder; 2]>),
    MovedSeries(ReminderId, Vec<Schedule>),
    DeletedReminder(Box<Reminder>),
    ChangedOccurrence(Box<Occurrence>),
    AddedErrand(ErrandId),
    MovedErrand(ErrandId, Vec<Schedule>),
    RewordedErrand(ErrandId, Clean),
    /// Each reader's copy.
    CalledOffErrand(ErrandId, Vec<(SpaceId, Reminder)>),
    /// These members heard that the occurrence due then was done, or were spared it.
    ReportedDone(ReminderId, DateTime<Utc>, Vec<SpaceId>),
    AddedItem(ItemId),
    ChangedItem(ItemId, Box<[Fields; 2]>),
    DeletedItem(
        Kind,
        Box<Fields>,
        #[serde(default, skip_serializing_if = "Option::is_none")] Option<ItemId>,
    ),
    AddedEvent(EventId),
    MovedEvent(EventId, Vec<Schedule>),
    /// Its title and length.
    RevisedEvent(EventId, Clean, i32),
    RelocatedEvent(EventId, Whose),
    DeletedEvent(Box<Event>),
    /// Their names, a line each.
    AddedGoods(Clean),
    /// With the space whose list they were on.
    RemovedGoods(SpaceId, Vec<Good>),
    TickedGoods(Vec<GoodId>, bool),
    AddedFact(FactId),
    CorrectedFact(FactId, Clean),
    PinnedFact(FactId, bool),
    RelocatedFact(FactId, Whose),
    DeletedNote(NoteKind, Clean),
    AddedPreference(PreferenceId),
    ChangedPreference(Entry),
    /// Such as forgetting. It is recorded so that `/undo` says so, and reaches no earlier change instead.
    Impossible,
}

impl Session {
    pub(crate) fn on_undo(&mut self, reversal: Reversal) {
        self.reversals.push(reversal);
    }
}

/// Stores the steps that the session has gathered as one change. `None` if there are none, or if
/// they can't be taken back. `/undo` passes over a change that `is_undo`, and so walks further back.
pub(crate) async fn record(session: &mut Session, is_undo: bool) -> Result<Option<ChangeId>> {
    let mut steps = std::mem::take(&mut session.reversals);
    if steps.is_empty() || session.audience.is_api_user() {
        return Ok(None);
    }
    let is_possible = !steps.iter().any(|step| matches!(step, Reversal::Impossible));
    if !is_possible {
        steps = vec![Reversal::Impossible];
    }
    let id = sqlx::query_scalar(
        "INSERT INTO changes (space_id, made_by, reversals, is_undo, made_at) VALUES ($1, $2, $3, $4, $5) RETURNING id",
    )
    .bind(session.audience.space())
    .bind(session.audience.speaker_id())
    .bind(Json(&steps))
    .bind(is_undo)
    .bind(session.now())
    .fetch_one(&mut *session.tx)
    .await?;
    Ok(is_possible.then_some(id))
}

/// That change, or the speaker's last. Its steps are `None` once it has been taken back.
pub(crate) async fn find(
    session: &mut Session,
    id: Option<ChangeId>,
) -> Result<Option<(ChangeId, Option<Json<Vec<Reversal>>>)>> {
    sqlx::query_as(
        "SELECT id, reversals FROM changes WHERE space_id = $1 AND made_at >= $4
             AND (id = $2 AND (made_by IS NULL OR made_by = $3)
                  OR $2 IS NULL AND made_by = $3 AND reversals IS NOT NULL AND NOT is_undo)
         ORDER BY id DESC LIMIT 1",
    )
    .bind(session.audience.space())
    .bind(id)
    .bind(session.audience.speaker_id())
    .bind(session.now() - KEEP_FOR)
    .fetch_optional(&mut *session.tx)
    .await
}

pub(crate) async fn mark_undone(session: &mut Session, id: ChangeId) -> Result<()> {
    sqlx::query("UPDATE changes SET reversals = NULL WHERE space_id = $1 AND id = $2")
        .bind(session.audience.space())
        .bind(id)
        .execute(&mut *session.tx)
        .await?;
    Ok(())
}

/// Drops the words from the chat's changes and open questions. `stems` are as SQL's `mentions` takes them.
pub(crate) async fn forget(session: &mut Session, stems: &[String]) -> Result<()> {
    sqlx::query(
        "WITH asked AS (UPDATE questions SET pending = NULL WHERE space_id = $1 AND mentions(pending::text, $2))
         DELETE FROM changes WHERE space_id = $1 AND mentions(reversals::text, $2)",
    )
    .bind(session.audience.space())
    .bind(stems)
    .execute(&mut *session.tx)
    .await?;
    Ok(())
}

/// Drops the earlier wordings that corrections of these facts have left, whoever made them.
pub(crate) async fn forget_facts(session: &mut Session, facts: &[Fact]) -> Result<()> {
    let readers = families::readers(&mut session.tx, &session.chat.audience).await?;
    let spaces = readers.iter().map(Audience::space).chain([session.audience.space()]);
    sqlx::query(
        "DELETE FROM changes WHERE space_id = ANY ($1) AND EXISTS (
             SELECT FROM jsonb_path_query(reversals, '$[*].corrected_fact[0]') fact WHERE fact::bigint = ANY ($2))",
    )
    .bind(Vec::from_iter(spaces))
    .bind(Vec::from_iter(facts.iter().map(|fact| fact.id)))
    .execute(&mut *session.tx)
    .await?;
    Ok(())
}

pub async fn delete_expired(tx: &mut Tx) -> Result<()> {
    sqlx::query("DELETE FROM changes WHERE made_at < $1")
        .bind(tx.now() - KEEP_FOR)
        .execute(&mut **tx)
        .await?;
    Ok(())
}

#[test]
fn what_the_first_release_kept_for_undo_still_reads() {
    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Kept {
        Moved(Reversal),
        /// It stays among the questions, where it is an offer to add them.
        Left {
            goods: Vec<Clean>,
        },
    }
    testkit::released::check_form::<Kept>("undo");
}
