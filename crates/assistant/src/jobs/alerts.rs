//! Troubles that need an owner. Each is told once for all processes and restarts, and again when it clears.

use chrono::TimeDelta;
use db::{Result, Tx, queue::Queue};
use messenger::telegram::clock::{self, Verdict};
use sanitize::Clean;

use actions::{Chat, Session};

use crate::{Assistant, press::Press, reply::Reply, usage};

/// Keys in the `alerts` table.
const MODEL_REFUSES: &str = "model_refuses";
const DEAD_JOBS: &str = "dead_jobs";
const BACKUP_FAILS: &str = "backup_fails";
const FACTS_UNREAD: &str = "facts_unread";
/// The fading of facts looks for this one too.
const CLOCK_AHEAD: &str = "clock_ahead";

/// A server that refuses some calls and answers others is one trouble, not many.
const CALM_FOR: TimeDelta = TimeDelta::minutes(20);
/// Longer than from one night's try to the next, so that one bad batch among good ones is told once.
const FACTS_CALM_FOR: TimeDelta = TimeDelta::days(2);
const QUEUES: [Queue; 2] = [Queue::Jobs, Queue::NotionSync];

impl Assistant {
    /// Records what the model's latest calls cost, and tells the owners what those calls found wrong or mended.
    /// The caller holds no transaction. A failure here must not cost it an answer that is already paid for.
    pub async fn account_for_model_calls(&self) {
        let Some(llm) = &self.llm else { return };
        for switch in llm.take_switches() {
            if let Err(error) = self.report_switch(&switch).await {
                tracing::warn!("the owners were not told of a retired model: {error}");
            }
        }
        for outcome in llm.take_outcomes() {
            if let Err(error) = self.account_for(outcome).await {
                tracing::warn!("a call to the model goes uncounted: {error}");
            }
        }
    }

    async fn report_switch(&self, switch: &llm::Switch) -> Result<()> {
        let mut tx = self.db().begin().await?;
        if raise(&mut tx, &format!("model_retired:{}", switch.retired)).await? {
            let news = |chat: &Chat| {
                Reply::new(chat.texts().model_retired(&switch.retired, &switch.replacement))
            };
            tx = self.tell_owners(tx, news).await?;
        }
        tx.commit().await
    }

    async fn account_for(
        &self,
        outcome: std::result::Result<llm::Spent, llm::Error>,
    ) -> Result<()> {
        let mut tx = self.db().begin().await?;
        match outcome {
            Ok(spent) => {
                if clear(&mut tx, MODEL_REFUSES, CALM_FOR).await? {
                    let news = |chat: &Chat| Reply::new(chat.texts().model_is_back());
                    tx = self.tell_owners(tx, news).await?;
                }
                usage::record(&mut tx, &spent).await?;
            }
            Err(error) if raise(&mut tx, MODEL_REFUSES).await? => {
                let news = |chat: &Chat| match error {
                    llm::Error::Quota => Reply::new(chat.texts().quota_alert()),
                    _ => Reply::new(chat.texts().key_alert()),
                };
                tx = self.tell_owners(tx, news).await?;
            }
            Err(_) => {}
        }
        tx.commit().await
    }

    /// `wait` is how long the messages are kept for another try. The caller holds no transaction.
    pub(crate) async fn report_unread_facts(&self, wait: TimeDelta) -> Result<()> {
        let mut tx = self.db().begin().await?;
        if raise(&mut tx, FACTS_UNREAD).await? {
            let news = |chat: &Chat| Reply::new(chat.texts().facts_unread(wait.num_days()));
            tx = self.tell_owners(tx, news).await?;
        }
        tx.commit().await
    }

    pub(crate) async fn report_facts_read(&self) -> Result<()> {
        let mut tx = self.db().begin().await?;
        if clear(&mut tx, FACTS_UNREAD, FACTS_CALM_FOR).await? {
            tx = self.tell_owners(tx, |chat| Reply::new(chat.texts().facts_are_read())).await?;
        }
        tx.commit().await
    }

    /// Whether the clock may be trusted to say what has expired. The caller holds no transaction.
    pub async fn check_clock(&self) -> Result<bool> {
        let verdict = clock::check(self.db(), self.telegram.as_ref()).await?;
        let mut tx = self.db().begin().await?;
        // A process that can't ask Telegram goes by the word of one that can.
        if self.telegram.is_none() && is_raised(&mut tx, CLOCK_AHEAD).await? {
            return Ok(false);
        }
        if verdict == Verdict::FarAhead && raise(&mut tx, CLOCK_AHEAD).await? {
            let news = |chat: &Chat| Reply::new(chat.texts().clock_is_ahead(chat.today()));
            tx = self.tell_owners(tx, news).await?;
        } else if verdict == Verdict::Trusted
            && clear(&mut tx, CLOCK_AHEAD, TimeDelta::zero()).await?
        {
            tx = self.tell_owners(tx, |chat| Reply::new(chat.texts().clock_is_right())).await?;
        }
        tx.commit().await?;
        Ok(verdict == Verdict::Trusted)
    }

