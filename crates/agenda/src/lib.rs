//! Reminders, tasks, events, lists, ideas, posts and journal entries.

#[macro_use]
mod columns;

pub mod assumed_times;
pub mod calendar;
pub mod conflicts;
pub mod daily;
pub mod errands;
pub mod event_details;
pub mod events;
pub mod goods;
pub mod items;
pub mod lists;
pub mod mentions;
pub mod occurrences;
pub mod published;
pub mod reminders;
pub mod subscriptions;
pub mod work_context;

use db::queue::Job;
use people::SpaceId;
use serde::{Deserialize, Serialize};

/// Sends a chat whatever has fallen due, and sleeps until the next thing does.
///
/// One job serves the whole chat, so that what was missed can come as one message. Waking it
/// early is harmless: it works everything out from the stored rows.
#[derive(Serialize, Deserialize)]
pub struct Alarm(pub SpaceId);

impl Job for Alarm {
    const KIND: &'static str = "alarm";
    const MAX_ATTEMPTS: Option<i32> = None;
    const MAX_BACKOFF: chrono::TimeDelta = chrono::TimeDelta::seconds(30);

    fn key(&self) -> String {
        self.0.to_string()
    }
}
