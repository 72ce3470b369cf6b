//! The tools for the person's own reminders, items, preferences and memory.

use agenda::{
    items::{Detail, Kind, Stage},
    mentions::{Entry, Mention},
    occurrences,
    reminders::ReminderId,
};
use db::Result;
use intent::ItemWords;
use memory::{forgetting::Target, messages, preferences::Key};
use people::Whose;
use sanitize::Clean;
use when::{AmbiguousDate, Doubt, Phrasing, Reading};

use super::{
    Call, MAX_LISTED, Turn,
    calls::{ItemRest, NamedDetail, ReminderVerb},
    misuse, retime, unclear_time,
};
use crate::{
    Action, Confirmation, Deletion, Goal, ItemAction, ItemPatch, MemoryAction, OccurrenceAction,
    Outcome, PreferenceAction, Refusal, ReminderAction, Session, View, Window, perform::dispatch,
    preferences, reminders,
};

const MAX_RECALLED: usize = 15;
const MAX_PREFERENCES: u32 = 200;

pub(super) async fn run(
    session: &mut Session,
    call: Call,
    turn: Turn<'_>,
    is_bulk: bool,
) -> Result<Outcome> {
    let listed = Window::first(MAX_LISTED);
    let action = match call {
        Call::PreferencesList {} => Action::Show(View::Preferences(Window::first(MAX_PREFERENCES))),
        Call::HistorySearch { query } => Action::Show(View::Search {
            words: query,
            before: turn.first_logged,
            limit: MAX_RECALLED,
        }),
        Call::ActionsList { day } => Action::Show(View::ActionLog(day)),
        Call::RemindersList {} => Action::Show(View::Reminders(listed)),
        Call::ItemsList { kind, words, include_finished } => Action::Show(View::Items {
            kind,
            words,
            with_finished: include_finished.unwrap_or_default(),
            window: listed,
        }),
        Call::FactRemember { words } if words.trim().is_empty() => {
            return Ok(misuse("the words are missing"));
        }
        Call::FactRemember { words } => Action::Memory(MemoryAction::Remember(words)),
        Call::MemoryForget { words } => {
            if let Some(request) = session.source.logged {
                messages::unlog(&mut session.tx, &session.chat.audience, request).await?;
            }
            Action::Memory(MemoryAction::AskToForget(Target::Words(words)))
        }
        Call::NoteAdd { text, .. } if text.states_only_secrets() => {
            return Ok(misuse("secrets are not stored"));
        }
        Call::NoteAdd { kind, text } => Action::Memory(MemoryAction::AddNote(kind, text)),
        Call::NoteClose { id } => Action::Memory(MemoryAction::CloseNote(id)),
        Call::PreferenceSet { key, value, category, scope } => match key.parse() {
            Ok(key) => Action::Preference(PreferenceAction::Set { key, value, scope, category }),
            Err(invalid) => return Ok(misuse(invalid)),
        },
        Call::PreferenceRemove { key } => {
            let found = match key.parse::<Key>() {
                Ok(key) => preferences::named(session, &key, None).await?,
                Err(_) => None,
            };
            return Ok(found.map_or(misuse("no such preference"), |found| {
                confirm(Deletion::Preference(found))
            }));
        }
        Call::ReminderAdd { subject, when, nag } => {
            let Some(reading) =
                when::read_parts(&subject, &when, nag.unwrap_or_default(), session.moment())
            else {
                return Ok(unclear_time());
            };
            Action::Schedule(Goal::New(turn.origin), reading.or_ambiguous(ambiguous_date(session)))
        }
        Call::ReminderChange { id, action, when, subject } => {
            return change_reminder(
                session,
                id,
                action,
                &when.unwrap_or_default(),
                subject,
                is_bulk,
            )
            .await;
        }
        Call::ItemAdd { kind, title, stage, rest } => {
            match patch(session, kind, title, stage, rest) {
                Ok(patch) if patch.words.title.is_none() => return Ok(misuse("a title is needed")),
                Ok(patch) => Action::AddItem(kind, patch),
                Err(problem) => return Ok(misuse(problem)),
            }
        }
        Call::ItemChange { id: number, title, stage, rest } => {
            let item =
                agenda::items::numbered(&mut session.tx, &session.chat.audience, number).await?;
            let Some(item) = item else { return Ok(misuse("no such item")) };
            let title = title.filter(|title| *title != item.fields.title);
            match patch(session, item.kind, title, stage, rest) {
                Ok(_) if is_bulk => {
                    return Ok(leave_to_person(Entry::Item(item.id), item.fields.title));
                }
                Ok(patch) => Action::Item(item.id, ItemAction::Patch(Box::new(patch))),
                Err(problem) => return Ok(misuse(problem)),
            }
        }
        Call::ItemDelete { id: number } => {
            let item =
                agenda::items::numbered(&mut session.tx, &session.chat.audience, number).await?;
            return Ok(item.map_or(misuse("no such item"), |item| confirm(Deletion::Item(item))));
        }
        Call::Family(_) => return Ok(Refusal::NotFound.into()),
    };
    Ok(match dispatch(session, action).await? {
        Outcome::Refused(Refusal::InvalidPreference(invalid)) => misuse(invalid),
        Outcome::Refused(Refusal::NotFound) => misuse("there is nothing with that id"),
        Outcome::Refused(Refusal::MemoryIsOff) => misuse("memory is switched off"),
        outcome => outcome,
    })
}

