//! A request's way: log, hook, faults, token, rate limit, and then the API.

use std::{collections::VecDeque, mem, sync::Arc};

use axum::{
    Router,
    body::Bytes,
    extract::{self, DefaultBodyLimit},
    http::{HeaderMap, Method, StatusCode, Uri, header},
    response::{Html, IntoResponse, Response},
};
use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::{
    Call, Fault, Request, Shared, State, TOKEN,
    api::{self, Refusal},
    model::dashed,
};
use crate::server::dropped_connection;

const API_VERSION: &str = "2026-03-11";
const MAX_BODY_BYTES: usize = 500_000;
const RATE_WINDOW: TimeDelta = TimeDelta::seconds(60);

type Hook = Arc<dyn Fn(&Request) -> Option<Fault> + Send + Sync>;

#[derive(Default)]
pub(super) struct Traffic {
    pub(super) log: Vec<Request>,
    pub(super) violations: Vec<String>,
    pub(super) hook: Option<Hook>,
    pub(super) queued: Vec<(Call, Fault)>,
    pub(super) prefs: Option<Fault>,
    pub(super) rate_limit: Option<usize>,
    admitted: VecDeque<DateTime<Utc>>,
    healed: CancellationToken,
}

impl Traffic {
    /// Returns the hook, to be dropped outside the lock.
    pub(super) fn heal(&mut self) -> Option<Hook> {
        self.queued.clear();
        self.prefs = None;
        mem::take(&mut self.healed).cancel();
        self.hook.take()
    }

    fn fault_for(&mut self, call: Call) -> Option<Fault> {
        let queued = self.queued.iter().position(|(kind, _)| *kind == call);
        queued.map(|index| self.queued.remove(index).1).or(self.prefs)
    }

    fn admit(&mut self, now: DateTime<Utc>) -> Result<(), Refusal> {
        let Some(limit) = self.rate_limit else { return Ok(()) };
        while self.admitted.front().is_some_and(|&at| at + RATE_WINDOW <= now) {
            self.admitted.pop_front();
        }
        if self.admitted.len() >= limit {
            let wait = *self.admitted.front().unwrap_or(&now) + RATE_WINDOW - now;
            return Err(Refusal::rate_limited(wait.as_seconds_f64().ceil() as u32));
        }
        self.admitted.push_back(now);
        Ok(())
    }
}

pub(super) fn router(shared: Arc<Shared>) -> Router {
    Router::new().fallback(serve).layer(DefaultBodyLimit::disable()).with_state(shared)
}

pub(super) fn parse(shared: &Shared, method: &Method, uri: &Uri, bytes: &[u8]) -> Request {
    let body: Value = serde_json::from_slice(bytes).unwrap_or_default();
    let (call, id) = route(method, uri.path(), &body);
    Request { call, id: id.and_then(dashed), body, at: (shared.now)() }
}

pub(super) async fn serve(
    extract::State(shared): extract::State<Arc<Shared>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    bytes: Bytes,
) -> Response {
    let request = parse(&shared, &method, &uri, &bytes);
    let call = request.call;
    let hook = shared.lock().traffic.hook.clone();
    let hooked = hook.and_then(|hook| hook(&request));

    let (response, hang) = {
        let state = &mut *shared.lock();
        let fault = hooked.or_else(|| state.traffic.fault_for(call));
        let request_id = format!("00000000-0000-4000-8000-{:012x}", state.traffic.log.len());
        let response = match fault {
            None => reply(execute(state, &request, &uri, &headers, &bytes), &request_id),
            Some(fault) => {
                let saved = fault.saves().then(|| execute(state, &request, &uri, &headers, &bytes));
                fail(fault, committed(call, saved.and_then(Result::ok)), &request_id)
            }
        };
        state.traffic.log.push(request);
        let hangs = matches!(fault, Some(Fault::Hang | Fault::SaveThenHang));
        (response, hangs.then(|| state.traffic.healed.clone()))
    };
    if let Some(healed) = hang {
        healed.cancelled().await;
    }
    response
}

fn route<'a>(method: &Method, path: &'a str, body: &Value) -> (Call, Option<&'a str>) {
    let segments: Vec<_> = path.strip_prefix("/v1/").unwrap_or_default().split('/').collect();
    let continues = !body["start_cursor"].is_null();
    match (method.as_str(), &segments[..]) {
        ("GET", ["users", "me"]) => (Call::Me, None),
        ("POST", ["search"]) => (Call::Search, None),
        ("POST", ["databases"]) => (Call::CreateDatabase, None),
        ("GET", ["databases", id]) => (Call::RetrieveDatabase, Some(id)),
        ("GET", ["data_sources", id]) => (Call::RetrieveDataSource, Some(id)),
        ("PATCH", ["data_sources", id]) => (Call::UpdateDataSource, Some(id)),
        ("POST", ["data_sources", id, "query"]) if continues => (Call::QueryNextPage, Some(id)),
        ("POST", ["data_sources", id, "query"]) => (Call::Query, Some(id)),
        ("POST", ["pages"]) => (Call::CreatePage, None),
        ("GET", ["pages", id]) => (Call::RetrievePage, Some(id)),
        ("PATCH", ["pages", id]) => (Call::UpdatePage, Some(id)),
        ("PATCH", ["blocks", id, "children"]) => (Call::AppendBlocks, Some(id)),
        ("GET", ["blocks", id, "children"]) => (Call::ListBlocks, Some(id)),
        _ => (Call::Unknown, None),
    }
}

