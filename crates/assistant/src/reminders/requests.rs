//! From a reading of someone's words to a stored time, by way of a question if one is needed.

use agenda::{
    items::{Due, ItemId},
    occurrences::{self, OccurrenceId},
    reminders::{self, NewReminder, Reminder, ReminderId},
};
use chrono::{DateTime, NaiveTime, Utc};
use db::Result;
use messenger::Media;
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use when::{Correction, Reading, Request, Schedule};

use super::{Change, cards, change, delivery};
use crate::{
    chat::Chat,
    input::Input,
    items,
    press::{OnItem, OnOccurrence, OnReminder, Press},
    questions::{self, Pending},
    reply::{Reply, Topic},
};
use memory::actions::{Object, Verb};

const LONGEST_QUOTE: usize = 700;
/// Stands for "no time of day" while a task's date is corrected; nobody would name this minute.
const UNTIMED: NaiveTime = NaiveTime::from_hms_opt(13, 59, 0).expect("a valid time");

/// What a time is wanted for. Stored, so the names never change.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Goal {
    New(Origin),
    Move(ReminderId),
    Snooze(OccurrenceId),
    ItemDue(ItemId),
}

/// What comes back with a reminder. Stored, so the names never change.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Origin {
    /// The reminder comes as a reply to this message.
    pub(crate) message: Option<i32>,
    pub(crate) file: Option<Media>,
    /// Stands in for a subject: "remind me about this". It is moved there once the reminder is stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) quote: Option<Clean>,
}

impl Origin {
    /// The message that was replied to or forwarded, or else the request itself.
    pub(crate) fn of(input: &Input) -> Self {
        let own_file = input.media.clone().filter(|media| !media.kind.is_speech());
        let (message, file, quote) = match (&input.quoted, input.forwards.first()) {
            (Some(quoted), _) => {
                (Some(quoted.id), own_file.or(quoted.media.clone()), quoted.text.clone())
            }
            (None, Some(first)) => {
                let file = input.forwards.iter().find_map(|forward| forward.media.clone());
                (first.id, file, input.forwarded_text())
            }
            (None, None) => (input.id.filter(|_| own_file.is_some()), own_file, Clean::default()),
        };
        // Telegram still shows what we masked, so the reminder points there.
        let message = if input.text.has_mask() { input.id } else { message };
        Self { message, file, quote: (!quote.is_empty()).then(|| Self::quote(&quote)) }
    }

    pub(super) fn quote(text: &Clean) -> Clean {
        text.truncated(LONGEST_QUOTE)
    }

    pub(super) fn stored_in(reminder: &Reminder) -> Self {
        Self::deserialize(&reminder.origin).unwrap_or_default()
    }
}

/// `None` if the message asks for no reminder.
pub(crate) async fn requested(chat: &mut Chat, input: &Input) -> Result<Option<Reply>> {
    match when::read(&input.text, chat.moment()) {
        Reading::NotARequest => Ok(None),
        reading => pursue(chat, &Goal::New(Origin::of(input)), reading).await.map(Some),
    }
}

pub(crate) async fn pursue(chat: &mut Chat, goal: &Goal, reading: Reading) -> Result<Reply> {
    let request = match reading {
        Reading::Request(request) => request,
        Reading::Ask(question) => return ask(chat, goal, question).await,
        Reading::NotARequest => return Ok(Reply::new(chat.texts().cancelled())),
    };
    let first =
        request.schedules.iter().filter_map(|schedule| schedule.next_after(chat.sent_at)).min();
    // A button can be pressed after the time on it has gone by.
    let Some(first) = first else { return Ok(Reply::new(chat.texts().time_has_passed())) };
    match goal {
        Goal::New(origin) => create(chat, request, origin.clone()).await,
        Goal::Move(id) => {
            let subject = Some(Clean::new(request.subject)).filter(|subject| !subject.is_empty());
            change(chat, *id, Change::Move { schedules: request.schedules, subject }).await
        }
        Goal::Snooze(id) => delivery::snooze(chat, *id, first).await,
        Goal::ItemDue(id) => {
            let local = chat.standing.zone.local(first);
            items::set_due(
                chat,
                *id,
                if local.time() == UNTIMED { Due::On(local.date()) } else { Due::At(first) },
            )
            .await
        }
    }
}

