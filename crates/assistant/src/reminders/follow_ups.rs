//! Second thoughts: a correction, an edited request, "done" or "later". None of them makes a second reminder.

use agenda::{
    occurrences::{self, OccurrenceId},
    reminders::{self, ReminderId},
};
use chrono::TimeDelta;
use db::Result;
use memory::Words;
use messenger::outbox;
use sanitize::Clean;
use when::{Correction, Reading};

use super::{
    Change, Goal, Origin, act, change, on_occurrence, pursue, requested,
    requests::{as_reading, current_schedule},
};
use crate::{
    chat::Chat,
    command::{Command, after},
    input::Input,
    items,
    press::{OnItem, OnOccurrence, OnReminder},
    questions,
    reply::{Reply, Topic},
};
use memory::actions::{Object, Verb};

const DONE: &str = "done|did it|i did it|all done|its done|finished|completed|готово|сделано|сделал|сделала|выполнено";
const SNOOZE: &str = "snooze it for|snooze it until|snooze for|snooze until|snooze till|snooze it|snooze|\
    отложи на|отложи до|отложить на|отложи|отложить";
const SECOND_THOUGHT: &str = "no|nope|actually|sorry|oops|wait|нет|ой|лучше|точнее|вернее|стоп";
/// Longer ago than this, "remind me in an hour" is no longer about the reminder that came last.
const JUST_NOW: TimeDelta = TimeDelta::minutes(15);

/// `None` if the message is no second thought about `topic`.
pub(crate) async fn follow_up(
    chat: &mut Chat,
    topic: Topic,
    input: &Input,
) -> Result<Option<Reply>> {
    let is_done = Words::of(&input.text).are(DONE);
    let goal = match topic {
        Topic::Occurrence(id) if is_done => {
            return on_occurrence(chat, id, OnOccurrence::Done).await;
        }
        Topic::Item(id) if is_done => {
            return items::act(chat, id, OnItem::Done(true)).await.map(Some);
        }
        Topic::Occurrence(id) => match snooze_time(chat, id, input).await? {
            Some(reading) => return pursue(chat, &Goal::Snooze(id), reading).await.map(Some),
            None => Goal::Snooze(id),
        },
        Topic::Reminder(id) => Goal::Move(id),
        Topic::Item(id) => Goal::ItemDue(id),
        Topic::Question(_) | Topic::Talk => return Ok(None),
    };
    let Some(current) = current_schedule(chat, &goal).await? else { return Ok(None) };
    let mut reading = match (when::correct(&current, &input.text, chat.moment()), &goal) {
        (Some(Correction::Cancel), _) => return cancel(chat, &goal).await,
        (Some(correction), _) => as_reading(correction),
        (None, Goal::Move(id)) => restated(chat, *id, &input.text).await?,
        (None, _) => None,
    };
    // Of "at 9 and at 18", a correction changes the next time and keeps the other.
    if let (Some(Reading::Request(request)), Goal::Move(id)) = (&mut reading, &goal)
        && let Some(reminder) = reminders::get(&mut chat.tx, &chat.audience, *id).await?
    {
        request.schedules.extend(reminder.schedules.into_iter().filter(|other| *other != current));
    }
    match reading {
        Some(reading) => pursue(chat, &goal, reading).await.map(Some),
        None => Ok(None),
    }
}

/// "No, remind me at 10": a whole request again, with no subject or the same one.
async fn restated(chat: &mut Chat, id: ReminderId, text: &str) -> Result<Option<Reading>> {
    let Some(request) = after(text, SECOND_THOUGHT) else { return Ok(None) };
    let reading = when::read(request, chat.moment());
    let subject = reading.subject().to_lowercase();
    let old = reminders::get(&mut chat.tx, &chat.audience, id).await?;
    let is_same =
        old.is_some_and(|old| subject.is_empty() || subject == old.subject.to_lowercase());
    Ok((is_same && reading != Reading::NotARequest).then_some(reading))
}

