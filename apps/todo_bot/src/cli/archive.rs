//! `todo_bot import` and `todo_bot export`.

use std::{
    fs::File,
    io::{BufWriter, IsTerminal, Write},
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, bail};
use archive::{Format, OldMessages, Progress, Survey};
use config::Settings;
use db::Db;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use memory::preferences::Standing;
use people::{Audience, ChatId, admission};
use reminders_worker::Process;

use super::hint;

pub(crate) async fn import(
    settings: Settings,
    file: PathBuf,
    user: Option<i64>,
    keep: bool,
) -> Result<()> {
    let bytes = file.metadata().with_context(|| format!("can't read {}", file.display()))?.len();
    Process::run(settings, async |Process { assistant, stop, .. }| {
        let (db, settings) = (assistant.db(), assistant.settings());
        let importing = async {
            let (path, expiry) = (file.clone(), settings.memory.ttl.map(|ttl| db.now() - ttl));
            let survey = tokio::task::spawn_blocking(move || {
                Survey::of(&path, expiry, bar("Checking", bytes))
            })
            .await??;
            let days = settings.memory.ttl.map(|ttl| ttl.num_days()).unwrap_or_default();
            let old = if keep { OldMessages::Keep } else { warn_of_ttl(&survey, days).await? };
            let person = person(db, user).await?;
            let standing = Standing::of(&mut db.begin().await?, &person, settings).await?;
            if !standing.chat_memory {
                hint("Warning: this person's chat memory is off, so no messages, summaries or notes are imported.");
            }
            let imported =
                survey.import(db, settings, &person, old, bar("Importing", bytes)).await?;
            let counts: Vec<_> = imported
                .iter()
                .filter(|(_, new)| **new > 0)
                .map(|(section, new)| format!("{section} {new}"))
                .collect();
            let news = if counts.is_empty() { "nothing new".to_owned() } else { counts.join(", ") };
            // A closed pipe doesn't undo the import.
            let _ = writeln!(std::io::stdout(), "Imported for user {}: {news}.", person.chat_id());
            anyhow::Ok(())
        };
        let outcome = stop
            .run_until_cancelled(importing)
            .await
            .context("stopped; run the same command again to finish")?;
        outcome.with_context(|| format!("can't import {}", file.display()))
    })
    .await
}

async fn person(db: &Db, user: Option<i64>) -> Result<Audience> {
    let mut tx = db.begin().await?;
    let person = admission::terminal_user(&mut tx, user.map(ChatId)).await?;
    tx.commit().await?;
    Ok(person)
}

async fn warn_of_ttl(survey: &Survey, days: i64) -> Result<OldMessages> {
    if survey.expired == 0 {
        return Ok(OldMessages::Expire);
    }
    hint(format!(
        "Warning: {} of the {} messages are older than TG_CHAT_MEMORY_TTL_DAYS ({days}), so the next clean-up will erase them. \
         --keep spares all that is imported.",
        survey.expired, survey.messages
    ));
    if !std::io::stdin().is_terminal() {
        return Ok(OldMessages::Expire);
    }
    hint("Keep them for good? [y] keep, [n] let them expire, anything else stops.");
    let (sender, answer) = tokio::sync::oneshot::channel();
    // Reading can't be cancelled, so it gets a thread that the process doesn't wait for.
    std::thread::spawn(move || sender.send(std::io::stdin().lines().next().and_then(Result::ok)));
    match answer.await?.as_deref().and_then(|answer| config::switch(answer.trim())) {
        Some(true) => Ok(OldMessages::Keep),
        Some(false) => Ok(OldMessages::Expire),
        None => bail!("nothing was imported"),
    }
}

/// Shown only on a terminal.
fn bar(stage: &'static str, bytes: u64) -> Progress {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% ({eta} left)")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(bytes)
        .with_style(style)
        .with_message(stage)
        .with_finish(ProgressFinish::AndClear);
    Arc::new(move |read| bar.inc(read))
}

pub(crate) async fn export(settings: Settings, file: &Path, user: Option<i64>) -> Result<()> {
    let format = Format::ALL.into_iter().find(|format| {
        file.extension().is_some_and(|end| end.eq_ignore_ascii_case(format.extension()))
    });
    let format = format.context("name a file that ends in .json, .md or .ics")?;
    Process::run(settings, async |Process { assistant, .. }| {
        let mut tx = archive::snapshot(assistant.db()).await?;
        let known = match user {
            Some(id) => Audience::find(&mut tx, ChatId(id)).await?,
            None => Audience::owners(&mut tx).await?.into_iter().next(),
        };
        let person = known.context("there is no such user here; /people lists them")?;
        let standing = Standing::of(&mut tx, &person, assistant.settings()).await?;
        let created = File::options().write(true).create_new(true).mode(0o600).open(file);
        let mut out =
            BufWriter::new(created.with_context(|| format!("can't create {}", file.display()))?);
        let written = async {
            archive::export(&mut tx, &person, &standing, format, &mut out).await?;
            anyhow::Ok(out.flush()?)
        };
        written.await.inspect_err(|_| drop(std::fs::remove_file(file)))
    })
    .await
}
