//! What the shortlist of one-bit codes loses against an exact scan of the model's own vectors.
//! One conversation is hardly longer than the shortlist, so all of them are pooled.

use std::time::Duration;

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
    let questions =
        conversations.iter().flat_map(|one| &one.questions).map(|question| question.text.clone());
    let questions = embed(&embedder, questions.collect()).await?;

    let mut kept = CUTS.map(|_| 0);
    for question in &questions {
        let exact = best_first(&turns, |turn| turn.iter().zip(question).map(|(x, y)| x * y).sum());
        let same_signs = |turn: &[f32]| {
            turn.iter().zip(question).filter(|(x, y)| (**x > 0.0) == (**y > 0.0)).count() as f32
        };
        let mut shortlist = best_first(&turns, same_signs);
        shortlist.truncate(SHORTLIST);
        for (kept, cut) in kept.iter_mut().zip(CUTS) {
            *kept += exact.iter().take(cut).filter(|turn| shortlist.contains(turn)).count();
        }
    }
    println!("\n{} dimensions, {} turns pooled", embedder.check().await?, turns.len());
    for (kept, cut) in kept.into_iter().zip(CUTS) {
        let share = 100.0 * kept as f64 / (cut * questions.len()) as f64;
        println!("the shortlist of {SHORTLIST} holds {share:.1}% of the exact top {cut}");
    }
    Ok(())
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
