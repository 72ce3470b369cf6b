//! The route that Telegram posts updates to.

use std::sync::Arc;

use axum::{
    Router,
    body::Bytes,
    extract::State,
    http::{HeaderMap, StatusCode},
    routing::post,
};
use messenger::telegram::Intake;
use tokio::sync::Mutex;

const SECRET_HEADER: &str = "x-telegram-bot-api-secret-token";

/// A body over axum's limit of 2 MB, far above any update, is refused.
pub(crate) fn router(intake: Intake) -> Router {
    Router::new().route("/telegram", post(take)).with_state(Arc::new(Mutex::new(intake)))
}

/// Telegram sends an update again until it gets a success, which therefore follows the commit.
async fn take(
    State(intake): State<Arc<Mutex<Intake>>>,
    headers: HeaderMap,
    body: Bytes,
) -> StatusCode {
    let mut intake = intake.lock().await;
    if !headers.get(SECRET_HEADER).is_some_and(|secret| intake.is_webhook_secret(secret.as_bytes()))
    {
        return StatusCode::UNAUTHORIZED;
    }
    match intake.take_posted(&body).await {
        Ok(()) => StatusCode::OK,
        Err(error) => {
            tracing::warn!("can't take an update, which Telegram will send again: {error}");
            StatusCode::SERVICE_UNAVAILABLE
        }
    }
}
