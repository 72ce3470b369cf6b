//! Stands between the bot and the model's server, and keeps what passes.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Instant,
};

use anyhow::Result;
use axum::{
    Router,
    body::Bytes,
    extract::State,
    http::{Method, StatusCode, Uri, header::CONTENT_TYPE},
};
use serde::Serialize;
use serde_json::Value;
use tokio::net::TcpListener;

/// One chat completion.
#[derive(Clone, Serialize)]
pub(crate) struct Exchange {
    pub(crate) request: Value,
    pub(crate) status: u16,
    pub(crate) answer: Value,
    seconds: u64,
}

impl Exchange {
    pub(crate) fn offers_tools(&self) -> bool {
        self.request["tools"].is_array()
    }

    pub(crate) fn texts(&self, role: &str) -> impl Iterator<Item = &str> {
        let messages = self.request["messages"].as_array().into_iter().flatten();
        messages
            .filter(move |message| message["role"] == role)
            .filter_map(|message| message["content"].as_str())
    }

    /// The model's calls, or else its words.
    pub(crate) fn said(&self) -> String {
        let message = &self.answer["choices"][0]["message"];
        match message["tool_calls"].as_array().filter(|calls| !calls.is_empty()) {
            Some(calls) => calls.iter().map(|call| call["function"].to_string()).collect(),
            None => message["content"].as_str().unwrap_or_default().to_owned(),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Relay {
    server: String,
    key: Option<String>,
    client: reqwest::Client,
    exchanges: Arc<Mutex<Vec<Exchange>>>,
}

impl Relay {
    /// Also gives the base URL at which it listens.
    pub(crate) async fn start(server: &str, key: Option<String>) -> Result<(Self, String)> {
        let server = server.trim_end_matches('/').to_owned();
        let client = net::client(&server.parse()?, None)?.build()?;
        let relay = Self { server, key, client, exchanges: Arc::default() };
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let url = format!("http://{}/v1", listener.local_addr()?);
        let router = Router::new().fallback(pass_on).with_state(relay.clone());
        tokio::spawn(axum::serve(listener, router).into_future());
        Ok((relay, url))
    }

    pub(crate) fn exchanges(&self) -> MutexGuard<'_, Vec<Exchange>> {
        self.exchanges.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn pass_on(
    State(relay): State<Relay>,
    method: Method,
    uri: Uri,
    body: Bytes,
) -> (StatusCode, Bytes) {
    let (start, url) =
        (Instant::now(), format!("{}{}", relay.server, uri.path().trim_start_matches("/v1")));
    let mut request = relay.client.request(method, url).header(CONTENT_TYPE, "application/json");
    if let Some(key) = &relay.key {
        request = request.bearer_auth(key);
    }
    let sent = async {
        let response = request.body(body.clone()).send().await?;
        reqwest::Result::Ok((response.status(), response.bytes().await?))
    };
    let (status, answer) = sent.await.unwrap_or((StatusCode::BAD_GATEWAY, Bytes::new()));
    if let Ok(request) = serde_json::from_slice(&body) {
        relay.exchanges().push(Exchange {
            request,
            status: status.as_u16(),
            answer: serde_json::from_slice(&answer).unwrap_or_default(),
            seconds: start.elapsed().as_secs(),
        });
    }
    (status, answer)
}
