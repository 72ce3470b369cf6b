//! Reading, setting and removing preferences.

use actions::{Action, Change, Outcome, PreferenceAction, PreferenceChange, Refusal};
use axum::http::StatusCode;
use memory::preferences::{self, Category, Entry, Key, Preference, Scope};
use sanitize::{Clean, sanitize_json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Done, OfUser};
use crate::{
    endpoint::Call,
    error::{Error, Result},
    fields::{Id, Phrase, Time},
};

#[derive(Deserialize, JsonSchema)]
pub(super) struct Setting {
    user_id: Id,
    key: Phrase<{ Key::MAX_CHARS }>,
    /// Text, or any other JSON but null, of at most 20,000 characters.
    #[schemars(extend("type" = ["string", "number", "boolean", "array", "object"], "minLength" = 1, "maxLength" = Entry::MAX_VALUE_CHARS))]
    value: Value,
    /// By default the preference keeps its own, and a new one is `global`.
    #[schemars(with = "Option<String>", extend("enum" = scopes()))]
    scope: Option<Scope>,
    /// Lifestyle, work, dev or content, in lower case; any other is `other`.
    #[schemars(with = "Option<String>")]
    category: Option<Category>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Removal {
    user_id: Id,
    key: Phrase<{ Key::MAX_CHARS }>,
    #[schemars(with = "Option<String>", extend("enum" = scopes()))]
    scope: Option<Scope>,
}

fn scopes() -> Vec<Option<Scope>> {
    Scope::ALL.map(Some).into_iter().chain([None]).collect()
}

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct All {
    preferences: Vec<Shown>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Shown {
    key: String,
    /// As a person reads it.
    value: String,
    value_json: Value,
    scope: &'static str,
    category: &'static str,
    active: bool,
    updated_at: Time,
}

impl From<Preference> for Shown {
    fn from(Preference { entry, updated_at, .. }: Preference) -> Self {
        Self {
            key: entry.key.to_string(),
            value: entry.value_human.into_string(),
            value_json: entry.value_json,
            scope: entry.scope.name(),
            category: entry.category.name(),
            active: entry.active,
            updated_at: Time(updated_at),
        }
    }
}

fn key(text: &str) -> Result<Key> {
    text.parse().map_err(|invalid| Error::invalid("key", invalid))
}

fn no_such_preference() -> Error {
    Error::about(StatusCode::NOT_FOUND, "key", "the user has no such preference")
}

pub(super) async fn list(Call { caller, input, .. }: Call<OfUser>) -> Result<All> {
    let Some(mut visit) = caller.look(&input.user_id).await? else { return Ok(All::default()) };
    let (tx, person, _) = visit.parts();
    let all = preferences::list(tx, person).await?;
    Ok(All { preferences: all.into_iter().map(Shown::from).collect() })
}

pub(super) async fn set(Call { caller, input, .. }: Call<Setting>) -> Result<Shown> {
    let key = key(&input.key.0)?;
    let value = match input.value {
        Value::Null => return Err(Error::invalid("value", "is null; DELETE removes a preference")),
        Value::String(text) => Clean::new(text),
        json => Clean::new(sanitize_json(json).to_string()),
    };
    let mut visit = caller.visit_or_create(&input.user_id).await?;
    let set = PreferenceAction::Set { key, value, scope: input.scope, category: input.category };
    let outcome = visit.perform(Action::Preference(set)).await?;
    let saved = match (outcome.change(), &outcome) {
        (Some(Change::Preference(PreferenceChange::Saved(saved))), _) => saved.clone(),
        (_, Outcome::Refused(Refusal::InvalidPreference(invalid))) => {
            return Err(Error::invalid("value", invalid));
        }
        _ => return Err(Error::only_a_secret("value")),
    };
    visit.commit().await?;
    Ok(saved.into())
}

pub(super) async fn remove(Call { caller, input, .. }: Call<Removal>) -> Result<Done> {
    let key = key(&input.key.0)?;
    let mut visit = caller.visit(&input.user_id).await?.ok_or_else(no_such_preference)?;
    let removed =
        visit.perform(Action::Preference(PreferenceAction::RemoveByKey(key, input.scope))).await?;
    removed.change().ok_or_else(no_such_preference)?;
    visit.commit().await?;
    Ok(Done::default())
}
