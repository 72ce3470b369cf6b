//! Evidence recall: the share of a question's evidence turns that its search returns.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;

use crate::{
    corpus::{Conversation, Question, Turn},
    store::Store,
};

const BUDGET_CHARS: usize = 6000;
/// More than ever fit in the budget.
const LIMIT: usize = 80;
/// As many as the planner's context takes.
pub(crate) const PLANNER_LIMIT: usize = 20;

pub(crate) async fn report(
    store: &Store,
    title: &str,
    conversations: &[Conversation],
) -> Result<()> {
    let mut rows = BTreeMap::<String, Vec<[f64; 5]>>::new();
    for conversation in conversations {
        let chat = store.new_chat().await?;
        let mut turns = HashMap::new();
        let mut tx = store.db.begin().await?;
        for turn in &conversation.turns {
            turns.insert(chat.log(&mut tx, turn, turn.at).await?, turn);
        }
        tx.commit().await?;
        store.embed_backlog().await?;

        for &mode in store.modes() {
            for question in &conversation.questions {
                let query = store.query(mode, &question.text).await?;
                let search = async |limit| {
                    let hits = store.search(&chat, &query, limit).await?.into_iter();
                    anyhow::Ok(Vec::from_iter(
                        hits.map(|hit| turns[&hit.message.map(|message| message.id)]),
                    ))
                };
                // A higher limit has more candidates read, so the short cuts get their own search.
                let (few, many) = (search(PLANNER_LIMIT).await?, search(LIMIT).await?);
                let cuts = [
                    (&few, 3),
                    (&few, 10),
                    (&few, PLANNER_LIMIT),
                    (&many, 50),
                    (&many, fitting(&many)),
                ];
                let recalls = cuts.map(|(found, cut)| recall(question, found, cut));
                rows.entry(format!("{mode:?} {}", question.group)).or_default().push(recalls);
            }
        }
    }
    println!(
        "\n{title:28} questions  top 3  top 10  top {PLANNER_LIMIT}  top 50  {BUDGET_CHARS} characters"
    );
    for (name, recalls) in rows {
        let count = recalls.len();
        let mean =
            |cut: usize| 100.0 * recalls.iter().map(|row| row[cut]).sum::<f64>() / count as f64;
        println!(
            "{name:28} {count:9} {:6.2} {:7.2} {:7.2} {:7.2} {:7.2}",
            mean(0),
            mean(1),
            mean(2),
            mean(3),
            mean(4)
        );
    }
    Ok(())
}

/// How many turns fit in the budget, each written as `speaker: text`.
fn fitting(found: &[&Turn]) -> usize {
    let mut used = 0;
    let fits = |turn: &&&Turn| {
        used += turn.speaker.as_ref().map_or(0, |name| name.chars().count())
            + 2
            + turn.text.chars().count();
        used <= BUDGET_CHARS
    };
    found.iter().take_while(fits).count()
}

fn recall(question: &Question, found: &[&Turn], cut: usize) -> f64 {
    let evidence = found.iter().take(cut).filter(|turn| question.evidence.contains(&turn.label));
    evidence.count() as f64 / question.evidence.len() as f64
}
