//! Empties the outbox into Telegram: in order within a chat, and inside the flood limits.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use anyhow::Result;
use db::{
    Db, Tx,
    queue::{Finished, Lease, Workers},
};
use people::{Audience, SpaceId, invitations, presence, tokens};
use sanitize::Clean;

use super::{Error, MAX_REQUEST, Telegram, groups, pace::Pace};
use crate::{
    Hooks, Transport,
    outbox::{self, Outcome, Queued, Send},
};

/// Each books a place in the bot's pace, and a due reminder waits behind them all.
const CHATS_AT_ONCE: usize = 8;
const CHATS_AT_ONCE_UNPACED: usize = 256;
const MAX_SEND: Duration = Duration::from_secs(20);
const RECORD_AGAIN_AFTER: Duration = Duration::from_millis(500);

/// The last delivery in each chat, until Postgres has it too. While Postgres can't write, this is
/// what keeps a message from being sent again and again.
#[derive(Default)]
pub(super) struct Unrecorded(Mutex<HashMap<SpaceId, Delivery>>);

#[derive(Clone)]
struct Delivery {
    part: i64,
    joined: Vec<i64>,
    message_id: i32,
}

impl Delivery {
    async fn record(&self, tx: &mut Tx) -> db::Result<()> {
        outbox::record_delivery(tx, self.part, &self.joined, self.message_id).await
    }
}

impl Unrecorded {
    fn lock(&self) -> MutexGuard<'_, HashMap<SpaceId, Delivery>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn of(&self, chat: SpaceId) -> Option<Delivery> {
        self.lock().get(&chat).cloned()
    }

    fn recorded(&self, chat: SpaceId, delivery: Option<&Delivery>) {
        let mut all = self.lock();
        if all.get(&chat).zip(delivery).is_some_and(|(last, recorded)| last.part == recorded.part) {
            all.remove(&chat);
        }
    }
}

#[derive(Clone)]
pub struct Sender {
    pub db: Db,
    pub telegram: Telegram,
    pub hooks: Hooks,
}

enum Step {
    Send(Box<Ready>),
    Finished(Finished),
}

/// A part whose turn has come.
struct Ready {
    queued: Queued,
    /// How long it waits for its place among all the bot's messages.
    wait: chrono::TimeDelta,
    code: Option<String>,
    secret: Option<String>,
}

impl Sender {
    pub fn serve(&self, workers: &mut Workers) {
        let width =
            if self.telegram.settings.flood_limits { CHATS_AT_ONCE } else { CHATS_AT_ONCE_UNPACED };
        workers.serve(width, self, Self::send_waiting);
    }

    async fn send_waiting(self, lease: Arc<Lease<Send>>) -> Result<Finished> {
        let (space, unrecorded) = (lease.job.0, &self.telegram.unrecorded);
        let mut tx = self.db.autocommit().await?;
        let to = Audience::of(&mut tx, space).await?;
        let mut open = Some(tx);
        loop {
            let delivery = unrecorded.of(space);
            let delivery = delivery.as_ref();
            let step = match (self.next_step(open.take(), &lease, &to, delivery).await, delivery) {
                (Err(error), Some(delivery)) => return self.insist(&lease, delivery, error).await,
                (step, _) => step?,
            };
            unrecorded.recorded(space, delivery);
            let ready = match step {
                Step::Send(ready) => ready,
                Step::Finished(finished) => return Ok(finished),
            };
            let (part, joined) = (ready.queued.id, ready.queued.joined.clone());
            match self.send(&to, *ready).await {
                Ok(message_id) => {
                    unrecorded.lock().insert(space, Delivery { part, joined, message_id });
                }
                Err(error) => {
                    if let Some(finished) = self.take_refusal(&lease, &to, part, error).await? {
                        return Ok(finished);
                    }
                }
            }
        }
    }

    /// Records a delivery that `error` kept from being recorded, as soon as Postgres can write.
    /// Letting go of the job before that would have another process send it again.
    async fn insist(
        &self,
        lease: &Lease<Send>,
        delivery: &Delivery,
        mut error: anyhow::Error,
    ) -> Result<Finished> {
        loop {
            let recorded = async { delivery.record(&mut self.db.autocommit().await?).await }.await;
            let Err(failure) = recorded else { break };
            error = failure.into();
            if self.db.note_failure(&error).is_none() {
                return Err(error);
            }
            tokio::time::sleep(RECORD_AGAIN_AFTER).await;
        }
        self.telegram.unrecorded.recorded(lease.job.0, Some(delivery));
        // The lease may have run out meanwhile, so the rest is for a new one.
        Err(error)
    }

