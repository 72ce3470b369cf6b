//! `/export` and `/forget_me`.

use std::{sync::Arc, time::Duration};

use actions::{Session, describe};
use archive::Format;
use db::queue::{Finished, Job, Lease};
use messenger::outbox::{self, Attachment};
use people::SpaceId;
use serde::{Deserialize, Serialize};

use crate::{
    Assistant,
    questions::{self, Pending},
    reply::{Reply, Trace},
    speak,
};

/// Telegram takes 50 MB from a bot, and the size is an estimate.
const MAX_EXPORT_BYTES: i64 = 40 << 20;
const MAX_FAREWELL: Duration = Duration::from_secs(10);
const LOOK_EVERY: Duration = Duration::from_millis(25);

pub(crate) async fn export(session: &mut Session) -> db::Result<Reply> {
    let chat = session.chat();
    let t = session.texts();
    if session.audience().is_in_terminal()
        || archive::estimated_bytes(session.tx(), chat.audience()).await? > MAX_EXPORT_BYTES
    {
        return Ok(Reply::new(t.export_by_command(session.audience().chat_id())));
    }
    let mut files = Vec::new();
    for (format, caption) in
        Format::ALL.into_iter().zip([t.export_json(), t.export_markdown(), t.export_calendar()])
    {
        let mut bytes = Vec::new();
        archive::export(session.tx(), chat.audience(), chat.prefs(), format, &mut bytes)
            .await
            .map_err(std::io::Error::other)?;
        let mut file = Reply::new(caption);
        let name = format!("todo_bot-{}.{}", session.today(), format.extension());
        file.message.attachment = Some(Attachment {
            name,
            content: String::from_utf8(bytes).map_err(std::io::Error::other)?,
        });
        files.push(file);
    }
    let last = files.pop().unwrap_or_default();
    for file in files {
        speak::say(session, file).await?;
    }
    Ok(last)
}

pub(crate) async fn confirm_erasure(session: &mut Session) -> db::Result<Reply> {
    let t = session.texts();
    questions::ask(session, Pending::Erasure, t.really_erase(), vec![t.erase_me()]).await
}

/// Erases a person once their farewell has gone out, since the outbox goes with them.
#[derive(Serialize, Deserialize)]
pub(crate) struct Erase {
    /// Not named `space`: erasure removes the jobs that have one, and this job must finish.
    chat: SpaceId,
}

impl Job for Erase {
    const KIND: &'static str = "erase_person";
    const MAX_ATTEMPTS: Option<i32> = None;

    fn key(&self) -> String {
        self.chat.to_string()
    }
}

pub(crate) async fn begin_erasure(session: &mut Session) -> db::Result<Reply> {
    let chat = session.audience().space();
    session.tx().enqueue(&Erase { chat }).await?;
    Ok(Reply::new(session.texts().farewell()).leaving(Trace::None))
}

pub(crate) async fn erase(
    assistant: Assistant,
    lease: Arc<Lease<Erase>>,
) -> anyhow::Result<Finished> {
    // Real time: this waits for the network, not for an hour of the day.
    let give_up = tokio::time::Instant::now() + MAX_FAREWELL;
    let mut session = loop {
        let mut session = match Session::open(&assistant.services, lease.job.chat).await {
            Err(sqlx::Error::RowNotFound) => {
                return lease.finish(assistant.db().begin().await?, None).await;
            }
            opened => opened?,
        };
        let (tx, chat) = session.parts();
        if tokio::time::Instant::now() >= give_up || !outbox::has_due(tx, chat.audience()).await? {
            break session;
        }
        lease.commit(session.into_tx()).await?;
        tokio::time::sleep(LOOK_EVERY).await;
    };
    let (chat, others) = (session.chat(), session.others().await?);
    actions::withdraw_news_on_leaving(&mut session, &chat).await?;
    let mut tx = session.into_tx();
    archive::erase(&mut tx, chat.audience()).await?;
    for other in &others {
        let mut session = Session::within(tx, &assistant.services, other.chat).await?;
        let news = session.texts().member_erased(describe::names(&others));
        speak::mention(&mut session, Reply::new(news)).await?;
        tx = session.into_tx();
    }
    lease.finish(tx, None).await
}