pub(super) fn confirm(deletion: Deletion) -> Outcome {
    Confirmation::Delete(deletion).into()
}

pub(super) fn leave_to_person(entry: Entry, words: Clean) -> Outcome {
    Confirmation::Change(Mention { entry, words, whose: Whose::Own }).into()
}

/// A model may turn "03/02" into a date of its own choice, so the person's message is looked at.
pub(super) fn ambiguous_date(session: &Session) -> Option<AmbiguousDate> {
    AmbiguousDate::find(&session.source.words, session.moment())
}

async fn change_reminder(
    session: &mut Session,
    id: ReminderId,
    verb: ReminderVerb,
    when: &str,
    subject: Option<Clean>,
    is_bulk: bool,
) -> Result<Outcome> {
    let Some(reminder) = reminders::get(session, id).await? else {
        return Ok(misuse("no such reminder"));
    };
    let last = occurrences::last_that_came(&mut session.tx, &session.chat.audience, id).await?;
    let action = match (verb, last, subject) {
        (ReminderVerb::Delete, ..) => return Ok(confirm(Deletion::Reminder(reminder))),
        _ if is_bulk => return Ok(leave_to_person(Entry::Reminder(id), reminder.subject)),
        (ReminderVerb::Move, ..) => return retime(session, Goal::Move(id), when).await,
        (ReminderVerb::Snooze, Some(last), _) => {
            let Some(reading) = when::read_time(when, session.moment()) else {
                return Ok(unclear_time());
            };
            Action::Schedule(Goal::Snooze(last.id), reading)
        }
        (ReminderVerb::Done, Some(last), _) => Action::Occurrence(last.id, OccurrenceAction::Done),
        (ReminderVerb::Done | ReminderVerb::Snooze, None, _) => {
            return Ok(misuse("it has not come yet; use skip, move or delete"));
        }
        (ReminderVerb::Rename, _, None) => return Ok(misuse("a subject is needed")),
        (ReminderVerb::Rename, _, Some(subject)) => {
            Action::Reminder(id, ReminderAction::Rename(subject))
        }
        (ReminderVerb::Skip, ..) => Action::Reminder(id, ReminderAction::Skip(None)),
        (ReminderVerb::Pause | ReminderVerb::Resume, ..) => {
            Action::Reminder(id, ReminderAction::Pause(verb == ReminderVerb::Pause))
        }
    };
    dispatch(session, action).await
}

/// The error is for the model.
fn patch(
    session: &Session,
    kind: Kind,
    title: Option<Clean>,
    stage: Option<Stage>,
    rest: ItemRest,
) -> std::result::Result<ItemPatch, &'static str> {
    let title = title.filter(|title| !title.trim().is_empty());
    // The model may leave out of a title the very words that make it a surprise.
    let secret = rest.secret.unwrap_or_default()
        || (title.is_some() && sync::is_surprise(&session.source.words));
    let (replaces_tags, tags) = (rest.tags.is_some(), rest.tags.unwrap_or_default());
    let mut words =
        ItemWords { title, priority: rest.priority, tags, secret, ..ItemWords::default() };
    let due = rest.due.as_deref().map(str::trim).unwrap_or_default();
    read_due(session, due, &mut words)?;
    for NamedDetail { name, value } in rest.details.unwrap_or_default() {
        if !Detail::of(kind).contains(&name) || !name.accepts(&value) {
            return Err("a detail doesn't suit this kind of item, or its value is out of range");
        }
        words.details.insert(name, value);
    }
    Ok(ItemPatch { words, stage, clears_due: due == "none", replaces_tags })
}

/// The error is for the model.
pub(super) fn read_due(
    session: &Session,
    due: &str,
    words: &mut ItemWords,
) -> std::result::Result<(), &'static str> {
    let moment = session.moment();
    if matches!(due, "" | "none") {
        return Ok(());
    }
    if let ItemWords { repeat: repeat @ Some(_), due, .. } =
        ItemWords::read(Kind::Task, due, moment)
    {
        (words.repeat, words.due) = (repeat, due);
        return Ok(());
    }
    let reading = when::read_parts(words.title.as_deref().unwrap_or_default(), due, false, moment);
    if matches!(reading, Some(Reading::Ask(question)) if question.doubt == Doubt::WhichDay) {
        return Err("the day is in doubt; give it in `due`, or ask the person");
    }
    words.due =
        Some(intent::read_due(due, moment).ok_or("`due` is not a clear day or time to come")?);
    let own = Phrasing::of(due, moment);
    words.phrasing =
        Phrasing { ambiguous_date: own.ambiguous_date.or(ambiguous_date(session)), ..own };
    Ok(())
}
