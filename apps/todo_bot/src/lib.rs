//! The Telegram bot, put together.

mod webhook;

use std::{
    io::{self, Write},
    net::SocketAddr,
    time::Duration,
};

use anyhow::{Context, Result};
use assistant::Assistant;
use config::Language;
use db::queue::Workers;
use messenger::telegram::{self, Intake, Sender, Telegram};
use people::invitations;
use reminders_worker::{HOOKS, Start};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

const RETRY_GREETING_AFTER: Duration = Duration::from_secs(5);

/// Starts answering HTTP. Every route of the program is put together here.
pub async fn listen(assistant: &Assistant, address: SocketAddr) -> Result<api::Server> {
    let mut router = api::router(assistant.services().clone());
    let has_webhook = assistant.settings().telegram.iter().any(|bot| bot.webhook.is_some());
    if let Some(telegram) = assistant.telegram().filter(|_| has_webhook) {
        router = router.merge(webhook::router(telegram.clone(), intake(assistant, telegram)));
    }
    let server = api::Server::start(address, router).await?;
    tracing::info!("listening on http://{}", server.address());
    Ok(server)
}

fn intake(assistant: &Assistant, telegram: &Telegram) -> Intake {
    let (db, access) = (assistant.db().clone(), assistant.settings().access.clone());
    let assistant = assistant.clone();
    let refusal = move |stranger, language: Option<&str>| assistant.refusal(stranger, language);
    Intake::new(db, telegram.clone(), HOOKS, access, refusal)
}

pub struct Bot {
    assistant: Assistant,
    telegram: Telegram,
    workers: Workers,
}

impl Bot {
    pub async fn new(assistant: Assistant, with_worker: bool) -> Result<Self> {
        let telegram = assistant
            .telegram()
            .context("TELEGRAM_BOT_TOKEN is not set; get one from @BotFather")?
            .clone();
        let db = assistant.db();
        // Only here: a worker or a terminal may well be started without these settings.
        assistant.dismiss_unlisted().await?;

        let mut workers = Workers::new(db.clone());
        assistant.serve_turns(&mut workers, None);
        if with_worker {
            reminders_worker::serve(&assistant, &mut workers, Start::OnSchedule).await?;
        } else {
            Sender { db: db.clone(), telegram: telegram.clone(), hooks: HOOKS }.serve(&mut workers);
        }
        Ok(Self { assistant, telegram, workers })
    }

    /// Runs until `stop`, or until Telegram refuses the token at the start.
    pub async fn run(&self, stop: &CancellationToken) -> Result<()> {
        let intake = intake(&self.assistant, &self.telegram);
        let updates = async {
            match self.assistant.settings().telegram.as_ref().and_then(|bot| bot.webhook.as_ref()) {
                Some(url) => intake.ask_for_posts(url).await,
                // On the runtime's own threads, each answer from Postgres wakes one thread fewer.
                None => {
                    if let Err(error) = AbortOnDropHandle::new(tokio::spawn(intake.run())).await
                        && let Ok(panic) = error.try_into_panic()
                    {
                        std::panic::resume_unwind(panic);
                    }
                }
            }
        };
        let greeting = async {
            let greeted = stop.run_until_cancelled(self.greet()).await.unwrap_or(Ok(()));
            greeted.inspect_err(|_| stop.cancel())
        };
        let watching = async { tokio::join!(updates, self.assistant.watch_database()) };
        tokio::join!(greeting, stop.run_until_cancelled(watching), self.workers.run(stop)).0
    }

    /// Whether nothing that this bot does is due or under way.
    pub async fn is_idle(&self) -> Result<bool> {
        Ok(self.workers.is_idle().await?)
    }

    /// Prints the owner's link if one is needed, and sets the menu.
    async fn greet(&self) -> Result<()> {
        let username = loop {
            match self.telegram.username().await {
                Ok(username) => break username,
                Err(error @ telegram::Error::Unauthorized) => return Err(error.into()),
                Err(_) => tokio::time::sleep(RETRY_GREETING_AFTER).await,
            }
        };
        tracing::info!("serving @{username}");
        let mut tx = self.assistant.db().begin().await?;
        let code = invitations::owner_code(&mut tx).await?;
        tx.commit().await?;
        if let Some(code) = code {
            // A closed output is no reason to stop serving.
            let _ = writeln!(
                io::stdout(),
                "Open this link to become the bot's owner. It works once:\n{}",
                Telegram::link(&username, &code)
            );
        }

        let chosen = self.assistant.settings().language;
        for (code, language) in [(None, Language::English), (Some("ru"), Language::Russian)] {
            if let Err(error) =
                self.telegram.set_menu(code, Assistant::menu(chosen.unwrap_or(language))).await
            {
                tracing::warn!("the menu stays as it was: {error}");
            }
        }
        Ok(())
    }
}