    /// `failure` is why the daily backup last failed, unless it has succeeded since.
    pub async fn report_backup(&self, failure: Option<&Clean>) -> Result<()> {
        let mut tx = self.db().begin().await?;
        match failure {
            Some(cause) if raise(&mut tx, BACKUP_FAILS).await? => {
                tx = self
                    .tell_owners(tx, |chat| Reply::new(chat.texts().backup_fails(cause)))
                    .await?;
            }
            None if clear(&mut tx, BACKUP_FAILS, TimeDelta::zero()).await? => {
                tx = self.tell_owners(tx, |chat| Reply::new(chat.texts().backup_works())).await?;
            }
            _ => {}
        }
        tx.commit().await
    }

    pub async fn report_dead_jobs(&self) -> Result<()> {
        let (mut tx, mut kinds) = (self.db().begin().await?, Vec::new());
        for queue in QUEUES {
            kinds.extend(tx.backlog(queue).await?);
        }
        let dead: i64 = kinds.iter().map(|jobs| jobs.dead).sum();
        // A dead job that was asked for again may only be on its way to dying again.
        let is_well = dead == 0 && kinds.iter().all(|jobs| jobs.last_error.is_none());
        if dead > 0 && raise(&mut tx, DEAD_JOBS).await? {
            let news = |chat: &Chat| with_retry(chat, Reply::new(chat.texts().jobs_died(dead)));
            tx = self.tell_owners(tx, news).await?;
        } else if is_well && clear(&mut tx, DEAD_JOBS, TimeDelta::zero()).await? {
            tx = self.tell_owners(tx, |chat| Reply::new(chat.texts().no_dead_jobs())).await?;
        }
        tx.commit().await
    }
}

pub(crate) fn with_retry(chat: &Chat, reply: Reply) -> Reply {
    reply.row([(chat.texts().retry_jobs(), Press::RetryJobs)])
}

/// `None` for anyone but an owner.
pub(crate) async fn retry_dead_jobs(session: &mut Session) -> Result<Option<Reply>> {
    if !session.audience().is_owner() {
        return Ok(None);
    }
    let mut revived = 0;
    for queue in QUEUES {
        revived += session.tx().revive(queue).await?;
    }
    // So that the owners hear of it if they die again.
    clear(session.tx(), DEAD_JOBS, TimeDelta::zero()).await?;
    let t = session.texts();
    Ok(Some(Reply::new(if revived == 0 { t.no_dead_jobs() } else { t.retrying_jobs(revived) })))
}

async fn is_raised(tx: &mut Tx, key: &str) -> Result<bool> {
    sqlx::query_scalar("SELECT EXISTS (SELECT FROM alerts WHERE key = $1)")
        .bind(key)
        .fetch_one(&mut **tx)
        .await
}

/// Notes that the trouble was seen just now, and tells whether it is new.
async fn raise(tx: &mut Tx, key: &str) -> Result<bool> {
    // `xmax` is zero in a row that was inserted rather than updated.
    sqlx::query_scalar("INSERT INTO alerts (key, raised_at) VALUES ($1, $2) ON CONFLICT (key) DO UPDATE SET raised_at = $2 RETURNING xmax = 0")
        .bind(key)
        .bind(tx.now())
        .fetch_one(&mut **tx)
        .await
}

/// Ends the trouble if it has not been seen for `calm`, and tells whether it did.
async fn clear(tx: &mut Tx, key: &str, calm: TimeDelta) -> Result<bool> {
    // Whoever holds the row may be waiting for the caller's chat.
    // The clock may have been set back since.
    let delete = sqlx::query(
        "DELETE FROM alerts WHERE key IN (
             SELECT key FROM alerts WHERE key = $1 AND (raised_at <= $2 OR raised_at >= $3) FOR UPDATE SKIP LOCKED)",
    );
    Ok(delete
        .bind(key)
        .bind(tx.now() - calm)
        .bind(tx.now() + calm)
        .execute(&mut **tx)
        .await?
        .rows_affected()
        > 0)
}
