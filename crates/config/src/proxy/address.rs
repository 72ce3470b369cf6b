//! A proxy's address, in the spellings that people paste.

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use url::Url;

use super::{Login, Proxy};
use crate::table::TG_PROXY;
use crate::value::Parsed;

const FORM: &str = "must look like http://host:3128 or socks5://<user>:<password>@host:1080";
/// SOCKS's own port, Tor's two and Xray's.
const SOCKS_PORTS: [u16; 4] = [1080, 9050, 9150, 10808];
const TELEGRAM_LINKS: [&str; 4] = ["tg://", "https://t.me/", "http://t.me/", "t.me/"];

pub(super) fn parse(text: &str, setting: &'static str) -> Parsed<Proxy> {
    if let Some(link) = TELEGRAM_LINKS.iter().find_map(|start| text.strip_prefix(start)) {
        return from_telegram_link(link, setting);
    }
    let (scheme, rest) = match text.split_once("://") {
        Some((scheme, rest)) if scheme.chars().all(char::is_alphanumeric) => (Some(scheme), rest),
        _ => (None, text),
    };
    let (place, login) = split_login(rest);
    build(scheme, place, login, setting)
}

/// Takes `user:password@host:port`, and the `host:port:user:password` of proxy sellers.
fn split_login(text: &str) -> (&str, Option<Login>) {
    let is_port = |text: &str| text.trim_end_matches('/').parse::<u16>().is_ok();
    let around_at = text.rsplit_once('@');
    let ends_in_port = around_at
        .and_then(|(_, place)| place.rsplit_once(':'))
        .is_some_and(|(_, port)| is_port(port));
    if let [host, port, user, password] = text.splitn(4, ':').collect::<Vec<_>>()[..]
        && !ends_in_port
        && !host.starts_with('[')
        && is_port(port)
    {
        let place = &text[..host.len() + 1 + port.len()];
        return (place, Some(Login { user: user.into(), password: password.into() }));
    }
    let Some((login, place)) = around_at else { return (text, None) };
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    (place, Some(Login { user: unescape(user).into(), password: unescape(password).into() }))
}

/// `socks?server=…&port=…&user=…&pass=…`, as Telegram's apps share a proxy.
fn from_telegram_link(link: &str, setting: &'static str) -> Parsed<Proxy> {
    let Some(query) = link.strip_prefix("socks?") else {
        return Err(
            "is an MTProto proxy, which only Telegram's apps can use: give an HTTP or SOCKS5 one"
                .into(),
        );
    };
    let field = |name| {
        let mut fields = url::form_urlencoded::parse(query.as_bytes());
        fields.find(|(key, _)| key == name).map(|(_, value)| value.into_owned()).unwrap_or_default()
    };
    let login = Some(field("user"))
        .filter(|user| !user.is_empty())
        .map(|user| Login { user: user.into(), password: field("pass").into() });
    build(Some("socks5"), &format!("{}:{}", field("server"), field("port")), login, setting)
}

fn build(
    scheme: Option<&str>,
    place: &str,
    login: Option<Login>,
    setting: &'static str,
) -> Parsed<Proxy> {
    let place = place.trim_end_matches('/');
    let port = place.rsplit_once(':').and_then(|(_, port)| port.parse::<u16>().ok());
    let url = Url::parse(&format!("http://{place}")).map_err(|_| FORM)?;
    let host =
        url.host_str().filter(|_| !place.contains(['/', '\\', '?', '#', '@'])).ok_or(FORM)?;
    let is_ours = setting == TG_PROXY.name;
    let (scheme, usual_port) = match (scheme.map(str::to_lowercase).as_deref(), port) {
        // A word alone is more likely a misplaced secret than a host.
        (None, None) if is_ours => return Err(FORM.into()),
        (None, Some(port)) if is_ours && SOCKS_PORTS.contains(&port) => ("socks5h", port),
        (Some("http") | None, _) => ("http", 80),
        (Some("https"), _) => ("https", 443),
        // The proxy looks names up: where a service is blocked, its name usually is too.
        (Some("socks" | "socks5" | "socks5h"), _) => ("socks5h", 1080),
        (Some("socks4"), _) => ("socks4", 1080),
        (Some("socks4a"), _) => ("socks4a", 1080),
        (Some(_), _) => {
            return Err("must be an HTTP or SOCKS5 proxy: for a VPN, give its client's local port, such as socks5://127.0.0.1:1080".into());
        }
    };
    Ok(Proxy {
        address: format!("{scheme}://{host}:{}", port.unwrap_or(usual_port)),
        login,
        setting,
    })
}

/// Whoever left a `@`, a `#` or a stray `%` raw has escaped nothing.
fn unescape(text: &str) -> String {
    let is_escape = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    let is_escaped = !text.contains(['@', '#', '/', '?']) && text.split('%').skip(1).all(is_escape);
    let decoded = percent_decode_str(text).decode_utf8().ok().filter(|_| is_escaped);
    decoded.map_or_else(|| text.to_owned(), Into::into)
}

pub(super) fn escape(text: &str) -> String {
    utf8_percent_encode(text, NON_ALPHANUMERIC).to_string()
}
