//! Parses a PDF in a process of its own, so that no file can crash, stall or swell the bot.
//!
//! The file goes in on standard input, and the result comes out as JSON.

use std::{
    io::{self, Read, Write},
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use nix::sys::resource::{Resource, getrlimit, setrlimit};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    process::Command,
    time::timeout,
};

use crate::{Contents, Fault, MAX_IMAGE_BYTES, pdf};

/// The argument on which a program is to call [`run`].
pub const COMMAND: &str = "read-pdf";

const MAX_MEMORY_BYTES: u64 = 256 << 20;
const MAX_CPU_SECONDS: u64 = 10;
/// By the wall clock, which a busy machine uses up faster.
const DEADLINE: Duration = Duration::from_secs(30);
const MAX_OUTPUT_BYTES: u64 = 2 * MAX_IMAGE_BYTES as u64;

/// The running program. On Linux this path outlasts an upgrade that replaces its file.
pub fn own_program() -> PathBuf {
    let link = PathBuf::from("/proc/self/exe");
    if link.exists() { link } else { std::env::current_exe().unwrap_or(link) }
}

/// The child's side.
pub fn run() -> io::Result<()> {
    for (resource, limit) in [
        (Resource::RLIMIT_DATA, MAX_MEMORY_BYTES),
        (Resource::RLIMIT_CPU, MAX_CPU_SECONDS),
        (Resource::RLIMIT_CORE, 0),
    ] {
        let limit = limit.min(getrlimit(resource)?.1);
        setrlimit(resource, limit, limit)?;
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    io::stdout().write_all(&serde_json::to_vec(&pdf::read(&bytes))?)
}

/// The parent's side. The child gets none of the settings, and is killed if it is late.
pub(crate) async fn parse(program: &Path, bytes: Vec<u8>) -> Result<Contents, Fault> {
    let mut child = Command::new(program)
        .arg(COMMAND)
        .env_clear()
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        // A panic's message may quote the file.
        .stderr(Stdio::null())
        .kill_on_drop(true)
        .spawn()
        .map_err(|error| {
            tracing::warn!("can't start {} to read a PDF: {error}", program.display());
            Fault::NoParser
        })?;
    let (mut input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(Fault::NoParser)?;
    let exchange = async {
        // A child that has stopped reading tells why by its exit.
        let _ = input.write_all(&bytes).await;
        drop((input, bytes));
        let mut answer = Vec::new();
        output.take(MAX_OUTPUT_BYTES).read_to_end(&mut answer).await?;
        io::Result::Ok((child.wait().await?, answer))
    };
    match timeout(DEADLINE, exchange).await {
        // Each limit ends it by a signal, which leaves no code.
        Ok(Ok((status, answer))) if status.code().is_some() => {
            serde_json::from_slice(&answer).unwrap_or(Err(Fault::Damaged))
        }
        _ => Err(Fault::TooComplex),
    }
}
