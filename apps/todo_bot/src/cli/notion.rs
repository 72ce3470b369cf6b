//! `todo_bot notion setup` and `todo_bot notion sync`.

use std::io::{self, Write};

use anyhow::{Context, Result};
use config::{NotionId, Settings};
use reminders_worker::Process;
use sync::Engine;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Create the six databases under a page, or complete those that are there. It removes nothing.
    Setup {
        /// A link to a page that is shared with your Notion connection.
        page_link: NotionId,
    },
    /// Run one full sync now.
    Sync,
}

pub(crate) async fn run(settings: Settings, command: Command) -> Result<()> {
    Process::run(settings, async |Process { assistant, stop, .. }| {
        let engine = Engine::new(assistant.db().clone(), assistant.settings().clone())?.context(
            "NOTION_TOKEN is not set; create a connection in Notion and put its token in .env",
        )?;
        let report = async {
            anyhow::Ok(match command {
                Command::Setup { page_link } => engine.setup(page_link).await?.to_string(),
                Command::Sync => engine.sync_now(super::hint).await?.to_string(),
            })
        };
        let report = stop.run_until_cancelled(report).await;
        let report = report.context("stopped early; it is safe to run again")??;
        Ok(writeln!(io::stdout(), "{report}")?)
    })
    .await
}
