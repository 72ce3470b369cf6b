//! All that is a person's, in three forms.

mod calendar;
mod markdown;
mod snoozes;

use std::io::Write;

use chrono::{DateTime, Utc};
use db::{Db, Tx};
use futures::TryStreamExt;
use memory::preferences::ChatSettings;
use people::Audience;
use serde_json::json;

use crate::{
    Error,
    places::Places,
    tables::{EXPORTED, FORMAT, VERSION},
};

pub use self::calendar::calendar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Whole, and can be imported.
    Json,
    Markdown,
    Calendar,
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Json, Self::Markdown, Self::Calendar];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Markdown => "md",
            Self::Calendar => "ics",
        }
    }
}

/// A transaction that sees every table as of one moment, and keeps nobody waiting.
pub async fn snapshot(db: &Db) -> db::Result<Tx> {
    let mut tx = db.begin().await?;
    sqlx::query("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        .execute(&mut *tx)
        .await?;
    Ok(tx)
}

/// Writes a row at a time. `person` is their private chat. For the tables to agree with each other,
/// it is locked or `tx` is a [`snapshot`].
pub async fn export(
    tx: &mut Tx,
    person: &Audience,
    prefs: &ChatSettings,
    format: Format,
    out: &mut (impl Write + Send),
) -> Result<(), Error> {
    let places = Places::of(tx, person).await?;
    match format {
        Format::Json => json(tx, person, &places, out).await,
        Format::Markdown => markdown::write(tx, person, &places, prefs, out).await,
        Format::Calendar => calendar::write(tx, person, &places, out).await,
    }
}

/// About how large the JSON would be. Messages are nearly all of it.
pub async fn estimated_bytes(tx: &mut Tx, person: &Audience) -> db::Result<i64> {
    let histories = Places::of(tx, person).await?.histories();
    sqlx::query_scalar("SELECT coalesce(sum(octet_length(text) + 260), 0) FROM chat_messages WHERE space_id = ANY ($1)")
        .bind(histories)
        .fetch_one(&mut **tx)
        .await
}

async fn json(
    tx: &mut Tx,
    person: &Audience,
    places: &Places,
    out: &mut (impl Write + Send),
) -> Result<(), Error> {
    let known_since: DateTime<Utc> =
        sqlx::query_scalar("SELECT created_at FROM persons WHERE space_id = $1")
            .bind(person.own())
            .fetch_one(&mut **tx)
            .await?;
    let about =
        json!({"name": person.name(), "user_id": person.chat_id(), "known_since": known_since});
    write!(
        out,
        "{{\n\"format\": {},\n\"version\": {VERSION},\n\"exported_at\": {},\n\"person\": {about}",
        json!(FORMAT),
        json!(tx.now())
    )?;
    for table in EXPORTED {
        write!(out, ",\n\"{}\": [", table.section)?;
        let (mut rows, mut separator) = (places.rows(tx, table), "");
        while let Some(row) = rows.try_next().await? {
            write!(out, "{separator}\n  {row}")?;
            separator = ",";
        }
        write!(out, "\n]")?;
    }
    Ok(writeln!(out, "\n}}")?)
}
