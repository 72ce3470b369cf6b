//! Fetches and reads an `.ics` file that a person sent.

use actions::{CalendarFile, Chat};
use anyhow::Result;
use messenger::{Incoming, Media, MediaKind};

use crate::{download, turn::Turn};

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
    let bytes = match download::file(turn, t, media, |limit| t.calendar_file_too_big(limit)).await?
    {
        Ok(bytes) => bytes,
        Err(refusal) => return Ok(Err(refusal)),
    };
    let (today, zone) = (chat.today(), chat.prefs().zone);
    let file = tokio::task::spawn_blocking(move || CalendarFile::read(&bytes, today, zone)).await?;
    Ok(file.map_err(|error| t.calendar_file_unread(t.read_fault(error))))
}
