//! What words such as "done", "stop" or "no, at 6" mean for the thing that they point at.
//!
//! An order that means nothing for its thing is `NotFound`, so that the message can be read otherwise.

use agenda::{
    errands::ErrandId,
    events::EventId,
    items::{Item, Stage},
    occurrences::Occurrence,
    reminders::Reminder,
};
use db::Result;
use intent::{Count, ItemWords, Order, Reach, Sort};
use when::{Edit, Schedule};

use crate::{
    Choice, Confirmation, Goal, OccurrenceAction, Outcome, Refusal, ReminderAction, Session,
    Subject, Target, Thing, Window, cards, chores, deeds, described, errands, event_edits, events,
    find, items, lessons, occurrences, reminders, scheduling, series, typed_items, views,
};

/// Of the events that one name fits.
const MAX_ANSWERS: usize = 200;
/// So many things can be shown in one message, and so be changed at once.
const MAX_AT_ONCE: usize = 30;

pub(crate) async fn obey(session: &mut Session, target: Target, order: Order) -> Result<Outcome> {
    let is_explain = matches!(order, Order::Explain);
    let thing = match target {
        Target::Thing(thing) => Some(thing),
        Target::OneOf(things) => return which_one(session, &things, order).await,
        Target::Due(deed) => match deeds::due(session, &deed).await?[..] {
            ref several @ [_, _, ..] => return which_one(session, several, order).await,
            ref one => one.first().copied(),
        },
        Target::Described(wanted) => {
            let mut found = described::things(session, &wanted).await?;
            found.truncate(if wanted.count == Count::Next { 1 } else { usize::MAX });
            let reach =
                wanted.days.map(Reach::On).or((wanted.count == Count::Next).then_some(Reach::Next));
            return match found[..] {
                [] => Ok(Refusal::NotFound.into()),
                _ if wanted.count == Count::All => {
                    confirm_each(session, &found, reach, order).await
                }
                // "Delete a reminder" has picked none, even if there is only one.
                [thing]
                    if wanted.count == Count::Next
                        || wanted.name.is_some()
                        || wanted.days.is_some()
                        || wanted.hours.is_some()
                        || !matches!(order, Order::Delete) =>
                {
                    Box::pin(obey(session, Target::Thing(thing), within(thing, reach, order))).await
                }
                [first, ..] => which_one(session, &found, within(first, reach, order)).await,
            };
        }
        Target::Chore => match chores::fit_for(session, &order).await?[..] {
            ref several @ [_, _, ..] => return which_one(session, several, order).await,
            ref one => one.first().copied(),
        },
        Target::Number(number) => {
            let item =
                agenda::items::numbered(&mut session.tx, &session.chat.audience, number).await?;
            item.map(|item| Thing::Item(item.id))
        }
        Target::Named(name, sorts) if let Order::When { is_past } = order => {
            return when_is(session, &name, sorts, is_past).await;
        }
        Target::Named(name, sorts) => {
            let mut named = find::things(session, &name, sorts, is_explain).await?;
            let suits_errands = matches!(
                order,
                Order::Delete | Order::DeleteSome(_) | Order::Move(_) | Order::MoveSome(..)
            );
            if suits_errands && sorts.contains(&Sort::Reminder) {
                named.extend(
                    errands::named(session, &name, sorts == [Sort::Reminder])
                        .await?
                        .into_iter()
                        .map(Thing::Errand),
                );
            }
            let mut found = Vec::new();
            for thing in named {
                if series::comes_in(session, thing, &order).await? {
                    found.push(thing);
                }
            }
            match found[..] {
                [] if sorts.contains(&Sort::Event) => {
                    lessons::as_event(session, &name, &order).await?
                }
                [_, _, ..] if !is_explain => return which_one(session, &found, order).await,
                _ => found.first().copied(),
            }
        }
    };
    let obeyed = match (thing, order) {
        (None, Order::Explain) => Some(Refusal::NoSuchReminder.into()),
        (None, _) => None,
        (Some(thing), Order::Explain) => Some(views::deliveries(session, Some(thing)).await?),
        (Some(thing), Order::Show | Order::When { .. }) => Some(cards::show(session, thing).await?),
        (
            Some(thing @ (Thing::Reminder(_) | Thing::Event(_) | Thing::Errand(_))),
            Order::Move(edit),
        ) => Some(series::move_some(session, thing, None, edit).await?),
        (Some(Thing::Item(id)), Order::DeleteSome(_)) => Some(items::delete(session, id).await?),
        (Some(Thing::Item(id)), Order::MoveSome(_, edit)) => {
            Some(scheduling::reschedule(session, &Goal::ItemDue(id), &edit).await?)
        }
        (Some(thing), Order::MoveSome(reach, edit)) => {
            Some(series::move_some(session, thing, Some(reach), edit).await?)
        }
        (Some(thing), Order::DeleteSome(reach)) => {
            Some(series::delete_some(session, thing, Some(reach)).await?)
        }
        (Some(thing), Order::Resume)
            if let Some(resumed) = series::resume(session, thing).await? =>
        {
            Some(resumed)
        }
        (Some(Thing::Reminder(id)), order) => match reminders::get(session, id).await? {
            Some(reminder) => on_reminder(session, &reminder, order).await?,
            None => None,
        },
        (Some(Thing::Occurrence(id)), order) => match occurrences::get(session, id).await? {
            Some((occurrence, subject)) => {
                on_occurrence(session, &occurrence, subject, order).await?
            }
            None => None,
        },
        (Some(Thing::Item(id)), order) => match items::get(session, id).await? {
            Some(item) => on_item(session, &item, order).await?,
            None => None,
        },
        (Some(Thing::Event(id)), order) => on_event(session, id, order).await?,
        (Some(Thing::Errand(id)), order) => on_errand(session, id, order).await?,
    };
    Ok(obeyed.unwrap_or(Refusal::NotFound.into()))
}

