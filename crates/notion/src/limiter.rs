//! Keeps requests inside Notion's budget, with a share held back for urgent ones.

use std::{collections::VecDeque, sync::PoisonError, time::Duration};

use tokio::{sync::Mutex, time::Instant};

/// A little over a minute, because requests don't all take equally long to reach Notion.
const WINDOW: Duration = Duration::from_secs(62);
/// One request in this many is held back for urgent ones.
const RESERVE_ONE_IN: usize = 5;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Priority {
    Ordinary,
    Urgent,
}

pub(crate) struct Limiter {
    /// When each request of the current window left, oldest first.
    sent: std::sync::Mutex<VecDeque<Instant>>,
    ordinary: Lane,
    urgent: Lane,
}

struct Lane {
    /// The lane waits while the window holds this many requests, from either lane.
    ceiling: usize,
    /// Tokio's mutex is fair, which makes it a queue.
    queue: Mutex<()>,
}

impl Limiter {
    pub(crate) fn new(requests_per_minute: u32) -> Self {
        let budget = requests_per_minute as usize;
        let lane = |ceiling: usize| Lane { ceiling: ceiling.max(1), queue: Mutex::new(()) };
        Self {
            sent: std::sync::Mutex::default(),
            ordinary: lane(budget - budget.div_ceil(RESERVE_ONE_IN)),
            urgent: lane(budget),
        }
    }

    /// Waits until one more request fits. A cancelled wait spends nothing.
    pub(crate) async fn acquire(&self, priority: Priority) {
        let _first_in_line = self.lane(priority).queue.lock().await;
        while let Err(room_at) = self.try_spend(priority, Instant::now()) {
            tokio::time::sleep_until(room_at).await;
        }
    }

    /// Counts a request leaving at `now`, or says when there will be room for it.
    fn try_spend(&self, priority: Priority, now: Instant) -> Result<(), Instant> {
        let mut sent = self.sent.lock().unwrap_or_else(PoisonError::into_inner);
        while sent.front().is_some_and(|&at| at + WINDOW <= now) {
            sent.pop_front();
        }
        if let Some(excess) = sent.len().checked_sub(self.lane(priority).ceiling) {
            return Err(sent[excess] + WINDOW);
        }
        sent.push_back(now);
        Ok(())
    }

    fn lane(&self, priority: Priority) -> &Lane {
        match priority {
            Priority::Ordinary => &self.ordinary,
            Priority::Urgent => &self.urgent,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Priority::*, *};

    fn burst(limiter: &Limiter, priority: Priority, now: Instant) -> usize {
        (0..).take_while(|_| limiter.try_spend(priority, now).is_ok()).count()
    }

    #[test]
    fn a_listing_leaves_room_for_pushes() {
        let (limiter, start) = (Limiter::new(180), Instant::now());
        let later = start + Duration::from_secs(10);
        assert_eq!(burst(&limiter, Ordinary, start), 144);
        assert_eq!(burst(&limiter, Urgent, later), 36);
        assert_eq!(limiter.try_spend(Ordinary, later), Err(start + WINDOW));
        assert_eq!(burst(&limiter, Ordinary, start + WINDOW), 108);
    }

    #[test]
    fn no_minute_holds_more_than_the_budget() {
        for budget in [1, 2, 7, 180] {
            let (limiter, start) = (Limiter::new(budget), Instant::now());
            let sent: Vec<_> = (0..6_000)
                .map(|n| (n, start + Duration::from_millis(n * 100)))
                .filter(|&(n, at)| {
                    limiter.try_spend(if n % 7 < 2 { Urgent } else { Ordinary }, at).is_ok()
                })
                .map(|(_, at)| at)
                .collect();
            let budget = budget as usize;
            assert!(sent.len() >= 7 * budget, "ten minutes let only {} through", sent.len());
            assert!(sent.windows(budget + 1).all(|run| (run[budget] - run[0]).as_secs() > 60));
        }
    }
}
