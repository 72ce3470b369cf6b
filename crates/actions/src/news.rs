//! Tells the other members what became of a shared thing, late enough for it to be taken back.
//!
//! A reader has at most one unsent message about a thing, marked with what they last knew of it. A
//! further change replaces that message, and one that restores what they knew leaves none. News stays
//! out of their log, where a copy would outlive the thing and its author's erasure.

use agenda::{
    conflicts::Span,
    errands::ErrandId,
    events::{Content, Event, EventId},
    goods::RoundId,
    items::{Item, ItemId, chores::ChoreId},
    lists::{List, ListId},
    occurrences::OccurrenceId,
    reminders::Reminder,
};
use chrono::{DateTime, TimeDelta, Utc};
use db::Result;
use memory::facts::{Fact, FactId};
use messenger::{
    Transport,
    outbox::{self, Envelope, Outgoing},
};
use people::{Person, SpaceId, families};
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::{Chat, Confirmation, Joined, ListView, Session};

/// Time for a second thought. Quiet hours may add to it.
pub(crate) const WAIT: TimeDelta = TimeDelta::seconds(30);
/// Time to answer a question about a clash.
const WAIT_FOR_ANSWER: TimeDelta = TimeDelta::minutes(15);

/// What a chat is told of something that happened elsewhere.
pub enum News<'a> {
    Event {
        event: &'a Event,
        by: &'a Person,
        what: EventNews,
        /// The first occurrences of a series that no longer take place.
        dropped: &'a [Span],
    },
    /// It has no titles, since any of the events may be made personal before it goes.
    CalendarFile {
        count: usize,
        by: &'a Person,
    },
    /// Each event as it was and, unless it is cancelled, as it is.
    CalendarChanged {
        name: &'a str,
        changes: &'a [(&'a Content, Option<&'a Content>)],
    },
    /// With the round of shopping, by which a reader's message of that list is known.
    List(&'a ListView, Option<RoundId>),
    ListDeleted {
        list: &'a List,
        by: &'a Person,
    },
    /// `own` is the reader's copy.
    Chore {
        task: &'a Item,
        own: Option<ItemId>,
        by: &'a Person,
        what: ChoreNews,
    },
    FactsErased {
        facts: &'a [&'a Fact],
        by: &'a Person,
    },
    /// `shown` is the reader's own message of it, which the news replaces.
    ErrandDone {
        errand: &'a Reminder,
        by: &'a Person,
        shown: Option<OccurrenceId>,
    },
    ErrandNotDone {
        errand: &'a Reminder,
        by: &'a Person,
    },
    /// For the member who set it.
    Errand {
        errand: &'a Reminder,
        by: &'a Person,
        what: ErrandNews,
    },
    Message {
        words: &'a str,
        by: &'a Person,
    },
    JoinDeclined(&'a Person),
    Joined(&'a Joined),
    Left(&'a Person),
    /// One that has buttons of its own: to join, to move to a zone, or about Notion.
    Question(&'a Confirmation),
}

#[derive(Clone, Copy)]
pub enum EventNews {
    Added,
    Moved,
    Changed,
    Deleted,
}

#[derive(Clone, Copy)]
pub enum ChoreNews {
    Added,
    Changed,
    Done,
    Handed,
    HandedBack,
    /// It was deleted, or is no longer the reader's concern.
    Withdrawn,
}

/// An unnamed instant is the one at which it was due.
#[derive(Clone, Copy)]
pub enum ErrandNews {
    Changed,
    Deleted,
    Skipped(DateTime<Utc>),
    Unanswered(DateTime<Utc>),
    PutOff { until: DateTime<Utc> },
}

/// Stored with unsent news, so the names never change.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum About {
    Event(EventId),
    /// By the first event that it concerned.
    CalendarFile(EventId),
    List(RoundId),
    NamedList(ListId),
    Chore(ChoreId),
    Fact(FactId),
    /// One reader's copy.
    ErrandCopy(ErrandId, SpaceId),
    /// What became of an errand that has come, short of Done.
    Occurrence(OccurrenceId),
    /// Words passed on, which only their author's leaving withdraws.
    Message,
}

impl About {
    fn tag(self) -> String {
        serde_json::json!(self).to_string()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pace {
    AfterWait,
    /// The person is being asked whether to keep it.
    AfterAnswer,
    /// It reveals nothing, as a tick doesn't, and so waits only together with other news of the thing.
    AtOnce,
    /// The readers saw it happen, so only unsent news is put right.
    Seen,
}

pub(crate) struct Update {
    pub(crate) about: About,
    /// Any text that differs when the thing does; `None` while the family doesn't have it.
    pub(crate) before: Option<String>,
    pub(crate) after: Option<String>,
    pub(crate) pace: Pace,
}

/// A hash of what a thing says, so that unsent news keeps no words that have been forgotten.
pub(crate) fn state(said: &impl Serialize) -> String {
    hex::encode(Sha256::digest(serde_json::json!(said).to_string()))
}

/// `news` is called for each reader, with whether they have heard of the thing before.
pub(crate) async fn tell<'a>(
    session: &mut Session,
    readers: &[Person],
    update: &Update,
    news: impl Fn(bool) -> News<'a>,
) -> Result<()> {
    let (here, by, tag) =
        (session.audience.space(), session.audience.speaker_id(), update.about.tag());
    // The outcome brings this chat up to date.
    outbox::withdraw_news(&mut session.tx, &session.chat.audience, &tag).await?;
    for reader in readers.iter().filter(|reader| reader.chat != here) {
        let (chat, tx) = (session.chat_of(reader).await?, &mut session.tx);
        let unsent = outbox::withdraw_news(tx, &chat.audience, &tag).await?;
        let is_held = update.pace == Pace::AfterAnswer;
        let pace = if unsent.is_some() && !is_held { Pace::AfterWait } else { update.pace };
        let mut known = unsent.as_ref().map_or(&update.before, |unsent| &unsent.known).clone();
        let mut message = (session.services.word_news)(&chat, &news(known.is_some()));
        let is_edit = match &message.rewrites {
            Some(topic) => outbox::has_shown(tx, &chat.audience, topic).await?,
            None => false,
        };
        if message.rewrites.is_some() && !is_edit && unsent.is_none() {
            known = None;
        }
        if pace != Pace::Seen && known != update.after {
            let request = Some(session.request());
            message.news = Some(outbox::News { of: tag.clone(), by, known, request });
            let wait = match pace {
                Pace::AtOnce => TimeDelta::zero(),
                Pace::AfterAnswer => WAIT_FOR_ANSWER,
                _ => WAIT,
            };
            queue(session, &chat, &message, wait, is_edit).await?;
        }
    }
    Ok(())
}

/// Tells one chat at once, or when its quiet hours are over.
pub(crate) async fn send(session: &mut Session, to: &Chat, news: &News<'_>) -> Result<()> {
    let message = (session.services.word_news)(to, news);
    queue(session, to, &message, TimeDelta::zero(), message.rewrites.is_some()).await
}

/// As [`send`], for what is to be withdrawn with the speaker or with what it is `about`.
pub(crate) async fn send_about(
    session: &mut Session,
    to: &Chat,
    about: About,
    news: &News<'_>,
) -> Result<()> {
    let mut message = (session.services.word_news)(to, news);
    let by = session.audience.speaker_id();
    message.news = Some(outbox::News { of: about.tag(), by, known: None, request: None });
    queue(session, to, &message, TimeDelta::zero(), false).await
}

async fn queue(
    session: &mut Session,
    to: &Chat,
    message: &Outgoing,
    wait: TimeDelta,
    is_edit: bool,
) -> Result<()> {
    if to.audience.is_api_user() {
        return Ok(());
    }
    let due = to.now() + wait;
    // An edit wakes nobody.
    let not_before = if is_edit { due } else { to.outside_quiet_hours(due) };
    if wait == WAIT {
        let (by, request) = (session.audience.speaker_id(), session.request());
        outbox::hold_news(&mut session.tx, &to.audience, by, request, not_before).await?;
    }
    let envelope = Envelope { transport: Transport::to(&to.audience), not_before, answers: None };
    outbox::queue(&mut session.tx, &to.audience, &envelope, message).await
}

/// Has the request's unsent news wait for so long at least, and for half a minute: its author is yet to see what was done.
pub async fn hold(session: &mut Session, at_least: TimeDelta) -> Result<()> {
    let (by, request) = (session.audience.speaker_id(), session.request());
    for other in session.others().await? {
        let chat = session.chat_of(&other).await?;
        let until = chat.outside_quiet_hours(chat.now() + at_least.max(WAIT));
        outbox::hold_news(&mut session.tx, &chat.audience, by, request, until).await?;
    }
    Ok(())
}

/// Takes back the unsent news of a thing, and says nothing in its place.
pub(crate) async fn withdraw(session: &mut Session, about: About) -> Result<()> {
    for member in session.members().await? {
        let chat = session.chat_of(&member).await?;
        outbox::withdraw_news(&mut session.tx, &chat.audience, &about.tag()).await?;
    }
    Ok(())
}

/// For someone about to leave the family: afterwards, neither side could withdraw what it had told the other.
pub async fn withdraw_on_leaving(session: &mut Session, leaver: &Chat) -> Result<()> {
    let by = leaver.audience.speaker_id();
    for other in families::others(&mut session.tx, &leaver.audience).await? {
        let chat = session.chat_of(&other).await?;
        outbox::withdraw_news_by(&mut session.tx, &chat.audience, by).await?;
    }
    outbox::withdraw_news_by(&mut session.tx, &leaver.audience, None).await
}
