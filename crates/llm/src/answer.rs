//! Turns a completion, from whichever server, into sanitized text and calls.

use std::iter::repeat_with;

use sanitize::{Clean, sanitize};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::{Flaw, Message, Purpose, Tool, ToolCall, schema::drop_spelt_nulls};

/// What the model said: text, calls or both, but never neither.
#[derive(Clone, Debug)]
pub struct Answer {
    /// Without the model's thinking. If it refused, the refusal.
    pub text: Clean,
    pub calls: Vec<ToolCall>,
    /// To replay before the results of the calls, with whatever the server wants back.
    pub message: Message,
    pub usage: Usage,
}

/// Tokens spent; zero where the server doesn't say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub prompt_tokens: u64,
    /// A part of `prompt_tokens`.
    pub cached_tokens: u64,
    pub completion_tokens: u64,
}

/// The first choice of a chat completion, not yet sanitized.
pub(crate) struct Completion {
    message: Map<String, Value>,
    text: String,
    calls: Vec<Value>,
    cut_off: bool,
    refused: bool,
    /// It reached the output limit, and thinking took a part of that or all.
    pub(crate) ran_out_thinking: bool,
    pub(crate) usage: Usage,
}

impl Completion {
    pub(crate) fn read(body: &Value) -> Self {
        let choice = &body["choices"][0];
        let message = &without_nul(choice["message"].clone());
        let refusal = message["refusal"].as_str().filter(|text| !text.trim().is_empty());
        let content = match &message["content"] {
            Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
            content => content.as_str().unwrap_or_default().to_owned(),
        };
        let calls = match (&message["tool_calls"], &message["function_call"]) {
            (Value::Array(calls), _) => calls.clone(),
            (_, function @ Value::Object(_)) => vec![json!({"function": function})],
            _ => Vec::new(),
        };
        let count = |pointer| body.pointer(pointer).and_then(Value::as_u64).unwrap_or_default();
        let text = without_thinking(refusal.unwrap_or(&content));
        let usage = Usage {
            prompt_tokens: count("/usage/prompt_tokens"),
            cached_tokens: count("/usage/prompt_tokens_details/cached_tokens"),
            completion_tokens: count("/usage/completion_tokens"),
        };
        let message = message.as_object().cloned().unwrap_or_default();
        // Gemini's thoughts show only in the total.
        let has_thought = (text.is_empty() && calls.is_empty())
            || text != content.trim()
            || reasoning(&message).is_some()
            || count("/usage/completion_tokens_details/reasoning_tokens") > 0
            || count("/usage/total_tokens")
                > usage.prompt_tokens.saturating_add(usage.completion_tokens);
        Self {
            message,
            text,
            calls,
            cut_off: matches!(choice["finish_reason"].as_str(), Some("length" | "content_filter")),
            refused: refusal.is_some(),
            ran_out_thinking: choice["finish_reason"] == "length" && has_thought,
            usage,
        }
    }

    /// A person can make sense of a refusal or of half a text; a stored summary can't.
    pub(crate) fn into_answer(self, purpose: Purpose, tools: &[Tool]) -> Result<Answer, Flaw> {
        let is_plain_reply = self.calls.is_empty() && !self.text.is_empty();
        if purpose != Purpose::Planner || !is_plain_reply {
            self.require_whole()?;
        }
        let text = Clean::new(&self.text);
        let mut calls = Vec::new();
        let mut replayed = Vec::new();
        for raw in &self.calls {
            let call = read_call(raw, &calls, tools);
            replayed.push(replay_call(raw, &call));
            calls.push(call);
        }
        if text.is_empty() && calls.is_empty() {
            return Err(Flaw::Empty);
        }
        let mut message = replayable(self.message);
        message["role"] = json!("assistant");
        message["content"] = if text.is_empty() { Value::Null } else { json!(text) };
        if !replayed.is_empty() {
            message["tool_calls"] = Value::Array(replayed);
        }
        Ok(Answer { text, calls, message: Message(message), usage: self.usage })
    }

