//! Takes a change back, step by step from its last. Doing so is a change like any other.

use db::Result;
use sqlx::types::Json;

use crate::{
    ChangeId, FactAction, Outcome, Refusal, ReminderAction, Session, errands, events, facts, items,
    occurrences, preferences, reminders,
    reversal::{self, Reversal},
    shopping,
};

/// Of a change with many steps, such as "All done", only so many are shown taken back.
const MAX_SHOWN: usize = 10;

pub(crate) async fn undo(session: &mut Session, which: Option<ChangeId>) -> Result<Outcome> {
    let (id, steps) = match (reversal::find(session, which).await?, which) {
        (Some((id, Some(Json(steps)))), _) => (id, steps),
        (Some((_, None)), _) => return Ok(Refusal::Unchanged.into()),
        (None, Some(_)) => return Ok(Refusal::UndoExpired.into()),
        (None, None) => return Ok(Refusal::NothingToUndo.into()),
    };
    // The record stays, for when the group is the family's own again.
    if session.is_closed() && is_out_of_reach(session, &steps).await? {
        return Ok(Refusal::ClosedGroup.into());
    }
    reversal::mark_undone(session, id).await?;
    let mut outcomes = Vec::new();
    for step in steps.into_iter().rev() {
        outcomes.push(reverse(session, step).await?);
    }
    outcomes.retain(|outcome| !matches!(outcome, Outcome::Refused(Refusal::Unchanged)));
    outcomes.sort_by_key(|outcome| outcome.change().is_none());
    let mut shown = outcomes.into_iter().take(MAX_SHOWN);
    Ok(match shown.next() {
        Some(first @ Outcome::Done(_)) => first.then(shown),
        Some(refused) if !refused.is_miss() => refused,
        _ => Refusal::ItemGone.into(),
    })
}

async fn reverse(session: &mut Session, step: Reversal) -> Result<Outcome> {
    match step {
        Reversal::AddedReminder(id) => reminders::act(session, id, ReminderAction::Delete).await,
        Reversal::ChangedReminder(both) => reminders::revert(session, *both).await,
        Reversal::MovedSeries(id, schedules) => {
            reminders::reschedule(session, id, schedules, None).await
        }
        Reversal::DeletedReminder(old) => reminders::restore(session, *old).await,
        Reversal::ChangedOccurrence(old) => occurrences::revert(session, *old).await,
        Reversal::AddedErrand(id) => errands::call_off(session, id).await,
        Reversal::MovedErrand(id, schedules) => errands::reschedule(session, id, schedules).await,
        Reversal::RewordedErrand(id, words) => errands::reword(session, id, &words).await,
        Reversal::CalledOffErrand(id, copies) => errands::restore(session, id, copies).await,
        Reversal::ReportedDone(id, due_at, reached) => {
            if let Some(reminder) = reminders::get(session, id).await? {
                errands::report_not_done(session, reminder, due_at, &reached).await?;
            }
            Ok(Refusal::Unchanged.into())
        }
        Reversal::AddedItem(id) => items::delete(session, id).await,
        Reversal::ChangedItem(id, both) => items::revert(session, id, *both).await,
        Reversal::DeletedItem(kind, fields, id) => items::restore(session, kind, *fields, id).await,
        Reversal::AddedEvent(id) => events::delete(session, id).await,
        Reversal::MovedEvent(id, schedules) => events::move_back(session, id, schedules).await,
        Reversal::RevisedEvent(id, title, minutes) => match events::get(session, id).await? {
            Some(event) => events::revise(session, event, &title, minutes, false).await,
            None => Ok(events::gone(session)),
        },
        Reversal::RelocatedEvent(id, whose) => events::keep_in(session, id, whose).await,
        Reversal::DeletedEvent(old) => events::restore(session, &old).await,
        Reversal::AddedGoods(names) => shopping::take_back(session, &names).await,
        Reversal::RemovedGoods(space, goods) => shopping::restore(session, space, goods).await,
        Reversal::TickedGoods(ids, is_bought) => shopping::tick(session, &ids, !is_bought).await,
        Reversal::AddedFact(id) => facts::act(session, id, FactAction::Unlearn).await,
        Reversal::CorrectedFact(id, words) => {
            facts::act(session, id, FactAction::Correct(words)).await
        }
        Reversal::PinnedFact(id, pinned) => facts::act(session, id, FactAction::Pin(pinned)).await,
        Reversal::RelocatedFact(id, whose) => {
            facts::act(session, id, FactAction::KeepIn(whose)).await
        }
        Reversal::DeletedNote(kind, text) => facts::add_note(session, kind, &text).await,
        Reversal::AddedPreference(id) => preferences::remove(session, id).await,
        Reversal::ChangedPreference(old) => preferences::save(session, &old).await,
        Reversal::Impossible => Ok(Refusal::CannotBeUndone.into()),
    }
}

/// Whether, in a closed group, any of the steps concerns the family's things.
async fn is_out_of_reach(session: &mut Session, steps: &[Reversal]) -> Result<bool> {
    use Reversal::*;
    for step in steps {
        let is_in_reach = match step {
            AddedErrand(_) | MovedErrand(..) | RewordedErrand(..) | CalledOffErrand(..) => false,
            AddedGoods(_) | RemovedGoods(..) | TickedGoods(..) => false,
            AddedEvent(id) | MovedEvent(id, _) | RevisedEvent(id, ..) => {
                events::get(session, *id).await?.is_some()
            }
            DeletedEvent(event) => event.is_readable_by(&session.audience),
            AddedFact(id) | CorrectedFact(id, _) | PinnedFact(id, _) => {
                facts::get(session, *id).await?.is_some()
            }
            _ => true,
        };
        if !is_in_reach {
            return Ok(true);
        }
    }
    Ok(false)
}
