//! Both real binaries under steady traffic, while they are killed, Postgres is restarted and the
//! stand-ins fail. `CHAOS_KILLS`, `CHAOS_SEED` and `CHAOS_BINARIES` set the run; see docs/surviving.md.
//!
//! The seed fixes the traffic and the mischief, but not where in its work each process is hit.

mod audit;
mod faults;
mod traffic;
mod wishes;

use std::{fs::File, path::PathBuf, process::Stdio, time::Duration};

use chrono::{Timelike, Utc};
use db::Server;
use fastrand::Rng;
use nix::sys::signal::{self, Signal};
use sqlx::{AssertSqlSafe, PgPool};
use testkit::{eventually, notion::Notion, openai::OpenAi, system_time, telegram::Telegram};
use tokio::{
    process::Child,
    time::{Instant, sleep},
};

use self::{audit::Doubts, traffic::Traffic};
use crate::home::{Home, stop, worker};

const KILLS_FOR_EACH_RESTART: u64 = 10;
const LONGER_THAN_A_LEASE: Duration = Duration::from_secs(12);
/// Above a send's longest backoff, a dead process's lease and a poll's longest pause together.
const MAX_RECOVERY: Duration = Duration::from_secs(180);

struct Stage {
    telegram: Telegram,
    model: OpenAi,
    notion: Notion,
    pool: PgPool,
    // Dropped in this order: Postgres stops before its folder goes.
    _server: Server,
    home: Home,
}

fn number(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |value| value.trim().parse().expect(variable))
}

fn binary(name: &str) -> PathBuf {
    match std::env::var_os("CHAOS_BINARIES") {
        Some(folder) => PathBuf::from(folder).join(name),
        None => worker().with_file_name(name),
    }
}

#[tokio::test]
async fn nothing_is_lost_or_done_twice() {
    let (kills, seed) = (number("CHAOS_KILLS", 6), number("CHAOS_SEED", 1));
    let (stage, mut rng) = (Stage::set_up().await, Rng::with_seed(seed));
    let mut traffic = Traffic::new(&stage.telegram, rng.fork()).await;
    let mut processes = [stage.start(0), stage.start(1)];
    let (mut doubts, mut restarts) = (Doubts::default(), 0);
    traffic.greet().await;

    let mischief = async {
        for kill in 0..kills {
            faults::order(&stage, &mut rng);
            sleep(Duration::from_millis(rng.u64(300..1500))).await;
            let victim = rng.usize(..processes.len());
            processes[victim].kill().await.unwrap();
            doubts.note_kill(&stage.pool).await;
            processes[victim] = stage.start(victim);
            if kill % KILLS_FOR_EACH_RESTART == 2 {
                let since = Utc::now();
                let down_for = if restarts % 3 == 1 { LONGER_THAN_A_LEASE } else { Duration::ZERO };
                stage.restart_postgres(&mut rng, &mut processes, down_for).await;
                doubts.note_downtime(since..Utc::now());
                restarts += 1;
            }
        }
    };
    tokio::select! {
        () = mischief => {}
        () = traffic.flow() => {}
    }
    faults::heal(&stage);
    stage.recover(&mut processes, &mut traffic).await;
    for process in processes {
        stop(process, Signal::SIGTERM).await;
    }
    stage.finish_sync().await;

    println!("seed {seed}: {kills} times kill -9, {restarts} restarts of Postgres");
    audit::report(&stage, &traffic, doubts).await;
}

impl Stage {
    async fn set_up() -> Self {
        let (telegram, model) = (Telegram::start(system_time()).await, OpenAi::start().await);
        let (notion, home) = (Notion::start(system_time()).await, Home::new());
        traffic::teach(&model);
        let everyone: Vec<_> = traffic::CHATS.map(|chat| chat.to_string()).collect();
        let settings = [
            ("TELEGRAM_BOT_TOKEN", telegram.token()),
            ("TELEGRAM_API_URL", telegram.url().into()),
            ("TG_ADMIN_CHAT_IDS", everyone[0].clone()),
            ("TG_ALLOWED_USER_IDS", everyone.join(",")),
            ("TG_FLOOD_LIMITS", "off".into()),
            ("OPENAI_API_KEY", model.key()),
            ("OPENAI_BASE_URL", model.base_url()),
            ("TG_AI_DEADLINE_SECONDS", "3".into()),
            ("NOTION_TOKEN", notion.token().into()),
            ("NOTION_BASE_URL", notion.url().into()),
            ("NOTION_REQUESTS_PER_MINUTE", "100000".into()),
            ("NOTION_PREFERENCES_DB_ID", notion.add_preferences_database().id()),
            ("NOTION_TASKS_DB_ID", notion.add_tasks_database().id()),
            // Early afternoon, so that no digest falls into the run.
            ("TG_TZ", format!("UTC{:+}", 13 - i64::from(Utc::now().hour()))),
            ("TG_PRIVATE_CALENDARS", "on".into()),
            ("TG_MEMORY_POLL_SECONDS", "2".into()),
        ];
        home.write_env(&settings.map(|(name, value)| format!("{name}={value}\n")).concat());
        // This share only looks on: it is for the binaries to bring Postgres back.
        let server = Server::open(None, &home.0.path().join("my data")).await.unwrap();
        let pool = server.pool(1).await.unwrap();
        // Everyone has agreed to their preferences going to Notion, and their pictures to the model.
        let mut tx = db::Db::new(pool.clone(), db::Clock::system()).begin().await.unwrap();
        let chats = Vec::from_iter(traffic::CHATS);
        people::admission::admit_listed(&mut tx, &chats[..1], &chats).await.unwrap();
        for person in people::Audience::everyone(&mut tx).await.unwrap() {
            sync::agree(&mut tx, &person).await.unwrap();
            people::picture_consent::set(&mut tx, &person, "127.0.0.1", true).await.unwrap();
        }
        let marry = "UPDATE persons tom SET family_id = ann.family_id FROM persons ann
                     WHERE ann.user_id % 2 = 0 AND tom.user_id = ann.user_id + 1";
        sqlx::query(marry).execute(&mut *tx).await.unwrap();
        tx.commit().await.unwrap();
        Self { telegram, model, notion, pool, _server: server, home }
    }

