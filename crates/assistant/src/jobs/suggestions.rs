//! Offering to save a preference that the person let drop.

use std::sync::Arc;

use actions::{Action, PreferenceAction, Session, describe, perform};
use db::queue::{Finished, Lease};
use memory::{
    messages::MessageId,
    suggestions::{self, Extract, Extraction, SuggestionId, may_state_preference},
};

use crate::{
    Assistant,
    press::Press,
    render,
    reply::{Reply, Topic},
    speak,
};

/// A late offer would make no sense, so a model that stays down costs the suggestion.
const MAX_ATTEMPTS: i32 = 3;

/// Has the extractor read the message after the turn, if it looks worth it.
pub(crate) async fn consider(session: &mut Session, text: &str) -> db::Result<()> {
    match session.source().logged {
        Some(message) if is_wanted(session) && may_state_preference(text) => {
            let space = session.audience().history();
            session.tx().enqueue(&Extract { space, message, after: None }).await
        }
        _ => Ok(()),
    }
}

/// Has it read what it was not shown by day, of the messages after `after` and through `message`.
pub(crate) async fn sweep(
    session: &mut Session,
    (after, message): (MessageId, MessageId),
) -> db::Result<()> {
    if !is_wanted(session) || session.audience().is_dialog() {
        return Ok(());
    }
    let space = session.audience().history();
    session.tx().enqueue(&Extract { space, message, after: Some(after) }).await
}

fn is_wanted(session: &Session) -> bool {
    session.settings().memory.extractor_enabled
        && session.settings().model.is_some()
        && !session.audience().is_group()
}

pub(crate) async fn extract(
    assistant: Assistant,
    lease: Arc<Lease<Extract>>,
) -> anyhow::Result<Finished> {
    let mut session = Session::open(&assistant.services, lease.job.space).await?;
    let chat = session.chat();
    let extraction = Extraction::prepare(session.tx(), chat.audience(), &lease.job).await?;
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
    for (entry, message) in
        found.into_iter().filter(|(entry, _)| !entry.value_human.is_bare_secret())
    {
        if let Some(id) = suggestions::offer(session.tx(), chat.audience(), &entry, message).await?
        {
            let t = session.texts();
            let buttons =
                [(t.save(), Press::Save(id, true)), (t.dont_save(), Press::Save(id, false))];
            let mut offer =
                Reply::new(t.offer_preference(describe::preference(&session, &entry, 1000)))
                    .row(buttons);
            if lease.job.after.is_some() {
                offer.message.silent = true;
                speak::mention(&mut session, offer.about(Topic::Talk).about(Topic::Unasked))
                    .await?;
            } else {
                speak::say(&mut session, offer).await?;
            }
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
