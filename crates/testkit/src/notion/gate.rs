//! A second door to the workspace, where a test decides when each request is served and answered.

use std::sync::Arc;

use axum::{
    Router,
    body::Bytes,
    extract::State,
    http::{HeaderMap, Method, Uri},
};
use tokio::sync::{mpsc, oneshot};

use super::{Notion, Request, Shared, http};
use crate::server::{Server, dropped_connection};

pub struct Gate {
    server: Server,
    arrivals: mpsc::UnboundedReceiver<Held>,
}

/// A request that Notion has not looked at yet. Dropping it breaks the connection.
pub struct Held {
    pub request: Request,
    serve: oneshot::Sender<oneshot::Sender<Served>>,
}

/// An answer that the client has not had yet. Dropping it breaks the connection.
pub struct Served(oneshot::Sender<()>);

impl Notion {
    pub async fn gate(&self) -> Gate {
        let (sender, arrivals) = mpsc::unbounded_channel();
        let router = Router::new().fallback(hold).with_state((self.shared.clone(), sender));
        Gate { server: Server::start(router).await, arrivals }
    }
}

impl Gate {
    /// The base URL, without `/v1`.
    pub fn url(&self) -> &str {
        &self.server.origin
    }

    /// Waits for the next request.
    pub async fn arrival(&mut self) -> Held {
        self.arrivals.recv().await.expect("the server lives as long as its gate")
    }
}

impl Held {
    /// Has the request take effect, or meet its fault.
    pub async fn serve(self) -> Served {
        let (sender, served) = oneshot::channel();
        drop(self.serve.send(sender));
        served.await.expect("the client is still waiting")
    }
}

impl Served {
    pub fn answer(self) {
        self.0.send(()).expect("the client is still waiting");
    }
}

async fn hold(
    State((shared, arrivals)): State<(Arc<Shared>, mpsc::UnboundedSender<Held>)>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    bytes: Bytes,
) -> axum::response::Response {
    let passage = async {
        let (serve, told_to_serve) = oneshot::channel();
        arrivals.send(Held { request: http::parse(&shared, &method, &uri, &bytes), serve }).ok()?;
        let report = told_to_serve.await.ok()?;
        let response = http::serve(State(shared), method, uri, headers, bytes).await;
        let (answer, told_to_answer) = oneshot::channel();
        report.send(Served(answer)).ok()?;
        told_to_answer.await.ok().map(|()| response)
    };
    passage.await.unwrap_or_else(dropped_connection)
}
