//! Gathers what memory has on a question: search hits, and the facts about the entities that it
//! names. An outdated fact gives way to the current one, unless the question is about the past.

use chrono::{DateTime, Utc};
use db::{Result, Tx};
use people::Audience;
use sanitize::Clean;
use when::Zone;
use words::Words;

use crate::{
    facts::{self, Fact, FactId},
    lexicon::OF_THE_PAST,
    messages::{Message, MessageId},
    one_line,
    preferences::ChatSettings,
    recall::{self, Hit, Options, Query, Source},
};

/// How many replacements of a fact are followed to find the current one.
const MAX_CHAIN: usize = 10;

pub enum Memory {
    Fact(Box<Fact>),
    DayNote {
        at: DateTime<Utc>,
        note: Clean,
    },
    /// `is_neighbour` if it is not a match itself, but stands next to one.
    Message {
        message: Message,
        is_neighbour: bool,
        score: f32,
    },
}

impl Memory {
    /// Its line in a prompt.
    pub fn line(&self, audience: &Audience, zone: Zone) -> String {
        match self {
            Self::Fact(fact) => format!("fact: {}", fact.line(audience, zone)),
            Self::DayNote { at, note } => {
                format!("[{}] day note: {}", zone.local(*at).date(), one_line(note, 1500))
            }
            Self::Message { message, .. } => message.line(zone),
        }
    }
}

/// Facts first, then the rest, best first. The facts that it finds count as used.
pub async fn recollect(
    tx: &mut Tx,
    audience: &Audience,
    prefs: &ChatSettings,
    query: &Query,
    options: Options,
) -> Result<Vec<Memory>> {
    if !prefs.chat_memory {
        return Ok(Vec::new());
    }
    let hits = search_all(tx, audience, prefs, query, options).await?;
    let wants_history = Words::of(query.text()).contain(OF_THE_PAST);
    let found: Vec<_> = hits
        .iter()
        .filter_map(|hit| if let Source::Fact(id) = hit.source { Some(FactId(id)) } else { None })
        .collect();
    let messages: Vec<MessageId> =
        hits.iter().filter_map(|hit| Some(hit.message.as_ref()?.id)).collect();

    let mut known = facts::around(tx, audience, query.text()).await?;
    if !hits.is_empty() {
        known.extend(facts::several(tx, audience, &found).await?);
        let ids: Vec<_> = known.iter().map(|fact| fact.id).filter(|_| wants_history).collect();
        known.extend(facts::history(tx, audience, &ids, &messages).await?);
    }
    let outdated: Vec<MessageId> = known
        .iter()
        .filter(|fact| fact.valid_until.is_some() && !wants_history)
        .flat_map(|fact| fact.sources.clone())
        .collect();

    let mut shown: Vec<Fact> = Vec::new();
    for fact in known {
        let past = Some(fact.clone()).filter(|fact| wants_history && fact.valid_until.is_some());
        for fact in current(tx, audience, fact).await?.into_iter().chain(past) {
            if shown.iter().all(|other| other.id != fact.id) {
                shown.push(fact);
            }
        }
    }
    facts::touch(tx, audience, &shown.iter().map(|fact| fact.id).collect::<Vec<_>>()).await?;

    let rest = hits.into_iter().filter_map(
        |Hit { source, text, at, is_neighbour, message, score, .. }| match source {
            Source::Fact(_) => None,
            Source::DayNote(_) => Some(Memory::DayNote { at, note: text }),
            Source::Message(id) => message
                .filter(|_| !outdated.contains(&id))
                .map(|message| Memory::Message { message, is_neighbour, score }),
        },
    );
    Ok(shown.into_iter().map(|fact| Memory::Fact(Box::new(fact))).chain(rest).collect())
}

/// Searches the audience's history and that of its home chat, if it has one. A group gets every hit
/// from its home; any other audience gets only the facts.
pub(crate) async fn search_all(
    tx: &mut Tx,
    audience: &Audience,
    prefs: &ChatSettings,
    query: &Query,
    options: Options,
) -> Result<Vec<Hit>> {
    let mut hits = recall::search(tx, audience, prefs, query, options).await?;
    let Some(home) = audience.home() else { return Ok(hits) };
    let before = if audience.is_dialog() { Some(MessageId(0)) } else { options.before };
    let more = recall::search(tx, &home, prefs, query, Options { before, ..options }).await?;
    hits.extend(
        more.into_iter().filter(|hit| audience.is_group() || matches!(hit.source, Source::Fact(_))),
    );
    Ok(hits)
}

/// The fact itself, or the one that now stands in its place.
async fn current(tx: &mut Tx, audience: &Audience, mut fact: Fact) -> Result<Option<Fact>> {
    for _ in 0..MAX_CHAIN {
        let Some(next) = fact.replaced_by else { break };
        let Some(next) = facts::get(tx, audience, next).await? else { break };
        fact = next;
    }
    Ok(fact.valid_until.is_none().then_some(fact))
}
