//! Long-term memory.

mod answers;
mod continuity;
mod facts;
mod forgetting;
mod month;
mod new_values;
mod noticing;
mod scores;

use chrono::TimeDelta;
use serde_json::{Value, json};
use testkit::openai::{Kind, Reply};

use crate::world::{World, prompt};

pub(crate) const GATHERED: TimeDelta = TimeDelta::minutes(2);

/// What the stand-in extractor makes of any message that has `quote` in it.
pub(crate) fn fact(quote: &str, relation: &str, value: &str) -> Value {
    json!({
        "words": quote, "quote": quote, "entity": "me", "aliases": [], "relation": relation, "value": value,
        "value_is_entity": false, "exclusive": false, "kind": "other", "significance": 0.6,
    })
}

pub(crate) fn with(mut fact: Value, changes: Value) -> Value {
    fact.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    fact
}

pub(crate) fn extractor_finds(world: &World, facts: Vec<Value>) {
    world.model.respond(Kind::Structured, move |request| {
        let text = prompt(request);
        let lines = text.rsplit_once("<messages>\n").map_or("", |(_, lines)| lines).lines();
        let messages = lines.filter_map(|line| line.strip_prefix('[')?.split_once(']'));
        let found = messages.flat_map(|(id, said)| {
            let stated = facts.iter().filter(|fact| said.contains(fact["quote"].as_str().unwrap()));
            stated.map(|fact| with(fact.clone(), json!({"message_id": id.parse::<i64>().unwrap()})))
        });
        Reply::json(json!({"preferences": [], "facts": found.collect::<Vec<_>>()}))
    });
}

fn extractions(world: &World) -> Vec<String> {
    let prompts = world.model.requests(Kind::Structured).into_iter().map(|one| prompt(&one));
    prompts.filter(|text| text.contains("<known_facts>")).collect()
}

/// The part of the planner's latest prompt between these tags.
pub(crate) fn section(world: &World, tag: &str) -> String {
    let prompt = world.last_prompt();
    let inside =
        prompt.split_once(&format!("<{tag}>\n")).and_then(|(_, rest)| rest.split_once("\n</"));
    inside.map_or(String::new(), |(inside, _)| inside.to_owned())
}