async fn snooze_time(chat: &mut Chat, id: OccurrenceId, input: &Input) -> Result<Option<Reading>> {
    let moment = chat.moment();
    if let Some(time) = after(&input.text, SNOOZE) {
        return Ok(when::read_time(if time.is_empty() { "10 min" } else { time }, moment));
    }
    let occurrence = occurrences::get(&mut chat.tx, &chat.audience, id).await?;
    let came_at = occurrence.map(|occurrence| occurrence.last_came_at());
    let has_file = input.media.as_ref().is_some_and(|media| !media.kind.is_speech());
    let is_stale = input.quoted.is_none() && came_at.is_none_or(|at| moment.now - at > JUST_NOW);
    if has_file || !input.forwards.is_empty() || is_stale {
        return Ok(None);
    }
    let again = when::read(&input.text, moment);
    let again = (again != Reading::NotARequest && again.subject().is_empty()).then_some(again);
    Ok(again
        .or_else(|| when::read_time(&input.text, moment))
        .filter(|reading| reading.kind() != "recurring"))
}

async fn cancel(chat: &mut Chat, goal: &Goal) -> Result<Option<Reply>> {
    match goal {
        Goal::Move(id) => act(chat, *id, OnReminder::Delete).await.map(Some),
        Goal::ItemDue(id) => items::act(chat, *id, OnItem::Delete).await.map(Some),
        Goal::Snooze(id) => on_occurrence(chat, *id, OnOccurrence::Done).await,
        Goal::New(_) => Ok(None),
    }
}

/// Makes what the message with this id created agree with its new text.
pub(crate) async fn follow_edit(
    chat: &mut Chat,
    input: &Input,
    message_id: i32,
) -> Result<Option<Reply>> {
    let reading = when::read(&input.text, chat.moment());
    let command = Command::either_way(&input.text);
    match (
        Topic::first_of(&outbox::topics_of(&mut chat.tx, &chat.audience, message_id).await?),
        command,
    ) {
        (Some(Topic::Item(id)), Some((Command::Add(_), text))) => {
            items::retype(chat, id, text).await
        }
        (_, Some(_)) => Ok(None),
        _ if reading == Reading::NotARequest => Ok(None),
        (Some(Topic::Reminder(id)), _) => restate(chat, id, input, reading).await,
        // A question that was dismissed stays dismissed.
        (Some(Topic::Question(id)), _) if questions::get(chat, id).await?.is_some() => {
            questions::close(chat, id).await?;
            requested(chat, input).await
        }
        // A mended typo can turn a message that was not understood into a request.
        (None | Some(Topic::Talk), _) => requested(chat, input).await,
        _ => Ok(None),
    }
}

/// `None` if nothing changes: Telegram reports such edits too.
async fn restate(
    chat: &mut Chat,
    id: ReminderId,
    input: &Input,
    reading: Reading,
) -> Result<Option<Reply>> {
    let Some(mut old) = reminders::get(&mut chat.tx, &chat.audience, id).await? else {
        return Ok(None);
    };
    if input.masked {
        old.origin = serde_json::json!(Origin { quote: None, ..Origin::of(input) });
        reminders::save(&mut chat.tx, &chat.audience, &old).await?;
        chat.did(Verb::Changed, Object::Reminder, id.0, &old.subject).await?;
    }
    let subject = Some(Clean::new(reading.subject()))
        .filter(|subject| !subject.is_empty() && *subject != old.subject);
    let edit = match (reading, subject) {
        (Reading::Request(request), subject) if request.schedules != old.schedules => {
            Change::Move { schedules: request.schedules, subject }
        }
        // The time that was asked for and given still stands.
        (Reading::Ask(question), subject)
            if question.doubt == when::Doubt::NoTime
                || question.options.contains(&old.schedules) =>
        {
            let Some(subject) = subject else { return Ok(None) };
            Change::Rename(subject)
        }
        (reading @ Reading::Ask(_), _) => {
            return pursue(chat, &Goal::Move(id), reading).await.map(Some);
        }
        (_, Some(subject)) => Change::Rename(subject),
        (Reading::Request(request), None) if request.nag && !old.nag => Change::Nag(true),
        _ => return Ok(None),
    };
    change(chat, id, edit).await.map(Some)
}
