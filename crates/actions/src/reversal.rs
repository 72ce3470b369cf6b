//! The record of each change, from which it can be taken back.

use agenda::{
    errands::ErrandId,
    events::{CalendarId, Event, EventId},
    goods::{Good, GoodId},
    items::{
        Fields, ItemId, Kind, Repeat,
        chores::{ChoreId, Parts},
    },
    lists::{List, ListId},
    occurrences::Occurrence,
    reminders::{Reminder, ReminderId},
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
use when::{Lead, Schedule};

use crate::Session;

/// A record holds what was deleted, so it is not kept for long.
const KEEP_FOR: TimeDelta = TimeDelta::days(2);

db::id!(ChangeId);

/// One step of a change, with what it replaced and then what it left. A step is taken back only
/// while what it left still stands. Stored, so the names never change.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reversal {
    AddedReminder(ReminderId),
    ChangedReminder(Box<[Reminder; 2]>),
    MovedSeries(
        ReminderId,
        Vec<Schedule>,
        #[serde(default, skip_serializing_if = "Option::is_none")] Option<Vec<Schedule>>,
    ),
    DeletedReminder(Box<Reminder>),
    ChangedOccurrence(Box<[Occurrence; 2]>),
    /// Occurrences as they were before their snoozes and nags were ended.
    EndedRepeats(Vec<Occurrence>),
    AddedErrand(ErrandId),
    /// It can't be taken back, but "undo" after it must not reach the change before.
    PassedOn,
    MovedErrand(ErrandId, Box<Reminder>, Vec<Schedule>),
    RewordedErrand(ErrandId, [Clean; 2]),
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
    AddedChore(ChoreId),
    /// With its title, since other words must not reach a member by an old button.
    Reassigned(ChoreId, Box<[Parts; 2]>, Clean),
    /// A repeating task has moved on to its next time; with the parts of its chore before that.
    CameRound(ItemId, Box<[Fields; 2]>, Option<Box<Parts>>),
    /// That was taken back, so a redo does it again.
    NotDone(ItemId),
    ChangedRepeat(ItemId, Option<Repeat>),
    AddedEvent(EventId),
    ChangedEvent(Box<[Event; 2]>),
    /// As the first release stored it.
    MovedEvent(EventId, Vec<Schedule>),
    /// As it was left, since other words must not be shared by an old button.
    RelocatedEvent(Box<Event>, Whose),
    ChangedLeads(EventId, Vec<Lead>),
    ImportedFile(Box<Imported>),
    AddedCalendar(CalendarId),
    RelocatedCalendar(CalendarId, Whose),
    DeletedEvent(Box<Event>),
    ListedGoods(Vec<Good>),
    /// As the first release stored it: their names, a line each.
    AddedGoods(Clean),
    /// With the space whose list they were on.
    RemovedGoods(SpaceId, Vec<Good>),
    TickedGoods(Vec<GoodId>, bool),
    RenamedGood(GoodId, [Clean; 2]),
    AddedList(Option<ListId>),
    RestoredList(Option<ListId>),
    RenamedList(List, Clean),
    /// With the entries that it had.
    RelocatedList(Option<ListId>, Whose, Vec<GoodId>),
    DeletedList(List, Vec<Good>),
    AddedFact(FactId),
    CorrectedFact(FactId, [Clean; 2]),
    PinnedFact(FactId, bool),
    /// With its words, and the id that it had in its earlier place.
    RelocatedFact(FactId, Whose, Clean, FactId),
    /// The new fact and the one that it closed; if it had to move for that, its earlier place and id.
    ReplacedFact(FactId, FactId, Option<(Whose, FactId)>),
    /// That was taken back, so a redo does it again.
    ReopenedFact(FactId, FactId),
    DeletedNote(NoteKind, Clean),
    AddedPreference(PreferenceId),
    ChangedPreference(Entry),
    /// Such as forgetting. It is recorded so that `/undo` says so, and reaches no earlier change instead.
    Impossible,
}

/// What a calendar file did.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Imported {
    pub(crate) added: Vec<EventId>,
    /// Before and after.
    pub(crate) changed: Vec<[Event; 2]>,
    pub(crate) deleted: Vec<Event>,
}

impl Reversal {
    /// Whether taking it back deletes something.
    pub(crate) fn is_addition(&self) -> bool {
        use Reversal::*;
        matches!(
            self,
            AddedReminder(_)
                | AddedErrand(_)
                | AddedItem(_)
                | AddedEvent(_)
                | AddedChore(_)
                | AddedList(_)
        ) || matches!(self, ListedGoods(_) | AddedGoods(_) | AddedFact(_) | AddedPreference(_))
    }
}

#[derive(sqlx::FromRow)]
pub(crate) struct Record {
    pub(crate) id: ChangeId,
    /// `None` for what the assistant noted by itself, which anyone in the chat may take back.
    pub(crate) made_by: Option<SpaceId>,
    /// `None` once it has been taken back.
    #[sqlx(json(nullable))]
    pub(crate) reversals: Option<Vec<Reversal>>,
    pub(crate) is_undo: bool,
}

