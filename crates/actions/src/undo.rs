//! Takes a change back, step by step from its last. Doing so is a change like any other.

use db::Result;

use crate::{
    CalendarAction, ChoreNews, FactAction, ListTarget, Outcome, Refusal, ReminderAction, Session,
    Undo, calendar_files, chores, errands, events, facts, goods, items, lists, occurrences,
    preferences, reminders,
    reversal::{self, Cause, Record, Reversal},
    rounds, subscriptions,
};

/// Of a change with many steps, such as "All done", only so many are shown taken back.
const MAX_SHOWN: usize = 10;

/// With how the undoing is itself to be recorded.
pub(crate) async fn undo(session: &mut Session, which: Undo) -> Result<(Outcome, Cause)> {
    let record = match find(session, which).await? {
        Ok(record) => record,
        Err(why) => return Ok((why.into(), Cause::Request)),
    };
    let is_word = !matches!(which, Undo::Change(_));
    let cause = if is_word && !record.is_undo { Cause::Undo } else { Cause::Request };
    Ok((take_back(session, record).await?, cause))
}

async fn find(session: &mut Session, which: Undo) -> Result<std::result::Result<Record, Refusal>> {
    let me = session.audience.speaker_id();
    let seen = match which {
        Undo::Last { seen } => seen,
        Undo::Change(id) | Undo::Cancel(id) => match reversal::get(session, id).await? {
            None => return Ok(Err(Refusal::UndoExpired)),
            Some(one) if one.made_by.is_some() && one.made_by != me => {
                return Ok(Err(Refusal::AnothersChange));
            }
            // A second "cancel" goes further back.
            Some(one) if one.is_undo && matches!(which, Undo::Cancel(_)) => None,
            Some(one) => return Ok(Ok(one)),
        },
        Undo::Restore | Undo::Redo => {
            let fits = |one: &Record| match which {
                Undo::Redo => one.is_undo,
                _ => !one.reversals.iter().flatten().all(Reversal::is_addition),
            };
            let last = reversal::last(session, true, None).await?;
            return Ok(last.filter(fits).ok_or(Refusal::NothingToRestore));
        }
    };
    Ok(reversal::last(session, false, seen).await?.ok_or(Refusal::NothingToUndo))
}

async fn take_back(session: &mut Session, record: Record) -> Result<Outcome> {
    let Some(steps) = record.reversals else { return Ok(Refusal::Unchanged.into()) };
    // The record stays, for when the group is the family's own again.
    if session.is_closed() && is_out_of_reach(session, &steps).await? {
        return Ok(Refusal::ClosedGroup.into());
    }
    reversal::mark_undone(session, record.id).await?;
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
        _ => Refusal::ChangedSince.into(),
    })
}

