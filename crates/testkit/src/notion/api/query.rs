//! Queries and search. The first request fixes which results there are and in what order.

use std::cmp::{Ordering, Reverse};

use serde_json::{Value, json};

use super::{
    Answer, Checked, Parameters, Refusal, check,
    filter::{self, Sort},
    render,
};
use crate::notion::model::{Node, Parent, Run, Snapshot, Version, Workspace};

pub(super) fn query(
    workspace: &mut Workspace,
    source: usize,
    body: &Value,
    parameters: Parameters,
) -> Answer {
    check::only_keys(
        body,
        "body",
        &["filter", "sorts", "page_size", "start_cursor", "archive_status"],
    )?;
    let archived: &[bool] = match body["archive_status"].as_str() {
        None => &[false],
        Some("archived") => &[true],
        Some("all") => &[false, true],
        Some(_) => return Err(check::fails("body.archive_status", "be archived or all")),
    };
    let is_listed = |version: &Version| {
        !version.in_trash
            && version.parent == Parent::Source(source)
            && archived.contains(&version.is_archived)
    };
    let question = json!([source, body["filter"], body["sorts"], archived]).to_string();
    let page = paginate(workspace, question, body, |workspace| {
        matching_rows(workspace, source, body, is_listed)
    })?;
    Ok(page.render(workspace, &parameters.all("filter_properties"), is_listed))
}

fn matching_rows(
    workspace: &Workspace,
    source: usize,
    body: &Value,
    is_listed: impl Fn(&Version) -> bool,
) -> Checked<Vec<Node>> {
    let source = &workspace.sources[source];
    let filter = filter::filter(&source.columns, &body["filter"])?;
    let sorts = check::optional_array(&body["sorts"], "body.sorts")?.iter();
    let sorts: Vec<_> =
        sorts.map(|sort| Sort::parse(&source.columns, sort)).collect::<Checked<_>>()?;

    let mut rows: Vec<(usize, Vec<_>)> = Vec::new();
    for &row in source.rows.iter().rev() {
        let page = &workspace.pages[row];
        if let Some(version) =
            page.indexed(workspace.now).filter(|it| is_listed(it) && filter(page, it))
        {
            rows.push((row, sorts.iter().map(|sort| sort.key(page, version)).collect()));
        }
    }
    rows.sort_by(|(_, a), (_, b)| {
        let mut orders =
            sorts.iter().enumerate().map(|(index, sort)| sort.order(&a[index], &b[index]));
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    });
    Ok(rows.into_iter().map(|(row, _)| Node::Page(row)).collect())
}

pub(super) fn search(workspace: &mut Workspace, body: &Value) -> Answer {
    check::only_keys(body, "body", &["query", "filter", "sort", "page_size", "start_cursor"])?;
    check::only_keys(&body["filter"], "body.filter", &["property", "value", "in_trash"])?;
    check::only_keys(&body["sort"], "body.sort", &["timestamp", "direction"])?;
    let object = body["filter"]["value"].as_str();
    check::require(
        matches!(object, None | Some("page" | "data_source")),
        "body.filter.value",
        "be page or data_source",
    )?;
    let in_trash = body["filter"]["in_trash"] == true;
    let words = body["query"].as_str().unwrap_or_default().to_lowercase();

    let question = json!([words, body["filter"], body["sort"]]).to_string();
    let page = paginate(workspace, question, body, |workspace| {
        let pages = workspace.pages.iter().enumerate().filter_map(|(index, page)| {
            let version = page.indexed(workspace.now).filter(|it| it.in_trash == in_trash)?;
            Some(("page", Node::Page(index), version.cell(0).runs(), version.edited.at))
        });
        let sources = workspace.sources.iter().enumerate().filter(|_| !in_trash);
        let sources = sources
            .map(|(index, it)| ("data_source", Node::Source(index), &it.title[..], it.edited.at));
        let mut hits: Vec<_> = pages
            .chain(sources)
            .filter(|(kind, node, ..)| {
                object.is_none_or(|it| it == *kind) && workspace.is_visible(*node)
            })
            .filter(|(_, _, title, _)| Run::join(title).to_lowercase().contains(&words))
            .collect();
        hits.sort_by_key(|&(.., edited_at)| Reverse(edited_at));
        if body["sort"]["direction"] == "ascending" {
            hits.reverse();
        }
        Ok(hits.into_iter().map(|(_, node, ..)| node).collect())
    })?;
    Ok(page.render(workspace, &[], |version| version.in_trash == in_trash))
}

/// One page of results.
struct Results {
    nodes: Vec<Node>,
    next_cursor: Option<String>,
    incomplete: bool,
}

fn paginate(
    workspace: &mut Workspace,
    question: String,
    body: &Value,
    find: impl FnOnce(&Workspace) -> Checked<Vec<Node>>,
) -> Checked<Results> {
    let size = check::page_size(&body["page_size"])?.min(workspace.max_page_size);
    if let Some(cursor) = body.get("start_cursor") {
        let resume = || {
            let (id, position) = cursor.as_str()?.strip_prefix("s:")?.split_once(':')?;
            let start = usize::from_str_radix(position.rsplit('-').next()?, 16).ok()?;
            let snapshot = workspace.snapshots.get(id)?;
            (snapshot.question == question && start < snapshot.results.len())
                .then(|| Results::of(id, snapshot, start, size))
        };
        return resume().ok_or_else(|| Refusal::invalid("The start_cursor provided is invalid."));
    }
    let mut results = find(workspace)?;
    let capped = results.len() > workspace.result_cap;
    results.truncate(workspace.result_cap);
    let (id, snapshot) = (workspace.new_id(), Snapshot { question, results, capped });
    let first = Results::of(&id, &snapshot, 0, size);
    if first.next_cursor.is_some() {
        workspace.snapshots.insert(id, snapshot);
    }
    Ok(first)
}

impl Results {
    fn of(id: &str, snapshot: &Snapshot, start: usize, size: usize) -> Self {
        let end = snapshot.results.len().min(start + size);
        let has_more = end < snapshot.results.len();
        Self {
            nodes: snapshot.results[start..end].into(),
            next_cursor: has_more.then(|| format!("s:{id}:00000000-0000-8000-8000-{end:012x}")),
            incomplete: snapshot.capped && !has_more,
        }
    }

    /// Leaves out the pages that have ceased to be listed since the first request.
    fn render(
        self,
        workspace: &Workspace,
        columns: &[String],
        is_listed: impl Fn(&Version) -> bool,
    ) -> String {
        let objects = self.nodes.into_iter().filter_map(|node| match node {
            Node::Page(page) => {
                let page = &workspace.pages[page];
                let version = page.indexed(workspace.now).filter(|version| is_listed(version))?;
                Some(render::page(workspace, page, version, columns))
            }
            Node::Source(source) => Some(render::source(workspace, source)),
            Node::Database(_) | Node::Block(_) => None,
        });
        render::list("page_or_data_source", objects, self.next_cursor, self.incomplete)
    }
}
