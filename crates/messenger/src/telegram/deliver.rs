//! One outgoing message in the Bot API's terms.

use people::ChatId;
use sanitize::Clean;
use teloxide::{
    requests::{HasPayload, Requester},
    types::{
        FileId, InlineKeyboardButton, InlineKeyboardMarkup, InputFile, InputMedia, InputMediaPhoto,
        LinkPreviewOptions, MessageEntity, MessageEntityKind, MessageId, ReplyParameters, ThreadId,
    },
};

use super::{Error, Telegram, recipient};
use crate::{
    Formatted, Media, MediaKind, Picture,
    formatted::{Span, Style},
    outbox::{self, Attachment, Outgoing},
};

#[cfg(test)]
mod tests;

/// A preview would have Telegram fetch any address that the model was talked into writing.
const NO_PREVIEW: LinkPreviewOptions = LinkPreviewOptions {
    is_disabled: true,
    url: None,
    prefer_small_media: false,
    prefer_large_media: false,
    show_above_text: false,
};

/// Fills in what all the methods that send have in common, and sends.
macro_rules! send {
    ($request:expr, $part:expr $(, $field:ident = $value:expr)*) => {{
        let mut request = $request;
        let payload = request.payload_mut();
        payload.disable_notification = $part.silent.then_some(true);
        payload.reply_parameters = $part.reply_to.map(|id| ReplyParameters::new(MessageId(id)).allow_sending_without_reply());
        payload.message_thread_id = $part.thread.map(|id| ThreadId(MessageId(id)));
        payload.reply_markup = keyboard($part).map(Into::into);
        $(payload.$field = Some($value);)*
        Ok(request.await?.id.0)
    }};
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
            && let Err(error) =
                self.bot.edit_message_reply_markup(recipient(chat), MessageId(id)).await
        {
            tracing::debug!("a settled question keeps its buttons: {}", Error::from(error));
        }
        let mut text = part.text.text().to_owned();
        if let Some(code) = code {
            text = format!("{text}\n{}", Self::link(&self.username().await?, &code));
        }
        let mut styles = entities(&part.text);
        if let Some(secret) = secret {
            text += "\n\n";
            // A tap copies what is set as code.
            styles.push(MessageEntity::code(text.encode_utf16().count(), secret.len()));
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
            return send!(
                self.bot.send_document(recipient(chat), InputFile::memory(content).file_name(name)),
                &part,
                caption = text
            );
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
        styles: Vec<MessageEntity>,
        part: &Outgoing,
    ) -> Result<i32, Error> {
        send!(
            self.bot.send_message(recipient(chat), text),
            part,
            entities = styles,
            link_preview_options = NO_PREVIEW
        )
    }

    async fn send_picture(
        &self,
        chat: ChatId,
        picture: &Picture,
        text: &str,
        styles: &[MessageEntity],
        part: &Outgoing,
    ) -> Result<i32, Error> {
        send!(
            self.bot.send_photo(recipient(chat), upload(picture)),
            part,
            caption = text.to_owned(),
            caption_entities = styles.to_vec()
        )
    }

    async fn send_file(&self, chat: ChatId, media: &Media, part: &Outgoing) -> Result<i32, Error> {
        let (chat, text) = (recipient(chat), part.text.text().to_owned());
        let file = InputFile::file_id(FileId(media.file_id.clone()));
        match media.kind {
            MediaKind::Photo => send!(self.bot.send_photo(chat, file), part, caption = text),
            MediaKind::Document => send!(self.bot.send_document(chat, file), part, caption = text),
            MediaKind::Video => send!(self.bot.send_video(chat, file), part, caption = text),
            MediaKind::Audio => send!(self.bot.send_audio(chat, file), part, caption = text),
            MediaKind::Voice => send!(self.bot.send_voice(chat, file), part, caption = text),
            MediaKind::VideoNote | MediaKind::Sticker | MediaKind::Other => {
                Err(Error::Refused(Clean::new("this kind takes no caption")))
            }
        }
    }

    /// Puts the part's picture in the message. Without one, edits the text, or else the caption.
    async fn edit(&self, chat: ChatId, id: i32, part: &Outgoing) -> Result<(), Error> {
        if let Some(picture) = &part.picture {
            let photo = InputMediaPhoto::new(upload(picture))
                .caption(part.text.text())
                .caption_entities(entities(&part.text));
            let mut request = self.bot.edit_message_media(
                recipient(chat),
                MessageId(id),
                InputMedia::Photo(photo),
            );
            request.reply_markup = keyboard(part);
            return Ok(request.await.map(drop)?);
        }
        let mut request =
            self.bot.edit_message_text(recipient(chat), MessageId(id), part.text.text());
        request.entities = Some(entities(&part.text));
        request.link_preview_options = Some(NO_PREVIEW);
        request.reply_markup = keyboard(part);
        match request.await.map_err(Error::from) {
            Err(Error::Refused(cause)) if cause.contains("no text") => {}
            edited => return edited.map(drop),
        }
        let mut request = self.bot.edit_message_caption(recipient(chat), MessageId(id));
        request.caption = Some(part.text.text().to_owned());
        request.reply_markup = keyboard(part);
        Ok(request.await.map(drop)?)
    }
}

fn upload(picture: &Picture) -> InputFile {
    InputFile::memory(picture.png.clone()).file_name(picture.name.clone())
}

fn keyboard(part: &Outgoing) -> Option<InlineKeyboardMarkup> {
    let button = |button: &outbox::Button| {
        InlineKeyboardButton::callback(button.label.as_str(), &button.data)
    };
    let rows = part.buttons.iter().filter(|row| !row.is_empty()).map(|row| row.iter().map(button));
    Some(InlineKeyboardMarkup::new(rows)).filter(|keyboard| !keyboard.inline_keyboard.is_empty())
}

fn entities(formatted: &Formatted) -> Vec<MessageEntity> {
    let units = |range| formatted.text().get(range).map(|text: &str| text.encode_utf16().count());
    let entity = |Span { range, style }: &Span| {
        let kind = match style {
            Style::Bold => MessageEntityKind::Bold,
            Style::Italic => MessageEntityKind::Italic,
            Style::Strikethrough => MessageEntityKind::Strikethrough,
            Style::Code => MessageEntityKind::Code,
            Style::CodeBlock { language } => MessageEntityKind::Pre { language: language.clone() },
            Style::Quote => MessageEntityKind::Blockquote,
            Style::Link { url } => MessageEntityKind::TextLink { url: url.parse().ok()? },
        };
        Some(MessageEntity { kind, offset: units(0..range.start)?, length: units(range.clone())? })
    };
    formatted.spans().iter().filter_map(entity).collect()
}
