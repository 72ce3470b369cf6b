//! Telegram's limits on how fast a bot may write.

use std::{
    collections::{HashMap, VecDeque},
    time::{Duration, Instant},
};

use super::refusal::Refusal;

const SECOND: Duration = Duration::from_secs(1);
const BURST_PER_CHAT: u32 = 3;
const PER_SECOND_OVERALL: usize = 30;

#[derive(Default)]
pub(super) struct Flood {
    /// When each chat, regaining one message a second, has its whole burst back.
    rested_at: HashMap<i64, Instant>,
    last_second: VecDeque<Instant>,
    refusals: usize,
}

impl Flood {
    pub(super) fn admit(&mut self, chat_id: i64, now: Instant) -> Result<(), Refusal> {
        while self.last_second.front().is_some_and(|&at| now - at >= SECOND) {
            self.last_second.pop_front();
        }
        let rested_at = self.rested_at.get(&chat_id).map_or(now, |&at| at.max(now)) + SECOND;
        if rested_at - now > SECOND * BURST_PER_CHAT || self.last_second.len() >= PER_SECOND_OVERALL
        {
            self.refusals += 1;
            return Err(Refusal::retry_after(1));
        }
        self.rested_at.insert(chat_id, rested_at);
        self.last_second.push_back(now);
        Ok(())
    }

    pub(super) fn refusals(&self) -> usize {
        self.refusals
    }
}
