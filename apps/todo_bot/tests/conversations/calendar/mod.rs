//! The family's calendar: whole days, series, notices, views, and other calendars in and out.

mod files;
mod planner;
mod series;
pub(crate) mod subscriptions;
mod views;
mod whole_days;

use crate::{
    family::marry,
    world::{Person, World},
};

/// Ann and Борис, both on London's clock.
async fn couple(world: &World) -> (Person<'_>, Person<'_>) {
    let (ann, boris) = (world.ann(), world.boris());
    for person in [&ann, &boris] {
        person.ask("/tz London").await;
        person.ask("/reminders_off").await;
    }
    marry(&ann, &boris).await;
    (ann, boris)
}

/// A file with these events, each given as its lines, parted by " | ".
pub(crate) fn ics(events: &[&str]) -> String {
    let events = events
        .iter()
        .map(|lines| format!("BEGIN:VEVENT\r\n{}\r\nEND:VEVENT\r\n", lines.replace(" | ", "\r\n")));
    format!(
        "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nX-WR-CALNAME:School\r\n{}END:VCALENDAR\r\n",
        events.collect::<String>()
    )
}

pub(crate) fn send_file(world: &World, person: &Person<'_>, content: &str) {
    let id = format!("file-{}", fastrand::u64(..));
    world.telegram.add_file(&id, content.as_bytes(), content.len() as u64);
    let document = serde_json::json!({"file_id": id, "file_unique_id": id, "file_name": "Invite.ICS", "file_size": content.len()});
    person.send(serde_json::json!({ "document": document }));
}
