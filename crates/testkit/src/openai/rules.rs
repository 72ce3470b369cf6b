//! The requests that OpenAI refuses.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::{Dialect, fault::Fault, items, parts, schema::check_strict, text};

const LUNA_EFFORTS: [&str; 6] = ["none", "low", "medium", "high", "xhigh", "max"];
const AUDIO_FORMATS: [&str; 9] =
    ["flac", "mp3", "mp4", "mpeg", "mpga", "m4a", "ogg", "wav", "webm"];
const MAX_AUDIO_BYTES: u64 = 25 * 1024 * 1024;

pub(super) fn check_chat(request: &Value, dialect: Dialect) -> Result<(), Fault> {
    check_parameters(request)?;
    check_tools(request)?;
    check_format(request)?;
    check_messages(items(&request["messages"]))?;
    parts(request).try_for_each(check_part)?;
    dialect.check(request)
}

/// Only what every server takes: text, and a JPEG or a PNG inside the request.
fn check_part(part: &Value) -> Result<(), Fault> {
    let is_image = |start: &str, signature: &[u8]| {
        let data = text(&part["image_url"]["url"]).strip_prefix(start);
        let bytes = data.and_then(|data| BASE64_STANDARD.decode(data).ok());
        bytes.is_some_and(|bytes| bytes.starts_with(signature))
    };
    match text(&part["type"]) {
        "text" => Ok(()),
        "image_url"
            if is_image("data:image/jpeg;base64,", b"\xff\xd8\xff")
                || is_image("data:image/png;base64,", b"\x89PNG") =>
        {
            Ok(())
        }
        "image_url" => {
            Err(Fault::invalid("You uploaded an unsupported image.").code("invalid_image_format"))
        }
        _ => Err(Fault::invalid("unsupported content[].type")),
    }
}

fn check_parameters(request: &Value) -> Result<(), Fault> {
    let model = text(&request["model"]);
    let has = |field: &str| !request[field].is_null();
    if model.starts_with("gpt-4") && has("reasoning_effort") {
        return Err(Fault::invalid("Unrecognized request argument supplied: reasoning_effort"));
    }
    if !model.contains("luna") {
        return Ok(());
    }
    let unsupported = |code, field: &'static str, advice: &str| {
        let message = format!("Unsupported: '{field}' is not supported with this model.{advice}");
        Err(Fault::invalid(message).code(code).param(field))
    };
    if has("max_tokens") {
        let advice = " Use 'max_completion_tokens' instead.";
        return unsupported("unsupported_parameter", "max_tokens", advice);
    }
    if has("stop") {
        return unsupported("unsupported_parameter", "stop", "");
    }
    let effort = request["reasoning_effort"].as_str().unwrap_or("medium");
    if !LUNA_EFFORTS.contains(&effort) {
        return unsupported("unsupported_value", "reasoning_effort", "");
    }
    if effort == "none" {
        return Ok(());
    }
    if has("tools") {
        let message =
            format!("Function tools with reasoning_effort are not supported for {model}.");
        return Err(Fault::invalid(message).param("reasoning_effort"));
    }
    match ["temperature", "top_p"].into_iter().find(|field| has(field)) {
        Some(field) => unsupported("unsupported_value", field, ""),
        None => Ok(()),
    }
}

fn check_tools(request: &Value) -> Result<(), Fault> {
    let tools = items(&request["tools"]);
    if tools.is_empty() && request["tools"].is_array() {
        return Err(Fault::invalid("Invalid 'tools': empty array.").code("empty_array"));
    }
    for function in tools.iter().map(|tool| &tool["function"]) {
        check_name(&function["name"])?;
        if function["strict"] == true {
            check_strict(&function["parameters"]).map_err(|why| {
                let name = text(&function["name"]);
                Fault::invalid(format!("Invalid schema for function '{name}': {why}."))
                    .code("invalid_function_parameters")
            })?;
        }
    }
    Ok(())
}

fn check_format(request: &Value) -> Result<(), Fault> {
    let format = &request["response_format"];
    let refuse = |message: String| Fault::invalid(message).param("response_format");
    if format["type"] == "json_object"
        && !request["messages"].to_string().to_lowercase().contains("json")
    {
        return Err(refuse("'messages' must contain the word 'json' in some form.".into()));
    }
    if format["type"] == "json_schema" {
        let schema = &format["json_schema"];
        check_name(&schema["name"])?;
        if schema["strict"] == true {
            check_strict(&schema["schema"])
                .map_err(|why| refuse(format!("Invalid schema for response_format: {why}.")))?;
        }
    }
    Ok(())
}

fn check_messages(messages: &[Value]) -> Result<(), Fault> {
    let refuse = |message: &str| Err(Fault::invalid(message).param("messages"));
    let unanswered = "An assistant message with 'tool_calls' must be followed by tool messages \
                      responding to each 'tool_call_id'.";
    if messages.is_empty() {
        return refuse("Invalid 'messages': empty array.");
    }
    let mut awaited: Vec<&Value> = Vec::new();
    for message in messages {
        let calls = items(&message["tool_calls"]);
        if calls.is_empty() && (message["content"].is_null() || message["tool_calls"].is_array()) {
            return refuse("A message needs content or a non-empty 'tool_calls'.");
        }
        message.get("name").map_or(Ok(()), check_name)?;
        match text(&message["role"]) {
            "tool" => match awaited.iter().position(|id| **id == message["tool_call_id"]) {
                Some(index) => _ = awaited.swap_remove(index),
                None => return refuse("Messages with role 'tool' must respond to 'tool_calls'."),
            },
            _ if !awaited.is_empty() => return refuse(unanswered),
            "system" | "developer" | "user" | "assistant" => {}
            _ => return refuse("Invalid value for 'role'."),
        }
        for call in calls {
            check_name(&call["function"]["name"])?;
            if text(&call["id"]).is_empty()
                || awaited.contains(&&call["id"])
                || call["type"] != "function"
                || !call["function"]["arguments"].is_string()
            {
                return refuse("A tool call needs its own id, a type, and arguments as a string.");
            }
            awaited.push(&call["id"]);
        }
    }
    if awaited.is_empty() { Ok(()) } else { refuse(unanswered) }
}

