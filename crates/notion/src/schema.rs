//! A data source's columns.

use std::{collections::BTreeMap, fmt};

use reqwest::Method;
use sanitize::Clean;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::{Client, ColumnId, DataSourceId, DatabaseId, Error, error::Effect, text};

/// A data source with its columns.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(from = "WireSchema")]
pub struct Schema {
    pub id: DataSourceId,
    pub database: Option<DatabaseId>,
    pub title: Clean,
    pub in_trash: bool,
    pub columns: Vec<Column>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Column {
    pub id: ColumnId,
    pub name: Clean,
    pub kind: Kind,
    /// Writing another name adds it to a select or multi-select, and is refused by a status.
    pub options: Vec<Clean>,
    /// The group of each option of a status. Empty if the groups tell no two options apart.
    pub groups: Vec<(Clean, Group)>,
}

/// The three groups that Notion sorts a status column's options into.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Group {
    ToDo,
    InProgress,
    Complete,
}

/// In the order that Notion lists them.
const GROUPS: [(&str, Group); 3] =
    [("To-do", Group::ToDo), ("In progress", Group::InProgress), ("Complete", Group::Complete)];

/// A column's type.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Kind {
    Title,
    Text,
    Number,
    Checkbox,
    Select,
    Status,
    MultiSelect,
    Date,
    Url,
    /// Any other, by the API's name for it.
    Other(String),
}

/// A column to be created.
#[derive(Debug, Clone, PartialEq)]
pub struct NewColumn {
    name: Clean,
    kind: Kind,
    options: Vec<Clean>,
}

impl Client {
    pub async fn data_source(&self, id: DataSourceId) -> Result<Schema, Error> {
        self.get(&format!("data_sources/{id}"), &[]).await
    }

    /// Adds those of `columns` that `schema` lacks, and sends nothing if it lacks none.
    ///
    /// A name that is taken is skipped whatever its type, since Notion would retype that column; so is
    /// a title column, which every data source has.
    pub async fn add_columns(
        &self,
        schema: &Schema,
        columns: &[NewColumn],
    ) -> Result<Schema, Error> {
        let is_missing =
            |new: &&NewColumn| new.kind != Kind::Title && schema.named(&new.name).is_none();
        let missing: Vec<_> = columns.iter().filter(is_missing).collect();
        if missing.is_empty() {
            return Ok(schema.clone());
        }
        let body = json!({"properties": definitions(missing)});
        self.send(Effect::Write, Method::PATCH, &format!("data_sources/{}", schema.id), &body).await
    }
}

impl Schema {
    pub fn column(&self, id: &ColumnId) -> Option<&Column> {
        self.columns.iter().find(|column| column.id == *id)
    }

    /// The column of exactly this name, or else of one that differs only in letter case and spaces.
    pub fn named(&self, name: &str) -> Option<&Column> {
        let fold = |name: &str| name.to_lowercase().replace(char::is_whitespace, "");
        let exact = self.columns.iter().find(|column| &*column.name == name);
        exact.or_else(|| self.columns.iter().find(|column| fold(&column.name) == fold(name)))
    }
}

impl Column {
    pub fn group_of(&self, option: &str) -> Option<Group> {
        self.groups.iter().find(|(name, _)| name.as_str() == option).map(|(_, group)| *group)
    }
}

impl Kind {
    pub(crate) fn from_api_name(name: &str) -> Self {
        match name {
            "title" => Self::Title,
            "rich_text" => Self::Text,
            "number" => Self::Number,
            "checkbox" => Self::Checkbox,
            "select" => Self::Select,
            "status" => Self::Status,
            "multi_select" => Self::MultiSelect,
            "date" => Self::Date,
            "url" => Self::Url,
            other => Self::Other(other.into()),
        }
    }

    pub(crate) fn api_name(&self) -> &str {
        match self {
            Self::Title => "title",
            Self::Text => "rich_text",
            Self::Number => "number",
            Self::Checkbox => "checkbox",
            Self::Select => "select",
            Self::Status => "status",
            Self::MultiSelect => "multi_select",
            Self::Date => "date",
            Self::Url => "url",
            Self::Other(name) => name,
        }
    }
}

/// The type as Notion's menus name it.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Text => "text",
            Self::MultiSelect => "multi-select",
            other => other.api_name(),
        })
    }
}

impl NewColumn {
    pub fn new(name: &str, kind: Kind) -> Self {
        Self { name: Clean::new(name), kind, options: Vec::new() }
    }

    /// The options that a select, multi-select or status starts with.
    #[must_use]
    pub fn with_options(self, names: &[&str]) -> Self {
        let options = names.iter().filter_map(|name| text::option_name(&Clean::new(name)));
        Self { options: options.collect(), ..self }
    }

    fn definition(&self) -> Json {
        let options: Vec<_> = self.options.iter().map(|name| json!({"name": name})).collect();
        let settings = match self.kind {
            Kind::Number => json!({"format": "number"}),
            _ if options.is_empty() => json!({}),
            _ => json!({"options": options}),
        };
        json!({self.kind.api_name(): settings})
    }
}

pub(crate) fn definitions<'a>(columns: impl IntoIterator<Item = &'a NewColumn>) -> Json {
    columns.into_iter().map(|column| (&*column.name, column.definition())).collect()
}

#[derive(Deserialize)]
struct WireSchema {
    id: DataSourceId,
    #[serde(default)]
    parent: Parent,
    #[serde(default)]
    title: Json,
    in_trash: Option<bool>,
    properties: BTreeMap<String, WireColumn>,
}

#[derive(Default, Deserialize)]
struct Parent {
    database_id: Option<DatabaseId>,
}

#[derive(Deserialize)]
struct WireColumn {
    id: ColumnId,
    #[serde(rename = "type", default)]
    kind: String,
    #[serde(default, rename = "select", alias = "status", alias = "multi_select")]
    settings: Json,
}

impl From<WireSchema> for Schema {
    fn from(wire: WireSchema) -> Self {
        let columns = wire.properties.into_iter().map(|(name, column)| {
            let options = column.settings["options"].as_array().into_iter().flatten();
            Column {
                id: column.id,
                name: Clean::new(&name),
                kind: Kind::from_api_name(&column.kind),
                options: options
                    .filter_map(|option| option["name"].as_str())
                    .map(Clean::new)
                    .collect(),
                groups: read_groups(&column.settings),
            }
        });
        Self {
            id: wire.id,
            database: wire.parent.database_id,
            title: text::title(&wire.title),
            in_trash: wire.in_trash.unwrap_or_default(),
            columns: columns.collect(),
        }
    }
}

/// A group goes by its name, or by its place where the workspace calls it something else.
fn read_groups(status: &Json) -> Vec<(Clean, Group)> {
    let list = |key: &str| status[key].as_array().map(Vec::as_slice).unwrap_or_default();
    let mut grouped = Vec::new();
    for (wire, by_place) in list("groups").iter().zip(&GROUPS) {
        let (_, group) = GROUPS.iter().find(|(name, _)| wire["name"] == *name).unwrap_or(by_place);
        for id in wire["option_ids"].as_array().into_iter().flatten() {
            let option = list("options").iter().find(|option| option["id"] == *id);
            let name = option.and_then(|option| option["name"].as_str());
            grouped.extend(name.map(|name| (Clean::new(name), *group)));
        }
    }
    // A column made through the API can have every option under To-do.
    if grouped.iter().all(|(_, group)| *group == Group::ToDo) {
        grouped.clear();
    }
    grouped
}
