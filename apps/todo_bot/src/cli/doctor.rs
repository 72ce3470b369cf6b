//! `todo_bot doctor`: checks each setting and service, and says how to mend it.

use std::{
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
};

use anyhow::Result;
use assistant::Assistant;
use config::Settings;
use db::{
    backup::Backup,
    queue::{Backlog, Job, Queue},
};
use llm::{Embedder, Llm};
use messenger::telegram::Telegram;
use people::Audience;
use reminders_worker::{DailyBackup, Process};
use sanitize::Clean;
use sync::Engine;

#[derive(Default)]
struct Report {
    has_problems: bool,
}

impl Report {
    fn ok(&self, finding: impl Display) {
        line("ok", finding);
    }

    /// Something optional that is off, or that will need attention.
    fn note(&self, finding: impl Display) {
        line("note", finding);
    }

    fn problem(&mut self, finding: impl Display) {
        self.has_problems = true;
        line("PROBLEM", finding);
    }
}

fn line(verdict: &str, finding: impl Display) {
    // With nobody reading, the checks still end with Postgres stopped and a true exit code.
    let _ = writeln!(io::stdout(), "{verdict:<8}{}", Clean::new(finding.to_string()));
}

pub(crate) async fn run() -> ExitCode {
    let mut report = Report::default();
    match Settings::load() {
        Err(problems) => problems.iter().for_each(|problem| report.problem(problem)),
        Ok(settings) => {
            report.ok(format_args!("Settings; the default time zone is {}", settings.zone));
            settings.warnings.iter().for_each(|warning| report.note(warning));
            let in_database = async |Process { assistant, database, .. }| {
                report.ok(format_args!("Postgres: {database}"));
                check_database(&mut report, &assistant).await
            };
            if let Err(error) = Process::run(settings.clone(), in_database).await {
                report.problem(format_args!("Postgres: {error:#}"));
            }
            check_telegram(&mut report, &settings).await;
            check_model(&mut report, &settings).await;
        }
    }
    if report.has_problems { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

/// Notion too, since the ids of its databases are kept in ours.
async fn check_database(report: &mut Report, assistant: &Assistant) -> Result<()> {
    let mut tx = assistant.db().begin().await?;
    if assistant.telegram().is_some()
        && !Audience::owners(&mut tx).await?.iter().any(Audience::may_use_telegram)
    {
        report
            .note("No owner yet: `todo_bot run` prints a one-time link, or set TG_ADMIN_CHAT_IDS");
    }
    let backlog = tx.backlog(Queue::Jobs).await?;
    tx.commit().await?;
    check_backups(report, assistant, &backlog);
    for jobs in backlog.into_iter().filter(|jobs| jobs.dead > 0) {
        report.note(format_args!(
            "Jobs given up: {} of kind {}: {}",
            jobs.dead,
            jobs.kind,
            jobs.last_error.unwrap_or_default()
        ));
    }

    match Engine::new(assistant.db().clone(), assistant.settings().clone()) {
        Err(error) => report.problem(format_args!("Notion: {error:#}")),
        Ok(None) => report.note(
            "Notion is off. NOTION_TOKEN and `todo_bot notion setup PAGE_LINK` would let you see and edit \
             preferences, tasks, ideas, posts and the journal there",
        ),
        Ok(Some(engine)) => {
            for finding in engine.check().await {
                if finding.ok { report.ok(finding.text) } else { report.problem(finding.text) }
            }
        }
    }
    Ok(())
}

fn check_backups(report: &mut Report, assistant: &Assistant, backlog: &[Backlog]) {
    let Some(folder) = DailyBackup::folder(assistant.settings()) else {
        return report.note(match assistant.settings().database.url {
            Some(_) => "Your own Postgres gets no daily backup; schedule `todo_bot backup FILE`",
            None => "Daily backups are off. TG_DAILY_BACKUP=true would keep a week of them",
        });
    };
    let jobs = backlog.iter().find(|jobs| jobs.kind == DailyBackup::KIND);
    if let Some(error) = jobs.and_then(|jobs| jobs.last_error.as_ref()) {
        report.problem(format_args!("The daily backup is failing: {error}"));
    }
    let Some(latest) = folder.latest(assistant.db().now()) else {
        return report.note("No daily backup yet; the bot makes the first when it starts");
    };
    match Backup::open(&latest.path) {
        Ok(_) => report.ok(format_args!(
            "Latest daily backup: {}, in {}",
            latest.made_at.format("%F %R UTC"),
            latest.path.display()
        )),
        Err(error) => report.problem(format_args!(
            "Latest daily backup: {error}. `reminders_worker --once` makes a new one"
        )),
    }
}

async fn check_telegram(report: &mut Report, settings: &Settings) {
    let Some(settings) = &settings.telegram else {
        return report.note("Telegram is off, so only the terminal chat works. Get TELEGRAM_BOT_TOKEN from @BotFather");
    };
    match async { anyhow::Ok(Telegram::new(settings)?.username().await?) }.await {
        Ok(username) => report.ok(format_args!("Telegram: @{username}")),
        Err(error) => report.problem(error),
    }
}

async fn check_model(report: &mut Report, settings: &Settings) {
    match &settings.model {
        None => report.note(
            "The model is off. OPENAI_API_KEY, or OPENAI_BASE_URL for a local server, would add free conversation, \
             preference suggestions and chat summaries",
        ),
        Some(model) => match async { Llm::new(model)?.check().await }.await {
            Ok(warnings) => {
                report.ok(format_args!("Model: {}", model.planner));
                warnings.iter().for_each(|warning| report.note(warning));
            }
            Err(error) => report.problem(format_args!("Model: {error}")),
        },
    }
    match &settings.embedding {
        None => report.note("Search goes by words alone. TG_EMBEDDING_MODEL would add search by meaning, across languages"),
        Some(embedding) => match async { Embedder::new(embedding)?.check().await }.await {
            Ok(dimensions) => report.ok(format_args!("Embeddings: {}, {dimensions} dimensions", embedding.model)),
            Err(error) => report.problem(format_args!("Embeddings: {error}")),
        },
    }
    match &settings.speech {
        Some(speech) => report.note(format_args!(
            "Voice notes go to {}; only sending one can check that",
            speech.model
        )),
        None => report.note(
            "Voice notes are off. They need OPENAI_API_KEY, or TG_STT_MODEL on another server",
        ),
    }
}
