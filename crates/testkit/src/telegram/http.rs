//! The HTTP surface: routes, the token check, the request log and injected faults.

use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, Path, State},
    http::{StatusCode, header},
    middleware,
    response::{Html, IntoResponse, Response},
    routing::{any, get},
};
use serde_json::{Value, json};

use super::{faults::Fault, methods, params::Params, refusal::Refusal, state::Shared};
use crate::server::dropped_connection;

const MAX_UPLOAD_BYTES: usize = 50 << 20;

pub(super) fn router(shared: Shared) -> Router {
    Router::new()
        .route("/bot{token}/{method}", any(call))
        .route("/file/bot{token}/{*path}", get(download))
        .fallback(async || Refusal::new(404, "Not Found"))
        .layer(DefaultBodyLimit::max(MAX_UPLOAD_BYTES))
        .layer(middleware::map_response_with_state(shared.clone(), dated))
        .with_state(shared)
}

async fn dated(State(shared): State<Shared>, response: Response) -> impl IntoResponse {
    let date = shared.lock().now().format("%a, %d %b %Y %H:%M:%S GMT").to_string();
    ([(header::DATE, date)], response)
}

async fn call(
    State(shared): State<Shared>,
    Path((token, method)): Path<(String, String)>,
    params: Params,
) -> Response {
    let method = method.to_lowercase();
    let action = async {
        let result = methods::call(&shared, &method, &params).await;
        result.map(|result| Json(json!({"ok": true, "result": result})))
    };
    serve(&shared, &token, &method, params.fields.clone(), action).await
}

async fn download(
    State(shared): State<Shared>,
    Path((token, path)): Path<(String, String)>,
) -> Response {
    let action = async { shared.lock().files.download(&path) };
    serve(&shared, &token, "file", json!({"file_path": path}), action).await
}

/// Records a call and runs its `action`, unless the token or a fault stands in the way.
async fn serve(
    shared: &Shared,
    token: &str,
    method: &str,
    fields: Value,
    action: impl Future<Output: IntoResponse>,
) -> Response {
    let (fault, healed) = {
        let mut state = shared.lock();
        if token != state.token {
            return Refusal::new(401, "Unauthorized").into_response();
        }
        let fault = state.faults.take(method);
        if matches!(fault, Some(Fault::DeliverThenDrop)) {
            state.lost_answers.push(fields.clone());
        }
        state.requests.entry(method.to_owned()).or_default().push(fields);
        (fault, state.faults.healed())
    };
    match fault {
        None => action.await.into_response(),
        Some(Fault::Hang) => {
            healed.cancelled().await;
            action.await.into_response()
        }
        Some(Fault::DeliverThenDrop) => {
            action.await;
            dropped_connection()
        }
        Some(Fault::Drop) => dropped_connection(),
        Some(Fault::RetryAfter(seconds)) => Refusal::retry_after(seconds).into_response(),
        Some(Fault::Error(code, description)) => Refusal::new(code, description).into_response(),
        Some(Fault::BadGateway) => {
            let page = "<html><body><center><h1>502 Bad Gateway</h1></center></body></html>";
            (StatusCode::BAD_GATEWAY, Html(page)).into_response()
        }
    }
}
