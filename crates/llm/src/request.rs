//! Builds the body of a chat completion, with no field that a compatible server might not know.

use serde_json::{Value, json};

use crate::{
    Message, Purpose, Tool,
    parameters::{JsonMode, Parameters},
    schema,
};

/// Well above any language's average, which is about four in English.
const MAX_CHARS_IN_TOKEN: usize = 6;
/// A shorter prompt fits any context, and has no tools to lose.
const MIN_CHARS_TO_CUT: usize = 4_000;

/// What is asked, whichever model answers.
pub(crate) struct Request<'a> {
    pub(crate) purpose: Purpose,
    pub(crate) messages: &'a [Message],
    pub(crate) tools: &'a [Tool],
    /// The name and the schema of a structured answer.
    pub(crate) schema: Option<(&'a str, &'a Value)>,
}

impl Request<'_> {
    pub(crate) fn body(&self, model: &str, parameters: &Parameters, on_openai: bool) -> Value {
        let mut body = json!({"model": model, "messages": self.messages});
        if on_openai {
            body["store"] = json!(false);
        } else {
            join_system_messages(&mut body);
        }
        if let Some(effort) = &parameters.effort.value {
            body["reasoning_effort"] = json!(effort);
        }
        if let Some(temperature) = parameters.temperature() {
            // Widening alone would send 0.7 as 0.699999988.
            body["temperature"] = json!((f64::from(temperature) * 1e4).round() / 1e4);
        }
        if let Some(field) = parameters.limit_field.value {
            body[field] = json!(self.purpose.output_tokens() + parameters.thinking_room());
        }
        if !self.tools.is_empty() {
            body["tools"] = self.tools.iter().map(|tool| function(tool, on_openai)).collect();
        }
        if let Some((name, schema)) = self.schema {
            let mode = parameters.json.value;
            set_format(&mut body, mode, name, schema);
            // Other servers may ignore the format in silence, or enforce it unseen by the model.
            if !(on_openai && mode == JsonMode::Schema) {
                describe_format(&mut body, schema);
            }
        }
        if parameters.marks_cache.value {
            cache_only_instructions(&mut body);
        }
        body
    }

    /// Whether the server counted too few tokens to have read all of it. Zero is no count.
    pub(crate) fn seems_cut_to(&self, prompt_tokens: u64) -> bool {
        let messages = self.messages.iter().map(|message| chars(&message.0["content"]));
        let tools = self
            .tools
            .iter()
            .map(|tool| tool.description.chars().count() + chars(&tool.parameters));
        let sent: usize = messages.chain(tools).sum();
        sent >= MIN_CHARS_TO_CUT && (1..(sent / MAX_CHARS_IN_TOKEN) as u64).contains(&prompt_tokens)
    }
}

/// Of the strings alone, since each server lays a schema out in its own way. A picture is no text.
fn chars(value: &Value) -> usize {
    match value {
        Value::String(text) => text.chars().count(),
        Value::Array(items) => items.iter().map(chars).sum(),
        Value::Object(fields) if fields.contains_key("image_url") => 0,
        Value::Object(fields) => fields.values().map(chars).sum(),
        _ => 0,
    }
}

/// Many chat templates allow one system message, and only at the start.
fn join_system_messages(body: &mut Value) {
    let Some(messages) = body["messages"].as_array_mut() else { return };
    let count = messages.iter().take_while(|message| message["role"] == "system").count();
    if count > 1 {
        let texts = messages[..count].iter().filter_map(|message| message["content"].as_str());
        let joined = texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n");
        messages.drain(1..count);
        messages[0]["content"] = json!(joined);
    }
}

/// Writing to the cache costs extra, and what follows the first message differs in every turn.
fn cache_only_instructions(body: &mut Value) {
    let explicit = json!({"mode": "explicit"});
    if let Some(first) = body["messages"].get_mut(0).filter(|first| first["role"] == "system") {
        let text = first["content"].take();
        first["content"] =
            json!([{"type": "text", "text": text, "prompt_cache_breakpoint": explicit}]);
    }
    body["prompt_cache_options"] = explicit;
}

