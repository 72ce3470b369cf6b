//! The command line.

mod cli;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use config::Settings;
use reminders_worker::{Process, exit_code, log_to_stderr};
use todo_bot::Bot;

/// A Telegram assistant with reminders, tasks, memory and Notion sync.
///
/// With no command: `run` if TELEGRAM_BOT_TOKEN is set, else `chat`.
#[derive(Parser)]
#[command(
    version,
    after_help = "Settings come from the environment, then .env; .env.example lists them."
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Serve Telegram.
    Run {
        /// Leave reminders, summaries and sync to a separate `reminders_worker`.
        #[arg(long)]
        no_worker: bool,
    },
    /// Talk to the assistant in this terminal; `#2` presses the second button.
    Chat {
        /// A Telegram user id; by default the first owner.
        #[arg(long, value_name = "ID", value_parser = clap::value_parser!(i64).range(1..))]
        user: Option<i64>,
    },
    /// Check each setting and service, and say how to mend it.
    Doctor,
    /// Set Notion up, or sync with it now.
    #[command(subcommand)]
    Notion(cli::notion::Command),
    /// Read JSON lines {text, now, tz} and write {kind, occurrences, subject}.
    Parse,
    /// Copy standard input to standard output with secrets masked.
    Sanitize,
}

#[tokio::main(worker_threads = 2)]
async fn main() -> ExitCode {
    exit_code(execute(Arguments::parse().command).await)
}

async fn execute(command: Option<Command>) -> Result<ExitCode> {
    match command {
        Some(Command::Parse) => return cli::parse::run(),
        Some(Command::Doctor) => return Ok(cli::doctor::run().await),
        Some(Command::Sanitize) => cli::sanitize::run()?,
        Some(Command::Notion(command)) => cli::notion::run(Settings::load()?, command).await?,
        Some(Command::Run { no_worker }) => run(Settings::load()?, !no_worker).await?,
        Some(Command::Chat { user }) => cli::chat::run(Settings::load()?, user).await?,
        None => match Settings::load()? {
            settings if settings.telegram.is_some() => run(settings, true).await?,
            settings => {
                eprintln!(
                    "To connect Telegram, get a token from @BotFather and put it in .env as TELEGRAM_BOT_TOKEN."
                );
                cli::chat::run(settings, None).await?;
            }
        },
    }
    Ok(ExitCode::SUCCESS)
}

async fn run(settings: Settings, with_worker: bool) -> Result<()> {
    log_to_stderr("info");
    settings.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    Process::run(settings, async |Process { assistant, stop, database }| {
        let bot = Bot::new(assistant, with_worker).await?;
        tracing::info!("working on {database}");
        bot.run(&stop).await
    })
    .await
}
