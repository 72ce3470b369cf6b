//! Values on their way to Notion.

use std::collections::HashSet;

use chrono::{DurationRound, TimeDelta};
use sanitize::Clean;
use serde_json::{Map, Value as Json, json};

use crate::{Column, Date, Error, Kind, Moment, Value, text};

/// The cells that one create or update writes; all others are left alone.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Cells(Map<String, Json>);

impl Cells {
    pub fn new() -> Self {
        Self::default()
    }

    /// Writes [`Column::stored`] of `value`. Fails if it isn't of the column's type or is too long.
    pub fn set(&mut self, column: &Column, value: &Value) -> Result<(), Error> {
        let named = |name: &Clean| json!({"name": name});
        let content = match (&column.kind, column.stored(value)) {
            (Kind::Title | Kind::Text, Value::Text(text)) => text::to_runs(&text)?,
            (Kind::Number, Value::Number(number)) => json!(number),
            (Kind::Checkbox, Value::Checkbox(ticked)) => json!(ticked),
            (Kind::Select | Kind::Status, Value::Select(name)) => name.as_ref().map(named).into(),
            (Kind::MultiSelect, Value::MultiSelect(names)) => names.iter().map(named).collect(),
            (Kind::Date, Value::Date(date)) => date.map(date_json).into(),
            (Kind::Url, Value::Url(url)) => json!(url.as_deref()),
            (kind, _) => {
                let name = &column.name;
                return Err(Error::invalid(&format!(
                    "the value doesn't suit {name}, a {kind} column"
                )));
            }
        };
        self.0.insert(column.id.as_str().into(), json!({column.kind.api_name(): content}));
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn json(&self) -> &Map<String, Json> {
        &self.0
    }
}

impl Column {
    /// What this column will hold once `value` is written to it; compare that with what is read.
    ///
    /// Times lose their seconds and a blank url is none. An option takes the spelling that the column
    /// has for it, whatever the letter case; a new one loses its commas and is cut to 100 characters.
    pub fn stored(&self, value: &Value) -> Value {
        match value {
            Value::Number(number) => Value::Number(number.filter(|number| number.is_finite())),
            Value::Select(name) => Value::Select(name.as_ref().and_then(|name| self.option(name))),
            Value::MultiSelect(names) => {
                let mut options: Vec<_> =
                    names.iter().filter_map(|name| self.option(name)).collect();
                let mut seen = HashSet::new();
                options.retain(|name| seen.insert(name.to_lowercase()));
                Value::MultiSelect(options)
            }
            Value::Date(date) => Value::Date(date.map(|Date { start, end }| Date {
                start: to_the_minute(start),
                end: end.map(to_the_minute),
            })),
            Value::Url(url) => Value::Url(url.clone().filter(|url| !url.trim().is_empty())),
            Value::Text(_) | Value::Checkbox(_) | Value::Unsupported => value.clone(),
        }
    }

    fn option(&self, name: &Clean) -> Option<Clean> {
        if self.options.contains(name) {
            return Some(name.clone());
        }
        let mended = text::option_name(name)?;
        let folded = mended.to_lowercase();
        let known = self.options.iter().find(|option| {
            text::option_name(option).is_some_and(|option| option.to_lowercase() == folded)
        });
        Some(known.cloned().unwrap_or(mended))
    }
}

fn to_the_minute(moment: Moment) -> Moment {
    match moment {
        Moment::Day(_) => moment,
        Moment::Time(time) => {
            Moment::Time(time.duration_trunc(TimeDelta::minutes(1)).unwrap_or(time))
        }
    }
}

fn date_json(date: Date) -> Json {
    json!({"start": date.start.to_string(), "end": date.end.map(|end| end.to_string())})
}
