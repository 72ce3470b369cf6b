//! Fetches and reads an `.ics` file that a person sent.

use actions::{CalendarFile, Chat};
use anyhow::Result;
use messenger::{
    Incoming, Media, MediaKind,
    telegram::{self, MAX_DOWNLOAD_BYTES},
};

use crate::turn::{MAX_FAILURES, Turn};

const EXTENSIONS: [&str; 3] = [".ics", ".ical", ".icalendar"];

/// The first calendar file among the messages, unless they ask for a reminder of it.
pub(crate) fn among(messages: &[Incoming]) -> Option<Media> {
    let is_calendar = |media: &&Media| {
        let name = media.file_name.as_deref().unwrap_or_default().to_lowercase();
        media.kind == MediaKind::Document && EXTENSIONS.iter().any(|ending| name.ends_with(ending))
    };
    let asks = |one: &Incoming| one.forwarded_from.is_none() && when::has_request_verb(&one.text);
    let file = messages.iter().filter_map(|one| one.media.as_ref()).find(is_calendar);
    file.filter(|_| !messages.iter().any(asks)).cloned()
}

/// The inner error is for the person. The outer one may pass, and has the turn tried again.
pub(crate) async fn read(
    turn: &Turn<'_>,
    chat: &Chat,
    media: &Media,
) -> Result<Result<CalendarFile, String>> {
    let t = chat.texts();
    let too_big = || t.calendar_file_too_big(MAX_DOWNLOAD_BYTES >> 20);
    let Some(telegram) = turn.assistant.telegram() else {
        return Ok(Err(t.calendar_file_out_of_reach()));
    };
    if media.bytes.is_some_and(|bytes| bytes > MAX_DOWNLOAD_BYTES) {
        return Ok(Err(too_big()));
    }
    let bytes = match telegram.download(media).await {
        Ok((bytes, _)) => bytes,
        Err(telegram::Error::Refused(cause)) if cause.contains("too big") => {
            return Ok(Err(too_big()));
        }
        Err(error) if turn.failures + 1 < MAX_FAILURES => return Err(error.into()),
        Err(error) => {
            tracing::warn!("a calendar file is given up: {error}");
            return Ok(Err(t.calendar_file_out_of_reach()));
        }
    };
    let (today, zone) = (chat.today(), chat.prefs().zone);
    let file = tokio::task::spawn_blocking(move || CalendarFile::read(&bytes, today, zone)).await?;
    Ok(file.map_err(|error| t.calendar_file_unread(t.read_fault(error))))
}
