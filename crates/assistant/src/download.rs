//! Downloads a file that a person sent.

use anyhow::Result;
use messenger::{
    Media,
    telegram::{self, MAX_DOWNLOAD_BYTES},
};
use texts::Texts;

use crate::turn::{MAX_FAILURES, Turn};

/// `too_big` words the limit, which it gets in megabytes. The inner error is for the person.
/// The outer one may pass, and has the turn tried again.
pub(crate) async fn file(
    turn: &Turn<'_>,
    t: Texts,
    media: &Media,
    too_big: impl Fn(u64) -> String,
) -> Result<Result<Vec<u8>, String>> {
    let Some(telegram) = turn.assistant.telegram() else { return Ok(Err(t.file_out_of_reach())) };
    Ok(match telegram.download(media).await {
        Ok((bytes, _)) => Ok(bytes),
        Err(telegram::Error::TooBig) => Err(too_big(MAX_DOWNLOAD_BYTES >> 20)),
        Err(telegram::Error::FilesOutOfReach) => Err(t.files_out_of_reach()),
        Err(error) if turn.failures + 1 < MAX_FAILURES => return Err(error.into()),
        Err(error) => {
            tracing::warn!("a file is given up: {error}");
            Err(t.file_out_of_reach())
        }
    })
}
