//! Keeps other sites' pages away from MCP, as its specification requires against DNS rebinding.

use axum::http::{HeaderMap, header};
use url::Url;

/// Whether the request comes from no web page at all, or from one that may use MCP.
pub(crate) fn is_allowed(headers: &HeaderMap) -> bool {
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
    let own_site = host.and_then(|host| Url::parse(&format!("https://{host}")).ok());
    headers.get_all(header::ORIGIN).iter().all(|origin| {
        // `null`, which any page can send from a sandbox, is no URL.
        let Some(origin) = origin.to_str().ok().and_then(|text| Url::parse(text).ok()) else {
            return false;
        };
        match origin.scheme() {
            // A rebound name matches `Host` too, but can't be HTTPS, which only a reverse proxy speaks.
            "http" | "https" => {
                config::is_loopback(&origin)
                    || own_site.as_ref().is_some_and(|site| site.origin() == origin.origin())
            }
            // A desktop program's own scheme, such as `vscode-file:`, which no site can have.
            _ => true,
        }
    })
}
