//! The client against the stand-in.
#![cfg(test)]

mod databases;
mod failures;
mod listing;
mod pages;

use std::sync::{Arc, Mutex};

use chrono::{DateTime, TimeDelta, Utc};
use notion::{Cells, Client, Page, PageId, Schema, Value};
use sanitize::Clean;
use testkit::notion::{Database, Notion, Row};

/// A workspace with one database, on a clock that stands still.
struct World {
    clock: Arc<Mutex<DateTime<Utc>>>,
    notion: Notion,
    client: Client,
    database: Database,
    schema: Schema,
}

impl World {
    async fn new(add_database: impl FnOnce(&Notion) -> Database) -> Self {
        let clock = Arc::new(Mutex::new(time("2026-07-04T09:09:44Z")));
        let reading = clock.clone();
        let notion = Notion::start(Arc::new(move || *reading.lock().unwrap())).await;
        let client = Client::new(notion.url(), None, notion.token().into(), u32::MAX).unwrap();
        let database = add_database(&notion);
        let schema = client.data_source(database.data_source_id().parse().unwrap()).await.unwrap();
        notion.clear_requests();
        Self { clock, notion, client, database, schema }
    }

    fn advance(&self, seconds: i64) {
        *self.clock.lock().unwrap() += TimeDelta::seconds(seconds);
    }

    fn cells(&self, values: &[(&str, Value)]) -> Cells {
        let mut cells = Cells::new();
        for (name, value) in values {
            cells.set(self.schema.named(name).unwrap(), value).unwrap();
        }
        cells
    }

    async fn create(&self, values: &[(&str, Value)]) -> Page {
        self.client.create_page(self.schema.id, &self.cells(values)).await.unwrap()
    }

    async fn read(&self, row: &Row) -> Page {
        self.client.page(id(row)).await.unwrap()
    }

    fn value<'a>(&self, page: &'a Page, column: &str) -> &'a Value {
        page.value(&self.schema.named(column).unwrap().id).unwrap()
    }
}

fn id(row: &Row) -> PageId {
    row.id().parse().unwrap()
}

fn text(text: &str) -> Value {
    Value::Text(Clean::new(text))
}

fn time(text: &str) -> DateTime<Utc> {
    text.parse().unwrap()
}
