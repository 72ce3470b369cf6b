//! What another assistant should know before it answers.

use actions::Services;
use std::ops::Not;

use memory::{
    context::{self, Packed, Reader, Request},
    facts::Fact,
    messages::Message,
    recollection::Memory,
};
use people::{Audience, dialogs};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{MEMORY_IS_OFF, facts::author, messages::Role};
use crate::{
    endpoint::Call,
    error::Result,
    fields::{Count, Flag, Id, Text, Time},
};

const USUAL_TOKENS: u32 = 4000;
const USUAL_TOP_K: u32 = 10;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Wanted {
    user_id: Id,
    assistant_id: Id,
    /// What to recall. Its first 2,000 characters are searched for.
    query: Option<Text<10_000>>,
    /// For the whole answer; 4,000 by default.
    max_tokens: Option<Count<1, 1_000_000>>,
    /// True by default.
    include_summary: Option<Flag>,
    /// The most messages to recall; 10 by default.
    rag_top_k: Option<Count<0, 200>>,
    /// The most recent messages to give; TG_CHAT_MEMORY_LAST_N by default, and 0 for search alone.
    recent: Option<Count<0, 1000>>,
}

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct Context {
    /// Recent and recalled, oldest first.
    messages: Vec<ShownMessage>,
    summary: Option<String>,
    facts: Vec<ShownFact>,
    /// How many of the dialog's messages wait for their embedding. Their words are found already.
    pending: i64,
    /// The notes of past days that the query found. They outlive the messages.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    day_notes: Vec<DayNote>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
struct ShownMessage {
    role: Role,
    content: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    created_at: Time,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    /// Set if the query found it. Higher is better, within one answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f32>,
    /// Only the start of the content fitted.
    #[serde(skip_serializing_if = "Not::not")]
    truncated: bool,
}

#[derive(Serialize, JsonSchema)]
struct ShownFact {
    id: i64,
    text: String,
    /// Who said it, if a member of the user's family did.
    #[serde(skip_serializing_if = "Option::is_none")]
    author: Option<String>,
    /// Set if it no longer holds; such a fact comes only for a query about the past.
    #[serde(skip_serializing_if = "Option::is_none")]
    valid_until: Option<Time>,
    #[serde(skip_serializing_if = "Not::not")]
    truncated: bool,
}

#[derive(Serialize, JsonSchema)]
struct DayNote {
    date: String,
    text: String,
}

pub(super) async fn read(Call { caller, input, .. }: Call<Wanted>) -> Result<Context> {
    let Services { recall, settings, .. } = caller.services();
    let recalled = input.rag_top_k.map_or(USUAL_TOP_K, |count| count.0) as usize;
    let text = input.query.filter(|_| recalled > 0).unwrap_or_default().0;
    let mut chat = caller.chat_of(&input.user_id).await?;
    let mut query = memory::recall::Query::words(&text);
    if let Some((_, prefs)) = chat.as_ref().filter(|_| recall.has_embedder()) {
        query = caller.query(prefs, &text).await;
        // While the embedder worked, memory may have been switched off or the person erased.
        chat = caller.chat_of(&input.user_id).await?;
    }
    let Some((person, prefs)) = &chat else {
        let warning = (!settings.memory.enabled).then_some(MEMORY_IS_OFF);
        return Ok(Context { warning, ..Context::default() });
    };
    let (mut tx, _connection) = caller.api().autocommit().await?;
    let tx = &mut tx;
    let dialog = match dialogs::find(tx, person, &input.assistant_id.stored()).await? {
        Some(dialog) => dialog,
        None => dialogs::blank(tx, person).await?,
    };

    let budget = input.max_tokens.map_or(USUAL_TOKENS, |count| count.0) as usize;
    let reader = Reader::Program {
        recent: input.recent.map_or(settings.memory.last_n, |count| count.0 as usize),
        recalled,
        summary: input.include_summary.is_none_or(|flag| flag.0),
    };
    let request = Request { budget, before: None, query: &query, work: None };
    let packed = context::pack(tx, &dialog, prefs, settings, request, reader).await?;
    let mut context = Context::of(packed, &dialog, |at| prefs.zone.local(at.0).date().to_string());
    match prefs.chat_memory {
        true => context.pending = recall.pending(tx, &dialog).await?,
        false => context.warning = Some(MEMORY_IS_OFF),
    }
    Ok(context)
}

impl Context {
    fn of(packed: Packed, dialog: &Audience, date_of: impl Fn(Time) -> String) -> Self {
        let fact = |fact: &Fact, text, truncated| ShownFact {
            id: fact.id.0,
            text,
            author: author(fact, dialog),
            valid_until: fact.valid_until.map(Time),
            truncated,
        };
        let mut facts: Vec<_> =
            packed.facts.into_iter().map(|one| fact(&one.item, one.text, one.is_cut)).collect();
        let mut messages: Vec<_> =
            packed.recent.into_iter().map(|one| (one.item, one.text, one.is_cut)).collect();
        let mut day_notes = Vec::new();
        for found in packed.recalled {
            match found.item {
                Memory::Fact(known) => facts.push(fact(&known, found.text, found.is_cut)),
                Memory::Message { message, .. } => {
                    messages.push((message, found.text, found.is_cut))
                }
                Memory::DayNote { at, .. } => {
                    day_notes.push(DayNote { date: date_of(Time(at)), text: found.text });
                }
            }
        }
        messages.sort_by_key(|(message, ..)| (message.created_at, message.id));
        let shown = |(message, content, truncated): (Message, String, bool)| ShownMessage {
            role: message.role.into(),
            content,
            name: message.speaker.map(|name| name.into_string()),
            created_at: Time(message.created_at),
            id: message.external_id.map(|id| id.into_string()),
            score: packed.scores.get(&message.id).copied(),
            truncated,
        };
        let summary: Vec<_> = packed.summary.into_iter().map(|line| line.text).collect();
        Self {
            messages: messages.into_iter().map(shown).collect(),
            summary: (!summary.is_empty()).then(|| summary.join("\n")),
            facts,
            day_notes,
            ..Self::default()
        }
    }
}
