//! Draws facts from a batch of the person's own messages, with one model call.

mod evidence;
mod gate;
mod question;

use chrono::{DateTime, TimeDelta, Utc};
use db::{Result, Tx, queue::Job};
pub use gate::may_state_fact;
use llm::Llm;
use people::{Audience, Person, SpaceId, Whose, families};
pub use question::try_on_sample;
use question::{Candidate, Question};
use sanitize::Clean;
use serde::{Deserialize, Serialize};
use when::Zone;
use words::Words;

use super::{Claim, FactId, claim::Entity, entities, several, sharing};
use crate::{
    lexicon::THE_SPEAKER,
    messages::{Message, MessageId},
    one_line,
    preferences::ChatSettings,
    progress::{self, Mark},
    quotations::own_words,
    recall::{self, Query, Source},
};

/// How long a batch gathers before it is read.
pub const GATHER_FOR: TimeDelta = TimeDelta::minutes(2);
const MAX_LOOKED_AT: usize = 200;
const MAX_BATCH_CHARS: usize = 6000;
const MAX_MESSAGE_CHARS: usize = 2000;
const MAX_KNOWN_SHOWN: usize = 30;
const MAX_FACTS: usize = 15;

/// Reads the chat's new messages that look like facts.
#[derive(Serialize, Deserialize)]
pub struct ExtractFacts(pub SpaceId);

impl Job for ExtractFacts {
    const KIND: &'static str = "extract_facts";

    fn key(&self) -> String {
        self.0.to_string()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    /// The messages that the heuristic lets through.
    Day,
    /// The other messages that say something, in case the heuristic missed a fact.
    Night,
}

impl Pass {
    /// The pass that shows a message to the model, if any does.
    fn of(text: &str) -> Option<Self> {
        match may_state_fact(text) {
            true => Some(Self::Day),
            false => gate::says_something(text).then_some(Self::Night),
        }
    }
}

pub struct Batch {
    mark: Mark,
    from: MessageId,
    through: MessageId,
    messages: Vec<Message>,
    known: Vec<FactId>,
    question: Question,
    zone: Zone,
    /// In a private chat, who wrote every message.
    person: Option<Person>,
    family: Vec<Person>,
    dependants: Vec<super::household::Dependant>,
    /// Another program posted the messages. Their facts stay personal, since only a person's own
    /// words can share one.
    is_dialog: bool,
}

impl Batch {
    /// The next unread messages; `None` if there are none. The size of the prompt is bounded,
    /// however much is stored.
    pub async fn next(
        tx: &mut Tx,
        audience: &Audience,
        prefs: &ChatSettings,
        limits: &config::Facts,
        pass: Pass,
    ) -> Result<Option<Self>> {
        let mark = if pass == Pass::Day { Mark::Extracted } else { Mark::Swept };
        let from = progress::read(tx, audience, mark).await?;
        let unread: Vec<Message> = sqlx::query_as(concat!(
            "SELECT ", message_columns!(), " FROM chat_messages WHERE space_id = $1 AND id > $2 AND role = 'user' AND searchable AND NOT forwarded
               AND NOT imported ORDER BY id LIMIT $3"
        ))
        .bind(audience.history())
        .bind(from)
        .bind(MAX_LOOKED_AT as i64)
        .fetch_all(&mut **tx)
        .await?;

        let (mut through, mut messages, mut lines, mut room) =
            (from, Vec::new(), Vec::new(), MAX_BATCH_CHARS);
        for message in unread {
            let own = own_words(&message.text);
            if Pass::of(&message.text) == Some(pass) {
                let day = prefs.zone.local(message.created_at).date();
                let speaker = message
                    .speaker
                    .as_ref()
                    .map(|name| format!(" {}", one_line(name, 64)))
                    .unwrap_or_default();
                let line = format!(
                    "[{}] {day}{speaker}: {}",
                    message.id,
                    one_line(&own, MAX_MESSAGE_CHARS)
                );
                let Some(left) = room.checked_sub(line.chars().count()) else { break };
                room = left;
                lines.push(line);
                messages.push(message.clone());
            }
            through = message.id;
        }
        if through == from {
            return Ok(None);
        }

        let text = Clean::new(
            messages.iter().map(|message| message.text.as_str()).collect::<Vec<_>>().join("\n"),
        );
        let options = recall::Options { before: Some(MessageId(0)), limit: MAX_KNOWN_SHOWN / 2 };
        let hits = recall::search(tx, audience, prefs, &Query::words(&text), options).await?;
        let related: Vec<_> = hits
            .iter()
            .filter_map(
                |hit| if let Source::Fact(id) = hit.source { Some(FactId(id)) } else { None },
            )
            .collect();
        let mut known = several(tx, audience, &related).await?;
        known.extend(
            super::active(tx, audience, limits)
                .await?
                .into_iter()
                .filter(|fact| !related.contains(&fact.id)),
        );
        known.retain(|fact| fact.valid_until.is_none());
        known.truncate(MAX_KNOWN_SHOWN);

        let facts: Vec<_> = known
            .iter()
            .map(|fact| format!("[{}] {}: {}", fact.id, fact.relation, one_line(&fact.words, 150)))
            .collect();
        let entities: Vec<_> = entities::named_in(tx, audience, &text)
            .await?
            .iter()
            .map(|line| one_line(line, 200))
            .collect();
        Ok(Some(Self {
            mark,
            from,
            through,
            messages,
            known: known.iter().map(|fact| fact.id).collect(),
            question: Question { known_entities: entities, known_facts: facts, messages: lines },
            zone: prefs.zone,
            person: audience.speaker(),
            family: families::members(tx, audience).await?,
            dependants: super::familys_dependants(tx, audience).await?,
            is_dialog: audience.is_dialog(),
        }))
    }