fn execute(
    state: &mut State,
    request: &Request,
    uri: &Uri,
    headers: &HeaderMap,
    bytes: &[u8],
) -> api::Answer {
    let answer = check_envelope(request, headers, bytes)
        .and_then(|()| state.traffic.admit(request.at))
        .and_then(|()| api::answer(&mut state.workspace, request, uri.query().unwrap_or_default()));
    if let Err(Refusal { status: 400 | 413 | 429, message, .. }) = &answer {
        state.traffic.violations.push(format!("{:?}: {message}", request.call));
    }
    answer
}

fn check_envelope(request: &Request, headers: &HeaderMap, bytes: &[u8]) -> Result<(), Refusal> {
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    if request.call == Call::Unknown {
        Err(Refusal::unknown_path())
    } else if header("authorization").strip_prefix("Bearer ") != Some(TOKEN) {
        Err(Refusal::unauthorized())
    } else if header("notion-version") != API_VERSION {
        Err(Refusal::new(
            400,
            "missing_version",
            format!("Notion-Version should be {API_VERSION}."),
        ))
    } else if bytes.len() > MAX_BODY_BYTES {
        Err(Refusal::new(413, "validation_error", "Request body too large."))
    } else if bytes.is_empty()
        || request.body.is_object() && header("content-type").starts_with("application/json")
    {
        Ok(())
    } else {
        Err(Refusal::new(400, "invalid_json", "Error parsing JSON body."))
    }
}

/// How a 503 names what the request created before it failed.
fn committed(call: Call, answer: Option<String>) -> Option<(&'static str, Value)> {
    let answer: Value = serde_json::from_str(&answer?).ok()?;
    match call {
        Call::CreatePage | Call::CreateDatabase => {
            Some(("committed_resource_id", answer["id"].clone()))
        }
        Call::AppendBlocks => {
            let ids = answer["results"].as_array()?.iter().map(|block| block["id"].clone());
            Some(("committed_child_ids", ids.collect()))
        }
        _ => None,
    }
}

fn fail(fault: Fault, committed: Option<(&str, Value)>, request_id: &str) -> Response {
    let html = |status: StatusCode| (status, Html(format!("<html><h1>{status}</h1></html>")));
    let unavailable = || Refusal::new(503, "service_unavailable", "Notion is unavailable.");
    let refusal = match fault {
        Fault::Drop | Fault::Hang | Fault::SaveThenDrop | Fault::SaveThenHang => {
            return dropped_connection();
        }
        Fault::HtmlForbidden => return html(StatusCode::FORBIDDEN).into_response(),
        Fault::HtmlBadGateway => return html(StatusCode::BAD_GATEWAY).into_response(),
        Fault::Unauthorized => Refusal::unauthorized(),
        Fault::Forbidden => Refusal::new(403, "restricted_resource", "Insufficient permissions."),
        Fault::Conflict => Refusal::new(409, "conflict_error", "Conflict occurred while saving."),
        Fault::RateLimited(seconds) => Refusal::rate_limited(seconds),
        Fault::Internal => Refusal::new(500, "internal_server_error", "Unexpected error occurred."),
        Fault::Unavailable => unavailable(),
        Fault::GatewayTimeout => Refusal::new(504, "gateway_timeout", "The request timed out."),
        Fault::Overloaded => {
            Refusal { retry_after: Some(1), ..Refusal::new(529, "service_overload", "Overloaded.") }
        }
        Fault::SaveThenUnavailable { with_id } => {
            let mut details = json!({"retry_guidance": ["Check for the change before retrying."]});
            if let Some((key, ids)) = committed.filter(|_| with_id) {
                details[key] = ids;
            }
            Refusal { details: Box::new(details), ..unavailable() }
        }
    };
    reply(Err(refusal), request_id)
}

fn reply(answer: api::Answer, request_id: &str) -> Response {
    let mut response = Response::builder()
        .header(header::CONTENT_TYPE, "application/json; charset=utf-8")
        .header("x-notion-request-id", request_id);
    let object = match answer {
        Ok(object) => object,
        Err(refusal) => {
            response = response.status(refusal.status);
            if let Some(seconds) = refusal.retry_after {
                response = response.header(header::RETRY_AFTER, seconds);
            }
            refusal.render()
        }
    };
    let unclosed = object.strip_suffix('}').expect("every answer is an object");
    let body = format!(r#"{unclosed},"request_id":"{request_id}"}}"#);
    response.body(body.into()).expect("a valid status and headers")
}
