//! A fact that is about to be stored, and whether it repeats or contradicts a known one. Embeddings
//! are not used for that, since a sentence and its negation are very close in meaning.

use chrono::{DateTime, Utc};
use people::{Audience, SpaceId, Whose};
use sanitize::Clean;
use sha2::{Digest, Sha256};
use when::{Moment, Zone};
use words::Words;

use super::{
    Binds, Fact, FactId, Kind, Routine,
    bearing::{self, Bearing, Said, figures},
    entities::EntityId,
    household::{self, Dependant},
    sharing,
    statement::{self, EMPLOYER, HOME},
};
use crate::{
    clauses::Turns,
    lexicon::{CHILDREN, DROPPED_TO_AFFIRM, NEGATION, SINGULAR, US, VITAL, is_among},
    messages::MessageId,
    preferences::ChatSettings,
};

/// The relation of a fact that is kept as plain text, not parsed into a relation and a value.
pub(super) const NOTE: &str = "note";
/// That of a fact which introduces dependants.
pub(super) const HOUSEHOLD: &str = "household";
/// That of a record of medicine given or taken.
pub(super) const DOSE: &str = "dose";
/// Low, so that doses soon leave the prompt for the archive, where they are still found.
const DOSE_SIGNIFICANCE: f32 = 0.3;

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
    pub(super) routine: Option<Routine>,
    pub(super) whose: Whose,
    /// It is a known fact that is being moved between personal and family memory.
    pub(super) is_moved: bool,
    pub(super) author: Option<(SpaceId, Clean)>,
}

impl Claim {
    /// A claim of unparsed text, for the author's personal memory.
    pub(super) fn note(
        words: Clean,
        said_at: DateTime<Utc>,
        source: Option<MessageId>,
        author: Option<(SpaceId, Clean)>,
    ) -> Self {
        Self {
            value: words.clone(),
            words,
            entity: None,
            relation: NOTE.to_owned(),
            value_is_entity: false,
            is_exclusive: false,
            kind: Kind::Other,
            significance: 1.0,
            was_told: true,
            said_at,
            source,
            same_as: None,
            replaces: None,
            routine: None,
            whose: Whose::Own,
            is_moved: false,
            author,
        }
    }

    /// What the speaker asked to have remembered, or stated plainly enough for rules, in their own words.
    pub fn told(
        words: Clean,
        speaker: &Audience,
        moment: Moment,
        source: Option<MessageId>,
    ) -> Self {
        let author = speaker.speaker().map(|person| (person.id, person.name));
        let note = Self::note(words, moment.now, source, author).with_household();
        if note.relation == HOUSEHOLD {
            return note;
        }
        if Words::of(&note.words).contain(VITAL) {
            return Self { kind: Kind::Health, ..note };
        }
        match statement::read(&note.words) {
            Some((relation, value, kind)) => Self {
                relation: relation.to_owned(),
                value: Clean::new(value),
                kind,
                is_exclusive: true,
                ..note
            },
            None => note.with_routine(moment.zone),
        }
    }

    /// A record of medicine that was given `at` that time. Its words must say when.
    pub fn dose(
        words: Clean,
        speaker: &Audience,
        at: DateTime<Utc>,
        source: Option<MessageId>,
    ) -> Self {
        let author = speaker.speaker().map(|person| (person.id, person.name));
        Self {
            relation: DOSE.to_owned(),
            value: Clean::default(),
            kind: Kind::Health,
            significance: DOSE_SIGNIFICANCE,
            was_told: false,
            ..Self::note(words, at, source, author)
        }
    }

    /// The same claim, filed as an introduction of dependants if its words are one.
    pub(super) fn with_household(self) -> Self {
        if household::introduced(&self.words).is_empty() {
            return self;
        }
        Self {
            entity: None,
            relation: HOUSEHOLD.to_owned(),
            value: self.words.clone(),
            value_is_entity: false,
            is_exclusive: false,
            kind: Kind::Family,
            ..self
        }
    }

    #[must_use]
    pub fn kept_in(self, whose: Whose) -> Self {
        Self { whose, ..self }
    }

    /// The person has said that it takes the place of this one.
    #[must_use]
    pub fn replacing(self, old: FactId) -> Self {
        Self { replaces: Some(old), ..self }
    }

