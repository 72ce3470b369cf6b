//! What the shortlist of one-bit codes loses against an exact scan of the model's own vectors.
//! One conversation is hardly longer than the shortlist, so all of them are pooled.

use std::{collections::HashSet, time::Duration};

use anyhow::Result;
use llm::Embedder;
use memory::recall::SHORTLIST;
use sanitize::Clean;

use crate::{corpus::Conversation, store::Store};

const CUTS: [usize; 2] = [10, 50];

pub(crate) async fn report(store: &Store, conversations: &[Conversation]) -> Result<()> {
    let Some(settings) = &store.settings.embedding else { return Ok(()) };
    let embedder = Embedder::new(settings)?;
    let turns = conversations.iter().flat_map(|one| &one.turns).map(|turn| turn.text.clone());
    let turns = embed(&embedder, turns.collect()).await?;
    let (questions, evidence): (Vec<_>, Vec<_>) =
        pooled_questions(conversations).into_iter().unzip();
    let questions = embed(&embedder, questions).await?;

    let mut totals = CUTS.map(|_| [0.0; 3]);
    for (question, evidence) in questions.iter().zip(&evidence) {
        let exact = best_first(&turns, |turn| turn.iter().zip(question).map(|(x, y)| x * y).sum());
        let same_signs = |turn: &[f32]| {
            turn.iter().zip(question).filter(|(x, y)| (**x > 0.0) == (**y > 0.0)).count() as f32
        };
        let shortlist: HashSet<_> =
            best_first(&turns, same_signs).into_iter().take(SHORTLIST).collect();
        let rescored: Vec<_> =
            exact.iter().copied().filter(|turn| shortlist.contains(turn)).collect();
        for ([kept, by_exact, by_codes], cut) in totals.iter_mut().zip(CUTS) {
            *kept += share(&exact[..cut], &rescored[..cut]);
            *by_exact += share(evidence, &exact[..cut]);
            *by_codes += share(evidence, &rescored[..cut]);
        }
    }
    println!(
        "\nmeaning alone: {} dimensions, {} turns pooled, a shortlist of {SHORTLIST}",
        embedder.check().await?,
        turns.len()
    );
    for (totals, cut) in totals.into_iter().zip(CUTS) {
        let [kept, by_exact, by_codes] = totals.map(|total| 100.0 * total / questions.len() as f64);
        println!(
            "top {cut}: {kept:.1}% of the exact ones kept; evidence recall {by_exact:.1}% exact, {by_codes:.1}% by codes"
        );
    }
    Ok(())
}

/// Each question, with where its evidence lies among the turns of all conversations.
fn pooled_questions(conversations: &[Conversation]) -> Vec<(Clean, Vec<usize>)> {
    let (mut pooled, mut start) = (Vec::new(), 0);
    for Conversation { turns, questions } in conversations {
        for question in questions {
            let cited =
                (start..).zip(turns).filter(|(_, turn)| question.evidence.contains(&turn.label));
            pooled.push((question.text.clone(), cited.map(|(index, _)| index).collect()));
        }
        start += turns.len();
    }
    pooled
}

fn share(wanted: &[usize], found: &[usize]) -> f64 {
    wanted.iter().filter(|turn| found.contains(turn)).count() as f64 / wanted.len() as f64
}

/// Of unit length.
async fn embed(embedder: &Embedder, texts: Vec<Clean>) -> Result<Vec<Vec<f32>>> {
    let mut vectors = Vec::new();
    for batch in texts.chunks(32) {
        vectors.extend(embedder.embed(batch, Duration::from_secs(60)).await?);
    }
    for vector in &mut vectors {
        let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt();
        vector.iter_mut().for_each(|x| *x /= length);
    }
    Ok(vectors)
}

fn best_first(vectors: &[Vec<f32>], score: impl Fn(&[f32]) -> f32) -> Vec<usize> {
    let mut scored: Vec<_> = vectors.iter().map(|vector| score(vector)).zip(0..).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().map(|(_, index)| index).collect()
}
