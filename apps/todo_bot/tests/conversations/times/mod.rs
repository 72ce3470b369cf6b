//! A time comes out as it was meant, or is asked about, however it was given.

mod doubts;
mod planner;
mod repeats;
mod titles;
mod zones;

use chrono::DateTime;

use crate::world::{Person, Text, World};

/// Lets time run until no reminder is left, and returns when each came, as `DD HH:MM` in UTC.
pub(crate) async fn deliveries(world: &World, person: &Person<'_>, subject: &str) -> Vec<String> {
    const NEXT: &str = "SELECT extract(epoch FROM least((SELECT min(next_at) FROM reminders),
                                                        (SELECT min(again_at) FROM occurrences)))::bigint";
    let mut came = Vec::new();
    while let Ok(seconds) = world.column(NEXT).await[0].parse() {
        let at = DateTime::from_timestamp_secs(seconds).unwrap();
        world.advance(at - world.clock.now()).await;
        person.hears().await.has(&format!("⏰ {subject}"));
        came.push(at.format("%d %H:%M").to_string());
        assert!(came.len() <= 30, "it doesn't end: {came:?}");
    }
    came
}
