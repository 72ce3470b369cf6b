//! The one catalogue of tools, for the planner and for MCP.
//!
//! A model's word gets more care than a person's: it deletes nothing unconfirmed, a large change is
//! shown first, and it shares only what the person's own message bears out. All of that waits in one [`Plan`].

mod additions;
mod calls;
mod claims;
mod context;
mod edits;
mod failures;
mod fields;
mod ids;
mod lists;
mod overview;
mod plan;
mod reading;
mod report;
mod step;
mod times;
mod whom;
mod work;

use std::sync::LazyLock;

use llm::ToolCall;
use memory::messages::MessageId;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

pub(crate) use self::plan::apply;
pub use self::{
    calls::{Addition, Call, Part},
    claims::{Checked, check as check_claims},
    context::{BUDGET_WITHOUT_MODEL, at_hand, context},
    plan::{Plan, Proposal, Readers},
    work::{Rest, State, Told, Work},
};
use crate::{Origin, find};

/// The tools that change nothing.
const READING: [&str; 2] = ["agenda", "history_search"];
/// The argument by which the planner's model spares itself a closing call.
const LAST: &str = "last";
/// The tools that take it.
const CLOSING: [&str; 4] = ["add", "change", "list_change", "preference_set"];
/// The tools that act at once, whatever the request.
const UNPLANNED: [&str; 4] = ["preference_set", "note_add", "note_close", "undo"];

pub struct Tool {
    pub name: String,
    pub description: String,
    /// The JSON Schema of its arguments.
    pub arguments: Value,
}

/// What a tool needs to know of the turn that calls it. Another assistant has the default.
#[derive(Default)]
pub struct Turn {
    pub origin: Origin,
    /// The turn's first row in the log, which a search is not to find.
    pub first_logged: Option<MessageId>,
    /// A forward or a file came with the request. The model may have taken orders from it, so every change is shown first.
    pub has_others_words: bool,
}

/// A tool for each variant of [`Call`].
pub fn catalogue() -> &'static [Tool] {
    static ALL: LazyLock<Vec<Tool>> = LazyLock::new(|| {
        let mut settings = SchemaSettings::draft2020_12();
        settings.inline_subschemas = true;
        let mut schema = settings.into_generator().into_root_schema_for::<Call>().to_value();
        let variants: Vec<Value> =
            serde_json::from_value(schema["oneOf"].take()).unwrap_or_default();
        let tool = |variant: Value| {
            let (name, arguments) = variant["properties"].as_object()?.iter().next()?;
            let description = variant["description"].as_str()?.to_owned();
            Some(Tool { name: name.clone(), description, arguments: arguments.clone() })
        };
        variants.into_iter().filter_map(tool).collect()
    });
    &ALL
}

impl Tool {
    pub fn only_reads(&self) -> bool {
        READING.contains(&self.name.as_str())
    }

    /// The error is for the model.
    pub fn call(&self, mut arguments: Value) -> Result<Call, String> {
        // Small models pass one thing bare, or without its brackets.
        if self.arguments["properties"].get("things").is_some() {
            arguments = match arguments.get("things") {
                None => json!({"things": [arguments]}),
                Some(one @ Value::Object(_)) => json!({"things": [one]}),
                Some(_) => arguments,
            };
            llm::drop_spelt_nulls(&mut arguments, &llm::strict(&self.arguments));
        }
        serde_json::from_value(json!({ &self.name: arguments })).map_err(|error| error.to_string())
    }
}

/// The planner's tools. Someone else's words alone may change nothing, and beside the person's own only what a plan can hold.
pub fn offered(has_own_words: bool, has_others_words: bool, has_memory: bool) -> Vec<llm::Tool> {
    static ALL: LazyLock<Vec<llm::Tool>> = LazyLock::new(|| {
        let strict = |tool: &'static Tool| {
            let mut arguments = tool.arguments.clone();
            if CLOSING.contains(&tool.name.as_str()) {
                arguments["properties"][LAST] = json!({"type": ["boolean", "null"]});
            }
            llm::Tool {
                name: &tool.name,
                description: &tool.description,
                parameters: llm::strict(&arguments),
            }
        };
        catalogue().iter().map(strict).collect()
    });
    let is_offered = |tool: &&llm::Tool| {
        let is_barred = (has_others_words && UNPLANNED.contains(&tool.name))
            || (!has_memory && tool.name.starts_with("note_"));
        READING.contains(&tool.name) || (has_own_words && !is_barred)
    };
    ALL.iter().filter(is_offered).cloned().collect()
}

/// The error is for the model.
pub fn read(request: &ToolCall, offered: &[llm::Tool]) -> Result<Call, String> {
    let is_offered = offered.iter().any(|tool| tool.name == request.name);
    let tool = catalogue().iter().find(|tool| is_offered && tool.name == request.name);
    tool.ok_or("there is no such tool")?.call(request.arguments()?)
}

/// Whether the model says that it has no more to do or to say after this call. `None` if it doesn't say.
pub fn is_last(request: &ToolCall) -> Option<bool> {
    request.arguments::<Value>().ok()?[LAST].as_bool()
}

/// Whether that tool, had its arguments been readable, would have changed something that the person keeps.
pub fn is_for_changes(request: &ToolCall, offered: &[llm::Tool]) -> bool {
    CLOSING.contains(&request.name.as_str()) && offered.iter().any(|tool| tool.name == request.name)
}

/// Whether two titles may be a model's two wordings of one thing.
pub fn may_be_the_same(one: &str, other: &str) -> bool {
    let is_most = |one, other| find::has_most_of(one, other) || find::has_most_of(other, one);
    // The first word is often a verb, which has synonyms: "ring the vet", "phone the vet".
    let tails = one.split_once(' ').zip(other.split_once(' '));
    is_most(one, other) || tails.is_some_and(|((_, one), (_, other))| is_most(one, other))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn call(name: &str, arguments: Value) -> Result<Call, String> {
        catalogue().iter().find(|tool| tool.name == name).unwrap().call(arguments)
    }

    /// The stand-in is not OpenAI's host, so no conversation sends it the strict form.
    #[test]
    fn every_tool_is_in_openais_strict_subset() {
        let tools = offered(true, false, true);
        assert_eq!((tools.len(), offered(false, true, true).len()), (11, READING.len()));
        for tool in tools {
            assert_eq!(testkit::openai::check_strict(&tool.parameters), Ok(()), "{}", tool.name);
        }
    }

    #[test]
    fn fuzz_a_call_is_sanitized_and_survives_a_checkpoint() {
        let details = json!([{"name": "mood", "value": "4"}]);
        let entry = json!({"kind": "journal", "title": "Day §", "tags": ["a"], "details": details});
        let event = json!({"kind": "event", "title": "Gym", "when": "friday", "minutes": 30, "whom": "family"});
        for (name, sample) in [
            ("add", json!({"things": [entry, event]})),
            ("change", json!({"id": "r3", "when": "2027-03-08T09:30", "title": null})),
            ("list_change", json!({"list": "shopping", "action": "add", "names": ["milk §"]})),
        ] {
            fuzzer::Fuzzer::json([sample]).slow(3).run(|text| {
                let Ok(call) = call(name, serde_json::from_str(text).unwrap_or_default()) else {
                    return false;
                };
                let stored = json!(call);
                assert!(!fuzzer::has_nul(&stored) && !stored.to_string().contains(fuzzer::SECRET));
                assert!(serde_json::from_value::<Call>(stored).unwrap() == call);
                true
            });
        }
    }
}
