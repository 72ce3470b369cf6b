//! What a supervisor and Prometheus ask. None of it needs a token, or holds anything of people's.

use std::time::{Duration, Instant};

use axum::{
    extract::{MatchedPath, Request, State},
    http::StatusCode,
    middleware::Next,
    response::Response,
};
use db::queue::{Backlog, Queue};
use telemetry::{HTTP, JOBS_DEAD, JOBS_OVERDUE, JOBS_WAITING};

use crate::{
    Api,
    error::{Error, Result},
};

const PATIENCE: Duration = Duration::from_secs(3);

pub(crate) async fn ready(State(api): State<Api>) -> Result<&'static str> {
    let is_writable = async {
        let (mut tx, _connection) = api.begin().await.ok()?;
        let mode = sqlx::query_scalar("SELECT current_setting('transaction_read_only') = 'off'");
        mode.fetch_one(&mut *tx).await.ok()
    };
    match tokio::time::timeout(PATIENCE, is_writable).await {
        Ok(Some(true)) => Ok("ready\n"),
        _ => Err(Error::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "Postgres doesn't answer, or is read-only; `todo_bot doctor` tells more",
        )),
    }
}

/// With Postgres away, the queues are left out and the rest is still told.
pub(crate) async fn metrics(State(api): State<Api>) -> Result<String> {
    let backlogs = tokio::time::timeout(PATIENCE, backlogs(&api)).await;
    for gauge in [&JOBS_WAITING, &JOBS_OVERDUE, &JOBS_DEAD] {
        gauge.reset();
    }
    for jobs in backlogs.into_iter().flatten().flatten() {
        JOBS_WAITING.with_label_values(&[&jobs.kind]).set(jobs.waiting);
        JOBS_OVERDUE.with_label_values(&[&jobs.kind]).set(jobs.overdue_seconds);
        JOBS_DEAD.with_label_values(&[&jobs.kind]).set(jobs.dead);
    }
    telemetry::render().map_err(|error| Error::new(StatusCode::INTERNAL_SERVER_ERROR, error))
}

async fn backlogs(api: &Api) -> Result<Vec<Backlog>> {
    let (mut tx, _connection) = api.begin().await?;
    let mut all = tx.backlog(Queue::Jobs).await?;
    all.extend(tx.backlog(Queue::NotionSync).await?);
    Ok(all)
}

pub(crate) async fn timed(route: MatchedPath, request: Request, next: Next) -> Response {
    let start = Instant::now();
    let response = next.run(request).await;
    HTTP.with_label_values(&[route.as_str(), response.status().as_str()])
        .observe(start.elapsed().as_secs_f64());
    response
}
