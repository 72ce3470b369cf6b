//! Fetches a file that a person sent.
//!
//! Telegram serves files under `/file/`. A self-hosted server doesn't: it leaves them in
//! `<its folder>/<the token>/`, and with `--local` reports a path there in full.

use std::{
    io,
    path::{Component, Path, PathBuf},
};

use secrecy::ExposeSecret;
use serde::Deserialize;
use serde_json::json;
use tokio::{fs, io::AsyncReadExt};

use super::{Error, Telegram};
use crate::Media;

/// The most that Telegram lets a bot download, and that is taken from any other server.
pub const MAX_DOWNLOAD_BYTES: u64 = 20 << 20;

#[derive(Deserialize)]
struct File {
    file_path: String,
}

impl Telegram {
    /// The file's bytes, and Telegram's own name for it.
    pub async fn download(&self, media: &Media) -> Result<(Vec<u8>, String), Error> {
        if media.bytes.is_some_and(|bytes| bytes > MAX_DOWNLOAD_BYTES) {
            return Err(Error::TooBig);
        }
        let path = match self.call("getFile", json!({"file_id": media.file_id})).await {
            Ok(File { file_path }) => file_path,
            Err(Error::Refused(cause)) if cause.contains("too big") => return Err(Error::TooBig),
            Err(error) => return Err(error),
        };
        let bytes = match self.read_from_disk(&path).await {
            Some(bytes) => bytes,
            None => self.fetch(&path).await?,
        };
        if bytes.len() as u64 > MAX_DOWNLOAD_BYTES {
            return Err(Error::TooBig);
        }
        // The folders in a full path hold the token.
        Ok((bytes, path.rsplit('/').next().unwrap_or_default().to_owned()))
    }

    /// Splits a full path into the server's folder and the part under the bot's own.
    fn split<'a>(&self, path: &'a str) -> Option<(&'a str, &'a str)> {
        path.split_once(&format!("/{}/", self.settings.token.expose_secret()))
            .filter(|_| path.starts_with('/'))
    }

    async fn read_from_disk(&self, path: &str) -> Option<Vec<u8>> {
        let configured = self.settings.api_dir.as_deref()?;
        let (reported, inner) = self.split(path).unzip();
        // Only a server close by can share a disk with us unannounced.
        let reported = reported.filter(|_| config::is_private(&self.settings.api_url));
        let token = self.settings.token.expose_secret();
        for folder in std::iter::once(configured).chain(reported.map(Path::new)) {
            match read_inside(folder, token, Path::new(inner.unwrap_or(path))).await {
                Ok(bytes) => return Some(bytes),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => tracing::warn!("a file of the Bot API server isn't read: {error}"),
            }
        }
        None
    }

    /// A web server in front of a self-hosted one may know a file by the short path or the full one.
    async fn fetch(&self, path: &str) -> Result<Vec<u8>, Error> {
        for path in self.split(path).map(|(_, inner)| inner).into_iter().chain([path]) {
            let broken = |error| self.no_answer(error);
            let response = self.http.get(self.file_address(path)).send().await.map_err(broken)?;
            if self.settings.api_dir.is_some() && matches!(response.status().as_u16(), 403 | 404) {
                continue;
            }
            let (mut response, mut bytes) =
                (response.error_for_status().map_err(broken)?, Vec::new());
            while bytes.len() as u64 <= MAX_DOWNLOAD_BYTES
                && let Some(chunk) = response.chunk().await.map_err(broken)?
            {
                bytes.extend_from_slice(&chunk);
            }
            return Ok(bytes);
        }
        Err(Error::FilesOutOfReach)
    }
}

/// Reads `folder/token/inner`, up to a byte over the limit. The path is the server's word, so it
/// must end, after all links, at a plain file under a folder that is named after the token.
async fn read_inside(folder: &Path, token: &str, inner: &Path) -> io::Result<Vec<u8>> {
    let own: PathBuf = fs::canonicalize(folder).await?.join(token);
    let is_plain = inner.components().all(|part| matches!(part, Component::Normal(_)));
    let outside = || io::Error::other("its path leads out of the bot's folder");
    if !is_plain {
        return Err(outside());
    }
    let path = fs::canonicalize(own.join(inner)).await?;
    if !path.starts_with(&own) || !fs::metadata(&path).await?.is_file() {
        return Err(outside());
    }
    let mut bytes = Vec::new();
    fs::File::open(path).await?.take(MAX_DOWNLOAD_BYTES + 1).read_to_end(&mut bytes).await?;
    Ok(bytes)
}
