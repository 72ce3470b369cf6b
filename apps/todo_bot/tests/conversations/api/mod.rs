//! Other programs using the same memory.

mod batches;
mod dialogs;
mod entrances;
mod masks;
mod mcp;
mod memories;
mod refusals;
mod serving;
mod times;
mod tokens;

use std::sync::Arc;

use assistant::Assistant;
use reqwest::RequestBuilder;
use serde_json::{Value, json};

use crate::world::{Person, World};

const SERVICE_TOKEN: &str = "a-token-for-any-user";

/// A server on the world's database, and a caller of it.
pub(crate) struct Client {
    server: api::Server,
    http: reqwest::Client,
    token: String,
}

impl Client {
    async fn service(world: &World) -> Self {
        Self::with_token(world, SERVICE_TOKEN).await
    }

    pub(crate) async fn of(world: &World, person: &Person<'_>) -> Self {
        Self::with_token(world, &tokens::secret_in(&person.ask("/token").await)).await
    }

    async fn with_token(world: &World, token: &str) -> Self {
        let mut settings = Arc::unwrap_or_clone(world.settings());
        settings.http.token = Some(SERVICE_TOKEN.into());
        let assistant = Assistant::new(world.db.clone(), Arc::new(settings)).unwrap();
        let server = todo_bot::listen(&assistant, ([127, 0, 0, 1], 0).into()).await.unwrap();
        Self { server, http: testkit::http_client(), token: token.to_owned() }
    }

    fn request(&self, method: &str, path: &str) -> RequestBuilder {
        self.http
            .request(method.parse().unwrap(), format!("http://{}{path}", self.server.address()))
    }

    async fn call(&self, method: &str, path: &str, body: Value) -> (u16, Value) {
        let request = self.request(method, &format!("/api/memory{path}")).bearer_auth(&self.token);
        let request = if body.is_null() { request } else { request.json(&body) };
        let response = request.send().await.unwrap();
        (response.status().as_u16(), response.json().await.unwrap())
    }

    async fn ok(&self, method: &str, path: &str, body: Value) -> Value {
        let (status, answer) = self.call(method, path, body).await;
        assert_eq!(status, 200, "{method} {path}: {answer}");
        answer
    }

    async fn get(&self, path: &str) -> Value {
        self.ok("GET", path, Value::Null).await
    }

    async fn store(&self, user: &str, assistant: &str, messages: Vec<Value>) -> Value {
        let batch = json!({"user_id": user, "assistant_id": assistant, "messages": messages});
        self.ok("POST", "/messages", batch).await
    }

    async fn context(&self, user: &str, assistant: &str, more: &str) -> Value {
        self.get(&format!("/context?user_id={user}&assistant_id={assistant}{more}")).await
    }
}

fn said(content: &str) -> Value {
    json!({"role": "user", "content": content})
}

fn contents(context: &Value) -> Vec<&str> {
    let messages = context["messages"].as_array().unwrap();
    messages.iter().map(|message| message["content"].as_str().unwrap()).collect()
}
