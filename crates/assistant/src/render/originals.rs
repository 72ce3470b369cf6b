//! The way back from what was read to the photo or file that it was read from.

use actions::Session;
use agenda::events::EventId;
use db::Result;
use memory::{documents, messages::MessageId, one_line, recollection::Memory};
use messenger::Media;

use super::memory::MAX_FOUND;
use crate::{
    press::Press,
    reply::{Reply, Topic, Trace},
    speak,
};

const MAX_LABEL_CHARS: usize = 40;

/// The button for an event's card, in the chat that added the event from a file.
pub(super) async fn of_event(
    session: &mut Session,
    event: EventId,
) -> Result<Option<(String, Press)>> {
    let (tx, chat) = session.parts();
    let reading = documents::of_event(tx, chat.audience(), event.0).await?;
    Ok(reading.map(|reading| (chat.texts().original(), Press::Original(reading))))
}

/// A button for each hit of a search that is a reading.
pub(super) async fn of_hits(
    session: &mut Session,
    found: &[Memory],
) -> Result<Vec<[(String, Press); 1]>> {
    let hits = found.iter().filter_map(|memory| match memory {
        Memory::Message { message, is_neighbour: false, .. } if message.forwarded => Some(message),
        _ => None,
    });
    let mut hits = Vec::from_iter(hits.take(MAX_FOUND));
    if !hits.is_empty() {
        let (ids, (tx, chat)) = (Vec::from_iter(hits.iter().map(|hit| hit.id)), session.parts());
        let readings = documents::among(tx, chat.audience(), &ids).await?;
        hits.retain(|hit| readings.contains(&hit.id));
    }
    let label = |text: &str| format!("📎 {}", one_line(text, MAX_LABEL_CHARS));
    Ok(hits.into_iter().map(|hit| [(label(&hit.text), Press::Original(hit.id))]).collect())
}

/// Sends each file again, in a message of its own.
pub(crate) async fn send(session: &mut Session, reading: MessageId) -> Result<()> {
    let (t, (tx, chat)) = (session.texts(), session.parts());
    let files: Vec<Media> = documents::files(tx, chat.audience(), reading).await?;
    if files.is_empty() {
        return speak::say(session, Reply::new(t.original_is_gone())).await;
    }
    for file in files {
        let mut reply = Reply::new(t.original()).about(Topic::Aside).leaving(Trace::None);
        reply.message.media = Some(file);
        speak::say(session, reply).await?;
    }
    Ok(())
}
