//! Property values as the API accepts them.

use serde_json::{Value, json};

use super::{Checked, Refusal, check};
use crate::notion::model::{Cell, Column, Kind, dashed, normalize_date};

/// The cells that `properties` writes, with their slots.
pub(super) fn cells(columns: &[Column], properties: &Value) -> Checked<Vec<(usize, Cell)>> {
    let entries = check::entries(properties, "body.properties")?;
    entries
        .map(|(key, value)| {
            let slot = slot(columns, key)?;
            Ok((slot, cell(&columns[slot], value)?))
        })
        .collect()
}

pub(super) fn slot(columns: &[Column], key: &str) -> Checked<usize> {
    Column::slot(columns, key)
        .ok_or_else(|| Refusal::invalid(format!("{key} is not a property that exists.")))
}

pub(super) fn wrong_type(column: &Column) -> Refusal {
    Refusal::invalid(format!("{} is expected to be {}.", column.name, column.kind.name()))
}

fn cell(column: &Column, value: &Value) -> Checked<Cell> {
    let at = &format!("body.properties.{}", column.name);
    // Text may also be given as a bare array of runs.
    let bare = value.is_array() && matches!(column.kind, Kind::Title | Kind::Text);
    let (kind, content) =
        if bare { (column.kind.name(), value) } else { check::tagged(value, at, &["id"])? };
    if kind != column.kind.name() {
        return Err(wrong_type(column));
    }
    Ok(match &column.kind {
        Kind::Title | Kind::Text => Cell::Text(check::runs(content, at)?),
        Kind::Checkbox => {
            Cell::Json(content.as_bool().ok_or_else(|| check::fails(at, "be a boolean"))?.into())
        }
        Kind::MultiSelect => {
            let names = check::array(content, at)?.iter().map(|item| option(column, item, at));
            Cell::Options(names.collect::<Checked<_>>()?)
        }
        Kind::People => {
            let users = check::array(content, at)?.iter().map(|item| user(item, at));
            Cell::Json(users.collect::<Checked<_>>()?)
        }
        Kind::Other(_) => return Err(check::fails(at, "be of a type that can be written")),
        _ if content.is_null() => Cell::Empty,
        Kind::Number => {
            Cell::number(content.as_f64().ok_or_else(|| check::fails(at, "be a number"))?)
        }
        Kind::Select | Kind::Status => Cell::Options(vec![option(column, content, at)?]),
        Kind::Date => {
            check::only_keys(content, at, &["start", "end", "time_zone"])?;
            Cell::Json(
                normalize_date(content).ok_or_else(|| check::fails(at, "be an ISO 8601 date"))?,
            )
        }
        Kind::Url => {
            let url = check::short_string(content, at, check::MAX_TEXT_UNITS)?;
            check::require(!url.is_empty(), at, "be populated or null")?;
            Cell::Json(url.into())
        }
    })
}

fn option(column: &Column, value: &Value, at: &str) -> Checked<String> {
    let name = option_name(&column.options, value, at)?;
    check::require(
        column.kind != Kind::Status || column.options.contains(&name),
        at,
        "be an existing status",
    )?;
    Ok(name)
}

/// The name of an option given by name, or by the id of one of `known`.
pub(super) fn option_name(known: &[String], value: &Value, at: &str) -> Checked<String> {
    check::only_keys(value, at, &["id", "name", "color", "description"])?;
    let Some(id) = value["id"].as_str() else { return check::option_name(&value["name"], at) };
    let name = known.iter().find(|name| Column::option_id(name) == id);
    name.cloned().ok_or_else(|| check::fails(at, "be the id of an option"))
}

fn user(value: &Value, at: &str) -> Checked<Value> {
    check::only_keys(value, at, &["object", "id"])?;
    let id =
        value["id"].as_str().and_then(dashed).ok_or_else(|| check::fails(at, "be a user's id"))?;
    Ok(json!({"object": "user", "id": id}))
}
