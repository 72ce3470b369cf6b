//! One installation in a temporary folder: Postgres, the Telegram stand-in, and the bot's processes.

use std::{fs, os::unix::fs::PermissionsExt, path::PathBuf, process::Stdio};

use anyhow::{Context, Result, ensure};
use chrono::{Timelike, Utc};
use config::Settings;
use db::{Clock, Db, Server};
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use people::Audience;
use sqlx::{ConnectOptions, PgPool, postgres::PgConnectOptions};
use tempfile::TempDir;
use testkit::telegram::{Telegram, User};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

use crate::machine;

pub(crate) const OWNER: i64 = 1000;

pub(crate) struct Rig {
    pub(crate) db: Db,
    pub(crate) telegram: Telegram,
    pool: PgPool,
    settings: Vec<(&'static str, String)>,
    binary: PathBuf,
    // Dropped in this order: Postgres stops before its folder goes.
    server: Server,
    folder: TempDir,
}

pub(crate) struct Person {
    pub(crate) user: User,
    pub(crate) audience: Audience,
}

impl Rig {
    pub(crate) async fn start() -> Result<Self> {
        let folder = tempfile::tempdir()?;
        // Under root, Postgres runs as another user, who must be able to pass through.
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o711))?;
        let data = folder.path().join("data");
        let server = Server::open(None, &data).await?;
        let pool = server.pool(1).await?;
        let is_durable: bool = sqlx::query_scalar(
            "SELECT current_setting('fsync') = 'on' AND current_setting('synchronous_commit') = 'on'",
        )
        .fetch_one(&pool)
        .await?;
        ensure!(is_durable, "Postgres does not wait for the disk");

