//! `todo_bot chat`.

use std::{io::IsTerminal, time::Duration};

use anyhow::Result;
use config::Settings;
use db::queue::Workers;
use messenger::{inbox, terminal::Terminal};
use people::{ChatId, admission};
use reminders_worker::{HOOKS, Process, Start};

/// Enough to finish a write, and too little for a person to notice. A job waiting for the model is cut short.
const GRACE: Duration = Duration::from_millis(500);
const OPENING: &str = "Write in English or Russian. Try:
  remind me in 1 minute to stretch
  schedule dentist on Friday at 2pm
  buy milk and bread
/help has the rest. #1 presses the first button; Ctrl-D leaves.";

pub(crate) async fn run(settings: Settings, user: Option<i64>) -> Result<()> {
    Process::run(settings, async |Process { assistant, stop, .. }| {
        let db = assistant.db();
        let mut tx = db.begin().await?;
        let user = admission::terminal_user(&mut tx, user.map(ChatId)).await?;
        tx.commit().await?;
        if std::io::stdin().is_terminal() {
            super::hint(OPENING);
        }

        let (mut workers, space) = (Workers::new(db.clone()), user.space());
        assistant.serve_turns(&mut workers, Some(space));
        reminders_worker::serve(&assistant, &mut workers, Start::OnSchedule).await?;
        let mut terminal = Terminal::open(db.clone(), user, stop.clone())?;
        terminal.serve(&mut workers);
        let conversation = async {
            let ended = stop.run_until_cancelled(terminal.converse(&workers, HOOKS)).await;
            stop.cancel();
            ended.unwrap_or(Ok(()))
        };
        let is_cut_short = async {
            tokio::select! {
                () = workers.run(&stop) => false,
                () = async { stop.cancelled().await; tokio::time::sleep(GRACE).await } => true,
            }
        };
        let (ended, is_cut_short) = tokio::join!(conversation, is_cut_short);
        terminal.close().await?;
        if is_cut_short {
            let mut tx = db.begin().await?;
            inbox::hand_back(&mut tx, space).await?;
            tx.commit().await?;
        }
        ended
    })
    .await
}
