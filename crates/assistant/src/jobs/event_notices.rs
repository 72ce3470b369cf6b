//! Notices ahead of events: the one that a timed task gets too, those of birthdays, and those that were asked for.

use std::sync::Arc;

use actions::{Chat, Session};
use agenda::{
    calendar::{self, Entry},
    events::notices,
};
use chrono::{DateTime, TimeDelta, Utc};
use db::{Result, Tx};
use memory::action_log::Object;

use crate::{
    render,
    reply::{Reply, Topic},
    speak,
};

/// How far beyond the usual notice's lead the calendar is read. The alarm looks again by then.
const LOOK_AHEAD: TimeDelta = TimeDelta::days(1);

/// When a notice is due, and of what.
type Notice = (DateTime<Utc>, Entry);

/// Gives the notices that are due, and tells when to look again.
pub(super) async fn give(session: &mut Session) -> Result<DateTime<Utc>> {
    let (before, (tx, chat)) = (session.prefs().notice_before, session.parts());
    let (t, now) = (chat.texts(), chat.now());
    let given = notices::given_until(tx, chat.audience()).await?;
    let mut all = chosen(tx, chat, given).await?;
    if chat.prefs().task_notices {
        all.extend(usual(tx, chat, before).await?.into_iter().filter(|(at, _)| Some(*at) > given));
    }
    let wake =
        all.iter().map(|(at, _)| *at).filter(|at| *at > now).fold(now + LOOK_AHEAD, Ord::min);
    let mut due =
        Vec::from_iter(all.into_iter().filter(|(at, _)| *at <= now).map(|(_, entry)| entry));
    due.sort_by_key(|entry| (entry.event.id, entry.span.start));
    due.dedup_by_key(|entry| entry.event.id);
    due.sort_by_key(|entry| entry.span.start);
    if due.is_empty() {
        return Ok(wake);
    }
    notices::settle(tx, chat.audience()).await?;
    let lines = due.iter().map(|entry| render::events::notice(chat, entry));
    let topic = if let [only] = &due[..] { Topic::Event(only.event.id) } else { Topic::Talk };
    let notice =
        Reply::lines([t.coming_up()].into_iter().chain(lines)).about(topic).about(Topic::Unasked);
    speak::say(session, notice).await?;
    for Entry { event, .. } in due {
        session.log_sent(Object::Event, event.id.0, &event.title).await?;
    }
    Ok(wake)
}

/// One `before` each event that has a time and has not begun.
async fn usual(tx: &mut Tx, chat: &Chat, before: TimeDelta) -> Result<Vec<Notice>> {
    let (now, zone) = (chat.now(), chat.prefs().zone);
    let coming =
        calendar::between(tx, chat.audience(), &(now..now + LOOK_AHEAD + before), zone).await?;
    let notice = |entry: Entry| {
        let at = chat.outside_quiet_hours(entry.span.start - before);
        let is_wanted = !entry.event.timing.is_all_day && !entry.event.title.is_empty();
        (is_wanted && entry.span.start > now && at > entry.event.updated_at).then_some((at, entry))
    };
    Ok(coming.into_iter().filter_map(notice).collect())
}

/// Like reminders, these come in quiet hours too. One that was missed comes late, unless its event is over.
async fn chosen(tx: &mut Tx, chat: &Chat, given: Option<DateTime<Utc>>) -> Result<Vec<Notice>> {
    let (now, zone, mut all) = (chat.now(), chat.prefs().zone, Vec::new());
    for announced in notices::announced(tx, chat.audience()).await? {
        let (leads, since) = (announced.leads(), given.unwrap_or_default().max(announced.since));
        let event = Arc::new(announced.event);
        for lead in leads {
            let missed =
                std::iter::successors(event.timing.next_notice(lead, since, zone), |(at, _)| {
                    event.timing.next_notice(lead, *at, zone)
                });
            let due = missed.take_while(|(at, _)| *at <= now).find(|(_, span)| span.end > now);
            let both = due.into_iter().chain(event.timing.next_notice(lead, now, zone));
            all.extend(both.map(|(at, span)| (at, Entry { event: event.clone(), span })));
        }
    }
    Ok(all)
}
