//! What the outgoing HTTP clients share: the way through a proxy, and the cause of a failure.
//!
//! `config` decides which servers are reached through a proxy. No client reads the environment.

use std::{error::Error, time::Duration};

pub use config::{Proxy, is_private};
use sanitize::Clean;
use secrecy::ExposeSecret;
use url::Url;

/// Covers the proxy's handshake and TLS too.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// The status with which an HTTP proxy refuses a plain request's credentials.
pub const PROXY_LOGIN_REQUIRED: u16 = 407;

// The libraries' error types are private, so their words are all that tells them apart.
const CONNECTING: &[&str] = &["(connect)"];
const DNS: &[&str] = &["dns error", "error resolving"];
const TLS: &[&str] =
    &["certificate", "tls", "corrupt message", "fatal alert", "peer is incompatible"];
const PROXY: &[&str] = &["tunnel error", "socks"];
const PROXY_LOGIN: &[&str] = &["authorization required", "credentials", "authentication"];
const PROXY_DOWN: &[&str] = &["underlying connection", "tcp connect error"];
const PROXY_KIND: &[&str] =
    &["socks handshake", "parsing server response", "end of file", "establishing tunnel"];

/// The start of a client for `server`.
pub fn client(server: &Url, proxy: Option<&Proxy>) -> reqwest::Result<reqwest::ClientBuilder> {
    // After a redirect, `Referer` would pass on the first address, which may hold a token.
    let builder =
        reqwest::Client::builder().connect_timeout(CONNECT_TIMEOUT).no_proxy().referer(false);
    Ok(match proxy {
        Some(proxy) => builder.proxy(reqwest::Proxy::all(proxy.url().expose_secret())?),
        // The system's certificates are slow to load.
        None if server.scheme() == "http" && config::is_loopback(server) => {
            builder.tls_certs_only([])
        }
        None => builder,
    })
}

/// Why a request failed, with the remedy if it never connected.
pub fn cause(error: &dyn Error, proxy: Option<&Proxy>) -> Clean {
    // The outermost error is left out if there is another: it quotes the URL, which may hold a token.
    let chain: Vec<_> = std::iter::successors(error.source(), |&error| error.source())
        .map(ToString::to_string)
        .collect();
    let root = chain.last().cloned().unwrap_or_else(|| error.to_string());
    let said = chain.join("\n").to_lowercase();
    let says = |words: &[&str]| words.iter().any(|word| said.contains(word));
    let the_proxy = named(proxy);
    let is_proxied = proxy.is_some() || says(PROXY);

    Clean::new(if !says(CONNECTING) {
        root
    } else if says(PROXY_LOGIN) && is_proxied {
        return login_refused(proxy);
    } else if says(DNS) && is_proxied {
        format!("DNS failed on the way to {the_proxy}: {root}; check its address")
    } else if says(DNS) {
        format!(
            "DNS can't find the server: {root}; check its address and the network, or set TG_PROXY if it is blocked here"
        )
    } else if says(TLS) {
        format!(
            "TLS failed: {root}; check that the address speaks HTTPS, this machine's clock and its CA certificates"
        )
    } else if !is_proxied {
        format!(
            "can't connect: {root}; check that the server is up, or set TG_PROXY if it is blocked here"
        )
    } else if says(PROXY_DOWN) {
        format!("can't connect to {the_proxy}: {root}; check that it is running")
    } else if says(PROXY_KIND) {
        format!(
            "{the_proxy} broke off: {root}; check whether it is http:// or socks5://, and its credentials"
        )
    } else {
        format!(
            "{the_proxy} didn't get through to the server: {root}; check its kind and what it allows"
        )
    })
}

/// The cause to give for [`PROXY_LOGIN_REQUIRED`].
pub fn login_refused(proxy: Option<&Proxy>) -> Clean {
    Clean::new(format!("{} refuses the login; check the credentials in its address", named(proxy)))
}

fn named(proxy: Option<&Proxy>) -> String {
    proxy.map_or_else(|| "the proxy".to_owned(), |proxy| format!("the proxy {proxy}"))
}

#[cfg(test)]
mod tests {
    use std::fmt;

    use super::*;

    /// An error and its sources, in the words of reqwest and hyper.
    #[derive(Debug)]
    struct Chain(&'static str, Option<Box<Chain>>);

    impl fmt::Display for Chain {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str(self.0)
        }
    }

    impl Error for Chain {
        fn source(&self) -> Option<&(dyn Error + 'static)> {
            self.1.as_deref().map(|source| source as _)
        }
    }

    #[test]
    fn a_failed_look_up_is_named_without_the_url() {
        let chain =
            ["error sending request for url (/bot1)", "client error (Connect)", "dns error"];
        let root = Chain("Name or service not known", None);
        let error = chain.into_iter().rfold(root, |source, text| Chain(text, Some(source.into())));
        let cause = cause(&error, None);
        assert!(
            cause.starts_with("DNS can't find the server: Name or service not known"),
            "{cause}"
        );
        assert!(!cause.contains("/bot1"), "{cause}");
    }
}