        let telegram = Telegram::start(testkit::system_time()).await;
        let settings = vec![
            ("TG_DATA_DIR", data.display().to_string()),
            ("TELEGRAM_BOT_TOKEN", telegram.token()),
            ("TELEGRAM_API_URL", telegram.url().to_owned()),
            ("TG_ADMIN_CHAT_IDS", OWNER.to_string()),
            ("TG_TZ", "Europe/Berlin".to_owned()),
        ];
        let db = Db::new(pool.clone(), Clock::system());
        let binary = env!("CARGO_BIN_EXE_todo_bot").into();
        Ok(Self { db, telegram, pool, settings, binary, server, folder })
    }

    /// With an empty data folder for the bot to set up, which is another `binary` if one is given.
    pub(crate) async fn apart(binary: Option<&std::path::Path>) -> Result<Self> {
        let mut rig = Self::start().await?;
        rig.leave_postgres().await;
        fs::remove_dir_all(rig.data_dir())?;
        rig.server = Server::open(None, &rig.data_dir()).await?;
        rig.binary = binary.map_or(rig.binary.clone(), Into::into);
        Ok(rig)
    }

    pub(crate) fn set(&mut self, name: &'static str, value: impl Into<String>) {
        self.settings.push((name, value.into()));
    }

    /// A zone in which it is about one o'clock in the afternoon.
    pub(crate) fn set_zone_far_from_notices(&mut self) {
        self.set("TG_TZ", format!("UTC{:+}", 13 - i64::from(Utc::now().hour())));
    }

    pub(crate) fn data_dir(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    pub(crate) fn postgres_file(&self, name: &str) -> PathBuf {
        self.data_dir().join("postgres").join(name)
    }

    pub(crate) async fn is_idle(&self) -> Result<bool> {
        let idle =
            "SELECT NOT EXISTS (SELECT FROM jobs WHERE lease IS NOT NULL OR next_run_at <= now())";
        Ok(sqlx::query_scalar(idle).fetch_one(&self.pool).await?)
    }

    /// Stops Postgres, so that it is for the bot to start it.
    pub(crate) async fn leave_postgres(&self) {
        self.pool.close().await;
        self.server.close().await;
    }

    pub(crate) fn settings(&self) -> Result<Settings> {
        Ok(Settings::from_pairs(self.settings.clone())?)
    }

    /// Admits `count` people who have written to the bot before. The first is its owner.
    pub(crate) async fn admit(&self, count: u32) -> Result<Vec<Person>> {
        let mut tx = self.db.begin().await?;
        sqlx::query(
            "WITH own AS (INSERT INTO spaces (kind) SELECT 'person' FROM generate_series(1, $1) RETURNING id),
                  shared AS (INSERT INTO spaces (kind) SELECT 'chat' FROM generate_series(1, $1) RETURNING id),
                  family AS (INSERT INTO spaces (kind) SELECT 'family' FROM generate_series(1, $1) RETURNING id),
                  person AS (INSERT INTO persons (space_id, family_id, user_id, access, is_owner, created_at)
                             SELECT own.id, family.id, $2 - 1 + number, 'invitation', false, now()
                             FROM (SELECT id, row_number() OVER () AS number FROM own) own
                             JOIN (SELECT id, row_number() OVER () AS number FROM family) family USING (number)
                             RETURNING space_id, user_id)
             INSERT INTO chats (space_id, kind, chat_id, person_id)
             SELECT id, 'private', user_id, space_id FROM person
             JOIN (SELECT id, $2 - 1 + row_number() OVER () AS user_id FROM shared) numbered USING (user_id)",
        )
        .bind(i64::from(count))
        .bind(OWNER)
        .execute(&mut *tx)
        .await?;
        let mut everyone = Audience::everyone(&mut tx).await?;
        tx.commit().await?;
        everyone.sort_by_key(|audience| audience.chat_id().0);
        let meet = |audience: Audience| {
            let user = self.telegram.user(audience.chat_id().0, "Anna", "en");
            user.say("/start");
            Person { user, audience }
        };
        let people = everyone.into_iter().map(meet).collect();
        // The greetings only open the chats; the bot is not to answer them.
        self.telegram.reset_update_ids(1);
        Ok(people)
    }

    /// Leaves the database as it would be had its rows come over months, not all just now.
    pub(crate) async fn age(&self) -> Result<()> {
        // Past the pool, which would migrate another build's database.
        let options = PgConnectOptions::new().socket(self.postgres_file("")).port(5432);
        let mut connection = options.username("todo_bot").database("postgres").connect().await?;
        sqlx::raw_sql("VACUUM ANALYZE").execute(&mut connection).await?;
        sqlx::raw_sql("CHECKPOINT").execute(&mut connection).await?;
        Ok(())
    }

    /// How many rows Postgres has read so far. A connection reports them within ten seconds.
    pub(crate) async fn rows_read(&self) -> Result<i64> {
        let read = "SELECT ((SELECT sum(seq_tup_read) FROM pg_stat_user_tables)
                          + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes))::bigint";
        Ok(sqlx::query_scalar(read).fetch_one(&self.pool).await?)
    }

    /// Closes the benchmark's own connection, and returns the process id of the server.
    pub(crate) async fn disconnect(&self) -> Result<i32> {
        let backend = sqlx::query_scalar("SELECT pg_backend_pid()").fetch_one(&self.pool).await?;
        let server = machine::parent(backend)?;
        self.pool.close().await;
        Ok(server)
    }

    /// The real binary, with this rig's settings and no others.
    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.binary);
        command
            .current_dir(&self.folder)
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "HOME"))
            .envs(self.settings.clone())
            .stdin(Stdio::null())
            .kill_on_drop(true);
        command
    }

    /// Starts `todo_bot run`, worker included, and waits until it serves.
    pub(crate) async fn run_bot(&self) -> Result<Bot> {
        let mut child = self.command().arg("run").stderr(Stdio::piped()).spawn()?;
        let pid = child.id().context("the bot has no process id")?.try_into()?;
        let mut log = BufReader::new(child.stderr.take().context("the bot has no log")?).lines();
        let mut opening = String::new();
        while !opening.contains("serving @") {
            let line = log.next_line().await?;
            opening += &line.with_context(|| format!("the bot didn't start: {opening}"))?;
        }
        tokio::spawn(async move {
            while let Ok(Some(line)) = log.next_line().await {
                if !line.contains(" INFO ") {
                    eprintln!("bot: {line}");
                }
            }
        });
        Ok(Bot { child, pid })
    }
}

pub(crate) struct Bot {
    child: Child,
    pub(crate) pid: i32,
}

impl Bot {
    pub(crate) async fn stop(mut self) -> Result<()> {
        kill(Pid::from_raw(self.pid), Signal::SIGTERM)?;
        let status = self.child.wait().await?;
        ensure!(status.success(), "the bot ended with {status}");
        Ok(())
    }

    /// `kill -9`.
    pub(crate) async fn kill(mut self) -> Result<()> {
        Ok(self.child.kill().await?)
    }
}
