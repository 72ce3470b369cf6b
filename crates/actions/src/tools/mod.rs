//! The one catalogue of tools, for the planner and for MCP.

mod calls;
mod context;
mod events;
mod family;
mod household;
mod listing;
mod own;

use std::sync::LazyLock;

use db::Result;
use llm::ToolCall;
use memory::messages::MessageId;
use schemars::{JsonSchema, generate::SchemaSettings};
use serde_json::{Value, json};

pub use self::{
    calls::{Call, FamilyCall},
    context::{BUDGET_WITHOUT_MODEL, context},
    listing::listing,
};
use crate::{Origin, Outcome, Refusal, Session, perform, reversal::Cause};

/// More changes than this to what exists, in one turn, are a bulk change: each further one is left to the person.
const MAX_CHANGES: usize = 3;
const MAX_LISTED: u32 = 50;
/// The tools that change nothing.
const READING: [&str; 10] = [
    "preferences_list",
    "history_search",
    "actions_list",
    "reminders_list",
    "items_list",
    "events_list",
    "free_time",
    "shopping_list",
    "list_show",
    "care_find",
];

pub struct Tool {
    pub name: String,
    pub description: String,
    /// The JSON Schema of its arguments.
    pub arguments: Value,
    is_familys: bool,
}

/// What a tool needs to know of the turn that calls it. Another assistant has the default.
#[derive(Default)]
pub struct Turn<'a> {
    pub origin: Origin,
    /// The calls that have acted so far.
    pub applied: &'a [Call],
    /// The turn's first row in the log, which a search is not to find.
    pub first_logged: Option<MessageId>,
}

pub fn catalogue() -> &'static [Tool] {
    static ALL: LazyLock<Vec<Tool>> =
        LazyLock::new(|| derive::<Call>(false).chain(derive::<FamilyCall>(true)).collect());
    &ALL
}

/// A tool for each variant.
fn derive<T: JsonSchema>(is_familys: bool) -> impl Iterator<Item = Tool> {
    let mut settings = SchemaSettings::draft2020_12();
    settings.inline_subschemas = true;
    let variants = settings.into_generator().into_root_schema_for::<T>().to_value()["oneOf"].take();
    let variants: Vec<Value> = serde_json::from_value(variants).unwrap_or_default();
    variants.into_iter().filter_map(move |variant| {
        let (name, arguments) = variant["properties"].as_object()?.iter().next()?;
        let description = variant["description"].as_str()?.to_owned();
        Some(Tool { name: name.clone(), description, arguments: arguments.clone(), is_familys })
    })
}

impl Tool {
    pub fn only_reads(&self) -> bool {
        READING.contains(&self.name.as_str())
    }

    /// The error is for the model.
    pub fn call(&self, arguments: Value) -> std::result::Result<Call, String> {
        let call = json!({ &self.name: arguments });
        let read = match self.is_familys {
            true => serde_json::from_value(call).map(Call::Family),
            false => serde_json::from_value(call),
        };
        read.map_err(|error| error.to_string())
    }
}

/// The planner's tools. Forwarded words alone are someone else's, and may change nothing.
pub fn offered(has_own_words: bool, has_memory: bool) -> Vec<llm::Tool> {
    let is_offered = |tool: &&Tool| {
        tool.only_reads() || (has_own_words && (has_memory || !tool.name.starts_with("note_")))
    };
    let strict = |tool: &'static Tool| llm::Tool {
        name: &tool.name,
        description: &tool.description,
        parameters: llm::strict(&tool.arguments),
    };
    catalogue().iter().filter(is_offered).map(strict).collect()
}

/// The error is for the model.
pub fn read(request: &ToolCall, offered: &[llm::Tool]) -> std::result::Result<Call, String> {
    let is_offered = offered.iter().any(|tool| tool.name == request.name);
    let tool = catalogue().iter().find(|tool| is_offered && tool.name == request.name);
    tool.ok_or("there is no such tool")?.call(request.arguments()?)
}

/// As [`perform`](crate::perform), with the care that a model's word needs: it deletes nothing
/// unconfirmed, changes little at a time, and shares only what the person's own message bears out.
pub async fn run(session: &mut Session, call: Call, turn: Turn<'_>) -> Result<Outcome> {
    if call.title().is_some_and(when::is_only_time) {
        return Ok(misuse("time words alone are no title or subject; pass them as the time"));
    }
    let is_bulk =
        turn.applied.iter().filter(|call| call.changes_what_exists()).count() >= MAX_CHANGES;
    let outcome = match call {
        Call::Family(call) => Box::pin(family::run(session, call, turn.origin, is_bulk)).await?,
        call => Box::pin(own::run(session, call, turn, is_bulk)).await?,
    };
    perform::finish(session, outcome, Cause::Request).await
}

/// What a model is told of a [`Refusal::Misuse`].
pub fn refusal(problem: &str) -> String {
    format!("Error, nothing was changed: {problem}.")
}

fn misuse(problem: impl ToString) -> Outcome {
    Refusal::Misuse(problem.to_string()).into()
}

fn unclear_time() -> Outcome {
    misuse(
        "`when` was not understood; pass a local date and time such as 2027-03-08T09:30, or ask the person",
    )
}

/// Gives the goal the time that a model names.
async fn retime(session: &mut Session, goal: crate::Goal, when: &str) -> Result<Outcome> {
    let Some(edit) = when::Edit::of_time(when, session.moment()) else { return Ok(unclear_time()) };
    let moved = crate::scheduling::reschedule(session, &goal, &edit).await?;
    Ok(if moved.is_miss() { unclear_time() } else { moved })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn call(name: &str, arguments: Value) -> std::result::Result<Call, String> {
        catalogue().iter().find(|tool| tool.name == name).unwrap().call(arguments)
    }

    /// The stand-in is not OpenAI's host, so no conversation sends it the strict form.
    #[test]
    fn every_tool_is_in_openais_strict_subset() {
        let tools = offered(true, true);
        assert_eq!((tools.len(), offered(false, true).len()), (32, READING.len()));
        for tool in tools {
            assert_eq!(testkit::openai::check_strict(&tool.parameters), Ok(()), "{}", tool.name);
        }
    }

    #[test]
    fn a_day_at_the_end_of_the_calendar_is_refused() {
        assert!(call("actions_list", json!({"day": "-262143-01-01"})).is_err());
        assert!(call("free_time", json!({"day": "+262142-12-30", "together": true})).is_err());
    }

    #[test]
    fn fuzz_a_call_is_sanitized_and_survives_a_checkpoint() {
        let details = json!([{"name": "mood", "value": "4"}]);
        for (name, sample) in [
            (
                "item_add",
                json!({"kind": "journal", "title": "Day §", "due": "tomorrow at 5pm", "tags": ["a"], "details": details}),
            ),
            (
                "reminder_change",
                json!({"id": 3, "action": "move", "when": "2027-03-08T09:30", "subject": null}),
            ),
            (
                "event_add",
                json!({"title": "Gym", "when": "friday", "minutes": 30, "for_family": true}),
            ),
            ("free_time", json!({"day": "2027-03-08", "together": true})),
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
