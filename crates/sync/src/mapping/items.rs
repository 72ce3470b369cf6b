//! The four boards: Tasks, Ideas, Social posts and Journal.

use agenda::items::{Detail, Due, Fields, Kind as ItemKind, Priority, Stage, mirror::Stored};
use config::NotionDatabase;
use notion::{Kind, Moment, Value};
use sanitize::Clean;
use when::Zone;

use super::{
    CHAT_ID, Content, DATE, EXTERNAL_ID_COLUMN, NOTE_COLUMN, NUMBER, Problems, Pulled, Record,
    RecordId, TITLE,
    vocabulary::{PRIORITIES, STAGES},
};
use crate::{
    Problem,
    cell::{self, Cell, Field, Local, Remote},
    layout::{Role, Spec},
    range::Side,
};

const STATUS: Field = "Status";
const PRIORITY: Field = "Priority";
/// The tag with which the earlier deployment deleted tasks.
const DELETED_TAG: &str = "deprecated";

const STAGE_NAMES: [(Stage, &str); 4] = [
    (Stage::Open, "open"),
    (Stage::Started, "started"),
    (Stage::Done, "done"),
    (Stage::Cancelled, "cancelled"),
];
const PRIORITY_NAMES: [(Priority, &str); 3] =
    [(Priority::High, "high"), (Priority::Medium, "medium"), (Priority::Low, "low")];

const ONE: &[Kind] = &[Kind::Select, Kind::MultiSelect, Kind::Text];
const MANY: &[Kind] = &[Kind::MultiSelect, Kind::Select, Kind::Text];
const STATUS_COLUMN: Spec = data(STATUS, &[Kind::Select, Kind::Status])
    .with_vocabulary(&STAGES)
    .with_options(&["To do", "In progress", "Done", "Cancelled"]);
const PRIORITY_COLUMN: Spec = data(PRIORITY, &[Kind::Select, Kind::Status])
    .with_vocabulary(&PRIORITIES)
    .with_options(&["High", "Medium", "Low"]);
/// Needed only where several chats share the boards.
const CHAT_COLUMN: Spec = Spec::new(CHAT_ID, NUMBER, Role::FilledIn);

const TASKS: &[Spec] = &[
    data("Name", TITLE),
    STATUS_COLUMN,
    data("Due Date", DATE).with_side(Side::End),
    PRIORITY_COLUMN,
    data("Tags", MANY),
    CHAT_COLUMN,
    NOTE_COLUMN,
    EXTERNAL_ID_COLUMN,
];
const IDEAS: &[Spec] = &[
    data("Idea", TITLE),
    STATUS_COLUMN,
    PRIORITY_COLUMN,
    data("Category", MANY),
    data("Tags", MANY),
    data("Area", ONE),
    data("Project", ONE),
    data("Source", &[Kind::Text, Kind::Url, Kind::Select]),
    CHAT_COLUMN,
    NOTE_COLUMN,
    EXTERNAL_ID_COLUMN,
];
const POSTS: &[Spec] = &[
    data("Post name", TITLE),
    STATUS_COLUMN.with_options(&[
        "Post Idea",
        "Draft",
        "Planned",
        "In progress",
        "Published",
        "Cancelled",
    ]),
    data("Post date", DATE),
    data("Platform", MANY),
    data("Content type", MANY),
    data("Post URL", &[Kind::Url, Kind::Text]),
    CHAT_COLUMN,
    NOTE_COLUMN,
    EXTERNAL_ID_COLUMN,
];
const JOURNAL: &[Spec] = &[
    data("Entry", TITLE),
    data("Date", DATE),
    data("Mood", NUMBER),
    data("Energy", NUMBER),
    data("Type", ONE),
    data("Topics", MANY),
    data("Context", MANY),
    CHAT_COLUMN,
    NOTE_COLUMN,
    EXTERNAL_ID_COLUMN,
];

const fn data(field: Field, kinds: &'static [Kind]) -> Spec {
    Spec::new(field, kinds, Role::Data)
}

/// The part of an item that a column shows.
enum Part {
    Title,
    Stage,
    Priority,
    Tags,
    Due,
    Detail(Detail),
}

fn part(field: Field) -> Option<Part> {
    Some(match field {
        "Name" | "Idea" | "Post name" | "Entry" => Part::Title,
        STATUS => Part::Stage,
        PRIORITY => Part::Priority,
        "Tags" | "Topics" => Part::Tags,
        "Due Date" | "Post date" | "Date" => Part::Due,
        "Category" => Part::Detail(Detail::Category),
        "Source" => Part::Detail(Detail::Source),
        "Area" => Part::Detail(Detail::Area),
        "Project" => Part::Detail(Detail::Project),
        "Platform" => Part::Detail(Detail::Platform),
        "Content type" => Part::Detail(Detail::ContentType),
        "Post URL" => Part::Detail(Detail::Url),
        "Mood" => Part::Detail(Detail::Mood),
        "Energy" => Part::Detail(Detail::Energy),
        "Type" => Part::Detail(Detail::Type),
        "Context" => Part::Detail(Detail::Context),
        _ => return None,
    })
}

pub(super) fn database(kind: ItemKind) -> NotionDatabase {
    match kind {
        ItemKind::Task => NotionDatabase::Tasks,
        ItemKind::Idea => NotionDatabase::Ideas,
        ItemKind::Post => NotionDatabase::Social,
        ItemKind::Journal => NotionDatabase::Journal,
    }
}

