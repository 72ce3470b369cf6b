//! What the planner's tools do. They go through the same code as commands and buttons.

use agenda::{
    items::{Fields, Filter, ItemId},
    occurrences,
    reminders::Upcoming,
};
use chrono::Datelike;
use db::Result;
use memory::{
    actions::{Object, Verb},
    delimited,
    forgetting::Target,
    messages, notes, one_line,
    preferences::{Entry, Key},
    recall::Options,
    recollection::recollect,
};
use when::{AmbiguousDate, Phrasing};

use super::{
    Progress,
    calls::{Action, Call, Patch, ReminderChange, Together},
    together,
};
use crate::{
    chat::Chat,
    items, memories, preferences,
    press::{OnEvent, OnItem, OnOccurrence, OnPreference, OnReminder, Press},
    reminders::{self, Change, Goal, Origin},
    reply::Reply,
};

pub(super) const REFUSAL: &str = "Error, nothing was changed";
const MOST_LISTED: u32 = 50;
const MOST_RECALLED: usize = 15;
/// More changes than this to what exists, in one turn, are a bulk change: each further one is left to the person.
const MOST_CHANGES: usize = 3;

#[allow(clippy::large_enum_variant, reason = "one exists at a time, and briefly")]
pub(crate) enum Outcome {
    /// For the model alone: what it asked to read, or why nothing was done.
    Told(String),
    /// For the person: a confirmation or a question.
    Shown(Reply),
}

