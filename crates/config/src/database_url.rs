//! Postgres URLs, with passwords as people paste them.

use secrecy::SecretString;
use url::Url;

use crate::value::Parsed;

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
    url.set_password(Some(&password.replace('%', "%25"))).ok()?;
    Some(url)
}

/// The passwords in `url`: as they stand in it, and as their owner knows them.
pub(crate) fn passwords(url: &str) -> Vec<String> {
    let Ok(url) = Url::parse(url) else { return Vec::new() };
    let in_query = url.query_pairs().filter(|(name, _)| name == "password");
    url.password()
        .into_iter()
        .flat_map(|escaped| [escaped.to_owned(), unescape(escaped)])
        .chain(in_query.map(|(_, password)| password.into_owned()))
        .collect()
}

fn unescape(text: &str) -> String {
    // The form decoder gives these three a meaning that they don't have in a password.
    let text = text.replace('+', "%2B").replace('&', "%26").replace('=', "%3D");
    url::form_urlencoded::parse(text.as_bytes()).map(|(decoded, _)| decoded).collect()
}
