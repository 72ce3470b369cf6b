//! `/export` and `/forget_me`.

use std::{sync::Arc, time::Duration};

use archive::Format;
use db::queue::{Finished, Job, Lease};
use messenger::outbox::{self, Attachment};
use people::{SpaceId, families};
use serde::{Deserialize, Serialize};

use crate::{
    Assistant,
    chat::Chat,
    family,
    questions::{self, Pending},
    reply::{Reply, Trace},
};

/// Telegram takes 50 MB from a bot, and the size is an estimate.
const LARGEST_EXPORT_BYTES: i64 = 40 << 20;
const LONGEST_FAREWELL: Duration = Duration::from_secs(10);
const LOOK_EVERY: Duration = Duration::from_millis(25);

pub(crate) async fn export(chat: &mut Chat) -> db::Result<Reply> {
    let t = chat.texts();
    if chat.audience.is_in_terminal()
        || archive::estimated_bytes(&mut chat.tx, &chat.audience).await? > LARGEST_EXPORT_BYTES
    {
        return Ok(Reply::new(t.export_by_command(chat.audience.chat_id())));
    }
    let mut files = Vec::new();
    for (format, caption) in
        Format::ALL.into_iter().zip([t.export_json(), t.export_markdown(), t.export_calendar()])
    {
        let mut bytes = Vec::new();
        archive::export(&mut chat.tx, &chat.audience, &chat.standing, format, &mut bytes)
            .await
            .map_err(std::io::Error::other)?;
        let mut file = Reply::new(caption);
        let name = format!("todo_bot-{}.{}", chat.today(), format.extension());
        file.message.attachment = Some(Attachment {
            name,
            content: String::from_utf8(bytes).map_err(std::io::Error::other)?,
        });
        files.push(file);
    }
    let last = files.pop().unwrap_or_default();
    for file in files {
        chat.say(file).await?;
    }
    Ok(last)
}

pub(crate) async fn confirm_erasure(chat: &mut Chat) -> db::Result<Reply> {
    let t = chat.texts();
    questions::ask(chat, Pending::Erasure, t.really_erase(), vec![t.erase_me()]).await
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

pub(crate) async fn begin_erasure(chat: &mut Chat) -> db::Result<Reply> {
    chat.tx.enqueue(&Erase { chat: chat.audience.space() }).await?;
    Ok(Reply::new(chat.texts().farewell()).leaving(Trace::None))
}

pub(crate) async fn erase(
    assistant: Assistant,
    lease: Arc<Lease<Erase>>,
) -> anyhow::Result<Finished> {
    // Real time: this waits for the network, not for an hour of the day.
    let give_up = tokio::time::Instant::now() + LONGEST_FAREWELL;
    let mut chat = loop {
        let mut chat = match Chat::open(&assistant, lease.job.chat).await {
            Err(sqlx::Error::RowNotFound) => {
                return lease.finish(assistant.db.begin().await?, None).await;
            }
            opened => opened?,
        };
        if tokio::time::Instant::now() >= give_up
            || !outbox::has_due(&mut chat.tx, &chat.audience).await?
        {
            break chat;
        }
        lease.commit(chat.tx).await?;
        tokio::time::sleep(LOOK_EVERY).await;
    };
    let others = families::others(&mut chat.tx, &chat.audience).await?;
    crate::news::withdraw_on_leaving(&mut chat).await?;
    archive::erase(&mut chat.tx, &chat.audience).await?;
    for other in &others {
        let home = chat.visit(other).await?;
        chat.mention(Reply::new(
            chat.texts().member_erased(family::names(&others), families::public_id(&others)),
        ))
        .await?;
        chat.come_back(home);
    }
    lease.finish(chat.tx, None).await
}
