//! News from the background, put into words for those whom it concerns.

use std::sync::Arc;

use actions::{Action, Chat, Outcome, PreferenceAction, Session, describe, perform};
use anyhow::Result;
use db::{
    Tx,
    queue::{Finished, Lease},
};
use memory::preferences::SettingsChanged;
use messenger::telegram::{Flooded, Joined, MAX_UPDATES, Outage};
use people::Audience;
use sync::{Event, Notice, Resumed};

use crate::{Assistant, press::Press, render, reply::Reply, speak};

/// A new zone or new hours change when things are due, whether the change was made here or in Notion.
pub(crate) async fn settings_changed(
    assistant: Assistant,
    lease: Arc<Lease<SettingsChanged>>,
) -> Result<Finished> {
    let mut session = Session::open(&assistant.services, lease.job.0).await?;
    let chat = session.chat();
    ask(&mut session, PreferenceAction::NoticeZone).await?;
    if session.prefs().zone_is_chosen {
        memory::facts::settle_routines(session.tx(), chat.audience(), chat.prefs().zone).await?;
        memory::preferences::spread_zone(session.tx(), chat.audience(), assistant.settings())
            .await?;
    }
    session.tx().enqueue(&agenda::Alarm(lease.job.0)).await?;
    sync::chat_changed(session.tx(), chat.audience()).await?;
    lease.finish(session.into_tx(), None).await
}

pub(crate) async fn joined(assistant: Assistant, lease: Arc<Lease<Joined>>) -> Result<Finished> {
    let mut tx = assistant.db().begin().await?;
    let guest = Audience::of(&mut tx, lease.job.person).await?;
    if let Some(host) = lease.job.invited_by {
        let mut session = Session::within(tx, &assistant.services, host).await?;
        let (t, name) =
            (session.texts(), guest.speaker().as_ref().map(describe::name).unwrap_or_default());
        speak::mention(
            &mut session,
            Reply::new(t.person_joined(&name)).row([(t.remove(), Press::Remove(guest.chat_id()))]),
        )
        .await?;
        tx = session.into_tx();
    }
    // Notion may hold rows that were waiting for this person.
    sync::request_pass(&mut tx, None).await?;
    lease.finish(tx, None).await
}

pub(crate) async fn outage(assistant: Assistant, lease: Arc<Lease<Outage>>) -> Result<Finished> {
    let Outage { from, to } = lease.job;
    let tx = assistant.db().begin().await?;
    let news = |chat: &Chat| {
        Reply::new(chat.texts().outage(chat.calendar().long(from), chat.calendar().long(to)))
    };
    lease.finish(assistant.tell_owners(tx, news).await?, None).await
}

/// Ahead of the chat's answers, which may take many minutes to go out.
pub(crate) async fn flooded(assistant: Assistant, lease: Arc<Lease<Flooded>>) -> Result<Finished> {
    let mut session = Session::open(&assistant.services, lease.job.0).await?;
    let notice = Reply::new(session.texts().flooded(MAX_UPDATES)).urgent();
    speak::say(&mut session, notice).await?;
    lease.finish(session.into_tx(), None).await
}

pub(crate) async fn from_notion(
    assistant: Assistant,
    lease: Arc<Lease<Notice>>,
) -> Result<Finished> {
    let mut session = Session::open(&assistant.services, lease.job.space).await?;
    let news = Reply::new(session.texts().sync_event(&lease.job.event));
    match lease.job.event {
        Event::PassFinished { .. } | Event::PassFailed { .. } => {
            speak::say(&mut session, news).await?
        }
        Event::AskConsent => ask(&mut session, PreferenceAction::AskAboutNotion).await?,
        _ => speak::mention(&mut session, news).await?,
    }
    lease.finish(session.into_tx(), None).await
}

pub(crate) async fn notion_resumed(
    assistant: Assistant,
    lease: Arc<Lease<Resumed>>,
) -> Result<Finished> {
    let mut session = Session::open(&assistant.services, lease.job.space).await?;
    let notice = Reply::new(session.texts().sync_resumed());
    speak::mention(&mut session, notice).await?;
    lease.finish(session.into_tx(), None).await
}

/// Puts the question that the action raises, if it raises one.
async fn ask(session: &mut Session, action: PreferenceAction) -> db::Result<()> {
    let question @ Outcome::NeedsConfirmation(_) =
        perform(session, Action::Preference(action)).await?
    else {
        return Ok(());
    };
    let question = render::outcome(session, question).await?;
    speak::mention(session, question).await
}

impl Assistant {
    pub(crate) async fn tell_owners(
        &self,
        mut tx: Tx,
        news: impl Fn(&Chat) -> Reply,
    ) -> db::Result<Tx> {
        for owner in Audience::owners_to_lock(&mut tx).await? {
            let mut session = Session::within(tx, &self.services, owner.space()).await?;
            let news = news(&session);
            speak::mention(&mut session, news).await?;
            tx = session.into_tx();
        }
        Ok(tx)
    }
}
