//! The route that Telegram posts updates to.

use std::sync::Arc;

use axum::{
    Router,
    body::Bytes,
    extract::{Request, State},
    http::StatusCode,
    middleware,
    routing::post,
};
use messenger::telegram::{Intake, Telegram};
use tokio::sync::Mutex;

const SECRET_HEADER: &str = "x-telegram-bot-api-secret-token";

/// A body over axum's limit of 2 MB, far above any update, is refused.
pub(crate) fn router(telegram: Telegram, intake: Intake) -> Router {
    Router::new()
        .route("/telegram", post(take))
        .route_layer(middleware::map_request_with_state(telegram, check_secret))
        .with_state(Arc::new(Mutex::new(intake)))
}

/// Before the body is read, so that strangers hold no memory and no place in the line.
async fn check_secret(
    State(telegram): State<Telegram>,
    request: Request,
) -> Result<Request, StatusCode> {
    let secret = request.headers().get(SECRET_HEADER);
    let is_telegram = secret.is_some_and(|secret| telegram.is_webhook_secret(secret.as_bytes()));
    is_telegram.then_some(request).ok_or(StatusCode::UNAUTHORIZED)
}

/// Telegram sends an update again until it gets a success, which therefore follows the commit.
async fn take(State(intake): State<Arc<Mutex<Intake>>>, body: Bytes) -> StatusCode {
    match intake.lock().await.take_posted(&body).await {
        Ok(()) => StatusCode::OK,
        Err(error) => {
            tracing::warn!("can't take an update, which Telegram will send again: {error}");
            StatusCode::SERVICE_UNAVAILABLE
        }
    }
}
