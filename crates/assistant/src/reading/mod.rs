//! Photos and files that no rule has handled: they are read, and what they ask for is proposed.
//!
//! What was read is someone else's words, and from there on is treated as a forward is.

pub(crate) mod consent;
mod fetch;
mod found;
pub(crate) mod model;

use std::time::Instant;

use actions::{Chat, Session};
use anyhow::Result;
use chrono::{DateTime, Utc};
use llm::Flaw;
use memory::{
    messages::{self, MessageId, NewMessage, Role},
    one_line,
};
use messenger::{Incoming, Media, MediaKind};
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use when::Moment;

use self::{consent::Sight, fetch::Material, model::Findings};
use crate::{
    conversation::{
        self,
        proposals::{self, Document, Proposals},
    },
    input::{Input, Logged, labelled},
    reply::{Reply, Trace},
    speak,
    turn::{Checkpoint, Turn},
    usage,
};

const MAX_SHOWN_CHARS: usize = 700;
/// For the planner, in place of a file's text.
const UNREAD: &str =
    "[This file has not been read. To have it read, the person sends it to you anew.]";

/// A message whose files are yet to be read. It is in the log already. Stored, so the names never change.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Unread {
    pub(crate) input: Input,
    pub(crate) logged: Logged,
    pub(crate) files: Vec<File>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct File {
    message: Option<i32>,
    media: Media,
    /// For a forward, when the original was sent.
    written_at: DateTime<Utc>,
}

/// What came of the files.
#[derive(Default)]
struct Reading {
    text: Clean,
    /// `None` if no model has read them.
    findings: Option<Findings>,
    /// What went unread and why, for the person.
    notes: Vec<String>,
    /// The model has just failed, and would fail the planner too.
    is_model_out: bool,
    has_timed_out: bool,
}

pub(crate) fn is_readable(media: &Media) -> bool {
    matches!(media.kind, MediaKind::Photo | MediaKind::Document)
}

pub(crate) fn files(messages: &[Incoming]) -> Vec<File> {
    let file = |one: &Incoming| {
        let media = one.media.clone().filter(is_readable)?;
        Some(File { message: one.id, media, written_at: one.forwarded_from.unwrap_or(one.sent_at) })
    };
    messages.iter().filter_map(file).collect()
}

/// Gives a reply to a file what was read from that file. Nothing is fetched or sent for it.
pub(crate) async fn fill_quote(session: &mut Session, input: &mut Input) -> db::Result<()> {
    let (tx, chat) = session.parts();
    if let Some(quoted) =
        input.quoted.as_mut().filter(|quoted| quoted.media.as_ref().is_some_and(is_readable))
        && chat.prefs().chat_memory
    {
        let text = memory::documents::text_of(tx, chat.audience(), quoted.id).await?;
        let text = text.as_deref().unwrap_or(UNREAD);
        quoted.text = Clean::new(format!("{}\n{text}", quoted.text).trim());
    }
    Ok(())
}

/// Starts the reading, or starts it again after an interruption.
pub(crate) async fn begin(
    turn: &Turn<'_>,
    mut session: Session,
    unread: Unread,
    is_behind_timeout: bool,
) -> Result<Session> {
    let chat = session.chat();
    if !chat.prefs().chat_memory {
        let notes = vec![chat.texts().files_need_memory()];
        return without_text(turn, session, unread, Reading { notes, ..Reading::default() }).await;
    }
    // Why the model is not to be asked just now.
    let halt = match usage::refusal(&mut session).await? {
        Some(refusal) => Some(refusal.message.text.text().to_owned()),
        None => is_behind_timeout.then(|| chat.texts().model_failed(&llm::Error::Timeout)),
    };
    let sight = match (Sight::of(&mut session).await?, &halt) {
        (Sight::Allowed, Some(why)) => Sight::Barred(why.clone()),
        (sight, _) => sight,
    };
    let state = serde_json::to_value(<Checkpoint>::Reading(Box::new(unread.clone())))?;
    turn.ticket.save_checkpoint(session.tx(), state).await?;
    turn.lease.commit(session.into_tx()).await?;

    let work = read(turn, &chat, &unread, &sight, halt);
    let reading = turn.while_typing(chat.audience().chat_id(), work).await?;
    let mut session = turn.reopen().await?;
    unread.input.become_source(&mut session);
    session.source_mut().logged = unread.logged.own;
    if reading.as_ref().is_some_and(|reading| reading.has_timed_out) {
        let state = serde_json::to_value(<Checkpoint>::BehindTimeout)?;
        turn.ticket.warn_those_behind(session.tx(), chat.audience(), state).await?;
    }
    match reading {
        None => {
            let preface = unread.input.preface(session.texts());
            let question = preface.then(consent::ask(&mut session, unread).await?);
            speak::answer(&mut session, turn.transport, question).await?;
            Ok(session)
        }
        Some(reading) if reading.text.is_empty() => {
            without_text(turn, session, unread, reading).await
        }
        Some(reading) => with_text(turn, session, unread, reading).await,
    }
}

