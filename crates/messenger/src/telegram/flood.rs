//! Keeps one chat, or a crowd of strangers, from filling the database or using up the bot's sends.

use std::collections::{HashMap, HashSet};

use chrono::{DateTime, TimeDelta, Utc};
use db::{Result, Tx, queue::Job};
use people::{Audience, ChatId, SpaceId};
use serde::{Deserialize, Serialize};

use crate::{
    Event,
    inbox::{self, Seat},
};

/// From one chat in ten minutes, and likewise waiting in it for a turn or to be sent.
pub const MAX_UPDATES: u32 = 1000;
const WINDOW: TimeDelta = TimeDelta::minutes(10);
/// In one window. Even all at once they leave room under Telegram's 30 sends a second.
const MAX_REFUSALS: u32 = 10;
/// Strangers are remembered in memory alone, and only so many.
const MAX_STRANGERS: usize = 10_000;

/// Some of a chat's updates were skipped.
#[derive(Serialize, Deserialize)]
pub struct Flooded(pub SpaceId);

impl Job for Flooded {
    const KIND: &'static str = "flooded";

    fn key(&self) -> String {
        self.0.to_string()
    }
}

pub(super) struct Gate {
    limits_rate: bool,
    window: Window,
    refused: HashSet<ChatId>,
}

#[derive(Default)]
struct Window {
    opened_at: DateTime<Utc>,
    chats: HashMap<SpaceId, Tally>,
    refusals: u32,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    updates: u32,
    was_told: bool,
}

/// What one batch adds to the tallies. It counts only once committed, since a batch may come again.
#[derive(Default)]
pub(super) struct Passage(HashMap<SpaceId, Tally>);

impl Gate {
    pub(super) fn new(limits_rate: bool) -> Self {
        Self { limits_rate, window: Window::default(), refused: HashSet::new() }
    }

    pub(super) fn open(&mut self, now: DateTime<Utc>) -> Passage {
        if (now - self.window.opened_at).abs() >= WINDOW {
            self.window = Window { opened_at: now, ..Window::default() };
        }
        Passage::default()
    }

    pub(super) fn close(&mut self, passage: Passage) {
        self.window.chats.extend(passage.0);
    }

    /// Stores the event, unless its chat is past a limit. The chat hears of that once in a window.
    pub(super) async fn accept(
        &self,
        tx: &mut Tx,
        passage: &mut Passage,
        Entrant { chat, seat, event }: Entrant,
        update: (i64, i64),
    ) -> Result<()> {
        let so_far = || self.window.chats.get(&chat.space()).copied().unwrap_or_default();
        let tally = passage.0.entry(chat.space()).or_insert_with(so_far);
        // What piled up while the bot was down was not sent in one window.
        let counts = self.limits_rate
            && !matches!(&event, Event::Message(message) | Event::Overheard { message, is_edit: false }
                if tx.now() - message.sent_at > WINDOW);
        tally.updates += u32::from(counts);
        let has_room = (!counts || tally.updates <= MAX_UPDATES)
            && inbox::accept(tx, &chat, seat, Some(update), &event, Some(MAX_UPDATES)).await?;
        if !has_room && !std::mem::replace(&mut tally.was_told, true) {
            tracing::warn!(space = %chat.space(), "a chat sends too much, so its updates are skipped");
            tx.enqueue(&Flooded(chat.space())).await?;
        }
        Ok(())
    }

    /// Each stranger is answered once, and only a few of them in a window.
    pub(super) fn may_answer(&mut self, stranger: ChatId) -> bool {
        if self.window.refusals >= MAX_REFUSALS || self.refused.contains(&stranger) {
            return false;
        }
        if self.refused.len() >= MAX_STRANGERS {
            self.refused.clear();
        }
        self.window.refusals += 1;
        self.refused.insert(stranger)
    }
}

/// An event from someone who was let in.
pub(super) struct Entrant {
    pub(super) chat: Audience,
    pub(super) seat: Seat,
    pub(super) event: Event,
}
