//! What each database's rows are in Postgres. The engine knows records only through this module.

#[cfg(test)]
mod fuzz;
mod items;
mod preferences;
mod profiles;
mod vocabulary;

use std::collections::{BTreeMap, BTreeSet};

use agenda::items::{self as agenda_items, Fields, ItemId, PushItem};
use chrono::{DateTime, Utc};
use config::NotionDatabase;
use db::{Result, Tx};
use memory::preferences::{
    Entry, Key, PreferenceId, PushPreference, Scope,
    mirror::{self, Source},
};
use notion::Kind;
use people::{Audience, ChatId, SpaceId};
pub(crate) use profiles::without_additions;
use sanitize::Clean;
pub(crate) use vocabulary::Vocabulary;

use crate::{
    Problem,
    cell::{self, Field, Local, Remote},
    chat::Chat,
    jobs::PushProfile,
    layout::{Role, Spec},
    notes::Obstacle,
    plan::Flow,
    surprises,
};

pub(crate) const CHAT_ID: Field = "ChatId";
pub(crate) const EXTERNAL_ID: Field = "ExternalId";
pub(crate) const NOTE: Field = "SyncNote";
pub(crate) const HASH: Field = "SyncHash";
pub(crate) const UPDATED_AT: Field = "UpdatedAt";
pub(crate) const LAST_SOURCE: Field = "LastSource";

const TITLE: &[Kind] = &[Kind::Title];
const TEXT: &[Kind] = &[Kind::Text];
const NUMBER: &[Kind] = &[Kind::Number, Kind::Text];
const DATE: &[Kind] = &[Kind::Date];
const EXTERNAL_ID_COLUMN: Spec = Spec::new(EXTERNAL_ID, TEXT, Role::Bookkeeping);
const NOTE_COLUMN: Spec = Spec::new(NOTE, TEXT, Role::Bookkeeping);
const UPDATED_AT_COLUMN: Spec = Spec::new(UPDATED_AT, DATE, Role::Bookkeeping);

db::id! {
    /// A preference's id, an item's, or for a profile its chat's space.
    RecordId
}

/// What a preference is called within its chat. Other records have no name apart from their page.
pub(crate) type Name = (Scope, Key);
pub(crate) type Pulled = BTreeSet<Field>;
pub(crate) type Problems = BTreeMap<Field, Problem>;

#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub id: RecordId,
    pub content: Content,
    /// A tombstone.
    pub removed: bool,
    /// Known only for preferences.
    pub last_change: Option<(Source, DateTime<Utc>)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Content {
    Preference(Entry),
    Profile(Clean),
    Item(agenda_items::Kind, Fields),
}

/// The title that set-up gives the database, and its name in messages.
pub(crate) fn title(database: NotionDatabase) -> &'static str {
    match database {
        NotionDatabase::Preferences => "Preferences",
        NotionDatabase::Profiles => "Preference Profiles",
        NotionDatabase::Tasks => "Tasks",
        NotionDatabase::Ideas => "Ideas",
        NotionDatabase::Social => "Social posts",
        NotionDatabase::Journal => "Journal",
    }
}

/// The title column comes first.
pub(crate) fn specs(database: NotionDatabase) -> &'static [Spec] {
    match items::kind(database) {
        Some(kind) => items::specs(kind),
        None if database == NotionDatabase::Profiles => profiles::SPECS,
        None => preferences::SPECS,
    }
}

/// The field that says the most about a record.
pub(crate) fn headline(database: NotionDatabase) -> Field {
    if database == NotionDatabase::Preferences {
        preferences::HUMAN
    } else {
        specs(database)[0].field
    }
}

pub(crate) fn flow(database: NotionDatabase) -> Flow {
    if database == NotionDatabase::Profiles { Flow::ToNotion } else { Flow::BothWays }
}

pub(crate) fn is_board(database: NotionDatabase) -> bool {
    items::kind(database).is_some()
}

pub(crate) fn board(kind: agenda_items::Kind) -> NotionDatabase {
    items::database(kind)
}

/// Whether the row says too little to be anything yet.
pub(crate) fn is_blank(database: NotionDatabase, remote: &Remote) -> bool {
    match database {
        NotionDatabase::Preferences => preferences::is_blank(remote),
        _ => cell::text_of(remote, specs(database)[0].field).is_empty(),
    }
}