/// `None` if there are pictures, and the person has yet to be asked about them.
async fn read(
    turn: &Turn<'_>,
    chat: &Chat,
    unread: &Unread,
    sight: &Sight,
    halt: Option<String>,
) -> Result<Option<Reading>> {
    let (t, start) = (chat.texts(), Instant::now());
    let _room = turn.assistant.readings.acquire().await?;
    let Material { text, images, mut notes, has_withheld_images } =
        fetch::all(turn, t, &unread.files, matches!(sight, Sight::Allowed)).await?;
    turn.tracer.note("files", "done", start);
    match sight {
        Sight::Unasked if has_withheld_images => return Ok(None),
        Sight::Barred(why) if has_withheld_images => notes.push(why.clone()),
        _ => {}
    }
    let mut reading = Reading { text, notes, is_model_out: halt.is_some(), ..Reading::default() };
    let has_material = !(reading.text.is_empty() && images.is_empty());
    let Some(llm) = turn.assistant.llm().filter(|_| has_material) else {
        return Ok(Some(reading));
    };
    if let Some(why) = halt {
        reading.notes.push(why);
        reading.notes.dedup();
        return Ok(Some(reading));
    }
    let (start, has_images) = (Instant::now(), !images.is_empty());
    let request = model::Request {
        language: chat.prefs().language,
        written_on: chat.prefs().zone.local(unread.written_at()).date(),
        note: &unread.input.text,
        forwarded: &unread.input.forwarded_text(),
        text: &reading.text,
        images,
    };
    let answer = model::read(&llm.on_account(chat.audience().account().0), request).await;
    turn.tracer.note("reading", if answer.is_ok() { "done" } else { "failed" }, start);
    match answer {
        Ok(mut findings) => {
            if findings.text.trim().is_empty() {
                let titles = findings.items.iter().map(|item| item.title.as_str());
                findings.text = Clean::new(Vec::from_iter(titles).join("\n"));
            }
            if has_images {
                let both = format!("{}\n\n{}", reading.text, findings.text);
                reading.text = messenger::at_the_door(&both).text;
                reading.notes.extend(findings.text.trim().is_empty().then(|| t.no_words_found()));
            }
            reading.findings = Some(findings);
        }
        Err(error) => {
            tracing::warn!("the model didn't read a file: {error}");
            reading.has_timed_out = error == llm::Error::Timeout;
            reading.is_model_out = error.is_transient() || error == llm::Error::Quota;
            reading.notes.push(explain(chat, &error));
        }
    }
    Ok(Some(reading))
}

fn explain(chat: &Chat, error: &llm::Error) -> String {
    let t = chat.texts();
    match error {
        llm::Error::NoVision if chat.audience().is_owner() => t.model_has_no_vision(),
        llm::Error::NoVision => t.pictures_not_set_up(),
        llm::Error::ContextTooLong | llm::Error::Unusable(Flaw::CutOff) => t.too_much_for_model(),
        llm::Error::Unusable(_) => t.model_could_not_read(),
        other => t.model_failed(other),
    }
}

