//! The same memory for other programs: the HTTP API and MCP. docs/api.md is the manual.

mod caller;
mod endpoint;
mod error;
mod feed;
mod fields;
mod health;
mod mcp;
mod openapi;
mod origin;
mod rate;
mod routes;
mod server;

use std::sync::Arc;

use actions::Services;
use axum::{Json, Router, http::StatusCode, middleware, routing::get};
pub use server::Server;
use tokio::sync::Semaphore;

use crate::{error::Error, rate::Rates};

/// What all requests share.
#[derive(Clone)]
struct Api {
    services: Services,
    rates: Arc<Rates>,
    /// Half of the pool, so that a flood of requests can't hold up a reminder.
    connections: Arc<Semaphore>,
}

pub fn router(services: Services) -> Router {
    let settings = &services.settings;
    let api = Api {
        rates: Arc::new(Rates::new(settings.http.requests_per_minute)),
        connections: Arc::new(Semaphore::new((settings.database.pool_size as usize / 2).max(1))),
        services,
    };
    let no_route = async || {
        Error::new(StatusCode::NOT_FOUND, "there is no such route; /openapi.json lists them")
    };
    let no_method = async || {
        Error::new(
            StatusCode::METHOD_NOT_ALLOWED,
            "this route takes another method; see /openapi.json",
        )
    };
    routes::all()
        .into_iter()
        .fold(Router::new(), |router, endpoint| router.route(endpoint.path, endpoint.handler))
        .route("/openapi.json", get(async || Json(openapi::document(&routes::all()))))
        .route("/calendar/{file}", get(feed::serve))
        .route("/mcp", mcp::handler())
        .route_layer(middleware::from_fn(health::timed))
        .route("/healthz", get(async || "alive\n"))
        .route("/readyz", get(health::ready))
        .route("/metrics", get(health::metrics))
        .fallback(no_route)
        .method_not_allowed_fallback(no_method)
        .with_state(api)
}
