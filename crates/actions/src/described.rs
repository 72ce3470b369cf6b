//! Things picked out by their kind, day and hour.

use std::collections::HashSet;

use agenda::{
    calendar,
    items::{self, Filter, Kind},
    reminders,
};
use chrono::{DateTime, NaiveTime, TimeDelta, Utc};
use db::Result;
use intent::{Description, Sort};
use sanitize::Clean;

use crate::{Outcome, Session, Shown, Thing, cards, find};

/// Of each sort, the first so many are looked through.
const MAX_READ: u32 = 2000;
/// Of one reminder within the days asked about.
const MAX_OCCURRENCES: usize = 200;

/// What fits, soonest first. A task with no time comes last.
pub(crate) async fn things(session: &mut Session, wanted: &Description) -> Result<Vec<Thing>> {
    let (tx, chat) = session.parts();
    let (zone, now, mut found) = (chat.prefs.zone, chat.now(), Vec::new());
    let span = wanted.days.map(|days| crate::plans::plausible(days, chat.today()).span(zone));
    let is_named =
        |words: &str| wanted.name.as_ref().is_none_or(|name| find::is_name_of(name, words));
    let is_at_hour = |at: &DateTime<Utc>| {
        let time = zone.local(*at).time();
        wanted.hours.is_none_or(|(from, to): (NaiveTime, NaiveTime)| {
            if from <= to { (from..=to).contains(&time) } else { time >= from || time <= to }
        })
    };
    if wanted.sorts.contains(&Sort::Reminder) {
        for one in reminders::upcoming(tx, &chat.audience, 0, MAX_READ).await? {
            let reminder = one.reminder;
            let first = match &span {
                Some(span) if span.start > now => {
                    reminder.next_after(span.start - TimeDelta::seconds(1))
                }
                _ => reminder.next_at.or(reminder.snoozed_until),
            };
            let times =
                std::iter::successors(first, |at| reminder.next_after(*at)).take(MAX_OCCURRENCES);
            let at = times
                .take_while(|at| span.as_ref().is_none_or(|span| *at < span.end))
                .find(is_at_hour);
            found.extend(
                at.filter(|_| is_named(&reminder.subject))
                    .map(|at| (at, Thing::Reminder(reminder.id))),
            );
        }
    }
    if wanted.sorts.contains(&Sort::Event) {
        let entries = match &span {
            Some(span) => calendar::between(tx, &chat.audience, span, zone).await?,
            None => calendar::upcoming(tx, &chat.audience, now, zone).await?,
        };
        let mut seen = HashSet::new();
        for calendar::Entry { event, span } in entries {
            let words = Vec::from_iter(event.texts().map(Clean::as_str)).join(" ");
            if !event.title.is_empty()
                && is_named(&words)
                && is_at_hour(&span.start)
                && seen.insert(event.id)
            {
                found.push((span.start, Thing::Event(event.id)));
            }
        }
    }
    if wanted.sorts.contains(&Sort::Item) {
        let (due_from, due_through) = wanted.days.map(|days| (days.first, days.last)).unzip();
        let filter = Filter { due_from, due_through, ..Filter::open(&[Kind::Task], zone) };
        for item in items::list(tx, &chat.audience, filter, 0, MAX_READ).await? {
            let at = item.fields.due.and_then(items::Due::instant);
            if is_named(&item.fields.title)
                && at.map_or(wanted.hours.is_none(), |at| is_at_hour(&at))
            {
                found.push((at.unwrap_or(DateTime::<Utc>::MAX_UTC), Thing::Item(item.id)));
            }
        }
    }
    found.sort_by_key(|(at, _)| *at);
    Ok(found.into_iter().map(|(_, thing)| thing).collect())
}

/// The cards of the first `most` of them.
pub(crate) async fn cards(
    session: &mut Session,
    things: &[Thing],
    most: usize,
) -> Result<Vec<(Thing, Shown)>> {
    let mut all = Vec::new();
    for thing in things.iter().take(most) {
        if let Outcome::Shown(shown) = cards::show(session, *thing).await? {
            all.push((*thing, *shown));
        }
    }
    Ok(all)
}
