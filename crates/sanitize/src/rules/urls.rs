//! Passwords and tokens inside links.

use std::ops::Range;

use super::Spans;
use super::names::{self, Secrecy};
use crate::looks;
use crate::text::{ahead, behind, fold, is_url_safe, leading, trailing};
use crate::words::Words;

#[cfg(test)]
pub(super) const EXAMPLES: &[&str] = &[
    "postgres://bot:⟦{lower:8}⟧@db.example.com:5432/app",
    "redis://:⟦{alnum:12}⟧@localhost",
    "mysql://root:⟦p@{lower:4}/#{digit:2}⟧@10.0.0.1/app",
    "https://me@example.com:⟦a@{alnum:9}⟧@example.com/@me",
    "amqp://гость:⟦пароль{digit:3}⟧@localhost",
    "https://example.com/a?page=2&access_token=⟦{url:20}⟧&lang=ru",
    "https://example.com/a?sig=⟦{alnum:20}%3D⟧#top",
    "https://example.com/a?key=⟦{hex:32}⟧&q=1",
    "https://example.com/#token=⟦{lower:6}⟧&x=1",
];

/// Parameters that are secret in a link, though not as names elsewhere.
const PARAMETERS: Words =
    Words::new("sig signature x-amz-signature x-goog-signature auth jwt sessionid");

fn is_in_link(c: char) -> bool {
    !c.is_whitespace() && c != '"'
}

pub(super) fn find_passwords(text: &str, spans: &mut Spans) {
    let mut start = 0;
    let mut is_web = None;
    for part in text.split("://") {
        let password = is_web.and_then(|is_web| password(leading(part, is_in_link), is_web));
        spans.extend(password.map(|password| start + password.start..start + password.end));
        is_web = Some(part.ends_with("http") || part.ends_with("https"));
        start += part.len() + "://".len();
    }
}

/// The password in what follows a link's `://`. People leave `@`, `/` and `#` in it unescaped.
fn password(link: &str, is_web: bool) -> Option<Range<usize>> {
    let in_authority = |c: char| !matches!(c, '/' | '?' | '#');
    let authority = leading(link, in_authority);
    let (user, after_colon) = authority.split_once(':')?;
    let is_port = after_colon.starts_with(|c: char| c.is_ascii_digit())
        && !after_colon.contains('@')
        && !after_colon
            .trim_start_matches(|c: char| c.is_ascii_digit())
            .starts_with(char::is_alphabetic);
    if is_port || user.starts_with('[') {
        return None;
    }
    let start = user.len() + 1;
    let first_at = start + link[start..].find('@')?;
    // The paths of web links hold `@` too; other links have one only in the query.
    let host = leading(&link[first_at..], |c| if is_web { in_authority(c) } else { c != '=' });
    let end = first_at + host.rfind('@')?;
    (!looks::placeholder(&link[start..end])).then_some(start..end)
}

/// `curl -u user:password`, which is how a link's credentials are often pasted.
pub(super) fn find_curl_logins(text: &str, spans: &mut Spans) {
    for option in [" -u ", " --user "] {
        for (at, _) in
            text.match_indices(option).filter(|(at, _)| behind(text, *at).contains("curl"))
        {
            let login = leading(&text[at + option.len()..], |c| !c.is_whitespace());
            let Some((user, password)) = login.trim_end_matches(['"', '\'']).split_once(':') else {
                continue;
            };
            let start = at + option.len() + user.len() + 1;
            if !looks::placeholder(password) {
                spans.push(start..start + password.len());
            }
        }
    }
}

pub(super) fn find_parameters(text: &str, spans: &mut Spans) {
    let is_in_value = |c: char| c.is_alphanumeric() || "-_.~%+/=:@!$*".contains(c);
    let mut read = 0;
    for (equals, _) in text.match_indices('=') {
        let Some(name) = parameter(behind(text, equals)).filter(|_| equals >= read) else {
            continue;
        };
        let start = equals + 1;
        let value = leading(ahead(text, start), is_in_value);
        let is_secret = PARAMETERS.has(&fold(name))
            || match names::secrecy(name) {
                Some(Secrecy::Certain) => true,
                Some(Secrecy::Possible) => looks::generated(value),
                None => false,
            };
        if is_secret && !looks::placeholder(value) {
            read = start + leading(&text[start..], is_in_value).trim_end_matches('.').len();
            spans.push(start..read);
        }
    }
}

/// The name of the query parameter that `text` ends with.
pub(super) fn parameter(text: &str) -> Option<&str> {
    let name = trailing(text, is_url_safe);
    let before = &text[..text.len() - name.len()];
    (before.ends_with(['?', '&', '#']) || before.ends_with("&amp;")).then_some(name)
}
