//! What people sent, kept until its turn is over.

use chrono::{DateTime, TimeDelta, Utc};
use db::{Result, Tx, queue::Job};
use people::{Audience, SpaceId};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sqlx::types::Json;

use crate::{Event, Incoming, Transport};

/// How long a burst must be quiet before it counts as whole.
const SETTLE: TimeDelta = TimeDelta::seconds(1);
const WIDEST_GAP_IN_BURST: TimeDelta = TimeDelta::seconds(3);
/// Telegram forwards up to 100 messages at once, after an optional comment.
const LARGEST_BURST: i64 = 101;
/// Longer than Telegram repeats an update, and shorter than the week after which it may reuse an id.
const KEEP_IDS: TimeDelta = TimeDelta::days(3);

/// Answers what waits in a chat's inbox. Its lease is what keeps the chat to one turn at a time.
#[derive(Serialize, Deserialize)]
pub struct TakeTurns(pub SpaceId);

impl Job for TakeTurns {
    const KIND: &'static str = "turn";
    const MAX_ATTEMPTS: Option<i32> = None;
    const MAX_BACKOFF: TimeDelta = TimeDelta::seconds(10);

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

/// The input of one turn.
pub struct Waiting {
    pub ticket: Ticket,
    pub transport: Transport,
    /// Several only for a burst of messages; none if what was stored can't be read.
    pub events: Vec<Event>,
    /// Where an interrupted turn had got to.
    pub checkpoint: Option<Value>,
    pub failures: i32,
    /// Whether anything waits behind this turn.
    pub is_last: bool,
}

/// The inbox rows of one turn.
#[derive(Clone)]
pub struct Ticket {
    first: i64,
    rows: Vec<i64>,
}

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    rows: Vec<i64>,
    state: Value,
}

#[derive(sqlx::FromRow)]
struct Row {
    id: i64,
    transport: Transport,
    event: Value,
    checkpoint: Option<Json<Checkpoint>>,
    attempts: i32,
    received_at: DateTime<Utc>,
}

/// Stores the event, unless this Telegram `update` (the bot's id and the update's) was stored before.
pub(crate) async fn accept(
    tx: &mut Tx,
    from: &Audience,
    update: Option<(i64, i64)>,
    event: &Event,
) -> Result<()> {
    let stored = sqlx::query(
        "INSERT INTO inbox (space_id, transport, bot_id, update_id, event, received_at) VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT DO NOTHING",
    )
    .bind(from.space())
    .bind(if update.is_some() { Transport::Telegram } else { Transport::Terminal })
    .bind(update.map(|(bot, _)| bot))
    .bind(update.map(|(_, id)| id))
    .bind(Json(event))
    .bind(tx.now())
    .execute(&mut **tx)
    .await?;
    if stored.rows_affected() > 0 {
        tx.enqueue(&TakeTurns(from.space())).await?;
    }
    Ok(())
}

pub async fn next(tx: &mut Tx, audience: &Audience) -> Result<Next> {
    let rows: Vec<Row> = sqlx::query_as(
        "SELECT id, transport, event, checkpoint, attempts, received_at FROM inbox
         WHERE space_id = $1 AND event IS NOT NULL ORDER BY id LIMIT $2",
    )
    .bind(audience.space())
    .bind(LARGEST_BURST + 1)
    .fetch_all(&mut **tx)
    .await?;
    let Some(first) = rows.first() else { return Ok(Next::Nothing) };
    let checkpoint = first.checkpoint.as_deref();

    let read = |row: &Row| Event::deserialize(&row.event).ok();
    let mut events: Vec<Event> = read(first).into_iter().collect();
    let mut ticket = Ticket { first: first.id, rows: vec![first.id] };
    let mut last = first;
    for row in rows.iter().take(LARGEST_BURST as usize).skip(1) {
        let (Some(Event::Message(previous)), Some(Event::Message(message))) =
            (events.last(), read(row))
        else {
            break;
        };
        let belongs = match checkpoint {
            Some(checkpoint) => checkpoint.rows.contains(&row.id),
            None => row.transport == first.transport && continues(previous, &message, events.len()),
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
    if checkpoint.is_none() && is_last && may_grow && tx.now() < last.received_at + SETTLE {
        return Ok(Next::WaitUntil(last.received_at + SETTLE));
    }
    Ok(Next::Turn(Waiting {
        ticket,
        transport: first.transport,
        events,
        checkpoint: checkpoint.map(|checkpoint| checkpoint.state.clone()),
        failures: first.attempts,
        is_last,
    }))
}

fn may_be_continued(message: &Incoming) -> bool {
    message.album.is_some() || message.forwarded_from.is_some() || message.may_be_cut
}

fn continues(previous: &Incoming, message: &Incoming, messages_so_far: usize) -> bool {
    let is_comment = messages_so_far == 1
        && previous.media.is_none()
        && !previous.text.starts_with('/')
        && message.sent_at - previous.sent_at <= SETTLE;
    let same_album = previous.album.is_some() && previous.album == message.album;
    let next_forward =
        message.forwarded_from.is_some() && (previous.forwarded_from.is_some() || is_comment);
    let next_piece =
        previous.may_be_cut && message.media.is_none() && !message.text.starts_with('/');
    same_album
        || (message.sent_at - previous.sent_at <= WIDEST_GAP_IN_BURST
            && (next_forward || next_piece))
}

impl Ticket {
    pub async fn save_checkpoint(&self, tx: &mut Tx, state: Value) -> Result<()> {
        sqlx::query("UPDATE inbox SET checkpoint = $2 WHERE id = $1")
            .bind(self.first)
            .bind(Json(Checkpoint { rows: self.rows.clone(), state }))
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

pub async fn delete_expired(tx: &mut Tx) -> Result<()> {
    sqlx::query("DELETE FROM inbox WHERE event IS NULL AND received_at < $1")
        .bind(tx.now() - KEEP_IDS)
        .execute(&mut **tx)
        .await?;
    Ok(())
}
