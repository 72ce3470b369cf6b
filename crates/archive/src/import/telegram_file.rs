//! Telegram Desktop's `result.json`, of one chat or of a whole account, read a message at a time.

use std::{fmt, io::Read};

use chrono::{DateTime, Datelike, NaiveDateTime, Utc};
use serde::{
    Deserialize, Deserializer,
    de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor},
};

#[derive(Clone, Default)]
pub(super) struct Chat {
    pub(super) id: i64,
    pub(super) kind: String,
}

#[derive(Deserialize)]
pub(super) struct Message {
    pub(super) id: i64,
    #[serde(rename = "type")]
    pub(super) kind: String,
    /// On the clock of the computer that exported it.
    date: Option<NaiveDateTime>,
    date_unixtime: Option<Loose>,
    pub(super) from: Option<String>,
    pub(super) from_id: Option<Loose>,
    /// Present for any forward, and null if its author has no name.
    #[serde(default, deserialize_with = "present")]
    pub(super) forwarded_from: Option<Option<String>>,
    #[serde(default)]
    text: Text,
}

fn present<'de, D: Deserializer<'de>>(json: D) -> Result<Option<Option<String>>, D::Error> {
    Option::deserialize(json).map(Some)
}

#[derive(Deserialize)]
struct Account {
    user_id: Option<i64>,
}

/// Older exports have numbers where newer ones have strings.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number or a string")]
pub(super) enum Loose {
    Number(i64),
    Text(String),
}

#[derive(Default, Deserialize)]
#[serde(untagged, expecting = "expected a message's text")]
enum Text {
    #[default]
    None,
    Plain(String),
    Pieces(Vec<Text>),
    Styled {
        text: String,
        href: Option<String>,
    },
}

impl Loose {
    /// The 7 of "user7" too.
    pub(super) fn number(&self) -> Option<i64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => text.trim_start_matches("user").parse().ok(),
        }
    }
}

impl Text {
    fn joined(&self) -> String {
        match self {
            Self::None => String::new(),
            Self::Plain(text) | Self::Styled { text, href: None } => text.clone(),
            Self::Styled { text, href: Some(link) } => format!("{text} ({link})"),
            Self::Pieces(pieces) => pieces.iter().map(Self::joined).collect(),
        }
    }
}

impl Message {
    pub(super) fn text(&self) -> String {
        self.text.joined()
    }

    pub(super) fn has_words(&self) -> bool {
        self.kind != "service" && !self.text().trim().is_empty()
    }

    /// `None` if it has no date that could be true.
    pub(super) fn sent_at(&self, zone: when::Zone) -> Option<DateTime<Utc>> {
        let at = match self.date_unixtime.as_ref().and_then(Loose::number) {
            Some(seconds) => DateTime::from_timestamp_secs(seconds)?,
            None => zone.instant(self.date?),
        };
        (1970..2200).contains(&at.year()).then_some(at)
    }
}

/// What a reading has found so far.
pub(super) struct Reading<'a> {
    /// A chat's other fields may come after its messages, so a message names its chat by its place here.
    pub(super) chats: Vec<Chat>,
    pub(super) format: Option<String>,
    /// Whose account it is, if the file is of a whole one.
    pub(super) account: Option<i64>,
    /// False stops the reading.
    take: &'a mut dyn FnMut(usize, Message) -> bool,
}

impl<'a> Reading<'a> {
    pub(super) fn of(
        file: impl Read,
        take: &'a mut dyn FnMut(usize, Message) -> bool,
    ) -> serde_json::Result<Self> {
        let (mut reading, mut json) = (
            Self { chats: Vec::new(), format: None, account: None, take },
            serde_json::Deserializer::from_reader(file),
        );
        Node(&mut reading, Level::Object).deserialize(&mut json)?;
        json.end().map(|()| reading)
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
                "format" => self.0.format = fields.next_value()?,
                "id" => chat.id = fields.next_value::<Loose>()?.number().unwrap_or_default(),
                "personal_information" => self.0.account = fields.next_value::<Account>()?.user_id,
                "type" => chat.kind = fields.next_value()?,
                "chats" | "left_chats" => fields.next_value_seed(Node(self.0, Level::Object))?,
                "list" => fields.next_value_seed(Node(self.0, Level::Chats))?,
                "messages" => {
                    fields.next_value_seed(Node(self.0, Level::Messages))?;
                    has_messages = true;
                }
                _ => drop(fields.next_value::<IgnoredAny>()?),
            }
        }
        self.0.chats.extend(has_messages.then_some(chat));
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<(), A::Error> {
        if matches!(self.1, Level::Chats) {
            while elements.next_element_seed(Node(self.0, Level::Object))?.is_some() {}
            return Ok(());
        }
        while let Some(message) = elements.next_element::<Message>()? {
            if message.sent_at(when::Zone::UTC).is_none() && message.has_words() {
                return Err(de::Error::custom("a message has no date, or an impossible one"));
            }
            if !(self.0.take)(self.0.chats.len(), message) {
                return Err(de::Error::custom("the import was stopped"));
            }
        }
        Ok(())
    }
}
