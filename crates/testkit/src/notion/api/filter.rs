//! A query's filter and sorts.

use std::cmp::Ordering;

use chrono::{DateTime, Utc};
use serde_json::Value;

use super::{Checked, check, values};
use crate::notion::model::{Column, Kind, Page, Run, Version, instant};

const MAX_NESTING: usize = 2;

pub(super) type Filter<'a> = Box<dyn Fn(&Page, &Version) -> bool + 'a>;
type Test = Box<dyn Fn(&Key) -> bool>;

pub(super) struct Sort<'a> {
    field: Field<'a>,
    descending: bool,
}

#[derive(Clone, Copy)]
enum Field<'a> {
    Created,
    Edited,
    Cell(usize, &'a Column),
}

/// A field's value, in the form that is compared.
#[derive(PartialEq, PartialOrd)]
pub(super) enum Key {
    Empty,
    Text(String),
    Number(f64),
    Flag(bool),
    Time(DateTime<Utc>),
    Names(Vec<String>),
}

pub(super) fn filter<'a>(columns: &'a [Column], value: &Value) -> Checked<Filter<'a>> {
    if value.is_null() { Ok(Box::new(|_, _| true)) } else { nested(columns, value, 0) }
}

fn nested<'a>(columns: &'a [Column], value: &Value, depth: usize) -> Checked<Filter<'a>> {
    let at = "body.filter";
    let (tag, content) = check::tagged(value, at, &["property", "timestamp"])?;
    if tag == "and" || tag == "or" {
        check::only_keys(value, at, &[tag])?;
        check::require(depth < MAX_NESTING, at, "be nested two deep at most")?;
        let parts = check::array(content, at)?.iter().map(|part| nested(columns, part, depth + 1));
        let parts: Vec<_> = parts.collect::<Checked<_>>()?;
        return Ok(match tag {
            "and" => Box::new(move |page, version| parts.iter().all(|part| part(page, version))),
            _ => Box::new(move |page, version| parts.iter().any(|part| part(page, version))),
        });
    }
    let field = Field::parse(columns, value, at)?;
    let kind = match field {
        Field::Created | Field::Edited => {
            check::require(value["timestamp"] == tag, at, "test the timestamp that it names")?;
            &Kind::Date
        }
        Field::Cell(_, column) => {
            let as_text = tag == "rich_text" && matches!(column.kind, Kind::Title | Kind::Url);
            if tag != column.kind.name() && !as_text {
                return Err(values::wrong_type(column));
            }
            &column.kind
        }
    };
    let (operator, operand) = check::tagged(content, at, &[])?;
    let test = test(kind, operator, operand)
        .ok_or_else(|| check::fails(at, "be a condition of its type"))?;
    Ok(Box::new(move |page, version| test(&field.key(page, version))))
}

fn test(kind: &Kind, operator: &str, operand: &Value) -> Option<Test> {
    let opposite = match operator {
        "does_not_equal" if *kind != Kind::Date => Some("equals"),
        "does_not_contain" => Some("contains"),
        "is_not_empty" => Some("is_empty"),
        _ => None,
    };
    if let Some(opposite) = opposite {
        let test = test(kind, opposite, operand)?;
        return Some(Box::new(move |key| !test(key)));
    }
    match (kind, operator) {
        (Kind::Checkbox, "equals") => compare(Key::Flag(operand.as_bool()?), Ordering::is_eq),
        (Kind::Checkbox | Kind::People | Kind::Other(_), _) => None,
        (_, "is_empty") if operand == true => Some(Box::new(|key| *key == Key::Empty)),
        (Kind::Number, _) => compare(
            Key::Number(operand.as_f64()?),
            match operator {
                "equals" => Ordering::is_eq,
                "greater_than" => Ordering::is_gt,
                "less_than" => Ordering::is_lt,
                "greater_than_or_equal_to" => Ordering::is_ge,
                "less_than_or_equal_to" => Ordering::is_le,
                _ => return None,
            },
        ),
        (Kind::Date, _) => compare(
            Key::Time(instant(operand.as_str()?)?),
            match operator {
                "equals" => Ordering::is_eq,
                "after" => Ordering::is_gt,
                "before" => Ordering::is_lt,
                "on_or_after" => Ordering::is_ge,
                "on_or_before" => Ordering::is_le,
                _ => return None,
            },
        ),
        (Kind::Select | Kind::Status, "equals") | (Kind::MultiSelect, "contains") => {
            let name = operand.as_str()?.to_owned();
            Some(Box::new(move |key| matches!(key, Key::Names(names) if names.contains(&name))))
        }
        (Kind::Title | Kind::Text | Kind::Url, _) => {
            let holds: fn(&str, &str) -> bool = match operator {
                "equals" => |text, wanted| text == wanted,
                "contains" => |text, wanted| text.contains(wanted),
                "starts_with" => |text, wanted| text.starts_with(wanted),
                "ends_with" => |text, wanted| text.ends_with(wanted),
                _ => return None,
            };
            let wanted = operand.as_str()?.to_lowercase();
            Some(Box::new(move |key| matches!(key, Key::Text(text) if holds(text, &wanted))))
        }
        _ => None,
    }
}

