//! The types of a request's fields. Each states its rule once, to the parser and to the schema.

use std::{borrow::Cow, fmt};

use chrono::{DateTime, Datelike, NaiveDateTime, SecondsFormat, Utc};
use people::dialogs::OutsideId;
use sanitize::Clean;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, Error, Visitor},
};

macro_rules! schema {
    ($name:literal, $schema:tt) => {
        fn schema_name() -> Cow<'static, str> {
            $name.into()
        }

        fn json_schema(_: &mut SchemaGenerator) -> Schema {
            json_schema!($schema)
        }
    };
}

/// The caller's own name for a user, an assistant or a message. It is not sanitized, so it is never
/// stored as it is.
#[derive(PartialEq, Eq)]
pub(crate) struct Id(String);

impl Id {
    const MAX_CHARS: usize = 200;

    /// Whoever a person's token is bound to.
    pub(crate) fn me() -> Self {
        Self("me".to_owned())
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    pub(crate) fn stored(&self) -> OutsideId {
        OutsideId::new(&self.0)
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TextOrNumber;

        impl Visitor<'_> for TextOrNumber {
            type Value = Id;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "a string of 1 to {} characters", Id::MAX_CHARS)
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<Id, E> {
                match text.chars().count() {
                    1..=Id::MAX_CHARS => Ok(Id(text.to_owned())),
                    length => Err(E::invalid_length(length, &self)),
                }
            }

            fn visit_i64<E: Error>(self, number: i64) -> Result<Id, E> {
                Ok(Id(number.to_string()))
            }

            fn visit_u64<E: Error>(self, number: u64) -> Result<Id, E> {
                Ok(Id(number.to_string()))
            }

            /// Some programs write 7 as 7.0. Beyond 2^53, two ids could read as one.
            fn visit_f64<E: Error>(self, number: f64) -> Result<Id, E> {
                match number.fract() == 0.0 && number.abs() < 2_f64.powi(53) {
                    true => self.visit_i64(number as i64),
                    false => Err(E::invalid_type(de::Unexpected::Float(number), &self)),
                }
            }
        }
        deserializer.deserialize_any(TextOrNumber)
    }
}

impl JsonSchema for Id {
    schema!("Id", {
        "type": ["string", "integer"], "minLength": 1, "maxLength": Self::MAX_CHARS,
        "minimum": i64::MIN, "maximum": u64::MAX,
    });
}

/// Sanitized text of at most `MAX` characters.
#[derive(Default)]
pub(crate) struct Text<const MAX: usize>(pub(crate) Clean);

impl<'de, const MAX: usize> Deserialize<'de> for Text<MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        if text.chars().count() > MAX {
            return Err(D::Error::custom(format!("longer than {MAX} characters")));
        }
        // A mask may be longer than what it hides.
        Ok(Self(Clean::new(text).truncated(MAX)))
    }
}

impl<const MAX: usize> JsonSchema for Text<MAX> {
    schema!("Text", {"type": "string", "maxLength": MAX});
}

/// The same, and not blank.
pub(crate) struct Phrase<const MAX: usize>(pub(crate) Clean);

impl<'de, const MAX: usize> Deserialize<'de> for Phrase<MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Text::<MAX>::deserialize(deserializer)?.0.trim() {
            "" => Err(D::Error::custom("must not be blank")),
            text => Ok(Self(Clean::new(text).truncated(MAX))),
        }
    }
}

impl<const MAX: usize> JsonSchema for Phrase<MAX> {
    schema!("Phrase", {"type": "string", "minLength": 1, "maxLength": MAX, "pattern": r"[^\s\x00]"});
}

#[derive(Clone, Copy)]
pub(crate) struct Count<const MIN: u32, const MAX: u32>(pub(crate) u32);

impl<'de, const MIN: u32, const MAX: u32> Deserialize<'de> for Count<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number =
            u32::deserialize(deserializer).ok().filter(|number| (MIN..=MAX).contains(number));
        let problem = || de::Error::custom(format!("must be a whole number from {MIN} to {MAX}"));
        number.map(Self).ok_or_else(problem)
    }
}

impl<const MIN: u32, const MAX: u32> JsonSchema for Count<MIN, MAX> {
    schema!("Count", {"type": "integer", "minimum": MIN, "maximum": MAX});
}

/// In a query string, where Python writes `True`.
#[derive(Clone, Copy)]
pub(crate) struct Flag(pub(crate) bool);

impl<'de> Deserialize<'de> for Flag {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match String::deserialize(deserializer)?.to_lowercase().as_str() {
            "true" | "1" => Ok(Self(true)),
            "false" | "0" => Ok(Self(false)),
            _ => Err(D::Error::custom("must be true or false")),
        }
    }
}

impl JsonSchema for Flag {
    schema!("Flag", {"type": "boolean"});
}

/// RFC 3339. A time with no offset is in UTC.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Time(pub(crate) DateTime<Utc>);

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let bare = || Some(text.replacen(' ', "T", 1).parse::<NaiveDateTime>().ok()?.and_utc());
        let time = text.parse().ok().or_else(bare).filter(|time| (1..=9999).contains(&time.year()));
        time.map(Self)
            .ok_or_else(|| D::Error::custom("must be a time such as 2027-01-13T10:00:00Z"))
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.to_rfc3339_opts(SecondsFormat::AutoSi, true))
    }
}

impl JsonSchema for Time {
    schema!("Time", {"type": "string", "format": "date-time", "minLength": 19});
}
