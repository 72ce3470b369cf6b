//! What people sent, kept until its turn is over.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use db::{Result, Tx, queue::Job};
use people::{Audience, SpaceId};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sqlx::types::Json;

use crate::{Event, Incoming, Transport};

/// How long a burst must be quiet before it counts as whole.
const SETTLE: TimeDelta = TimeDelta::seconds(1);
/// How long after a comment its forward may come.
const FORWARD_FOLLOWS_WITHIN: TimeDelta = TimeDelta::milliseconds(800);
/// Telegram's apps cut a longer paste, somewhere in the second half of this.
const MAX_MESSAGE: usize = 4096;
const WIDEST_GAP_IN_BURST: TimeDelta = TimeDelta::seconds(3);
/// Telegram forwards up to 100 messages at once, after an optional comment.
const MAX_BURST: i64 = 101;
/// Longer than Telegram repeats an update, and shorter than the week after which it may reuse an id.
const KEEP_IDS: TimeDelta = TimeDelta::days(3);

/// Answers what waits in a chat's inbox. Its lease is what keeps the chat to one turn at a time.
#[derive(Serialize, Deserialize)]
pub struct TakeTurns(pub SpaceId);

impl Job for TakeTurns {
    const KIND: &'static str = "turn";
    const MAX_ATTEMPTS: Option<i32> = None;
    const MAX_BACKOFF: TimeDelta = TimeDelta::seconds(10);
    const IS_AWAITED: bool = true;

    fn key(&self) -> String {
        self.0.to_string()
    }
}

pub enum Next {
    Nothing,
    /// A burst may still be arriving.
    WaitUntil(DateTime<Utc>),
    Turn(Waiting),
}

/// In a group, who spoke and in which topic.
#[derive(Clone, Copy, Default, PartialEq, Eq, sqlx::FromRow)]
pub struct Seat {
    #[sqlx(rename = "speaker_id")]
    pub speaker: Option<SpaceId>,
    pub thread: Option<i32>,
}

/// The input of one turn.
pub struct Waiting {
    pub ticket: Ticket,
    pub transport: Transport,
    pub seat: Seat,
    /// Several only for a burst of messages; none if what was stored can't be read.
    pub events: Vec<Event>,
    /// Where an interrupted turn had got to.
    pub checkpoint: Option<Value>,
    pub failures: i32,
    /// Whether anything waits behind this turn.
    pub is_last: bool,
    /// For a message that a forward may yet join, how much longer that could take.
    pub forward_may_follow: Option<Duration>,
}

/// The inbox rows of one turn.
#[derive(Clone)]
pub struct Ticket {
    first: i64,
    rows: Vec<i64>,
}

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    /// Empty while the turn may still take in more of a burst.
    rows: Vec<i64>,
    state: Value,
}

#[derive(sqlx::FromRow)]
struct Row {
    id: i64,
    transport: Transport,
    #[sqlx(flatten)]
    seat: Seat,
    event: Value,
    checkpoint: Option<Json<Checkpoint>>,
    attempts: i32,
    received_at: DateTime<Utc>,
}

/// Stores the event, unless this Telegram `update` (the bot's id and the update's) was stored before.
/// False if there is no room: `most_waiting` of the chat's updates and answers are waiting already.
pub(crate) async fn accept(
    tx: &mut Tx,
    from: &Audience,
    seat: Seat,
    update: Option<(i64, i64)>,
    event: &Event,
    most_waiting: Option<u32>,
) -> Result<bool> {
    let (has_room, is_new): (bool, bool) = sqlx::query_as(
        "WITH room AS (
             SELECT WHERE $9::bigint IS NULL OR $9 > (SELECT count(*) FROM inbox WHERE space_id = $1 AND event IS NOT NULL)
                 + (SELECT count(*) FROM outbox WHERE space_id = $1 AND part IS NOT NULL AND transport = $2)),
         stored AS (
             INSERT INTO inbox (space_id, transport, bot_id, update_id, event, received_at, speaker_id, thread)
             SELECT $1, $2, $3, $4, $5, $6, $7, $8 FROM room ON CONFLICT DO NOTHING RETURNING id)
         SELECT EXISTS (TABLE room), EXISTS (TABLE stored)",
    )
    .bind(from.space())
    .bind(if update.is_some() { Transport::Telegram } else { Transport::Terminal })
    .bind(update.map(|(bot, _)| bot))
    .bind(update.map(|(_, id)| id))
    .bind(Json(event))
    .bind(tx.now())
    .bind(seat.speaker)
    .bind(seat.thread)
    .bind(most_waiting.map(i64::from))
    .fetch_one(&mut **tx)
    .await?;
    if is_new {
        tx.enqueue(&TakeTurns(from.space())).await?;
    }
    Ok(has_room)
}

