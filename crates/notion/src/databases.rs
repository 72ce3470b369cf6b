//! Finding and creating databases.

use std::collections::{HashSet, VecDeque};

use reqwest::Method;
use sanitize::Clean;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::{
    Client, Cursor, DataSourceId, DatabaseId, Error, Id, NewColumn, PageId, error::Effect,
    query::WireList, schema, text,
};

/// The blocks whose children are not searched for databases. Any other kind may hold one.
const CLOSED_BLOCKS: [&str; 2] = ["child_page", "table"];

/// A container of data sources; usually of one.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(from = "WireDatabase")]
pub struct Database {
    pub id: DatabaseId,
    pub title: Clean,
    pub in_trash: bool,
    pub data_sources: Vec<DataSource>,
}

/// Enough of a data source to choose between several.
#[derive(Debug, Clone, PartialEq)]
pub struct DataSource {
    pub id: DataSourceId,
    pub name: Clean,
}

/// A database as its parent page lists it.
#[derive(Debug, Clone, PartialEq)]
pub struct ChildDatabase {
    pub id: DatabaseId,
    pub title: Clean,
}

impl Client {
    pub async fn database(&self, id: DatabaseId) -> Result<Database, Error> {
        self.get(&format!("databases/{id}"), &[]).await
    }

    /// Creates a database with one data source. Exactly one of the columns must be a title.
    pub async fn create_database(
        &self,
        parent: PageId,
        title: &Clean,
        columns: &[NewColumn],
    ) -> Result<Database, Error> {
        let body = json!({
            "parent": {"type": "page_id", "page_id": parent},
            "title": text::to_runs(title)?,
            "is_inline": false,
            "initial_data_source": {"properties": schema::definitions(columns)},
        });
        self.send(Effect::Write, Method::POST, "databases", &body).await
    }

    /// The databases on a page, however deep in its columns, tabs or toggles, but not on its subpages.
    pub async fn child_databases(&self, page: PageId) -> Result<Vec<ChildDatabase>, Error> {
        let mut databases = Vec::new();
        let mut blocks = VecDeque::from(self.blocks(&page.to_string()).await?);
        // Every copy of a synced block lists the same children.
        let mut seen = HashSet::new();
        while let Some(block) = blocks.pop_front() {
            if !seen.insert(block.id) {
                continue;
            }
            if block.kind == "child_database" {
                let title = Clean::new(block.child_database["title"].as_str().unwrap_or_default());
                databases.push(ChildDatabase { id: block.id.into(), title });
            } else if block.has_children && !CLOSED_BLOCKS.contains(&block.kind.as_str()) {
                // A synced block's original may be on a page that is not shared.
                let children = if_found(self.blocks(&block.id.to_string()).await)?;
                blocks.extend(children.unwrap_or_default());
            }
        }
        Ok(databases)
    }

    /// The data sources behind a pasted id: of a database, a data source, or a page with databases.
    ///
    /// Empty for a page that has none. If there are several, the user has to choose.
    pub async fn resolve(&self, id: Id) -> Result<Vec<DataSource>, Error> {
        if let Some(database) = if_found(self.database(id.into()).await)? {
            return Ok(database.data_sources);
        }
        if let Some(schema) = if_found(self.data_source(id.into()).await)? {
            return Ok(vec![DataSource { id: schema.id, name: schema.title }]);
        }
        let mut sources = Vec::new();
        for child in self.child_databases(id.into()).await? {
            // A linked view is listed like a database, but can't be retrieved.
            if let Some(database) = if_found(self.database(child.id).await)? {
                sources.extend(database.data_sources);
            }
        }
        Ok(sources)
    }

    async fn blocks(&self, parent: &str) -> Result<Vec<Block>, Error> {
        let path = format!("blocks/{parent}/children");
        let mut blocks = Vec::new();
        let mut cursor = None;
        loop {
            let start = cursor.as_ref().map(|cursor: &Cursor| ("start_cursor", cursor.as_str()));
            let list: WireList<Block> = self.get(&path, start.as_slice()).await?;
            cursor = list.next(cursor.as_ref())?;
            blocks.extend(list.results);
            if cursor.is_none() {
                return Ok(blocks);
            }
        }
    }
}

/// An id of the wrong kind is either not found or called invalid.
fn if_found<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(Error::NotFound | Error::Invalid { .. }) => Ok(None),
        other => other.map(Some),
    }
}

#[derive(Deserialize)]
struct Block {
    id: Id,
    #[serde(rename = "type", default)]
    kind: String,
    #[serde(default)]
    has_children: bool,
    #[serde(default)]
    child_database: Json,
}

#[derive(Deserialize)]
struct WireDatabase {
    id: DatabaseId,
    #[serde(default)]
    title: Json,
    in_trash: Option<bool>,
    data_sources: Vec<WireDataSource>,
}

#[derive(Deserialize)]
struct WireDataSource {
    id: DataSourceId,
    name: Option<String>,
}

impl From<WireDatabase> for Database {
    fn from(wire: WireDatabase) -> Self {
        let sources = wire.data_sources.into_iter().map(|source| DataSource {
            id: source.id,
            name: Clean::new(source.name.as_deref().unwrap_or_default()),
        });
        Self {
            id: wire.id,
            title: text::title(&wire.title),
            in_trash: wire.in_trash.unwrap_or_default(),
            data_sources: sources.collect(),
        }
    }
}
