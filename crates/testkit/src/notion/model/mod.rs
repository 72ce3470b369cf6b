//! What the workspace holds. Nothing is ever removed, so objects refer to each other by index.

mod cell;
mod column;

use std::collections::HashMap;

use chrono::{DateTime, DurationRound, TimeDelta, Utc};
use serde_json::Value;

pub use self::cell::Run;
pub(super) use self::{
    cell::{Cell, instant, normalize_date},
    column::{Column, Kind},
};

pub(super) struct Workspace {
    pub(super) now: DateTime<Utc>,
    pub(super) pages: Vec<Page>,
    pub(super) databases: Vec<Database>,
    pub(super) sources: Vec<Source>,
    /// By the id of the page or block that they are in.
    pub(super) blocks: HashMap<String, Vec<Block>>,
    /// The results of queries and searches that didn't fit into one page.
    pub(super) snapshots: HashMap<String, Snapshot>,
    pub(super) lag: TimeDelta,
    pub(super) result_cap: usize,
    pub(super) max_page_size: usize,
    nodes: HashMap<String, Node>,
    random: fastrand::Rng,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Node {
    Page(usize),
    Database(usize),
    Source(usize),
    /// A block of content, with the page that it is on.
    Block(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Parent {
    Workspace,
    Page(usize),
    Source(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Author {
    Person,
    Bot,
}

#[derive(Clone, Copy)]
pub(super) struct Stamp {
    pub(super) at: DateTime<Utc>,
    pub(super) by: Author,
}

pub(super) struct Page {
    pub(super) id: String,
    pub(super) created: Stamp,
    pub(super) shared: bool,
    /// Oldest first and never empty. The earlier ones are what a lagging query sees.
    versions: Vec<Version>,
}

#[derive(Clone)]
pub(super) struct Version {
    pub(super) parent: Parent,
    /// In the order of the source's columns; those past the end are empty.
    cells: Vec<Cell>,
    pub(super) edited: Stamp,
    pub(super) in_trash: bool,
    pub(super) is_archived: bool,
    pub(super) purged: bool,
    /// When queries start to see it; at once if none.
    indexed_at: Option<DateTime<Utc>>,
}

pub(super) struct Database {
    pub(super) id: String,
    pub(super) title: Vec<Run>,
    pub(super) page: usize,
    pub(super) is_inline: bool,
    pub(super) created_at: DateTime<Utc>,
    pub(super) shared: bool,
    pub(super) sources: Vec<usize>,
}

pub(super) struct Source {
    pub(super) id: String,
    pub(super) title: Vec<Run>,
    pub(super) database: usize,
    pub(super) created: Stamp,
    pub(super) edited: Stamp,
    /// The title comes first. A deleted column keeps its slot.
    pub(super) columns: Vec<Column>,
    /// Every page that was created here, oldest first.
    pub(super) rows: Vec<usize>,
}

pub(super) struct Block {
    pub(super) id: String,
    pub(super) created: Stamp,
    pub(super) kind: String,
    pub(super) content: Value,
}

pub(super) struct Snapshot {
    /// The request that it answers, less its paging.
    pub(super) question: String,
    pub(super) results: Vec<Node>,
    pub(super) capped: bool,
}

impl Workspace {
    pub(super) fn new(now: DateTime<Utc>) -> Self {
        Self {
            now,
            pages: Vec::new(),
            databases: Vec::new(),
            sources: Vec::new(),
            blocks: HashMap::new(),
            snapshots: HashMap::new(),
            lag: TimeDelta::zero(),
            result_cap: 10_000,
            max_page_size: 100,
            nodes: HashMap::new(),
            random: fastrand::Rng::with_seed(0),
        }
    }

    /// Like most of Notion's own ids, it has 8 where a UUID has its version.
    pub(super) fn new_id(&mut self) -> String {
        let bits = self.random.u128(..) & !(0xf << 76) | (0x8 << 76);
        dashed(&format!("{bits:032x}")).expect("32 hex digits")
    }

    pub(super) fn register(&mut self, node: Node) -> String {
        let id = self.new_id();
        self.nodes.insert(id.clone(), node);
        id
    }

    pub(super) fn node(&self, id: &str) -> Option<Node> {
        self.nodes.get(&dashed(id)?).copied()
    }

    /// Whether the connection may see it: it is shared, and so is all that it lies in.
    pub(super) fn is_visible(&self, node: Node) -> bool {
        match node {
            Node::Page(page) | Node::Block(page) => {
                let page = &self.pages[page];
                let parent = page.current().parent.node();
                page.shared && !page.current().purged && parent.is_none_or(|it| self.is_visible(it))
            }
            Node::Database(database) => {
                let database = &self.databases[database];
                database.shared && self.is_visible(Node::Page(database.page))
            }
            Node::Source(source) => self.is_visible(Node::Database(self.sources[source].database)),
        }
    }

    pub(super) fn stamp(&self, by: Author) -> Stamp {
        Stamp { at: self.now.duration_trunc(TimeDelta::minutes(1)).unwrap_or(self.now), by }
    }

    pub(super) fn add_page(&mut self, parent: Parent, cells: Vec<Cell>, by: Author) -> usize {
        let (page, created) = (self.pages.len(), self.stamp(by));
        let id = self.register(Node::Page(page));
        match parent {
            Parent::Source(source) => self.sources[source].rows.push(page),
            Parent::Page(parent) => self.add_child(parent, &id, "child_page", by),
            Parent::Workspace => {}
        }
        let version = Version {
            parent,
            cells,
            edited: created,
            in_trash: false,
            is_archived: false,
            purged: false,
            indexed_at: self.indexed_at(),
        };
        self.pages.push(Page { id, created, shared: true, versions: vec![version] });
        page
    }

    pub(super) fn add_row(
        &mut self,
        source: usize,
        cells: Vec<(usize, Cell)>,
        by: Author,
    ) -> usize {
        self.learn_options(source, &cells);
        let mut row = vec![Cell::Empty; self.sources[source].columns.len()];
        for (slot, cell) in cells {
            row[slot] = cell;
        }
        self.add_page(Parent::Source(source), row, by)
    }

    pub(super) fn edit(&mut self, page: usize, by: Author, change: impl FnOnce(&mut Version)) {
        let mut version = self.pages[page].current().clone();
        (version.edited, version.indexed_at) = (self.stamp(by), self.indexed_at());
        change(&mut version);
        self.pages[page].versions.push(version);
    }

    pub(super) fn set_cells(&mut self, page: usize, cells: Vec<(usize, Cell)>, by: Author) {
        if let Parent::Source(source) = self.pages[page].current().parent {
            self.learn_options(source, &cells);
        }
        self.edit(page, by, |version| {
            for (slot, cell) in cells {
                version.cells.resize(version.cells.len().max(slot + 1), Cell::Empty);
                version.cells[slot] = cell;
            }
        });
    }

    /// Returns the database's first data source.
    pub(super) fn add_database(
        &mut self,
        page: usize,
        title: Vec<Run>,
        columns: Vec<Column>,
        by: Author,
    ) -> usize {
        let database = self.databases.len();
        let id = self.register(Node::Database(database));
        self.add_child(page, &id, "child_database", by);
        self.databases.push(Database {
            id,
            title: title.clone(),
            page,
            is_inline: false,
            created_at: self.now,
            shared: true,
            sources: Vec::new(),
        });
        self.add_source(database, title, columns, by)
    }

    pub(super) fn add_source(
        &mut self,
        database: usize,
        title: Vec<Run>,
        columns: Vec<Column>,
        by: Author,
    ) -> usize {
        let (source, created) = (self.sources.len(), self.stamp(by));
        let id = self.register(Node::Source(source));
        self.databases[database].sources.push(source);
        self.sources.push(Source {
            id,
            title,
            database,
            created,
            edited: created,
            columns,
            rows: Vec::new(),
        });
        source
    }

    /// Lists a page or a database among the blocks of `page`.
    pub(super) fn add_child(&mut self, page: usize, id: &str, kind: &str, by: Author) {
        let block = Block {
            id: id.into(),
            created: self.stamp(by),
            kind: kind.into(),
            content: Value::Null,
        };
        self.blocks.entry(self.pages[page].id.clone()).or_default().push(block);
    }

    /// Gives a column another type and converts its cells. The rows don't count as edited.
    pub(super) fn retype(&mut self, source: usize, slot: usize, kind: Kind) {
        let Source { columns, rows, .. } = &mut self.sources[source];
        let (old, new) = (columns[slot].clone(), &mut columns[slot]);
        if !kind.has_options() {
            new.options.clear();
        }
        new.kind = kind;
        for &row in &*rows {
            let versions = self.pages[row].versions.iter_mut();
            for cell in versions.filter_map(|version| version.cells.get_mut(slot)) {
                *cell = Cell::from_text(&new.kind, &cell.as_text(&old));
                new.learn(cell);
            }
        }
    }

    /// A page outside any database has a title and nothing else.
    pub(super) fn columns(&self, parent: Parent) -> &[Column] {
        match parent {
            Parent::Source(source) => &self.sources[source].columns,
            Parent::Page(_) | Parent::Workspace => Column::title_only(),
        }
    }

    fn learn_options(&mut self, source: usize, cells: &[(usize, Cell)]) {
        for (slot, cell) in cells {
            self.sources[source].columns[*slot].learn(cell);
        }
    }

    fn indexed_at(&self) -> Option<DateTime<Utc>> {
        (!self.lag.is_zero()).then(|| self.now + self.lag)
    }
}

impl Parent {
    fn node(self) -> Option<Node> {
        match self {
            Self::Workspace => None,
            Self::Page(page) => Some(Node::Page(page)),
            Self::Source(source) => Some(Node::Source(source)),
        }
    }
}

impl Author {
    pub(super) fn id(self) -> &'static str {
        match self {
            Self::Person => "9e250000-0000-8000-8000-000000000001",
            Self::Bot => "b0700000-0000-8000-8000-000000000002",
        }
    }
}

impl Page {
    pub(super) fn current(&self) -> &Version {
        self.versions.last().expect("a page is created with a version")
    }

    /// The page as queries and search see it, if they do.
    pub(super) fn indexed(&self, now: DateTime<Utc>) -> Option<&Version> {
        let version = self.versions.iter().rfind(|it| it.indexed_at.is_none_or(|at| at <= now))?;
        (self.shared && !version.purged).then_some(version)
    }
}

impl Version {
    pub(super) fn cell(&self, slot: usize) -> &Cell {
        self.cells.get(slot).unwrap_or(&Cell::Empty)
    }

    pub(super) fn cells(&self) -> &[Cell] {
        &self.cells
    }
}

/// The id in its dashed form, if it is one.
pub(super) fn dashed(id: &str) -> Option<String> {
    let hex = id.replace('-', "").to_ascii_lowercase();
    (hex.len() == 32 && hex.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| {
        format!("{}-{}-{}-{}-{}", &hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..])
    })
}

pub(super) fn url(id: &str) -> String {
    format!("https://app.notion.com/p/{}", id.replace('-', ""))
}
