//! What a person can do to a row.

use std::fmt;

use serde_json::Value;

use super::{
    Handle,
    model::{Author, Cell, Column, Kind, Parent, Run, Version},
};

/// A live handle on a page: it always reads what the page holds now.
#[derive(Clone)]
pub struct Row {
    handle: Handle,
    page: usize,
}

impl Row {
    pub(super) fn new(handle: Handle, page: usize) -> Self {
        Self { handle, page }
    }

    pub fn id(&self) -> String {
        self.handle.with(|workspace| workspace.pages[self.page].id.clone())
    }

    /// A string (text, an option, a url, a date's start), a number, a bool or an array of names.
    /// Empty text is `""`, an empty multi-select `[]`, and any other empty cell null.
    pub fn get(&self, column: &str) -> Value {
        self.read(|columns, version| {
            let slot = slot(columns, column);
            version.cell(slot).plain(&columns[slot])
        })
    }

    /// An object with what [`Self::get`] gives for each column.
    pub fn values(&self) -> Value {
        self.read(|columns, version| {
            Column::live(columns)
                .map(|(slot, it)| (&it.name, version.cell(slot).plain(it)))
                .collect()
        })
    }

    /// Takes what [`Self::get`] gives, null to clear, or `{"start", "end"}` for a range of dates.
    /// As in the app, text may be of any length, and any option is created by naming it.
    pub fn set(&self, column: &str, value: impl Into<Value>) {
        let values = [(column, value.into())];
        self.write(|columns| plain_cells(columns, &values));
    }

    /// Sets text that formatting, links or mentions cut into runs.
    pub fn set_runs(&self, column: &str, runs: impl Into<Vec<Run>>) {
        let cell = Cell::Text(runs.into());
        self.write(|columns| {
            let slot = slot(columns, column);
            assert!(matches!(columns[slot].kind, Kind::Title | Kind::Text), "{column} isn't text");
            vec![(slot, cell)]
        });
    }

    pub fn in_trash(&self) -> bool {
        self.read(|_, version| version.in_trash)
    }

    pub fn is_archived(&self) -> bool {
        self.read(|_, version| version.is_archived)
    }

    pub fn last_edited_by_bot(&self) -> bool {
        self.read(|_, version| version.edited.by == Author::Bot)
    }

    pub fn trash(&self) {
        self.edit(|version| version.in_trash = true);
    }

    pub fn archive(&self) {
        self.edit(|version| version.is_archived = true);
    }

    /// Brings the row back from the trash or the archive.
    pub fn restore(&self) {
        self.edit(|version| (version.in_trash, version.is_archived) = (false, false));
    }

    /// Deletes the row for good.
    pub fn purge(&self) {
        self.edit(|version| (version.in_trash, version.purged) = (true, true));
    }

    /// Drags the row out of its database, which leaves it only its title.
    pub fn move_out(&self) {
        self.edit(|version| version.parent = Parent::Workspace);
    }

    /// A new row with the same cells.
    pub fn duplicate(&self) -> Self {
        let page = self.handle.with(|workspace| {
            let original = workspace.pages[self.page].current();
            workspace.add_page(original.parent, original.cells().into(), Author::Person)
        });
        Self::new(self.handle.clone(), page)
    }

    /// The connection gets 404 for this page and all that is in it; a person still sees it.
    pub fn unshare(&self) {
        self.handle.with(|workspace| workspace.pages[self.page].shared = false);
    }

    pub fn share(&self) {
        self.handle.with(|workspace| workspace.pages[self.page].shared = true);
    }

    fn read<T>(&self, look: impl FnOnce(&[Column], &Version) -> T) -> T {
        self.handle.with(|workspace| {
            let version = workspace.pages[self.page].current();
            look(workspace.columns(version.parent), version)
        })
    }

    fn write(&self, cells: impl FnOnce(&[Column]) -> Vec<(usize, Cell)>) {
        self.handle.with(|workspace| {
            let cells = cells(workspace.columns(workspace.pages[self.page].current().parent));
            workspace.set_cells(self.page, cells, Author::Person);
        });
    }

    fn edit(&self, change: impl FnOnce(&mut Version)) {
        self.handle.with(|workspace| workspace.edit(self.page, Author::Person, change));
    }
}

impl PartialEq for Row {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl fmt::Debug for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.id(), self.values())
    }
}

pub(super) fn slot(columns: &[Column], name: &str) -> usize {
    Column::slot(columns, name).unwrap_or_else(|| panic!("there is no column {name}"))
}

pub(super) fn plain_cells(columns: &[Column], values: &[(&str, Value)]) -> Vec<(usize, Cell)> {
    let cell = |(name, value): &(&str, Value)| {
        let slot = slot(columns, name);
        let kind = &columns[slot].kind;
        let cell = Cell::from_plain(kind, value);
        (slot, cell.unwrap_or_else(|| panic!("{name} is a {} and can't hold {value}", kind.name())))
    };
    values.iter().map(cell).collect()
}
