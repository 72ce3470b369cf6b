//! Failures, sorted by what the caller does next.

use std::time::Duration;

use reqwest::StatusCode;
use sanitize::Clean;
use serde_json::Value as Json;

use crate::Id;

/// Notion's budget is counted by the minute, so it is whole again after one.
const DEFAULT_WAIT: Duration = Duration::from_secs(60);
const MAX_MESSAGE_CHARS: usize = 400;

/// Why a call failed. No variant holds a secret.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// Sending this again won't help: set the item aside and go on with the others.
    #[error("Notion can't accept the request ({message}); check the value and its column")]
    Invalid { message: Clean },
    /// Pause, keep the queue and tell the owner.
    #[error("Notion doesn't accept the token; copy the connection's secret into NOTION_TOKEN")]
    Unauthorized,
    /// Pause, keep the queue and tell the owner. The message ends with the remedy.
    #[error("Notion forbids this: {message}")]
    Forbidden { message: Clean },
    /// Gone for good or merely not shared: Notion doesn't say which, so erase nothing on this.
    #[error("Notion can't find the page or database; check the link and add the connection to it")]
    NotFound,
    /// Nothing was done. Any request may be sent again after the wait.
    #[error("Notion asks for fewer requests; try again in {} s", wait.as_secs())]
    RateLimited { wait: Duration },
    /// Nothing was changed. Send the request again later.
    #[error("Notion is unavailable ({cause}); try again later")]
    Transient { cause: Clean },
    /// The write may have been saved: look before writing again. If Notion named the object that a
    /// create made, that is `committed`.
    #[error(
        "Notion didn't confirm a write ({cause}); check whether it was saved before repeating it"
    )]
    UnknownFate { cause: Clean, committed: Option<Id> },
    /// The client can't be built from its settings.
    #[error("can't set up the Notion client: {problem}")]
    Misconfigured { problem: Clean },
}

/// Whether a request changes anything, which decides what a lost answer means.
#[derive(Clone, Copy)]
pub(crate) enum Effect {
    Read,
    Write,
}

impl Error {
    pub(crate) fn invalid(message: &str) -> Self {
        Self::Invalid { message: brief(message) }
    }

    pub(crate) fn transient(cause: &str) -> Self {
        Self::Transient { cause: brief(cause) }
    }

    pub(crate) fn misconfigured(problem: &str) -> Self {
        Self::Misconfigured { problem: brief(problem) }
    }

    /// The request may have arrived, but no usable answer came back.
    pub(crate) fn unanswered(effect: Effect, cause: &str, committed: Option<Id>) -> Self {
        match effect {
            Effect::Read => Self::transient(cause),
            Effect::Write => Self::UnknownFate { cause: brief(cause), committed },
        }
    }

    pub(crate) fn from_transport(
        effect: Effect,
        error: &reqwest::Error,
        proxy: Option<&net::Proxy>,
    ) -> Self {
        if error.is_connect() {
            Self::transient(&net::cause(error, proxy))
        } else if error.is_timeout() {
            Self::unanswered(effect, "timed out", None)
        } else {
            Self::unanswered(effect, &net::cause(error, proxy), None)
        }
    }

    pub(crate) fn from_response(
        effect: Effect,
        status: StatusCode,
        retry_after: Option<Duration>,
        body: &str,
    ) -> Self {
        let body: Json = serde_json::from_str(body).unwrap_or_default();
        // A proxy's own 401, 403 or 404 says nothing about the token or the page.
        let from_notion = body["object"] == "error";
        let status = status.as_u16();
        let message = match body["message"].as_str() {
            Some(message) if from_notion => format!("HTTP {status}: {message}"),
            _ => format!("HTTP {status} from a server on the way"),
        };
        let details = &body["additional_data"];
        let forbidden = |remedy: &str| Self::Forbidden {
            message: Clean::new(format!("{}; {remedy}", brief(&message).trim_end_matches('.'))),
        };
        match status {
            429 if details["rate_limit_reason"] == "public_api_request_blocked" => forbidden(
                "it has blocked the connection, and waiting won't help: ask Notion's support",
            ),
            429 | 529 => Self::RateLimited { wait: retry_after.unwrap_or(DEFAULT_WAIT) },
            413 => Self::invalid("it is over 500 KB"),
            401 if from_notion => Self::Unauthorized,
            403 if from_notion => forbidden("let the connection read, update and insert content"),
            404 if from_notion => Self::NotFound,
            408 | 409 => Self::transient(&message),
            400..500 if from_notion => Self::invalid(&message),
            ..500 => Self::transient(&message),
            _ => {
                let committed = details["committed_resource_id"].as_str();
                Self::unanswered(effect, &message, committed.and_then(|id| id.parse().ok()))
            }
        }
    }
}

/// Masks before cutting, since half a secret may no longer look like one.
fn brief(text: &str) -> Clean {
    Clean::new(text).truncated(MAX_MESSAGE_CHARS)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sorted(status: u16, body: &str) -> Error {
        Error::from_response(Effect::Write, StatusCode::from_u16(status).unwrap(), None, body)
    }

    #[test]
    fn a_proxy_cannot_declare_a_page_gone_or_a_token_bad() {
        for status in [301, 400, 401, 403, 404] {
            for body in ["", "<html>no</html>", r#"{"message":"no"}"#] {
                assert!(matches!(sorted(status, body), Error::Transient { .. }), "{status} {body}");
            }
        }
    }

    #[test]
    fn only_a_block_makes_a_429_final() {
        assert_eq!(sorted(429, "<html>"), Error::RateLimited { wait: DEFAULT_WAIT });
        let blocked = r#"{"additional_data":{"rate_limit_reason":"public_api_request_blocked"}}"#;
        assert!(matches!(sorted(429, blocked), Error::Forbidden { .. }));
        let advice = |status, body| sorted(status, body).to_string().contains("insert content");
        assert!(!advice(429, blocked) && advice(403, r#"{"object":"error"}"#));
    }
}