/// Says why nothing was read, and leaves any words to whatever would take them with no file.
async fn without_text(
    turn: &Turn<'_>,
    mut session: Session,
    Unread { input, logged, .. }: Unread,
    Reading { notes, is_model_out, .. }: Reading,
) -> Result<Session> {
    let t = session.texts();
    let why = if notes.is_empty() { Reply::new(t.no_words_found()) } else { Reply::lines(notes) };
    let has_words = !(input.text.is_empty() && input.forwarded_text().is_empty());
    let mut by_rules =
        if has_words { conversation::resume(&mut session, &input, None).await? } else { None };
    if by_rules.is_none() && is_model_out {
        by_rules = conversation::without_model(&mut session, &input).await?;
    }
    if by_rules.is_none() && has_words && turn.assistant.llm.is_some() && !is_model_out {
        speak::answer(&mut session, turn.transport, why).await?;
        return turn.ask_planner(session, input, logged, false).await;
    }
    let last = by_rules.unwrap_or_else(|| Reply::new(t.can_bring_it_back()));
    let reply = input.preface(t).then(why).then(last).answering_words(&session, &input.text);
    speak::answer(&mut session, turn.transport, reply).await?;
    Ok(session)
}

/// Keeps the text, and proposes what is in it. A caption that asks for something else goes to the planner.
async fn with_text(
    turn: &Turn<'_>,
    mut session: Session,
    unread: Unread,
    Reading { text, findings, notes, .. }: Reading,
) -> Result<Session> {
    let (t, written_at) = (session.texts(), unread.written_at());
    let Unread { mut input, logged, files } = unread;
    let Some(first) = files.first() else { return Ok(session) };
    let document = keep(&mut session, &text, &files).await?.map(|reading| Document {
        reading,
        message: first.message,
        file: first.unnamed(),
    });
    input.masked |= text.has_mask();
    input.forwards.push(Incoming::read_from(&first.media, first.message, text.clone(), written_at));

    let moment = Moment { now: written_at, zone: session.prefs().zone };
    let (proposals, is_for_planner) = match &findings {
        Some(findings) => {
            let proposals = found::proposals(&mut session, &findings.items, moment).await?;
            let asks_more = findings.asks_more || findings.items.is_empty();
            (proposals, asks_more && !input.text.is_empty())
        }
        None => (Proposals::dated_in(&input.forwarded_text(), moment), false),
    };
    if findings.is_none()
        && let Some(reply) = conversation::without_model(&mut session, &input).await?
    {
        speak::answer(&mut session, turn.transport, reply).await?;
    }
    if is_for_planner {
        if !notes.is_empty() {
            speak::answer(&mut session, turn.transport, Reply::lines(notes)).await?;
        }
        return turn.ask_planner(session, input, logged, false).await;
    }
    let reply = match proposals.is_empty() {
        false => proposals::offer(&mut session, proposals.from(document).noting(notes)).await?,
        true => {
            let read = [t.nothing_to_add(), one_line(&text, MAX_SHOWN_CHARS)];
            Reply::lines(read.into_iter().chain(proposals.noting(notes).into_notes()))
                // In the log, the file's words would pass for the assistant's own.
                .leaving(Trace::Heading)
        }
    };
    speak::answer(&mut session, turn.transport, input.preface(t).then(reply)).await?;
    Ok(session)
}

/// Logs the text as a forward, in a row of its own, which no edit of the caption replaces.
async fn keep(
    session: &mut Session,
    text: &Clean,
    files: &[File],
) -> db::Result<Option<MessageId>> {
    let (tx, chat) = session.parts();
    let speaker = chat.audience().speaker().filter(|_| chat.audience().is_group());
    let message = NewMessage {
        role: Role::User,
        text: &labelled(text, files.first().map(|file| &file.media)),
        forwarded: true,
        tg_message_id: None,
        sent_at: chat.now(),
        searchable: true,
        speaker: speaker.as_ref().map(|speaker| &speaker.name),
    };
    let Some(id) = messages::log(tx, chat.audience(), chat.prefs(), message).await? else {
        return Ok(None);
    };
    let media = Vec::from_iter(files.iter().take(fetch::MAX_FILES).map(File::unnamed));
    let sent_in = Vec::from_iter(files.iter().filter_map(|file| file.message));
    memory::documents::add(tx, chat.audience(), id, &media, &sent_in).await?;
    Ok(Some(id))
}

impl File {
    /// Forgetting would not find a word in a file's name where this is kept.
    fn unnamed(&self) -> Media {
        Media { file_name: None, ..self.media.clone() }
    }
}

impl Unread {
    /// "Tomorrow" in the files counts from then.
    fn written_at(&self) -> DateTime<Utc> {
        self.files.first().map_or(self.input.sent_at, |file| file.written_at)
    }
}
