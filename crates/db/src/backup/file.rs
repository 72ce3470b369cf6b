//! The backup file. Every later release must go on reading this format.
//!
//! It is one gzip stream, whose checksum and length reveal damage. Inside are lines: the title, a
//! [`Header`], and [`Entry`]s, in JSON. After a table come its rows in the text form of `COPY`,
//! which all versions of Postgres share, and a line `\.`.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::catalog::{Migration, Sequence, Table};
use super::{BackupError, Contents, Result};
use crate::server::blocking;

const TITLE: &str = "todo_bot backup, format ";
const FORMAT: &str = "1\n";
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// No row reads like this, since `COPY` doubles each backslash.
const END_OF_ROWS: &[u8] = b"\\.\n";
const CHUNK_BYTES: usize = 1 << 17;
const MAX_JSON_BYTES: u64 = 1 << 20;
/// Ends the hidden name that a backup has until it is verified.
pub(super) const UNFINISHED: &str = ".unfinished";

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub(super) made_at: DateTime<Utc>,
    pub(super) release: String,
    pub(super) migrations: Vec<Migration>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Entry {
    Table(Table),
    Sequence(Sequence),
    End,
}

/// Dropped before it has finished, it leaves nothing behind.
pub(super) struct Writer {
    path: PathBuf,
    unfinished: NamedTempFile,
    /// `None` only while another thread is compressing into it.
    gzip: Option<GzEncoder<File>>,
    pending: Vec<u8>,
}

impl Writer {
    /// Only an earlier backup or an empty file may be at `path`.
    pub(super) fn create(path: &Path, header: &Header) -> Result<Self> {
        if let Ok(present) = fs::metadata(path)
            && !(present.is_file() && (present.len() == 0 || Reader::open(path).is_ok()))
        {
            return Err(BackupError::InTheWay(path.to_owned()));
        }
        let create = || -> io::Result<Self> {
            // A link is written through, not replaced.
            let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            let (folder, name) =
                path.parent().zip(path.file_name()).ok_or(ErrorKind::InvalidFilename)?;
            let unfinished = tempfile::Builder::new()
                .prefix(&format!(".{}.", name.display()))
                .suffix(UNFINISHED)
                .tempfile_in(folder.canonicalize()?)?;
            let gzip = GzEncoder::new(unfinished.as_file().try_clone()?, Compression::fast());
            let pending = [TITLE, FORMAT].concat().into_bytes();
            let mut writer = Self { path, unfinished, gzip: Some(gzip), pending };
            writer.json(header)?;
            Ok(writer)
        };
        create().map_err(|reason| BackupError::Write { path: path.to_owned(), reason })
    }

    pub(super) fn entry(&mut self, entry: &Entry) -> Result<()> {
        self.json(entry).map_err(|reason| self.failure(reason))
    }

    pub(super) async fn rows(&mut self, rows: &[u8]) -> Result<()> {
        self.pending.extend_from_slice(rows);
        if self.pending.len() >= CHUNK_BYTES {
            self.gzip = Some(self.compress().await?);
        }
        Ok(())
    }

    pub(super) fn end_rows(&mut self) {
        self.pending.extend_from_slice(END_OF_ROWS);
    }

    /// Puts the file on disk, reads it back, and only then gives it its name.
    pub(super) async fn finish(mut self) -> Result<Contents> {
        self.entry(&Entry::End)?;
        let gzip = self.compress().await?;
        let Self { path, unfinished, .. } = self;
        blocking(move || {
            let failure = |reason| BackupError::Write { path: path.clone(), reason };
            gzip.finish().and_then(|file| file.sync_all()).map_err(failure)?;
            let (_, contents) = Reader::open(unfinished.path())?.verify()?;
            unfinished.persist(&path).map_err(|error| failure(error.error))?;
            // Some network file systems can't sync a folder; the file is whole all the same.
            let _ = path.parent().map(|folder| File::open(folder)?.sync_all());
            Ok(contents)
        })
        .await
    }

    fn json(&mut self, value: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.pending, value)?;
        self.pending.push(b'\n');
        Ok(())
    }

    /// Off the async threads, so that a slow disk delays no reminder.
    async fn compress(&mut self) -> Result<GzEncoder<File>> {
        let (gzip, chunk) = (self.gzip.take(), std::mem::take(&mut self.pending));
        let written = blocking(move || -> io::Result<_> {
            let mut gzip = gzip.ok_or(ErrorKind::Interrupted)?;
            gzip.write_all(&chunk)?;
            Ok(gzip)
        });
        written.await.map_err(|reason| self.failure(reason))
    }

    fn failure(&self, reason: io::Error) -> BackupError {
        BackupError::Write { path: self.path.clone(), reason }
    }
}

pub(super) struct Reader {
    path: PathBuf,
    input: BufReader<MultiGzDecoder<File>>,
    is_in_rows: bool,
    is_at_line_start: bool,
}

