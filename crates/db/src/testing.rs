//! A fresh, migrated database for each test, on one throwaway server that all tests share.
//!
//! The server lives under the system's temp folder. Its files stay there between runs, which saves
//! an `initdb`, and may be deleted whenever no test is running.

use std::fs::{self, DirBuilder, File};
use std::io::ErrorKind;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::thread;

use anyhow::{Context, Result, ensure};
use nix::errno::Errno;
use nix::sys::signal::kill;
use nix::sys::stat::Mode;
use nix::unistd::{Pid, Uid, mkfifo};
use sha2::{Digest, Sha256};
use sqlx::postgres::PgConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, PgConnection, PgPool};
use tokio::sync::OnceCell;

use crate::server::{Cluster, connect, lazy_pool, migrate, migrator};

const SETTINGS: &[&str] = &[
    "fsync=off",
    "synchronous_commit=off",
    "full_page_writes=off",
    "autovacuum=off",
    "max_connections=400",
    "shared_buffers=64MB",
    "max_wal_size=512MB",
];
const POOL_SIZE: u32 = 8;
/// Each set of migrations has a template; this many of the newest are kept.
const KEPT_TEMPLATES: usize = 12;

/// Waits for the end of standard input, then stops the server whose pid file is `$1`.
const WATCHDOG: &str = r#"read -r _; read -r pid <"$1" && kill -INT "$pid""#;

static SERVER: LazyLock<SharedServer> = LazyLock::new(|| {
    SharedServer::join().unwrap_or_else(|error| panic!("no Postgres for the tests: {error:#}"))
});

/// A database of one test's own, dropped with the value.
pub struct TestDatabase {
    name: String,
}

impl TestDatabase {
    /// Panics, saying what to install, if there is no Postgres.
    pub async fn create() -> Self {
        // The process id tells a later run whether the database has been abandoned.
        let name = format!("test_{}_{:016x}", std::process::id(), fastrand::u64(..));
        // The previous test process may take the server down just as this one arrives.
        if copy_template(&name).await.is_err() {
            let retry = async {
                SERVER.cluster.ensure_running()?;
                copy_template(&name).await
            };
            retry.await.unwrap_or_else(|error| panic!("can't create a test database: {error:#}"));
        }
        Self { name }
    }

    /// A `DATABASE_URL` for this database, good in other processes too.
    pub fn url(&self) -> String {
        options(&self.name).to_url_lossy().into()
    }

    /// A new pool, set up like the product's.
    pub async fn pool(&self) -> PgPool {
        lazy_pool(&options(&self.name), POOL_SIZE)
    }
}

impl Drop for TestDatabase {
    fn drop(&mut self) {
        let remove = || -> Result<()> {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            runtime.block_on(async {
                let mut admin = connect(&SERVER.cluster.connect_options()).await?;
                drop_database(&mut admin, &self.name).await?;
                Ok(admin.close().await?)
            })
        };
        // The test's own runtime can't be blocked on. After a failure, a later run sweeps up.
        let _ = thread::scope(|scope| scope.spawn(remove).join());
    }
}

struct SharedServer {
    cluster: Cluster,
    /// A static is never dropped, so a watchdog stops the server. It reads a named pipe that each
    /// test process holds open, and so wakes when the last of them has ended, in whatever way.
    _lifeline: File,
}

impl SharedServer {
    fn join() -> Result<Self> {
        let home = std::env::temp_dir().join(format!("todo_bot-tests-{}", Uid::effective()));
        create_private_folder(&home).with_context(|| format!("can't use {}", home.display()))?;
        let home = home.canonicalize()?;

        let pipe = home.join("lifeline");
        match mkfifo(&pipe, Mode::S_IRUSR | Mode::S_IWUSR) {
            Ok(()) | Err(Errno::EEXIST) => {}
            Err(error) => return Err(error.into()),
        }
        let lifeline = File::options().read(true).write(true).open(&pipe)?;
        Command::new("/bin/sh")
            .args(["-c", WATCHDOG, "sh"])
            .arg(home.join("postgres/data/postmaster.pid"))
            .stdin(File::open(&pipe)?)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;

        let cluster = Cluster::at(&home, SETTINGS)?;
        cluster
            .ensure_running()
            .with_context(|| format!("if it is damaged, delete {}", home.display()))?;
        Ok(Self { cluster, _lifeline: lifeline })
    }
}

