//! One search over a chat's messages, day notes and facts, by words and by meaning.
//!
//! The index lives in Postgres, where triggers and cascades tie it to the log. [`search`] gathers a
//! few hundred candidates from it, and `rank` orders them. docs/recall.md has the method.

mod embedding;
mod entries;
#[cfg(test)]
mod fuzz;
mod period;
mod postings;
mod query;
mod rank;
mod search;
mod spelling;
mod terms;
mod vectors;

pub use embedding::Recall;
pub use entries::{Source, index, index_messages_from, remove};
pub use query::Query;
pub use search::{Hit, Options, search};
pub use vectors::SHORTLIST;
