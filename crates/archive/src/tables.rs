//! What becomes of each table and column in an export. Section and column names are the file format, so they never change.
//!
//! The format only grows: "Adding a column or a table" in docs/extending.md has the steps.

use std::collections::BTreeMap;

use agenda::{
    event_details::Details,
    events::Source,
    items::{Detail, Kind, Priority, Repeat, Stage},
    occurrences::Step,
};
use chrono::{DateTime, NaiveDate, Utc};
use db::{Result, Tx};
use memory::{
    facts::Routine,
    notes::NoteKind,
    preferences::{Category, Key, Scope},
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use when::{Lead, Rule, Schedule};

pub(crate) const FORMAT: &str = "todo_bot export";
/// Rises only when something that is in the format changes its meaning, not when something is added.
pub(crate) const VERSION: u64 = 1;
/// The sections that every export has. One that was added later is empty in a file that lacks it.
pub(crate) const FIRST_SECTIONS: &str = "preferences history summaries day_notes notes entities aliases facts items reminders \
    occurrences events shopping actions";
/// The sections that forgetting doesn't touch.
pub(crate) const AGENDA: &[&str] = &[
    "items",
    "reminders",
    "occurrences",
    "events",
    "event_notices",
    "shopping",
    "lists",
    "list_entries",
    "completions",
];
/// Those whose rows go by age alone.
pub(crate) const LOGS: &[&str] = &["history", "actions"];
/// Those that get nothing while a chat's memory is off.
pub(crate) const CHAT_MEMORY: &[&str] = &["history", "summaries", "day_notes", "notes", "actions"];

const ORIGIN_WITH_ERRAND: &str = "origin || coalesce((
    SELECT jsonb_build_object('asked', words, 'errand', jsonb_build_object('id', id, 'asker', asker_id, 'asker_name', asker_name, 'for_all', for_all))
    FROM family_errands WHERE id = errand_id), '{}')";

/// Which of a person's spaces a table's rows are in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Within {
    Chat,
    /// The chat's and its dialogs'.
    Histories,
    /// The person's and the family's.
    Memories,
}

pub(crate) type Check = fn(&Value) -> serde_json::Result<()>;
pub(crate) type Fallback = fn() -> Value;

#[derive(Clone, Copy)]
pub(crate) enum Column {
    Id,
    /// Must read as a certain type. Its strings are sanitized on the way in.
    Plain(Check),
    /// Parted by spaces.
    OneOf(&'static str),
    /// Null or hexadecimal, which only looks like a secret.
    Hash,
    /// The id of a row of that section.
    Ref(&'static str),
    Refs(&'static str),
    /// The row is imported only together with this one.
    Parent(&'static str),
    /// The row is imported only if this one is here, whether it is new or not.
    Within(&'static str),
    /// A point in the messages, which may have expired.
    Mark,
}

pub(crate) struct Table {
    pub(crate) name: &'static str,
    pub(crate) section: &'static str,
    pub(crate) within: Within,
    /// Which of those spaces' rows are the person's, who is `$3`.
    pub(crate) filter: &'static str,
    pub(crate) order: &'static str,
    /// Those that the section has had from its first release. A row that lacks one is damaged.
    pub(crate) first_columns: &'static [(&'static str, Column)],
    /// Those that came later, each with its value in a file from before then.
    pub(crate) added: &'static [(&'static str, Column, Fallback)],
    /// The columns that tell a row that is here already.
    pub(crate) identity: &'static [&'static str],
    /// Those that mean nothing in another installation.
    pub(crate) left_out: &'static [&'static str],
}

impl Table {
    pub(crate) fn columns(&self) -> impl Iterator<Item = (&'static str, Column)> {
        let added = self.added.iter().map(|(name, column, _)| (*name, *column));
        self.first_columns.iter().copied().chain(added)
    }

