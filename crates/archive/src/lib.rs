//! A person's data as a whole: export, import and erasure.
//!
//! These cut across every table, so this crate has SQL for tables that others own. `tables` lists
//! them all, and a test holds that list to the live schema.

mod erase;
mod error;
mod export;
mod import;
mod places;
mod tables;

pub use erase::erase;
pub use error::Error;
pub use export::{Format, calendar, estimated_bytes, export, snapshot};
pub use import::{Imported, OldMessages, Progress, Survey, Unreadable, Whose};
pub use tables::schema_faults;
