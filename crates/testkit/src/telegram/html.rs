//! Telegram's HTML parse mode, with its error texts.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::text::{Entity, Formatted, link};

const NAMED: [(&str, char); 4] = [("&lt;", '<'), ("&gt;", '>'), ("&amp;", '&'), ("&quot;", '"')];

type Attributes = HashMap<String, String>;

struct OpenTag {
    name: String,
    start: usize,
    /// The entity that the tag stands for; a link to a bad address stands for none.
    details: Option<Value>,
}

struct Parser<'a> {
    source: &'a str,
    rest: &'a str,
    open: Vec<OpenTag>,
    parsed: Formatted,
    /// The length of the text so far, in UTF-16 units.
    units: usize,
}

pub(super) fn parse(source: &str) -> Result<Formatted, String> {
    let mut parser =
        Parser { source, rest: source, open: Vec::new(), parsed: Formatted::default(), units: 0 };
    loop {
        let text = unescape(parser.take_while(|c| c != '<'));
        parser.units += text.encode_utf16().count();
        parser.parsed.text.push_str(&text);
        let at = parser.position();
        if parser.eat("</") {
            parser.end_tag(at)?;
        } else if parser.eat("<") {
            parser.start_tag(at)?;
        } else if let Some(OpenTag { name, .. }) = parser.open.last() {
            return Err(format!("Can't find end tag corresponding to start tag \"{name}\""));
        } else {
            return Ok(parser.parsed);
        }
    }
}

impl<'a> Parser<'a> {
    fn start_tag(&mut self, at: usize) -> Result<(), String> {
        let name = self.tag_name();
        if self.rest.is_empty() {
            return Err(format!("Unclosed start tag at byte offset {at}"));
        }
        let kind = match name.as_str() {
            "b" | "strong" => "bold",
            "i" | "em" => "italic",
            "u" | "ins" => "underline",
            "s" | "strike" | "del" => "strikethrough",
            "span" | "tg-spoiler" => "spoiler",
            "a" => "text_link",
            "tg-emoji" => "custom_emoji",
            "tg-time" => "date_time",
            "code" | "pre" | "blockquote" => &name,
            _ => return Err(format!("Unsupported start tag \"{name}\" at byte offset {at}")),
        };
        let attributes = self.attributes(at)?;
        let attribute = |key| attributes.get(key).map_or("", String::as_str);
        let details = match kind {
            "spoiler" if name == "span" && attribute("class") != "tg-spoiler" => {
                return Err(format!(
                    "Tag \"span\" must have class \"tg-spoiler\" at byte offset {at}"
                ));
            }
            "text_link" => link(attribute("href")).map(|url| json!({"type": kind, "url": url})),
            "custom_emoji" => Some(json!({"type": kind, "custom_emoji_id": attribute("emoji-id")})),
            "date_time" => attribute("unix")
                .parse()
                .ok()
                .map(|time: i64| json!({"type": kind, "unix_time": time})),
            "blockquote" if attributes.contains_key("expandable") => {
                Some(json!({"type": "expandable_blockquote"}))
            }
            "code" if self.name_language(attribute("class")) => None,
            _ => Some(json!({"type": kind})),
        };
        self.open.push(OpenTag { name, start: self.units, details });
        Ok(())
    }

    /// Whether a `code` tag of this class only names the language of the `pre` around it.
    fn name_language(&mut self, class: &str) -> bool {
        let pre = self.open.last_mut().filter(|tag| tag.name == "pre");
        let (Some(pre), Some(language)) = (pre, class.strip_prefix("language-")) else {
            return false;
        };
        pre.details = Some(json!({"type": "pre", "language": language}));
        true
    }

    /// Reads up to and including the `>` of the start tag at `at`.
    fn attributes(&mut self, at: usize) -> Result<Attributes, String> {
        let mut attributes = Attributes::new();
        loop {
            self.skip_spaces();
            if self.eat(">") {
                return Ok(attributes);
            }
            if self.rest.is_empty() {
                return Err(format!("Unclosed start tag at byte offset {at}"));
            }
            let key = self.take_while(|c| !c.is_ascii_whitespace() && !"=>/\"'".contains(c));
            if key.is_empty() {
                return Err(format!("Empty attribute name in the tag at byte offset {at}"));
            }
            self.skip_spaces();
            let value = if self.eat("=") { self.attribute_value() } else { "" };
            attributes.insert(key.to_lowercase(), unescape(value));
        }
    }

    fn attribute_value(&mut self) -> &'a str {
        self.skip_spaces();
        let Some(quote) = ["\"", "'"].into_iter().find(|quote| self.eat(quote)) else {
            return self.take_while(|c| c.is_ascii_alphanumeric() || ".-".contains(c));
        };
        let value = self.take_while(|c| !quote.contains(c));
        self.eat(quote);
        value
    }

    fn end_tag(&mut self, at: usize) -> Result<(), String> {
        let tag =
            self.open.pop().ok_or_else(|| format!("Unexpected end tag at byte offset {at}"))?;
        let name = self.tag_name();
        self.skip_spaces();
        if !self.eat(">") {
            return Err(format!("Unclosed end tag at byte offset {at}"));
        }
        if !name.is_empty() && name != tag.name {
            return Err(format!(
                "Unmatched end tag at byte offset {at}, expected \"</{}>\", found \"</{name}>\"",
                tag.name
            ));
        }
        let span = tag.start..self.units;
        self.parsed.entities.extend(tag.details.map(|details| Entity { span, details }));
        Ok(())
    }

    fn tag_name(&mut self) -> String {
        self.take_while(|c| !c.is_ascii_whitespace() && c != '>').to_lowercase()
    }

    fn position(&self) -> usize {
        self.source.len() - self.rest.len()
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn skip_spaces(&mut self) {
        self.rest = self.rest.trim_ascii_start();
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        taken
    }
}

/// Decodes character references; an `&` that starts none is plain text.
fn unescape(mut escaped: &str) -> String {
    let mut text = String::new();
    while let Some(at) = escaped.find('&') {
        text.push_str(&escaped[..at]);
        let (c, rest) = reference(&escaped[at..]).unwrap_or(('&', &escaped[at + 1..]));
        text.push(c);
        escaped = rest;
    }
    text + escaped
}

/// The character that `text` starts by referring to, and what follows the reference.
fn reference(text: &str) -> Option<(char, &str)> {
    let Some(number) = text.strip_prefix("&#") else {
        return NAMED.iter().find_map(|&(name, c)| Some((c, text.strip_prefix(name)?)));
    };
    let (number, radix) = number.strip_prefix('x').map_or((number, 10), |hex| (hex, 16));
    let rest = number.trim_start_matches(|c: char| c.is_digit(radix));
    let code = u32::from_str_radix(&number[..number.len() - rest.len()], radix).ok()?;
    Some((char::from_u32(code)?, rest.strip_prefix(';').unwrap_or(rest)))
}
