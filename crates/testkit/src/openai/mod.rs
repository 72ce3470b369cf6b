//! A stand-in for OpenAI's API and for the servers that imitate it.
//!
//! It refuses what the real service refuses and otherwise plays what a test has scripted, so it
//! shows plumbing and never answer quality.

mod dialect;
mod embeddings;
mod fault;
mod reply;
mod routes;
mod rules;
mod schema;

use std::{
    collections::{BTreeSet, HashMap, VecDeque},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use serde_json::Value;

pub use self::{
    dialect::Dialect,
    reply::{Gate, Reply},
    schema::check_strict,
};
use crate::server::Server;

const MODELS: [&str; 6] = [
    "gpt-4.1-mini",
    "gpt-4.1",
    "gpt-6-luna",
    "gpt-transcribe",
    "whisper-1",
    "text-embedding-3-small",
];

/// What a request is for. Each kind has a script of its own, so background jobs can't take the
/// planner's replies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Offers tools.
    Planner,
    /// Has a `response_format`, or a system message that gives a "JSON Schema".
    Structured,
    /// Holds a picture, whatever else it has.
    Vision,
    /// Any other chat completion, such as a summary.
    Plain,
    /// Recorded as its form fields, with `file` as `{"name": …, "bytes": …}`.
    Transcription,
    /// Answered with vectors unless something else is scripted.
    Embedding,
}

/// The running stand-in. It stops when dropped.
pub struct OpenAi {
    server: Server,
    shared: Shared,
}

impl OpenAi {
    pub async fn start() -> Self {
        let random: String = std::iter::repeat_with(fastrand::alphanumeric).take(48).collect();
        let shared = Shared(Arc::new(Mutex::new(State {
            key: format!("sk-{random}"),
            models: MODELS.map(String::from).into(),
            context_tokens: 1_000_000,
            ..State::default()
        })));
        Self { server: Server::start(routes::router(shared.clone())).await, shared }
    }

    /// Ends in `/v1`.
    pub fn base_url(&self) -> String {
        format!("{}/v1", self.server.origin)
    }

    pub fn key(&self) -> String {
        self.shared.lock().key.clone()
    }

    /// Queues a reply, which one valid request of this kind uses up.
    pub fn script(&self, kind: Kind, reply: Reply) {
        self.shared.lock().scripts.entry(kind).or_default().push_back(reply);
    }

    /// Answers requests of this kind whenever nothing is queued.
    pub fn respond(&self, kind: Kind, with: impl Fn(&Value) -> Reply + Send + Sync + 'static) {
        self.shared.lock().responders.insert(kind, Arc::new(with));
    }

    /// How many valid requests found no reply and were refused as "unscripted".
    pub fn unscripted(&self) -> usize {
        self.shared.lock().unscripted
    }

    /// Every request of this kind so far, refused ones and repeated attempts included.
    pub fn requests(&self, kind: Kind) -> Vec<Value> {
        let state = self.shared.lock();
        let of_kind = state.requests.iter().filter(|(recorded, _)| *recorded == kind);
        of_kind.map(|(_, body)| body.clone()).collect()
    }

    /// Every request body, one a line, for leak checks.
    pub fn all_text(&self) -> String {
        self.shared.lock().requests.iter().map(|(_, body)| format!("{body}\n")).collect()
    }

    /// From now on the model is not found.
    pub fn retire(&self, model: &str) {
        self.shared.lock().models.remove(model);
    }

    /// From now on the model refuses pictures, in the words of the current dialect.
    pub fn blind(&self, model: &str) {
        self.shared.lock().blind_models.insert(model.to_owned());
    }

    /// Adds a model. One whose name holds `luna` follows the rules of `gpt-6-luna`.
    pub fn add_model(&self, model: &str) {
        self.shared.lock().models.insert(model.to_owned());
    }

    /// From now on these lower-case words are embedded alike, as a real model would do with a
    /// word and its translation.
    pub fn synonyms(&self, words: &[&str]) {
        let alike = words.iter().map(|word| ((*word).to_owned(), words[0].to_owned()));
        self.shared.lock().synonyms.extend(alike);
    }

    /// Refuses longer prompts, counting four bytes as a token. The default is a million.
    pub fn limit_context(&self, tokens: usize) {
        self.shared.lock().context_tokens = tokens;
    }

    /// From now on the model thinks for so many tokens, and gives no answer under a lower limit.
    pub fn think_for(&self, tokens: u64) {
        self.shared.lock().thinking_tokens = tokens;
    }

    pub fn dialect(&self, dialect: Dialect) {
        self.shared.lock().dialect = dialect;
    }
}

type Responder = Arc<dyn Fn(&Value) -> Reply + Send + Sync>;

#[derive(Default)]
struct State {
    key: String,
    dialect: Dialect,
    models: BTreeSet<String>,
    blind_models: BTreeSet<String>,
    context_tokens: usize,
    thinking_tokens: u64,
    scripts: HashMap<Kind, VecDeque<Reply>>,
    responders: HashMap<Kind, Responder>,
    synonyms: HashMap<String, String>,
    requests: Vec<(Kind, Value)>,
    unscripted: usize,
}

#[derive(Clone)]
struct Shared(Arc<Mutex<State>>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn next_reply(&self, kind: Kind, request: &Value) -> Option<Reply> {
        let mut state = self.lock();
        if let Some(reply) = state.scripts.get_mut(&kind).and_then(VecDeque::pop_front) {
            return Some(reply);
        }
        let responder = state.responders.get(&kind).cloned();
        if kind == Kind::Embedding && responder.is_none() {
            return Some(Reply::Vectors);
        }
        state.unscripted += usize::from(responder.is_none());
        // A responder may call back into the stand-in.
        drop(state);
        responder.map(|respond| respond(request))
    }
}

/// The elements of an array, or none if the value is anything else.
fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The parts of all the request's messages whose content is a list.
fn parts(request: &Value) -> impl Iterator<Item = &Value> {
    items(&request["messages"]).iter().flat_map(|message| items(&message["content"]))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A rough count, which is all that limits and usage figures need here.
fn tokens(value: &Value) -> usize {
    value.to_string().len().div_ceil(4)
}
