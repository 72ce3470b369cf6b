//! Which jobs a worker does, and how often. They are independent: none waits for another.

use std::sync::Arc;

use anyhow::Result;
use assistant::{Assistant, Consolidate, traces};
use chrono::TimeDelta;
use db::queue::{Finished, Job, Lease, Queue, Workers};
use memory::{
    action_log, messages,
    preferences::ChatSettings,
    suggestions,
    summaries::{SummarizeNow, Summarizer, SummaryTick},
};
use messenger::{inbox, outbox, telegram::Sender};
use people::{Audience, invitations};
use serde::{Deserialize, Serialize};
use sync::Engine;

use crate::{DailyBackup, HOOKS};

const CLEANUP_EVERY: TimeDelta = TimeDelta::hours(1);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    OnSchedule,
    /// Each job is due now, whenever it last ran.
    AllNow,
}

#[derive(Serialize, Deserialize)]
struct Cleanup;

impl Job for Cleanup {
    const KIND: &'static str = "cleanup";
    const MAX_ATTEMPTS: Option<i32> = None;
}

#[derive(Serialize, Deserialize)]
struct WorkContextTick;

impl Job for WorkContextTick {
    const KIND: &'static str = "work_context_tick";
    const MAX_ATTEMPTS: Option<i32> = None;
}

/// Adds the worker's jobs to `workers`, and makes sure that the periodic ones are queued.
pub async fn serve(assistant: &Assistant, workers: &mut Workers, start: Start) -> Result<()> {
    let (db, settings) = (assistant.db(), assistant.settings());
    let mut tx = db.begin().await?;
    if let Some(engine) = Engine::new(db.clone(), settings.clone())? {
        engine.serve(workers);
        engine.schedule(&mut tx).await?;
    }
    assistant.serve_jobs(workers);
    if let Some(telegram) = assistant.telegram() {
        Sender { db: db.clone(), telegram: telegram.clone(), hooks: HOOKS }.serve(workers);
    }
    if let Some((llm, model)) = assistant.llm().zip(settings.model.as_ref())
        && settings.memory.enabled
        && settings.memory.summary_enabled
    {
        let summarizer = Summarizer {
            db: db.clone(),
            settings: settings.clone(),
            llm: llm.clone(),
            budget: model.context_tokens,
        };
        let state = (assistant.clone(), summarizer);
        workers.serve(2, &state, summarize_burst);
        workers.serve(1, &state, summarize);
        // A model call for each start would be waste.
        let wait =
            if start == Start::AllNow { TimeDelta::zero() } else { settings.memory.summary_every };
        tx.enqueue_at(&SummaryTick, db.now() + wait).await?;
    }
    assistant.recall().serve(workers);
    assistant.recall().schedule(&mut tx).await?;
    let night = Consolidate::next_after(db.now(), settings.facts.consolidate_at);
    tx.enqueue_at(&Consolidate, if start == Start::AllNow { db.now() } else { night }).await?;
    if settings.work_context.enabled {
        workers.serve(1, assistant, refresh_work_context);
        tx.enqueue(&WorkContextTick).await?;
    }
    DailyBackup::serve(db, settings, workers, &mut tx, start).await?;
    workers.serve(1, assistant, clean_up);
    tx.enqueue(&Cleanup).await?;
    Ok(tx.commit().await?)
}

async fn summarize(
    (assistant, summarizer): (Assistant, Summarizer),
    lease: Arc<Lease<SummaryTick>>,
) -> Result<Finished> {
    summarizer.tick(&lease).await?;
    assistant.account_for_model_calls().await;
    again_after(&assistant, &lease, assistant.settings().memory.summary_every).await
}

async fn summarize_burst(
    (assistant, summarizer): (Assistant, Summarizer),
    lease: Arc<Lease<SummarizeNow>>,
) -> Result<Finished> {
    while summarizer.summarize(lease.job.0, &lease).await? {}
    assistant.account_for_model_calls().await;
    lease.finish(summarizer.db.begin().await?, None).await
}

async fn refresh_work_context(
    assistant: Assistant,
    lease: Arc<Lease<WorkContextTick>>,
) -> Result<Finished> {
    let everyone = Audience::all_chats(&mut assistant.db().begin().await?).await?;
    for audience in everyone {
        let mut tx = assistant.db().begin().await?;
        let audience = Audience::lock(&mut tx, audience.history()).await?;
        let zone = ChatSettings::of(&mut tx, &audience, assistant.settings()).await?.zone;
        agenda::work_context::refresh(&mut tx, &audience, zone).await?;
        lease.commit(tx).await?;
    }
    again_after(&assistant, &lease, assistant.settings().work_context.every).await
}

async fn clean_up(assistant: Assistant, lease: Arc<Lease<Cleanup>>) -> Result<Finished> {
    if assistant.check_clock().await? {
        delete_expired(&assistant, &lease).await?;
    } else {
        tracing::warn!("nothing expires until Telegram confirms this machine's clock");
    }
    assistant.report_dead_jobs().await?;
    let kinds = assistant.db().autocommit().await?.backlog(Queue::Jobs).await?;
    let backups = kinds.iter().find(|jobs| jobs.kind == DailyBackup::KIND);
    assistant.report_backup(backups.and_then(|jobs| jobs.last_error.as_ref())).await?;
    again_after(&assistant, &lease, CLEANUP_EVERY).await
}

async fn delete_expired(assistant: &Assistant, lease: &Lease<Cleanup>) -> Result<()> {
    let mut tx = assistant.db().begin().await?;
    if let Some(ttl) = assistant.settings().memory.ttl {
        while messages::delete_expired(&mut tx, ttl).await?
            || traces::delete_expired(&mut tx, ttl).await?
        {
            lease.commit(tx).await?;
            tx = assistant.db().begin().await?;
        }
        suggestions::delete_expired(&mut tx, ttl).await?;
    }
    action_log::delete_expired(&mut tx).await?;
    inbox::delete_expired(&mut tx).await?;
    outbox::delete_expired(&mut tx).await?;
    invitations::delete_expired(&mut tx).await?;
    agenda::reminders::delete_expired(&mut tx).await?;
    agenda::events::delete_expired(&mut tx).await?;
    agenda::subscriptions::delete_expired(&mut tx).await?;
    assistant::delete_expired_questions(&mut tx).await?;
    actions::delete_expired_changes(&mut tx).await?;
    assistant::delete_expired_usage(&mut tx).await?;
    lease.commit(tx).await
}

async fn again_after<J: Job>(
    assistant: &Assistant,
    lease: &Lease<J>,
    period: TimeDelta,
) -> Result<Finished> {
    let db = assistant.db();
    lease.finish(db.begin().await?, Some(db.now() + period)).await
}
