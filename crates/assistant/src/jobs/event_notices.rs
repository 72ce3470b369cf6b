//! A word ahead of each event, as for a timed task.

use actions::Session;
use agenda::{
    calendar::{self, Entry},
    events,
};
use chrono::{DateTime, TimeDelta, Utc};
use db::Result;
use memory::action_log::Object;

use crate::{
    reply::{Reply, Topic},
    speak,
};

/// How far beyond the notice's own lead the calendar is read. The alarm looks again by then.
const LOOK_AHEAD: TimeDelta = TimeDelta::days(1);

/// Gives the notices that are due, and tells when to look again. None is given for an event that has begun.
pub(super) async fn give(session: &mut Session) -> Result<Option<DateTime<Utc>>> {
    let (before, (tx, chat)) = (session.settings().reminders.before, session.parts());
    let (t, now) = (chat.texts(), chat.now());
    let settled = events::noticed_until(tx, chat.audience()).await?;
    let (mut due, mut wake) = (Vec::<Entry>::new(), now + LOOK_AHEAD);
    for entry in calendar::between(tx, chat.audience(), &(now..wake + before)).await? {
        let at = chat.outside_quiet_hours(entry.span.start - before);
        if entry.span.start <= now || Some(at) <= settled || at <= entry.event.updated_at {
            continue;
        }
        if at > now {
            wake = wake.min(at);
        } else if due.iter().all(|known| known.event.id != entry.event.id) {
            due.push(entry);
        }
    }
    if due.is_empty() {
        return Ok(Some(wake));
    }
    events::settle_notices(tx, chat.audience()).await?;
    let lines = due.iter().map(|Entry { event, span }| {
        format!("📅 {} — {}", event.title, chat.calendar().short(span.start))
    });
    let topic = if let [only] = &due[..] { Topic::Event(only.event.id) } else { Topic::Talk };
    let notice =
        Reply::lines([t.coming_up()].into_iter().chain(lines)).about(topic).about(Topic::Unasked);
    speak::say(session, notice).await?;
    for Entry { event, .. } in due {
        session.log_sent(Object::Event, event.id.0, &event.title).await?;
    }
    Ok(Some(wake))
}
