//! What the assistant has asked and not yet been told. A message that is no answer passes on untouched.

use agenda::{
    events::{Event, EventId},
    items::{Fields, ItemId, Kind},
    mentions::Entry,
    reminders::{Reminder, ReminderId},
};
use chrono::TimeDelta;
use db::{Result, Tx};
use memory::{facts::FactId, forgetting::Target};
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sqlx::types::Json;
use when::{AmbiguousDate, Reading, Schedule};

use crate::{
    chat::Chat,
    events, items, memories, onboarding, own_data,
    press::Press,
    reminders::{self, Change, Goal, WhomQuestion},
    reply::{Reply, Topic},
    shopping,
};

/// After this, only a button or a reply to the question answers it.
const FRESH_FOR: TimeDelta = TimeDelta::hours(1);
const KEEP_FOR: TimeDelta = TimeDelta::days(2);
const YES: &str = "yes|yes please|yep|yeah|y|ok|okay|sure|do it|go ahead|confirm|да|ага|ок|давай|да давай|конечно|подтверждаю";

db::id!(QuestionId);

/// Stored, so the names never change.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Pending {
    /// A request that lacked something.
    When {
        question: Box<when::Question>,
        goal: Goal,
        answering: Option<i32>,
    },
    /// A new time for something that exists.
    Time(Goal),
    Title(Kind),
    Zone {
        then_quiet_hours: bool,
    },
    QuietHours,
    /// The right wording of a fact.
    Fact(FactId),
    /// With the newest ids that the preview showed.
    Forget(Target, [i64; 3]),
    /// The same, with what it showed of the agenda, which the second answer deletes.
    ForgetOrDelete(Target, [i64; 3], Vec<Entry>),
    /// A task, and the goods in it that Share moves to the family's list.
    OwnPurchase(ItemId, Vec<Clean>),
    /// A reminder whose addressee is not sure.
    Whom(Box<WhomQuestion>),
    /// What the model would put on the family's shopping list, or what Undo puts back.
    Goods(Vec<Clean>),
    /// What Undo takes off that list, a line each.
    AddedGoods(Clean),
    Erasure,
    /// What Undo brings back.
    DeletedReminder(Box<Reminder>),
    DeletedItem(Kind, Box<Fields>),
    DeletedEvent(Box<Event>),
    /// The times that Undo goes back to.
    MovedEvent(EventId, Vec<Schedule>),
    MovedSeries(ReminderId, Vec<Schedule>),
    /// The other reading of a date such as "03/02".
    OtherDate(Goal, AmbiguousDate),
}

impl Pending {
    fn takes_words(&self) -> bool {
        matches!(
            self,
            Self::When { .. }
                | Self::Time(_)
                | Self::Title(_)
                | Self::Zone { .. }
                | Self::QuietHours
                | Self::Fact(_)
                | Self::Whom(_)
        )
    }
}

pub(crate) struct Question {
    id: QuestionId,
    pub(crate) pending: Pending,
}

/// Puts the question with a button for each of the ready answers, and one that dismisses it.
pub(crate) async fn ask(
    chat: &mut Chat,
    pending: Pending,
    text: String,
    answers: Vec<String>,
) -> Result<Reply> {
    let id = sqlx::query_scalar(
        "WITH stale AS (UPDATE questions SET is_fresh = false WHERE space_id = $1 AND is_fresh AND asked_of = $4)
         INSERT INTO questions (space_id, pending, is_fresh, asked_at, asked_of) VALUES ($1, $2, true, $3, $4) RETURNING id",
    )
    .bind(chat.audience.space())
    .bind(Json(&pending))
    .bind(chat.now())
    .bind(chat.audience.speaker_id())
    .fetch_one(&mut *chat.tx)
    .await?;
    let dismissal = match pending {
        Pending::Zone { .. } | Pending::QuietHours => chat.texts().skip(),
        _ => chat.texts().cancel(),
    };
    let answers = answers
        .into_iter()
        .enumerate()
        .map(|(index, label)| [(label, Press::Answer(id, Some(index)))]);
    // Under Telegram's privacy mode, no other message reaches the bot.
    let hint =
        (chat.audience.is_group() && pending.takes_words()).then(|| chat.texts().answer_by_reply());
    Ok(Reply::lines([text].into_iter().chain(hint))
        .rows(answers)
        .row([(dismissal, Press::Answer(id, None))])
        .about(Topic::Question(id)))
}

/// A button that needs more than its data can hold. No typed message is taken for its answer.
pub(crate) async fn offer(chat: &mut Chat, pending: Pending) -> Result<Press> {
    let id = sqlx::query_scalar(
        "INSERT INTO questions (space_id, pending, is_fresh, asked_at) VALUES ($1, $2, false, $3) RETURNING id",
    )
    .bind(chat.audience.space())
    .bind(Json(&pending))
    .bind(chat.now())
    .fetch_one(&mut *chat.tx)
    .await?;
    Ok(Press::Answer(id, Some(0)))
}

