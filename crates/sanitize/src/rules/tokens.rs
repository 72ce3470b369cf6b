//! Tokens known by their structure: Telegram's, JWTs and HTTP credentials.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::Spans;
use crate::looks;
use crate::text::{ahead, behind, is_alnum, is_url_safe, leading, starts_word, trailing};

#[cfg(test)]
pub(super) const EXAMPLES: &[&str] = &[
    "⟦{digit:10}:A{url:34}⟧",
    "⟦{digit:5}:A{url:34}⟧",
    "https://api.telegram.org/bot⟦{digit:9}:A{url:34}⟧/getMe",
    "https://api.telegram.org/file/bot⟦{digit:16}%3AA{url:34}⟧/voice/1.oga",
    "⟦eyJ{url:33}.eyJ{url:70}.{url:43}⟧",
    "⟦eyJ{url:16}.eyJ{url:16}.⟧",
    "Authorization: Bearer ⟦{lower:8}⟧",
    "curl -H 'authorization: token ⟦{hex:40}⟧' localhost",
    "Proxy-Authorization: Basic ⟦{alnum:14}==⟧",
    "Authorization: ⟦{hex:32}⟧",
    "Bearer ⟦{hex:32}⟧",
    "OAuth ⟦{alnum:39}⟧",
    "Basic ⟦{basic:8}⟧",
];

pub(super) fn find_telegram(text: &str, spans: &mut Spans) {
    for (at, _) in text.match_indices([':', '%']) {
        let rest = &text[at..];
        let Some(rest) = [":", "%3A", "%3a"].iter().find_map(|colon| rest.strip_prefix(colon))
        else {
            continue;
        };
        let bot_id = trailing(&text[..at], |c| c.is_ascii_digit());
        let secret = leading(rest, is_url_safe);
        let fits = if secret.starts_with('A') {
            !looks::uuid(secret)
        } else {
            bot_id.len() >= 6
                && secret.len() <= 40
                && looks::mixed_case(secret)
                && looks::generated(secret)
        };
        if fits && bot_id.len() >= 5 && secret.len() >= 30 {
            spans.push(at - bot_id.len()..text.len() - rest.len() + secret.len());
        }
    }
}

pub(super) fn find_jwt(text: &str, spans: &mut Spans) {
    for (dot, _) in text.match_indices(".ey") {
        let run = trailing(&text[..dot], is_url_safe);
        let header = run
            .match_indices("ey")
            .map(|(at, _)| dot - run.len() + at)
            .find(|&at| starts_word(text, at) || text[at..].starts_with("eyJ"));
        let Some(start) = header.filter(|start| dot - start >= 16) else { continue };
        let payload = leading(&text[dot + 1..], is_url_safe);
        let end = dot + 1 + payload.len();
        if let Some(rest) = text[end..].strip_prefix('.').filter(|_| payload.len() >= 10) {
            spans.push(start..end + 1 + leading(rest, is_url_safe).len());
        }
    }
}

fn is_credential(c: char) -> bool {
    is_alnum(c) || "_=~@.+/-".contains(c)
}

/// Credentials after `Authorization:`, or after a scheme such as `Bearer` alone.
pub(super) fn find_http(text: &str, spans: &mut Spans) {
    let mut read = 0;
    for (gap, _) in text.match_indices([' ', '\u{A0}', '"']) {
        let start = text.ceil_char_boundary(gap + 1);
        let value = leading(ahead(text, start), is_credential).trim_end_matches('.');
        if start < read || value.len() < 8 || !introduces(behind(text, gap), value) {
            continue;
        }
        read = start + leading(&text[start..], is_credential).trim_end_matches('.').len();
        spans.push(start..read);
    }
}

fn introduces(before: &str, value: &str) -> bool {
    let before = before.trim_end();
    let scheme = trailing(before, |c| c.is_ascii_alphabetic());
    let in_header = ends_with_header(&before[..before.len() - scheme.len()]);
    let fits = match scheme.to_ascii_lowercase().as_str() {
        "bearer" | "oauth" => {
            in_header
                || looks::generated(value)
                || looks::uuid(value)
                || value.len() >= 16 && looks::password(value)
        }
        "basic" => in_header || is_login_pair(value),
        "token" | "bot" | "key" | "apikey" => in_header,
        "" => in_header && looks::generated(value),
        _ => false,
    };
    fits && !looks::placeholder(value)
}

fn ends_with_header(text: &str) -> bool {
    let name = text.trim_end_matches(|c: char| c.is_whitespace() || ":=\"'\\".contains(c));
    text[name.len()..].contains([':', '=']) && name.to_ascii_lowercase().ends_with("authorization")
}

fn is_login_pair(value: &str) -> bool {
    let decoded = STANDARD_NO_PAD.decode(value.trim_end_matches('=')).ok();
    let pair = decoded.and_then(|bytes| String::from_utf8(bytes).ok());
    pair.is_some_and(|pair| pair.contains(':') && !pair.contains(char::is_control))
}
