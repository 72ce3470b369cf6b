//! The command line.

mod cli;

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;
use clap::{Parser, Subcommand};
use config::Settings;
use reminders_worker::{Process, exit_code, load_settings};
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
    /// Serve Telegram, and HTTP too if TG_HTTP_ADDR is set.
    Run {
        /// Leave reminders, summaries and sync to a separate `reminders_worker`.
        #[arg(long)]
        no_worker: bool,
    },
    /// Serve the HTTP API and MCP, with the worker and without reading Telegram.
    Serve,
    /// Talk to the assistant in this terminal; `#2` presses the second button.
    Chat {
        /// A Telegram user id; by default the first owner.
        #[arg(long, value_name = "ID", value_parser = clap::value_parser!(i64).range(1..))]
        user: Option<i64>,
    },
    /// Ask for the bot token, a model and a Notion link, check each, and write .env.
    Setup,
    /// Check each setting and service, and say how to mend it.
    Doctor,
    /// Save the whole database to a file. The bot may be running.
    Backup {
        /// A new file, or an earlier backup to replace.
        file: PathBuf,
    },
    /// Load a backup into the database. Stop the bot and its workers first.
    Restore {
        /// A file that `backup` wrote, in this release or an earlier one.
        file: PathBuf,
        /// Erase what the database holds now.
        #[arg(long)]
        replace: bool,
    },
    /// Read a person's export, or Telegram Desktop's result.json. The bot may be running.
    Import {
        file: PathBuf,
        /// A Telegram user id; by default the first owner.
        #[arg(long, value_name = "ID", value_parser = clap::value_parser!(i64).range(1..))]
        user: Option<i64>,
        /// Spare the imported messages from TG_CHAT_MEMORY_TTL_DAYS.
        #[arg(long)]
        keep: bool,
    },
    /// Write all that is one person's.
    Export {
        /// A new file that ends in .json, .md or .ics.
        file: PathBuf,
        /// A Telegram user id; by default the first owner.
        #[arg(long, value_name = "ID", value_parser = clap::value_parser!(i64).range(1..))]
        user: Option<i64>,
    },
    /// Print a chat's latest turns as JSON lines: steps, outcomes and timings, with no text.
    Traces {
        /// A Telegram user's or group's id; by default the first owner.
        #[arg(long, value_name = "ID", allow_negative_numbers = true)]
        chat: Option<i64>,
        /// How many turns.
        #[arg(long, value_name = "N", default_value_t = 20)]
        last: u32,
    },
    /// Set Notion up, or sync with it now.
    #[command(subcommand)]
    Notion(cli::notion::Command),
    /// Read JSON lines {text, now, tz} and write {kind, occurrences, subject}.
    Parse,
    /// Read JSON lines {text, now, tz} and write the {intents} that the rules find in each.
    Understand,
    /// Print the occurrences of an .ics file on some days as JSON lines {title, start, end}.
    Calendar(cli::calendar::Arguments),
    /// Copy standard input to standard output with secrets masked.
    Sanitize,
    /// The child process in which the bot parses a PDF.
    #[command(name = documents::child::COMMAND, hide = true)]
    ReadPdf,
}

#[tokio::main(worker_threads = 2)]
async fn main() -> ExitCode {
    exit_code(execute(Arguments::parse().command).await)
}

async fn execute(command: Option<Command>) -> Result<ExitCode> {
    match command {
        Some(Command::Parse) => return cli::parse::run(),
        Some(Command::Understand) => return cli::understand::run(),
        Some(Command::Setup) => return cli::setup::run().await,
        Some(Command::Doctor) => return Ok(cli::doctor::run().await),
        Some(Command::Calendar(arguments)) => cli::calendar::run(arguments)?,
        Some(Command::Sanitize) => cli::sanitize::run()?,
        Some(Command::ReadPdf) => documents::child::run()?,
        Some(Command::Backup { file }) => cli::backup::save(load_settings("warn")?, &file).await?,
        Some(Command::Restore { file, replace }) => {
            cli::backup::restore(load_settings("warn")?, &file, replace).await?
        }
        Some(Command::Import { file, user, keep }) => {
            cli::archive::import(load_settings("warn")?, file, user, keep).await?
        }
        Some(Command::Export { file, user }) => {
            cli::archive::export(load_settings("warn")?, &file, user).await?
        }
        Some(Command::Traces { chat, last }) => {
            cli::traces::run(load_settings("warn")?, chat, last).await?
        }
        Some(Command::Notion(command)) => cli::notion::run(load_settings("warn")?, command).await?,
        Some(Command::Run { no_worker }) => run(load_settings("info")?, !no_worker).await?,
        Some(Command::Serve) => cli::serve::run(load_settings("info")?).await?,
        Some(Command::Chat { user }) => cli::chat::run(load_settings("warn")?, user).await?,
        None if Settings::load()?.telegram.is_some() => run(load_settings("info")?, true).await?,
        None => {
            cli::hint("To connect Telegram, a model or Notion, run this again with `setup`.");
            cli::chat::run(load_settings("warn")?, None).await?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

async fn run(settings: Settings, with_worker: bool) -> Result<()> {
    Process::run(settings, async |Process { assistant, stop, database }| {
        let bot = Bot::new(assistant.clone(), with_worker).await?;
        tracing::info!("working on {database}");
        let Some(address) = assistant.settings().http.address else { return bot.run(&stop).await };
        let server = todo_bot::listen(&assistant, address).await?;
        tokio::join!(bot.run(&stop), server.run(&stop)).0
    })
    .await
}