pub async fn next(tx: &mut Tx, audience: &Audience) -> Result<Next> {
    let rows: Vec<Row> = sqlx::query_as(
        "SELECT id, transport, speaker_id, thread, event, checkpoint, attempts, received_at FROM inbox
         WHERE space_id = $1 AND event IS NOT NULL ORDER BY id LIMIT $2",
    )
    .bind(audience.space())
    .bind(MAX_BURST + 1)
    .fetch_all(&mut **tx)
    .await?;
    let Some(first) = rows.first() else { return Ok(Next::Nothing) };
    let checkpoint = first.checkpoint.as_deref();
    let fixed_rows = checkpoint.map(|checkpoint| &checkpoint.rows).filter(|rows| !rows.is_empty());

    let read = |row: &Row| Event::deserialize(&row.event).ok();
    let mut events: Vec<Event> = read(first).into_iter().collect();
    let mut ticket = Ticket { first: first.id, rows: vec![first.id] };
    let mut last = first;
    for row in rows.iter().take(MAX_BURST as usize).skip(1) {
        let (Some(Event::Message(previous)), Some(Event::Message(message))) =
            (events.last(), read(row))
        else {
            break;
        };
        let belongs = match fixed_rows {
            Some(rows) => rows.contains(&row.id),
            None => {
                (row.transport, row.seat) == (first.transport, first.seat)
                    && continues(previous, &message, events.len())
            }
        };
        if !belongs {
            break;
        }
        events.push(Event::Message(message));
        ticket.rows.push(row.id);
        last = row;
    }

    let is_last = rows.last().is_some_and(|row| row.id == last.id);
    let may_grow =
        matches!(events.last(), Some(Event::Message(message)) if may_be_continued(message));
    if fixed_rows.is_none() && is_last && may_grow && tx.now() < last.received_at + SETTLE {
        return Ok(Next::WaitUntil(last.received_at + SETTLE));
    }
    let is_open = is_last
        && checkpoint.is_none()
        && first.transport == Transport::Telegram
        && !audience.is_group();
    let time_left = first.received_at + FORWARD_FOLLOWS_WITHIN - tx.now();
    let forward_may_follow = match events.as_slice() {
        [Event::Message(message)] if is_open && may_be_comment(message) => {
            time_left.min(FORWARD_FOLLOWS_WITHIN).to_std().ok()
        }
        _ => None,
    };
    Ok(Next::Turn(Waiting {
        ticket,
        transport: first.transport,
        seat: first.seat,
        events,
        checkpoint: checkpoint.map(|checkpoint| checkpoint.state.clone()),
        failures: first.attempts,
        is_last,
        forward_may_follow,
    }))
}

fn may_be_continued(message: &Incoming) -> bool {
    message.album.is_some() || message.forwarded_from.is_some() || may_be_cut(message)
}

fn may_be_cut(message: &Incoming) -> bool {
    message.length >= MAX_MESSAGE / 2 && message.forwarded_from.is_none()
}

fn may_be_comment(message: &Incoming) -> bool {
    message.media.is_none() && message.forwarded_from.is_none() && !message.text.starts_with('/')
}