pub(super) fn kind(board: NotionDatabase) -> Option<ItemKind> {
    ItemKind::ALL.into_iter().find(|&kind| database(kind) == board)
}

pub(super) fn specs(kind: ItemKind) -> &'static [Spec] {
    match kind {
        ItemKind::Task => TASKS,
        ItemKind::Idea => IDEAS,
        ItemKind::Post => POSTS,
        ItemKind::Journal => JOURNAL,
    }
}

pub(super) fn prefix(kind: ItemKind) -> &'static str {
    match kind {
        ItemKind::Task => "task",
        ItemKind::Idea => "idea",
        ItemKind::Post => "post",
        ItemKind::Journal => "journal",
    }
}

pub(super) fn record(Stored { item, removed }: Stored) -> Record {
    Record {
        id: RecordId(item.id.0),
        content: Content::Item(item.kind, item.fields),
        removed,
        last_change: None,
    }
}

pub(super) fn values(kind: ItemKind, fields: &Fields, zone: Zone) -> Local {
    let moment = |due| match due {
        Due::On(day) => Moment::Day(day).into(),
        Due::At(instant) => Moment::Time(instant.with_timezone(&zone.offset_at(instant))).into(),
    };
    let value = |part| match part {
        Part::Title => Value::Text(fields.title.clone()),
        Part::Stage => name_of(&STAGE_NAMES, Some(fields.stage)),
        Part::Priority => name_of(&PRIORITY_NAMES, fields.priority),
        Part::Tags => Value::MultiSelect(fields.tags.clone()),
        Part::Due => Value::Date(fields.due.map(moment)),
        Part::Detail(detail) => {
            Value::Text(fields.details.get(&detail).cloned().unwrap_or_default())
        }
    };
    specs(kind).iter().filter_map(|spec| Some((spec.field, value(part(spec.field)?)))).collect()
}

pub(super) fn read_new(kind: ItemKind, remote: &Remote) -> Result<Fields, (Field, Problem)> {
    let mut fields = Fields::default();
    take(kind, &mut fields, remote, &remote.keys().copied().collect())
        .pop_first()
        .map_or(Ok(fields), Err)
}

pub(super) fn take(
    kind: ItemKind,
    fields: &mut Fields,
    remote: &Remote,
    pulled: &Pulled,
) -> Problems {
    let is_deleted = |tags: &[Clean]| {
        kind == ItemKind::Task && tags.iter().any(|tag| cell::fold(tag) == DELETED_TAG)
    };
    let (was_deleted, was_cancelled) = (is_deleted(&fields.tags), fields.stage == Stage::Cancelled);
    let mut problems = Problems::new();
    for (&field, cell) in remote.iter().filter(|(field, _)| pulled.contains(*field)) {
        let text = cell::text(&cell.value);
        match part(field) {
            Some(Part::Title) if text.is_empty() => drop(problems.insert(field, Problem::Empty)),
            Some(Part::Title) => fields.title = Clean::new(text),
            Some(Part::Stage) => fields.stage = stage(Some(cell), fields.stage),
            Some(Part::Priority) => {
                fields.priority = named(&PRIORITY_NAMES, PRIORITIES.meaning(&text))
            }
            Some(Part::Tags) => fields.tags = cell::names(&cell.value),
            Some(Part::Due) => fields.due = due(kind, field, &cell.value),
            Some(Part::Detail(detail)) if text.is_empty() => drop(fields.details.remove(&detail)),
            Some(Part::Detail(detail)) => drop(fields.details.insert(detail, Clean::new(text))),
            None => {}
        }
    }
    match (was_deleted, is_deleted(&fields.tags)) {
        (false, true) => fields.stage = Stage::Cancelled,
        // The tag outranks the status, unless the chat has reopened the task.
        (true, true) if was_cancelled => fields.stage = Stage::Cancelled,
        (true, false) => fields.stage = stage(remote.get(STATUS), fields.stage),
        _ => {}
    }
    problems
}

/// A status that we don't know goes by its group. With none it is taken as unfinished, since a
/// needless reminder beats a lost one.
fn stage(status: Option<&Cell>, before: Stage) -> Stage {
    let option = status.map(|cell| cell::text(&cell.value)).unwrap_or_default();
    let by_group = status.and_then(|cell| STAGES.meaning_of_group(cell.group?));
    let unknown =
        if before == Stage::Started && !option.is_empty() { Stage::Started } else { Stage::Open };
    named(&STAGE_NAMES, STAGES.meaning(&option).or(by_group)).unwrap_or(unknown)
}

fn due(kind: ItemKind, field: Field, value: &Value) -> Option<Due> {
    let Value::Date(Some(date)) = value else { return None };
    let spec = specs(kind).iter().find(|spec| spec.field == field)?;
    Some(match spec.side.of(*date) {
        Moment::Day(day) => Due::On(day),
        Moment::Time(time) => Due::At(time.to_utc()),
    })
}

fn named<T: Copy>(names: &[(T, &str)], wanted: Option<&str>) -> Option<T> {
    names.iter().find(|(_, name)| Some(*name) == wanted).map(|(value, _)| *value)
}

fn name_of<T: Copy + PartialEq>(names: &[(T, &str)], wanted: Option<T>) -> Value {
    Value::Select(
        names.iter().find(|(value, _)| Some(*value) == wanted).map(|(_, name)| Clean::new(name)),
    )
}
