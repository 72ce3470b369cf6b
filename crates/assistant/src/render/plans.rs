//! Today or tomorrow: its events, tasks and reminders.

use actions::{Chat, Period, Plans};
use memory::one_line;
use sanitize::Clean;

use super::{
    events,
    items::{section, tick_or_open},
    parts::{noting_closed, unless_closed},
};
use crate::{press::Listing, reply::Reply};

const MAX_EVENTS: usize = 30;
const MAX_REMINDERS: usize = 20;

pub(crate) fn is_empty(plans: &Plans) -> bool {
    let has_no_items = [&plans.planned, &plans.overdue, &plans.undated]
        .iter()
        .all(|section| section.items.is_empty());
    has_no_items && plans.events.is_empty() && plans.reminders.is_empty()
}

pub(super) fn show(chat: &Chat, plans: &Plans) -> Reply {
    let t = chat.texts();
    let (heading, listing) = match plans.period {
        Period::Today => (t.heading_today(), Listing::Today),
        Period::Digest => (t.heading_today(), Listing::Digest),
        _ => (t.heading_tomorrow(), Listing::Tomorrow),
    };
    let first = |heading: String, lines: Vec<String>, max: usize| {
        let more = t.beyond(lines.len(), max);
        (!lines.is_empty()).then(|| {
            Reply::lines([heading].into_iter().chain(lines.into_iter().take(max)).chain(more))
        })
    };
    let reminder = |(at, subject): &(_, Clean)| {
        let subject = if subject.is_empty() { t.no_subject() } else { one_line(subject, 100) };
        format!("• {subject} — {}", chat.calendar().short(*at))
    };
    let tasks = |heading, items| section(chat, heading, items, |item| tick_or_open(item, listing));
    let parts = [
        first(
            t.events(),
            plans.events.iter().map(|entry| events::line(chat, entry)).collect(),
            MAX_EVENTS,
        ),
        tasks(heading, &plans.planned),
        tasks(t.heading_overdue(), &plans.overdue),
        tasks(t.heading_undated(), &plans.undated),
        first(t.reminders(), plans.reminders.iter().map(reminder).collect(), MAX_REMINDERS),
    ];
    match parts.into_iter().flatten().reduce(Reply::then) {
        // These come unasked, to a group whose members have not been counted.
        Some(all) if matches!(plans.period, Period::Digest | Period::DayBefore) => all,
        Some(all) => noting_closed(chat, all),
        None => unless_closed(chat, Reply::new(t.nothing_planned())),
    }
}
