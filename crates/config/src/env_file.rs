//! Reads `.env` as people save it. Values are literal: `$` and backslashes mean themselves.

use crate::table;

const QUOTES: [(&str, &str); 5] =
    [("\"“”„", "\"“”"), ("'‘’", "'‘’"), ("«", "»"), ("`", "`"), ("‹", "›")];
/// What shells put before a name.
const PREFIXES: [&str; 4] = ["EXPORT ", "EXPORT\t", "SET ", "$ENV:"];

#[derive(Debug, Default)]
pub(crate) struct EnvFile {
    /// Upper-case names and their values, in the file's order.
    pub(crate) pairs: Vec<(String, String)>,
    pub(crate) problems: Vec<String>,
}

impl EnvFile {
    pub(crate) fn parse(text: &str) -> Self {
        // With its NULs dropped, ASCII in UTF-16 reads right even with no BOM before it, as when
        // PowerShell's `>>` appends to a UTF-8 file.
        let text = text.replace(is_invisible, "").replace("\r\n", "\n").replace('\r', "\n");
        let mut file = Self::default();
        let mut lines = (1..).zip(text.lines().map(str::trim)).peekable();
        while let Some((number, line)) = lines.next() {
            let is_heading = line.starts_with('[') && line.ends_with(']');
            if line.is_empty() || is_comment(line) || is_heading {
                continue;
            }
            let Some((name, rest)) = assignment(line) else {
                file.problems.push(format!(
                    ".env line {number} is not NAME=value: mend it, or start it with # to skip it"
                ));
                continue;
            };
            match (value(rest), table::known(&name)) {
                (Ok(value), _) => file.pairs.push((name, value)),
                (Err(_), Some(name)) => file.problems.push(format!(
                    "{name} on .env line {number} has an unpaired quote: end the value with it"
                )),
                // Another program's value may run over several lines.
                (Err(OpenQuote { closers }), None) => {
                    while lines
                        .next_if(|(_, line)| !sets_ours(line))
                        .is_some_and(|(_, line)| !line.contains(|c| closers.contains(c)))
                    {
                    }
                }
            }
        }
        file
    }
}

/// Characters that come along unseen when text is copied or saved.
fn is_invisible(c: char) -> bool {
    matches!(c, '\0' | '\x1A' | '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}')
        || ('\u{202A}'..='\u{202E}').contains(&c)
}

fn is_comment(line: &str) -> bool {
    line.starts_with(['#', ';']) || line.starts_with("//")
}

pub(crate) fn name_set_by(line: &str) -> Option<String> {
    let line = line.replace(is_invisible, "");
    assignment(line.trim()).filter(|_| !is_comment(line.trim())).map(|(name, _)| name)
}

fn sets_ours(line: &str) -> bool {
    assignment(line).is_some_and(|(name, _)| table::known(&name).is_some())
}

/// Splits a line into its upper-case name and all that follows the `=`.
fn assignment(line: &str) -> Option<(String, &str)> {
    let (head, rest) = line.split_once(['=', ':']).unwrap_or((line, ""));
    // PowerShell's prefix has a colon of its own.
    let (head, rest) =
        if head.eq_ignore_ascii_case("$env") { line.split_once('=')? } else { (head, rest) };
    let separator = line[head.len()..].chars().next();
    let head = head.to_ascii_uppercase();
    let name = PREFIXES.iter().find_map(|prefix| head.strip_prefix(prefix)).unwrap_or(&head).trim();
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c));
    // `NAME: value` and a bare `NAME` pass only for our own names; else a stray link or key would.
    (is_name && separator == Some('=') || table::known(name).is_some())
        .then(|| (name.to_owned(), rest))
}

struct OpenQuote {
    closers: &'static str,
}

/// The value in what follows the `=`, without its quotes and its comment.
fn value(rest: &str) -> Result<String, OpenQuote> {
    let Some((inner, closers)) = opening_quote(rest.trim_start()) else {
        // A `#` starts a comment only after a space, so a password may hold one.
        let comment =
            rest.match_indices('#').find(|&(at, _)| rest[..at].ends_with(char::is_whitespace));
        return Ok(rest[..comment.map_or(rest.len(), |(at, _)| at)].trim().to_owned());
    };
    let (end, _) = inner
        .match_indices(|c| closers.contains(c))
        .find(|(at, quote)| {
            let after = inner[at + quote.len()..].trim_start();
            after.is_empty() || after == "," || is_comment(after)
        })
        .ok_or(OpenQuote { closers })?;
    let quoted = &inner[..end];
    // Those who also `source` the file have to escape these two between double quotes.
    Ok(if closers.contains('"') {
        quoted.replace("\\\"", "\"").replace("\\$", "$")
    } else {
        quoted.to_owned()
    })
}

/// The text after an opening quote, and the quotes that can close it.
fn opening_quote(text: &str) -> Option<(&str, &'static str)> {
    QUOTES.iter().find_map(|(openers, closers)| {
        Some((text.strip_prefix(|c| openers.contains(c))?, *closers))
    })
}

/// A value without the quotes and CR that pasting, or `docker --env-file`, leaves on it.
pub fn tidy(value: &str) -> String {
    let value = value.replace(is_invisible, "");
    let value = value.trim();
    opening_quote(value)
        .and_then(|(inner, closers)| inner.strip_suffix(|c| closers.contains(c)))
        .map_or(value, str::trim)
        .to_owned()
}
