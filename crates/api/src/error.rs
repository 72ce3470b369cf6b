//! Every refusal, as JSON that names the field at fault.

use std::fmt::Display;

use axum::{
    Json,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use sanitize::Clean;
use schemars::JsonSchema;
use serde::Serialize;

/// A parser's complaint may quote its input at any length.
const MAX_MESSAGE: usize = 300;

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Error {
    /// What is wrong, and how to mend it.
    #[serde(rename = "error")]
    message: String,
    /// The field at fault, such as `messages[3].role`.
    field: Option<String>,
    #[serde(skip)]
    status: StatusCode,
    #[serde(skip)]
    retry_after_seconds: Option<i64>,
}

impl Error {
    pub(crate) fn new(status: StatusCode, message: impl Display) -> Self {
        let message = Clean::new(message.to_string()).truncated(MAX_MESSAGE).into_string();
        Self { message, field: None, status, retry_after_seconds: None }
    }

    pub(crate) fn invalid(field: &str, problem: impl Display) -> Self {
        Self::about(StatusCode::BAD_REQUEST, field, problem)
    }

    /// For a field that masking has left with nothing to store.
    pub(crate) fn only_a_secret(field: &str) -> Self {
        Self::invalid(field, "holds only a secret, and secrets are not stored")
    }

    pub(crate) fn about(status: StatusCode, field: &str, problem: impl Display) -> Self {
        let field = Clean::new(field).truncated(MAX_MESSAGE).into_string();
        let error = Self::new(status, problem);
        Self { message: format!("{field}: {}", error.message), field: Some(field), ..error }
    }

    pub(crate) fn retry_after(self, seconds: i64) -> Self {
        Self { retry_after_seconds: Some(seconds), ..self }
    }

    pub(crate) fn into_message(self) -> String {
        self.message
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        if matches!(error, sqlx::Error::RowNotFound) {
            return Self::new(StatusCode::CONFLICT, "the user was erased meanwhile");
        }
        tracing::error!("a request failed: {error}");
        let message = "the database did not take the request; try again, and see the server's log";
        Self::new(StatusCode::SERVICE_UNAVAILABLE, message).retry_after(5)
    }
}

impl<E: Display> From<serde_path_to_error::Error<E>> for Error {
    fn from(error: serde_path_to_error::Error<E>) -> Self {
        let (path, problem) = (error.path().to_string(), error.inner().to_string());
        // Serde puts these two at the object, and names the field only in its words.
        let named = ["missing field `", "duplicate field `"]
            .iter()
            .find_map(|opening| problem.strip_prefix(opening)?.split('`').next());
        let field = match (path.trim_end_matches(['.', '?']), named) {
            ("", named) => named.unwrap_or("body").to_owned(),
            (path, Some(named)) => format!("{path}.{named}"),
            (path, None) => path.to_owned(),
        };
        Self::invalid(&field, problem)
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let mut response = (self.status, Json(&self)).into_response();
        let headers = response.headers_mut();
        if self.status == StatusCode::UNAUTHORIZED {
            headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        if let Some(seconds) = self.retry_after_seconds {
            headers.insert(header::RETRY_AFTER, seconds.into());
        }
        response
    }
}
