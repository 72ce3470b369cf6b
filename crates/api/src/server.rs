//! The listening socket.

use std::{net::SocketAddr, time::Duration};

use anyhow::{Context, Result};
use axum::{Router, serve::ListenerExt};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

/// How long the requests under way may hold up a stop.
const GRACE: Duration = Duration::from_secs(3);

pub struct Server {
    address: SocketAddr,
    stop: CancellationToken,
    task: tokio::task::JoinHandle<()>,
}

impl Server {
    /// Serves until it is stopped or dropped.
    pub async fn start(address: SocketAddr, router: Router) -> Result<Self> {
        let listener = TcpListener::bind(address).await.with_context(|| {
            format!("can't listen on {address}; choose another address with TG_HTTP_ADDR")
        })?;
        let (address, stop) = (listener.local_addr()?, CancellationToken::new());
        // Without it an answer may wait for an acknowledgement; nothing worse comes of a failure.
        let listener = listener.tap_io(|socket| drop(socket.set_nodelay(true)));
        let serving =
            axum::serve(listener, router).with_graceful_shutdown(stop.clone().cancelled_owned());
        let task = tokio::spawn(async move {
            if let Err(error) = serving.await {
                tracing::error!("HTTP is no longer served: {error}");
            }
        });
        Ok(Self { address, stop, task })
    }

    /// With the real port, where 0 was asked for.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until `stop`, then lets the requests under way finish.
    pub async fn run(mut self, stop: &CancellationToken) {
        stop.cancelled().await;
        self.stop.cancel();
        let _ = tokio::time::timeout(GRACE, &mut self.task).await;
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop.cancel();
    }
}
