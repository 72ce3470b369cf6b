//! Offering to save a preference that the person let drop.

use std::sync::Arc;

use db::queue::{Finished, Lease};
use memory::suggestions::{self, Extract, Extraction, SuggestionId, may_state_preference};

use crate::{Assistant, chat::Chat, preferences, press::Press, reply::Reply};

/// A late offer would make no sense, so a model that stays down costs the suggestion.
const MOST_ATTEMPTS: i32 = 3;

/// Has the extractor read the message after the turn, if it looks worth it.
pub(crate) async fn consider(chat: &mut Chat, text: &str) -> db::Result<()> {
    let is_wanted = chat.settings.memory.extractor_enabled
        && chat.settings.model.is_some()
        && !chat.audience.is_group();
    match chat.logged {
        Some(message) if is_wanted && may_state_preference(text) => {
            chat.tx.enqueue(&Extract { space: chat.audience.history(), message }).await
        }
        _ => Ok(()),
    }
}

pub(crate) async fn extract(
    assistant: Assistant,
    lease: Arc<Lease<Extract>>,
) -> anyhow::Result<Finished> {
    let Extract { space, message } = lease.job;
    let mut chat = Chat::open(&assistant, space).await?;
    let extraction = Extraction::prepare(&mut chat.tx, &chat.audience, message).await?;
    let (Some(extraction), Some(llm), true) =
        (extraction, &assistant.llm, chat.standing.chat_memory)
    else {
        return lease.finish(chat.tx, None).await;
    };
    lease.commit(chat.tx).await?;

    let found = match extraction.run(&llm.on_account(chat.audience.account().0)).await {
        Ok(found) => found,
        Err(error) if error.is_transient() && lease.attempt() < MOST_ATTEMPTS => {
            return Err(error.into());
        }
        Err(error) => {
            tracing::warn!("no preference will be suggested: {error}");
            Vec::new()
        }
    };
    assistant.account_for_model_calls().await;

    let Some(mut chat) = Chat::reopen(&assistant, &chat.audience).await? else {
        return lease.finish(assistant.db.begin().await?, None).await;
    };
    for entry in found.into_iter().filter(|entry| !entry.value_human.is_bare_secret()) {
        if let Some(id) = suggestions::offer(&mut chat.tx, &chat.audience, &entry, message).await? {
            let t = chat.texts();
            let buttons =
                [(t.save(), Press::Save(id, true)), (t.dont_save(), Press::Save(id, false))];
            let offer = Reply::new(t.offer_preference(preferences::describe(&chat, &entry, 1000)))
                .row(buttons);
            chat.say(offer).await?;
        }
    }
    lease.finish(chat.tx, None).await
}

pub(crate) async fn decide(
    chat: &mut Chat,
    id: SuggestionId,
    accepted: bool,
) -> db::Result<Option<Reply>> {
    let Some(entry) = suggestions::decide(&mut chat.tx, &chat.audience, id, accepted).await? else {
        return Ok(None);
    };
    if accepted {
        preferences::save(chat, &entry).await.map(Some)
    } else {
        Ok(Some(Reply::new(chat.texts().not_saved())))
    }
}
