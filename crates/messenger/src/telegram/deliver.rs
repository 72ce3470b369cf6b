//! One outgoing message in the Bot API's terms.

use people::ChatId;
use sanitize::Clean;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, json};

use super::{
    Error, Telegram,
    api::{UPLOADED, Upload},
};
use crate::{
    Formatted, Media, MediaKind, Picture,
    formatted::{Span, Style},
    outbox::{self, Attachment, Outgoing},
};

#[cfg(test)]
mod tests;

#[derive(Deserialize)]
struct Sent {
    message_id: i32,
}

impl Telegram {
    /// Tries ever plainer forms until Telegram takes one, and returns the message's id.
    pub(super) async fn deliver(
        &self,
        chat: ChatId,
        mut part: Outgoing,
        code: Option<String>,
        secret: Option<String>,
    ) -> Result<i32, Error> {
        // Buttons that stay by mistake do nothing, so a failure here holds nothing up.
        if let Some(id) = part.settles.or(part.replaces.filter(|_| part.invitation.is_some()))
            && let Err(error) = self.remove_buttons(chat, id).await
        {
            tracing::debug!("a settled question keeps its buttons: {error}");
        }
        let mut text = part.text.text().to_owned();
        if let Some(code) = code {
            text = format!("{text}\n{}", Self::link(&self.username().await?, &code));
        }
        let mut styles = entities(&part.text);
        if let Some(secret) = secret {
            text += "\n\n";
            // A tap copies what is set as code.
            let offset = text.encode_utf16().count();
            styles.push(json!({"type": "code", "offset": offset, "length": secret.len()}));
            text += &secret;
            part.replaces = None;
        }
        if let Some(id) = part.replaces.filter(|_| part.invitation.is_none()) {
            match self.edit(chat, id, &part).await {
                Err(Error::Refused(cause)) if !cause.contains("not modified") => {}
                Ok(()) | Err(Error::Refused(_)) => return Ok(id),
                Err(error) => return Err(error),
            }
        }
        if let Some(picture) = part.picture.take() {
            let mut sent = self.send_picture(chat, &picture, &text, &styles, &part).await;
            if matches!(sent, Err(Error::Refused(_))) && part.thread.is_some() {
                let outside_topic = Outgoing { thread: None, ..part.clone() };
                sent = self.send_picture(chat, &picture, &text, &styles, &outside_topic).await;
            }
            match sent {
                // A group may forbid photos, and still take the caption and the buttons.
                Err(Error::Refused(cause)) if !text.is_empty() => {
                    tracing::warn!("a picture is left out: {cause}");
                }
                sent => return sent,
            }
        }
        if let Some(Attachment { name, content }) = part.attachment.take() {
            let fields = addressed(chat, &part, json!({"document": UPLOADED, "caption": text}));
            let sent =
                self.upload("sendDocument", fields, Upload { name, content: content.into() });
            return sent.await.map(|sent: Sent| sent.message_id);
        }
        if let Some(media) = part.media.take() {
            match self.send_file(chat, &media, &part).await {
                Err(Error::Refused(_)) => {}
                sent => return sent,
            }
        }
        match self.send_text(chat, &text, styles, &part).await {
            // The topic may have been closed or deleted.
            Err(Error::Refused(_)) if !part.text.spans().is_empty() || part.thread.is_some() => {
                part.thread = None;
                self.send_text(chat, &text, Vec::new(), &part).await
            }
            sent => sent,
        }
    }

    /// Past the outbox, for what can't be stored.
    pub async fn tell_directly(&self, chat: ChatId, text: &str, silent: bool) -> Result<(), Error> {
        let part = Outgoing { silent, ..Outgoing::default() };
        self.send_text(chat, text, Vec::new(), &part).await.map(drop)
    }

    async fn send_text(
        &self,
        chat: ChatId,
        text: &str,
        styles: Vec<Value>,
        part: &Outgoing,
    ) -> Result<i32, Error> {
        let fields =
            json!({"text": text, "entities": styles, "link_preview_options": no_preview()});
        let sent = self.call("sendMessage", addressed(chat, part, fields));
        sent.await.map(|sent: Sent| sent.message_id)
    }

    async fn send_picture(
        &self,
        chat: ChatId,
        picture: &Picture,
        text: &str,
        styles: &[Value],
        part: &Outgoing,
    ) -> Result<i32, Error> {
        let fields = json!({"photo": UPLOADED, "caption": text, "caption_entities": styles});
        let sent = self.upload("sendPhoto", addressed(chat, part, fields), upload(picture));
        sent.await.map(|sent: Sent| sent.message_id)
    }

