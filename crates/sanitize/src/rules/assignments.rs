//! Values given to a secret's name: in `.env`, JSON, YAML, code and `/set`.

use std::ops::Range;

use super::names::{self, Secrecy};
use super::vocabulary::REMARKS;
use super::{Spans, urls};
use crate::looks;
use crate::text::{ahead, bare_word, behind, is_space, leading, quotation, trailing, word_until};

#[cfg(test)]
pub(super) const EXAMPLES: &[&str] = &[
    "DB_PASSWORD=⟦{lower:7}⟧ psql",
    "export SECRET_KEY_BASE=\"⟦{lower:5} {lower:5}⟧\"",
    "KEY = '⟦{lower:6}⟧'",
    "SMTP_PASS=⟦a#{alnum:6}$x⟧ # mail",
    "aws_secret_access_key = ⟦{base64:40}⟧ ",
    "{\"password\":\"⟦{lower:4}\\\"{lower:4}⟧\",\"user\":\"bob\"}",
    "{\\\"apiKey\\\": \\\"⟦{lower:9}⟧\\\"}",
    "{'client_secret': '⟦{url:12}⟧'}",
    "{\"key\":\"⟦{hex:32}⟧\"}",
    "{\"key\":\"wifi_password\",\"value\":\"⟦{lower:8}⟧\"}",
    "{\"token\": \"⟦{alnum:600}⟧\"}",
    "x-api-key: ⟦{alnum:10}⟧\n",
    "Server=db;Pwd=⟦{alnum:9}⟧;Database=app",
    "/set wifi_password ⟦{lower:6} {lower:5}⟧\n",
    "/set@my_bot пароль_вайфая ⟦солнышко⟧\n",
];

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-' | '.')
}

fn is_quote(c: char) -> bool {
    "\"'`\\“”‘’«»".contains(c)
}

pub(super) fn find(text: &str, spans: &mut Spans) {
    let mut read = 0;
    for (sign, _) in text.match_indices(['=', ':']) {
        if sign < read {
            continue;
        }
        if let Some(value) = assigned_secret(text, sign) {
            read = value.end;
            spans.push(value);
        }
    }
}

/// The left side of an assignment whose name may hold a secret.
struct Target<'a> {
    name: &'a str,
    secrecy: Secrecy,
    /// What ends an unquoted value, besides white space.
    stops: &'static [char],
}

impl<'a> Target<'a> {
    /// The target that `before` ends with, unless another rule has the say there.
    fn ending(before: &'a str, is_colon: bool) -> Option<Self> {
        let head = before.trim_end().trim_end_matches(is_quote);
        let is_quoted = head.len() < before.trim_end().len();
        let name = trailing(head, is_in_name);
        let lead = &head[..head.len() - name.len()];
        // The `n` of an escaped line break is no part of the name.
        let name = name.strip_prefix('n').filter(|_| lead.ends_with('\\')).unwrap_or(name);
        let name = if name == "value" && is_quoted { sibling_key(head)? } else { name };

        let is_prose = name.chars().all(char::is_alphabetic) && !looks::mixed_case(name);
        let is_in_id = lead.ends_with([':', '/']);
        if is_colon && !is_quoted && (is_prose || is_in_id) || urls::parameter(before).is_some() {
            return None;
        }
        let stops: &[char] = match (is_quoted, lead.ends_with(';')) {
            (true, _) => &[',', '}'],
            (_, true) => &[';'],
            _ => &[],
        };
        Some(Self { name, secrecy: names::secrecy(name)?, stops })
    }

    fn holds_secret(&self, value: &str) -> bool {
        // `PWD` is also the shell's working directory.
        let is_directory = self.name == "PWD" && value.starts_with('/');
        !is_directory
            && !looks::placeholder(value)
            && (self.secrecy == Secrecy::Certain || looks::generated(value))
    }

    fn bare_value<'t>(&self, text: &'t str) -> &'t str {
        word_until(text, self.stops).trim_end_matches([',', ';', '.', ')', '\'', '`', '»', '”'])
    }
}

fn assigned_secret(text: &str, sign: usize) -> Option<Range<usize>> {
    let is_colon = text[sign..].starts_with(':');
    let target = Target::ending(behind(text, sign), is_colon)?;
    let gap = leading(&text[sign + 1..], |c| is_space(c) || c == '>' || c == '=').len();
    let start = sign + 1 + gap;
    if let Some(inside) = quotation(text, start) {
        return target.holds_secret(&text[inside.clone()]).then_some(inside);
    }
    // A quotation that closes out of reach, or never, is taken as a bare word.
    let start = start + leading(ahead(text, start), is_quote).len();
    let value = target.bare_value(ahead(text, start));
    let opens_structure =
        value.starts_with(['{', '[', '<']) && (is_colon || !looks::password(value));
    let is_empty = gap > 0 && is_next_variable(value);
    let is_remark = is_colon && is_remark(value, ahead(text, start + value.len()));
    (!opens_structure && !is_empty && !is_remark && target.holds_secret(value))
        .then(|| start..start + target.bare_value(&text[start..]).len())
}

/// As in "NOTION_TOKEN: not set" or "NOTION_TOKEN: missing".
fn is_remark(word: &str, rest: &str) -> bool {
    let goes_on = rest.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_lowercase));
    word.chars().all(char::is_lowercase) && (goes_on || word != "secret" && REMARKS.has(word))
}

/// As `DEBUG=1` is in `API_KEY= DEBUG=1`.
fn is_next_variable(word: &str) -> bool {
    let assignment = word.trim_end_matches('=').split_once('=');
    assignment.is_some_and(|(name, _)| name.chars().all(|c| c.is_ascii_uppercase() || c == '_'))
}

/// The name in `"key": "NAME", "value`, which is how a tool call sets a preference.
fn sibling_key(head: &str) -> Option<&str> {
    let mut words = head.rsplit(|c| !is_in_name(c)).filter(|word| !word.is_empty()).skip(1);
    let name = words.next()?;
    matches!(words.next()?, "key" | "name").then_some(name)
}

/// `/set NAME VALUE`, where the value is the rest of the line.
pub(super) fn find_commands(text: &str, spans: &mut Spans) {
    let mut read = 0;
    for (slash, _) in text.match_indices('/') {
        let near = ahead(text, slash);
        if slash < read || !near.get(..4).is_some_and(|word| word.eq_ignore_ascii_case("/set")) {
            continue;
        }
        let command = bare_word(near);
        let rest = near[command.len()..].trim_start_matches(is_space);
        let name = leading(rest, is_in_name);
        let rest = rest[name.len()..].trim_start_matches(|c| is_space(c) || c == '=' || c == ':');
        // In capitals, it is the command's own help: `/set KEY VALUE`.
        let is_set = command.len() == 4 || command[4..].starts_with('@');
        let is_help = matches!(name, "KEY" | "КЛЮЧ");
        if !is_set
            || is_help
            || names::secrecy(name) != Some(Secrecy::Certain)
            || looks::placeholder(bare_word(rest))
        {
            continue;
        }
        let start = slash + near.len() - rest.len();
        read = start + leading(&text[start..], |c| c != '\n').trim_end().len();
        spans.push(start..read);
    }
}