    /// The SQL that gives a column's value in an export.
    pub(crate) fn expression(&self, column: &'static str) -> &'static str {
        match (self.name, column) {
            ("reminders", "origin") => ORIGIN_WITH_ERRAND,
            (_, "list_name") => "(SELECT name FROM lists WHERE id = named_list)",
            _ => column,
        }
    }

    /// The names of the columns that an import writes. A list's name only tells its entries from another's.
    pub(crate) fn stored_columns<'a>(&self) -> impl Iterator<Item = &'a str> {
        self.columns().map(|(name, _)| name).filter(|name| *name != "list_name")
    }

    /// What a column holds in a file that is older than it; `None` if no file is.
    pub(crate) fn fallback(&self, column: &str) -> Option<Value> {
        self.added.iter().find(|(name, ..)| *name == column).map(|(.., fallback)| fallback())
    }
}

fn reads_as<T: DeserializeOwned>(value: &Value) -> serde_json::Result<()> {
    T::deserialize(value).map(drop)
}

fn is_key(value: &Value) -> serde_json::Result<()> {
    let is_valid = value.as_str().is_some_and(|text| text.parse::<Key>().is_ok());
    if is_valid { Ok(()) } else { Err(serde::de::Error::custom("not a preference's key")) }
}

fn are_schedules(value: &Value) -> serde_json::Result<()> {
    let repeats = |schedule: &Schedule| {
        let Schedule::Series(series) = schedule else { return true };
        let (Rule::Interval { seconds: every, .. }
        | Rule::Daily { every }
        | Rule::Weekly { every, .. }
        | Rule::Monthly { every, .. }
        | Rule::Yearly { every, .. }) = series.rule();
        *every > 0
    };
    let is_valid = Vec::<Schedule>::deserialize(value)?.iter().all(repeats);
    if is_valid { Ok(()) } else { Err(serde::de::Error::custom("a series with no period")) }
}

fn is_repeat(value: &Value) -> serde_json::Result<()> {
    reads_as::<Option<Repeat>>(value)?;
    value.get("on").map_or(Ok(()), are_schedules)
}

fn is_length(value: &Value) -> serde_json::Result<()> {
    let is_valid = i32::deserialize(value)? >= 0;
    if is_valid { Ok(()) } else { Err(serde::de::Error::custom("a negative length")) }
}

const fn of<T: DeserializeOwned>() -> Column {
    Column::Plain(reads_as::<T>)
}

const TEXT: Column = of::<String>();
const TEXT_OR_NULL: Column = of::<Option<String>>();
const TEXTS: Column = of::<Vec<String>>();
const FLAG: Column = of::<bool>();
const TIME: Column = of::<DateTime<Utc>>();
const TIME_OR_NULL: Column = of::<Option<DateTime<Utc>>>();
const SCHEDULES: Column = Column::Plain(are_schedules);
const ID: (&str, Column) = ("id", Column::Id);

/// In the order in which they are imported.
#[rustfmt::skip]
pub(crate) const EXPORTED: &[Table] = &[
    Table {
        name: "preferences", section: "preferences", within: Within::Chat, filter: "NOT removed", order: "id",
        first_columns: &[
            ID, ("scope", of::<Scope>()), ("pref_key", Column::Plain(is_key)), ("category", of::<Category>()), ("value_human", TEXT),
            ("value_json", of::<Value>()), ("active", FLAG), ("source", Column::OneOf("postgres notion")), ("updated_at", TIME),
        ],
        added: &[],
        identity: &["scope", "pref_key"], left_out: &["removed"],
    },
    Table {
        name: "chat_messages", section: "history", within: Within::Histories, filter: "place <> 'groups' OR speaker_id = $3", order: "id",
        first_columns: &[
            ID, ("role", Column::OneOf("user assistant")), ("speaker", TEXT_OR_NULL), ("text", TEXT), ("created_at", TIME), ("forwarded", FLAG),
            ("searchable", FLAG), ("kept", FLAG), ("batched", FLAG), ("external_id", TEXT_OR_NULL), ("id_hash", Column::Hash),
        ],
        added: &[],
        identity: &["created_at", "role", "text"], left_out: &["tg_message_id", "speaker_id", "imported"],
    },
    Table {
        name: "chat_summaries", section: "summaries", within: Within::Histories, filter: "place <> 'groups' AND summary <> ''", order: "space_id",
        first_columns: &[("summary", TEXT), ("last_message_id", Column::Mark), ("updated_at", TIME_OR_NULL)],
        added: &[],
        identity: &["summary"], left_out: &["waiting_since", "has_failed"],
    },
    Table {
        name: "day_notes", section: "day_notes", within: Within::Histories, filter: "place <> 'groups' AND note <> ''", order: "id",
        first_columns: &[ID, ("day", of::<NaiveDate>()), ("note", TEXT), ("first_message", Column::Mark), ("last_message", Column::Mark)],
        added: &[],
        identity: &["day"], left_out: &[],
    },
    Table {
        name: "assistant_notes", section: "notes", within: Within::Histories, filter: "place <> 'groups'", order: "id",
        first_columns: &[ID, ("kind", of::<NoteKind>()), ("text", TEXT), ("source_message", Column::Ref("history")), ("created_at", TIME)],
        added: &[],
        identity: &["text"], left_out: &[],
    },
    Table {
        name: "entities", section: "entities", within: Within::Memories, order: "id",
        filter: "place = 'personal' OR EXISTS (SELECT FROM facts WHERE author_id = $3 AND entities.id IN (entity_id, object_id))",
        first_columns: &[ID, ("name", TEXT)],
        added: &[],
        identity: &["name"], left_out: &[],
    },
    Table {
        name: "entity_aliases", section: "aliases", within: Within::Memories, order: "entity_id, stems",
        filter: "place = 'personal' OR EXISTS (SELECT FROM facts WHERE author_id = $3 AND entity_aliases.entity_id IN (facts.entity_id, object_id))",
        first_columns: &[("entity_id", Column::Parent("entities")), ("alias", TEXT), ("stems", TEXTS)],
        added: &[],
        identity: &[], left_out: &[],
    },
    Table {
        name: "facts", section: "facts", within: Within::Memories, order: "id",
        filter: "place = 'personal' OR $3 = ANY (co_authors || author_id)",
        first_columns: &[
            ID, ("words", TEXT), ("wording_hash", Column::Hash), ("entity_id", Column::Ref("entities")), ("relation", TEXT),
            ("value", TEXT), ("value_stems", TEXTS), ("object_id", Column::Ref("entities")), ("exclusive", FLAG),
            ("routine", of::<Option<Routine>>()), ("kind", Column::OneOf("health family home work taste plan other")),
            ("significance", of::<f32>()), ("was_told", FLAG),
            ("pinned", FLAG), ("archived", FLAG), ("valid_from", TIME), ("valid_until", TIME_OR_NULL),
            ("replaced_by", Column::Ref("facts")), ("sources", Column::Refs("history")), ("author_name", TEXT),
            ("learned_at", TIME), ("used_at", TIME),
        ],
        added: &[],
        identity: &["words", "valid_from"], left_out: &["author_id", "co_authors", "copy_of"],
    },
    Table {
        name: "items", section: "items", within: Within::Chat, filter: "NOT removed", order: "id",
        first_columns: &[
            ID, ("kind", of::<Kind>()), ("title", TEXT), ("stage", of::<Stage>()), ("priority", of::<Option<Priority>>()), ("tags", TEXTS),
            ("due_on", of::<Option<NaiveDate>>()), ("due_at", TIME_OR_NULL), ("details", of::<BTreeMap<Detail, String>>()),
            ("secret", FLAG), ("noticed_until", TIME), ("updated_at", TIME),
        ],
        added: &[
            ("notion_page", TEXT_OR_NULL, || Value::Null), ("let_out", FLAG, || false.into()), ("number", of::<Option<i64>>(), || Value::Null), ("repeat", Column::Plain(is_repeat), || Value::Null),
        ],
        identity: &["kind", "title", "due_on", "due_at"], left_out: &["removed", "changed_here_at", "chore_id"],
    },
    Table {
        name: "reminders", section: "reminders", within: Within::Chat, filter: "true", order: "id",
        first_columns: &[
            ID, ("subject", TEXT), ("schedules", SCHEDULES), ("next_at", TIME_OR_NULL), ("paused", FLAG), ("nag", FLAG),
            ("origin", of::<serde_json::Map<String, Value>>()), ("updated_at", TIME),
        ],
        added: &[],
        identity: &["subject", "schedules"], left_out: &["errand_id"],
    },
    Table {
        name: "occurrences", section: "occurrences", within: Within::Chat, filter: "true", order: "id",
        first_columns: &[
            ID, ("reminder_id", Column::Parent("reminders")), ("item_id", Column::Parent("items")), ("due_at", TIME),
            ("again_at", TIME_OR_NULL), ("snoozed", FLAG), ("nags", of::<u16>()), ("done", FLAG), ("history", of::<Vec<Step>>()),
        ],
        added: &[],
        identity: &[], left_out: &["catch_up", "done_by"],
    },
    Table {
        name: "events", section: "events", within: Within::Memories, order: "id",
        filter: "calendar_id IS NULL AND (place = 'personal' OR author_id = $3)",
        first_columns: &[ID, ("title", TEXT), ("schedules", SCHEDULES), ("minutes", Column::Plain(is_length)), ("over_at", TIME_OR_NULL), ("updated_at", TIME)],
        added: &[
            ("is_all_day", FLAG, || false.into()), ("details", of::<Details>(), || serde_json::json!({})),
            ("starts_at", TIME_OR_NULL, || Value::Null), ("source", of::<Option<Source>>(), || Value::Null),
        ],
        identity: &["title", "schedules"], left_out: &["author_id", "calendar_id"],
    },
    Table {
        name: "event_leads", section: "event_notices", within: Within::Chat, order: "event_id",
        filter: "EXISTS (SELECT FROM events WHERE id = event_id AND calendar_id IS NULL AND author_id = $3)",
        first_columns: &[("event_id", Column::Parent("events")), ("leads", of::<Vec<Lead>>()), ("set_at", TIME)],
        added: &[],
        identity: &[], left_out: &[],
    },
    Table {
        name: "shopping_items", section: "shopping", within: Within::Memories, filter: "named_list IS NULL AND author_id = $3", order: "id",
        first_columns: &[ID, ("name", TEXT), ("bought_at", TIME_OR_NULL)],
        added: &[],
        identity: &["name"], left_out: &["list", "author_id", "named_list"],
    },
    Table {
        name: "lists", section: "lists", within: Within::Memories, order: "id",
        filter: "place = 'personal' OR author_id = $3 OR EXISTS (SELECT FROM shopping_items WHERE named_list = lists.id AND author_id = $3)",
        first_columns: &[ID, ("name", TEXT)],
        added: &[], identity: &["name"], left_out: &["author_id"],
    },
    Table {
        name: "shopping_items", section: "list_entries", within: Within::Memories, order: "named_list, id",
        filter: "named_list IS NOT NULL AND (place = 'personal' OR author_id = $3)",
        first_columns: &[ID, ("named_list", Column::Within("lists")), ("list_name", TEXT), ("name", TEXT), ("bought_at", TIME_OR_NULL)],
        added: &[], identity: &["list_name", "name"], left_out: &["list", "author_id"],
    },
    Table {
        name: "completions", section: "completions", within: Within::Chat, order: "item_id, done_at",
        filter: "EXISTS (SELECT FROM items WHERE id = item_id AND NOT removed)",
        first_columns: &[("item_id", Column::Parent("items")), ("done_at", TIME)],
        added: &[], identity: &[], left_out: &["done_by"],
    },
    Table {
        name: "action_log", section: "actions", within: Within::Chat, filter: "true", order: "id",
        first_columns: &[
            ID, ("at", TIME), ("verb", of::<memory::action_log::Verb>()), ("object", of::<memory::action_log::Object>()),
            ("object_id", of::<i64>()), ("words", TEXT),
        ],
        added: &[],
        identity: &["at", "verb", "object", "words"], left_out: &[],
    },
];

/// Rows of a person's that are not exported: who they are here, what is rebuilt, what is in passing,
/// and ties to this installation's Telegram and Notion. Each goes with its space.
/// A subscription is its secret address, and its events are another calendar's.
/// An errand has no section, but is exported in the `origin` of each copy.
const KEPT_HERE: &str = "spaces persons chats group_members invitations invitation_codes family_requests family_consents family_listings api_tokens api_token_secrets \
    recall_entries recall_vectors memory_progress work_context_cache daily_notices series_zones family_zones assumed_times event_notices \
    inbox outbox questions changes memory_suggestions imported_rows known_messages model_usage turn_traces \
    preferences_sync items_sync notion_askers notion_notices told_of_notion shopping_history forgettings family_errands chores calendars calendar_feeds \
    documents picture_consents";
/// These have no foreign key: a trigger or `erase` itself removes a person's rows.
const ERASED_BY_CODE: &str = "recall_postings recall_codes jobs notion_sync_queue send_pace";
const NOBODYS: &str = "_sqlx_migrations restores alerts queue_clock telegram_clock telegram_polls notion_databases notion_keeper recall_embedder";

/// Where the live schema and these lists differ, so that nothing new can be missed by export or erasure.
pub async fn schema_faults(tx: &mut Tx) -> Result<Vec<String>> {
    let live: Vec<(String, Vec<String>, bool)> = sqlx::query_as(
        "WITH RECURSIVE erased (oid) AS (
             SELECT 'spaces'::regclass::oid
             UNION SELECT conrelid FROM pg_constraint JOIN erased ON erased.oid = confrelid WHERE confdeltype = 'c')
         SELECT relname::text, ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = pg_class.oid AND attnum > 0 AND NOT attisdropped),
                oid IN (TABLE erased)
         FROM pg_class WHERE relkind IN ('r', 'p') AND relnamespace = 'todo_bot'::regnamespace ORDER BY 1",
    )
    .fetch_all(&mut **tx)
    .await?;
    let is_in = |list: &str, table: &str| list.split_whitespace().any(|listed| listed == table);
    let mut faults = Vec::new();
    for (name, columns, goes_with_space) in &live {
        let exported = EXPORTED.iter().find(|table| table.name == name);
        if exported.is_some() || is_in(KEPT_HERE, name) {
            faults.extend(
                (!goes_with_space).then(|| format!("{name} doesn't go when its space is erased")),
            );
        } else if !is_in(ERASED_BY_CODE, name) && !is_in(NOBODYS, name) {
            faults.push(format!("{name} is in none of the lists"));
        }
        let Some(table) = exported else { continue };
        let listed = || {
            table
                .columns()
                .map(|(column, _)| column)
                .chain(table.left_out.iter().copied())
                .chain(["space_id"])
        };
        let unlisted = columns.iter().filter(|column| !listed().any(|known| known == *column));
        faults.extend(
            unlisted.map(|column| format!("{name}.{column} is neither exported nor left out")),
        );
    }
    let listed = [KEPT_HERE, ERASED_BY_CODE, NOBODYS].into_iter().flat_map(str::split_whitespace);
    let missing = listed.filter(|listed| !live.iter().any(|(name, ..)| name == listed));
    faults.extend(missing.map(|name| format!("{name} is listed but doesn't exist")));
    Ok(faults)
}