    /// The claims that a message of the batch bears out, in the order in which they were made.
    pub async fn read(&self, llm: &Llm) -> std::result::Result<Vec<Claim>, llm::Error> {
        if self.messages.is_empty() {
            return Ok(Vec::new());
        }
        let candidates = self.question.ask(llm).await?.into_iter();
        let mut claims: Vec<_> =
            candidates.filter_map(|candidate| self.checked(candidate)).take(MAX_FACTS).collect();
        claims.sort_by_key(|claim| claim.source);
        Ok(claims)
    }

    /// It covers the messages after the first of these, through the second.
    pub fn span(&self) -> (MessageId, MessageId) {
        (self.from, self.through)
    }

    /// Whether it has nothing for the model to read.
    pub fn is_empty(&self) -> bool {
        self.messages.is_empty()
    }

    /// Gives up on the batch's messages from before `time`, and tells whether there were any.
    pub async fn pass_over_before(
        &self,
        time: DateTime<Utc>,
        tx: &mut Tx,
        audience: &Audience,
    ) -> Result<bool> {
        match self.messages.iter().take_while(|message| message.created_at < time).last() {
            Some(last) => progress::advance(tx, audience, self.mark, self.from, last.id).await,
            None => Ok(false),
        }
    }

    /// Marks the batch read. False if another worker got there first, and the claims are to be dropped.
    pub async fn finish(&self, tx: &mut Tx, audience: &Audience) -> Result<bool> {
        progress::advance(tx, audience, self.mark, self.from, self.through).await
    }

    fn checked(&self, found: Candidate) -> Option<Claim> {
        let message = self.messages.iter().find(|message| message.id == found.message_id)?;
        if found.words.has_mask()
            || !evidence::bears_out(&message.text, &found.quote, &found.words, &found.value)
        {
            return None;
        }
        let is_person = Words::of(&found.entity).are(THE_SPEAKER);
        let aliases = found.aliases.iter().take(8).map(|alias| alias.truncated(60)).collect();
        let author = message
            .speaker_id
            .zip(message.speaker.clone())
            .or(self.person.clone().map(|person| (person.id, person.name)))?;
        let others: Vec<_> =
            self.family.iter().filter(|member| member.id != author.0).cloned().collect();
        // The model may veto sharing, but only the person's own words can bring it about; and what
        // is shared is then those words, not the model's, which has read more.
        let whose = match self.is_dialog || found.for_family == Some(false) {
            true => Whose::Own,
            // Most of a group's talk is not addressed to the bot, so being said there is no reason
            // to share it.
            false => {
                let said = sharing::Message {
                    text: &message.text,
                    others: &others,
                    dependants: &self.dependants,
                    in_group: false,
                };
                sharing::fact(&found.quote, said).whose()
            }
        };
        let words = if whose == Whose::Family { found.quote } else { found.words };
        let claim = Claim {
            whose,
            entity: (!is_person).then(|| Entity { name: found.entity.truncated(60), aliases }),
            relation: Words::of(&found.relation.truncated(60)).as_str().replace(' ', "_"),
            value: found.value.truncated(300),
            value_is_entity: found.value_is_entity && found.value.chars().count() <= 60,
            is_exclusive: found.exclusive,
            kind: found.kind,
            significance: found.significance.clamp(0.0, 1.0),
            was_told: false,
            same_as: found.same_as.filter(|id| self.known.contains(id)),
            replaces: found.replaces.filter(|id| self.known.contains(id)),
            ..Claim::note(words.truncated(300), message.created_at, Some(message.id), Some(author))
        };
        Some(claim.with_routine(self.zone))
    }
}
