//! The endpoints: record, admit, check, then play the script.

use std::{io, iter::repeat_with};

use axum::{
    Json, Router,
    body::{Body, Bytes},
    extract::{DefaultBodyLimit, Multipart, State, multipart::MultipartError},
    http::{HeaderMap, StatusCode, header::AUTHORIZATION},
    response::{Html, IntoResponse, Response},
    routing::{get, post},
};
use futures::{StreamExt, stream};
use serde_json::{Value, json};

use super::{
    Dialect, Kind, Reply, Shared, embeddings, fault::Fault, items, parts, rules, text, tokens,
};

const CREATED: u64 = 1_798_000_000;

pub(super) fn router(shared: Shared) -> Router {
    Router::new()
        .route("/v1/chat/completions", post(chat))
        .route("/v1/audio/transcriptions", post(transcribe))
        .route("/v1/embeddings", post(embed))
        .route("/v1/models", get(models))
        .layer(DefaultBodyLimit::max(64 << 20))
        .with_state(shared)
}

async fn chat(
    State(shared): State<Shared>,
    headers: HeaderMap,
    Json(request): Json<Value>,
) -> Response {
    let kind = kind_of(&request);
    let (dialect, limit, thinking) = {
        let state = shared.lock();
        (state.dialect, state.context_tokens, state.thinking_tokens)
    };
    let checked = admit(&shared, &headers, kind, &request)
        .and_then(|()| rules::check_chat(&request, dialect));
    if let Err(fault) = checked {
        return fault.render(dialect);
    }
    if dialect != Dialect::Ollama && tokens(&request) > limit {
        return Fault::context_too_long(dialect).render(dialect);
    }
    let output_limit = request["max_tokens"].as_u64().or(request["max_completion_tokens"].as_u64());
    if output_limit.is_some_and(|limit| limit <= thinking) {
        let mut body = completion(&request, json!({"content": ""}));
        body["choices"][0]["finish_reason"] = json!("length");
        return Json(body).into_response();
    }
    play(&shared, kind, &request, dialect).await
}

async fn transcribe(
    State(shared): State<Shared>,
    headers: HeaderMap,
    mut multipart: Multipart,
) -> Result<Response, MultipartError> {
    let mut form = json!({});
    while let Some(field) = multipart.next_field().await? {
        let name = field.name().unwrap_or_default().to_owned();
        form[name] = match field.file_name().map(str::to_owned) {
            Some(file) => json!({"name": file, "bytes": field.bytes().await?.len()}),
            None => json!(field.text().await?),
        };
    }
    let dialect = shared.lock().dialect;
    let checked = admit(&shared, &headers, Kind::Transcription, &form)
        .and_then(|()| rules::check_transcription(&form, dialect));
    Ok(match checked {
        Ok(()) => play(&shared, Kind::Transcription, &form, dialect).await,
        Err(fault) => fault.render(dialect),
    })
}

async fn embed(
    State(shared): State<Shared>,
    headers: HeaderMap,
    Json(request): Json<Value>,
) -> Response {
    let dialect = shared.lock().dialect;
    match admit(&shared, &headers, Kind::Embedding, &request)
        .and_then(|()| embeddings::check(&request))
    {
        Ok(()) => play(&shared, Kind::Embedding, &request, dialect).await,
        Err(fault) => fault.render(dialect),
    }
}

async fn models(State(shared): State<Shared>, headers: HeaderMap) -> Response {
    let state = shared.lock();
    if let Err(fault) = check_key(&state, &headers) {
        return fault.render(state.dialect);
    }
    let data = state.models.iter().map(|id| {
        let mut model =
            json!({"id": id, "object": "model", "created": CREATED, "owned_by": "system"});
        match (state.dialect, id.as_str()) {
            (Dialect::Gemini, _) => model["id"] = json!(format!("models/{id}")),
            (Dialect::Ollama, _) if !id.contains(':') => {
                model["id"] = json!(format!("{id}:latest"))
            }
            (_, "gpt-4.1" | "gpt-4.1-mini") => model["shutdown_date"] = json!("2027-01-14"),
            (_, "whisper-1") => model["shutdown_date"] = json!("2027-02-26"),
            _ => {}
        }
        model
    });
    Json(json!({"object": "list", "data": data.collect::<Vec<_>>()})).into_response()
}

fn kind_of(request: &Value) -> Kind {
    let gives_schema = |message: &Value| {
        message["role"] == "system" && text(&message["content"]).contains("JSON Schema")
    };
    if parts(request).any(|part| part["type"] == "image_url") {
        Kind::Vision
    } else if request.get("tools").is_some() {
        Kind::Planner
    } else if request.get("response_format").is_some()
        || items(&request["messages"]).iter().any(gives_schema)
    {
        Kind::Structured
    } else {
        Kind::Plain
    }
}

