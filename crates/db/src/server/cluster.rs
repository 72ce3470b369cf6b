//! Creating, starting and stopping the Postgres processes of one folder.
//!
//! Every Postgres program that we start inherits a locked descriptor of the folder, so the lock is
//! held exactly while one of them lives. A process id can't tell that: it outlasts a `kill -9` as
//! a zombie, and belongs to someone else after a reboot.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use sqlx::postgres::{PgConnectOptions, PgSslMode};

use super::account::Account;
use super::error::At;
use super::folder::{
    DATA, Folder, LOG, PID_FILE, SOCKET, SOCKET_LOCK, START_LOCK, UNFINISHED_DATA, USERS_LOCK,
};
use super::{ServerError, binaries};

const SUPERUSER: &str = "todo_bot";
/// Locales that fold Cyrillic; older macOS lacks the first.
const LOCALES: [&str; 2] = ["C.UTF-8", "en_US.UTF-8"];
/// Long enough for crash recovery on a slow disk.
const START_TIMEOUT: Duration = Duration::from_secs(120);
const STOP_TIMEOUT: Duration = Duration::from_secs(30);
const POLL_INTERVAL: Duration = Duration::from_millis(10);
const MAX_LOG_BYTES: u64 = 1 << 20;

const SETTINGS: &[&str] = &[
    "cluster_name=todo_bot",
    "listen_addresses=",
    "port=5432",
    // Relative to the data, which keeps it short and free of characters that need quoting.
    "unix_socket_directories=..",
    "unix_socket_permissions=0700",
    "max_connections=60",
    "shared_buffers=16MB",
    "maintenance_work_mem=16MB",
    "autovacuum_max_workers=1",
    "max_parallel_workers_per_gather=0",
    "max_logical_replication_workers=0",
    "jit=off",
    "min_wal_size=32MB",
    "max_wal_size=128MB",
    // A failed statement's message can quote a value, so only the server's own life is logged.
    "log_min_messages=log",
    "log_min_error_statement=panic",
    "log_error_verbosity=terse",
    "log_checkpoints=off",
    "logging_collector=off",
];

/// Moves the folder's descriptor from standard input, the only way to pass one without `unsafe`.
const LAUNCHER: &str = r#"exec "$@" 9<&0 </dev/null"#;
/// The folder as a launched program can name it on Linux, even if it may not enter the parents.
const INHERITED_FOLDER: &str = "/proc/self/fd/9";

pub(crate) struct Cluster {
    pub(super) folder: Folder,
    overrides: &'static [&'static str],
}