/// Gives a new time to what the `goal` is about. For a series, no `reach` may mean a question.
pub(crate) async fn retime(
    session: &mut Session,
    goal: &Goal,
    reach: Option<Reach>,
    edit: Edit,
) -> Result<Outcome> {
    match goal.thing() {
        Some(thing @ (Thing::Reminder(_) | Thing::Event(_) | Thing::Errand(_))) => {
            series::move_some(session, thing, reach, edit).await
        }
        _ => scheduling::reschedule(session, goal, &edit).await,
    }
}

/// Events answer it, past ones too. Failing those, a reminder or a task does.
async fn when_is(
    session: &mut Session,
    name: &str,
    sorts: &[Sort],
    is_past: bool,
) -> Result<Outcome> {
    let mut found = Vec::new();
    for (thing, _) in
        find::all(session, name, &[Sort::Event], true).await?.into_iter().take(MAX_ANSWERS)
    {
        if let Thing::Event(id) = thing {
            found.extend(events::get(session, id).await?);
        }
    }
    if !found.is_empty() {
        return Ok(event_edits::when(session, found, is_past));
    }
    match find::things(session, name, sorts, is_past).await?[..] {
        [] => Ok(Refusal::NotFound.into()),
        [thing] => cards::show(session, thing).await,
        ref several => which_one(session, several, Order::Show).await,
    }
}

async fn which_one(session: &mut Session, found: &[Thing], order: Order) -> Result<Outcome> {
    let first = described::cards(session, found, Window::PAGE_SIZE as usize).await?;
    Ok(Choice::Things { first, total: found.len(), order }.into())
}

/// The order for only those occurrences of a series that were spoken of.
fn within(thing: Thing, reach: Option<Reach>, order: Order) -> Order {
    match (reach.filter(|_| !matches!(thing, Thing::Item(_))), order) {
        (Some(reach), Order::Delete) => Order::DeleteSome(reach),
        (Some(reach), Order::Move(edit)) => Order::MoveSome(reach, edit),
        (_, order) => order,
    }
}

/// Shows all that the order would change, and asks.
async fn confirm_each(
    session: &mut Session,
    found: &[Thing],
    reach: Option<Reach>,
    order: Order,
) -> Result<Outcome> {
    let cards = described::cards(session, found, MAX_AT_ONCE).await?;
    let orders = cards
        .iter()
        .map(|(thing, _)| (*thing, within(*thing, reach.or(Some(Reach::All)), order.clone())))
        .collect();
    let shown = cards.into_iter().map(|(_, shown)| shown).collect();
    Ok(Confirmation::Each { shown, orders, left_out: found.len().saturating_sub(MAX_AT_ONCE) }
        .into())
}

/// What has gone since the person saw it is passed over.
pub(crate) async fn obey_each(
    session: &mut Session,
    orders: Vec<(Thing, Order)>,
) -> Result<Outcome> {
    let mut outcomes = Vec::new();
    for (thing, order) in orders {
        outcomes.push(Box::pin(obey(session, Target::Thing(thing), order)).await?);
    }
    outcomes.retain(|outcome| !outcome.is_miss());
    outcomes.sort_by_key(|outcome| outcome.change().is_none());
    let mut outcomes = outcomes.into_iter();
    Ok(outcomes.next().map_or(Refusal::Unchanged.into(), |first| first.then(outcomes)))
}

