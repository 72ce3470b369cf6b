//! Gives something that exists a new time, and keeps whatever the words leave unsaid.

use agenda::{items::Due, occurrences, reminders};
use db::Result;
use when::{Correction, Reading, Request, Schedule};

use super::{Goal, errands, pursue};
use crate::{chat::Chat, events, items, reply::Reply};

/// The typed answer to "when, then?". `None` if it is no time.
pub(crate) async fn retime(chat: &mut Chat, goal: &Goal, text: &str) -> Result<Option<Reply>> {
    if let Goal::Event(draft) = goal {
        return events::time_typed(chat, draft, text).await;
    }
    if !matches!(goal, Goal::Snooze(_))
        && let Some(correction) = correction(chat, goal, &format!("move it to {text}")).await?
    {
        return apply(chat, goal, correction).await;
    }
    let moment = chat.moment();
    match (goal, items::read_due(text, moment), when::read_time(text, moment)) {
        (Goal::ItemDue(id), Some(due), _) => items::set_due(chat, *id, due).await.map(Some),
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
    let schedules = match goal {
        Goal::New(_) | Goal::Errand(..) | Goal::Event(_) => None,
        Goal::MoveErrand(id) => {
            let timing = errands::timing(chat, *id).await?;
            return Ok(timing.and_then(|(old, moment)| when::correct(&old, text, moment)));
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
                Some(Due::On(day)) => return Ok(when::correct_day(day, text, chat.moment())),
                Some(Due::At(instant)) => Some(vec![Schedule::Once(instant)]),
                None => None,
            }
        }
    };
    Ok(schedules.and_then(|old| when::correct(&old, text, chat.moment())))
}

/// `None` for a cancellation.
pub(super) async fn apply(
    chat: &mut Chat,
    goal: &Goal,
    correction: Correction,
) -> Result<Option<Reply>> {
    let reading = match (correction, goal) {
        (Correction::Move(schedules), _) => {
            Reading::Request(Request { schedules, ..Request::default() })
        }
        (Correction::Ask(question), _) => Reading::Ask(question),
        (Correction::Day(day), Goal::ItemDue(id)) => {
            return items::set_due(chat, *id, Due::On(day)).await.map(Some);
        }
        (Correction::Day(_) | Correction::Cancel, _) => return Ok(None),
    };
    pursue(chat, goal, reading).await.map(Some)
}
