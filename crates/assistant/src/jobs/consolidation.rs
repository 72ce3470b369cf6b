//! Memory's background work: facts by day, and by night the day's note, missed facts and tidying.

use std::sync::Arc;

use actions::{Action, Change, MemoryAction, MemoryChange, Session, perform};
use anyhow::Result;
use chrono::{DateTime, Days, NaiveTime, TimeDelta, Utc};
use db::queue::{Finished, Job, Lease};
use memory::{
    day_notes::Draft,
    facts::{
        self,
        extractor::{Batch, ExtractFacts, Pass},
    },
};
use people::{Audience, SpaceId};
use serde::{Deserialize, Serialize};

use super::suggestions;
use crate::{Assistant, render, speak};

/// The attempts of one job after which an answer of no use counts as the model's last word.
const MAX_REFUSALS: i32 = 3;
/// How long messages that the model can't read for facts wait, and hold back those after them.
const UNREAD_WAIT: TimeDelta = TimeDelta::days(7);

/// Starts each chat's consolidation. It stays due through downtime, and every step is safe to repeat.
#[derive(Serialize, Deserialize)]
pub struct Consolidate;

impl Job for Consolidate {
    const KIND: &'static str = "consolidate";
    const MAX_ATTEMPTS: Option<i32> = None;
}

