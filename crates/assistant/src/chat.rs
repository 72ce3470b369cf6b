//! One chat, locked for one transaction: what every feature works on.

use std::sync::Arc;

use chrono::{DateTime, NaiveDate, Utc};
use config::Settings;
use db::{Result, Tx};
use memory::{
    actions::{self, Action, Object, Verb},
    messages::{self, MessageId, NewMessage, Role},
    preferences::Standing,
    recall::Query,
    summaries,
};
use messenger::{
    Transport,
    inbox::Seat,
    outbox::{self, Envelope},
};
use people::{Audience, Person, SpaceId};
use sanitize::Clean;
use when::Moment;

use crate::{
    Assistant,
    reply::{Reply, Topic, Trace},
    texts::{Calendar, Texts},
};

pub(crate) struct Chat {
    pub(crate) tx: Tx,
    pub(crate) audience: Audience,
    pub(crate) standing: Standing,
    pub(crate) settings: Arc<Settings>,
    /// When the message being answered was sent: "in ten minutes" counts from then.
    pub(crate) sent_at: DateTime<Utc>,
    /// The user's message that the answer belongs to, so that editing it can find what it made.
    pub(crate) answering: Option<i32>,
    /// That message's row in the log: the source of whatever is made from it.
    pub(crate) logged: Option<MessageId>,
    pub(crate) queries: Vec<Query>,
    /// The topic of a forum in which the turn happens.
    pub(crate) thread: Option<i32>,
    /// The message whose button is being answered.
    pub(crate) pressed: Option<i32>,
}

/// What [`Chat::visit`] sets aside.
#[must_use]
pub(crate) struct Home {
    audience: Audience,
    standing: Standing,
    answering: Option<i32>,
    thread: Option<i32>,
}

impl Chat {
    pub(crate) async fn open(assistant: &Assistant, space: SpaceId) -> Result<Self> {
        Self::within(assistant.db.begin().await?, assistant, space).await
    }

    /// For a job that comes back from the model. `None` if what it read may no longer be used:
    /// something was forgotten meanwhile, or memory was switched off.
    pub(crate) async fn reopen(assistant: &Assistant, before: &Audience) -> Result<Option<Self>> {
        let chat = Self::open(assistant, before.history()).await?;
        Ok((chat.audience.epoch() == before.epoch() && chat.standing.chat_memory).then_some(chat))
    }

    pub(crate) async fn within(mut tx: Tx, assistant: &Assistant, space: SpaceId) -> Result<Self> {
        let audience = Audience::lock(&mut tx, space).await?;
        let standing = Standing::of(&mut tx, &audience, &assistant.settings).await?;
        Ok(Self {
            sent_at: tx.now(),
            tx,
            audience,
            standing,
            settings: assistant.settings.clone(),
            answering: None,
            logged: None,
            queries: Vec::new(),
            thread: None,
            pressed: None,
        })
    }

    /// The chat as the one in this seat may see it.
    pub(crate) async fn seated(mut self, seat: Seat) -> Result<Self> {
        self.audience = self.audience.spoken_by(&mut self.tx, seat.speaker).await?;
        self.thread = seat.thread;
        Ok(self)
    }

    /// Acts in a member's private chat, in their language and zone, until [`come_back`](Self::come_back).
    /// Nothing read there may go into this chat's answer, but for what this chat's person put there.
    pub(crate) async fn visit(&mut self, person: &Person) -> Result<Home> {
        let audience = Audience::lock(&mut self.tx, person.chat).await?;
        let standing = Standing::of(&mut self.tx, &audience, &self.settings).await?;
        Ok(Home {
            audience: std::mem::replace(&mut self.audience, audience),
            standing: std::mem::replace(&mut self.standing, standing),
            answering: self.answering.take(),
            thread: self.thread.take(),
        })
    }

    pub(crate) fn come_back(&mut self, home: Home) {
        Home {
            audience: self.audience,
            standing: self.standing,
            answering: self.answering,
            thread: self.thread,
        } = home;
    }

    /// After a change of a private chat's person or family.
    pub(crate) async fn reload(&mut self) -> Result<()> {
        self.audience = Audience::lock(&mut self.tx, self.audience.history()).await?;
        self.reload_standing().await
    }

