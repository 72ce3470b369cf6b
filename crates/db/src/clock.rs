//! The one source of time, for Rust and for SQL alike.

use std::time::Duration;

use chrono::{DateTime, SubsecRound, TimeDelta, Utc};
use tokio::sync::watch;

/// The system's time, or a time that stands still until a test moves it.
#[derive(Clone, Debug)]
pub struct Clock(Option<watch::Sender<DateTime<Utc>>>);

impl Clock {
    pub fn system() -> Self {
        Self(None)
    }

    pub fn manual(start: DateTime<Utc>) -> Self {
        Self(Some(watch::Sender::new(start)))
    }

    /// Cut to microseconds, so that a time reads back from Postgres unchanged.
    pub fn now(&self) -> DateTime<Utc> {
        self.0.as_ref().map_or_else(Utc::now, |time| *time.borrow()).trunc_subsecs(6)
    }

    /// Moves a manual clock and wakes whoever waits on it. The system's clock is left alone.
    pub fn advance(&self, by: TimeDelta) {
        if let Some(time) = &self.0 {
            time.send_modify(|time| *time += by);
        }
    }

    pub async fn sleep(&self, period: TimeDelta) {
        self.sleep_until(self.now() + period).await;
    }

    pub async fn sleep_until(&self, deadline: DateTime<Utc>) {
        if let Some(time) = &self.0 {
            // The sender is `self`, so the channel can't close.
            let _ = time.subscribe().wait_for(|time| *time >= deadline).await;
            return;
        }
        // Short naps follow the wall clock through a suspend or a correction.
        while let Ok(left) = (deadline - Utc::now()).to_std() {
            tokio::time::sleep(left.min(Duration::from_secs(5))).await;
        }
    }
}
