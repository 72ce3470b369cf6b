//! What the bot has to say, kept until it has been said.

mod history;
mod news;

use chrono::{DateTime, TimeDelta, Utc};
use db::{Result, Tx, queue::Job};
use people::{Audience, SpaceId, invitations::InvitationId, tokens::TokenId};
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

pub use self::{
    history::{
        Shown, attempts, has_shown, last_shown, last_topics, shown, topics_answering, topics_of,
    },
    news::{News, hold_news, withdraw_news, withdraw_news_by},
};
use crate::{Formatted, Media, Picture, Transport};

/// Telegram's 4,096, less room for an invitation's link or a token.
const MAX_TEXT_CHARS: usize = 4000;
const MAX_CAPTION_CHARS: usize = 1024;
const MAX_ATTEMPTS_KEPT: i32 = 20;
const KEEP_RECORDS: TimeDelta = TimeDelta::days(30);
const REVEALS: &str = "reveals:";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Button {
    pub label: Clean,
    /// At most 64 bytes.
    pub data: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Outgoing {
    pub text: Formatted,
    /// Row by row.
    pub buttons: Vec<Vec<Button>>,
    pub silent: bool,
    /// Goes ahead of whatever else waits.
    pub urgent: bool,
    pub media: Option<Media>,
    pub attachment: Option<Attachment>,
    /// The text is its caption.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<Picture>,
    pub reply_to: Option<i32>,
    /// The bot's own message that this one takes the place of. Telegram can't take a picture out
    /// of a message, so a text that replaces one is sent as a new message.
    pub replaces: Option<i32>,
    /// Likewise, the last message that was about this, if one has been delivered by then.
    pub rewrites: Option<String>,
    /// The bot's own message whose question this one settles, and which first loses its buttons.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settles: Option<i32>,
    /// The topic of a forum.
    pub thread: Option<i32>,
    /// Its link is added at the moment of sending, so that the code is never stored.
    pub invitation: Option<InvitationId>,
    /// The address of the reader's own feed, which the text can't hold, since it would be masked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret_link: Option<String>,
    /// What the message concerns, to be found again by [`topics_of`] and [`attempts`].
    pub about: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub news: Option<News>,
}

impl Outgoing {
    /// Has the token's secret added at the moment of sending, so that it is never stored.
    pub fn reveal(&mut self, token: TokenId) {
        self.about.push(format!("{REVEALS}{token}"));
    }

    pub(crate) fn revealed(&self) -> Option<TokenId> {
        self.about.iter().find_map(|topic| topic.strip_prefix(REVEALS)?.parse().ok()).map(TokenId)
    }
}

/// A text file of our own making, from what is already clean.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attachment {
    pub name: String,
    pub content: String,
}

pub struct Envelope {
    pub transport: Transport,
    pub not_before: DateTime<Utc>,
    /// The user's message that this one answers.
    pub answers: Option<i32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attempt {
    pub at: DateTime<Utc>,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Delivered,
    FloodLimit,
    Blocked,
    /// No answer, so it may or may not have arrived, and is sent again.
    NoAnswer,
    /// For good.
    Refused(Clean),
}

/// Sends a chat's waiting messages to Telegram, in order.
#[derive(Serialize, Deserialize)]
pub struct Send(pub(crate) SpaceId);

impl Job for Send {
    const KIND: &'static str = "send";
    const MAX_ATTEMPTS: Option<i32> = None;
    const MAX_BACKOFF: TimeDelta = TimeDelta::seconds(30);
    const IS_AWAITED: bool = true;

    fn key(&self) -> String {
        self.0.to_string()
    }
}

/// Prints a chat's waiting messages in its terminal.
#[derive(Serialize, Deserialize)]
pub(crate) struct Print(pub(crate) SpaceId);

impl Job for Print {
    const KIND: &'static str = "print";

