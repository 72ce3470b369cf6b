//! One request's worth of rows.

use chrono::{DateTime, Utc};
use reqwest::Method;
use sanitize::Clean;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::{Client, ColumnId, DataSourceId, Error, Page, error::Effect, page::WirePage};

const PAGE_SIZE: usize = 100;

/// A condition on rows. Times are cut down to the minute, as the rows' own times are.
#[derive(Debug, Clone, PartialEq)]
pub enum Filter {
    EditedSince(DateTime<Utc>),
    CreatedSince(DateTime<Utc>),
    CreatedBefore(DateTime<Utc>),
    /// For a text or title column. Notion may ignore letter case, so check the matches again.
    TextEquals(ColumnId, Clean),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Sort {
    Created(Direction),
    Edited(Direction),
    Column(ColumnId, Direction),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Ascending,
    Descending,
}

/// Where a query goes on; good only with the same filters and sorts.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Cursor(String);

/// Up to 100 rows. There may be fewer, or none, while more are to come.
#[derive(Debug, Clone, PartialEq)]
pub struct Batch {
    pub pages: Vec<Page>,
    pub next: Option<Cursor>,
    /// More rows match than the 10,000 that one query gives.
    pub incomplete: bool,
    /// Rows that came without their content, and are not among `pages`.
    pub unreadable: usize,
}

impl Client {
    /// Rows that meet all of `filters`, never trashed or archived ones; see also [`Client::list`].
    ///
    /// Queries lag behind writes by up to several seconds, so a row may be stale or missing.
    pub async fn query(
        &self,
        source: DataSourceId,
        filters: &[Filter],
        sorts: &[Sort],
        cursor: Option<&Cursor>,
    ) -> Result<Batch, Error> {
        let mut body = json!({"page_size": PAGE_SIZE});
        if !filters.is_empty() {
            body["filter"] = json!({"and": filters.iter().map(Filter::json).collect::<Json>()});
        }
        if !sorts.is_empty() {
            body["sorts"] = sorts.iter().map(Sort::json).collect();
        }
        if let Some(cursor) = cursor {
            body["start_cursor"] = cursor.as_str().into();
        }
        let path = format!("data_sources/{source}/query");
        let list: WireList<WirePage> = self.send(Effect::Read, Method::POST, &path, &body).await?;

        let next = list.next(cursor)?;
        let rows: Vec<_> = list.results.into_iter().filter(WirePage::is_page).collect();
        let sent = rows.len();
        let pages: Vec<Page> = rows.into_iter().filter_map(|row| row.try_into().ok()).collect();
        let incomplete = list.request_status["type"] == "incomplete";
        Ok(Batch { unreadable: sent - pages.len(), pages, next, incomplete })
    }
}

impl Filter {
    fn json(&self) -> Json {
        let by_time = |timestamp: &str, test: &str, time: &DateTime<Utc>| {
            let minute = time.format("%Y-%m-%dT%H:%M:00Z").to_string();
            json!({"timestamp": timestamp, timestamp: {test: minute}})
        };
        match self {
            Self::EditedSince(time) => by_time("last_edited_time", "on_or_after", time),
            Self::CreatedSince(time) => by_time("created_time", "on_or_after", time),
            Self::CreatedBefore(time) => by_time("created_time", "before", time),
            Self::TextEquals(column, text) => {
                json!({"property": column, "rich_text": {"equals": text}})
            }
        }
    }
}

impl Sort {
    fn json(&self) -> Json {
        let (by, key, direction) = match self {
            Self::Created(direction) => ("timestamp", "created_time", direction),
            Self::Edited(direction) => ("timestamp", "last_edited_time", direction),
            Self::Column(column, direction) => ("property", column.as_str(), direction),
        };
        let direction = match direction {
            Direction::Ascending => "ascending",
            Direction::Descending => "descending",
        };
        json!({by: key, "direction": direction})
    }
}

impl Cursor {
    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

#[derive(Deserialize)]
pub(crate) struct WireList<T> {
    pub(crate) results: Vec<T>,
    has_more: bool,
    next_cursor: Option<Cursor>,
    #[serde(default)]
    request_status: Json,
}

impl<T> WireList<T> {
    /// Where to go on, given the cursor that this list was asked for with.
    pub(crate) fn next(&self, current: Option<&Cursor>) -> Result<Option<Cursor>, Error> {
        match &self.next_cursor {
            _ if !self.has_more => Ok(None),
            Some(next) if Some(next) != current => Ok(Some(next.clone())),
            _ => Err(Error::transient("a list has more results but no new cursor")),
        }
    }
}
