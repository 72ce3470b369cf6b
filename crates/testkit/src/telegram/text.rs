//! Text with formatting: reading it from a call, checking its entities, and tidying it as Telegram does.

use std::{cmp::Reverse, ops::Range};

use serde_json::{Value, json};
use url::Url;

use super::{
    chat::{items, set_field},
    html,
    params::Params,
    refusal::Refusal,
    state::merged,
};

const MAX_RAW_BYTES: usize = 32_768;
const ENTITY_TYPES: &str = "mention hashtag cashtag bot_command url email phone_number bold italic \
    underline strikethrough spoiler blockquote expandable_blockquote code pre text_link \
    text_mention custom_emoji date_time";

pub(super) struct Entity {
    /// In UTF-16 units.
    pub(super) span: Range<usize>,
    /// The `type`, and whatever that type adds.
    pub(super) details: Value,
}

#[derive(Default)]
pub(super) struct Formatted {
    pub(super) text: String,
    pub(super) entities: Vec<Entity>,
}

impl Formatted {
    /// The text as it will be displayed. A parse mode overrides explicit entities.
    pub(super) fn read(
        params: &Params,
        text_key: &str,
        entities_key: &str,
    ) -> Result<Self, Refusal> {
        let raw = params.string(text_key);
        if raw.len() > MAX_RAW_BYTES {
            return Err(Refusal::bad_request("text is too long"));
        }
        let parsed = match params.string("parse_mode").to_lowercase().as_str() {
            "" => Self::with_entities(raw, items(&params.fields[entities_key])),
            "html" => html::parse(raw).map_err(|why| format!("can't parse entities: {why}")),
            _ => Err("unsupported parse_mode".to_owned()),
        };
        parsed.map(Self::tidied).map_err(Refusal::bad_request)
    }

    /// A person's text, with its commands marked.
    pub(super) fn typed(text: &str) -> Self {
        let mut entities = Vec::new();
        let mut offset = 0;
        for word in text.split_inclusive(char::is_whitespace) {
            if let Some(rest) = word.strip_prefix('/') {
                let after = rest
                    .trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_@".contains(c));
                let runs_on = after.starts_with(|c: char| c.is_alphanumeric() || c == '/');
                if after.len() < rest.len() && !runs_on {
                    let span = offset..offset + word.len() - after.len();
                    entities.push(Entity { span, details: json!({"type": "bot_command"}) });
                }
            }
            offset += word.encode_utf16().count();
        }
        Self { text: text.to_owned(), entities }
    }

    pub(super) fn write(self, message: &mut Value, text_key: &str, entities_key: &str) {
        let entities = self.entities.into_iter().map(|Entity { span, details }| {
            merged(details, json!({"offset": span.start, "length": span.len()}))
        });
        set_field(message, text_key, self.text.into());
        set_field(message, entities_key, entities.collect());
    }

    fn with_entities(text: &str, entities: &[Value]) -> Result<Self, String> {
        let units: Vec<u16> = text.encode_utf16().collect();
        let entities = entities.iter().map(|entity| Entity::checked(entity, &units));
        Ok(Self { text: text.to_owned(), entities: entities.collect::<Result<_, _>>()? })
    }

    /// Drops carriage returns and outer blanks, and turns other control characters into spaces.
    fn tidied(self) -> Self {
        let blank = |c: char| c <= ' ';
        let start = self.text.len() - self.text.trim_start_matches(blank).len();
        let end = self.text.trim_end_matches(blank).len();
        // Indentation survives inside an entity, as in a code block. Blanks are one unit each.
        let start = self.entities.iter().map(|entity| entity.span.start).fold(start, usize::min);

        let mut text = String::new();
        let mut new_offsets = Vec::new();
        let mut offset = 0;
        for (index, c) in self.text.char_indices() {
            new_offsets.extend(std::iter::repeat_n(offset, c.len_utf16()));
            if (start..end).contains(&index) && c != '\r' {
                text.push(if blank(c) && c != '\n' { ' ' } else { c });
                offset += c.len_utf16();
            }
        }
        new_offsets.push(offset);

        let mut entities = self.entities;
        entities.retain_mut(|Entity { span, .. }| {
            *span = new_offsets[span.start]..new_offsets[span.end];
            span.start < span.end
        });
        entities.sort_by_key(|entity| (entity.span.start, Reverse(entity.span.end)));
        Self { text, entities }
    }
}

impl Entity {
    fn checked(entity: &Value, units: &[u16]) -> Result<Self, String> {
        if !ENTITY_TYPES.split(' ').any(|known| entity["type"] == known) {
            return Err("can't parse MessageEntity: Unsupported type specified".to_owned());
        }
        let number = |key| {
            let number = entity[key].as_u64().and_then(|number| u32::try_from(number).ok());
            number
                .map(|n| n as usize)
                .ok_or_else(|| format!("receive an entity with incorrect {key}"))
        };
        let start = number("offset")?;
        let end = start + number("length")?;
        let low_surrogate = |at| units.get(at).is_some_and(|unit| (0xDC00..0xE000).contains(unit));
        let beginning = format!("entity beginning at UTF-16 offset {start}");
        if end > units.len() {
            return Err(format!(
                "{beginning} ends after the end of the text at UTF-16 offset {end}"
            ));
        }
        if low_surrogate(start) {
            return Err(format!("{beginning} begins in a middle of a UTF-16 symbol"));
        }
        if low_surrogate(end) {
            return Err(format!("{beginning} ends in a middle of a UTF-16 symbol"));
        }
        let mut details = entity.clone();
        if entity["type"] == "text_link" {
            let url = entity["url"].as_str().unwrap_or_default();
            let invalid = || format!("entity URL '{url}' is invalid: Wrong HTTP URL");
            details["url"] = link(url).ok_or_else(invalid)?.into();
        }
        Ok(Self { span: start..end, details })
    }
}

/// The address that a link leads to, if Telegram would accept it.
pub(super) fn link(address: &str) -> Option<String> {
    let url = Url::parse(address).or_else(|_| Url::parse(&format!("http://{address}"))).ok()?;
    let accepted = match url.scheme() {
        "http" | "https" => url.host_str().is_some_and(|host| host.contains('.')),
        scheme => scheme == "tg",
    };
    accepted.then(|| url.into())
}
