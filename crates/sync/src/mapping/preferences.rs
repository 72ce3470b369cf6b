//! Preferences. One value has two cells, `ValueHuman` and `ValueJson`, and either may be edited.

use memory::preferences::{Category, Entry, Invalid, Known, Scope, mirror::Stored};
use notion::{Kind, Value};
use sanitize::Clean;
use serde_json::Value as Json;

use super::{
    CHAT_ID, Content, EXTERNAL_ID_COLUMN, HASH, LAST_SOURCE, NOTE_COLUMN, NUMBER, Name, Problems,
    Pulled, Record, RecordId, TEXT, TITLE, UPDATED_AT_COLUMN,
};
use crate::{
    Problem,
    cell::{self, Field, Local, Remote},
    layout::{Role, Spec},
    notes::Obstacle,
};

const KEY: Field = "Key";
pub(super) const HUMAN: Field = "ValueHuman";
const JSON: Field = "ValueJson";
const ACTIVE: Field = "Active";
const SCOPE: Field = "Scope";
const CATEGORY: Field = "Category";
const CHOICE: &[Kind] = &[Kind::Select, Kind::Text];

pub(super) const SPECS: &[Spec] = &[
    Spec::new(KEY, TITLE, Role::Data),
    Spec::new(HUMAN, TEXT, Role::FilledIn),
    Spec::new(ACTIVE, &[Kind::Checkbox], Role::Data),
    NOTE_COLUMN,
    Spec::new(CATEGORY, CHOICE, Role::FilledIn).with_options(&[
        "lifestyle",
        "work",
        "dev",
        "content",
        "other",
    ]),
    Spec::new(SCOPE, CHOICE, Role::FilledIn).with_options(&["global", "project"]),
    Spec::new(CHAT_ID, NUMBER, Role::FilledIn),
    Spec::new(JSON, TEXT, Role::FilledIn),
    UPDATED_AT_COLUMN,
    Spec::new(LAST_SOURCE, CHOICE, Role::Bookkeeping).with_options(&["notion", "postgres"]),
    Spec::new(HASH, TEXT, Role::Bookkeeping),
    EXTERNAL_ID_COLUMN,
];

pub(super) fn record(Stored { preference, source, removed }: Stored) -> Record {
    Record {
        id: RecordId(preference.id.0),
        content: Content::Preference(preference.entry),
        removed,
        last_change: Some((source, preference.updated_at)),
    }
}

pub(super) fn values(entry: &Entry) -> Local {
    // Postgres keeps an object's keys in an order of its own, which must not pass for a change.
    let mut json = entry.value_json.clone();
    json.sort_all_objects();
    let json = json.as_str().map_or_else(|| json.to_string(), str::to_owned);
    Local::from([
        (KEY, cell::plain(entry.key.as_str())),
        (HUMAN, Value::Text(entry.value_human.clone())),
        (JSON, cell::plain(json)),
        (ACTIVE, Value::Checkbox(entry.active)),
        (SCOPE, cell::plain(entry.scope.name())),
        (CATEGORY, cell::plain(entry.category.name())),
    ])
}

pub(super) fn is_value(field: Field) -> bool {
    field == HUMAN || field == JSON
}

pub(super) fn is_blank(remote: &Remote) -> bool {
    [KEY, HUMAN, JSON].iter().all(|field| cell::text_of(remote, field).is_empty())
}

pub(super) fn name(
    current: Option<Name>,
    remote: &Remote,
    pulled: &Pulled,
) -> Result<Name, Obstacle> {
    let (scope, key) = current.unzip();
    let key = match key {
        Some(key) if !pulled.contains(KEY) => key,
        _ => cell::text_of(remote, KEY).parse().map_err(|_| Obstacle::BadKey)?,
    };
    let typed = cell::fold(&cell::text_of(remote, SCOPE));
    let scope = match scope {
        Some(scope) if !pulled.contains(SCOPE) => scope,
        _ if typed.is_empty() => Scope::Global,
        _ => {
            Scope::ALL.into_iter().find(|scope| scope.name() == typed).ok_or(Obstacle::BadScope)?
        }
    };
    Ok((scope, key))
}

