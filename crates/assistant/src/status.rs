//! `/help`, `/status`, `/context` and `/sync`: the assistant about itself.

use db::{Result, queue::Queue};

use crate::{
    alerts,
    chat::Chat,
    planner,
    reply::{Reply, Trace},
};

pub(crate) fn help(chat: &Chat) -> Reply {
    let (t, settings) = (chat.texts(), &chat.settings);
    let missing = [
        settings.model.is_none().then(|| t.model_would_add()),
        settings.notion.is_none().then(|| t.notion_would_add()),
    ];
    missing.into_iter().flatten().map(Reply::new).fold(Reply::new(t.help()), Reply::then)
}

pub(crate) async fn show(chat: &mut Chat) -> Result<Reply> {
    let (t, calendar) = (chat.texts(), chat.calendar());
    let mut lines = vec![
        t.status_zone(chat.standing.zone, calendar.time(chat.now())),
        if chat.standing.chat_memory { t.status_memory_on() } else { t.status_memory_off() },
        chat.settings
            .model
            .as_ref()
            .map_or(t.model_not_connected(), |model| t.status_model(&model.planner)),
    ];

    let notion = sync::status(&mut chat.tx, &chat.audience).await?;
    if chat.settings.notion.is_none() {
        lines.push(t.notion_not_connected());
    } else if notion.databases == 0 {
        lines.push(t.notion_needs_setup());
    } else {
        let last = notion.last_sync.map_or(t.never(), |at| calendar.short(at));
        lines.push(t.notion_figures(last, notion.waiting, notion.dead));
        lines.extend(notion.progress.map(|rows| t.notion_progress(rows)));
        lines.extend(notion.errors.iter().map(|error| format!("⚠ {error}")));
    }

    let jobs = chat.tx.backlog(Queue::Jobs).await?;
    // This very turn is one of them.
    let waiting = jobs.iter().map(|kind| kind.waiting).sum::<i64>() - 1;
    lines.push(t.status_jobs(waiting.max(0), jobs.iter().map(|kind| kind.dead).sum::<i64>()));
    if chat.audience.is_owner() {
        lines
            .extend(jobs.iter().filter_map(|jobs| {
                Some(format!("⚠ {}: {}", jobs.kind, jobs.last_error.as_ref()?))
            }));
        if notion.dead > 0 || jobs.iter().any(|kind| kind.dead > 0) {
            return Ok(alerts::with_retry(chat, Reply::lines(lines)));
        }
    }
    Ok(Reply::lines(lines))
}

/// What the planner would be told with the message `text`.
pub(crate) async fn context(chat: &mut Chat, text: &str) -> Result<Reply> {
    let budget = chat
        .settings
        .model
        .as_ref()
        .map_or(planner::BUDGET_WITHOUT_MODEL, |model| model.context_tokens);
    let context = planner::context(chat, text, budget, None).await?;
    Ok(Reply::new(chat.texts().context_heading())
        .then(Reply::new(context.text))
        .leaving(Trace::Heading))
}

pub(crate) async fn sync(chat: &mut Chat) -> Result<Reply> {
    if chat.settings.notion.is_none() {
        return Ok(Reply::new(chat.texts().notion_would_add()));
    }
    sync::request_pass(&mut chat.tx, Some(&chat.audience)).await?;
    Ok(Reply::new(chat.texts().syncing()))
}
