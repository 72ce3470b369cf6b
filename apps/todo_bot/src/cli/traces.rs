//! `todo_bot traces`.

use std::io::{self, Write};

use anyhow::{Context, Result};
use assistant::traces;
use config::Settings;
use people::{Audience, ChatId};
use reminders_worker::Process;

pub(crate) async fn run(settings: Settings, chat: Option<i64>, last: u32) -> Result<()> {
    Process::run(settings, async |Process { assistant, .. }| {
        let mut tx = assistant.db().begin().await?;
        let known = match chat {
            Some(id) => Audience::find(&mut tx, ChatId(id)).await?,
            None => Audience::owners(&mut tx).await?.into_iter().next(),
        };
        let known = known.context("there is no such chat here; /people lists the private ones")?;
        for trace in traces::latest(&mut tx, &known, last).await? {
            writeln!(io::stdout(), "{}", serde_json::to_string(&trace)?)?;
        }
        Ok(())
    })
    .await
}
