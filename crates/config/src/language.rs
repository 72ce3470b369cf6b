//! The languages that the bot speaks.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Language {
    #[default]
    #[serde(rename = "en")]
    English,
    #[serde(rename = "ru")]
    Russian,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the language must be en (English) or ru (Russian)")]
pub struct UnknownLanguage;

impl Language {
    /// The ISO 639-1 code.
    pub fn code(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Russian => "ru",
        }
    }
}

/// Takes a code, a locale (`en-US`, `ru_RU.UTF-8`) or a name in either language, in any case.
impl FromStr for Language {
    type Err = UnknownLanguage;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.to_lowercase();
        let mut words = text
            .split(|c: char| !c.is_alphabetic())
            .filter(|word| !matches!(*word, "" | "по" | "на" | "in"));
        match words.next().ok_or(UnknownLanguage)? {
            "en" | "eng" | "english" | "анг" | "англ" => Ok(Self::English),
            "ru" | "rus" | "russian" | "ру" | "рус" => Ok(Self::Russian),
            word if word.starts_with("английск") => Ok(Self::English),
            word if word.starts_with("русск") => Ok(Self::Russian),
            _ => Err(UnknownLanguage),
        }
    }
}
