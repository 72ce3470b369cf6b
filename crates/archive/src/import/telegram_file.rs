//! Telegram Desktop's `result.json`, of one chat or of a whole account, read a message at a time.

use std::{fmt, io::Read};

use serde::{
    Deserializer,
    de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor},
};
use serde_json::{Value, value::RawValue};

use super::telegram_message::{Fault, Message, number};

/// So many unreadable messages are named, and the rest only counted.
const MAX_NAMED: usize = 100;
/// Telegram itself and its bot for verification, whose messages are login codes.
const SENDERS_OF_CODES: [i64; 2] = [777_000, 489_000];

#[derive(Default)]
pub(super) struct Chat {
    pub(super) id: i64,
    pub(super) kind: String,
}

impl Chat {
    /// A channel is nobody's conversation.
    pub(super) fn is_wanted(&self) -> bool {
        !self.kind.ends_with("_channel")
            && self.kind != "verification_codes"
            && !SENDERS_OF_CODES.contains(&self.id)
    }

    /// Whether this sender is the one who exported a chat of two, which is named by the other one's id.
    pub(super) fn is_near_side(&self, sender: i64) -> bool {
        ["personal_chat", "bot_chat"].contains(&self.kind.as_str())
            && self.id != 0
            && sender != self.id
    }
}

/// The messages that can't be read.
#[derive(Debug, Default)]
pub struct Unreadable {
    pub count: usize,
    /// Where each of the first hundred is, and what is wrong with it. None quotes the file.
    pub named: Vec<String>,
}

/// What a reading has found so far.
pub(super) struct Reading<'a> {
    /// A chat's other fields may come after its messages, so a message names its chat by its place here.
    pub(super) chats: Vec<Chat>,
    pub(super) format: Option<String>,
    /// Whose account it is, if the file is of a whole one.
    pub(super) account: Option<i64>,
    pub(super) unreadable: Unreadable,
    /// Those of the chat that is being read, each with its place in it, from 1.
    faults: Vec<(usize, Fault)>,
    /// Gets each message that has words. False stops the reading.
    take: &'a mut dyn FnMut(usize, Message) -> bool,
}

impl<'a> Reading<'a> {
    pub(super) fn of(
        file: impl Read,
        take: &'a mut dyn FnMut(usize, Message) -> bool,
    ) -> serde_json::Result<Self> {
        let mut reading = Self {
            chats: Vec::new(),
            format: None,
            account: None,
            unreadable: Unreadable::default(),
            faults: Vec::new(),
            take,
        };
        let mut json = serde_json::Deserializer::from_reader(file);
        Node(&mut reading, Level::Object).deserialize(&mut json)?;
        json.end().map(|()| reading)
    }

    fn end_chat(&mut self, chat: Chat) {
        for (place, Fault { id, cause }) in self.faults.drain(..).filter(|_| chat.is_wanted()) {
            self.unreadable.count += 1;
            if self.unreadable.named.len() < MAX_NAMED {
                let message = id.map_or(format!("entry {place}"), |id| format!("message {id}"));
                self.unreadable.named.push(format!("{message} of chat {}: {cause}", chat.id));
            }
        }
        self.chats.push(chat);
    }
}

#[derive(Clone, Copy)]
enum Level {
    /// The account, its list of chats, or a chat.
    Object,
    Chats,
    Messages,
}

struct Node<'r, 'a>(&'r mut Reading<'a>, Level);

impl<'de> DeserializeSeed<'de> for Node<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        match self.1 {
            Level::Object => json.deserialize_map(self),
            Level::Chats | Level::Messages => json.deserialize_seq(self),
        }
    }
}

impl<'de> Visitor<'de> for Node<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if matches!(self.1, Level::Object) { "an object" } else { "a list" })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let (mut chat, mut has_messages) = (Chat::default(), false);
        while let Some(name) = fields.next_key::<String>()? {
            match name.as_str() {
                "format" => self.0.format = fields.next_value::<Value>()?.as_str().map(Into::into),
                "id" => chat.id = number(&fields.next_value()?).unwrap_or_default(),
                "personal_information" => {
                    self.0.account = number(&fields.next_value::<Value>()?["user_id"])
                }
                "type" => {
                    chat.kind = fields.next_value::<Value>()?.as_str().unwrap_or_default().into()
                }
                "chats" | "left_chats" => fields.next_value_seed(Node(self.0, Level::Object))?,
                "list" => fields.next_value_seed(Node(self.0, Level::Chats))?,
                "messages" => {
                    fields.next_value_seed(Node(self.0, Level::Messages))?;
                    has_messages = true;
                }
                _ => drop(fields.next_value::<IgnoredAny>()?),
            }
        }
        if has_messages {
            self.0.end_chat(chat);
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<(), A::Error> {
        if matches!(self.1, Level::Chats) {
            while elements.next_element_seed(Node(self.0, Level::Object))?.is_some() {}
            return Ok(());
        }
        let mut place = 0;
        while let Some(json) = elements.next_element::<Box<RawValue>>()? {
            place += 1;
            match Message::read(&json) {
                Ok(None) => {}
                Ok(Some(message)) => {
                    if !(self.0.take)(self.0.chats.len(), message) {
                        return Err(de::Error::custom("the import was stopped"));
                    }
                }
                Err(fault) => self.0.faults.push((place, fault)),
            }
        }
        Ok(())
    }
}
