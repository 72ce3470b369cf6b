//! A user's memory as a whole.

use std::collections::BTreeMap;

use memory::{facts, messages, preferences};
use people::dialogs;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::OfUser;
use crate::{endpoint::Call, error::Result, fields::Time};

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
    let Some(mut visit) = caller.visit(&input.user_id).await? else { return Ok(Stats::default()) };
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