fn continues(previous: &Incoming, message: &Incoming, messages_so_far: usize) -> bool {
    let is_comment = messages_so_far == 1
        && may_be_comment(previous)
        && message.sent_at - previous.sent_at <= SETTLE;
    let same_album = previous.album.is_some() && previous.album == message.album;
    let next_forward =
        message.forwarded_from.is_some() && (previous.forwarded_from.is_some() || is_comment);
    let next_piece = may_be_cut(previous)
        && previous.length + message.length > MAX_MESSAGE
        && message.media.is_none()
        && !message.text.starts_with('/');
    same_album
        || (message.sent_at - previous.sent_at <= WIDEST_GAP_IN_BURST
            && (next_forward || next_piece))
}

impl Ticket {
    pub async fn save_checkpoint(&self, tx: &mut Tx, state: Value) -> Result<()> {
        self.store(tx, Checkpoint { rows: self.rows.clone(), state }).await
    }

    /// Has the turn start again from `state`, with all of its burst that has come by then.
    pub async fn reopen(&self, tx: &mut Tx, state: Value) -> Result<()> {
        self.store(tx, Checkpoint { rows: Vec::new(), state }).await
    }

    async fn store(&self, tx: &mut Tx, checkpoint: Checkpoint) -> Result<()> {
        sqlx::query("UPDATE inbox SET checkpoint = $2 WHERE id = $1")
            .bind(self.first)
            .bind(Json(checkpoint))
            .execute(&mut **tx)
            .await?;
        Ok(())
    }

    /// Whether this turn's only message has proved to be the comment on a forward that came after it.
    pub async fn is_followed_by_forward(&self, tx: &mut Tx, audience: &Audience) -> Result<bool> {
        let rows: Vec<Value> = sqlx::query_scalar(
            "SELECT event FROM inbox WHERE space_id = $1 AND event IS NOT NULL AND transport = 'telegram' AND id >= $2
             ORDER BY id LIMIT 2",
        )
        .bind(audience.space())
        .bind(self.first)
        .fetch_all(&mut **tx)
        .await?;
        let events: Vec<_> = rows.iter().filter_map(|row| Event::deserialize(row).ok()).collect();
        Ok(self.rows.len() == 1
            && matches!(events.as_slice(), [Event::Message(own), Event::Message(next)]
                if may_be_comment(own) && next.forwarded_from.is_some() && continues(own, next, 1)))
    }

    /// Has each turn that now waits behind this one start from `state`.
    pub async fn warn_those_behind(
        &self,
        tx: &mut Tx,
        audience: &Audience,
        state: Value,
    ) -> Result<()> {
        sqlx::query(
            "UPDATE inbox SET checkpoint = $3 WHERE space_id = $1 AND event IS NOT NULL AND id <> ALL ($2)",
        )
        .bind(audience.space())
        .bind(&self.rows)
        .bind(Json(Checkpoint { rows: Vec::new(), state }))
        .execute(&mut **tx)
        .await?;
        Ok(())
    }

    pub async fn count_failure(&self, tx: &mut Tx) -> Result<()> {
        sqlx::query("UPDATE inbox SET attempts = attempts + 1 WHERE id = $1")
            .bind(self.first)
            .execute(&mut **tx)
            .await?;
        Ok(())
    }

    /// Ends the turn and drops its text.
    pub async fn close(&self, tx: &mut Tx) -> Result<()> {
        sqlx::query("UPDATE inbox SET event = NULL, checkpoint = NULL WHERE id = ANY ($1)")
            .bind(&self.rows)
            .execute(&mut **tx)
            .await?;
        Ok(())
    }
}

/// Frees a turn that was cut short, so that the next start needn't wait out its lease.
pub async fn hand_back(tx: &mut Tx, space: SpaceId) -> Result<()> {
    sqlx::query(
        "UPDATE jobs SET lease = NULL, rerun_at = NULL, next_run_at = $3 WHERE kind = $1 AND key = $2 AND lease IS NOT NULL",
    )
    .bind(TakeTurns::KIND)
    .bind(TakeTurns(space).key())
    .bind(tx.now())
    .execute(&mut **tx)
    .await?;
    Ok(())
}

pub async fn delete_expired(tx: &mut Tx) -> Result<()> {
    sqlx::query("DELETE FROM inbox WHERE event IS NULL AND received_at < $1")
        .bind(tx.now() - KEEP_IDS)
        .execute(&mut **tx)
        .await?;
    Ok(())
}
