//! Checks this machine's clock against Telegram's.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use db::{Db, Tx};

use super::{Error, Telegram};

/// More than the day that a message may wait at Telegram, and than any mistake of zones.
const FAR: TimeDelta = TimeDelta::days(2);
const NOTE_EVERY: TimeDelta = TimeDelta::minutes(10);
const FRESH_FOR: TimeDelta = TimeDelta::days(1);
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Or there is nothing to check it against.
    Trusted,
    FarAhead,
    /// Telegram has not given its time for days, if days they were.
    Unconfirmed,
}

/// Telegram's date on a message, and ours as it came.
#[derive(Clone, Copy, sqlx::FromRow)]
pub(super) struct Reading {
    pub(super) theirs: DateTime<Utc>,
    pub(super) ours: DateTime<Utc>,
}

impl Reading {
    fn is_far_ahead(self) -> bool {
        self.ours - self.theirs > FAR
    }

    pub(super) fn is_news_after(self, noted: Option<Self>) -> bool {
        noted.is_none_or(|noted| {
            (self.ours - noted.ours).abs() > NOTE_EVERY
                || self.is_far_ahead() != noted.is_far_ahead()
        })
    }

    pub(super) async fn note(self, tx: &mut Tx) -> db::Result<()> {
        sqlx::query("INSERT INTO telegram_clock (theirs, ours) VALUES ($1, $2) ON CONFLICT (present) DO UPDATE SET theirs = $1, ours = $2")
            .bind(self.theirs)
            .bind(self.ours)
            .execute(&mut **tx)
            .await?;
        Ok(())
    }
}

/// Goes by a recent message, or else asks Telegram.
pub async fn check(db: &Db, telegram: Option<&Telegram>) -> db::Result<Verdict> {
    let last: Option<Reading> = sqlx::query_as("SELECT theirs, ours FROM telegram_clock")
        .fetch_optional(&mut *db.autocommit().await?)
        .await?;
    let (now, verdict) =
        (db.now(), |is_ahead| if is_ahead { Verdict::FarAhead } else { Verdict::Trusted });
    if let Some(fresh) = last.filter(|last| (last.ours..last.ours + FRESH_FOR).contains(&now)) {
        return Ok(verdict(fresh.is_far_ahead()));
    }
    let Some(telegram) = telegram else { return Ok(Verdict::Trusted) };
    Ok(match telegram.time().await {
        Ok(Some(theirs)) => verdict(now - theirs > FAR),
        // To a clock that is months ahead, Telegram's certificate has expired.
        _ if last.is_some_and(|last| now - last.theirs > FAR) => Verdict::Unconfirmed,
        _ => Verdict::Trusted,
    })
}

impl Telegram {
    /// Whether Telegram's time has to be asked for before `now` is believed.
    pub fn doubts(&self, now: DateTime<Utc>) -> bool {
        self.believed.borrow().is_none_or(|believed| now - believed > FAR)
    }

    /// False if Telegram says that `now` is far ahead, or doesn't answer.
    pub async fn confirms(&self, now: DateTime<Utc>) -> bool {
        let Ok(theirs) = self.time().await else { return false };
        self.believed.send_replace(theirs.or(Some(now)));
        !self.doubts(now)
    }

    /// From the `Date` header of an answer, which not every Bot API server sends.
    async fn time(&self) -> Result<Option<DateTime<Utc>>, Error> {
        let request = self.post("getMe").timeout(PATIENCE);
        let answer = request.send().await.map_err(|error| self.no_answer(error))?;
        let date = answer.headers().get("date").and_then(|date| date.to_str().ok());
        Ok(date.and_then(|date| DateTime::parse_from_rfc2822(date).ok()).map(Into::into))
    }
}
