//! What the assistant has asked and not yet been told.

use actions::{CalendarFile, ChangeId, Chat, Goal, Session, Thing, WhomQuestion, tools::Plan};
use agenda::{
    items::{ItemId, Kind},
    lists::ListId,
    mentions::Entry,
};
use chrono::{DateTime, TimeDelta, Utc};
use db::{Result, Tx};
use intent::{Asked, Keep, Order, Reach};
use memory::{
    facts::{FactId, household::Kin},
    forgetting::Target,
};
use people::SpaceId;
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sqlx::types::Json;
use when::{AmbiguousDate, Edit};

use crate::{
    conversation::proposals::Proposals,
    press::{Press, QuestionId},
    reading::Unread,
    reply::{Reply, Topic},
};

/// After this, only a button or a reply to the question answers it.
const FRESH_FOR: TimeDelta = TimeDelta::hours(1);
const KEEP_FOR: TimeDelta = TimeDelta::days(2);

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
    /// A new time for something that exists, or the hour of a new event.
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
    Whom(Box<WhomQuestion>),
    /// What the model would put on the family's shopping list.
    Goods(Vec<Clean>),
    /// Entries that would reach the readers of this named list.
    Entries(ListId, Vec<Clean>),
    /// What is to go on this list.
    NewEntries(Option<ListId>),
    /// The entries that were shown, all of which are to go.
    Clear(Vec<agenda::goods::GoodId>),
    ListName,
    Dependant,
    /// Which of these members is the speaker's partner, so that these "just us" words can be acted on.
    Partner(Vec<SpaceId>, Clean),
    /// Which of these members is to do the task. They may be this relation.
    Doer(ItemId, Vec<SpaceId>, Option<Kin>),
    /// What a model proposes. Each answer is a plan for other readers.
    Plan(Vec<Plan>),
    /// Orders that wait for one yes.
    Each(Vec<(Thing, Order)>),
    /// Words that ask for nothing, and what each answer keeps them as.
    Statement {
        words: Clean,
        keeps: Vec<Keep>,
        said_at: DateTime<Utc>,
    },
    /// A reminder that these words made, though they may have meant an event.
    AsEvent {
        reminder: agenda::reminders::ReminderId,
        words: Clean,
        said_at: DateTime<Utc>,
    },
    /// What a forward, a photo or a file names, to tick and add.
    Proposals(Box<Proposals>),
    /// Whether the speaker's pictures may go to this host, and the message that waits for a yes.
    Pictures {
        host: String,
        unread: Option<Box<Unread>>,
    },
    /// The things that the order may be for.
    Which(Vec<Thing>, Box<Order>),
    /// Which occurrences are to get the edit or, with none, to go.
    Reach(Thing, Option<Edit>, Vec<Reach>),
    /// The second answer adds its events to the family's calendar.
    CalendarFile(CalendarFile),
    Erasure,
    /// The other reading of a date such as "03/02".
    OtherDate(Goal, AmbiguousDate),
    /// A part of a message that no rule read, to be kept as a task or as a fact.
    Unread(Clean),
    /// What the migration to `changes` left for the Undo buttons that had been sent by then.
    Undo(ChangeId),
}

impl Pending {
    /// The subject of the new thing that waits for its time, if that is what is asked.
    pub(crate) fn lacks_a_time(&self) -> Option<&str> {
        match self {
            Self::When { goal: Goal::Event(draft), .. } | Self::Time(Goal::Event(draft)) => {
                Some(&draft.title)
            }
            Self::When { question, goal, .. } if goal.thing().is_none() => Some(&question.subject),
            _ => None,
        }
    }

    /// What a typed answer may be.
    pub(crate) fn asked(&self) -> Asked<'_> {
        match self {
            Self::When { question, .. } => Asked::When(&question.draft),
            Self::Time(Goal::Snooze(_)) => Asked::SnoozeTime,
            Self::Time(Goal::Event(draft)) => Asked::EventTime(draft.day),
            Self::Time(_) => Asked::NewTime,
            Self::Title(kind) => Asked::Title(*kind),
            Self::Zone { .. } => Asked::Zone,
            Self::QuietHours => Asked::QuietHours,
            Self::Fact(_) => Asked::FactWords,
            Self::Reach(..) => Asked::Reach,
            Self::Whom(_) => Asked::Whom,
            Self::ListName => Asked::ListName,
            Self::NewEntries(_) => Asked::FactWords,
            Self::Dependant => Asked::Dependant,
            Self::Partner(..) | Self::Doer(..) => Asked::Whom,
            _ => Asked::YesOrNo,
        }
    }
}

pub(crate) struct Question {
    pub(crate) id: QuestionId,
    pub(crate) pending: Pending,
}

/// Puts the question with a button for each of the ready answers, and one that dismisses it.
pub(crate) async fn ask(
    session: &mut Session,
    pending: Pending,
    text: String,
    answers: Vec<String>,
) -> Result<Reply> {
    let (tx, chat) = session.parts();
    let id = sqlx::query_scalar(
        "WITH stale AS (UPDATE questions SET is_fresh = false WHERE space_id = $1 AND is_fresh AND asked_of = $4)
         INSERT INTO questions (space_id, pending, is_fresh, asked_at, asked_of) VALUES ($1, $2, true, $3, $4) RETURNING id",
    )
    .bind(chat.audience().space())
    .bind(Json(&pending))
    .bind(chat.now())
    .bind(chat.audience().speaker_id())
    .fetch_one(&mut **tx)
    .await?;
    Ok(with_buttons(chat, id, &pending, text, answers))
}

