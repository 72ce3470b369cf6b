//! All that the stand-in remembers, behind one lock.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use chrono::{DateTime, Utc};
use serde_json::{Value, json};

use super::{
    chat::Chat, faults::Faults, files::Files, flood::Flood, transcript::Transcript,
    updates::Updates,
};
use crate::server::Now;

pub(super) const BOT_ID: i64 = 7_000_000_042;
pub(super) const BOT_USERNAME: &str = "aide_bot";

/// The bot as a `User` object.
pub(super) fn bot() -> Value {
    json!({"id": BOT_ID, "is_bot": true, "first_name": "Aide", "username": BOT_USERNAME})
}

/// Copies the fields of the object `fields` over those of `target`.
pub(super) fn merged(mut target: Value, fields: Value) -> Value {
    match (&mut target, fields) {
        (Value::Object(target), Value::Object(fields)) => target.extend(fields),
        (_, fields) => panic!("only JSON objects merge, not {fields}"),
    }
    target
}

#[derive(Clone)]
pub(super) struct Shared(Arc<Mutex<State>>);

impl Shared {
    pub(super) fn new(token: String, clock: Now) -> Self {
        Self(Arc::new(Mutex::new(State {
            token,
            clock,
            chats: BTreeMap::new(),
            updates: Updates::default(),
            files: Files::default(),
            faults: Faults::default(),
            flood: None,
            requests: HashMap::new(),
            lost_answers: Vec::new(),
            transcript: Transcript::default(),
        })))
    }

    /// Ignores poisoning, so that one failed assertion doesn't bury itself under others.
    pub(super) fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct State {
    pub(super) token: String,
    clock: Now,
    pub(super) chats: BTreeMap<i64, Chat>,
    pub(super) updates: Updates,
    pub(super) files: Files,
    pub(super) faults: Faults,
    pub(super) flood: Option<Flood>,
    /// Parameters of the calls so far, by lower-case method name.
    pub(super) requests: HashMap<String, Vec<Value>>,
    pub(super) lost_answers: Vec<Value>,
    pub(super) transcript: Transcript,
}

impl State {
    pub(super) fn now(&self) -> DateTime<Utc> {
        (self.clock)()
    }

    /// Notes an incoming message, so that the bot can answer it, quote it and resend its media.
    /// One too malformed to name its chat and id is left alone.
    pub(super) fn absorb(&mut self, message: &Value) {
        let id = message["message_id"].as_i64().and_then(|id| i32::try_from(id).ok());
        let (Some(chat_id), Some(id)) = (message["chat"]["id"].as_i64(), id) else { return };
        let now = self.now();
        self.files.note_media(message);
        let chat = self.chats.entry(chat_id).or_insert_with(|| Chat::new(message["chat"].clone()));
        chat.receive(id, message.clone(), now);
    }
}
