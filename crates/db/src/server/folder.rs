//! The private folder of an embedded server: its files, its locks and the way to its socket.

use std::fs::{self, DirBuilder, File, OpenOptions, Permissions};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use nix::fcntl::OFlag;

use super::ServerError;
use super::error::At;

const NAME: &str = "postgres";
pub(super) const DATA: &str = "data";
/// `initdb` works here and the result is renamed, so a half-made database is never started.
pub(super) const UNFINISHED_DATA: &str = "data.unfinished";
pub(super) const LOG: &str = "server.log";
/// Held by whoever is starting, joining, leaving or stopping the server.
pub(super) const START_LOCK: &str = "start.lock";
/// Shared by all the processes that use the server.
pub(super) const USERS_LOCK: &str = "users.lock";
pub(super) const PID_FILE: &str = "data/postmaster.pid";
pub(super) const SOCKET: &str = ".s.PGSQL.5432";
pub(super) const SOCKET_LOCK: &str = ".s.PGSQL.5432.lock";

/// The longest socket path that every Unix takes.
const MAX_SOCKET_PATH: usize = 103;

pub(crate) fn has_embedded(data_dir: &Path) -> bool {
    data_dir.join(NAME).is_dir()
}

/// `<data folder>/postgres`. The server has no password: this folder's mode keeps others out.
pub(super) struct Folder {
    path: PathBuf,
    shortcut: Option<Shortcut>,
}

impl Folder {
    pub(super) fn create(data_dir: &Path) -> Result<Self, ServerError> {
        let path = data_dir.join(NAME);
        DirBuilder::new().recursive(true).mode(0o700).create(&path).at(&path)?;
        let path = path.canonicalize().at(&path)?;
        // This also fails on a folder that another user owns.
        fs::set_permissions(&path, Permissions::from_mode(0o700)).at(&path)?;
        let fits = path.join(SOCKET).to_str().is_some_and(|socket| socket.len() <= MAX_SOCKET_PATH);
        let shortcut = if fits { None } else { Some(Shortcut::to(&path).at(&path)?) };
        Ok(Self { path, shortcut })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn join(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// A name for this folder that is short enough to reach the socket by.
    pub(super) fn short_path(&self) -> &Path {
        match &self.shortcut {
            None => &self.path,
            Some(Shortcut::Descriptor { path, .. } | Shortcut::Link(path)) => path,
        }
    }

    /// Opens or creates a file. Root must not follow a link that the server's user put here.
    pub(super) fn open(&self, name: &str) -> Result<File, ServerError> {
        let path = self.join(name);
        let mut options = OpenOptions::new();
        options.create(true).read(true).append(true).mode(0o600);
        options.custom_flags(OFlag::O_NOFOLLOW.bits()).open(&path).at(&path)
    }

    /// Waits for a lock on the named file; `take` is [`File::lock`] or [`File::lock_shared`].
    pub(super) fn lock(
        &self,
        name: &str,
        take: fn(&File) -> io::Result<()>,
    ) -> Result<Lock, ServerError> {
        let file = self.open(name)?;
        take(&file).at(&self.join(name))?;
        Ok(Lock(file))
    }
}

/// A file lock, which the kernel also releases when the process is killed.
pub(super) struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing isn't enough while a child that another thread just forked has a copy.
        let _ = self.0.unlock();
    }
}

/// A second, short name for a folder. The socket stays inside, under the folder's protection.
enum Shortcut {
    /// Linux names each open descriptor, which leaves nothing to clean up or to hijack.
    Descriptor { path: PathBuf, _open: File },
    /// Elsewhere, a link with an unguessable name in the temp folder, private on macOS.
    Link(PathBuf),
}

impl Shortcut {
    fn to(folder: &Path) -> io::Result<Self> {
        if let Ok(process) = fs::canonicalize("/proc/self/fd") {
            let open = File::open(folder)?;
            return Ok(Self::Descriptor {
                path: process.join(open.as_raw_fd().to_string()),
                _open: open,
            });
        }
        let link = std::env::temp_dir().join(format!("todo_bot-{:016x}", fastrand::u64(..)));
        symlink(folder, &link)?;
        Ok(Self::Link(link))
    }
}

impl Drop for Shortcut {
    fn drop(&mut self) {
        if let Self::Link(link) = self {
            let _ = fs::remove_file(link);
        }
    }
}
