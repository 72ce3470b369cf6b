//! What a person did, sanitized and free of any transport's wire format.

use std::fmt;

use chrono::{DateTime, Utc};
use people::invitations;
use sanitize::{Clean, MASK, Sanitized, sanitize};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};

use crate::lost_buttons::MessageDates;

/// So many are masked after `/calendars`, beside those that the sanitizer knows.
const MAX_LINKS: usize = 30;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Message(Incoming),
    Edit(Incoming),
    Press {
        message_id: i32,
        data: Clean,
        /// The terminal has none: its buttons don't outlive the process.
        #[serde(default)]
        dates: Option<MessageDates>,
    },
    /// Said in a group, and not to the bot.
    Overheard {
        message: Incoming,
        is_edit: bool,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Incoming {
    /// Lines typed in the terminal have none.
    pub id: Option<i32>,
    pub sent_at: DateTime<Utc>,
    /// The text or the caption, which may be empty.
    pub text: Clean,
    pub masked: bool,
    pub media: Option<Media>,
    /// When the original was sent, if this is a forward.
    pub forwarded_from: Option<DateTime<Utc>>,
    /// Who wrote the original: a person, a channel or a group.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forwarded_author: Option<Clean>,
    pub quoted: Option<Quoted>,
    /// The first one in the text, where it is masked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub calendar_link: Option<CalendarLink>,
    pub(crate) album: Option<Clean>,
    /// Of the text as Telegram had it, in UTF-16 units; 0 from the terminal, which splits nothing.
    pub(crate) length: usize,
}

/// A secret, which waits in the inbox only until its message has had its turn.
#[derive(Clone, Serialize, Deserialize)]
pub struct CalendarLink(String);

impl CalendarLink {
    fn find(text: &str) -> Option<&str> {
        sanitize::calendar_link(text)
            .map(|place| &text[place])
            .or_else(|| Self::unmarked(text).next())
    }

    /// After `/calendars`, any link is one, whatever it looks like.
    fn unmarked(text: &str) -> impl Iterator<Item = &str> {
        let mut words = text.split_whitespace();
        let is_asked =
            words.next().is_some_and(|first| first.to_lowercase().starts_with("/calendars"));
        words.take_while(move |_| is_asked).filter(|word| word.contains("://")).take(MAX_LINKS)
    }

    pub fn secret(self) -> SecretString {
        self.0.into()
    }
}

impl fmt::Debug for CalendarLink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(MASK)
    }
}

/// The message that another replies to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Quoted {
    pub id: i32,
    pub text: Clean,
    pub media: Option<Media>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Media {
    pub kind: MediaKind,
    /// Empty for what isn't a file.
    pub file_id: String,
    pub file_name: Option<Clean>,
    pub bytes: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MediaKind {
    Photo,
    Document,
    Video,
    Audio,
    Voice,
    VideoNote,
    Sticker,
    /// A location, a contact, a poll, or something newer than this code.
    Other,
}

impl MediaKind {
    pub fn is_speech(self) -> bool {
        matches!(self, Self::Audio | Self::Voice | Self::VideoNote)
    }

    /// Stands for the file in the chat's log.
    pub fn label(self) -> &'static str {
        match self {
            Self::Photo => "[photo]",
            Self::Document => "[file]",
            Self::Video => "[video]",
            Self::Audio | Self::Voice | Self::VideoNote => "[voice]",
            Self::Sticker => "[sticker]",
            Self::Other => "[attachment]",
        }
    }
}

impl Incoming {
    /// What was read from the file in the message `id`, as a forward: those are someone else's words too.
    pub fn read_from(
        file: &Media,
        id: Option<i32>,
        text: Clean,
        written_at: DateTime<Utc>,
    ) -> Self {
        let (media, forwarded_from) = (Some(file.clone()), Some(written_at));
        Self { id, text, media, forwarded_from, ..Self::typed("", written_at) }
    }

    pub(crate) fn typed(text: &str, sent_at: DateTime<Utc>) -> Self {
        let calendar_link =
            CalendarLink::find(text).map(|link| CalendarLink(link.replace('\0', "")));
        let Sanitized { text, masked } = at_the_door(text);
        let masked = masked > 0;
        Self {
            id: None,
            sent_at,
            text,
            masked,
            media: None,
            forwarded_from: None,
            forwarded_author: None,
            quoted: None,
            calendar_link,
            album: None,
            length: 0,
        }
    }
}

/// Masks secrets, and quietly our own invitation codes and a calendar's link too.
pub fn at_the_door(text: &str) -> Sanitized {
    // The sanitizer drops NULs, which would join the halves of a code.
    let text = text.replace('\0', "");
    let links = CalendarLink::find(&text).into_iter().chain(CalendarLink::unmarked(&text));
    let text = links.fold(text.clone(), |text, link| text.replace(link, MASK));
    let mut rest = text.trim();
    let mut kept = String::new();
    while let Some((before, after)) =
        invitations::find_code(rest).and_then(|code| rest.split_once(code))
    {
        kept.extend([before, MASK]);
        rest = after;
    }
    sanitize(&(kept + rest))
}
