//! What "it" means in a message.

use agenda::occurrences::{self, Of};
use chrono::TimeDelta;
use db::Result;
use messenger::outbox;

use super::follow_ups::is_second_thought;
use crate::{chat::Chat, input::Input, reply::Topic};

/// How long "it" goes on meaning what was last spoken of.
const TOPIC_LASTS: TimeDelta = TimeDelta::hours(12);
/// For this long a correction is about a confirmation, whatever has fallen due since.
const STILL_CORRECTING: TimeDelta = TimeDelta::minutes(3);
/// Telegram dates a message to the whole second.
const DATE_GRAIN: TimeDelta = TimeDelta::seconds(1);

/// What the message replies to, or else what was last spoken of when it was sent.
pub(crate) async fn topic(chat: &mut Chat, input: &Input) -> Result<Option<Topic>> {
    if let Some(quoted) = &input.quoted {
        let tags = outbox::topics_of(&mut chat.tx, &chat.audience, quoted.id).await?;
        return Ok(Topic::first_of(&tags));
    }
    let sent_at = chat.sent_at;
    let said = outbox::last_topics(&mut chat.tx, &chat.audience, sent_at - TOPIC_LASTS).await?;
    let is_unasked = |tags: &[String]| Topic::all_of(tags).any(|topic| topic == Topic::Unasked);
    // An answer counts however late it was written, since it belongs to an earlier message.
    let seen = || said.iter().filter(|(tags, at)| !is_unasked(tags) || *at < sent_at + DATE_GRAIN);
    let last = seen().next().and_then(|(tags, _)| Topic::first_of(tags));
    let confirmed = seen()
        .find(|(tags, _)| !is_unasked(tags))
        .filter(|(_, at)| sent_at - *at <= STILL_CORRECTING && is_second_thought(&input.text))
        .and_then(|(tags, _)| Topic::first_of(tags));
    let of = match confirmed {
        Some(Topic::Reminder(id)) => Of::Reminder(id),
        Some(Topic::Item(id)) => Of::Item(id),
        _ => return Ok(last),
    };
    let came = match last {
        Some(Topic::Occurrence(id)) => occurrences::get(&mut chat.tx, &chat.audience, id).await?,
        _ => None,
    };
    Ok(if came.is_some_and(|occurrence| occurrence.of() == of) { last } else { confirmed })
}
