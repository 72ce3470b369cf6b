//! How compatible servers depart from OpenAI, in what they accept and in what they answer.

use serde_json::{Value, json};

use super::{fault::Fault, items, text};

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
    #[default]
    OpenAi,
    /// Its compatibility endpoint, which ignores `response_format`.
    Anthropic,
    /// Ignores the key and the context limit, and thinks aloud in `<think>` tags.
    Ollama,
    /// Ignores `response_format`.
    OllamaCloud,
    /// With a tag-style template. Gives `arguments` as an object, and a null in them as `"null"`.
    LlamaCpp,
    /// Gemma 4's template on llama.cpp or Ollama, which hides from the model what an `anyOf` holds.
    Gemma,
    /// Refuses a list of types, and puts a constrained answer in `reasoning_content`.
    LmStudio,
    /// Reports a provider's failure under a 200, wants `reasoning_details` replayed, and ignores
    /// `response_format`, as it does for a model that lacks it.
    OpenRouter,
    /// Refuses unknown fields, gives empty call ids, and wants its thought signature replayed.
    Gemini,
    /// Refuses `json_schema`, and wants `reasoning_content` replayed.
    DeepSeek,
    /// Refuses an empty `required`, a call that doesn't fit its tool, and `.oga` for every model.
    /// Names a service tier that OpenAI lacks.
    Groq,
}

impl Dialect {
    pub const ALL: [Self; 11] = [
        Self::OpenAi,
        Self::Anthropic,
        Self::Ollama,
        Self::OllamaCloud,
        Self::LlamaCpp,
        Self::Gemma,
        Self::LmStudio,
        Self::OpenRouter,
        Self::Gemini,
        Self::DeepSeek,
        Self::Groq,
    ];

    pub(super) fn check(self, request: &Value) -> Result<(), Fault> {
        let mut fields = request.as_object().into_iter().flat_map(|object| object.keys());
        if self == Self::Gemini
            && let Some(field) = fields.find(|field| !GEMINI_FIELDS.contains(&field.as_str()))
        {
            return Err(Fault::invalid(format!("Unknown name \"{field}\": Cannot find field.")));
        }
        let has = |part: &str| {
            ["tools", "response_format"]
                .iter()
                .any(|field| request[field].to_string().contains(part))
        };
        let refusal = match self {
            Self::DeepSeek if request["response_format"]["type"] == "json_schema" => {
                Some("This response_format type is unavailable now")
            }
            Self::Groq if has(r#""required":[]"#) => {
                Some("invalid JSON schema for tool: 'required' present but 'properties' is missing")
            }
            Self::LmStudio if has(r#""type":["#) => Some("ValueError: 'type' must be a string"),
            _ => None,
        };
        refusal.map_or(Ok(()), |why| Err(Fault::invalid(why)))?;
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

    /// Rewrites a completion in OpenAI's shape into what this server would make of it.
    pub(super) fn reshape(self, request: &Value, completion: &mut Value) -> Result<(), Fault> {
        let message = &mut completion["choices"][0]["message"];
        if matches!(self, Self::Anthropic | Self::OllamaCloud | Self::OpenRouter)
            && !prompt_names_fields(request, &request["response_format"]["json_schema"]["schema"])
        {
            message["content"] =
                json!("Here is what I found: nothing that I could put in that form.");
        }
        for call in calls(message) {
            self.reshape_arguments(request, &mut call["function"])?;
        }
        match self {
            Self::OpenAi | Self::Anthropic | Self::OllamaCloud | Self::LlamaCpp | Self::Gemma => {}
            Self::Ollama => {
                let content = message["content"].as_str().unwrap_or_default();
                message["content"] = json!(format!("<think>\nLet me see.\n</think>\n\n{content}"));
            }
            Self::LmStudio if request["response_format"]["type"] == "json_schema" => {
                message["reasoning_content"] =
                    std::mem::replace(&mut message["content"], json!(""));
            }
            Self::LmStudio => {}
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
        Ok(())
    }

    /// What becomes of a call's arguments, given the schema that the tool was offered with.
    fn reshape_arguments(self, request: &Value, function: &mut Value) -> Result<(), Fault> {
        let mut tools = items(&request["tools"]).iter().map(|tool| &tool["function"]);
        let tool = tools.find(|tool| tool["name"] == function["name"]);
        let schema = tool.map_or(&Value::Null, |tool| &tool["parameters"]);
        let Ok(Value::Object(mut given)) = serde_json::from_str(text(&function["arguments"]))
        else {
            return Ok(());
        };
        let is_union = |name: &str| schema["properties"][name]["anyOf"].is_array();
        let required = || items(&schema["required"]).iter().map(text);
        match self {
            Self::LlamaCpp => {
                for name in required().filter(|name| is_union(name)) {
                    given.entry(name).or_insert(Value::Null);
                }
                given
                    .values_mut()
                    .filter(|value| value.is_null())
                    .for_each(|null| *null = json!("null"));
                function["arguments"] = given.into();
            }
            Self::Gemma => {
                given.retain(|name, _| !is_union(name));
                function["arguments"] = Value::from(given).to_string().into();
            }
            Self::Groq
                if required().any(|name| !given.contains_key(name))
                    || given.iter().any(|(name, value)| value.is_null() && !is_union(name)) =>
            {
                return Err(Fault::invalid(
                    "Tool call validation failed: parameters did not match schema",
                )
                .code("tool_use_failed"));
            }
            _ => {}
        }
        Ok(())
    }
}

/// Whether a model that sees only the messages could know every field of the schema.
fn prompt_names_fields(request: &Value, schema: &Value) -> bool {
    let is_named = |name: &str| {
        let quoted = format!("\"{name}\"");
        items(&request["messages"])
            .iter()
            .any(|message| text(&message["content"]).contains(&quoted))
    };
    let mut fields = schema["properties"].as_object().into_iter().flatten();
    fields.all(|(name, field)| is_named(name) && prompt_names_fields(request, &field["items"]))
}

fn calls(message: &mut Value) -> impl Iterator<Item = &mut Value> {
    message.get_mut("tool_calls").and_then(Value::as_array_mut).into_iter().flatten()
}
