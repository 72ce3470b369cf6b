//! Mutations that leave JSON well-formed, so that they reach what lies behind its syntax.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::{pick, text};

pub(crate) fn mutate(documents: &[Value], rng: &mut Rng) -> Value {
    let mut document = pick(documents, rng).clone();
    for _ in 0..*pick(&[1, 1, 2, 3], rng) {
        let other = pick(documents, rng);
        let donor = other.pointer(&any_place(other, rng)).unwrap_or(other);
        let place = any_place(&document, rng);
        if let Some(value) = document.pointer_mut(&place) {
            change(value, donor, rng);
        }
    }
    document
}

fn any_place(document: &Value, rng: &mut Rng) -> String {
    let mut all = Vec::new();
    places(document, String::new(), &mut all);
    all.swap_remove(rng.usize(..all.len()))
}

/// The JSON pointer of `value`, and of all that is in it.
fn places(value: &Value, here: String, all: &mut Vec<String>) {
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        places(item, format!("{here}/{index}"), all);
    }
    for (name, member) in value.as_object().into_iter().flatten() {
        places(member, format!("{here}/{}", name.replace('~', "~0").replace('/', "~1")), all);
    }
    all.push(here);
}

fn change(value: &mut Value, donor: &Value, rng: &mut Rng) {
    let lent = [donor.as_str().unwrap_or("word").to_owned()];
    match (rng.u8(..8), &mut *value) {
        (0, _) => *value = donor.clone(),
        (1, _) => {
            *value =
                pick(&[json!(null), json!(true), json!(""), json!("§"), json!([]), json!({})], rng)
                    .clone()
        }
        (2, _) => {
            *value = pick(&[json!([value]), json!(value.to_string()), number(rng)], rng).clone()
        }
        (3..=5, Value::String(date))
            if date.get(4..5) == Some("-") && date.is_char_boundary(10) =>
        {
            date.replace_range(..10, text::word(text::DATES, rng));
        }
        (_, Value::String(string)) => *string = text::mutate(string, &lent, rng),
        (_, Value::Bool(flag)) => *flag = !*flag,
        (_, Value::Number(_)) => *value = number(rng),
        (kind, Value::Array(items)) if !items.is_empty() => {
            let at = rng.usize(..items.len());
            match kind {
                3 | 4 => drop(items.remove(at)),
                5 => items.reverse(),
                _ => items.push(items[at].clone()),
            }
        }
        (kind, Value::Object(members)) if !members.is_empty() => {
            let name = pick(&members.keys().cloned().collect::<Vec<_>>(), rng).clone();
            match kind {
                3..=5 => members.remove(&name),
                _ => members.insert(text::mutate(&name, &lent, rng), members[&name].clone()),
            };
        }
        _ => *value = donor.clone(),
    }
}

fn number(rng: &mut Rng) -> Value {
    serde_json::from_str(text::word(text::NUMBERS, rng)).unwrap_or_default()
}
