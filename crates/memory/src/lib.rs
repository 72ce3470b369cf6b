//! Messages, summaries, preferences, suggestions and the prompt context.

pub mod context;
mod cues;
pub mod messages;
pub mod preferences;
mod prompt;
pub mod recall;
pub mod suggestions;
pub mod summaries;

pub use cues::Words;
pub use prompt::{delimited, one_line};