    fn key(&self) -> String {
        self.0.to_string()
    }
}

pub async fn queue(
    tx: &mut Tx,
    to: &Audience,
    envelope: &Envelope,
    message: &Outgoing,
) -> Result<()> {
    for part in parts(message) {
        let buttons: Vec<_> =
            part.buttons.iter().flatten().map(|button| button.data.as_str()).collect();
        sqlx::query(
            "INSERT INTO outbox (space_id, transport, part, urgent, not_before, about, buttons, answers, queued_at, addressee)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
        )
        .bind(to.space())
        .bind(envelope.transport)
        .bind(Json(&part))
        .bind(message.urgent)
        .bind(envelope.not_before)
        .bind(&message.about)
        .bind(buttons)
        .bind(envelope.answers)
        .bind(tx.now())
        .bind(to.speaker_id().filter(|_| to.is_group()))
        .execute(&mut **tx)
        .await?;
    }
    match envelope.transport {
        Transport::Terminal => tx.enqueue_at(&Print(to.space()), envelope.not_before).await,
        Transport::Telegram if message.urgent => tx.enqueue_first(&Send(to.space())).await,
        Transport::Telegram => tx.enqueue_at(&Send(to.space()), envelope.not_before).await,
    }
}

/// The first part carries the file and the reference to another message; the last, the buttons and the link.
fn parts(message: &Outgoing) -> Vec<Outgoing> {
    let has_caption = message.media.is_some() || message.picture.is_some();
    let mut texts =
        message.text.split(if has_caption { MAX_CAPTION_CHARS } else { MAX_TEXT_CHARS });
    // A picture needs no caption, and can't share a message with another file.
    let has_other_file = message.media.is_some() || message.attachment.is_some();
    let is_picture_apart = message.picture.is_some() && (texts.is_empty() || has_other_file);
    if is_picture_apart {
        texts.insert(0, Formatted::default());
    }
    let mut parts: Vec<_> = texts
        .into_iter()
        .map(|text| Outgoing {
            text,
            silent: message.silent,
            thread: message.thread,
            news: message.news.clone(),
            ..Outgoing::default()
        })
        .collect();
    if let Some(first) = parts.first_mut() {
        (first.picture, first.reply_to, first.replaces) =
            (message.picture.clone(), message.reply_to, message.replaces);
        first.rewrites.clone_from(&message.rewrites);
        first.settles = message.settles;
    }
    if let Some(part) = parts.get_mut(usize::from(is_picture_apart)) {
        (part.media, part.attachment) = (message.media.clone(), message.attachment.clone());
    }
    if let Some(last) = parts.last_mut() {
        (last.buttons, last.invitation) = (message.buttons.clone(), message.invitation);
        last.secret_link.clone_from(&message.secret_link);
        message.revealed().into_iter().for_each(|token| last.reveal(token));
    }
    parts
}

/// Whether an urgent message is waiting for Telegram to answer again.
pub async fn is_stuck(tx: &mut Tx, audience: &Audience) -> Result<bool> {
    sqlx::query_scalar(
        r#"SELECT EXISTS (SELECT FROM outbox
                          WHERE space_id = $1 AND part IS NOT NULL AND urgent AND attempts @> '[{"outcome": "no_answer"}]')"#,
    )
    .bind(audience.space())
    .fetch_one(&mut **tx)
    .await
}

