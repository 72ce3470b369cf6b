//! Moving an installation into our schema from the one where a pooler made it land.
//!
//! Behind a pooler that dropped the search path, the first releases kept their list of migrations
//! in `todo_bot` and made everything else in the user's default schema, usually `public`.

use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection};

use super::ServerError;
use super::pool::{migrator, reason};

/// The schema that has the first migration's function, if ours lists migrations and has no tables.
const STRANDED_IN: &str = "
    SELECT nspname::text FROM pg_proc JOIN pg_namespace ON pg_namespace.oid = pronamespace
    WHERE proname = 'locked_audience' AND nspname <> 'todo_bot'
      AND to_regclass('todo_bot._sqlx_migrations') IS NOT NULL
      AND to_regclass('todo_bot.spaces') IS NULL
    ORDER BY nspname <> 'public', nspname LIMIT 1";

/// For each object in our schema, the statements that bring its namesake over from the schema `$1`.
/// A table takes its indexes, triggers and own sequences along.
const MOVES: &str = "
    SELECT format('ALTER TABLE %I.%I SET SCHEMA todo_bot;', $1::text, relname) FROM pg_class
    WHERE relnamespace = to_regnamespace('todo_bot') AND relkind IN ('r', 'v', 'S')
      AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass
                      AND objid = pg_class.oid AND deptype IN ('a', 'i'))
      AND oid <> ALL ($2)
    UNION ALL
    SELECT format('ALTER FUNCTION %I.%s SET SCHEMA todo_bot;', $1::text, signature)
        || CASE WHEN proconfig IS NULL THEN ''
                ELSE format('ALTER FUNCTION todo_bot.%s SET search_path = todo_bot;', signature) END
    FROM pg_proc, format('%I(%s)', proname, pg_get_function_identity_arguments(oid)) signature
    WHERE pronamespace = to_regnamespace('todo_bot') AND oid <> ALL ($2)";

const IN_OUR_SCHEMA: &str = "
    SELECT oid FROM pg_class WHERE relnamespace = to_regnamespace('todo_bot')
    UNION ALL SELECT oid FROM pg_proc WHERE pronamespace = to_regnamespace('todo_bot')";

/// Does nothing to a sound installation. Moves all of a stranded one, or nothing.
pub(super) async fn move_home(connection: &mut PgConnection) -> Result<(), ServerError> {
    let found = stranded_in(connection).await;
    let Some(schema) = found.map_err(|error| ServerError::Schema(reason(&error)))? else {
        return Ok(());
    };
    move_all(connection)
        .await
        .map_err(|error| ServerError::Stranded { schema, reason: reason(&error) })
}

async fn stranded_in(connection: &mut PgConnection) -> sqlx::Result<Option<String>> {
    sqlx::query_scalar(STRANDED_IN).fetch_optional(connection).await
}

async fn move_all(connection: &mut PgConnection) -> sqlx::Result<()> {
    let mut tx = connection.begin().await?;
    tx.execute(
        "SELECT pg_advisory_xact_lock(hashtext('todo_bot schema'));
         SET LOCAL search_path = todo_bot; SET LOCAL lock_timeout = '60s'",
    )
    .await?;
    // Another process may have done it meanwhile.
    let Some(schema) = stranded_in(&mut tx).await? else { return tx.rollback().await };
    let moves = plan_moves(&mut tx, &schema).await?;
    if moves.is_empty() {
        return tx.rollback().await;
    }
    tx.execute(AssertSqlSafe(moves.concat())).await?;
    tx.commit().await?;
    tracing::warn!("moved todo_bot's tables from the schema {schema} to the schema todo_bot");
    Ok(())
}

/// Learns what is ours by running the applied migrations again, and taking that back. They would
/// have failed on a name that was taken, so no other program's table can be among their objects.
async fn plan_moves(connection: &mut PgConnection, schema: &str) -> sqlx::Result<Vec<String>> {
    let mut trial = connection.begin().await?;
    let applied: Vec<i64> = sqlx::query_scalar("SELECT version FROM todo_bot._sqlx_migrations")
        .fetch_all(&mut *trial)
        .await?;
    let there_before: Vec<sqlx::postgres::types::Oid> =
        sqlx::query_scalar(IN_OUR_SCHEMA).fetch_all(&mut *trial).await?;
    let migrations = migrator().migrations;
    let scripts: Vec<_> = migrations
        .iter()
        .filter(|migration| applied.contains(&migration.version))
        .map(|migration| migration.sql.clone())
        .collect();
    for script in scripts {
        trial.execute(script).await?;
    }
    let moves =
        sqlx::query_scalar(MOVES).bind(schema).bind(there_before).fetch_all(&mut *trial).await?;
    trial.rollback().await?;
    Ok(moves)
}
