//! Setting, switching and removing preferences.

use db::Result;
use memory::{
    action_log::{Object, Verb},
    preferences::{self, Category, Entry, Key, Known, Preference, PreferenceId, Scope},
};
use sanitize::Clean;

use crate::{
    Change, Confirmation, Outcome, PreferenceChange, Refusal, Session, describe, reversal::Reversal,
};

fn done(change: PreferenceChange) -> Outcome {
    Change::Preference(change).into()
}

pub(crate) async fn find(
    session: &mut Session,
    key: &Key,
    scope: Option<Scope>,
) -> Result<Option<Preference>> {
    preferences::find(&mut session.tx, &session.chat.audience, key, scope).await
}

pub(crate) async fn set(
    session: &mut Session,
    key: Key,
    value: &Clean,
    scope: Option<Scope>,
    category: Option<Category>,
) -> Result<Outcome> {
    let old = find(session, &key, scope).await?.map(|old| old.entry);
    let scope = scope.or(old.as_ref().map(|old| old.scope)).unwrap_or_default();
    let category = category.or(old.map(|old| old.category)).unwrap_or_default();
    match Entry::new(scope, key, category, value) {
        Ok(entry) => save(session, &entry).await,
        Err(invalid) => Ok(Refusal::InvalidPreference(invalid).into()),
    }
}

pub(crate) async fn save(session: &mut Session, entry: &Entry) -> Result<Outcome> {
    if entry.value_human.is_bare_secret() {
        return Ok(Refusal::OnlyASecret.into());
    }
    Ok(done(PreferenceChange::Saved(store(session, entry).await?)))
}

pub(crate) async fn store(session: &mut Session, entry: &Entry) -> Result<Preference> {
    let old = find(session, &entry.key, Some(entry.scope)).await?;
    let saved = preferences::set(&mut session.tx, &session.chat.audience, entry).await?;
    session.reload_preferences().await?;
    // Switching it on is the same yes as the question's button.
    if Known::of(&entry.key) == Some(Known::NotionSyncEnabled)
        && session.prefs.notion_sync
        && session.settings().notion.is_some()
    {
        sync::agree(&mut session.tx, &session.chat.audience).await?;
    }
    let words = describe::preference(session, &saved.entry, 150);
    session.log(Verb::Changed, Object::Preference, saved.id.0, &words).await?;
    session.on_undo(
        old.map_or(Reversal::AddedPreference(saved.id), |old| {
            Reversal::ChangedPreference(old.entry)
        }),
    );
    Ok(saved)
}

pub(crate) async fn switch(
    session: &mut Session,
    id: PreferenceId,
    is_on: bool,
) -> Result<Outcome> {
    let found = preferences::get(&mut session.tx, &session.chat.audience, id).await?;
    let Some(Preference { mut entry, .. }) = found else { return Ok(Refusal::NotFound.into()) };
    // To make such a key inactive would bring back its default, which may be the opposite.
    let value = Clean::new(if is_on { "on" } else { "off" });
    let switched = entry
        .as_switch()
        .and_then(|_| Entry::new(entry.scope, entry.key.clone(), entry.category, &value).ok());
    entry.active = is_on;
    Ok(done(PreferenceChange::Switched(store(session, &switched.unwrap_or(entry)).await?)))
}

/// The key may also be another name of a preference that code obeys.
pub(crate) async fn named(
    session: &mut Session,
    key: &Key,
    scope: Option<Scope>,
) -> Result<Option<Preference>> {
    match (find(session, key, scope).await?, Known::called(key)) {
        (None, Some(known)) => find(session, &known.into(), scope).await,
        (found, _) => Ok(found),
    }
}

pub(crate) async fn remove(session: &mut Session, id: PreferenceId) -> Result<Outcome> {
    let Some(removed) = preferences::remove(&mut session.tx, &session.chat.audience, id).await?
    else {
        return Ok(Refusal::NotFound.into());
    };
    session.log(Verb::Deleted, Object::Preference, id.0, removed.entry.key.as_str()).await?;
    session.reload_preferences().await?;
    session.on_undo(Reversal::ChangedPreference(removed.entry.clone()));
    Ok(done(PreferenceChange::Removed(removed)))
}

/// Whether the chat's preferences may go to the owner's Notion. It is asked once, so the caller must pass it on.
pub(crate) async fn notion_question(session: &mut Session) -> Result<Option<Confirmation>> {
    let (tx, audience, settings) =
        (&mut session.tx, &session.chat.audience, &session.services.settings);
    Ok(sync::take_question(tx, audience, settings).await?.map(Confirmation::Notion))
}

pub(crate) async fn let_into_notion(session: &mut Session) -> Result<Outcome> {
    if !session.prefs.notion_sync {
        let (key, scope) = (Known::NotionSyncEnabled.into(), Some(Scope::Global));
        return set(session, key, &Clean::new("on"), scope, None).await;
    }
    sync::agree(&mut session.tx, &session.chat.audience).await?;
    session.on_undo(Reversal::Impossible);
    Ok(done(PreferenceChange::LetIntoNotion))
}
