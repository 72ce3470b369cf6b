//! Storing a dialog's messages.

use memory::{
    facts::extractor::{ExtractFacts, GATHER_FOR, may_state_fact},
    messages::{self, BatchMessage, ExternalId},
    summaries,
};
use people::dialogs;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Done, MEMORY_IS_OFF, Status};
use crate::{
    endpoint::Call,
    error::{Error, Result},
    fields::{Id, Text, Time},
};

const MAX_MESSAGES: usize = 2000;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Batch {
    user_id: Id,
    assistant_id: Id,
    #[schemars(length(max = MAX_MESSAGES))]
    messages: Vec<NewMessage>,
}

#[derive(Deserialize, JsonSchema)]
struct NewMessage {
    role: Role,
    content: Text<100_000>,
    /// Who said it.
    name: Option<Text<200>>,
    /// By default, now. The TTL counts from it.
    created_at: Option<Time>,
    /// A message whose id the dialog has, or has forgotten, is passed over.
    id: Option<Id>,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Role {
    User,
    Assistant,
}

impl From<Role> for messages::Role {
    fn from(role: Role) -> Self {
        match role {
            Role::User => Self::User,
            Role::Assistant => Self::Assistant,
        }
    }
}

impl From<messages::Role> for Role {
    fn from(role: messages::Role) -> Self {
        match role {
            messages::Role::User => Self::User,
            messages::Role::Assistant => Self::Assistant,
        }
    }
}

pub(super) async fn store(Call { caller, input, .. }: Call<Batch>) -> Result<Done> {
    if input.messages.len() > MAX_MESSAGES {
        return Err(Error::invalid("messages", format!("over {MAX_MESSAGES}; split the batch")));
    }
    let (settings, now) = (&caller.services().settings, caller.services().db.now());
    let stored = |message: NewMessage| BatchMessage {
        role: message.role.into(),
        text: message.content.0,
        speaker: message.name.map(|name| name.0).filter(|name| !name.is_empty()),
        created_at: message.created_at.map_or(now, |time| time.0),
        forwarded: false,
        external_id: message.id.map(|id| ExternalId::new(id.as_str())),
    };
    let batch: Vec<_> = input.messages.into_iter().map(stored).collect();
    // It would stay the most recent, and out of the TTL's reach.
    if let Some(index) =
        batch.iter().position(|message| message.created_at > now + chrono::TimeDelta::days(1))
    {
        return Err(Error::invalid(
            &format!("messages[{index}].created_at"),
            "over a day in the future; check the sender's clock",
        ));
    }

    let mut visit = caller.visit_or_create(&input.user_id).await?;
    let (tx, person, prefs) = visit.parts();
    if !prefs.chat_memory {
        return Ok(Done { status: Status::Ignored, warning: Some(MEMORY_IS_OFF.to_owned()) });
    }
    let dialog = dialogs::open(tx, person, &input.assistant_id.stored()).await?;
    if messages::log_batch(tx, &dialog, prefs, &batch).await? == 0 {
        return Ok(Done::default());
    }
    summaries::keep_up(tx, &dialog, prefs, settings).await?;
    let states_fact =
        |one: &BatchMessage| one.role == messages::Role::User && may_state_fact(&one.text);
    if settings.model.is_some()
        && settings.facts.extraction_enabled
        && batch.iter().any(states_fact)
    {
        tx.enqueue_at(&ExtractFacts(dialog.history()), now + GATHER_FOR).await?;
    }
    visit.commit().await?;

    let warning = settings.memory.ttl.and_then(|ttl| {
        let expired = batch.iter().filter(|message| message.created_at < now - ttl).count();
        (expired > 0).then(|| {
            format!(
                "Messages older than {} days are erased within the hour, and this batch has {expired}. \
                 TG_CHAT_MEMORY_TTL_DAYS=0 keeps them.",
                ttl.num_days()
            )
        })
    });
    Ok(Done { status: Status::Success, warning })
}
