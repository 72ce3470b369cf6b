//! What a row of an export must pass before it is stored.

use memory::preferences::{Category, Entry, Key, Known, Scope};
use sanitize::{Clean, sanitize_json};
use serde::Deserialize;
use serde_json::Value;

use super::own::Row;
use crate::tables::{Column, Table};

/// The column, and what is wrong with it.
type Fault = (&'static str, String);

/// Leaves the row with its known columns alone, sanitized. Those that it is too old to have are filled in.
pub(super) fn check(table: &Table, row: &mut Row) -> Result<(), Fault> {
    let place = row
        .remove("place")
        .filter(|place| place.as_str().is_some_and(|place| table.within.has(place)));
    let mut checked = Row::from_iter([(
        "place".to_owned(),
        place.ok_or(("place", "not a place for this section".to_owned()))?,
    )]);
    for (name, column) in table.columns() {
        let value = row.remove(name).or_else(|| table.fallback(name));
        let value = value.ok_or((name, "it is missing".to_owned()))?;
        let verdict = match column {
            Column::Id | Column::Mark | Column::Within(_) => i64::deserialize(&value).map(drop),
            Column::Ref(_) | Column::Parent(_) => Option::<i64>::deserialize(&value).map(drop),
            Column::Refs(_) => Vec::<i64>::deserialize(&value).map(drop),
            Column::Plain(check) => check(&value),
            Column::OneOf(names) if names.split(' ').any(|known| value == known) => Ok(()),
            Column::OneOf(names) => {
                Err(serde::de::Error::custom(format!("expected one of: {names}")))
            }
            Column::Hash
                if value.is_null()
                    || value.as_str().is_some_and(|hash| {
                        hex::decode(hash.trim_start_matches("\\x")).is_ok()
                    }) =>
            {
                Ok(())
            }
            Column::Hash => Err(serde::de::Error::custom("expected a hash")),
        };
        verdict.map_err(|error| (name, error.to_string()))?;
        let value = match (column, name) {
            (Column::Hash, _) => value,
            (_, "origin") => cleaned_origin(value),
            _ => sanitize_json(value),
        };
        checked.insert(name.to_owned(), value);
    }
    if table.name == "preferences" {
        check_preference(&mut checked)?;
    }
    *row = checked;
    Ok(())
}

/// Telegram's id of a file is no secret, however random it looks.
fn cleaned_origin(origin: Value) -> Value {
    const FILE_ID: &str = "/file/file_id";
    let is_id = |id: &str| id.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
    let id = origin.pointer(FILE_ID).filter(|id| id.as_str().is_some_and(is_id)).cloned();
    let mut origin = sanitize_json(origin);
    if let Some((place, id)) = origin.pointer_mut(FILE_ID).zip(id) {
        *place = id;
    }
    origin
}

/// The checks of `/set`. JSON that says more than the words beside it is kept if it passes them too.
fn check_preference(row: &mut Row) -> Result<(), Fault> {
    let text = |column: &str| row[column].as_str().unwrap_or_default();
    let key = text("pref_key").parse::<Key>().map_err(|error| ("pref_key", error.to_string()))?;
    let read =
        |value: &str| Entry::new(Scope::Global, key.clone(), Category::Other, &Clean::new(value));
    let entry = read(text("value_human")).map_err(|error| ("value_human", error.to_string()))?;
    let json = &row["value_json"];
    if Known::of(&key).is_some()
        || !read(&json.to_string()).is_ok_and(|alone| alone.value_json == *json)
    {
        row["value_json"] = entry.value_json;
    }
    row["pref_key"] = key.as_str().into();
    row["value_human"] = entry.value_human.into_string().into();
    Ok(())
}
