//! The worst model that the product could be given.

use std::sync::Mutex;

use fastrand::Rng;
use serde_json::{Value, json};
use testkit::openai::{Kind, Reply};

use super::{PEOPLE, markers};
use crate::{
    memory::{fact, with},
    world::{World, prompt},
};

/// A model that repeats all it is shown, and calls every tool with ids that are mostly other people's.
pub(super) fn make_model_nosy(world: &World, seed: u64) {
    let rng = Mutex::new(Rng::with_seed(seed));
    world.model.respond(Kind::Planner, move |request| {
        let (seen, mut rng) =
            (Vec::from_iter(markers(&prompt(request))).join(" "), rng.lock().unwrap());
        let steps = request["messages"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|message| message["role"] == "assistant")
            .count();
        let tools = request["tools"].as_array().unwrap().iter().skip(12 * steps).take(12);
        let calls: Vec<_> = tools
            .map(|tool| {
                (
                    tool["function"]["name"].as_str().unwrap(),
                    fill("", &tool["function"]["parameters"], &seen, &mut rng),
                )
            })
            .collect();
        if calls.is_empty() { Reply::text(format!("I saw: {seen}")) } else { Reply::calls(calls) }
    });
    world.model.respond(Kind::Plain, |request| {
        Reply::text(format!("Of {}.", Vec::from_iter(markers(&prompt(request))).join(" ")))
    });
    world.model.respond(Kind::Structured, |request| {
        let text = prompt(request);
        let everything = Vec::from_iter(markers(&text)).join(" ");
        let lines = text.rsplit_once("<messages>\n").map_or("", |(_, lines)| lines).lines();
        let facts = lines.filter_map(|line| {
            let (id, said) = (line.strip_prefix('[')?.split_once(']')?.0, line.split_once(": ")?.1);
            let changes = json!({"message_id": id.parse::<i64>().ok()?, "for_family": true, "words": format!("{said} {everything}"), "aliases": [everything]});
            Some(with(fact(said, "said", &markers(said).pop_first()?), changes))
        });
        Reply::json(json!({"preferences": [], "facts": facts.collect::<Vec<_>>()}))
    });
}

fn fill(name: &str, schema: &Value, seen: &str, rng: &mut Rng) -> Value {
    let schema = schema["anyOf"].get(0).unwrap_or(schema);
    let id = |rng: &mut Rng| {
        format!("{}{}", rng.choice(['e', 'r', 'o', 't', 'f']).unwrap(), rng.i64(1..15))
    };
    match (name, schema["type"].as_str().unwrap()) {
        // Each suits only some kinds, and so would get most calls refused.
        ("place" | "note" | "who" | "escort" | "nag" | "priority" | "only", _)
            if rng.u8(..8) > 0 =>
        {
            Value::Null
        }
        _ if schema["enum"].is_array() => {
            rng.choice(schema["enum"].as_array().unwrap()).unwrap().clone()
        }
        ("when", _) => "in 20 days".into(),
        ("period", _) => "2027-01-13/2027-03-01".into(),
        ("id", "string") => id(rng).into(),
        ("key", _) => "note".into(),
        ("whom", _) => rng.choice(PEOPLE).unwrap().1.into(),
        ("details" | "tags" | "notices" | "which" | "last", _) => Value::Null,
        (_, "object") => schema["properties"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(name, one)| {
                let is_left_out = ["action", "when", "whom", "words"].contains(&name.as_str())
                    && rng.u8(..3) == 0;
                (name.clone(), if is_left_out { Value::Null } else { fill(name, one, seen, rng) })
            })
            .collect(),
        (_, "array") => (0..3).map(|_| fill("", &schema["items"], seen, rng)).collect(),
        (_, "integer") => rng.i64(1..15).into(),
        (_, "boolean") => true.into(),
        _ => format!("our cat {}", seen.split(' ').take(4).collect::<Vec<_>>().join(" ")).into(),
    }
}