pub(super) fn read_new(name: Name, remote: &Remote) -> Result<Entry, (Field, Problem)> {
    let active = remote.get(ACTIVE).is_none_or(|cell| cell.value == Value::Checkbox(true));
    let mut entry = match read_value(&name, remote, &[HUMAN, JSON]) {
        // Leaving this one unticked is all that it takes to switch memory off.
        Err((field, Problem::Empty))
            if !active && Known::of(&name.1) == Some(Known::ChatMemoryEnabled) =>
        {
            checked(&name, "off").map_err(|problem| (field, problem))
        }
        other => other,
    }?;
    (entry.active, entry.category) = (active, category(remote));
    Ok(entry)
}

pub(super) fn take(entry: &mut Entry, remote: &Remote, pulled: &Pulled) -> Problems {
    if pulled.contains(ACTIVE) {
        entry.active = remote.get(ACTIVE).is_some_and(|cell| cell.value == Value::Checkbox(true));
    }
    if pulled.contains(CATEGORY) {
        entry.category = category(remote);
    }
    let edited: Vec<_> = [HUMAN, JSON].into_iter().filter(|field| pulled.contains(field)).collect();
    if edited.is_empty() {
        return Problems::new();
    }
    match read_value(&(entry.scope, entry.key.clone()), remote, &edited) {
        Ok(read) => (entry.value_human, entry.value_json) = (read.value_human, read.value_json),
        // Nothing is amiss while the cell that people read still shows the value.
        Err((JSON, Problem::Empty)) => {}
        Err(problem) => return Problems::from([problem]),
    }
    Problems::new()
}

fn category(remote: &Remote) -> Category {
    let typed = cell::fold(&cell::text_of(remote, CATEGORY));
    Category::ALL.into_iter().find(|category| category.name() == typed).unwrap_or_default()
}

/// The value in the first usable one of the `edited` cells.
fn read_value(name: &Name, remote: &Remote, edited: &[Field]) -> Result<Entry, (Field, Problem)> {
    let is_known = Known::of(&name.1).is_some();
    let json = edited.contains(&JSON).then(|| parse_json(&cell::text_of(remote, JSON))).flatten();
    let mut first_problem = None;
    for &field in edited {
        let typed = match (field, &json) {
            (JSON, Some(json)) => json_as_text(json, is_known),
            _ => cell::text_of(remote, field),
        };
        match checked(name, &typed) {
            Ok(entry) if is_known || entry.value_human.has_mask() => return Ok(entry),
            Ok(entry) => return Ok(json.into_iter().fold(entry, with_json)),
            Err(Problem::Empty) => {}
            Err(problem) => first_problem = first_problem.or(Some((field, problem))),
        }
    }
    Err(first_problem.unwrap_or((edited.first().copied().unwrap_or(HUMAN), Problem::Empty)))
}

fn checked((scope, key): &Name, value: &str) -> Result<Entry, Problem> {
    Entry::new(*scope, key.clone(), Category::Other, &Clean::new(value)).map_err(|invalid| {
        match invalid {
            Invalid::Key | Invalid::Empty => Problem::Empty,
            Invalid::TooLong => Problem::TooLong,
            Invalid::Value(known) => {
                Problem::NotUnderstood { examples: known.examples().to_owned() }
            }
        }
    })
}

/// Keeps JSON that says more than the words beside it, if it passes the same checks.
fn with_json(mut entry: Entry, json: Json) -> Entry {
    let alone = checked(&(entry.scope, entry.key.clone()), &json.to_string());
    if alone.is_ok_and(|alone| alone.value_json == json) {
        entry.value_json = json;
    }
    entry
}

/// Notion curls the quotes of JSON that is typed by hand.
fn parse_json(text: &str) -> Option<Json> {
    let straightened = || serde_json::from_str(&text.replace(['“', '”', '„', '«', '»'], "\""));
    serde_json::from_str(text).or_else(|_| straightened()).ok()
}

fn json_as_text(json: &Json, is_known: bool) -> String {
    match json {
        Json::String(text) => text.clone(),
        Json::Null => String::new(),
        Json::Object(members) if members.is_empty() => String::new(),
        // Such as {"enabled": false}.
        Json::Object(members) if is_known && members.len() == 1 => {
            members.values().map(|inner| json_as_text(inner, false)).collect()
        }
        other => other.to_string(),
    }
}
