//! Fetches from servers that each test starts on loopback. Names are never really looked up.

use std::{
    io::Write,
    net::{Ipv4Addr, SocketAddr},
    sync::{Arc, Mutex},
};

use flate2::{Compression, write::GzEncoder};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpListener,
};

use super::*;

const TOKEN: &str = "s3cr3t";

struct Server {
    at: SocketAddr,
    /// The head of each request, in lower case.
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    async fn start(answer: impl Fn(&str) -> Vec<u8> + Send + 'static) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
        let server = Self { at: listener.local_addr().unwrap(), requests: Arc::default() };
        let requests = server.requests.clone();
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                let (mut stream, mut head) = (BufReader::new(stream), String::new());
                while stream.read_line(&mut head).await.is_ok_and(|length| length > 2) {}
                let head = head.to_lowercase();
                let response = answer(&head);
                requests.lock().unwrap().push(head);
                let _ = stream.write_all(&response).await;
            }
        });
        server
    }

    async fn redirecting(to: String) -> Self {
        Self::start(move |_| response(&format!("302 Found\r\nLocation: {to}"), b"")).await
    }

    fn link(&self, host: &str) -> String {
        format!("http://{host}:{}/{TOKEN}.ics", self.at.port())
    }

    fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

fn response(head: &str, body: &[u8]) -> Vec<u8> {
    [format!("HTTP/1.1 {head}\r\nContent-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Every name leads to loopback, but for those that begin with `unknown`.
fn fetcher(proxy: Option<&Proxy>, allow_private: bool) -> Fetcher {
    let mut fetcher = Fetcher::new(proxy, allow_private);
    fetcher.router.look_up = |name, port| match name.starts_with("unknown") {
        true => Err(std::io::ErrorKind::NotFound.into()),
        false => Ok(vec![(Ipv4Addr::LOCALHOST, port).into()]),
    };
    fetcher
}

fn with_public(mut fetcher: Fetcher, server: &Server) -> Fetcher {
    let public = server.at;
    fetcher.router.filter = Some(Arc::new(move |to| to == public));
    fetcher
}

async fn fetch(fetcher: &Fetcher, link: &str) -> Result<Fetched, FetchError> {
    let fetched = fetcher.fetch(&link.parse().unwrap(), None).await;
    if let Err(error) = &fetched {
        assert!(!format!("{error} {error:?}").contains(TOKEN), "{error:?}");
    }
    fetched
}

#[tokio::test]
async fn a_feed_is_inflated_and_then_unchanged_by_its_etag() {
    let server = Server::start(|head| match head.contains("if-none-match: \"1\"") {
        true => response("304 Not Modified", b""),
        false => response("200 OK\r\nETag: \"1\"\r\nContent-Encoding: gzip", &gzip(b"feed")),
    })
    .await;
    let (fetcher, link) = (fetcher(None, true), server.link("feeds.test"));
    let body = Fetched::Body { bytes: b"feed".into(), etag: Some("\"1\"".into()) };
    assert_eq!(fetch(&fetcher, &link).await, Ok(body));
    assert_eq!(fetcher.fetch(&link.parse().unwrap(), Some("\"1\"")).await, Ok(Fetched::Unchanged));
    let head = &server.requests()[0];
    assert!(head.contains("user-agent: mozilla/5.0") && head.contains("accept-encoding: gzip"));
}

#[tokio::test]
async fn a_private_server_is_never_reached_by_number_name_or_redirect() {
    let private = Server::start(|_| response("200 OK", b"feed")).await;
    for host in ["127.0.0.1", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]", "feeds.test"] {
        let link = private.link(host);
        assert_eq!(fetch(&fetcher(None, false), &link).await, Err(FetchError::Private), "{host}");
        let public = Server::redirecting(link).await;
        let fetcher = with_public(fetcher(None, false), &public);
        assert_eq!(fetch(&fetcher, &public.link("feeds.test")).await, Err(FetchError::Private));
        assert_eq!(public.requests().len(), 1);
    }
    assert!(private.requests().is_empty());

    let first = Server::redirecting(private.link("feeds.test")).await;
    assert!(fetch(&fetcher(None, true), &first.link("127.0.0.1")).await.is_ok());
    assert!(!private.requests()[0].contains("referer"));
}

#[tokio::test]
async fn a_proxy_is_asked_only_for_https_to_a_name_not_known_to_be_private() {
    let server = Server::start(|_| response("403 Forbidden", b"")).await;
    let pairs = [("TG_PROXY", format!("http://{}", server.at)), ("NOTION_TOKEN", "k".into())];
    let proxy = config::Settings::from_pairs(pairs).unwrap().notion.unwrap().proxy;
    let fetcher = fetcher(proxy.as_ref(), false);
    let secure = |host| server.link(host).replace("http:", "webcal:");
    assert_eq!(fetch(&fetcher, &secure("feeds.test")).await, Err(FetchError::Private));
    assert_eq!(fetch(&fetcher, &server.link("unknown.test")).await, Err(FetchError::NeedsHttps));
    assert!(fetch(&fetcher, &secure("unknown.internal")).await.is_err());
    assert!(server.requests().is_empty());

    let error = fetch(&fetcher, &secure("unknown.test")).await.unwrap_err();
    assert!(error.to_string().contains("the proxy"), "{error}");
    assert!(server.requests()[0].starts_with("connect unknown.test:"));
}

#[tokio::test]
async fn each_failure_is_named_without_the_address() {
    let large = vec![b' '; MAX_BYTES + 1];
    for (answer, expected) in [
        (response("404 Not Found", TOKEN.as_bytes()), FetchError::Status(404)),
        (response("302 Found\r\nLocation: again", b""), FetchError::Redirects),
        (response("302 Found\r\nLocation: mailto:a@example.com", b""), FetchError::Redirects),
        (response("200 OK", &large), FetchError::TooLarge),
        (response("200 OK", &gzip(&large)), FetchError::TooLarge),
        (response("200 OK", &gzip(b"feed")[..12]), FetchError::Damaged),
    ] {
        let server = Server::start(move |_| answer.clone()).await;
        assert_eq!(fetch(&fetcher(None, true), &server.link("127.0.0.1")).await, Err(expected));
    }
    for answer in ["", "nonsense", "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\ncut"] {
        let server = Server::start(move |_| answer.into()).await;
        let fetched = fetch(&fetcher(None, true), &server.link("127.0.0.1")).await;
        assert!(matches!(fetched, Err(FetchError::Network(_))), "{fetched:?}");
    }
}

#[tokio::test]
async fn a_silent_server_is_given_up_on() {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
    let fetcher = Fetcher { timeout: Duration::from_millis(50), ..fetcher(None, true) };
    let link = format!("http://{}/{TOKEN}", listener.local_addr().unwrap());
    assert_eq!(fetch(&fetcher, &link).await, Err(FetchError::TimedOut));
}
