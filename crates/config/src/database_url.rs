//! Postgres URLs, with passwords as people paste them.

use percent_encoding::{AsciiSet, percent_decode_str, utf8_percent_encode};
use secrecy::SecretString;
use url::Url;

use crate::value::Parsed;

/// `Url::set_password` escapes all else that needs it.
const PERCENT: &AsciiSet = &AsciiSet::EMPTY.add(b'%');

pub(crate) fn parse(text: &str) -> Parsed<SecretString> {
    // A raw `#`, `/` or `?` in the password ends the host early, and pushes the `@` past it.
    let as_written = Url::parse(text).ok().filter(|url| {
        let query_holds_host = url.path().is_empty()
            && url.password().is_none()
            && url.query().is_some_and(|query| query.contains('@'));
        !(url.path().contains('@') || url.fragment().is_some() || query_holds_host)
    });
    as_written
        .or_else(|| with_escaped_password(text))
        .filter(|url| matches!(url.scheme(), "postgres" | "postgresql") && url.has_authority())
        .map(|url| url.as_str().into())
        .ok_or_else(|| "must look like postgres://<user>:<password>@host:5432/name".to_owned())
}

fn with_escaped_password(text: &str) -> Option<Url> {
    let (scheme, rest) = text.split_once("://")?;
    let (credentials, place) = rest.rsplit_once('@')?;
    let (user, password) = credentials.split_once(':')?;
    let mut url = Url::parse(&format!("{scheme}://{user}@{place}")).ok()?;
    // Whoever left those characters raw did not escape a `%` either.
    url.set_password(Some(&utf8_percent_encode(password, PERCENT).to_string())).ok()?;
    Some(url)
}

/// The passwords in `url`: as they stand in it, and as their owner knows them.
pub(crate) fn passwords(url: &str) -> Vec<String> {
    let Ok(url) = Url::parse(url) else { return Vec::new() };
    let in_query = url.query_pairs().filter(|(name, _)| name == "password");
    url.password()
        .into_iter()
        .flat_map(|escaped| {
            [escaped.to_owned(), percent_decode_str(escaped).decode_utf8_lossy().into_owned()]
        })
        .chain(in_query.map(|(_, password)| password.into_owned()))
        .collect()
}
