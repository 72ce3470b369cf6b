//! The ids by which a model names things: a letter for the kind, then a number.

use std::{fmt, str::FromStr};

use agenda::{errands::ErrandId, events::EventId, reminders::ReminderId};
use memory::facts::FactId;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Id {
    Event(EventId),
    Reminder(ReminderId),
    /// A reminder that was set for others.
    Errand(ErrandId),
    /// By the number that the person knows it by, which needs no letter.
    Item(i64),
    Fact(FactId),
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Event(id) => write!(f, "e{id}"),
            Self::Reminder(id) => write!(f, "r{id}"),
            Self::Errand(id) => write!(f, "o{id}"),
            Self::Item(number) => write!(f, "t{number}"),
            Self::Fact(id) => write!(f, "f{id}"),
        }
    }
}

impl FromStr for Id {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const MALFORMED: &str = "an id is as it was listed, such as e12, r3 or t4";
        let text = text.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
        let (letter, number) = text.split_at(text.find(char::is_numeric).ok_or(MALFORMED)?);
        let number: i64 = number.parse().or(Err(MALFORMED))?;
        Ok(match letter {
            "e" => Self::Event(EventId(number)),
            "r" => Self::Reminder(ReminderId(number)),
            "o" => Self::Errand(ErrandId(number)),
            "t" | "" => Self::Item(number),
            "f" => Self::Fact(FactId(number)),
            _ => return Err(MALFORMED),
        })
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        json.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        Value::deserialize(json)?.to_string().parse().map_err(D::Error::custom)
    }
}