fn create_private_folder(path: &Path) -> Result<()> {
    match DirBuilder::new().mode(0o700).create(path) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error.into()),
        _ => {}
    }
    let owner = fs::symlink_metadata(path)?.uid();
    ensure!(owner == Uid::effective().as_raw(), "another user owns it; set TMPDIR");
    Ok(())
}

fn options(database: &str) -> PgConnectOptions {
    SERVER.cluster.connect_options().database(database)
}

async fn copy_template(name: &str) -> Result<()> {
    static TEMPLATE: OnceCell<String> = OnceCell::const_new();
    let template = TEMPLATE.get_or_try_init(prepare_template).await?;
    let mut admin = connect(&SERVER.cluster.connect_options()).await?;
    execute(&mut admin, format!("CREATE DATABASE {name} TEMPLATE {template}")).await?;
    Ok(admin.close().await?)
}

/// Returns the name of a database that has been through this build's migrations.
async fn prepare_template() -> Result<String> {
    let mut hash = Sha256::new();
    for migration in migrator().iter() {
        hash.update(migration.version.to_be_bytes());
        hash.update(&migration.checksum);
    }
    let template = format!("migrated_{}", hex::encode(&hash.finalize()[..8]));

    let mut admin = connect(&SERVER.cluster.connect_options()).await?;
    sqlx::query("SELECT pg_advisory_lock(1)").execute(&mut admin).await?;
    let databases: Vec<String> =
        sqlx::query_scalar("SELECT datname::text FROM pg_database ORDER BY oid DESC")
            .fetch_all(&mut admin)
            .await?;
    let other_templates =
        databases.iter().filter(|name| name.starts_with("migrated_") && **name != template);
    let abandoned = databases.iter().filter(|name| is_abandoned(name));
    for name in other_templates.skip(KEPT_TEMPLATES).chain(abandoned) {
        drop_database(&mut admin, name).await?;
    }
    if !databases.contains(&template) {
        // Built under another name, so that a killed run leaves no half-migrated template.
        drop_database(&mut admin, "unfinished").await?;
        execute(&mut admin, "CREATE DATABASE unfinished".to_owned()).await?;
        let pool = lazy_pool(&options("unfinished"), 1);
        let migrated = migrate(&pool).await;
        pool.close().await;
        migrated?;
        execute(&mut admin, format!("ALTER DATABASE unfinished RENAME TO {template}")).await?;
    }
    admin.close().await?;
    Ok(template)
}

/// Whether this is a test's database whose process has ended.
fn is_abandoned(database: &str) -> bool {
    let pid = database.strip_prefix("test_").and_then(|rest| rest.split('_').next()?.parse().ok());
    pid.is_some_and(|pid| kill(Pid::from_raw(pid), None) == Err(Errno::ESRCH))
}

async fn drop_database(admin: &mut PgConnection, name: &str) -> sqlx::Result<()> {
    // FORCE alone would do, but it sleeps 100 ms whenever it finds a connection.
    sqlx::query("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1")
        .bind(name)
        .execute(&mut *admin)
        .await?;
    execute(admin, format!("DROP DATABASE IF EXISTS {name} WITH (FORCE)")).await
}

/// Runs a statement made of names that this module chose.
async fn execute(admin: &mut PgConnection, statement: String) -> sqlx::Result<()> {
    sqlx::query(AssertSqlSafe(statement)).execute(admin).await.map(drop)
}
