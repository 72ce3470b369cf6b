//! What a person can do to a database.

use serde_json::Value;

use super::{
    Handle, Row,
    model::{self, Author, Block, Cell, Column, Kind, Node, Parent, Run, Workspace},
    row::{plain_cells, slot},
};

/// A database, by way of one of its data sources. Column types go by the API's names.
#[derive(Clone)]
pub struct Database {
    handle: Handle,
    source: usize,
}

impl Database {
    pub(super) fn new(handle: Handle, source: usize) -> Self {
        Self { handle, source }
    }

    /// The id that links carry.
    pub fn id(&self) -> String {
        self.with_database(|database| database.id.clone())
    }

    pub fn data_source_id(&self) -> String {
        self.handle.with(|workspace| workspace.sources[self.source].id.clone())
    }

    pub fn title(&self) -> String {
        self.with_database(|database| Run::join(&database.title))
    }

    /// The rows that a person sees, oldest first: none that is trashed, archived or purged.
    pub fn rows(&self) -> Vec<Row> {
        self.rows_where(|_, version| is_shown(version))
    }

    /// Trashed and archived rows too.
    pub fn all_rows(&self) -> Vec<Row> {
        self.rows_where(|_, version| !version.purged)
    }

    /// The oldest of [`Self::rows`] that shows exactly this text in the column.
    pub fn find(&self, column: &str, text: &str) -> Option<Row> {
        let matches = self.rows_where(|columns, version| {
            let slot = slot(columns, column);
            is_shown(version) && version.cell(slot).as_text(&columns[slot]) == text
        });
        matches.into_iter().next()
    }

