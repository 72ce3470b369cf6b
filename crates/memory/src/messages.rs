//! The log of a chat. Nothing is written to it or read from it while the chat's memory is off.

mod batch;

pub use batch::{BatchMessage, ExternalId, import_batch, log_batch};
use chrono::{DateTime, TimeDelta, Utc};
use db::{Result, Tx};
use people::{Audience, SpaceId};
use sanitize::Clean;
use when::Zone;

use crate::{
    one_line,
    preferences::ChatSettings,
    recall::{self, Source},
};

const MAX_LINE_CHARS: usize = 1500;
const MAX_NAME_CHARS: usize = 64;
const CLEANUP_BATCH: u32 = 2000;

db::id!(MessageId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum Role {
    User,
    Assistant,
}

impl Role {
    fn name(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Assistant => "assistant",
        }
    }
}

pub struct NewMessage<'a> {
    pub role: Role,
    pub text: &'a Clean,
    pub forwarded: bool,
    pub tg_message_id: Option<i32>,
    pub sent_at: DateTime<Utc>,
    /// False for the bot's echoes of memory. A command is never searchable.
    pub searchable: bool,
    /// `None` in a private chat.
    pub speaker: Option<&'a Clean>,
}

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Message {
    pub id: MessageId,
    pub role: Role,
    pub speaker: Option<Clean>,
    /// In a group, the person who said it. Search leaves it out.
    pub(crate) speaker_id: Option<SpaceId>,
    pub text: Clean,
    pub forwarded: bool,
    pub created_at: DateTime<Utc>,
    /// The id that it came with in a batch.
    pub external_id: Option<Clean>,
}

impl Message {
    /// As the model sees it.
    pub fn line(&self, zone: Zone) -> String {
        let role = match (self.role, self.forwarded) {
            (Role::Assistant, _) => "assistant",
            (Role::User, false) => "user",
            (Role::User, true) => "user (forwarded)",
        };
        let speaker = match &self.speaker {
            Some(name) => format!("{role} {}", one_line(name, MAX_NAME_CHARS)),
            None => role.to_owned(),
        };
        let time = zone.local(self.created_at).format("%Y-%m-%d %H:%M");
        format!("[{time}] {speaker}: {}", one_line(&self.text, MAX_LINE_CHARS))
    }
}

/// Also indexes the message and puts the chat in line for its next summary. `None` means that memory is off.
pub async fn log(
    tx: &mut Tx,
    audience: &Audience,
    prefs: &ChatSettings,
    message: NewMessage<'_>,
) -> Result<Option<MessageId>> {
    if !prefs.chat_memory {
        return Ok(None);
    }
    let searchable =
        message.searchable && !(message.role == Role::User && is_command(message.text));
    let id = sqlx::query_scalar(
        "WITH in_line AS (
             INSERT INTO chat_summaries (space_id, waiting_since) VALUES ($1, $7)
             ON CONFLICT (space_id) DO UPDATE SET waiting_since = $7 WHERE chat_summaries.waiting_since IS NULL)
         INSERT INTO chat_messages (space_id, role, text, forwarded, tg_message_id, created_at, speaker, searchable, speaker_id)
         VALUES ($1, $2, $3, $4, $5, $6, $8, $9, $10) RETURNING id",
    )
    .bind(audience.history())
    .bind(message.role)
    .bind(message.text)
    .bind(message.forwarded)
    .bind(message.tg_message_id)
    .bind(message.sent_at)
    .bind(tx.now())
    .bind(message.speaker)
    .bind(searchable)
    .bind(audience.speaker_id().filter(|_| audience.is_group() && message.role == Role::User))
    .fetch_one(&mut **tx)
    .await?;
    if searchable {
        recall::index(tx, audience, Source::Message(id), message.text, message.sent_at).await?;
    }
    Ok(Some(id))
}

fn is_command(text: &str) -> bool {
    text.trim_start().starts_with('/')
}

/// The message that came with this id from Telegram.
pub async fn sent_as(
    tx: &mut Tx,
    audience: &Audience,
    tg_message_id: i32,
) -> Result<Option<Message>> {
    sqlx::query_as(concat!(
        "SELECT ",
        message_columns!(),
        " FROM chat_messages WHERE space_id = $1 AND tg_message_id = $2"
    ))
    .bind(audience.history())
    .bind(tg_message_id)
    .fetch_optional(&mut **tx)
    .await
}

/// Puts the edited text of a user's message in place of the old.
pub async fn amend(
    tx: &mut Tx,
    audience: &Audience,
    prefs: &ChatSettings,
    tg_message_id: i32,
    text: &Clean,
) -> Result<()> {
    let amended: Vec<(MessageId, bool, DateTime<Utc>)> = sqlx::query_as(
        "UPDATE chat_messages SET text = $3, searchable = searchable AND NOT $5
         WHERE space_id = $1 AND tg_message_id = $2 AND $4 RETURNING id, searchable, created_at",
    )
    .bind(audience.history())
    .bind(tg_message_id)
    .bind(text)
    .bind(prefs.chat_memory)
    .bind(is_command(text))
    .fetch_all(&mut **tx)
    .await?;
    for (id, _, at) in amended.into_iter().filter(|(_, searchable, _)| *searchable) {
        recall::index(tx, audience, Source::Message(id), text, at).await?;
    }
    Ok(())
}

