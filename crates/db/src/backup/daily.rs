//! The folder of daily backups beside the embedded server.

use std::fs::{self, DirBuilder};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, lchown};
use std::path::{Path, PathBuf};

use chrono::{DateTime, NaiveDateTime, Utc};
use nix::unistd::Uid;

use super::file::{Reader, UNFINISHED};
use super::save::save_from;
use super::{BackupError, Contents, Result};
use crate::Db;
use crate::server::{connect, has_embedded};

const FOLDER: &str = "backups";
const NAME: &str = "daily-%Y-%m-%dT%H%M%SZ.backup";
const UNFINISHED_START: &str = ".daily-";
/// Days with a backup, not days gone by: a long pause or a wrong clock must not clear the folder.
const KEPT_DAYS: usize = 7;

#[derive(Clone)]
pub struct Daily {
    data_dir: PathBuf,
}

pub struct DailyFile {
    pub path: PathBuf,
    pub made_at: DateTime<Utc>,
}

impl Daily {
    /// `None` if `data_dir` has no embedded server.
    pub fn beside_embedded(data_dir: &Path) -> Option<Self> {
        has_embedded(data_dir).then(|| Self { data_dir: data_dir.to_owned() })
    }

    pub fn latest(&self, now: DateTime<Utc>) -> Option<DailyFile> {
        self.newest_first(now).into_iter().next()
    }

    /// Makes a backup, and removes old ones only once that has been verified.
    pub async fn take(&self, db: &Db) -> Result<Contents> {
        let (folder, now) = (self.folder(), db.now());
        let failure = |reason| BackupError::Write { path: folder.clone(), reason };
        match DirBuilder::new().mode(0o700).create(&folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            created => created.and_then(|()| self.hand_over(&folder)).map_err(failure)?,
        }
        // What a killed process left.
        for (name, path) in self.files() {
            if name.starts_with(UNFINISHED_START) && name.ends_with(UNFINISHED) {
                remove(&path);
            }
        }

        let path = folder.join(now.format(NAME).to_string());
        let contents = save_from(connect(&db.pool.connect_options()).await?, &path, now).await?;
        self.hand_over(&path).map_err(failure)?;

        let files = self.newest_first(now);
        let days = files.chunk_by(|a, b| a.made_at.date_naive() == b.made_at.date_naive());
        days.skip(KEPT_DAYS).flatten().for_each(|file| remove(&file.path));
        Ok(contents)
    }

    pub(super) fn folder(&self) -> PathBuf {
        self.data_dir.join(FOLDER)
    }

    /// The daily ones whatever their date or state, and any that someone made there by hand.
    pub(super) fn all_backups(&self) -> Vec<PathBuf> {
        let is_backup = |(name, path): &(String, PathBuf)| {
            let is_daily = NaiveDateTime::parse_from_str(name, NAME).is_ok();
            path.is_file()
                && !name.ends_with(UNFINISHED)
                && (is_daily || Reader::open(path).is_ok())
        };
        self.files().filter(is_backup).map(|(_, path)| path).collect()
    }

    /// Those dated after `now` are left out, or a clock that was once ahead would stop backups.
    fn newest_first(&self, now: DateTime<Utc>) -> Vec<DailyFile> {
        let dated = self.files().filter_map(|(name, path)| {
            let made_at = NaiveDateTime::parse_from_str(&name, NAME).ok()?.and_utc();
            (made_at <= now && path.is_file()).then_some(DailyFile { path, made_at })
        });
        let mut files: Vec<_> = dated.collect();
        files.sort_by_key(|file| std::cmp::Reverse(file.made_at));
        files
    }

    fn files(&self) -> impl Iterator<Item = (String, PathBuf)> {
        let entries = fs::read_dir(self.folder()).into_iter().flatten().flatten();
        entries.filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.path())))
    }

    /// A run under sudo must not leave files that the data folder's owner can't use.
    fn hand_over(&self, path: &Path) -> io::Result<()> {
        if !Uid::effective().is_root() {
            return Ok(());
        }
        let owner = fs::metadata(&self.data_dir)?;
        lchown(path, Some(owner.uid()), Some(owner.gid()))
    }
}

fn remove(path: &Path) {
    if let Err(error) = fs::remove_file(path) {
        tracing::warn!("can't remove the old backup {}: {error}", path.display());
    }
}
