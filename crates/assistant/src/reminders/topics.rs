//! What "it" means in a message.

use agenda::occurrences::{self, Of};
use chrono::TimeDelta;
use db::Result;
use messenger::outbox;

use super::follow_ups::is_second_thought;
use crate::{chat::Chat, input::Input, questions::QuestionId, reply::Topic};

/// How long "it" goes on meaning what was last spoken of.
const TOPIC_LASTS: TimeDelta = TimeDelta::hours(12);
/// For this long a correction is about a confirmation, whatever has fallen due since.
const STILL_CORRECTING: TimeDelta = TimeDelta::minutes(3);
/// Telegram dates a message to the whole second.
const DATE_GRAIN: TimeDelta = TimeDelta::seconds(1);

/// What a message of the bot's concerned.
#[derive(Default)]
pub(crate) struct Spoken {
    tags: Vec<String>,
    /// It is replied to, or was said a moment ago.
    pub(crate) is_at_hand: bool,
}

impl Spoken {
    pub(crate) fn topic(&self) -> Option<Topic> {
        Topic::first_of(&self.tags)
    }

    pub(crate) fn has(&self, wanted: Topic) -> bool {
        Topic::all_of(&self.tags).any(|topic| topic == wanted)
    }

    pub(crate) fn undo(&self) -> Option<QuestionId> {
        Topic::all_of(&self.tags).find_map(|topic| match topic {
            Topic::Undo(id) => Some(id),
            _ => None,
        })
    }
}

pub(crate) async fn topic(chat: &mut Chat, input: &Input) -> Result<Option<Topic>> {
    Ok(spoken(chat, input).await?.topic())
}

/// What the message replies to, or else what was last spoken of when it was sent.
pub(crate) async fn spoken(chat: &mut Chat, input: &Input) -> Result<Spoken> {
    if let Some(quoted) = &input.quoted {
        let tags = outbox::topics_of(&mut chat.tx, &chat.audience, quoted.id).await?;
        return Ok(Spoken { tags, is_at_hand: true });
    }
    let sent_at = chat.sent_at;
    let mut said = outbox::last_topics(&mut chat.tx, &chat.audience, sent_at - TOPIC_LASTS).await?;
    // "Cancel that" may mean the very words that were not understood.
    if !when::is_cancellation(&input.text) {
        said.retain(|(tags, _)| Topic::first_of(tags) != Some(Topic::Aside));
    }
    let is_unasked = |tags: &[String]| Topic::all_of(tags).any(|topic| topic == Topic::Unasked);
    // An answer counts however late it was written, since it belongs to an earlier message.
    let seen = || {
        said.iter().filter(|(tags, at)| !is_unasked(tags) || *at < sent_at + DATE_GRAIN).map(
            |(tags, at)| Spoken {
                tags: tags.clone(),
                is_at_hand: sent_at - *at <= STILL_CORRECTING,
            },
        )
    };
    let last = seen().next().unwrap_or_default();
    let confirmed = seen()
        .find(|one| !one.has(Topic::Unasked))
        .filter(|one| one.is_at_hand && is_second_thought(&input.text))
        .unwrap_or_default();
    let of = match confirmed.topic() {
        Some(Topic::Reminder(id)) => Of::Reminder(id),
        Some(Topic::Item(id)) => Of::Item(id),
        _ => return Ok(last),
    };
    let came = match last.topic() {
        Some(Topic::Occurrence(id)) => occurrences::get(&mut chat.tx, &chat.audience, id).await?,
        _ => None,
    };
    Ok(if came.is_some_and(|occurrence| occurrence.of() == of) { last } else { confirmed })
}
