//! Ids, typed so that a database can't be mistaken for its data source.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

const DIGITS: usize = 32;

/// The text holds no id. It isn't quoted, since a token may have been pasted in its place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("this is not a Notion id, which has 32 hex digits")]
pub struct NotAnId;

/// The id of an object of unknown kind. Any 32 hex digits will do, with or without dashes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Id(u128);

impl FromStr for Id {
    type Err = NotAnId;

    fn from_str(text: &str) -> Result<Self, NotAnId> {
        let digits = text.trim().replace('-', "");
        if digits.len() != DIGITS || !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(NotAnId);
        }
        u128::from_str_radix(&digits, 16).map(Self).map_err(|_| NotAnId)
    }
}

impl TryFrom<String> for Id {
    type Error = NotAnId;

    fn try_from(text: String) -> Result<Self, NotAnId> {
        text.parse()
    }
}

impl From<Id> for String {
    fn from(id: Id) -> Self {
        id.to_string()
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hex = format!("{:032x}", self.0);
        write!(f, "{}-{}-{}-{}-{}", &hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..])
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

macro_rules! typed_id {
    ($name:ident, $doc:literal) => {
        #[doc = $doc]
        #[derive(
            Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
        )]
        #[serde(transparent)]
        pub struct $name(Id);

        impl From<Id> for $name {
            fn from(id: Id) -> Self {
                Self(id)
            }
        }

        impl FromStr for $name {
            type Err = NotAnId;

            fn from_str(text: &str) -> Result<Self, NotAnId> {
                text.parse().map(Self)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&self.0, f)
            }
        }
    };
}

typed_id!(PageId, "A page; a row is one.");
typed_id!(DatabaseId, "A database, which only contains data sources. Links carry this id.");
typed_id!(DataSourceId, "A data source, which has the columns and the rows.");
typed_id!(UserId, "A person or a bot.");

/// A column's id, which survives a rename.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ColumnId(String);

impl ColumnId {
    /// The id of every data source's title column.
    pub fn title() -> Self {
        Self("title".into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<String> for ColumnId {
    fn from(id: String) -> Self {
        Self(id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DASHED: &str = "093abc1e-edcd-80f3-813b-e205934558c6";
    const PLAIN: &str = "093abc1eedcd80f3813be205934558c6";

    #[test]
    fn an_id_is_read_with_or_without_dashes() {
        for text in [DASHED, PLAIN] {
            assert_eq!(text.parse::<Id>().map(String::from).as_deref(), Ok(DASHED));
        }
        for text in ["", &PLAIN[1..], &format!("+{}", &PLAIN[1..])] {
            assert_eq!(text.parse::<Id>(), Err(NotAnId), "{text}");
        }
    }
}
