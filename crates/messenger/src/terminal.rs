//! The same chat in a terminal: a line is a message, and `#2` presses the second button.

use std::{
    io::{BufRead, IsTerminal, Write},
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use chrono::TimeDelta;
use db::{
    Db, Result, Tx,
    queue::{Finished, Lease, Workers},
};
use people::{Audience, invitations, presence, tokens};
use rustyline::{DefaultEditor, ExternalPrinter, error::ReadlineError};
use sanitize::Clean;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::{
    Event, Hooks, Incoming, Transport,
    formatted::Style,
    inbox::{self, Seat},
    outbox::{self, Outgoing, Print},
    saved_files,
};

/// A killed terminal counts as open for this long.
const OPEN_FOR: TimeDelta = TimeDelta::seconds(15);
const LOOK_EVERY: Duration = Duration::from_millis(10);
/// How long the end of input, or a scripted press, waits for background jobs.
const MAX_WAIT_FOR_JOBS: Duration = Duration::from_secs(60);
const MAX_LINE_BYTES: usize = 1 << 20;

type Printer = Arc<Mutex<Box<dyn FnMut(String) + Send>>>;

#[derive(Clone)]
struct Screen {
    db: Db,
    printer: Printer,
}

pub struct Terminal {
    screen: Screen,
    user: Audience,
    lines: mpsc::Receiver<String>,
    /// The terminal's modes from before line editing changed them.
    modes: Option<nix::sys::termios::Termios>,
}

impl Terminal {
    /// Starts reading standard input, with line editing if a person is typing.
    /// Line editing takes Ctrl-C as a key, not a signal, so it is passed on to `stop` from here.
    pub fn open(db: Db, user: Audience, stop: CancellationToken) -> anyhow::Result<Self> {
        let (sender, lines) = mpsc::channel(1);
        let mut printer: Box<dyn FnMut(String) + Send> =
            Box::new(|text| drop(writeln!(std::io::stdout(), "{text}")));
        let is_typed = std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
        let modes = nix::sys::termios::tcgetattr(std::io::stdin()).ok().filter(|_| is_typed);
        // Reading can't be cancelled, so it gets a thread that the process doesn't wait for.
        if is_typed {
            let mut editor = DefaultEditor::with_config(
                rustyline::Config::builder().auto_add_history(true).build(),
            )?;
            if let Ok(mut above_prompt) = editor.create_external_printer() {
                printer = Box::new(move |text| drop(above_prompt.print(text + "\n\n")));
            }
            std::thread::spawn(move || {
                let read = || {
                    let line = editor.readline("> ");
                    if matches!(line, Err(ReadlineError::Interrupted)) {
                        stop.cancel();
                    }
                    line.ok()
                };
                std::iter::from_fn(read).try_for_each(|line| sender.blocking_send(line))
            });
        } else {
            std::thread::spawn(move || {
                let mut lines = decoding::reader(std::io::stdin().lock())
                    .split(b'\n')
                    .map_while(std::result::Result::ok);
                lines.try_for_each(|line| {
                    sender.blocking_send(String::from_utf8_lossy(&line).into_owned())
                })
            });
        }
        Ok(Self {
            screen: Screen { db, printer: Arc::new(Mutex::new(printer)) },
            user,
            lines,
            modes,
        })
    }

    pub fn serve(&self, workers: &mut Workers) {
        workers.serve_only(&Print(self.user.space()), &self.screen, print_waiting);
    }

    /// Passes lines on until the input ends, and then waits for what is pending.
    pub async fn converse(&mut self, workers: &Workers, hooks: Hooks) -> anyhow::Result<()> {
        let (db, user) = (self.screen.db.clone(), self.user.clone());
        let mut tx = db.begin().await?;
        self.mark_open(&mut tx).await?;
        (hooks.wake)(&mut tx, &user).await?;
        tx.commit().await?;
        tokio::select! {
            ended = self.read_lines(workers) => ended,
            failed = stay_open(&db, &user) => Ok(failed?),
        }
    }

    pub async fn close(self) -> Result<()> {
        if let Some(modes) = &self.modes {
            // A signal may have come while a line was being edited.
            let _ = nix::sys::termios::tcsetattr(
                std::io::stdin(),
                nix::sys::termios::SetArg::TCSANOW,
                modes,
            );
        }
        let mut tx = self.screen.db.begin().await?;
        presence::set_terminal_open(&mut tx, &self.user, None).await?;
        tx.commit().await
    }

    async fn read_lines(&mut self, workers: &Workers) -> anyhow::Result<()> {
        while let Some(line) = self.lines.recv().await {
            if matches!(
                Audience::of(&mut self.screen.db.begin().await?, self.user.space()).await,
                Err(sqlx::Error::RowNotFound)
            ) {
                anyhow::bail!("this user has been erased; start the chat again to begin afresh");
            }
            let line = line.trim();
            match line.strip_prefix(['#', '№']).and_then(|number| number.trim().parse().ok()) {
                Some(number) => {
                    // A script means the buttons that are still on their way; a person, those in sight.
                    if self.modes.is_none() {
                        self.settle(workers).await?;
                    }
                    self.press(number).await?;
                }
                None if line.is_empty() => {}
                None if line.len() > MAX_LINE_BYTES => {
                    self.screen.show("A line may be up to 1 MiB long.".into())
                }
                None => self.say(line).await?,
            }
        }
        Ok(self.settle(workers).await?)
    }

    async fn say(&self, mut line: &str) -> Result<()> {
        if let Some(code) = invitations::find_code(line) {
            let mut tx = self.screen.db.begin().await?;
            if invitations::redeem_as(&mut tx, code, &self.user).await? {
                line = "/start";
            }
            tx.commit().await?;
        }
        self.submit(&Event::Message(Incoming::typed(line, self.screen.db.now()))).await
    }

    async fn press(&self, number: usize) -> Result<()> {
        let mut tx = self.screen.db.begin().await?;
        let last: Option<(i32, Vec<Clean>)> = sqlx::query_as(
            "SELECT message_id, buttons FROM outbox
             WHERE space_id = $1 AND transport = 'terminal' AND message_id IS NOT NULL AND buttons <> '{}'
             ORDER BY id DESC LIMIT 1",
        )
        .bind(self.user.space())
        .fetch_optional(&mut *tx)
        .await?;
        tx.commit().await?;
        let (message_id, buttons) = last.unwrap_or_default();
        match buttons.into_iter().nth(number.wrapping_sub(1)) {
            Some(data) => self.submit(&Event::Press { message_id, data, dates: None }).await?,
            None => {
                self.screen.show(format!("There is no button #{number}. / Кнопки #{number} нет."))
            }
        }
        Ok(())
    }

    async fn submit(&self, event: &Event) -> Result<()> {
        let mut tx = self.screen.db.begin().await?;
        self.mark_open(&mut tx).await?;
        inbox::accept(&mut tx, &self.user, Seat::default(), None, event, None).await?;
        tx.commit().await
    }

    async fn mark_open(&self, tx: &mut Tx) -> Result<()> {
        presence::set_terminal_open(tx, &self.user, Some(tx.now() + OPEN_FOR)).await
    }

    /// Waits for every line's answer, and for a while for the jobs that they started.
    async fn settle(&self, workers: &Workers) -> Result<()> {
        let unanswered =
            "SELECT EXISTS (SELECT FROM inbox WHERE space_id = $1 AND event IS NOT NULL)";
        loop {
            let mut tx = self.screen.db.begin().await?;
            if !sqlx::query_scalar::<_, bool>(unanswered)
                .bind(self.user.space())
                .fetch_one(&mut *tx)
                .await?
            {
                break;
            }
            tx.commit().await?;
            tokio::time::sleep(LOOK_EVERY).await;
        }
        let give_up = tokio::time::Instant::now() + MAX_WAIT_FOR_JOBS;
        while !workers.is_idle().await? && tokio::time::Instant::now() < give_up {
            tokio::time::sleep(LOOK_EVERY).await;
        }
        Ok(())
    }
}

async fn stay_open(db: &Db, user: &Audience) -> Result<()> {
    loop {
        db.clock().sleep(OPEN_FOR / 3).await;
        let mut tx = db.begin().await?;
        let until = tx.now() + OPEN_FOR;
        presence::keep_terminal_open(&mut tx, user, until).await?;
        tx.commit().await?;
    }
}

async fn print_waiting(screen: Screen, lease: Arc<Lease<Print>>) -> anyhow::Result<Finished> {
    loop {
        let mut tx = screen.db.begin().await?;
        let next = outbox::next(&mut tx, lease.job.0, Transport::Terminal).await?;
        let Some(due) = next.as_ref().filter(|next| next.not_before <= tx.now()) else {
            return lease.finish(tx, next.map(|next| next.not_before)).await;
        };
        let secret = match (due.part.invitation, due.part.revealed()) {
            (Some(invitation), _) => {
                Some(format!("/start {}", invitations::mint_code(&mut tx, invitation).await?))
            }
            (None, Some(token)) => Some(tokens::mint_secret(&mut tx, token).await?),
            (None, None) => due.part.secret_link.clone(),
        };
        screen.show(render(&due.part, secret, save_files(&due.part)));
        let message_id = due.part.replaces.unwrap_or(i32::try_from(due.id).unwrap_or(i32::MAX));
        outbox::record_delivery(&mut tx, due.id, &due.joined, message_id).await?;
        lease.commit(tx).await?;
    }
}

impl Screen {
    fn show(&self, text: String) {
        self.printer.lock().unwrap_or_else(PoisonError::into_inner)(text);
    }
}

/// Writes the message's picture and attachment to disk, and returns a line for each: its path, or what failed.
fn save_files(message: &Outgoing) -> Vec<String> {
    let picture = message.picture.iter().map(|file| (&file.name, file.png.as_slice()));
    let attachment = message.attachment.iter().map(|file| (&file.name, file.content.as_bytes()));
    let folder = saved_files::folder();
    let save = |(name, content): (&String, _)| match saved_files::save(&folder, name, content) {
        Ok(path) => format!("  {}", path.display()),
        Err(error) => {
            format!("  Can't save / Не удалось сохранить {}: {error}", folder.join(name).display())
        }
    };
    picture.chain(attachment).map(save).collect()
}

fn render(message: &Outgoing, secret: Option<String>, files: Vec<String>) -> String {
    let mut lines = vec![message.text.text().to_owned()];
    lines.retain(|text| !text.is_empty());
    lines.extend(files);
    lines.extend(secret);
    lines.extend(message.text.spans().iter().filter_map(|span| match &span.style {
        Style::Link { url } => Some(format!("  {url}")),
        _ => None,
    }));
    let mut numbers = 1..;
    for row in &message.buttons {
        let buttons = row
            .iter()
            .zip(&mut numbers)
            .map(|(button, number)| format!("  [#{number} {}]", button.label));
        lines.push(buttons.collect());
    }
    // Text from Notion or the model must not steer the terminal.
    lines.join("\n").replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "")
}
