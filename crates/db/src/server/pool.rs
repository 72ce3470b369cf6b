//! Connecting to a database, checking that it can hold Russian, and migrating it.

use std::io;
use std::time::Duration;

use sqlx::migrate::{MigrateError, Migrator};
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, Executor, PgConnection, PgPool};

use super::ServerError;

/// How a pool's connections show in `pg_stat_activity`, where a restore looks for them.
pub(crate) const APPLICATION: &str = "todo_bot";
pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(10);
/// Each connection is a server process of a few megabytes.
const IDLE_TIMEOUT: Duration = Duration::from_secs(60);
/// A connection in steady use is trusted; one that sat idle may have outlived its server.
const PING_AFTER: Duration = Duration::from_secs(1);
/// The SQLSTATE of a server that is starting, recovering or stopping.
const CANNOT_CONNECT_NOW: &str = "57P03";
/// The settings of a pool's connections.
const SETTINGS: [(&str, &str); 4] = [
    ("search_path", "todo_bot"),
    ("client_min_messages", "warning"),
    // The default is for spinning disks, and has tables of some hundred rows read whole for one row.
    ("random_page_cost", "1.1"),
    // No query here is long enough to repay compiling it.
    ("jit", "off"),
];

pub(crate) fn migrator() -> Migrator {
    let mut migrator = sqlx::migrate!("../../infra/db/migrations");
    migrator.dangerous_set_table_name("todo_bot._sqlx_migrations");
    migrator
}

/// `options` with the start-up parameters of a pool's connections.
pub(super) fn with_settings(options: &PgConnectOptions) -> PgConnectOptions {
    options.clone().application_name(APPLICATION).options(SETTINGS).disable_statement_logging()
}

/// A pool that connects on first use, and whose connections see only our schema.
pub(crate) fn lazy_pool(options: &PgConnectOptions, size: u32) -> PgPool {
    PgPoolOptions::new()
        .max_connections(size.max(1))
        .acquire_timeout(ACQUIRE_TIMEOUT)
        .idle_timeout(IDLE_TIMEOUT)
        // A session pooler may have dropped the start-up parameters.
        .after_connect(|connection, _| {
            let set = SETTINGS.map(|(name, value)| format!("SET {name} = {value};")).concat();
            Box::pin(async move { connection.execute(AssertSqlSafe(set)).await.map(drop) })
        })
        .test_before_acquire(false)
        .before_acquire(|connection, metadata| {
            Box::pin(async move {
                Ok(metadata.idle_for < PING_AFTER || connection.ping().await.is_ok())
            })
        })
        .connect_lazy_with(with_settings(options))
}

/// One connection. Unlike a pool, which retries and then reports a timeout, this gives the cause.
pub(crate) async fn connect(options: &PgConnectOptions) -> sqlx::Result<PgConnection> {
    let options = options.clone().disable_statement_logging();
    let attempts = async {
        loop {
            match options.connect().await {
                Err(sqlx::Error::Database(error))
                    if error.code().as_deref() == Some(CANNOT_CONNECT_NOW) =>
                {
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
                outcome => return outcome,
            }
        }
    };
    tokio::time::timeout(CONNECT_TIMEOUT, attempts)
        .await
        .map_err(|_| io::Error::from(io::ErrorKind::TimedOut))?
}

/// Checks that the database stores UTF-8 and folds the case of Cyrillic letters.
pub(super) async fn check_locale(
    connection: &mut PgConnection,
    server: &str,
) -> Result<(), ServerError> {
    let unreachable = |error: sqlx::Error| ServerError::Unreachable {
        server: server.to_owned(),
        reason: reason(&error),
    };
    let (encoding, locale): (String, String) = sqlx::query_as(
        "SELECT current_setting('server_encoding'), datctype::text
         FROM pg_database WHERE datname = current_database()",
    )
    .fetch_one(&mut *connection)
    .await
    .map_err(unreachable)?;
    if encoding != "UTF8" {
        return Err(ServerError::WrongEncoding(encoding));
    }
    // The two can disagree: under ICU, full-text search still follows the C library's locale.
    let folds: bool = sqlx::query_scalar(
        "SELECT lower('ЁЖ') = 'ёж'
            AND to_tsvector('russian', 'ВРАЧОМ') @@ plainto_tsquery('russian', 'врач')",
    )
    .fetch_one(connection)
    .await
    .map_err(unreachable)?;
    if !folds {
        return Err(ServerError::WrongLocale(locale));
    }
    Ok(())
}

/// Creates the schema and applies the missing migrations. Processes that race take turns.
pub(crate) async fn migrate(pool: &PgPool) -> Result<(), ServerError> {
    create_schema(&mut *pool.acquire().await.map_err(schema_error)?).await?;
    migrator().run(pool).await.map_err(migration_error)
}

pub(crate) fn migration_error(error: MigrateError) -> ServerError {
    match error {
        MigrateError::VersionMissing(version) => ServerError::NewerRelease(version),
        MigrateError::VersionMismatch(version) => ServerError::ChangedMigration(version),
        other => ServerError::Schema(other.to_string()),
    }
}

fn schema_error(error: sqlx::Error) -> ServerError {
    ServerError::Schema(reason(&error))
}

pub(crate) async fn create_schema(connection: &mut PgConnection) -> Result<(), ServerError> {
    // IF NOT EXISTS would demand the right to create schemas even of a user who was given this one.
    sqlx::query(
        "DO $$ BEGIN
            PERFORM pg_advisory_xact_lock(hashtext('todo_bot schema'));
            IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'todo_bot') THEN
                CREATE SCHEMA todo_bot;
            END IF;
         END $$",
    )
    .execute(connection)
    .await
    .map_err(schema_error)?;
    Ok(())
}

/// The cause without sqlx's wrapping.
pub(crate) fn reason(error: &sqlx::Error) -> String {
    match error {
        sqlx::Error::Database(error) => error.message().to_owned(),
        sqlx::Error::Io(error) => error.to_string(),
        other => other.to_string(),
    }
}