/// Puts an open question anew, with what it holds by now.
pub(crate) async fn ask_again(
    session: &mut Session,
    id: QuestionId,
    pending: Pending,
    text: String,
    answers: Vec<String>,
) -> Result<Reply> {
    sqlx::query("UPDATE questions SET pending = $3 WHERE space_id = $1 AND id = $2")
        .bind(session.audience().space())
        .bind(id)
        .bind(Json(&pending))
        .execute(&mut **session.tx())
        .await?;
    Ok(with_buttons(session, id, &pending, text, answers))
}

fn with_buttons(
    chat: &Chat,
    id: QuestionId,
    pending: &Pending,
    text: String,
    answers: Vec<String>,
) -> Reply {
    let t = chat.texts();
    let dismissal = if matches!(pending, Pending::Zone { .. } | Pending::QuietHours) {
        t.skip()
    } else {
        t.cancel()
    };
    let answers = answers
        .into_iter()
        .enumerate()
        .map(|(index, label)| [(label, Press::Answer(id, Some(index)))]);
    // Under Telegram's privacy mode, no other message reaches the bot.
    let needs_reply = chat.audience().is_group() && !matches!(pending.asked(), Asked::YesOrNo);
    Reply::lines([text].into_iter().chain(needs_reply.then(|| t.answer_by_reply())))
        .rows(answers)
        .row([(dismissal, Press::Answer(id, None))])
        .about(Topic::Question(id))
}

/// Buttons that need more than their data can hold. No typed message is taken for their answer.
pub(crate) async fn offer(
    session: &mut Session,
    pending: Pending,
    labels: Vec<String>,
) -> Result<Vec<(String, Press)>> {
    let (tx, chat) = session.parts();
    let id = sqlx::query_scalar(
        "INSERT INTO questions (space_id, pending, is_fresh, asked_at) VALUES ($1, $2, false, $3) RETURNING id",
    )
    .bind(chat.audience().space())
    .bind(Json(&pending))
    .bind(chat.now())
    .fetch_one(&mut **tx)
    .await?;
    Ok(labels
        .into_iter()
        .enumerate()
        .map(|(index, label)| (label, Press::Answer(id, Some(index))))
        .collect())
}

/// The question that this message may answer. No later message will be taken for its answer.
pub(crate) async fn take_fresh(session: &mut Session) -> Result<Option<Question>> {
    let (since, (tx, chat)) = (session.source().sent_at - FRESH_FOR, session.parts());
    let row: Option<(QuestionId, Option<Value>, bool)> = sqlx::query_as(
        "UPDATE questions SET is_fresh = false WHERE space_id = $1 AND is_fresh AND asked_of = $3 RETURNING id, pending, asked_at > $2",
    )
    .bind(chat.audience().space())
    .bind(since)
    .bind(chat.audience().speaker_id())
    .fetch_optional(&mut **tx)
    .await?;
    Ok(row.and_then(|(id, pending, is_recent)| read(id, pending.filter(|_| is_recent))))
}

/// Lets the next message answer it still.
pub(crate) async fn keep_fresh(session: &mut Session, id: QuestionId) -> Result<()> {
    sqlx::query("UPDATE questions SET is_fresh = true WHERE space_id = $1 AND id = $2")
        .bind(session.audience().space())
        .bind(id)
        .execute(&mut **session.tx())
        .await?;
    Ok(())
}

/// `None` if it has expired, and `Some(None)` if it was answered.
pub(crate) async fn get(session: &mut Session, id: QuestionId) -> Result<Option<Option<Question>>> {
    let pending: Option<Option<Value>> =
        sqlx::query_scalar("SELECT pending FROM questions WHERE space_id = $1 AND id = $2 AND (asked_of IS NULL OR asked_of = $3)")
            .bind(session.audience().space())
            .bind(id)
            .bind(session.audience().speaker_id())
            .fetch_optional(&mut **session.tx())
            .await?;
    Ok(pending.map(|pending| read(id, pending)))
}

/// What the speaker has been asked lately, and has not answered.
pub(crate) async fn open(session: &mut Session) -> Result<Vec<Question>> {
    let rows: Vec<(QuestionId, Option<Value>)> = sqlx::query_as(
        "SELECT id, pending FROM questions WHERE space_id = $1 AND asked_of = $2 AND asked_at > $3 AND pending IS NOT NULL ORDER BY id",
    )
    .bind(session.audience().space())
    .bind(session.audience().speaker_id())
    .bind(session.now() - FRESH_FOR)
    .fetch_all(&mut **session.tx())
    .await?;
    Ok(rows.into_iter().filter_map(|(id, pending)| read(id, pending)).collect())
}

fn read(id: QuestionId, pending: Option<Value>) -> Option<Question> {
    Some(Question { id, pending: serde_json::from_value(pending?).ok()? })
}

pub(crate) async fn close(session: &mut Session, id: QuestionId) -> Result<()> {
    sqlx::query(
        "UPDATE questions SET pending = NULL, is_fresh = false WHERE space_id = $1 AND id = $2",
    )
    .bind(session.audience().space())
    .bind(id)
    .execute(&mut **session.tx())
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
