//! `/search`.

use db::Result;
use memory::{
    messages::{self, Role},
    one_line,
    recall::Options,
    recollection::{Memory, recollect},
};

use super::browse;
use crate::{
    chat::Chat,
    reply::{Reply, Trace},
};

const MOST_SHOWN: usize = 8;

pub(crate) async fn search(chat: &mut Chat, words: &str) -> Result<Reply> {
    let (t, calendar) = (chat.texts(), chat.calendar());
    if words.is_empty() {
        return Ok(Reply::new(t.search_usage()));
    }
    if !chat.standing.chat_memory {
        return Ok(Reply::new(t.search_is_off()));
    }
    let (query, options) =
        (chat.query_for(words), Options { before: chat.logged, limit: 3 * MOST_SHOWN });
    let found = recollect(&mut chat.tx, &chat.audience, &chat.standing, &query, options).await?;
    let line = |memory: &Memory| match memory {
        Memory::Fact(fact) => Some(format!("• {}", browse::describe(chat, fact, 300))),
        Memory::DayNote { at, note } => {
            Some(format!("• {}", t.day_note(calendar.day_of(*at), one_line(note, 400))))
        }
        Memory::Message { is_neighbour: true, .. } => None,
        Memory::Message { message, .. } => {
            let speaker = match (message.role, message.forwarded) {
                (Role::Assistant, _) => t.said_by_me(),
                (Role::User, true) => t.forwarded_by_you(),
                (Role::User, false) => t.said_by_you(),
            };
            Some(format!(
                "• {}, {speaker}: {}",
                calendar.day_of(message.created_at),
                one_line(&message.text, 300)
            ))
        }
    };
    let mut lines: Vec<_> = found.iter().filter_map(line).take(MOST_SHOWN).collect();
    lines.insert(0, if lines.is_empty() { t.nothing_found() } else { t.found() });
    let oldest = messages::oldest(&mut chat.tx, &chat.audience).await?.unwrap_or(chat.now());
    let found = Reply::lines(lines)
        .then(Reply::new(t.messages_go_back_to(calendar.day_of(oldest))))
        .leaving(Trace::Heading);
    chat.noting_closed(found).await
}
