//! An event follows the edit of the message that made it, as far as the edit changed the message.

use agenda::events::{self, Event, EventId, Timing};
use db::Result;
use memory::{
    actions::{Object, Verb},
    facts::sharing::{self, Message, Verdict},
};
use people::{Whose, families};
use sanitize::Clean;
use when::{Moment, Reading, Schedule};

use super::{
    cards,
    news::{self, News},
    requests::{self, Plan},
};
use crate::{
    chat::Chat,
    command::Command,
    reminders::{Goal, pursue},
    reply::Reply,
    rewording::Edit,
};

/// `None` if the rules can't read the new words, or find nothing new in them.
pub(crate) async fn follow_edit(
    chat: &mut Chat,
    id: EventId,
    edit: Edit<'_>,
) -> Result<Option<Reply>> {
    let moment = chat.moment();
    let (Some(event), Some(plan)) =
        (events::get(&mut chat.tx, &chat.audience, id).await?, read(edit.new, moment))
    else {
        return Ok(None);
    };
    let before = edit.old.and_then(|old| read(old, moment));
    let is_new =
        |differs: fn(&Plan, &Plan) -> bool| before.as_ref().is_none_or(|old| differs(old, &plan));
    let title = Some(Clean::new(&plan.title))
        .filter(|title| !title.is_empty() && is_new(|old, new| old.title != new.title))
        .unwrap_or_else(|| event.title.clone());
    let minutes = plan
        .minutes
        .filter(|_| is_new(|old, new| old.minutes != new.minutes))
        .unwrap_or(event.timing.minutes);
    let is_moved = !times(&plan).contains(&event.timing.schedules)
        && is_new(|old, new| times(old) != times(new));
    // A day alone would move it to a default hour.
    if is_moved && plan.day.is_some() {
        return Ok(None);
    }
    let revised = revise(chat, &event, title, minutes, edit).await?;
    if !is_moved {
        return Ok(revised);
    }
    // A press rewrites its whole message, so each change has one of its own.
    if let Some(revised) = revised {
        chat.say(revised).await?;
    }
    pursue(chat, &Goal::MoveEvent(id), plan.reading).await.map(Some)
}

/// `None` if the event is gone.
pub(crate) async fn retitle(
    chat: &mut Chat,
    id: EventId,
    title: Clean,
    edit: Edit<'_>,
) -> Result<Option<Reply>> {
    let Some(event) = events::get(&mut chat.tx, &chat.audience, id).await? else { return Ok(None) };
    revise(chat, &event, title, event.timing.minutes, edit).await
}

/// Whether the rules take the text for a request to make an event.
pub(crate) fn asks_for_one(text: &str, moment: Moment) -> bool {
    requests::words_of(text, moment).is_some()
}

fn read(text: &str, moment: Moment) -> Option<Plan> {
    let words = match Command::either_way(text) {
        Some((Command::Event, words)) => words,
        _ => requests::words_of(text, moment)?,
    };
    Some(Plan::read(words, moment))
}

/// Its schedules, or each answer that it left open.
fn times(plan: &Plan) -> Vec<Vec<Schedule>> {
    match &plan.reading {
        Reading::Request(request) => vec![request.schedules.clone()],
        Reading::Ask(question) => question.options.clone(),
        Reading::NotARequest => Vec::new(),
    }
}

/// `None` if nothing changes.
async fn revise(
    chat: &mut Chat,
    old: &Event,
    title: Clean,
    minutes: i32,
    edit: Edit<'_>,
) -> Result<Option<Reply>> {
    let is_withdrawn = loses_its_ground(chat, old, &title, edit).await?;
    if !is_withdrawn && (&title, minutes) == (&old.title, old.timing.minutes) {
        return Ok(None);
    }
    if is_withdrawn {
        if events::move_to(&mut chat.tx, &chat.audience, old.id, Whose::Own).await?.is_none() {
            return Ok(None);
        }
        // For the others it is gone, under the title that they knew.
        news::tell(chat, old, News::Deleted).await?;
    }
    events::rename(&mut chat.tx, &chat.audience, old.id, &title).await?;
    let timing = Timing { minutes, ..old.timing.clone() };
    let Some(new) = events::retime(&mut chat.tx, &chat.audience, old.id, &timing).await? else {
        return Ok(None);
    };
    chat.did(Verb::Changed, Object::Event, new.id.0, &new.title).await?;
    news::tell(chat, &new, News::Changed(old)).await?;
    let t = chat.texts();
    let remark = match is_withdrawn {
        true => Some(t.no_longer_shared(&old.title)),
        false => t.before([(title != old.title).then(|| old.title.to_string())]),
    };
    cards::show(chat, &new, remark).await.map(Some)
}

/// Whether a shared event would not have been shared in its new words.
async fn loses_its_ground(
    chat: &mut Chat,
    event: &Event,
    title: &Clean,
    edit: Edit<'_>,
) -> Result<bool> {
    if event.whose(&chat.audience) == Whose::Own || edit.is_numeric() {
        return Ok(false);
    }
    let (others, in_group) =
        (families::others(&mut chat.tx, &chat.audience).await?, chat.audience.is_group());
    let is_shared = |title, text| {
        sharing::event(title, Message { text, others: &others, in_group }) == Verdict::Shared
    };
    // The Share button is a ground for the title that it was pressed for.
    let needs_a_ground =
        *title != event.title || edit.old.is_some_and(|old| is_shared(&event.title, old));
    Ok(needs_a_ground && !is_shared(title, edit.new))
}
