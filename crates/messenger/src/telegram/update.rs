//! Telegram's updates, read leniently: the service keeps adding to them, and one
//! unknown field must not cost a person their message.

use chrono::{DateTime, Datelike, Utc, serde::ts_seconds};
use sanitize::Clean;
use serde::{
    Deserialize, Deserializer,
    de::{Error, IgnoredAny},
};

use super::{groups::Member, rich::Plain};
use crate::{
    Event, Incoming, Media, MediaKind, Quoted, incoming::at_the_door, lost_buttons::MessageDates,
};

#[derive(Deserialize)]
pub(super) struct Update {
    pub(super) update_id: i64,
    pub(super) message: Option<Message>,
    pub(super) edited_message: Option<Message>,
    pub(super) callback_query: Option<Press>,
    pub(super) my_chat_member: Option<Membership>,
}

#[derive(Deserialize)]
pub(super) struct User {
    pub(super) id: i64,
    #[serde(default)]
    pub(super) first_name: Clean,
    pub(super) language_code: Option<Clean>,
}

#[derive(Deserialize)]
pub(super) struct Chat {
    pub(super) id: i64,
    #[serde(default, rename = "type")]
    kind: String,
    #[serde(default)]
    pub(super) title: Clean,
}

#[derive(Deserialize)]
pub(super) struct Press {
    pub(super) id: String,
    pub(super) from: User,
    pub(super) message: Message,
    #[serde(default)]
    pub(super) data: Clean,
}

#[derive(Deserialize)]
pub(super) struct Membership {
    pub(super) chat: Chat,
    pub(super) from: User,
    pub(super) new_chat_member: Member,
}

#[derive(Deserialize)]
pub(super) struct Message {
    pub(super) message_id: i32,
    pub(super) chat: Chat,
    pub(super) from: Option<User>,
    pub(super) sender_chat: Option<IgnoredAny>,
    message_thread_id: Option<i32>,
    #[serde(default)]
    is_topic_message: bool,
    pub(super) migrate_to_chat_id: Option<i64>,
    pub(super) migrate_from_chat_id: Option<i64>,
    pub(super) left_chat_member: Option<User>,
    forum_topic_created: Option<IgnoredAny>,
    forum_topic_edited: Option<IgnoredAny>,
    chat_background_set: Option<IgnoredAny>,
    write_access_allowed: Option<IgnoredAny>,
    #[serde(deserialize_with = "plausible_time")]
    pub(super) date: DateTime<Utc>,
    edit_date: Option<Date>,
    #[serde(default, alias = "caption")]
    pub(super) text: String,
    #[serde(default, alias = "caption_entities")]
    entities: Vec<Entity>,
    #[serde(default, deserialize_with = "rich_message")]
    rich_message: Option<Plain>,
    #[serde(default, deserialize_with = "checklist")]
    checklist: Option<Plain>,
    checklist_tasks_done: Option<IgnoredAny>,
    checklist_tasks_added: Option<IgnoredAny>,
    forward_origin: Option<Origin>,
    media_group_id: Option<Clean>,
    reply_to_message: Option<Box<Message>>,
    #[serde(default)]
    photo: Vec<File>,
    document: Option<File>,
    video: Option<File>,
    audio: Option<File>,
    voice: Option<File>,
    video_note: Option<File>,
    sticker: Option<File>,
    pinned_message: Option<IgnoredAny>,
    message_auto_delete_timer_changed: Option<IgnoredAny>,
}

