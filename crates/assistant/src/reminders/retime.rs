//! Gives something that exists a new time, and keeps whatever the words leave unsaid.

use agenda::{items::Due, occurrences, reminders};
use chrono::NaiveDate;
use db::Result;
use when::{Correction, Moment, Phrasing, Reading, Request, Schedule};

use super::{Goal, errands, pursue, with_phrasing};
use crate::{chat::Chat, events, items, reply::Reply};

/// When something that exists is set for.
pub(super) enum Times {
    /// With the clock on which a correction of them is read.
    Exact(Vec<Schedule>, Moment),
    /// An item with no time of day. One with no date counts as today's.
    Day(NaiveDate),
}

/// The typed answer to "when, then?". `None` if it is no time.
pub(crate) async fn retime(chat: &mut Chat, goal: &Goal, text: &str) -> Result<Option<Reply>> {
    if let Goal::Event(draft) = goal {
        return events::time_typed(chat, draft, text).await;
    }
    let moment = chat.moment();
    let phrasing = Phrasing::of(text, moment);
    if !matches!(goal, Goal::Snooze(_))
        && let Some(correction) = correction(chat, goal, &format!("move it to {text}")).await?
    {
        return apply(chat, goal, correction, phrasing).await;
    }
    match (goal, items::read_due(text, moment), when::read_time(text, moment)) {
        (Goal::ItemDue(id), Some(due), _) => {
            let reply = items::set_due(chat, *id, due).await?;
            with_phrasing(chat, reply, phrasing).await.map(Some)
        }
        (_, _, Some(reading)) => pursue(chat, goal, reading).await.map(Some),
        _ => Ok(None),
    }
}

/// `None` if `text` is no correction, or there is nothing left to correct.
pub(super) async fn correction(
    chat: &mut Chat,
    goal: &Goal,
    text: &str,
) -> Result<Option<Correction>> {
    Ok(match times(chat, goal).await? {
        Some(Times::Exact(old, moment)) => when::correct(&old, text, moment),
        Some(Times::Day(day)) => when::correct_day(day, text, chat.moment()),
        None => None,
    })
}

/// `None` if it is gone, or yet to be made.
pub(super) async fn times(chat: &mut Chat, goal: &Goal) -> Result<Option<Times>> {
    let schedules = match goal {
        Goal::New(_) | Goal::Errand(..) | Goal::Event(_) => None,
        Goal::MoveErrand(id) => {
            let timing = errands::timing(chat, *id).await?;
            return Ok(timing.map(|(old, moment)| Times::Exact(old, moment)));
        }
        Goal::MoveEvent(id) => agenda::events::get(&mut chat.tx, &chat.audience, *id)
            .await?
            .map(|event| event.timing.schedules),
        Goal::Snooze(id) => occurrences::get(&mut chat.tx, &chat.audience, *id).await?.map(|one| {
            vec![Schedule::Once(one.again_at.filter(|_| one.snoozed).unwrap_or(one.due_at))]
        }),
        Goal::Move(id) => {
            reminders::get(&mut chat.tx, &chat.audience, *id).await?.map(|mut one| {
                one.adopt_snooze();
                one.schedules
            })
        }
        Goal::ItemDue(id) => {
            let item = agenda::items::get(&mut chat.tx, &chat.audience, *id).await?;
            match item.map(|item| item.fields.due.unwrap_or(Due::On(chat.today()))) {
                Some(Due::On(day)) => return Ok(Some(Times::Day(day))),
                Some(Due::At(instant)) => Some(vec![Schedule::Once(instant)]),
                None => None,
            }
        }
    };
    Ok(schedules.map(|old| Times::Exact(old, chat.moment())))
}

/// `None` for a cancellation.
pub(super) async fn apply(
    chat: &mut Chat,
    goal: &Goal,
    correction: Correction,
    phrasing: Phrasing,
) -> Result<Option<Reply>> {
    let reading = match (correction, goal) {
        (Correction::Move(schedules), _) => {
            Reading::Request(Request { schedules, phrasing, ..Request::default() })
        }
        (Correction::Ask(question), _) => {
            Reading::Ask(question).or_ambiguous(phrasing.ambiguous_date)
        }
        (Correction::Day(day), Goal::ItemDue(id)) => {
            let reply = items::set_due(chat, *id, Due::On(day)).await?;
            return with_phrasing(chat, reply, phrasing).await.map(Some);
        }
        (Correction::Day(_) | Correction::Cancel, _) => return Ok(None),
    };
    pursue(chat, goal, reading).await.map(Some)
}
