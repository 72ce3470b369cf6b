//! The background jobs alone. Any number of these may run beside the bot.

use std::process::ExitCode;

use clap::Parser;
use db::queue::Workers;
use reminders_worker::{Process, Start, exit_code, load_settings, serve};

/// Delivers reminders, summarizes chats, cleans up and syncs with Notion.
#[derive(Parser)]
#[command(
    version,
    after_help = "Settings come from the environment, then .env; .env.example lists them."
)]
struct Arguments {
    /// Run each job one time, due or not, and exit.
    #[arg(long)]
    once: bool,
}

#[tokio::main(worker_threads = 2)]
async fn main() -> ExitCode {
    let Arguments { once } = Arguments::parse();
    exit_code(work(once).await)
}

async fn work(once: bool) -> anyhow::Result<ExitCode> {
    Process::run(load_settings("info")?, async |Process { assistant, stop, database }| {
        let mut workers = Workers::new(assistant.db().clone());
        serve(&assistant, &mut workers, if once { Start::AllNow } else { Start::OnSchedule })
            .await?;
        tracing::info!("working on {database}");
        if once {
            workers.drain(&stop).await?;
        } else {
            workers.run(&stop).await;
        }
        Ok(ExitCode::SUCCESS)
    })
    .await
}
