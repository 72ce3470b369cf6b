//! `/why`: when a reminder was due, each attempt to deliver it, and what came of it.

use agenda::{
    items::{Filter, Kind},
    occurrences::{self, Of},
    reminders::{self, Reminder},
};
use db::Result;
use messenger::outbox;
use sanitize::Clean;

use super::cards;
use crate::{
    chat::Chat,
    items,
    reply::{Reply, Topic},
};

const OCCURRENCES_SHOWN: u32 = 3;

/// About the reminder or timed task that is named by `words`, or is the `topic`, or else the latest.
pub(crate) async fn why_typed(chat: &mut Chat, topic: Option<Topic>, words: &str) -> Result<Reply> {
    let of = match topic.filter(|_| words.is_empty()) {
        Some(Topic::Reminder(id)) => Some(Of::Reminder(id)),
        Some(Topic::Item(id)) => Some(Of::Item(id)),
        Some(Topic::Occurrence(id)) => {
            occurrences::get(&mut chat.tx, &chat.audience, id).await?.map(|one| one.of())
        }
        _ => named(chat, words).await?,
    };
    let explained = match of {
        Some(Of::Reminder(id)) => match reminders::get(&mut chat.tx, &chat.audience, id).await? {
            Some(reminder) => Some(explain(chat, &reminder).await?),
            None => None,
        },
        Some(of @ Of::Item(id)) => {
            match agenda::items::get(&mut chat.tx, &chat.audience, id).await? {
                Some(item) => {
                    let lines = [vec![items::line(chat, &item)], history(chat, of).await?].concat();
                    Some(Reply::lines(lines).about(Topic::Item(id)))
                }
                None => None,
            }
        }
        None => None,
    };
    Ok(explained.unwrap_or_else(|| Reply::new(chat.texts().no_such_reminder())))
}

async fn named(chat: &mut Chat, words: &str) -> Result<Option<Of>> {
    let words = Some(Clean::new(words)).filter(|words| !words.is_empty());
    let last = occurrences::latest(&mut chat.tx, &chat.audience, None, 1).await?.pop();
    if let (None, Some(of @ Of::Item(_))) = (&words, last.map(|last| last.of())) {
        return Ok(Some(of));
    }
    let found = reminders::named(&mut chat.tx, &chat.audience, words.as_ref(), false).await?;
    if !found.is_empty() || words.is_none() {
        return Ok(found.first().map(|reminder| Of::Reminder(reminder.id)));
    }
    let open = Filter::open(&[Kind::Task, Kind::Post], chat.standing.zone);
    let filter = Filter { words: words.as_ref(), with_finished: true, ..open };
    let found = agenda::items::list(&mut chat.tx, &chat.audience, filter, 0, 1).await?;
    Ok(found.first().map(|item| Of::Item(item.id)))
}

pub(super) async fn explain(chat: &mut Chat, reminder: &Reminder) -> Result<Reply> {
    let mut lines = vec![cards::describe(chat, reminder)];
    lines.extend(history(chat, Of::Reminder(reminder.id)).await?);
    Ok(cards::card(chat, reminder, lines.join("\n")))
}

async fn history(chat: &mut Chat, of: Of) -> Result<Vec<String>> {
    let (t, calendar) = (chat.texts(), chat.calendar());
    let mut lines = Vec::new();
    let latest =
        occurrences::latest(&mut chat.tx, &chat.audience, Some(of), OCCURRENCES_SHOWN).await?;
    lines.extend(latest.is_empty().then(|| format!("\n{}", t.not_due_yet())));
    for occurrence in latest.iter().rev() {
        let attempts =
            outbox::attempts(&mut chat.tx, &chat.audience, &Topic::Occurrence(occurrence.id).tag())
                .await?;
        let mut steps: Vec<_> =
            attempts.iter().map(|attempt| (attempt.at, t.outcome(&attempt.outcome))).collect();
        steps.extend(occurrence.history.iter().map(|step| (step.at, calendar.happened(step.what))));
        steps.sort_by_key(|(at, _)| *at);
        lines.push(format!("\n{}", t.due_at(calendar.long(occurrence.due_at))));
        lines.extend(steps.is_empty().then(|| format!("• {}", t.waits_to_be_sent())));
        lines.extend(
            steps
                .iter()
                .map(|(at, what)| format!("• {} — {what}", calendar.exact(*at, occurrence.due_at))),
        );
    }
    Ok(lines)
}
