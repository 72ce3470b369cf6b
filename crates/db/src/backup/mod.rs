//! Backups of the schema `todo_bot`, made and restored over an ordinary connection.
//!
//! A backup holds rows and the list of migrations that they went through, and no definitions.
//! Nothing here names a table of the product, so a new migration needs no change here.

mod catalog;
mod daily;
mod error;
mod file;
mod lost_database;
mod lost_time;
mod restore;
mod save;
#[cfg(test)]
mod tests;

use std::fmt;

use chrono::{DateTime, Utc};

pub use self::daily::{Daily, DailyFile};
pub use self::error::BackupError;
pub use self::restore::{Backup, Existing, Restored};
pub use self::save::save;

type Result<T> = std::result::Result<T, BackupError>;

/// What a backup that was read to its end holds.
#[derive(Debug)]
pub struct Contents {
    pub made_at: DateTime<Utc>,
    pub tables: usize,
    pub rows: u64,
}

impl fmt::Display for Contents {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { made_at, tables, rows } = self;
        write!(formatter, "{rows} rows in {tables} tables, as of {}", made_at.format("%F %R UTC"))
    }
}