/// Records the request, then checks its key and its model.
fn admit(shared: &Shared, headers: &HeaderMap, kind: Kind, request: &Value) -> Result<(), Fault> {
    let mut state = shared.lock();
    state.requests.push((kind, request.clone()));
    check_key(&state, headers)?;
    let model = text(&request["model"]);
    if !state.models.contains(model) {
        return Err(Fault::no_model(state.dialect, model));
    }
    if kind == Kind::Vision && state.blind_models.contains(model) {
        return Err(Fault::no_vision(state.dialect));
    }
    let is_speech = model.contains("whisper") || model.contains("transcribe");
    if is_speech != (kind == Kind::Transcription)
        || model.contains("embed") != (kind == Kind::Embedding)
    {
        return Err(Fault::invalid(format!("{model} is not supported on this endpoint.")));
    }
    Ok(())
}

fn check_key(state: &super::State, headers: &HeaderMap) -> Result<(), Fault> {
    let header = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok());
    let key = header.and_then(|value| value.strip_prefix("Bearer ")).unwrap_or_default();
    if key == state.key || state.dialect == Dialect::Ollama {
        return Ok(());
    }
    Err(Fault::bad_key(state.dialect, key))
}

async fn play(shared: &Shared, kind: Kind, request: &Value, dialect: Dialect) -> Response {
    let Some(mut reply) = shared.next_reply(kind, request) else {
        return Fault::invalid(format!("unscripted {kind:?} request")).render(dialect);
    };
    let (mut finish, mut with_usage) = (None, true);
    let message = loop {
        reply = match reply {
            Reply::Held(gate, inner) => {
                gate.pass().await;
                *inner
            }
            Reply::Finishing(reason, inner) => {
                finish = Some(reason);
                *inner
            }
            Reply::WithoutUsage(inner) => {
                with_usage = false;
                *inner
            }
            Reply::Length(text) => Reply::Text(text).finishing("length"),
            Reply::Text(text) => break json!({"content": text, "refusal": null}),
            Reply::Refusal(text) => break json!({"content": null, "refusal": text}),
            Reply::Calls { text, calls } => {
                let calls: Vec<_> = calls.iter().map(|(name, args)| call(name, args)).collect();
                break json!({"content": text, "refusal": null, "tool_calls": calls});
            }
            Reply::Vectors => {
                let synonyms = shared.lock().synonyms.clone();
                return Json(embeddings::answer(request, &synonyms)).into_response();
            }
            Reply::Quota => return Fault::quota(dialect).render(dialect),
            Reply::SpendLimit => return Fault::spend_limit().render(dialect),
            Reply::RateLimited { retry_after } => {
                return Fault::rate_limited(retry_after).render(dialect);
            }
            Reply::ContextTooLong => return Fault::context_too_long(dialect).render(dialect),
            Reply::Overloaded => return Fault::overloaded().render(dialect),
            Reply::BadGateway => {
                let page = Html("<html><body><h1>502 Bad Gateway</h1></body></html>");
                return (StatusCode::BAD_GATEWAY, page).into_response();
            }
            Reply::Hang => return std::future::pending().await,
            Reply::CutBody => return cut_body(),
            Reply::Raw { status, body } => {
                let status = StatusCode::from_u16(status).expect("a valid status in the script");
                return (status, body).into_response();
            }
        };
    };
    let mut body = if kind == Kind::Transcription {
        json!({"text": message["content"], "usage": {"type": "duration", "seconds": 4}})
    } else {
        let mut body = completion(request, message);
        if let Err(fault) = dialect.reshape(request, &mut body) {
            return fault.render(dialect);
        }
        if let Some(reason) = finish {
            body["choices"][0]["finish_reason"] = json!(reason);
        }
        body
    };
    if !with_usage && let Some(body) = body.as_object_mut() {
        body.remove("usage");
    }
    Json(body).into_response()
}

fn completion(request: &Value, mut message: Value) -> Value {
    let (prompt, output) = (tokens(request), tokens(&message));
    let finish = if message.get("tool_calls").is_some() { "tool_calls" } else { "stop" };
    message["role"] = json!("assistant");
    message["annotations"] = json!([]);
    json!({
        "id": fresh_id("chatcmpl-"),
        "object": "chat.completion",
        "created": CREATED,
        "model": request["model"],
        "choices": [{"index": 0, "finish_reason": finish, "message": message}],
        "usage": {
            "prompt_tokens": prompt,
            "completion_tokens": output,
            "total_tokens": prompt + output,
            "prompt_tokens_details": {"cached_tokens": 0},
            "completion_tokens_details": {"reasoning_tokens": 0},
        },
    })
}

fn call(name: &str, arguments: &str) -> Value {
    let function = json!({"name": name, "arguments": arguments});
    json!({"id": fresh_id("call_"), "type": "function", "function": function})
}

/// Ids change on each attempt, so a client can't use them to notice a repeat.
fn fresh_id(prefix: &str) -> String {
    prefix.chars().chain(repeat_with(fastrand::alphanumeric).take(24)).collect()
}

fn cut_body() -> Response {
    let start = stream::iter([Ok(Bytes::from_static(br#"{"id":"chatcmpl-1","choices":[{"#))]);
    let cut = stream::once(async {
        // Lets the server flush the start before the connection breaks.
        tokio::task::yield_now().await;
        Err(io::Error::other("cut on purpose"))
    });
    Response::new(Body::from_stream(start.chain(cut)))
}