/// There is no `turn` when another assistant calls the tool.
pub(crate) async fn run(chat: &mut Chat, call: Call, turn: Option<&Progress>) -> Result<Outcome> {
    let (applied, input) =
        (turn.iter().flat_map(|turn| &turn.applied), turn.map(|turn| &turn.input));
    let is_bulk = applied.filter(|call| call.changes_what_exists()).count() >= MOST_CHANGES;
    // The model may leave out of a title the very words that make it a surprise.
    let is_surprise = input.is_some_and(|input| sync::is_surprise(&input.text));
    if call.title().is_some_and(when::is_only_time) {
        return Ok(refused("time words alone are no title or subject; pass them as the time"));
    }
    // It may as well turn "03/02" into a date of its own choice.
    let date = input.and_then(|input| AmbiguousDate::find(&input.text, chat.moment()));
    let phrasing = |patch: &Patch, chat: &Chat| {
        let own = patch.phrasing(chat.moment())?;
        Some(Phrasing { ambiguous_date: own.ambiguous_date.or(date), ..own })
    };
    Ok(match call {
        Call::PreferencesList {} => {
            let all = memory::preferences::list(&mut chat.tx, &chat.audience).await?;
            listing(all.iter().take(200).map(|one| preferences::describe(chat, &one.entry, 500)))
        }
        Call::HistorySearch { query } => {
            let (query, options) = (
                chat.query_for(&query),
                Options { before: turn.and_then(|turn| turn.logged.first), limit: MOST_RECALLED },
            );
            let found =
                recollect(&mut chat.tx, &chat.audience, &chat.standing, &query, options).await?;
            listing(found.iter().map(|memory| memory.line(&chat.audience, chat.standing.zone)))
        }
        Call::ActionsList { day } if (2000..3000).contains(&day.year()) => {
            listing(memories::actions_on(chat, day).await?.into_iter())
        }
        Call::ActionsList { .. } => refused("no such day"),
        Call::FactRemember { words } if words.trim().is_empty() => refused("the words are missing"),
        Call::FactRemember { words } => {
            let said = input.map_or("", |input| &input.text);
            Outcome::Shown(memories::remember(chat, &words, said).await?)
        }
        Call::MemoryForget { words } => {
            if let Some(request) = chat.logged {
                messages::unlog(&mut chat.tx, &chat.audience, request).await?;
            }
            Outcome::Shown(memories::preview(chat, Target::Words(words)).await?)
        }
        Call::Together(Together::EventMove { id, .. }) if is_bulk => {
            left_to_the_person(chat, &chat.texts().events(), Press::Event(id, OnEvent::Show))
        }
        Call::Together(call) => match turn {
            Some(turn) => together::run(chat, call, turn).await?,
            None => refused("this needs the person's own message"),
        },
        Call::NoteAdd { text, .. } if text.states_only_secrets() => {
            refused("secrets are not stored")
        }
        Call::NoteAdd { kind, text } => {
            if let Some(note) =
                notes::add(&mut chat.tx, &chat.audience, kind, &text, chat.logged).await?
            {
                chat.did(Verb::Added, Object::Note, note.id.0, &note.text).await?;
            }
            Outcome::Told("Noted.".to_owned())
        }
        Call::NoteClose { id } => match notes::delete(&mut chat.tx, &chat.audience, id).await? {
            Some(note) => {
                chat.did(Verb::Finished, Object::Note, id.0, &note.text).await?;
                Outcome::Told("Dropped.".to_owned())
            }
            None => refused("no such note"),
        },
        Call::RemindersList {} => {
            let coming =
                agenda::reminders::upcoming(&mut chat.tx, &chat.audience, 0, MOST_LISTED).await?;
            listing(coming.iter().map(|Upcoming { reminder, .. }| {
                format!(
                    "id {}: {}",
                    reminder.id,
                    one_line(&reminders::describe(chat, reminder), 400)
                )
            }))
        }
        Call::ItemsList { kind, words, include_finished } => {
            let (kinds, with_finished) = ([kind], include_finished.unwrap_or_default());
            let filter = Filter {
                words: words.as_ref(),
                with_finished,
                ..Filter::open(&kinds, chat.standing.zone)
            };
            let found =
                agenda::items::list(&mut chat.tx, &chat.audience, filter, 0, MOST_LISTED).await?;
            listing(found.iter().map(|item| format!("id {}", items::line(chat, item))))
        }
        Call::PreferenceSet { key, value, category, scope } => {
            let (scope, category) = (scope.unwrap_or_default(), category.unwrap_or_default());
            match key.parse().and_then(|key| Entry::new(scope, key, category, &value)) {
                Ok(entry) => Outcome::Shown(preferences::save(chat, &entry).await?),
                Err(invalid) => refused(invalid),
            }
        }
        Call::PreferenceRemove { key } => remove_preference(chat, &key).await?,
        Call::ReminderAdd { subject, when, nag } => {
            let nag = nag.unwrap_or_default();
            let Some(reading) = when::read_parts(&subject, &when, nag, chat.moment()) else {
                return Ok(unclear_time());
            };
            Outcome::Shown(
                reminders::pursue(
                    chat,
                    &Goal::New(input.map(Origin::of).unwrap_or_default()),
                    reading.or_ambiguous(date),
                )
                .await?,
            )
        }
        Call::ReminderChange(change) => change_reminder(chat, change, is_bulk).await?,
        Call::ItemAdd { kind, patch } => {
            let phrasing = phrasing(&patch, chat);
            let added = match patch.apply(
                Fields { secret: is_surprise, ..Fields::default() },
                kind,
                chat.moment(),
            ) {
                Ok(fields) => Outcome::Shown(items::add(chat, kind, fields).await?),
                Err(problem) => refused(problem),
            };
            with_due(chat, added, phrasing).await?
        }
        Call::ItemChange { id, patch } => {
            let phrasing = phrasing(&patch, chat);
            let changed = change_item(chat, id, patch, is_bulk, is_surprise).await?;
            with_due(chat, changed, phrasing).await?
        }
        Call::ItemDelete { id } => match agenda::items::get(&mut chat.tx, &chat.audience, id)
            .await?
        {
            Some(item) => {
                confirm_deletion(chat, items::line(chat, &item), Press::Item(id, OnItem::Delete))
            }
            None => refused("no such item"),
        },
    })
}

/// Completes the confirmation of an item, if the call gave it a due date.
async fn with_due(chat: &mut Chat, outcome: Outcome, due: Option<Phrasing>) -> Result<Outcome> {
    match (outcome, due) {
        (Outcome::Shown(reply), Some(phrasing)) => {
            reminders::with_phrasing(chat, reply, phrasing).await.map(Outcome::Shown)
        }
        (outcome, _) => Ok(outcome),
    }
}

async fn remove_preference(chat: &mut Chat, key: &str) -> Result<Outcome> {
    let found = match key.parse::<Key>() {
        Ok(key) => memory::preferences::find(&mut chat.tx, &chat.audience, &key, None).await?,
        Err(_) => None,
    };
    Ok(found.map_or(refused("no such preference"), |found| {
        confirm_deletion(
            chat,
            preferences::describe(chat, &found.entry, 300),
            Press::Pref(found.id, OnPreference::Remove),
        )
    }))
}

