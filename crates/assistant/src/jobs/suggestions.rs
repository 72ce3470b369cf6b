//! Offering to save a preference that the person let drop.

use std::sync::Arc;

use actions::{Action, PreferenceAction, Session, describe, perform};
use db::queue::{Finished, Lease};
use memory::suggestions::{self, Extract, Extraction, SuggestionId, may_state_preference};

use crate::{Assistant, press::Press, render, reply::Reply, speak};

/// A late offer would make no sense, so a model that stays down costs the suggestion.
const MAX_ATTEMPTS: i32 = 3;

/// Has the extractor read the message after the turn, if it looks worth it.
pub(crate) async fn consider(session: &mut Session, text: &str) -> db::Result<()> {
    let is_wanted = session.settings().memory.extractor_enabled
        && session.settings().model.is_some()
        && !session.audience().is_group();
    match session.source().logged {
        Some(message) if is_wanted && may_state_preference(text) => {
            let space = session.audience().history();
            session.tx().enqueue(&Extract { space, message }).await
        }
        _ => Ok(()),
    }
}

pub(crate) async fn extract(
    assistant: Assistant,
    lease: Arc<Lease<Extract>>,
) -> anyhow::Result<Finished> {
    let Extract { space, message } = lease.job;
    let mut session = Session::open(&assistant.services, space).await?;
    let chat = session.chat();
    let extraction = Extraction::prepare(session.tx(), chat.audience(), message).await?;
    let (Some(extraction), Some(llm), true) =
        (extraction, &assistant.llm, session.prefs().chat_memory)
    else {
        return lease.finish(session.into_tx(), None).await;
    };
    lease.commit(session.into_tx()).await?;

    let found = match extraction.run(&llm.on_account(chat.audience().account().0)).await {
        Ok(found) => found,
        Err(error) if error.is_transient() && lease.attempt() < MAX_ATTEMPTS => {
            return Err(error.into());
        }
        Err(error) => {
            tracing::warn!("no preference will be suggested: {error}");
            Vec::new()
        }
    };
    assistant.account_for_model_calls().await;

    let Some(mut session) = Session::reopen(&assistant.services, chat.audience()).await? else {
        return lease.finish(assistant.db().begin().await?, None).await;
    };
    for entry in found.into_iter().filter(|entry| !entry.value_human.is_bare_secret()) {
        if let Some(id) = suggestions::offer(session.tx(), chat.audience(), &entry, message).await?
        {
            let t = session.texts();
            let buttons =
                [(t.save(), Press::Save(id, true)), (t.dont_save(), Press::Save(id, false))];
            let offer =
                Reply::new(t.offer_preference(describe::preference(&session, &entry, 1000)))
                    .row(buttons);
            speak::say(&mut session, offer).await?;
        }
    }
    lease.finish(session.into_tx(), None).await
}

pub(crate) async fn decide(
    session: &mut Session,
    id: SuggestionId,
    accepted: bool,
) -> db::Result<Option<Reply>> {
    let chat = session.chat();
    let Some(entry) = suggestions::decide(session.tx(), chat.audience(), id, accepted).await?
    else {
        return Ok(None);
    };
    if accepted {
        let saved = perform(session, Action::Preference(PreferenceAction::Save(entry))).await?;
        render::outcome(session, saved).await.map(Some)
    } else {
        Ok(Some(Reply::new(session.texts().not_saved())))
    }
}
