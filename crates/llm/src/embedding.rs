//! Texts as vectors.

use std::{sync::Arc, time::Duration};

use sanitize::Clean;
use serde_json::{Value, json};

use crate::{
    Error, Flaw,
    api::{Api, Budget},
};

/// Asked of the models that were trained to be cut short.
const SHORT_DIMENSIONS: usize = 512;
const MAX_DIMENSIONS: usize = 16_384;
/// A local server may have to load its model first.
const CHECK_DEADLINE: Duration = Duration::from_secs(30);

/// The embeddings endpoint. Clones share the connections.
#[derive(Clone)]
pub struct Embedder {
    api: Arc<Api>,
    model: String,
    dimensions: Option<usize>,
}

impl Embedder {
    /// Opens nothing until the first call.
    pub fn new(settings: &config::Embedding) -> Result<Self, Error> {
        let config::Embedding { endpoint, model } = settings;
        let can_shorten = endpoint.is_openai() && model.starts_with("text-embedding-3");
        Ok(Self {
            api: Arc::new(Api::new(endpoint)?),
            model: model.clone(),
            dimensions: can_shorten.then_some(SHORT_DIMENSIONS),
        })
    }

    /// One vector for each text, in order and all of one length. No text may be empty.
    pub async fn embed(&self, texts: &[Clean], deadline: Duration) -> Result<Vec<Vec<f32>>, Error> {
        let mut body = json!({"model": self.model, "input": texts});
        if let Some(dimensions) = self.dimensions {
            body["dimensions"] = json!(dimensions);
        }
        let mut budget = Budget::new(deadline);
        let answer = self.api.post("/embeddings", &self.model, &body, &mut budget).await?;
        Ok(vectors(&answer, texts.len()).ok_or(Flaw::NotJson)?)
    }

    /// Embeds one word, and tells how many dimensions the model has.
    pub async fn check(&self) -> Result<usize, Error> {
        let vectors = self.embed(&[Clean::new("hello")], CHECK_DEADLINE).await?;
        Ok(vectors.first().map_or(0, Vec::len))
    }
}

fn vectors(answer: &Value, count: usize) -> Option<Vec<Vec<f32>>> {
    let mut data: Vec<&Value> = answer["data"].as_array()?.iter().collect();
    // The sort is stable, so a server that gives no index keeps its order.
    data.sort_by_key(|item| item["index"].as_u64().unwrap_or(0));
    let number = |value: &Value| value.as_f64().map(|x| x as f32).filter(|x| x.is_finite());
    let vector = |item: &Value| item["embedding"].as_array()?.iter().map(number).collect();
    let vectors: Vec<Vec<f32>> = data.into_iter().map(vector).collect::<Option<_>>()?;
    let length = vectors.first()?.len();
    let is_whole = vectors.len() == count
        && (1..=MAX_DIMENSIONS).contains(&length)
        && vectors.iter().all(|vector| vector.len() == length);
    is_whole.then_some(vectors)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vectors_come_in_the_order_of_their_texts() {
        let shuffled = json!([{"index": 1, "embedding": [2]}, {"index": 0, "embedding": [1.0]}]);
        let unnumbered = json!([{"embedding": [1]}, {"embedding": [2]}]);
        for data in [shuffled, unnumbered] {
            assert_eq!(vectors(&json!({"data": data}), 2), Some(vec![vec![1.0], vec![2.0]]));
        }
    }

    #[test]
    fn a_short_ragged_or_unreadable_answer_is_refused() {
        for second in [json!([]), json!([1, 2]), json!([null]), json!([1e300]), json!("AAAA")] {
            let answer = json!({"data": [{"embedding": [1]}, {"embedding": second}]});
            assert_eq!(vectors(&answer, 2), None, "{answer}");
        }
        assert_eq!(vectors(&json!({"data": [{"embedding": [1]}]}), 2), None);
    }

    #[test]
    fn fuzz_vectors_are_whole_and_finite() {
        let sample = json!({"data": [{"index": 1, "embedding": [0.5, -1]}, {"index": 0, "embedding": [0, 2]}]});
        fuzzer::Fuzzer::json([sample]).run(|text| {
            let Some(all) = vectors(&serde_json::from_str(text).unwrap_or_default(), 2) else {
                return false;
            };
            assert!(all.len() == 2 && !all[0].is_empty() && all[0].len() == all[1].len());
            assert!(all.concat().iter().all(|number| number.is_finite()));
            true
        });
    }
}
