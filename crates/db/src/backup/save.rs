//! Writing one snapshot of a database that may be in use.

use std::path::Path;

use chrono::{DateTime, Utc};
use futures::TryStreamExt;
use sqlx::{Connection, PgConnection};

use super::file::{Entry, Header, Writer};
use super::{BackupError, Contents, Result, catalog};
use crate::Server;

/// Saves the database as it is, without migrating it. A failure leaves `path` as it was.
pub async fn save(server: &Server, path: &Path, now: DateTime<Utc>) -> Result<Contents> {
    save_from(server.connect().await?, path, now).await
}

pub(super) async fn save_from(
    mut connection: PgConnection,
    path: &Path,
    now: DateTime<Utc>,
) -> Result<Contents> {
    catalog::prepare_session(&mut connection).await?;
    let tables = catalog::tables(&mut connection).await?;
    if tables.is_empty() {
        return Err(BackupError::NothingToSave);
    }
    // Locked before the snapshot is taken: a table truncated or rewritten after it would look empty.
    let begin = format!(
        "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; LOCK {} IN ACCESS SHARE MODE",
        catalog::list(&tables)
    );
    catalog::execute(&mut connection, begin).await?;

    let header = Header {
        made_at: now,
        release: env!("CARGO_PKG_VERSION").to_owned(),
        migrations: catalog::migrations(&mut connection).await?,
    };
    let mut writer = Writer::create(path, &header)?;
    for table in catalog::tables(&mut connection).await? {
        let copy = format!("COPY {} TO STDOUT", table.with_columns());
        writer.entry(&Entry::Table(table))?;
        let mut rows = connection.copy_out_raw(&copy).await?;
        while let Some(row) = rows.try_next().await? {
            writer.rows(&row).await?;
        }
        writer.end_rows();
    }
    for sequence in catalog::sequences(&mut connection).await? {
        writer.entry(&Entry::Sequence(sequence))?;
    }
    catalog::execute(&mut connection, "COMMIT".to_owned()).await?;
    connection.close().await?;
    writer.finish().await
}
