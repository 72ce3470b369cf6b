//! From a reading of someone's words to a stored time, by way of a question if one is needed.

use agenda::{
    errands::ErrandId,
    events::EventId,
    items::{Due, ItemId},
    occurrences::OccurrenceId,
    reminders::{self, NewReminder, Reminder, ReminderId},
};
use db::Result;
use messenger::Media;
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use when::{NagPace, Reading, Request, Schedule};

use super::{
    Change, cards, change, delivery,
    edits::Named,
    errands::{self, Addressee},
    with_phrasing,
};
use crate::{
    chat::Chat,
    events,
    input::Input,
    items,
    press::{OnEvent, OnItem, OnOccurrence, OnReminder, Press},
    questions::{self, Pending},
    reply::{Reply, Topic},
};
use memory::actions::{Object, Verb};

const LONGEST_QUOTE: usize = 700;

/// What a time is wanted for. Stored, so the names never change.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Goal {
    New(Origin),
    Move(ReminderId),
    Snooze(OccurrenceId),
    ItemDue(ItemId),
    Errand(Addressee, Origin),
    MoveErrand(ErrandId),
    Event(events::Draft),
    MoveEvent(EventId),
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) named: Option<Box<Named>>,
    /// The topic of a forum in which it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) thread: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) errand: Option<serde_json::Value>,
    /// The errand's own words. A reader's rewording is shown to nobody else.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) asked: Option<Clean>,
    /// How often it nags, if that was said.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) pace: Option<NagPace>,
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
        Self {
            message,
            file,
            quote: (!quote.is_empty()).then(|| Self::quote(&quote)),
            ..Self::default()
        }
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
        reading => {
            let named = Some(Box::new(Named::of(&reading, chat.standing.zone)));
            pursue(chat, &Goal::New(Origin { named, ..Origin::of(input) }), reading).await.map(Some)
        }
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
    // The planner may have made sense of an answer that the rules could not. Another program has not.
    if !chat.audience.is_dialog() {
        questions::take_fresh(chat).await?;
    }
    let phrasing = request.phrasing;
    let reply = match goal {
        Goal::New(origin) => create(chat, request, origin.clone()).await,
        Goal::Move(id) => {
            let subject = Some(Clean::new(request.subject)).filter(|subject| !subject.is_empty());
            change(chat, *id, Change::Move { schedules: request.schedules, subject }).await
        }
        Goal::Errand(to, origin) => errands::create(chat, to, request, origin).await,
        Goal::MoveErrand(id) => errands::reschedule(chat, *id, request.schedules).await,
        Goal::Event(draft) => events::create(chat, draft, request).await,
        Goal::MoveEvent(id) => events::reschedule(chat, *id, request.schedules).await,
        Goal::Snooze(id) => delivery::snooze(chat, *id, first).await,
        Goal::ItemDue(_)
            if request.schedules.iter().any(|one| matches!(one, Schedule::Series(_))) =>
        {
            Ok(Reply::new(chat.texts().tasks_do_not_repeat()))
        }
        Goal::ItemDue(id) => items::set_due(chat, *id, Due::At(first)).await,
    }?;
    with_phrasing(chat, reply, phrasing).await
}

async fn create(chat: &mut Chat, request: Request, mut origin: Origin) -> Result<Reply> {
    let quote = origin.quote.take().filter(|_| request.subject.is_empty());
    (origin.thread, origin.pace) = (chat.thread, request.pace);
    let new = NewReminder {
        subject: quote.unwrap_or_else(|| Clean::new(&request.subject)),
        schedules: request.schedules,
        nag: request.nag,
        origin: serde_json::json!(origin),
        errand: None,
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
        .made(Topic::Reminder(reminder.id)))
}

async fn ask(chat: &mut Chat, goal: &Goal, question: when::Question) -> Result<Reply> {
    let (question, calendar) = match goal {
        Goal::Errand(to, _) => (question.in_zone(to.zone), chat.calendar_in(to.zone)),
        _ => (question, chat.calendar()),
    };
    let t = chat.texts();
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

pub(crate) async fn show_goal(chat: &mut Chat, goal: &Goal) -> Result<Reply> {
    match goal {
        Goal::New(_) | Goal::Errand(..) | Goal::MoveErrand(_) | Goal::Event(_) => {
            Ok(Reply::new(chat.texts().cancelled()))
        }
        Goal::MoveEvent(id) => events::act(chat, *id, OnEvent::Show).await,
        Goal::Move(id) => super::act(chat, *id, OnReminder::Show).await,
        Goal::Snooze(id) => {
            Ok(super::on_occurrence(chat, *id, OnOccurrence::Show).await?.unwrap_or_default())
        }
        Goal::ItemDue(id) => items::act(chat, *id, OnItem::Show).await,
    }
}
