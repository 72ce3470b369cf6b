//! What is known of each page: `preferences_sync` and `items_sync`.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use db::{Result, Tx};
use notion::PageId;
use people::SpaceId;
use serde::{Deserialize, Serialize};
use sqlx::{AssertSqlSafe, FromRow, Row, postgres::PgRow, types::Json};

use crate::{
    cell::Print,
    layout::Layout,
    mapping::{self, RecordId},
    notes::Obstacle,
    plan::Base,
    rejoin,
};

const ITEM_LINKS: &str = "items_sync";

#[derive(Clone, Copy, Debug, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub(crate) enum State {
    /// A create was sent, and its page is not known yet.
    Creating,
    Linked,
    /// The page stands for no record.
    Stray,
    /// The page has left the database. It is remembered so that a lagging query can't bring it back.
    Gone,
}

/// A write that is stored before it is sent, so that its result can be told from a hand edit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Attempt {
    /// The base of the written fields, should the write land.
    Cells(Base),
    Trash,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct RecordRef {
    pub space: SpaceId,
    pub id: RecordId,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Link {
    /// None until it is first saved.
    pub id: Option<i64>,
    /// Counts saves. What was read from Notion is used only if the link has not changed meanwhile.
    pub revision: i64,
    pub page: Option<PageId>,
    pub state: State,
    /// For a stray or gone page, the record that it stood for or would like to.
    pub record: Option<RecordRef>,
    pub external_id: Option<String>,
    pub base: Base,
    pub attempt: Option<Attempt>,
    pub busy_until: Option<DateTime<Utc>>,
    /// The last edit seen; while creating, when that began.
    pub edited_at: DateTime<Utc>,
    pub seen: Print,
    pub obstacle: Option<Obstacle>,
}

impl Link {
    pub(crate) fn new(page: Option<PageId>) -> Self {
        Self {
            id: None,
            revision: 0,
            page,
            state: if page.is_some() { State::Stray } else { State::Creating },
            record: None,
            external_id: None,
            base: Base::default(),
            attempt: None,
            busy_until: None,
            edited_at: DateTime::UNIX_EPOCH,
            seen: Print::default(),
            obstacle: None,
        }
    }

    /// The record that the page stands for now.
    pub(crate) fn linked(&self) -> Option<RecordRef> {
        self.record.filter(|_| self.state == State::Linked)
    }

    /// Whether a write to the page may still be on its way.
    pub(crate) fn is_busy(&self, now: DateTime<Utc>) -> bool {
        self.busy_until.is_some_and(|until| now < until)
    }

    pub(crate) fn detach(&mut self, state: State) {
        (self.state, self.base, self.external_id) = (state, Base::default(), None);
    }
}

impl FromRow<'_, PgRow> for Link {
    fn from_row(row: &PgRow) -> Result<Self> {
        let page: Option<&str> = row.try_get("page_id")?;
        let space: Option<SpaceId> = row.try_get("space_id")?;
        Ok(Self {
            id: row.try_get("id")?,
            revision: row.try_get("revision")?,
            page: page.map(page_id).transpose()?,
            state: row.try_get("state")?,
            record: space.zip(row.try_get("record_id")?).map(|(space, id)| RecordRef { space, id }),
            external_id: row.try_get("external_id")?,
            base: row.try_get::<Json<_>, _>("base")?.0,
            attempt: row.try_get::<Option<Json<_>>, _>("attempt")?.map(|json| json.0),
            busy_until: row.try_get("busy_until")?,
            edited_at: row.try_get("edited_at")?,
            seen: row.try_get("seen")?,
            obstacle: row.try_get::<Option<Json<_>>, _>("obstacle")?.map(|json| json.0),
        })
    }
}

fn page_id(text: &str) -> Result<PageId> {
    text.parse().map_err(|error| sqlx::Error::Decode(Box::new(error)))
}

/// The links of one data source. Pointing the bot at another starts afresh, but for [`Self::earlier`].
pub(crate) struct Links {
    table: &'static str,
    source: String,
}

impl Links {
    pub(crate) fn of(layout: &Layout) -> Self {
        Self::new(layout.database, layout.source().to_string())
    }

    pub(crate) fn new(database: config::NotionDatabase, source: String) -> Self {
        Self {
            table: if mapping::is_board(database) { ITEM_LINKS } else { "preferences_sync" },
            source,
        }
    }

