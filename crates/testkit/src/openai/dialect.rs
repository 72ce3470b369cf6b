//! How compatible servers depart from OpenAI, in what they accept and in what they answer.

use serde_json::{Value, json};

use super::{fault::Fault, items};

/// Opaque to the client, which must replay it unchanged.
const SIGNATURE: &str = "b3BhcXVlIHRob3VnaHQgc2lnbmF0dXJl";

const GEMINI_FIELDS: [&str; 11] = [
    "model",
    "messages",
    "tools",
    "tool_choice",
    "response_format",
    "max_tokens",
    "max_completion_tokens",
    "reasoning_effort",
    "temperature",
    "top_p",
    "stop",
];

/// Which server to imitate. All but OpenAI also word their errors in their own way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// Stricter than the real one in one way: a tool's schema must be in the strict subset unless
    /// it says `"strict": false`, because a client asks for strictness only on OpenAI's own host.
    #[default]
    OpenAi,
    /// Ignores the key and the context limit, and thinks aloud in `<think>` tags.
    Ollama,
    /// Gives `arguments` as an object.
    LlamaCpp,
    /// Reports a provider's failure under a 200, and wants `reasoning_details` replayed.
    OpenRouter,
    /// Refuses unknown fields, gives empty call ids, and wants its thought signature replayed.
    Gemini,
    /// Refuses `json_schema`, and wants `reasoning_content` replayed.
    DeepSeek,
    /// Names a service tier that OpenAI lacks, and refuses `.oga` for every model.
    Groq,
}

impl Dialect {
    pub(super) fn check(self, request: &Value) -> Result<(), Fault> {
        let mut fields = request.as_object().into_iter().flat_map(|object| object.keys());
        if self == Self::Gemini
            && let Some(field) = fields.find(|field| !GEMINI_FIELDS.contains(&field.as_str()))
        {
            return Err(Fault::invalid(format!("Unknown name \"{field}\": Cannot find field.")));
        }
        if self == Self::DeepSeek && request["response_format"]["type"] == "json_schema" {
            return Err(Fault::invalid("This response_format type is unavailable now"));
        }
        let mut with_calls =
            items(&request["messages"]).iter().filter(|message| message["tool_calls"].is_array());
        match with_calls.find_map(|message| self.not_replayed(message)) {
            Some(field) => Err(Fault::invalid(format!("Missing `{field}` in a replayed message."))),
            None => Ok(()),
        }
    }

    fn not_replayed(self, message: &Value) -> Option<&'static str> {
        let signature = &message["tool_calls"][0]["extra_content"]["google"]["thought_signature"];
        match self {
            Self::Gemini if signature != SIGNATURE => Some("thought_signature"),
            Self::DeepSeek if !message["reasoning_content"].is_string() => {
                Some("reasoning_content")
            }
            Self::OpenRouter if message["reasoning_details"][0]["data"] != SIGNATURE => {
                Some("reasoning_details")
            }
            _ => None,
        }
    }

    /// Rewrites a completion in OpenAI's shape into this server's.
    pub(super) fn reshape(self, completion: &mut Value) {
        let message = &mut completion["choices"][0]["message"];
        match self {
            Self::OpenAi => {}
            Self::Ollama => {
                let content = message["content"].as_str().unwrap_or_default();
                message["content"] = json!(format!("<think>\nLet me see.\n</think>\n\n{content}"));
            }
            Self::LlamaCpp => {
                for call in calls(message) {
                    let arguments = &mut call["function"]["arguments"];
                    if let Ok(object) = serde_json::from_str(super::text(arguments)) {
                        *arguments = object;
                    }
                }
            }
            Self::OpenRouter => {
                message["reasoning_details"] =
                    json!([{"type": "reasoning.encrypted", "data": SIGNATURE}]);
            }
            Self::Gemini => {
                for call in calls(message) {
                    call["id"] = json!("");
                    call["extra_content"] = json!({"google": {"thought_signature": SIGNATURE}});
                }
                completion["choices"][0]["finish_reason"] = json!("stop");
            }
            Self::DeepSeek => message["reasoning_content"] = json!("Let me see."),
            Self::Groq => completion["service_tier"] = json!("on_demand"),
        }
    }
}

fn calls(message: &mut Value) -> impl Iterator<Item = &mut Value> {
    message.get_mut("tool_calls").and_then(Value::as_array_mut).into_iter().flatten()
}
