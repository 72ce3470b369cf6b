//! A page's content.

use serde_json::{Value, json};

use super::{Answer, Checked, Parameters, Refusal, check, find, render};
use crate::notion::model::{Author, Block, Node, Workspace, dashed};

const MAX_NESTING: usize = 2;
const MAX_BLOCKS: usize = 1_000;
const TEXT_BLOCKS: [&str; 10] = [
    "paragraph",
    "heading_1",
    "heading_2",
    "heading_3",
    "bulleted_list_item",
    "numbered_list_item",
    "to_do",
    "toggle",
    "quote",
    "callout",
];

pub(super) struct NewBlock {
    kind: String,
    content: Value,
    children: Vec<NewBlock>,
}

pub(super) fn append(workspace: &mut Workspace, id: &str, body: &Value) -> Answer {
    let page = page_of(workspace, id)?;
    check::only_keys(body, "body", &["children", "position"])?;
    check::array(&body["children"], "body.children")?;
    let blocks = parse(&body["children"])?;
    let start = position(children(workspace, id), &body["position"])?;
    if workspace.pages[page].current().in_trash {
        return Err(Refusal::in_trash());
    }

    let added = start..start + blocks.len();
    insert(workspace, page, id, start, blocks);
    let results = children(workspace, id)[added].iter().map(|it| render::block(workspace, id, it));
    Ok(render::list("block", results, None, false))
}

pub(super) fn list(workspace: &Workspace, id: &str, parameters: Parameters) -> Answer {
    page_of(workspace, id)?;
    let size =
        parameters.all("page_size").pop().map(|size| size.parse::<u64>().unwrap_or_default());
    let size = check::page_size(&size.into())?.min(workspace.max_page_size);
    let blocks = children(workspace, id);
    let start = match parameters.all("start_cursor").pop() {
        Some(cursor) => index_of(blocks, &cursor)?,
        None => 0,
    };
    let mut rest = blocks[start..].iter().filter(|block| match workspace.node(&block.id) {
        Some(Node::Page(page)) if workspace.pages[page].current().in_trash => false,
        node => node.is_some_and(|node| workspace.is_visible(node)),
    });
    let results: Vec<_> =
        rest.by_ref().take(size).map(|it| render::block(workspace, id, it)).collect();
    Ok(render::list("block", results, rest.next().map(|block| block.id.clone()), false))
}

pub(super) fn parse(children: &Value) -> Checked<Vec<NewBlock>> {
    let blocks = parse_level(children, 0)?;
    check::require(count(&blocks) <= MAX_BLOCKS, "body.children", "hold 1000 blocks at most")?;
    Ok(blocks)
}

/// Puts `blocks` at index `start` of `parent`, which is `page` or a block on it.
pub(super) fn insert(
    workspace: &mut Workspace,
    page: usize,
    parent: &str,
    start: usize,
    blocks: Vec<NewBlock>,
) {
    for (index, NewBlock { kind, content, children }) in (start..).zip(blocks) {
        let id = workspace.register(Node::Block(page));
        insert(workspace, page, &id, 0, children);
        let block = Block { id, created: workspace.stamp(Author::Bot), kind, content };
        workspace.blocks.entry(parent.into()).or_default().insert(index, block);
    }
}

fn parse_level(children: &Value, depth: usize) -> Checked<Vec<NewBlock>> {
    let at = "body.children";
    let children = check::optional_array(children, at)?;
    check::require(children.is_empty() || depth <= MAX_NESTING, at, "be nested two deep at most")?;
    let block = |value| {
        let (kind, fields) = check::tagged(value, at, &["object"])?;
        check::require(TEXT_BLOCKS.contains(&kind), at, "be blocks of text")?;
        check::only_keys(fields, at, &["rich_text", "color", "checked", "children"])?;
        let runs = render::runs_value(&check::runs(&fields["rich_text"], at)?);
        let color = fields["color"].as_str().unwrap_or("default");
        let mut content = json!({"rich_text": runs, "color": color});
        match kind {
            "paragraph" | "callout" => content["icon"] = Value::Null,
            "to_do" => content["checked"] = (fields["checked"] == true).into(),
            _ => {}
        }
        let children = parse_level(&fields["children"], depth + 1)?;
        Ok(NewBlock { kind: kind.into(), content, children })
    };
    children.iter().map(block).collect()
}

fn count(blocks: &[NewBlock]) -> usize {
    blocks.iter().map(|block| 1 + count(&block.children)).sum()
}

fn position(blocks: &[Block], position: &Value) -> Checked<usize> {
    check::only_keys(position, "body.position", &["type", "after_block"])?;
    match position["type"].as_str() {
        None | Some("end") => Ok(blocks.len()),
        Some("start") => Ok(0),
        Some("after_block") => {
            Ok(index_of(blocks, check::string(&position["after_block"]["id"], "body.position")?)?
                + 1)
        }
        Some(_) => Err(check::fails("body.position.type", "be start, end or after_block")),
    }
}

fn index_of(blocks: &[Block], id: &str) -> Checked<usize> {
    let index = dashed(id).and_then(|id| blocks.iter().position(|block| block.id == id));
    index.ok_or_else(|| Refusal::invalid(format!("{id} is not a child of this block.")))
}

fn page_of(workspace: &Workspace, id: &str) -> Checked<usize> {
    match find(workspace, id)? {
        Node::Page(page) | Node::Block(page) => Ok(page),
        Node::Database(_) | Node::Source(_) => Err(Refusal::not_found(id)),
    }
}

fn children<'a>(workspace: &'a Workspace, id: &str) -> &'a [Block] {
    workspace.blocks.get(id).map_or(&[], Vec::as_slice)
}
