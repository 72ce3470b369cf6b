//! The Notion HTTP client.
//!
//! It sends each request once and never retries: an [`Error`] says what to do next, and the durable
//! queue above it does that. Text is sanitized as it is read, and must be clean to be written.

mod cells;
mod client;
mod databases;
mod error;
#[cfg(test)]
mod fuzz;
mod id;
mod limiter;
mod listing;
mod page;
mod query;
mod schema;
mod text;
mod value;

pub use cells::Cells;
pub use client::{Bot, Client};
pub use databases::{ChildDatabase, DataSource, Database};
pub use error::Error;
pub use id::{ColumnId, DataSourceId, DatabaseId, Id, NotAnId, PageId, UserId};
pub use listing::{Gap, Listing};
pub use page::{Page, Property};
pub use query::{Batch, Cursor, Direction, Filter, Sort};
pub use schema::{Column, Group, Kind, NewColumn, Schema};
pub use value::{Date, Moment, Value};
