//! Forgetting by words, in two calls: a preview, and its confirmation.

use actions::{Action, MemoryAction, Outcome, Refusal};
use axum::http::StatusCode;
use memory::forgetting::Target;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{
    caller::Caller,
    endpoint::Call,
    error::{Error, Result},
    fields::{Id, Phrase, Text},
};

pub(crate) type Words = Phrase<500>;
pub(crate) type Confirmation = Text<100>;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Wanted {
    user_id: Id,
    /// Whatever has all of these words, in any form, goes from all of the user's dialogs.
    words: Words,
    /// From the preview. Without it, nothing is erased.
    confirmation: Option<Confirmation>,
}

#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct Forgetting {
    /// False for a preview.
    erased: bool,
    facts: Vec<String>,
    /// Their keys.
    preferences: Vec<String>,
    /// Only counted, since a fact's source may be in Telegram, which a token can't read.
    messages: usize,
    /// Summaries, notes and entries of the action log that have the words.
    others: i64,
    /// Pass it back to erase all this. Null when there is nothing left to confirm.
    confirmation: Option<String>,
}

pub(super) async fn by_words(Call { caller, input, .. }: Call<Wanted>) -> Result<Forgetting> {
    forget(&caller, &input.user_id, input.words, input.confirmation).await
}

pub(crate) async fn forget(
    caller: &Caller,
    user: &Id,
    Phrase(words): Words,
    confirmation: Option<Confirmation>,
) -> Result<Forgetting> {
    let Some(mut visit) = caller.visit(user).await? else { return Ok(Forgetting::default()) };
    let preview = match visit
        .perform(Action::Memory(MemoryAction::AskToForget(Target::WordsInDialogs(words))))
        .await?
    {
        Outcome::NeedsConfirmation(preview) => *preview,
        Outcome::Refused(Refusal::TooCommonToForget) => {
            return Err(Error::invalid("words", "too common to go by; name something distinctive"));
        }
        _ => return Ok(Forgetting::default()),
    };
    let actions::Confirmation::Forget { target, matches, .. } = preview else {
        return Ok(Forgetting::default());
    };
    let person = visit.session.audience();

    // Stored nowhere, and stale as soon as there is more to erase than was shown.
    let shown = (person.space(), person.epoch(), matches.stems(), matches.newest());
    let code: String = Sha256::digest(format!("{shown:?}"))
        .iter()
        .take(6)
        .map(|byte| format!("{byte:02x}"))
        .collect();
    let mut answer = Forgetting {
        facts: matches.facts.iter().map(|fact| fact.words.to_string()).collect(),
        preferences: matches.preferences.iter().map(|one| one.entry.key.to_string()).collect(),
        messages: matches.messages.len(),
        others: matches.others,
        ..Forgetting::default()
    };
    match confirmation.as_ref().map(|given| given.0.trim()) {
        None | Some("") => answer.confirmation = Some(code),
        Some(given) if given == code => {
            let forget =
                MemoryAction::Forget { target, shown: matches.newest(), delete: Vec::new() };
            visit.perform(Action::Memory(forget)).await?;
            visit.commit().await?;
            answer.erased = true;
        }
        Some(_) => {
            let problem = "wrong, or memory has changed since the preview; call again without it";
            return Err(Error::about(StatusCode::CONFLICT, "confirmation", problem));
        }
    }
    Ok(answer)
}
