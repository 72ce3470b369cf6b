//! `todo_bot notion setup`: makes or completes the six databases, and removes nothing.

use std::fmt;

use anyhow::{Context, anyhow};
use config::{NotionDatabase, NotionId};
use notion::{ChildDatabase, Error, Id, PageId};
use sanitize::Clean;

use crate::{
    Engine, cell,
    databases::{self, Stored, Unreachable},
    doctor, jobs, keeper,
    layout::{KnownColumns, Layout, Spec},
    mapping, request_pass,
};

/// What set-up did, a line for each database.
#[derive(Debug)]
pub struct SetupReport(Vec<String>);

impl fmt::Display for SetupReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        write!(
            f,
            "Notion is set up. Whoever can open Preferences there sees your preferences, and those of each chat that agrees to it."
        )
    }
}

impl Engine {
    /// Safe to run again, after a failure too.
    pub async fn setup(&self, page: NotionId) -> anyhow::Result<SetupReport> {
        let page: PageId = page.to_string().parse()?;
        let children = self.client().child_databases(page).await.map_err(|error| match error {
            Error::NotFound | Error::Invalid { .. } => anyhow!(
                "Notion can't find that page: give the link of an ordinary page, not of a database, and add the \
                 connection to it under ••• > Connections"
            ),
            other => other.into(),
        })?;
        let mut lines = Vec::new();
        for database in NotionDatabase::ALL {
            let title = mapping::title(database);
            let done = self.set_up(database, page, &children).await;
            lines.push(format!(
                "{title}: {}",
                done.with_context(|| format!("set-up stopped at {title}"))?
            ));
        }
        let mut tx = self.db().begin().await?;
        keeper::note(&mut tx, self.settings()).await?;
        request_pass(&mut tx, None).await?;
        tx.commit().await?;
        Ok(SetupReport(lines))
    }

    async fn set_up(
        &self,
        database: NotionDatabase,
        page: PageId,
        children: &[ChildDatabase],
    ) -> anyhow::Result<String> {
        let (client, stored) = (self.client(), jobs::stored(self, database).await?);
        let expected = || doctor::expected(database, self.notion());
        let (layout, mut line) = match self.existing(database, &stored, children).await? {
            Some(found) => {
                let missing: Vec<_> =
                    expected().filter(|spec| found.found(spec.field).is_none()).collect();
                let columns: Vec<_> = missing.iter().map(|spec| spec.new_column()).collect();
                let schema = client.add_columns(&found.schema, &columns).await?;
                let layout = Layout::new(database, schema, found.bot, &found.known);
                let added: Vec<_> = missing
                    .iter()
                    .map(|it| it.field)
                    .filter(|it| layout.found(it).is_some())
                    .collect();
                let is_here = children.iter().any(|child| Some(child.id) == layout.schema.database);
                let mut line = String::from("found");
                if !is_here && !self.notion().databases.contains_key(&database) {
                    line += " outside this page, where an earlier set-up left it";
                }
                if !added.is_empty() {
                    line += &format!("; added {}", added.join(", "));
                }
                (layout, line)
            }
            None => {
                let columns: Vec<_> = expected().map(Spec::new_column).collect();
                let created = client
                    .create_database(page, &Clean::new(mapping::title(database)), &columns)
                    .await?;
                let source = created
                    .data_sources
                    .first()
                    .context("Notion made a database with no data source")?;
                (
                    self.read_layout(client, database, source.id, &KnownColumns::new()).await?,
                    "created".to_owned(),
                )
            }
        };
        for fault in doctor::column_faults(&layout, self.notion()) {
            line = format!("{line}; {}", fault.text);
        }
        let mut tx = self.db().begin().await?;
        databases::remember(&mut tx, &layout).await?;
        tx.commit().await?;
        Ok(line)
    }

    /// The database that a setting names, or else the page's own of that title, or else the one set up before.
    async fn existing(
        &self,
        database: NotionDatabase,
        stored: &Stored,
        children: &[ChildDatabase],
    ) -> anyhow::Result<Option<Layout>> {
        let wanted = self.wanted(database, stored);
        if let Some(id) = wanted.filter(|_| self.notion().databases.contains_key(&database)) {
            return self.find_layout(self.client(), database, id, stored).await.map(Some);
        }
        let earlier = match wanted {
            Some(id) => self.if_there(database, id, stored).await?,
            None => None,
        };
        let is_on_the_page =
            |layout: &Layout| children.iter().any(|child| Some(child.id) == layout.schema.database);
        if !earlier.as_ref().is_some_and(is_on_the_page) {
            let title = cell::fold(mapping::title(database));
            for child in children.iter().filter(|child| cell::fold(&child.title) == title) {
                if let Some(layout) =
                    self.if_there(database, child.id.to_string().parse()?, stored).await?
                {
                    return Ok(Some(layout));
                }
            }
        }
        Ok(earlier)
    }

    async fn if_there(
        &self,
        database: NotionDatabase,
        id: Id,
        stored: &Stored,
    ) -> anyhow::Result<Option<Layout>> {
        use Unreachable::{InTrash, NoDatabase, NotShared};
        match self.find_layout(self.client(), database, id, stored).await {
            Err(error)
                if matches!(error.downcast_ref(), Some(NotShared(_) | InTrash | NoDatabase(_))) =>
            {
                Ok(None)
            }
            other => other.map(Some),
        }
    }
}
