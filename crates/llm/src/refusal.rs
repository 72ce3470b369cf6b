//! Reads the error bodies of OpenAI and of compatible servers into one [`Error`].

use std::time::Duration;

use sanitize::{Clean, MASK};
use serde_json::Value;

use crate::{Error, Flaw};

const BILLING_CODES: [&str; 6] = [
    "insufficient_quota",
    "credit_balance_exhausted",
    "billing_hard_limit_reached",
    "organization_spend_limit_exceeded",
    "project_spend_limit_exceeded",
    "organization_usage_limit_exceeded",
];

// Compatible servers often give no code, which leaves only their wording to go by.
const BAD_KEY_WORDS: [&str; 3] = ["api key not valid", "valid api key", "api key expired"];
const NO_MODEL_WORDS: [&str; 6] = [
    "not found",
    "not exist",
    "no longer available",
    "not a valid model",
    "invalid model",
    "no endpoints found for",
];
/// DeepSeek lists its models, and need not name the one that was asked for.
const OTHER_MODELS_WORDS: [&str; 1] = ["supported api model names"];
/// One request is over the account's tokens a minute, so waiting can't help.
const OVER_RATE_WORDS: [&str; 1] = ["request too large"];
const OVERFLOW_WORDS: [&str; 5] =
    ["context length", "context size", "context window", "input token count", "prompt is too long"];
/// These come under any status: llama.cpp's is a 500, and OpenRouter's a 404.
const NO_VISION_WORDS: [&str; 6] = [
    "image_url is only supported",
    "image input is not supported",
    "support image input",
    "not a multimodal model",
    "does not support images",
    "unknown variant `image_url`",
];

const MAX_DETAIL_CHARS: usize = 300;

/// An answer that is not a success. It may echo the key, so it is never shown as it is.
pub(crate) struct Refusal {
    pub(crate) status: u16,
    pub(crate) retry_after: Option<Duration>,
    pub(crate) body: Value,
}

impl Refusal {
    /// Finds a failure that came under a 200, as OpenRouter's and DeepSeek's do.
    pub(crate) fn inside(body: &Value) -> Option<Self> {
        let choice = &body["choices"][0];
        let broke_off = matches!(
            choice["finish_reason"].as_str(),
            Some("error" | "aborted" | "insufficient_system_resource")
        );
        let holder = if broke_off { choice } else { body };
        if !broke_off && (holder["error"].is_null() || !choice.is_null()) {
            return None;
        }
        let status = holder["error"]["code"].as_u64().and_then(|code| u16::try_from(code).ok());
        let status = status.filter(|status| (400..600).contains(status)).unwrap_or(502);
        Some(Self { status, retry_after: None, body: holder.clone() })
    }

    pub(crate) fn classify(&self, model: &str, key: &str) -> Error {
        if let Some(cause) = self.providers_own() {
            return cause.classify(model, key);
        }
        let labelled = |labels: &[&str]| {
            ["code", "type"].iter().any(|field| labels.contains(&self.field(field)))
        };
        let message = self.message().to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| message.contains(word));
        let is_about_model = ["model", "this model"].iter().any(|start| message.starts_with(start))
            || !model.is_empty() && message.contains(&model.to_lowercase());
        let no_model = says(&NO_MODEL_WORDS) && is_about_model || says(&OTHER_MODELS_WORDS);
        match self.status {
            _ if labelled(&BILLING_CODES) => Error::Quota,
            _ if labelled(&["model_not_found", "model_decommissioned"]) => {
                Error::ModelNotFound(model.to_owned())
            }
            _ if labelled(&["context_length_exceeded", "exceed_context_size_error"]) => {
                Error::ContextTooLong
            }
            // Groq checks the model's answer, and reports a bad one as a bad request.
            _ if labelled(&["tool_use_failed", "output_parse_failed"]) => Flaw::BadCall.into(),
            _ if labelled(&["json_validate_failed"]) => Flaw::NotJson.into(),
            _ if says(&NO_VISION_WORDS) => Error::NoVision,
            401 => Error::Unauthorized,
            402 => Error::Quota,
            400 | 403 if says(&BAD_KEY_WORDS) => Error::Unauthorized,
            400 | 404 | 410 if no_model => Error::ModelNotFound(model.to_owned()),
            400 | 413 | 422 if says(&OVERFLOW_WORDS) => Error::ContextTooLong,
            413 | 429 if says(&OVER_RATE_WORDS) => Error::ContextTooLong,
            404 | 405 => Error::Rejected(self.detail(key, "; the base URL usually ends in /v1")),
            // llama.cpp reports its own missing flag as a server fault.
            500 if says(&["--jinja"]) => Error::Rejected(self.detail(key, "")),
            408 | 409 | 429 | 500.. => Error::Unavailable(self.detail(key, "")),
            _ => Error::Rejected(self.detail(key, "")),
        }
    }

    /// The answer of the provider behind OpenRouter, whose own message is "Provider returned error".
    fn providers_own(&self) -> Option<Self> {
        let raw = &self.error()["metadata"]["raw"];
        let parsed = raw.as_str().and_then(|text| serde_json::from_str(text).ok());
        let cause = Self { body: parsed.unwrap_or_else(|| raw.clone()), ..*self };
        (!cause.message().is_empty()).then_some(cause)
    }

    /// Gemini wraps its error in an array, and vLLM leaves out the `error` object.
    fn error(&self) -> &Value {
        let body = self.body.get(0).unwrap_or(&self.body);
        body.get("error").unwrap_or(body)
    }

    fn field(&self, name: &str) -> &str {
        self.error()[name].as_str().unwrap_or_default()
    }

    fn message(&self) -> &str {
        let error = self.error();
        [error, &error["message"], &error["detail"]]
            .into_iter()
            .find_map(Value::as_str)
            .unwrap_or("")
    }

    fn detail(&self, key: &str, hint: &str) -> Clean {
        let labels = ["code", "param"].into_iter().filter(|name| !self.field(name).is_empty());
        let mut text = format!("HTTP {}", self.status);
        text.extend(labels.map(|name| format!(" [{}]", self.field(name))));
        if !self.message().is_empty() {
            text = format!("{text}: {}", self.message());
        }
        let words = text.split_whitespace().take(MAX_DETAIL_CHARS);
        let words: Vec<_> = words.map(|word| if echoes(word, key) { MASK } else { word }).collect();
        Clean::new(format!("{}{hint}", Clean::new(words.join(" ")).truncated(MAX_DETAIL_CHARS)))
    }
}

