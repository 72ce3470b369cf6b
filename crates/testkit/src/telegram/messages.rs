//! Sending and editing messages.

use std::time::Instant;

use serde_json::{Value, json};

use super::{
    chat::{Chat, items, set_field},
    files::{self, media_field},
    params::Params,
    photo,
    refusal::Refusal,
    state::{BOT_ID, State, bot},
    text::Formatted,
};

const MAX_TEXT_CHARS: usize = 4096;
const MAX_CAPTION_CHARS: usize = 1024;
const MAX_BUTTON_DATA_BYTES: usize = 64;

/// What an edit replaces. The buttons are always replaced, so an edit without any removes them.
pub(super) enum Edit {
    Text,
    Caption,
    /// The file and its caption, by the fields of a message that has these.
    Media(Value),
    Buttons,
}

pub(super) fn send_text(state: &mut State, params: &Params) -> Result<Value, Refusal> {
    let mut fields = json!({});
    write_text(&mut fields, params, "message is too long")?;
    send(state, params, fields)
}

/// Sends an upload or a known file as `kind`, which names both the parameter and the message field.
pub(super) fn send_media(state: &mut State, params: &Params, kind: &str) -> Result<Value, Refusal> {
    let fields = captioned_file(state, params, kind, kind)?;
    send(state, params, fields)
}

/// Replaces a message's file and caption. A text becomes a message with a file.
pub(super) fn edit_media(state: &mut State, params: &Params) -> Result<Value, Refusal> {
    let media = params.within("media");
    let kind = media.string("type");
    if !files::REPLACEABLE_KINDS.contains(&kind) {
        return Err(Refusal::bad_request(format!(
            "can't parse InputMedia: type \"{kind}\" is unsupported"
        )));
    }
    let fields = captioned_file(state, &media, "media", kind)?;
    edit(state, params, Edit::Media(fields))
}

/// The fields of a message with the file in the parameter `key` as its `kind`, and the caption.
fn captioned_file(
    state: &mut State,
    params: &Params,
    key: &str,
    kind: &str,
) -> Result<Value, Refusal> {
    let upload = params.upload(key);
    let id = match upload {
        Some(upload) if upload.content.is_empty() => {
            return Err(Refusal::bad_request("file must be non-empty"));
        }
        Some(upload) => {
            if kind == "photo" {
                photo::check(&upload.content)?;
            }
            state.files.upload(upload.content.clone())
        }
        None => params.string(key).to_owned(),
    };
    let unknown = || Refusal::bad_request("wrong file identifier/HTTP URL specified");
    let mut media = media_field(kind, &id, state.files.size(&id).ok_or_else(unknown)?);
    if let (Some(upload), "document") = (upload, kind) {
        media["file_name"] = upload.name.as_str().into();
    }
    let mut fields = json!({kind: media});
    write_caption(&mut fields, params)?;
    Ok(fields)
}

fn send(state: &mut State, params: &Params, mut fields: Value) -> Result<Value, Refusal> {
    let now = state.now();
    write_buttons(&mut fields, params)?;
    let chat = paced_chat(state, params)?;
    match params.fields["message_thread_id"].as_i64() {
        None => {}
        Some(topic @ 2..) if chat.object()["is_forum"] == true => {
            (fields["message_thread_id"], fields["is_topic_message"]) = (topic.into(), true.into());
        }
        Some(_) => return Err(Refusal::bad_request("message thread not found")),
    }
    let reply = &params.fields["reply_parameters"];
    match message_id(reply).and_then(|id| chat.quote(id)) {
        Some(quoted) => fields["reply_to_message"] = quoted,
        None if reply.is_null() || reply["allow_sending_without_reply"] == true => {}
        None => return Err(Refusal::bad_request("message to be replied not found")),
    }
    let (id, message) = chat.compose(&bot(), fields, now);
    chat.deliver(id, message.clone(), params.fields["disable_notification"] == true, now);
    Ok(message)
}

