//! Troubles that need an owner. Each is told once for all processes and restarts, and again when it clears.

use db::{Result, Tx, queue::Queue};

use crate::{Assistant, chat::Chat, press::Press, reply::Reply, usage};

/// Keys in the `alerts` table.
const MODEL_REFUSES: &str = "model_refuses";
const DEAD_JOBS: &str = "dead_jobs";

const QUEUES: [Queue; 2] = [Queue::Jobs, Queue::NotionSync];

impl Assistant {
    /// Records what the model's latest calls cost, and tells the owners what those calls found wrong or mended.
    /// The caller holds no transaction.
    pub async fn account_for_model_calls(&self) -> Result<()> {
        let Some(llm) = &self.llm else { return Ok(()) };
        for switch in llm.take_switches() {
            let mut tx = self.db.begin().await?;
            if raise(&mut tx, &format!("model_retired:{}", switch.retired)).await? {
                let news = |chat: &Chat| {
                    Reply::new(chat.texts().model_retired(&switch.retired, &switch.replacement))
                };
                self.tell_owners(tx, news).await?.commit().await?;
            }
        }
        for outcome in llm.take_outcomes() {
            let mut tx = self.db.begin().await?;
            match outcome {
                Ok(spent) => {
                    if clear(&mut tx, MODEL_REFUSES).await? {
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
            tx.commit().await?;
        }
        Ok(())
    }

    pub async fn report_dead_jobs(&self) -> Result<()> {
        let (mut tx, mut dead) = (self.db.begin().await?, 0);
        for queue in QUEUES {
            dead += tx.backlog(queue).await?.iter().map(|jobs| jobs.dead).sum::<i64>();
        }
        if dead > 0 && raise(&mut tx, DEAD_JOBS).await? {
            let news = |chat: &Chat| with_retry(chat, Reply::new(chat.texts().jobs_died(dead)));
            tx = self.tell_owners(tx, news).await?;
        } else if dead == 0 && clear(&mut tx, DEAD_JOBS).await? {
            tx = self.tell_owners(tx, |chat| Reply::new(chat.texts().no_dead_jobs())).await?;
        }
        tx.commit().await
    }
}

pub(crate) fn with_retry(chat: &Chat, reply: Reply) -> Reply {
    reply.row([(chat.texts().retry_jobs(), Press::RetryJobs)])
}

/// `None` for anyone but an owner.
pub(crate) async fn retry_dead_jobs(chat: &mut Chat) -> Result<Option<Reply>> {
    if !chat.audience.is_owner() {
        return Ok(None);
    }
    let mut revived = 0;
    for queue in QUEUES {
        revived += chat.tx.revive(queue).await?;
    }
    // So that the owners hear of it if they die again.
    clear(&mut chat.tx, DEAD_JOBS).await?;
    let t = chat.texts();
    Ok(Some(Reply::new(if revived == 0 { t.no_dead_jobs() } else { t.retrying_jobs(revived) })))
}

/// Whether the trouble is new.
async fn raise(tx: &mut Tx, key: &str) -> Result<bool> {
    let insert = sqlx::query("INSERT INTO alerts VALUES ($1, $2) ON CONFLICT DO NOTHING");
    Ok(insert.bind(key).bind(tx.now()).execute(&mut **tx).await?.rows_affected() > 0)
}

/// Whether there was such a trouble.
async fn clear(tx: &mut Tx, key: &str) -> Result<bool> {
    let delete = sqlx::query("DELETE FROM alerts WHERE key = $1");
    Ok(delete.bind(key).execute(&mut **tx).await?.rows_affected() > 0)
}
