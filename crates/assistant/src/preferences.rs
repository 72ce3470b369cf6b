//! Seeing, setting and removing preferences.

mod typed;

use db::Result;
use memory::{
    one_line,
    preferences::{self, Category, Entry, Invalid, Key, Known, Preference, PreferenceId, Scope},
};
use sanitize::Clean;
use sync::Question;

use self::typed::Typed;
use crate::{
    chat::Chat,
    onboarding,
    press::{OnPreference, Press},
    reminders,
    reply::{Page, Reply},
};
use memory::actions::{Object, Verb};

const LONGEST_LISTED_VALUE: usize = 200;

pub(crate) async fn list(chat: &mut Chat, page: u32) -> Result<Reply> {
    let (t, all) = (chat.texts(), preferences::list(&mut chat.tx, &chat.audience).await?);
    if all.is_empty() {
        return Ok(Reply::new(t.no_preferences()));
    }
    let page = Page::of(page, all.len());
    let shown = || all.iter().skip(page.skip() as usize).take(Page::SIZE as usize);
    let line = |one: &Preference| format!("• {}", describe(chat, &one.entry, LONGEST_LISTED_VALUE));
    let buttons = |one: &Preference| {
        [
            (one.entry.key.to_string(), Press::Pref(one.id, OnPreference::Show)),
            (t.remove(), Press::Pref(one.id, OnPreference::Remove)),
        ]
    };
    let lines = [page.heading(t.preferences())].into_iter().chain(shown().map(line));
    Ok(Reply::lines(lines).rows(shown().map(buttons)).row(page.arrows(Press::Prefs)))
}

pub(crate) fn describe(chat: &Chat, entry: &Entry, longest_value: usize) -> String {
    let t = chat.texts();
    let marks = [
        (entry.scope == Scope::Project).then(|| t.project_scope()),
        (!entry.active).then(|| t.inactive()),
    ];
    let marks: String = marks.into_iter().flatten().map(|mark| format!(" ({mark})")).collect();
    format!("{} — {}{marks}", entry.key, one_line(&entry.value_human, longest_value))
}

pub(crate) async fn act(chat: &mut Chat, id: PreferenceId, action: OnPreference) -> Result<Reply> {
    let Some(Preference { mut entry, .. }) =
        preferences::get(&mut chat.tx, &chat.audience, id).await?
    else {
        return list(chat, 0).await;
    };
    match action {
        OnPreference::Remove => return remove(chat, id).await,
        OnPreference::Active(active) => {
            // To make such a key inactive would bring back its default, which may be the opposite.
            let switched = entry.as_switch().and_then(|_| {
                let value = Clean::new(on_or_off(active));
                Entry::new(entry.scope, entry.key.clone(), entry.category, &value).ok()
            });
            entry.active = active;
            entry = store(chat, &switched.unwrap_or(entry)).await?;
        }
        OnPreference::Show => {}
    }
    let t = chat.texts();
    let is_on = entry.as_switch().unwrap_or(entry.active);
    let toggle = if is_on { t.switch_off() } else { t.switch_on() };
    Ok(Reply::new(describe(chat, &entry, 3000)).row([
        (toggle, Press::Pref(id, OnPreference::Active(!is_on))),
        (t.remove(), Press::Pref(id, OnPreference::Remove)),
        (t.back(), Press::Prefs(0)),
    ]))
}

/// `KEY VALUE`, `KEY=VALUE` or `KEY: VALUE`, with `project:` before the key for that scope.
pub(crate) async fn set_typed(chat: &mut Chat, arguments: &str) -> Result<Reply> {
    let (scope, arguments) = scoped(arguments);
    let (key, value) = match typed::read(arguments) {
        None => return Ok(Reply::new(chat.texts().set_usage())),
        Some(Typed::Nearly(known, value)) => {
            return Ok(Reply::new(
                chat.texts().key_nearly(known.key(), one_line(value, LONGEST_LISTED_VALUE)),
            ));
        }
        Some(Typed::Known(known, value)) => (known.key(), value),
        Some(Typed::Other(key, value)) => (key, value),
    };
    let key: Key = match key.parse() {
        Ok(key) => key,
        Err(invalid) => return Ok(Reply::new(chat.texts().invalid_preference(&invalid))),
    };
    if Known::of(&key) == Some(Known::Timezone) && scope.is_none() {
        return onboarding::set_zone_typed(chat, value).await;
    }
    set_value(chat, scope, key, value).await
}

fn scoped(text: &str) -> (Option<Scope>, &str) {
    let prefixed = |scope: Scope| {
        Some((Some(scope), crate::command::after(text, &format!("{}:", scope.name()))?))
    };
    Scope::ALL.into_iter().find_map(prefixed).unwrap_or((None, text))
}

pub(crate) async fn switch(chat: &mut Chat, known: Known, on: bool) -> Result<Reply> {
    set_known(chat, known, on_or_off(on)).await
}

fn on_or_off(on: bool) -> &'static str {
    if on { "on" } else { "off" }
}

pub(crate) async fn set_known(chat: &mut Chat, known: Known, value: &str) -> Result<Reply> {
    set_value(chat, Some(Scope::Global), known.into(), value).await
}

