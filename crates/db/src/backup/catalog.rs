//! What the schema holds, as Postgres itself tells it.

use serde::{Deserialize, Serialize};
use sqlx::{AssertSqlSafe, Executor, FromRow, PgConnection};

use crate::Result;

#[derive(Serialize, Deserialize, FromRow)]
pub(super) struct Migration {
    pub(super) version: i64,
    /// In hex.
    pub(super) checksum: String,
}

#[derive(Serialize, Deserialize, FromRow)]
pub(super) struct Table {
    pub(super) name: String,
    /// Without those that Postgres computes.
    columns: Vec<String>,
}

impl Table {
    /// The table and its columns, as `COPY` takes them.
    pub(super) fn with_columns(&self) -> String {
        let columns: Vec<_> = self.columns.iter().map(|column| quoted(column)).collect();
        format!("{} ({})", qualified(&self.name), columns.join(", "))
    }
}

#[derive(Serialize, Deserialize, FromRow)]
pub(super) struct Sequence {
    pub(super) name: String,
    pub(super) last_value: i64,
    pub(super) is_called: bool,
}

/// Makes values read the same on every server, and lifts the limits that suit short queries.
pub(super) async fn prepare_session(connection: &mut PgConnection) -> Result<()> {
    let settings = "SET application_name = 'todo_bot backup'; SET search_path = todo_bot;
         SET client_min_messages = warning; SET row_security = off;
         SET DateStyle = ISO; SET IntervalStyle = postgres; SET TimeZone = 'UTC';
         SET extra_float_digits = 3; SET bytea_output = hex; SET lock_timeout = '60s';
         SELECT set_config(name, '0', false) FROM pg_settings WHERE name IN
             ('statement_timeout', 'transaction_timeout', 'idle_in_transaction_session_timeout')";
    execute(connection, settings.to_owned()).await
}

pub(super) async fn migrations(connection: &mut PgConnection) -> Result<Vec<Migration>> {
    sqlx::query_as(
        "SELECT version, encode(checksum, 'hex') AS checksum FROM _sqlx_migrations ORDER BY version",
    )
    .fetch_all(connection)
    .await
}

/// The tables with rows of their own, but for the list of migrations.
pub(super) async fn tables(connection: &mut PgConnection) -> Result<Vec<Table>> {
    sqlx::query_as(
        "SELECT relname::text AS name, array_agg(attname::text ORDER BY attnum) AS columns
         FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
         WHERE relnamespace = to_regnamespace('todo_bot') AND relkind = 'r'
           AND relname <> '_sqlx_migrations' AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
         GROUP BY relname ORDER BY relname",
    )
    .fetch_all(connection)
    .await
}

/// The names of the tables that have a row.
pub(super) async fn filled_tables(connection: &mut PgConnection) -> Result<Vec<String>> {
    let mut filled = Vec::new();
    for Table { name, .. } in tables(connection).await? {
        let query = format!("SELECT EXISTS (SELECT FROM {})", qualified(&name));
        if sqlx::query_scalar(AssertSqlSafe(query)).fetch_one(&mut *connection).await? {
            filled.push(name);
        }
    }
    Ok(filled)
}

/// Sequences know no snapshots, so each is at or past every id that the transaction sees.
pub(super) async fn sequences(connection: &mut PgConnection) -> Result<Vec<Sequence>> {
    let names: Vec<String> = sqlx::query_scalar(
        "SELECT relname::text FROM pg_class
         WHERE relnamespace = to_regnamespace('todo_bot') AND relkind = 'S' ORDER BY relname",
    )
    .fetch_all(&mut *connection)
    .await?;
    let mut sequences = Vec::new();
    for name in names {
        let query = format!("SELECT $1 AS name, last_value, is_called FROM {}", qualified(&name));
        let query = sqlx::query_as(AssertSqlSafe(query)).bind(name);
        sequences.push(query.fetch_one(&mut *connection).await?);
    }
    Ok(sequences)
}

/// Runs statements in which every name is quoted.
pub(super) async fn execute(connection: &mut PgConnection, statements: String) -> Result<()> {
    connection.execute(AssertSqlSafe(statements)).await.map(drop)
}

pub(super) fn qualified(name: &str) -> String {
    format!("todo_bot.{}", quoted(name))
}

/// The tables as `LOCK` and `TRUNCATE` take them.
pub(super) fn list(tables: &[Table]) -> String {
    tables.iter().map(|table| qualified(&table.name)).collect::<Vec<_>>().join(", ")
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}