async fn change_item(
    chat: &mut Chat,
    id: ItemId,
    patch: Patch,
    is_bulk: bool,
    is_surprise: bool,
) -> Result<Outcome> {
    let Some(item) = agenda::items::get(&mut chat.tx, &chat.audience, id).await? else {
        return Ok(refused("no such item"));
    };
    Ok(match patch.apply(item.fields.clone(), item.kind, chat.moment()) {
        Ok(_) if is_bulk => {
            left_to_the_person(chat, &item.fields.title, Press::Item(id, OnItem::Show))
        }
        Ok(mut fields) => {
            fields.secret |= is_surprise && fields.title != item.fields.title;
            Outcome::Shown(items::save(chat, &item, fields).await?)
        }
        Err(problem) => refused(problem),
    })
}

async fn change_reminder(
    chat: &mut Chat,
    wanted: ReminderChange,
    is_bulk: bool,
) -> Result<Outcome> {
    let ReminderChange { id, action, when, subject } = wanted;
    let Some(reminder) = agenda::reminders::get(&mut chat.tx, &chat.audience, id).await? else {
        return Ok(refused("no such reminder"));
    };
    let last_time =
        occurrences::last_that_came(&mut chat.tx, &chat.audience, id).await?.map(|last| last.id);
    let change = match (action, last_time, subject) {
        (Action::Delete, ..) => {
            let described = reminders::describe(chat, &reminder);
            return Ok(confirm_deletion(chat, described, Press::Reminder(id, OnReminder::Delete)));
        }
        _ if is_bulk => {
            return Ok(left_to_the_person(
                chat,
                &reminder.subject,
                Press::Reminder(id, OnReminder::Show),
            ));
        }
        (Action::Move, ..) => return retime(chat, Goal::Move(id), &when.unwrap_or_default()).await,
        (Action::Snooze, Some(last), _) => {
            return retime(chat, Goal::Snooze(last), &when.unwrap_or_default()).await;
        }
        (Action::Done, Some(last), _) => {
            return Ok(Outcome::Shown(
                reminders::on_occurrence(chat, last, OnOccurrence::Done).await?.unwrap_or_default(),
            ));
        }
        (Action::Done | Action::Snooze, None, _) => {
            return Ok(refused("it has not come yet; use skip, move or delete"));
        }
        (Action::Rename, _, None) => return Ok(refused("a subject is needed")),
        (Action::Rename, _, Some(subject)) => Change::Rename(subject),
        (Action::Skip, ..) => Change::Skip,
        (Action::Pause | Action::Resume, ..) => Change::Paused(action == Action::Pause),
    };
    reminders::change(chat, id, change).await.map(Outcome::Shown)
}

pub(super) async fn retime(chat: &mut Chat, goal: Goal, time: &str) -> Result<Outcome> {
    Ok(reminders::retime(chat, &goal, time).await?.map_or_else(unclear_time, Outcome::Shown))
}

pub(super) fn confirm_deletion(chat: &Chat, what: String, delete: Press) -> Outcome {
    let t = chat.texts();
    Outcome::Shown(
        Reply::new(t.confirm_deletion(what)).row([(t.delete(), delete), (t.keep(), Press::Keep)]),
    )
}

fn left_to_the_person(chat: &Chat, what: &str, show: Press) -> Outcome {
    let t = chat.texts();
    Outcome::Shown(Reply::new(t.too_many_changes(one_line(what, 120))).row([(t.change(), show)]))
}

pub(super) fn listing(lines: impl Iterator<Item = String>) -> Outcome {
    let lines: Vec<_> = lines.collect();
    Outcome::Told(if lines.is_empty() {
        "Nothing found.".to_owned()
    } else {
        delimited("found", &lines.join("\n"))
    })
}

pub(super) fn unclear_time() -> Outcome {
    refused(
        "`when` was not understood; pass a local date and time such as 2027-03-08T09:30, or ask the person",
    )
}

pub(super) fn refused(problem: impl std::fmt::Display) -> Outcome {
    Outcome::Told(format!("{REFUSAL}: {problem}."))
}
