//! Runs the main job on the built binaries against a real model, and counts the tries that each
//! step takes. `scripts/real-model.sh` builds and starts it.

mod installation;
mod relay;
mod steps;

use std::{env, fs, path::PathBuf, process::ExitCode};

use anyhow::Result;
use clap::Parser;
use memory::one_line;

use crate::{
    installation::Installation,
    relay::Relay,
    steps::{Miss, REMARKS, REQUESTS, Steps, Try},
};

const SUMMARY_TRIES: usize = 3;

/// Tries a model on the bot's main job. A key, if the server wants one, comes from OPENAI_API_KEY.
#[derive(Parser)]
#[command(bin_name = "scripts/real-model.sh")]
struct Arguments {
    /// Such as http://127.0.0.1:8080/v1
    base_url: String,
    model: String,
    /// Write every request and answer to this file, as JSON.
    #[arg(long, value_name = "FILE")]
    transcript: Option<PathBuf>,
}

#[tokio::main]
async fn main() -> Result<ExitCode> {
    let Arguments { base_url, model, transcript } = Arguments::parse();
    let (relay, relay_url) = Relay::start(&base_url, env::var("OPENAI_API_KEY").ok()).await?;
    let mut bot = Installation::new(&relay_url, &model).await?;
    let passed = main_job(&mut bot, &relay).await;
    bot.stop().await?;

    let exchanges = relay.exchanges();
    let refused = exchanges.iter().filter(|exchange| exchange.status != 200).count();
    println!("{} requests to the model, {refused} refused", exchanges.len());
    if let Some(path) = transcript {
        fs::write(path, serde_json::to_string_pretty(&*exchanges)?)?;
    }
    Ok(if passed? { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn main_job(bot: &mut Installation, relay: &Relay) -> Result<bool> {
    let (_, findings) = bot.run("todo_bot", &["doctor"]).await?;
    for finding in findings.lines().filter(|line| line.contains("Model")) {
        println!("doctor: {finding}");
    }
    if relay.exchanges().iter().all(|exchange| exchange.status != 200) {
        return Ok(false);
    }
    bot.start().await?;
    let steps = Steps { bot, relay };
    let called = until_done("tool call", REQUESTS, async |one| steps.tool_call(one).await).await?;
    let saved = until_done("preference", REMARKS, async |one| steps.preference(one).await).await?;
    let edited =
        saved && until_done("Notion edit", [()], async |()| steps.notion_edit().await).await?;
    let summed =
        until_done("summary", [(); SUMMARY_TRIES], async |()| steps.summary().await).await?;
    Ok(called && edited && summed)
}

/// Tries each input until one works. A fault of the bot's ends the step, so that no later try hides it.
async fn until_done<T>(
    step: &str,
    inputs: impl IntoIterator<Item = T>,
    attempt: impl AsyncFn(T) -> Result<Try>,
) -> Result<bool> {
    for (number, input) in (1..).zip(inputs) {
        let outcome = attempt(input).await?;
        let (verdict, seen) = match &outcome {
            Ok(seen) => ("done", seen),
            Err(Miss::Model(seen)) => ("the model chose badly", seen),
            Err(Miss::Server(seen)) => ("THE SERVER REFUSED", seen),
            Err(Miss::Bot(seen)) => ("THE BOT FAILED", seen),
        };
        println!("{step}, try {number}: {verdict}: {}", one_line(seen, 400));
        if matches!(outcome, Ok(_) | Err(Miss::Bot(_))) {
            return Ok(outcome.is_ok());
        }
    }
    Ok(false)
}
