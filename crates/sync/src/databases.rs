//! How each of the six databases is found, and how its sync is doing: `notion_databases`.

use chrono::{DateTime, Utc};
use config::NotionDatabase;
use db::{Result, Tx};
use notion::DataSourceId;
use people::Audience;
use sanitize::Clean;
use sqlx::types::Json;

use crate::{
    Event, Notice, Resumed,
    layout::{KnownColumns, Layout},
    links::Links,
    mapping::title,
};

#[derive(sqlx::FromRow)]
pub(crate) struct Stored {
    pub name: String,
    pub configured: bool,
    pub remembered: Option<String>,
    pub source: Option<String>,
    pub columns: Json<KnownColumns>,
    pub polled_at: Option<DateTime<Utc>>,
    pub synced_at: Option<DateTime<Utc>>,
    pub rows_read: Option<i64>,
    pub paused_until: Option<DateTime<Utc>>,
    pub error: Option<Clean>,
    pub blocked: bool,
    pub warning: Option<Clean>,
}

impl Stored {
    pub(crate) fn is_in_use(&self) -> bool {
        self.configured || self.remembered.is_some()
    }

    pub(crate) fn source(&self) -> Option<DataSourceId> {
        self.source.as_ref()?.parse().ok()
    }
}

/// A fault that only the owner can mend.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unreachable {
    #[error(
        "Notion can't find it, so it is probably not shared: open it in Notion and add the connection under ••• > \
         Connections, or correct {0}"
    )]
    NotShared(&'static str),
    #[error("it is in Notion's trash: restore it, or run `todo_bot notion setup` for a new one")]
    InTrash,
    #[error("{0} leads to a page with no database on it: paste the link of the database itself")]
    NoDatabase(&'static str),
    #[error("it has several data sources: put the id of one in {setting}: {choices}")]
    Choice { setting: &'static str, choices: String },
    #[error("it is the same database as {0}: give each a database of its own")]
    Shared(String),
}

/// Whether waiting won't help.
pub(crate) fn needs_owner(error: &anyhow::Error) -> bool {
    use notion::Error::{Forbidden, NotFound, Unauthorized};
    error.is::<Unreachable>()
        || matches!(error.downcast_ref(), Some(Unauthorized | Forbidden { .. } | NotFound))
}

pub(crate) async fn all(tx: &mut Tx) -> Result<Vec<Stored>> {
    sqlx::query_as(concat!("SELECT ", database_columns!(), " FROM notion_databases ORDER BY name"))
        .fetch_all(&mut **tx)
        .await
}

pub(crate) async fn get(tx: &mut Tx, database: NotionDatabase) -> Result<Stored> {
    sqlx::query_as(concat!(
        "SELECT ",
        database_columns!(),
        " FROM notion_databases WHERE name = $1"
    ))
    .bind(title(database))
    .fetch_one(&mut **tx)
    .await
}

pub(crate) async fn set_configured(
    tx: &mut Tx,
    databases: impl Iterator<Item = NotionDatabase>,
) -> Result<()> {
    sqlx::query("UPDATE notion_databases SET configured = NOT configured WHERE configured <> (name = ANY ($1))")
        .bind(databases.map(title).collect::<Vec<_>>())
        .execute(&mut **tx)
        .await?;
    Ok(())
}

pub(crate) async fn remember(tx: &mut Tx, layout: &Layout) -> Result<()> {
    sqlx::query("UPDATE notion_databases SET remembered = $2 WHERE name = $1")
        .bind(title(layout.database))
        .bind(layout.source().to_string())
        .execute(&mut **tx)
        .await?;
    set_layout(tx, layout).await
}

pub(crate) async fn set_layout(tx: &mut Tx, layout: &Layout) -> Result<()> {
    sqlx::query(
        "UPDATE notion_databases SET source = $2, columns = $3, synced_at = CASE WHEN source = $2 THEN synced_at END
         WHERE name = $1",
    )
        .bind(title(layout.database))
        .bind(layout.source().to_string())
        .bind(Json(&layout.known))
        .execute(&mut **tx)
        .await?;
    Ok(())
}

pub(crate) async fn set_progress(tx: &mut Tx, database: NotionDatabase, rows: usize) -> Result<()> {
    sqlx::query("UPDATE notion_databases SET rows_read = $2 WHERE name = $1")
        .bind(title(database))
        .bind(i64::try_from(rows).unwrap_or(i64::MAX))
        .execute(&mut **tx)
        .await?;
    Ok(())
}

pub(crate) async fn pause(tx: &mut Tx, until: DateTime<Utc>) -> Result<()> {
    sqlx::query("UPDATE notion_databases SET paused_until = greatest(paused_until, $1)")
        .bind(until)
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// Every edit made before `started` has been seen.
pub(crate) async fn polled(
    tx: &mut Tx,
    database: NotionDatabase,
    started: DateTime<Utc>,
) -> Result<()> {
    sqlx::query(
        "UPDATE notion_databases SET polled_at = greatest(polled_at, $2), error = NULL WHERE name = $1",
    )
    .bind(title(database))
    .bind(started)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// Ends the block on the database. When the last one ends, the owners hear of it.
pub(crate) async fn synced(
    tx: &mut Tx,
    database: NotionDatabase,
    warning: Option<&Clean>,
) -> Result<()> {
    let was_blocked = get(tx, database).await?.blocked;
    sqlx::query("UPDATE notion_databases SET synced_at = $2, warning = $3, rows_read = NULL, blocked = false WHERE name = $1")
        .bind(title(database))
        .bind(tx.now())
        .bind(warning)
        .execute(&mut **tx)
        .await?;
    if was_blocked && !any_blocked(tx).await? {
        for owner in Audience::owners(tx).await? {
            tx.enqueue(&Resumed { space: owner.space() }).await?;
        }
    }
    Ok(())
}

/// Keeps the cause for `/status`. If only the owners can mend it, they hear of it.
pub(crate) async fn failed(
    tx: &mut Tx,
    database: NotionDatabase,
    error: &anyhow::Error,
) -> Result<Clean> {
    Links::lock(tx).await?;
    sqlx::query("UPDATE notion_databases SET error = $2, rows_read = NULL WHERE name = $1")
        .bind(title(database))
        .bind(Clean::new(format!("{error:#}")))
        .execute(&mut **tx)
        .await?;
    if needs_owner(error) {
        block(tx, database, error).await?;
    }
    Ok(cause(database, error))
}

/// Tells the owners, once for all databases. The block lasts until a full pass succeeds.
pub(crate) async fn block(
    tx: &mut Tx,
    database: NotionDatabase,
    error: &anyhow::Error,
) -> Result<()> {
    Links::lock(tx).await?;
    let told_already = any_blocked(tx).await?;
    sqlx::query("UPDATE notion_databases SET blocked = true WHERE name = $1")
        .bind(title(database))
        .execute(&mut **tx)
        .await?;
    if !told_already {
        for owner in Audience::owners(tx).await? {
            let event = Event::Blocked { cause: cause(database, error) };
            tx.enqueue(&Notice { space: owner.space(), event }).await?;
        }
    }
    Ok(())
}

async fn any_blocked(tx: &mut Tx) -> Result<bool> {
    Ok(all(tx).await?.iter().any(|stored| stored.blocked && stored.is_in_use()))
}

fn cause(database: NotionDatabase, error: &anyhow::Error) -> Clean {
    Clean::new(format!("{}: {error:#}", title(database)))
}
