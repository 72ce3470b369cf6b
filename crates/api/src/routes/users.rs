//! A user's memory as a whole.

use std::collections::BTreeMap;

use axum::http::StatusCode;
use memory::{facts, messages, preferences};
use people::dialogs;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::{Done, OfUser};
use crate::{
    endpoint::Call,
    error::{Error, Result},
    fields::Time,
};

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct Stats {
    facts: FactStats,
    preferences: usize,
    dialogs: Vec<DialogStats>,
}

#[derive(Default, Serialize, JsonSchema)]
struct FactStats {
    active: i64,
    archived: i64,
    /// Replaced by newer ones, and kept as history.
    closed: i64,
    by_kind: BTreeMap<String, i64>,
    mean_significance: Option<f64>,
    oldest: Option<Time>,
    newest: Option<Time>,
}

#[derive(Serialize, JsonSchema)]
struct DialogStats {
    assistant_id: String,
    messages: i64,
}

pub(super) async fn stats(Call { caller, input, .. }: Call<OfUser>) -> Result<Stats> {
    let Some(mut visit) = caller.look(&input.user_id).await? else { return Ok(Stats::default()) };
    let (tx, person, _) = visit.parts();
    let of_facts = facts::stats(tx, person).await?;
    let name = |kind| json!(kind).as_str().unwrap_or_default().to_owned();
    let facts = FactStats {
        active: of_facts.active,
        archived: of_facts.archived,
        closed: of_facts.closed,
        by_kind: of_facts.by_kind.into_iter().map(|(kind, count)| (name(kind), count)).collect(),
        mean_significance: of_facts.mean_significance,
        oldest: of_facts.oldest.map(Time),
        newest: of_facts.newest.map(Time),
    };
    let mut dialogs = Vec::new();
    for dialog in dialogs::list(tx, person).await? {
        let messages = messages::count(tx, &dialog.audience).await?;
        dialogs.push(DialogStats { assistant_id: dialog.assistant_id, messages });
    }
    Ok(Stats { facts, preferences: preferences::list(tx, person).await?.len(), dialogs })
}

/// Safe to repeat: an unknown user is already erased.
pub(super) async fn erase(Call { caller, input, .. }: Call<OfUser>) -> Result<Done> {
    if caller.is_person() {
        let problem = "a person's token can't erase them; send /forget_me to the bot";
        return Err(Error::about(StatusCode::FORBIDDEN, "Authorization", problem));
    }
    if let Some(mut visit) = caller.visit(&input.user_id).await? {
        let (tx, person, _) = visit.parts();
        archive::erase(tx, person).await?;
        visit.commit().await?;
    }
    Ok(Done::default())
}
