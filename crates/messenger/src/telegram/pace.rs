//! Telegram's flood limits, kept in Postgres so that all processes share them.

use chrono::{DateTime, TimeDelta, Utc};
use db::{Result, Tx};
use people::Audience;

/// One message for each `interval`, after a burst.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    key: i64,
    interval: TimeDelta,
    burst: i32,
}

impl Pace {
    /// At most 28 messages in any second, where Telegram allows about 30.
    pub(super) const WHOLE_BOT: Self =
        Self { key: 0, interval: TimeDelta::milliseconds(50), burst: 8 };

    /// A little under Telegram's one a second, and its 20 a minute in a group.
    pub(super) fn of_chat(chat: &Audience) -> Self {
        let interval = TimeDelta::milliseconds(if chat.is_group() { 3600 } else { 1100 });
        Self { key: chat.space().0, interval, burst: 3 }
    }

    /// When the next message may go, if not now.
    pub(super) async fn busy_until(self, tx: &mut Tx) -> Result<Option<DateTime<Utc>>> {
        // One set over a minute ahead is from before the clock was set back.
        let free_at: Option<DateTime<Utc>> = sqlx::query_scalar(
            "SELECT free_at FROM send_pace WHERE key = $1 AND coalesce(set_at, $2) <= $2 + interval '1 minute'",
        )
        .bind(self.key)
        .bind(tx.now())
        .fetch_optional(&mut **tx)
        .await?;
        Ok(free_at
            .map(|free_at| free_at - self.interval * (self.burst - 1))
            .filter(|at| *at > tx.now()))
    }

    /// Books the next slot and tells when it is.
    pub(super) async fn book(self, tx: &mut Tx) -> Result<DateTime<Utc>> {
        // A booking over a minute ahead was made before the clock was set back.
        let free_at: DateTime<Utc> = sqlx::query_scalar(
            "INSERT INTO send_pace AS pace (key, free_at, set_at) VALUES ($1, $2::timestamptz + $3::interval, $2)
             ON CONFLICT (key) DO UPDATE SET set_at = $2, free_at = $3 +
                 CASE WHEN pace.free_at BETWEEN $2 AND $2 + interval '1 minute' THEN pace.free_at ELSE $2 END
             RETURNING free_at",
        )
        .bind(self.key)
        .bind(tx.now())
        .bind(self.interval)
        .fetch_one(&mut **tx)
        .await?;
        Ok(free_at - self.interval * self.burst)
    }

    pub(super) async fn hold_until(self, tx: &mut Tx, at: DateTime<Utc>) -> Result<()> {
        sqlx::query(
            "INSERT INTO send_pace (key, free_at, set_at) VALUES ($1, $2, $3) ON CONFLICT (key) DO UPDATE SET free_at = $2, set_at = $3",
        )
        .bind(self.key)
        .bind(at + self.interval * (self.burst - 1))
        .bind(tx.now())
        .execute(&mut **tx)
        .await?;
        Ok(())
    }
}
