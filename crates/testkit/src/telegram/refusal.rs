//! An error in the form that the Bot API gives it.

use std::fmt::Display;

use axum::{
    Json,
    http::{StatusCode, header::RETRY_AFTER},
    response::{IntoResponse, Response},
};
use serde_json::json;

#[derive(Debug)]
pub(super) struct Refusal {
    code: u16,
    description: String,
    retry_after: Option<u32>,
    upgraded_to: Option<i64>,
}

impl Refusal {
    pub(super) fn new(code: u16, description: impl Into<String>) -> Self {
        Self { code, description: description.into(), retry_after: None, upgraded_to: None }
    }

    pub(super) fn bad_request(reason: impl Display) -> Self {
        Self::new(400, format!("Bad Request: {reason}"))
    }

    pub(super) fn retry_after(seconds: u32) -> Self {
        let description = format!("Too Many Requests: retry after {seconds}");
        Self { retry_after: Some(seconds), ..Self::new(429, description) }
    }

    pub(super) fn upgraded(id: i64) -> Self {
        Self {
            upgraded_to: Some(id),
            ..Self::bad_request("group chat was upgraded to a supergroup chat")
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.code).expect("an error code is an HTTP status");
        let mut body =
            json!({"ok": false, "error_code": self.code, "description": self.description});
        if let Some(id) = self.upgraded_to {
            body["parameters"] = json!({"migrate_to_chat_id": id});
        }
        let Some(seconds) = self.retry_after else { return (status, Json(body)).into_response() };
        body["parameters"] = json!({"retry_after": seconds});
        (status, [(RETRY_AFTER, seconds.to_string())], Json(body)).into_response()
    }
}
