//! From the inbox to the outbox: one turn at a time for each chat.

mod comment;

use std::{fmt, panic::AssertUnwindSafe, sync::Arc, time::Instant};

use anyhow::{Result, anyhow};
use config::Language;
use db::queue::{Finished, Lease, LeaseLost};
use futures::{FutureExt, future::join_all};
use messenger::{
    Event, Incoming, Transport,
    inbox::{self, Next, Seat, TakeTurns, Ticket, Waiting},
    lost_buttons::{self, MessageDates},
};
use people::{SpaceId, groups::Roll, presence};
use sanitize::Clean;
use serde::{Deserialize, Serialize};

use crate::{
    Assistant,
    chat::Chat,
    command::Command,
    edits, groups,
    input::{Input, Logged},
    planner::{self, Progress},
    press::Press,
    reply::{Reply, Topic, Trace},
    routes,
    traces::Tracer,
    usage, voice,
};

/// A message that fails so many times is given up, so that those behind it get their turn.
pub(crate) const MOST_FAILURES: i32 = 3;
/// The model's words are more than "OK, done" if there are more than so many.
const MOST_WORDS_IN_ACKNOWLEDGEMENT: usize = 4;
/// A longer message that is not understood may be a request, and "no, at 6" a correction of it.
const MOST_WORDS_IN_SLIP: usize = 3;

/// Where a turn starts, if not from scratch. Stored, so the names never change.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Checkpoint<P = Box<Progress>> {
    Planning(P),
    /// The message is in the log already, and its forwards came after that.
    Commented(Logged),
    /// The message waited while the model let a deadline pass, and is not to wait out another.
    BehindTimeout,
    /// Stands for one that can't be read, such as another release's. Its tools may have acted.
    Unreadable,
}

/// Ends an attempt at a turn whose ticket has been reopened.
#[derive(Debug)]
pub(crate) struct StartAgain;

impl fmt::Display for StartAgain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the turn starts again with its forwards")
    }
}

/// What a turn needs in order to let go of its transaction for a network call, and go on after it.
pub(crate) struct Turn<'a> {
    pub(crate) assistant: &'a Assistant,
    pub(crate) lease: &'a Lease<TakeTurns>,
    pub(crate) ticket: &'a Ticket,
    pub(crate) transport: Transport,
    pub(crate) failures: i32,
    pub(crate) tracer: Tracer,
    /// The chat's own, or its circle's.
    history: SpaceId,
    seat: Seat,
}

pub(crate) async fn take_turns(
    assistant: Assistant,
    lease: Arc<Lease<TakeTurns>>,
) -> Result<Finished> {
    let mut has_waited = false;
    loop {
        let mut chat = Chat::open(&assistant, lease.job.0).await?;
        let Waiting {
            ticket,
            transport,
            seat,
            events,
            checkpoint,
            failures,
            is_last,
            forward_may_follow,
        } = match inbox::next(&mut chat.tx, &chat.audience).await? {
            Next::Nothing => return lease.finish(chat.tx, None).await,
            Next::WaitUntil(settled) => return lease.finish(chat.tx, Some(settled)).await,
            Next::Turn(waiting) => waiting,
        };
        let moment = chat.moment();
        if let (Some(wait), [Event::Message(message)]) = (forward_may_follow, events.as_slice())
            && !has_waited
            && comment::may_precede_forward(message, moment)
        {
            lease.commit(chat.tx).await?;
            // Real time: this waits for the network, not for an hour of the day.
            tokio::time::sleep(wait).await;
            has_waited = true;
            continue;
        }
        let chat = enter(&assistant, &lease, chat, &events).await?.seated(seat).await?;
        let history = chat.audience.history();
        let turn = Turn {
            assistant: &assistant,
            lease: &lease,
            ticket: &ticket,
            transport,
            failures,
            tracer: Tracer::start(),
            history,
            seat,
        };
        let checkpoint =
            checkpoint.map(|saved| serde_json::from_value(saved).unwrap_or(Checkpoint::Unreadable));
        let outcome = AssertUnwindSafe(turn.take(chat, events, checkpoint)).catch_unwind().await;
        let mut chat = match outcome.unwrap_or_else(|_| Err(anyhow!("the turn panicked"))) {
            Ok(chat) => chat,
            Err(error) if error.is::<StartAgain>() => continue,
            // Neither is the message's fault.
            Err(error) if error.is::<LeaseLost>() || db::is_outage(&error) => return Err(error),
            Err(error) => {
                let mut tx = assistant.db.begin().await?;
                ticket.count_failure(&mut tx).await?;
                turn.tracer.store(&mut tx, lease.job.0, "failed").await?;
                lease.commit(tx).await?;
                return Err(error);
            }
        };
        ticket.close(&mut chat.tx).await?;
        turn.tracer.store(&mut chat.tx, lease.job.0, "done").await?;
        if is_last {
            return lease.finish(chat.tx, None).await;
        }
        lease.commit(chat.tx).await?;
    }
}

