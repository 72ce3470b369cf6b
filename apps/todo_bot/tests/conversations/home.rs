//! A folder in which the real binaries run.

use std::{
    path::{Path, PathBuf},
    process::Stdio,
};

use nix::{sys::signal, unistd::Pid};
use tempfile::TempDir;
use tokio::{
    io::AsyncWriteExt,
    process::{Child, Command},
};

/// An empty folder to run in, with a relative data folder inside.
pub(crate) struct Home(pub(crate) TempDir);

impl Home {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn write_env(&self, text: &str) {
        std::fs::write(self.0.path().join(".env"), text).unwrap();
    }

    pub(crate) fn command(&self, binary: &Path, arguments: &[&str]) -> Command {
        let mut command = Command::new(binary);
        command.args(arguments).current_dir(self.0.path()).env_clear().kill_on_drop(true);
        command.envs(
            ["PATH", "HOME"].into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))),
        );
        command
            .env("TG_DATA_DIR", "my data")
            .env("TZ", "UTC")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        command
    }

    pub(crate) fn bot(&self, arguments: &[&str]) -> Child {
        self.command(Path::new(env!("CARGO_BIN_EXE_todo_bot")), arguments).spawn().unwrap()
    }

    /// Whether it succeeded, and all that it printed.
    pub(crate) async fn run(&self, arguments: &[&str], input: &str) -> (bool, String) {
        let mut command = self.command(Path::new(env!("CARGO_BIN_EXE_todo_bot")), arguments);
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).await.unwrap();
        let output = child.wait_with_output().await.unwrap();
        (
            output.status.success(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }

    pub(crate) async fn succeed(&self, arguments: &[&str], input: &str) -> String {
        let (succeeded, output) = self.run(arguments, input).await;
        assert!(succeeded, "{output}");
        output
    }

    pub(crate) fn postmaster(&self) -> Option<Pid> {
        let pid_file =
            std::fs::read_to_string(self.0.path().join("my data/postgres/data/postmaster.pid"))
                .ok()?;
        Some(Pid::from_raw(pid_file.lines().next()?.parse().ok()?))
    }
}

impl Drop for Home {
    /// After a failed test, its killed binaries leave their Postgres behind.
    fn drop(&mut self) {
        if let Some(postmaster) = self.postmaster() {
            let _ = signal::kill(postmaster, signal::SIGQUIT);
        }
    }
}

/// Cargo builds it for the worker's own test, which `cargo test --workspace` includes.
pub(crate) fn worker() -> PathBuf {
    let path = Path::new(env!("CARGO_BIN_EXE_todo_bot")).with_file_name("reminders_worker");
    assert!(path.exists(), "run the tests with ./test, which builds reminders_worker too");
    path
}

pub(crate) async fn stop(mut child: Child, with: signal::Signal) {
    signal::kill(Pid::from_raw(child.id().unwrap().try_into().unwrap()), with).unwrap();
    assert!(child.wait().await.unwrap().success());
}
