//! Reading an export of ours, or Telegram Desktop's. The whole file is checked before anything is stored.

mod check;
mod forgotten;
mod numbers;
mod own;
mod repairs;
mod rows;
mod telegram;
mod telegram_file;
mod telegram_message;

use std::{
    collections::BTreeMap,
    fs::File,
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use chrono::{DateTime, Utc};
use config::Settings;
use db::Db;
use people::{Audience, ChatId};
pub use telegram_file::Unreadable;

use crate::Error;

/// Is told of each further run of bytes that has been read.
pub type Progress = Arc<dyn Fn(u64) + Send + Sync>;

/// What to do with messages that are older than the TTL.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OldMessages {
    /// Spare all the file's messages from the TTL.
    Keep,
    /// Leave them to the next clean-up.
    Expire,
}

/// A file that has been read through and found sound.
pub struct Survey {
    path: PathBuf,
    content: Content,
    pub messages: u64,
    /// Those that the TTL would erase at once.
    pub expired: u64,
    /// The messages of a Telegram history that are left out for their faults.
    pub unreadable: Unreadable,
}

/// What a file tells of the person whose it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whose {
    /// It says so or, being a Telegram chat of two, shows which side exported it.
    Named(ChatId),
    Unknown,
}

enum Content {
    Own(own::Export),
    Telegram(telegram::Layout),
}

#[derive(Debug, Default)]
pub struct Imported {
    /// How many rows were new, by section.
    pub new: BTreeMap<&'static str, u64>,
    /// How many messages were left out for what has been forgotten here since the export.
    pub forgotten: usize,
}

impl Survey {
    /// Blocks. Messages from before `expiry` count as expired.
    pub fn of(
        path: &Path,
        expiry: Option<DateTime<Utc>>,
        progress: Progress,
    ) -> Result<Self, Error> {
        let (found, mut count, unreadable) =
            telegram::survey(repaired(open(path, progress)?), expiry)?;
        let content = match found {
            telegram::Found::Chats(chats) => Content::Telegram(chats),
            telegram::Found::OurExport => {
                let export = own::Export::read(open(path, Arc::new(|_| ()))?)?;
                export.perishable_messages().for_each(|sent_at| count.add(sent_at, expiry));
                Content::Own(export)
            }
            telegram::Found::Nothing => return Err(Error::UnknownFormat),
        };
        Ok(Self {
            path: path.to_owned(),
            content,
            messages: count.messages,
            expired: count.expired,
            unreadable,
        })
    }

    pub fn whose(&self) -> Whose {
        match &self.content {
            Content::Own(export) => export.whose(),
            Content::Telegram(layout) => layout.whose(),
        }
    }

    /// Safe to repeat, also after an interruption.
    pub async fn import(
        self,
        db: &Db,
        settings: &Settings,
        person: &Audience,
        old: OldMessages,
        progress: Progress,
    ) -> Result<Imported, Error> {
        match self.content {
            Content::Own(export) => export.import(db, settings, person, old).await,
            Content::Telegram(chats) => {
                let new = telegram::import(
                    repaired(open(&self.path, progress)?),
                    chats,
                    db,
                    settings,
                    person,
                    old,
                )
                .await?;
                Ok(Imported { new: [("messages", new)].into(), forgotten: 0 })
            }
        }
    }
}

fn open(path: &Path, progress: Progress) -> std::io::Result<impl BufRead + Send + 'static + use<>> {
    Ok(decoding::reader(Counted { file: File::open(path)?, progress }))
}

/// For Telegram's files alone: a fault in one of ours is damage.
fn repaired(file: impl BufRead) -> impl Read {
    BufReader::new(repairs::Repaired::new(file))
}

struct Counted {
    file: File,
    progress: Progress,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.file.read(buffer).inspect(|bytes| (self.progress)(*bytes as u64))
    }
}
