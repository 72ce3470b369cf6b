//! A word ahead of each event, as for a timed task.

use agenda::events::{self, Event};
use chrono::{DateTime, Utc};
use db::Result;
use memory::actions::{Object, Verb};

use crate::{
    chat::Chat,
    reply::{Reply, Topic},
};

/// Of a series, so many coming starts are looked at for the next notice.
const MOST_LOOKED_AT: usize = 100;

/// Gives the notices that are due, and tells when the next is. None is given for an event that has begun.
pub(crate) async fn give_notice(chat: &mut Chat, live: &[Event]) -> Result<Option<DateTime<Utc>>> {
    if live.is_empty() || !chat.standing.task_notices {
        return Ok(None);
    }
    let (t, now, before) = (chat.texts(), chat.now(), chat.settings.reminders.before);
    let settled = events::noticed_until(&mut chat.tx, &chat.audience).await?;
    let (mut due, mut wakes) = (Vec::new(), Vec::new());
    for event in live {
        let starts = std::iter::successors(event.timing.next_after(now), |start| {
            event.timing.next_after(*start)
        });
        let notices = starts
            .take(MOST_LOOKED_AT)
            .map(|start| (start, chat.outside_quiet_hours(start - before)));
        let mut unsettled =
            notices.filter(|(_, at)| Some(*at) > settled && *at > event.updated_at).peekable();
        due.extend(unsettled.next_if(|(_, at)| *at <= now).map(|(start, _)| (event, start)));
        wakes.extend(unsettled.map(|(_, at)| at).find(|at| *at > now));
    }
    if !due.is_empty() {
        let lines = due.iter().map(|(event, start)| {
            format!("📅 {} — {}", event.title, chat.calendar().short(*start))
        });
        let topic = if let [(only, _)] = due[..] { Topic::Event(only.id) } else { Topic::Talk };
        let notice = Reply::lines([t.coming_up()].into_iter().chain(lines))
            .about(topic)
            .about(Topic::Unasked);
        chat.say(notice).await?;
        for (event, _) in due {
            chat.did(Verb::Sent, Object::Event, event.id.0, &event.title).await?;
        }
        events::settle_notices(&mut chat.tx, &chat.audience).await?;
    }
    Ok(wakes.into_iter().min())
}