    /// Adds a row with values as for [`Row::set`]; `[]` makes a blank one.
    pub fn add_row<'a>(&self, values: impl IntoIterator<Item = (&'a str, Value)>) -> Row {
        let values: Vec<_> = values.into_iter().collect();
        let page = self.handle.with(|workspace| {
            let cells = plain_cells(&workspace.sources[self.source].columns, &values);
            workspace.add_row(self.source, cells, Author::Person)
        });
        Row::new(self.handle.clone(), page)
    }

    /// The name and the type of each column.
    pub fn columns(&self) -> Vec<(String, String)> {
        self.with_columns(|columns| {
            Column::live(columns).map(|(_, it)| (it.name.clone(), it.kind.name().into())).collect()
        })
    }

    pub fn options(&self, column: &str) -> Vec<String> {
        self.with_columns(|columns| columns[slot(columns, column)].options.clone())
    }

    /// The type may be one that no client knows.
    pub fn add_column(&self, name: &str, kind: &str) {
        self.with_columns(|columns| {
            assert!(Column::slot(columns, name).is_none(), "there is a column {name} already");
            assert!(kind != "title", "there is exactly one title column");
            columns.push(Column::new(columns.len(), name, Kind::named(kind), Vec::new()));
        });
    }

    /// Adds a relation that pages show and the schema doesn't.
    pub fn add_unlisted_relation(&self, name: &str) {
        self.with_columns(|columns| {
            let column = Column::new(columns.len(), name, Kind::named("relation"), Vec::new());
            columns.push(Column { unlisted: true, ..column });
        });
    }

    /// Gives a status column these options, under To-do, In progress and Complete.
    pub fn set_status_groups(&self, column: &str, groups: [&[&str]; 3]) {
        let [to_do, started, complete] =
            groups.map(|names| names.iter().map(ToString::to_string).collect::<Vec<_>>());
        self.with_columns(|columns| {
            let slot = slot(columns, column);
            columns[slot].options = [to_do, started.clone(), complete.clone()].concat();
            columns[slot].groups = [started, complete];
        });
    }

    pub fn rename_column(&self, name: &str, new_name: &str) {
        self.with_columns(|columns| {
            assert!(
                Column::slot(columns, new_name).is_none(),
                "there is a column {new_name} already"
            );
            let slot = slot(columns, name);
            columns[slot].name = new_name.into();
        });
    }

    /// Cells keep their text where the new type can hold it, and are emptied where it can't.
    pub fn retype_column(&self, name: &str, kind: &str) {
        self.handle.with(|workspace| {
            let slot = slot(&workspace.sources[self.source].columns, name);
            assert!(slot != 0 && kind != "title", "there is exactly one title column");
            workspace.retype(self.source, slot, Kind::named(kind));
        });
    }

    pub fn delete_column(&self, name: &str) {
        self.with_columns(|columns| {
            let slot = slot(columns, name);
            assert!(slot != 0, "the title column can't be deleted");
            columns[slot].deleted = true;
        });
    }

    /// Adds a second data source, with the same columns and no rows.
    pub fn add_data_source(&self, name: &str) -> Self {
        let source = self.handle.with(|workspace| {
            let first = &workspace.sources[self.source];
            let (database, columns) = (first.database, first.columns.clone());
            workspace.add_source(database, Cell::text(name).runs().into(), columns, Author::Person)
        });
        Self::new(self.handle.clone(), source)
    }

    /// Makes this an inline database at the end of the page.
    pub fn move_to(&self, page_id: &str) {
        self.handle.with(|workspace| {
            let (page, block) = self.detach(workspace, page_id);
            workspace.blocks.entry(workspace.pages[page].id.clone()).or_default().push(block);
        });
    }

    /// The same, but inside new blocks of these kinds, the outermost first.
    pub fn move_into(&self, page_id: &str, kinds: &[&str]) {
        self.handle.with(|workspace| {
            let (page, mut block) = self.detach(workspace, page_id);
            for kind in kinds.iter().rev() {
                let id = workspace.register(Node::Block(page));
                workspace.blocks.insert(id.clone(), vec![block]);
                let created = workspace.stamp(Author::Person);
                block = Block { id, created, kind: kind.to_string(), content: Value::Null };
            }
            workspace.blocks.entry(workspace.pages[page].id.clone()).or_default().push(block);
        });
    }

    /// The connection gets 404 for the database and its rows; a person still sees them.
    pub fn unshare(&self) {
        self.with_database(|database| database.shared = false);
    }

    pub fn share(&self) {
        self.with_database(|database| database.shared = true);
    }

    /// Takes the database's block off its page, and makes `page_id` its parent.
    fn detach(&self, workspace: &mut Workspace, page_id: &str) -> (usize, Block) {
        let Some(Node::Page(page)) = workspace.node(page_id) else { panic!("no page {page_id}") };
        let database = &mut workspace.databases[workspace.sources[self.source].database];
        (database.page, database.is_inline) = (page, true);
        let block = workspace.blocks.values_mut().find_map(|blocks| {
            let index = blocks.iter().position(|block| block.id == database.id)?;
            Some(blocks.remove(index))
        });
        (page, block.expect("every database is on a page"))
    }

    fn rows_where(&self, keep: impl Fn(&[Column], &model::Version) -> bool) -> Vec<Row> {
        self.handle.with(|workspace| {
            let source = &workspace.sources[self.source];
            let kept = source.rows.iter().filter(|&&row| {
                let version = workspace.pages[row].current();
                version.parent == Parent::Source(self.source) && keep(&source.columns, version)
            });
            kept.map(|&row| Row::new(self.handle.clone(), row)).collect()
        })
    }

    fn with_database<T>(&self, act: impl FnOnce(&mut model::Database) -> T) -> T {
        self.handle.with(|workspace| {
            act(&mut workspace.databases[workspace.sources[self.source].database])
        })
    }

    fn with_columns<T>(&self, act: impl FnOnce(&mut Vec<Column>) -> T) -> T {
        self.handle.with(|workspace| act(&mut workspace.sources[self.source].columns))
    }
}

fn is_shown(version: &model::Version) -> bool {
    !(version.in_trash || version.is_archived || version.purged)
}
