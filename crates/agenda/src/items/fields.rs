//! What a task, an idea, a post or a journal entry consists of.

use std::collections::BTreeMap;

use chrono::{DateTime, NaiveDate, Utc};
use sanitize::Clean;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sqlx::{FromRow, Row, postgres::PgRow, types::Json};
use when::Zone;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    sqlx::Type,
)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum Kind {
    Task,
    Idea,
    Post,
    Journal,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Task, Self::Idea, Self::Post, Self::Journal];
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, sqlx::Type,
)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum Stage {
    #[default]
    Open,
    Started,
    Done,
    Cancelled,
}

impl Stage {
    pub fn is_finished(self) -> bool {
        matches!(self, Self::Done | Self::Cancelled)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum Priority {
    High,
    Medium,
    Low,
}

/// When a task is due, a post goes out, or a journal entry was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Due {
    /// A day of the reader's calendar.
    On(NaiveDate),
    At(DateTime<Utc>),
}

impl Due {
    pub fn date(self, zone: Zone) -> NaiveDate {
        match self {
            Self::On(date) => date,
            Self::At(instant) => zone.local(instant).date(),
        }
    }

    pub fn instant(self) -> Option<DateTime<Utc>> {
        match self {
            Self::On(_) => None,
            Self::At(instant) => Some(instant),
        }
    }
}

/// What only some kinds have. A detail with several values parts them with commas.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    Category,
    Source,
    Area,
    Project,
    Platform,
    ContentType,
    Url,
    Mood,
    Energy,
    Type,
    Context,
}

impl Detail {
    pub fn of(kind: Kind) -> &'static [Self] {
        match kind {
            Kind::Task => &[],
            Kind::Idea => &[Self::Category, Self::Source, Self::Area, Self::Project],
            Kind::Post => &[Self::Platform, Self::ContentType, Self::Url],
            Kind::Journal => &[Self::Mood, Self::Energy, Self::Type, Self::Context],
        }
    }

    /// Mood and energy run from 1 to 5; the rest are free text.
    pub fn accepts(self, value: &str) -> bool {
        !matches!(self, Self::Mood | Self::Energy)
            || value.parse().is_ok_and(|level: u8| (1..=5).contains(&level))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fields {
    pub title: Clean,
    pub stage: Stage,
    pub priority: Option<Priority>,
    /// A journal entry's tags are its topics.
    pub tags: Vec<Clean>,
    pub due: Option<Due>,
    pub details: BTreeMap<Detail, Clean>,
    /// Never goes to Notion.
    pub secret: bool,
}

impl Fields {
    /// As many as a Notion cell takes.
    pub const MAX_TAGS: usize = 100;
}

impl FromRow<'_, PgRow> for Fields {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        let on: Option<NaiveDate> = row.try_get("due_on")?;
        let at: Option<DateTime<Utc>> = row.try_get("due_at")?;
        Ok(Self {
            title: row.try_get("title")?,
            stage: row.try_get("stage")?,
            priority: row.try_get("priority")?,
            tags: row.try_get("tags")?,
            due: at.map(Due::At).or(on.map(Due::On)),
            details: row.try_get::<Json<_>, _>("details")?.0,
            secret: row.try_get("secret")?,
        })
    }
}
