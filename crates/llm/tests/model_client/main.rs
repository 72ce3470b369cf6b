//! The client against the stand-in, over HTTP on loopback.

#![cfg(test)]

mod answers;
mod embeddings;
mod failures;
mod models;
mod speech;

use std::time::Duration;

use config::{Endpoint, Model, TokenLimitField};
use llm::{Answer, Error, Llm, Message, Purpose, Tool};
use sanitize::Clean;
use serde::Deserialize;
use serde_json::{Value, json};
use testkit::openai::{Dialect, Kind, OpenAi};

const DEADLINE: Duration = Duration::from_secs(60);

#[derive(Debug, PartialEq, Deserialize)]
struct Note {
    text: String,
}

fn note(text: &str) -> Note {
    Note { text: text.to_owned() }
}

fn note_schema() -> Value {
    json!({
        "type": "object",
        "properties": {"text": {"type": "string"}},
        "required": ["text"],
        "additionalProperties": false,
    })
}

fn tools() -> [Tool; 1] {
    [Tool { name: "note_add", description: "Saves a note.", parameters: note_schema() }]
}

fn prompt() -> Vec<Message> {
    vec![Message::system(Clean::new("Be brief.")), Message::user(Clean::new("Купи молоко"))]
}

/// Something that the sanitizer masks wherever it stands.
fn secret() -> String {
    let secret = "aB3dE6gH9jK2".repeat(4);
    sanitize::register_secret(&secret);
    secret
}

fn endpoint(openai: &OpenAi) -> Endpoint {
    Endpoint { base_url: openai.base_url(), key: Some(openai.key().into()), proxy: None }
}

/// A stand-in and a client of it.
struct Bench {
    openai: OpenAi,
    llm: Llm,
}

impl Bench {
    async fn start() -> Self {
        Self::with(|_| {}).await
    }

    async fn speaking(dialect: Dialect) -> Self {
        let bench = Self::start().await;
        bench.openai.dialect(dialect);
        bench
    }

    async fn with(adjust: impl FnOnce(&mut Model)) -> Self {
        let openai = OpenAi::start().await;
        let mut settings = Model {
            endpoint: endpoint(&openai),
            planner: "gpt-4.1-mini".into(),
            summary: "gpt-4.1".into(),
            extractor: "gpt-4.1-mini".into(),
            vision: None,
            fallback: None,
            reasoning_effort: None,
            temperature: None,
            token_limit_field: TokenLimitField::Auto,
            deadline: DEADLINE,
            context_tokens: 8_000,
        };
        adjust(&mut settings);
        Self { llm: Llm::new(&settings).unwrap(), openai }
    }

    async fn plan(&self) -> Result<Answer, Error> {
        self.llm.chat(Purpose::Planner, &prompt(), &tools(), DEADLINE).await
    }

    async fn summarize(&self) -> Result<Answer, Error> {
        self.llm.chat(Purpose::Summary, &prompt(), &[], DEADLINE).await
    }

    async fn extract(&self) -> Result<Note, Error> {
        self.llm.structured(Purpose::Extractor, &prompt(), "note", note_schema(), DEADLINE).await
    }

    fn attempts(&self) -> usize {
        self.openai.requests(Kind::Planner).len()
    }

    /// One field of each request of a kind.
    fn sent(&self, kind: Kind, pointer: &str) -> Value {
        let field = |request: Value| request.pointer(pointer).cloned().unwrap_or_default();
        self.openai.requests(kind).into_iter().map(field).collect()
    }
}