fn function(tool: &Tool, on_openai: bool) -> Value {
    let Tool { name, description, parameters } = tool;
    let mut function = json!({"name": name, "description": description});
    if on_openai {
        function["parameters"] = parameters.clone();
        function["strict"] = json!(true);
    } else {
        function["parameters"] = schema::plain(parameters);
    }
    json!({"type": "function", "function": function})
}

fn set_format(body: &mut Value, mode: JsonMode, name: &str, schema: &Value) {
    match mode {
        JsonMode::Schema => {
            let schema = json!({"name": name, "strict": true, "schema": schema});
            body["response_format"] = json!({"type": "json_schema", "json_schema": schema});
        }
        JsonMode::Object => body["response_format"] = json!({"type": "json_object"}),
        JsonMode::PromptOnly => {}
    }
}

fn describe_format(body: &mut Value, schema: &Value) {
    let Some(messages) = body["messages"].as_array_mut() else { return };
    let rule = format!("Answer only with one JSON object that follows this JSON Schema: {schema}");
    match messages.first_mut().filter(|first| first["role"] == "system") {
        Some(first) => {
            let instructions = first["content"].as_str().unwrap_or_default();
            first["content"] = json!(format!("{instructions}\n\n{rule}"));
        }
        None => messages.insert(0, json!({"role": "system", "content": rule})),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn openai_itself_gets_strict_tools_and_stores_nothing() {
        let settings = config::Settings::from_pairs([("OPENAI_API_KEY", "placeholder")]).unwrap();
        let settings = settings.model.unwrap();
        let shape = crate::strict_object([("due", crate::optional(json!({"type": "string"})))]);
        let tools = [Tool { name: "add", description: "Adds.", parameters: shape.clone() }];
        let request =
            Request { purpose: Purpose::Planner, messages: &[], tools: &tools, schema: None };
        let parameters = Parameters::guess(&settings, &settings.planner, true);

        let body = request.body(&settings.planner, &parameters, settings.endpoint.is_openai());

        let function =
            json!({"name": "add", "description": "Adds.", "parameters": shape, "strict": true});
        let expected = json!({
            "model": "gpt-6-luna",
            "reasoning_effort": "none",
            "prompt_cache_options": {"mode": "explicit"},
            "messages": [],
            "store": false,
            "max_completion_tokens": 2000,
            "tools": [{"type": "function", "function": function}],
        });
        assert_eq!(body, expected);
    }

    #[test]
    fn a_model_that_charges_for_cache_writes_caches_the_instructions_alone() {
        let settings = config::Settings::from_pairs([("OPENAI_API_KEY", "placeholder")]).unwrap();
        let messages = ["Rules", "Memory"].map(|text| Message::system(sanitize::Clean::new(text)));
        let request =
            Request { purpose: Purpose::Planner, messages: &messages, tools: &[], schema: None };
        let mut parameters = Parameters::guess(&settings.model.unwrap(), "gpt-6-luna", false);

        let body = request.body("gpt-6-luna", &parameters, true);

        let explicit = json!({"mode": "explicit"});
        let marked =
            json!([{"type": "text", "text": "Rules", "prompt_cache_breakpoint": explicit}]);
        assert_eq!(body["prompt_cache_options"], explicit);
        assert_eq!(body["messages"][0]["content"], marked);
        assert_eq!(body["messages"][1]["content"], "Memory");

        assert!(parameters.adapt("Unknown parameter: 'prompt_cache_options'", false));
        assert!(!request.body("gpt-6-luna", &parameters, true).to_string().contains("cache"));
    }

    #[test]
    fn a_count_far_below_the_prompt_shows_a_cut() {
        for (words, counted, cut) in
            [(5_000, 4_096, true), (5_000, 7_000, false), (5_000, 0, false), (100, 10, false)]
        {
            let messages = [Message::user(sanitize::Clean::new("молоко ".repeat(words)))];
            let request = Request {
                purpose: Purpose::Planner,
                messages: &messages,
                tools: &[],
                schema: None,
            };
            assert_eq!(request.seems_cut_to(counted), cut, "{words} {counted}");
        }
    }
}