/// A linked group is counted before each turn, which then happens in its circle if only the family is there.
async fn enter(
    assistant: &Assistant,
    lease: &Lease<TakeTurns>,
    mut chat: Chat,
    events: &[Event],
) -> Result<Chat> {
    let Some(roll) = Roll::of(&mut chat.tx, &chat.audience).await? else { return Ok(chat) };
    lease.commit(chat.tx).await?;
    let circle = match events {
        [Event::Overheard { .. }] => Some(roll.circle_unchecked()),
        _ => assistant.circle_now(&chat.audience, &roll).await,
    };
    Ok(Chat::open(assistant, circle.unwrap_or(lease.job.0)).await?)
}

impl Turn<'_> {
    /// The chat again, after a network call.
    pub(crate) async fn reopen(&self) -> db::Result<Chat> {
        Chat::open(self.assistant, self.history).await?.seated(self.seat).await
    }

    /// Returns the chat with the turn's last transaction still open.
    async fn take(
        &self,
        mut chat: Chat,
        events: Vec<Event>,
        checkpoint: Option<Checkpoint>,
    ) -> Result<Chat> {
        let is_stale = match &checkpoint {
            // What an interrupted turn had read of the family's may no longer be said here.
            Some(Checkpoint::Planning(progress)) => progress.history != self.history,
            other => matches!(other, Some(Checkpoint::Unreadable)),
        };
        if self.failures >= MOST_FAILURES || events.is_empty() || is_stale {
            self.tracer.note("turn", "given_up", Instant::now());
            let t = chat.texts();
            let (done, apology) = match checkpoint {
                Some(Checkpoint::Planning(progress)) => match progress.into_confirmations() {
                    done if is_stale && !done.is_empty() => (Vec::new(), t.turn_cut_short()),
                    done => (done, t.turn_failed()),
                },
                Some(Checkpoint::Unreadable) => (Vec::new(), t.turn_cut_short()),
                _ => (Vec::new(), t.turn_failed()),
            };
            self.answer_all(&mut chat, done, Reply::new(apology)).await?;
            return Ok(chat);
        }
        if let Some(Checkpoint::Planning(progress)) = checkpoint {
            return planner::begin(self, chat, *progress).await;
        }
        let mut messages = Vec::new();
        for event in events {
            let start = Instant::now();
            let step = match event {
                Event::Message(message) => {
                    messages.push(message);
                    continue;
                }
                Event::Edit(message) => {
                    self.take_edit(&mut chat, message).await.map(|()| "edit")?
                }
                Event::Overheard { message, is_edit } => {
                    self.overhear(&mut chat, message, is_edit).await.map(|()| "overheard")?
                }
                Event::Press { message_id, data, dates } => {
                    self.take_press(&mut chat, message_id, &data, dates).await.map(|()| "button")?
                }
            };
            self.tracer.note(step, "done", start);
        }
        self.take_messages(chat, messages, checkpoint).await
    }

    async fn take_messages(
        &self,
        mut chat: Chat,
        mut messages: Vec<Incoming>,
        checkpoint: Option<Checkpoint>,
    ) -> Result<Chat> {
        let mut deaf = None;
        if messages.iter().any(voice::is_speech) {
            let id = chat.audience.chat_id();
            self.lease.commit(chat.tx).await?;
            let start = Instant::now();
            deaf = self.while_typing(id, voice::transcribe(self, &mut messages)).await?;
            self.tracer.note(
                "transcription",
                if deaf.is_some() { "failed" } else { "done" },
                start,
            );
            chat = self.reopen().await?;
        }
        let Some(input) = Input::new(messages) else { return Ok(chat) };
        if let Some((Command::Search, words)) = Command::either_way(&input.text) {
            chat = self.with_meaning_of(chat, [Clean::new(words)]).await?;
        }
        (chat.sent_at, chat.answering) = (input.sent_at, input.id);
        follow_language(&mut chat, &input.text).await?;
        let logged = match checkpoint {
            Some(Checkpoint::Commented(logged)) => input.log_forwards(&mut chat, logged).await?,
            _ => input.log(&mut chat).await?,
        };
        chat.logged = logged.own;

        let reply = match deaf.filter(|_| input.text.is_empty() && input.heard.is_none()) {
            Some(cause) => Reply::new(cause.explain(chat.texts())),
            None => match self.try_rules(&mut chat, &input).await? {
                Some(reply) => reply,
                None if self.assistant.llm.is_some() => {
                    if let Some(refusal) = usage::refusal(&mut chat).await? {
                        self.tracer.note("model", "over_daily_cap", Instant::now());
                        chat.answer(self.transport, input.preface(chat.texts()).then(refusal))
                            .await?;
                        return Ok(chat);
                    }
                    return match checkpoint {
                        Some(Checkpoint::BehindTimeout) => planner::skip(self, chat, &input).await,
                        _ => {
                            planner::begin(self, chat, Progress::new(input, logged, self.history))
                                .await
                        }
                    };
                }
                None => {
                    let is_slip = input.text.split_whitespace().count() <= MOST_WORDS_IN_SLIP;
                    let topic = if is_slip { Topic::Aside } else { Topic::Talk };
                    let puzzled = Reply::new(chat.texts().not_understood()).about(topic);
                    puzzled.then_maybe(chat.closed_notice().await?)
                }
            },
        };
        let reply = input.preface(chat.texts()).then(reply).answering_words(&chat, &input.text);
        chat.answer(self.transport, reply).await?;
        Ok(chat)
    }

    async fn try_rules(&self, chat: &mut Chat, input: &Input) -> db::Result<Option<Reply>> {
        let start = Instant::now();
        let reply = routes::message(chat, input).await?;
        let step = Command::parse(&input.text)
            .map_or_else(|| "rules".to_owned(), |(command, _)| format!("command {command:?}"));
        self.tracer.note(step, if reply.is_some() { "done" } else { "not_understood" }, start);
        Ok(reply)
    }

    async fn take_edit(&self, chat: &mut Chat, message: Incoming) -> Result<()> {
        if let Some(reply) = edits::follow(chat, message).await? {
            chat.answer(self.transport, reply).await?;
        }
        Ok(())
    }

    /// What members say to each other is kept as context, and gets no answer unless an edit outdates a fact.
    async fn overhear(&self, chat: &mut Chat, message: Incoming, is_edit: bool) -> Result<()> {
        if is_edit {
            if let Some(reply) = edits::overhear(chat, message).await? {
                chat.answer(self.transport, reply).await?;
            }
        } else if let Some(input) = Input::new(vec![message]) {
            input.log(chat).await?;
        }
        Ok(())
    }

    async fn take_press(
        &self,
        chat: &mut Chat,
        message_id: i32,
        data: &str,
        dates: Option<MessageDates>,
    ) -> Result<()> {
        let Some(press) = Press::parse(data) else { return Ok(()) };
        if let Some(dates) = dates
            && lost_buttons::is_lost(&mut chat.tx, &chat.audience, message_id, data, dates).await?
        {
            return Ok(chat
                .answer(self.transport, Reply::new(chat.texts().button_is_lost()))
                .await?);
        }
        chat.pressed = Some(message_id);
        if groups::may_press(chat, message_id, press).await?
            && let Some(mut reply) = routes::press(chat, press).await?
        {
            reply.message.replaces = Some(message_id);
            chat.answer(self.transport, reply).await?;
        }
        Ok(())
    }

    /// Sends as few messages as will do: a press rewrites its whole message, so neither
    /// more buttons nor an answer worth keeping may share a message with buttons.
    pub(crate) async fn answer_all(
        &self,
        chat: &mut Chat,
        first: Vec<Reply>,
        last: Reply,
    ) -> db::Result<()> {
        let mut message = Reply::default();
        for mut next in first.into_iter().chain([last]) {
            if message.has_buttons() && (next.has_buttons() || is_worth_keeping(&next)) {
                if !next.has_buttons() {
                    // "No, at 10" still corrects what was confirmed.
                    next.message.about.splice(..0, message.message.about.iter().cloned());
                }
                chat.answer(self.transport, std::mem::take(&mut message)).await?;
            }
            message = message.then(next);
        }
        chat.answer(self.transport, message).await
    }

    /// Has these searches embedded, which means committing what the chat has done so far.
    pub(crate) async fn with_meaning_of(
        &self,
        chat: Chat,
        texts: impl IntoIterator<Item = Clean>,
    ) -> Result<Chat> {
        let (recall, texts) = (&self.assistant.recall, Vec::from_iter(texts));
        if !recall.has_embedder() || !chat.standing.chat_memory || texts.is_empty() {
            return Ok(chat);
        }
        self.lease.commit(chat.tx).await?;
        let queries = join_all(texts.iter().map(|text| recall.query(text))).await;
        Ok(Chat { queries, ..self.reopen().await? })
    }

    pub(crate) async fn while_typing<T>(
        &self,
        chat: people::ChatId,
        work: impl Future<Output = T>,
    ) -> T {
        match (&self.assistant.telegram, self.transport) {
            (Some(telegram), Transport::Telegram) => {
                telegram.while_typing(chat, self.seat.thread, work).await
            }
            _ => work.await,
        }
    }
}

/// Whether the model says more here than that it has done as asked.
fn is_worth_keeping(reply: &Reply) -> bool {
    let text = reply.message.text.text();
    reply.trace == Trace::Searchable
        && (text.split_whitespace().count() > MOST_WORDS_IN_ACKNOWLEDGEMENT
            || text.contains(|c: char| c.is_numeric() || c == '/'))
}

/// Someone known only from the terminal is answered in the language that they last wrote in.
async fn follow_language(chat: &mut Chat, text: &str) -> db::Result<()> {
    let words = text.split_whitespace().filter(|word| word.starts_with(char::is_alphabetic));
    let (russian, other): (Vec<_>, Vec<_>) =
        words.partition(|word| word.contains(|c| matches!(c, 'А'..='я')));
    let language = match (russian.len(), other.len()) {
        (1.., _) if russian.len() >= other.len() => Language::Russian,
        (0, 2..) if !text.starts_with('/') => Language::English,
        _ => return Ok(()),
    };
    if !chat.audience.may_use_telegram() && chat.audience.language_code() != Some(language.code()) {
        presence::writes_in(&mut chat.tx, &chat.audience, language.code()).await?;
        chat.reload().await?;
    }
    Ok(())
}
