//! Setting, changing and deleting a reminder.

use agenda::{
    occurrences::{self, Occurrence},
    reminders::{self, NewReminder, Reminder, ReminderId},
};
use chrono::{DateTime, TimeDelta, Utc};
use db::{Result, Tx};
use memory::action_log::{Object, Verb};
use sanitize::Clean;
use when::{Request, Schedule};

use crate::{
    Change, Chat, Nags, Origin, Outcome, Refusal, ReminderAction, ReminderChange, Session, Shown,
    askers, describe, news::Pace, reversal::Reversal,
};

/// For this long after an occurrence of a series, "nag me" is about that occurrence.
const STILL_OPEN: TimeDelta = TimeDelta::hours(1);

pub(crate) async fn get(session: &mut Session, id: ReminderId) -> Result<Option<Reminder>> {
    reminders::get(&mut session.tx, &session.chat.audience, id).await
}

pub(crate) async fn add(
    session: &mut Session,
    request: Request,
    mut origin: Origin,
) -> Result<Outcome> {
    let quote = origin.quote.take().filter(|_| request.subject.is_empty());
    (origin.thread, origin.pace) = (session.source.thread, request.pace);
    let new = NewReminder {
        subject: quote.unwrap_or_else(|| Clean::new(&request.subject)),
        schedules: request.schedules,
        nag: request.nag,
        origin: serde_json::json!(origin),
        asked_at: session.source.sent_at,
        errand: None,
    };
    let reminder = reminders::add(&mut session.tx, &session.chat.audience, new).await?;
    session.log(Verb::Added, Object::Reminder, reminder.id.0, &reminder.subject).await?;
    session.on_undo(Reversal::AddedReminder(reminder.id));
    Ok(Change::Reminder(reminder, ReminderChange::Added).into())
}

pub(crate) async fn act(
    session: &mut Session,
    id: ReminderId,
    action: ReminderAction,
) -> Result<Outcome> {
    let Some(old) = get(session, id).await? else { return Ok(Refusal::ReminderGone.into()) };
    let (mut new, mut skipped, (tx, chat)) = (old.clone(), None, session.parts());
    match action {
        ReminderAction::Delete => return delete(session, old).await,
        ReminderAction::Rename(subject) => new.subject = subject,
        ReminderAction::Pause(paused) => {
            new.adopt_snooze();
            new.paused = paused;
            pass_missed_times(&mut new, chat.now());
            let ended = call_off(tx, chat, &mut new).await?;
            note_ended(session, &old, ended);
        }
        ReminderAction::Nag(false) => new.nag = false,
        ReminderAction::Nag(true) | ReminderAction::NagAt(_) => {
            new.nag = true;
            if let ReminderAction::NagAt(pace) = action {
                new.origin = serde_json::json!(Origin { pace: Some(pace), ..Origin::of(&old) });
            }
            if !start_nagging(tx, chat, &new).await? {
                let why = Refusal::AlreadySettled(describe::reminder_words(chat, &old));
                return Ok(Shown::Reminder(old, Some(why)).into());
            }
        }
        ReminderAction::Skip(Some(at))
            if old.next_at.map(|next| next.timestamp()) != Some(at.timestamp()) =>
        {
            return Ok(Shown::Reminder(old, None).into());
        }
        ReminderAction::Skip(_) => {
            new.adopt_snooze();
            if old.next_at.is_none() {
                call_off(tx, chat, &mut new).await?;
            }
            skipped = new.next_at;
            if let Some(at) = skipped {
                new.next_at = new.next_after(at);
                occurrences::skip_ahead(tx, &chat.audience, id, at).await?;
            }
        }
    }
    save(session, old, new, skipped).await
}

/// Puts the `schedules` in place of all its times.
pub(crate) async fn reschedule(
    session: &mut Session,
    id: ReminderId,
    schedules: Vec<Schedule>,
    subject: Option<Clean>,
) -> Result<Outcome> {
    let Some(old) = get(session, id).await? else { return Ok(Refusal::ReminderGone.into()) };
    let (mut new, asked_at) = (old.clone(), session.source.sent_at);
    let ended = set_times(&mut session.tx, &session.chat, &mut new, schedules, asked_at).await?;
    note_ended(session, &old, ended);
    new.subject = subject.unwrap_or(new.subject);
    save(session, old, new, None).await
}

