//! `todo_bot doctor`: checks each setting and service, and says how to mend it.

pub(super) mod model;
mod vision;

use std::{
    fmt::Display,
    io::{self, Write},
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
    process::ExitCode,
    time::Duration,
};

use anyhow::Result;
use assistant::Assistant;
use config::Settings;
use db::{
    backup::Backup,
    queue::{Backlog, Job, Queue},
};
use llm::{Embedder, Transcriber};
use messenger::telegram::Telegram;
use people::Audience;
use reminders_worker::{DailyBackup, Process};
use sanitize::Clean;
use sync::Engine;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
};

/// Longer than `/readyz` itself waits for Postgres.
const READY_WITHIN: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(crate) struct Report {
    pub(super) problems: Vec<String>,
}

impl Report {
    pub(super) fn ok(&self, finding: impl Display) {
        line("ok", finding);
    }

    /// Something optional that is off, or that will need attention.
    pub(super) fn note(&self, finding: impl Display) {
        line("note", finding);
    }

    pub(super) fn problem(&mut self, finding: impl Display) {
        line("PROBLEM", &finding);
        self.problems.push(finding.to_string());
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
            super::proxies::ways(&settings).iter().for_each(|way| report.note(way));
            let in_database = async |Process { assistant, database, .. }| {
                report.ok(format_args!("Postgres: {database}"));
                check_database(&mut report, &assistant).await
            };
            if let Err(error) = Process::run(settings.clone(), in_database).await {
                report.problem(format_args!("Postgres: {error:#}"));
            }
            check_telegram(&mut report, &settings).await;
            check_http(&mut report, &settings).await;
            check_model(&mut report, &settings).await;
        }
    }
    if report.problems.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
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

pub(super) async fn check_telegram(report: &mut Report, settings: &Settings) {
    let Some(settings) = &settings.telegram else {
        return report.note("Telegram is off, so only the terminal chat works. Get TELEGRAM_BOT_TOKEN from @BotFather");
    };
    match async { anyhow::Ok(Telegram::new(settings)?.username().await?) }.await {
        Ok(username) => report.ok(format_args!("Telegram: @{username}")),
        Err(error) => report.problem(error),
    }
}

async fn check_http(report: &mut Report, settings: &Settings) {
    let Some(address) = settings.http.address else { return };
    match TcpListener::bind(address).await {
        Ok(_) => report.ok(format_args!("HTTP: {address} is free to listen on")),
        Err(error) if error.kind() != io::ErrorKind::AddrInUse => report.problem(format_args!(
            "HTTP: can't listen on {address} ({error}); choose another TG_HTTP_ADDR"
        )),
        Err(_) if is_ready(address).await => report.ok(format_args!("HTTP: the bot answers on {address}")),
        Err(_) => report.problem(format_args!(
            "HTTP: {address} is taken, by another program or by a bot that isn't ready; stop that, or choose another TG_HTTP_ADDR"
        )),
    }
    if settings.telegram.as_ref().is_some_and(|telegram| telegram.webhook.is_some()) {
        report.note(format_args!(
            "Updates come by webhook, so your proxy must lead TG_WEBHOOK_URL to http://{address}/telegram; only a message to the bot can check that"
        ));
    }
}

async fn is_ready(mut address: SocketAddr) -> bool {
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() {
            Ipv4Addr::LOCALHOST.into()
        } else {
            Ipv6Addr::LOCALHOST.into()
        });
    }
    let ask = async {
        let mut stream = TcpStream::connect(address).await?;
        stream
            .write_all(format!("GET /readyz HTTP/1.0\r\nHost: {address}\r\n\r\n").as_bytes())
            .await?;
        let mut answer = String::new();
        stream.take(4096).read_to_string(&mut answer).await.map(|_| answer)
    };
    let answer = tokio::time::timeout(READY_WITHIN, ask).await;
    matches!(answer, Ok(Ok(answer)) if answer.ends_with("\r\n\r\nready\n"))
}

async fn check_model(report: &mut Report, settings: &Settings) {
    match &settings.model {
        None => report.note(
            "The model is off. OPENAI_API_KEY, or OPENAI_BASE_URL for a local server, would add free conversation, \
             preference suggestions and chat summaries",
        ),
        Some(model) => {
 model::check(report, model).await;
 vision::check(report, model).await;
}
    }
    match &settings.embedding {
        None => report.note("Search goes by words alone. TG_EMBEDDING_MODEL would add search by meaning, across languages"),
        Some(embedding) => match async { Embedder::new(embedding)?.check().await }.await {
            Ok(dimensions) => report.ok(format_args!("Embeddings: {}, {dimensions} dimensions", embedding.model)),
            Err(error) => report.problem(format_args!("Embeddings: {error}")),
        },
    }
    match &settings.speech {
        Some(speech) => match async { Transcriber::new(speech)?.check().await }.await {
            Ok(Some(warning)) => report.note(format_args!("Voice notes: {warning}")),
            // A server may well transcribe and have no list of models.
            Ok(None) | Err(llm::Error::Rejected(_)) => report.note(format_args!(
                "Voice notes go to {}; only sending one can check that",
                speech.model
            )),
            Err(error) => report.problem(format_args!("Voice notes: {error}")),
        },
        None => report.note(
            "Voice notes are off. They need OPENAI_API_KEY, or TG_STT_MODEL on another server",
        ),
    }
}

#[cfg(test)]
mod tests {
    use axum::{Router, routing::get};

    use super::*;

    #[tokio::test]
    async fn the_http_address_must_be_free_or_the_bots_own() {
        let has_problems = async |address: SocketAddr| {
            let settings = Settings::from_pairs([("TG_HTTP_ADDR", address.to_string())]).unwrap();
            let mut report = Report::default();
            check_http(&mut report, &settings).await;
            !report.problems.is_empty()
        };
        let any_port = SocketAddr::from((Ipv4Addr::LOCALHOST, 0));
        assert!(!has_problems(any_port).await);
        for (answer, is_problem) in [("ready\n", false), ("another program", true)] {
            let router = Router::new().route("/readyz", get(move || async move { answer }));
            let server = api::Server::start(any_port, router).await.unwrap();
            assert_eq!(has_problems(server.address()).await, is_problem);
        }
    }
}
