//! Which column of a data source holds which field. Pure.

use std::collections::BTreeMap;

use config::NotionDatabase;
use notion::{Column, ColumnId, DataSourceId, Kind, NewColumn, Page, Schema, UserId, Value};
use sanitize::Clean;

use crate::{
    cell::{self, Cell, Field, Remote},
    mapping::{self, Vocabulary},
    range::Side,
};

/// Column ids by field, as they were last found.
pub(crate) type KnownColumns = BTreeMap<String, ColumnId>;

/// A column that a mapping uses.
#[derive(Clone, Copy)]
pub(crate) struct Spec {
    pub field: Field,
    /// The types that will do; set-up makes the first.
    pub kinds: &'static [Kind],
    pub role: Role,
    pub options: &'static [&'static str],
    /// For a field whose values are our own enum.
    pub vocabulary: Option<&'static Vocabulary>,
    /// For a date: which end of a range the field is.
    pub side: Side,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Data,
    /// Data that follows from other data or has a default, and is filled in on a hand-made row.
    FilledIn,
    /// The bot's own: written, and never read as an edit.
    Bookkeeping,
}

impl Spec {
    pub(crate) const fn new(field: Field, kinds: &'static [Kind], role: Role) -> Self {
        Self { field, kinds, role, options: &[], vocabulary: None, side: Side::Start }
    }

    pub(crate) const fn with_options(self, options: &'static [&'static str]) -> Self {
        Self { options, ..self }
    }

    pub(crate) const fn with_vocabulary(self, vocabulary: &'static Vocabulary) -> Self {
        Self { vocabulary: Some(vocabulary), ..self }
    }

    pub(crate) const fn with_side(self, side: Side) -> Self {
        Self { side, ..self }
    }

    /// The cell that shows `value` in `column`.
    pub(crate) fn cell(&self, column: &Column, value: Value, masked: bool) -> Cell {
        let group = self.vocabulary.and_then(|it| it.group(&cell::text(&value), column));
        Cell { column: column.id.clone(), value, masked, group }
    }

    pub(crate) fn new_column(&self) -> NewColumn {
        NewColumn::new(self.field, self.kinds[0].clone()).with_options(self.options)
    }

    /// `value` as `column` will hold it, or None if it has no way to.
    pub(crate) fn encode(
        &self,
        column: &Column,
        value: &Value,
        current: Option<&Value>,
    ) -> Option<Value> {
        let text = cell::text(value);
        if let (Some(vocabulary), false) = (self.vocabulary, text.is_empty()) {
            return vocabulary
                .option(&text, column, current)
                .map(|option| Value::Select(Some(option)));
        }
        let some_text = || (!text.is_empty()).then(|| Clean::new(&text));
        let encoded = match (&column.kind, value) {
            (Kind::Title | Kind::Text, Value::Text(_)) | (Kind::Checkbox, _) => value.clone(),
            (Kind::Title | Kind::Text, _) => cell::plain(&text),
            (Kind::Number, _) if text.is_empty() => Value::Number(None),
            (Kind::Number, _) => Value::Number(Some(text.replace(',', ".").parse().ok()?)),
            (Kind::Select | Kind::Status, _) => {
                Value::Select(cell::names(value).into_iter().next())
            }
            (Kind::MultiSelect, _) => Value::MultiSelect(cell::names(value)),
            (Kind::Url, _) => Value::Url(some_text()),
            (Kind::Date, Value::Date(date)) => {
                let current =
                    if let Some(Value::Date(current)) = current { *current } else { None };
                Value::Date(date.map(|date| self.side.moved(current, date.start)))
            }
            (Kind::Date | Kind::Other(_), _) => return None,
        };
        Some(column.stored(&encoded))
    }
}

pub(crate) struct Layout {
    pub database: NotionDatabase,
    pub schema: Schema,
    /// Who the pages that we create are by.
    pub bot: UserId,
    /// Includes columns of a wrong type, which may yet be changed back.
    pub known: KnownColumns,
}