pub(super) fn edit(state: &mut State, params: &Params, edit: Edit) -> Result<Value, Refusal> {
    let now = state.now();
    let chat = paced_chat(state, params)?;
    let (id, before) = message_id(&params.fields)
        .and_then(|id| Some((id, chat.message(id)?)))
        .ok_or_else(|| Refusal::bad_request("message to edit not found"))?;
    if before["from"]["id"] != BOT_ID {
        return Err(Refusal::bad_request("message can't be edited"));
    }
    let (mut message, is_noticed) = (
        before.clone(),
        !matches!(edit, Edit::Buttons) || !params.fields["reply_markup"].is_null(),
    );
    let missing = |part| Refusal::bad_request(format!("there is no {part} in the message to edit"));
    match (edit, before.get("text")) {
        (Edit::Text, Some(_)) => write_text(&mut message, params, "MESSAGE_TOO_LONG")?,
        (Edit::Text, None) => return Err(missing("text")),
        (Edit::Caption, None) => write_caption(&mut message, params)?,
        (Edit::Caption, Some(_)) => return Err(missing("caption")),
        (Edit::Media(_), None) if !files::is_replaceable(before) => return Err(missing("media")),
        (Edit::Media(fields), _) => {
            let words = ["text", "entities", "caption", "caption_entities"];
            for key in words.into_iter().chain(files::REPLACEABLE_KINDS) {
                set_field(&mut message, key, fields[key].clone());
            }
        }
        (Edit::Buttons, _) => {}
    }
    write_buttons(&mut message, params)?;
    if message == *before {
        return Err(Refusal::bad_request(
            "message is not modified: specified new message content and reply markup are exactly \
             the same as a current content and reply markup of the message",
        ));
    }
    message["edit_date"] = now.timestamp().into();
    // Buttons that go are nothing to read.
    if is_noticed {
        chat.deliver(id, message.clone(), false, now);
    } else {
        chat.amend(id, message.clone());
    }
    Ok(message)
}

/// The id of the call's chat, provided that the bot may write there.
pub(super) fn open_chat(state: &State, params: &Params) -> Result<i64, Refusal> {
    let id =
        params.fields.get("chat_id").ok_or_else(|| Refusal::bad_request("chat_id is empty"))?;
    let (&id, chat) = id
        .as_i64()
        .and_then(|id| state.chats.get_key_value(&id))
        .ok_or_else(|| Refusal::bad_request("chat not found"))?;
    chat.check_access()?;
    Ok(id)
}

/// The call's chat, with one message charged to the flood limits.
fn paced_chat<'a>(state: &'a mut State, params: &Params) -> Result<&'a mut Chat, Refusal> {
    let id = open_chat(state, params)?;
    if let Some(flood) = &mut state.flood {
        flood.admit(id, Instant::now())?;
    }
    Ok(state.chats.get_mut(&id).expect("an open chat exists"))
}

fn message_id(object: &Value) -> Option<i32> {
    object["message_id"].as_i64()?.try_into().ok()
}

fn write_text(message: &mut Value, params: &Params, too_long: &str) -> Result<(), Refusal> {
    if params.string("text").is_empty() {
        return Err(Refusal::bad_request("message text is empty"));
    }
    let formatted = Formatted::read(params, "text", "entities")?;
    match formatted.text.chars().count() {
        0 => return Err(Refusal::bad_request("text must be non-empty")),
        1..=MAX_TEXT_CHARS => formatted.write(message, "text", "entities"),
        _ => return Err(Refusal::bad_request(too_long)),
    }
    Ok(())
}

fn write_caption(message: &mut Value, params: &Params) -> Result<(), Refusal> {
    let formatted = Formatted::read(params, "caption", "caption_entities")?;
    if formatted.text.chars().count() > MAX_CAPTION_CHARS {
        return Err(Refusal::bad_request("message caption is too long"));
    }
    formatted.write(message, "caption", "caption_entities");
    Ok(())
}

/// Only an inline keyboard becomes part of the message; other kinds of markup pass unseen.
fn write_buttons(message: &mut Value, params: &Params) -> Result<(), Refusal> {
    let markup = &params.fields["reply_markup"];
    if !(markup.is_object() || markup.is_null()) {
        return Err(Refusal::bad_request("can't parse reply keyboard markup JSON object"));
    }
    let rows = items(&markup["inline_keyboard"]).iter().map(items);
    let rows: Vec<_> = rows.filter(|row| !row.is_empty()).collect();
    rows.iter().copied().flatten().try_for_each(check_button)?;
    let keyboard = if rows.is_empty() { Value::Null } else { json!({"inline_keyboard": rows}) };
    set_field(message, "reply_markup", keyboard);
    Ok(())
}

fn check_button(button: &Value) -> Result<(), Refusal> {
    let malformed =
        |why| Refusal::bad_request(format!("can't parse inline keyboard button: {why}"));
    if !button["text"].is_string() {
        return Err(malformed("Can't find field \"text\""));
    }
    if button.as_object().is_some_and(|fields| fields.len() == 1) {
        return Err(malformed("Text buttons are unallowed in the inline keyboard"));
    }
    match button["callback_data"].as_str().map(str::len) {
        None | Some(1..=MAX_BUTTON_DATA_BYTES) => Ok(()),
        Some(_) => Err(Refusal::bad_request("BUTTON_DATA_INVALID")),
    }
}