async fn on_reminder(
    session: &mut Session,
    reminder: &Reminder,
    order: Order,
) -> Result<Option<Outcome>> {
    let (goal, is_to_come) =
        (Goal::Move(reminder.id), reminder.next_at.or(reminder.snoozed_until).is_some());
    let is_one_off = matches!(reminder.schedules[..], [Schedule::Once(_)]);
    let action = match order {
        Order::Rename(subject) => ReminderAction::Rename(subject),
        Order::Reword { old, new } => match find::reworded(&reminder.subject, Some(&old), &new) {
            Some(subject) => ReminderAction::Rename(subject),
            None => return Ok(None),
        },
        Order::Restate(reading) => {
            return scheduling::schedule(session, &goal, reading).await.map(Some);
        }
        Order::Delete => ReminderAction::Delete,
        Order::Nag(pace) => pace.map_or(ReminderAction::Nag(true), ReminderAction::NagAt),
        Order::StopNagging => ReminderAction::Nag(false),
        Order::Stop if !is_to_come && reminder.nag => ReminderAction::Nag(false),
        _ if !is_to_come => return Ok(None),
        Order::Done | Order::Stop | Order::Skip | Order::SkipNext if is_one_off => {
            ReminderAction::Delete
        }
        Order::Skip | Order::SkipNext => ReminderAction::Skip(None),
        Order::Pause | Order::Stop => ReminderAction::Pause(true),
        Order::Resume => ReminderAction::Pause(false),
        _ => return Ok(None),
    };
    reminders::act(session, reminder.id, action).await.map(Some)
}

async fn on_occurrence(
    session: &mut Session,
    occurrence: &Occurrence,
    subject: Subject,
    order: Order,
) -> Result<Option<Outcome>> {
    let goal = Goal::Snooze(occurrence.id);
    let goes_on = matches!(&subject, Subject::Reminder(reminder) if reminder.next_at.is_some());
    let action = match (order, subject) {
        (Order::Snooze(reading), _) => {
            return scheduling::schedule(session, &goal, reading).await.map(Some);
        }
        (Order::Done, _) => OccurrenceAction::Done,
        (Order::Skip, _) | (Order::Delete, Subject::Reminder(_)) => OccurrenceAction::Dismiss,
        (Order::Stop | Order::StopNagging, _) if occurrence.again_at.is_some() || !goes_on => {
            OccurrenceAction::Dismiss
        }
        (order, Subject::Item(item)) => return on_item(session, &item, order).await,
        (Order::Move(edit), _) => {
            return scheduling::reschedule(session, &goal, &edit).await.map(Some);
        }
        (order, Subject::Reminder(reminder)) => {
            return on_reminder(session, &reminder, order).await;
        }
    };
    occurrences::act(session, occurrence.id, action).await.map(Some)
}

async fn on_item(session: &mut Session, item: &Item, order: Order) -> Result<Option<Outcome>> {
    Ok(Some(match order {
        Order::Done => items::change(session, item.id, |fields| fields.stage = Stage::Done).await?,
        Order::Delete => items::delete(session, item.id).await?,
        Order::Move(edit) => {
            scheduling::reschedule(session, &Goal::ItemDue(item.id), &edit).await?
        }
        Order::Rename(title) => {
            items::change(session, item.id, |fields| fields.title = title).await?
        }
        Order::Reword { old, new } => {
            let Some(title) = find::reworded(&item.fields.title, Some(&old), &new) else {
                return Ok(None);
            };
            items::change(session, item.id, |fields| fields.title = title).await?
        }
        Order::HandTo(_) | Order::HandBack | Order::Swap(_) => {
            return chores::obey(session, item, &order).await;
        }
        Order::Stop if item.repeat.is_some() => {
            crate::rounds::set_repeat(session, item.id, None).await?
        }
        Order::Edit(text) => {
            let words = ItemWords::read(item.kind, &text, session.moment());
            typed_items::patch(session, item.id, words.into()).await?
        }
        _ => return Ok(None),
    }))
}

async fn on_event(session: &mut Session, id: EventId, order: Order) -> Result<Option<Outcome>> {
    let Some(event) = events::get(session, id).await? else {
        return Ok(session.is_closed().then(|| events::gone(session)));
    };
    Ok(Some(match order {
        Order::Delete => series::delete_some(session, Thing::Event(id), None).await?,
        Order::Skip | Order::SkipNext if event.timing.is_series() => {
            series::delete_some(session, Thing::Event(id), Some(Reach::Next)).await?
        }
        Order::Rename(title) => event_edits::rename(session, event, title).await?,
        Order::Reword { old, new } => {
            let Some(title) = find::reworded(&event.title, Some(&old), &new) else {
                return Ok(None);
            };
            event_edits::rename(session, event, title).await?
        }
        Order::Resize(length) => event_edits::resize(session, event, length).await?,
        Order::Describe(details) => event_edits::describe(session, event, details).await?,
        Order::RemindBefore(leads, subject) => {
            event_edits::remind_before(session, event, &leads, subject).await?
        }
        Order::Notify(leads) => event_edits::notify(session, event, &leads).await?,
        _ => return Ok(None),
    }))
}

async fn on_errand(session: &mut Session, id: ErrandId, order: Order) -> Result<Option<Outcome>> {
    Ok(match order {
        Order::Delete => Some(errands::call_off(session, id).await?),
        _ => None,
    })
}