    /// After a change of preferences, so that the rest of the turn obeys it.
    pub(crate) async fn reload_standing(&mut self) -> Result<()> {
        self.standing = Standing::of(&mut self.tx, &self.audience, &self.settings).await?;
        Ok(())
    }

    pub(crate) fn now(&self) -> DateTime<Utc> {
        self.tx.now()
    }

    pub(crate) fn today(&self) -> NaiveDate {
        self.standing.zone.local(self.now()).date()
    }

    pub(crate) fn moment(&self) -> Moment {
        Moment { now: self.sent_at, zone: self.standing.zone }
    }

    pub(crate) fn texts(&self) -> Texts {
        Texts(self.standing.language)
    }

    pub(crate) fn calendar_in(&self, zone: when::Zone) -> Calendar {
        Calendar { zone, today: zone.local(self.now()).date(), ..self.calendar() }
    }

    pub(crate) fn calendar(&self) -> Calendar {
        Calendar { texts: self.texts(), zone: self.standing.zone, today: self.today() }
    }

    /// A line for confirmations, until the person has chosen a zone.
    pub(crate) fn assumed_zone(&self) -> Option<String> {
        (!self.standing.zone_is_chosen).then(|| self.texts().zone_assumed(self.standing.zone))
    }

    /// `instant`, or the end of the quiet hours that it falls in.
    pub(crate) fn outside_quiet_hours(&self, instant: DateTime<Utc>) -> DateTime<Utc> {
        self.standing
            .quiet_hours
            .and_then(|quiet| quiet.end_if_inside(instant, self.standing.zone))
            .unwrap_or(instant)
    }

    /// Answers by the way that the request came. "It" never reaches past an answer about something else.
    pub(crate) async fn answer(&mut self, transport: Transport, reply: Reply) -> Result<()> {
        let reply = if reply.message.about.is_empty() { reply.about(Topic::Talk) } else { reply };
        self.post(self.at_once(transport), reply).await
    }

    /// Says at once what the person is waiting for.
    pub(crate) async fn say(&mut self, reply: Reply) -> Result<()> {
        self.post(self.at_once(Transport::to(&self.audience)), reply).await
    }

    fn at_once(&self, transport: Transport) -> Envelope {
        Envelope { transport, not_before: self.now(), answers: self.answering }
    }

    /// Says what nobody asked for, once quiet hours are over.
    pub(crate) async fn mention(&mut self, reply: Reply) -> Result<()> {
        let not_before = self.outside_quiet_hours(self.now());
        self.post(
            Envelope { transport: Transport::to(&self.audience), not_before, answers: None },
            reply,
        )
        .await
    }

    /// Writes to the action log, in the transaction of the effect itself.
    pub(crate) async fn did(
        &mut self,
        verb: Verb,
        object: Object,
        object_id: i64,
        words: &str,
    ) -> Result<()> {
        let action = Action { verb, object, object_id, words: Clean::new(words) };
        actions::log(&mut self.tx, &self.audience, &self.standing, action).await
    }

    /// With its meaning, if that was fetched before the transaction began.
    pub(crate) fn query_for(&self, text: &str) -> Query {
        let fetched = self.queries.iter().find(|query| query.text().as_str() == text);
        fetched.cloned().unwrap_or_else(|| Query::words(&Clean::new(text)))
    }

    async fn post(
        &mut self,
        envelope: Envelope,
        Reply { mut message, trace }: Reply,
    ) -> Result<()> {
        if self.audience.is_api_user() {
            return Ok(());
        }
        // What is said of a dialog is said in its person's own chat.
        let to = &self
            .audience
            .home()
            .filter(|_| self.audience.is_dialog())
            .unwrap_or_else(|| self.audience.clone());
        message.thread = message.thread.or(self.thread);
        outbox::queue(&mut self.tx, to, &envelope, &message).await?;
        let text = match trace {
            Trace::None => return Ok(()),
            Trace::Heading => message.text.text().lines().next().unwrap_or_default(),
            Trace::Logged | Trace::Searchable => message.text.text(),
        };
        let logged = NewMessage {
            role: Role::Assistant,
            text: &Clean::new(text),
            forwarded: false,
            tg_message_id: None,
            sent_at: self.now(),
            searchable: trace == Trace::Searchable,
            speaker: None,
        };
        messages::log(&mut self.tx, to, &self.standing, logged).await?;
        summaries::keep_up(&mut self.tx, to, &self.standing, &self.settings).await
    }
}
