//! Pages, which are the rows of a data source.

use std::collections::BTreeMap;

use chrono::{DateTime, Datelike, Utc};
use reqwest::Method;
use sanitize::{Clean, sanitize};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::{
    Cells, Client, ColumnId, DataSourceId, Date, Error, Kind, Moment, PageId, UserId, Value,
    error::Effect, text,
};

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "WirePage")]
pub struct Page {
    pub id: PageId,
    /// None if the page isn't a row, or is one no more.
    pub data_source: Option<DataSourceId>,
    pub in_trash: bool,
    /// Not the trash, but hidden from queries just the same.
    pub is_archived: bool,
    /// Cut down to the minute.
    pub created_at: DateTime<Utc>,
    /// Cut down to the minute, so two edits can share it.
    pub edited_at: DateTime<Utc>,
    pub created_by: Option<UserId>,
    pub properties: BTreeMap<ColumnId, Property>,
}

/// One cell of a page.
#[derive(Debug, Clone, PartialEq)]
pub struct Property {
    /// What the column is called now.
    pub name: Clean,
    pub value: Value,
    /// The cell holds a secret and `value` a mask, which must not be written back over it.
    pub masked: bool,
}

impl Page {
    /// None if there is no such column.
    pub fn value(&self, column: &ColumnId) -> Option<&Value> {
        self.properties.get(column).map(|property| &property.value)
    }
}

impl Client {
    /// The page as it is now, in the trash or not. Unlike a query, this never lags.
    pub async fn page(&self, id: PageId) -> Result<Page, Error> {
        self.get(&format!("pages/{id}"), &[]).await
    }

    /// Adds a row. Notion doesn't deduplicate: after [`Error::UnknownFate`], look for it first.
    pub async fn create_page(&self, source: DataSourceId, cells: &Cells) -> Result<Page, Error> {
        let parent = json!({"type": "data_source_id", "data_source_id": source});
        let body = json!({"parent": parent, "properties": cells.json()});
        self.send(Effect::Write, Method::POST, "pages", &body).await
    }

    /// Replaces the given cells. A page in the trash refuses with [`Error::Invalid`].
    pub async fn update_page(&self, id: PageId, cells: &Cells) -> Result<Page, Error> {
        let body = json!({"properties": cells.json()});
        self.send(Effect::Write, Method::PATCH, &format!("pages/{id}"), &body).await
    }

    pub async fn trash_page(&self, id: PageId) -> Result<Page, Error> {
        let body = json!({"in_trash": true});
        self.send(Effect::Write, Method::PATCH, &format!("pages/{id}"), &body).await
    }
}

/// Notion may send a partial object, or one of another kind, wherever it sends a page.
#[derive(Deserialize)]
pub(crate) struct WirePage {
    object: String,
    id: PageId,
    #[serde(default)]
    parent: Parent,
    in_trash: Option<bool>,
    is_archived: Option<bool>,
    created_time: Option<DateTime<Utc>>,
    last_edited_time: Option<DateTime<Utc>>,
    created_by: Option<User>,
    properties: Option<BTreeMap<String, WireProperty>>,
}

#[derive(Default, Deserialize)]
struct Parent {
    data_source_id: Option<DataSourceId>,
}

#[derive(Deserialize)]
struct User {
    id: UserId,
}

/// The content stays JSON until its type is known, so that one odd cell can't spoil a whole listing.
#[derive(Deserialize)]
struct WireProperty {
    id: ColumnId,
    #[serde(rename = "type", default)]
    kind: String,
    #[serde(default, rename = "title", alias = "rich_text", alias = "url", alias = "date")]
    #[serde(alias = "number", alias = "checkbox")]
    #[serde(alias = "select", alias = "status", alias = "multi_select")]
    content: Json,
}

impl WirePage {
    pub(crate) fn is_page(&self) -> bool {
        self.object == "page"
    }
}

