//! A person at their phone: what they do in the chat with the bot, and what they see there.

use std::{sync::Arc, time::Duration};

use chrono::{DateTime, Utc};
use serde_json::{Value, json};

use super::{
    chat::{Access, Chat, Sent, set_field, text_keys},
    files::media_field,
    state::{Shared, State, bot, merged},
    text::Formatted,
};

const PATIENCE: Duration = Duration::from_secs(60);
/// The size that media claim when a test gives them no content.
const NOMINAL_BYTES: u64 = 90_000;

/// A handle on one person in one chat. Whatever sends a message returns its id.
#[derive(Clone)]
pub struct User {
    shared: Shared,
    id: i64,
    chat_id: i64,
    object: Arc<Value>,
}

impl User {
    pub(super) fn new(shared: Shared, id: i64, first_name: &str, language_code: &str) -> Self {
        let chat = json!({"id": id, "type": "private", "first_name": first_name});
        shared.lock().chats.entry(id).or_insert_with(|| Chat::new(chat));
        let mut object = json!({"id": id, "is_bot": false, "first_name": first_name});
        set_field(&mut object, "language_code", language_code.into());
        Self { shared, id, chat_id: id, object: Arc::new(object) }
    }

    pub(super) fn in_chat(&self, chat_id: i64) -> Self {
        Self { chat_id, ..self.clone() }
    }

    pub(super) fn object(&self) -> &Value {
        &self.object
    }

    /// The id of the person, and so of their private chat.
    pub fn id(&self) -> i64 {
        self.id
    }

    pub fn say(&self, text: &str) -> i32 {
        self.send(with_text(json!({}), text))
    }

    pub fn reply(&self, to: i32, text: &str) -> i32 {
        let quoted =
            self.chat(&mut self.shared.lock()).quote(to).unwrap_or_else(|| self.missing(to));
        self.send(with_text(json!({"reply_to_message": quoted}), text))
    }

    /// Forwards what someone else wrote at `original_date`.
    pub fn forward(&self, text: &str, original_date: DateTime<Utc>) -> i32 {
        let author = json!({"id": 900_000_001, "is_bot": false, "first_name": "Someone"});
        let origin =
            json!({"type": "user", "date": original_date.timestamp(), "sender_user": author});
        self.send(with_text(json!({"forward_origin": origin}), text))
    }

    /// Sends a photo whose largest size has the file id `photo-<message id>`.
    pub fn photo(&self, caption: Option<&str>) -> i32 {
        self.post(|_, id| media("photo", id, caption))
    }

    /// Sends a document with the file id `document-<message id>`.
    pub fn document(&self, name: &str, caption: Option<&str>) -> i32 {
        self.post(|_, id| {
            let mut fields = media("document", id, caption);
            fields["document"]["file_name"] = name.into();
            fields
        })
    }

    /// Sends one photo for each caption, all in one media group.
    pub fn album(&self, captions: &[Option<&str>]) -> Vec<i32> {
        let mut first = None;
        let mut photo = |id, caption| {
            let group = format!("{}{:06}", self.id, first.get_or_insert(id));
            merged(media("photo", id, caption), json!({"media_group_id": group}))
        };
        captions.iter().map(|&caption| self.post(|_, id| photo(id, caption))).collect()
    }

    pub fn sticker(&self) -> i32 {
        self.post(|_, id| media("sticker", id, None))
    }

    /// Sends a voice note with the file id `voice-<user id>-<message id>`.
    pub fn voice(&self, bytes: &[u8]) -> i32 {
        self.post(|state, id| {
            let (file_id, size) = (format!("voice-{}-{id}", self.id), bytes.len() as u64);
            state.files.add(&file_id, bytes.to_vec().into(), size);
            json!({"voice": media_field("voice", &file_id, size)})
        })
    }

    /// Sends any message: `fields` are laid over `message_id`, `from`, `chat` and `date`.
    pub fn send(&self, fields: Value) -> i32 {
        self.post(|_, _| fields)
    }

    /// Changes the text or the caption of one of the person's own messages.
    pub fn edit(&self, message_id: i32, text: &str) {
        let mut state = self.shared.lock();
        let now = state.now();
        let mut message = self.existing(&mut state, message_id);
        assert_eq!(message["from"]["id"], self.id, "message {message_id} is someone else's");
        let (text_key, entities_key) = text_keys(&message);
        Formatted::typed(text).write(&mut message, text_key, entities_key);
        message["edit_date"] = now.timestamp().into();
        state.absorb(&message);
        state.transcript.sent(&message);
        state.updates.push("edited_message", message, now);
    }