/// A supergroup numbers its messages afresh, so the old ids would point at the wrong ones.
pub(crate) async fn forget_message_ids(tx: &mut Tx, group: &Audience) -> Result<()> {
    sqlx::query("UPDATE outbox SET message_id = NULL, answers = NULL, part = part - 'replaces' - 'reply_to' WHERE space_id = $1")
        .bind(group.space())
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// Whether anything that is due has yet to go out.
pub async fn has_due(tx: &mut Tx, audience: &Audience) -> Result<bool> {
    sqlx::query_scalar("SELECT EXISTS (SELECT FROM outbox WHERE space_id = $1 AND part IS NOT NULL AND not_before <= $2)")
        .bind(audience.space())
        .bind(tx.now())
        .fetch_one(&mut **tx)
        .await
}

/// Takes back the unsent files and pictures, and the messages that have all these stems, due reminders aside.
pub async fn withdraw_mentioning(tx: &mut Tx, audience: &Audience, stems: &[String]) -> Result<()> {
    sqlx::query("DELETE FROM outbox WHERE space_id = $1 AND part IS NOT NULL AND NOT urgent
           AND (mentions(part #>> '{text,text}', $2) OR jsonb_typeof(part -> 'attachment') = 'object' OR part ? 'picture')")
        .bind(audience.space())
        .bind(stems)
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// What is still unsent by then goes too: it was for someone who has blocked the bot for a month.
pub async fn delete_expired(tx: &mut Tx) -> Result<()> {
    sqlx::query(
        "DELETE FROM outbox USING chats
         WHERE queued_at < $1 AND chats.space_id = outbox.space_id AND (part IS NULL OR blocked OR transport = 'terminal')",
    )
    .bind(tx.now() - KEEP_RECORDS)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

#[derive(sqlx::FromRow)]
pub(crate) struct Queued {
    pub(crate) id: i64,
    #[sqlx(json)]
    pub(crate) part: Outgoing,
    pub(crate) not_before: DateTime<Utc>,
    replaces_picture: bool,
    /// The other rows whose text `part` holds.
    #[sqlx(skip)]
    pub(crate) joined: Vec<i64>,
}

/// The part to send next: the first that is due, or else the one that will be due first.
pub(crate) async fn next(
    tx: &mut Tx,
    space: SpaceId,
    transport: Transport,
) -> Result<Option<Queued>> {
    // After the clock is set back, nothing waits that was not meant to, or by a clock that was days ahead.
    let mut next: Option<Queued> = sqlx::query_as(
        r#"SELECT id, part, CASE WHEN not_before = queued_at OR queued_at > $3::timestamptz + interval '1 day' THEN $3
                               ELSE greatest(not_before, $3) END AS not_before,
                EXISTS (SELECT FROM outbox AS shown
                        WHERE shown.space_id = $1 AND shown.message_id = (outbox.part ->> 'replaces')::integer
                          AND shown.transport = $2 AND shown.attempts @> '[{"picture": true}]') AS replaces_picture
         FROM outbox WHERE space_id = $1 AND transport = $2 AND part IS NOT NULL
         ORDER BY 3, urgent DESC, id LIMIT 1"#,
    )
    .bind(space)
    .bind(transport)
    .bind(tx.now())
    .fetch_optional(&mut **tx)
    .await?;
    if let Some(Queued { part, .. }) = &mut next
        && let (Some(topic), None) = (&part.rewrites, part.replaces)
    {
        part.replaces = history::last_about(tx, space, transport, topic).await?;
    }
    // An edit would make the text the caption of a picture that it has nothing to do with.
    if let Some(Queued { part, replaces_picture: true, .. }) = &mut next
        && part.picture.is_none()
    {
        part.replaces = None;
    }
    if let Some(first) = &mut next {
        news::join(tx, space, first).await?;
    }
    Ok(next)
}

/// Notes that the part was delivered, with those that were `joined` to it. The part itself comes
/// last: if this fails halfway, it is done again.
pub(crate) async fn record_delivery(
    tx: &mut Tx,
    id: i64,
    joined: &[i64],
    message_id: i32,
) -> Result<()> {
    for id in joined.iter().chain([&id]) {
        record(tx, *id, Outcome::Delivered, Some(message_id)).await?;
    }
    Ok(())
}

/// Notes an attempt, and drops the text and files if there is to be no other.
/// The note says whether it was of a picture, for [`next`] to read once the part is gone.
pub(crate) async fn record(
    tx: &mut Tx,
    id: i64,
    outcome: Outcome,
    message_id: Option<i32>,
) -> Result<()> {
    let is_final = matches!(outcome, Outcome::Delivered | Outcome::Refused(_));
    // With `part IS NOT NULL`, Postgres may read the whole index of waiting parts, thinking it empty.
    sqlx::query(
        "UPDATE outbox SET part = CASE WHEN NOT $2 THEN part END, message_id = $3,
             attempts = (attempts - $5) || CASE WHEN part ? 'picture' THEN jsonb_set($4, '{0,picture}', 'true') ELSE $4 END
         WHERE id = $1 AND num_nonnulls(part) = 1",
    )
    .bind(id)
    .bind(is_final)
    .bind(message_id)
    .bind(Json([Attempt { at: tx.now(), outcome }]))
    .bind(MAX_ATTEMPTS_KEPT - 1)
    .execute(&mut **tx)
    .await?;
    Ok(())
}
