//! Creating databases and changing their columns.

use serde_json::{Value, json};

use super::{Answer, Checked, check, pages, render, values};
use crate::notion::model::{Author, Column, Kind, Parent, Workspace};

pub(super) fn create(workspace: &mut Workspace, body: &Value) -> Answer {
    check::only_keys(body, "body", &["parent", "title", "is_inline", "initial_data_source"])?;
    check::only_keys(&body["initial_data_source"], "body.initial_data_source", &["properties"])?;
    let Parent::Page(page) = pages::parent(workspace, &body["parent"])? else {
        return Err(check::fails("body.parent", "be a page"));
    };
    let title = check::runs(body.get("title").unwrap_or(&json!([])), "body.title")?;
    let is_inline = check::flag(&body["is_inline"], "body.is_inline")?;
    let name_only = json!({"Name": {"title": {}}});
    let columns = new_columns(body["initial_data_source"].get("properties").unwrap_or(&name_only))?;

    let source = workspace.add_database(page, title, columns, Author::Bot);
    let database = workspace.sources[source].database;
    workspace.databases[database].is_inline = is_inline.unwrap_or_default();
    Ok(render::database(workspace, database))
}

pub(super) fn update(workspace: &mut Workspace, source: usize, body: &Value) -> Answer {
    check::only_keys(body, "body", &["title", "properties"])?;
    let title = body.get("title").map(|title| check::runs(title, "body.title")).transpose()?;
    let mut columns = workspace.sources[source].columns.clone();
    for (key, change) in check::entries(&body["properties"], "body.properties")? {
        change_column(&mut columns, key, change)?;
    }
    check_columns(&columns)?;

    for (slot, column) in columns.iter_mut().enumerate() {
        if workspace.sources[source].columns.get(slot).is_some_and(|old| old.kind != column.kind) {
            workspace.retype(source, slot, column.kind.clone());
            column.options.clone_from(&workspace.sources[source].columns[slot].options);
        }
    }
    let edited = workspace.stamp(Author::Bot);
    let changed = &mut workspace.sources[source];
    (changed.columns, changed.edited) = (columns, edited);
    if let Some(title) = title {
        changed.title = title;
    }
    Ok(render::source(workspace, source))
}

fn new_columns(properties: &Value) -> Checked<Vec<Column>> {
    let mut definitions: Vec<_> = check::entries(properties, "body.properties")?.collect();
    definitions.sort_by_key(|(_, definition)| definition.get("title").is_none());
    let mut columns = Vec::new();
    for (name, definition) in definitions {
        columns.push(new_column(columns.len(), name, definition)?);
    }
    check_columns(&columns)?;
    Ok(columns)
}

fn new_column(slot: usize, name: &str, value: &Value) -> Checked<Column> {
    let (kind, options) = definition(&[], name, value)?;
    Ok(Column::new(slot, value["name"].as_str().unwrap_or(name), kind, options.unwrap_or_default()))
}

fn change_column(columns: &mut Vec<Column>, key: &str, change: &Value) -> Checked<()> {
    let defines = check::entries(change, key)?.any(|(key, _)| key != "name");
    if defines && Column::slot(columns, key).is_none() {
        columns.push(new_column(columns.len(), key, change)?);
        return Ok(());
    }
    let slot = values::slot(columns, key)?;
    let column = &mut columns[slot];
    column.deleted = change.is_null();
    if let Some(name) = change.get("name") {
        column.name = check::string(name, key)?.into();
    }
    if defines {
        let (kind, options) = definition(&column.options, key, change)?;
        column.kind = kind;
        if let Some(options) = options {
            column.options = options;
        }
    }
    Ok(())
}

/// A column's type, and its options if they are given.
fn definition(known: &[String], name: &str, value: &Value) -> Checked<(Kind, Option<Vec<String>>)> {
    let at = &format!("body.properties.{name}");
    let (kind, settings) = check::tagged(value, at, &["name", "description"])?;
    let kind = Kind::named(kind);
    let allowed: &[&str] = match &kind {
        Kind::Other(_) => return Err(check::fails(at, "be of a known type")),
        Kind::Number => &["format"],
        kind if kind.has_options() => &["options"],
        _ => &[],
    };
    check::require(settings.is_object(), at, "be an object")?;
    check::only_keys(settings, at, allowed)?;
    let names = |options| {
        check::array(options, at)?.iter().map(|it| values::option_name(known, it, at)).collect()
    };
    Ok((kind, settings.get("options").map(names).transpose()?))
}

fn check_columns(columns: &[Column]) -> Checked<()> {
    let titles = Column::live(columns).filter(|(_, column)| column.kind == Kind::Title);
    check::require(
        titles.map(|(slot, _)| slot).eq([0]),
        "body.properties",
        "keep exactly one title",
    )?;
    let unique =
        Column::live(columns).all(|(slot, it)| Column::slot(columns, &it.name) == Some(slot));
    check::require(unique, "body.properties", "have different names")
}
