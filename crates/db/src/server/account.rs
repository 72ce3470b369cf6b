//! The system user that Postgres runs as: we ourselves, unless we are root, which it refuses.

use std::ffi::OsStr;
use std::os::unix::fs::{MetadataExt, lchown};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, io};

use nix::unistd::{Uid, User};

use super::ServerError;

pub(super) enum Account {
    Ours,
    Other(User),
}

impl Account {
    /// For root, the owner of `folder` or of its parent comes first, so that a run under sudo
    /// doesn't take a person's database away from them.
    pub(super) fn for_folder(folder: &Path) -> Result<Self, ServerError> {
        if !Uid::effective().is_root() {
            return Ok(Self::Ours);
        }
        let owners = folder
            .ancestors()
            .take(2)
            .filter_map(|path| User::from_uid(fs::metadata(path).ok()?.uid().into()).ok()?);
        let stock =
            ["postgres", "nobody"].into_iter().filter_map(|name| User::from_name(name).ok()?);
        let user = owners.chain(stock).find(|user| !user.uid.is_root());
        user.map(Self::Other).ok_or(ServerError::NoAccount)
    }

    pub(super) fn name(&self) -> String {
        match self {
            Self::Ours => "this user".to_owned(),
            Self::Other(user) => format!("the user {}", user.name),
        }
    }

    /// A command that inherits neither our secrets and `PG*` settings nor the terminal's Ctrl-C.
    pub(super) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let kept = ["PATH", "LD_LIBRARY_PATH", "LOCALE_ARCHIVE"]
            .into_iter()
            .filter_map(|name| Some((name, env::var_os(name)?)));
        let mut command = Command::new(program);
        command.env_clear().envs(kept).envs([("LC_ALL", "C"), ("TZ", "UTC")]);
        command.current_dir("/").process_group(0).stdin(Stdio::null());
        if let Self::Other(user) = self {
            command.uid(user.uid.as_raw()).gid(user.gid.as_raw());
        }
        command
    }

    /// Gives `folder` and the named entries in it to this account, unless it has them already.
    /// The folder goes last: until then the account can't swap an entry for a link.
    pub(super) fn take_over(&self, folder: &Path, entries: &[&str]) -> io::Result<()> {
        let Self::Other(user) = self else { return Ok(()) };
        if fs::metadata(folder)?.uid() == user.uid.as_raw() {
            return Ok(());
        }
        for path in entries.iter().map(|name| folder.join(name)).filter(|path| path.exists()) {
            give_tree(&path, user)?;
        }
        give(folder, user)
    }
}

fn give_tree(path: &Path, user: &User) -> io::Result<()> {
    if fs::symlink_metadata(path)?.is_dir() {
        for entry in fs::read_dir(path)? {
            give_tree(&entry?.path(), user)?;
        }
    }
    give(path, user)
}

fn give(path: &Path, user: &User) -> io::Result<()> {
    lchown(path, Some(user.uid.as_raw()), Some(user.gid.as_raw()))
}