    /// Presses the button with this label, and panics if the message has none.
    #[track_caller]
    pub fn press(&self, message_id: i32, label: &str) {
        let Sent { text, buttons, .. } =
            self.message(message_id).unwrap_or_else(|| self.missing(message_id));
        let Some(button) = buttons.iter().find(|button| button.label == label) else {
            let labels: Vec<_> = buttons.iter().map(|button| &button.label).collect();
            panic!("no button {label:?} under {text:?}; its buttons are {labels:?}");
        };
        assert!(!button.data.is_empty(), "the button {label:?} sends the bot nothing");
        self.shared.lock().transcript.pressed(self.chat_id, label);
        self.press_data(message_id, &button.data);
    }

    /// Sends a press with any data, as a stale or modified client can.
    pub fn press_data(&self, message_id: i32, data: &str) {
        let mut state = self.shared.lock();
        let now = state.now();
        let press = json!({
            "id": state.updates.new_press_id(),
            "from": *self.object,
            "message": self.existing(&mut state, message_id),
            "chat_instance": self.id.to_string(),
            "data": data,
        });
        state.updates.push("callback_query", press, now);
    }

    pub fn block(&self) {
        self.set_access(Access::Blocked);
    }

    pub fn unblock(&self) {
        self.set_access(Access::Open);
    }

    /// What the bot sent or edited here since the last take, in order.
    pub fn take_events(&self) -> Vec<Sent> {
        let mut state = self.shared.lock();
        let events: Vec<_> = self.chat(&mut state).events.drain(..).collect();
        events.iter().for_each(|sent| state.transcript.read(self.chat_id, sent));
        events
    }

    /// Takes the oldest event, waiting for one if need be. Panics after a minute.
    pub async fn next_event(&self) -> Sent {
        let new_event = self.chat(&mut self.shared.lock()).new_event.clone();
        let next = async {
            loop {
                let notified = new_event.notified();
                if let Some(sent) = self.chat(&mut self.shared.lock()).events.pop_front() {
                    return sent;
                }
                notified.await;
            }
        };
        let sent = tokio::time::timeout(PATIENCE, next).await;
        let sent = sent.unwrap_or_else(|_| {
            panic!("the bot wrote nothing in chat {} for {PATIENCE:?}", self.id)
        });
        self.shared.lock().transcript.read(self.chat_id, &sent);
        sent
    }

    /// A message of either side, as it stands now.
    pub fn message(&self, id: i32) -> Option<Sent> {
        self.chat(&mut self.shared.lock()).seen(id)
    }

    /// Sends a message whose fields may depend on its id.
    fn post(&self, fields: impl FnOnce(&mut State, i32) -> Value) -> i32 {
        let mut state = self.shared.lock();
        let now = state.now();
        let (id, blank) = self.chat(&mut state).compose(&self.object, json!({}), now);
        let message = merged(blank, fields(&mut state, id));
        state.absorb(&message);
        state.transcript.sent(&message);
        state.updates.push("message", message, now);
        id
    }

    fn set_access(&self, access: Access) {
        let membership = |access| match access {
            Access::Blocked | Access::Kicked => {
                json!({"user": bot(), "status": "kicked", "until_date": 0})
            }
            Access::Open | Access::NeverStarted => json!({"user": bot(), "status": "member"}),
        };
        let mut state = self.shared.lock();
        let now = state.now();
        let chat = self.chat(&mut state);
        let before = std::mem::replace(&mut chat.access, access);
        let (old, new) = (membership(before), membership(access));
        if old != new {
            let change = json!({
                "chat": chat.object(), "from": *self.object, "date": now.timestamp(),
                "old_chat_member": old, "new_chat_member": new,
            });
            state.updates.push("my_chat_member", change, now);
        }
    }

    fn chat<'a>(&self, state: &'a mut State) -> &'a mut Chat {
        state.chats.get_mut(&self.chat_id).expect("a user's chat is made with the user")
    }

    fn existing(&self, state: &mut State, id: i32) -> Value {
        self.chat(state).message(id).cloned().unwrap_or_else(|| self.missing(id))
    }

    fn missing(&self, id: i32) -> ! {
        panic!("chat {} has no message {id}", self.id)
    }
}

fn with_text(mut fields: Value, text: &str) -> Value {
    Formatted::typed(text).write(&mut fields, "text", "entities");
    fields
}

fn media(kind: &str, message_id: i32, caption: Option<&str>) -> Value {
    let mut fields =
        json!({kind: media_field(kind, &format!("{kind}-{message_id}"), NOMINAL_BYTES)});
    Formatted::typed(caption.unwrap_or_default()).write(&mut fields, "caption", "caption_entities");
    fields
}