impl Layout {
    /// Finds each field's column by the id that it had, or else by name.
    pub(crate) fn new(
        database: NotionDatabase,
        schema: Schema,
        bot: UserId,
        before: &KnownColumns,
    ) -> Self {
        let mut known = KnownColumns::new();
        for spec in mapping::specs(database) {
            let is_free = |column: &&Column| {
                before.iter().all(|(field, id)| field == spec.field || *id != column.id)
            };
            let candidates = [
                before.get(spec.field).and_then(|id| schema.column(id)),
                schema
                    .columns
                    .iter()
                    .find(|column| column.kind == Kind::Title && spec.kinds.contains(&Kind::Title)),
                schema.named(spec.field).filter(is_free),
            ];
            let mut candidates = candidates.into_iter().flatten();
            let column = candidates
                .clone()
                .find(|column| spec.kinds.contains(&column.kind))
                .or(candidates.next());
            known.extend(column.map(|column| (spec.field.to_owned(), column.id.clone())));
        }
        Self { database, schema, bot, known }
    }

    pub(crate) fn source(&self) -> DataSourceId {
        self.schema.id
    }

    pub(crate) fn specs(&self) -> &'static [Spec] {
        mapping::specs(self.database)
    }

    pub(crate) fn spec(&self, field: Field) -> Option<&'static Spec> {
        self.specs().iter().find(|spec| spec.field == field)
    }

    /// The field's column, whatever its type.
    pub(crate) fn found(&self, field: Field) -> Option<&Column> {
        self.schema.column(self.known.get(field)?)
    }

    /// The field's column, if it is of a type that will do.
    pub(crate) fn column(&self, field: Field) -> Option<&Column> {
        let spec = self.spec(field)?;
        self.found(field).filter(|column| spec.kinds.contains(&column.kind))
    }

    /// Whether the page has the columns and a status that the schema had when it was read. Every
    /// page shows them, which spares a poll the request for the schema.
    pub(crate) fn fits(&self, page: &Page) -> bool {
        let fits = |column: &Column| {
            let property = page.properties.get(&column.id);
            property.is_some_and(|property| {
                let is_new_status = matches!((&column.kind, &property.value),
                    (Kind::Status, Value::Select(Some(option))) if !column.options.contains(option));
                property.name == column.name && is_of(&property.value, &column.kind) && !is_new_status
            })
        };
        // The schema leaves out a relation to a database that is not shared, and pages don't.
        let mut readable = page.properties.iter().filter(|(_, it)| it.value != Value::Unsupported);
        readable.all(|(id, _)| self.schema.column(id).is_some())
            && self.schema.columns.iter().all(fits)
    }

    /// The page's data, without the bookkeeping.
    pub(crate) fn read(&self, page: &Page) -> Remote {
        let data = self.specs().iter().filter(|spec| spec.role != Role::Bookkeeping);
        data.filter_map(|spec| Some((spec.field, self.cell(page, spec.field)?))).collect()
    }

    pub(crate) fn cell(&self, page: &Page, field: Field) -> Option<Cell> {
        let (spec, column) = self.spec(field).zip(self.column(field))?;
        let property = page
            .properties
            .get(&column.id)
            .filter(|property| is_of(&property.value, &column.kind))?;
        Some(spec.cell(column, property.value.clone(), property.masked))
    }

    /// Empty if the row has none, or the database no column for it.
    pub(crate) fn external_id(&self, page: &Page) -> String {
        self.cell(page, mapping::EXTERNAL_ID)
            .map(|cell| cell::text(&cell.value))
            .unwrap_or_default()
    }
}

fn is_of(value: &Value, kind: &Kind) -> bool {
    matches!(
        (value, kind),
        (Value::Text(_), Kind::Title | Kind::Text)
            | (Value::Number(_), Kind::Number)
            | (Value::Checkbox(_), Kind::Checkbox)
            | (Value::Select(_), Kind::Select | Kind::Status)
            | (Value::MultiSelect(_), Kind::MultiSelect)
            | (Value::Date(_), Kind::Date)
            | (Value::Url(_), Kind::Url)
            | (Value::Unsupported, Kind::Other(_))
    )
}