    /// Finds the JSON inside a code fence or after a few words, too.
    pub(crate) fn into_json<T: DeserializeOwned>(self, schema: &Value) -> Result<T, Flaw> {
        self.require_whole()?;
        // LM Studio takes a thinking model's constrained answer for its thoughts.
        let text = Some(self.text.as_str()).filter(|text| !text.is_empty());
        let text = text.or_else(|| reasoning(&self.message)).ok_or(Flaw::Empty)?;
        let starts = [Some(0), text.find("```")].into_iter().flatten().filter_map(|from| {
            let rest = &text[from..];
            Some(&rest[rest.find('{')?..])
        });
        starts
            .filter_map(|text| serde_json::Deserializer::from_str(text).into_iter().next()?.ok())
            .find_map(|mut value| {
                drop_spelt_nulls(&mut value, schema);
                serde_json::from_value(sanitized(value)).ok()
            })
            .ok_or(Flaw::NotJson)
    }

    fn require_whole(&self) -> Result<(), Flaw> {
        match self {
            Self { cut_off: true, .. } => Err(Flaw::CutOff),
            Self { refused: true, .. } => Err(Flaw::Refused),
            _ => Ok(()),
        }
    }
}

/// The model's thoughts, where the server sets them apart.
fn reasoning(message: &Map<String, Value>) -> Option<&str> {
    let fields = ["reasoning_content", "reasoning"].into_iter();
    fields.filter_map(|field| message.get(field)?.as_str()).find(|text| !text.trim().is_empty())
}

/// Keeps the fields that a server added, since some want them back, and sanitizes the readable ones.
fn replayable(mut message: Map<String, Value>) -> Value {
    message.retain(|field, value| {
        let rebuilt = ["tool_calls", "function_call", "refusal", "annotations"];
        !value.is_null() && !rebuilt.contains(&field.as_str())
    });
    let clean = |object: &mut Map<String, Value>| {
        for field in ["reasoning", "reasoning_content", "text", "summary"] {
            if let Some(Value::String(text)) = object.get_mut(field) {
                *text = Clean::new(&*text).into_string();
            }
        }
    };
    clean(&mut message);
    if let Some(Value::Array(details)) = message.get_mut("reasoning_details") {
        details.iter_mut().filter_map(Value::as_object_mut).for_each(clean);
    }
    Value::Object(message)
}

/// A server's own fields are not sanitized, yet go into a checkpoint, where Postgres refuses a NUL.
fn without_nul(value: Value) -> Value {
    match value {
        Value::String(text) => text.replace('\0', "").into(),
        Value::Array(items) => items.into_iter().map(without_nul).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .map(|(name, value)| (name.replace('\0', ""), without_nul(value)))
            .collect(),
        other => other,
    }
}

fn read_call(raw: &Value, earlier: &[ToolCall], tools: &[Tool]) -> ToolCall {
    let id = match raw["id"].as_str() {
        Some(id) if !id.is_empty() && earlier.iter().all(|call| call.id != id) => id.to_owned(),
        // Nine letters and digits suit even the strictest servers.
        _ => repeat_with(fastrand::alphanumeric).take(9).collect(),
    };
    // An invented name is replayed too, and must not get the next request refused.
    let name = Clean::new(raw["function"]["name"].as_str().unwrap_or_default().trim());
    let allowed = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
    let name = match name.trim_start_matches("functions.") {
        "" => "unnamed".to_owned(),
        name => name.chars().map(allowed).take(64).collect(),
    };
    let mut arguments = read_arguments(&raw["function"]["arguments"]).map(sanitized);
    if let Some((arguments, tool)) =
        arguments.as_mut().zip(tools.iter().find(|tool| tool.name == name))
    {
        drop_spelt_nulls(arguments, &tool.parameters);
    }
    ToolCall { id, name, arguments }
}

/// Takes an object, a string that holds one (however often encoded), or nothing at all.
fn read_arguments(raw: &Value) -> Option<Value> {
    match raw {
        Value::Object(_) => Some(raw.clone()),
        Value::Null => Some(json!({})),
        Value::String(text) if text.trim().is_empty() => Some(json!({})),
        Value::String(text) => read_arguments(&serde_json::from_str(text).ok()?),
        _ => None,
    }
}

/// Broken arguments are replayed as `{}`, because some servers parse the history.
fn replay_call(raw: &Value, call: &ToolCall) -> Value {
    let arguments = call.arguments.as_ref().map_or_else(|| "{}".to_owned(), Value::to_string);
    let mut replayed = Value::Object(raw.as_object().cloned().unwrap_or_default());
    replayed["id"] = json!(call.id);
    replayed["type"] = json!("function");
    replayed["function"] = json!({"name": call.name, "arguments": arguments});
    replayed
}

