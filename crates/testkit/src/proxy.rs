//! An HTTP or SOCKS5 proxy that asks for a password and leads only to loopback.

use std::{
    io,
    net::Ipv4Addr,
    sync::{Arc, Mutex},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
    task::JoinSet,
};
use tokio_util::task::AbortOnDropHandle;
use url::Url;

/// The one name that the proxy knows. It stands for 127.0.0.1, on the same port.
pub const HOST: &str = "api.example.test";
pub const USER: &str = "bob";
pub const PASSWORD: &str = "p@ss#w0rd/9";

#[derive(Clone, Copy, Debug)]
pub enum Protocol {
    Http,
    Socks5,
}

type Client = BufReader<TcpStream>;
type Ports = Arc<Mutex<Vec<u16>>>;

pub struct Proxy {
    /// Such as `127.0.0.1:4000`.
    pub address: String,
    reached: Ports,
    _task: AbortOnDropHandle<()>,
}

impl Proxy {
    pub async fn start(protocol: Protocol) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.expect("a free loopback port");
        let address = listener.local_addr().expect("a bound address").to_string();
        let reached = Ports::default();
        let ports = reached.clone();
        let task = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((client, _)) = listener.accept().await {
                let (client, ports) = (BufReader::new(client), ports.clone());
                connections.spawn(async move {
                    match protocol {
                        Protocol::Http => http(client, &ports).await,
                        Protocol::Socks5 => socks(client, &ports).await,
                    }
                });
            }
        });
        Self { address, reached, _task: AbortOnDropHandle::new(task) }
    }

    /// Whether it has carried a connection to the port of `url`.
    pub fn has_reached(&self, url: &str) -> bool {
        let port = Url::parse(url).ok().and_then(|url| url.port());
        port.is_some_and(|port| self.reached.lock().expect("no panic").contains(&port))
    }
}

/// A stand-in's address, under the name that only the proxy knows.
pub fn behind(url: &str) -> String {
    url.replace("127.0.0.1", HOST)
}

async fn connect(host: &str, port: u16, reached: &Ports) -> Option<TcpStream> {
    if host != HOST {
        return None;
    }
    reached.lock().expect("no panic").push(port);
    TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await.ok()
}

/// Checks a connection's first request; the rest passes as it is.
async fn http(mut client: Client, reached: &Ports) -> io::Result<()> {
    if !client.fill_buf().await?.first().is_some_and(u8::is_ascii_uppercase) {
        return Ok(());
    }
    let mut head = String::new();
    while client.read_line(&mut head).await? > "\r\n".len() {}
    let refusal =
        |status| format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    if !head
        .contains(&format!("Basic {}\r\n", BASE64_STANDARD.encode(format!("{USER}:{PASSWORD}"))))
    {
        client.write_all(refusal("407 Proxy Authentication Required").as_bytes()).await?;
        // Closing with a body unread would reset the connection under the answer.
        return tokio::io::copy(&mut client, &mut tokio::io::sink()).await.map(drop);
    }
    let is_tunnel = head.starts_with("CONNECT ");
    let target = head.split(' ').nth(1).unwrap_or_default().trim_start_matches("http://");
    let url = Url::parse(&format!("http://{target}")).map_err(io::Error::other)?;
    let (host, port) = (url.host_str().unwrap_or_default(), url.port().unwrap_or(80));
    let Some(mut server) = connect(host, port, reached).await else {
        return client.write_all(refusal("502 Bad Gateway").as_bytes()).await;
    };
    if is_tunnel {
        client.write_all(b"HTTP/1.1 200 Connection established\r\n\r\n").await?;
    } else {
        server.write_all(head.as_bytes()).await?;
    }
    tokio::io::copy_bidirectional(&mut client, &mut server).await.map(drop)
}

/// RFC 1928, with the login of RFC 1929. It takes names only, so a client that resolves them fails.
async fn socks(mut client: Client, reached: &Ports) -> io::Result<()> {
    const VERSION: u8 = 5;
    const BY_PASSWORD: u8 = 2;
    const NO_METHOD: u8 = 0xFF;
    const CONNECT_TO_NAME: [u8; 4] = [VERSION, 1, 0, 3];
    const HOST_UNREACHABLE: u8 = 4;
    let answer = |status| [VERSION, status, 0, 1, 0, 0, 0, 0, 0, 0];

    if client.read_u8().await? != VERSION {
        return Ok(());
    }
    if !counted(&mut client).await?.contains(&BY_PASSWORD) {
        return client.write_all(&[VERSION, NO_METHOD]).await;
    }
    client.write_all(&[VERSION, BY_PASSWORD]).await?;
    let login_version = client.read_u8().await?;
    let (user, password) = (counted(&mut client).await?, counted(&mut client).await?);
    let is_refused = user != USER.as_bytes() || password != PASSWORD.as_bytes();
    client.write_all(&[login_version, is_refused.into()]).await?;
    if is_refused || client.read_u32().await?.to_be_bytes() != CONNECT_TO_NAME {
        return Ok(());
    }
    let (host, port) = (counted(&mut client).await?, client.read_u16().await?);
    let Some(mut server) = connect(&String::from_utf8_lossy(&host), port, reached).await else {
        return client.write_all(&answer(HOST_UNREACHABLE)).await;
    };
    client.write_all(&answer(0)).await?;
    tokio::io::copy_bidirectional(&mut client, &mut server).await.map(drop)
}

/// A length and that many bytes.
async fn counted(client: &mut Client) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; client.read_u8().await?.into()];
    client.read_exact(&mut bytes).await?;
    Ok(bytes)
}
