//! From the inbox to the outbox: one turn at a time for each chat.

use std::{fmt, panic::AssertUnwindSafe, sync::Arc, time::Instant};

use actions::Session;
use anyhow::{Result, anyhow};
use config::Language;
use db::queue::{Finished, Lease, LeaseLost};
use futures::{FutureExt, future::join_all};
use messenger::{
    Event, Incoming, Transport,
    inbox::{self, Next, Seat, TakeTurns, Ticket, Waiting},
    lost_buttons::{self, MessageDates},
    outbox,
};
use people::{SpaceId, groups::Roll, presence};
use sanitize::Clean;
use serde::{Deserialize, Serialize};

use crate::{
    Assistant, calendar_file,
    conversation::{
        self, buttons, edits,
        long_reads::{Found, LongRead},
    },
    input::{Input, Logged},
    planner::{self, Progress},
    press::Press,
    reading::{self, Unread, consent},
    render,
    reply::{Reply, Topic},
    speak,
    traces::Tracer,
    usage, voice,
};

/// A message that fails so many times is given up, so that those behind it get their turn.
pub(crate) const MAX_FAILURES: i32 = 3;
/// A message that is not understood and has no more words than this is taken for a slip, so that
/// "no, at 6" after it still corrects what came before.
const MAX_WORDS_IN_SLIP: usize = 3;

/// Where a turn starts, if not from scratch. Stored, so the names never change.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Checkpoint<P = Box<Progress>> {
    Planning(P),
    /// The message is in the log already, and its forwards came after that.
    Commented(Logged),
    /// The message is in the log already, and its files are being read.
    Reading(Box<Unread>),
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
        let mut session = Session::open(&assistant.services, lease.job.0).await?;
        let (tx, chat) = session.parts();
        let Waiting {
            ticket,
            transport,
            seat,
            events,
            checkpoint,
            failures,
            is_last,
            forward_may_follow,
        } = match inbox::next(tx, chat.audience()).await? {
            Next::Nothing => return lease.finish(session.into_tx(), None).await,
            Next::WaitUntil(settled) => {
                return lease.finish(session.into_tx(), Some(settled)).await;
            }
            Next::Turn(waiting) => waiting,
        };
        let moment = session.moment();
        if let (Some(wait), [Event::Message(message)]) = (forward_may_follow, events.as_slice())
            && !has_waited
            && message.quoted.is_none()
            && intent::may_precede_forward(&message.text, moment)
        {
            lease.commit(session.into_tx()).await?;
            // Real time: this waits for the network, not for an hour of the day.
            tokio::time::sleep(wait).await;
            has_waited = true;
            continue;
        }
        let session = seated(enter(&assistant, &lease, session, &events).await?, seat).await?;
        let history = session.audience().history();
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
        let outcome = AssertUnwindSafe(turn.take(session, events, checkpoint)).catch_unwind().await;
        let mut session = match outcome.unwrap_or_else(|_| Err(anyhow!("the turn panicked"))) {
            Ok(session) => session,
            Err(error) if error.is::<StartAgain>() => continue,
            // Neither is the message's fault.
            Err(error) if error.is::<LeaseLost>() || db::is_outage(&error) => return Err(error),
            Err(error) => {
                let mut tx = assistant.db().begin().await?;
                ticket.count_failure(&mut tx).await?;
                turn.tracer.store(&mut tx, lease.job.0, "failed").await?;
                lease.commit(tx).await?;
                return Err(error);
            }
        };
        ticket.close(session.tx()).await?;
        turn.tracer.store(session.tx(), lease.job.0, "done").await?;
        if is_last {
            return lease.finish(session.into_tx(), None).await;
        }
        lease.commit(session.into_tx()).await?;
    }
}