/// Masks inside each string, so that the JSON stays valid and escapes hide nothing.
fn sanitized(value: Value) -> Value {
    match value {
        Value::String(text) => json!(Clean::new(text)),
        Value::Number(number) => match sanitize(&number.to_string()) {
            card if card.masked > 0 => json!(card.text),
            _ => Value::Number(number),
        },
        Value::Array(items) => items.into_iter().map(sanitized).collect(),
        Value::Object(fields) => {
            let clean = |(name, value)| (Clean::new(name).into_string(), sanitized(value));
            Value::Object(fields.into_iter().map(clean).collect())
        }
        other => other,
    }
}

/// Drops `<think>` blocks: whole ones, one left open by a cut, and one whose opening tag was in the
/// server's prompt template.
fn without_thinking(text: &str) -> String {
    let mut text = text.to_owned();
    for tag in ["think", "thinking", "thought"] {
        let (open, close) = (format!("<{tag}>"), format!("</{tag}>"));
        let lower = text.to_ascii_lowercase();
        let find = |tag: &str, from: usize| lower[from..].find(tag).map(|at| from + at);
        let mut from = match (find(&open, 0), find(&close, 0)) {
            (start, Some(end)) if start.is_none_or(|start| end < start) => end + close.len(),
            _ => 0,
        };
        let mut kept = String::new();
        while let Some(start) = find(&open, from) {
            kept.push_str(&text[from..start]);
            from = find(&close, start).map_or(text.len(), |end| end + close.len());
        }
        text = kept + &text[from..];
    }
    text.trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn completion(message: Value) -> Completion {
        Completion::read(&json!({"choices": [{"message": message}]}))
    }

    #[test]
    fn thinking_is_dropped() {
        for (text, expected) in [
            ("<think>\nхм\n</think>\n\nДа", "Да"),
            ("a<THINK>x</Think>b<think>y</think>c", "abc"),
            ("hmm</think>Yes", "Yes"),
            ("<thought>x</thought>Yes <think>but", "Yes"),
            ("I think 1 < 2", "I think 1 < 2"),
        ] {
            assert_eq!(without_thinking(text), expected);
        }
    }

    #[test]
    fn json_is_found_in_its_wrapping() {
        for text in [
            r#"{"a": "```"}"#,
            "```json\r\n{\"a\": \"```\"}\r\n```",
            "\u{feff}Here it is: {\"a\": \"```\"} Anything else {then}?",
            "For {a}:\n```\n{\"a\": \"```\"}\n```",
        ] {
            let found = completion(json!({"content": text})).into_json(&Value::Null);
            assert_eq!(found, Ok(json!({"a": "```"})), "{text}");
        }
    }

    #[test]
    fn odd_calls_are_mended() {
        let call = |name, args| json!({"id": "1", "function": {"name": name, "arguments": args}});
        let calls = [call("functions.add", ""), call("task.add", r#""{\"a\":1}""#), call("", "[]")];
        let answer =
            completion(json!({"tool_calls": calls})).into_answer(Purpose::Planner, &[]).unwrap();
        let [first, second, third] = &answer.calls[..] else { panic!("{answer:?}") };
        assert_eq!((&*first.name, first.arguments()), ("add", Ok(json!({}))));
        assert_eq!((&*second.name, second.arguments()), ("task_add", Ok(json!({"a": 1}))));
        assert_eq!((&*third.name, &third.arguments), ("unnamed", &None));
        assert!(first.id == "1" && second.id != "1" && third.id != second.id);
    }

    #[test]
    fn older_and_newer_shapes_are_read() {
        let parts =
            json!([{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "Yes"}]);
        let message =
            json!({"content": parts, "function_call": {"name": "add", "arguments": "{}"}});
        let answer = completion(message).into_answer(Purpose::Planner, &[]).unwrap();
        assert_eq!((answer.text.as_str(), &*answer.calls[0].name), ("Yes", "add"));
    }

    #[test]
    fn a_nul_in_a_server_s_own_field_is_dropped() {
        let message =
            json!({"sig\0": ["a\0"], "tool_calls": [{"id": "1\0", "function": {"name": "list"}}]});
        let completion = Completion::read(&json!({"choices": [{"message": message}]}));
        let answer = completion.into_answer(Purpose::Planner, &[]).unwrap();
        assert_eq!((&answer.message.0["sig"], answer.calls[0].id.as_str()), (&json!(["a"]), "1"));
    }
}
