//! Takes updates from Telegram into the inbox. An update is confirmed only after it is committed there.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use db::{Db, Tx, queue::Job};
use people::{Audience, ChatId, SpaceId, admission, invitations, presence};
use sanitize::Clean;
use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::json;

use super::{
    Error, Telegram,
    batch::Batch,
    clock::Reading,
    flood::{Entrant, Gate},
    groups::{self, Me},
    update::{Message, Update, User},
};
use crate::{Event, Hooks, inbox::Seat, outbox};

const LONG_POLL_SECONDS: u32 = 50;
const TELEGRAM_KEEPS_UPDATES: TimeDelta = TimeDelta::hours(24);
const MAX_PAUSE: Duration = Duration::from_secs(30);
/// Often enough to tell an outage of over a day, and seldom enough to leave an idle disk alone.
const NOTE_POLL_EVERY: TimeDelta = TimeDelta::minutes(10);

/// Someone came in by a link.
#[derive(Serialize, Deserialize)]
pub struct Joined {
    pub person: SpaceId,
    pub invited_by: Option<SpaceId>,
}

impl Job for Joined {
    const KIND: &'static str = "joined";

    fn key(&self) -> String {
        self.person.to_string()
    }
}

/// Messages sent in this period expired at Telegram before the bot could take them.
#[derive(Serialize, Deserialize)]
pub struct Outage {
    pub from: DateTime<Utc>,
    pub to: DateTime<Utc>,
}

impl Job for Outage {
    const KIND: &'static str = "outage";

    fn key(&self) -> String {
        self.from.timestamp().to_string()
    }
}

/// Words the answer to a stranger, from their id and language code.
type Refusal = dyn Fn(ChatId, Option<&str>) -> String + Send + Sync;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Arrival {
    Polled,
    /// By the webhook, whose silence says nothing of an outage.
    Posted,
}

enum Admission<'a> {
    Entrant(Box<Entrant>),
    Stranger(&'a User),
    /// Dealt with, or of no concern.
    Nothing,
}

pub struct Intake {
    db: Db,
    telegram: Telegram,
    hooks: Hooks,
    refusal: Box<Refusal>,
    access: config::Access,
    gate: Gate,
    noted_poll: Option<DateTime<Utc>>,
    noted_clock: Option<Reading>,
    /// The presses of the last batch, which comes again if it can't be stored.
    acknowledged: Vec<String>,
    /// Fetched when a group first needs it.
    username: String,
}

impl Intake {
    pub fn new(
        db: Db,
        telegram: Telegram,
        hooks: Hooks,
        access: config::Access,
        refusal: impl Fn(ChatId, Option<&str>) -> String + Send + Sync + 'static,
    ) -> Self {
        Self {
            gate: Gate::new(telegram.settings.flood_limits),
            db,
            telegram,
            hooks,
            access,
            refusal: Box::new(refusal),
            noted_poll: None,
            noted_clock: None,
            acknowledged: Vec::new(),
            username: String::new(),
        }
    }

    /// Polls until dropped. Nothing is lost by dropping it at any point.
    pub async fn run(mut self) {
        let mut offset = None;
        let mut pause = Duration::ZERO;
        // The first poll doesn't wait, so that an outage is noticed at once.
        let mut timeout = 0;
        loop {
            match self.poll(offset, timeout).await {
                // From this batch alone: after a quiet week Telegram's ids may start lower.
                Ok(next) => (offset, pause, timeout) = (next, Duration::ZERO, LONG_POLL_SECONDS),
                Err(error) => {
                    pause = match error.downcast_ref() {
                        Some(Error::Wait(asked)) => *asked,
                        _ => (pause * 2).clamp(Duration::from_millis(250), MAX_PAUSE),
                    };
                    self.db.note_failure(&error);
                    tracing::warn!("can't take updates, and will try again: {error}");
                    tokio::time::sleep(pause).await;
                }
            }
        }
    }

    /// Has Telegram post to `url` from now on, and tries until it agrees.
    pub async fn ask_for_posts(self, url: &url::Url) {
        while let Err(error) = self.switch_to_webhook(url).await {
            tracing::warn!(
                "can't set the webhook, and will try again; check TG_WEBHOOK_URL: {error}"
            );
            tokio::time::sleep(MAX_PAUSE).await;
        }
        tracing::info!("Telegram posts updates to {url}");
    }

