//! Answers a question with the fact or the message that says it, with no model.

mod fit;
mod pairing;
mod pardon;
mod question;
#[cfg(test)]
mod tests;

use db::{Result, Tx};
use people::Audience;
use sanitize::Clean;

use self::{
    fit::{Fit, fits},
    pairing::Statement,
    question::Question,
};
use crate::{
    clauses::{self, Mood},
    facts::{self, Fact, FactId, household::Dependant},
    gist::Gist,
    messages::{Message, MessageId, Role},
    preferences::ChatSettings,
    recall::{Options, Query, Source},
    recollection::{self, Memory},
};

const MAX_ANSWERS: usize = 5;
/// So many of the latest facts are all read. An older one is read if a search finds it.
const LATEST_READ: usize = 300;
/// How many hits of a search are read for an answer.
const MAX_HITS: usize = 40;
/// An answer is shown beside the best one if it scores no further below it.
const AS_GOOD: f32 = 0.2;

pub struct Asked<'a> {
    pub words: &'a Clean,
    /// The question's own message, which like all after it is no answer.
    pub before: Option<MessageId>,
    /// Children, pets and members, by what they are to the asker.
    pub people: &'a [Dependant],
}

#[derive(Default)]
pub struct Answer {
    /// Best first; empty if nothing fits well. A fact's earlier values follow it.
    pub memories: Vec<Memory>,
    /// The question is about what held before.
    pub is_of_past: bool,
    /// The best is a fact with every word of the question, so even words that may be no question are about it.
    pub is_certain: bool,
    /// It asks for a code, a size or the like, which nothing on the agenda has.
    pub is_for_memory_alone: bool,
    /// It names an attribute and gives no value, and so is a question even with no question word.
    pub is_bare: bool,
}

/// The facts that it gives count as used.
pub async fn answer(
    tx: &mut Tx,
    audience: &Audience,
    prefs: &ChatSettings,
    asked: Asked<'_>,
) -> Result<Answer> {
    let asker = audience.speaker().map(|person| person.name).unwrap_or_default();
    let mut question = Question::read(asked.words, &asker, asked.people);
    let mut answer = Answer {
        is_of_past: question.is_of_past,
        is_for_memory_alone: question.is_for_memory_alone(),
        is_bare: question.is_bare(),
        ..Answer::default()
    };

    let mut known = facts::current(tx, audience).await?;
    if question.is_of_past {
        known.splice(..0, facts::closed(tx, audience).await?);
    }
    known.retain(|fact| prefs.chat_memory || fact.was_told);
    if prefs.chat_memory && known.len() > LATEST_READ {
        let options = Options { before: Some(MessageId(0)), limit: LATEST_READ / 2 };
        let hits =
            recollection::search_all(tx, audience, prefs, &Query::words(asked.words), options)
                .await?;
        let latest = known.split_off(known.len() - LATEST_READ);
        known.retain(|fact| hits.iter().any(|hit| hit.source == Source::Fact(fact.id.0)));
        known.extend(latest);
    }
    let statements = Vec::from_iter(known.iter().map(|fact| Statement {
        gist: Gist::of(&fact.words).among(asked.people),
        other_author: (!fact.is_by(audience)).then_some(fact.author_name.as_str()),
    }));
    let fits = fits(&mut question, statements);
    let found = best(&question, fits);
    answer.is_certain = found.first().is_some_and(|(_, fit)| fit.is_whole);
    let found = Vec::from_iter(found.iter().map(|(at, _)| known[*at].clone()));
    facts::touch(tx, audience, &Vec::from_iter(found.iter().map(|fact| fact.id))).await?;

    if found.is_empty() || question.wants_all_that_was_said() {
        let mut said = messages(tx, audience, prefs, &asked, &mut question).await?;
        said.retain(|message| !found.iter().any(|fact| fact.sources.contains(&message.id)));
        let as_memory = |message| Memory::Message { message, is_neighbour: false, score: 0.0 };
        answer.memories.extend(said.into_iter().map(as_memory));
    }
    let shown = match found.first() {
        Some(best) if question.is_of_past => facts::timeline(tx, audience, best.id).await?,
        _ => found,
    };
    answer.memories.splice(..0, as_memories(shown));
    Ok(answer)
}

/// What a fact says now, and what it said before.
pub async fn history(tx: &mut Tx, audience: &Audience, id: FactId) -> Result<Answer> {
    let memories = as_memories(facts::timeline(tx, audience, id).await?).collect();
    Ok(Answer { memories, is_of_past: true, ..Answer::default() })
}

fn as_memories(facts: Vec<Fact>) -> impl Iterator<Item = Memory> {
    facts.into_iter().map(|fact| Memory::Fact(Box::new(fact)))
}

/// The places of those that answer best. Of two that do alike, the later comes first.
fn best(question: &Question, fits: Vec<Option<Fit>>) -> Vec<(usize, Fit)> {
    let found = fits.into_iter().enumerate().rev().filter_map(|(at, fit)| Some((at, fit?)));
    let mut found = Vec::from_iter(found);
    found.sort_by(|(_, one), (_, other)| other.score.total_cmp(&one.score));
    let least = found.first().map_or(0.0, |(_, best)| best.score - AS_GOOD);
    found.retain(|(_, fit)| {
        fit.score >= least || fit.is_whole && question.wants_all_that_was_said()
    });
    found.truncate(MAX_ANSWERS);
    found
}

/// Nobody chose to have a message kept, so it must have the whole question in one sentence, and a value.
async fn messages(
    tx: &mut Tx,
    audience: &Audience,
    prefs: &ChatSettings,
    asked: &Asked<'_>,
    question: &mut Question<'_>,
) -> Result<Vec<Message>> {
    let options = Options { before: asked.before, limit: MAX_HITS };
    let query = Query::words(asked.words);
    let hits = recollection::search_all(tx, audience, prefs, &query, options).await?;
    let mut said = Vec::from_iter(hits.into_iter().filter_map(|hit| hit.message));
    let ids = Vec::from_iter(said.iter().map(|message| message.id));
    let outdated = facts::history(tx, audience, &[], &ids).await?;
    said.retain(|message| {
        message.role == Role::User
            && !outdated.iter().any(|fact| fact.sources.contains(&message.id))
    });
    said.sort_by_key(|message| message.created_at);

    let asker = audience.speaker().map(|person| person.name);
    let is_stated = |sentence: &&str| {
        let moods = Vec::from_iter(clauses::of(sentence).iter().map(|clause| clause.mood));
        moods.contains(&Mood::Stated) && moods.first() != Some(&Mood::Ordered)
    };
    let sentences = said.iter().flat_map(|message| {
        clauses::sentences(&message.text).filter(is_stated).map(move |text| (message, text))
    });
    let (sources, statements): (Vec<&Message>, Vec<_>) = sentences
        .map(|(message, text)| {
            let author = message.speaker.as_ref().filter(|name| Some(*name) != asker.as_ref());
            let other_author = author.map(Clean::as_str).or(message.forwarded.then_some(""));
            (message, Statement { gist: Gist::of(text).among(asked.people), other_author })
        })
        .unzip();
    let fits = fits(question, statements).into_iter();
    let fits = fits.map(|fit| fit.filter(|fit| fit.is_whole && fit.has_value)).collect();
    let mut found: Vec<Message> = Vec::new();
    for (at, _) in best(question, fits) {
        if found.iter().all(|other| other.text != sources[at].text) {
            found.push(sources[at].clone());
        }
    }
    Ok(found)
}
