//! The way to a feed's server, which is never into a private network unless that is allowed.

use std::{
    io,
    net::{SocketAddr, ToSocketAddrs},
    sync::Arc,
};

use net::Proxy;
use reqwest::{
    Client,
    dns::{Addrs, Name, Resolve, Resolving},
    redirect,
};
use sanitize::Clean;
use url::{Host, Url};

use super::{FetchError, public::is_public};

#[derive(Clone)]
pub(super) struct Router {
    pub(super) proxy: Option<Proxy>,
    /// Which addresses may be connected to; `None` if all may.
    pub(super) filter: Option<Arc<dyn Fn(SocketAddr) -> bool + Send + Sync>>,
    pub(super) look_up: fn(&str, u16) -> io::Result<Vec<SocketAddr>>,
}

impl Router {
    pub(super) fn new(proxy: Option<Proxy>, allow_private: bool) -> Self {
        Self {
            proxy,
            filter: (!allow_private).then(|| Arc::new(|to: SocketAddr| is_public(to.ip())) as _),
            look_up: |name, port| Ok((name, port).to_socket_addrs()?.collect()),
        }
    }

    /// No outside proxy can reach a private host, so that goes direct.
    pub(super) fn proxy_for(&self, url: &Url) -> Option<&Proxy> {
        self.proxy.as_ref().filter(|_| !net::is_private(url))
    }

    /// A client for one request to `url`. It follows no redirect, since each needs its own check.
    pub(super) async fn client(&self, url: &Url) -> Result<Client, FetchError> {
        let found = self.addresses(url).await;
        if let (Some(is_allowed), Ok(addresses)) = (&self.filter, &found)
            && !addresses.iter().all(|address| is_allowed(*address))
        {
            return Err(FetchError::Private);
        }
        let proxy = self.proxy_for(url);
        let failed = |error| FetchError::network(error, proxy);
        let builder = net::client(url, proxy).map_err(failed)?.redirect(redirect::Policy::none());
        let builder = match (proxy, found) {
            // A proxy looks the name up again, and may be told a private address. Over HTTPS no
            // request follows, since a private server has no certificate for that name.
            (Some(_), _) if self.filter.is_some() && url.scheme() != "https" => {
                return Err(FetchError::NeedsHttps);
            }
            // A name that is blocked here may be known to the proxy.
            (Some(_), _) => builder,
            (None, Ok(addresses)) => builder.dns_resolver(Checked(addresses)),
            (None, Err(error)) => {
                return Err(FetchError::Network(Clean::new(format!(
                    "DNS can't find the server: {error}; check its address and the network"
                ))));
            }
        };
        builder.build().map_err(failed)
    }

    async fn addresses(&self, url: &Url) -> io::Result<Vec<SocketAddr>> {
        let port = url.port_or_known_default().ok_or(io::ErrorKind::InvalidInput)?;
        match url.host().ok_or(io::ErrorKind::InvalidInput)?.to_owned() {
            Host::Ipv4(ip) => Ok(vec![(ip, port).into()]),
            Host::Ipv6(ip) => Ok(vec![(ip, port).into()]),
            Host::Domain(name) => {
                let look_up = self.look_up;
                tokio::task::spawn_blocking(move || look_up(&name, port)).await?
            }
        }
    }
}

/// Answers with the addresses that were checked, so that a second look-up can't give others.
struct Checked(Vec<SocketAddr>);

impl Resolve for Checked {
    fn resolve(&self, _: Name) -> Resolving {
        let addresses: Addrs = Box::new(self.0.clone().into_iter());
        Box::pin(async { Ok(addresses) })
    }
}
