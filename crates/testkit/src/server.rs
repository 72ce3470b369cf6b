//! What the stand-ins share: a loopback server, a source of time, and waiting on a condition.

use std::{io, sync::Arc, time::Duration};

use axum::{
    Router,
    body::{Body, Bytes},
    response::Response,
    serve::ListenerExt,
};
use chrono::{DateTime, Utc};
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

/// The time as a stand-in sees it; tests pass the product's own clock.
pub type Now = Arc<dyn Fn() -> DateTime<Utc> + Send + Sync>;

/// The real time, for tests of the real binaries.
pub fn system_time() -> Now {
    Arc::new(Utc::now)
}

/// Waits until `probe` gives a value, and panics naming `what` if a minute passes first.
pub async fn eventually<T>(what: &str, mut probe: impl AsyncFnMut() -> Option<T>) -> T {
    let deadline = tokio::time::Instant::now() + Duration::from_secs(60);
    // A probe costs time too, so the longer the wait, the rarer it is.
    let mut pause = Duration::from_millis(4);
    loop {
        if let Some(value) = probe().await {
            return value;
        }
        assert!(tokio::time::Instant::now() < deadline, "gave up waiting for {what}");
        tokio::time::sleep(pause).await;
        pause = (pause * 3 / 2).min(Duration::from_millis(25));
    }
}

/// An HTTP server on a free loopback port, which stops accepting when dropped.
pub(crate) struct Server {
    /// Such as `http://127.0.0.1:4000`, with no trailing slash.
    pub(crate) origin: String,
    _task: AbortOnDropHandle<io::Result<()>>,
}

impl Server {
    pub(crate) async fn start(router: Router) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.expect("a free loopback port");
        let origin = format!("http://{}", listener.local_addr().expect("a bound address"));
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let task = tokio::spawn(axum::serve(listener, router).into_future());
        Self { origin, _task: AbortOnDropHandle::new(task) }
    }
}

/// A response that breaks the connection, so that the client can't know what became of its request.
pub(crate) fn dropped_connection() -> Response {
    let broken = futures::stream::iter([Err::<Bytes, _>(io::Error::other("dropped on purpose"))]);
    Response::new(Body::from_stream(broken))
}

/// A client for servers on loopback.
pub fn http_client() -> reqwest::Client {
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]);
    client.build().expect("a client with no certificates can be built")
}