impl Consolidate {
    /// The first time after `now` that the clock in UTC shows `at`.
    pub fn next_after(now: DateTime<Utc>, at: NaiveTime) -> DateTime<Utc> {
        let today = now.date_naive().and_time(at).and_utc();
        if today > now { today } else { today + Days::new(1) }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ConsolidateChat(SpaceId);

impl Job for ConsolidateChat {
    const KIND: &'static str = "consolidate_chat";

    fn key(&self) -> String {
        self.0.to_string()
    }
}

pub(crate) async fn start_consolidation(
    assistant: Assistant,
    lease: Arc<Lease<Consolidate>>,
) -> Result<Finished> {
    let is_night = assistant.check_clock().await?;
    let mut tx = assistant.db().begin().await?;
    if is_night {
        for history in Audience::all_histories(&mut tx).await? {
            tx.enqueue(&ConsolidateChat(history)).await?;
        }
    }
    let next = Consolidate::next_after(tx.now(), assistant.settings().facts.consolidate_at);
    lease.finish(tx, Some(next)).await
}

pub(crate) async fn consolidate_chat(
    assistant: Assistant,
    lease: Arc<Lease<ConsolidateChat>>,
) -> Result<Finished> {
    let space = lease.job.0;
    // What needs no model goes first, so that it happens whatever the model does.
    let mut session = Session::open(&assistant.services, space).await?;
    let chat = session.chat();
    facts::merge_duplicates(session.tx(), chat.audience()).await?;
    facts::reindex(session.tx(), chat.audience(), assistant.settings()).await?;
    facts::active(session.tx(), chat.audience(), &assistant.settings().facts).await?;
    lease.commit(session.into_tx()).await?;

    let noted = write_day_notes(&assistant, space, &lease).await;
    for pass in [Pass::Day, Pass::Night] {
        extract(&assistant, space, pass, &lease).await?;
    }
    noted?;
    lease.finish(assistant.db().begin().await?, None).await
}

pub(crate) async fn extract_facts(
    assistant: Assistant,
    lease: Arc<Lease<ExtractFacts>>,
) -> Result<Finished> {
    extract(&assistant, lease.job.0, Pass::Day, &lease).await?;
    lease.finish(assistant.db().begin().await?, None).await
}

async fn extract<J: Job>(
    assistant: &Assistant,
    space: SpaceId,
    pass: Pass,
    lease: &Lease<J>,
) -> Result<()> {
    let Some(llm) =
        assistant.llm.as_ref().filter(|_| assistant.settings().facts.extraction_enabled)
    else {
        return Ok(());
    };
    loop {
        let mut session = Session::open(&assistant.services, space).await?;
        let chat = session.chat();
        let batch = Batch::next(
            session.tx(),
            chat.audience(),
            chat.prefs(),
            &assistant.settings().facts,
            pass,
        )
        .await?;
        let Some(batch) = batch.filter(|_| chat.prefs().chat_memory) else { return Ok(()) };
        lease.commit(session.into_tx()).await?;
        // The batch waits until the family has its group to itself again.
        if !assistant.is_still_private(chat.audience()).await? {
            return Ok(());
        }

        let claims = batch.read(&llm.on_account(chat.audience().account().0)).await;
        assistant.account_for_model_calls().await;
        let claims = match claims {
            Err(error) if is_last_word(&error, lease) => {
                tracing::warn!("some messages wait to be read for facts: {error}");
                assistant.report_unread_facts(UNREAD_WAIT).await?;
                let mut tx = assistant.db().begin().await?;
                let overdue = tx.now() - UNREAD_WAIT;
                if !batch.pass_over_before(overdue, &mut tx, chat.audience()).await? {
                    // The next statement tries again, and so does each night.
                    return Ok(());
                }
                lease.commit(tx).await?;
                continue;
            }
            claims => claims?,
        };
        if !batch.is_empty() {
            assistant.report_facts_read().await?;
        }
        // Someone may have come in meanwhile.
        if !claims.is_empty() && !assistant.is_still_private(chat.audience()).await? {
            return Ok(());
        }
        let Some(mut session) = Session::reopen(&assistant.services, chat.audience()).await? else {
            continue;
        };
        if batch.finish(session.tx(), chat.audience()).await? {
            if pass == Pass::Night {
                suggestions::sweep(&mut session, batch.span()).await?;
            }
            let learned =
                perform(&mut session, Action::Memory(MemoryAction::Learn(claims))).await?;
            if matches!(learned.change(), Some(Change::Memory(MemoryChange::Saved { facts, .. })) if !facts.is_empty())
            {
                let mut news = render::outcome(&mut session, learned).await?;
                news.message.silent = true;
                // A group's headcount holds only for now, so its news can't wait out quiet hours.
                if chat.audience().is_group() {
                    speak::say(&mut session, news).await?
                } else {
                    speak::mention(&mut session, news).await?
                }
            }
        }
        lease.commit(session.into_tx()).await?;
    }
}

async fn write_day_notes(
    assistant: &Assistant,
    space: SpaceId,
    lease: &Lease<ConsolidateChat>,
) -> Result<()> {
    let Some((llm, model)) = assistant.llm.as_ref().zip(assistant.settings().model.as_ref()) else {
        return Ok(());
    };
    loop {
        let mut session = Session::open(&assistant.services, space).await?;
        let chat = session.chat();
        let draft =
            Draft::next(session.tx(), chat.audience(), chat.prefs(), model.context_tokens).await?;
        let Some(draft) = draft.filter(|_| chat.prefs().chat_memory) else { return Ok(()) };
        lease.commit(session.into_tx()).await?;

        let note = draft.write(&llm.on_account(chat.audience().account().0)).await;
        assistant.account_for_model_calls().await;
        let note = match note {
            // A day that the model keeps failing on must not block all later ones.
            Err(error @ (llm::Error::Unusable(_) | llm::Error::ContextTooLong))
                if is_last_word(&error, lease) =>
            {
                tracing::warn!("a day gets no note: {error}");
                None
            }
            note => note?,
        };
        let Some(mut session) = Session::reopen(&assistant.services, chat.audience()).await? else {
            continue;
        };
        draft.save(session.tx(), chat.audience(), chat.prefs(), note).await?;
        lease.commit(session.into_tx()).await?;
    }
}

/// Whether to stop asking for now. An outage or a spent quota is waited out instead.
fn is_last_word<J: Job>(error: &llm::Error, lease: &Lease<J>) -> bool {
    use llm::Error::{ContextTooLong, ModelNotFound, Rejected, Unusable};
    matches!(error, Unusable(_) | ContextTooLong | Rejected(_) | ModelNotFound(_))
        && lease.attempt() >= MAX_REFUSALS
}
