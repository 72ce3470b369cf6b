//! What a preference consists of, and the checks that it must pass.

use std::{fmt, str::FromStr};

use sanitize::{Clean, MASK, sanitize};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::Known;

const QUOTES: [char; 9] = ['"', '\'', '«', '»', '“', '”', '‘', '’', '`'];

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, sqlx::Type,
)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum Scope {
    #[default]
    Global,
    Project,
}

impl Scope {
    pub const ALL: [Self; 2] = [Self::Global, Self::Project];

    pub fn name(self) -> &'static str {
        match self {
            Self::Global => "global",
            Self::Project => "project",
        }
    }
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, sqlx::Type,
)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum Category {
    Lifestyle,
    Work,
    Dev,
    Content,
    #[default]
    #[serde(other)]
    Other,
}

impl Category {
    pub const ALL: [Self; 5] = [Self::Lifestyle, Self::Work, Self::Dev, Self::Content, Self::Other];

    pub fn name(self) -> &'static str {
        match self {
            Self::Lifestyle => "lifestyle",
            Self::Work => "work",
            Self::Dev => "dev",
            Self::Content => "content",
            Self::Other => "other",
        }
    }
}

/// A preference's name: lower case, with `_` between words, however it was typed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, sqlx::Type)]
#[sqlx(transparent)]
pub struct Key(String);

impl Key {
    pub const MAX_CHARS: usize = 100;

    pub fn as_str(&self) -> &str {
        &self.0
    }

    fn names_a_secret(&self) -> bool {
        // A house key or a project key is no secret, and an API key is caught by its shape.
        !self.0.ends_with("key") && sanitize(&format!("{}=s3cr3t-value", self.0)).masked > 0
    }

    /// `wifi` may hold a network's name or its password, so the value decides.
    fn makes_a_secret_of(&self, value: &str) -> bool {
        Clean::new(format!("{} {value}", self.0)) == format!("{} {MASK}", self.0).as_str()
    }
}

impl From<Known> for Key {
    fn from(known: Known) -> Self {
        Self(known.key().to_owned())
    }
}

impl FromStr for Key {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let text = Clean::new(text);
        let lower = text.to_lowercase();
        let words = lower
            .split(|c: char| !c.is_alphanumeric() && c != '.')
            .map(|word| word.trim_matches('.'));
        let key = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
        if key.is_empty() || key.chars().count() > Self::MAX_CHARS || text.has_mask() {
            return Err(Invalid::Key);
        }
        Ok(Known::from_alias(&key).map_or(Self(key), Self::from))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Invalid {
    #[error("a key is 1 to {} letters, digits or underscores", Key::MAX_CHARS)]
    Key,
    #[error("the value is empty")]
    Empty,
    #[error("the value is longer than {} characters", Entry::MAX_VALUE_CHARS)]
    TooLong,
    #[error("{} takes a value such as {}", .0.key(), .0.examples())]
    Value(Known),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, sqlx::FromRow)]
#[non_exhaustive]
pub struct Entry {
    pub scope: Scope,
    #[sqlx(rename = "pref_key")]
    pub key: Key,
    pub category: Category,
    pub value_human: Clean,
    pub value_json: Value,
    pub active: bool,
}

impl Entry {
    pub const MAX_VALUE_CHARS: usize = 20_000;

    /// An active preference. The value of a key that code obeys is checked and given its usual spelling.
    pub fn new(scope: Scope, key: Key, category: Category, value: &Clean) -> Result<Self, Invalid> {
        let value = unquoted(value);
        if value.is_empty() {
            return Err(Invalid::Empty);
        }
        if value.chars().count() > Self::MAX_VALUE_CHARS {
            return Err(Invalid::TooLong);
        }
        let key = Known::described_by(&key, value).map_or(key, Key::from);
        let (value_human, value_json) = match Known::of(&key) {
            Some(known) => known.read(value).ok_or(Invalid::Value(known))?,
            None if key.names_a_secret() || key.makes_a_secret_of(value) => {
                (Clean::new(MASK), MASK.into())
            }
            None => (
                Clean::new(value),
                serde_json::from_str(value).ok().filter(is_storable).unwrap_or(value.into()),
            ),
        };
        Ok(Self { scope, key, category, value_human, value_json, active: true })
    }

    /// SHA-256 of the key and the value, the same whatever their letter case and spacing.
    pub fn value_hash(&self) -> String {
        let value = self.value_human.to_lowercase().replace('ё', "е");
        let words: Vec<_> = value.trim_end_matches(['.', '!']).split_whitespace().collect();
        hex::encode(Sha256::digest(format!("{}\n{}", self.key, words.join(" "))))
    }
}

fn unquoted(text: &str) -> &str {
    let text = text.trim();
    let inside = text.strip_prefix(QUOTES).and_then(|rest| rest.strip_suffix(QUOTES));
    inside.filter(|inside| !inside.contains(QUOTES)).map_or(text, str::trim)
}

/// Escapes can hide a secret from the sanitizer, or a NUL, which `jsonb` refuses.
fn is_storable(value: &Value) -> bool {
    let text = value.to_string();
    !text.contains("\\u0000") && sanitize(&text).masked == 0
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn entry(key: &str, value: &str) -> Result<Entry, Invalid> {
        Entry::new(Scope::Global, key.parse()?, Category::Other, &Clean::new(value))
    }

    #[test]
    fn keys_and_values_are_read_as_people_type_them() {
        let cases = [
            ("Reply Style", "«short»", "reply_style", "short", json!("short")),
            ("Time-Zone:", " москва ", "timezone", "Europe/Moscow", json!("Europe/Moscow")),
            ("язык", "Русский", "language", "ru", json!("ru")),
            ("chat_memory_enabled", "НЕТ", "chat_memory_enabled", "off", json!(false)),
            ("quiet\u{a0}hours", "23-7", "quiet_hours", "23:00-07:00", json!("23:00-07:00")),
            ("reminder_lead_time", "15 minutes before", "notice_before", "15 min", json!("15 min")),
            ("notice_before", "за полчаса", "notice_before", "30 min", json!("30 min")),
            ("notice_before", "2 h", "notice_before", "120 min", json!("120 min")),
            ("sizes", r#"{"shoe": 42}"#, "sizes", r#"{"shoe": 42}"#, json!({"shoe": 42})),
            ("nul", r#"["\u0000"]"#, "nul", r#"["\u0000"]"#, json!(r#"["\u0000"]"#)),
            ("wifi password", "hunter2", "wifi_password", MASK, json!(MASK)),
            ("home wifi", "Sunflower2024", "home_wifi", MASK, json!(MASK)),
            ("spare key", "under the mat", "spare_key", "under the mat", json!("under the mat")),
        ];
        for (key, value, stored_key, human, json) in cases {
            let entry = entry(key, value).unwrap();
            assert_eq!(
                (entry.key.as_str(), entry.value_human.as_str(), entry.value_json),
                (stored_key, human, json)
            );
        }
    }

    #[test]
    fn what_cannot_be_used_is_refused() {
        assert_eq!(entry("?!", "x"), Err(Invalid::Key));
        assert_eq!(entry("tone", " \"\" "), Err(Invalid::Empty));
        assert_eq!(entry("tone", &"я ".repeat(10_001)), Err(Invalid::TooLong));
        assert_eq!(entry("timezone", "Mosow"), Err(Invalid::Value(Known::Timezone)));
    }
}
