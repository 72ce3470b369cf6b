//! A person's Telegram history, stored a batch at a time so that their chat goes on meanwhile.

use std::{collections::BTreeSet, io::Read};

use chrono::{DateTime, Utc};
use config::Settings;
use db::Db;
use memory::{
    messages::{self, BatchMessage, ExternalId, Role},
    preferences::ChatSettings,
};
use people::{Audience, ChatId};
use sanitize::Clean;
use tokio::sync::mpsc;
use when::Zone;

use super::{
    OldMessages, Whose,
    telegram_file::{Chat, Reading, Unreadable},
    telegram_message::Message,
};
use crate::{Error, tables::FORMAT};

const MAX_IN_BATCH: usize = 1000;
const MAX_BYTES_IN_BATCH: usize = 1 << 20;

pub(super) enum Found {
    Chats(Layout),
    OurExport,
    Nothing,
}

/// What must be known before the first message, and may stand after it in the file.
pub(super) struct Layout {
    chats: Vec<Chat>,
    account: Option<i64>,
    /// Who exported the first chat, if that is a chat of two.
    near_side: Option<i64>,
}

/// How many messages a chat has, and how many of them are from before the expiry.
#[derive(Clone, Copy, Default)]
pub(super) struct Count {
    pub(super) messages: u64,
    pub(super) expired: u64,
}

impl Count {
    pub(super) fn add(&mut self, sent_at: DateTime<Utc>, expiry: Option<DateTime<Utc>>) {
        self.messages += 1;
        self.expired += u64::from(Some(sent_at) < expiry);
    }
}

impl Layout {
    pub(super) fn whose(&self) -> Whose {
        match (self.account, self.near_side) {
            (Some(account), _) => Whose::Named(ChatId(account)),
            (None, Some(sender)) => Whose::Named(ChatId(sender)),
            (None, None) => Whose::Unknown,
        }
    }
}

pub(super) fn survey(
    file: impl Read,
    expiry: Option<DateTime<Utc>>,
) -> Result<(Found, Count, Unreadable), Error> {
    let (mut counts, mut senders) = (Vec::<Count>::new(), BTreeSet::new());
    let mut count = |chat: usize, message: Message| {
        counts.resize(counts.len().max(chat + 1), Count::default());
        counts[chat].add(message.sent_at(Zone::UTC), expiry);
        senders.extend(message.from_id.filter(|_| chat == 0));
        true
    };
    let Reading { chats, format, account, unreadable, .. } = Reading::of(file, &mut count)?;
    let near_side =
        chats.first().and_then(|chat| senders.into_iter().find(|id| chat.is_near_side(*id)));
    let wanted = chats.iter().zip(counts).filter(|(chat, _)| chat.is_wanted());
    let total = wanted.fold(Count::default(), |all, (_, one)| Count {
        messages: all.messages + one.messages,
        expired: all.expired + one.expired,
    });
    let found = match format.as_deref() {
        Some(FORMAT) => Found::OurExport,
        _ if chats.is_empty() => Found::Nothing,
        _ => Found::Chats(Layout { chats, account, near_side }),
    };
    Ok((found, total, unreadable))
}

/// Returns how many messages were new.
pub(super) async fn import(
    file: impl Read + Send + 'static,
    Layout { chats, account, .. }: Layout,
    db: &Db,
    settings: &Settings,
    person: &Audience,
    old: OldMessages,
) -> Result<u64, Error> {
    let prefs = ChatSettings::of(&mut db.begin().await?, person, settings).await?;
    if !prefs.chat_memory {
        return Err(Error::MemoryIsOff);
    }
    let sides = Sides {
        person: account.unwrap_or(person.chat_id().0),
        bot: settings.telegram.as_ref().map(|bot| bot.bot_id),
        zone: prefs.zone,
    };
    let (sender, mut batches) = mpsc::channel(1);
    let reading = tokio::task::spawn_blocking(move || read_batches(file, &chats, sides, &sender));

    let mut new = 0;
    while let Some(batch) = batches.recv().await {
        let mut tx = db.begin().await?;
        let person = Audience::lock(&mut tx, person.space()).await?;
        let last_before: i64 = sqlx::query_scalar(
            "SELECT coalesce(max(id), 0) FROM chat_messages WHERE space_id = $1",
        )
        .bind(person.history())
        .fetch_one(&mut *tx)
        .await?;
        let stored = messages::import_batch(&mut tx, &person, &prefs, &batch).await?;
        if old == OldMessages::Keep {
            sqlx::query("UPDATE chat_messages SET kept = true WHERE space_id = $1 AND id > $2")
                .bind(person.history())
                .bind(last_before)
                .execute(&mut *tx)
                .await?;
        }
        tx.commit().await?;
        new += stored as u64;
    }
    reading.await.map_err(std::io::Error::other)??;
    if old == OldMessages::Keep {
        // What an earlier run left to the TTL.
        let mut tx = db.begin().await?;
        sqlx::query(
            "UPDATE chat_messages SET kept = true WHERE space_id = $1 AND batched AND NOT kept",
        )
        .bind(person.history())
        .execute(&mut *tx)
        .await?;
        tx.commit().await?;
    }
    Ok(new)
}

#[derive(Clone, Copy)]
struct Sides {
    person: i64,
    bot: Option<i64>,
    zone: Zone,
}

fn read_batches(
    file: impl Read,
    chats: &[Chat],
    sides: Sides,
    sender: &mpsc::Sender<Vec<BatchMessage>>,
) -> Result<(), Error> {
    let (mut batch, mut bytes, mut last_chat) = (Vec::new(), 0, 0);
    let mut take = |index: usize, message: Message| {
        let Some(chat) = chats.get(index).filter(|chat| chat.is_wanted()) else {
            return true;
        };
        // A batch is put in order of time, which must not shuffle two chats together.
        if !batch.is_empty()
            && (batch.len() >= MAX_IN_BATCH || bytes >= MAX_BYTES_IN_BATCH || index != last_chat)
        {
            if sender.blocking_send(std::mem::take(&mut batch)).is_err() {
                return false;
            }
            bytes = 0;
        }
        let message = converted(chat, &message, sides);
        (bytes, last_chat) = (bytes + message.text.len(), index);
        batch.push(message);
        true
    };
    Reading::of(file, &mut take)?;
    // If nobody listens any more, they have an error of their own.
    let _ = sender.blocking_send(batch);
    Ok(())
}

fn converted(chat: &Chat, message: &Message, sides: Sides) -> BatchMessage {
    let from = message.from_id;
    let is_near_side = from.is_some_and(|from| chat.is_near_side(from));
    let is_own = message.forwarded_from.is_none()
        && (from == Some(sides.person) || is_near_side || chat.kind == "saved_messages");
    let is_bots = from.is_some() && from == sides.bot;
    let speaker = message
        .forwarded_from
        .as_ref()
        .unwrap_or(&message.from)
        .as_ref()
        .filter(|_| !is_own && !is_bots);
    BatchMessage {
        role: if is_bots { Role::Assistant } else { Role::User },
        text: Clean::new(&message.text),
        speaker: speaker.map(Clean::new),
        created_at: message.sent_at(sides.zone),
        forwarded: !is_own && !is_bots,
        external_id: Some(ExternalId::new(&format!("telegram/{}/{}", chat.id, message.key()))),
    }
}
