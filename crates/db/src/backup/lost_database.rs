//! Refusing to start on an empty database beside backups, which new ones would rotate away.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use sqlx::Connection;

use super::file::Reader;
use super::{BackupError, Daily, Result, catalog};
use crate::Server;
use crate::server::blocking;

impl Daily {
    /// Fails if the database has no tables while the folder has backups. It comes before the
    /// migrations and changes nothing, so each start fails alike until someone has chosen.
    pub async fn ensure_database_is_not_lost(&self, server: &Server) -> Result<()> {
        // Listed first: a process that starts with this one makes its tables before its first backup.
        let backups = self.all_backups();
        if backups.is_empty() {
            return Ok(());
        }
        let mut connection = server.connect().await?;
        let has_tables = !catalog::tables(&mut connection).await?.is_empty();
        connection.close().await?;
        if has_tables {
            return Ok(());
        }
        let folder = self.folder();
        Err(match blocking(|| newest_sound(backups)).await {
            Some(backup) => BackupError::DatabaseLost { backup: shell_word(&backup), folder },
            None => BackupError::DatabaseAndBackupsLost { folder },
        })
    }
}

fn newest_sound(mut backups: Vec<PathBuf>) -> Option<PathBuf> {
    let made_at = |path: &PathBuf| Some(Reader::open(path).ok()?.header().ok()?.made_at);
    backups.sort_by_cached_key(|path| Reverse(made_at(path)));
    backups.into_iter().find(|path| Reader::open(path).and_then(Reader::verify).is_ok())
}

/// The path as it can be pasted into a shell.
fn shell_word(path: &Path) -> String {
    let path = path.display().to_string();
    let is_plain = path.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    if is_plain { path } else { format!("'{}'", path.replace('\'', r"'\''")) }
}
