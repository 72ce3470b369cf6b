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
    outbox::{self, Envelope},
};
use people::{Audience, SpaceId};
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
}

impl Chat {
    pub(crate) async fn open(assistant: &Assistant, space: SpaceId) -> Result<Self> {
        Self::within(assistant.db.begin().await?, assistant, space).await
    }

    /// For a job that comes back from the model. `None` if what it read may no longer be used:
    /// something was forgotten meanwhile, or memory was switched off.
    pub(crate) async fn reopen(assistant: &Assistant, before: &Audience) -> Result<Option<Self>> {
        let chat = Self::open(assistant, before.space()).await?;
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
        })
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

    async fn post(&mut self, envelope: Envelope, Reply { message, trace }: Reply) -> Result<()> {
        outbox::queue(&mut self.tx, &self.audience, &envelope, &message).await?;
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
        messages::log(&mut self.tx, &self.audience, &self.standing, logged).await?;
        summaries::keep_up(&mut self.tx, &self.audience, &self.standing, &self.settings).await
    }
}