    /// Records the `last` delivery, and gets the next part ready or ends the job.
    async fn next_step(
        &self,
        open: Option<Tx>,
        lease: &Lease<Send>,
        to: &Audience,
        last: Option<&Delivery>,
    ) -> Result<Step> {
        let mut tx = match open {
            Some(tx) => tx,
            None => self.db.begin().await?,
        };
        if let Some(delivery) = last {
            delivery.record(&mut tx).await?;
        }
        let queued = loop {
            match outbox::next(&mut tx, to.space(), Transport::Telegram).await? {
                None => return lease.finish(tx, None).await.map(Step::Finished),
                Some(queued) if to.may_use_telegram() => break queued,
                Some(Queued { id, .. }) => {
                    let refusal = Outcome::Refused(Clean::new("the person was removed"));
                    outbox::record(&mut tx, id, refusal, None).await?;
                }
            }
        };
        let pace = Pace::of_chat(to);
        let busy_until = pace.busy_until(&mut tx).await?.max(Some(queued.not_before));
        if let Some(later) = busy_until.filter(|at| *at > tx.now()) {
            return lease.finish(tx, Some(later)).await.map(Step::Finished);
        }
        let mut slot = tx.now();
        if self.telegram.settings.flood_limits {
            slot = Pace::WHOLE_BOT.book(&mut tx).await?.max(pace.book(&mut tx).await?);
        }
        let code = match queued.part.invitation {
            Some(invitation) => Some(invitations::mint_code(&mut tx, invitation).await?),
            None => None,
        };
        let secret = match queued.part.revealed() {
            Some(token) => Some(tokens::mint_secret(&mut tx, token).await?),
            None => queued.part.secret_link.clone(),
        };
        let wait = slot - tx.now();
        // Unfenced: that a part was delivered stays true whoever holds the lease now.
        tx.commit().await?;
        Ok(Step::Send(Box::new(Ready { queued, wait, code, secret })))
    }

    async fn send(&self, to: &Audience, ready: Ready) -> Result<i32, Error> {
        let Ready { queued: Queued { part, .. }, wait, code, secret } = ready;
        if wait > chrono::TimeDelta::zero() {
            self.db.clock().sleep(wait).await;
        }
        let is_upload = part.attachment.is_some() || part.picture.is_some();
        let patience = if is_upload { MAX_REQUEST } else { MAX_SEND };
        let sending = self.telegram.deliver(to.chat_id(), part, code, secret);
        let sent = tokio::time::timeout(patience, sending).await;
        sent.unwrap_or_else(|_| Err(Error::NoAnswer(Clean::new("the request timed out"))))
    }

    /// `None` if the job goes on.
    async fn take_refusal(
        &self,
        lease: &Lease<Send>,
        to: &Audience,
        part: i64,
        error: Error,
    ) -> Result<Option<Finished>> {
        let mut tx = self.db.begin().await?;
        match error {
            Error::Refused(cause) => {
                tracing::error!(space = %to.space(), "a message is given up: {cause}");
                outbox::record(&mut tx, part, Outcome::Refused(cause), None).await?;
            }
            Error::Wait(asked) => {
                let until = tx.now() + asked;
                outbox::record(&mut tx, part, Outcome::FloodLimit, None).await?;
                Pace::of_chat(to).hold_until(&mut tx, until).await?;
            }
            Error::Upgraded(new) => {
                groups::follow_upgrade(&mut tx, self.hooks, to.chat_id(), new).await?;
                let now = tx.now();
                return lease.finish(tx, Some(now)).await.map(Some);
            }
            // The rest waits, and the person's return wakes this job.
            Error::Blocked => {
                outbox::record(&mut tx, part, Outcome::Blocked, None).await?;
                presence::set_blocked(&mut tx, to, true).await?;
                return lease.finish(tx, None).await.map(Some);
            }
            error => {
                outbox::record(&mut tx, part, Outcome::NoAnswer, None).await?;
                tx.commit().await?;
                return Err(error.into());
            }
        }
        tx.commit().await?;
        Ok(None)
    }
}
