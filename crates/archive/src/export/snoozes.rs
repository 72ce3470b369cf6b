//! What has come due and was put off. Its schedule doesn't tell when it comes back.

use chrono::{DateTime, Utc};
use db::{Result, Tx};
use people::Audience;

#[derive(sqlx::FromRow)]
pub(super) struct Snooze {
    /// The occurrence's.
    pub(super) id: i64,
    /// Where its reminder or task is in an export.
    pub(super) section: String,
    pub(super) row_id: i64,
    pub(super) title: String,
    pub(super) until: DateTime<Utc>,
}

pub(super) async fn of(tx: &mut Tx, person: &Audience) -> Result<Vec<Snooze>> {
    sqlx::query_as(
        "WITH titles (section, row_id, title) AS (
             SELECT 'reminders', id, subject FROM reminders WHERE space_id = $1
             UNION ALL SELECT 'items', id, title FROM items WHERE space_id = $1 AND NOT removed AND stage IN ('open', 'started'))
         SELECT id, section, row_id, title, again_at AS until
         FROM occurrences JOIN titles ON row_id = CASE section WHEN 'items' THEN item_id ELSE reminder_id END
         WHERE space_id = $1 AND snoozed AND again_at IS NOT NULL ORDER BY again_at, id",
    )
    .bind(person.space())
    .fetch_all(&mut **tx)
    .await
}