impl Reader {
    /// Reads the title, which leaves the header next.
    pub(super) fn open(path: &Path) -> Result<Self> {
        let mut magic = Vec::new();
        let mut open = || -> io::Result<File> {
            let mut file = File::open(path)?;
            (&file).take(2).read_to_end(&mut magic)?;
            file.rewind()?;
            Ok(file)
        };
        let file = open().map_err(|reason| BackupError::Read { path: path.to_owned(), reason })?;
        if magic != GZIP_MAGIC {
            return Err(BackupError::NotABackup(path.to_owned()));
        }
        let input = BufReader::with_capacity(CHUNK_BYTES, MultiGzDecoder::new(file));
        let mut reader =
            Self { path: path.to_owned(), input, is_in_rows: false, is_at_line_start: true };
        let mut title = Vec::new();
        reader.line(&mut title, MAX_JSON_BYTES)?;
        match title.strip_prefix(TITLE.as_bytes()) {
            None => Err(BackupError::NotABackup(reader.path)),
            Some(format) if format == FORMAT.as_bytes() => Ok(reader),
            // Unless the checksum tells that the number is merely damaged.
            Some(_) => match io::copy(&mut reader.input, &mut io::sink()) {
                Ok(_) => Err(BackupError::NewerRelease),
                Err(error) => Err(reader.failure(error)),
            },
        }
    }

    /// Reads all that follows the title.
    pub(super) fn verify(mut self) -> Result<(Header, Contents)> {
        let header = self.header()?;
        let mut contents = Contents { made_at: header.made_at, tables: 0, rows: 0 };
        loop {
            match self.entry()? {
                Entry::Table(_) => contents.tables += 1,
                Entry::Sequence(_) => {}
                Entry::End => return Ok((header, contents)),
            }
            while let Some(rows) = self.rows()? {
                contents.rows += rows.iter().filter(|&&byte| byte == b'\n').count() as u64;
            }
        }
    }

    pub(super) fn header(&mut self) -> Result<Header> {
        self.json()
    }

    /// Skips any unread rows. [`Entry::End`] comes only if the whole file has proved sound.
    pub(super) fn entry(&mut self) -> Result<Entry> {
        while self.rows()?.is_some() {}
        let entry = self.json()?;
        self.is_in_rows = matches!(entry, Entry::Table(_));
        if matches!(entry, Entry::End) {
            match self.input.read(&mut [0]) {
                Ok(0) => {}
                Ok(_) => return Err(self.damaged()),
                Err(error) => return Err(self.failure(error)),
            }
        }
        Ok(entry)
    }

    /// The next piece of the current table's rows, which may end within a row.
    pub(super) fn rows(&mut self) -> Result<Option<Vec<u8>>> {
        let mut chunk = Vec::new();
        while self.is_in_rows && chunk.len() < CHUNK_BYTES {
            let (start, is_whole_line) = (chunk.len(), self.is_at_line_start);
            self.line(&mut chunk, CHUNK_BYTES as u64)?;
            if is_whole_line && chunk[start..] == *END_OF_ROWS {
                chunk.truncate(start);
                self.is_in_rows = false;
            }
        }
        Ok((!chunk.is_empty()).then_some(chunk))
    }

    fn json<T: DeserializeOwned>(&mut self) -> Result<T> {
        let mut line = Vec::new();
        self.line(&mut line, MAX_JSON_BYTES)?;
        serde_json::from_slice(&line).map_err(|_| self.damaged())
    }

    /// Appends the rest of the line, or `limit` bytes of it.
    fn line(&mut self, bytes: &mut Vec<u8>, limit: u64) -> Result<()> {
        match (&mut self.input).take(limit).read_until(b'\n', bytes) {
            Ok(0) => return Err(self.damaged()),
            Ok(_) => self.is_at_line_start = bytes.ends_with(b"\n"),
            Err(error) => return Err(self.failure(error)),
        }
        Ok(())
    }

    /// An error that isn't the system's comes from gzip.
    fn failure(&self, reason: io::Error) -> BackupError {
        match reason.raw_os_error() {
            Some(_) => BackupError::Read { path: self.path.clone(), reason },
            None => self.damaged(),
        }
    }

    fn damaged(&self) -> BackupError {
        BackupError::Damaged(self.path.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fuzz_a_file_is_read_whole_or_called_damaged() {
        let sample = concat!(
            "todo_bot backup, format 1\n",
            r#"{"made_at":"2027-01-13T07:20:00Z","release":"0.1.0","migrations":[{"version":1,"checksum":"ab"}]}"#,
            "\n",
            r#"{"table":{"name":"hens","columns":["id","name"]}}"#,
            "\n1\tРяба, who lays golden eggs\n2\t\\\\.\n3\t\\N\n4\tone line\\nand another\n\\.\n",
            r#"{"sequence":{"name":"hens_id","last_value":4,"is_called":true}}"#,
            "\n\"end\"\n",
        );
        let file = NamedTempFile::new().unwrap();
        fuzzer::Fuzzer::text([sample]).run_bytes(|inside| {
            let mut gzip = GzEncoder::new(file.reopen().unwrap(), Compression::none());
            file.as_file().set_len(0).unwrap();
            gzip.write_all(inside).unwrap();
            gzip.finish().unwrap();
            match Reader::open(file.path()).and_then(Reader::verify) {
                Ok((_, contents)) => {
                    let lines = || inside.split_inclusive(|byte| *byte == b'\n');
                    assert_eq!(
                        lines().filter(|line| *line == END_OF_ROWS).count(),
                        contents.tables
                    );
                    // Besides the title, the header, the end, and the two lines around each table.
                    assert!(contents.rows as usize + 3 + 2 * contents.tables <= lines().count());
                    true
                }
                Err(
                    BackupError::Damaged(_)
                    | BackupError::NotABackup(_)
                    | BackupError::NewerRelease,
                ) => false,
                Err(other) => panic!("{other}"),
            }
        });
    }
}
