//! Matching a page with the item that it stood for in another installation. An import brings items
//! without their links, and unmatched, each would be doubled on both sides.

use agenda::items::{Due, Fields, Kind};
use db::{Result, Tx};
use notion::{DataSourceId, PageId};
use people::SpaceId;

use crate::mapping::RecordId;

/// A page that has no item here, and what it holds.
pub(crate) struct Unlinked<'a> {
    pub source: DataSourceId,
    pub page: PageId,
    pub kind: Kind,
    pub fields: &'a Fields,
    /// Some installation of the bot made or adopted it.
    pub was_synced: bool,
}

impl Unlinked<'_> {
    /// Among the chat's items that never had a page in this database: the one that was exported with
    /// this page, or else the likest one of the same title. A title alone doesn't join a row and
    /// an item that were both just typed, so the dates must agree there too.
    pub(crate) async fn item(&self, tx: &mut Tx, space: SpaceId) -> Result<Option<RecordId>> {
        let due_on = self.fields.due.and_then(|due| match due {
            Due::On(day) => Some(day),
            Due::At(_) => None,
        });
        // Materialized, or the plan may read all the chat's items for each page.
        sqlx::query_scalar(
            "WITH named AS MATERIALIZED (
                 SELECT id, space_id, kind, stage, due_on, due_at, changed_here_at, true AS is_its_page FROM items WHERE notion_page = $4
                 UNION ALL
                 SELECT id, space_id, kind, stage, due_on, due_at, changed_here_at, false FROM items WHERE title = $5 AND NOT removed AND NOT secret)
             SELECT id FROM named,
                 LATERAL (SELECT (due_on, date_trunc('minute', due_at)) IS NOT DISTINCT FROM ($6, $7)) same (is_same_date)
             WHERE space_id = $1 AND kind = $2 AND (is_its_page OR is_same_date OR $9 OR changed_here_at IS NULL)
               AND NOT EXISTS (SELECT FROM items_sync WHERE record_id = named.id AND source = $3 OFFSET 0)
             ORDER BY is_its_page DESC, is_same_date DESC, stage = $8 DESC, id LIMIT 1",
        )
        .bind(space)
        .bind(self.kind)
        .bind(self.source.to_string())
        .bind(self.page.to_string())
        .bind(&self.fields.title)
        .bind(due_on)
        .bind(self.fields.due.and_then(Due::instant))
        .bind(self.fields.stage)
        .bind(self.was_synced)
        .fetch_optional(&mut **tx)
        .await
    }
}

/// Keeps the page with its item, where an export finds it.
pub(crate) async fn note_page(tx: &mut Tx, item: RecordId, page: PageId) -> Result<()> {
    sqlx::query(
        "UPDATE items SET notion_page = $2 WHERE id = $1 AND notion_page IS DISTINCT FROM $2",
    )
    .bind(item)
    .bind(page.to_string())
    .execute(&mut **tx)
    .await?;
    Ok(())
}

/// The page that the item last had, here or where it was exported.
pub(crate) async fn last_page(tx: &mut Tx, item: RecordId) -> Result<Option<PageId>> {
    let page: Option<Option<String>> =
        sqlx::query_scalar("SELECT notion_page FROM items WHERE id = $1")
            .bind(item)
            .fetch_optional(&mut **tx)
            .await?;
    Ok(page.flatten().and_then(|page| page.parse().ok()))
}
