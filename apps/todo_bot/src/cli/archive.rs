//! `todo_bot import` and `todo_bot export`.

use std::{
    fs::File,
    io::{BufWriter, IsTerminal, Write},
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, bail};
use archive::{Format, OldMessages, Progress, Survey, Unreadable, Whose};
use config::Settings;
use db::{Db, Tx};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use memory::preferences::ChatSettings;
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
            let user = choose_user(db, survey.whose(), user).await?;
            warn_of_unreadable(&survey.unreadable);
            let days = settings.memory.ttl.map(|ttl| ttl.num_days()).unwrap_or_default();
            let old = if keep { OldMessages::Keep } else { warn_of_ttl(&survey, days).await? };
            let person = person(db, user).await?;
            let prefs = ChatSettings::of(&mut db.begin().await?, &person, settings).await?;
            if !prefs.chat_memory {
                hint("Warning: this person's chat memory is off, so no messages, summaries or notes are imported.");
            }
            let imported =
                survey.import(db, settings, &person, old, bar("Importing", bytes)).await?;
            if imported.forgotten > 0 {
                hint(format!("Messages left out because of a /forget since the export: {}.", imported.forgotten));
            }
            let counts: Vec<_> = imported
                .new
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

/// The user whom the file is for, unless that is left to the first owner.
async fn choose_user(db: &Db, whose: Whose, given: Option<i64>) -> Result<Option<ChatId>> {
    let Whose::Named(id) = whose else { return Ok(given.map(ChatId)) };
    if let Some(given) = given.map(ChatId) {
        if given != id {
            hint(format!("The file is user {id}'s, and goes to user {given} as --user says."));
        }
        return Ok(Some(given));
    }
    let is_known = Audience::find(&mut db.begin().await?, id).await?.is_some();
    if !is_known {
        bail!(
            "it is the export of user {id}, who is not known here, so nothing was imported. Add --user ID \
             with the id of the person whom it is for (/people lists them), or --user {id} to create that user"
        );
    }
    Ok(Some(id))
}

/// Creates the person if need be, and says so.
async fn person(db: &Db, user: Option<ChatId>) -> Result<Audience> {
    let mut tx = db.begin().await?;
    if let Some(known) = find(&mut tx, user).await? {
        return Ok(known);
    }
    let person = admission::terminal_user(&mut tx, user).await?;
    tx.commit().await?;
    hint(format!(
        "Created user {}, who was not known here. In Telegram they still need an invitation or a place in the settings.",
        person.chat_id()
    ));
    Ok(person)
}

/// `user`, or else the first owner.
async fn find(tx: &mut Tx, user: Option<ChatId>) -> db::Result<Option<Audience>> {
    match user {
        Some(id) => Audience::find(tx, id).await,
        None => Ok(Audience::owners(tx).await?.into_iter().next()),
    }
}

fn warn_of_unreadable(Unreadable { count, named }: &Unreadable) {
    if *count == 0 {
        return;
    }
    hint(format!("Warning: messages that can't be read and are left out: {count}."));
    named.iter().for_each(|message| hint(format!("  {message}")));
    if *count > named.len() {
        hint(format!("  and {} more", count - named.len()));
    }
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
        let known = find(&mut tx, user.map(ChatId)).await?;
        let person = known.context("there is no such user here; /people lists them")?;
        let prefs = ChatSettings::of(&mut tx, &person, assistant.settings()).await?;
        let created = File::options().write(true).create_new(true).mode(0o600).open(file);
        let mut out =
            BufWriter::new(created.with_context(|| format!("can't create {}", file.display()))?);
        let written = async {
            archive::export(&mut tx, &person, &prefs, format, &mut out).await?;
            anyhow::Ok(out.flush()?)
        };
        written.await.inspect_err(|_| drop(std::fs::remove_file(file)))
    })
    .await
}
