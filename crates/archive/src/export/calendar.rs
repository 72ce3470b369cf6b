//! Events and reminders as iCalendar, for an export and for a person's feed.

use std::io::Write;

use agenda::{
    event_details::Details,
    events::{self, DAY_MINUTES},
};
use chrono::{DateTime, Utc};
use db::Tx;
use feeds::{Entry, Kind, printable};
use futures::TryStreamExt;
use people::Audience;
use serde::Deserialize;
use when::Schedule;

use super::snoozes;
use crate::{Error, places::Places, tables::EXPORTED};

const NAME: &str = "todo_bot";

/// A row of either section.
#[derive(Deserialize)]
struct Row {
    id: i64,
    #[serde(alias = "subject")]
    title: String,
    schedules: Vec<Schedule>,
    updated_at: DateTime<Utc>,
    /// Only an event has them.
    minutes: Option<i32>,
    #[serde(default)]
    is_all_day: bool,
    #[serde(default)]
    details: Details,
    next_at: Option<DateTime<Utc>>,
    #[serde(default)]
    paused: bool,
}

/// What is the person's own: their reminders, and the events that they made.
pub(super) async fn write(
    tx: &mut Tx,
    person: &Audience,
    places: &Places,
    out: &mut (impl Write + Send),
) -> Result<(), Error> {
    let (now, mut all) = (tx.now(), Vec::new());
    for table in EXPORTED.iter().filter(|table| ["reminders", "events"].contains(&table.section)) {
        for row in places.rows(tx, table).try_collect::<Vec<_>>().await? {
            let row: Row = serde_json::from_str(&row)?;
            // An event comes with its past; a reminder starts at its next time.
            let kind = match (row.minutes, row.next_at) {
                (Some(minutes), _) => event_kind(minutes, row.is_all_day),
                (None, Some(next)) => Kind::Reminder { from: next, is_paused: row.paused },
                (None, None) => continue,
            };
            let uid = uid(table.section, row.id, person);
            all.push(entry(uid, &row.title, &row.details, row.schedules, row.updated_at, kind));
        }
    }
    for snooze in snoozes::of(tx, person).await? {
        let (uid, kind) = (
            uid("snoozes", snooze.id, person),
            Kind::Reminder { from: snooze.until, is_paused: false },
        );
        all.push(entry(
            uid,
            &snooze.title,
            &Details::default(),
            vec![Schedule::Once(snooze.until)],
            now,
            kind,
        ));
    }
    Ok(out.write_all(feeds::write(NAME, &all, now).as_bytes())?)
}

/// All the events that the person sees, less those of subscriptions, which a phone can subscribe to itself.
pub async fn calendar(tx: &mut Tx, person: &Audience) -> db::Result<String> {
    let all = events::live(tx, person, DateTime::UNIX_EPOCH).await?.into_iter().map(|event| {
        let (uid, kind) = (
            uid("events", event.id, person),
            event_kind(event.timing.minutes, event.timing.is_all_day),
        );
        entry(
            uid,
            &event.title,
            &event.details,
            event.timing.schedules.clone(),
            event.updated_at,
            kind,
        )
    });
    Ok(feeds::write(NAME, &Vec::from_iter(all), tx.now()))
}

fn uid(section: &str, id: impl std::fmt::Display, person: &Audience) -> String {
    format!("{section}-{id}@{}.todo-bot", person.chat_id())
}

fn event_kind(minutes: i32, is_all_day: bool) -> Kind {
    match is_all_day {
        true => Kind::AllDay { days: (minutes / DAY_MINUTES).unsigned_abs() },
        false => Kind::Timed { minutes: minutes.unsigned_abs() },
    }
}

fn entry(
    uid: String,
    title: &str,
    details: &Details,
    schedules: Vec<Schedule>,
    updated_at: DateTime<Utc>,
    kind: Kind,
) -> Entry {
    let marked = [("👤 ", &details.who), ("🚗 ", &details.escort), ("", &details.note)];
    let lines = marked
        .into_iter()
        .filter_map(|(mark, text)| Some(format!("{mark}{}", printable(text.as_ref()?))));
    let note = Some(Vec::from_iter(lines).join("\n")).filter(|note| !note.is_empty());
    let title = if title.is_empty() { "⏰".to_owned() } else { printable(title) };
    Entry {
        uid,
        title,
        place: details.place.as_deref().map(printable),
        note,
        schedules,
        updated_at,
        kind,
    }
}
