//! Serves the OpenAI stand-in until Ctrl-C, for trying other clients against it.
//!
//! Prints the base URL and the key. The last message picks the reply: the name of an oddity below,
//! or any other text, which is echoed.

use serde_json::{Value, json};
use testkit::openai::{Kind, OpenAi, Reply};

#[tokio::main]
async fn main() -> std::io::Result<()> {
    let openai = OpenAi::start().await;
    for kind in [Kind::Planner, Kind::Structured, Kind::Plain] {
        openai.respond(kind, move |request| reply(kind, request));
    }
    openai.respond(Kind::Transcription, |_| Reply::text("Напомни купить молоко"));
    println!("{} {}", openai.base_url(), openai.key());
    tokio::signal::ctrl_c().await
}

fn reply(kind: Kind, request: &Value) -> Reply {
    let last = request["messages"].as_array().and_then(|all| all.last()).unwrap_or(&Value::Null);
    let text = last["content"].as_str().unwrap_or_default();
    let tool = request["tools"][0]["function"]["name"].as_str().unwrap_or_default();
    match (text, kind) {
        ("refusal", _) => Reply::Refusal("I can't help with that.".into()),
        ("length", _) => Reply::Length(String::new()),
        ("no usage", _) => Reply::text(text).without_usage(),
        ("quota", _) => Reply::Quota,
        ("spend limit", _) => Reply::SpendLimit,
        ("rate limit", _) => Reply::RateLimited { retry_after: Some(3600) },
        ("bad gateway", _) => Reply::BadGateway,
        ("hang", _) => Reply::Hang,
        ("cut body", _) => Reply::CutBody,
        ("broken arguments", Kind::Planner) => Reply::broken_arguments(tool),
        (_, Kind::Planner) if last["role"] == "user" => Reply::call(tool, json!({"text": text})),
        (_, Kind::Structured) => Reply::json(json!({"text": text})),
        _ => Reply::text(text),
    }
}