    async fn switch_to_webhook(&self, url: &url::Url) -> anyhow::Result<()> {
        // Or a return to polling would count all this time as an outage.
        let mut tx = self.db.begin().await?;
        sqlx::query("DELETE FROM telegram_polls WHERE bot_id = $1")
            .bind(self.telegram.settings.bot_id)
            .execute(&mut *tx)
            .await?;
        tx.commit().await?;
        Ok(self.telegram.set_webhook(url).await?)
    }

    /// Stores the update in a webhook's request. One that could never be stored is skipped.
    pub async fn take_posted(&mut self, body: &[u8]) -> anyhow::Result<()> {
        let taken = self.take(Batch::read_posted(body).as_slice(), Arrival::Posted).await;
        taken.inspect_err(|error| _ = self.db.note_failure(error))
    }

    /// Returns the offset that confirms what was stored.
    async fn poll(&mut self, offset: Option<i64>, timeout: u32) -> anyhow::Result<Option<i64>> {
        let Batch { updates, next_offset } =
            match Batch::fetch(&self.telegram, offset, timeout).await {
                Err(Error::Conflict(cause)) if cause.contains("webhook") => {
                    tracing::info!("removing the bot's webhook, which keeps it from polling");
                    self.telegram.call::<IgnoredAny>("deleteWebhook", json!({})).await?;
                    return Ok(offset);
                }
                answer => answer?,
            };
        self.take(&updates, Arrival::Polled).await?;
        Ok(next_offset)
    }

    async fn take(&mut self, updates: &[Update], arrival: Arrival) -> anyhow::Result<()> {
        self.acknowledge_presses(updates);
        if self.username.is_empty() && updates.iter().any(|update| update.group().is_some()) {
            self.username = self.telegram.username().await?;
        }
        if let Err(error) = self.store(updates, arrival).await {
            anyhow::ensure!(is_bad_data(&error), error);
            for update in updates {
                match self.store(std::slice::from_ref(update), arrival).await {
                    Err(error) if is_bad_data(&error) => {
                        tracing::warn!("skipping an update that can't be stored")
                    }
                    stored => stored?,
                }
            }
        }
        Ok(())
    }

    fn acknowledge_presses(&mut self, updates: &[Update]) {
        let presses = updates.iter().filter_map(|update| update.callback_query.as_ref());
        let ids: Vec<_> = presses.map(|press| press.id.clone()).collect();
        for id in ids.iter().filter(|id| !self.acknowledged.contains(id)) {
            self.telegram
                .call_in_background("answerCallbackQuery", json!({"callback_query_id": id}));
        }
        self.acknowledged = ids;
    }

    async fn store(&mut self, updates: &[Update], arrival: Arrival) -> db::Result<()> {
        let now = self.db.now();
        let notes_poll = arrival == Arrival::Polled
            && self.noted_poll.is_none_or(|at| (now - at).abs() >= NOTE_POLL_EVERY);
        if updates.is_empty() && !notes_poll {
            return Ok(());
        }
        let mut tx = self.db.begin().await?;
        if notes_poll {
            self.note_poll(&mut tx).await?;
        }
        let dates = updates.iter().filter_map(|update| Some(update.message.as_ref()?.date));
        let reading = dates.max().map(|theirs| Reading { theirs, ours: now });
        let reading = reading.filter(|reading| reading.is_news_after(self.noted_clock));
        if let Some(reading) = reading {
            reading.note(&mut tx).await?;
        }
        let (mut passage, mut strangers) = (self.gate.open(now), Vec::new());
        for update in updates {
            match self.admit(&mut tx, update).await? {
                Admission::Entrant(entrant) => {
                    let id = (self.telegram.settings.bot_id, update.update_id);
                    self.gate.accept(&mut tx, &mut passage, *entrant, id).await?;
                }
                Admission::Stranger(user) => strangers.push(user),
                Admission::Nothing => {}
            }
        }
        tx.commit().await?;
        self.gate.close(passage);
        self.noted_poll = notes_poll.then_some(now).or(self.noted_poll);
        self.noted_clock = reading.or(self.noted_clock);
        strangers.into_iter().for_each(|stranger| self.refuse(stranger));
        Ok(())
    }

