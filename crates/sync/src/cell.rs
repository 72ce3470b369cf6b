//! Values as both sides are compared: as text, whatever the column's type, and then as a hash.

use std::collections::BTreeMap;

use chrono::Utc;
use notion::{ColumnId, Group, Moment, Value};
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// A field goes by the name that `notion setup` gives its column.
pub(crate) type Field = &'static str;
/// A record's fields in Postgres.
pub(crate) type Local = BTreeMap<Field, Value>;
/// A page's cells. A field whose column is missing or of an unsuitable type has none.
pub(crate) type Remote = BTreeMap<Field, Cell>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cell {
    pub column: ColumnId,
    pub value: Value,
    /// Notion holds a secret where `value` has a mask.
    pub masked: bool,
    /// The group of a status whose name we don't know.
    pub group: Option<Group>,
}

impl Cell {
    /// Whether this status means done by its group alone.
    pub(crate) fn is_complete(&self) -> bool {
        self.group == Some(Group::Complete)
    }
}

/// Stands for a value, so that the sync's own tables keep nobody's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, sqlx::Type)]
#[sqlx(transparent)]
pub(crate) struct Print(i64);

impl Print {
    pub(crate) fn of(value: &Value) -> Self {
        match value {
            Value::MultiSelect(names) => {
                let mut names: Vec<_> = names.iter().map(|name| tidy(name)).collect();
                names.sort();
                Self::of_text(&names.join(", "))
            }
            other => Self::of_text(&text(other)),
        }
    }

    pub(crate) fn of_page(remote: &Remote) -> Self {
        let cell = |(field, cell): (&Field, &Cell)| {
            let complete = if cell.is_complete() { "complete" } else { "" };
            format!("{field}{:?}{:?}{complete}", cell.column, Self::of(&cell.value))
        };
        Self::of_text(&remote.iter().map(cell).collect::<String>())
    }

    pub(crate) fn of_text(text: &str) -> Self {
        Self(
            Sha256::digest(text)
                .iter()
                .take(8)
                .fold(0, |print, &byte| print << 8 | i64::from(byte)),
        )
    }
}

/// The value as a person would read it out.
pub(crate) fn text(value: &Value) -> String {
    match value {
        Value::Text(text) | Value::Select(Some(text)) | Value::Url(Some(text)) => tidy(text),
        Value::Number(Some(number)) => number.to_string(),
        Value::Checkbox(ticked) => if *ticked { "on" } else { "off" }.to_owned(),
        Value::MultiSelect(names) => {
            names.iter().map(|name| tidy(name)).collect::<Vec<_>>().join(", ")
        }
        Value::Date(Some(date)) => match date.end {
            Some(end) => format!("{} → {}", moment_text(date.start), moment_text(end)),
            None => moment_text(date.start),
        },
        Value::Select(None)
        | Value::Url(None)
        | Value::Number(None)
        | Value::Date(None)
        | Value::Unsupported => String::new(),
    }
}

fn moment_text(moment: Moment) -> String {
    match moment {
        Moment::Day(day) => day.to_string(),
        Moment::Time(time) => time.with_timezone(&Utc).format("%Y-%m-%d %H:%M UTC").to_string(),
    }
}

/// The text of a field's cell; empty if it has none.
pub(crate) fn text_of(remote: &Remote, field: Field) -> String {
    remote.get(field).map(|cell| text(&cell.value)).unwrap_or_default()
}

/// The options of a multi-select, or the parts of a text between commas.
pub(crate) fn names(value: &Value) -> Vec<Clean> {
    match value {
        Value::MultiSelect(names) => names.clone(),
        other => text(other)
            .split(',')
            .map(str::trim)
            .filter(|name| !name.is_empty())
            .map(Clean::new)
            .collect(),
    }
}

/// Whether this is what a cell holds before anyone fills it in.
pub(crate) fn is_blank(value: &Value) -> bool {
    *value == Value::Checkbox(false) || text(value).is_empty()
}

pub(crate) fn has_mask(value: &Value) -> bool {
    text(value).contains(sanitize::MASK)
}

/// Only the letters and digits, in lower case, for matching names however they are decorated.
pub(crate) fn fold(text: &str) -> String {
    text.to_lowercase().replace('ё', "е").replace(|c: char| !c.is_alphanumeric(), "")
}

pub(crate) fn plain(text: impl AsRef<str>) -> Value {
    Value::Text(Clean::new(text))
}

fn tidy(text: &str) -> String {
    let text =
        text.replace(['\u{a0}', '\u{202f}'], " ").replace(['\u{feff}', '\u{200b}', '\r'], "");
    text.trim().to_owned()
}
