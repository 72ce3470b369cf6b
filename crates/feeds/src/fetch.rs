//! Downloads a feed.

mod address;
mod public;
mod route;
#[cfg(test)]
mod tests;

use std::{fmt, io::Read, time::Duration};

use flate2::read::MultiGzDecoder;
use net::Proxy;
use reqwest::{
    Response, StatusCode,
    header::{self, HeaderValue},
};
use sanitize::Clean;

pub use self::address::{Address, InvalidAddress};
use self::route::Router;
use crate::{FETCH_TIMEOUT, MAX_BYTES, MAX_REDIRECTS};

/// Outlook refuses clients that don't look like a browser.
const USER_AGENT: &str = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36";
const MAX_ETAG_BYTES: usize = 256;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Downloads feeds. It keeps no connection or certificate between fetches.
#[derive(Clone)]
pub struct Fetcher {
    router: Router,
    timeout: Duration,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Fetched {
    /// The ETag that was given still holds.
    Unchanged,
    Body {
        bytes: Vec<u8>,
        etag: Option<String>,
    },
}

/// Why a fetch failed. None of these holds the address.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FetchError {
    #[error(
        "the address leads to a private network; use a public one, or ask the bot's owner to allow private addresses"
    )]
    Private,
    #[error("only HTTPS feeds are fetched through a proxy; use the feed's https:// address")]
    NeedsHttps,
    #[error("the server answers with status {0}; {remedy}", remedy = remedy(*.0))]
    Status(u16),
    #[error("the server's redirects lead to no calendar; copy the calendar's address again")]
    Redirects,
    #[error("the calendar is over {} MB; publish a shorter period", MAX_BYTES >> 20)]
    TooLarge,
    #[error("the download is damaged; try again later")]
    Damaged,
    #[error("the server took over {} seconds; try again later", FETCH_TIMEOUT.as_secs())]
    TimedOut,
    #[error("{0}")]
    Network(Clean),
}

impl Fetcher {
    /// Unless `allow_private`, only public addresses are connected to.
    pub fn new(proxy: Option<&Proxy>, allow_private: bool) -> Self {
        Self { router: Router::new(proxy.cloned(), allow_private), timeout: FETCH_TIMEOUT }
    }

    /// `etag` is that of the copy that the caller has. The body is not checked to be a calendar.
    pub async fn fetch(
        &self,
        address: &Address,
        etag: Option<&str>,
    ) -> Result<Fetched, FetchError> {
        let etag = etag.and_then(|etag| HeaderValue::from_str(etag).ok());
        let fetched = tokio::time::timeout(self.timeout, self.follow(address.clone(), etag)).await;
        fetched.unwrap_or(Err(FetchError::TimedOut))
    }

    async fn follow(
        &self,
        mut address: Address,
        etag: Option<HeaderValue>,
    ) -> Result<Fetched, FetchError> {
        for _ in 0..=MAX_REDIRECTS {
            let (url, proxy) = (address.url(), self.router.proxy_for(address.url()));
            let request = (self.router.client(url).await?.get(url.clone()))
                .header(header::USER_AGENT, USER_AGENT)
                .header(header::ACCEPT, "text/calendar, */*;q=0.8")
                .header(header::ACCEPT_ENCODING, "gzip")
                .headers(etag.iter().map(|etag| (header::IF_NONE_MATCH, etag.clone())).collect());
            let response =
                request.send().await.map_err(|error| FetchError::network(error, proxy))?;
            match response.status() {
                StatusCode::OK => return body(response, proxy).await,
                StatusCode::NOT_MODIFIED if etag.is_some() => return Ok(Fetched::Unchanged),
                StatusCode::PROXY_AUTHENTICATION_REQUIRED if proxy.is_some() => {
                    return Err(FetchError::Network(net::login_refused(proxy)));
                }
                status if !status.is_redirection() => {
                    return Err(FetchError::Status(status.as_u16()));
                }
                _ => {}
            }
            address = (response.headers().get(header::LOCATION))
                .and_then(|location| address.join(str::from_utf8(location.as_bytes()).ok()?))
                .ok_or(FetchError::Redirects)?;
        }
        Err(FetchError::Redirects)
    }
}

impl FetchError {
    fn network(error: reqwest::Error, proxy: Option<&Proxy>) -> Self {
        Self::Network(net::cause(&error.without_url(), proxy))
    }
}

/// Leaves the body out, since a feed often holds its own address.
impl fmt::Debug for Fetched {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unchanged => f.write_str("Unchanged"),
            Self::Body { bytes, .. } => write!(f, "Body({} bytes)", bytes.len()),
        }
    }
}

fn remedy(status: u16) -> &'static str {
    match status {
        401 | 403 | 404 | 410 => {
            "check that the calendar is still shared, and copy its address again"
        }
        _ => "try again later",
    }
}

async fn body(mut response: Response, proxy: Option<&Proxy>) -> Result<Fetched, FetchError> {
    let etag = response.headers().get(header::ETAG).and_then(|etag| etag.to_str().ok());
    let etag = etag.filter(|etag| etag.len() <= MAX_ETAG_BYTES).map(str::to_owned);
    let mut bytes = Vec::new();
    while let Some(chunk) =
        response.chunk().await.map_err(|error| FetchError::network(error, proxy))?
    {
        if bytes.len() + chunk.len() > MAX_BYTES {
            return Err(FetchError::TooLarge);
        }
        bytes.extend_from_slice(&chunk);
    }
    // Some servers compress without saying so, and no calendar begins with these bytes.
    if bytes.starts_with(&GZIP_MAGIC) {
        let inflated = tokio::task::spawn_blocking(move || inflate(&bytes)).await;
        bytes = inflated.unwrap_or(Err(FetchError::Damaged))?;
    }
    Ok(Fetched::Body { bytes, etag })
}

fn inflate(compressed: &[u8]) -> Result<Vec<u8>, FetchError> {
    let mut bytes = Vec::new();
    let mut decoder = MultiGzDecoder::new(compressed).take(MAX_BYTES as u64 + 1);
    decoder.read_to_end(&mut bytes).map_err(|_| FetchError::Damaged)?;
    if bytes.len() > MAX_BYTES { Err(FetchError::TooLarge) } else { Ok(bytes) }
}