/// Whether the word holds the key, a run of it, or its ends around a gap (`sk-ab***wxyz`).
fn echoes(word: &str, key: &str) -> bool {
    const RUN: usize = 8;
    if key.len() < RUN {
        return !key.is_empty() && word.trim_matches(|c: char| c.is_ascii_punctuation()) == key;
    }
    let holds = |part: &[u8]| word.as_bytes().windows(part.len()).any(|window| window == part);
    let key = key.as_bytes();
    let has_gap = ["*", "..", "…"].iter().any(|gap| word.contains(gap));
    key.windows(RUN).any(holds) || has_gap && (holds(&key[..3]) || holds(&key[key.len() - 3..]))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn classify(status: u16, body: Value, key: &str) -> Error {
        Refusal { status, retry_after: None, body }.classify("m1", key)
    }

    #[test]
    fn no_part_of_the_key_survives() {
        let key = "local-abcdefghijklmnopqrstuvwxyz";
        for echo in [key, "'local-ab***wxyz'.", "...wxyz", "loc…", "defghijklm"] {
            for status in [400, 403, 404, 429, 500] {
                let body = json!({"error": {"message": format!("we dislike {echo} today")}});
                let shown = classify(status, body, key).to_string();
                assert!(shown.contains(&format!("we dislike {MASK} today")), "{shown}");
            }
        }
    }

    #[test]
    fn other_servers_words_get_their_meaning() {
        let says = |message: &str| json!({"error": {"message": message}});
        let behind = |raw: Value| json!({"error": {"message": "Provider returned error", "metadata": {"raw": raw}}});
        let gone = || Error::ModelNotFound("m1".into());
        let too_large = "Request too large for model `m1` on tokens per minute (TPM): Limit 8000, Requested 9100";
        for (status, body, expected) in [
            (
                404,
                json!([says("This model models/m1 is no longer available to new users.")]),
                gone(),
            ),
            (404, says("This model models/m1-001 is no longer available."), gone()),
            (400, says("The supported API model names are a or b."), gone()),
            (
                413,
                json!({"error": {"message": too_large, "code": "rate_limit_exceeded"}}),
                Error::ContextTooLong,
            ),
            (429, says(too_large), Error::ContextTooLong),
            (400, json!({"error": {"code": "tool_use_failed"}}), Flaw::BadCall.into()),
            (400, behind(says("prompt is too long").to_string().into()), Error::ContextTooLong),
            (
                400,
                behind(says("no max_tokens")),
                Error::Rejected(Clean::new("HTTP 400: no max_tokens")),
            ),
            (
                429,
                behind("m1 is rate-limited upstream".into()),
                Error::Unavailable(Clean::new("HTTP 429: m1 is rate-limited upstream")),
            ),
            (
                400,
                behind(Value::Null),
                Error::Rejected(Clean::new("HTTP 400: Provider returned error")),
            ),
        ] {
            assert_eq!(classify(status, body, ""), expected);
        }
    }

    #[test]
    fn reads_each_shape_of_body() {
        let rejected = |text: &str| Error::Rejected(Clean::new(text));
        let gone = || Error::ModelNotFound("m1".into());
        for (status, body, expected) in [
            (404, json!({"error": "model 'm1' not found"}), gone()),
            (403, json!({"error": {"code": "model_not_found"}}), gone()),
            (400, json!({"error": {"code": "model_decommissioned"}}), gone()),
            (400, json!({"message": "maximum context length is 8"}), Error::ContextTooLong),
            (
                403,
                json!({"error": {"message": "Wrong region"}}),
                rejected("HTTP 403: Wrong region"),
            ),
            (500, json!({"error": {"message": "use --jinja"}}), rejected("HTTP 500: use --jinja")),
            (422, json!({"detail": "bad"}), rejected("HTTP 422: bad")),
            (
                404,
                json!({"detail": "Not Found"}),
                rejected("HTTP 404: Not Found; the base URL usually ends in /v1"),
            ),
            (502, Value::Null, Error::Unavailable(Clean::new("HTTP 502"))),
        ] {
            assert_eq!(classify(status, body, ""), expected);
        }
    }
}
