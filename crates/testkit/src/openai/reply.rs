//! What a test can tell the stand-in to answer.

use serde_json::Value;
use tokio_util::sync::CancellationToken;

/// One answer to one request. Faults take the shape of the current dialect.
#[derive(Clone, Debug)]
pub enum Reply {
    /// The assistant's text, or a transcript.
    Text(String),
    /// Tool calls as names and argument strings, which need not be valid.
    Calls { text: Option<String>, calls: Vec<(String, String)> },
    /// The embeddings of the request's texts.
    Vectors,
    /// A 200 with `message.refusal` and no content.
    Refusal(String),
    /// Text, possibly empty, that ends with `finish_reason: "length"`.
    Length(String),
    /// The reply with another `finish_reason`.
    Finishing(&'static str, Box<Reply>),
    /// The reply with no `usage`.
    WithoutUsage(Box<Reply>),
    /// The reply, once the gate is open.
    Held(Gate, Box<Reply>),
    /// A 429 `insufficient_quota`.
    Quota,
    /// A 429 whose `code` alone shows that it is about billing.
    SpendLimit,
    /// A 429 that passes, with `Retry-After` in seconds.
    RateLimited { retry_after: Option<u64> },
    /// A 400 `context_length_exceeded`.
    ContextTooLong,
    /// A 503 with a JSON body.
    Overloaded,
    /// A 502 with an HTML body.
    BadGateway,
    /// No answer, ever.
    Hang,
    /// A 200 whose connection breaks inside the body.
    CutBody,
    /// Exactly this status and body.
    Raw { status: u16, body: String },
}

impl Reply {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    /// A structured answer: the value as a string in `content`.
    pub fn json(value: Value) -> Self {
        Self::Text(value.to_string())
    }

    pub fn call(name: &str, arguments: Value) -> Self {
        Self::calls([(name, arguments)])
    }

    pub fn calls<'a>(calls: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        let calls = calls.into_iter().map(|(name, args)| (name.to_owned(), args.to_string()));
        Self::Calls { text: None, calls: calls.collect() }
    }

    /// A call whose arguments are not JSON.
    pub fn broken_arguments(name: &str) -> Self {
        Self::Calls { text: None, calls: vec![(name.to_owned(), r#"{"text": "mi"#.to_owned())] }
    }

    /// What Whisper hears in silence.
    pub fn silence() -> Self {
        Self::text("Продолжение следует...")
    }

    pub fn finishing(self, reason: &'static str) -> Self {
        Self::Finishing(reason, Box::new(self))
    }

    pub fn without_usage(self) -> Self {
        Self::WithoutUsage(Box::new(self))
    }

    pub fn held(self, gate: &Gate) -> Self {
        Self::Held(gate.clone(), Box::new(self))
    }
}

/// Holds replies back, so that a test can act while a request is in flight.
#[derive(Clone, Debug, Default)]
pub struct Gate {
    reached: CancellationToken,
    open: CancellationToken,
}

impl Gate {
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets held replies go, now and from now on.
    pub fn open(&self) {
        self.open.cancel();
    }

    /// Waits until a request has come to the gate.
    pub async fn reached(&self) {
        crate::eventually("a request at the gate", async || {
            self.reached.is_cancelled().then_some(())
        })
        .await;
    }

    pub(super) async fn pass(&self) {
        self.reached.cancel();
        self.open.cancelled().await;
    }
}
