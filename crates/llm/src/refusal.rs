//! Reads the error bodies of OpenAI and of compatible servers into one [`Error`].

use std::time::Duration;

use sanitize::{Clean, MASK};
use serde_json::Value;

use crate::Error;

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
const NO_MODEL_WORDS: [&str; 5] =
    ["not found", "not exist", "not a valid model", "invalid model", "no endpoints found for"];
const OVERFLOW_WORDS: [&str; 5] =
    ["context length", "context size", "context window", "input token count", "prompt is too long"];

const MAX_DETAIL_CHARS: usize = 300;

/// An answer that is not a success. It may echo the key, so it is never shown as it is.
#[derive(thiserror::Error)]
#[error("HTTP {status}")]
pub(crate) struct Refusal {
    pub(crate) status: u16,
    pub(crate) retry_after: Option<Duration>,
    pub(crate) body: Value,
}

impl std::fmt::Debug for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Refusal").field("status", &self.status).finish_non_exhaustive()
    }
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
        let labelled = |labels: &[&str]| {
            ["code", "type"].iter().any(|field| labels.contains(&self.field(field)))
        };
        let message = self.message().to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| message.contains(word));
        let no_model = says(&NO_MODEL_WORDS)
            && (message.starts_with("model")
                || !model.is_empty() && message.contains(&model.to_lowercase()));
        match self.status {
            _ if labelled(&BILLING_CODES) => Error::Quota,
            _ if labelled(&["model_not_found", "model_decommissioned"]) => {
                Error::ModelNotFound(model.to_owned())
            }
            _ if labelled(&["context_length_exceeded", "exceed_context_size_error"]) => {
                Error::ContextTooLong
            }
            401 => Error::Unauthorized,
            402 => Error::Quota,
            400 | 403 if says(&BAD_KEY_WORDS) => Error::Unauthorized,
            400 | 404 | 410 if no_model => Error::ModelNotFound(model.to_owned()),
            400 | 413 | 422 if says(&OVERFLOW_WORDS) => Error::ContextTooLong,
            404 | 405 => Error::Rejected(self.detail(key, "; the base URL usually ends in /v1")),
            // llama.cpp reports its own missing flag as a server fault.
            500 if says(&["--jinja"]) => Error::Rejected(self.detail(key, "")),
            408 | 409 | 429 | 500.. => Error::Unavailable(self.detail(key, "")),
            _ => Error::Rejected(self.detail(key, "")),
        }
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