    /// Makes every other change to a link wait for `tx`. It comes before the lock on a chat.
    pub(crate) async fn lock(tx: &mut Tx) -> Result<()> {
        sqlx::query("SELECT pg_advisory_xact_lock(hashtextextended('todo_bot.notion', 0))")
            .execute(&mut **tx)
            .await?;
        Ok(())
    }

    /// A page that was never seen gets a new, unsaved link.
    pub(crate) async fn by_page(&self, tx: &mut Tx, page: PageId) -> Result<Link> {
        let query = sqlx::query_as(self.sql(concat!(
            "SELECT ",
            link_columns!(),
            " FROM {links} WHERE source = $1 AND page_id = $2"
        )));
        let link =
            query.bind(&self.source).bind(page.to_string()).fetch_optional(&mut **tx).await?;
        Ok(link.unwrap_or_else(|| Link::new(Some(page))))
    }

    pub(crate) async fn by_pages(
        &self,
        tx: &mut Tx,
        pages: &[PageId],
    ) -> Result<HashMap<PageId, Link>> {
        let pages: Vec<_> = pages.iter().map(PageId::to_string).collect();
        let query = sqlx::query_as(self.sql(concat!(
            "SELECT ",
            link_columns!(),
            " FROM {links} WHERE source = $1 AND page_id = ANY ($2)"
        )));
        let links: Vec<Link> = query.bind(&self.source).bind(pages).fetch_all(&mut **tx).await?;
        Ok(links.into_iter().filter_map(|link| Some((link.page?, link))).collect())
    }

    /// Every page that stands for the record, did, or would like to; the newest link first.
    pub(crate) async fn by_record(&self, tx: &mut Tx, record: RecordId) -> Result<Vec<Link>> {
        sqlx::query_as(self.sql(concat!(
            "SELECT ",
            link_columns!(),
            " FROM {links} WHERE source = $1 AND record_id = $2 ORDER BY id DESC"
        )))
        .bind(&self.source)
        .bind(record)
        .fetch_all(&mut **tx)
        .await
    }

    /// The link to the record's page, be that only in the making.
    pub(crate) async fn holder(&self, tx: &mut Tx, record: RecordId) -> Result<Option<Link>> {
        let links = self.by_record(tx, record).await?;
        Ok(links.into_iter().find(|link| matches!(link.state, State::Creating | State::Linked)))
    }

    pub(crate) async fn creating(&self, tx: &mut Tx) -> Result<Vec<Link>> {
        // Asked by state, a plan made while the table was empty reads every link for each new row.
        let query = sqlx::query_as(self.sql(concat!(
            "SELECT ",
            link_columns!(),
            " FROM {links} WHERE source = $1 AND page_id IS NULL"
        )));
        query.bind(&self.source).fetch_all(&mut **tx).await
    }

    pub(crate) async fn has_external_id(&self, tx: &mut Tx, external_id: &str) -> Result<bool> {
        sqlx::query_scalar(
            self.sql("SELECT EXISTS (SELECT FROM {links} WHERE source = $1 AND external_id = $2)"),
        )
        .bind(&self.source)
        .bind(external_id)
        .fetch_one(&mut **tx)
        .await
    }

    /// Keeps a copy of the link of a chat that loses the board, in case the board comes back to it.
    pub(crate) async fn shelve(&self, tx: &mut Tx, link: &Link) -> Result<()> {
        let Some((page, record)) = link.page.zip(link.record) else { return Ok(()) };
        let shelf = self.shelf(record.space);
        let Link { id, revision, .. } = shelf.by_page(tx, page).await?;
        shelf.save(tx, &mut Link { id, revision, state: State::Gone, ..link.clone() }).await
    }

    /// The link that the chat had to this row before it lost the board, or to the row's original in
    /// the database that this one is a copy of.
    pub(crate) async fn earlier(
        &self,
        tx: &mut Tx,
        space: SpaceId,
        page: PageId,
        external_id: &str,
    ) -> Result<Option<Link>> {
        sqlx::query_as(self.sql(concat!(
            "WITH shelved AS (DELETE FROM {links} WHERE source = $2 AND page_id = $3 RETURNING ", link_columns!(), ")
             SELECT ", link_columns!(), " FROM shelved UNION ALL
             (SELECT ", link_columns!(), " FROM {links} WHERE external_id = $4 AND space_id = $5 AND source <> $1 AND state = 'linked'
              ORDER BY edited_at DESC)
             LIMIT 1"
        )))
        .bind(&self.source)
        .bind(self.shelf(space).source)
        .bind(page.to_string())
        .bind(external_id)
        .bind(space)
        .fetch_optional(&mut **tx)
        .await
    }

