//! Deterministic embeddings: texts that share words lie close together. They carry no meaning.

use std::collections::HashMap;

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::{fault::Fault, text, tokens};

const DIMENSIONS: u64 = 1_536;
const MAX_INPUTS: usize = 2_048;
const MAX_TOKENS_EACH: usize = 8_192;
const MAX_TOKENS: usize = 300_000;

fn inputs(request: &Value) -> &[Value] {
    match &request["input"] {
        Value::Array(inputs) => inputs,
        input => std::slice::from_ref(input),
    }
}

fn dimensions(request: &Value) -> u64 {
    request["dimensions"].as_u64().unwrap_or(DIMENSIONS)
}

pub(super) fn check(request: &Value) -> Result<(), Fault> {
    let inputs = inputs(request);
    if !(1..=MAX_INPUTS).contains(&inputs.len()) || inputs.iter().any(|one| text(one).is_empty()) {
        return Err(Fault::invalid("'input' must be 1 to 2048 non-empty strings.").param("input"));
    }
    let total: usize = inputs.iter().map(tokens).sum();
    if total > MAX_TOKENS || inputs.iter().any(|input| tokens(input) > MAX_TOKENS_EACH) {
        return Err(Fault::invalid("'input' exceeds the maximum context length.").param("input"));
    }
    if !(1..=DIMENSIONS).contains(&dimensions(request)) {
        return Err(Fault::invalid("Invalid value for 'dimensions'.").param("dimensions"));
    }
    Ok(())
}

pub(super) fn answer(request: &Value, synonyms: &HashMap<String, String>) -> Value {
    let inputs = inputs(request);
    let total: usize = inputs.iter().map(tokens).sum();
    let data = inputs.iter().enumerate().map(|(index, input)| {
        let vector = embed(text(input), dimensions(request) as usize, synonyms);
        let embedding = if request["encoding_format"] == "base64" {
            let bytes: Vec<u8> = vector.iter().flat_map(|x| x.to_le_bytes()).collect();
            json!(BASE64_STANDARD.encode(bytes))
        } else {
            json!(vector)
        };
        json!({"object": "embedding", "index": index, "embedding": embedding})
    });
    json!({
        "object": "list",
        "model": request["model"],
        "data": data.collect::<Vec<_>>(),
        "usage": {"prompt_tokens": total, "total_tokens": total},
    })
}

/// Adds up a random direction for each word, and scales the sum to unit length.
fn embed(text: &str, dimensions: usize, synonyms: &HashMap<String, String>) -> Vec<f32> {
    // Not zero, so that a text without words has a direction too.
    let mut vector = vec![0.001_f32; dimensions];
    for word in text.to_lowercase().split(|c: char| !c.is_alphanumeric()) {
        if !word.is_empty() {
            let word = synonyms.get(word).map_or(word, String::as_str);
            let hash = word.bytes().fold(0x811c_9dc5_u32, |hash, byte| {
                (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
            });
            let mut random = fastrand::Rng::with_seed(hash.into());
            vector.iter_mut().for_each(|x| *x += random.f32() - 0.5);
        }
    }
    let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt();
    vector.iter().map(|x| x / length).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_words_bring_unit_vectors_together() {
        let embed = |text| embed(text, 1536, &HashMap::new());
        let cosine = |a, b| embed(a).iter().zip(embed(b)).map(|(x, y)| x * y).sum::<f32>();
        assert!((cosine("Купить молоко", "купить, молоко!") - 1.0).abs() < 1e-5);
        assert!((cosine("…", "…") - 1.0).abs() < 1e-5);
        assert!(cosine("buy milk", "buy bread") > cosine("buy milk", "call mum") + 0.3);
    }
}
