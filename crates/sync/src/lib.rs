//! Two-way sync with Notion.
//!
//! `plan` decides, field by field, which side's value stands, and `mapping` says what the fields of
//! each database are. `absorb` takes a page into Postgres and `draft` works out what to write back;
//! `row` and `create` wrap the two in requests to Notion. `pull` finds the rows that need them.

#[macro_use]
mod columns;

mod absorb;
mod cell;
mod chat;
mod consent;
mod create;
mod databases;
mod doctor;
mod draft;
mod engine;
mod erasure;
mod jobs;
mod keeper;
mod layout;
mod lexicon;
mod links;
mod mapping;
mod notes;
mod notices;
mod pass;
mod plan;
mod pull;
mod range;
mod rejoin;
mod row;
mod session;
mod setup;
mod status;
#[cfg(test)]
mod stored_forms;
mod surprises;

pub use consent::{Question, agree, take_question};
pub use doctor::Finding;
pub use engine::Engine;
pub use erasure::trash_pages_of;
pub use jobs::chat_changed;
pub use keeper::chat as keeper;
pub use notes::Problem;
pub use notices::{Event, Notice, Resumed};
pub use pass::{Report, request_pass};
pub use setup::SetupReport;
pub use status::{Progress, Status, status};
pub use surprises::{holds_surprise, is_surprise, is_surprising_preference};
