//! Finishing, snoozing and dismissing a reminder or a timed task that has come.

use agenda::{
    items::Stage,
    occurrences::{self, Happened, Occurrence, OccurrenceId, Of},
};
use chrono::{DateTime, Days, Utc};
use db::Result;
use memory::action_log::Verb;

use crate::{
    CatchUp, Change, OccurrenceAction, OccurrenceChange, Outcome, Paged, Refusal, Session, Subject,
    Window, askers, describe, errands, items, reminders, reversal::Reversal,
};

impl Subject {
    /// `None` if it has been deleted.
    pub async fn of(session: &mut Session, of: Of) -> Result<Option<Self>> {
        Ok(match of {
            Of::Reminder(id) => reminders::get(session, id).await?.map(Self::Reminder),
            Of::Item(id) => items::get(session, id).await?.map(Self::Item),
        })
    }
}

pub(crate) async fn get(
    session: &mut Session,
    id: OccurrenceId,
) -> Result<Option<(Occurrence, Subject)>> {
    let Some(occurrence) = occurrences::get(&mut session.tx, &session.chat.audience, id).await?
    else {
        return Ok(None);
    };
    Ok(Subject::of(session, occurrence.of()).await?.map(|subject| (occurrence, subject)))
}

pub(crate) async fn act(
    session: &mut Session,
    id: OccurrenceId,
    action: OccurrenceAction,
) -> Result<Outcome> {
    let Some((occurrence, subject)) = get(session, id).await? else {
        return Ok(Refusal::ReminderGone.into());
    };
    let change = match (action, occurrence.catch_up) {
        (OccurrenceAction::Tick | OccurrenceAction::TickAll, Some(list)) => {
            let listed =
                occurrences::in_catch_up(&mut session.tx, &session.chat.audience, list).await?;
            // A tick leaves the order alone, so its button needs no page number.
            let place = (0..).zip(&listed).find_map(|(place, one)| (one.id == id).then_some(place));
            for one in
                listed.into_iter().filter(|one| one.id == id || action == OccurrenceAction::TickAll)
            {
                finish(session, one).await?;
            }
            let page = place.unwrap_or(0) / Window::PAGE_SIZE;
            return Ok(Change::CatchUp(catch_up(session, list, page).await?).into());
        }
        (OccurrenceAction::Done | OccurrenceAction::Tick | OccurrenceAction::TickAll, _) => {
            finish(session, occurrence).await?;
            OccurrenceChange::Done
        }
        (OccurrenceAction::SnoozeUntil(until), _) => {
            return snooze(session, occurrence, subject, until).await;
        }
        (OccurrenceAction::SnoozeUntilTomorrow, _) => {
            let zone = session.prefs.zone;
            let same_time =
                (session.today() + Days::new(1)).and_time(zone.local(occurrence.due_at).time());
            return snooze(session, occurrence, subject, zone.instant(same_time)).await;
        }
        (OccurrenceAction::Dismiss, _) => {
            if !occurrence.done {
                note(session, occurrence, Happened::Skipped).await?;
                log(session, Verb::Changed, &subject).await?;
            }
            OccurrenceChange::Dismissed
        }
    };
    Ok(Change::Occurrence(subject, change).into())
}

async fn note(session: &mut Session, mut occurrence: Occurrence, what: Happened) -> Result<()> {
    if let Some(Subject::Reminder(reminder)) = Subject::of(session, occurrence.of()).await? {
        askers::report_answer(session, &reminder, &occurrence, what).await?;
    }
    let before = occurrence.clone();
    occurrence.note(session.now(), what);
    occurrence.done_by = session.audience.speaker_id();
    session.on_undo(Reversal::ChangedOccurrence(Box::new([before, occurrence.clone()])));
    occurrences::save(&mut session.tx, &session.chat.audience, &occurrence).await
}

async fn log(session: &mut Session, verb: Verb, subject: &Subject) -> Result<()> {
    let (object, id, words) = subject.log_entry();
    session.log(verb, object, id, words).await
}

async fn finish(session: &mut Session, occurrence: Occurrence) -> Result<()> {
    if occurrence.done {
        return Ok(());
    }
    let (of, due_at) = (occurrence.of(), occurrence.due_at);
    note(session, occurrence, Happened::Done).await?;
    match of {
        Of::Item(id) => {
            items::change(session, id, |fields| fields.stage = Stage::Done).await.map(drop)
        }
        Of::Reminder(id) => {
            let Some(reminder) = reminders::get(session, id).await? else { return Ok(()) };
            errands::report_done(session, &reminder, due_at).await?;
            log(session, Verb::Finished, &Subject::Reminder(reminder)).await
        }
    }
}

async fn snooze(
    session: &mut Session,
    occurrence: Occurrence,
    subject: Subject,
    until: DateTime<Utc>,
) -> Result<Outcome> {
    let (id, what) = (occurrence.id, Happened::SnoozedUntil(until));
    let mut snoozed = occurrence.clone();
    snoozed.note(session.now(), what);
    // A nag leaves older copies of the message behind, with their buttons.
    if occurrence.done || !subject.still_stands(&snoozed) {
        return Ok(Refusal::AlreadySettled(describe::subject(session, &subject)).into());
    }
    note(session, occurrence, what).await?;
    log(session, Verb::Snoozed, &subject).await?;
    Ok(Change::Occurrence(subject, OccurrenceChange::Snoozed(id, until)).into())
}

/// Puts it back as it was, unless it has been answered again.
pub(crate) async fn revert(
    session: &mut Session,
    [old, after]: [Occurrence; 2],
) -> Result<Outcome> {
    let Some((current, subject)) = get(session, old.id).await? else {
        return Ok(Refusal::ReminderGone.into());
    };
    if (current.done, current.answers()) != (after.done, after.answers()) {
        return Ok(Refusal::ChangedSince.into());
    }
    occurrences::save(&mut session.tx, &session.chat.audience, &old).await?;
    log(session, Verb::Changed, &subject).await?;
    if let Subject::Reminder(reminder) = &subject {
        askers::withdraw_answer(session, reminder, &old).await?;
    }
    session.on_undo(Reversal::ChangedOccurrence(Box::new([current, old.clone()])));
    if let Subject::Reminder(reminder) = &subject
        && old.history.last().is_some_and(|step| matches!(step.what, Happened::Done))
    {
        errands::report_done(session, reminder, old.due_at).await?;
    }
    let change = if old.done { OccurrenceChange::Done } else { OccurrenceChange::Reopened(old) };
    Ok(Change::Occurrence(subject, change).into())
}

pub(crate) async fn catch_up(
    session: &mut Session,
    list: OccurrenceId,
    page: u32,
) -> Result<CatchUp> {
    let all = occurrences::in_catch_up(&mut session.tx, &session.chat.audience, list).await?;
    let (Paged { rows: shown, page }, mut rows) =
        (Paged::cut(all.iter().collect(), Window::page(page)), Vec::new());
    for occurrence in shown {
        rows.extend(
            Subject::of(session, occurrence.of())
                .await?
                .map(|subject| (occurrence.clone(), subject)),
        );
    }
    Ok(CatchUp { list, page: Paged { rows, page }, all })
}
