//! Messages, summaries, preferences, suggestions and the prompt context.

#[macro_use]
mod columns;

pub mod action_log;
mod agreement;
pub mod answering;
mod clauses;
pub mod context;
pub mod continuity;
pub mod day_notes;
pub mod documents;
pub mod facts;
pub mod forgetting;
#[cfg(test)]
mod fuzz;
mod gist;
pub mod goods;
mod lexicon;
pub mod messages;
mod names;
pub mod notes;
pub mod preferences;
mod progress;
mod prompt;
mod quotations;
pub mod recall;
pub mod recollection;
mod remarks;
pub mod suggestions;
pub mod summaries;

pub use names::{NameForm, is_usual_name_in_dative, mentions_name, name_form};
pub use prompt::{delimited, one_line};