/// A preference that exists keeps its category, and its scope unless another is named.
async fn set_value(chat: &mut Chat, scope: Option<Scope>, key: Key, value: &str) -> Result<Reply> {
    let old = preferences::find(&mut chat.tx, &chat.audience, &key, scope).await?;
    let (scope, category) = old.map_or((scope.unwrap_or_default(), Category::Other), |old| {
        (old.entry.scope, old.entry.category)
    });
    match Entry::new(scope, key, category, &Clean::new(value)) {
        Ok(entry) => save(chat, &entry).await,
        Err(invalid) => Ok(Reply::new(chat.texts().invalid_preference(&invalid))),
    }
}

/// Saves it, and says so from the stored row, with whatever follows from it.
pub(crate) async fn save(chat: &mut Chat, entry: &Entry) -> Result<Reply> {
    if entry.value_human.is_bare_secret() {
        return Ok(Reply::new(chat.texts().only_a_secret()));
    }
    let saved = store(chat, entry).await?;

    let (t, standing) = (chat.texts(), &chat.standing);
    let consequence = match Known::of(&saved.key) {
        Some(Known::Timezone) => Some(t.local_time_is(chat.calendar().time(chat.now()))),
        Some(Known::ChatMemoryEnabled) if !standing.chat_memory => Some(t.memory_is_off()),
        Some(Known::NotionSyncEnabled) if !standing.notion_sync => Some(t.notion_is_off()),
        Some(Known::NotionSyncEnabled) if chat.settings.notion.is_some() => {
            Some(t.visible_in_notion())
        }
        Some(Known::RemindersEnabled) if standing.task_notices => Some(t.notices_are_on()),
        Some(Known::RemindersEnabled) => Some(t.notices_are_off()),
        _ => None,
    };
    let kept_out = chat.settings.notion.is_some() && sync::is_surprising_preference(&saved);
    let consequence = consequence.or(kept_out.then(|| t.is_secret()));
    let question = notion_question(chat).await?;
    let confirmation =
        Reply::lines([t.saved(describe(chat, &saved, 1000))].into_iter().chain(consequence));
    Ok(confirmation.then_maybe(reminders::offer_to_move_series(chat).await?).then_maybe(question))
}

/// Asks once whether the chat's preferences may go to the owner's Notion. The caller must send it.
pub(crate) async fn notion_question(chat: &mut Chat) -> Result<Option<Reply>> {
    let t = chat.texts();
    let question = sync::take_question(&mut chat.tx, &chat.audience, &chat.settings).await?;
    Ok(question.map(|question| {
        let (text, no) = match question {
            Question::MayGo => (t.may_go_to_notion(), t.keep_out_of_notion()),
            Question::MayStay => (t.may_stay_in_notion(), t.withdraw_from_notion()),
        };
        Reply::new(text)
            .rows([[(t.copy_to_notion(), Press::GoToNotion)], [(no, Press::StayOutOfNotion)]])
    }))
}

pub(crate) async fn let_into_notion(chat: &mut Chat) -> Result<Reply> {
    if !chat.standing.notion_sync {
        return switch(chat, Known::NotionSyncEnabled, true).await;
    }
    sync::agree(&mut chat.tx, &chat.audience).await?;
    let t = chat.texts();
    Ok(Reply::new(t.visible_in_notion()).row([(t.keep_out_of_notion(), Press::StayOutOfNotion)]))
}

/// Saves it without a word.
pub(crate) async fn store(chat: &mut Chat, entry: &Entry) -> Result<Entry> {
    let Preference { id, entry, .. } =
        preferences::set(&mut chat.tx, &chat.audience, entry).await?;
    chat.reload_standing().await?;
    // Switching it on is the same yes as the question's button.
    if Known::of(&entry.key) == Some(Known::NotionSyncEnabled)
        && chat.standing.notion_sync
        && chat.settings.notion.is_some()
    {
        sync::agree(&mut chat.tx, &chat.audience).await?;
    }
    chat.did(Verb::Changed, Object::Preference, id.0, &describe(chat, &entry, 150)).await?;
    Ok(entry)
}

pub(crate) async fn unset_typed(chat: &mut Chat, arguments: &str) -> Result<Reply> {
    let (scope, key) = scoped(arguments);
    let Ok::<Key, Invalid>(key) = key.parse() else {
        return Ok(Reply::new(chat.texts().unset_usage()));
    };
    let mut found = preferences::find(&mut chat.tx, &chat.audience, &key, scope).await?;
    if let (None, Some(known)) = (&found, Known::called(&key)) {
        found = preferences::find(&mut chat.tx, &chat.audience, &known.into(), scope).await?;
    }
    match found {
        Some(found) => remove(chat, found.id).await,
        None => Ok(Reply::new(chat.texts().no_such_preference(key))),
    }
}

async fn remove(chat: &mut Chat, id: PreferenceId) -> Result<Reply> {
    let removed = preferences::remove(&mut chat.tx, &chat.audience, id).await?;
    if let Some(removed) = &removed {
        chat.did(Verb::Deleted, Object::Preference, id.0, removed.entry.key.as_str()).await?;
    }
    chat.reload_standing().await?;
    let lines = removed.map(|removed| chat.texts().removed(describe(chat, &removed.entry, 1000)));
    Ok(Reply::lines(lines).then_maybe(reminders::offer_to_move_series(chat).await?))
}
