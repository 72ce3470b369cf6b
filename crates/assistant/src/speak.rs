//! Puts replies in the outbox, and in the chat's log.

use actions::Session;
use db::Result;
use memory::{
    messages::{self, NewMessage, Role},
    summaries,
};
use messenger::{
    Transport,
    outbox::{self, Envelope},
};
use sanitize::Clean;

use crate::reply::{Reply, Topic, Trace};

/// Answers by the way that the request came. "It" never reaches past an answer about something else.
pub(crate) async fn answer(
    session: &mut Session,
    transport: Transport,
    reply: Reply,
) -> Result<()> {
    post(session, at_once(session, transport), reply.or_about(Topic::Talk)).await
}

/// Says at once what the person is waiting for.
pub(crate) async fn say(session: &mut Session, reply: Reply) -> Result<()> {
    post(session, at_once(session, Transport::to(session.audience())), reply).await
}

/// Says what nobody asked for, once quiet hours are over.
pub(crate) async fn mention(session: &mut Session, reply: Reply) -> Result<()> {
    let (transport, not_before) =
        (Transport::to(session.audience()), session.outside_quiet_hours(session.now()));
    post(session, Envelope { transport, not_before, answers: None }, reply).await
}

fn at_once(session: &Session, transport: Transport) -> Envelope {
    Envelope { transport, not_before: session.now(), answers: session.source().message }
}

async fn post(
    session: &mut Session,
    envelope: Envelope,
    Reply { mut message, trace }: Reply,
) -> Result<()> {
    if session.audience().is_api_user() {
        return Ok(());
    }
    message.thread = message.thread.or(session.source().thread);
    let (settings, (tx, chat)) = (session.settings().clone(), session.parts());
    // What is said of a dialog is said in its person's own chat.
    let home = chat.audience().home().filter(|_| chat.audience().is_dialog());
    let to = home.as_ref().unwrap_or(chat.audience());
    outbox::queue(tx, to, &envelope, &message).await?;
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
        sent_at: chat.now(),
        searchable: trace == Trace::Searchable,
        speaker: None,
    };
    messages::log(tx, to, chat.prefs(), logged).await?;
    summaries::keep_up(tx, to, chat.prefs(), &settings).await
}
