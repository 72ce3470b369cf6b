//! A stand-in for Notion's API, version 2026-03-11, with a person at the other keyboard.
//!
//! [`Notion`] is the workspace and its faults; [`Database`] and [`Row`] do what a person can do in the
//! app. These controls are synchronous, bypass the request log, and panic when misused.

mod api;
mod database;
mod faults;
mod gate;
mod http;
mod layouts;
mod model;
mod row;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use chrono::TimeDelta;

pub use self::{
    database::Database,
    faults::{Call, Fault, Request},
    gate::{Gate, Held, Served},
    model::Run,
    row::Row,
};
use self::{
    http::Traffic,
    model::{Author, Cell, Node, Parent, Workspace},
};
use crate::{Now, server::Server};

const TOKEN: &str = "stand-in-notion-token";

pub struct Notion {
    shared: Arc<Shared>,
    server: Server,
}

struct Shared {
    now: Now,
    state: Mutex<State>,
}

struct State {
    /// Counts resets, so that a handle from before one is caught.
    generation: u64,
    workspace: Workspace,
    traffic: Traffic,
}

/// A way into the workspace as it has been since the last reset.
#[derive(Clone)]
struct Handle {
    shared: Arc<Shared>,
    generation: u64,
}

impl Notion {
    pub async fn start(now: Now) -> Self {
        let state =
            State { generation: 0, workspace: Workspace::new(now()), traffic: Traffic::default() };
        let shared = Arc::new(Shared { now, state: Mutex::new(state) });
        Self { server: Server::start(http::router(shared.clone())).await, shared }
    }

    /// The base URL, without `/v1`.
    pub fn url(&self) -> &str {
        &self.server.origin
    }

    pub fn token(&self) -> &'static str {
        TOKEN
    }

    /// Forgets all content, faults, settings and requests. The same steps then give the same ids.
    pub fn reset(&self) {
        self.heal();
        let mut state = self.shared.lock();
        state.generation += 1;
        state.workspace = Workspace::new(state.workspace.now);
        state.traffic = Traffic::default();
    }

    /// Adds a top-level page that is shared with the connection, and returns its id.
    pub fn add_page(&self, title: &str) -> String {
        let workspace = &mut self.shared.lock().workspace;
        let page = workspace.add_page(Parent::Workspace, vec![Cell::text(title)], Author::Person);
        workspace.pages[page].id.clone()
    }

    /// What "Copy link" gives for a page or a database.
    pub fn link(&self, id: &str) -> String {
        let url = model::url(id);
        match self.shared.lock().workspace.node(id) {
            Some(Node::Database(_)) => format!("{url}?v={:032x}&source=copy_link", 0xd1e3_u32),
            _ => format!("{url}?source=copy_link"),
        }
    }

    /// The first database of this title, whoever created it.
    pub fn database(&self, title: &str) -> Option<Database> {
        self.databases().into_iter().find(|database| database.title() == title)
    }

    /// Every database, oldest first.
    pub fn databases(&self) -> Vec<Database> {
        let handle = self.handle();
        let sources: Vec<_> =
            handle.with(|workspace| workspace.databases.iter().map(|it| it.sources[0]).collect());
        sources.into_iter().map(|source| Database::new(handle.clone(), source)).collect()
    }

    /// Any page by its id, even in the trash.
    pub fn row(&self, id: &str) -> Option<Row> {
        let node = self.shared.lock().workspace.node(id);
        let Some(Node::Page(page)) = node else { return None };
        Some(Row::new(self.handle(), page))
    }

    /// Changes made from now on reach queries and search only after this long. A GET is always fresh.
    pub fn set_query_lag(&self, lag: TimeDelta) {
        self.shared.lock().workspace.lag = lag;
    }

    /// The most rows that one query gives over all its pages; 10,000 at first.
    pub fn set_result_cap(&self, rows: usize) {
        self.shared.lock().workspace.result_cap = rows;
    }

    /// Makes pages of results short, whatever size is asked for.
    pub fn set_page_size(&self, results: usize) {
        assert!(results > 0, "a listing with empty pages would never end");
        self.shared.lock().workspace.max_page_size = results;
    }

    /// Answers 429 beyond this many requests in any 60 s of the stand-in's clock. Notion's is 180.
    pub fn set_rate_limit(&self, requests_per_minute: usize) {
        self.shared.lock().traffic.rate_limit = Some(requests_per_minute);
    }

    /// Fails the next request of this kind that has no earlier fault waiting for it.
    pub fn fail_next(&self, call: Call, fault: Fault) {
        self.shared.lock().traffic.queued.push((call, fault));
    }

    /// Fails every request until [`Self::heal`].
    pub fn fail_always(&self, fault: Fault) {
        self.shared.lock().traffic.prefs = Some(fault);
    }

    /// Answers 503 to everything until [`Self::heal`].
    pub fn go_down(&self) {
        self.fail_always(Fault::Unavailable);
    }

    /// Runs `hook` before each request, in place of any earlier hook. It may use every control, and a
    /// fault that it returns goes before queued and standing ones.
    pub fn on_request(&self, hook: impl Fn(&Request) -> Option<Fault> + Send + Sync + 'static) {
        let earlier = self.shared.lock().traffic.hook.replace(Arc::new(hook));
        // Outside the lock, like everything else that runs the test's own code.
        drop(earlier);
    }

    /// Removes all faults and the hook, and breaks the connections that hang.
    pub fn heal(&self) {
        let hook = self.shared.lock().traffic.heal();
        drop(hook);
    }

    /// Every request since the start or [`Self::clear_requests`], failed ones included.
    pub fn requests(&self) -> Vec<Request> {
        self.shared.lock().traffic.log.clone()
    }

    pub fn reads(&self) -> usize {
        self.count(|call| !call.is_write())
    }

    pub fn writes(&self) -> usize {
        self.count(Call::is_write)
    }

    /// The requests that broke one of Notion's rules (400, 413, 429), as opposed to meeting a fault.
    pub fn violations(&self) -> Vec<String> {
        self.shared.lock().traffic.violations.clone()
    }

    /// Empties the request log and the violations.
    pub fn clear_requests(&self) {
        let traffic = &mut self.shared.lock().traffic;
        traffic.log.clear();
        traffic.violations.clear();
    }

    fn count(&self, counts: impl Fn(Call) -> bool) -> usize {
        self.shared.lock().traffic.log.iter().filter(|request| counts(request.call)).count()
    }

    fn handle(&self) -> Handle {
        Handle { shared: self.shared.clone(), generation: self.shared.lock().generation }
    }
}

impl Drop for Notion {
    /// A hook that holds a handle would keep the state alive for ever.
    fn drop(&mut self) {
        self.heal();
    }
}

impl Shared {
    /// Locks the state and sets its clock.
    fn lock(&self) -> MutexGuard<'_, State> {
        let now = (self.now)();
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        state.workspace.now = now;
        state
    }
}

impl Handle {
    fn with<T>(&self, act: impl FnOnce(&mut Workspace) -> T) -> T {
        let mut state = self.shared.lock();
        assert_eq!(state.generation, self.generation, "this handle is from before a reset");
        act(&mut state.workspace)
    }
}
