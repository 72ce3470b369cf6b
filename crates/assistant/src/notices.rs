//! News from the background, put into words for those whom it concerns.

use std::sync::Arc;

use anyhow::Result;
use db::{
    Tx,
    queue::{Finished, Lease},
};
use memory::preferences::StandingChanged;
use messenger::telegram::{Flooded, Joined, MOST_UPDATES, Outage};
use people::Audience;
use sync::{Event, Notice, Resumed};

use crate::{Assistant, chat::Chat, guests, preferences, press::Press, reminders, reply::Reply};

/// A new zone or new hours change when things are due, whether the change was made here or in Notion.
pub(crate) async fn standing_changed(
    assistant: Assistant,
    lease: Arc<Lease<StandingChanged>>,
) -> Result<Finished> {
    let mut chat = Chat::open(&assistant, lease.job.0).await?;
    if let Some(offer) = reminders::offer_to_move_series(&mut chat).await? {
        chat.mention(offer).await?;
    }
    if chat.standing.zone_is_chosen {
        memory::facts::settle_routines(&mut chat.tx, &chat.audience, chat.standing.zone).await?;
        memory::preferences::spread_zone(&mut chat.tx, &chat.audience, &chat.settings).await?;
    }
    chat.tx.enqueue(&agenda::Alarm(lease.job.0)).await?;
    sync::chat_changed(&mut chat.tx, &chat.audience).await?;
    lease.finish(chat.tx, None).await
}

pub(crate) async fn joined(assistant: Assistant, lease: Arc<Lease<Joined>>) -> Result<Finished> {
    let mut tx = assistant.db.begin().await?;
    let guest = Audience::of(&mut tx, lease.job.person).await?;
    if let Some(host) = lease.job.invited_by {
        let mut chat = Chat::within(tx, &assistant, host).await?;
        let (t, name) = (chat.texts(), guests::name(&guest));
        chat.mention(
            Reply::new(t.person_joined(&name)).row([(t.remove(), Press::Remove(guest.chat_id()))]),
        )
        .await?;
        tx = chat.tx;
    }
    // Notion may hold rows that were waiting for this person.
    sync::request_pass(&mut tx, None).await?;
    lease.finish(tx, None).await
}

pub(crate) async fn outage(assistant: Assistant, lease: Arc<Lease<Outage>>) -> Result<Finished> {
    let Outage { from, to } = lease.job;
    let tx = assistant.db.begin().await?;
    let news = |chat: &Chat| {
        Reply::new(chat.texts().outage(chat.calendar().long(from), chat.calendar().long(to)))
    };
    lease.finish(assistant.tell_owners(tx, news).await?, None).await
}

/// Ahead of the chat's answers, which may take many minutes to go out.
pub(crate) async fn flooded(assistant: Assistant, lease: Arc<Lease<Flooded>>) -> Result<Finished> {
    let mut chat = Chat::open(&assistant, lease.job.0).await?;
    chat.say(Reply::new(chat.texts().flooded(MOST_UPDATES)).urgent()).await?;
    lease.finish(chat.tx, None).await
}

pub(crate) async fn from_notion(
    assistant: Assistant,
    lease: Arc<Lease<Notice>>,
) -> Result<Finished> {
    let mut chat = Chat::open(&assistant, lease.job.space).await?;
    let news = Reply::new(chat.texts().sync_event(&lease.job.event));
    match lease.job.event {
        Event::PassFinished { .. } | Event::PassFailed { .. } => chat.say(news).await?,
        Event::AskConsent => {
            if let Some(question) = preferences::notion_question(&mut chat).await? {
                chat.mention(question).await?;
            }
        }
        _ => chat.mention(news).await?,
    }
    lease.finish(chat.tx, None).await
}

pub(crate) async fn notion_resumed(
    assistant: Assistant,
    lease: Arc<Lease<Resumed>>,
) -> Result<Finished> {
    let mut chat = Chat::open(&assistant, lease.job.space).await?;
    chat.mention(Reply::new(chat.texts().sync_resumed())).await?;
    lease.finish(chat.tx, None).await
}

impl Assistant {
    pub(crate) async fn tell_owners(
        &self,
        mut tx: Tx,
        news: impl Fn(&Chat) -> Reply,
    ) -> db::Result<Tx> {
        for owner in Audience::owners(&mut tx).await? {
            let mut chat = Chat::within(tx, self, owner.space()).await?;
            chat.mention(news(&chat)).await?;
            tx = chat.tx;
        }
        Ok(tx)
    }
}
