//! Deterministic embeddings: texts that share words lie close together. They carry no meaning.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::{fault::Fault, text, tokens};

const DIMENSIONS: u64 = 1_536;
const MAX_INPUTS: usize = 2_048;
const MAX_TOKENS_EACH: usize = 8_192;
const MAX_TOKENS: usize = 300_000;

pub(super) fn answer(request: &Value) -> Result<Value, Fault> {
    let inputs = match &request["input"] {
        Value::Array(inputs) => inputs.as_slice(),
        input => std::slice::from_ref(input),
    };
    if !(1..=MAX_INPUTS).contains(&inputs.len()) || inputs.iter().any(|one| text(one).is_empty()) {
        return Err(Fault::invalid("'input' must be 1 to 2048 non-empty strings.").param("input"));
    }
    let total: usize = inputs.iter().map(tokens).sum();
    if total > MAX_TOKENS || inputs.iter().any(|input| tokens(input) > MAX_TOKENS_EACH) {
        return Err(Fault::invalid("'input' exceeds the maximum context length.").param("input"));
    }
    let dimensions = request["dimensions"].as_u64().unwrap_or(DIMENSIONS);
    if !(1..=DIMENSIONS).contains(&dimensions) {
        return Err(Fault::invalid("Invalid value for 'dimensions'.").param("dimensions"));
    }
    let data = inputs.iter().enumerate().map(|(index, input)| {
        let vector = embed(text(input), dimensions as usize);
        let embedding = if request["encoding_format"] == "base64" {
            let bytes: Vec<u8> = vector.iter().flat_map(|x| x.to_le_bytes()).collect();
            json!(BASE64_STANDARD.encode(bytes))
        } else {
            json!(vector)
        };
        json!({"object": "embedding", "index": index, "embedding": embedding})
    });
    Ok(json!({
        "object": "list",
        "model": request["model"],
        "data": data.collect::<Vec<_>>(),
        "usage": {"prompt_tokens": total, "total_tokens": total},
    }))
}

/// Counts words into hashed buckets and scales the result to unit length.
fn embed(text: &str, dimensions: usize) -> Vec<f32> {
    let mut vector = vec![0.0_f32; dimensions];
    // Keeps a text without words from being the zero vector.
    vector[0] = 0.01;
    for word in text.to_lowercase().split(|c: char| !c.is_alphanumeric()) {
        if !word.is_empty() {
            let hash = word.bytes().fold(0x811c_9dc5_u32, |hash, byte| {
                (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
            });
            vector[hash as usize % dimensions] += 1.0;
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
        let cosine =
            |a, b| embed(a, 1536).iter().zip(embed(b, 1536)).map(|(x, y)| x * y).sum::<f32>();
        assert!((cosine("Купить молоко", "купить, молоко!") - 1.0).abs() < 1e-5);
        assert!((cosine("…", "…") - 1.0).abs() < 1e-5);
        assert!(cosine("buy milk", "buy bread") > cosine("buy milk", "call mum") + 0.3);
    }
}