impl Cluster {
    /// The cluster in `data_dir`, which will start with `overrides` on top of the usual settings.
    pub(crate) fn at(
        data_dir: &Path,
        overrides: &'static [&'static str],
    ) -> Result<Self, ServerError> {
        Ok(Self { folder: Folder::create(data_dir)?, overrides })
    }

    pub(super) fn path(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn connect_options(&self) -> PgConnectOptions {
        PgConnectOptions::new_without_pgpass()
            .socket(self.folder.short_path())
            .port(5432)
            .ssl_mode(PgSslMode::Disable)
            .username(SUPERUSER)
            .database("postgres")
    }

    /// Returns once the server takes connections, creating and starting it if need be.
    pub(crate) fn ensure_running(&self) -> Result<(), ServerError> {
        let _turn = self.folder.lock(START_LOCK, File::lock)?;
        // Processes that are there but not ready are on their way up or out: see which.
        self.wait(START_TIMEOUT, "is stuck", || self.is_ready() || !self.has_processes())?;
        if self.is_ready() { Ok(()) } else { self.start() }
    }

    /// Asks for a fast, clean shutdown and waits for it. The caller holds the start lock.
    pub(super) fn stop(&self) -> Result<(), ServerError> {
        let Some(pid) = self.postmaster().filter(|_| self.has_processes()) else { return Ok(()) };
        // If it has just died by itself, so much the better.
        let _ = kill(pid, Signal::SIGINT);
        self.wait(STOP_TIMEOUT, "did not stop in time", || !self.has_processes())
    }

    pub(super) fn has_processes(&self) -> bool {
        File::open(self.path())
            .is_ok_and(|folder| matches!(folder.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// Empties a log that has grown too long. The server appends, so it needn't be told.
    pub(super) fn trim_log(&self) {
        if fs::metadata(self.folder.join(LOG)).is_ok_and(|log| log.len() > MAX_LOG_BYTES)
            && let Ok(log) = self.folder.open(LOG)
        {
            let _ = log.set_len(0);
        }
    }

    /// The server's main process, unless its id is known to have passed to something else.
    pub(super) fn postmaster(&self) -> Option<Pid> {
        let pid_file = fs::read_to_string(self.folder.join(PID_FILE)).ok()?;
        let pid = pid_file.lines().next()?.parse().ok().filter(|&pid| pid > 1)?;
        let is_postgres = match fs::read_to_string(format!("/proc/{pid}/stat")) {
            Ok(stat) => stat.contains("postgres") && !stat.contains(") Z "),
            Err(_) => !has_procfs(),
        };
        is_postgres.then(|| Pid::from_raw(pid))
    }

    fn is_ready(&self) -> bool {
        // A killed server leaves "ready" behind, but its socket refuses.
        fs::read(self.folder.join(PID_FILE))
            .is_ok_and(|file| file.trim_ascii_end().ends_with(b"\nready"))
            && UnixStream::connect(self.folder.short_path().join(SOCKET)).is_ok()
    }

    fn start(&self) -> Result<(), ServerError> {
        let account = Account::for_folder(self.path())?;
        let version = self.data_version()?;
        let programs = binaries::find(&account, &self.folder.join(DATA), version.as_deref())?;
        self.trim_log();
        for name in [LOG, USERS_LOCK] {
            self.folder.open(name)?;
        }
        account.take_over(self.path(), &[DATA, LOG, START_LOCK, USERS_LOCK]).at(self.path())?;
        if version.is_none() {
            self.create_data(&account, &programs)?;
        }
        if self.postmaster().is_none() {
            // Postgres would take any process with the old id for a running server.
            for path in [PID_FILE, SOCKET_LOCK].map(|name| self.folder.join(name)) {
                unless_missing(fs::remove_file(&path)).at(&path)?;
            }
        }

        let settings = SETTINGS.iter().chain(self.overrides).flat_map(|setting| ["-c", setting]);
        let program = programs.join("postgres");
        let mut server =
            self.command(&account, &program, DATA)?.args(settings).spawn().at(&program)?;
        thread::spawn(move || server.wait());
        self.wait(START_TIMEOUT, "did not start in time", || {
            self.is_ready() || !self.has_processes()
        })?;
        if self.is_ready() { Ok(()) } else { Err(self.failure("did not start")) }
    }

    /// The major version that made the data, or `None` if there is no data yet.
    fn data_version(&self) -> Result<Option<String>, ServerError> {
        let data = self.folder.join(DATA);
        match fs::read_to_string(data.join("PG_VERSION")) {
            Ok(version) => Ok(Some(version.trim().to_owned())),
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error).at(&data),
            Err(_) if fs::read_dir(&data).is_ok_and(|mut entries| entries.next().is_some()) => {
                Err(ServerError::NotACluster(data))
            }
            Err(_) => Ok(None),
        }
    }

    fn create_data(&self, account: &Account, programs: &Path) -> Result<(), ServerError> {
        let (program, unfinished) = (programs.join("initdb"), self.folder.join(UNFINISHED_DATA));
        for locale in LOCALES {
            unless_missing(fs::remove_dir_all(&unfinished)).at(&unfinished)?;
            let status = self
                .command(account, &program, UNFINISHED_DATA)?
                .args(["--username", SUPERUSER, "--auth=trust", "--encoding=UTF8"])
                .args(["--locale", locale, "--lc-messages=C"])
                .args(self.overrides.contains(&"fsync=off").then_some("--no-sync"))
                .status()
                .at(&program)?;
            if status.success() {
                fs::rename(&unfinished, self.folder.join(DATA)).at(&unfinished)?;
                return File::open(self.path())
                    .and_then(|folder| folder.sync_all())
                    .at(self.path());
            }
        }
        Err(self.failure("could not be created"))
    }

    /// A Postgres program that works on the subfolder `data`, holding the folder's lock.
    fn command(
        &self,
        account: &Account,
        program: &Path,
        data: &str,
    ) -> Result<Command, ServerError> {
        let folder = File::open(self.path()).at(self.path())?;
        folder.lock().at(self.path())?;
        let seen_as = match account {
            Account::Other(_) if has_procfs() => PathBuf::from(INHERITED_FOLDER),
            _ => self.path().to_owned(),
        };
        let mut command = account.command("/bin/sh");
        command.args(["-c", LAUNCHER, "sh"]).arg(program).arg("-D").arg(seen_as.join(data));
        command.stdin(folder).stdout(Stdio::null()).stderr(self.folder.open(LOG)?);
        Ok(command)
    }

    fn wait(
        &self,
        timeout: Duration,
        problem: &'static str,
        done: impl Fn() -> bool,
    ) -> Result<(), ServerError> {
        let deadline = Instant::now() + timeout;
        while !done() {
            if Instant::now() > deadline {
                return Err(self.failure(problem));
            }
            thread::sleep(POLL_INTERVAL);
        }
        Ok(())
    }

    fn failure(&self, problem: &'static str) -> ServerError {
        let log = fs::read(self.folder.join(LOG)).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let lines: Vec<_> = log.lines().collect();
        let output = lines[lines.len().saturating_sub(5)..].join("\n");
        ServerError::Launch { path: self.path().to_owned(), problem, output }
    }
}

fn has_procfs() -> bool {
    Path::new("/proc/self/fd").exists()
}

fn unless_missing(removal: io::Result<()>) -> io::Result<()> {
    removal.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
