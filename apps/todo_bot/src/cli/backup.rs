//! `todo_bot backup` and `todo_bot restore`.

use std::{
    io::{self, Write},
    path::Path,
};

use anyhow::{Context, Result};
use config::Settings;
use db::{
    Clock,
    backup::{self, Backup, Existing, Restored},
};
use reminders_worker::with_server;

pub(crate) async fn save(settings: Settings, file: &Path) -> Result<()> {
    with_server(&settings.database, async |server, stop| {
        let database = server.describe();
        let saved = stop.run_until_cancelled(backup::save(server, file, Clock::system().now()));
        let contents = saved
            .await
            .context("Stopped before the backup was complete")?
            .with_context(|| format!("No backup was made of {database}"))?;
        Ok(writeln!(io::stdout(), "Saved {database} to {}: {contents}.", file.display())?)
    })
    .await
}

pub(crate) async fn restore(settings: Settings, file: &Path, replace: bool) -> Result<()> {
    let backup = Backup::open(file).context("Nothing was restored")?;
    let existing = if replace { Existing::Replace } else { Existing::Keep };
    with_server(&settings.database, async |server, stop| {
        let database = server.describe();
        let Restored { contents, left_out } = stop
            .run_until_cancelled(backup.restore(server, existing, Clock::system().now()))
            .await
            .context("Stopped early; a restore takes effect whole or not at all")?
            .with_context(|| format!("Nothing was restored to {database}"))?;
        for table in left_out {
            super::hint(format_args!("The table {table} is not todo_bot's own, and was left out."));
        }
        Ok(writeln!(io::stdout(), "Restored {} to {database}: {contents}.", file.display())?)
    })
    .await
}