    /// The ExternalId that the record has in a database that was used before this one.
    pub(crate) async fn earlier_id(&self, tx: &mut Tx, record: RecordId) -> Result<Option<String>> {
        let query = "SELECT external_id FROM {links} WHERE record_id = $2 AND source <> $1 AND state = 'linked'
                     ORDER BY edited_at DESC LIMIT 1";
        let query = sqlx::query_scalar(self.sql(query)).bind(&self.source).bind(record);
        Ok(query.fetch_optional(&mut **tx).await?.flatten())
    }

    fn shelf(&self, space: SpaceId) -> Self {
        Self { table: self.table, source: format!("{}/{space}", self.source) }
    }

    /// The pages that should be in a listing.
    pub(crate) async fn pages(&self, tx: &mut Tx) -> Result<Vec<PageId>> {
        let query = self.sql("SELECT page_id FROM {links} WHERE source = $1 AND state IN ('linked', 'stray') ORDER BY id");
        let pages: Vec<String> =
            sqlx::query_scalar(query).bind(&self.source).fetch_all(&mut **tx).await?;
        pages.iter().map(|page| page_id(page)).collect()
    }

    /// The chat's records that have a page, or one in the making.
    pub(crate) async fn records(&self, tx: &mut Tx, space: SpaceId) -> Result<Vec<RecordId>> {
        let query = "SELECT record_id FROM {links} WHERE source = $1 AND space_id = $2 AND state IN ('creating', 'linked')";
        sqlx::query_scalar(self.sql(query))
            .bind(&self.source)
            .bind(space)
            .fetch_all(&mut **tx)
            .await
    }

    pub(crate) async fn save(&self, tx: &mut Tx, link: &mut Link) -> Result<()> {
        link.revision += 1;
        let statement = match link.id {
            None => {
                "INSERT INTO {links} (source, revision, page_id, state, space_id, record_id, external_id, base, attempt,
                                      busy_until, edited_at, seen, obstacle)
                 SELECT $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14 WHERE $1::bigint IS NULL RETURNING id"
            }
            Some(_) => {
                "UPDATE {links} SET revision = $3, page_id = $4, state = $5, space_id = $6, record_id = $7, external_id = $8,
                     base = $9, attempt = $10, busy_until = $11, edited_at = $12, seen = $13, obstacle = $14
                 WHERE id = $1 AND source = $2 RETURNING id"
            }
        };
        link.id = sqlx::query_scalar(self.sql(statement))
            .bind(link.id)
            .bind(&self.source)
            .bind(link.revision)
            .bind(link.page.map(|page| page.to_string()))
            .bind(link.state)
            .bind(link.record.map(|record| record.space))
            .bind(link.record.map(|record| record.id))
            .bind(&link.external_id)
            .bind(Json(&link.base))
            .bind(link.attempt.as_ref().map(Json))
            .bind(link.busy_until)
            .bind(link.edited_at)
            .bind(link.seen)
            .bind(link.obstacle.as_ref().map(Json))
            .fetch_one(&mut **tx)
            .await?;
        if let (ITEM_LINKS, Some(item), Some(page)) = (self.table, link.linked(), link.page) {
            rejoin::note_page(tx, item.id, page).await?;
        }
        Ok(())
    }

    /// Whether nobody has saved the link since it was read.
    pub(crate) async fn is_current(&self, tx: &mut Tx, link: &Link) -> Result<bool> {
        let query = "SELECT coalesce(max(revision), 0) = $4 FROM {links} WHERE id = $2 OR (source = $1 AND page_id = $3)";
        sqlx::query_scalar(self.sql(query))
            .bind(&self.source)
            .bind(link.id)
            .bind(link.page.map(|page| page.to_string()))
            .bind(link.revision)
            .fetch_one(&mut **tx)
            .await
    }

    pub(crate) async fn delete(&self, tx: &mut Tx, link: &Link) -> Result<()> {
        sqlx::query(self.sql("DELETE FROM {links} WHERE id = $1"))
            .bind(link.id)
            .execute(&mut **tx)
            .await?;
        Ok(())
    }

    fn sql(&self, template: &'static str) -> AssertSqlSafe<String> {
        AssertSqlSafe(template.replace("{links}", self.table))
    }
}