async fn reverse(session: &mut Session, step: Reversal) -> Result<Outcome> {
    use Reversal::*;
    match step {
        AddedReminder(id) => reminders::act(session, id, ReminderAction::Delete).await,
        ChangedReminder(both) => reminders::revert(session, *both).await,
        MovedSeries(id, before, after) => reminders::move_back(session, id, before, after).await,
        DeletedReminder(old) => reminders::restore(session, *old).await,
        ChangedOccurrence(both) => occurrences::revert(session, *both).await,
        EndedRepeats(old) => reminders::resume_repeats(session, old).await,
        PassedOn => Ok(Refusal::AlreadyPassedOn.into()),
        AddedErrand(id) => errands::call_off(session, id).await,
        MovedErrand(id, before, after) => errands::move_back(session, id, *before, &after).await,
        RewordedErrand(id, both) => errands::word_back(session, id, both).await,
        CalledOffErrand(id, copies) => errands::restore(session, id, copies).await,
        ReportedDone(id, due_at, reached) => {
            if let Some(reminder) = reminders::get(session, id).await? {
                errands::report_not_done(session, reminder, due_at, &reached).await?;
            }
            Ok(Refusal::Unchanged.into())
        }
        AddedItem(id) => items::delete(session, id).await,
        ChangedItem(id, both) => items::revert(session, id, *both).await,
        DeletedItem(kind, fields, id) => items::restore(session, kind, *fields, id).await,
        AddedChore(id) => chores::unmake(session, id).await,
        Reassigned(id, both, title) => {
            chores::reassign(session, id, Some((&both[1], &title)), &both[0], ChoreNews::Handed)
                .await
        }
        CameRound(id, both, parts) => rounds::turn_back(session, id, *both, parts.as_deref()).await,
        NotDone(id) => {
            items::change(session, id, |fields| fields.stage = agenda::items::Stage::Done).await
        }
        ChangedRepeat(id, old) => rounds::set_repeat(session, id, old).await,
        AddedEvent(id) => events::delete(session, id).await,
        ChangedEvent(both) => events::revert(session, *both).await,
        MovedEvent(id, schedules) => events::move_back(session, id, schedules).await,
        RelocatedEvent(left, whose) => match events::get(session, left.id).await? {
            Some(event) if !event.texts().eq(left.texts()) => Ok(Refusal::ChangedSince.into()),
            _ => events::keep_in(session, left.id, whose).await,
        },
        ChangedLeads(id, leads) => match events::get(session, id).await? {
            Some(event) => events::set_leads(session, event, &leads).await,
            None => Ok(events::gone(session)),
        },
        ImportedFile(imported) => calendar_files::take_back(session, *imported).await,
        AddedCalendar(id) => subscriptions::act(session, CalendarAction::Unsubscribe(id)).await,
        RelocatedCalendar(id, whose) => {
            subscriptions::act(session, CalendarAction::KeepIn(id, whose)).await
        }
        DeletedEvent(old) => events::restore(session, &old).await,
        ListedGoods(goods) => goods::take_back(session, &goods).await,
        AddedGoods(names) => {
            let mut goods = goods::view(session, &goods::shopping(session)).await?.goods;
            goods.retain(|good| names.lines().any(|name| good.name == name));
            match goods.is_empty() {
                true => Ok(Refusal::NotOnTheList(names).into()),
                false => goods::take_back(session, &goods).await,
            }
        }
        RemovedGoods(space, goods) => goods::restore(session, space, goods).await,
        TickedGoods(ids, is_bought) => goods::tick(session, &ids, !is_bought).await,
        RenamedGood(id, both) => goods::rename_back(session, id, both).await,
        AddedList(id) => lists::unmake(session, id).await,
        RestoredList(id) => {
            lists::act(session, ListTarget::Id(id), intent::ListOrder::Delete).await
        }
        RenamedList(old, name) => lists::rename_back(session, old, &name).await,
        RelocatedList(id, whose, had) => lists::move_back(session, id, whose, &had).await,
        DeletedList(old, entries) => lists::restore(session, &old, &entries).await,
        AddedFact(id) => facts::act(session, id, FactAction::Unlearn).await,
        CorrectedFact(id, [before, after]) => {
            facts::act_if_worded(session, id, &after, FactAction::Correct(before)).await
        }
        PinnedFact(id, pinned) => facts::act(session, id, FactAction::Pin(pinned)).await,
        RelocatedFact(id, whose, words, earlier_id) => {
            facts::move_back(session, id, whose, &words, earlier_id).await
        }
        ReplacedFact(id, earlier, from) => facts::reopen(session, id, earlier, from).await,
        ReopenedFact(id, earlier) => facts::act(session, id, FactAction::Replace(earlier)).await,
        DeletedNote(kind, text) => facts::add_note(session, kind, &text).await,
        AddedPreference(id) => preferences::remove(session, id).await,
        ChangedPreference(old) => preferences::save(session, &old).await,
        Impossible => Ok(Refusal::CannotBeUndone.into()),
    }
}

/// Whether, in a closed group, any of the steps concerns the family's things.
async fn is_out_of_reach(session: &mut Session, steps: &[Reversal]) -> Result<bool> {
    use Reversal::*;
    for step in steps {
        let is_in_reach = match step {
            AddedErrand(_) | MovedErrand(..) | RewordedErrand(..) | CalledOffErrand(..) => false,
            PassedOn => true,
            ListedGoods(_) | AddedGoods(_) | RemovedGoods(..) | TickedGoods(..) => false,
            RenamedGood(..) | AddedList(_) | RestoredList(_) | RenamedList(..) => false,
            RelocatedList(..) | DeletedList(..) | AddedChore(_) | Reassigned(..) => false,
            CameRound(..) | NotDone(_) | ChangedRepeat(..) => true,
            DeletedNote(..) | ImportedFile(_) | AddedCalendar(_) | RelocatedCalendar(..) => false,
            AddedEvent(id) | MovedEvent(id, _) | ChangedLeads(id, _) => {
                events::get(session, *id).await?.is_some()
            }
            RelocatedEvent(event, _) => events::get(session, event.id).await?.is_some(),
            ChangedEvent(both) => events::get(session, both[0].id).await?.is_some(),
            DeletedEvent(event) => event.is_readable_by(&session.audience),
            AddedFact(id) | CorrectedFact(id, _) | PinnedFact(id, _) | RelocatedFact(id, ..) => {
                facts::get(session, *id).await?.is_some()
            }
            ReplacedFact(_, id, _) | ReopenedFact(_, id) => {
                facts::get(session, *id).await?.is_some()
            }
            // These are the group's own, whoever is in it.
            AddedReminder(_) | ChangedReminder(_) | MovedSeries(..) | DeletedReminder(_) => true,
            ChangedOccurrence(_) | EndedRepeats(_) | ReportedDone(..) => true,
            AddedItem(_) | ChangedItem(..) | DeletedItem(..) => true,
            AddedPreference(_) | ChangedPreference(_) | Impossible => true,
        };
        if !is_in_reach {
            return Ok(true);
        }
    }
    Ok(false)
}