    /// Marks the zone of its routine as assumed, unless the chat has chosen a zone.
    #[must_use]
    pub fn with_prefs(mut self, prefs: &ChatSettings) -> Self {
        if let Some(routine) = &mut self.routine {
            routine.zone_is_assumed = !prefs.zone_is_chosen;
        }
        self
    }

    /// The same claim with the routine that its words state, if they state one.
    pub(super) fn with_routine(self, zone: Zone) -> Self {
        let Some((routine, relation)) = Routine::read(&self.words, zone) else { return self };
        let kind = match routine.binds {
            Binds::AuthorAtWork => Kind::Work,
            Binds::Household | Binds::Child => Kind::Family,
            Binds::Author | Binds::Someone => self.kind,
        };
        let value = Clean::new(routine.hours());
        Self {
            relation,
            value,
            kind,
            entity: None,
            value_is_entity: false,
            is_exclusive: true,
            routine: Some(routine),
            ..self
        }
    }

    /// A copy that is safe to share: without the names and values that are not in its own words,
    /// which the model may have taken from the rest of a private chat.
    pub(super) fn fit_to_share(&self) -> Self {
        let words = Words::of(&self.words);
        let shown = |name: &Clean| sharing::may_show(name, &words);
        let entity = self.entity.clone().filter(|entity| shown(&entity.name)).map(|mut entity| {
            entity.aliases.retain(shown);
            entity
        });
        let is_plain = self.relation.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        if self.routine.is_some()
            || (is_plain && shown(&self.value) && entity.is_some() == self.entity.is_some())
        {
            return Self { entity, ..self.clone() };
        }
        Self {
            entity,
            relation: NOTE.to_owned(),
            value: self.words.clone(),
            value_is_entity: false,
            ..self.clone()
        }
    }

    pub(super) fn author_id(&self) -> Option<SpaceId> {
        self.author.as_ref().map(|(id, _)| *id)
    }

    pub(super) fn author_name(&self) -> Clean {
        self.author.as_ref().map(|(_, name)| name.clone()).unwrap_or_default()
    }

    pub(super) fn never_fades(&self) -> bool {
        self.was_told
            || self.routine.is_some()
            || self.relation == HOUSEHOLD
            || (self.relation != DOSE && Words::of(&self.words).contain(VITAL))
            || (self.kind == Kind::Health && self.significance >= 0.8)
    }

    /// Whether this claim repeats or contradicts a known fact.
    pub(super) fn bearing_on(&self, known: &Fact, resolved: &Resolved) -> Bearing {
        let Resolved { entity, value_stems, said, people } = *resolved;
        // Two parents who note a dose at one minute have most likely seen one, but only they can tell.
        if self.relation == DOSE || known.relation == DOSE {
            let is_same = known.words == self.words && known.author_id == self.author_id();
            return if is_same { Bearing::Repeats } else { Bearing::None };
        }
        if self.was_told && self.replaces == Some(known.id) && self.words != known.words {
            return Bearing::Contradicts;
        }
        // "I work at" from two different people is two unrelated facts.
        let is_of_speaker = |words: &str| {
            Words::of(words).contain(SINGULAR)
                || !(Words::of(words).contain(US) || Words::of(words).contain(CHILDREN))
        };
        if known.author_id != self.author_id()
            && entity.is_none()
            && is_of_speaker(&known.words)
            && is_of_speaker(&self.words)
            && (self.relation != NOTE || Words::of(&self.words).contain(SINGULAR))
        {
            return Bearing::None;
        }
        let same_matter =
            self.relation != NOTE && known.relation == self.relation && known.entity_id == entity;
        let same_figures = figures(&known.value) == figures(&self.value);
        let same_value =
            !value_stems.is_empty() && known.value_stems == value_stems && same_figures;
        let (is_denial, was_denial) = (is_negated(&self.words), is_negated(&known.words));
        // "Mia is 8" takes the place of "Mia is 7".
        let is_older = self.relation == HOUSEHOLD
            && self.words.contains(|c: char| c.is_ascii_digit())
            && household::introduced(&self.words) == household::introduced(&known.words);
        let is_replaced = self.replaces == Some(known.id) || is_older;
        let is_place = [HOME, EMPLOYER].contains(&self.relation.as_str());
        let by_words = || {
            let old = Said::of(&known.words, people);
            let is_anothers = known.author_id != self.author_id()
                && (said.depends_on_speaker() || old.depends_on_speaker());
            // Each of these has a rule of its own.
            let is_typed = self.routine.is_some() && known.routine.is_some()
                || [&self.relation, &known.relation].iter().any(|relation| *relation == HOUSEHOLD);
            if is_anothers || is_typed { Bearing::None } else { said.bearing_on(&old) }
        };
        let is_plain_denial = || {
            affirmed(&self.words) == affirmed(&known.words)
                && figures(&self.words) == figures(&known.words)
        };
        if known.wording_hash == wording_hash(&self.words)
            && figures(&known.words) == figures(&self.words)
        {
            Bearing::Repeats
        } else if is_denial != was_denial && is_plain_denial() {
            Bearing::Contradicts
        } else if (same_matter && same_value)
            || (self.same_as == Some(known.id)
                && !same_matter
                && !have_other_figures(&self.words, &known.words))
        {
            match is_against(&self.words) == is_against(&known.words) {
                true if !is_replaced => Bearing::Repeats,
                false if !same_value && !is_replaced => Bearing::None,
                _ => Bearing::Contradicts,
            }
        } else if Words::of(&known.words).contain(VITAL) {
            // A second allergy doesn't replace the first, whatever the model says.
            by_words()
        } else if is_replaced {
            Bearing::Contradicts
        } else if !same_matter || !self.is_exclusive || is_denial || was_denial {
            if same_matter && is_place { Bearing::None } else { by_words() }
        } else if is_place {
            bearing::of_move(&self.words, [&self.value, &known.value], self.relation == HOME)
        } else {
            Bearing::Contradicts
        }
    }
}

