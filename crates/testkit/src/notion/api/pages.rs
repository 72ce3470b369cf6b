//! Creating and updating pages.

use serde_json::Value;

use super::{Answer, Checked, Refusal, blocks, check, find_page, find_source, render, values};
use crate::notion::model::{Author, Parent, Workspace};

pub(super) fn create(workspace: &mut Workspace, body: &Value) -> Answer {
    check::only_keys(body, "body", &["parent", "properties", "children"])?;
    let parent = parent(workspace, &body["parent"])?;
    let cells = values::cells(workspace.columns(parent), &body["properties"])?;
    let children = blocks::parse(&body["children"])?;

    let page = match parent {
        Parent::Source(source) => workspace.add_row(source, cells, Author::Bot),
        _ => workspace.add_page(
            parent,
            cells.into_iter().map(|(_, title)| title).collect(),
            Author::Bot,
        ),
    };
    let id = workspace.pages[page].id.clone();
    blocks::insert(workspace, page, &id, 0, children);
    Ok(render::current_page(workspace, page))
}

pub(super) fn update(workspace: &mut Workspace, page: usize, body: &Value) -> Answer {
    check::only_keys(body, "body", &["properties", "in_trash"])?;
    let current = workspace.pages[page].current();
    let in_trash = check::flag(&body["in_trash"], "body.in_trash")?;
    let cells = values::cells(workspace.columns(current.parent), &body["properties"])?;
    // Trashing twice counts as an edit too: the strict reading, which callers must survive.
    if current.in_trash && in_trash != Some(false) {
        return Err(Refusal::in_trash());
    }

    workspace.set_cells(page, cells, Author::Bot);
    if let Some(in_trash) = in_trash {
        workspace.edit(page, Author::Bot, |version| version.in_trash = in_trash);
    }
    Ok(render::current_page(workspace, page))
}

pub(super) fn parent(workspace: &Workspace, parent: &Value) -> Checked<Parent> {
    let (kind, id) = check::tagged(parent, "body.parent", &[])?;
    let id = check::string(id, "body.parent")?;
    match kind {
        "data_source_id" => find_source(workspace, id).map(Parent::Source),
        "page_id" => match find_page(workspace, id)? {
            page if workspace.pages[page].current().in_trash => Err(Refusal::in_trash()),
            page => Ok(Parent::Page(page)),
        },
        _ => Err(check::fails("body.parent", "be a page_id or a data_source_id")),
    }
}
