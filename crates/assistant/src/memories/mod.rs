//! Long-term memory in the person's hands, and the jobs that keep it.

mod browse;
mod consolidation;
mod diary;
mod edits;
mod forget;
mod forget_agenda;
mod remember;
mod search;
mod stats;

pub(crate) use browse::{Shelf, act, correct, delete_note, list, list_typed};
pub use consolidation::Consolidate;
pub(crate) use consolidation::{consolidate_chat, extract_facts, start_consolidation};
pub(crate) use diary::{actions_on, asked_about_a_day};
pub(crate) use edits::restate;
pub(crate) use forget::{forget, forget_and_delete, preview};
pub(crate) use remember::{learn, remember, remember_typed, routines_stated};
pub(crate) use search::search;
pub(crate) use stats::stats;
