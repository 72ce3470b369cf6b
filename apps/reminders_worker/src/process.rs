//! Starting up and stopping cleanly, the same way in both binaries.

use std::{
    io::{self, IsTerminal, Write},
    process::ExitCode,
    sync::Arc,
};

use anyhow::Result;
use assistant::Assistant;
use config::Settings;
use db::{Clock, Db, Server, backup::Daily};
use people::admission;
use sanitize::Clean;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

pub struct Process {
    pub assistant: Assistant,
    /// Cancelled by SIGTERM, SIGHUP or Ctrl-C.
    pub stop: CancellationToken,
    /// Where the database is, for people to read.
    pub database: String,
}

impl Process {
    /// Starts or joins Postgres, migrates it, does `work`, and lets go of Postgres however that ends.
    pub async fn run<T>(
        settings: Settings,
        work: impl AsyncFnOnce(Self) -> Result<T>,
    ) -> Result<T> {
        with_server(&settings.database.clone(), async |server, stop| {
            let dailies = Daily::beside_embedded(&settings.database.data_dir);
            if let Some(dailies) = dailies.filter(|_| settings.database.url.is_none()) {
                dailies.ensure_database_is_not_lost(server).await?;
            }
            let db = Db::new(server.pool(settings.database.pool_size).await?, Clock::system());
            let mut tx = db.begin().await?;
            admission::admit_listed(&mut tx, &settings.access.owners, &settings.access.allowed)
                .await?;
            tx.commit().await?;
            work(Self {
                assistant: Assistant::new(db, Arc::new(settings))?,
                stop,
                database: server.describe(),
            })
            .await
        })
        .await
    }
}

/// Like [`Process::run`], for work that must find the database as it is, unmigrated.
pub async fn with_server<T>(
    database: &config::Database,
    work: impl AsyncFnOnce(&Server, CancellationToken) -> Result<T>,
) -> Result<T> {
    let stop = stop_on_signals()?;
    let server = Server::open(database.url.as_ref(), &database.data_dir).await?;
    let outcome = tokio::select! {
        outcome = work(&server, stop) => outcome,
        () = server.keep_alive() => Err(anyhow::anyhow!("Postgres is no longer watched over")),
    };
    server.close().await;
    outcome
}

fn stop_on_signals() -> Result<CancellationToken> {
    let stop = CancellationToken::new();
    let hangup = (!is_under_nohup()).then(SignalKind::hangup);
    for kind in [SignalKind::terminate(), SignalKind::interrupt()].into_iter().chain(hangup) {
        let (mut signals, stop) = (signal(kind)?, stop.clone());
        tokio::spawn(async move {
            signals.recv().await;
            stop.cancel();
        });
    }
    Ok(stop)
}

/// Whether SIGHUP is being ignored, which a handler would undo.
fn is_under_nohup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match ignored.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()) {
        // SIGHUP is the first signal.
        Some(mask) => mask & 1 == 1,
        // With no /proc to ask: `nohup` never leaves the output on a terminal.
        None => !io::stdout().is_terminal(),
    }
}

/// Prints the error, if any, for a person to read.
pub fn exit_code(outcome: Result<ExitCode>) -> ExitCode {
    outcome.unwrap_or_else(|error| {
        // Whoever read the output has seen enough, as `head` does.
        if error.downcast_ref::<io::Error>().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        let _ = writeln!(io::stderr(), "{}", Clean::new(format!("{error:#}")));
        ExitCode::FAILURE
    })
}