/// How a change came about, which decides whether `/undo` reaches it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    Request,
    /// `/undo` passes over it, and so walks further back.
    Undo,
    /// The assistant learned it in the background.
    Unasked,
}

impl Session {
    pub(crate) fn on_undo(&mut self, reversal: Reversal) {
        self.reversals.push(reversal);
    }
}

/// Stores the steps that the session has gathered as one change. `None` if there are none, or if
/// they can't be taken back.
pub(crate) async fn record(session: &mut Session, cause: Cause) -> Result<Option<ChangeId>> {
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
    .bind(session.audience.speaker_id().filter(|_| cause != Cause::Unasked))
    .bind(Json(&steps))
    .bind(cause == Cause::Undo)
    .bind(session.now())
    .fetch_one(&mut *session.tx)
    .await?;
    Ok(is_possible.then_some(id))
}

/// Adds the steps that the session has gathered to an earlier change. False if they need a record of their own.
pub(crate) async fn extend(session: &mut Session, id: ChangeId) -> Result<bool> {
    if session.reversals.iter().any(|step| matches!(step, Reversal::Impossible)) {
        return Ok(false);
    }
    let extended = sqlx::query(
        "UPDATE changes SET reversals = reversals || $3 WHERE space_id = $1 AND id = $2 AND reversals IS NOT NULL",
    )
    .bind(session.audience.space())
    .bind(id)
    .bind(Json(&session.reversals))
    .execute(&mut *session.tx)
    .await?;
    if extended.rows_affected() > 0 {
        session.reversals.clear();
    }
    Ok(session.reversals.is_empty())
}

pub(crate) async fn get(session: &mut Session, id: ChangeId) -> Result<Option<Record>> {
    sqlx::query_as(
        "SELECT id, made_by, reversals, is_undo FROM changes WHERE space_id = $1 AND id = $2 AND made_at >= $3",
    )
    .bind(session.audience.space())
    .bind(id)
    .bind(session.now() - KEEP_FOR)
    .fetch_optional(&mut *session.tx)
    .await
}

/// The speaker's last change that still stands. One of the assistant's own counts if it was just `seen`.
pub(crate) async fn last(
    session: &mut Session,
    with_undos: bool,
    seen: Option<ChangeId>,
) -> Result<Option<Record>> {
    sqlx::query_as(
        "SELECT id, made_by, reversals, is_undo FROM changes
         WHERE space_id = $1 AND made_at >= $2 AND reversals IS NOT NULL AND ($3 OR NOT is_undo)
             AND (made_by = $4 OR made_by IS NULL AND id = $5)
         ORDER BY id DESC LIMIT 1",
    )
    .bind(session.audience.space())
    .bind(session.now() - KEEP_FOR)
    .bind(with_undos)
    .bind(session.audience.speaker_id())
    .bind(seen)
    .fetch_optional(&mut *session.tx)
    .await
}

/// A fact gets a new id whenever it moves. Once it is back, the chat's earlier changes follow it.
pub(crate) async fn follow_fact(session: &mut Session, old: FactId, new: FactId) -> Result<()> {
    use Reversal::*;
    let all: Vec<(ChangeId, Json<Vec<Reversal>>)> = sqlx::query_as(
        "SELECT id, reversals FROM changes
         WHERE space_id = $1 AND jsonb_path_exists(reversals, '$[*].*[0] ? (@ == $id)', jsonb_build_object('id', $2::bigint))",
    )
    .bind(session.audience.space())
    .bind(old)
    .fetch_all(&mut *session.tx)
    .await?;
    for (change, mut steps) in all {
        for step in steps.iter_mut() {
            if let AddedFact(id)
            | CorrectedFact(id, _)
            | PinnedFact(id, _)
            | RelocatedFact(id, ..)
            | ReplacedFact(id, ..)
            | ReopenedFact(id, _) = step
                && *id == old
            {
                *id = new;
            }
        }
        sqlx::query("UPDATE changes SET reversals = $3 WHERE space_id = $1 AND id = $2")
            .bind(session.audience.space())
            .bind(change)
            .bind(steps)
            .execute(&mut *session.tx)
            .await?;
    }
    Ok(())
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

/// Drops the words that corrections and moves of these facts have left, whoever made them.
pub(crate) async fn forget_facts(session: &mut Session, facts: &[Fact]) -> Result<()> {
    let readers = families::readers(&mut session.tx, &session.chat.audience).await?;
    let spaces = readers.iter().map(Audience::space).chain([session.audience.space()]);
    sqlx::query(
        "DELETE FROM changes WHERE space_id = ANY ($1) AND EXISTS (
             SELECT FROM jsonb_array_elements(reversals) step
             WHERE (coalesce(step -> 'corrected_fact', step -> 'relocated_fact') ->> 0)::bigint = ANY ($2))",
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
