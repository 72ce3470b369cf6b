//! Objects as the API sends them. Pages come by the thousand, so they are written straight to text.

use chrono::SecondsFormat;
use serde_json::{Value, json};

use crate::notion::model::{
    Author, Block, Cell, Column, Kind, Node, Page, Parent, Run, Stamp, Version, Workspace, url,
};

pub(super) fn bot() -> String {
    let bot = json!({
        "owner": {"type": "workspace", "workspace": true},
        "workspace_name": "Test workspace",
        "workspace_id": "50ace000-0000-8000-8000-000000000003",
        "workspace_limits": {"max_file_upload_size_in_bytes": 5_242_880},
    });
    let id = Author::Bot.id();
    json!({"object": "user", "id": id, "name": "Test bot", "avatar_url": null, "type": "bot", "bot": bot}).to_string()
}

pub(super) fn database(workspace: &Workspace, database: usize) -> String {
    let database = &workspace.databases[database];
    let sources = database.sources.iter().map(|&source| &workspace.sources[source]);
    let sources: Value =
        sources.map(|it| json!({"id": it.id, "name": Run::join(&it.title)})).collect();
    let time = database.created_at.to_rfc3339_opts(SecondsFormat::Millis, false);
    json!({
        "object": "database", "id": database.id, "title": runs_value(&database.title),
        "description": [], "parent": {"type": "page_id", "page_id": workspace.pages[database.page].id},
        "is_inline": database.is_inline, "in_trash": false, "is_locked": false,
        "created_time": time, "last_edited_time": time, "data_sources": sources,
        "icon": null, "cover": null, "url": url(&database.id), "public_url": null,
    })
    .to_string()
}

pub(super) fn source(workspace: &Workspace, source: usize) -> String {
    let source = &workspace.sources[source];
    let database = &workspace.databases[source.database];
    let listed = Column::live(&source.columns).filter(|(_, it)| !it.unlisted);
    let columns: Value = listed.map(|(_, it)| (&it.name, column(it))).collect();
    let object = json!({
        "object": "data_source", "id": source.id, "title": runs_value(&source.title),
        "description": [], "is_inline": database.is_inline, "in_trash": false, "properties": columns,
        "parent": {"type": "database_id", "database_id": database.id},
        "database_parent": {"type": "page_id", "page_id": workspace.pages[database.page].id},
        "icon": null, "cover": null, "url": url(&database.id), "public_url": null,
    });
    with_stamps(&object, source.created, source.edited)
}

fn column(column: &Column) -> Value {
    let ids: Vec<_> = column.options.iter().map(|name| Column::option_id(name)).collect();
    let option =
        |(id, name)| json!({"id": id, "name": name, "color": "default", "description": null});
    let options: Value = ids.iter().zip(&column.options).map(option).collect();
    let group = |name, options: &[String]| {
        let ids: Vec<_> = options.iter().map(|name| Column::option_id(name)).collect();
        json!({"id": Column::option_id(name), "name": name, "color": "gray", "option_ids": ids})
    };
    let [started, complete] = &column.groups;
    let mut to_do = column.options.clone();
    to_do.retain(|name| !started.contains(name) && !complete.contains(name));
    let settings = match column.kind {
        Kind::Number => json!({"format": "number"}),
        Kind::Select | Kind::MultiSelect => json!({"options": options}),
        // Until a person sorts them, every option is under To-do, as real ones can be.
        Kind::Status => json!({
            "options": options,
            "groups": [group("To-do", &to_do), group("In progress", started), group("Complete", complete)],
        }),
        _ => json!({}),
    };
    let kind = column.kind.name();
    json!({"id": column.id, "name": column.name, "description": null, "type": kind, kind: settings})
}

pub(super) fn current_page(workspace: &Workspace, page: usize) -> String {
    let page = &workspace.pages[page];
    self::page(workspace, page, page.current(), &[])
}