    async fn admit<'a>(&self, tx: &mut Tx, update: &'a Update) -> db::Result<Admission<'a>> {
        let let_in = |entrant: Option<Entrant>| {
            entrant.map(Box::new).map_or(Admission::Nothing, Admission::Entrant)
        };
        if let Some(group) = update.group() {
            let me = Me { id: self.telegram.settings.bot_id, username: &self.username };
            return groups::admit(tx, self.hooks, &me, update, group).await.map(let_in);
        }
        // Only a private chat has the id of the person who writes in it.
        let Some(user) =
            update.sender().filter(|user| update.chat().is_some_and(|chat| chat.id == user.id))
        else {
            return Ok(Admission::Nothing);
        };
        let (chat, mut event) = (ChatId(user.id), update.event());
        if let Some(code) =
            update.message.as_ref().and_then(|message| invitations::find_code(&message.text))
            && let Some(redeemed) = invitations::redeem(tx, code, chat).await?
        {
            if redeemed.is_new {
                tx.enqueue(&Joined {
                    person: redeemed.person.space(),
                    invited_by: redeemed.invited_by,
                })
                .await?;
            }
            // The link may have been pasted rather than opened.
            if let Some(Event::Message(message)) = &mut event {
                message.text = Clean::new("/start");
            }
        }
        let mut known = Audience::find(tx, chat).await?;
        // Someone whom the settings name may have had themselves erased, and now starts afresh.
        if known.is_none() && update.message.is_some() {
            let only =
                |listed: &[i64]| Vec::from_iter(listed.contains(&user.id).then_some(user.id));
            let (owner, allowed) = (only(&self.access.owners), only(&self.access.allowed));
            if !(owner.is_empty() && allowed.is_empty()) {
                admission::admit_listed(tx, &owner, &allowed).await?;
                known = Audience::find(tx, chat).await?;
            }
        }
        let Some(person) = known.filter(Audience::may_use_telegram) else {
            return Ok(update
                .message
                .as_ref()
                .map_or(Admission::Nothing, |_| Admission::Stranger(user)));
        };

        if update
            .my_chat_member
            .as_ref()
            .is_some_and(|change| change.new_chat_member.status == "kicked")
        {
            presence::set_blocked(tx, &person, true).await?;
            return Ok(Admission::Nothing);
        }
        presence::heard_from_telegram(tx, &person, &user.first_name, user.language_code.as_deref())
            .await?;
        if !person.is_reachable() {
            (self.hooks.wake)(tx, &person).await?;
            tx.enqueue(&outbox::Send(person.space())).await?;
        }
        let seat = Seat { speaker: None, thread: update.about().and_then(Message::topic) };
        Ok(let_in(event.map(|event| Entrant { chat: person, seat, event })))
    }

    /// Straight to Telegram, since the outbox would store something of theirs.
    fn refuse(&mut self, stranger: &User) {
        let chat = ChatId(stranger.id);
        if self.gate.may_answer(chat) {
            let text = (self.refusal)(chat, stranger.language_code.as_deref());
            self.telegram
                .call_in_background("sendMessage", json!({"chat_id": chat.0, "text": text}));
        }
    }

    async fn note_poll(&self, tx: &mut Tx) -> db::Result<()> {
        let previous: Option<DateTime<Utc>> = sqlx::query_scalar(
            "WITH noted AS (INSERT INTO telegram_polls (bot_id, polled_at) VALUES ($1, $2) ON CONFLICT (bot_id) DO UPDATE SET polled_at = $2)
             SELECT polled_at FROM telegram_polls WHERE bot_id = $1",
        )
        .bind(self.telegram.settings.bot_id)
        .bind(tx.now())
        .fetch_optional(&mut **tx)
        .await?;
        let to = tx.now() - TELEGRAM_KEEPS_UPDATES;
        match previous {
            Some(from) if from < to => tx.enqueue(&Outage { from, to }).await,
            _ => Ok(()),
        }
    }
}

/// SQLSTATE class 22: no retry will make Postgres take it.
fn is_bad_data(error: &sqlx::Error) -> bool {
    error
        .as_database_error()
        .and_then(|error| error.code())
        .is_some_and(|code| code.starts_with("22"))
}
