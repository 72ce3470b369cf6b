//! `todo_bot chat`.

use std::io::IsTerminal;

use anyhow::Result;
use config::Settings;
use db::queue::Workers;
use messenger::terminal::Terminal;
use people::{ChatId, admission};
use reminders_worker::{Process, Start, log_to_stderr};

pub(crate) async fn run(settings: Settings, user: Option<i64>) -> Result<()> {
    log_to_stderr("warn");
    Process::run(settings, async |Process { assistant, stop, .. }| {
        let db = assistant.db();
        let mut tx = db.begin().await?;
        let user = admission::terminal_user(&mut tx, user.map(ChatId)).await?;
        tx.commit().await?;
        if std::io::stdin().is_terminal() {
            eprintln!("Type a message, or /start. #1 presses the first button; Ctrl-D leaves.");
        }

        let mut workers = Workers::new(db.clone());
        assistant.serve_turns(&mut workers, Some(user.space()));
        reminders_worker::serve(&assistant, &mut workers, Start::OnSchedule).await?;
        let mut terminal = Terminal::open(db.clone(), user)?;
        terminal.serve(&mut workers);
        let conversation = async {
            let ended = stop.run_until_cancelled(terminal.converse(&workers)).await;
            stop.cancel();
            ended.unwrap_or(Ok(()))
        };
        let (ended, ()) = tokio::join!(conversation, workers.run(&stop));
        terminal.close().await?;
        ended
    })
    .await
}
