//! The messages of one turn, as one request.

use chrono::{DateTime, Utc};
use db::Result;
use memory::messages::{self, MessageId, NewMessage, Role};
use messenger::{CalendarLink, Incoming, Media, Quoted};
use sanitize::Clean;
use serde::{Deserialize, Serialize};

use actions::{Origin, Session};
use texts::Texts;

use crate::reply::Reply;

/// Of a text too long for the planner's prompt, so many characters of each end are kept.
const KEPT_OF_EACH_END: usize = 11_900;
const MAX_WHOLE_CHARS: usize = 2 * KEPT_OF_EACH_END + 150;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Input {
    pub(crate) id: Option<i32>,
    pub(crate) sent_at: DateTime<Utc>,
    /// The person's own words, which alone may be taken as a request.
    pub(crate) text: Clean,
    pub(crate) media: Option<Media>,
    pub(crate) quoted: Option<Quoted>,
    pub(crate) forwards: Vec<Incoming>,
    pub(crate) masked: bool,
    /// What was made of speech, to be shown back.
    pub(crate) heard: Option<Clean>,
    /// It is never part of a checkpoint.
    #[serde(skip)]
    pub(crate) calendar_link: Option<CalendarLink>,
    /// How many characters [`Self::abridged`] took out.
    left_out: usize,
}

/// The first row that a turn wrote to the chat's log, and the one with the person's own words.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Logged {
    pub(crate) first: Option<MessageId>,
    pub(crate) own: Option<MessageId>,
}

impl Input {
    pub(crate) fn new(mut messages: Vec<Incoming>) -> Option<Self> {
        let links = messages.iter_mut().map(|message| message.calendar_link.take());
        let calendar_link = links.reduce(Option::or)?;
        let first = messages.first()?;
        let (id, sent_at) = (first.id, first.sent_at);
        let masked = messages.iter().any(|message| message.masked);
        let is_speech = |message: &&Incoming| {
            message.media.as_ref().is_some_and(|media| media.kind.is_speech())
        };
        let heard =
            Some(joined(messages.iter().filter(is_speech))).filter(|heard| !heard.is_empty());
        let (forwards, own): (Vec<_>, Vec<_>) =
            messages.into_iter().partition(|one| one.forwarded_from.is_some());
        Some(Self {
            id,
            sent_at,
            text: joined(own.iter()),
            media: own.iter().find_map(|message| message.media.clone()),
            quoted: own.iter().find_map(|message| message.quoted.clone()),
            forwards,
            masked,
            heard,
            calendar_link,
            left_out: 0,
        })
    }

    /// Words of the person's own that waited for a button.
    pub(crate) fn of_words(text: Clean, sent_at: DateTime<Utc>) -> Self {
        let (id, media, quoted, forwards, heard, calendar_link) = Default::default();
        Self {
            id,
            sent_at,
            text,
            media,
            quoted,
            forwards,
            masked: false,
            heard,
            calendar_link,
            left_out: 0,
        }
    }

    /// Without the middle of a very long paste: the request is as often at its end as at its start.
    pub(crate) fn abridged(mut self) -> Self {
        if let Some((text, left_out)) = both_ends(&self.text) {
            (self.text, self.left_out) = (text, left_out);
        }
        if let Some((mut text, left_out)) = both_ends(&self.forwarded_text()) {
            // The first forward takes the words of them all.
            self.forwards.iter_mut().for_each(|forward| forward.text = std::mem::take(&mut text));
            self.left_out += left_out;
        }
        self
    }

    pub(crate) fn forwarded_text(&self) -> Clean {
        joined(self.forwards.iter())
    }

    /// The messages that it replies to or forwards, each with its id.
    pub(crate) fn attached(&self) -> Vec<(Option<i32>, Clean)> {
        let quoted = self.quoted.iter().map(|quoted| (Some(quoted.id), quoted.text.clone()));
        quoted
            .chain(self.forwards.iter().map(|forward| (forward.id, forward.text.clone())))
            .collect()
    }

    /// Makes this the request that the session serves.
    pub(crate) fn become_source(&self, session: &mut Session) {
        let attached =
            Vec::from_iter(self.attached().into_iter().map(|(_, text)| text.into_string()));
        let source = session.source_mut();
        (source.sent_at, source.message) = (self.sent_at, self.id);
        (source.words, source.attached) = (self.text.clone(), Clean::new(attached.join("\n")));
    }

