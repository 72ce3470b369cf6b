//! The Notion databases, and ids as people paste them.

use std::fmt;
use std::str::FromStr;

use crate::table::{self, Setting};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum NotionDatabase {
    Preferences,
    Profiles,
    Tasks,
    Ideas,
    Social,
    Journal,
}

impl NotionDatabase {
    pub const ALL: [Self; 6] =
        [Self::Preferences, Self::Profiles, Self::Tasks, Self::Ideas, Self::Social, Self::Journal];

    /// The name of the setting that holds this database's id.
    pub fn setting(self) -> &'static str {
        self.entry().name
    }

    pub(crate) fn entry(self) -> Setting {
        match self {
            Self::Preferences => table::NOTION_PREFERENCES_DB_ID,
            Self::Profiles => table::NOTION_PREFERENCE_PROFILES_DB_ID,
            Self::Tasks => table::NOTION_TASKS_DB_ID,
            Self::Ideas => table::NOTION_IDEAS_DB_ID,
            Self::Social => table::NOTION_SOCIAL_DB_ID,
            Self::Journal => table::NOTION_JOURNAL_DB_ID,
        }
    }
}

/// The id of a page, a database or a data source. Displays dashed, in lower case.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NotionId(u128);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "no Notion id in it: open the page in Notion, choose Share, then Copy link, and paste that"
)]
pub struct NoNotionId;

/// Hex digits in each group of a dashed id.
const GROUPS: [usize; 5] = [8, 4, 4, 4, 12];
const DIGITS: usize = 32;

/// Takes an id, dashed or not, or a link on any host.
impl FromStr for NotionId {
    type Err = NoNotionId;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // The query and the fragment hold other things' ids: a view, an opened row, a block.
        let path = text.split(['?', '#', '&']).next().unwrap_or_default();
        let words: Vec<_> = path.split(|c: char| !c.is_ascii_alphanumeric()).collect();
        (1..=words.len()).rev().find_map(|end| Self::ending(&words[..end])).ok_or(NoNotionId)
    }
}

impl NotionId {
    /// The id that `words` end with, as one word or as five groups.
    fn ending(words: &[&str]) -> Option<Self> {
        let digits = match words.last_chunk::<5>() {
            Some(groups) if groups.map(str::len) == GROUPS => groups.concat(),
            _ => words.last().filter(|word| word.len() == DIGITS)?.to_string(),
        };
        u128::from_str_radix(&digits, 16).ok().map(Self)
    }
}

impl fmt::Display for NotionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hex = format!("{:032x}", self.0);
        write!(f, "{}-{}-{}-{}-{}", &hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..])
    }
}

impl fmt::Debug for NotionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "NotionId({self})")
    }
}
