//! What can go wrong with the server, each with its remedy.

use std::io;
use std::path::{Path, PathBuf};

use super::PoolerFault;

const CREATE_DATABASE: &str =
    "CREATE DATABASE todo_bot TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C.UTF-8'";

/// Why the database can't be used. Each message is complete, and none holds a password.
#[derive(Debug, thiserror::Error)]
pub enum ServerError {
    #[error(
        "DATABASE_URL is not valid: {0}. Write it as postgres://user:password@host:5432/database, \
         with any / ? # @ in the password as %2F %3F %23 %40"
    )]
    BadUrl(&'static str),

    #[error(
        "can't connect to {server}: {reason}. Check that it is running and, if DATABASE_URL is \
         set, the address, user, password and database there"
    )]
    Unreachable { server: String, reason: String },

    #[error(
        "{server} is behind a connection pooler that {fault}. Point DATABASE_URL at the direct \
         connection, or at a session connection that keeps the search path. A PgBouncer of your \
         own needs `pool_mode = session`, `ignore_startup_parameters = extra_float_digits, \
         options`, and in Postgres `ALTER ROLE name SET search_path = todo_bot` for the bot's user"
    )]
    Pooler { server: String, fault: PoolerFault },

    #[error(
        "a connection pooler once made todo_bot's tables land in the schema {schema}, and they \
         can't be moved to the schema todo_bot: {reason}. Nothing was changed. Stop every other \
         todo_bot and worker, and start again as the database user that owns those tables"
    )]
    Stranded { schema: String, reason: String },

    #[error(
        "the database's encoding is {0}, and Russian text needs UTF8. Run `{CREATE_DATABASE}` \
         and point DATABASE_URL at that database"
    )]
    WrongEncoding(String),

    #[error(
        "the database's locale, {0}, doesn't know Cyrillic capitals, so search would miss Russian \
         words. Run `{CREATE_DATABASE}` and point DATABASE_URL at that database"
    )]
    WrongLocale(String),

    #[error(
        "the database was upgraded by a newer release of todo_bot (it has migration {0}, which \
         this one doesn't know). Run that release, or restore a backup from before the upgrade"
    )]
    NewerRelease(i64),

    #[error(
        "migration {0} in this build differs from the one that the database went through. \
         Run the build that made the database, or use a new database or data folder"
    )]
    ChangedMigration(i64),

    #[error(
        "can't set up the schema todo_bot: {0}. The database user must own that schema or have \
         the right to create it"
    )]
    Schema(String),

    #[error(
        "found no Postgres server programs (initdb and postgres) that {user} can run. Start with \
         ./run, which installs them; or install them yourself (`apt-get install postgresql`, \
         `dnf install postgresql-server`, `brew install postgresql@17`); or set DATABASE_URL"
    )]
    NotInstalled { user: String },

    #[error(
        "{data} was made by Postgres {needed}, and this machine has only Postgres {installed}; \
         the folder was left as it is. Install Postgres {needed} (`apt-get install \
         postgresql-{needed}`, `brew install postgresql@{needed}`, or `micromamba create -p DIR \
         -c conda-forge postgresql={needed}` with DIR/bin on PATH) and start again. To change \
         versions after that, stop todo_bot, run `todo_bot backup FILE`, move the folder away, \
         and run `todo_bot restore FILE`, which uses the newest Postgres installed. If Postgres \
         {needed} can't be had, move the folder away and restore the latest daily backup, from \
         `backups` in the data folder"
    )]
    OtherVersion { data: PathBuf, needed: String, installed: String },

    #[error(
        "{0} has files but no PG_VERSION, so it is damaged or not a database; it was left as it \
         is. Restore it from a backup, or move it away to start afresh"
    )]
    NotACluster(PathBuf),

    #[error(
        "Postgres refuses to run as root, and this machine has no user `postgres` or `nobody`. \
         Create one of them, run todo_bot as an ordinary user, or set DATABASE_URL"
    )]
    NoAccount,

    #[error(
        "can't use {path}: {reason}. Set TG_DATA_DIR to a local folder that this user owns, or \
         set DATABASE_URL"
    )]
    Folder { path: PathBuf, reason: io::Error },

    #[error(
        "the embedded Postgres in {path} {problem}. Check the free disk space and the folder's \
         permissions, choose another TG_DATA_DIR, or set DATABASE_URL. Its last words:\n{output}"
    )]
    Launch { path: PathBuf, problem: &'static str, output: String },
}

/// Names the file that an I/O error is about.
pub(super) trait At<T> {
    fn at(self, path: &Path) -> Result<T, ServerError>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T, ServerError> {
        self.map_err(|reason| ServerError::Folder { path: path.to_owned(), reason })
    }
}
