//! The OpenAI-compatible endpoint, with deadlines and retries.
//!
//! Text goes in and comes out as [`sanitize::Clean`]. Every call ends by its deadline, whatever
//! retries, changes of parameters and change of model it took.

mod answer;
mod api;
mod chat;
mod embedding;
mod error;
#[cfg(test)]
mod fuzz;
mod listing;
mod message;
mod parameters;
mod refusal;
mod request;
mod schema;
mod speech;

pub use answer::{Answer, Usage};
pub use chat::{Llm, Purpose, Spent, Switch};
pub use embedding::Embedder;
pub use error::{Error, Flaw};
pub use message::{Message, Tool, ToolCall};
pub use schema::{drop_spelt_nulls, optional, strict, strict_object};
pub use speech::{MAX_AUDIO_BYTES, Transcriber, Transcript};