    async fn send_file(&self, chat: ChatId, media: &Media, part: &Outgoing) -> Result<i32, Error> {
        let (method, field) = match media.kind {
            MediaKind::Photo => ("sendPhoto", "photo"),
            MediaKind::Document => ("sendDocument", "document"),
            MediaKind::Video => ("sendVideo", "video"),
            MediaKind::Audio => ("sendAudio", "audio"),
            MediaKind::Voice => ("sendVoice", "voice"),
            MediaKind::VideoNote | MediaKind::Sticker | MediaKind::Other => {
                return Err(Error::Refused(Clean::new("this kind takes no caption")));
            }
        };
        let fields = json!({field: media.file_id, "caption": part.text.text()});
        self.call(method, addressed(chat, part, fields)).await.map(|sent: Sent| sent.message_id)
    }

    /// Puts the part's picture in the message. Without one, edits the text, or else the caption.
    async fn edit(&self, chat: ChatId, id: i32, part: &Outgoing) -> Result<(), Error> {
        let (text, styles) = (part.text.text(), entities(&part.text));
        let aimed = |mut fields: Value| {
            fields["chat_id"] = chat.0.into();
            fields["message_id"] = id.into();
            fields["reply_markup"] = keyboard(part).into();
            fields
        };
        if let Some(picture) = &part.picture {
            let photo = json!({"type": "photo", "media": UPLOADED, "caption": text, "caption_entities": styles});
            let fields = aimed(json!({"media": photo}));
            let edited = self.upload::<IgnoredAny>("editMessageMedia", fields, upload(picture));
            return edited.await.map(drop);
        }
        let fields =
            json!({"text": text, "entities": styles, "link_preview_options": no_preview()});
        match self.call::<IgnoredAny>("editMessageText", aimed(fields)).await {
            Err(Error::Refused(cause)) if cause.contains("no text") => {}
            edited => return edited.map(drop),
        }
        let fields = aimed(json!({"caption": text}));
        self.call::<IgnoredAny>("editMessageCaption", fields).await.map(drop)
    }

    async fn remove_buttons(&self, chat: ChatId, id: i32) -> Result<IgnoredAny, Error> {
        self.call("editMessageReplyMarkup", json!({"chat_id": chat.0, "message_id": id})).await
    }
}

/// Adds what all the methods that send have in common.
fn addressed(chat: ChatId, part: &Outgoing, mut fields: Value) -> Value {
    let reply = |id| json!({"message_id": id, "allow_sending_without_reply": true});
    fields["chat_id"] = chat.0.into();
    fields["message_thread_id"] = part.thread.into();
    fields["disable_notification"] = part.silent.then_some(true).into();
    fields["reply_parameters"] = part.reply_to.map(reply).into();
    fields["reply_markup"] = keyboard(part).into();
    fields
}

/// A preview would have Telegram fetch any address that the model was talked into writing.
fn no_preview() -> Value {
    json!({"is_disabled": true})
}

fn upload(picture: &Picture) -> Upload {
    Upload { name: picture.name.clone(), content: picture.png.clone() }
}

fn keyboard(part: &Outgoing) -> Option<Value> {
    let button = |button: &outbox::Button| json!({"text": button.label.as_str(), "callback_data": button.data});
    let rows = part.buttons.iter().filter(|row| !row.is_empty());
    let rows = Vec::from_iter(rows.map(|row| Value::from_iter(row.iter().map(button))));
    (!rows.is_empty()).then(|| json!({"inline_keyboard": rows}))
}

fn entities(formatted: &Formatted) -> Vec<Value> {
    let units = |range| formatted.text().get(range).map(|text: &str| text.encode_utf16().count());
    let entity = |Span { range, style }: &Span| {
        let mut entity = match style {
            Style::Bold => json!({"type": "bold"}),
            Style::Italic => json!({"type": "italic"}),
            Style::Strikethrough => json!({"type": "strikethrough"}),
            Style::Code => json!({"type": "code"}),
            Style::CodeBlock { language: None } => json!({"type": "pre"}),
            Style::CodeBlock { language } => json!({"type": "pre", "language": language}),
            Style::Quote => json!({"type": "blockquote"}),
            Style::Link { url } => {
                json!({"type": "text_link", "url": url::Url::parse(url).ok()?.as_str()})
            }
        };
        entity["offset"] = units(0..range.start)?.into();
        entity["length"] = units(range.clone())?.into();
        Some(entity)
    };
    formatted.spans().iter().filter_map(entity).collect()
}
