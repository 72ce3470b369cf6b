//! Errors, in OpenAI's terms and as each compatible server words them.

use axum::{
    Json,
    http::{HeaderValue, StatusCode, header::RETRY_AFTER},
    response::{IntoResponse, Response},
};
use serde_json::json;

use super::Dialect;

#[derive(Debug)]
pub(super) struct Fault {
    status: u16,
    kind: &'static str,
    code: Option<&'static str>,
    param: Option<&'static str>,
    message: String,
    retry_after: Option<u64>,
    /// It comes from the provider behind OpenRouter.
    is_providers: bool,
}

impl Fault {
    fn new(status: u16, kind: &'static str, message: impl Into<String>) -> Self {
        Self {
            status,
            kind,
            code: None,
            param: None,
            message: message.into(),
            retry_after: None,
            is_providers: false,
        }
    }

    pub(super) fn invalid(message: impl Into<String>) -> Self {
        Self::new(400, "invalid_request_error", message)
    }

    pub(super) fn code(self, code: &'static str) -> Self {
        Self { code: Some(code), ..self }
    }

    pub(super) fn param(self, param: &'static str) -> Self {
        Self { param: Some(param), ..self }
    }

    pub(super) fn status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    /// Like the real one, it echoes both ends of the key.
    pub(super) fn bad_key(dialect: Dialect, key: &str) -> Self {
        if dialect == Dialect::Gemini {
            return Self::invalid("API key not valid. Please pass a valid API key.");
        }
        let head = key.get(..8).unwrap_or_default();
        let tail = key.get(key.len().saturating_sub(4)..).unwrap_or_default();
        Self::invalid(format!("Incorrect API key provided: {head}********{tail}."))
            .code("invalid_api_key")
            .status(401)
    }

    pub(super) fn no_model(dialect: Dialect, model: &str) -> Self {
        match dialect {
            Dialect::Ollama => Self::new(404, "api_error", format!("model '{model}' not found")),
            Dialect::OpenRouter => Self::invalid(format!("{model} is not a valid model ID")),
            Dialect::Gemini => {
                Self::invalid(format!("This model models/{model} is no longer available."))
                    .status(404)
            }
            Dialect::DeepSeek => Self::invalid("The supported API model names are one or another."),
            _ => Self::invalid(format!("The model `{model}` does not exist."))
                .code("model_not_found")
                .status(404),
        }
    }

    pub(super) fn no_vision(dialect: Dialect) -> Self {
        match dialect {
            Dialect::LlamaCpp | Dialect::Gemma => Self::new(
                500,
                "server_error",
                "image input is not supported - hint: if this is unexpected, you may need to provide the mmproj",
            ),
            Dialect::Ollama | Dialect::OllamaCloud => {
                Self::new(500, "api_error", "this model does not support image input")
            }
            Dialect::OpenRouter => {
                Self::invalid("No endpoints found that support image input").status(404)
            }
            _ => Self::invalid(
                "Invalid content type. image_url is only supported by certain models.",
            ),
        }
    }

    pub(super) fn context_too_long(dialect: Dialect) -> Self {
        match dialect {
            Dialect::LlamaCpp => Self::new(400, "exceed_context_size_error", "request too big"),
            Dialect::Gemini => Self::invalid("The input token count exceeds the maximum allowed."),
            Dialect::Groq => {
                Self::new(413, "tokens", "Request too large on tokens per minute (TPM): Limit 8000")
                    .code("rate_limit_exceeded")
            }
            Dialect::OpenRouter => {
                Self { is_providers: true, ..Self::context_too_long(Dialect::Gemini) }
            }
            Dialect::DeepSeek => {
                Self::invalid("This model's maximum context length is smaller than the request.")
            }
            _ => Self::invalid("Input tokens exceed the configured limit.")
                .code("context_length_exceeded")
                .param("messages"),
        }
    }

    pub(super) fn quota(dialect: Dialect) -> Self {
        match dialect {
            Dialect::OpenAi | Dialect::Groq | Dialect::Ollama => {
                Self::new(429, "insufficient_quota", "You exceeded your current quota.")
                    .code("insufficient_quota")
            }
            _ => Self::new(402, "unknown_error", "Insufficient Balance"),
        }
    }

    pub(super) fn spend_limit() -> Self {
        Self::new(429, "invalid_request_error", "The project has reached its spend limit.")
            .code("project_spend_limit_exceeded")
    }

    pub(super) fn rate_limited(retry_after: Option<u64>) -> Self {
        Self { retry_after, ..Self::new(429, "requests", "Rate limit reached.") }
            .code("rate_limit_exceeded")
    }

    pub(super) fn overloaded() -> Self {
        Self::new(503, "server_error", "The server is overloaded.").code("server_is_overloaded")
    }

    pub(super) fn render(self, dialect: Dialect) -> Response {
        let Self { mut status, kind, code, param, message, retry_after, is_providers } = self;
        let body = match dialect {
            Dialect::LlamaCpp => {
                json!({"error": {"code": status, "message": message, "type": kind}})
            }
            Dialect::Gemini => json!([{"error": {"code": status, "message": message}}]),
            Dialect::OpenRouter if is_providers => {
                let metadata = json!({"raw": json!({"error": {"message": message}}).to_string()});
                json!({"error": {"code": status, "message": "Provider returned error", "metadata": metadata}})
            }
            Dialect::OpenRouter => json!({"error": {"code": status, "message": message}}),
            _ => json!({"error": {"message": message, "type": kind, "param": param, "code": code}}),
        };
        // OpenRouter has sent its 200 before it learns that the provider failed.
        if dialect == Dialect::OpenRouter && status >= 500 {
            status = 200;
        }
        let status = StatusCode::from_u16(status).expect("a valid status");
        let mut response = (status, Json(body)).into_response();
        if let Some(seconds) = retry_after {
            response.headers_mut().insert(RETRY_AFTER, HeaderValue::from(seconds));
        }
        response
    }
}