/// After a message that no rule understood, lets the next one answer the question still.
pub(crate) async fn allow_another_try(
    chat: &mut Chat,
    question: &Question,
    text: &str,
) -> Result<()> {
    const LONGEST_TRY: usize = 5;
    let is_short = text.split_whitespace().count() <= LONGEST_TRY && !text.ends_with('?');
    let looks_like_a_try = match question.pending {
        Pending::When { .. } | Pending::Time(_) | Pending::QuietHours => {
            is_short && (text.contains(|c: char| c.is_ascii_digit()) || when::mentions_time(text))
        }
        Pending::Zone { .. } => is_short,
        // A later "yes" may be meant for the model.
        Pending::Whom(_) => false,
        // These take any words, so they would swallow whatever came next.
        _ => return Ok(()),
    };
    // With a model, other words begin a conversation, and a time said in it belongs to it.
    if looks_like_a_try || chat.settings.model.is_none() {
        sqlx::query("UPDATE questions SET is_fresh = true WHERE space_id = $1 AND id = $2")
            .bind(chat.audience.space())
            .bind(question.id)
            .execute(&mut *chat.tx)
            .await?;
    }
    Ok(())
}

/// The question that this message may answer. No later message will be taken for its answer.
pub(crate) async fn take_fresh(chat: &mut Chat) -> Result<Option<Question>> {
    let row: Option<(QuestionId, Option<Value>, bool)> = sqlx::query_as(
        "UPDATE questions SET is_fresh = false WHERE space_id = $1 AND is_fresh AND asked_of = $3 RETURNING id, pending, asked_at > $2",
    )
    .bind(chat.audience.space())
    .bind(chat.sent_at - FRESH_FOR)
    .bind(chat.audience.speaker_id())
    .fetch_optional(&mut *chat.tx)
    .await?;
    Ok(row.and_then(|(id, pending, is_recent)| read(id, pending.filter(|_| is_recent))))
}

pub(crate) async fn get(chat: &mut Chat, id: QuestionId) -> Result<Option<Question>> {
    Ok(read(id, stored(chat, id).await?.flatten()))
}

/// `Some(None)` for a question that was already answered.
async fn stored(chat: &mut Chat, id: QuestionId) -> Result<Option<Option<Value>>> {
    sqlx::query_scalar("SELECT pending FROM questions WHERE space_id = $1 AND id = $2 AND (asked_of IS NULL OR asked_of = $3)")
        .bind(chat.audience.space())
        .bind(id)
        .bind(chat.audience.speaker_id())
        .fetch_optional(&mut *chat.tx)
        .await
}

fn read(id: QuestionId, pending: Option<Value>) -> Option<Question> {
    Some(Question { id, pending: serde_json::from_value(pending?).ok()? })
}

pub(crate) async fn close(chat: &mut Chat, id: QuestionId) -> Result<()> {
    sqlx::query(
        "UPDATE questions SET pending = NULL, is_fresh = false WHERE space_id = $1 AND id = $2",
    )
    .bind(chat.audience.space())
    .bind(id)
    .execute(&mut *chat.tx)
    .await?;
    Ok(())
}

pub(crate) async fn answer_pressed(
    chat: &mut Chat,
    id: QuestionId,
    choice: Option<usize>,
) -> Result<Option<Reply>> {
    let Some(stored) = stored(chat, id).await? else {
        return Ok(Some(Reply::new(chat.texts().question_expired())));
    };
    let Some(Question { pending, .. }) = read(id, stored) else { return Ok(None) };
    close(chat, id).await?;
    Ok(Some(choose(chat, &pending, choice).await?))
}

