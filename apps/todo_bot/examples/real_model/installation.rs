//! The built binaries in a folder of their own, with stand-ins for Telegram and Notion.

use std::{env, fs, os::unix::fs::PermissionsExt, time::Duration};

use anyhow::{Context, Result, ensure};
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use sqlx::PgPool;
use tempfile::TempDir;
use testkit::{
    notion::Notion,
    system_time,
    telegram::{Sent, Telegram, User},
};
use tokio::process::{Child, Command};

pub(crate) const OWNER: i64 = 7;
/// For one turn. A first prompt takes minutes on a small machine.
const DEADLINE: Duration = Duration::from_secs(1200);
const BETWEEN_LOOKS: Duration = Duration::from_millis(500);

pub(crate) struct Installation {
    pub(crate) notion: Notion,
    pub(crate) user: User,
    telegram: Telegram,
    processes: Vec<Child>,
    pool: PgPool,
    // Dropped in this order: Postgres stops before its folder goes.
    server: db::Server,
    folder: TempDir,
}

impl Installation {
    pub(crate) async fn new(base_url: &str, model: &str) -> Result<Self> {
        let (telegram, notion) =
            (Telegram::start(system_time()).await, Notion::start(system_time()).await);
        let folder = tempfile::tempdir()?;
        // Under root, Postgres runs as another user, who must be able to pass through.
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o711))?;
        let settings = [
            format!("TELEGRAM_BOT_TOKEN={}\nTELEGRAM_API_URL={}", telegram.token(), telegram.url()),
            format!("NOTION_TOKEN={}\nNOTION_BASE_URL={}", notion.token(), notion.url()),
            format!("OPENAI_BASE_URL={base_url}\nTG_AI_MODEL={model}"),
            format!("TG_AI_DEADLINE_SECONDS={}\nTG_ADMIN_CHAT_IDS={OWNER}", DEADLINE.as_secs()),
            "TG_DATA_DIR=data\nTG_TZ=UTC\nTG_MEMORY_POLL_SECONDS=2\nNOTION_REQUESTS_PER_MINUTE=6000".to_owned(),
        ];
        fs::write(folder.path().join(".env"), settings.join("\n"))?;
        let server = db::Server::open(None, &folder.path().join("data")).await?;
        let (pool, user) = (server.pool(1).await?, telegram.user(OWNER, "Ann", "en"));
        Ok(Self { notion, user, telegram, processes: Vec::new(), pool, server, folder })
    }

    fn command(&self, binary: &str, arguments: &[&str]) -> Result<Command> {
        let path = env::current_exe()?.with_file_name("..").join(binary);
        ensure!(path.exists(), "{binary} is not built; run scripts/real-model.sh");
        let mut command = Command::new(path);
        command.args(arguments).current_dir(&self.folder).kill_on_drop(true).env_clear();
        command.envs(env::vars_os().filter(|(name, _)| name == "PATH" || name == "HOME"));
        command.env("RUST_LOG", "warn");
        Ok(command)
    }

    /// Runs a command to its end, and gives whether it succeeded and what it printed.
    pub(crate) async fn run(&self, binary: &str, arguments: &[&str]) -> Result<(bool, String)> {
        let output = self.command(binary, arguments)?.output().await?;
        Ok((output.status.success(), String::from_utf8([output.stdout, output.stderr].concat())?))
    }

    pub(crate) async fn start(&mut self) -> Result<()> {
        let link = self.notion.link(&self.notion.add_page("Home"));
        let (succeeded, output) = self.run("todo_bot", &["notion", "setup", &link]).await?;
        ensure!(succeeded, "notion setup failed: {output}");
        for (binary, arguments) in
            [("todo_bot", &["run", "--no-worker"][..]), ("reminders_worker", &[])]
        {
            self.processes.push(self.command(binary, arguments)?.spawn()?);
        }
        Ok(())
    }

    pub(crate) async fn ask(&self, text: &str) -> Result<Vec<Sent>> {
        self.user.say(text);
        self.hear().await
    }

    /// All that the bot has said by the time that it has nothing left to do.
    pub(crate) async fn hear(&self) -> Result<Vec<Sent>> {
        let is_idle = "SELECT NOT EXISTS (SELECT FROM jobs WHERE NOT dead AND (lease IS NOT NULL OR next_run_at <= now()))";
        let idle = async {
            loop {
                tokio::time::sleep(BETWEEN_LOOKS).await;
                if self.telegram.unconfirmed() == 0
                    && sqlx::query_scalar(is_idle).fetch_one(&self.pool).await?
                {
                    return Ok(self.user.take_events());
                }
            }
        };
        tokio::time::timeout(DEADLINE * 2, idle).await.context("the bot never finished its work")?
    }

    pub(crate) async fn summary(&self) -> Result<Option<String>> {
        let query = sqlx::query_scalar("SELECT summary FROM chat_summaries WHERE summary <> ''");
        Ok(query.fetch_optional(&self.pool).await?)
    }

    pub(crate) async fn stop(mut self) -> Result<()> {
        for process in &mut self.processes {
            if let Some(id) = process.id() {
                kill(Pid::from_raw(id.try_into()?), Signal::SIGTERM)?;
            }
            process.wait().await?;
        }
        self.pool.close().await;
        self.server.close().await;
        Ok(())
    }
}