fn check_name(name: &Value) -> Result<(), Fault> {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
    if (1..=64).contains(&text(name).len()) && text(name).bytes().all(allowed) {
        return Ok(());
    }
    Err(Fault::invalid(format!("Invalid name {name}: string does not match pattern."))
        .code("invalid_value"))
}

pub(super) fn check_transcription(form: &Value, dialect: Dialect) -> Result<(), Fault> {
    let refuse =
        |param, message: &str| Err(Fault::invalid(message).code("unsupported_value").param(param));
    let format = text(&form["file"]["name"]).rsplit('.').next().unwrap_or_default();
    let tolerated = format == "oga" && form["model"] == "whisper-1" && dialect != Dialect::Groq;
    if !AUDIO_FORMATS.contains(&format) && !tolerated {
        return refuse("file", &format!("Unsupported file format {format}"));
    }
    match form["file"]["bytes"].as_u64().unwrap_or_default() {
        0 => return refuse("file", "The audio file could not be decoded."),
        1..=MAX_AUDIO_BYTES => {}
        _ => return Err(Fault::invalid("Maximum content size limit exceeded.").status(413)),
    }
    if form["model"] == "gpt-transcribe" {
        if form["response_format"] == "verbose_json" {
            return refuse("response_format", "'verbose_json' is not compatible with this model.");
        }
        if form.get("language").is_some() && form.get("languages[]").is_some() {
            return refuse("language", "Send 'language' or 'languages', not both.");
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Why a greeting to gpt-6-luna is refused once these fields are laid over it.
    fn refusal(dialect: Dialect, mut request: Value) -> String {
        let fields = request.as_object_mut().unwrap();
        fields.entry("model").or_insert(json!("gpt-6-luna"));
        fields.entry("messages").or_insert(json!([{"role": "user", "content": "hi"}]));
        format!("{:?}", check_chat(&request, dialect).unwrap_err())
    }

    fn asking() -> Value {
        let call =
            json!({"id": "1", "type": "function", "function": {"name": "a", "arguments": "{}"}});
        json!({"role": "assistant", "tool_calls": [call]})
    }

    fn result() -> Value {
        json!({"role": "tool", "tool_call_id": "1", "content": "ok"})
    }

    #[test]
    fn refuses_what_openai_refuses() {
        let tools = |name| json!([{"function": {"name": name, "strict": true, "parameters": {"type": "object"}}}]);
        for (fields, why) in [
            (json!({"max_tokens": 1}), "max_completion_tokens"),
            (json!({"stop": "x"}), "'stop'"),
            (json!({"temperature": 0.7}), "'temperature'"),
            (json!({"reasoning_effort": "minimal"}), "'reasoning_effort'"),
            (json!({"tools": tools("a")}), "Function tools"),
            (json!({"model": "gpt-4.1", "reasoning_effort": "none"}), "Unrecognized"),
            (json!({"model": "gpt-4.1", "tools": tools("a.b")}), "pattern"),
            (json!({"model": "gpt-4.1", "tools": tools("a")}), "Invalid schema"),
            (json!({"response_format": {"type": "json_object"}}), "the word 'json'"),
            (json!({"messages": [{"role": "user", "name": "Аня", "content": "hi"}]}), "pattern"),
            (json!({"messages": [asking()]}), "must be followed"),
            (json!({"messages": [asking(), result(), result()]}), "must respond"),
        ] {
            let refusal = refusal(Dialect::OpenAi, fields);
            assert!(refusal.contains(why), "{refusal}");
        }
    }

    #[test]
    fn some_servers_want_their_own_fields_back_and_no_others() {
        for dialect in [Dialect::Gemini, Dialect::DeepSeek, Dialect::OpenRouter] {
            let refusal = refusal(dialect, json!({"messages": [asking(), result()]}));
            assert!(refusal.contains("replayed"), "{refusal}");
        }
        assert!(refusal(Dialect::Gemini, json!({"store": false})).contains("Unknown name"));
    }

    #[test]
    fn some_servers_refuse_parts_of_the_strict_form() {
        for (dialect, parameters, why) in [
            (Dialect::Groq, json!({"type": "object", "required": []}), "'required' present"),
            (Dialect::LmStudio, json!({"type": ["integer", "null"]}), "must be a string"),
        ] {
            let tools = json!([{"function": {"name": "a", "parameters": parameters}}]);
            let refusal = refusal(dialect, json!({"model": "open", "tools": tools}));
            assert!(refusal.contains(why), "{refusal}");
        }
    }

    #[test]
    fn only_whisper_on_openai_takes_oga() {
        let takes = |model, dialect| {
            let form = json!({"model": model, "file": {"name": "voice.oga", "bytes": 1}});
            check_transcription(&form, dialect).is_ok()
        };
        assert!(takes("whisper-1", Dialect::OpenAi));
        assert!(!takes("whisper-1", Dialect::Groq) && !takes("gpt-transcribe", Dialect::OpenAi));
    }
}
