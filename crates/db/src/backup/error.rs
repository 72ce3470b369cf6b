//! What can go wrong with a backup, each with its remedy.

use std::io;
use std::path::PathBuf;

use crate::ServerError;
use crate::server::reason;

/// Each message is complete.
#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    #[error(transparent)]
    Server(#[from] ServerError),

    #[error("Postgres reported: {}", reason(.0))]
    Database(sqlx::Error),

    #[error(
        "can't write {path}: {reason}. Check that its folder exists, that this user may write \
         there, and the free disk space"
    )]
    Write { path: PathBuf, reason: io::Error },

    #[error("can't read {path}: {reason}. Name a file that `todo_bot backup` wrote")]
    Read { path: PathBuf, reason: io::Error },

    #[error("{0} exists and is not a backup, so it was left as it is. Name a new file")]
    InTheWay(PathBuf),

    #[error(
        "there is nothing to back up: todo_bot has never run on this database. Run the command as \
         the bot's user and beside its .env, or set TG_DATA_DIR or DATABASE_URL"
    )]
    NothingToSave,

    #[error("{0} is not a backup. Name a file as `todo_bot backup` wrote it, without unpacking it")]
    NotABackup(PathBuf),

    #[error("{0} is damaged or cut short. Copy it again, or use another backup")]
    Damaged(PathBuf),

    #[error("this backup was made by a newer release of todo_bot. Upgrade, and restore it then")]
    NewerRelease,

    #[error(
        "this backup was made by a build whose migration {0} differs from this one's. Restore it \
         with the build that made it"
    )]
    ChangedMigration(i64),

    #[error(
        "a bot, a worker or a terminal chat is connected to the database. Stop them all, and \
         restore again"
    )]
    InUse,

    #[error(
        "the database already holds data. To erase it and put the backup in its place, add \
         --replace; `todo_bot backup OTHER_FILE` would keep a copy first"
    )]
    HoldsData,

    #[error(
        "restoring makes the tables anew, which would remove {0}, outside the schema todo_bot. \
         Drop that yourself, restore, and create it again"
    )]
    Depended(String),

    #[error(
        "the database is gone or empty, but there are backups of it, so nothing was started. To get \
         your data back, run `todo_bot restore {backup}`. To start afresh instead, move the folder \
         {folder} elsewhere"
    )]
    DatabaseLost { backup: String, folder: PathBuf },

    #[error(
        "the database is gone or empty, and none of the backups in {folder} can be read, so nothing \
         was started. Run `todo_bot restore FILE` with a copy from elsewhere. To start afresh \
         instead, move that folder away"
    )]
    DatabaseAndBackupsLost { folder: PathBuf },
}

// Not `#[from]`, which would have the cause printed twice.
impl From<sqlx::Error> for BackupError {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(error)
    }
}
