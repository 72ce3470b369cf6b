//! Cells, and the plain values by which tests read and set them.

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Utc};
use chrono_tz::Tz;
use serde_json::{Value, json};

use super::{Column, Kind};

#[derive(Clone)]
pub(crate) enum Cell {
    Empty,
    Text(Vec<Run>),
    Options(Vec<String>),
    /// Any other value, as the API gives it.
    Json(Value),
}

/// A stretch of a cell's text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Run {
    Plain(String),
    Bold(String),
    Link {
        text: String,
        url: String,
    },
    /// Has no `text` key in the API, only `plain_text`.
    Mention(String),
}

impl Run {
    pub(crate) fn text(&self) -> &str {
        let (Self::Plain(text) | Self::Bold(text) | Self::Link { text, .. } | Self::Mention(text)) =
            self;
        text
    }

    pub(crate) fn join(runs: &[Self]) -> String {
        runs.iter().map(Self::text).collect()
    }
}

impl Cell {
    /// One run however long, as a person can type it.
    pub(crate) fn text(text: &str) -> Self {
        if text.is_empty() { Self::Empty } else { Self::Text(vec![Run::Plain(text.into())]) }
    }

    /// None if a column of this kind can't hold `value`.
    pub(crate) fn from_plain(kind: &Kind, value: &Value) -> Option<Self> {
        Some(match (kind, value) {
            (_, Value::Null) => Self::Empty,
            (Kind::Title | Kind::Text, Value::String(text)) => Self::text(text),
            (_, Value::String(text)) if text.is_empty() => Self::Empty,
            (Kind::Select | Kind::Status, Value::String(name)) => Self::Options(vec![name.clone()]),
            (Kind::MultiSelect, Value::Array(names)) => Self::Options(
                names.iter().map(|name| name.as_str().map(String::from)).collect::<Option<_>>()?,
            ),
            (Kind::Date, Value::String(_)) => Self::Json(normalize_date(&json!({"start": value}))?),
            (Kind::Date, Value::Object(_)) => Self::Json(normalize_date(value)?),
            (Kind::Number, Value::Number(number)) => Self::number(number.as_f64()?),
            (Kind::Checkbox, Value::Bool(_))
            | (Kind::Url, Value::String(_))
            | (Kind::People, Value::Array(_))
            | (Kind::Other(_), _) => Self::Json(value.clone()),
            _ => return None,
        })
    }

    /// Notion keeps a float, and prints a whole one without a fraction.
    pub(crate) fn number(number: f64) -> Self {
        let whole = number as i64;
        Self::Json(if whole as f64 == number { whole.into() } else { number.into() })
    }

    /// What a retyped column makes of the text that a cell showed.
    pub(super) fn from_text(kind: &Kind, text: &str) -> Self {
        let names = || text.split(',').map(str::trim).filter(|name| !name.is_empty());
        let value = match kind {
            Kind::Title | Kind::Text | Kind::Url | Kind::Date => text.into(),
            Kind::Number => text.trim().parse::<f64>().ok().into(),
            Kind::Checkbox => (text == "Yes").into(),
            Kind::Select | Kind::Status => names().next().into(),
            Kind::MultiSelect => names().collect(),
            Kind::People | Kind::Other(_) => Value::Null,
        };
        Self::from_plain(kind, &value).unwrap_or(Self::Empty)
    }

    pub(crate) fn plain(&self, column: &Column) -> Value {
        match (&column.kind, self) {
            (Kind::Title | Kind::Text, _) => Run::join(self.runs()).into(),
            (Kind::Select | Kind::Status, _) => column.chosen(self).first().copied().into(),
            (Kind::MultiSelect, _) => column.chosen(self).into(),
            (Kind::Date, Self::Json(date)) => date["start"].clone(),
            (_, Self::Json(value)) => value.clone(),
            (Kind::Checkbox, _) => false.into(),
            (Kind::People, _) => json!([]),
            (Kind::Other(name), _) if name == "relation" || name == "files" => json!([]),
            _ => Value::Null,
        }
    }

    /// What the cell shows.
    pub(crate) fn as_text(&self, column: &Column) -> String {
        match self.plain(column) {
            Value::String(text) => text,
            Value::Number(number) => number.to_string(),
            Value::Bool(ticked) => if ticked { "Yes" } else { "No" }.into(),
            Value::Array(_) => column.chosen(self).join(", "),
            Value::Null | Value::Object(_) => String::new(),
        }
    }

    pub(crate) fn runs(&self) -> &[Run] {
        if let Self::Text(runs) = self { runs } else { &[] }
    }
}

/// A date as Notion hands it back: without seconds, and with the zone moved into the offsets.
pub(crate) fn normalize_date(date: &Value) -> Option<Value> {
    let zone: Option<Tz> = match &date["time_zone"] {
        Value::Null => None,
        name => Some(name.as_str()?.parse().ok()?),
    };
    let normalize = |moment: &Value| {
        let text = moment.as_str()?;
        let time = match zone {
            None if text.parse::<NaiveDate>().is_ok() => return Some(text.to_owned()),
            None => time_with_offset(text)?,
            Some(zone) => local_time(text)?.and_local_timezone(zone).earliest()?.fixed_offset(),
        };
        Some(time.format("%Y-%m-%dT%H:%M:00.000%:z").to_string())
    };
    let end = if date["end"].is_null() { None } else { Some(normalize(&date["end"])?) };
    Some(json!({"start": normalize(&date["start"])?, "end": end, "time_zone": null}))
}

/// For comparing: a bare day stands for its start in UTC.
pub(crate) fn instant(text: &str) -> Option<DateTime<Utc>> {
    let day = text.parse::<NaiveDate>().map(|day| day.and_time(NaiveTime::MIN).and_utc());
    day.ok().or_else(|| Some(time_with_offset(text)?.to_utc()))
}

fn time_with_offset(text: &str) -> Option<DateTime<FixedOffset>> {
    let stated = DateTime::parse_from_rfc3339(text).ok();
    stated.or_else(|| Some(local_time(text)?.and_utc().fixed_offset()))
}

fn local_time(text: &str) -> Option<NaiveDateTime> {
    text.parse().or_else(|_| NaiveDateTime::parse_from_str(text, "%Y-%m-%dT%H:%M")).ok()
}
