//! A fact on its way in, and how it stands to those already known. Likeness of meaning plays no
//! part here: a sentence and its negation are as alike as two sentences get.

use chrono::{DateTime, Utc};
use sanitize::Clean;
use sha2::{Digest, Sha256};

use super::{Fact, FactId, Kind, entities::EntityId};
use crate::{Words, messages::MessageId};

/// The relation of a fact that nobody has taken apart.
pub(super) const NOTE: &str = "note";

const NEGATION: &str = "not|no|never|dont|doesnt|didnt|isnt|arent|wasnt|cant|cannot|wont|hasnt|havent|without|не|нет|ни|никогда|без|нельзя";
/// What it could harm someone to forget.
const VITAL: &str = "allerg*|anaphyl*|intoleran*|diabet*|asthma*|epilep*|celiac|coeliac|insulin|epipen|pacemaker|blood type|\
    blood group|аллерг*|анафилак*|неперенос*|диабет*|астм*|эпилеп*|целиак*|инсулин*|кардиостимулятор*|группа крови|противопоказан*";
/// Plain statements that hold one at a time, so that they replace each other with no model.
const ONE_AT_A_TIME: [(&str, &str, Kind); 3] = [
    (
        "i live in|we live in|i now live in|i moved to|we moved to|ive moved to|weve moved to|i have moved to|\
         я живу в|мы живем в|живу в|я теперь живу в|я переехал в|я переехала в|мы переехали в",
        "lives_in",
        Kind::Home,
    ),
    (
        "i work at|i work for|i now work at|i now work for|я работаю в|я теперь работаю в",
        "works_at",
        Kind::Work,
    ),
    ("my name is|меня зовут", "name", Kind::Other),
];

/// Someone or something other than the person.
#[derive(Clone, Debug)]
pub(super) struct Entity {
    pub(super) name: Clean,
    pub(super) aliases: Vec<Clean>,
}

#[derive(Clone, Debug)]
pub struct Claim {
    pub(super) words: Clean,
    pub(super) entity: Option<Entity>,
    pub(super) relation: String,
    pub(super) value: Clean,
    pub(super) value_is_entity: bool,
    /// The entity has one value of this relation at a time.
    pub(super) is_exclusive: bool,
    pub(super) kind: Kind,
    pub(super) significance: f32,
    pub(super) was_told: bool,
    pub(super) said_at: DateTime<Utc>,
    pub(super) source: Option<MessageId>,
    /// Known facts that the model takes this to repeat, or to contradict.
    pub(super) same_as: Option<FactId>,
    pub(super) replaces: Option<FactId>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Bearing {
    Repeats,
    Contradicts,
    None,
}

impl Claim {
    /// What the person asked to have remembered, in their own words.
    pub fn told(words: Clean, said_at: DateTime<Utc>, source: Option<MessageId>) -> Self {
        let plain = Words::of(&words);
        let parsed = ONE_AT_A_TIME.iter().find_map(|(openings, relation, kind)| {
            // More than a name's worth of words says other things too, which nothing should replace.
            let value = plain
                .after(openings)
                .filter(|value| (1..=3).contains(&value.split(' ').count()))?;
            Some((*relation, Clean::new(value), *kind))
        });
        let is_exclusive = parsed.is_some();
        let (relation, value, kind) = parsed.unwrap_or((NOTE, words.clone(), Kind::Other));
        Self {
            kind: if plain.contain(VITAL) { Kind::Health } else { kind },
            words,
            entity: None,
            relation: relation.to_owned(),
            value,
            value_is_entity: false,
            is_exclusive,
            significance: 1.0,
            was_told: true,
            said_at,
            source,
            same_as: None,
            replaces: None,
        }
    }

    pub(super) fn never_fades(&self) -> bool {
        self.was_told
            || Words::of(&self.words).contain(VITAL)
            || (self.kind == Kind::Health && self.significance >= 0.8)
    }

    /// `entity` and `value_stems` are the claim's own, as the database resolved them.
    pub(super) fn bearing_on(
        &self,
        known: &Fact,
        entity: Option<EntityId>,
        value_stems: &[String],
    ) -> Bearing {
        let same_matter =
            self.relation != NOTE && known.relation == self.relation && known.entity_id == entity;
        let same_value = !value_stems.is_empty() && known.value_stems == value_stems;
        let (is_denial, was_denial) = (is_negated(&self.words), is_negated(&known.words));
        let is_replaced = self.replaces == Some(known.id);
        if known.wording_hash == wording_hash(&self.words) {
            Bearing::Repeats
        } else if (same_matter && same_value) || (self.same_as == Some(known.id) && !same_matter) {
            match is_denial == was_denial {
                true if !is_replaced => Bearing::Repeats,
                false if !same_value && !is_replaced => Bearing::None,
                _ => Bearing::Contradicts,
            }
        } else if is_replaced || (same_matter && self.is_exclusive && !is_denial && !was_denial) {
            Bearing::Contradicts
        } else {
            Bearing::None
        }
    }
}

pub(super) fn is_negated(text: &str) -> bool {
    Words::of(text).contain(NEGATION)
}

pub(super) fn wording_hash(words: &str) -> String {
    hex::encode(Sha256::digest(Words::of(words).as_str()))
}