fn compare(operand: Key, holds: fn(Ordering) -> bool) -> Option<Test> {
    Some(Box::new(move |key| *key != Key::Empty && key.partial_cmp(&operand).is_some_and(holds)))
}

impl<'a> Sort<'a> {
    pub(super) fn parse(columns: &'a [Column], value: &Value) -> Checked<Self> {
        let at = "body.sorts";
        check::only_keys(value, at, &["property", "timestamp", "direction"])?;
        let descending = value["direction"] == "descending";
        check::require(descending || value["direction"] == "ascending", at, "have a direction")?;
        Ok(Self { field: Field::parse(columns, value, at)?, descending })
    }

    pub(super) fn key(&self, page: &Page, version: &Version) -> Key {
        self.field.key(page, version)
    }

    /// Empty cells come last in either direction.
    pub(super) fn order(&self, a: &Key, b: &Key) -> Ordering {
        let order = a.partial_cmp(b).unwrap_or(Ordering::Equal);
        let has_empty = matches!(a, Key::Empty) || matches!(b, Key::Empty);
        if self.descending || has_empty { order.reverse() } else { order }
    }
}

impl<'a> Field<'a> {
    fn parse(columns: &'a [Column], value: &Value, at: &str) -> Checked<Self> {
        match (value["property"].as_str(), value["timestamp"].as_str()) {
            (None, Some("created_time")) => Ok(Self::Created),
            (None, Some("last_edited_time")) => Ok(Self::Edited),
            (Some(key), None) => {
                values::slot(columns, key).map(|slot| Self::Cell(slot, &columns[slot]))
            }
            _ => Err(check::fails(at, "name either a property or a timestamp")),
        }
    }

    /// Text is compared without regard to case: Notion may do so, and callers must not rely on less.
    fn key(self, page: &Page, version: &Version) -> Key {
        let (cell, column) = match self {
            Self::Created => return Key::Time(page.created.at),
            Self::Edited => return Key::Time(version.edited.at),
            Self::Cell(slot, column) => (version.cell(slot), column),
        };
        let text = |text: &str| (!text.is_empty()).then(|| Key::Text(text.to_lowercase()));
        let key = match &column.kind {
            Kind::Title | Kind::Text => match cell.runs() {
                [run] => text(run.text()),
                runs => text(&Run::join(runs)),
            },
            Kind::Url => text(&cell.as_text(column)),
            Kind::Number => cell.plain(column).as_f64().map(Key::Number),
            Kind::Checkbox => cell.plain(column).as_bool().map(Key::Flag),
            Kind::Date => cell.plain(column).as_str().and_then(instant).map(Key::Time),
            Kind::Select | Kind::Status | Kind::MultiSelect => {
                let names: Vec<_> = column.chosen(cell).into_iter().map(String::from).collect();
                (!names.is_empty()).then_some(Key::Names(names))
            }
            Kind::People | Kind::Other(_) => None,
        };
        key.unwrap_or(Key::Empty)
    }
}
