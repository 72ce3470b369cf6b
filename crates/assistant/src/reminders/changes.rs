//! Moving, pausing, skipping and deleting a reminder.

use agenda::{
    occurrences::{self, Happened, Of},
    reminders::{self, Reminder, ReminderId},
};
use db::Result;
use sanitize::Clean;
use when::Schedule;

use super::{Goal, cards, why};
use crate::{
    chat::Chat,
    command::after,
    press::OnReminder,
    questions::{self, Pending},
    reply::{Reply, Topic},
};
use memory::actions::{Object, Verb};

pub(crate) enum Change {
    /// Puts these in place of all its times.
    Move {
        schedules: Vec<Schedule>,
        subject: Option<Clean>,
    },
    Rename(Clean),
    Paused(bool),
    Nag(bool),
    /// The next occurrence.
    Skip,
}

pub(crate) async fn change(chat: &mut Chat, id: ReminderId, change: Change) -> Result<Reply> {
    let t = chat.texts();
    let Some(old) = reminders::get(&mut chat.tx, &chat.audience, id).await? else {
        return Ok(Reply::new(t.reminder_gone()));
    };
    let mut new = old.clone();
    let mut news = None;
    match change {
        Change::Move { schedules, subject } => {
            (new.schedules, new.paused) = (schedules, false);
            new.subject = subject.unwrap_or(new.subject);
            new.next_at = new.next_after(chat.now()).or(new.next_after(chat.sent_at));
            occurrences::call_off(&mut chat.tx, &chat.audience, id).await?;
        }
        Change::Rename(subject) => new.subject = subject,
        Change::Paused(paused) => {
            new.paused = paused;
            // A series doesn't make up for its pause. A one-off that it covered comes late rather than never.
            if new.is_series() && new.next_at.is_some_and(|at| at <= chat.now()) {
                new.next_at = new.next_after(chat.now());
            }
            occurrences::call_off(&mut chat.tx, &chat.audience, id).await?;
        }
        Change::Nag(nag) => new.nag = nag,
        Change::Skip => news = skip(chat, &mut new).await?,
    }
    reminders::save(&mut chat.tx, &chat.audience, &new).await?;
    chat.did(Verb::Changed, Object::Reminder, id.0, &new.subject).await?;

    let before = [
        (old.subject != new.subject).then(|| cards::subject(chat, &old)),
        (old.schedules != new.schedules).then(|| cards::timing(chat, &old).join(" ")),
    ];
    let mut lines = vec![t.changed(cards::describe(chat, &new))];
    lines.extend(news.or(t.before(before)));
    Ok(cards::card(chat, &new, lines.join("\n")))
}

async fn skip(chat: &mut Chat, reminder: &mut Reminder) -> Result<Option<String>> {
    let Some(skipped) = reminder.next_at else { return Ok(None) };
    reminder.next_at = reminder.next_after(skipped);
    let mut occurrence =
        occurrences::open(&mut chat.tx, &chat.audience, Of::Reminder(reminder.id), skipped).await?;
    occurrence.note(chat.now(), Happened::Skipped);
    occurrences::save(&mut chat.tx, &chat.audience, &occurrence).await?;
    Ok(Some(chat.texts().skipped(chat.calendar().long(skipped))))
}

pub(crate) async fn act(chat: &mut Chat, id: ReminderId, action: OnReminder) -> Result<Reply> {
    let t = chat.texts();
    let Some(reminder) = reminders::get(&mut chat.tx, &chat.audience, id).await? else {
        return Ok(Reply::new(t.reminder_gone()));
    };
    let described = cards::describe(chat, &reminder);
    match action {
        OnReminder::Paused(paused) => change(chat, id, Change::Paused(paused)).await,
        OnReminder::Nag(nag) => change(chat, id, Change::Nag(nag)).await,
        OnReminder::Skip(at) if reminder.next_at.is_some_and(|next| next.timestamp() == at) => {
            change(chat, id, Change::Skip).await
        }
        OnReminder::Show | OnReminder::Skip(_) => Ok(cards::card(chat, &reminder, described)),
        OnReminder::Why => why::explain(chat, &reminder).await,
        OnReminder::Move => {
            let text = format!("{described}\n\n{}", t.type_new_time());
            questions::ask(chat, Pending::Time(Goal::Move(id)), text, Vec::new()).await
        }
        OnReminder::Delete => {
            reminders::delete(&mut chat.tx, &chat.audience, id).await?;
            chat.did(Verb::Deleted, Object::Reminder, id.0, &reminder.subject).await?;
            // Still its topic, so that a second "cancel that" doesn't reach the reminder before it.
            Ok(Reply::new(t.deleted(described)).about(Topic::Reminder(id)))
        }
    }
}

/// "Cancel the reminder about milk", and the like.
pub(crate) async fn change_by_name(chat: &mut Chat, text: &str) -> Result<Option<Reply>> {
    const VERBS: [(&str, Option<Change>); 4] = [
        ("cancel|delete|remove|отмени|отменить|удали|удалить|убери", None),
        ("pause|приостанови", Some(Change::Paused(true))),
        ("resume|возобнови", Some(Change::Paused(false))),
        ("skip|пропусти", Some(Change::Skip)),
    ];
    let named = VERBS.into_iter().find_map(|(verbs, wanted)| {
        let rest = after(after(text, verbs)?, "the reminder|my reminder|reminder|напоминание")?;
        Some((after(rest, "about|to|for|про|об|о").unwrap_or(rest), wanted))
    });
    let Some((words, wanted)) = named.filter(|(words, _)| !words.is_empty()) else {
        return Ok(None);
    };
    let words = Clean::new(words.trim_end_matches(['.', '!']));
    let found = reminders::named(&mut chat.tx, &chat.audience, Some(&words), true).await?;
    Ok(Some(match (found.as_slice(), wanted) {
        ([only], Some(wanted)) => change(chat, only.id, wanted).await?,
        ([only], None) => act(chat, only.id, OnReminder::Delete).await?,
        _ => Reply::new(chat.texts().which_one()).then(cards::list(chat, 0).await?),
    }))
}
