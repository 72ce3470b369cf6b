//! Tells the rest of the family what became of an event of theirs.

use agenda::events::Event;
use db::Result;
use people::{Whose, families};

use super::describe;
use crate::{
    chat::Chat,
    family,
    reply::{Reply, Trace},
};

#[derive(Clone, Copy)]
pub(super) enum News {
    Added,
    Moved,
    Deleted,
}

pub(super) async fn tell(chat: &mut Chat, event: &Event, news: News) -> Result<()> {
    // In the family's group, everyone has seen it.
    let is_news = event.whose(&chat.audience) == Whose::Family && !chat.audience.is_group();
    let Some(doer) = chat.audience.speaker().filter(|_| is_news) else { return Ok(()) };
    for other in families::others(&mut chat.tx, &chat.audience).await? {
        let home = chat.visit(&other).await?;
        let (t, name, what) = (chat.texts(), family::name(&doer), describe(chat, event));
        let text = match news {
            News::Added => t.event_added_by(name, what),
            News::Moved => t.event_moved_by(name, what),
            News::Deleted => t.event_deleted_by(name, what),
        };
        // A copy in their log would outlive the event, and its author's erasure.
        chat.mention(Reply::new(text).leaving(Trace::None)).await?;
        chat.come_back(home);
    }
    Ok(())
}
