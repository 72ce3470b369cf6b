//! Telegram's updates, read leniently: the service is newer than teloxide's types, and one
//! unknown field must not cost a person their message.

use chrono::{DateTime, Utc, serde::ts_seconds};
use sanitize::Clean;
use serde::{Deserialize, de::IgnoredAny};

use crate::{Incoming, Media, MediaKind, Quoted, incoming::at_the_door};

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
pub(super) struct Member {
    pub(super) status: String,
}

#[derive(Deserialize)]
pub(super) struct Message {
    pub(super) message_id: i32,
    pub(super) chat: Chat,
    pub(super) from: Option<User>,
    #[serde(with = "ts_seconds")]
    date: DateTime<Utc>,
    #[serde(default, alias = "caption")]
    pub(super) text: String,
    #[serde(default, alias = "caption_entities")]
    entities: Vec<Entity>,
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

#[derive(Deserialize)]
struct Entity {
    url: Option<String>,
}

#[derive(Deserialize)]
struct Origin {
    #[serde(with = "ts_seconds")]
    date: DateTime<Utc>,
}

#[derive(Deserialize)]
struct File {
    file_id: String,
    file_name: Option<Clean>,
    file_size: Option<u64>,
}

impl Message {
    /// `None` for what Telegram itself says in the chat.
    pub(super) fn incoming(&self) -> Option<Incoming> {
        if self.pinned_message.is_some() || self.message_auto_delete_timer_changed.is_some() {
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
            quoted: self.reply_to_message.as_deref().map(quote),
            album: self.media_group_id.clone(),
            length: self.text.encode_utf16().count(),
            ..Incoming::typed(&self.text_with_links(), self.date)
        })
    }

    /// Entities are dropped, so links hidden behind words are brought into the text, where they are sanitized too.
    fn text_with_links(&self) -> String {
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
                file_id: file_id.clone(),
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
        file.or_else(|| self.text.is_empty().then(other))
    }
}
