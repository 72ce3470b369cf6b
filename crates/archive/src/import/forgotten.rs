//! Keeping out of an import the messages that have been forgotten here since the export was made.

use std::collections::{HashMap, HashSet};

use chrono::{DateTime, Utc};
use db::{Result, Tx};
use memory::forgetting::Traces;
use serde::Deserialize;

use super::own::Row;

/// Removes from `history` what forgetting took or would have taken: the messages that match, the
/// sources of the `facts` that match, and the answers to both.
pub(super) async fn remove(
    tx: &mut Tx,
    traces: &Traces,
    facts: &[Row],
    history: &mut Vec<Row>,
) -> Result<()> {
    let matching = traces.matching(tx, &dated_texts(facts, "learned_at", "words")).await?;
    let sources: HashSet<i64> = facts
        .iter()
        .zip(matching)
        .filter(|(_, matches)| *matches)
        .flat_map(|(fact, _)| Vec::<i64>::deserialize(&fact["sources"]).unwrap_or_default())
        .collect();
    let mut matching =
        traces.matching(tx, &dated_texts(history, "created_at", "text")).await?.into_iter();
    // By place, whether its last message was a forgotten one of the user's.
    let mut awaits_answer = HashMap::new();
    history.retain(|message| {
        let is_source = message["id"].as_i64().is_some_and(|id| sources.contains(&id));
        let is_forgotten = matching.next() == Some(true) || is_source;
        let is_users = message["role"] == "user";
        let follows = awaits_answer.insert(message["place"].to_string(), is_forgotten && is_users);
        !is_forgotten && (is_users || follows != Some(true))
    });
    Ok(())
}

fn dated_texts<'a>(rows: &'a [Row], time: &str, text: &str) -> Vec<(DateTime<Utc>, &'a str)> {
    let dated = |row: &'a Row| {
        (
            DateTime::deserialize(&row[time]).unwrap_or_default(),
            row[text].as_str().unwrap_or_default(),
        )
    };
    rows.iter().map(dated).collect()
}
