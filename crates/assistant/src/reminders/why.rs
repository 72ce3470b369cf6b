//! `/why`: when a reminder was due, each attempt to deliver it, and what came of it.

use agenda::{
    occurrences::{self, Of},
    reminders::{self, Reminder},
};
use db::Result;
use messenger::outbox;
use sanitize::Clean;

use super::cards;
use crate::{
    chat::Chat,
    reply::{Reply, Topic},
};

const OCCURRENCES_SHOWN: u32 = 3;

/// About the reminder that was replied to, or named by `words`, or else the latest.
pub(crate) async fn why_typed(
    chat: &mut Chat,
    replied_to: Option<Topic>,
    words: &str,
) -> Result<Reply> {
    let of = match replied_to {
        Some(Topic::Reminder(id)) => Some(Of::Reminder(id)),
        Some(Topic::Occurrence(id)) => {
            occurrences::get(&mut chat.tx, &chat.audience, id).await?.map(|one| one.of())
        }
        _ => None,
    };
    let words = Some(Clean::new(words)).filter(|words| !words.is_empty());
    let reminder = match of {
        Some(Of::Reminder(id)) => reminders::get(&mut chat.tx, &chat.audience, id).await?,
        _ => reminders::named(&mut chat.tx, &chat.audience, words.as_ref(), false)
            .await?
            .into_iter()
            .next(),
    };
    match reminder {
        Some(reminder) => explain(chat, &reminder).await,
        None => Ok(Reply::new(chat.texts().no_such_reminder())),
    }
}

pub(super) async fn explain(chat: &mut Chat, reminder: &Reminder) -> Result<Reply> {
    let (t, calendar) = (chat.texts(), chat.calendar());
    let mut lines = vec![cards::describe(chat, reminder)];
    let latest =
        occurrences::latest(&mut chat.tx, &chat.audience, reminder.id, OCCURRENCES_SHOWN).await?;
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
    Ok(cards::card(chat, reminder, lines.join("\n")))
}
