//! How the sync is doing, for `/status`.

use std::fmt;

use chrono::{DateTime, Utc};
use db::{Result, Tx, queue::Job};
use people::Audience;
use sanitize::Clean;

use crate::{databases, jobs::Tend};

const MAX_ROW_ERRORS: i64 = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    /// When Notion was last read.
    pub last_sync: Option<DateTime<Utc>>,
    /// The chat's changes that are on their way; for an owner, everyone's.
    pub waiting: i64,
    /// Those that Notion keeps refusing. Each full pass tries them again.
    pub dead: i64,
    pub errors: Vec<Clean>,
    /// The rows read so far, while a long listing is under way.
    pub progress: Option<i64>,
    /// Zero with a token but no database yet.
    pub databases: usize,
}

/// How far a long sync has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Reading { database: &'static str, rows: usize },
    Writing { rows_left: i64 },
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reading { database, rows } => write!(f, "{database}: {rows} rows read"),
            Self::Writing { rows_left } => {
                write!(
                    f,
                    "{rows_left} rows left to write; it is safe to stop here, and the worker will go on"
                )
            }
        }
    }
}

/// Notion's refusal may quote a row, so a chat sees the errors of its own rows only.
pub async fn status(tx: &mut Tx, audience: &Audience) -> Result<Status> {
    let mut in_use = databases::all(tx).await?;
    in_use.retain(databases::Stored::is_in_use);
    let (waiting, dead) = sqlx::query_as(
        "SELECT count(*) FILTER (WHERE NOT dead), count(*) FILTER (WHERE dead) FROM notion_sync_queue
         WHERE ($2 OR (payload ->> 'space')::bigint = $1) AND (kind <> $3 OR attempt > 0 OR next_run_at <= $4)",
    )
    .bind(audience.space())
    .bind(audience.is_owner())
    .bind(Tend::KIND)
    .bind(tx.now())
    .fetch_one(&mut **tx)
    .await?;
    let of_rows: Vec<Clean> = sqlx::query_scalar(
        "SELECT DISTINCT last_error FROM notion_sync_queue
         WHERE (payload ->> 'space')::bigint = $1 AND last_error IS NOT NULL ORDER BY 1 LIMIT $2",
    )
    .bind(audience.space())
    .bind(MAX_ROW_ERRORS)
    .fetch_all(&mut **tx)
    .await?;

    // An outage is one line, not one for each database.
    let mut causes: Vec<(Vec<&str>, &Clean)> = Vec::new();
    for stored in &in_use {
        for cause in
            stored.error.iter().chain(stored.warning.iter().filter(|_| audience.is_owner()))
        {
            match causes.iter_mut().find(|(_, known)| *known == cause) {
                Some((names, _)) => names.push(&stored.name),
                None => causes.push((vec![&stored.name], cause)),
            }
        }
    }
    let mut errors: Vec<_> = causes
        .iter()
        .map(|(names, cause)| Clean::new(format!("{}: {cause}", names.join(", "))))
        .collect();
    errors.extend(
        of_rows.into_iter().filter(|error| causes.iter().all(|(_, cause)| *cause != error)),
    );

    let progress = in_use.iter().find_map(|stored| stored.rows_read);
    let last_sync = in_use
        .iter()
        .filter_map(|stored| stored.synced_at.map(|at| stored.polled_at.unwrap_or(at).max(at)));
    Ok(Status {
        last_sync: last_sync.max(),
        waiting,
        dead,
        errors,
        progress,
        databases: in_use.len(),
    })
}

pub(crate) async fn queued(tx: &mut Tx) -> Result<i64> {
    sqlx::query_scalar("SELECT count(*) FROM notion_sync_queue").fetch_one(&mut **tx).await
}
