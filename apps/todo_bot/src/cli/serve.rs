//! `todo_bot serve`.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::Result;
use config::Settings;
use db::queue::Workers;
use reminders_worker::{Process, Start};

const USUAL_PORT: u16 = 8080;

pub(crate) async fn run(settings: Settings) -> Result<()> {
    let address =
        settings.http.address.unwrap_or(SocketAddr::from((Ipv4Addr::LOCALHOST, USUAL_PORT)));
    if settings.http.token.is_none() {
        tracing::warn!(
            "TG_API_TOKEN is not set, so only tokens from /token are served; `todo_bot chat` gives one"
        );
    }
    Process::run(settings, async |Process { assistant, stop, database }| {
        let mut workers = Workers::new(assistant.db().clone());
        reminders_worker::serve(&assistant, &mut workers, Start::OnSchedule).await?;
        tracing::info!("working on {database}");
        let server = todo_bot::listen(&assistant, address).await?;
        tokio::join!(workers.run(&stop), server.run(&stop));
        Ok(())
    })
    .await
}
