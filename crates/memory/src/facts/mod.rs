//! What is known of a person and their world: a small graph, in which a newer fact closes the one it contradicts.

pub(crate) mod bearing;
mod claim;
mod entities;
pub mod extractor;
mod fading;
pub mod household;
mod indexing;
mod lists;
mod moving;
mod rivals;
mod routine;
pub mod sharing;
mod statement;
mod store;

use chrono::{DateTime, Utc};
pub use claim::Claim;
use db::{Result, Tx};
pub(crate) use entities::around;
pub use entities::delete_unused as delete_unused_entities;
pub use fading::{active, offered_and_faded, touch};
pub use indexing::reindex;
pub use lists::{
    Filter, Stats, current, dependants, doses, familys_dependants, list, routines, stats,
};
pub(crate) use lists::{closed, timeline};
pub use moving::{carry_over, in_care_of, move_to, return_to_authors, withdraw_history, withhold};
use people::{Audience, SpaceId, Whose};
pub use rivals::would_replace;
pub use routine::{Binds, Routine, stated_routines};
use sanitize::Clean;
use serde::{Deserialize, Serialize};
pub use store::{
    Learned, clear_routine, correct, learn, merge_duplicates, pin, reopen, replace,
    settle_routines, undo,
};
use when::Zone;

use self::entities::EntityId;
use crate::{messages::MessageId, one_line};

db::id!(FactId);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum Kind {
    Health,
    Family,
    Home,
    Work,
    Taste,
    Plan,
    #[default]
    #[serde(other)]
    Other,
}

impl Kind {
    pub const ALL: [Self; 7] =
        [Self::Health, Self::Family, Self::Home, Self::Work, Self::Taste, Self::Plan, Self::Other];
}

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Fact {
    pub id: FactId,
    pub words: Clean,
    pub kind: Kind,
    /// From 0 to 1.
    pub significance: f32,
    /// The person asked for it to be remembered.
    pub was_told: bool,
    /// Never fades.
    pub pinned: bool,
    pub archived: bool,
    pub valid_from: DateTime<Utc>,
    /// Set once a newer fact has replaced it.
    pub valid_until: Option<DateTime<Utc>>,
    pub learned_at: DateTime<Utc>,
    pub author_name: Clean,
    #[sqlx(json(nullable))]
    pub routine: Option<Routine>,
    pub(crate) space_id: SpaceId,
    pub(crate) used_at: DateTime<Utc>,
    pub(crate) replaced_by: Option<FactId>,
    pub(crate) sources: Vec<MessageId>,
    pub(crate) value: Clean,
    author_id: Option<SpaceId>,
    co_authors: Vec<SpaceId>,
    copy_of: Option<FactId>,
    entity_id: Option<EntityId>,
    object_id: Option<EntityId>,
    exclusive: bool,
    relation: String,
    value_stems: Vec<String>,
    wording_hash: String,
}

impl Fact {
    pub const MAX_CHARS: usize = 2000;
    pub const MAX_DEPENDANTS: usize = 50;

    pub fn whose(&self, audience: &Audience) -> Whose {
        audience.whose(self.space_id)
    }

    /// Whether it is a record of medicine given.
    pub fn is_dose(&self) -> bool {
        self.relation == claim::DOSE
    }

    /// Whether the audience's speaker said it.
    pub fn is_by(&self, audience: &Audience) -> bool {
        self.author_id.is_some() && self.author_id == audience.speaker_id()
    }

    /// Whether that person added it, or has said or corrected it since.
    pub fn was_said_by(&self, person: SpaceId) -> bool {
        self.author_id == Some(person) || self.co_authors.contains(&person)
    }

    /// Whether no other message has repeated or corrected it.
    pub fn rests_only_on(&self, message: MessageId) -> bool {
        self.sources.iter().all(|source| *source == message)
    }

    /// As the model sees it.
    pub(crate) fn line(&self, audience: &Audience, zone: Zone) -> String {
        let (mut words, since) = (one_line(&self.words, 500), zone.local(self.valid_from).date());
        // "I" in a fact is its author.
        if !self.is_by(audience) || audience.is_group() {
            words = format!("{} said: {words}", one_line(&self.author_name, 64));
        }
        match self.valid_until {
            None => format!("{words} (noted {since})"),
            Some(until) => {
                format!("No longer true: {words} (from {since} to {})", zone.local(until).date())
            }
        }
    }
}

pub async fn get(tx: &mut Tx, audience: &Audience, id: FactId) -> Result<Option<Fact>> {
    Ok(several(tx, audience, &[id]).await?.pop())
}

/// The current facts that have the message among their sources.
pub async fn drawn_from(tx: &mut Tx, audience: &Audience, message: MessageId) -> Result<Vec<Fact>> {
    sqlx::query_as(concat!("SELECT ", fact_columns!(), " FROM facts WHERE space_id = ANY ($1) AND valid_until IS NULL AND $2 = ANY (sources) ORDER BY id"))
        .bind(audience.readable())
        .bind(message)
        .fetch_all(&mut **tx)
        .await
}

pub(crate) async fn several(tx: &mut Tx, audience: &Audience, ids: &[FactId]) -> Result<Vec<Fact>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    sqlx::query_as(concat!(
        "SELECT ",
        fact_columns!(),
        " FROM facts WHERE space_id = ANY ($1) AND id = ANY ($2) ORDER BY array_position($2, id)"
    ))
    .bind(audience.readable())
    .bind(ids)
    .fetch_all(&mut **tx)
    .await
}

/// The closed facts that one of `ids` replaced, or that were drawn from one of `messages`.
pub(crate) async fn history(
    tx: &mut Tx,
    audience: &Audience,
    ids: &[FactId],
    messages: &[MessageId],
) -> Result<Vec<Fact>> {
    sqlx::query_as(concat!(
        "SELECT ", fact_columns!(), " FROM facts WHERE space_id = ANY ($1) AND valid_until IS NOT NULL AND (replaced_by = ANY ($2) OR sources && $3)
         ORDER BY valid_until DESC LIMIT 50"
    ))
    .bind(audience.readable())
    .bind(ids)
    .bind(messages)
    .fetch_all(&mut **tx)
    .await
}