#[derive(Clone, Copy, Deserialize)]
struct Date(#[serde(deserialize_with = "plausible_time")] DateTime<Utc>);

#[derive(Deserialize)]
struct Entity {
    url: Option<String>,
}

#[derive(Deserialize)]
struct Origin {
    #[serde(deserialize_with = "plausible_time")]
    date: DateTime<Utc>,
    #[serde(alias = "sender_user", alias = "sender_chat")]
    chat: Option<Author>,
    /// Of someone who hides their account.
    sender_user_name: Option<Clean>,
}

#[derive(Deserialize)]
struct Author {
    title: Option<Clean>,
    first_name: Option<Clean>,
}

impl Origin {
    fn author(&self) -> Option<Clean> {
        let named = self.chat.as_ref().and_then(|one| one.title.clone().or(one.first_name.clone()));
        named.or(self.sender_user_name.clone())
    }
}

#[derive(Deserialize)]
struct File {
    file_id: String,
    file_name: Option<Clean>,
    file_size: Option<u64>,
}

/// Chrono reads years that Postgres refuses.
fn plausible_time<'de, D: Deserializer<'de>>(json: D) -> Result<DateTime<Utc>, D::Error> {
    Some(ts_seconds::deserialize(json)?)
        .filter(|time| (1..=9999).contains(&time.year()))
        .ok_or_else(|| D::Error::custom("an impossible date"))
}

fn rich_message<'de, D: Deserializer<'de>>(json: D) -> Result<Option<Plain>, D::Error> {
    Ok(Option::deserialize(json)?.as_ref().map(Plain::of_rich_message))
}

fn checklist<'de, D: Deserializer<'de>>(json: D) -> Result<Option<Plain>, D::Error> {
    Ok(Option::deserialize(json)?.as_ref().map(Plain::of_checklist))
}

impl Update {
    /// The message that was sent, edited or pressed on.
    pub(super) fn about(&self) -> Option<&Message> {
        let pressed = self.callback_query.as_ref().map(|press| &press.message);
        self.message.as_ref().or(self.edited_message.as_ref()).or(pressed)
    }

    pub(super) fn chat(&self) -> Option<&Chat> {
        self.about()
            .map(|message| &message.chat)
            .or(self.my_chat_member.as_ref().map(|change| &change.chat))
    }

    pub(super) fn group(&self) -> Option<&Chat> {
        self.chat().filter(|chat| matches!(chat.kind.as_str(), "group" | "supergroup"))
    }

    pub(super) fn sender(&self) -> Option<&User> {
        match (&self.callback_query, &self.my_chat_member) {
            (Some(press), _) => Some(&press.from),
            (_, Some(change)) => Some(&change.from),
            _ => self.about()?.from.as_ref(),
        }
    }

    pub(super) fn event(&self) -> Option<Event> {
        match self {
            Self { message: Some(message), .. } => message.incoming().map(Event::Message),
            Self { edited_message: Some(message), .. } => message.incoming().map(Event::Edit),
            Self { callback_query: Some(press), .. } => Some(Event::Press {
                message_id: press.message.message_id,
                data: press.data.clone(),
                dates: Some(MessageDates {
                    sent_at: press.message.date,
                    edited_at: press.message.edit_date.map(|edited| edited.0),
                }),
            }),
            _ => None,
        }
    }
}

impl Message {
    /// Ordinary reply threads have ids too, which Telegram won't take back.
    pub(super) fn topic(&self) -> Option<i32> {
        self.message_thread_id.filter(|_| self.is_topic_message)
    }

    /// Every message in a topic looks like a reply to the topic's creation.
    pub(super) fn replied_to(&self) -> Option<&Self> {
        self.reply_to_message.as_deref().filter(|quoted| quoted.forum_topic_created.is_none())
    }

    /// `None` for what Telegram itself says in the chat.
    pub(super) fn incoming(&self) -> Option<Incoming> {
        // A group has dozens of kinds of service message, and none has text or a file.
        let is_service =
            self.chat.id < 0 && self.media().is_some_and(|media| media.kind == MediaKind::Other);
        let in_any_chat = [
            self.pinned_message,
            self.message_auto_delete_timer_changed,
            self.forum_topic_created,
            self.forum_topic_edited,
            self.chat_background_set,
            self.write_access_allowed,
            self.checklist_tasks_done,
            self.checklist_tasks_added,
        ];
        if is_service || in_any_chat.iter().any(Option::is_some) {
            return None;
        }
        let quote = |original: &Message| Quoted {
            id: original.message_id,
            text: at_the_door(&original.text_with_links()).text,
            media: original.media(),
        };
        Some(Incoming {
            id: Some(self.message_id),
            media: self.media(),
            forwarded_from: self.forward_origin.as_ref().map(|origin| origin.date),
            forwarded_author: self.forward_origin.as_ref().and_then(Origin::author),
            quoted: self.replied_to().map(quote),
            album: self.media_group_id.clone(),
            length: self.text.encode_utf16().count(),
            ..Incoming::typed(&self.text_with_links(), self.date)
        })
    }

    /// Entities are dropped, so links hidden behind words are brought into the text, where they are sanitized too.
    fn text_with_links(&self) -> String {
        if let Some(plain) =
            self.rich_message.as_ref().or(self.checklist.as_ref()).filter(|_| self.text.is_empty())
        {
            return plain.links.iter().fold(plain.text(), |text, link| text + "\n" + link);
        }
        let links = self.entities.iter().filter_map(|entity| entity.url.as_deref());
        links.fold(self.text.clone(), |text, link| text + "\n" + link)
    }

    fn media(&self) -> Option<Media> {
        let files = [
            (MediaKind::Photo, self.photo.last()),
            (MediaKind::Video, self.video.as_ref()),
            (MediaKind::Audio, self.audio.as_ref()),
            (MediaKind::Voice, self.voice.as_ref()),
            (MediaKind::VideoNote, self.video_note.as_ref()),
            (MediaKind::Sticker, self.sticker.as_ref()),
            (MediaKind::Document, self.document.as_ref()),
        ];
        let file = files.into_iter().find_map(|(kind, file)| {
            let File { file_id, file_name, file_size } = file?;
            Some(Media {
                kind,
                // Postgres refuses a NUL.
                file_id: file_id.replace('\0', ""),
                file_name: file_name.clone(),
                bytes: *file_size,
            })
        });
        let other = || Media {
            kind: MediaKind::Other,
            file_id: String::new(),
            file_name: None,
            bytes: None,
        };
        file.or_else(|| self.text_with_links().is_empty().then(other))
    }
}