async fn create(chat: &mut Chat, request: Request, mut origin: Origin) -> Result<Reply> {
    let quote = origin.quote.take().filter(|_| request.subject.is_empty());
    let new = NewReminder {
        subject: quote.unwrap_or_else(|| Clean::new(&request.subject)),
        schedules: request.schedules,
        nag: request.nag,
        origin: serde_json::json!(origin),
        asked_at: chat.sent_at,
    };
    let reminder = reminders::add(&mut chat.tx, &chat.audience, new).await?;
    chat.did(Verb::Added, Object::Reminder, reminder.id.0, &reminder.subject).await?;
    let t = chat.texts();
    let lines =
        [t.reminder_set(cards::describe(chat, &reminder))].into_iter().chain(chat.assumed_zone());
    Ok(Reply::lines(lines)
        .row([
            (t.undo(), Press::Reminder(reminder.id, OnReminder::Delete)),
            (t.change(), Press::Reminder(reminder.id, OnReminder::Show)),
        ])
        .about(Topic::Reminder(reminder.id)))
}

async fn ask(chat: &mut Chat, goal: &Goal, question: when::Question) -> Result<Reply> {
    let (t, calendar) = (chat.texts(), chat.calendar());
    let subject = Some(&question.subject)
        .filter(|subject| !subject.is_empty())
        .map(|subject| format!("❓ {subject}"));
    let text = subject.into_iter().chain([t.doubt(&question.doubt)]).collect::<Vec<_>>().join("\n");
    let answers =
        question.options.iter().map(|option| calendar.option(option, chat.sent_at)).collect();
    let pending = Pending::When {
        question: Box::new(question),
        goal: goal.clone(),
        answering: chat.answering,
    };
    questions::ask(chat, pending, text, answers).await
}

/// The schedule that a correction of this goal starts from.
pub(super) async fn current_schedule(chat: &mut Chat, goal: &Goal) -> Result<Option<Schedule>> {
    Ok(match goal {
        Goal::New(_) => None,
        Goal::Snooze(id) => {
            occurrences::get(&mut chat.tx, &chat.audience, *id).await?.map(|occurrence| {
                Schedule::Once(
                    occurrence.again_at.filter(|_| occurrence.snoozed).unwrap_or(occurrence.due_at),
                )
            })
        }
        Goal::Move(id) => {
            let now = chat.now();
            let soonest =
                |schedule: &Schedule| schedule.next_after(now).unwrap_or(DateTime::<Utc>::MAX_UTC);
            let reminder = reminders::get(&mut chat.tx, &chat.audience, *id).await?;
            reminder.and_then(|reminder| reminder.schedules.into_iter().min_by_key(soonest))
        }
        Goal::ItemDue(id) => {
            agenda::items::get(&mut chat.tx, &chat.audience, *id).await?.map(|item| {
                Schedule::Once(match item.fields.due.unwrap_or(Due::On(chat.today())) {
                    Due::At(instant) => instant,
                    Due::On(day) => chat.standing.zone.instant(day.and_time(UNTIMED)),
                })
            })
        }
    })
}

/// The typed answer to "when, then?". What it leaves unsaid about a reminder is kept.
pub(crate) async fn read_new_time(
    chat: &mut Chat,
    goal: &Goal,
    text: &str,
) -> Result<Option<Reading>> {
    let moment = chat.moment();
    let current = current_schedule(chat, goal).await?.filter(|_| matches!(goal, Goal::Move(_)));
    let corrected =
        current.and_then(|current| when::correct(&current, &format!("move it to {text}"), moment));
    Ok(corrected.and_then(as_reading).or_else(|| when::read_time(text, moment)))
}

/// `None` for a cancellation.
pub(super) fn as_reading(correction: Correction) -> Option<Reading> {
    match correction {
        Correction::Move(schedule) => Some(Reading::Request(Request {
            subject: String::new(),
            schedules: vec![schedule],
            nag: false,
        })),
        Correction::Ask(question) => Some(Reading::Ask(question)),
        Correction::Cancel => None,
    }
}

pub(crate) async fn show_goal(chat: &mut Chat, goal: &Goal) -> Result<Reply> {
    match goal {
        Goal::New(_) => Ok(Reply::new(chat.texts().cancelled())),
        Goal::Move(id) => super::act(chat, *id, OnReminder::Show).await,
        Goal::Snooze(id) => {
            Ok(super::on_occurrence(chat, *id, OnOccurrence::Show).await?.unwrap_or_default())
        }
        Goal::ItemDue(id) => items::act(chat, *id, OnItem::Show).await,
    }
}