/// A linked group is counted before each turn, which then happens in its circle if only the family is there.
async fn enter(
    assistant: &Assistant,
    lease: &Lease<TakeTurns>,
    mut session: Session,
    events: &[Event],
) -> Result<Session> {
    let chat = session.chat();
    let Some(roll) = Roll::of(session.tx(), chat.audience()).await? else { return Ok(session) };
    lease.commit(session.into_tx()).await?;
    let circle = match events {
        [Event::Overheard { .. }] => Some(roll.circle_unchecked()),
        _ => assistant.circle_now(chat.audience(), &roll).await,
    };
    Ok(Session::open(&assistant.services, circle.unwrap_or(lease.job.0)).await?)
}

/// The session as the one in this seat may see it.
async fn seated(session: Session, seat: Seat) -> db::Result<Session> {
    let mut session = session.spoken_by(seat.speaker).await?;
    session.source_mut().thread = seat.thread;
    Ok(session)
}

impl Turn<'_> {
    /// The chat again, after a network call.
    pub(crate) async fn reopen(&self) -> db::Result<Session> {
        seated(Session::open(&self.assistant.services, self.history).await?, self.seat).await
    }

    /// Returns the chat with the turn's last transaction still open.
    async fn take(
        &self,
        mut session: Session,
        events: Vec<Event>,
        checkpoint: Option<Checkpoint>,
    ) -> Result<Session> {
        let is_stale = match &checkpoint {
            // What an interrupted turn had read of the family's may no longer be said here.
            Some(Checkpoint::Planning(progress)) => progress.history != self.history,
            other => matches!(other, Some(Checkpoint::Unreadable)),
        };
        if self.failures >= MAX_FAILURES || events.is_empty() || is_stale {
            self.tracer.note("turn", "given_up", Instant::now());
            let t = session.texts();
            let (done, apology) = match checkpoint {
                Some(Checkpoint::Planning(progress)) => match progress.into_confirmations() {
                    done if is_stale && !done.is_empty() => (Vec::new(), t.turn_cut_short()),
                    done => (done, t.turn_failed()),
                },
                Some(Checkpoint::Unreadable) => (Vec::new(), t.turn_cut_short()),
                _ => (Vec::new(), t.turn_failed()),
            };
            for reply in done.into_iter().chain([Reply::new(apology)]) {
                speak::answer(&mut session, self.transport, reply).await?;
            }
            return Ok(session);
        }
        if let Some(Checkpoint::Planning(progress)) = checkpoint {
            return planner::begin(self, session, *progress).await;
        }
        if let Some(Checkpoint::Reading(unread)) = checkpoint {
            return reading::begin(self, session, *unread, false).await;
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
                    self.take_edit(&mut session, message).await.map(|()| "edit")?
                }
                Event::Overheard { message, is_edit } => {
                    self.overhear(&mut session, message, is_edit).await.map(|()| "overheard")?
                }
                Event::Press { message_id, data, dates } => {
                    match self.take_press(&mut session, message_id, &data, dates).await? {
                        Some(unread) => return reading::begin(self, session, unread, false).await,
                        None => "button",
                    }
                }
            };
            self.tracer.note(step, "done", start);
        }
        self.take_messages(session, messages, checkpoint).await
    }

    async fn take_messages(
        &self,
        mut session: Session,
        mut messages: Vec<Incoming>,
        checkpoint: Option<Checkpoint>,
    ) -> Result<Session> {
        let mut unheard = None;
        if messages.iter().any(voice::is_speech) {
            let id = session.audience().chat_id();
            self.lease.commit(session.into_tx()).await?;
            let start = Instant::now();
            unheard = self.while_typing(id, voice::transcribe(self, &mut messages)).await?;
            self.tracer.note(
                "transcription",
                if unheard.is_some() { "failed" } else { "done" },
                start,
            );
            session = self.reopen().await?;
        }
        let mut file = None;
        if let Some(media) = calendar_file::among(&messages) {
            let (chat, start) = (session.chat(), Instant::now());
            self.lease.commit(session.into_tx()).await?;
            let reading = calendar_file::read(self, &chat, &media);
            file = Some(self.while_typing(chat.audience().chat_id(), reading).await?);
            self.tracer.note("calendar file", "done", start);
            session = self.reopen().await?;
        }
        let is_behind_timeout = matches!(checkpoint, Some(Checkpoint::BehindTimeout));
        let files = reading::files(&messages);
        let Some(input) = Input::new(messages) else { return Ok(session) };
        if let Some(words) = intent::search_words(&input.text) {
            session = self.with_meaning_of(session, [Clean::new(words)]).await?;
        }
        input.become_source(&mut session);
        follow_language(&mut session, &input.text).await?;
        let mut found = None;
        if let Some(read) = LongRead::asked_in(&session, &input) {
            (session, found) = self.without_lock(session, read).await?;
            input.become_source(&mut session);
        }
        let logged = match checkpoint {
            Some(Checkpoint::Commented(logged)) => input.log_forwards(&mut session, logged).await?,
            _ => input.log(&mut session).await?,
        };
        session.source_mut().logged = logged.own;

        let reply = match unheard.filter(|_| input.text.is_empty() && input.heard.is_none()) {
            Some(cause) => {
                Reply::new(cause.explain(session.texts(), session.audience().is_owner()))
            }
            None if let Some(file) = file => {
                conversation::calendars::file(&mut session, file).await?
            }
            None => match self.try_rules(&mut session, &input, found).await? {
                Some(reply) => reply,
                None if !files.is_empty() => {
                    let unread = Unread { input, logged, files };
                    return reading::begin(self, session, unread, is_behind_timeout).await;
                }
                None if self.assistant.llm.is_some() => {
                    return self.ask_planner(session, input, logged, is_behind_timeout).await;
                }
                None => {
                    let is_slip = input.text.split_whitespace().count() <= MAX_WORDS_IN_SLIP;
                    let topic = if is_slip { Topic::Aside } else { Topic::Talk };
                    let puzzled = Reply::new(session.texts().not_understood()).about(topic);
                    puzzled.then_maybe(render::closed_notice(&session))
                }
            },
        };
        let reply =
            input.preface(session.texts()).then(reply).answering_words(&session, &input.text);
        speak::answer(&mut session, self.transport, reply).await?;
        Ok(session)
    }

    /// Hands over a message that is in the log already.
    pub(crate) async fn ask_planner(
        &self,
        mut session: Session,
        mut input: Input,
        logged: Logged,
        is_behind_timeout: bool,
    ) -> Result<Session> {
        if let Some(refusal) = usage::refusal(&mut session).await? {
            self.tracer.note("model", "over_daily_cap", Instant::now());
            return planner::do_without(self, session, &input, refusal).await;
        }
        if is_behind_timeout {
            // At once, as a timeout would end, so that deadlines don't add up in a queue.
            self.tracer.note("model", "behind_timeout", Instant::now());
            let apology = Reply::new(session.texts().model_failed(&llm::Error::Timeout));
            return planner::do_without(self, session, &input, apology.about(Topic::Talk)).await;
        }
        reading::fill_quote(&mut session, &mut input).await?;
        planner::begin(self, session, Progress::new(input, logged, self.history)).await
    }

    async fn try_rules(
        &self,
        session: &mut Session,
        input: &Input,
        found: Option<Found>,
    ) -> db::Result<Option<Reply>> {
        let start = Instant::now();
        let reply = match found {
            Some(found) => Some(found.into_reply(session).await?),
            None => conversation::respond(session, input).await?,
        };
        let step = intent::command_name(&input.text)
            .map_or_else(|| "rules".to_owned(), |name| format!("command {name}"));
        self.tracer.note(step, if reply.is_some() { "done" } else { "not_understood" }, start);
        Ok(reply)
    }

    async fn take_edit(&self, session: &mut Session, message: Incoming) -> Result<()> {
        if let Some(reply) = edits::follow(session, message).await? {
            speak::answer(session, self.transport, reply).await?;
        }
        Ok(())
    }

    /// What members say to each other is kept as context, and gets no answer unless an edit outdates a fact.
    async fn overhear(
        &self,
        session: &mut Session,
        message: Incoming,
        is_edit: bool,
    ) -> Result<()> {
        if is_edit {
            if let Some(reply) = edits::overhear(session, message).await? {
                speak::answer(session, self.transport, reply).await?;
            }
        } else if let Some(input) = Input::new(vec![message]) {
            input.log(session).await?;
        }
        Ok(())
    }

    /// Returns the message whose pictures the press lets be read, if any.
    async fn take_press(
        &self,
        session: &mut Session,
        message_id: i32,
        data: &str,
        dates: Option<MessageDates>,
    ) -> Result<Option<Unread>> {
        let chat = session.chat();
        let Some(press) = Press::parse(data) else { return Ok(None) };
        if let Some(dates) = dates
            && lost_buttons::is_lost(session.tx(), chat.audience(), message_id, data, dates).await?
        {
            let reply = Reply::new(session.texts().button_is_lost());
            speak::answer(session, self.transport, reply).await?;
            return Ok(None);
        }
        let unread = consent::released_by(session, press).await?;
        let Some(mut reply) = buttons::respond(session, message_id, press).await? else {
            return Ok(None);
        };
        let about = outbox::topics_of(session.tx(), chat.audience(), message_id).await?;
        match Topic::all_of(&about).any(|topic| topic == Topic::Kept) {
            true => reply.message.settles = Some(message_id),
            false => reply.message.replaces = Some(message_id),
        }
        speak::answer(session, self.transport, reply).await?;
        Ok(unread)
    }

    /// Finds nothing if the family changed or forgot something meanwhile; the rules then read again.
    async fn without_lock(
        &self,
        session: Session,
        read: LongRead,
    ) -> Result<(Session, Option<Found>)> {
        let audience = session.audience().clone();
        let epoch = audience.epoch();
        self.lease.commit(session.into_tx()).await?;
        let found = read.run(Session::unlocked(&self.assistant.services, audience).await?).await?;
        let session = self.reopen().await?;
        let is_current = session.audience().epoch() == epoch;
        Ok((session, is_current.then_some(found)))
    }

    /// Has these searches embedded, which means committing what the chat has done so far.
    pub(crate) async fn with_meaning_of(
        &self,
        session: Session,
        texts: impl IntoIterator<Item = Clean>,
    ) -> Result<Session> {
        let (recall, texts) = (self.assistant.recall(), Vec::from_iter(texts));
        if !recall.has_embedder() || !session.prefs().chat_memory || texts.is_empty() {
            return Ok(session);
        }
        self.lease.commit(session.into_tx()).await?;
        let queries = join_all(texts.iter().map(|text| recall.query(text))).await;
        Ok(self.reopen().await?.with_queries(queries))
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

/// Someone known only from the terminal is answered in the language that they last wrote in.
async fn follow_language(session: &mut Session, text: &str) -> db::Result<()> {
    let chat = session.chat();
    let words = text.split_whitespace().filter(|word| word.starts_with(char::is_alphabetic));
    let (russian, other): (Vec<_>, Vec<_>) =
        words.partition(|word| word.contains(|c| matches!(c, 'А'..='я')));
    let language = match (russian.len(), other.len()) {
        (1.., _) if russian.len() >= other.len() => Language::Russian,
        (0, 2..) if !text.starts_with('/') => Language::English,
        _ => return Ok(()),
    };
    if !session.audience().may_use_telegram()
        && session.audience().language_code() != Some(language.code())
    {
        presence::writes_in(session.tx(), chat.audience(), language.code()).await?;
        session.reload().await?;
    }
    Ok(())
}
