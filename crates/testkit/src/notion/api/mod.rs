//! The endpoints. Each validates its whole request before it changes anything.

mod blocks;
mod check;
mod databases;
mod filter;
mod pages;
mod query;
mod render;
mod values;

use serde_json::{Value, json};

use super::{
    Call, Request,
    model::{Author, Node, Workspace, dashed},
};

/// A JSON object as text, since trees of values are too slow for long listings in a debug build.
pub(super) type Answer = Checked<String>;
type Checked<T> = Result<T, Refusal>;

pub(super) struct Refusal {
    pub(super) status: u16,
    pub(super) code: &'static str,
    pub(super) message: String,
    pub(super) details: Box<Value>,
    pub(super) retry_after: Option<u32>,
}

pub(super) fn answer(workspace: &mut Workspace, request: &Request, query_string: &str) -> Answer {
    let body = &request.body;
    let id = request.id.as_deref().unwrap_or_default();
    let parameters = Parameters(query_string);
    match request.call {
        Call::Me => Ok(render::bot()),
        Call::Search => query::search(workspace, body),
        Call::CreateDatabase => databases::create(workspace, body),
        Call::RetrieveDatabase => match find(workspace, id)? {
            Node::Database(database) => Ok(render::database(workspace, database)),
            _ => Err(Refusal::not_found(id)),
        },
        Call::RetrieveDataSource => Ok(render::source(workspace, find_source(workspace, id)?)),
        Call::UpdateDataSource => databases::update(workspace, find_source(workspace, id)?, body),
        Call::Query | Call::QueryNextPage => {
            query::query(workspace, find_source(workspace, id)?, body, parameters)
        }
        Call::CreatePage => pages::create(workspace, body),
        Call::RetrievePage => Ok(render::current_page(workspace, find_page(workspace, id)?)),
        Call::UpdatePage => pages::update(workspace, find_page(workspace, id)?, body),
        Call::AppendBlocks => blocks::append(workspace, id, body),
        Call::ListBlocks => blocks::list(workspace, id, parameters),
        Call::Unknown => Err(Refusal::unknown_path()),
    }
}

/// A URL's query string.
#[derive(Clone, Copy)]
struct Parameters<'a>(&'a str);

impl Parameters<'_> {
    fn all(self, name: &str) -> Vec<String> {
        let pairs = url::form_urlencoded::parse(self.0.as_bytes());
        let named = pairs.filter(|(key, _)| key.trim_end_matches("[]") == name);
        named.map(|(_, value)| value.into_owned()).collect()
    }
}

/// Missing, purged and unshared objects all get the same 404.
fn find(workspace: &Workspace, id: &str) -> Checked<Node> {
    let id = dashed(id).ok_or_else(|| Refusal::invalid("The id should be a valid uuid."))?;
    let node = workspace.node(&id).filter(|&node| workspace.is_visible(node));
    node.ok_or_else(|| Refusal::not_found(&id))
}

fn find_page(workspace: &Workspace, id: &str) -> Checked<usize> {
    let Node::Page(page) = find(workspace, id)? else { return Err(Refusal::not_found(id)) };
    Ok(page)
}

fn find_source(workspace: &Workspace, id: &str) -> Checked<usize> {
    let Node::Source(source) = find(workspace, id)? else { return Err(Refusal::not_found(id)) };
    Ok(source)
}

impl Refusal {
    pub(super) fn new(status: u16, code: &'static str, message: impl Into<String>) -> Self {
        Self { status, code, message: message.into(), details: Box::default(), retry_after: None }
    }

    pub(super) fn unknown_path() -> Self {
        Self::new(400, "invalid_request_url", "Invalid request URL.")
    }

    pub(super) fn unauthorized() -> Self {
        Self::new(401, "unauthorized", "API token is invalid.")
    }

    pub(super) fn rate_limited(seconds: u32) -> Self {
        Self {
            details: Box::new(json!({"rate_limit_reason": "public_api_request_rate_limit"})),
            retry_after: Some(seconds),
            ..Self::new(429, "rate_limited", "You have been rate limited.")
        }
    }

    fn invalid(message: impl Into<String>) -> Self {
        Self::new(400, "validation_error", message)
    }

    fn in_trash() -> Self {
        Self::invalid("Can't edit block that is archived.")
    }

    fn not_found(id: &str) -> Self {
        Self {
            details: Box::new(json!({"integration_id": Author::Bot.id()})),
            ..Self::new(404, "object_not_found", format!("Could not find object with ID: {id}."))
        }
    }

    pub(super) fn render(self) -> String {
        let Self { status, code, message, details, .. } = self;
        let mut error =
            json!({"object": "error", "status": status, "code": code, "message": message});
        if !details.is_null() {
            error["additional_data"] = *details;
        }
        error.to_string()
    }
}