    /// The bot is 0, and the worker 1.
    fn start(&self, which: usize) -> Child {
        let mut command = match which {
            0 => self.home.command(&binary("todo_bot"), &["run", "--no-worker"]),
            _ => self.home.command(&binary("reminders_worker"), &[]),
        };
        let log = File::options().create(true).append(true).open(self.home.0.path().join("log"));
        command.stdout(Stdio::null()).stderr(log.unwrap()).spawn().unwrap()
    }

    /// As a service manager would, for one that lost Postgres while it was starting.
    fn start_any_that_ended(&self, processes: &mut [Child]) {
        for (which, process) in processes.iter_mut().enumerate() {
            if process.try_wait().unwrap().is_some() {
                *process = self.start(which);
            }
        }
    }

    async fn restart_postgres(&self, rng: &mut Rng, processes: &mut [Child], down_for: Duration) {
        // Nobody can start it while this is held.
        let start_lock =
            File::open(self.home.0.path().join("my data/postgres/start.lock")).unwrap();
        start_lock.lock().unwrap();
        let old = self.home.postmaster().unwrap();
        // A clean stop, an immediate one, and a crash.
        signal::kill(old, [Signal::SIGINT, Signal::SIGQUIT, Signal::SIGKILL][rng.usize(..3)])
            .unwrap();
        sleep(down_for).await;
        drop(start_lock);
        eventually("Postgres to be started again", async || {
            self.start_any_that_ended(processes);
            self.home.postmaster().filter(|new| *new != old)
        })
        .await;
        eventually("Postgres to answer", async || self.count("spaces").await.ok()).await;
    }

    /// Gives up quietly, so that the audit can say what is missing.
    async fn recover(&self, processes: &mut [Child], traffic: &mut Traffic<'_>) {
        let deadline = Instant::now() + MAX_RECOVERY;
        let unfinished = "(SELECT FROM inbox WHERE event IS NOT NULL UNION ALL SELECT FROM outbox WHERE part IS NOT NULL
                           UNION ALL SELECT FROM reminders WHERE next_at IS NOT NULL
                           UNION ALL SELECT FROM calendars WHERE is_confirmed AND read_from IS NULL) work";
        // News would wait half a minute for an Undo that nobody here presses.
        let hurry_news = "WITH news AS (UPDATE outbox SET not_before = now() WHERE part IS NOT NULL AND not_before > now() RETURNING space_id)
                          UPDATE jobs SET next_run_at = now() WHERE kind = 'send' AND lease IS NULL AND key IN (SELECT space_id::text FROM news)";
        while Instant::now() < deadline
            && (self.telegram.unconfirmed() > 0
                || self.count(unfinished).await.unwrap() > 0
                || traffic.listen())
        {
            traffic.listen();
            sqlx::query(hurry_news).execute(&self.pool).await.unwrap();
            self.start_any_that_ended(processes);
            sleep(Duration::from_millis(100)).await;
        }
    }

    /// A row whose writer was killed is left alone for minutes, in case its request is still on its
    /// way. With both processes stopped none is, so those waits are skipped.
    async fn finish_sync(&self) {
        let skip_waits = "UPDATE preferences_sync SET busy_until = now() WHERE busy_until > now();
                          UPDATE items_sync SET busy_until = now() WHERE busy_until > now();
                          UPDATE notion_databases SET paused_until = NULL;
                          UPDATE jobs SET next_run_at = now() WHERE kind = 'notion_pass';
                          UPDATE notion_sync_queue SET next_run_at = now()";
        sqlx::raw_sql(skip_waits).execute(&self.pool).await.unwrap();
        let once =
            self.home.command(&binary("reminders_worker"), &["--once"]).output().await.unwrap();
        assert!(once.status.success(), "{once:?}");
    }

    async fn count(&self, rows: &str) -> sqlx::Result<i64> {
        let query = AssertSqlSafe(format!("SELECT count(*) FROM {rows}"));
        sqlx::query_scalar(query).fetch_one(&self.pool).await
    }
}