/// Takes back the move of a series, unless it has been moved again.
pub(crate) async fn move_back(
    session: &mut Session,
    id: ReminderId,
    before: Vec<Schedule>,
    after: Option<Vec<Schedule>>,
) -> Result<Outcome> {
    match get(session, id).await?.zip(after) {
        Some((current, after)) if current.schedules != after => Ok(Refusal::ChangedSince.into()),
        _ => reschedule(session, id, before, None).await,
    }
}

/// Gives a reminder of any `chat` new times, without saving it. Returns what [`call_off`] does.
pub(crate) async fn set_times(
    tx: &mut Tx,
    chat: &Chat,
    reminder: &mut Reminder,
    schedules: Vec<Schedule>,
    asked_at: DateTime<Utc>,
) -> Result<Vec<Occurrence>> {
    // A series stays paused, and what was skipped or snoozed stays so.
    if reminder.is_series() && schedules.iter().any(|one| matches!(one, Schedule::Series(_))) {
        reminder.reschedule(schedules, chat.now(), chat.prefs.zone);
        return Ok(Vec::new());
    }
    (reminder.schedules, reminder.paused) = (schedules, false);
    reminder.next_at = reminder.next_after(chat.now()).or(reminder.next_after(asked_at));
    call_off(tx, chat, reminder).await
}

pub(crate) async fn save(
    session: &mut Session,
    old: Reminder,
    new: Reminder,
    skipped: Option<DateTime<Utc>>,
) -> Result<Outcome> {
    reminders::save(&mut session.tx, &session.chat.audience, &new).await?;
    session.log(Verb::Changed, Object::Reminder, new.id.0, &new.subject).await?;
    askers::report_change(session, Some(&old), Some(&new), Pace::AfterWait).await?;
    let is_series_moved =
        old.is_series() && old.schedules != new.schedules && old.subject == new.subject;
    session.on_undo(match is_series_moved {
        true => Reversal::MovedSeries(old.id, old.schedules.clone(), Some(new.schedules.clone())),
        false => Reversal::ChangedReminder(Box::new([old.clone(), new.clone()])),
    });
    Ok(Change::Reminder(new, ReminderChange::Changed { old: Box::new(old), skipped }).into())
}

/// Takes back what differs between `before` and `after`, and keeps any later change to the rest.
pub(crate) async fn revert(
    session: &mut Session,
    [mut before, after]: [Reminder; 2],
) -> Result<Outcome> {
    let Some(old) = get(session, before.id).await? else { return Ok(Refusal::ReminderGone.into()) };
    let is_moved = (&before.schedules, before.next_at) != (&after.schedules, after.next_at);
    if (before.subject != after.subject && old.subject != after.subject)
        || (is_moved && old.schedules != after.schedules)
    {
        return Ok(Refusal::ChangedSince.into());
    }
    let mut new = old.clone();
    if before.subject != after.subject {
        new.subject = before.subject.clone();
    }
    if before.paused != after.paused {
        new.paused = before.paused;
    }
    if (before.nag, &before.origin) != (after.nag, &after.origin) {
        (new.nag, new.origin) = (before.nag, before.origin.clone());
    }
    if is_moved {
        before.adopt_snooze();
        if let Some(at) = before.next_at {
            occurrences::unskip(&mut session.tx, &session.chat.audience, old.id, at).await?;
        }
        (new.schedules, new.next_at) = (before.schedules, before.next_at);
    }
    if new.paused && !old.paused {
        let ended = call_off(&mut session.tx, &session.chat, &mut new).await?;
        note_ended(session, &old, ended);
    }
    pass_missed_times(&mut new, session.now());
    save(session, old, new, None).await
}