/// What is worked out once of a claim, to compare it with each known fact.
#[derive(Clone, Copy)]
pub(super) struct Resolved<'a> {
    pub(super) entity: Option<EntityId>,
    pub(super) value_stems: &'a [String],
    pub(super) said: &'a Said<'a>,
    pub(super) people: &'a [Dependant],
}

fn have_other_figures(one: &str, other: &str) -> bool {
    let (one, other) = (figures(one), figures(other));
    !one.is_empty() && !other.is_empty() && one != other
}

/// "Hates" is as much against a thing as "doesn't like".
fn is_against(text: &str) -> bool {
    Turns::of(text).is_against()
}

pub(super) fn is_negated(text: &str) -> bool {
    Words::of(text).contain(NEGATION)
}

/// What is left of a statement without its "not".
fn affirmed(text: &str) -> (Vec<String>, String) {
    let words = Words::of(text);
    let kept =
        words.each().filter(|word| !is_among(DROPPED_TO_AFFIRM, word)).map(|word| match word {
            "isnt" => "is",
            "arent" => "are",
            word => word,
        });
    (kept.map(str::to_owned).collect(), signs(text))
}

pub(super) fn wording_hash(words: &str) -> String {
    hash(Words::of(words).as_str(), &signs(words))
}

fn hash(words: &str, signs: &str) -> String {
    hex::encode(Sha256::digest(format!("{words} {signs}")))
}

/// The hashes of the wording and of its opposites, to find repeats and contradictions without
/// reading every fact.
pub(super) fn hashes_either_way(text: &str) -> Vec<String> {
    const LATEST_NOT: usize = 8;
    let (words, signs) = affirmed(text);
    let not = if text.contains(|c| matches!(c, 'А'..='я')) { "не" } else { "not" };
    let denials = (0..words.len().min(LATEST_NOT))
        .map(|at| [&words[..at], &[not.to_owned()], &words[at..]].concat().join(" "));
    let opposites = if is_negated(text) { vec![words.join(" ")] } else { denials.collect() };
    opposites.iter().map(|words| hash(words, &signs)).chain([wording_hash(text)]).collect()
}

/// The signs that tell "A+" from "A-" and "-18" from "+18". Dashes and hyphens don't count.
pub(super) fn signs(text: &str) -> String {
    let words =
        text.split_whitespace().map(|word| word.trim_matches([',', '.', '!', ';', '(', ')']));
    let edges = words
        .filter(|word| word.contains(char::is_alphanumeric))
        .flat_map(|word| [word.chars().next(), word.chars().last()]);
    edges
        .flatten()
        .map(|c| if c == '−' { '-' } else { c })
        .filter(|c| "+-<>%$€₽".contains(*c))
        .collect()
}
