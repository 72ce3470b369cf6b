//! Lexicons, and matching their phrases against what people type.
//!
//! Every match is the same whatever the letter case, the apostrophes or ё.

pub mod lexicon;
mod phrases;
mod text;

pub use phrases::{Indexed, Phrases};
pub use text::Words;