/// The chat that one of our own ExternalIds names.
pub(crate) fn chat_in(external_id: &str) -> Option<ChatId> {
    let mut parts = external_id.split(':');
    let ours = ["pref", "profile", "task", "idea", "post", "journal"].contains(&parts.next()?);
    parts.next()?.parse().ok().filter(|_| ours).map(ChatId)
}

/// The name that the row gives its record; what was not `pulled` stays as in `current`.
pub(crate) fn name(
    database: NotionDatabase,
    current: Option<&Content>,
    remote: &Remote,
    pulled: &Pulled,
) -> std::result::Result<Option<Name>, Obstacle> {
    match database {
        NotionDatabase::Preferences => {
            preferences::name(current.and_then(Content::name), remote, pulled).map(Some)
        }
        _ => Ok(None),
    }
}

/// The record that a row makes by itself.
pub(crate) fn read_new(
    database: NotionDatabase,
    name: Option<Name>,
    remote: &Remote,
) -> std::result::Result<Content, (Field, Problem)> {
    match (items::kind(database), name) {
        (Some(kind), _) => items::read_new(kind, remote).map(|fields| Content::Item(kind, fields)),
        (None, Some(name)) => preferences::read_new(name, remote).map(Content::Preference),
        (None, None) => Ok(Content::Profile(Clean::default())),
    }
}

impl Record {
    /// A preference has no mark for it, so its words decide, unless they were typed in Notion.
    pub(crate) fn is_secret(&self) -> bool {
        match (&self.content, self.last_change) {
            (Content::Item(_, fields), _) => fields.secret,
            (Content::Preference(entry), Some((Source::Postgres, _))) => {
                !self.removed && surprises::is_surprising_preference(entry)
            }
            _ => false,
        }
    }
}

impl Content {
    /// The record with the `pulled` cells taken in. An unusable one leaves the last good value.
    pub(crate) fn with(&self, remote: &Remote, pulled: &Pulled) -> (Self, Problems) {
        let mut content = self.clone();
        let problems = match &mut content {
            Self::Preference(entry) => preferences::take(entry, remote, pulled),
            Self::Item(kind, fields) => items::take(*kind, fields, remote, pulled),
            Self::Profile(_) => Problems::new(),
        };
        (content, problems)
    }

    pub(crate) fn values(&self, chat: &Chat) -> Local {
        let mut values = match self {
            Self::Preference(entry) => preferences::values(entry),
            Self::Profile(summary) => profiles::values(&chat.audience, summary),
            Self::Item(kind, fields) => items::values(*kind, fields, chat.prefs.zone),
        };
        // Telegram's ids have at most 52 bits, which a double holds exactly.
        values.insert(CHAT_ID, notion::Value::Number(Some(chat.audience.chat_id().0 as f64)));
        values
    }

    pub(crate) fn database(&self) -> NotionDatabase {
        match self {
            Self::Preference(_) => NotionDatabase::Preferences,
            Self::Profile(_) => NotionDatabase::Profiles,
            Self::Item(kind, _) => board(*kind),
        }
    }

    pub(crate) fn name(&self) -> Option<Name> {
        let Self::Preference(entry) = self else { return None };
        Some((entry.scope, entry.key.clone()))
    }

    /// `token` sets an item apart. Its id would not do: another Postgres gives out the same ids.
    pub(crate) fn external_id(&self, chat: ChatId, token: &str) -> String {
        match self {
            Self::Preference(entry) => format!("pref:{chat}:{}:{}", entry.scope.name(), entry.key),
            Self::Profile(_) => format!("profile:{chat}"),
            Self::Item(kind, _) => format!("{}:{chat}:{token}", items::prefix(*kind)),
        }
    }

    /// What to call the record in the chat.
    pub(crate) fn label(&self) -> Clean {
        match self {
            Self::Preference(entry) => Clean::new(entry.key.as_str()),
            Self::Profile(_) => Clean::default(),
            Self::Item(_, fields) => fields.title.clone(),
        }
    }

    /// What to call one of its fields in the chat, and that field's value.
    pub(crate) fn describe(&self, field: Field, chat: &Chat) -> (Clean, Clean) {
        let text = match self {
            Self::Preference(entry) if preferences::is_value(field) => {
                return (self.label(), entry.value_human.clone());
            }
            _ => match self.values(chat).get(field) {
                Some(notion::Value::Date(Some(notion::Date {
                    start: notion::Moment::Time(time),
                    ..
                }))) => time.format("%Y-%m-%d %H:%M").to_string(),
                value => value
                    .map(cell::text)
                    .filter(|text| !text.is_empty())
                    .unwrap_or_else(|| "—".to_owned()),
            },
        };
        (Clean::new(format!("{} ({field})", self.label().truncated(100))), Clean::new(text))
    }