    /// What a reminder comes back with: the message that was replied to or forwarded, or else the request's own file.
    pub(crate) fn origin(&self) -> Origin {
        let own_file = self.media.clone().filter(|media| !media.kind.is_speech());
        let (message, file, quote) = match (&self.quoted, self.forwards.first()) {
            (Some(quoted), _) => {
                (Some(quoted.id), own_file.or(quoted.media.clone()), quoted.text.clone())
            }
            (None, Some(first)) => {
                let file = self.forwards.iter().find_map(|forward| forward.media.clone());
                (first.id, file, self.forwarded_text())
            }
            (None, None) => (self.id.filter(|_| own_file.is_some()), own_file, Clean::default()),
        };
        // Telegram still shows what we masked, so the reminder points there.
        Origin::new(if self.text.has_mask() { self.id } else { message }, file, &quote)
    }

    pub(crate) async fn log(&self, session: &mut Session) -> Result<Logged> {
        let mut logged = Logged::default();
        if intent::is_request_to_forget(&self.text) {
            return Ok(logged);
        }
        if !self.text.is_empty() || self.media.is_some() {
            logged.own =
                self.log_one(session, &self.text, self.media.as_ref(), self.id, false).await?;
            logged.first = logged.own;
        }
        self.log_forwards(session, logged).await
    }

    pub(crate) async fn log_forwards(
        &self,
        session: &mut Session,
        mut logged: Logged,
    ) -> Result<Logged> {
        for forward in &self.forwards {
            let row = self
                .log_one(session, &forward.text, forward.media.as_ref(), forward.id, true)
                .await?;
            logged.first = logged.first.or(row);
        }
        Ok(logged)
    }

    async fn log_one(
        &self,
        session: &mut Session,
        text: &Clean,
        media: Option<&Media>,
        tg_message_id: Option<i32>,
        forwarded: bool,
    ) -> Result<Option<MessageId>> {
        let chat = session.chat();
        let text = &labelled(text, media);
        let speaker = session
            .audience()
            .speaker()
            .filter(|_| session.audience().is_group())
            .map(|speaker| speaker.name);
        let message = NewMessage {
            role: Role::User,
            text,
            forwarded,
            tg_message_id,
            sent_at: self.sent_at,
            searchable: forwarded || intent::is_talk(&self.text),
            speaker: speaker.as_ref(),
        };
        messages::log(session.tx(), chat.audience(), chat.prefs(), message).await
    }

    /// What goes ahead of any answer: what was heard, that a secret was masked, and what went unread.
    pub(crate) fn preface(&self, t: Texts) -> Reply {
        let heard = self.heard.as_ref().map(|heard| format!("🎤 {heard}"));
        let unread = (self.left_out > 0).then(|| t.middle_left_out(self.left_out));
        Reply::lines(heard.into_iter().chain(self.masked.then(|| t.masked())).chain(unread))
    }
}

/// The text, after a word for the file that it came with. A transcript stands for its recording.
pub(crate) fn labelled(text: &Clean, media: Option<&Media>) -> Clean {
    match media.filter(|media| text.is_empty() || !media.kind.is_speech()) {
        Some(media) => Clean::new(format!("{} {text}", media.kind.label()).trim_end()),
        None => text.clone(),
    }
}

/// The two ends of a text that is too long, and how many characters lay between them.
fn both_ends(text: &str) -> Option<(Clean, usize)> {
    let length = Some(text.chars().count()).filter(|length| *length > MAX_WHOLE_CHARS)?;
    let head: String = text.chars().take(KEPT_OF_EACH_END).collect();
    let tail: String = text.chars().skip(length - KEPT_OF_EACH_END).collect();
    let left_out = length - 2 * KEPT_OF_EACH_END;
    Some((Clean::new(format!("{head}\n[… {left_out} characters left out …]\n{tail}")), left_out))
}

fn joined<'a>(messages: impl Iterator<Item = &'a Incoming>) -> Clean {
    let texts = messages.map(|message| message.text.as_str()).filter(|text| !text.is_empty());
    Clean::new(texts.collect::<Vec<_>>().join("\n"))
}
