//! Moving, pausing, skipping and deleting a reminder.

use agenda::{
    occurrences,
    reminders::{self, Reminder, ReminderId},
};
use db::Result;
use sanitize::Clean;
use when::{NagPace, Schedule};

use super::{Goal, Nags, Origin, cards, why};
use crate::{
    chat::Chat,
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
    NagAt(NagPace),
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
    if matches!(change, Change::Paused(_) | Change::Skip) {
        new.adopt_snooze();
    }
    match change {
        // A series stays paused, and what was skipped or snoozed stays so.
        Change::Move { schedules, subject }
            if old.is_series()
                && schedules.iter().any(|one| matches!(one, Schedule::Series(_))) =>
        {
            new.reschedule(schedules, chat.now(), chat.standing.zone);
            new.subject = subject.unwrap_or(new.subject);
        }
        Change::Move { schedules, subject } => {
            (new.schedules, new.paused) = (schedules, false);
            new.subject = subject.unwrap_or(new.subject);
            new.next_at = new.next_after(chat.now()).or(new.next_after(chat.sent_at));
            call_off(chat, &mut new).await?;
        }
        Change::Rename(subject) => new.subject = subject,
        Change::Paused(paused) => {
            new.paused = paused;
            // A series doesn't make up for its pause. A one-off that it covered comes late rather than never.
            if new.is_series() && new.next_at.is_some_and(|at| at <= chat.now()) {
                new.next_at = new.next_after(chat.now());
            }
            call_off(chat, &mut new).await?;
        }
        Change::Nag(false) => new.nag = false,
        Change::Nag(true) | Change::NagAt(_) => {
            new.nag = true;
            if let Change::NagAt(pace) = change {
                let origin = Origin { pace: Some(pace), ..Origin::stored_in(&old) };
                new.origin = serde_json::json!(origin);
            }
            if !start_nagging(chat, &new).await? {
                return Ok(cards::card(chat, &old, t.already_settled(cards::subject(chat, &old))));
            }
        }
        Change::Skip => {
            if old.next_at.is_none() {
                call_off(chat, &mut new).await?;
            }
            news = skip(chat, &mut new).await?;
        }
    }
    reminders::save(&mut chat.tx, &chat.audience, &new).await?;
    chat.did(Verb::Changed, Object::Reminder, id.0, &new.subject).await?;

    let before = [
        (old.subject != new.subject).then(|| cards::subject(chat, &old)),
        (old.schedules != new.schedules).then(|| cards::timing(chat, &old).join(" ")),
    ];
    let mut lines = vec![t.changed(cards::describe(chat, &new))];
    lines.extend(news.or(t.before(before)));
    if !old.is_series() || old.schedules == new.schedules {
        return Ok(cards::card(chat, &new, lines.join("\n")));
    }
    // "To 8pm this Monday" may have meant one day.
    lines.push(t.whole_series_changed());
    let back = questions::offer(chat, Pending::MovedSeries(id, old.schedules)).await?;
    Ok(cards::card(chat, &new, lines.join("\n")).undone_by(t.undo(), back))
}

async fn call_off(chat: &mut Chat, reminder: &mut Reminder) -> Result<()> {
    reminder.snoozed_until = None;
    occurrences::call_off(&mut chat.tx, &chat.audience, reminder.id).await
}

/// Takes up the occurrence that came last, if it is still open. False if there is nothing left to nag about.
async fn start_nagging(chat: &mut Chat, reminder: &Reminder) -> Result<bool> {
    const STILL_OPEN: chrono::TimeDelta = chrono::TimeDelta::hours(1);
    let (now, is_over) = (chat.now(), reminder.next_at.is_none());
    let last = occurrences::last_that_came(&mut chat.tx, &chat.audience, reminder.id).await?;
    let open =
        last.filter(|last| !last.done && (is_over || now - last.last_came_at() <= STILL_OPEN));
    let Some(mut open) = open.filter(|_| !reminder.paused) else { return Ok(!is_over) };
    if let Some(nags) = Nags::of(reminder).filter(|_| open.again_at.is_none() || !open.snoozed) {
        (open.again_at, open.snoozed, open.nags) =
            (Some(chat.outside_quiet_hours(now + nags.every)), false, 0);
        occurrences::save(&mut chat.tx, &chat.audience, &open).await?;
    }
    Ok(true)
}

async fn skip(chat: &mut Chat, reminder: &mut Reminder) -> Result<Option<String>> {
    let Some(skipped) = reminder.next_at else { return Ok(None) };
    reminder.next_at = reminder.next_after(skipped);
    occurrences::skip_ahead(&mut chat.tx, &chat.audience, reminder.id, skipped).await?;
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
            let undo = questions::offer(chat, Pending::DeletedReminder(Box::new(reminder))).await?;
            Ok(Reply::new(t.deleted(described))
                .about(Topic::Reminder(id))
                .undone_by(t.bring_back(), undo))
        }
    }
}

/// Undoes a deletion. A one-off whose time has gone by meanwhile comes at once.
pub(crate) async fn restore(chat: &mut Chat, mut old: Reminder) -> Result<Reply> {
    old.adopt_snooze();
    if old.is_series() && old.next_at.is_some_and(|at| at <= chat.now()) {
        old.next_at = old.next_after(chat.now());
    }
    let restored = reminders::restore(&mut chat.tx, &chat.audience, &old).await?;
    chat.did(Verb::Added, Object::Reminder, old.id.0, &restored.subject).await?;
    Ok(cards::card(chat, &restored, chat.texts().brought_back(cards::describe(chat, &restored))))
}
