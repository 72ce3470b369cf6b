//! Telling whether a connection pooler between us and Postgres takes away what the bot needs.
//!
//! These checks send plain queries only: behind a transaction pooler, a prepared statement would
//! stay on a server connection that goes to someone else next.

use sqlx::postgres::PgConnectOptions;
use sqlx::{Connection, PgConnection, Row};

use super::pool::connect;

/// How a pooler stands in the way.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PoolerFault {
    /// With the pooler's own words.
    #[error("refuses the search path that keeps todo_bot in its own schema ({0})")]
    RefusesSearchPath(String),
    #[error("drops the search path that keeps todo_bot in its own schema")]
    DropsSearchPath,
    #[error("pools by transaction, which breaks prepared statements, locks and LISTEN")]
    PoolsByTransaction,
}

/// The fault, if a connection failed over a start-up parameter. Postgres itself takes them all.
pub(super) fn refusal(error: &sqlx::Error) -> Option<PoolerFault> {
    let message = error.as_database_error()?.message();
    let words = message.to_lowercase().replace('-', "");
    let is_refusal = ["startup parameter", "startup option", "commandline options"]
        .iter()
        .any(|phrase| words.contains(phrase));
    is_refusal.then(|| PoolerFault::RefusesSearchPath(message.to_owned()))
}

/// Whether `ours` has a server session to itself. A transaction pooler either lends the same one to
/// a second client, or gives each query the next in its turn.
pub(super) async fn has_own_session(
    ours: &mut PgConnection,
    options: &PgConnectOptions,
) -> sqlx::Result<bool> {
    let session = server_process(ours).await?;
    if server_process(ours).await? != session {
        return Ok(false);
    }
    // A transaction pooler has room for more clients; a user limited to one connection has none.
    let Ok(mut other) = connect(options).await else { return Ok(true) };
    let others = tokio::time::timeout(super::pool::CONNECT_TIMEOUT, server_process(&mut other));
    let is_lent = matches!(others.await, Ok(Ok(others)) if others == session);
    // It has served its purpose, however it closes.
    let _ = other.close().await;
    Ok(!is_lent && server_process(ours).await? == session)
}

/// Whether new tables would go to our schema: the search path that we asked for has arrived, or
/// the user's own one starts the same way.
pub(super) async fn starts_in_our_schema(connection: &mut PgConnection) -> sqlx::Result<bool> {
    let query = r#"SELECT replace(btrim(split_part(current_setting('search_path'), ',', 1), ' "'),
                                  '$user', current_user) = 'todo_bot'"#;
    sqlx::raw_sql(query).fetch_one(connection).await?.try_get(0)
}

async fn server_process(connection: &mut PgConnection) -> sqlx::Result<i32> {
    sqlx::raw_sql("SELECT pg_backend_pid()").fetch_one(connection).await?.try_get(0)
}