/// With the columns that `only` names, or with all if it names none.
pub(super) fn page(
    workspace: &Workspace,
    page: &Page,
    version: &Version,
    only: &[String],
) -> String {
    let is_wanted = |column: &Column| {
        let names = |key: &String| *key == column.name || key.replace(';', "%3B") == column.id;
        only.is_empty() || only.iter().any(names)
    };
    let columns = Column::live(workspace.columns(version.parent)).filter(|(_, it)| is_wanted(it));
    let properties = commas(columns.map(|(slot, column)| property(column, version.cell(slot))));
    let parent = match version.parent {
        Parent::Workspace => r#"{"type":"workspace","workspace":true}"#.into(),
        Parent::Page(page) => {
            format!(r#"{{"type":"page_id","page_id":"{}"}}"#, workspace.pages[page].id)
        }
        Parent::Source(source) => {
            let source = &workspace.sources[source];
            let (id, database) = (&source.id, &workspace.databases[source.database].id);
            format!(
                r#"{{"type":"data_source_id","data_source_id":"{id}","database_id":"{database}"}}"#
            )
        }
    };
    format!(
        concat!(
            r#"{{"object":"page","id":"{}",{},"cover":null,"icon":null,"parent":{},"in_trash":{},"#,
            r#""is_archived":{},"is_locked":false,"properties":{{{}}},"url":"{}","public_url":null}}"#,
        ),
        page.id,
        stamps(page.created, version.edited),
        parent,
        version.in_trash,
        version.is_archived,
        properties,
        url(&page.id),
    )
}

fn property(column: &Column, cell: &Cell) -> String {
    let option = |name: &str| {
        format!(
            r#"{{"id":"{}","name":{},"color":"default"}}"#,
            Column::option_id(name),
            quoted(name)
        )
    };
    let content = match (&column.kind, cell) {
        (Kind::Title | Kind::Text, _) => runs(cell.runs()),
        (Kind::Select | Kind::Status, _) => column.chosen(cell).pop().map_or("null".into(), option),
        (Kind::MultiSelect, _) => {
            format!("[{}]", commas(column.chosen(cell).into_iter().map(option)))
        }
        (_, Cell::Json(value)) => value.to_string(),
        _ => cell.plain(column).to_string(),
    };
    let (name, id, kind) = (quoted(&column.name), &column.id, column.kind.name());
    let more = if kind == "relation" { r#","has_more":false"# } else { "" };
    format!(r#"{name}:{{"id":"{id}","type":"{kind}","{kind}":{content}{more}}}"#)
}

pub(super) fn block(workspace: &Workspace, parent: &str, block: &Block) -> String {
    let title = |runs| json!({"title": Run::join(runs)});
    let content = match workspace.node(&block.id) {
        Some(Node::Page(page)) => title(workspace.pages[page].current().cell(0).runs()),
        Some(Node::Database(database)) => title(&workspace.databases[database].title),
        _ => block.content.clone(),
    };
    let in_block = matches!(workspace.node(parent), Some(Node::Block(_)));
    let parent_kind = if in_block { "block_id" } else { "page_id" };
    let object = json!({
        "object": "block", "id": block.id, "parent": {"type": parent_kind, parent_kind: parent},
        "has_children": workspace.blocks.get(&block.id).is_some_and(|blocks| !blocks.is_empty()),
        "in_trash": false, "type": block.kind, &block.kind: content,
    });
    with_stamps(&object, block.created, block.created)
}

pub(super) fn list(
    kind: &str,
    results: impl IntoIterator<Item = String>,
    next_cursor: Option<String>,
    incomplete: bool,
) -> String {
    let mut rest = json!({
        "object": "list", "has_more": next_cursor.is_some(), "next_cursor": next_cursor,
        "type": kind, kind: {},
    });
    if incomplete {
        rest["request_status"] =
            json!({"type": "incomplete", "incomplete_reason": "query_result_limit_reached"});
    }
    prepend(&format!(r#""results":[{}]"#, commas(results)), &rest)
}

pub(super) fn runs_value(text: &[Run]) -> Value {
    serde_json::from_str(&runs(text)).expect("rendered runs are JSON")
}

fn runs(runs: &[Run]) -> String {
    format!("[{}]", commas(runs.iter().map(run)))
}

fn run(run: &Run) -> String {
    let text = quoted(run.text());
    let (link, href) = match run {
        Run::Link { url, .. } => (json!({"url": url}).to_string(), quoted(url)),
        _ => ("null".into(), "null".into()),
    };
    let content = match run {
        Run::Mention(_) => format!(
            r#""type":"mention","mention":{{"type":"user","user":{}}}"#,
            user(Author::Person)
        ),
        _ => format!(r#""type":"text","text":{{"content":{text},"link":{link}}}"#),
    };
    format!(
        concat!(
            r#"{{{},"annotations":{{"bold":{},"italic":false,"strikethrough":false,"underline":false,"#,
            r#""code":false,"color":"default"}},"plain_text":{},"href":{}}}"#,
        ),
        content,
        matches!(run, Run::Bold(_)),
        text,
        href,
    )
}

fn with_stamps(object: &Value, created: Stamp, edited: Stamp) -> String {
    prepend(&stamps(created, edited), object)
}

fn stamps(created: Stamp, edited: Stamp) -> String {
    let time = |stamp: Stamp| stamp.at.to_rfc3339_opts(SecondsFormat::Millis, true);
    format!(
        r#""created_time":"{}","last_edited_time":"{}","created_by":{},"last_edited_by":{}"#,
        time(created),
        time(edited),
        user(created.by),
        user(edited.by),
    )
}

fn user(author: Author) -> String {
    format!(r#"{{"object":"user","id":"{}"}}"#, author.id())
}

/// Adds entries that are text already to an object that has some.
fn prepend(entries: &str, object: &Value) -> String {
    format!("{{{entries},{}", &object.to_string()[1..])
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

fn commas(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(",")
}
