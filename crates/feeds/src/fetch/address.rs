//! The address of a feed.

use std::{fmt, str::FromStr};

use url::Url;

const MAX_BYTES: usize = 4096;

/// Where a feed is fetched from. It is a secret: it has no `Display`, and `Debug` gives only the host.
#[derive(Clone, PartialEq, Eq)]
pub struct Address(Url);

/// The text is not a feed's address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this is not a calendar's address; copy the whole link, from webcal:// or https:// on")]
pub struct InvalidAddress;

impl Address {
    /// The whole address, for storage. Parsing it gives the same address.
    pub fn expose(&self) -> &str {
        self.0.as_str()
    }

    /// The server's name, which is safe to show.
    pub fn host(&self) -> &str {
        self.0.host_str().unwrap_or_default()
    }

    pub(super) fn url(&self) -> &Url {
        &self.0
    }

    /// Where a redirect from here to `location` leads.
    pub(super) fn join(&self, location: &str) -> Option<Self> {
        web_url(self.0.join(location).ok()?.as_str()).map(Self)
    }
}

/// Reads `webcal://` and `webcals://` as HTTPS.
impl FromStr for Address {
    type Err = InvalidAddress;

    fn from_str(text: &str) -> Result<Self, InvalidAddress> {
        let mut url = web_url(text.trim()).ok_or(InvalidAddress)?;
        let path = url.path().to_owned();
        // Nextcloud gives the calendar only when it is asked to export it.
        if path.contains("/dav/public-calendars/") && url.query().is_none() {
            url.set_query(Some("export"));
        }
        // Outlook offers a page and a feed side by side, and people copy the first.
        if let Some(stem) = path.strip_suffix(".html").filter(|_| path.contains("/owa/calendar/")) {
            url.set_path(&format!("{stem}.ics"));
        }
        Ok(Self(url))
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Address({}/{})", self.host(), sanitize::MASK)
    }
}

fn web_url(text: &str) -> Option<Url> {
    let (scheme, rest) = text.split_once("://").filter(|_| text.len() <= MAX_BYTES)?;
    let scheme = match scheme.to_ascii_lowercase().as_str() {
        "http" => "http",
        "https" | "webcal" | "webcals" => "https",
        _ => return None,
    };
    let mut url = Url::parse(&format!("{scheme}://{rest}")).ok()?;
    url.set_fragment(None);
    Some(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_are_read_as_the_address_of_their_feed() {
        for (link, expected) in [
            (" WebCal://Example.com/a.ics#top\n", "https://example.com/a.ics"),
            ("webcals://example.com:8443/a?b=c", "https://example.com:8443/a?b=c"),
            ("http://example.com/a", "http://example.com/a"),
            (
                "https://a.example/dav/public-calendars/b",
                "https://a.example/dav/public-calendars/b?export",
            ),
            ("https://a.example/owa/calendar/b/c.html", "https://a.example/owa/calendar/b/c.ics"),
        ] {
            let address: Address = link.parse().unwrap();
            assert_eq!(address.expose(), expected);
            assert_eq!(expected.parse(), Ok(address));
        }
        for text in ["", "term.ics", "webcal://", "file:///a.ics", "ftp://example.com/a.ics"] {
            assert_eq!(text.parse::<Address>(), Err(InvalidAddress), "{text}");
        }
    }

    #[test]
    fn only_the_host_is_shown() {
        let address: Address = "https://me:word@example.com/token?key=1".parse().unwrap();
        assert_eq!(address.host(), "example.com");
        assert_eq!(format!("{address:?}"), "Address(example.com/[REDACTED])");
    }
}