async fn delete(session: &mut Session, reminder: Reminder) -> Result<Outcome> {
    let (tx, audience) = (&mut session.tx, &session.chat.audience);
    let last = occurrences::last_that_came(tx, audience, reminder.id).await?;
    reminders::delete(tx, audience, reminder.id).await?;
    if reminder.next_at.is_some() || last.is_some_and(|last| !last.done) {
        askers::report_change(session, Some(&reminder), None, Pace::AfterWait).await?;
    }
    session.log(Verb::Deleted, Object::Reminder, reminder.id.0, &reminder.subject).await?;
    session.on_undo(Reversal::DeletedReminder(Box::new(reminder.clone())));
    Ok(Change::Reminder(reminder, ReminderChange::Deleted).into())
}

pub(crate) async fn restore(session: &mut Session, old: Reminder) -> Result<Outcome> {
    let restored = restore_in(&mut session.tx, &session.chat, old).await?;
    let pace = if restored.next_at.is_some() { Pace::AfterWait } else { Pace::Seen };
    askers::report_change(session, None, Some(&restored), pace).await?;
    session.on_undo(Reversal::AddedReminder(restored.id));
    Ok(Change::Reminder(restored, ReminderChange::Restored).into())
}

pub(crate) async fn restore_in(tx: &mut Tx, chat: &Chat, mut old: Reminder) -> Result<Reminder> {
    old.adopt_snooze();
    old.snoozed_until = None;
    pass_missed_times(&mut old, chat.now());
    let restored = reminders::restore(tx, &chat.audience, &old).await?;
    chat.log(tx, Verb::Added, Object::Reminder, restored.id.0, &restored.subject).await?;
    Ok(restored)
}

/// A series doesn't make up for a time when it was paused or deleted. A one-off comes late rather than never.
fn pass_missed_times(reminder: &mut Reminder, now: DateTime<Utc>) {
    if reminder.is_series() && reminder.next_at.is_some_and(|at| at <= now) {
        reminder.next_at = reminder.next_after(now);
    }
}

/// Ends its snoozes and nags, and returns their occurrences as they were.
async fn call_off(tx: &mut Tx, chat: &Chat, reminder: &mut Reminder) -> Result<Vec<Occurrence>> {
    reminder.snoozed_until = None;
    occurrences::call_off(tx, &chat.audience, reminder.id).await
}

/// The snooze of a one-off has become its time, and goes back with that.
fn note_ended(session: &mut Session, old: &Reminder, ended: Vec<Occurrence>) {
    if !ended.is_empty() && (old.next_at.is_some() || old.snoozed_until.is_none()) {
        session.on_undo(Reversal::EndedRepeats(ended));
    }
}

/// Takes back [`call_off`], for those that nobody has answered since.
pub(crate) async fn resume_repeats(session: &mut Session, old: Vec<Occurrence>) -> Result<Outcome> {
    let (tx, chat) = session.parts();
    for one in old {
        let current = occurrences::get(tx, &chat.audience, one.id).await?;
        if current.is_some_and(|current| current.answers() == one.answers()) {
            occurrences::save(tx, &chat.audience, &one).await?;
        }
    }
    Ok(Refusal::Unchanged.into())
}

/// Takes up the occurrence that came last, if it is still open. False if there is nothing left to nag about.
async fn start_nagging(tx: &mut Tx, chat: &Chat, reminder: &Reminder) -> Result<bool> {
    let (now, is_over) = (chat.now(), reminder.next_at.is_none());
    let last = occurrences::last_that_came(tx, &chat.audience, reminder.id).await?;
    let open =
        last.filter(|last| !last.done && (is_over || now - last.last_came_at() <= STILL_OPEN));
    let Some(mut open) = open.filter(|_| !reminder.paused) else { return Ok(!is_over) };
    if let Some(nags) = Nags::of(reminder).filter(|_| open.again_at.is_none() || !open.snoozed) {
        (open.again_at, open.snoozed, open.nags) =
            (Some(chat.outside_quiet_hours(now + nags.every)), false, 0);
        occurrences::save(tx, &chat.audience, &open).await?;
    }
    Ok(true)
}