    /// Whether it is an item that speaks of a surprise or a present.
    pub(crate) fn is_surprise_item(&self) -> bool {
        matches!(self, Self::Item(_, fields) if surprises::holds_surprise(fields))
    }

    pub(crate) fn is_inactive(&self) -> bool {
        matches!(self, Self::Preference(entry) if !entry.active)
    }

    pub(crate) fn deserves_a_page(&self) -> bool {
        !matches!(self, Self::Profile(summary) if summary.is_empty())
    }
}

/// Tombstones too.
pub(crate) async fn load(
    tx: &mut Tx,
    database: NotionDatabase,
    of: &Audience,
    id: RecordId,
) -> Result<Option<Record>> {
    match database {
        NotionDatabase::Preferences => {
            Ok(mirror::get_any(tx, of, PreferenceId(id.0)).await?.map(preferences::record))
        }
        NotionDatabase::Profiles => profiles::load(tx, of).await.map(Some),
        _ => Ok(agenda_items::mirror::get_any(tx, of, ItemId(id.0)).await?.map(items::record)),
    }
}

/// The record that a row of this name stands for, tombstones too.
pub(crate) async fn find(
    tx: &mut Tx,
    database: NotionDatabase,
    of: &Audience,
    name: Option<&Name>,
) -> Result<Option<Record>> {
    match name {
        Some((scope, key)) => {
            Ok(mirror::find_any(tx, of, key, *scope).await?.map(preferences::record))
        }
        None if database == NotionDatabase::Profiles => profiles::load(tx, of).await.map(Some),
        None => Ok(None),
    }
}

/// The chat's records, without tombstones and secrets.
pub(crate) async fn ids(
    tx: &mut Tx,
    database: NotionDatabase,
    of: &Audience,
) -> Result<Vec<RecordId>> {
    Ok(match items::kind(database) {
        Some(kind) => agenda_items::mirror::shared_ids(tx, of, kind)
            .await?
            .iter()
            .map(|id| RecordId(id.0))
            .collect(),
        None if database == NotionDatabase::Profiles => vec![RecordId(of.space().0)],
        None => mirror::ids(tx, of).await?.iter().map(|id| RecordId(id.0)).collect(),
    })
}

/// Stores what came from Notion, over the record `id` if there is one.
pub(crate) async fn save(
    tx: &mut Tx,
    of: &Audience,
    id: Option<RecordId>,
    content: &Content,
) -> Result<RecordId> {
    Ok(RecordId(match (content, id) {
        (Content::Preference(entry), _) => {
            mirror::upsert(tx, of, entry, Source::Notion).await?.id.0
        }
        (Content::Profile(_), _) => of.space().0,
        (Content::Item(kind, fields), None) => {
            agenda_items::mirror::insert(tx, of, *kind, fields).await?.id.0
        }
        (Content::Item(_, fields), Some(id)) => {
            agenda_items::mirror::follow_edit(tx, of, ItemId(id.0)).await?;
            agenda_items::mirror::replace(tx, of, ItemId(id.0), fields).await?.id.0
        }
    }))
}

pub(crate) async fn erase(tx: &mut Tx, of: &Audience, record: &Record) -> Result<()> {
    match record.content {
        Content::Preference(_) => {
            mirror::erase(tx, of, PreferenceId(record.id.0), Source::Notion).await.map(drop)
        }
        Content::Profile(_) => Ok(()),
        Content::Item(..) => {
            agenda_items::mirror::follow_edit(tx, of, ItemId(record.id.0)).await?;
            agenda_items::mirror::erase(tx, of, ItemId(record.id.0)).await
        }
    }
}

/// Queues the job that a change in the chat would.
pub(crate) async fn push(
    tx: &mut Tx,
    database: NotionDatabase,
    space: SpaceId,
    id: RecordId,
) -> Result<()> {
    match items::kind(database) {
        Some(kind) => tx.enqueue(&PushItem { space, kind, id: ItemId(id.0) }).await,
        None if database == NotionDatabase::Profiles => tx.enqueue(&PushProfile { space }).await,
        None => tx.enqueue(&PushPreference { space, id: PreferenceId(id.0) }).await,
    }
}
