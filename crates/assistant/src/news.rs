//! Tells the other members what became of a shared thing, late enough for it to be taken back.
//!
//! A reader has at most one unsent message about a thing, marked with what they last knew of it. A
//! further change replaces that message, and one that restores what they knew leaves none.

use agenda::{events::EventId, shopping::ListId};
use chrono::TimeDelta;
use db::Result;
use memory::facts::FactId;
use messenger::{
    Transport,
    outbox::{self, Envelope, News},
};
use people::{Person, families};
use serde::Serialize;

use crate::{chat::Chat, family, reply::Reply};

/// Time for a second thought. Quiet hours may add to it.
pub(crate) const WAIT: TimeDelta = TimeDelta::seconds(30);

/// Stored with unsent news, so the names never change.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Thing {
    Event(EventId),
    List(ListId),
    Fact(FactId),
}

impl Thing {
    fn tag(self) -> String {
        serde_json::json!(self).to_string()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pace {
    AfterWait,
    /// It reveals nothing, as a tick doesn't, and so waits only together with other news of the thing.
    AtOnce,
    /// The readers saw it happen, so only unsent news is put right.
    Seen,
}

pub(crate) struct Change {
    pub(crate) thing: Thing,
    /// The same thing under the id that it had before it was deleted.
    pub(crate) formerly: Option<Thing>,
    /// Any text that differs when the thing does; `None` while the family doesn't have it.
    pub(crate) before: Option<String>,
    pub(crate) after: Option<String>,
    /// The topic of the one message that shows the thing, if it is edited in place.
    pub(crate) rewrites: Option<String>,
    pub(crate) pace: Pace,
}

/// `words` is called in each reader's chat, with whether they have heard of the thing before.
pub(crate) async fn tell(
    chat: &mut Chat,
    readers: &[Person],
    change: &Change,
    words: impl Fn(&Chat, bool) -> Reply,
) -> Result<()> {
    let (here, by) = (chat.audience.space(), chat.audience.speaker_id());
    // The answer to this turn brings its own chat up to date.
    outbox::withdraw_news(&mut chat.tx, &chat.audience, &change.thing.tag()).await?;
    for reader in readers.iter().filter(|reader| reader.chat != here) {
        let home = chat.visit(reader).await?;
        let old_tag = change.formerly.unwrap_or(change.thing).tag();
        let unsent = outbox::withdraw_news(&mut chat.tx, &chat.audience, &old_tag).await?;
        let is_edit = match &change.rewrites {
            Some(topic) => outbox::has_shown(&mut chat.tx, &chat.audience, topic).await?,
            None => false,
        };
        let (pace, known) = match unsent {
            Some(unsent) => (Pace::AfterWait, unsent.known),
            None if change.rewrites.is_some() && !is_edit => (change.pace, None),
            None => (change.pace, change.before.clone()),
        };
        if pace != Pace::Seen && known != change.after {
            let mut message = words(chat, known.is_some()).message;
            message.rewrites.clone_from(&change.rewrites);
            message.silent = change.rewrites.is_some();
            message.news = Some(News { of: change.thing.tag(), by, known });
            let due = chat.now() + if pace == Pace::AtOnce { TimeDelta::zero() } else { WAIT };
            // An edit wakes nobody.
            let not_before = if is_edit { due } else { chat.outside_quiet_hours(due) };
            let transport = Transport::to(&chat.audience);
            // It stays out of their log, where a copy would outlive the thing and its author's erasure.
            let envelope = Envelope { transport, not_before, answers: None };
            outbox::queue(&mut chat.tx, &chat.audience, &envelope, &message).await?;
        }
        chat.come_back(home);
    }
    Ok(())
}

/// Takes back the unsent news of a thing, and says nothing in its place.
pub(crate) async fn withdraw(chat: &mut Chat, thing: Thing) -> Result<()> {
    for member in families::members(&mut chat.tx, &chat.audience).await? {
        let home = chat.visit(&member).await?;
        outbox::withdraw_news(&mut chat.tx, &chat.audience, &thing.tag()).await?;
        chat.come_back(home);
    }
    Ok(())
}

/// For someone about to leave the family: afterwards, neither side could withdraw what it had told the other.
pub(crate) async fn withdraw_on_leaving(chat: &mut Chat) -> Result<()> {
    let leaver = chat.audience.speaker_id();
    for other in families::others(&mut chat.tx, &chat.audience).await? {
        let home = chat.visit(&other).await?;
        outbox::withdraw_news_by(&mut chat.tx, &chat.audience, leaver).await?;
        chat.come_back(home);
    }
    outbox::withdraw_news_by(&mut chat.tx, &chat.audience, None).await
}

/// The line under a shared thing; `None` for someone whose family is themselves alone.
pub(crate) async fn seen_by(chat: &mut Chat) -> Result<Option<String>> {
    let others = families::others(&mut chat.tx, &chat.audience).await?;
    Ok((!others.is_empty()).then(|| chat.texts().seen_by(family::names(&others))))
}
