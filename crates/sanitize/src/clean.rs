//! The type that proves a text has been through the sanitizer.

use std::fmt;
use std::ops::Deref;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::{MASK, rules, sanitize};

/// Text with its secrets masked. Storage, the model, Notion and logs ask for this type.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(transparent)]
#[schemars(description = "")]
pub struct Clean(pub(crate) String);

impl Clean {
    /// Sanitizes `text`. Use [`sanitize`] to learn whether anything was masked just now.
    pub fn new(text: impl AsRef<str>) -> Self {
        sanitize(text.as_ref()).text
    }

    /// `other` on a line below. Each was masked as a text of its own, and is not read again.
    #[must_use]
    pub fn above(&self, other: &Self) -> Self {
        Self(format!("{}\n{}", self.0, other.0))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn into_string(self) -> String {
        self.0
    }

    /// Whether a mask stands somewhere in the text.
    pub fn has_mask(&self) -> bool {
        self.0.contains(MASK)
    }

    /// Whether nothing but a mask and the secret's name is left, which makes no title or value.
    pub fn is_bare_secret(&self) -> bool {
        rules::is_bare_secret(&self.0)
    }

    /// Whether each of its clauses has lost its value to a mask, which leaves no fact.
    pub fn states_only_secrets(&self) -> bool {
        rules::states_only_secrets(&self.0)
    }

    /// At most `max_chars` characters, the last being an ellipsis if something was cut.
    /// A mask is kept whole or dropped whole.
    #[must_use]
    pub fn truncated(&self, max_chars: usize) -> Self {
        let Some(kept_chars) = max_chars.checked_sub(1) else { return Self::default() };
        let mut rest = self.0.char_indices().skip(kept_chars);
        let (Some((cut, _)), Some(_)) = (rest.next(), rest.next()) else { return self.clone() };
        let split_mask = (cut.saturating_sub(MASK.len() - 1)..cut)
            .find(|&start| self.0.as_bytes()[start..].starts_with(MASK.as_bytes()));
        Self(format!("{}…", self.0[..split_mask.unwrap_or(cut)].trim_end()))
    }
}

impl Deref for Clean {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Clean {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl PartialEq<str> for Clean {
    fn eq(&self, other: &str) -> bool {
        self.0 == other
    }
}

impl PartialEq<&str> for Clean {
    fn eq(&self, other: &&str) -> bool {
        self.0 == *other
    }
}

impl fmt::Display for Clean {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// JSON may come from anywhere, so it is sanitized again.
impl<'de> Deserialize<'de> for Clean {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::new)
    }
}
