//! `/status`, `/context` and `/sync`: the assistant about itself.

use db::{Result, queue::Queue};

use actions::{Session, tools};

use crate::{
    jobs::alerts,
    reply::{Reply, Trace},
};

pub(super) async fn show(session: &mut Session) -> Result<Reply> {
    let chat = session.chat();
    let (t, calendar) = (session.texts(), session.calendar());
    let mut lines = vec![
        t.status_zone(session.prefs().zone, calendar.time(session.now())),
        if session.prefs().chat_memory { t.status_memory_on() } else { t.status_memory_off() },
        session
            .settings()
            .model
            .as_ref()
            .map_or(t.model_not_connected(), |model| t.status_model(&model.planner)),
    ];

    let notion = sync::status(session.tx(), chat.audience()).await?;
    if session.settings().notion.is_none() {
        lines.push(t.notion_not_connected());
    } else if notion.databases == 0 {
        lines.push(t.notion_needs_setup());
    } else {
        let last = notion.last_sync.map_or(t.never(), |at| calendar.short(at));
        lines.push(t.notion_figures(last, notion.waiting, notion.dead));
        lines.extend(notion.progress.map(|rows| t.notion_progress(rows)));
        lines.extend(notion.errors.iter().map(|error| format!("⚠ {error}")));
    }

    let jobs = session.tx().backlog(Queue::Jobs).await?;
    // This very turn is one of them.
    let waiting = jobs.iter().map(|kind| kind.waiting).sum::<i64>() - 1;
    lines.push(t.status_jobs(waiting.max(0), jobs.iter().map(|kind| kind.dead).sum::<i64>()));
    if session.audience().is_owner() {
        lines
            .extend(jobs.iter().filter_map(|jobs| {
                Some(format!("⚠ {}: {}", jobs.kind, jobs.last_error.as_ref()?))
            }));
        if notion.dead > 0 || jobs.iter().any(|kind| kind.dead > 0) {
            return Ok(alerts::with_retry(session, Reply::lines(lines)));
        }
    }
    Ok(Reply::lines(lines))
}

/// What the planner would be told with the message `text`.
pub(super) async fn context(session: &mut Session, text: &str) -> Result<Reply> {
    let budget = session
        .settings()
        .model
        .as_ref()
        .map_or(tools::BUDGET_WITHOUT_MODEL, |model| model.context_tokens);
    let context = tools::context(session, text, budget, None).await?;
    Ok(Reply::new(session.texts().context_heading())
        .then(Reply::new(context.text))
        .leaving(Trace::Heading))
}

pub(super) async fn sync(session: &mut Session) -> Result<Reply> {
    if session.settings().notion.is_none() {
        let (t, is_owner) = (session.texts(), session.audience().is_owner());
        return Ok(Reply::new(if is_owner {
            t.notion_would_add()
        } else {
            t.notion_not_connected()
        }));
    }
    let (tx, chat) = session.parts();
    sync::request_pass(tx, Some(chat.audience())).await?;
    Ok(Reply::new(session.texts().syncing()))
}
