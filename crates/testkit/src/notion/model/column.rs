//! Columns and their options.

use std::sync::LazyLock;

use super::Cell;

#[derive(Clone)]
pub(crate) struct Column {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) kind: Kind,
    /// A status starts as the first of them.
    pub(crate) options: Vec<String>,
    /// The options of a status under "In progress" and under "Complete"; the rest are "To-do".
    pub(crate) groups: [Vec<String>; 2],
    pub(crate) deleted: bool,
    /// Pages have it and the schema doesn't, like a relation to a database that is not shared.
    pub(crate) unlisted: bool,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Kind {
    Title,
    Text,
    Number,
    Checkbox,
    Select,
    Status,
    MultiSelect,
    Date,
    Url,
    People,
    /// Shown in answers, but not to be written or filtered by.
    Other(String),
}

impl Column {
    /// Ids are percent-encoded, as Notion's are, and follow from the slot.
    pub(crate) fn new(slot: usize, name: &str, kind: Kind, mut options: Vec<String>) -> Self {
        let id = if kind == Kind::Title { "title".into() } else { format!("c%3B{slot}") };
        if kind == Kind::Status && options.is_empty() {
            options = ["Not started", "In progress", "Done"].map(String::from).into();
        }
        let groups = Default::default();
        Self { id, name: name.into(), kind, options, groups, deleted: false, unlisted: false }
    }

    pub(super) fn title_only() -> &'static [Self] {
        static COLUMNS: LazyLock<[Column; 1]> =
            LazyLock::new(|| [Column::new(0, "title", Kind::Title, Vec::new())]);
        &*COLUMNS
    }

    /// The columns that aren't deleted, with their slots.
    pub(crate) fn live(columns: &[Self]) -> impl Iterator<Item = (usize, &Self)> {
        columns.iter().enumerate().filter(|(_, column)| !column.deleted)
    }

    /// The slot of the column with this name or id.
    pub(crate) fn slot(columns: &[Self], key: &str) -> Option<usize> {
        let named = Self::live(columns).find(|(_, column)| column.name == key);
        named
            .or_else(|| Self::live(columns).find(|(_, column)| column.id == key))
            .map(|(slot, _)| slot)
    }

    /// Makes options of the names in `cell` that aren't yet.
    pub(super) fn learn(&mut self, cell: &Cell) {
        let Cell::Options(names) = cell else { return };
        for name in names {
            if !self.options.contains(name) {
                self.options.push(name.clone());
            }
        }
    }

    /// The options that `cell` shows.
    pub(crate) fn chosen<'a>(&'a self, cell: &'a Cell) -> Vec<&'a str> {
        let names = if let Cell::Options(names) = cell { &names[..] } else { &[] };
        let mut chosen: Vec<_> = names.iter().filter(|name| self.options.contains(name)).collect();
        if chosen.is_empty() && self.kind == Kind::Status {
            chosen.extend(self.options.first());
        }
        chosen.into_iter().map(String::as_str).collect()
    }

    pub(crate) fn option_id(name: &str) -> String {
        let hash =
            name.bytes().fold(7_u64, |hash, byte| hash.wrapping_mul(257).wrapping_add(byte.into()));
        format!("{:08x}-0000-8000-8000-0000{:08x}", hash >> 32, hash as u32)
    }
}

impl Kind {
    pub(crate) fn named(name: &str) -> Self {
        use Kind::*;
        let known = [Title, Text, Number, Checkbox, Select, Status, MultiSelect, Date, Url, People];
        known.into_iter().find(|kind| kind.name() == name).unwrap_or_else(|| Other(name.into()))
    }

    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Title => "title",
            Self::Text => "rich_text",
            Self::Number => "number",
            Self::Checkbox => "checkbox",
            Self::Select => "select",
            Self::Status => "status",
            Self::MultiSelect => "multi_select",
            Self::Date => "date",
            Self::Url => "url",
            Self::People => "people",
            Self::Other(name) => name,
        }
    }

    pub(crate) fn has_options(&self) -> bool {
        matches!(self, Self::Select | Self::Status | Self::MultiSelect)
    }
}