/// Has the TTL spare a message, and what was read from its file. `None` means that it is not in the log.
pub async fn keep(
    tx: &mut Tx,
    audience: &Audience,
    tg_message_id: i32,
) -> Result<Option<MessageId>> {
    sqlx::query_scalar(
        "WITH read AS (UPDATE chat_messages SET kept = true WHERE space_id = $1 AND tg_message_id IS NULL
                           AND id = ANY (ARRAY(SELECT message_id FROM documents WHERE space_id = $1 AND $2 = ANY (tg_message_ids))))
         UPDATE chat_messages SET kept = true WHERE space_id = $1 AND tg_message_id = $2 RETURNING id",
    )
    .bind(audience.history())
    .bind(tg_message_id)
    .fetch_optional(&mut **tx)
    .await
}

/// For a group that has become a supergroup, where Telegram numbers messages afresh. Reaches its circles too.
pub async fn forget_telegram_ids(tx: &mut Tx, audience: &Audience) -> Result<()> {
    sqlx::query(
        "UPDATE chat_messages SET tg_message_id = NULL WHERE tg_message_id IS NOT NULL
           AND space_id = ANY (ARRAY(SELECT space_id FROM chats WHERE home_id = $1) || $1)",
    )
    .bind(audience.space())
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// Takes a message out of the log again.
pub async fn unlog(tx: &mut Tx, audience: &Audience, id: MessageId) -> Result<()> {
    sqlx::query("DELETE FROM chat_messages WHERE space_id = $1 AND id = $2")
        .bind(audience.history())
        .bind(id)
        .execute(&mut **tx)
        .await?;
    Ok(())
}

pub async fn count(tx: &mut Tx, audience: &Audience) -> Result<i64> {
    sqlx::query_scalar("SELECT count(*) FROM chat_messages WHERE space_id = $1")
        .bind(audience.history())
        .fetch_one(&mut **tx)
        .await
}

/// How far back the log goes, kept messages aside.
pub async fn oldest(tx: &mut Tx, audience: &Audience) -> Result<Option<DateTime<Utc>>> {
    sqlx::query_scalar("SELECT min(created_at) FROM chat_messages WHERE space_id = $1 AND NOT kept")
        .bind(audience.history())
        .fetch_one(&mut **tx)
        .await
}

pub(crate) struct Recent {
    /// Oldest first.
    pub(crate) messages: Vec<Message>,
    /// Whether, all through the log, a higher id is a later message. A batch may bring old ones.
    pub(crate) ids_tell_time: bool,
}

/// The last `count` messages, less `before` and those logged after it.
pub(crate) async fn recent(
    tx: &mut Tx,
    audience: &Audience,
    count: usize,
    before: Option<MessageId>,
) -> Result<Recent> {
    #[derive(sqlx::FromRow)]
    struct Row {
        #[sqlx(flatten)]
        message: Message,
        batched: bool,
    }
    let rows: Vec<Row> = sqlx::query_as(concat!(
        "(SELECT ", message_columns!(), ", batched FROM chat_messages WHERE space_id = $1 AND id < $2 AND NOT batched ORDER BY id DESC LIMIT $3)
         UNION ALL
         (SELECT ", message_columns!(), ", batched FROM chat_messages WHERE space_id = $1 AND batched ORDER BY created_at DESC, id DESC LIMIT $3)
         ORDER BY id"
    ))
    .bind(audience.history())
    .bind(before.unwrap_or(MessageId(i64::MAX)))
    .bind(i64::try_from(count).unwrap_or(i64::MAX))
    .fetch_all(&mut **tx)
    .await?;
    let ids_tell_time = rows.iter().all(|row| !row.batched);
    // Telegram's times are whole seconds, so what came live keeps the order in which it came.
    let mut latest = DateTime::<Utc>::MIN_UTC;
    let timed = rows.into_iter().map(|Row { message, batched }| {
        latest = if batched { latest } else { latest.max(message.created_at) };
        (if batched { message.created_at } else { latest }, message)
    });
    let mut timed: Vec<_> = timed.collect();
    timed.sort_by_key(|(time, _)| *time);
    let older = timed.len().saturating_sub(count);
    let messages = timed.into_iter().skip(older).map(|(_, message)| message).collect();
    Ok(Recent { messages, ids_tell_time })
}

/// The first `count` messages newer than `after`, oldest first, less the imported.
pub(crate) async fn since(
    tx: &mut Tx,
    audience: &Audience,
    after: MessageId,
    count: u32,
) -> Result<Vec<Message>> {
    sqlx::query_as(concat!(
        "SELECT ",
        message_columns!(),
        " FROM chat_messages WHERE space_id = $1 AND id > $2 AND NOT imported ORDER BY id LIMIT $3"
    ))
    .bind(audience.history())
    .bind(after)
    .bind(i64::from(count))
    .fetch_all(&mut **tx)
    .await
}

/// Deletes one batch of unkept messages older than `ttl`, and tells whether more may be left.
pub async fn delete_expired(tx: &mut Tx, ttl: TimeDelta) -> Result<bool> {
    let deleted: i64 = sqlx::query_scalar(
        "WITH expired AS (
             DELETE FROM chat_messages
             WHERE ctid = ANY (ARRAY(SELECT ctid FROM chat_messages WHERE created_at < $1 AND NOT kept LIMIT $2))
             RETURNING space_id, id_hash),
         ids AS (DELETE FROM known_messages WHERE (space_id, id_hash) IN (TABLE expired))
         SELECT count(*) FROM expired",
    )
    .bind(tx.now() - ttl)
    .bind(i64::from(CLEANUP_BATCH))
    .fetch_one(&mut **tx)
    .await?;
    Ok(deleted == i64::from(CLEANUP_BATCH))
}
