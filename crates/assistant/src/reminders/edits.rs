//! An edited message changes what it made, and only as far as the edit changed the message.

use agenda::reminders::{self, ReminderId};
use chrono::TimeDelta;
use db::Result;
use memory::actions::{Object, Verb};
use messenger::outbox;
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use when::{Doubt, Moment, Reading, Schedule, Zone};

use super::{Change, Goal, Origin, change, follow_up, pursue, requested};
use crate::{
    chat::Chat,
    command::Command,
    input::Input,
    items, questions,
    reply::{Reply, Topic},
};

/// Later than this, an edit tidies the history and asks for nothing new.
const STILL_TYPING: TimeDelta = TimeDelta::minutes(15);

/// What a request's own words said, whatever became of the reminder since. Stored, so the names never change.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Named {
    subject: Clean,
    /// Its schedules, or each answer that it left open.
    times: Vec<Vec<Schedule>>,
    nag: bool,
    zone: Zone,
}

impl Named {
    pub(super) fn of(reading: &Reading, zone: Zone) -> Self {
        let (times, nag) = match reading {
            Reading::Request(request) => (vec![request.schedules.clone()], request.nag),
            Reading::Ask(question) => (question.options.clone(), question.nag),
            Reading::NotARequest => (Vec::new(), false),
        };
        Self { subject: Clean::new(reading.subject()), times, nag, zone }
    }
}

/// Makes what the message with this id created agree with its new text.
pub(crate) async fn follow_edit(
    chat: &mut Chat,
    input: &Input,
    message_id: i32,
) -> Result<Option<Reply>> {
    let answers = outbox::topics_answering(&mut chat.tx, &chat.audience, message_id).await?;
    let topics = || answers.iter().flat_map(|tags| Topic::all_of(tags));
    let is_request = when::read(&input.text, chat.moment()) != Reading::NotARequest;
    let is_recent = chat.now() - chat.sent_at <= STILL_TYPING;
    match (
        topics().find(|topic| !matches!(topic, Topic::Talk | Topic::Aside | Topic::Wording(_))),
        Command::either_way(&input.text),
    ) {
        (Some(Topic::Item(id)), Some((Command::Add(_), text))) => {
            let named = topics().find_map(|topic| match topic {
                Topic::DueAsTyped(due) => Some(due),
                _ => None,
            });
            items::retype(chat, id, text, named.flatten()).await
        }
        (_, Some(_)) => Ok(None),
        _ if !is_request => Ok(None),
        (Some(topic @ Topic::Reminder(_)), _) if when::is_correction(&input.text) => {
            if is_recent {
                follow_up(chat, topic, input).await
            } else {
                Ok(None)
            }
        }
        (Some(Topic::Reminder(id)), _) => restate(chat, id, input).await,
        _ if !is_recent => Ok(None),
        // A question that was dismissed stays dismissed.
        (Some(Topic::Question(id)), _) if questions::get(chat, id).await?.is_some() => {
            questions::close(chat, id).await?;
            requested(chat, input).await
        }
        // A mended typo can turn a message that was not understood into a request.
        (None, _) => requested(chat, input).await,
        _ => Ok(None),
    }
}

/// `None` if nothing changes: Telegram reports such edits too.
async fn restate(chat: &mut Chat, id: ReminderId, input: &Input) -> Result<Option<Reply>> {
    let Some(mut old) = reminders::get(&mut chat.tx, &chat.audience, id).await? else {
        return Ok(None);
    };
    let (moment, stored) = (chat.moment(), Origin::stored_in(&old));
    // The planner's reminders name nothing of their own.
    let before = stored.named.as_deref().cloned().unwrap_or_else(|| Named {
        subject: old.subject.clone(),
        times: vec![old.schedules.clone()],
        nag: old.nag,
        zone: moment.zone,
    });
    let reading = when::read(&input.text, moment);
    let named = Named::of(&reading, moment.zone);
    let as_then = when::read(&input.text, Moment { zone: before.zone, ..moment });
    let keeps_time = Named::of(&as_then, before.zone).times == before.times
        || named.times.contains(&old.schedules)
        || matches!(&reading, Reading::Ask(question) if question.doubt == Doubt::NoTime);
    let subject = Some(named.subject.clone())
        .filter(|new| !new.is_empty() && *new != before.subject && *new != old.subject);
    let nag = Some(named.nag).filter(|nag| *nag != before.nag && *nag != old.nag);

    let origin = if input.masked { Origin { quote: None, ..Origin::of(input) } } else { stored };
    let origin = serde_json::json!(Origin { named: Some(Box::new(named)), ..origin });
    if origin != old.origin {
        old.origin = origin;
        reminders::save(&mut chat.tx, &chat.audience, &old).await?;
        chat.did(Verb::Changed, Object::Reminder, id.0, &old.subject).await?;
    }
    let nagging = match nag {
        Some(nag) => Some(change(chat, id, Change::Nag(nag)).await?),
        None => None,
    };
    let now = chat.now();
    Ok(Some(match (reading, subject) {
        (_, None) if keeps_time => return Ok(nagging),
        (_, Some(subject)) if keeps_time => change(chat, id, Change::Rename(subject)).await?,
        (Reading::Request(request), _)
            if request.schedules.iter().all(|one| one.next_after(now).is_none()) =>
        {
            Reply::new(chat.texts().time_has_passed())
        }
        (Reading::Request(request), subject) => {
            change(chat, id, Change::Move { schedules: request.schedules, subject }).await?
        }
        (reading, _) => pursue(chat, &Goal::Move(id), reading).await?,
    }))
}