async fn choose(chat: &mut Chat, pending: &Pending, choice: Option<usize>) -> Result<Reply> {
    match (pending, choice) {
        (Pending::When { question, goal, answering }, Some(index)) => {
            chat.answering = *answering;
            let reading = question.option(index).map_or(Reading::NotARequest, Reading::Request);
            reminders::pursue(chat, goal, reading).await
        }
        (Pending::OtherDate(goal, date), Some(_)) => reminders::swap_date(chat, goal, *date).await,
        (Pending::Zone { then_quiet_hours }, _) => {
            let zone = choice.map(|_| chat.standing.zone);
            onboarding::take_zone(chat, zone, *then_quiet_hours).await
        }
        (Pending::QuietHours, _) => {
            let hours = choice.and_then(|index| onboarding::USUAL_QUIET_HOURS.get(index).copied());
            onboarding::take_quiet_hours(chat, hours).await
        }
        (Pending::Forget(target, shown), Some(_)) => memories::forget(chat, target, *shown).await,
        (Pending::ForgetOrDelete(target, shown, entries), Some(answer)) => {
            let deleted = if answer == 1 { entries.as_slice() } else { &[] };
            memories::forget_and_delete(chat, target, *shown, deleted).await
        }
        (Pending::OwnPurchase(task, names), Some(_)) => shopping::share(chat, *task, names).await,
        (Pending::Whom(question), Some(index)) => question.answer_pressed(chat, index).await,
        (Pending::AddedGoods(names), Some(_)) => Ok(shopping::take_back(chat, names)
            .await?
            .unwrap_or_else(|| Reply::new(chat.texts().not_on_the_list(names)))),
        (Pending::Erasure, Some(_)) => own_data::begin_erasure(chat).await,
        (Pending::Goods(names), Some(_)) => shopping::add(chat, names).await,
        (Pending::DeletedReminder(reminder), Some(_)) => {
            reminders::restore(chat, (**reminder).clone()).await
        }
        (Pending::DeletedItem(kind, fields), Some(_)) => {
            items::add(chat, *kind, (**fields).clone()).await
        }
        (Pending::DeletedEvent(event), Some(_)) => events::restore(chat, event).await,
        (Pending::MovedEvent(id, schedules), Some(_)) => {
            events::move_back(chat, *id, schedules.clone()).await
        }
        (Pending::MovedSeries(id, schedules), Some(_)) => {
            reminders::change(
                chat,
                *id,
                Change::Move { schedules: schedules.clone(), subject: None },
            )
            .await
        }
        // What was being snoozed or moved gets its buttons back.
        (Pending::Time(goal), _) => reminders::show_goal(chat, goal).await,
        _ => Ok(Reply::new(chat.texts().cancelled())),
    }
}

pub(crate) async fn answer_typed(
    chat: &mut Chat,
    question: &Question,
    text: &str,
) -> Result<Option<Reply>> {
    let is_dismissal = memory::Words::of(text).are("skip|no|нет|пропустить|пропусти")
        || when::is_cancellation(text);
    let moment = chat.moment();
    let reply = match &question.pending {
        pending if is_dismissal => choose(chat, pending, None).await?,
        Pending::When { question, goal, answering } => {
            let Some(reading) = when::answer(&question.draft, text, moment) else {
                return Ok(None);
            };
            chat.answering = answering.or(chat.answering);
            reminders::pursue(chat, goal, reading).await?
        }
        Pending::Time(goal) => {
            let Some(reply) = reminders::retime(chat, goal, text).await? else { return Ok(None) };
            reply
        }
        Pending::Zone { then_quiet_hours } => {
            let Ok(zone) = onboarding::read_zone(text, moment.now) else { return Ok(None) };
            onboarding::take_zone(chat, Some(zone), *then_quiet_hours).await?
        }
        Pending::Forget(..) | Pending::ForgetOrDelete(..) | Pending::Erasure
            if memory::Words::of(text).are(YES) =>
        {
            return Ok(Some(Reply::new(chat.texts().press_to_confirm())));
        }
        Pending::Whom(question) => {
            let Some(reply) = question.answer_typed(chat, text).await? else { return Ok(None) };
            reply
        }
        offer @ Pending::Goods(_) if memory::Words::of(text).are(YES) => {
            choose(chat, offer, Some(0)).await?
        }
        Pending::QuietHours if text.parse::<when::DayWindow>().is_ok() => {
            onboarding::take_quiet_hours(chat, Some(text)).await?
        }
        _ => return Ok(None),
    };
    close(chat, question.id).await?;
    Ok(Some(reply))
}

/// Any words may be a title or a fact, so this is tried only after every other rule.
pub(crate) async fn answer_with_any_words(
    chat: &mut Chat,
    question: &Question,
    text: &str,
) -> Result<Option<Reply>> {
    let reply = match question.pending {
        _ if text.ends_with('?') => return Ok(None),
        Pending::Title(kind) => items::add_typed(chat, kind, text).await?,
        Pending::Fact(id) => memories::correct(chat, id, text).await?,
        _ => return Ok(None),
    };
    close(chat, question.id).await?;
    Ok(Some(reply))
}

pub(crate) async fn drop_mentioning(chat: &mut Chat, stems: &[String]) -> Result<()> {
    sqlx::query(
        "UPDATE questions SET pending = NULL WHERE space_id = $1 AND mentions(pending::text, $2)",
    )
    .bind(chat.audience.space())
    .bind(stems)
    .execute(&mut *chat.tx)
    .await?;
    Ok(())
}

pub async fn delete_expired(tx: &mut Tx) -> Result<()> {
    sqlx::query("DELETE FROM questions WHERE asked_at < $1")
        .bind(tx.now() - KEEP_FOR)
        .execute(&mut **tx)
        .await?;
    Ok(())
}
