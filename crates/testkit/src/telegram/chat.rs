//! One chat: its messages as they stand, and what the bot did there that no test has read yet.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
};

use chrono::{DateTime, Utc};
use serde_json::{Value, json};
use tokio::sync::Notify;

use super::{files, group::Roster, refusal::Refusal, state::merged};

/// A message as the person sees it.
#[derive(Debug, Clone, PartialEq)]
pub struct Sent {
    pub message_id: i32,
    /// As displayed, without markup; for media, the caption.
    pub text: String,
    pub entities: Vec<Value>,
    /// The inline keyboard, row after row.
    pub buttons: Vec<Button>,
    pub edited: bool,
    pub silent: bool,
    pub reply_to: Option<i32>,
    /// The topic of a forum.
    pub thread: Option<i64>,
    /// [`Telegram::file`](super::Telegram::file) gives its content.
    pub file_id: Option<String>,
    /// Whether the file is a photo that the bot uploaded.
    pub is_picture: bool,
    /// When it was sent or last edited.
    pub at: DateTime<Utc>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Button {
    pub label: String,
    /// The callback data; empty for a button of another kind, such as a link.
    pub data: String,
}

/// Whether the bot may write in a chat.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    NeverStarted,
    Open,
    Blocked,
    Kicked,
}

struct Message {
    object: Value,
    silent: bool,
    at: DateTime<Utc>,
}

pub(super) struct Chat {
    object: Value,
    messages: HashMap<i32, Message>,
    last_id: i32,
    pub(super) access: Access,
    pub(super) roster: Roster,
    pub(super) events: VecDeque<Sent>,
    pub(super) new_event: Arc<Notify>,
}

impl Chat {
    pub(super) fn new(object: Value) -> Self {
        Self {
            object,
            messages: HashMap::new(),
            last_id: 0,
            access: Access::NeverStarted,
            roster: Roster::default(),
            events: VecDeque::new(),
            new_event: Arc::default(),
        }
    }

    pub(super) fn object(&self) -> &Value {
        &self.object
    }

    pub(super) fn check_access(&self) -> Result<(), Refusal> {
        if let Some(id) = self.roster.upgraded_to {
            return Err(Refusal::upgraded(id));
        }
        let reason = match self.access {
            Access::Kicked => "bot was kicked from the group chat",
            Access::Open => return Ok(()),
            Access::NeverStarted => "bot can't initiate conversation with a user",
            Access::Blocked => "bot was blocked by the user",
        };
        Err(Refusal::new(403, format!("Forbidden: {reason}")))
    }

    /// Takes the next id, and makes a `Message` object with `fields` over the usual ones.
    pub(super) fn compose(
        &mut self,
        from: &Value,
        fields: Value,
        now: DateTime<Utc>,
    ) -> (i32, Value) {
        self.last_id += 1;
        let usual = json!({
            "message_id": self.last_id, "from": from, "chat": self.object, "date": now.timestamp(),
        });
        (self.last_id, merged(usual, fields))
    }

    /// Stores a message, or a new version of one, from the person.
    pub(super) fn receive(&mut self, id: i32, object: Value, at: DateTime<Utc>) {
        if self.access == Access::NeverStarted {
            self.access = Access::Open;
        }
        self.last_id = self.last_id.max(id);
        self.messages.insert(id, Message { object, silent: false, at });
    }

    /// Stores a message, or a new version of one, from the bot, and tells the test.
    pub(super) fn deliver(&mut self, id: i32, object: Value, silent: bool, at: DateTime<Utc>) {
        let silent = self.messages.get(&id).map_or(silent, |earlier| earlier.silent);
        let message = Message { object, silent, at };
        self.events.push_back(message.seen(id));
        self.messages.insert(id, message);
        self.new_event.notify_waiters();
    }

    /// Stores a new version of a message, and doesn't tell the test.
    pub(super) fn amend(&mut self, id: i32, object: Value) {
        self.messages.entry(id).and_modify(|message| message.object = object);
    }

    pub(super) fn message(&self, id: i32) -> Option<&Value> {
        self.messages.get(&id).map(|message| &message.object)
    }

    /// A message as it appears inside a reply to it, where replies nest no deeper.
    pub(super) fn quote(&self, id: i32) -> Option<Value> {
        let mut quoted = self.message(id)?.clone();
        quoted.as_object_mut()?.remove("reply_to_message");
        Some(quoted)
    }

    pub(super) fn seen(&self, id: i32) -> Option<Sent> {
        self.messages.get(&id).map(|message| message.seen(id))
    }
}

impl Message {
    fn seen(&self, message_id: i32) -> Sent {
        let object = &self.object;
        let (text, entities) = text_keys(object);
        let string = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let rows = items(&object["reply_markup"]["inline_keyboard"]);
        let buttons = rows.iter().flat_map(items).map(|button| Button {
            label: string(&button["text"]),
            data: string(&button["callback_data"]),
        });
        let reply_to = object["reply_to_message"]["message_id"].as_i64();
        Sent {
            message_id,
            text: string(&object[text]),
            entities: items(&object[entities]).to_vec(),
            buttons: buttons.collect(),
            edited: object.get("edit_date").is_some(),
            silent: self.silent,
            reply_to: reply_to.and_then(|id| id.try_into().ok()),
            thread: object["message_thread_id"].as_i64(),
            file_id: files::media(object).last().map(|file| string(&file["file_id"])),
            is_picture: files::is_picture(object),
            at: self.at,
        }
    }
}

/// The names of the fields that hold a message's words and their formatting.
pub(super) fn text_keys(message: &Value) -> (&'static str, &'static str) {
    if message.get("text").is_some() {
        ("text", "entities")
    } else {
        ("caption", "caption_entities")
    }
}

/// The elements of an array; none for any other value.
pub(super) fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

/// Sets a field, or removes it if `value` is null or empty: Telegram leaves such fields out.
pub(super) fn set_field(object: &mut Value, key: &str, value: Value) {
    let Some(object) = object.as_object_mut() else { return };
    if value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty) {
        object.remove(key);
    } else {
        object.insert(key.to_owned(), value);
    }
}
