//! The queue of updates and the long poll that reads it.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
    time::Duration,
};

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Value, json};
use tokio::{
    sync::{Notify, oneshot},
    time::{Instant, sleep_until},
};

use super::{params::Params, refusal::Refusal, state::Shared};

const FIRST_ID: i64 = 500_001;
const MAX_BATCH: i64 = 100;
const MAX_POLL_SECONDS: u64 = 50;
/// An offset further than this beyond the queue's end is ignored.
const OFFSET_SLACK: i64 = 10;
const UPDATE_LIFETIME: TimeDelta = TimeDelta::hours(24);
const PRESS_LIFETIME: TimeDelta = TimeDelta::seconds(150);
/// Undocumented; the upper end of what bot authors report.
const ANSWER_WINDOW: TimeDelta = TimeDelta::seconds(15);

type Batch = Result<Vec<Value>, Refusal>;

struct Queued {
    id: i64,
    update: Value,
    expires: DateTime<Utc>,
}

pub(super) struct Updates {
    queue: VecDeque<Queued>,
    next_id: i64,
    /// The kinds that the bot last asked for; empty means all.
    allowed: Vec<Value>,
    webhook: bool,
    arrived: Arc<Notify>,
    /// Ends the latest poll, if it still waits, with the given answer.
    poller: Option<oneshot::Sender<Batch>>,
    unanswered_presses: HashMap<String, DateTime<Utc>>,
    presses: u64,
}

impl Default for Updates {
    fn default() -> Self {
        Self {
            queue: VecDeque::new(),
            next_id: FIRST_ID,
            allowed: Vec::new(),
            webhook: false,
            arrived: Arc::default(),
            poller: None,
            unanswered_presses: HashMap::new(),
            presses: 0,
        }
    }
}

impl Updates {
    /// Queues an update of this kind, unless the bot asked not to get such.
    pub(super) fn push(&mut self, kind: &str, content: Value, now: DateTime<Utc>) {
        if self.allowed.is_empty() || self.allowed.iter().any(|allowed| allowed == kind) {
            self.push_raw(json!({kind: content}), now);
        }
    }

    pub(super) fn push_raw(&mut self, mut update: Value, now: DateTime<Utc>) {
        let mut lifetime = UPDATE_LIFETIME;
        if let Some(press_id) = update["callback_query"]["id"].as_str() {
            self.unanswered_presses.insert(press_id.to_owned(), now);
            lifetime = PRESS_LIFETIME;
        }
        update["update_id"] = self.next_id.into();
        self.queue.push_back(Queued { id: self.next_id, update, expires: now + lifetime });
        self.next_id += 1;
        self.arrived.notify_waiters();
    }

    pub(super) fn new_press_id(&mut self) -> String {
        self.presses += 1;
        self.presses.to_string()
    }

    /// Whether this is the first answer to the press, and in time.
    pub(super) fn answer_press(&mut self, id: &str, now: DateTime<Utc>) -> bool {
        self.unanswered_presses.remove(id).is_some_and(|pressed| now - pressed <= ANSWER_WINDOW)
    }

    /// An expired press that stands behind a live update counts until a poll reaches it.
    pub(super) fn pending(&mut self, now: DateTime<Utc>) -> usize {
        self.drop_while(|queued| queued.expires < now);
        self.queue.len()
    }

    pub(super) fn clear(&mut self) {
        self.queue.clear();
    }

    pub(super) fn reset(&mut self, next_id: i64) {
        self.clear();
        self.next_id = next_id;
    }

    pub(super) fn has_webhook(&self) -> bool {
        self.webhook
    }

    pub(super) fn set_webhook(&mut self, active: bool) {
        self.webhook = active;
        if active {
            self.end_poll(Err(conflict("terminated by setWebhook request")));
        }
    }

    pub(super) fn cut_poll_short(&mut self) {
        self.end_poll(Ok(Vec::new()));
    }

    fn end_poll(&mut self, answer: Batch) {
        if let Some(poller) = self.poller.take() {
            // That poll may have returned already.
            drop(poller.send(answer));
        }
    }

    /// Applies a poll's parameters, and makes it the only poll.
    fn begin_poll(&mut self, fields: &Value) -> Result<oneshot::Receiver<Batch>, Refusal> {
        if self.webhook {
            return Err(conflict(
                "can't use getUpdates method while webhook is active; \
                 use deleteWebhook to delete the webhook first",
            ));
        }
        self.end_poll(Err(conflict(
            "terminated by other getUpdates request; make sure that only one bot instance is running",
        )));
        if let Some(kinds) = fields["allowed_updates"].as_array() {
            self.allowed.clone_from(kinds);
        }
        self.confirm(fields["offset"].as_i64().unwrap_or_default());
        let (poller, ended) = oneshot::channel();
        self.poller = Some(poller);
        Ok(ended)
    }

    fn confirm(&mut self, offset: i64) {
        if offset < 0 {
            let kept = usize::try_from(offset.unsigned_abs()).unwrap_or(usize::MAX);
            self.queue.drain(..self.queue.len().saturating_sub(kept));
        } else if offset <= self.next_id + OFFSET_SLACK {
            self.drop_while(|queued| queued.id < offset);
        }
    }

    fn drop_while(&mut self, gone: impl Fn(&Queued) -> bool) {
        while self.queue.front().is_some_and(&gone) {
            self.queue.pop_front();
        }
    }

    /// The oldest live updates, which stay queued. Expired ones among them are dropped.
    fn peek(&mut self, limit: usize, now: DateTime<Utc>) -> Vec<Value> {
        let mut batch = Vec::new();
        while let Some(queued) = self.queue.get(batch.len()).filter(|_| batch.len() < limit) {
            if queued.expires < now {
                self.queue.remove(batch.len());
            } else {
                batch.push(queued.update.clone());
            }
        }
        batch
    }
}

/// Serves `getUpdates`.
pub(super) async fn poll(shared: &Shared, params: &Params) -> Batch {
    let fields = &params.fields;
    let limit = fields["limit"].as_i64().unwrap_or(MAX_BATCH).clamp(1, MAX_BATCH) as usize;
    let seconds = fields["timeout"].as_u64().unwrap_or_default().min(MAX_POLL_SECONDS);
    let deadline = Instant::now() + Duration::from_secs(seconds);
    let mut ended = shared.lock().updates.begin_poll(fields)?;
    let arrived = shared.lock().updates.arrived.clone();
    loop {
        let arrival = arrived.notified();
        {
            // Under the lock, so that a poll that was ended can't take a later update.
            let mut state = shared.lock();
            if let Ok(answer) = ended.try_recv() {
                return answer;
            }
            let now = state.now();
            let batch = state.updates.peek(limit, now);
            if !batch.is_empty() || Instant::now() >= deadline {
                return Ok(batch);
            }
        }
        tokio::select! {
            answer = &mut ended => return answer.expect("a poller is answered before it is replaced"),
            () = arrival => {}
            () = sleep_until(deadline) => {}
        }
    }
}

fn conflict(reason: &str) -> Refusal {
    Refusal::new(409, format!("Conflict: {reason}"))
}
