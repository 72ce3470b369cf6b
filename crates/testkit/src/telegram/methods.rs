//! The table of methods, and those of them that write no message.

use serde_json::{Value, json};

use super::{
    chat::items,
    group,
    messages::{self, Edit},
    params::Params,
    refusal::Refusal,
    state::{Shared, State, bot, merged},
    updates,
};

const MAX_ANSWER_CHARS: usize = 200;
const MAX_COMMANDS: usize = 100;
const MAX_COMMAND_CHARS: usize = 32;
const MAX_DESCRIPTION_CHARS: usize = 256;
const CHAT_ACTIONS: [&str; 11] = [
    "typing",
    "upload_photo",
    "record_video",
    "upload_video",
    "record_voice",
    "upload_voice",
    "upload_document",
    "choose_sticker",
    "find_location",
    "record_video_note",
    "upload_video_note",
];

/// Carries out the lower-case `method` and returns its `result`.
pub(super) async fn call(shared: &Shared, method: &str, params: &Params) -> Result<Value, Refusal> {
    if method == "getupdates" {
        return updates::poll(shared, params).await.map(Value::from);
    }
    let state = &mut *shared.lock();
    match method {
        "getme" => Ok(me()),
        "getwebhookinfo" => Ok(webhook_info(state)),
        "setwebhook" => set_webhook(state, params),
        "deletewebhook" => Ok(delete_webhook(state, params)),
        "getchatmembercount" => group::count(state, params),
        "getchatmember" => group::member(state, params),
        "getfile" => state.files.describe(params.string("file_id")),
        "answercallbackquery" => answer_press(state, params),
        "sendchataction" => send_chat_action(state, params),
        "setmycommands" => set_commands(params),
        "sendmessage" => messages::send_text(state, params),
        "sendphoto" | "senddocument" | "sendvideo" | "sendaudio" | "sendvoice" => {
            messages::send_media(state, params, method.trim_start_matches("send"))
        }
        "editmessagetext" => messages::edit(state, params, Edit::Text),
        "editmessagemedia" => messages::edit_media(state, params),
        "editmessagecaption" => messages::edit(state, params, Edit::Caption),
        "editmessagereplymarkup" => messages::edit(state, params, Edit::Buttons),
        _ => Err(Refusal::new(404, "Not Found: method not found")),
    }
}

fn me() -> Value {
    let abilities = json!({
        "can_join_groups": true, "can_read_all_group_messages": false,
        "supports_inline_queries": false, "has_main_web_app": false,
    });
    merged(bot(), abilities)
}

fn webhook_info(state: &mut State) -> Value {
    let url = if state.updates.has_webhook() { "https://example.invalid/hook" } else { "" };
    let pending = state.updates.pending(state.now());
    json!({"url": url, "has_custom_certificate": false, "pending_update_count": pending})
}

/// Nothing is posted to it: a test plays that part itself.
fn set_webhook(state: &mut State, params: &Params) -> Result<Value, Refusal> {
    let secret = params.string("secret_token");
    if secret.len() > 256
        || secret.contains(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c))
    {
        return Err(Refusal::new(400, "Bad Request: secret token contains unallowed characters"));
    }
    state.updates.set_webhook(true);
    Ok(true.into())
}

fn delete_webhook(state: &mut State, params: &Params) -> Value {
    state.updates.set_webhook(false);
    if params.fields["drop_pending_updates"] == true {
        state.updates.clear();
    }
    true.into()
}

fn answer_press(state: &mut State, params: &Params) -> Result<Value, Refusal> {
    if params.string("text").chars().count() > MAX_ANSWER_CHARS {
        return Err(Refusal::bad_request("MESSAGE_TOO_LONG"));
    }
    if !state.updates.answer_press(params.string("callback_query_id"), state.now()) {
        return Err(Refusal::bad_request(
            "query is too old and response timeout expired or query ID is invalid",
        ));
    }
    Ok(true.into())
}

fn send_chat_action(state: &mut State, params: &Params) -> Result<Value, Refusal> {
    messages::open_chat(state, params)?;
    if !CHAT_ACTIONS.contains(&params.string("action")) {
        return Err(Refusal::bad_request("wrong parameter action in request"));
    }
    Ok(true.into())
}

fn set_commands(params: &Params) -> Result<Value, Refusal> {
    let lower_case = |c: char| c.is_ascii_lowercase();
    let language = params.string("language_code");
    if !matches!(language.len(), 0 | 2) || !language.chars().all(lower_case) {
        return Err(Refusal::bad_request("invalid language code specified"));
    }
    let commands = items(&params.fields["commands"]);
    if commands.len() > MAX_COMMANDS {
        return Err(Refusal::bad_request("BOT_COMMANDS_TOO_MUCH"));
    }
    for command in commands {
        let name = command["command"].as_str().unwrap_or_default();
        let name = name.strip_prefix('/').unwrap_or(name);
        let allowed = |c| lower_case(c) || c.is_ascii_digit() || c == '_';
        if !(1..=MAX_COMMAND_CHARS).contains(&name.len()) || !name.chars().all(allowed) {
            return Err(Refusal::bad_request("BOT_COMMAND_INVALID"));
        }
        let description = command["description"].as_str().unwrap_or_default();
        if !(1..=MAX_DESCRIPTION_CHARS).contains(&description.chars().count()) {
            return Err(Refusal::bad_request("BOT_COMMAND_DESCRIPTION_INVALID"));
        }
    }
    Ok(true.into())
}
