//! Secrets in JSON, whose escapes could hide one from a look at the whole text.

use serde_json::Value;

use crate::{Clean, MASK, sanitize};

/// Sanitizes each string and each name by itself, and each plain value together with its name.
pub fn sanitize_json(json: Value) -> Value {
    match json {
        Value::String(text) => Clean::new(text).into_string().into(),
        Value::Array(items) => items.into_iter().map(sanitize_json).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .map(|(name, value)| {
                let name = Clean::new(name).into_string();
                let value = under_name(&name, sanitize_json(value));
                (name, value)
            })
            .collect(),
        plain => plain,
    }
}

fn under_name(name: &str, value: Value) -> Value {
    if !value.is_string() && !value.is_number() {
        return value;
    }
    let pair = sanitize(&format!("{{{}:{value}}}", Value::from(name)));
    if pair.masked == 0 {
        return value;
    }
    // A mask in the place of a number is no JSON.
    let pair = serde_json::from_str::<Value>(&pair.text).unwrap_or_default();
    pair.get(name).cloned().unwrap_or_else(|| MASK.into())
}
