//! Tells the rest of the family what became of an event of theirs.

use agenda::events::Event;
use db::Result;
use people::{Whose, families};

use super::describe;
use crate::{
    chat::Chat,
    family,
    news::{self, Change, Pace, Thing},
    reply::Reply,
};

#[derive(Clone, Copy)]
pub(super) enum News<'a> {
    Added,
    /// Each with the event as it was.
    Moved(&'a Event),
    Changed(&'a Event),
    Restored(&'a Event),
    Deleted,
}

pub(super) async fn tell(chat: &mut Chat, event: &Event, news: News<'_>) -> Result<()> {
    let is_shared = event.whose(&chat.audience) == Whose::Family;
    let Some(doer) = chat.audience.speaker().filter(|_| is_shared) else { return Ok(()) };
    let state = |event: &Event| Some(serde_json::json!((&event.title, &event.timing)).to_string());
    let (formerly, before, after) = match news {
        News::Added => (None, None, state(event)),
        News::Moved(old) | News::Changed(old) => (None, state(old), state(event)),
        News::Restored(old) => (Some(Thing::Event(old.id)), None, state(event)),
        News::Deleted => (None, state(event), None),
    };
    let pace = if chat.audience.is_group() { Pace::Seen } else { Pace::AfterWait };
    let change =
        Change { thing: Thing::Event(event.id), formerly, before, after, rewrites: None, pace };
    let members = families::members(&mut chat.tx, &chat.audience).await?;
    news::tell(chat, &members, &change, |chat, has_heard| {
        let (t, name, what) = (chat.texts(), family::name(&doer), describe(chat, event));
        Reply::new(match news {
            News::Deleted => t.event_deleted_by(name, what),
            News::Changed(_) if has_heard => t.event_changed_by(name, what),
            _ if has_heard => t.event_moved_by(name, what),
            _ => t.event_added_by(name, what),
        })
    })
    .await
}