impl TryFrom<WirePage> for Page {
    type Error = &'static str;

    /// A partial page is refused, lest it pass for one whose cells were cleared.
    fn try_from(wire: WirePage) -> Result<Self, Self::Error> {
        let (Some(created_at), Some(edited_at), Some(properties)) =
            (wire.created_time, wire.last_edited_time, wire.properties)
        else {
            return Err("a partial page");
        };
        if [created_at, edited_at].iter().any(|time| !(0..=9999).contains(&time.year())) {
            return Err("a page with an impossible date");
        }
        Ok(Self {
            id: wire.id,
            data_source: wire.parent.data_source_id,
            in_trash: wire.in_trash.unwrap_or_default(),
            is_archived: wire.is_archived.unwrap_or_default(),
            created_at,
            edited_at,
            created_by: wire.created_by.map(|user| user.id),
            properties: properties.into_iter().map(|(name, wire)| wire.read(&name)).collect(),
        })
    }
}

impl WireProperty {
    fn read(self, name: &str) -> (ColumnId, Property) {
        let mut masked = false;
        let clean = |text: &str| {
            let sanitized = sanitize(text);
            masked |= sanitized.masked > 0;
            sanitized.text
        };
        let value = read_value(&Kind::from_api_name(&self.kind), &self.content, clean);
        let value = value.unwrap_or(Value::Unsupported);
        (self.id, Property { name: Clean::new(name), value, masked })
    }
}

fn read_value(kind: &Kind, content: &Json, mut clean: impl FnMut(&str) -> Clean) -> Option<Value> {
    let mut option = |option: &Json| option["name"].as_str().map(&mut clean);
    Some(match kind {
        Kind::Title | Kind::Text => Value::Text(clean(&text::join_runs(content)?)),
        Kind::Number => Value::Number(nullable(content, Json::as_f64)?),
        Kind::Checkbox => Value::Checkbox(content.as_bool()?),
        Kind::Select | Kind::Status => Value::Select(nullable(content, option)?),
        Kind::MultiSelect => {
            Value::MultiSelect(content.as_array()?.iter().map(&mut option).collect::<Option<_>>()?)
        }
        Kind::Date => Value::Date(nullable(content, read_date)?),
        Kind::Url => Value::Url(nullable(content, Json::as_str)?.map(clean)),
        Kind::Other(_) => return None,
    })
}

fn read_date(date: &Json) -> Option<Date> {
    let moment = |moment: &Json| Moment::parse(moment.as_str()?);
    Some(Date { start: moment(&date["start"])?, end: nullable(&date["end"], moment)? })
}

/// Tells an empty cell, `Some(None)`, from an unreadable one, `None`.
fn nullable<'a, T>(json: &'a Json, read: impl FnOnce(&'a Json) -> Option<T>) -> Option<Option<T>> {
    if json.is_null() { Some(None) } else { read(json).map(Some) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_odd_cell_is_unsupported_and_not_empty() {
        for cell in [
            json!({"id": "a", "type": "hologram", "hologram": {"depth": 3}}),
            json!({"id": "a", "type": "number", "number": "three"}),
            json!({"id": "a", "type": "date", "date": {"start": "soon"}}),
            json!({"id": "a", "type": "select", "select": {"id": "b"}}),
            json!({"id": "a", "type": "rich_text", "rich_text": {}}),
            json!({"id": "a", "type": "date", "date": {"start": "-262143-01-01"}}),
            json!({"id": "a"}),
        ] {
            let (_, property) = WireProperty::deserialize(&cell).unwrap().read("Odd");
            assert_eq!(property.value, Value::Unsupported, "{cell}");
        }
    }

    #[test]
    fn a_partial_page_is_not_a_blank_one() {
        let wire = WirePage::deserialize(json!({"object": "page", "id": "0".repeat(32)})).unwrap();
        assert_eq!(Page::try_from(wire), Err("a partial page"));
    }
}
